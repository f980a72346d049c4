//! Specifies texture images from pixels in client memory.

use vk_backend::Recorder;

use super::shape::{ImageIndex, Window};
use crate::commands::pixels::imaging::Imaged;
use crate::commands::pixels::memory::{ClientImage, unpack};
use crate::commands::prelude::*;
use crate::format::{BaseFormat, Content, InternalFormat, Pixels, Transfer};
use crate::objects::{Contents, Definition, ImageTarget};

#[command("glTexImage1D", captures)]
fn tex_image_1d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    width: i32,
    border: i32,
    format: u32,
    kind: u32,
    pixels: In<u8>,
) -> Result {
    tex_image(cx, (target, level), internal, (&[width], border), (format, kind), pixels)
}

#[command("glTexImage2D", captures)]
fn tex_image_2d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    width: i32,
    height: i32,
    border: i32,
    format: u32,
    kind: u32,
    pixels: In<u8>,
) -> Result {
    tex_image(cx, (target, level), internal, (&[width, height], border), (format, kind), pixels)
}

#[command("glTexImage3D", "glTexImage3DOES", captures)]
fn tex_image_3d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    width: i32,
    height: i32,
    depth: i32,
    border: i32,
    format: u32,
    kind: u32,
    pixels: In<u8>,
) -> Result {
    tex_image(cx, (target, level), internal, (&[width, height, depth], border), (format, kind), pixels)
}

/// Proxy commands are never recorded, and read no pixels.
pub(super) fn is_proxy(target: u32) -> bool {
    ImageTarget::from_gl(target).is_ok_and(|target| target.is_proxy)
}

fn tex_image(
    cx: &mut Context,
    (target, level): (u32, i32),
    internal: u32,
    (sizes, border): (&[i32], i32),
    (format, kind): (u32, u32),
    pointer: In<u8>,
) -> Result {
    let checked = ImageIndex::specified(cx, target, level, sizes.len()).and_then(|index| {
        let image = ClientImage::new(cx, format, kind, sizes)?;
        let internal =
            InternalFormat::for_texture(cx.api, internal).map_err(|error| error.with_code(Code::InvalidValue))?;
        let internal = if cx.api.is_es() { internal.given_in_es(kind) } else { internal };
        internal.check_es_pixels(cx.api, (format, kind))?;
        check_content(internal, image.layout.content)?;
        Ok((index, image, index.define(cx, internal, image.size, border)?))
    });
    if is_proxy(target) {
        return checked.map(|(index, _, definition)| index.set_proxy(cx, definition));
    }
    let checked = checked.and_then(|(index, image, definition)| {
        let definition = definition?;
        let dimensions = sizes.len();
        Ok((image, move |cx: &mut Context, pixels: Option<Pixels<&[u8]>>| {
            let imaged = imaged_for(cx, |_| Some(definition.format), image, pixels, dimensions)?;
            let is_whole = imaged.size == image.size;
            let definition =
                if is_whole { definition } else { index.define(cx, definition.format, imaged.size, border)?? };
            specify(cx, index, definition, imaged.pixels(), |contents, recorder, pixels, transfer| {
                contents.write(recorder, (index.level, index.face), [0; 3], index.on_device_axes(pixels), transfer)
            })
        }))
    });
    unpack(cx, pointer, checked)
}

/// What a texture of some format gets of a command's image. Indices that stay so pass imaging by.
fn imaged_for<'a>(
    cx: &mut Context,
    format: impl FnOnce(&Context) -> Option<&'static InternalFormat>,
    image: ClientImage,
    pixels: Option<Pixels<&'a [u8]>>,
    dimensions: usize,
) -> Result<Imaged<'a>> {
    if image.layout.content == Content::ColorIndex && format(cx).is_some_and(|format| format.index_bits().is_some()) {
        return Ok(Imaged::untouched(image, pixels));
    }
    Imaged::new(cx, image, pixels, dimensions)
}

fn check_content(format: &InternalFormat, content: Content) -> Result {
    ensure!(format.accepts(content), InvalidOperation, "the texture's format cannot hold such pixels");
    let needs_blocks = format.compression().is_some_and(|compression| !compression.can_encode());
    ensure!(!needs_blocks, InvalidOperation, "this format takes only compressed blocks");
    Ok(())
}

pub(super) fn check_mutable(contents: &Contents) -> Result {
    ensure!(contents.immutable_levels.is_none(), InvalidOperation, "the texture is immutable");
    Ok(())
}

/// Replaces an image, and lets `fill` write any `data` to it and follow the change.
pub(super) fn specify<D>(
    cx: &mut Context,
    index: ImageIndex,
    definition: Definition,
    data: Option<D>,
    fill: impl FnOnce(&mut Contents, &mut Recorder, D, Transfer) -> Result,
) -> Result {
    cx.edit_images(index.target, |contents, recorder, transfer| {
        check_mutable(contents)?;
        contents.rename_if_busy(recorder, index.level);
        contents.define(recorder, index.level, index.face, definition)?;
        match data {
            Some(data) => fill(contents, recorder, data, transfer),
            None => contents.level_changed(recorder, index.level, index.face),
        }
    })
}

#[command("glTexSubImage1D", captures)]
fn tex_sub_image_1d(
    cx: &mut Context,
    target: u32,
    level: i32,
    x: i32,
    width: i32,
    format: u32,
    kind: u32,
    pixels: In<u8>,
) -> Result {
    tex_sub_image(cx, (target, level), &[x], &[width], (format, kind), pixels)
}

#[command("glTexSubImage2D", captures)]
fn tex_sub_image_2d(
    cx: &mut Context,
    target: u32,
    level: i32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    pixels: In<u8>,
) -> Result {
    tex_sub_image(cx, (target, level), &[x, y], &[width, height], (format, kind), pixels)
}

#[command("glTexSubImage3D", "glTexSubImage3DOES", captures)]
fn tex_sub_image_3d(
    cx: &mut Context,
    target: u32,
    level: i32,
    x: i32,
    y: i32,
    z: i32,
    width: i32,
    height: i32,
    depth: i32,
    format: u32,
    kind: u32,
    pixels: In<u8>,
) -> Result {
    tex_sub_image(cx, (target, level), &[x, y, z], &[width, height, depth], (format, kind), pixels)
}

fn tex_sub_image(
    cx: &mut Context,
    (target, level): (u32, i32),
    offsets: &[i32],
    sizes: &[i32],
    (format, kind): (u32, u32),
    pointer: In<u8>,
) -> Result {
    let checked = ImageIndex::real(cx, target, level, sizes.len()).and_then(|index| {
        let image = ClientImage::new(cx, format, kind, sizes)?;
        let (window, dimensions, api) = (Window::new(index.target, offsets, image.size), sizes.len(), cx.api);
        Ok((image, move |cx: &mut Context, pixels: Option<Pixels<&[u8]>>| {
            let held = |cx: &Context| Some(super::queries::definition(cx, index)?.format);
            let imaged = imaged_for(cx, held, image, pixels, dimensions)?;
            let (window, pixels) = (window.resized(index.target, imaged.size), imaged.pixels());
            cx.edit_images(index.target, |contents, recorder, transfer| {
                let definition = index.of(contents)?.definition;
                definition.format.check_es_pixels(api, (format, kind))?;
                check_content(definition.format, image.layout.content)?;
                let offset = window.place_in(definition)?;
                let Some(pixels) = pixels else { return Ok(()) };
                let keeps_stencil =
                    definition.format.base == BaseFormat::DepthStencil && !image.layout.content.has_stencil();
                if window.size == definition.size_with_border()
                    && !keeps_stencil
                    && contents.rename_if_busy(recorder, index.level)
                {
                    contents.define(recorder, index.level, index.face, definition)?;
                }
                contents.write(recorder, (index.level, index.face), offset, index.on_device_axes(pixels), transfer)
            })
        }))
    });
    unpack(cx, pointer, checked)
}
