//! Seeded properties of the parsers.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const GLSL: [&str; 3] = [
    include_str!("../../../fuzz/seeds/glsl/lit.glsl"),
    include_str!("../../../fuzz/seeds/glsl/control.glsl"),
    include_str!("../../../fuzz/seeds/glsl/lenient.glsl"),
];
const ASSEMBLY: [(Stage, &str); 4] = [
    (Stage::Vertex, include_str!("../../../fuzz/seeds/assembly/skin.vp")),
    (Stage::Fragment, include_str!("../../../fuzz/seeds/assembly/water.fp")),
    (Stage::Vertex, include_str!("../../../fuzz/seeds/assembly/lights.vp")),
    (Stage::Fragment, include_str!("../../../fuzz/seeds/assembly/march.fp")),
];

fn glsl_units() -> Vec<(Stage, &'static str)> {
    GLSL.iter().flat_map(|pair| [Stage::Vertex, Stage::Fragment].into_iter().zip(pair.split('@'))).collect()
}

/// A sample with a few of its words or marks replaced by others of its own.
fn mutated(samples: Vec<(Stage, &'static str)>) -> impl Strategy<Value = (Stage, String)> {
    let edits = prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index)>(), 1..3);
    (prop::sample::select(samples), edits).prop_map(|((stage, text), edits)| {
        let mut pieces: Vec<_> =
            text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        for (to, from) in edits {
            let piece = *from.get(&pieces);
            *to.get_mut(&mut pieces) = piece;
        }
        (stage, pieces.concat())
    })
}

/// An integer expression without redundant parentheses, its precedence and its value. `N` is 3.
fn expression() -> impl Strategy<Value = (String, u8, i32)> {
    let leaf = prop_oneof![(0..5_i32).prop_map(|n| (n.to_string(), 9, n)), Just(("N".into(), 9, 3))];
    leaf.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), 0..4_usize, inner).prop_map(|(a, operator, b)| {
            let divides = operator == 3 && b.2 != 0;
            let (mark, level, value) = match operator {
                _ if divides => ("/", 2, a.2 / b.2),
                0 => ("+", 1, a.2 + b.2),
                1 => ("-", 1, a.2 - b.2),
                _ => ("*", 2, a.2 * b.2),
            };
            let wrap = |text: String, needed| if needed { format!("({text})") } else { text };
            (format!("{} {mark} {}", wrap(a.0, a.1 < level), wrap(b.0, b.1 <= level)), level, value)
        })
    })
}

#[test]
fn the_samples_are_accepted() {
    for (stage, source) in glsl_units() {
        assert!(compile_as(stage, source, false).shader.is_some(), "{source}");
    }
    for (stage, source) in ASSEMBLY {
        assert_eq!(assemble(stage, source.as_bytes(), true).diagnostics.to_string(), "");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn preprocessor_folder_and_code_agree((text, _, value) in expression()) {
        let check = format!("#define N 3\n#if {text} != {value}\n#error\n#endif\nconst int folded = {text};\n#undef N");
        assert_computes(&check, &format!("int N = int(v.z); r = folded == {text} ? float(folded) : 0.5;"), value as f32);
    }

    #[test]
    fn damaged_glsl_is_refused_or_translated((stage, source) in mutated(glsl_units())) {
        let [strict, lenient] = [true, false].map(|strict| compile_as(stage, &source, strict));
        prop_assert!(lenient.shader.is_some() || strict.shader.is_none());
        prop_assert_eq!(lenient.shader.is_none(), lenient.diagnostics.has_errors());
        if let Some(program) = lenient.shader.and_then(|shader| link(&[&shader], &Default::default(), &Options::default()).program) {
            prop_assert!(!specialize(program.stages.as_deref(), &Key::default()).1.spirv()[Stage::Vertex].is_empty());
        }
    }

    #[test]
    fn damaged_assembly_is_refused_or_linked((stage, source) in mutated(ASSEMBLY.into())) {
        let Assembled { shader, diagnostics, .. } = assemble(stage, source.as_bytes(), false);
        prop_assert_eq!(shader.is_none(), diagnostics.has_errors());
        prop_assert!(shader.is_none_or(|shader| link_assembly(&shader, &Options::default()).is_ok()));
    }

    #[test]
    fn comments_may_hold_any_bytes(mut bytes in any::<Vec<u8>>()) {
        bytes.retain(|&byte| byte != b'/');
        let source = [b"void main() { gl_Position = /*", &bytes[..], b"*/ gl_Vertex; }"].concat();
        prop_assert_eq!(position(&compile_as(Stage::Vertex, source, true)), INPUT);
    }
}
