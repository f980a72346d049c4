//! `glGet` and its kin.

mod attached;
mod indexed;
mod strings;
mod table;
mod textures;

use std::ffi::c_void;

pub use attached::{clamps_colors, samples};
pub use table::value;
use translator::Slot;

use super::prelude::*;
use crate::format::general_compressed_formats;

#[command("glGetBooleanv")]
fn get_booleans(cx: &mut Context, name: u32, out: Out<u8>) -> Result {
    get(cx, name, out)
}

#[command("glGetIntegerv")]
fn get_integers(cx: &mut Context, name: u32, out: Out<i32>) -> Result {
    get(cx, name, out)
}

#[command("glGetInteger64v")]
fn get_long_integers(cx: &mut Context, name: u32, out: Out<i64>) -> Result {
    get(cx, name, out)
}

#[command("glGetFloatv")]
fn get_floats(cx: &mut Context, name: u32, out: Out<f32>) -> Result {
    get(cx, name, out)
}

#[command("glGetDoublev")]
fn get_doubles(cx: &mut Context, name: u32, out: Out<f64>) -> Result {
    get(cx, name, out)
}

pub fn get<T: Queried>(cx: &mut Context, name: u32, out: Out<T>) -> Result {
    if name == gl::COMPRESSED_TEXTURE_FORMATS {
        // There are more of them than a `Value` holds.
        out.fill(general_compressed_formats(cx.api).filter_map(|format| Value::from(format).convert().next()));
        return Ok(());
    }
    table::value(cx, name).map(|value| out.reply(value))
}

/// A colour that fragment operations use, clamped if they would clamp it.
pub fn fragment_color<const N: usize>(cx: &mut Context, color: [f32; N]) -> Value {
    Normalized(if clamps_colors(cx) { color.map(|channel| channel.clamp(0.0, 1.0)) } else { color }).into()
}

#[command("glGetPointerv")]
pub fn get_pointer(cx: &mut Context, name: u32, out: Out<*mut c_void>) -> Result {
    pointer(cx, name).map(|address| out.set(address as *mut c_void))
}

pub fn pointer(cx: &mut Context, name: u32) -> Result<usize> {
    let arrays = cx.state.arrays();
    let array = |slot: Slot| arrays.bound.arrays[slot.index()].pointer;
    Ok(match name {
        gl::VERTEX_ARRAY_POINTER => array(Slot::POSITION),
        gl::NORMAL_ARRAY_POINTER => array(Slot::NORMAL),
        gl::COLOR_ARRAY_POINTER => array(Slot::COLOR),
        gl::SECONDARY_COLOR_ARRAY_POINTER => array(Slot::SECONDARY_COLOR),
        gl::TEXTURE_COORD_ARRAY_POINTER => array(Slot::tex_coord(arrays.active_unit)),
        gl::FOG_COORD_ARRAY_POINTER => array(Slot::FOG_COORD),
        gl::INDEX_ARRAY_POINTER => array(Slot::INDEX),
        gl::EDGE_FLAG_ARRAY_POINTER => array(Slot::EDGE_FLAG),
        gl::SELECTION_BUFFER_POINTER => cx.renderer.cpu.selection().output.address(),
        gl::FEEDBACK_BUFFER_POINTER => cx.renderer.cpu.feedback().output.address(),
        gl::DEBUG_CALLBACK_FUNCTION => cx.errors.debug.callback.map_or(0, |callback| callback as usize),
        gl::DEBUG_CALLBACK_USER_PARAM => cx.errors.debug.user_parameter,
        _ => return Err(Error::invalid_enum("pointer name", name)),
    })
}

#[command("glGetError")]
fn get_error(cx: &mut Context) -> u32 {
    cx.errors.take().map_or(gl::NO_ERROR, |code| code as u32)
}
