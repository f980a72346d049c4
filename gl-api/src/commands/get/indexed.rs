//! `glGet` for state of which each draw buffer or binding point has its own.

use crate::commands::control::{draw_buffer, is_enabled_indexed};
use crate::commands::direct::indexed::Indexed;
use crate::commands::prelude::*;
use crate::objects::Buffer;
use crate::state::BufferRange;

fn value(cx: &mut Context, name: u32, index: u32) -> Result<Value> {
    let part = |ranges: &[BufferRange], read: fn(&BufferRange) -> Value| {
        ranges.get(index as usize).map(read).ok_or(Error::invalid_value("the index is too large"))
    };
    let (uniform, capture) = (&cx.state.uniform_buffers().ranges, &cx.state.captures().bound.buffers);
    match name {
        gl::UNIFORM_BUFFER_BINDING => part(uniform, |range| Buffer::name_of(&range.buffer).into()),
        gl::UNIFORM_BUFFER_START => part(uniform, |range| range.offset.into()),
        gl::UNIFORM_BUFFER_SIZE => part(uniform, |range| range.size.into()),
        gl::SAMPLE_MASK_VALUE if index == 0 => Ok(cx.state.multisample().sample_mask.into()),
        gl::SAMPLE_MASK_VALUE => Err(Error::invalid_value("the mask has one word")),
        gl::TRANSFORM_FEEDBACK_BUFFER_BINDING => part(capture, |range| Buffer::name_of(&range.buffer).into()),
        gl::TRANSFORM_FEEDBACK_BUFFER_START => part(capture, |range| range.offset.into()),
        gl::TRANSFORM_FEEDBACK_BUFFER_SIZE => part(capture, |range| range.size.into()),
        gl::BLEND => is_enabled_indexed(cx, name, index).map(Value::from),
        _ if let Some(indexed) = Indexed::of(cx, name) => indexed.value(cx, name, index),
        _ => {
            let of_buffer =
                |buffer| cx.state.blend().value(name, buffer).ok_or(Error::invalid_enum("indexed state", name));
            of_buffer(0).and_then(|_| of_buffer(draw_buffer(index)?))
        }
    }
}

#[command("glGetBooleani_v")]
fn get_booleans(cx: &mut Context, name: u32, index: u32, out: Out<u8>) -> Result {
    value(cx, name, index).map(|value| out.reply(value))
}

#[command("glGetIntegeri_v")]
fn get_integers(cx: &mut Context, name: u32, index: u32, out: Out<i32>) -> Result {
    value(cx, name, index).map(|value| out.reply(value))
}

#[command("glGetInteger64i_v")]
fn get_long_integers(cx: &mut Context, name: u32, index: u32, out: Out<i64>) -> Result {
    value(cx, name, index).map(|value| out.reply(value))
}

#[command("glGetFloati_v")]
fn get_floats(cx: &mut Context, name: u32, index: u32, out: Out<f32>) -> Result {
    value(cx, name, index).map(|value| out.reply(value))
}

#[command("glGetDoublei_v")]
fn get_doubles(cx: &mut Context, name: u32, index: u32, out: Out<f64>) -> Result {
    value(cx, name, index).map(|value| out.reply(value))
}
