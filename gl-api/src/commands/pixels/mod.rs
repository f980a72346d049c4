//! Pixel rectangles: the modes that govern them, and the commands that draw, read and copy them.

mod accumulation;
mod bitmap;
mod draw;
pub(super) mod imaging;
pub(super) mod memory;
mod modes;
pub(super) mod read;
mod zoom;

use super::prelude::*;
use crate::format::Extent;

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
