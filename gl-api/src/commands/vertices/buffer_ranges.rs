//! Binds ranges of buffers to numbered points.

use std::sync::Arc;

use super::buffers::{Target, bind};
use crate::commands::prelude::*;
use crate::objects::{Buffer, Held};
use crate::state::{BufferRange, State, UNIFORM_BUFFER_ALIGNMENT};

gl_enum!(enum Numbered, "indexed buffer target" { Uniform = UNIFORM_BUFFER, Capture = TRANSFORM_FEEDBACK_BUFFER });

/// Takes a buffer that is being deleted from every point.
pub fn unbind(state: &mut State, buffer: &Arc<Buffer>) {
    let clear = |ranges: &mut [BufferRange]| {
        ranges.iter_mut().filter(|range| range.is_of(buffer)).for_each(|range| *range = BufferRange::default());
    };
    clear(&mut state.uniform_buffers_mut().ranges);
    clear(&mut state.captures_mut().bound.buffers);
}

/// Blocks are read on the host. Call this after the device has been told to write a buffer that may be bound as one.
pub fn fetch_uniform_buffers(cx: &mut Context) -> Result {
    let mut bound = cx.state.uniform_buffers().ranges.iter().filter(|range| range.buffer.is_some());
    bound.try_for_each(|range| range.bring_to_host(&mut cx.renderer))
}

#[inline]
fn bind_numbered(cx: &mut Context, target: Numbered, index: u32, name: u32, range: [usize; 2]) -> Result {
    match target {
        Numbered::Uniform => bind_uniform(cx, index, name, range),
        Numbered::Capture => bind_capture(cx, index as usize, name, range),
    }
}

fn bind_capture(cx: &mut Context, index: usize, name: u32, [offset, size]: [usize; 2]) -> Result {
    let object = &cx.state.captures().bound;
    ensure!(object.session.is_none(), InvalidOperation, "transform feedback is active");
    ensure!(index < object.buffers.len(), InvalidValue, "the index is too large");
    ensure!((offset | size) % 4 == 0, InvalidValue, "the offset or the size is not a multiple of 4");
    let buffer = cx.buffer_to_bind(name)?;
    bind(&mut cx.state, Target::Capture, buffer.clone());
    cx.state.captures_mut().bound.buffers[index] = BufferRange::new(buffer, offset, size);
    Ok(())
}

fn bind_uniform(cx: &mut Context, index: u32, name: u32, [offset, size]: [usize; 2]) -> Result {
    let old =
        cx.state.uniform_buffers().ranges.get(index as usize).ok_or(Error::invalid_value("the index is too large"))?;
    ensure!(offset % UNIFORM_BUFFER_ALIGNMENT == 0, InvalidValue, "the offset is not aligned");
    // Moving along one buffer, object by object, is the usual case. It needs no look at the share group.
    let is_same = |buffer: &Option<Held<Buffer>>| buffer.as_ref().is_some_and(|it| it.name == name && !it.is_deleted());
    if is_same(&old.buffer) && is_same(&cx.state.transfer_buffers().uniform) {
        let range = cx.state.uniform_buffer_mut(index as usize);
        (range.offset, range.size) = (offset, size);
    } else {
        let buffer = cx.buffer_to_bind(name)?;
        bind(&mut cx.state, Target::Uniform, buffer.clone());
        *cx.state.uniform_buffer_mut(index as usize) = BufferRange::new(buffer, offset, size);
    }
    cx.state.uniform_buffers().ranges[index as usize].bring_to_host(&mut cx.renderer)
}

#[command("glBindBufferBase")]
fn bind_buffer_base(cx: &mut Context, target: Numbered, index: u32, name: u32) -> Result {
    bind_numbered(cx, target, index, name, [0, 0])
}

#[command("glBindBufferRange")]
fn bind_buffer_range(cx: &mut Context, target: Numbered, index: u32, name: u32, offset: isize, size: isize) -> Result {
    ensure!(name == 0 || offset >= 0 && size > 0, InvalidValue, "the offset is negative, or the size not positive");
    bind_numbered(cx, target, index, name, if name == 0 { [0, 0] } else { [offset as usize, size as usize] })
}

#[command("glBindBufferOffsetEXT")]
fn bind_buffer_offset(cx: &mut Context, target: Numbered, index: u32, name: u32, offset: ByteCount) -> Result {
    ensure!(target == Numbered::Capture, InvalidEnum, "the target is not GL_TRANSFORM_FEEDBACK_BUFFER");
    bind_capture(cx, index as usize, name, [offset.0, 0])
}
