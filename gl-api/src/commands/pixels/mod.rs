//! Pixel rectangles: the modes that govern them, and the commands that draw, read and copy them.

mod accumulation;
mod bitmap;
mod draw;
pub(super) mod imaging;
mod indices;
pub(super) mod memory;
mod modes;
pub(super) mod read;
mod zoom;

use vk_backend::{Image, ImageDesc, ImageView, ViewDesc};

use super::prelude::*;
use crate::format::{BaseFormat, Extent, InternalFormat};
use crate::objects::Surface;

/// Whether a pixel rectangle makes fragments. In feedback mode it gives `token` instead.
fn begin_rectangle(cx: &mut Context, token: u32) -> bool {
    cx.renderer.feed_back_pixels(&cx.state, token);
    cx.state.raster_position().valid && cx.state.is_rendering()
}

/// Splits an image into pieces that every device can hold, each an offset and a size.
fn tiles([width, height, _]: Extent) -> impl Iterator<Item = (Extent, Extent)> {
    const SIDE: u32 = 4096;
    let spans = |length: u32| (0..length).step_by(SIDE as usize).map(move |start| (start, SIDE.min(length - start)));
    spans(height).flat_map(move |(y, rows)| spans(width).map(move |(x, columns)| ([x, y, 0], [columns, rows, 1])))
}

/// An image to draw from. The last one serves again if it is alike, unless that would needlessly end the pass.
fn scratch(
    cx: &mut Context,
    format: &'static InternalFormat,
    [width, height, _]: Extent,
    ends_pass: bool,
) -> Result<(Surface, ImageView)> {
    let recorder = cx.renderer.recorder()?;
    let device_format = format.rendered_format(cx.device.capabilities()).unwrap_or(vk_backend::Format::Rgba32F);
    let description = ImageDesc::d2(device_format, [width, height]);
    let reusable = |(surface, _): &(Surface, ImageView)| {
        surface.format == format
            && *surface.image.desc() == description
            && (ends_pass || !recorder.is_busy(&surface.image))
    };
    if let Some(last) = cx.pixel_images.scratch.clone().filter(reusable) {
        return Ok(last);
    }
    let surface = Surface::new(&Image::new(&cx.device, &description)?, format);
    let swizzle = surface.storage().sampled_swizzle(BaseFormat::Red);
    let view = ImageView::new(&surface.image, &ViewDesc { swizzle, srgb: false, ..ViewDesc::default() })?;
    Ok(cx.pixel_images.scratch.insert((surface, view)).clone())
}
