//! Copies from the read framebuffer into textures. They stay on the device unless pixel transfer or the format forbids.

use translator::TextureTarget;
use vk_backend::Rect;

use super::images::check_mutable;
use super::shape::{ImageIndex, Window};
use crate::commands::pixels::imaging::imaged_size;
use crate::commands::pixels::memory::extent;
use crate::commands::pixels::read::{ReadSource, es_read_format};
use crate::commands::prelude::*;
use crate::format::{BaseFormat, Content, Extent, InternalFormat, Layout};
use crate::objects::{Definition, Geometry};

#[command("glCopyTexImage1D", listed)]
fn copy_image_1d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    x: i32,
    y: i32,
    width: i32,
    border: i32,
) -> Result {
    copy_image(cx, ImageIndex::real(cx, target, level, 1)?, internal, rect(x, y, width, 1)?, border)
}

#[command("glCopyTexImage2D", listed)]
fn copy_image_2d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    border: i32,
) -> Result {
    copy_image(cx, ImageIndex::real(cx, target, level, 2)?, internal, rect(x, y, width, height)?, border)
}

#[command("glCopyTexSubImage1D", listed)]
fn copy_sub_image_1d(cx: &mut Context, target: u32, level: i32, to_x: i32, x: i32, y: i32, width: i32) -> Result {
    copy_sub_image(cx, target, level, &[to_x], rect(x, y, width, 1)?)
}

#[command("glCopyTexSubImage2D", listed)]
fn copy_sub_image_2d(
    cx: &mut Context,
    target: u32,
    level: i32,
    to_x: i32,
    to_y: i32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
) -> Result {
    copy_sub_image(cx, target, level, &[to_x, to_y], rect(x, y, width, height)?)
}

#[command("glCopyTexSubImage3D", "glCopyTexSubImage3DOES", listed)]
fn copy_sub_image_3d(
    cx: &mut Context,
    target: u32,
    level: i32,
    to_x: i32,
    to_y: i32,
    to_z: i32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
) -> Result {
    copy_sub_image(cx, target, level, &[to_x, to_y, to_z], rect(x, y, width, height)?)
}

fn rect(x: i32, y: i32, width: i32, height: i32) -> Result<Rect> {
    let [width, height, _] = extent(&[width, height])?;
    Ok(Rect { x, y, width, height })
}

fn content_of(format: &InternalFormat) -> Content {
    match format.base {
        BaseFormat::Depth => Content::Depth,
        BaseFormat::DepthStencil => Content::DepthStencil,
        _ if format.is_integer() => Content::Integer(Layout::RGBA8.content.channels()),
        _ => Layout::RGBA8.content,
    }
}

fn source_for(cx: &mut Context, format: &InternalFormat, rect: Rect, index: ImageIndex) -> Result<Option<ReadSource>> {
    ensure!(format.index_bits().is_none(), InvalidOperation, "colours cannot be copied to a paletted texture");
    if let Some(buffer) = es_read_format(cx)? {
        format.check_es_copy(cx.api, buffer)?;
    }
    let source = ReadSource::find_imaged(cx, content_of(format), rect, index.target.dimensions().min(2))?;
    let is_of_type = source.as_ref().is_none_or(|source| source.surface.format.scalar_type() == format.scalar_type());
    ensure!(is_of_type, InvalidOperation, "either the read buffer or the texture is signed, but not both");
    Ok(source)
}

/// The size that a rectangle has once it has been read.
fn copied_size(cx: &Context, format: &InternalFormat, rect: Rect, index: ImageIndex) -> Extent {
    imaged_size(cx, content_of(format), [rect.width, rect.height, 1], index.target.dimensions().min(2))
}

fn copy_image(cx: &mut Context, index: ImageIndex, internal: u32, rect: Rect, border: i32) -> Result {
    ensure!(internal > 4, InvalidEnum, "the internal format is a number of components");
    let format = InternalFormat::for_texture(cx.api, internal)?;
    let definition = index.define(cx, format, copied_size(cx, format, rect, index), border)??;
    let source = source_for(cx, format, rect, index)?;
    // A format without a size has bytes.
    let is_converted = es_read_format(cx)?.is_some_and(|buffer| buffer.precision != format.precision);
    ensure!(!is_converted, InvalidOperation, "the read buffer's components have other sizes");
    cx.edit_images(index.target, |contents, recorder, _| {
        check_mutable(contents)?;
        contents.define(recorder, index.level, index.face, definition).map(drop)
    })?;
    source.map_or(Ok(()), |source| copy(cx, index, definition, [0; 3], &source))
}

fn copy_sub_image(cx: &mut Context, target: u32, level: i32, offsets: &[i32], rect: Rect) -> Result {
    let index = ImageIndex::real(cx, target, level, offsets.len())?;
    let definition = index.of(&mut cx.state.texture_units().current(index.target).edit())?.definition;
    let offset =
        Window::new(index.target, offsets, copied_size(cx, definition.format, rect, index)).place_in(definition)?;
    let source = source_for(cx, definition.format, rect, index)?;
    source.map_or(Ok(()), |source| copy(cx, index, definition, offset, &source))
}

/// `offset` is where the corner of the unclipped rectangle goes.
fn copy(cx: &mut Context, index: ImageIndex, definition: Definition, offset: Extent, source: &ReadSource) -> Result {
    let (content, skipped) = (content_of(definition.format), index.target.reorder(source.offset));
    let mut offset: Extent = std::array::from_fn(|axis| offset[axis] + skipped[axis]);
    let on_host =
        !definition.format.is_drawable(cx.device.capabilities()) || cx.state.pixel_transfer().changes(content);
    let pixels = on_host.then(|| source.fetch(cx, content)).transpose()?;
    cx.edit_images(index.target, |contents, recorder, transfer| {
        let level = index.of(contents)?;
        if let Some(pixels) = &pixels {
            level.write(recorder, offset, index.on_device_axes(pixels.view()), Some(transfer))?;
        } else if index.target == TextureTarget::D1Array {
            for y in source.area.y..source.area.y + source.area.height as i32 {
                level.copy_from(recorder, offset, &source.surface, Rect { y, height: 1, ..source.area })?;
                offset[2] += 1;
            }
        } else {
            level.copy_from(recorder, offset, &source.surface, source.area)?;
        }
        contents.level_changed(recorder, index.level, index.face)
    })
}
