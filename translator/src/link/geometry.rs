//! The layout and the limits of a geometry stage.

use rustc_hash::FxHashSet;

use crate::diagnostics::Diagnostics;
use crate::flat::{Code, Pin, Port};
use crate::interface::GeometryLayout;
use crate::interface::limits::{DeviceLimits, GEOMETRY_LOCATIONS, GEOMETRY_TOTAL_OUTPUTS, STAGE_SAMPLERS};
use crate::ir::{Global, PartialLayout, Storage};
use crate::symbols::Symbols;

/// What the stage's units declare together. Also checks that their inputs have the primitive's vertices.
pub fn layout(symbols: &Symbols, log: &mut Diagnostics) -> Option<GeometryLayout> {
    let input = agreed(symbols, "an input primitive", |layout| layout.input, log);
    let output = agreed(symbols, "an output primitive", |layout| layout.output, log);
    let max_vertices = agreed(symbols, "`max_vertices`", |layout| layout.max_vertices, log);
    let vertices = input?.vertices();
    for symbol in symbols.globals.iter().filter(|symbol| symbol.global.storage == Storage::PerVertex) {
        let length = symbol.declared().1.flatten().unwrap_or(symbol.used_length.max(vertices));
        if length != vertices {
            let Global { name, location, .. } = symbol.global;
            log.error(*location, format!("`{name}` has {length} vertices, but the primitive has {vertices}"));
        }
    }
    Some(GeometryLayout { input: input?, output: output?, max_vertices: max_vertices? })
}

fn agreed<T: PartialEq>(
    symbols: &Symbols,
    what: &str,
    part: fn(&PartialLayout) -> Option<T>,
    log: &mut Diagnostics,
) -> Option<T> {
    let mut given = symbols.units.iter().filter_map(|unit| part(&unit.geometry));
    let first = given.next();
    match &first {
        None => log.error(None, format!("no geometry shader has a `layout` with {what}")),
        Some(first) if given.any(|other| other != *first) => {
            log.error(None, format!("the geometry shaders' layouts disagree about {what}"));
        }
        Some(_) => {}
    }
    first
}

pub fn check_counts(code: &Code, layout: GeometryLayout, limits: &DeviceLimits, log: &mut Diagnostics) {
    let read = FxHashSet::<Pin>::from_iter(code.inputs().filter(|pin| pin.port != Port::PrimitiveId)).len();
    let written = FxHashSet::<Pin>::from_iter(code.outputs()).len();
    let counts = [
        ("reads", read, "of each vertex", limits.vertex_components()),
        ("writes", written, "of each vertex", limits.vertex_components()),
        ("may write", written * layout.max_vertices as usize, "in all", GEOMETRY_TOTAL_OUTPUTS),
    ];
    for (verb, count, scope, limit) in counts.into_iter().filter(|&(_, count, _, limit)| count > limit) {
        log.error(None, format!("the geometry shader {verb} {count} components {scope}, and the limit is {limit}"));
    }
}

/// A geometry stage with more inputs than a device takes runs the vertex stage too, within the limits of one stage.
pub fn check_relay(vertex: &Code, geometry: &Code, log: &mut Diagnostics) {
    let fits = vertex.input_locations() <= GEOMETRY_LOCATIONS
        && vertex.samplers.len() + geometry.samplers.len() <= STAGE_SAMPLERS;
    if geometry.input_locations() > GEOMETRY_LOCATIONS && !fits {
        let most = 4 * GEOMETRY_LOCATIONS;
        let rule =
            format!("the vertex shader can read only {most}, and the two can use only {STAGE_SAMPLERS} samplers");
        log.error(None, format!("the geometry shader reads over {most} components of each vertex, so {rule}"));
    }
}
