//! Fixed function. Its arithmetic is the GLSL in `shaders/fixed`; the code here decides from a key which of those
//! functions to call, and with what state.
//!
//! This folder calls `front`, `symbols`, `lower` and `flat`.

mod lighting;
mod texenv;
mod vertex;

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
pub use texenv::{fog, fog_index, shade_fragment};
pub use vertex::shade_vertex;

use crate::diagnostics::Diagnostics;
use crate::flat::{Builder, Term, Terms};
use crate::front::glsl::{self, Options};
use crate::ir::{Shader, Stage, Version};
use crate::lower::inline_call;
use crate::symbols::{Callee, Symbols};

static SHADER: LazyLock<Arc<Shader>> = LazyLock::new(|| {
    let options = Options { strict: true, default_version: Version::V120, ..Options::default() };
    let compiled = glsl::compile(Stage::Vertex, &shaders::FIXED_FUNCTION.map(str::as_bytes), &options);
    compiled.shader.unwrap_or_else(|| panic!("the fixed-function shaders are valid:\n{}", compiled.diagnostics))
});

static LIBRARY: LazyLock<(Symbols, FxHashMap<&str, Callee>)> = LazyLock::new(|| {
    let symbols = Symbols::resolve(vec![&SHADER], true, &mut Diagnostics::default());
    let functions = symbols.functions().map(|(callee, function)| (&*function.name, callee)).collect();
    (symbols, functions)
});

/// Inlines a function of `shaders/fixed`. Arguments may have components to spare, as may the list.
pub fn call(builder: &mut Builder, function: &str, arguments: &[&[Term]]) -> Terms {
    let (symbols, functions) = &*LIBRARY;
    inline_call(builder, symbols, functions[function], arguments)
}

/// Whether bit `index` of a key's mask is set.
pub fn has_bit(mask: u8, index: usize) -> bool {
    mask >> index & 1 != 0
}
