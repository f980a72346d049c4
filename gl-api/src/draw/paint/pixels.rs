//! Draws pixel rectangles as quads, so that they pass through the same fragment stage as everything else.

use arrayvec::ArrayVec;
use translator::{PixelSource, Slot};
use vk_backend::{ImageView, Rect};

use super::Painter;
use crate::draw::setup::Treatment;
use crate::draw::vertices::{Mode, Packed, Vec4};
use crate::error::Result;
use crate::state::State;

/// A rectangle of pixels, drawn with the raster position's depth, colours and coordinates.
pub struct PixelRect<'a> {
    pub source: PixelSource,
    /// A 2D image, fetched without filtering.
    pub image: &'a ImageView,
    /// Window x0, y0, x1, y1.
    pub corners: [f32; 4],
    /// The same corners in the image, in texels.
    pub texels: [f32; 4],
}

impl PixelRect<'_> {
    /// The pixels that it may touch.
    fn area(&self) -> Rect {
        let [x0, y0, x1, y1] = self.corners;
        let [width, height] = [x1 - x0, y1 - y0].map(|side| (side.abs() + 2.0) as u32);
        Rect { x: x0.min(x1).floor() as i32, y: y0.min(y1).floor() as i32, width, height }
    }
}

impl Painter {
    pub fn draw_pixels(&mut self, state: &State, rect: &PixelRect) -> Result {
        self.setup.use_pixel_image(rect.image);
        self.prepare(state, Treatment::pixels(rect.source))?;
        self.setup.copy_destination(state, &mut self.batch, || rect.area())?;
        let (raster, size, slots) = (state.raster_position(), self.setup.target.size, self.batch.inputs());
        let to_clip = |axis: usize, corner: usize| rect.corners[corner] * 2.0 / size[axis].max(1) as f32 - 1.0;
        let to_image = |axis: usize, corner: usize| rect.texels[corner] / rect.image.image().desc().size[axis] as f32;
        let mut data = ArrayVec::<Vec4, { 4 * Slot::COUNT }>::new();
        for (x, y) in [(0, 1), (2, 1), (2, 3), (0, 3)] {
            data.extend(Slot::each(slots).map(|slot| match slot {
                Slot::POSITION => [to_clip(0, x), to_clip(1, y), raster.window.z * 2.0 - 1.0, 1.0],
                Slot::IMAGE_COORD => [to_image(0, x), to_image(1, y), 0.0, 1.0],
                Slot::COLOR if *state.is_indexed() => [raster.index; 4],
                Slot::COLOR => raster.color,
                Slot::SECONDARY_COLOR => raster.secondary_color,
                Slot::FOG_COORD => [raster.distance, 0.0, 0.0, 1.0],
                _ => raster.tex_coords[slot.index() % raster.tex_coords.len()],
            }));
        }
        self.stream_packed(state, Mode::Quads, Packed { slots, data: &data, count: 4 })
    }
}
