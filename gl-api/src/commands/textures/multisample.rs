//! Multisample textures, and what programs may ask about samples.

use translator::TextureTarget;
use vk_backend::Format;

use super::images::check_mutable;
use super::shape::ImageIndex;
use crate::commands::get::samples;
use crate::commands::pixels::memory::extent;
use crate::commands::prelude::*;
use crate::format::InternalFormat;
use crate::objects::{Definition, Geometry, ImageTarget, round_up_samples, sample_counts};

#[command("glTexImage2DMultisample")]
fn image_2d(
    cx: &mut Context,
    target: ImageTarget,
    samples: i32,
    internal: u32,
    width: i32,
    height: i32,
    fixed: bool,
) -> Result {
    specify(cx, target, (samples, fixed), internal, &[width, height], false)
}

#[command("glTexImage3DMultisample")]
fn image_3d(
    cx: &mut Context,
    target: ImageTarget,
    samples: i32,
    internal: u32,
    width: i32,
    height: i32,
    depth: i32,
    fixed: bool,
) -> Result {
    specify(cx, target, (samples, fixed), internal, &[width, height, depth], false)
}

#[command("glTexStorage2DMultisample")]
fn storage_2d(
    cx: &mut Context,
    target: ImageTarget,
    samples: i32,
    internal: u32,
    width: i32,
    height: i32,
    fixed: bool,
) -> Result {
    specify(cx, target, (samples, fixed), internal, &[width, height], true)
}

#[command("glTexStorage3DMultisample")]
fn storage_3d(
    cx: &mut Context,
    target: ImageTarget,
    samples: i32,
    internal: u32,
    width: i32,
    height: i32,
    depth: i32,
    fixed: bool,
) -> Result {
    specify(cx, target, (samples, fixed), internal, &[width, height, depth], true)
}

fn rendered(cx: &Context, format: &InternalFormat) -> Result<Format> {
    format.rendered_format(cx.device.capabilities()).ok_or(Error::invalid_enum("format to draw to", format.name))
}

fn specify(
    cx: &mut Context,
    target: ImageTarget,
    (samples, has_fixed_samples): (i32, bool),
    internal: u32,
    sizes: &[i32],
    is_immutable: bool,
) -> Result {
    let index = ImageIndex::any(
        cx,
        target.require(target.target.is_multisampled() && target.target.dimensions() == sizes.len())?,
        0,
    )?;
    ensure!(samples > 0, InvalidValue, "the number of samples is not positive");
    let format = InternalFormat::for_texture(cx.api, internal)?;
    ensure!(format.sized || !is_immutable, InvalidEnum, "the internal format has no size");
    let (device_format, size) = (rendered(cx, format)?, extent(sizes)?);
    ensure!(!is_immutable || !size.contains(&0), InvalidValue, "a size is zero");
    let definition = index.define(cx, format, size, 0)?.and_then(|plain| {
        let samples = round_up_samples(cx.device.capabilities(), device_format, samples as u32)? as u8;
        Ok(Definition { samples, has_fixed_samples, ..plain })
    });
    if index.is_proxy {
        index.set_proxy(cx, definition);
        return Ok(());
    }
    let is_named = cx.state.texture_units().current(index.target).name != 0;
    ensure!(is_named || !is_immutable, InvalidOperation, "no named texture is bound");
    cx.edit_images(index.target, |contents, recorder, _| {
        check_mutable(contents)?;
        if is_immutable {
            contents.define_immutable(recorder, 1, definition?)
        } else {
            contents.define(recorder, 0, 0, definition?).map(drop)
        }
    })
}

#[command("glSampleMaski")]
fn sample_mask(cx: &mut Context, word: u32, mask: u32) -> Result {
    ensure!(word == 0, InvalidValue, "the mask has one word");
    cx.state.multisample_mut().sample_mask = mask;
    Ok(())
}

/// Vulkan's standard locations, in sixteenths of a pixel: a digit for x and one for y.
fn sample_locations(samples: u32) -> &'static [u8] {
    match samples {
        0 => &[],
        2 => &[0xcc, 0x44],
        4 => &[0x62, 0xe6, 0x2a, 0xae],
        8 => &[0x95, 0x7b, 0xd9, 0x53, 0x3d, 0x17, 0xbf, 0xf1],
        _ => &[0x99, 0x75, 0x5a, 0xc7, 0x36, 0xad, 0xdb, 0xb3, 0x6e, 0x81, 0x42, 0x2c, 0x08, 0xf4, 0xef, 0x10],
    }
}

#[command("glGetMultisamplefv")]
fn get_sample_position(cx: &mut Context, name: u32, index: u32, out: Out<f32>) -> Result {
    ensure!(name == gl::SAMPLE_POSITION, InvalidEnum, "only GL_SAMPLE_POSITION can be asked for");
    let location =
        sample_locations(samples(cx)).get(index as usize).ok_or(Error::invalid_value("there is no such sample"))?;
    out.fill([location >> 4, location & 0xf].map(|sixteenths| f32::from(sixteenths) / 16.0));
    Ok(())
}

#[command("glGetInternalformativ")]
fn get_internal_format(
    cx: &mut Context,
    target: u32,
    internal: u32,
    name: u32,
    Count(room): Count,
    out: Out<i32>,
) -> Result {
    let has_samples = target == gl::RENDERBUFFER || TextureTarget::from_gl(target)?.is_multisampled();
    ensure!(has_samples, InvalidEnum, "the target has no samples");
    // OpenGL ES can draw to these, though only in textures.
    let lookup = if matches!(internal, gl::RGB | gl::RGBA) {
        InternalFormat::for_texture
    } else {
        InternalFormat::for_renderbuffer
    };
    let internal = lookup(cx.api, internal)?;
    let counts = sample_counts(cx.device.capabilities(), rendered(cx, internal)?).rev().map(u32::cast_signed);
    let mut counts: Vec<_> = counts.filter(|_| internal.is_es_multisampled(cx.api)).collect();
    match name {
        gl::SAMPLES => {}
        gl::NUM_SAMPLE_COUNTS => counts = vec![counts.len() as i32],
        _ => return Err(Error::invalid_enum("property of a format", name)),
    }
    out.fill(counts.into_iter().take(room));
    Ok(())
}
