//! Thousands of small lit solids, each with its own matrix and colour, drawn in each of the ways that programs do.

use std::ptr::null;

use anyhow::Result;
use client::api::*;
use client::objects::{attribute_location, buffer, list, uniform_location, use_program};
use glam::{Mat4, Quat, Vec3};

use crate::common::*;
use crate::solids::{STRIDE, Solid, chosen, solids};

const VERTEX_SHADER: &str = "
    uniform mat4 model;
    uniform vec3 tint;
    attribute vec3 position;
    attribute vec3 normal;
    varying vec3 shade;
    void main() {
        vec3 facing = normalize((model * vec4(normal, 0.0)).xyz);
        shade = tint * (0.2 + max(facing.z, 0.0));
        gl_Position = gl_ProjectionMatrix * (model * vec4(position, 1.0));
    }";
const FRAGMENT_SHADER: &str = "varying vec3 shade; void main() { gl_FragColor = vec4(shade, 1.0); }";

/// An ARB GLSL program with uniforms for each object, and generic attributes in client memory.
pub fn program_arrays(count: usize) -> Result<Frame> {
    with_program(count, false)
}

/// The same from a pair of buffer objects for each mesh.
pub fn program_buffers(count: usize) -> Result<Frame> {
    with_program(count, true)
}

fn with_program(count: usize, use_buffers: bool) -> Result<Frame> {
    let (solids, cells) = (solids(), cells(count));
    use_pixel_coordinates();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    let program = use_program(VERTEX_SHADER, FRAGMENT_SHADER)?;
    let [model, tint] = ["model", "tint"].map(|name| uniform_location(program, name));
    let [position, normal] = ["position", "normal"].map(|name| attribute_location(program, name) as u32);
    glEnableVertexAttribArrayARB(position);
    glEnableVertexAttribArrayARB(normal);
    let upload = |solid: &Solid| {
        [
            buffer(GL_ARRAY_BUFFER, &solid.vertices, GL_STATIC_DRAW),
            buffer(GL_ELEMENT_ARRAY_BUFFER, &solid.indices, GL_STATIC_DRAW),
        ]
    };
    let buffers = use_buffers.then(|| solids.each_ref().map(upload));
    Ok(Box::new(move |frame| {
        for cell in &cells {
            let solid = chosen(&solids, cell);
            let (vertices, indices) = match &buffers {
                Some(buffers) => {
                    let &[vertices, indices] = chosen(buffers, cell);
                    glBindBuffer(GL_ARRAY_BUFFER, vertices);
                    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
                    (null(), null())
                }
                None => (solid.vertices.as_ptr().cast::<Vec3>(), solid.indices.as_ptr()),
            };
            let turn = Quat::from_axis_angle(AXIS, degrees(cell, frame).to_radians());
            let matrix =
                Mat4::from_scale_rotation_translation(Vec3::splat(0.6 * cell.size), turn, cell.centre.extend(0.0));
            // SAFETY: the uniforms have these sizes, and the solid is where the pointers or offsets say.
            unsafe {
                glUniformMatrix4fvARB(model, 1, GL_FALSE, matrix.as_ref().as_ptr());
                glUniform3fvARB(tint, 1, cell.color.as_ptr());
                glVertexAttribPointerARB(position, 3, GL_FLOAT, GL_FALSE, STRIDE, vertices.cast());
                glVertexAttribPointerARB(normal, 3, GL_FLOAT, GL_FALSE, STRIDE, vertices.wrapping_add(1).cast());
                glDrawElements(GL_TRIANGLES, solid.indices.len() as i32, GL_UNSIGNED_SHORT, indices.cast());
            }
        }
    }))
}

const VERTEX_PROGRAM: &str = "!!ARBvp1.0
    OPTION ARB_position_invariant;
    PARAM rotation[4] = { state.matrix.modelview.invtrans };
    TEMP normal, light;
    DP3 normal.x, rotation[0], vertex.normal;
    DP3 normal.y, rotation[1], vertex.normal;
    DP3 normal.z, rotation[2], vertex.normal;
    DP3 light.w, normal, normal;
    RSQ light.w, light.w;
    MAD light.x, normal.z, light.w, 0.2;
    MUL result.color, program.local[0], light.x;
    END";
const FRAGMENT_PROGRAM: &str = "!!ARBfp1.0
    MAD result.color, fragment.color, 0.9, 0.05;
    END";

/// ARB assembly programs with a local parameter for each object.
pub fn assembly_programs(count: usize) -> Result<Frame> {
    let (solids, cells) = (solids(), cells(count));
    use_pixel_coordinates();
    use_assembly(VERTEX_PROGRAM, FRAGMENT_PROGRAM)?;
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    Ok(Box::new(move |frame| {
        for cell in &cells {
            let [red, green, blue] = cell.color;
            glProgramLocalParameter4fARB(GL_VERTEX_PROGRAM_ARB, 0, red, green, blue, 1.0);
            placed(cell, frame, || chosen(&solids, cell).draw_arrays());
        }
    }))
}

/// Sets up lighting, and returns a function that draws a cell's solid from one of many lists.
fn listed_solids() -> impl Fn(&Cell, u32) {
    use_pixel_coordinates();
    enable_lighting();
    let compile = |(index, solid): (u8, &Solid)| list(|| solid.draw_immediate(0.7 + f32::from(index) / 200.0));
    let lists: Vec<_> = (0..64).zip(solids().iter().cycle()).map(compile).collect();
    move |cell, frame| {
        let [red, green, blue] = cell.color;
        glColor3f(red, green, blue);
        placed(cell, frame, || glCallList(*chosen(&lists, cell)));
    }
}

/// Many small display lists, with fixed-function lighting.
pub fn lists(count: usize) -> Result<Frame> {
    let (draw, cells) = (listed_solids(), cells(count));
    Ok(Box::new(move |frame| cells.iter().for_each(|cell| draw(cell, frame))))
}

/// One list that calls groups that call parts, as a CAD assembly does.
pub fn nested_lists(count: usize) -> Result<Frame> {
    let draw = listed_solids();
    let group = |parts: &[Cell]| list(|| parts.iter().for_each(|cell| draw(cell, 0)));
    let groups: Vec<_> = cells(count).chunks(25).map(group).collect();
    let assembly = list(|| groups.into_iter().for_each(glCallList));
    Ok(Box::new(move |frame| {
        glLoadIdentity();
        glTranslatef((frame % 8) as f32, 0.0, 0.0);
        glCallList(assembly);
    }))
}

/// Picks with `GL_SELECT` round a moving pointer, and draws what was hit.
pub fn selection(count: usize) -> Result<Frame> {
    let (draw, cells) = (listed_solids(), cells(count));
    let mut hits = vec![0u32; 4 * count];
    Ok(Box::new(move |frame| {
        let (left, bottom) = (100.3 + f64::from(frame % 100), 100.3);
        // SAFETY: the size is the buffer's own, and it is not touched until selection ends.
        unsafe { glSelectBuffer(hits.len() as i32, hits.as_mut_ptr()) };
        glRenderMode(GL_SELECT);
        glInitNames();
        glPushName(0);
        glMatrixMode(GL_PROJECTION);
        glLoadIdentity();
        glOrtho(left, left + 60.0, bottom, bottom + 60.0, -200.0, 200.0);
        glMatrixMode(GL_MODELVIEW);
        for cell in &cells {
            glLoadName(cell.index as u32);
            draw(cell, frame);
        }
        let records = glRenderMode(GL_RENDER).max(0) as usize;
        use_pixel_coordinates();
        hits.chunks(4)
            .take(records)
            .filter_map(|record| cells.get(record[3] as usize))
            .for_each(|cell| draw(cell, frame));
    }))
}
