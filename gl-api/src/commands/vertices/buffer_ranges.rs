//! Binds ranges of buffers to numbered points.

use std::sync::Arc;

use super::buffers::{Target, bind, to_bind};
use crate::commands::prelude::*;
use crate::objects::Buffer;
use crate::state::{BufferRange, State, UNIFORM_BUFFER_ALIGNMENT};

gl_enum!(enum Numbered, "indexed buffer target" { Uniform = UNIFORM_BUFFER });

/// Takes a buffer that is being deleted from every point.
pub fn unbind(state: &mut State, buffer: &Arc<Buffer>) {
    for range in state.uniform_buffers_mut().0.iter_mut().filter(|range| range.is_of(buffer)) {
        *range = BufferRange::default();
    }
}

/// Blocks are read on the host. Call this after the device has been told to write a buffer that may be bound as one.
pub fn fetch_uniform_buffers(cx: &mut Context) -> Result {
    let mut buffers = cx.state.uniform_buffers().0.iter().filter_map(|range| range.buffer.as_ref());
    buffers.try_for_each(|buffer| buffer.bring_to_host(&mut cx.renderer))
}

fn bind_numbered(cx: &mut Context, target: Numbered, index: u32, name: u32, [offset, size]: [usize; 2]) -> Result {
    let Numbered::Uniform = target;
    let old = cx.state.uniform_buffers().0.get(index as usize).ok_or(Error::invalid_value("the index is too large"))?;
    ensure!(offset % UNIFORM_BUFFER_ALIGNMENT == 0, InvalidValue, "the offset is not aligned");
    // Moving along one buffer, object by object, is the usual case. It needs no look at the share group.
    let is_same = |buffer: &Option<Arc<Buffer>>| buffer.as_ref().is_some_and(|it| it.name == name && !it.is_deleted());
    if is_same(&old.buffer) && is_same(&cx.state.transfer_buffers().uniform) {
        let range = &mut cx.state.uniform_buffers_mut().0[index as usize];
        (range.offset, range.size) = (offset, size);
    } else {
        let buffer = to_bind(cx, name)?;
        bind(&mut cx.state, Target::Uniform, buffer.clone());
        cx.state.uniform_buffers_mut().0[index as usize] = BufferRange { buffer, offset, size };
    }
    let buffer = cx.state.uniform_buffers().0[index as usize].buffer.as_ref();
    buffer.map_or(Ok(()), |buffer| buffer.bring_to_host(&mut cx.renderer))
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
