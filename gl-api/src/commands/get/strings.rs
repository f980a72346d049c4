//! `glGetString` and its kin.

use std::ffi::c_char;

use crate::api::ceiling;
use crate::commands::prelude::*;

#[command("glGetString")]
fn get_string(cx: &mut Context, name: u32) -> Result<*const c_char> {
    let identity = &cx.api.identity;
    let text = match name {
        gl::VENDOR => &identity.vendor,
        gl::RENDERER => &identity.renderer,
        gl::VERSION => &identity.version,
        gl::EXTENSIONS if !cx.api.is_strictly_core() => &identity.extensions,
        gl::SHADING_LANGUAGE_VERSION => &identity.shading_language,
        gl::PROGRAM_ERROR_STRING_ARB => &cx.state.programs().assembly.error_string,
        _ => return Err(Error::invalid_enum("string name", name)),
    };
    Ok(text.as_ptr())
}

#[command("glGetStringi")]
fn get_listed_string(cx: &mut Context, name: u32, index: u32) -> Result<*const c_char> {
    if name != gl::EXTENSIONS {
        return Err(Error::invalid_enum("list of strings", name));
    }
    let extension = cx.api.identity.extension_names.get(index as usize);
    extension.map(|name| name.as_ptr()).ok_or(Error::invalid_value("there are not that many extensions"))
}

/// What the device lacks for a newer OpenGL, for `arbvk info`. Empty if it lacks nothing.
#[command("glGetVersionLimitARBVK")]
fn get_version_limit(cx: &mut Context) -> *const c_char {
    ceiling::of(cx.device.capabilities()).map_or(c"", |(_, need)| need).as_ptr()
}
