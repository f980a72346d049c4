//! The geometry stage: one primitive, from the outputs of its vertices to the vertices that are rasterized.

use super::capture::finish_or_capture;
use super::rasterizer::write_vertex;
use super::sampling::look_up_for;
use super::varyings::{Varyings, primitive_id};
use crate::flat::Builder;
use crate::interface::{Key, Stage};
use crate::stage::StageCode;

/// Writes the stage, with what precedes rasterization done to each vertex that it emits.
pub fn process_primitive(builder: &mut Builder, stage: &StageCode, key: &Key, vertices: &Varyings) {
    builder.inline_emitting(
        &stage.code,
        |builder, pin, vertex| match vertex {
            Some(vertex) => vertices.of_vertex(builder, pin, vertex),
            None => primitive_id(builder),
        },
        |builder, lookup| look_up_for(builder, stage, key, &key.samplers[Stage::Geometry], lookup),
        |builder, outputs| {
            let vertex = finish_or_capture(builder, key, Some(stage), outputs);
            write_vertex(builder, key, vertex);
        },
    );
}
