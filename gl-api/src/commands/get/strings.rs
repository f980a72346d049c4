//! `glGetString`.

use std::ffi::c_char;

use crate::commands::prelude::*;

#[command("glGetString")]
fn get_string(cx: &mut Context, name: u32) -> Result<*const c_char> {
    let identity = &cx.api.identity;
    let text = match name {
        gl::VENDOR => &identity.vendor,
        gl::RENDERER => &identity.renderer,
        gl::VERSION => &identity.version,
        gl::EXTENSIONS => &identity.extensions,
        gl::SHADING_LANGUAGE_VERSION => &identity.shading_language,
        gl::PROGRAM_ERROR_STRING_ARB => &cx.state.programs().assembly.error_string,
        _ => return Err(Error::invalid_enum("string name", name)),
    };
    Ok(text.as_ptr())
}
