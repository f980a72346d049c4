//! The accumulation buffer: an image of floats, which blending scales and adds to.

use vk_backend::{
    Attachment, Blit, Capabilities, Clear, Format, FormatUses, Image, ImageDesc, Mix, Recorder, Rect, Result, Swizzle,
    Target,
};

use super::surface::Surface;
use crate::format::{BaseFormat, Rgba};

pub struct Accumulator(Attachment);

impl Accumulator {
    /// Vulkan promises blending for half floats only.
    pub fn format(device: &Capabilities) -> Format {
        if device.format(Format::Rgba32F).uses.contains(FormatUses::BLEND) { Format::Rgba32F } else { Format::Rgba16F }
    }

    pub fn new(image: &Image) -> Self {
        Self(Attachment::new(image))
    }

    /// Leaves the buffer as the recorder's target.
    pub fn clear(&self, recorder: &mut Recorder, area: Rect, color: Rgba) -> Result<()> {
        let mut clear = Clear { scissor: Some(area), ..Clear::default() };
        (clear.colors[0], clear.write_masks[0]) = (Some(vk_backend::Color::Float(color)), 0b1111);
        recorder.set_target(&Target::of(&self.0));
        recorder.clear(&clear)
    }

    pub fn scale_and_bias(&self, recorder: &mut Recorder, area: Rect, scale: f32, bias: f32) -> Result<()> {
        let texel = Attachment::new(&Image::new(recorder.device(), &ImageDesc::d2(Format::R8, [1, 1]))?);
        let blit = Blit { scissor: Some(area), swizzle: [Swizzle::One; 4], ..Blit::new(&texel, &self.0) };
        recorder.blit_mixed(&blit, Mix { scale: bias, keep: scale, ..Mix::default() })
    }

    /// Sets the area to `keep` times what it holds plus `weight` times `colors`.
    pub fn add(&self, recorder: &mut Recorder, area: Rect, keep: f32, colors: &Surface, weight: f32) -> Result<()> {
        let (source, swizzle) = (colors.attachment(false), colors.storage().sampled_swizzle(BaseFormat::Red));
        let mix = Mix { scale: weight, keep, ..Mix::default() };
        recorder.blit_mixed(&in_place(&source, &self.0, area, swizzle), mix)
    }

    /// Writes `weight` times the area to the channels of `colors` that are in `write_mask`.
    pub fn resolve(
        &self,
        recorder: &mut Recorder,
        area: Rect,
        weight: f32,
        colors: &Surface,
        write_mask: u8,
    ) -> Result<()> {
        let mix = Mix { scale: weight, write_mask, ..Mix::default() };
        recorder.blit_mixed(&in_place(&self.0, &colors.attachment(false), area, Swizzle::IDENTITY), mix)
    }
}

fn in_place<'a>(source: &'a Attachment, destination: &'a Attachment, area: Rect, swizzle: [Swizzle; 4]) -> Blit<'a> {
    Blit { src_corners: area.corners(), dst_corners: area.corners(), swizzle, ..Blit::new(source, destination) }
}
