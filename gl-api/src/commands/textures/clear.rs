//! Clears and invalidates the images of a texture that need not be bound.

use translator::TextureTarget;

use super::named;
use super::shape::Window;
use crate::commands::pixels::memory::extent;
use crate::commands::prelude::*;
use crate::format::{Extent, Layout, Pixels};
use crate::objects::{Definition, Geometry};

/// A box as these commands give it. The faces of a cube map count along its third axis.
type Place = ([i32; 3], [i32; 3]);

#[command("glClearTexImage")]
fn clear_image(cx: &mut Context, name: u32, level: i32, format: u32, kind: u32, texel: In<u8>) -> Result {
    clear(cx, name, level, None, (format, kind), texel)
}

#[command("glClearTexSubImage")]
fn clear_sub_image(
    cx: &mut Context,
    name: u32,
    level: i32,
    x: i32,
    y: i32,
    z: i32,
    width: i32,
    height: i32,
    depth: i32,
    format: u32,
    kind: u32,
    texel: In<u8>,
) -> Result {
    clear(cx, name, level, Some(([x, y, z], [width, height, depth])), (format, kind), texel)
}

/// The faces that a box reaches, and what it covers of each.
fn split(target: TextureTarget, (offset, size): Place) -> Result<(std::ops::Range<u32>, Window)> {
    let ([x, y, z], [width, height, depth]) = (offset, extent(&size)?);
    if target != TextureTarget::Cube {
        return Ok((0..1, Window::new(target, &offset, [width, height, depth])));
    }
    ensure!(z >= 0 && z as u32 + depth <= target.faces(), InvalidValue, "the box is outside the image");
    Ok((z as u32..z as u32 + depth, Window::new(target, &[x, y], [width, height, 1])))
}

fn clear(
    cx: &mut Context,
    name: u32,
    level: i32,
    place: Option<Place>,
    (format, kind): (u32, u32),
    texel: In<u8>,
) -> Result {
    let texture = named(cx, name, Code::InvalidOperation)?;
    ensure!(texture.target != TextureTarget::Buffer, InvalidOperation, "a buffer texture cannot be cleared");
    let level = texture.target.checked_level(&cx.device.capabilities().limits, level)?;
    let layout = Layout::of_client(&cx.api.available, format, kind)?;
    let bytes = if texel.is_null() { &[0; 16][..layout.pixel_bytes()] } else { texel.bytes(layout.pixel_bytes())? };
    let out_of_bounds = |error: Error| error.with_code(Code::InvalidOperation);
    let split = place.map(|place| split(texture.target, place)).transpose().map_err(out_of_bounds)?;
    let (faces, window) = split.map_or((0..texture.target.faces(), None), |(faces, window)| (faces, Some(window)));
    cx.edit_texture(&texture, |contents, recorder, _| {
        let locate = |face| -> Result<(_, Extent, Extent)> {
            let image =
                contents.level(level, face).ok_or(Error::invalid_operation("the image has not been specified"))?;
            let definition @ Definition { format, .. } = image.definition;
            ensure!(format.compression().is_none(), InvalidOperation, "a compressed image cannot be cleared");
            ensure!(format.index_bits().is_none(), InvalidOperation, "a paletted image cannot be cleared");
            let is_held = format.accepts(layout.content) && format.base.has_stencil() == layout.content.has_stencil();
            ensure!(is_held, InvalidOperation, "the texture's format cannot hold such a pixel");
            let Some(window) = window else { return Ok((image, [0; 3], definition.size_with_border())) };
            Ok((image, window.place_in(definition).map_err(out_of_bounds)?, window.size))
        };
        let boxes = faces.map(locate).collect::<Result<Vec<_>>>()?;
        let texel = Pixels::tight(bytes, layout, [1; 3]);
        boxes.into_iter().try_for_each(|(image, offset, size)| image.fill(recorder, offset, size, texel))
    })
}

#[command("glInvalidateTexImage")]
fn invalidate_image(cx: &mut Context, name: u32, level: i32) -> Result {
    let texture = named(cx, name, Code::InvalidValue)?;
    let level = texture.target.checked_level(&cx.device.capabilities().limits, level)?;
    let recorder = cx.recorder()?;
    let contents = texture.read();
    for surface in (0..texture.target.faces()).filter_map(|face| contents.level(level, face)?.surface()) {
        recorder.invalidate(&surface.attachment(false), surface.aspects())?;
    }
    Ok(())
}

/// A pass loads and stores whole images, so knowing of a part saves nothing. The texels stay, as they may.
#[command("glInvalidateTexSubImage")]
fn invalidate_sub_image(
    cx: &mut Context,
    name: u32,
    level: i32,
    x: i32,
    y: i32,
    z: i32,
    width: i32,
    height: i32,
    depth: i32,
) -> Result {
    let texture = named(cx, name, Code::InvalidValue)?;
    let level = texture.target.checked_level(&cx.device.capabilities().limits, level)?;
    let (faces, window) = split(texture.target, ([x, y, z], [width, height, depth]))?;
    let contents = texture.read();
    let image = contents.level(level, faces.start).filter(|image| image.definition.format.compression().is_none());
    image
        .filter(|_| texture.target != TextureTarget::Buffer)
        .map_or(Ok(()), |image| window.place_in(image.definition).map(drop))
}
