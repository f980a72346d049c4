//! The geometry stage: one primitive, from the outputs of its vertices to the vertices that are rasterized.

use std::collections::BTreeMap;

use super::capture::finish_or_capture;
use super::rasterizer::write_vertex;
use super::sampling::look_up_for;
use super::varyings::{Varyings, primitive_id, unwritten};
use super::vertex::{Source, run_vertex};
use crate::flat::{Builder, Code, Interpolation, Outputs, Pin, Port, Term};
use crate::interface::limits::GEOMETRY_LOCATIONS;
use crate::interface::{Key, Stage};
use crate::stage::StageCode;

/// Writes the geometry stage, and returns the vertex stage that feeds it.
pub fn write_stages(builder: &mut Builder, vertex: Option<&StageCode>, geometry: &StageCode, key: &Key) -> Code {
    if geometry.code.input_locations() > GEOMETRY_LOCATIONS {
        return relay(builder, vertex, geometry, key);
    }
    let mut feeder = Builder::default();
    let outputs = run_vertex(&mut feeder, vertex, key, Source::Inputs);
    feeder.write_outputs(&outputs);
    let vertices = Varyings::new(feeder.code(), key);
    process_primitive(builder, geometry, key, |builder, pin, vertex| vertices.of_vertex(builder, pin, vertex));
    feeder.into_code()
}

/// For more inputs than a device must take. The vertex stage only passes its attributes on, of which there are fewer,
/// and the geometry stage runs the vertex shader itself.
fn relay(builder: &mut Builder, vertex: Option<&StageCode>, geometry: &StageCode, key: &Key) -> Code {
    let count = geometry.geometry().map_or(0, |layout| layout.input.vertices() as u8);
    let vertices = Vec::from_iter((0..count).map(|number| run_vertex(builder, vertex, key, Source::Relayed(number))));
    let (mut feeder, mut written) = (Builder::default(), BTreeMap::new());
    builder.rename_inputs(|pin| {
        let component = *written.entry(pin).or_insert_with(|| {
            let value = feeder.input(pin);
            feeder.output(Port::Hoisted, feeder.code().nodes.len(), value)
        });
        Pin { port: Port::Unplaced(Interpolation::Flat), component, ..pin }
    });
    process_primitive(builder, geometry, key, |_, pin, vertex| output_for(&vertices[usize::from(vertex)], pin));
    feeder.into_code()
}

/// What a vertex gives an input of the geometry stage.
fn output_for(outputs: &Outputs, pin: Pin) -> Term {
    let given = |port| outputs.get(&port)?.get(pin.component as usize).copied();
    let Port::Named(number, _) = pin.port else { return given(pin.port).unwrap_or(unwritten(pin.component)) };
    Interpolation::ALL
        .into_iter()
        .find_map(|how| given(Port::Named(number, how)))
        .unwrap_or(Term::Constant(pin.scalar, 0))
}

/// Writes the stage, with what precedes rasterization done to each vertex that it emits.
fn process_primitive(
    builder: &mut Builder,
    stage: &StageCode,
    key: &Key,
    input: impl Fn(&mut Builder, Pin, u8) -> Term,
) {
    builder.inline_emitting(
        &stage.code,
        |builder, pin, vertex| match vertex {
            Some(vertex) => input(builder, pin, vertex),
            None => primitive_id(builder),
        },
        |builder, lookup| look_up_for(builder, stage, key, &key.samplers[Stage::Geometry], lookup),
        |builder, outputs| {
            let vertex = finish_or_capture(builder, key, Some(stage), outputs);
            write_vertex(builder, key, vertex);
        },
    );
}
