//! A copy of a texture in host memory, for the vertex shaders of selection, feedback and the raster position.

use glam::Vec4;
use translator::{SamplerField, TextureReader, TextureTarget};
use vk_backend::{Filter, Format, Recorder};

use super::Contents;
use super::level::{Definition, Level};
use super::sampled::Sampled;
use super::target::Geometry;
use crate::error::Result;
use crate::fallible;
use crate::format::{Layout, Precision, Rgba, Storage, swizzled};
use crate::objects::sampler::{SamplerParameters, SrgbMode, WrapMode};

#[derive(Debug)]
pub struct HostTexture {
    target: TextureTarget,
    parameters: SamplerParameters,
    /// As [`SamplerField::BorderColor`] and [`SamplerField::Levels`].
    border: Rgba,
    limits: [f32; 4],
    /// From the base level on, face by face. The texels are what a lookup returns, or the depths that it compares.
    images: Vec<(Definition, Vec<Rgba>)>,
}

impl HostTexture {
    /// Waits for the levels that `sampled` shows.
    pub(super) fn read(
        recorder: &mut Recorder,
        contents: &Contents,
        sampled: &Sampled,
        parameters: SamplerParameters,
    ) -> Result<Self> {
        let (target, limits, base) = (contents.target, sampled.value(SamplerField::Levels), contents.level_limits().0);
        let mut images = Vec::new();
        for image in
            target.images_of(base..base + limits[3] as u32 + 1).filter_map(|(level, face)| contents.level(level, face))
        {
            let mut texels = read_texels(recorder, image, parameters.srgb)?;
            if sampled.key.compare == 0 {
                let storage = Storage { internal: image.definition.format, device: Format::Rgba32F };
                let swizzle = contents.parameters.swizzle_of(storage);
                texels.iter_mut().for_each(|texel| *texel = swizzled(*texel, swizzle, [0.0, 1.0]));
            }
            images.push((image.definition, texels));
        }
        Ok(Self { target, parameters, border: sampled.value(SamplerField::BorderColor), limits, images })
    }

    /// Filters one image as OpenGL 2.1 does in section 3.8.8.
    fn filter(&self, image: usize, coordinate: [f32; 3], filter: Filter, reference: Option<f32>) -> Vec4 {
        let (definition, texels) = &self.images[image];
        let [columns, rows, slices] = std::array::from_fn(|axis| match definition.size[axis] as i32 {
            side if axis < self.target.filtered_axes() => {
                taps(coordinate[axis], side, self.parameters.wrap[axis], filter)
            }
            layers => [(((coordinate[axis] + 0.5) as i32).clamp(0, layers - 1), 0.5); 2],
        });
        let fetch = |place: [i32; 3]| {
            let index = (0..3).rev().try_fold(0, |index, axis| {
                let (side, at) = (definition.size_with_border()[axis], place[axis] + definition.margins[axis] as i32);
                (0..side as i32).contains(&at).then(|| index * side as usize + at as usize)
            });
            let (texel, [_, less, equal, greater]) = (index.map_or(self.border, |index| texels[index]), self.border);
            match reference {
                None => Vec4::from(texel),
                Some(depth) if depth == texel[0] => Vec4::splat(equal),
                Some(depth) => Vec4::splat(if depth < texel[0] { less } else { greater }),
            }
        };
        let corner = |bits: usize| {
            let [(i, across), (j, up), (k, deep)] = [columns[bits & 1], rows[bits >> 1 & 1], slices[bits >> 2]];
            fetch([i, j, k]) * (across * up * deep)
        };
        (0..8).map(corner).sum()
    }
}

impl TextureReader for HostTexture {
    fn size(&self) -> [f32; 3] {
        self.images[0].0.size.map(|side| side as f32)
    }

    fn sample(&self, coordinate: [f32; 3], detail: f32, reference: Option<f32>) -> Rgba {
        let [bias, least, greatest, last_level] = self.limits;
        let detail = (detail + bias).max(least).min(greatest);
        let SamplerParameters { mag_filter, min_filter, .. } = self.parameters;
        let filter = if detail > 0.0 { min_filter.within_level() } else { mag_filter };
        let level = if min_filter.between_levels() == Some(Filter::Linear) { detail } else { (detail - 0.5).ceil() };
        let level = level.min(last_level);
        let (face, coordinate) = if self.target == TextureTarget::Cube { on_face(coordinate) } else { (0, coordinate) };
        let [first, second] = [level.floor(), level.ceil()].map(|level| {
            self.filter(level as usize * self.target.faces() as usize + face, coordinate, filter, reference)
        });
        first.lerp(second, level.fract()).into()
    }
}

/// An image with its border, with sRGB decoded if it is to be, and with depth as red.
fn read_texels(recorder: &mut Recorder, image: &Level, srgb: SrgbMode) -> Result<Vec<Rgba>> {
    let format = image.definition.format;
    let layout = if format.base.is_color() { Layout::RGBA32F } else { Layout::DEPTH32F };
    let values = image.read_floats(recorder, layout)?;
    let is_encoded = format.precision == Precision::Srgb8 && srgb == SrgbMode::Decode;
    let linear = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    let texel = |values: &[f32]| match *values {
        [red, green, blue, alpha] if is_encoded => [linear(red), linear(green), linear(blue), alpha],
        [red, green, blue, alpha] => [red, green, blue, alpha],
        _ => [values[0]; 4],
    };
    fallible::collect(values.chunks_exact(layout.pixel_bytes() / size_of::<f32>()).map(texel))
}

/// The two texels that a filter reads along an axis, each with its weight. Either may be on the border.
fn taps(coordinate: f32, side: i32, wrap: WrapMode, filter: Filter) -> [(i32, f32); 2] {
    let place = side as f32
        * match wrap {
            WrapMode::Clamp => coordinate.clamp(0.0, 1.0),
            WrapMode::MirrorClamp => coordinate.clamp(-1.0, 1.0),
            _ => coordinate,
        };
    let place = if filter == Filter::Linear { place - 0.5 } else { place.floor() };
    let wrapped = |index: i32| match wrap {
        WrapMode::Repeat => index.rem_euclid(side),
        WrapMode::MirroredRepeat => index.rem_euclid(2 * side).min((-1 - index).rem_euclid(2 * side)),
        WrapMode::ClampToBorder => index.clamp(-1, side),
        WrapMode::MirrorClamp if filter == Filter::Linear => index.max(!index),
        WrapMode::MirrorClamp | WrapMode::MirrorClampToEdge => index.max(!index).min(side - 1),
        WrapMode::Clamp if filter == Filter::Linear => index,
        WrapMode::Clamp | WrapMode::ClampToEdge => index.clamp(0, side - 1),
    };
    let (first, weight) = (place.floor() as i32, place - place.floor());
    [(wrapped(first), 1.0 - weight), (wrapped(first.saturating_add(1)), weight)]
}

/// The face of a cube that a direction meets, and where (OpenGL 2.1, table 3.19).
fn on_face(direction @ [x, y, z]: [f32; 3]) -> (usize, [f32; 3]) {
    let axis = glam::Vec3::from(direction).abs().max_position();
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let [s, t] = [[-z, -y], [z, -y], [x, z], [x, -z], [x, -y], [-x, -y]][face];
    (face, [s, t, 0.0].map(|along| 0.5 * along / direction[axis].abs() + 0.5))
}
