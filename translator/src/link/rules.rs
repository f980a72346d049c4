//! What the shading language demands of a program's units together.

use crate::diagnostics::Diagnostics;
use crate::ir::{Builtin, Shader, Stage, Version};
use crate::symbols::Symbols;

pub fn check_versions(shaders: &[&Shader], strict: bool, log: &mut Diagnostics) {
    let embedded = shaders.iter().filter(|shader| shader.version.is_es()).count();
    let has = |stage| shaders.iter().any(|shader| shader.stage == stage);
    if embedded > 0 && shaders.iter().any(|shader| shader.version != shaders[0].version) {
        log.tolerate(strict, None, "GLSL ES shaders cannot be linked with shaders of other versions");
    } else if embedded > 0 && !(has(Stage::Vertex) && has(Stage::Fragment)) {
        log.tolerate(strict, None, "a GLSL ES program needs both a vertex and a fragment shader");
    }
    if has(Stage::Geometry) && !has(Stage::Vertex) {
        log.error(None, "a program with a geometry shader needs a vertex shader");
    }
}

/// `newest` is the latest version in the program. With a geometry shader of 1.50, say, an older vertex shader needs no position.
pub fn check_stage(symbols: &Symbols, newest: Version, strict: bool, log: &mut Diagnostics) {
    let writes = |builtin| symbols.builtin(builtin).is_some_and(|symbol| symbol.written);
    let first = symbols.units[0];
    if first.stage == Stage::Vertex && (Version::V110..Version::V140).contains(&newest) && !writes(Builtin::Position) {
        log.tolerate(strict, None, "the vertex shader does not write `gl_Position`");
    }
    if writes(Builtin::FragColor) && writes(Builtin::FragData) {
        log.tolerate(strict, None, "the fragment shader writes both `gl_FragColor` and `gl_FragData`");
    }
    let layout = symbols.units.iter().find_map(|unit| unit.frag_coord_layout);
    let names_frag_coord =
        |unit: &&&Shader| unit.builtin(Builtin::FragCoord).is_some() || unit.frag_coord_layout.is_some();
    if symbols.units.iter().filter(names_frag_coord).any(|unit| unit.frag_coord_layout != layout) {
        log.tolerate(strict, None, "every fragment shader that names `gl_FragCoord` must redeclare it the same way");
    }
}
