//! Scenes that show whether a draw costs the same among few or many draws, and among few or many objects.

use anyhow::Result;
use client::api::*;
use client::objects::{list, use_program};
use glam::Vec2;

use crate::common::*;

/// The first two are counts of draws. The others are counts of objects, for [`DRAWS`] draws.
pub const SCALING: &[Workload] = &[
    ("merged-draws", [1000, 100_000], |draws| Ok(each_draw(draws, |_| square()))),
    ("separate-draws", [1000, 100_000], |draws| with_textures(draws, 2)),
    ("live-textures", [100, 10_000], |textures| with_textures(DRAWS, textures)),
    ("live-lists", [100, 10_000], live_lists),
    ("live-programs", [100, 10_000], live_programs),
];

const DRAWS: usize = 10_000;
const PLACES: usize = 1000;

/// How much longer than others a scene may take to reach its first frame. A driver takes minutes for 10,000 programs.
pub fn seconds_to_compile(name: &str, count: usize) -> u32 {
    if name.starts_with("live-programs") { count as u32 / 5 } else { 0 }
}

fn square() {
    quad(Vec2::ZERO, Vec2::splat(3.0));
}

/// Calls `draw` with the number of each draw, having given it a place and a colour.
fn each_draw(draws: usize, draw: impl Fn(usize) + 'static) -> Frame {
    let cells = cells(PLACES);
    use_pixel_coordinates();
    Box::new(move |_| {
        for (number, cell) in cells.iter().cycle().take(draws).enumerate() {
            glLoadIdentity();
            glTranslatef(cell.centre.x, cell.centre.y, 0.0);
            glColor3f(cell.color[0], cell.color[1], cell.color[2]);
            draw(number);
        }
    })
}

fn with_textures(draws: usize, count: usize) -> Result<Frame> {
    let textures = Vec::from_iter((0..count).map(|seed| texture(4, seed)));
    glEnable(GL_TEXTURE_2D);
    Ok(each_draw(draws, move |number| {
        glBindTexture(GL_TEXTURE_2D, textures[number % count]);
        square();
    }))
}

fn live_lists(count: usize) -> Result<Frame> {
    let lists = Vec::from_iter((0..count).map(|_| list(square)));
    Ok(each_draw(DRAWS, move |number| glCallList(lists[number % count])))
}

/// No two are the same, so that no cache can share anything but the vertex stage.
fn live_programs(count: usize) -> Result<Frame> {
    let program = |index: usize| {
        let fragment =
            format!("void main() {{ gl_FragColor = gl_Color * {}; }}", 0.5 + 0.4 * index as f32 / count as f32);
        use_program("void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }", &fragment)
    };
    let programs = (0..count).map(program).collect::<Result<Vec<_>>>()?;
    Ok(each_draw(DRAWS, move |number| {
        glUseProgram(programs[number % count]);
        square();
    }))
}
