//! ARB assembly through assembling, linking and writing SPIR-V.

#![no_main]

use translator::{Key, Options, PerStage, Stage, assemble, link_assembly, specialize};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let stages = PerStage::from_fn(|stage| {
        let stage = Some(stage).filter(|&stage| stage != Stage::Geometry)?;
        let assembled = assemble(stage, source, false);
        assert_eq!(assembled.shader.is_none(), assembled.diagnostics.has_errors());
        assert!(assembled.diagnostics.iter().flat_map(|it| it.location).all(|at| at.offset as usize <= source.len()));
        link_assembly(&assembled.shader?, &Options::default()).ok()
    });
    if stages.values().any(Option::is_some) {
        specialize(stages.each_ref().map(Option::as_ref), &Key::default()).1.spirv();
    }
});
