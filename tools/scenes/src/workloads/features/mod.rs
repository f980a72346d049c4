//! The less common features of OpenGL 2.1, one or two to a scene, to see that none is a trap.

mod extensions;
mod pixels;
mod primitives;
mod textures;
mod window_system;

use anyhow::Result;
use client::api::*;
use glam::Vec2;

use crate::common::*;

pub const FEATURES: &[Workload] = &[
    ("wireframe", [500, 5000], primitives::wireframe),
    ("logic-and-clipping", [500, 5000], primitives::logic_and_clipping),
    ("stippled-lines", [500, 5000], primitives::stippled_lines),
    ("smooth-lines-and-points", [500, 5000], primitives::smooth_lines_and_points),
    ("polygon-stipple", [500, 5000], primitives::polygon_stipple),
    ("point-sprites", [1000, 10_000], primitives::point_sprites),
    ("many-lights", [500, 5000], primitives::many_lights),
    ("evaluators", [2000, 20_000], primitives::evaluators),
    ("feedback", [200, 2000], primitives::feedback),
    ("two-sided-stencil", [200, 2000], primitives::two_sided_stencil),
    ("occlusion-queries", [30, 300], primitives::occlusion_queries),
    ("mipmap-generation", [128, 512], textures::mipmap_generation),
    ("compressed-textures", [128, 512], textures::compressed),
    ("volumes-and-cubes", [200, 2000], textures::volumes_and_cubes),
    ("combiners-and-fog", [200, 2000], textures::combiners_and_fog),
    ("shadow-textures", [200, 2000], textures::shadows),
    ("anisotropy", [1, 4], textures::anisotropy),
    ("clamps-and-borders", [12, 192], textures::clamps_and_borders),
    ("texture-copies", [4, 40], textures::copies),
    ("pixel-rectangles", [20, 200], pixels::pixel_rectangles),
    ("pixel-transfer", [64, 192], pixels::transfer),
    ("pixel-buffers", [64, 256], pixels::buffers),
    ("multisampling", [200, 2000], pixels::multisampling),
    ("blits-and-targets", [4, 40], pixels::blits_and_targets),
    ("accumulation", [2, 8], pixels::accumulation),
    ("direct-state-access", [500, 5000], extensions::direct_state_access),
    ("depth-bounds", [200, 2000], extensions::depth_bounds),
    ("memory-queries", [10, 100], extensions::memory_queries),
    ("glx-pixmap-textures", [64, 1024], window_system::pixmap_textures),
    ("glx-config-choices", [10, 1000], window_system::config_choices),
];

/// Scenes that Zink cannot draw, so that they are in no list and run only by name.
pub const UNLISTED: &[Workload] = &[("glx-sub-buffer-copies", [32, 290], window_system::sub_buffer_copies)];

pub fn needs_glx(name: &str) -> bool {
    name.starts_with("glx-") || accumulates(name)
}

/// Whether a scene needs an accumulation buffer, which only GLX has.
pub fn accumulates(name: &str) -> bool {
    name.starts_with("accumulation")
}

/// Draws a coloured square in each cell, a little further on in each frame.
fn squares(cells: &[Cell], frame: u32) {
    for cell in cells {
        let [red, green, blue] = cell.color;
        glColor3f(red, green, blue);
        quad(cell.centre.floor() + (frame % 2) as f32 + 0.4, Vec2::splat(2.0 * (0.35 * cell.size).ceil()));
    }
}

fn of_squares(count: usize, draw: impl Fn(&dyn Fn()) + 'static) -> Result<Frame> {
    let cells = cells(count);
    use_pixel_coordinates();
    Ok(Box::new(move |frame| draw(&|| squares(&cells, frame))))
}
