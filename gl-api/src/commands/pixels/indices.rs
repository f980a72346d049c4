//! Pixel rectangles in colour-index mode, where an index stays one. The red of an image holds it on the device.

use vk_backend::Rect;

use super::memory::{ClientImage, Destination, pack};
use super::read::ReadSource;
use super::zoom::Zoom;
use super::{begin_rectangle, scratch, tiles};
use crate::commands::prelude::*;
use crate::format::{Content, Conversion, InternalFormat, Layout, Pixels};

/// Whether such pixels are for this module.
pub fn concerns(cx: &Context, content: Content) -> bool {
    *cx.state.is_indexed() && content.is_color()
}

fn check(content: Content) -> Result {
    ensure!(content == Content::ColorIndex, InvalidOperation, "the framebuffer holds only colour indices");
    Ok(())
}

pub fn draw(cx: &mut Context, content: Content, pixels: Option<Pixels<&[u8]>>) -> Result {
    check(content)?;
    match (begin_rectangle(cx, gl::DRAW_PIXEL_TOKEN), pixels) {
        (true, Some(pixels)) => draw_zoomed(cx, Zoom::current(cx), pixels),
        _ => Ok(()),
    }
}

pub fn copy(cx: &mut Context, rect: Rect) -> Result {
    let source = ReadSource::find(cx, Content::ColorIndex, rect)?;
    let (true, Some(source)) = (begin_rectangle(cx, gl::COPY_PIXEL_TOKEN), source) else { return Ok(()) };
    let reds = fetch(cx, &source)?;
    draw_zoomed(cx, Zoom::current(cx).skip(source.offset), Pixels::tight(reds.bytes(), Layout::INDEX8, source.size()))
}

pub fn read(cx: &mut Context, rect: Rect, image: ClientImage, out: Destination) -> Result {
    check(image.layout.content)?;
    let source = ReadSource::find(cx, Content::ColorIndex, rect)?;
    pack(cx, out, image, |cx, pixels| {
        let Some(source) = source else { return Ok(()) };
        let reds = fetch(cx, &source)?;
        let indices = Pixels::tight(reds.bytes(), Layout::INDEX8, source.size());
        transferring(cx).run(indices, pixels.crop(source.offset, source.size()));
        Ok(())
    })
}

fn transferring(cx: &Context) -> Conversion<'_> {
    Conversion { transfer: Some(cx.state.pixel_transfer()), ..Conversion::default() }
}

fn fetch(cx: &mut Context, source: &ReadSource) -> Result<Pixels<Vec<u8>>> {
    let mut reds = Pixels::zeroed(Layout::RED8, source.size())?;
    source.surface.read(cx.recorder()?, source.corner(), reds.view_mut(), Conversion::default())?;
    Ok(reds)
}

fn draw_zoomed(cx: &mut Context, zoom: Zoom, pixels: Pixels<&[u8]>) -> Result {
    for (offset, size) in tiles(pixels.size()) {
        let mut indices = Pixels::zeroed(Layout::INDEX8, size)?;
        transferring(cx).run(pixels.crop(offset, size), indices.view_mut());
        let (image, view) = scratch(cx, InternalFormat::known(gl::R8), size, false)?;
        image.write(cx.recorder()?, [0; 3], Pixels::tight(indices.bytes(), Layout::RED8, size), None)?;
        cx.renderer.draw_pixels(&mut cx.state, &zoom.skip(offset).rect((&view, [0; 2]), Content::ColorIndex, size))?;
    }
    Ok(())
}
