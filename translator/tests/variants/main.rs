//! Linking, specialising and interpreting, through the public API. `spirv-val` checks every variant made here.

mod blocks;
mod keys;
mod linking;
mod output;
mod running;
mod tools;

use arbvk_translator::*;

fn valid_modules(program: Option<&Program>, key: &Key) -> (Signature, PerStage<Vec<u32>>) {
    let (signature, code) = specialize(program.map(|program| program.stages.as_deref()).unwrap_or_default(), key);
    let modules = code.spirv();
    modules.values().filter(|words| !words.is_empty()).for_each(|words| tools::validate(words));
    (signature, modules)
}

fn valid_variant(program: Option<&Program>, key: &Key) -> Signature {
    valid_modules(program, key).0
}

/// Links GLSL 1.20 units strictly, and returns the program or the info log.
fn try_link(vertex: &[&str], fragment: &[&str], bindings: &[(&str, u32)]) -> Result<Program, String> {
    link_units(
        vertex.iter().map(|&it| (Stage::Vertex, it)).chain(fragment.iter().map(|&it| (Stage::Fragment, it))),
        bindings,
    )
}

fn link_units<'a>(units: impl Iterator<Item = (Stage, &'a str)>, bindings: &[(&str, u32)]) -> Result<Program, String> {
    let options = Options { strict: true, default_version: Version::V120, ..Options::default() };
    let compile = |(stage, source): (Stage, &str)| {
        let Compiled { shader, diagnostics } = compile(stage, &[source.as_bytes()], &options);
        shader.unwrap_or_else(|| panic!("{diagnostics}"))
    };
    let shaders: Vec<_> = units.map(compile).collect();
    let linked = link(
        &shaders.iter().map(|shader| &**shader).collect::<Vec<_>>(),
        &Bindings {
            attributes: bindings.iter().map(|&(name, index)| (name.into(), index)).collect(),
            ..Bindings::default()
        },
        &Options { strict: true, ..Options::default() },
    );
    linked.program.ok_or_else(|| linked.diagnostics.to_string())
}

fn program(vertex: &str, fragment: &str) -> Program {
    let units = |source| if str::is_empty(source) { vec![] } else { vec![source] };
    try_link(&units(vertex), &units(fragment), &[]).unwrap_or_else(|log| panic!("{log}"))
}
