//! GLSL through compiling, linking and writing SPIR-V. The input is a vertex, a fragment and a geometry shader, parted by `@`.

#![no_main]

use translator::{Key, Options, Stage, compile, link, specialize};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let units = [Stage::Vertex, Stage::Fragment, Stage::Geometry].into_iter().zip(input.splitn(3, |&byte| byte == b'@'));
    let compile_both_ways = |(stage, source)| {
        let [lenient, strict] =
            [false, true].map(|strict| compile(stage, &[source], &Options { strict, ..Options::default() }));
        assert!(lenient.shader.is_some() || strict.shader.is_none(), "only leniency refuses: {}", lenient.diagnostics);
        assert_eq!(lenient.shader.is_none(), lenient.diagnostics.has_errors());
        lenient.shader
    };
    let shaders: Vec<_> = units.filter_map(compile_both_ways).collect();
    if !shaders.is_empty()
        && let Some(program) =
            link(&shaders.iter().map(|shader| &**shader).collect::<Vec<_>>(), &Default::default(), &Options::default()).program
    {
        specialize(program.stages.as_deref(), &Key::default()).1.spirv();
    }
});
