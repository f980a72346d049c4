//! Buffer objects.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::commands::prelude::*;
use crate::objects::{Buffer, Held, Mapping, Usage};
use crate::state::State;

gl_enum!(pub enum Target, "buffer target" {
    Array = ARRAY_BUFFER,
    Elements = ELEMENT_ARRAY_BUFFER,
    PixelPack = PIXEL_PACK_BUFFER,
    PixelUnpack = PIXEL_UNPACK_BUFFER,
    CopyRead = COPY_READ_BUFFER,
    CopyWrite = COPY_WRITE_BUFFER,
    Uniform = UNIFORM_BUFFER,
    Capture = TRANSFORM_FEEDBACK_BUFFER,
    Texture = TEXTURE_BUFFER,
    Query = QUERY_BUFFER,
});

gl_enum!(enum Access, "buffer access" { Read = READ_ONLY, Write = WRITE_ONLY, Both = READ_WRITE });

const READ_AND_WRITE: u32 = gl::MAP_READ_BIT | gl::MAP_WRITE_BIT;
const LASTING: u32 = gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT;

fn binding(state: &State, target: Target) -> &Option<Held<Buffer>> {
    match target {
        Target::Array => &state.arrays().array_buffer,
        Target::Elements => &state.arrays().bound.elements,
        Target::PixelPack => &state.transfer_buffers().pixel_pack,
        Target::PixelUnpack => &state.transfer_buffers().pixel_unpack,
        Target::CopyRead => &state.transfer_buffers().copy_read,
        Target::CopyWrite => &state.transfer_buffers().copy_write,
        Target::Uniform => &state.transfer_buffers().uniform,
        Target::Capture => &state.transfer_buffers().capture,
        Target::Texture => &state.transfer_buffers().texture,
        Target::Query => &state.transfer_buffers().query,
    }
}

#[inline]
pub fn bind(state: &mut State, target: Target, buffer: Option<Held<Buffer>>) {
    if *binding(state, target) == buffer {
        return;
    }
    *match target {
        Target::Array => state.array_buffer_mut(),
        Target::Elements => &mut state.arrays_mut().bound.elements,
        Target::PixelPack => &mut state.transfer_buffers_mut().pixel_pack,
        Target::PixelUnpack => &mut state.transfer_buffers_mut().pixel_unpack,
        Target::CopyRead => &mut state.transfer_buffers_mut().copy_read,
        Target::CopyWrite => &mut state.transfer_buffers_mut().copy_write,
        Target::Uniform => &mut state.transfer_buffers_mut().uniform,
        Target::Capture => &mut state.transfer_buffers_mut().capture,
        Target::Texture => &mut state.transfer_buffers_mut().texture,
        Target::Query => &mut state.transfer_buffers_mut().query,
    } = buffer;
}

pub(super) fn bound(state: &State, target: Target) -> Result<&Buffer> {
    binding(state, target).as_deref().ok_or(Error::invalid_operation("no buffer is bound to the target"))
}

pub(super) fn range_within(size: usize, offset: ByteCount, length: ByteCount) -> Result<Range<usize>> {
    ensure!(offset.0 + length.0 <= size, InvalidValue, "the range goes past the end");
    Ok(offset.0..offset.0 + length.0)
}

#[command("glGenBuffers")]
fn gen_buffers(cx: &mut Context, count: Count, names: Out<u32>) -> Result {
    names.fill(cx.shared.buffers.lock().reserve(count.0)?);
    Ok(())
}

#[command("glIsBuffer")]
fn is_buffer(cx: &mut Context, name: u32) -> bool {
    cx.shared.buffers.lock().get(name).is_some()
}

#[command("glBindBuffer")]
fn bind_buffer(cx: &mut Context, target: Target, name: u32) -> Result {
    cx.buffer_to_bind(name).map(|buffer| bind(&mut cx.state, target, buffer))
}

#[command("glDeleteBuffers")]
fn delete_buffers(cx: &mut Context, count: Count, names: In<u32>) -> Result {
    for &name in names.read(count.0)?.iter() {
        let Some(buffer) = cx.remove_buffer(name) else { continue };
        buffer.delete(&mut cx.renderer);
        let is_deleted =
            |binding: &Option<Held<Buffer>>| binding.as_ref().is_some_and(|it| Arc::ptr_eq(it.shared(), &buffer));
        use Target::*;
        for target in [Array, Elements, PixelPack, PixelUnpack, CopyRead, CopyWrite, Uniform, Capture, Texture, Query] {
            if is_deleted(binding(&cx.state, target)) {
                bind(&mut cx.state, target, None);
            }
        }
        for array in cx.state.arrays_mut().bound.arrays.iter_mut().filter(|array| is_deleted(&array.buffer)) {
            array.buffer = None;
        }
        super::buffer_ranges::unbind(&mut cx.state, &buffer);
    }
    cx.renderer.release_retired_buffers();
    Ok(())
}

#[command("glBufferData")]
fn buffer_data(cx: &mut Context, target: Target, size: ByteCount, data: In<u8>, usage: Usage) -> Result {
    let data = (!data.is_null()).then(|| data.bytes(size.0)).transpose()?;
    bound(&cx.state, target)?.specify(&mut cx.renderer, size.0, data, (usage, None))
}

#[command("glBufferStorage")]
fn buffer_storage(cx: &mut Context, target: Target, size: ByteCount, data: In<u8>, flags: u32) -> Result {
    const KNOWN: u32 = READ_AND_WRITE | LASTING | gl::DYNAMIC_STORAGE_BIT | gl::CLIENT_STORAGE_BIT;
    let (buffer, has) = (bound(&cx.state, target)?, |bits: u32| flags & bits != 0);
    ensure!(size.0 > 0, InvalidValue, "the size is zero");
    ensure!(!has(!KNOWN), InvalidValue, "a flag is unknown");
    ensure!(!has(gl::MAP_PERSISTENT_BIT) || has(READ_AND_WRITE), InvalidValue, "only a mapping can be persistent");
    ensure!(
        !has(gl::MAP_COHERENT_BIT) || has(gl::MAP_PERSISTENT_BIT),
        InvalidValue,
        "only a persistent one is coherent"
    );
    let data = (!data.is_null()).then(|| data.bytes(size.0)).transpose()?;
    buffer.specify(&mut cx.renderer, size.0, data, (Usage::DynamicDraw, Some(flags)))
}

fn named(cx: &Context, name: u32) -> Result<Arc<Buffer>> {
    cx.shared.buffers.lock().get(name).cloned().ok_or(Error::invalid_value("there is no such buffer"))
}

#[command("glInvalidateBufferData")]
fn invalidate_buffer_data(cx: &mut Context, name: u32) -> Result {
    let buffer = named(cx, name)?;
    buffer.invalidate(&mut cx.renderer, 0..buffer.size())
}

#[command("glInvalidateBufferSubData")]
fn invalidate_buffer_sub_data(cx: &mut Context, name: u32, offset: ByteCount, length: ByteCount) -> Result {
    let buffer = named(cx, name)?;
    buffer.invalidate(&mut cx.renderer, range_within(buffer.size(), offset, length)?)
}

#[command("glBufferSubData")]
fn buffer_sub_data(cx: &mut Context, target: Target, offset: ByteCount, length: ByteCount, data: In<u8>) -> Result {
    let data = (!data.is_null()).then(|| data.bytes(length.0)).transpose()?;
    bound(&cx.state, target)?.update(&mut cx.renderer, offset.0..offset.0 + length.0, data)
}

#[command("glGetBufferSubData")]
fn get_buffer_sub_data(cx: &mut Context, target: Target, offset: ByteCount, length: ByteCount, out: Out<u8>) -> Result {
    let store = bound(&cx.state, target)?.store()?;
    let range = range_within(store.size(), offset, length)?;
    out.fill(store.on_host(&mut cx.renderer)?[range].iter().copied());
    Ok(())
}

#[command("glCopyBufferSubData")]
fn copy_buffer_sub_data(
    cx: &mut Context,
    source: Target,
    destination: Target,
    from: ByteCount,
    to: ByteCount,
    length: ByteCount,
) -> Result {
    let (source, destination) = (bound(&cx.state, source)?.store()?, bound(&cx.state, destination)?.store()?);
    let read = range_within(source.size(), from, length)?;
    range_within(destination.size(), to, length)?;
    let are_apart = !Arc::ptr_eq(&source, &destination) || from.0.abs_diff(to.0) >= length.0;
    ensure!(are_apart, InvalidValue, "the ranges overlap");
    destination.copy_from(&mut cx.renderer, &source, read, to.0)?;
    if destination.is_ahead_on_device() { super::buffer_ranges::fetch_uniform_buffers(cx) } else { Ok(()) }
}

#[command("glMapBuffer")]
fn map_buffer(cx: &mut Context, target: Target, access: Access) -> Result<*mut u8> {
    let access = match access {
        Access::Read => gl::MAP_READ_BIT,
        Access::Write => gl::MAP_WRITE_BIT,
        Access::Both => READ_AND_WRITE,
    };
    let buffer = bound(&cx.state, target)?;
    let explicit = if buffer.flushes_on_unmap.load(Relaxed) { 0 } else { gl::MAP_FLUSH_EXPLICIT_BIT };
    buffer.map(&mut cx.renderer, Mapping { range: 0..buffer.size(), access: access | explicit })
}

#[command("glMapBufferRange")]
fn map_buffer_range(
    cx: &mut Context,
    target: Target,
    offset: ByteCount,
    length: ByteCount,
    access: u32,
) -> Result<*mut u8> {
    const DISCARDING: u32 = gl::MAP_INVALIDATE_RANGE_BIT | gl::MAP_INVALIDATE_BUFFER_BIT | gl::MAP_UNSYNCHRONIZED_BIT;
    let (buffer, has) = (bound(&cx.state, target)?, |bits: u32| access & bits != 0);
    ensure!(length.0 > 0, InvalidOperation, "the length is zero");
    let lasting = if cx.api.row.version >= [3, 0] && !cx.api.is_es() { LASTING } else { 0 };
    ensure!(
        !has(!(READ_AND_WRITE | DISCARDING | lasting | gl::MAP_FLUSH_EXPLICIT_BIT)),
        InvalidValue,
        "an access bit is unknown"
    );
    ensure!(has(READ_AND_WRITE), InvalidOperation, "the access is neither to read nor to write");
    ensure!(
        !has(gl::MAP_READ_BIT) || !has(DISCARDING),
        InvalidOperation,
        "reading cannot discard or be unsynchronised"
    );
    ensure!(!has(gl::MAP_FLUSH_EXPLICIT_BIT) || has(gl::MAP_WRITE_BIT), InvalidOperation, "only writes can be flushed");
    buffer.map(&mut cx.renderer, Mapping { range: range_within(buffer.size(), offset, length)?, access })
}

#[command("glFlushMappedBufferRange")]
fn flush_mapped_buffer_range(cx: &mut Context, target: Target, offset: ByteCount, length: ByteCount) -> Result {
    let buffer = bound(&cx.state, target)?;
    let mapping = buffer.mapping().filter(|mapping| mapping.access & gl::MAP_FLUSH_EXPLICIT_BIT != 0);
    let mapping = mapping.ok_or(Error::invalid_operation("the buffer is not mapped for explicit flushing"))?;
    range_within(mapping.range.len(), offset, length).map(|range| buffer.flush_mapped(&mut cx.renderer, range))
}

#[command("glUnmapBuffer")]
fn unmap_buffer(cx: &mut Context, target: Target) -> Result<bool> {
    bound(&cx.state, target)?.unmap(&mut cx.renderer).map(|()| true)
}

#[command("glGetBufferParameteri64v")]
fn get_long_buffer_parameter(cx: &mut Context, target: Target, name: u32, out: Out<i64>) -> Result {
    get_buffer_parameter(cx, target, name, out)
}

#[command("glGetBufferParameter{i}v")]
fn get_buffer_parameter<T: Queried>(cx: &mut Context, target: Target, name: u32, out: Out<T>) -> Result {
    let buffer = bound(&cx.state, target)?;
    let Mapping { range, access } = buffer.mapping().unwrap_or(Mapping { range: 0..0, access: 0 });
    out.reply(match name {
        gl::BUFFER_SIZE => Value::from(buffer.size()),
        gl::BUFFER_IMMUTABLE_STORAGE => buffer.is_immutable().into(),
        gl::BUFFER_STORAGE_FLAGS => buffer.flags().into(),
        gl::BUFFER_USAGE => buffer.usage().into(),
        gl::BUFFER_ACCESS if access & READ_AND_WRITE == gl::MAP_READ_BIT => Access::Read.into(),
        gl::BUFFER_ACCESS if access & READ_AND_WRITE == gl::MAP_WRITE_BIT => Access::Write.into(),
        gl::BUFFER_ACCESS if access == 0 && cx.api.is_es() => Access::Write.into(),
        gl::BUFFER_ACCESS => Access::Both.into(),
        gl::BUFFER_ACCESS_FLAGS => access.into(),
        gl::BUFFER_MAPPED => (access != 0).into(),
        gl::BUFFER_SERIALIZED_MODIFY_APPLE => buffer.is_serialized.load(Relaxed).into(),
        gl::BUFFER_FLUSHING_UNMAP_APPLE => buffer.flushes_on_unmap.load(Relaxed).into(),
        gl::BUFFER_MAP_OFFSET => range.start.into(),
        gl::BUFFER_MAP_LENGTH => range.len().into(),
        _ => return Err(Error::invalid_enum("buffer property", name)),
    });
    Ok(())
}

#[command("glGetBufferPointerv")]
fn get_buffer_pointer(cx: &mut Context, target: Target, name: u32, out: Out<*mut c_void>) -> Result {
    if name != gl::BUFFER_MAP_POINTER {
        return Err(Error::invalid_enum("buffer pointer", name));
    }
    out.set(bound(&cx.state, target)?.mapped_address().cast());
    Ok(())
}
