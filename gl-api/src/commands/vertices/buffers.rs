//! Buffer objects.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

use crate::commands::prelude::*;
use crate::objects::{Buffer, Mapping, Usage};

gl_enum!(enum Target, "buffer target" {
    Array = ARRAY_BUFFER,
    Elements = ELEMENT_ARRAY_BUFFER,
    PixelPack = PIXEL_PACK_BUFFER,
    PixelUnpack = PIXEL_UNPACK_BUFFER,
    CopyRead = COPY_READ_BUFFER,
    CopyWrite = COPY_WRITE_BUFFER,
});

gl_enum!(enum Access, "buffer access" { Read = READ_ONLY, Write = WRITE_ONLY, Both = READ_WRITE });

const READ_AND_WRITE: u32 = gl::MAP_READ_BIT | gl::MAP_WRITE_BIT;

fn binding(cx: &mut Context, target: Target) -> &mut Option<Arc<Buffer>> {
    match target {
        Target::Array => &mut cx.state.arrays_mut().array_buffer,
        Target::Elements => &mut cx.state.arrays_mut().bound.elements,
        Target::PixelPack => &mut cx.state.transfer_buffers_mut().pixel_pack,
        Target::PixelUnpack => &mut cx.state.transfer_buffers_mut().pixel_unpack,
        Target::CopyRead => &mut cx.state.transfer_buffers_mut().copy_read,
        Target::CopyWrite => &mut cx.state.transfer_buffers_mut().copy_write,
    }
}

fn bound(cx: &mut Context, target: Target) -> Result<&Buffer> {
    binding(cx, target).as_deref().ok_or(Error::invalid_operation("no buffer is bound to the target"))
}

/// Changes or maps the bound buffer, which any context's arrays may read.
#[inline]
fn change<R>(cx: &mut Context, target: Target, change: impl FnOnce(&Buffer) -> Result<R>) -> Result<R> {
    let changed = change(bound(cx, target)?);
    cx.changed_shared(Dirty::ARRAYS);
    changed
}

fn range_within(size: usize, offset: ByteCount, length: ByteCount) -> Result<Range<usize>> {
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
    let create = || Arc::new(Buffer::new(name));
    let buffer = (name != 0).then(|| cx.shared.buffers.lock().get_or_create(name, create)).transpose()?;
    *binding(cx, target) = buffer;
    Ok(())
}

#[command("glDeleteBuffers")]
fn delete_buffers(cx: &mut Context, count: Count, names: In<u32>) -> Result {
    for &name in names.read(count.0)?.iter() {
        let Some(buffer) = cx.shared.buffers.lock().remove(name) else { continue };
        // That it was not mapped is no error.
        let _ = buffer.unmap();
        let unbind = |binding: &mut Option<Arc<Buffer>>| drop(binding.take_if(|bound| Arc::ptr_eq(bound, &buffer)));
        for target in [
            Target::Array,
            Target::Elements,
            Target::PixelPack,
            Target::PixelUnpack,
            Target::CopyRead,
            Target::CopyWrite,
        ] {
            unbind(binding(cx, target));
        }
        for array in &mut cx.state.arrays_mut().bound.arrays {
            unbind(&mut array.buffer);
        }
    }
    Ok(())
}

#[command("glBufferData")]
fn buffer_data(cx: &mut Context, target: Target, size: ByteCount, data: In<u8>, usage: Usage) -> Result {
    let data = (!data.is_null()).then(|| data.bytes(size.0)).transpose()?;
    change(cx, target, |buffer| buffer.specify(size.0, data, usage))
}

#[command("glBufferSubData")]
fn buffer_sub_data(cx: &mut Context, target: Target, offset: ByteCount, length: ByteCount, data: In<u8>) -> Result {
    change(cx, target, |buffer| {
        let storage = buffer.storage()?;
        let range = range_within(storage.bytes().len(), offset, length)?;
        if data.is_null() {
            return Ok(());
        }
        let data = data.bytes(length.0)?;
        storage.write(range, |bytes| bytes.copy_from_slice(data))
    })
}

#[command("glGetBufferSubData")]
fn get_buffer_sub_data(cx: &mut Context, target: Target, offset: ByteCount, length: ByteCount, out: Out<u8>) -> Result {
    let storage = bound(cx, target)?.storage()?;
    out.fill(storage.bytes()[range_within(storage.bytes().len(), offset, length)?].iter().copied());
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
    let source = bound(cx, source)?.storage()?;
    change(cx, destination, |buffer| {
        let destination = buffer.storage()?;
        let (size, read) = (destination.bytes().len(), range_within(source.bytes().len(), from, length)?);
        let written = range_within(size, to, length)?;
        if Arc::ptr_eq(&source, &destination) {
            ensure!(from.0.abs_diff(to.0) >= length.0, InvalidValue, "the ranges overlap");
            return destination.write(0..size, |bytes| bytes.copy_within(read, to.0));
        }
        destination.write(written, |bytes| bytes.copy_from_slice(&source.bytes()[read]))
    })
}

#[command("glMapBuffer")]
fn map_buffer(cx: &mut Context, target: Target, access: Access) -> Result<*mut u8> {
    let access = match access {
        Access::Read => gl::MAP_READ_BIT,
        Access::Write => gl::MAP_WRITE_BIT,
        Access::Both => READ_AND_WRITE,
    };
    change(cx, target, |buffer| buffer.map(Mapping { range: 0..buffer.size(), access }))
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
    let (size, has) = (bound(cx, target)?.size(), |bits: u32| access & bits != 0);
    ensure!(length.0 > 0, InvalidOperation, "the length is zero");
    ensure!(
        !has(!(READ_AND_WRITE | DISCARDING | gl::MAP_FLUSH_EXPLICIT_BIT)),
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
    change(cx, target, |buffer| buffer.map(Mapping { range: range_within(size, offset, length)?, access }))
}

/// The mapping is the buffer itself, so what was written is already in place.
#[command("glFlushMappedBufferRange")]
fn flush_mapped_buffer_range(cx: &mut Context, target: Target, offset: ByteCount, length: ByteCount) -> Result {
    let mapping = bound(cx, target)?.mapping().filter(|mapping| mapping.access & gl::MAP_FLUSH_EXPLICIT_BIT != 0);
    let mapping = mapping.ok_or(Error::invalid_operation("the buffer is not mapped for explicit flushing"))?;
    range_within(mapping.range.len(), offset, length).map(drop)
}

#[command("glUnmapBuffer")]
fn unmap_buffer(cx: &mut Context, target: Target) -> Result<bool> {
    change(cx, target, Buffer::unmap).map(|()| true)
}

#[command("glGetBufferParameter{i}v")]
fn get_buffer_parameter<T: Queried>(cx: &mut Context, target: Target, name: u32, out: Out<T>) -> Result {
    let buffer = bound(cx, target)?;
    let Mapping { range, access } = buffer.mapping().unwrap_or(Mapping { range: 0..0, access: 0 });
    out.reply(match name {
        gl::BUFFER_SIZE => Value::from(buffer.size()),
        gl::BUFFER_USAGE => buffer.usage().into(),
        gl::BUFFER_ACCESS if access & READ_AND_WRITE == gl::MAP_READ_BIT => Access::Read.into(),
        gl::BUFFER_ACCESS if access & READ_AND_WRITE == gl::MAP_WRITE_BIT => Access::Write.into(),
        gl::BUFFER_ACCESS => Access::Both.into(),
        gl::BUFFER_ACCESS_FLAGS => access.into(),
        gl::BUFFER_MAPPED => (access != 0).into(),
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
    out.set(bound(cx, target)?.mapped_address().cast());
    Ok(())
}
