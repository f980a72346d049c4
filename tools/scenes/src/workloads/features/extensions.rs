//! Scenes of the extensions of old drivers that Mesa still has.

use anyhow::Result;
use client::api::*;
use client::objects::{buffer, generate, get_string, uniform_location, use_program};
use glam::Vec2;

use super::squares;
use crate::common::*;

fn advertises(extension: &str) -> bool {
    get_string(GL_EXTENSIONS).split(' ').any(|name| name == extension)
}

/// Each thing sets a matrix, a texture, a filter and a uniform by name, with no selector.
pub fn direct_state_access(count: usize) -> Result<Frame> {
    let program = use_program(
        "void main() { gl_Position = ftransform(); gl_TexCoord[0] = gl_Vertex; }",
        "uniform sampler2D picture; uniform vec3 tint;
        void main() { gl_FragColor = vec4(tint, 1.0) * texture2D(picture, gl_TexCoord[0].st); }",
    )?;
    let (tint, textures, cells) =
        (uniform_location(program, "tint"), [0, 1].map(|seed| texture(32, seed)), cells(count));
    let corners = buffer(GL_ARRAY_BUFFER, &CORNERS.map(<[f32; 2]>::from), GL_STATIC_DRAW);
    let array = generate(glGenVertexArrays);
    glVertexArrayVertexOffsetEXT(array, corners, 2, GL_FLOAT, 0, 0);
    glEnableVertexArrayEXT(array, GL_VERTEX_ARRAY);
    glBindVertexArray(array);
    use_pixel_coordinates();
    Ok(Box::new(move |_| {
        for &Cell { index, centre, size, color: [red, green, blue] } in &cells {
            let texture = textures[index / 10 % 2];
            glBindMultiTextureEXT(GL_TEXTURE0, GL_TEXTURE_2D, texture);
            glTextureParameteriEXT(texture, GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR as i32);
            glProgramUniform3fEXT(program, tint, red, green, blue);
            glMatrixLoadIdentityEXT(GL_MODELVIEW);
            glMatrixTranslatefEXT(GL_MODELVIEW, centre.x - 0.4 * size, centre.y - 0.4 * size, 0.0);
            glMatrixScalefEXT(GL_MODELVIEW, 0.8 * size, 0.8 * size, 1.0);
            glDrawArrays(GL_TRIANGLE_FAN, 0, 4);
        }
    }))
}

/// Lights that each add to the things within their own range of depths. A device without the test lights all of them.
pub fn depth_bounds(count: usize) -> Result<Frame> {
    let (cells, has_test) = (cells(count), advertises("GL_EXT_depth_bounds_test"));
    use_pixel_coordinates();
    glBlendFunc(GL_ONE, GL_ONE);
    Ok(Box::new(move |frame| {
        glEnable(GL_DEPTH_TEST);
        squares(&cells, frame);
        glDisable(GL_DEPTH_TEST);
        glEnable(GL_BLEND);
        glColor3f(0.2, 0.1, 0.0);
        for cell in cells.iter().step_by(4) {
            if has_test {
                glEnable(GL_DEPTH_BOUNDS_TEST_EXT);
                glDepthBoundsEXT(0.01 * (cell.index % 80) as f64 + 0.005, 0.9);
            }
            quad(cell.centre, Vec2::splat(2.0 * cell.size));
        }
        if has_test {
            glDisable(GL_DEPTH_BOUNDS_TEST_EXT);
        }
        glDisable(GL_BLEND);
    }))
}

/// Asks how much video memory is free before each thing, as texture streamers do.
pub fn memory_queries(count: usize) -> Result<Frame> {
    let (cells, can_ask) = (cells(count), advertises("GL_NVX_gpu_memory_info") && advertises("GL_ATI_meminfo"));
    let names = [GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, GL_TEXTURE_FREE_MEMORY_ATI];
    use_pixel_coordinates();
    Ok(Box::new(move |frame| {
        for cell in &cells {
            if can_ask {
                // SAFETY: neither answer has more than four numbers.
                unsafe { glGetIntegerv(names[cell.index % 2], [0; 4].as_mut_ptr()) };
            }
            squares(std::slice::from_ref(cell), frame);
        }
    }))
}
