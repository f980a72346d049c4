//! A copy of a texture in host memory, for the vertex shaders of selection, feedback and the raster position.

use glam::Vec4;
use translator::{SamplerField, TextureReader, TextureTarget};
use vk_backend::{Filter, Format, Recorder, ScalarType};

use super::Contents;
use super::level::{Definition, Level};
use super::sampled::Sampled;
use super::target::Geometry;
use crate::error::Result;
use crate::format::{InternalFormat, Layout, Precision, Rgba, Storage, swizzled};
use crate::objects::sampler::{MinFilter, SamplerParameters, SrgbMode, WrapMode};
use crate::{fallible, gl};

#[derive(Debug)]
pub struct HostTexture {
    target: TextureTarget,
    parameters: SamplerParameters,
    /// As [`SamplerField::BorderColor`] and [`SamplerField::Levels`].
    border: Rgba,
    limits: [f32; 4],
    size: [u32; 3],
    /// From the base level on, face by face. The texels are what a lookup returns, or the depths that it compares.
    /// Integers keep their bits here and in the border, and no arithmetic touches them.
    images: Vec<(Definition, Vec<Rgba>)>,
}

impl HostTexture {
    /// Waits for the levels that `sampled` shows.
    pub(super) fn read(
        recorder: &mut Recorder,
        contents: &Contents,
        sampled: &Sampled,
        mut parameters: SamplerParameters,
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
                let one = if storage.internal.is_integer() { f32::from_bits(1) } else { 1.0 };
                texels.iter_mut().for_each(|texel| *texel = swizzled(*texel, swizzle, [0.0, one]));
            }
            images.push((image.definition, texels));
        }
        let (mut border, mut size) =
            (sampled.value(SamplerField::BorderColor), sampled.value(SamplerField::Size).map(|side| side as u32));
        if images.iter().any(|(definition, _)| definition.format.is_integer()) {
            let high = sampled.value(SamplerField::BorderHigh);
            border = std::array::from_fn(|at| f32::from_bits((high[at] as u32) << 16 | border[at] as u32));
            (parameters.mag_filter, parameters.min_filter) = (Filter::Nearest, MinFilter::NearestMipmapNearest);
        }
        if target == TextureTarget::Buffer {
            size = [size[0] + size[1] * TextureTarget::BUFFER_ROW, 1, 1, 0];
        }
        Ok(Self { target, parameters, border, limits, size: [size[0], size[1], size[2]], images })
    }

    /// A texel, or the border colour outside the image.
    fn texel(&self, image: usize, place: [i32; 3]) -> Rgba {
        let (definition, texels) = &self.images[image];
        let index = (0..3).rev().try_fold(0, |index, axis| {
            let side = definition.size_with_border()[axis];
            let at = place[axis].saturating_add_unsigned(definition.margins[axis]);
            (0..side as i32).contains(&at).then(|| index * side as usize + at as usize)
        });
        index.map_or(self.border, |index| texels[index])
    }

    /// Filters one image as OpenGL 2.1 does in section 3.8.8.
    fn filter(
        &self,
        image: usize,
        coordinate: [f32; 3],
        offset: [i8; 3],
        filter: Filter,
        reference: Option<f32>,
    ) -> Vec4 {
        let (definition, _) = &self.images[image];
        let [columns, rows, slices] = std::array::from_fn(|axis| match definition.size[axis] as i32 {
            side if axis < self.target.filtered_axes() => {
                taps(coordinate[axis], offset[axis], side, self.parameters.wrap[axis], filter)
            }
            layers => [(((coordinate[axis] + 0.5) as i32).clamp(0, layers - 1), 0.5); 2],
        });
        if definition.format.is_integer() {
            return self.texel(image, [columns[0].0, rows[0].0, slices[0].0]).into();
        }
        let fetch = |place: [i32; 3]| {
            let (texel, [_, less, equal, greater]) = (self.texel(image, place), self.border);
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
    fn size(&self) -> [u32; 3] {
        self.size
    }

    fn fetch(&self, place: [i32; 3], level: i32) -> [u32; 4] {
        let row = TextureTarget::BUFFER_ROW as i32;
        let place = if self.target == TextureTarget::Buffer { [place[0] % row, place[0] / row, 0] } else { place };
        self.texel((level as usize).min(self.images.len() - 1), place).map(f32::to_bits)
    }

    fn sample(&self, coordinate: [f32; 3], offset: [i8; 3], detail: f32, reference: Option<f32>) -> [u32; 4] {
        let [bias, least, greatest, last_level] = self.limits;
        let detail = (detail + bias).max(least).min(greatest);
        let SamplerParameters { mag_filter, min_filter, .. } = self.parameters;
        let filter = if detail > 0.0 { min_filter.within_level() } else { mag_filter };
        let level = if min_filter.between_levels() == Some(Filter::Linear) { detail } else { (detail - 0.5).ceil() };
        let level = level.min(last_level);
        let (face, coordinate) = if self.target == TextureTarget::Cube { on_face(coordinate) } else { (0, coordinate) };
        let [first, second] = [level.floor(), level.ceil()].map(|level| {
            self.filter(level as usize * self.target.faces() as usize + face, coordinate, offset, filter, reference)
        });
        if level.fract() == 0.0 { first } else { first.lerp(second, level.fract()) }.to_array().map(f32::to_bits)
    }
}

/// An image with its border, with sRGB decoded if it is to be, and with depth as red.
fn read_texels(recorder: &mut Recorder, image: &Level, srgb: SrgbMode) -> Result<Vec<Rgba>> {
    let format = image.definition.format;
    let integers = match format.scalar_type() {
        ScalarType::Float => None,
        ScalarType::Signed => InternalFormat::known(gl::RGBA32I).exact_layout(),
        ScalarType::Unsigned => InternalFormat::known(gl::RGBA32UI).exact_layout(),
    };
    let layout = integers.unwrap_or(if format.base.is_color() { Layout::RGBA32F } else { Layout::DEPTH32F });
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
fn taps(coordinate: f32, offset: i8, side: i32, wrap: WrapMode, filter: Filter) -> [(i32, f32); 2] {
    let place = side as f32
        * match wrap {
            WrapMode::Clamp => coordinate.clamp(0.0, 1.0),
            WrapMode::MirrorClamp => coordinate.clamp(-1.0, 1.0),
            _ => coordinate,
        };
    let place = place + f32::from(offset);
    let place = if filter == Filter::Linear { place - 0.5 } else { place.floor() };
    let wrapped = |index: i32| match wrap {
        WrapMode::Repeat => index.rem_euclid(side),
        WrapMode::MirroredRepeat => index.rem_euclid(2 * side).min((-1 - index).rem_euclid(2 * side)),
        WrapMode::MirrorClampToBorder => index.max(!index).min(side),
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
