//! Which of a program's outputs transform feedback captures.

use std::ffi::c_char;

use crate::commands::prelude::*;
use crate::objects::ProgramObject;

gl_enum!(enum BufferMode, "buffer mode" { Interleaved = INTERLEAVED_ATTRIBS, Separate = SEPARATE_ATTRIBS });

#[command("glTransformFeedbackVaryings")]
fn set_varyings(
    cx: &mut Context,
    program: u32,
    Count(count): Count,
    names: In<In<c_char>>,
    mode: BufferMode,
) -> Result {
    let fits = mode == BufferMode::Interleaved || count <= translator::limits::CAPTURE_BUFFERS;
    ensure!(fits, InvalidValue, "there are more varyings than separate buffers");
    let mut objects = cx.shared.glsl.lock();
    let bindings = &mut objects.program(program)?.bindings;
    let copy = |name: In<c_char>| Ok(String::from_utf8_lossy(name.text(-1)?).into_owned());
    bindings.captured = fallible::try_collect(names.pointers(count)?.map(copy))?;
    bindings.captures_separately = mode == BufferMode::Separate;
    Ok(())
}

/// The rows of `glGetProgram` that concern it.
pub fn parameter(program: &ProgramObject, parameter: u32) -> Option<Value> {
    let linked = program.executable.as_ref().map(|executable| &executable.program.capture);
    let varyings = linked.map_or(&[][..], |capture| &capture.varyings);
    let bindings = program.executable.as_ref().map_or(&program.bindings, |executable| &executable.recipe.bindings);
    Some(match parameter {
        gl::TRANSFORM_FEEDBACK_BUFFER_MODE if bindings.captures_separately => BufferMode::Separate.into(),
        gl::TRANSFORM_FEEDBACK_BUFFER_MODE => BufferMode::Interleaved.into(),
        gl::TRANSFORM_FEEDBACK_VARYINGS => varyings.len().into(),
        gl::TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH => {
            varyings.iter().map(|it| it.name.len() + 1).max().unwrap_or(0).into()
        }
        _ => return None,
    })
}
