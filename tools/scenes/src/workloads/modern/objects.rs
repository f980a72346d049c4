//! Many small solids, each placed in one of the usual ways.

use anyhow::Result;
use client::api::*;
use client::objects::buffer;
use glam::Vec4;

use super::meshes::*;
use crate::common::*;
use crate::solids::{chosen, solids};

const BLOCK: &str = "layout(std140) uniform Thing { mat4 model; vec4 tint; };";
/// Every driver allows ranges this many vectors apart.
const SPACING: usize = 16;
const BATCH: usize = 8;

/// One buffer holds every thing's block, and is filled once in each frame.
pub fn block_ranges(count: usize) -> Result<Frame> {
    use_solid_program(BLOCK, LIT)?;
    let (cells, meshes) = (cells(count), solids().each_ref().map(Mesh::new));
    let mut blocks = vec![[Vec4::ZERO; SPACING]; count];
    let uniforms = buffer(GL_UNIFORM_BUFFER, &blocks, GL_DYNAMIC_DRAW);
    Ok(Box::new(move |frame| {
        blocks.iter_mut().zip(&cells).for_each(|(block, cell)| block[..5].copy_from_slice(&placement(cell, frame)));
        update(GL_UNIFORM_BUFFER, &blocks);
        for cell in &cells {
            let offset = cell.index * SPACING * size_of::<Vec4>();
            glBindBufferRange(GL_UNIFORM_BUFFER, 0, uniforms, offset as isize, size_of::<Placement>() as isize);
            chosen(&meshes, cell).bind();
            chosen(&meshes, cell).draw();
        }
    }))
}

/// One small buffer is written again before each draw.
pub fn block_rewrites(count: usize) -> Result<Frame> {
    use_solid_program(BLOCK, LIT)?;
    let (cells, meshes) = (cells(count), solids().each_ref().map(Mesh::new));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_UNIFORM_BUFFER, &Placement::default(), GL_DYNAMIC_DRAW));
    Ok(Box::new(move |frame| {
        for cell in &cells {
            update(GL_UNIFORM_BUFFER, &placement(cell, frame));
            chosen(&meshes, cell).bind();
            chosen(&meshes, cell).draw();
        }
    }))
}

/// Each thing has buffers and a vertex array object of its own.
pub fn vertex_arrays(count: usize) -> Result<Frame> {
    let (_, place) = use_placed_by_uniforms(LIT)?;
    let (cells, solids) = (cells(count), solids());
    let meshes = Vec::from_iter(cells.iter().map(|cell| Mesh::new(chosen(&solids, cell))));
    Ok(Box::new(move |frame| {
        for (cell, mesh) in cells.iter().zip(&meshes) {
            place(&placement(cell, frame));
            mesh.bind();
            mesh.draw();
        }
    }))
}

/// Each few things are one draw, whose attributes for each instance are written just before it.
pub fn instanced_batches(count: usize) -> Result<Frame> {
    use_solid_program("layout(location = 2) in mat4 model; layout(location = 6) in vec4 tint;", LIT)?;
    let instances = buffer(GL_ARRAY_BUFFER, &[Placement::default(); BATCH], GL_STREAM_DRAW);
    let meshes = solids().each_ref().map(|solid| {
        let mesh = Mesh::new(solid);
        glBindBuffer(GL_ARRAY_BUFFER, instances);
        for (vector, index) in (2..7).enumerate() {
            float_attribute(index, 4, size_of::<Placement>() as i32, vector * size_of::<Vec4>());
            glVertexAttribDivisor(index, 1);
        }
        mesh
    });
    let cells = cells(count);
    Ok(Box::new(move |frame| {
        for (batch, mesh) in cells.as_chunks::<BATCH>().0.iter().zip(meshes.iter().cycle()) {
            update(GL_ARRAY_BUFFER, &batch.each_ref().map(|cell| placement(cell, frame)));
            mesh.bind();
            mesh.draw_instances(BATCH);
        }
    }))
}
