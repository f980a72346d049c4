//! Finds the pixels behind a command's pointer: in client memory or in a pixel buffer, now or for a display list.

use std::ops::Range;

use crate::commands::prelude::*;
use crate::format::{Extent, Layout, PixelStore, Pixels, Placement, es};
use crate::objects::Buffer;

/// What a command's `format`, `type` and sizes describe.
#[derive(Clone, Copy, Debug)]
pub struct ClientImage {
    pub layout: Layout,
    pub size: Extent,
    /// Whether the command has three dimensions, so that the pixel store modes for images apply.
    pub is_volume: bool,
}

/// The sizes of a command of one to three dimensions.
pub fn extent(sizes: &[i32]) -> Result<Extent> {
    ensure!(sizes.iter().all(|&size| size >= 0), InvalidValue, "a size is negative");
    Ok(std::array::from_fn(|axis| sizes.get(axis).map_or(1, |&size| size as u32)))
}

impl ClientImage {
    pub fn new(cx: &Context, format: u32, kind: u32, sizes: &[i32]) -> Result<Self> {
        let (format, kind) = if cx.api.is_es() { es::desktop_names(format, kind) } else { (format, kind) };
        Ok(Self {
            size: extent(sizes)?,
            layout: Layout::of_client(&cx.api.available, format, kind)?,
            is_volume: sizes.len() == 3,
        })
    }

    fn locate(&self, store: PixelStore) -> Result<Placement> {
        let store = if self.is_volume { store } else { store.planar() };
        store.locate(self.layout, self.size).ok_or(Error::invalid_operation("the image is larger than memory"))
    }
}

/// Runs a command on the pixels at `pointer`, or records it with a copy of them. It gets `None` for a null pointer or
/// an empty image. `checked` is the outcome of the checks that depend on no state, whose error a list keeps for later.
pub fn unpack<F>(cx: &mut Context, pointer: In<u8>, checked: Result<(ClientImage, F)>) -> Result
where
    F: Fn(&mut Context, Option<Pixels<&[u8]>>) -> Result + Send + Sync + 'static,
{
    let (image, command) = match checked {
        Ok(checked) => checked,
        Err(error) => return cx.fail_or_record(error),
    };
    let placement = image.locate(cx.state.pixel_stores().unpack)?;
    with_source(cx, pointer, placement.span.clone(), image.layout.word_bytes(), |cx, bytes| {
        cx.capture::<Option<Pixels<Vec<u8>>>>(bytes.map(|bytes| placement.over(bytes)), command)
    })
}

/// Like [`unpack`], for a number of bytes that the pixel store modes do not apply to.
pub fn unpack_bytes<F>(cx: &mut Context, pointer: In<u8>, checked: Result<(usize, F)>) -> Result
where
    F: Fn(&mut Context, Option<&[u8]>) -> Result + Send + Sync + 'static,
{
    let (length, command) = match checked {
        Ok(checked) => checked,
        Err(error) => return cx.fail_or_record(error),
    };
    with_source(cx, pointer, 0..length, 1, |cx, bytes| cx.capture::<Option<Vec<u8>>>(bytes, command))
}

fn with_source(
    cx: &mut Context,
    pointer: In<u8>,
    span: Range<usize>,
    alignment: usize,
    consume: impl FnOnce(&mut Context, Option<&[u8]>) -> Result,
) -> Result {
    let store = cx.state.transfer_buffers().pixel_unpack.as_ref().map(|buffer| buffer.store()).transpose()?;
    let locked = store.as_ref().map(|store| store.on_host(&mut cx.renderer)).transpose()?;
    let bytes = match &locked {
        _ if span.is_empty() => None,
        Some(bytes) => Some(&bytes[buffer_range(pointer.address(), span, alignment, bytes.len())?]),
        None if pointer.is_null() => None,
        None => Some(&pointer.bytes(span.end)?[span.start..]),
    };
    consume(cx, bytes)
}

/// Where a command writes pixels: client memory with room for so many bytes, or an offset in the pixel buffer.
#[derive(Clone, Copy)]
pub struct Destination {
    pub pointer: Out<u8>,
    room: usize,
}

impl Destination {
    pub fn bounded(pointer: Out<u8>, room: i32) -> Self {
        Self { pointer, room: room.max(0) as usize }
    }
}

impl From<Out<u8>> for Destination {
    fn from(pointer: Out<u8>) -> Self {
        Self { pointer, room: usize::MAX }
    }
}

/// Lets `fill` write an image to `pointer`, unless it is empty or the pointer is null.
pub fn pack(
    cx: &mut Context,
    pointer: Destination,
    image: ClientImage,
    fill: impl FnOnce(&mut Context, Pixels<&mut [u8]>) -> Result,
) -> Result {
    let placement = image.locate(cx.state.pixel_stores().pack)?;
    pack_bytes(cx, pointer, placement.span.clone(), image.layout.word_bytes(), |cx, bytes| {
        fill(cx, placement.over(bytes))
    })
}

/// Like [`pack`] into a pixel buffer, but what `start` returns fills it only when the buffer's contents are needed.
pub fn pack_later<F>(
    cx: &mut Context,
    buffer: &Buffer,
    offset: usize,
    image: ClientImage,
    start: impl FnOnce(&mut Context) -> Result<F>,
) -> Result
where
    F: FnOnce(Pixels<&mut [u8]>) -> Result + Send + 'static,
{
    let placement = image.locate(cx.state.pixel_stores().pack)?;
    let store = buffer.store()?;
    let range = buffer_range(offset, placement.span.clone(), image.layout.word_bytes(), store.size())?;
    let fill = start(cx)?;
    store.write_later(&mut cx.renderer, range, Box::new(move |bytes| fill(placement.over(bytes))))
}

/// Lets `fill` write the bytes at `span` from `pointer`, unless there are none or the pointer is null.
pub fn pack_bytes(
    cx: &mut Context,
    Destination { mut pointer, room }: Destination,
    span: Range<usize>,
    alignment: usize,
    fill: impl FnOnce(&mut Context, &mut [u8]) -> Result,
) -> Result {
    match cx.state.transfer_buffers().pixel_pack.as_ref().map(|buffer| buffer.store()).transpose()? {
        _ if span.is_empty() => Ok(()),
        Some(store) => {
            let range = buffer_range(pointer.address(), span, alignment, store.size())?;
            let mut locked = store.on_host(&mut cx.renderer)?;
            let bytes = locked.range_mut(&mut cx.renderer, range)?;
            fill(cx, bytes)
        }
        None if span.end > room => Err(Error::invalid_operation("bufSize is too small")),
        None if pointer.is_null() => Ok(()),
        None => fill(cx, pointer.bytes_mut(span)?),
    }
}

fn buffer_range(offset: usize, span: Range<usize>, alignment: usize, buffer_size: usize) -> Result<Range<usize>> {
    ensure!(offset.is_multiple_of(alignment), InvalidOperation, "the offset is not a multiple of the type's size");
    let end = offset.checked_add(span.end).filter(|&end| end <= buffer_size);
    Ok(offset.saturating_add(span.start)..end.ok_or(Error::invalid_operation("the pixel buffer is too small"))?)
}
