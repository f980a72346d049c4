//! `glBitmap`.

use glam::Vec2;
use translator::PixelSource;
use vk_backend::ImageView;

use super::memory::{ClientImage, extent, unpack};
use super::{begin_rectangle, tiles};
use crate::commands::prelude::*;
use crate::draw::{PixelRect, Renderer};
use crate::format::{Extent, Layout, Pixels};
use crate::objects::{fits_atlas, lone_bitmap};
use crate::state::State;

/// A raster position meant to be whole often falls just short, which would move the bitmap by a pixel.
const ROUNDING_SLACK: f32 = 1e-4;

#[command("glBitmap", captures)]
fn bitmap(cx: &mut Context, width: i32, height: i32, x: f32, y: f32, dx: f32, dy: f32, pointer: In<u8>) -> Result {
    let command = move |cx: &mut Context, bitmap: Option<Pixels<&[u8]>>| {
        if let (true, Some(bitmap)) = (begin_rectangle(cx, gl::BITMAP_TOKEN), bitmap) {
            let position = cx.state.raster_position().window;
            draw(cx, (Vec2::new(position.x - x, position.y - y) + ROUNDING_SLACK).floor(), bitmap)?;
        }
        if cx.state.raster_position().valid {
            cx.state.raster_position_mut().window += glam::Vec4::new(dx, dy, 0.0, 0.0);
        }
        Ok(())
    };
    let image = extent(&[width, height]).map(|size| ClientImage { layout: Layout::BITMAP, size, is_volume: false });
    unpack(cx, pointer, image.map(|image| (image, command)))
}

fn draw(cx: &mut Context, corner: Vec2, bitmap: Pixels<&[u8]>) -> Result {
    let Context { state, renderer, pixel_images, .. } = cx;
    if fits_atlas(bitmap.size()) {
        let (image, place) = match pixel_images.glyphs.find(&bitmap) {
            Some(found) => found,
            None => pixel_images.glyphs.insert(renderer.ahead(), &bitmap)?,
        };
        return draw_part(renderer, state, image, place, corner, bitmap.size());
    }
    for (offset, size) in tiles(bitmap.size()) {
        let image = lone_bitmap(renderer.recorder()?, &bitmap.crop(offset, size))?;
        draw_part(renderer, state, &image, [0; 2], corner + Vec2::new(offset[0] as f32, offset[1] as f32), size)?;
    }
    Ok(())
}

fn draw_part(
    renderer: &mut Renderer,
    state: &mut State,
    image: &ImageView,
    place: [u32; 2],
    corner: Vec2,
    size: Extent,
) -> Result {
    let span = |[x, y]: [f32; 2]| [x, y, x + size[0] as f32, y + size[1] as f32];
    let (corners, texels) = (span(corner.into()), span(place.map(|at| at as f32)));
    renderer.draw_pixels(state, &PixelRect { source: PixelSource::Bitmap, image, corners, texels })
}
