//! The layout and the limits of a geometry stage.

use rustc_hash::FxHashSet;

use crate::diagnostics::Diagnostics;
use crate::flat::{Code, Pin, Port};
use crate::interface::GeometryLayout;
use crate::interface::limits::{DeviceLimits, GEOMETRY_INPUTS, GEOMETRY_TOTAL_OUTPUTS};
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
        ("reads", read, "of each vertex", GEOMETRY_INPUTS),
        ("writes", written, "of each vertex", limits.vertex_components()),
        ("may write", written * layout.max_vertices as usize, "in all", GEOMETRY_TOTAL_OUTPUTS),
    ];
    for (verb, count, scope, limit) in counts.into_iter().filter(|&(_, count, _, limit)| count > limit) {
        log.error(None, format!("the geometry shader {verb} {count} components {scope}, and the limit is {limit}"));
    }
}
