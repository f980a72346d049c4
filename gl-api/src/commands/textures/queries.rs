//! Reads back a texture's images and what they are.

use translator::TextureTarget;

use super::buffers;
use super::shape::ImageIndex;
use crate::commands::pixels::memory::{ClientImage, Destination, pack, pack_bytes};
use crate::commands::prelude::*;
use crate::format::{Bits, Content, InternalFormat, Layout, Precision};
use crate::objects::{Definition, Geometry, ImageTarget};

pub(super) fn definition(cx: &Context, index: ImageIndex) -> Option<Definition> {
    if index.is_proxy {
        return cx.state.proxies().get(&(index.target, index.level)).copied();
    }
    if index.target == TextureTarget::Buffer {
        return Some(buffers::definition(cx));
    }
    Some(cx.state.texture_units().current(index.target).read().level(index.level, index.face)?.definition)
}

#[command("glGetTexLevelParameter{f,i}v")]
fn get_level_parameter<T: Queried>(
    cx: &mut Context,
    target: ImageTarget,
    level: i32,
    name: u32,
    out: Out<T>,
) -> Result {
    let index = ImageIndex::any(cx, target, level)?;
    let definition = definition(cx, index);
    let format = definition.map(|definition| definition.format);
    let bits = format
        .filter(|format| format.index_bits().is_none())
        .map(|format| format.texture_bits(cx.device.capabilities()));
    let Bits { color, luminance, intensity, depth, stencil } = bits.unwrap_or_default();
    let size = index.target.reorder(definition.map_or([0; 3], |definition| definition.size_with_border()));
    let type_of = |bits: u8| format.filter(|_| bits > 0).map_or(gl::NONE, |format| format.component_type());
    let compressed_bytes =
        definition.and_then(|definition| Some(definition.format.compression()?.image_bytes(definition.size)));
    let value: Value = match name {
        gl::TEXTURE_WIDTH => size[0].into(),
        gl::TEXTURE_HEIGHT => size[1].into(),
        gl::TEXTURE_DEPTH => size[2].into(),
        gl::TEXTURE_BORDER => definition.map_or(0, |definition| definition.margins[0]).into(),
        gl::TEXTURE_INTERNAL_FORMAT => format
            .map_or(if cx.api.row.version < [3, 0] { 1 } else { gl::RGBA }, |format| format.reported_name())
            .into(),
        gl::TEXTURE_RED_SIZE..=gl::TEXTURE_ALPHA_SIZE => color[(name - gl::TEXTURE_RED_SIZE) as usize].into(),
        gl::TEXTURE_LUMINANCE_SIZE => luminance.into(),
        gl::TEXTURE_INTENSITY_SIZE => intensity.into(),
        gl::TEXTURE_INDEX_SIZE_EXT => format.and_then(|format| format.index_bits()).unwrap_or(0).into(),
        gl::TEXTURE_DEPTH_SIZE => depth.into(),
        gl::TEXTURE_STENCIL_SIZE => stencil.into(),
        gl::TEXTURE_SHARED_SIZE => {
            format.filter(|format| format.precision == Precision::SharedExponent).map_or(0, |_| 5).into()
        }
        gl::TEXTURE_RED_TYPE..=gl::TEXTURE_ALPHA_TYPE => type_of(color[(name - gl::TEXTURE_RED_TYPE) as usize]).into(),
        gl::TEXTURE_LUMINANCE_TYPE => type_of(luminance).into(),
        gl::TEXTURE_INTENSITY_TYPE => type_of(intensity).into(),
        gl::TEXTURE_DEPTH_TYPE => type_of(depth).into(),
        gl::TEXTURE_SAMPLES => definition.map_or(0, |definition| definition.samples).into(),
        gl::TEXTURE_FIXED_SAMPLE_LOCATIONS => definition.is_none_or(|definition| definition.has_fixed_samples).into(),
        gl::TEXTURE_BUFFER_DATA_STORE_BINDING => buffers::attached(cx, index.target).0.into(),
        gl::TEXTURE_BUFFER_OFFSET => buffers::attached(cx, index.target).1.start.into(),
        gl::TEXTURE_BUFFER_SIZE => buffers::attached(cx, index.target).1.len().into(),
        gl::TEXTURE_COMPRESSED => compressed_bytes.is_some().into(),
        gl::TEXTURE_COMPRESSED_IMAGE_SIZE => compressed_bytes.filter(|_| !index.is_proxy).ok_or(NOT_COMPRESSED)?.into(),
        _ => return Err(Error::invalid_enum("level parameter", name)),
    };
    out.reply(value);
    Ok(())
}

const NOT_COMPRESSED: Error = Error::invalid_operation("there is no compressed image at that level");

#[command("glGetTexImage")]
fn get_tex_image(cx: &mut Context, target: ImageTarget, level: i32, format: u32, kind: u32, out: Out<u8>) -> Result {
    read_image(cx, target, level, (format, kind), out.into())
}

#[command("glGetnTexImageARB")]
fn get_bounded_image(
    cx: &mut Context,
    target: ImageTarget,
    level: i32,
    format: u32,
    kind: u32,
    room: i32,
    out: Out<u8>,
) -> Result {
    read_image(cx, target, level, (format, kind), Destination::bounded(out, room))
}

fn read_image(
    cx: &mut Context,
    target: ImageTarget,
    level: i32,
    (format, kind): (u32, u32),
    out: Destination,
) -> Result {
    let index = ImageIndex::any(cx, target.require(!target.is_proxy && target.target.is_filtered())?, level)?;
    let layout = Layout::of_client(&cx.api.available, format, kind)?;
    let is_paletted = definition(cx, index).is_some_and(|definition| definition.format.index_bits().is_some());
    let lacks_indices = layout.content == Content::Stencil || (layout.content == Content::ColorIndex && !is_paletted);
    ensure!(!lacks_indices, InvalidEnum, "the texture holds no such indices");
    let Some(definition) = definition(cx, index) else { return Ok(()) };
    let held = if is_paletted { InternalFormat::known(gl::RGBA) } else { definition.format };
    let is_held = held.accepts(layout.content) && (held.base.has_stencil() || !layout.content.has_stencil());
    ensure!(is_held, InvalidOperation, "the texture does not hold such pixels");
    let size = index.target.reorder(definition.size_with_border());
    pack(cx, out, ClientImage { layout, size, is_volume: index.target.dimensions() == 3 }, |cx, pixels| {
        let recorder = cx.renderer.recorder()?;
        let contents = cx.state.texture_units().current(index.target).read();
        let level = contents.level(index.level, index.face).filter(|level| level.definition == definition);
        let (palette, pixels) =
            (cx.state.overriding_palette().unwrap_or(&contents.palette), index.on_device_axes(pixels));
        level.map_or(Ok(()), |level| match &level.indices {
            Some(indices) => indices.read(recorder, palette.as_deref(), pixels),
            None => level.read(recorder, pixels),
        })
    })
}

#[command("glGetCompressedTexImage")]
fn get_compressed_image(cx: &mut Context, target: ImageTarget, level: i32, out: Out<u8>) -> Result {
    read_blocks(cx, target, level, out.into())
}

#[command("glGetnCompressedTexImageARB")]
fn get_bounded_compressed_image(cx: &mut Context, target: ImageTarget, level: i32, room: i32, out: Out<u8>) -> Result {
    read_blocks(cx, target, level, Destination::bounded(out, room))
}

fn read_blocks(cx: &mut Context, target: ImageTarget, level: i32, out: Destination) -> Result {
    let index = ImageIndex::any(cx, target.require(!target.is_proxy && target.target.is_filtered())?, level)?;
    let definition = definition(cx, index).ok_or(NOT_COMPRESSED)?;
    let length = definition.format.compression().ok_or(NOT_COMPRESSED)?.image_bytes(definition.size);
    pack_bytes(cx, out, 0..length as usize, 1, |cx, bytes| {
        let recorder = cx.renderer.recorder()?;
        let contents = cx.state.texture_units().current(index.target).read();
        if let Some(level) = contents.level(index.level, index.face).filter(|level| level.definition == definition) {
            bytes.copy_from_slice(level.read_blocks(recorder)?);
        }
        Ok(())
    })
}
