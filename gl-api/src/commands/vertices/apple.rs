//! What APPLE_vertex_array_object and APPLE_flush_buffer_range have that the ARB's later forms do not.

use std::sync::atomic::Ordering::Relaxed;

use super::buffers::{Target, bound, range_within};
use super::generic_arrays::bind_vertex_array;
use crate::commands::prelude::*;
use crate::state::VertexArray;

/// Any name will do, generated or not.
#[command("glBindVertexArrayAPPLE")]
pub fn bind_any_vertex_array(cx: &mut Context, name: u32) -> Result {
    cx.stacks.revives_vertex_arrays = true;
    if name != 0 && !cx.vertex_arrays.0.is_used(name) {
        cx.vertex_arrays.0.make_room_for_object()?;
        cx.vertex_arrays.0.insert(name, Box::new(VertexArray::new(name)));
    }
    bind_vertex_array(cx, name)
}

#[command("glBufferParameteriAPPLE")]
fn buffer_parameter(cx: &mut Context, target: Target, name: u32, value: i32) -> Result {
    let buffer = bound(&cx.state, target)?;
    let parameter = match name {
        gl::BUFFER_SERIALIZED_MODIFY_APPLE => &buffer.is_serialized,
        gl::BUFFER_FLUSHING_UNMAP_APPLE => &buffer.flushes_on_unmap,
        _ => return Err(Error::invalid_enum("buffer parameter", name)),
    };
    parameter.store(value != 0, Relaxed);
    Ok(())
}

/// The offset counts from the start of the buffer, and the mapping need not have asked for this.
#[command("glFlushMappedBufferRangeAPPLE")]
fn flush_range(cx: &mut Context, target: Target, offset: ByteCount, length: ByteCount) -> Result {
    let buffer = bound(&cx.state, target)?;
    let mapping = buffer.mapping().ok_or(Error::invalid_operation("the buffer is not mapped"))?;
    let range = range_within(buffer.size(), offset, length)?;
    if mapping.access & gl::MAP_FLUSH_EXPLICIT_BIT != 0 {
        let within = |at: usize| at.clamp(mapping.range.start, mapping.range.end) - mapping.range.start;
        buffer.flush_mapped(&mut cx.renderer, within(range.start)..within(range.end));
    }
    Ok(())
}
