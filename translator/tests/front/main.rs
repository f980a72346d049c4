//! The front ends, through the public API: what they accept and refuse, and what accepted source then computes.

mod assembly;
mod embedded;
mod language;
mod leniency;
mod limits;
mod messages;
mod modern;
mod preprocessor;
mod properties;

use arbvk_translator::*;

/// The value of every attribute in [`run`].
const INPUT: [f32; 4] = [1.0, 2.0, 3.0, 4.0];

fn compile_as(stage: Stage, source: impl AsRef<[u8]>, strict: bool) -> Compiled {
    compile(stage, &[source.as_ref()], &Options { strict, ..Options::default() })
}

/// Runs a vertex stage on [`INPUT`]. Parameter n is all n, a matrix column is (form, number, 0, 0), and the rest is zero.
fn run(stage: &StageCode) -> VertexOutputs {
    let contents = |&value: &Value| match value {
        Value::Env { start, len } | Value::Local { start, len } => {
            (start..start + len).map(|index| [(index as f32).to_bits(); 4]).collect()
        }
        Value::Matrix(_, form) => {
            (0..4).map(|column| [form as u8, column, 0, 0].map(|n| f32::from(n).to_bits())).collect()
        }
        Value::Constant(bits) => vec![bits],
        _ => vec![[0; 4]; value.size() as usize],
    };
    let mut interpreter = VertexInterpreter::new(Some(stage), &Key::default(), Wanted::All);
    interpreter.set_values(|block, out| {
        out.iter_mut().zip(block.values.iter().flat_map(contents)).for_each(|(out, vector)| *out = vector);
    });
    interpreter.run(&[INPUT; Slot::COUNT])
}

/// The position that a vertex shader computes.
#[track_caller]
fn position(compiled: &Compiled) -> [f32; 4] {
    let Some(shader) = &compiled.shader else { panic!("{}", compiled.diagnostics) };
    let Linked { program, diagnostics } = link(&[shader], &Default::default(), &Options::default());
    let Some(program) = program else { panic!("{diagnostics}") };
    run(program.stages[Stage::Vertex].as_ref().unwrap()).position
}

/// A vertex shader whose `main` runs `body`, and puts the float `r` in its position. `v` is [`INPUT`].
fn computing(globals: &str, body: &str) -> String {
    format!("{globals}\nvoid main() {{ vec4 v = gl_Vertex; float r; {body} gl_Position = vec4(r); }}")
}

/// Asserts that a valid shader computes `expected` without a warning, whether or not the compile is strict.
#[track_caller]
fn assert_computes(globals: &str, body: &str, expected: f32) {
    for strict in [true, false] {
        let compiled = compile_as(Stage::Vertex, computing(globals, body), strict);
        assert_eq!(compiled.diagnostics.to_string(), "", "{globals} {body}");
        assert_eq!(position(&compiled)[0], expected, "{globals} {body}");
    }
}

#[track_caller]
fn assert_refused(compiled: &Compiled, cause: &str) {
    let log = compiled.diagnostics.to_string();
    assert!(
        compiled.shader.is_none() && log.contains(cause),
        "expected an error with {cause:?}, but the log is:\n{log}"
    );
}
