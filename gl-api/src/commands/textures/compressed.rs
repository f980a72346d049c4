//! Specifies texture images from compressed blocks.

use super::images::{is_proxy, specify};
use super::shape::{ImageIndex, Window};
use crate::commands::pixels::memory::{extent, unpack_bytes};
use crate::commands::prelude::*;
use crate::format::{Extent, InternalFormat};

#[command("glCompressedTexImage1D", captures)]
fn compressed_image_1d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    width: i32,
    border: i32,
    length: i32,
    data: In<u8>,
) -> Result {
    compressed_image(cx, (target, level), internal, (&[width], border), length, data)
}

#[command("glCompressedTexImage2D", captures)]
fn compressed_image_2d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    width: i32,
    height: i32,
    border: i32,
    length: i32,
    data: In<u8>,
) -> Result {
    compressed_image(cx, (target, level), internal, (&[width, height], border), length, data)
}

#[command("glCompressedTexImage3D", "glCompressedTexImage3DOES", captures)]
fn compressed_image_3d(
    cx: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    width: i32,
    height: i32,
    depth: i32,
    border: i32,
    length: i32,
    data: In<u8>,
) -> Result {
    compressed_image(cx, (target, level), internal, (&[width, height, depth], border), length, data)
}

/// The format of compressed data, if `length` is right for it.
fn compressed_format(cx: &Context, name: u32, size: Extent, length: i32) -> Result<&'static InternalFormat> {
    let format = InternalFormat::for_texture(cx.api, name)?;
    let compression = format.compression().ok_or(Error::invalid_enum("compressed format", name))?;
    ensure!(
        u64::try_from(length) == Ok(compression.image_bytes(size)),
        InvalidValue,
        "imageSize does not match the size"
    );
    Ok(format)
}

fn compressed_image(
    cx: &mut Context,
    (target, level): (u32, i32),
    internal: u32,
    (sizes, border): (&[i32], i32),
    length: i32,
    pointer: In<u8>,
) -> Result {
    let checked = ImageIndex::specified(cx, target, level, sizes.len()).and_then(|index| {
        let size = extent(sizes)?;
        Ok((index, index.define(cx, compressed_format(cx, internal, size, length)?, size, border)?))
    });
    if is_proxy(target) {
        return checked.map(|(index, definition)| index.set_proxy(cx, definition));
    }
    let checked = checked.and_then(|(index, definition)| {
        let definition = definition?;
        Ok((length as usize, move |cx: &mut Context, blocks: Option<&[u8]>| {
            specify(cx, index, definition, blocks, |contents, recorder, blocks, _| {
                index.of(contents)?.write_blocks(recorder, [0; 3], definition.size, blocks)?;
                contents.level_changed(recorder, index.level, index.face)
            })
        }))
    });
    unpack_bytes(cx, pointer, checked)
}

#[command("glCompressedTexSubImage1D", captures)]
fn compressed_sub_image_1d(
    cx: &mut Context,
    target: u32,
    level: i32,
    x: i32,
    width: i32,
    format: u32,
    length: i32,
    data: In<u8>,
) -> Result {
    compressed_sub_image(cx, (target, level), &[x], &[width], (format, length), data)
}

#[command("glCompressedTexSubImage2D", captures)]
fn compressed_sub_image_2d(
    cx: &mut Context,
    target: u32,
    level: i32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    format: u32,
    length: i32,
    data: In<u8>,
) -> Result {
    compressed_sub_image(cx, (target, level), &[x, y], &[width, height], (format, length), data)
}

#[command("glCompressedTexSubImage3D", "glCompressedTexSubImage3DOES", captures)]
fn compressed_sub_image_3d(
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
    length: i32,
    data: In<u8>,
) -> Result {
    compressed_sub_image(cx, (target, level), &[x, y, z], &[width, height, depth], (format, length), data)
}

fn compressed_sub_image(
    cx: &mut Context,
    (target, level): (u32, i32),
    offsets: &[i32],
    sizes: &[i32],
    (format, length): (u32, i32),
    pointer: In<u8>,
) -> Result {
    let checked = ImageIndex::real(cx, target, level, sizes.len()).and_then(|index| {
        let window = Window::new(index.target, offsets, extent(sizes)?);
        let is_whole_only = format == gl::ETC1_RGB8_OES && cx.api.is_strictly_es();
        ensure!(!is_whole_only, InvalidOperation, "an image of ETC1 can only be replaced whole");
        let format = compressed_format(cx, format, window.size, length)?;
        Ok((length as usize, move |cx: &mut Context, blocks: Option<&[u8]>| {
            cx.edit_images(index.target, |contents, recorder, _| {
                let level = index.of(contents)?;
                ensure!(level.definition.format == format, InvalidOperation, "the image has another format");
                level.write_blocks(
                    recorder,
                    window.place_in(level.definition)?,
                    window.size,
                    blocks.unwrap_or_default(),
                )?;
                contents.level_changed(recorder, index.level, index.face)
            })
        }))
    });
    unpack_bytes(cx, pointer, checked)
}
