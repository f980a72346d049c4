//! The layout and the limits of a geometry stage.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostics::{Diagnostics, Severity};
use crate::flat::{Code, Pin, Port};
use crate::front::glsl::{Compiled, Options, compile_pending};
use crate::interface::GeometryLayout;
use crate::interface::limits::{DeviceLimits, GEOMETRY_LOCATIONS, GEOMETRY_TOTAL_OUTPUTS, STAGE_SAMPLERS};
use crate::ir::{Global, PartialLayout, Shader, Storage};
use crate::symbols::Symbols;

/// The unit, compiled again if it is [pending](crate::ir::PendingSource). What no unit declares comes from `parameters`.
pub fn settle<'a>(
    unit: &'a Shader,
    all: &[&Shader],
    parameters: GeometryLayout,
    options: &Options,
    log: &mut Diagnostics,
) -> Option<Cow<'a, Shader>> {
    let Some(source) = &unit.pending else { return Some(Cow::Borrowed(unit)) };
    let declared = || all.iter().map(|other| other.geometry);
    let input = declared().find_map(|layout| layout.input).unwrap_or(parameters.input);
    let output = declared().find_map(|layout| layout.output).unwrap_or(parameters.output);
    let given = Some(parameters.max_vertices).filter(|&count| count > 0);
    let Some(max_vertices) = declared().find_map(|layout| layout.max_vertices).or(given) else {
        log.error(None, "the program's GL_GEOMETRY_VERTICES_OUT_ARB is 0: set it with glProgramParameteriARB");
        return None;
    };
    let Compiled { shader, diagnostics } = compile_pending(source, input.vertices(), options);
    for error in diagnostics.iter().filter(|it| it.severity == Severity::Error) {
        log.error(error.location, format_args!("with primitives of {} vertices, {}", input.vertices(), error.message));
    }
    let mut unit = Arc::unwrap_or_clone(shader?);
    unit.geometry.input.get_or_insert(input);
    unit.geometry.output.get_or_insert(output);
    unit.geometry.max_vertices.get_or_insert(max_vertices);
    Some(Cow::Owned(unit))
}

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
    // The clip vertex goes no further than this stage, and from GLSL 1.30 on is there even if the shader leaves it out.
    let written = FxHashSet::<Pin>::from_iter(code.outputs().filter(|pin| pin.port != Port::ClipVertex)).len();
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
