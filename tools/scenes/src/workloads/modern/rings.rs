//! Panels of a user interface, streamed through a mapped ring of vertices.

use std::ptr::{null, null_mut};

use anyhow::Result;
use client::api::*;
use client::objects::{generate, use_program};
use glam::{Vec2, Vec3, Vec4, vec2};

use super::meshes::{float_attribute, set_projection};
use crate::common::*;

/// A position with a texture coordinate, and a colour.
type Vertex = [Vec4; 2];
/// Four quads, each of two triangles.
type Panel = [Vertex; 24];

const PANEL_BYTES: isize = size_of::<Panel>() as isize;
const FRAMES_IN_RING: usize = 3;

fn panel(cell: &Cell, frame: u32) -> Panel {
    std::array::from_fn(|at| {
        let (quarter, corner) = (CORNERS[at / 6], CORNERS[[0, 1, 2, 0, 2, 3][at % 6]]);
        let position = cell.centre + cell.size * (0.5 * quarter + 0.45 * corner - 0.5);
        let color = Vec3::from(color(cell.index + at / 6 + frame as usize % 7)).extend(0.8);
        [Vec4::new(position.x, position.y, corner.x, corner.y), color]
    })
}

/// Leaves a buffer with no store bound.
fn set_up() -> Result<()> {
    let vertex = "#version 330
        layout(location = 0) in vec4 place;
        layout(location = 1) in vec4 paint;
        uniform mat4 projection;
        out vec2 uv;
        out vec4 tint;
        void main() { gl_Position = projection * vec4(place.xy, 0.0, 1.0); uv = place.zw; tint = paint; }";
    let fragment = "#version 330
        uniform sampler2D atlas;
        in vec2 uv;
        in vec4 tint;
        out vec4 color;
        void main() { color = tint * texture(atlas, uv); }";
    set_projection(use_program(vertex, fragment)?);
    texture(16, 0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glBindVertexArray(generate(glGenVertexArrays));
    glBindBuffer(GL_ARRAY_BUFFER, generate(glGenBuffers));
    (0..2).for_each(|index| float_attribute(index, 4, size_of::<Vertex>() as i32, index as usize * size_of::<Vec4>()));
    Ok(())
}

fn draw(place: usize) {
    const VERTICES: usize = size_of::<Panel>() / size_of::<Vertex>();
    glDrawArrays(GL_TRIANGLES, (place * VERTICES) as i32, VERTICES as i32);
}

/// Each panel is mapped, written and drawn within its own scissor. A full ring is orphaned.
pub fn unsynchronised(count: usize) -> Result<Frame> {
    const PANELS: usize = 1300;
    set_up()?;
    let (cells, mut next) = (cells(count), 0);
    Ok(Box::new(move |frame| {
        glEnable(GL_SCISSOR_TEST);
        for cell in &cells {
            let access = GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_RANGE_BIT;
            // SAFETY: the mapping has room for one panel.
            unsafe {
                if next == 0 {
                    glBufferData(GL_ARRAY_BUFFER, PANELS as isize * PANEL_BYTES, null(), GL_STREAM_DRAW);
                }
                let room = glMapBufferRange(GL_ARRAY_BUFFER, next as isize * PANEL_BYTES, PANEL_BYTES, access);
                room.cast::<Panel>().write_unaligned(panel(cell, frame));
            }
            glUnmapBuffer(GL_ARRAY_BUFFER);
            let [corner, size] =
                [cell.centre - 0.4 * cell.size, cell.size * vec2(0.8, 0.7) + Vec2::ONE].map(|it| it.as_ivec2());
            glScissor(corner.x, corner.y, size.x, size.y);
            draw(next);
            next = (next + 1) % PANELS;
        }
        glDisable(GL_SCISSOR_TEST);
    }))
}

/// The ring stays mapped, and each frame waits for the one that last used its part.
pub fn persistent(count: usize) -> Result<Frame> {
    set_up()?;
    let size = (FRAMES_IN_RING * count) as isize * PANEL_BYTES;
    let access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    // SAFETY: no data is passed.
    let ring = unsafe {
        glBufferStorage(GL_ARRAY_BUFFER, size, null(), access);
        glMapBufferRange(GL_ARRAY_BUFFER, 0, size, access).cast::<Panel>()
    };
    let (cells, mut fences) = (cells(count), [null_mut::<std::ffi::c_void>(); FRAMES_IN_RING]);
    Ok(Box::new(move |frame| {
        let part = frame as usize % FRAMES_IN_RING;
        // SAFETY: each fence is deleted once, and the ring has room for that many parts.
        unsafe {
            if !fences[part].is_null() {
                glClientWaitSync(fences[part], GL_SYNC_FLUSH_COMMANDS_BIT, u64::MAX);
                glDeleteSync(fences[part]);
            }
            for cell in &cells {
                ring.add(part * count + cell.index).write_unaligned(panel(cell, frame));
                draw(part * count + cell.index);
            }
            fences[part] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        }
    }))
}
