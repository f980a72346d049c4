//! `glDrawPixels` and `glCopyPixels`.
//!
//! Colours and depths go into an atlas or a scratch image, which is then drawn through the fragment stage. Stencil,
//! and depth that comes with it, bypass that stage and are written directly.

use glam::Vec2;
use vk_backend::{Aspects, Blit, Filter, Rect, Swizzle};

use super::imaging::Imaged;
use super::memory::{ClientImage, extent, unpack};
use super::read::ReadSource;
use super::zoom::Zoom;
use super::{begin_rectangle, indices, scratch, tiles};
use crate::commands::prelude::*;
use crate::format::{Content, Conversion, InternalFormat, Layout, Pixels};
use crate::objects::{Surface, Surfaces, fits_atlas};
use crate::state::FramebufferTarget;

/// The draw framebuffer, if it has the buffers that `content` goes to. Colours may go nowhere.
fn destination(cx: &mut Context, content: Content) -> Result<Surfaces> {
    let surfaces = cx.state.framebuffers().surfaces(cx.renderer.recorder()?, FramebufferTarget::Draw)?;
    ensure!(
        content.is_color() || surfaces.holding(content).is_some(),
        InvalidOperation,
        "the framebuffer has no such buffer"
    );
    Ok(surfaces)
}

#[command("glDrawPixels", captures)]
fn draw_pixels(cx: &mut Context, width: i32, height: i32, format: u32, kind: u32, pointer: In<u8>) -> Result {
    // An integer format is refused before its type is looked at.
    let is_integer =
        Layout::of_client(&cx.api.available, format, gl::INT).is_ok_and(|layout| layout.content.is_integer());
    if is_integer {
        return cx.fail_or_record(Error::invalid_operation("integer pixels cannot be drawn"));
    }
    let checked = ClientImage::new(cx, format, kind, &[width, height]).map(|image| {
        (image, move |cx: &mut Context, pixels: Option<Pixels<&[u8]>>| {
            if indices::concerns(cx, image.layout.content) {
                return indices::draw(cx, image.layout.content, pixels);
            }
            let imaged = Imaged::new(cx, image, pixels, 2)?;
            draw(cx, image, imaged.pixels())
        })
    });
    unpack(cx, pointer, checked)
}

fn draw(cx: &mut Context, image: ClientImage, pixels: Option<Pixels<&[u8]>>) -> Result {
    let content = image.layout.content;
    let is_small =
        content.is_color() && fits_atlas(image.size) && cx.renderer.draw_target(&mut cx.state)?.has_byte_colors();
    let surfaces = (!is_small).then(|| destination(cx, content)).transpose()?;
    match (begin_rectangle(cx, gl::DRAW_PIXEL_TOKEN), pixels, surfaces) {
        (true, Some(pixels), Some(surfaces)) => draw_from_host(cx, &surfaces, Zoom::current(cx), pixels),
        (true, Some(pixels), None) => draw_from_atlas(cx, pixels),
        _ => Ok(()),
    }
}

#[command("glCopyPixels", listed)]
fn copy_pixels(cx: &mut Context, x: i32, y: i32, width: i32, height: i32, kind: u32) -> Result {
    let [width, height, _] = extent(&[width, height])?;
    let content = match kind {
        gl::COLOR => Layout::RGBA8.content,
        gl::DEPTH => Content::Depth,
        gl::STENCIL => Content::Stencil,
        gl::DEPTH_STENCIL => Content::DepthStencil,
        _ => return Err(Error::invalid_enum("kind of pixel", kind)),
    };
    if indices::concerns(cx, content) {
        return indices::copy(cx, Rect { x, y, width, height });
    }
    let surfaces = destination(cx, content)?;
    let source = ReadSource::find_imaged(cx, content, Rect { x, y, width, height }, 2)?;
    let (true, Some(source)) = (begin_rectangle(cx, gl::COPY_PIXEL_TOKEN), source) else { return Ok(()) };
    let zoom = Zoom::current(cx).skip(source.offset);
    if content.has_stencil() || cx.state.pixel_transfer().changes(content) {
        let pixels = source.fetch(cx, content)?;
        return draw_from_host(cx, &surfaces, zoom, pixels.view());
    }
    if let Some(target) = plain_target(cx, &surfaces, &source.surface, zoom).filter(|_| content.is_color()) {
        let [x, y, ..] = zoom.corners(source.size());
        let covered = cx.state.scissored(surfaces.size()).and_then(|bounds| zoom.covered(source.size(), bounds));
        let Some(covered) = covered else { return Ok(()) };
        let area = Rect { x: source.area.x + (covered.x - x), y: source.area.y + (covered.y - y), ..covered };
        return source.surface.copy_to(cx.recorder()?, area, target, [covered.x, covered.y]);
    }
    // The copy also keeps an overlapping destination from feeding back.
    let (copy, view) = scratch(cx, source.surface.format, source.size(), true)?;
    source.surface.copy_to(cx.recorder()?, source.area, &copy, [0, 0])?;
    cx.renderer.draw_pixels(&mut cx.state, &zoom.rect((&view, [0; 2]), content, source.size()))
}

/// The one draw buffer, if drawing `source` to it comes down to a copy. That needs no render pass.
fn plain_target<'a>(cx: &Context, surfaces: &'a Surfaces, source: &Surface, zoom: Zoom) -> Option<&'a Surface> {
    let [Some(target), others @ ..] = surfaces.draw_colors() else { return None };
    let is_plain = others.iter().all(Option::is_none)
        && (zoom.factor, target.samples(), target.format) == (Vec2::ONE, 0, source.format)
        && !target.format.is_float()
        && !target.format.is_signed_fixed()
        && cx.state.writes_colors_unchanged()
        && !cx.queries.counts_samples();
    is_plain.then_some(target)
}

/// Leaves the batch open, so that a run of small rectangles is one draw.
fn draw_from_atlas(cx: &mut Context, pixels: Pixels<&[u8]>) -> Result {
    let zoom = Zoom::current(cx);
    let Context { state, renderer, pixel_images, .. } = cx;
    let room = pixel_images.colors.make_room(pixels.size(), || renderer.recorder().map(drop))?;
    let placed = room.fill(renderer.ahead(), pixels, state.pixel_transfer())?;
    renderer.draw_pixels(state, &zoom.rect(placed, pixels.layout().content, pixels.size()))
}

fn draw_from_host(cx: &mut Context, surfaces: &Surfaces, zoom: Zoom, pixels: Pixels<&[u8]>) -> Result {
    let layout = pixels.layout();
    let takes_bytes =
        surfaces.bits().color.iter().all(|&bits| bits <= 8) && !surfaces.all().any(|it| it.format.is_signed_fixed());
    let format = InternalFormat::known(match layout.content {
        Content::Color(_) | Content::ColorIndex if takes_bytes => gl::RGBA8,
        Content::Color(_) | Content::ColorIndex => gl::RGBA32F,
        _ => gl::DEPTH_COMPONENT32F,
    });
    let Some(bounds) = cx.state.scissored(surfaces.size()) else { return Ok(()) };
    for (offset, size) in tiles(pixels.size()) {
        let (zoom, pixels) = (zoom.skip(offset), pixels.crop(offset, size));
        let Some(covered) = zoom.covered(size, bounds) else { continue };
        if let Some(stencil) = surfaces.stencil.as_ref().filter(|_| layout.content.has_stencil()) {
            write_stencil(cx, stencil, zoom, covered, pixels)?;
        }
        if layout.content == Content::Stencil {
            continue;
        }
        let (image, view) = scratch(cx, format, size, false)?;
        image.write(cx.renderer.recorder()?, [0; 3], pixels, Some(cx.state.pixel_transfer()))?;
        match &surfaces.depth {
            Some(depth) if layout.content.has_stencil() => write_depth(cx, &image, depth, zoom, covered)?,
            _ => cx.renderer.draw_pixels(&mut cx.state, &zoom.rect((&view, [0; 2]), layout.content, size))?,
        }
    }
    Ok(())
}

fn write_stencil(cx: &mut Context, stencil: &Surface, zoom: Zoom, covered: Rect, pixels: Pixels<&[u8]>) -> Result {
    let size @ [width, height, _] = pixels.size();
    let mut indices = Pixels::zeroed(Layout::STENCIL8, size)?;
    Conversion { transfer: Some(cx.state.pixel_transfer()), ..Default::default() }.run(pixels, indices.view_mut());
    let [x0, y0, x1, y1] = covered.corners();
    let columns: Vec<usize> = (x0..x1).map(|x| zoom.source(0, x, width)).collect();
    let mut zoomed = fallible::with_capacity(columns.len() * covered.height as usize)?;
    for y in y0..y1 {
        let row = &indices.bytes()[zoom.source(1, y, height) * width as usize..];
        zoomed.extend(columns.iter().map(|&column| row[column]));
    }
    let mask = cx.state.stencil().faces[0].write_mask as u8;
    Ok(cx.recorder()?.write_stencil(&stencil.attachment(false), covered, &zoomed, mask, None)?)
}

fn write_depth(cx: &mut Context, image: &Surface, depth: &Surface, zoom: Zoom, covered: Rect) -> Result {
    if !cx.state.depth().write {
        return Ok(());
    }
    let size @ [width, height] = image.size();
    Ok(cx.recorder()?.blit(&Blit {
        src: &image.attachment(false),
        src_corners: Rect::of_size(size).corners(),
        dst: &depth.attachment(false),
        dst_corners: zoom.corners([width, height, 1]),
        aspects: Aspects::DEPTH,
        filter: Filter::Nearest,
        scissor: Some(covered),
        swizzle: Swizzle::IDENTITY,
    })?)
}
