//! `glReadPixels`, and the source that every command which reads the framebuffer shares.

use vk_backend::Rect;

use super::imaging::imaged_size;
use super::memory::{ClientImage, Destination, pack, pack_later};
use crate::commands::prelude::*;
use crate::format::{Content, Conversion, Extent, InternalFormat, Layout, Pixels};
use crate::objects::Surface;
use crate::state::FramebufferTarget;

/// The part of a rectangle that lies in the read framebuffer.
pub struct ReadSource {
    pub surface: Surface,
    pub area: Rect,
    /// Where `area` starts within the rectangle.
    pub offset: Extent,
}

impl ReadSource {
    /// The buffer that holds `content`, and what it has of `rect`: `None` if nothing.
    pub fn find(cx: &mut Context, content: Content, rect: Rect) -> Result<Option<Self>> {
        let framebuffers = cx.state.framebuffers();
        let surfaces = framebuffers.surfaces(cx.renderer.recorder()?, FramebufferTarget::Read)?;
        let is_resolved = surfaces.samples() == 0 || framebuffers.read_object.is_none();
        ensure!(is_resolved, InvalidOperation, "the read framebuffer is multisampled");
        let surface =
            surfaces.holding(content).ok_or(Error::invalid_operation("the read framebuffer has no such buffer"))?;
        let is_of_kind = surface.format.is_integer() == content.is_integer();
        ensure!(is_of_kind, InvalidOperation, "either the read buffer or the pixels are integers, but not both");
        let surface = match (content, &surfaces.stencil) {
            (Content::DepthStencil, Some(stencil)) if stencil != surface => {
                Surface::packed(cx.recorder()?, surface, stencil)?
            }
            _ => surface.clone(),
        };
        Ok(rect.intersect(Rect::of_size(surfaces.size())).map(|area| Self {
            surface,
            area,
            offset: [area.x.abs_diff(rect.x), area.y.abs_diff(rect.y), 0],
        }))
    }

    pub fn size(&self) -> Extent {
        [self.area.width, self.area.height, 1]
    }

    pub fn corner(&self) -> Extent {
        [self.area.x as u32, self.area.y as u32, 0]
    }

    /// Waits for the pixels, and returns them in a layout that loses nothing.
    pub fn fetch(&self, cx: &mut Context, content: Content) -> Result<Pixels<Vec<u8>>> {
        let layout = match content {
            Content::Stencil => Layout::STENCIL8,
            Content::DepthStencil => Layout::DEPTH32F_STENCIL8,
            _ => self.surface.storage().layout(),
        };
        let mut pixels = Pixels::zeroed(layout, self.size())?;
        self.surface.read(cx.recorder()?, self.corner(), pixels.view_mut(), Conversion::default())?;
        Ok(pixels)
    }
}

/// The format of the read buffer, if the rules of OpenGL ES hold, which depend on it.
pub fn es_read_format(cx: &mut Context) -> Result<Option<&'static InternalFormat>> {
    if !cx.api.is_strictly_es() {
        return Ok(None);
    }
    let surfaces = cx.state.framebuffers().surfaces(cx.renderer.recorder()?, FramebufferTarget::Read)?;
    Ok(surfaces.read_color().map(|color| color.format))
}

#[command("glReadPixels")]
fn read_pixels(
    cx: &mut Context,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    out: Out<u8>,
) -> Result {
    read(cx, [x, y, width, height], (format, kind), out.into())
}

#[command("glReadnPixelsARB")]
fn read_bounded(
    cx: &mut Context,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    room: i32,
    out: Out<u8>,
) -> Result {
    read(cx, [x, y, width, height], (format, kind), Destination::bounded(out, room))
}

fn read(cx: &mut Context, [x, y, width, height]: [i32; 4], (format, kind): (u32, u32), out: Destination) -> Result {
    let image = ClientImage::new(cx, format, kind, &[width, height])?;
    let content = image.layout.content;
    if super::indices::concerns(cx, content) {
        return super::indices::read(cx, Rect { x, y, width: image.size[0], height: image.size[1] }, image, out);
    }
    ensure!(content != Content::ColorIndex, InvalidOperation, "the framebuffer holds no colour indices");
    let is_allowed = es_read_format(cx)?.is_none_or(|buffer| buffer.is_read_in_es_as(format, kind));
    ensure!(is_allowed, InvalidOperation, "OpenGL ES does not read this buffer in this format and type");
    let source = ReadSource::find_imaged(cx, content, Rect { x, y, width: image.size[0], height: image.size[1] }, 2)?;
    let image = ClientImage { size: imaged_size(cx, content, image.size, 2), ..image };
    let Some(source) = source else { return pack(cx, out, image, |_, _| Ok(())) };
    let clamp = !content.is_color() || cx.state.clamp_read_color().0.applies(source.surface.format.is_float());
    let (conversion, offset, size) =
        (Conversion { transfer: None, clamp, sum_luminance: true }, source.offset, source.size());
    let can_defer = content.is_color() && !cx.state.pixel_transfer().changes(content);
    if let Some(buffer) = cx.state.transfer_buffers().pixel_pack.clone().filter(|_| can_defer) {
        return pack_later(cx, &buffer, out.pointer.address(), image, |cx| {
            let pending = source.surface.read_later(cx.recorder()?, source.corner(), size)?;
            Ok(move |pixels: Pixels<&mut [u8]>| {
                pending.wait().map(|read| conversion.run(read, pixels.crop(offset, size)))
            })
        });
    }
    pack(cx, out, image, |cx, pixels| {
        let conversion = Conversion { transfer: Some(cx.state.pixel_transfer()), ..conversion };
        source.surface.read(cx.renderer.recorder()?, source.corner(), pixels.crop(offset, size), conversion)
    })
}
