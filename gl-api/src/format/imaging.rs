//! The arithmetic of ARB_imaging (OpenGL 2.1, sections 3.6.3 and 3.6.5), on images of floats.

use glam::Vec4;

use super::{BaseFormat, Content, Conversion, Encoding, Extent, InternalFormat, Layout, Pixels, Rgba, Scalar};
use crate::error::Result;
use crate::{fallible, gl};

/// The scale, then the bias.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScaleAndBias(pub [Rgba; 2]);

impl Default for ScaleAndBias {
    fn default() -> Self {
        Self([[1.0; 4], [0.0; 4]])
    }
}

impl ScaleAndBias {
    pub fn apply(self, colors: &mut [Vec4]) {
        let [scale, bias] = self.0.map(Vec4::from);
        colors.iter_mut().for_each(|color| *color = *color * scale + bias);
    }
}

/// Colours by rows, with nothing between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Colors {
    pub size: Extent,
    pub values: Vec<Vec4>,
}

impl Colors {
    pub fn black(size: Extent) -> Result<Self> {
        let count = size.iter().fold(1usize, |count, &side| count.saturating_mul(side as usize));
        Ok(Self { size, values: fallible::collect(std::iter::repeat_n(Vec4::ZERO, count))? })
    }

    pub fn of(pixels: Pixels<&[u8]>, conversion: Conversion) -> Result<Self> {
        let mut colors = Self::black(pixels.size())?;
        conversion.run(pixels, colors.pixels_mut());
        Ok(colors)
    }

    pub fn pixels(&self) -> Pixels<&[u8]> {
        Pixels::tight(bytemuck::cast_slice(&self.values), Layout::RGBA32F, self.size)
    }

    pub fn pixels_mut(&mut self) -> Pixels<&mut [u8]> {
        Pixels::tight(bytemuck::cast_slice_mut(&mut self.values), Layout::RGBA32F, self.size)
    }

    pub fn clamp(&mut self) {
        self.values.iter_mut().for_each(|color| *color = color.clamp(Vec4::ZERO, Vec4::ONE));
    }
}

/// A colour table, a palette or a filter. Luminance and intensity are in red, and what its format lacks is zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub format: &'static InternalFormat,
    pub colors: Colors,
}

impl Default for Table {
    fn default() -> Self {
        Self { format: InternalFormat::known(gl::RGBA), colors: Colors::default() }
    }
}

/// For red, green, blue and alpha, the lane of a table's entry that applies to it, if any does.
fn lanes(base: BaseFormat) -> [Option<usize>; 4] {
    let (red, alpha) = (Some(0), Some(3));
    match base {
        BaseFormat::Alpha => [None, None, None, alpha],
        BaseFormat::Luminance => [red, red, red, None],
        BaseFormat::LuminanceAlpha => [red, red, red, alpha],
        BaseFormat::Intensity => [red; 4],
        BaseFormat::Rgb => [red, Some(1), Some(2), None],
        _ => [red, Some(1), Some(2), alpha],
    }
}

/// `color` with zero in the lanes that a table of this format lacks.
pub fn kept(base: BaseFormat, color: Vec4) -> Vec4 {
    Vec4::from(std::array::from_fn(|lane| if lanes(base)[lane] == Some(lane) { color[lane] } else { 0.0 }))
}

impl Table {
    pub fn new(format: &'static InternalFormat, mut colors: Colors) -> Self {
        colors.values.iter_mut().for_each(|color| *color = kept(format.base, *color));
        Self { format, colors }
    }

    pub fn is_empty(&self) -> bool {
        self.colors.values.is_empty()
    }

    /// An entry as red, green, blue and alpha, with those of `missing` where the format has nothing to say.
    pub fn spread(&self, entry: Vec4, missing: Vec4) -> Vec4 {
        let lanes = lanes(self.format.base);
        Vec4::from(std::array::from_fn(|channel| lanes[channel].map_or(missing[channel], |lane| entry[lane])))
    }

    /// Replaces each channel that the format has by the entry that the channel's own value chooses.
    pub fn look_up(&self, colors: &mut [Vec4]) {
        let entries = &self.colors.values;
        for (channel, lane) in lanes(self.format.base).into_iter().enumerate().filter(|_| !self.is_empty()) {
            let Some(lane) = lane else { continue };
            colors.iter_mut().for_each(|color| color[channel] = entries[place(color[channel], entries.len())][lane]);
        }
    }

    /// Filters `source`, which shrinks so that the filter stays inside it. Channels that the format lacks come from the
    /// pixel under the filter's centre.
    pub fn convolve(&self, source: &Colors) -> Result<Colors> {
        let mut result = Colors::black(Border::Reduce.size_after(source.size, self.colors.size))?;
        let [width, stride, columns, rows] =
            [result.size[0], source.size[0], self.colors.size[0], self.colors.size[1]].map(|side| side as usize);
        let centre = rows / 2 * columns + columns / 2;
        let weight = |(at, &entry)| self.spread(entry, if at == centre { Vec4::ONE } else { Vec4::ZERO });
        let weights = Vec::from_iter(self.colors.values.iter().enumerate().map(weight));
        for (y, row) in result.values.chunks_mut(width.max(1)).enumerate() {
            for (at, &weight) in weights.iter().enumerate() {
                let under = &source.values[(y + at / columns) * stride + at % columns..];
                row.iter_mut().zip(under).for_each(|(sum, &color)| *sum += color * weight);
            }
        }
        Ok(result)
    }
}

/// The nearest of `length` entries that span 0 to 1.
fn place(value: f32, length: usize) -> usize {
    (value.clamp(0.0, 1.0) * (length - 1) as f32 + 0.5) as usize
}

/// What a filter finds beyond the edges of an image.
#[derive(Clone, Copy, PartialEq)]
pub enum Border {
    /// Nothing: the image shrinks so that the filter stays inside.
    Reduce,
    Constant(Vec4),
    Replicate,
}

impl Border {
    /// `image` with as much border around it as a filter of this size takes away again.
    pub fn surround(self, image: Colors, filter: Extent) -> Result<Colors> {
        if self == Self::Reduce || image.values.is_empty() {
            return Ok(image);
        }
        let mut whole = Colors::black(std::array::from_fn(|axis| image.size[axis] + filter[axis] - 1))?;
        let ([width, height, _], [left, below, _]) =
            (image.size.map(|it| it as usize), filter.map(|it| it as usize / 2));
        for (y, row) in whole.values.chunks_mut(whole.size[0] as usize).enumerate() {
            let nearest = &image.values[y.saturating_sub(below).min(height - 1) * width..][..width];
            let (before, after) = match self {
                Self::Constant(color) if !(below..below + height).contains(&y) => {
                    row.fill(color);
                    continue;
                }
                Self::Constant(color) => (color, color),
                _ => (nearest[0], nearest[width - 1]),
            };
            row[..left].fill(before);
            row[left..left + width].copy_from_slice(nearest);
            row[left + width..].fill(after);
        }
        Ok(whole)
    }

    pub fn size_after(self, image: Extent, filter: Extent) -> Extent {
        if self == Self::Reduce {
            std::array::from_fn(|axis| (image[axis] + 1).saturating_sub(filter[axis]))
        } else {
            image
        }
    }
}

/// Counts each channel in the bin that its value chooses.
pub fn count(bins: &mut [[u32; 4]], colors: &[Vec4]) {
    for color in colors.iter().take(if bins.is_empty() { 0 } else { usize::MAX }) {
        for channel in 0..4 {
            let count = &mut bins[place(color[channel], bins.len())][channel];
            *count = count.saturating_add(1);
        }
    }
}

/// Writes the counts that a histogram of this format has. They are not scaled, and stop at the most that the type holds.
pub fn write_counts(bins: &[[u32; 4]], base: BaseFormat, mut out: Pixels<&mut [u8]>) {
    let (layout, has) = (out.layout(), kept(base, Vec4::ONE));
    let counts = bins.iter().map(|bin| std::array::from_fn(|lane| i64::from(bin[lane]) * has[lane] as i64));
    out.write_row(0, &mut Vec::new(), |row| match layout.encoding {
        Encoding::Scalars(Scalar::F16 | Scalar::F32) | Encoding::PackedFloat | Encoding::SharedExponent => {
            layout.encode_colors(&Vec::from_iter(counts.map(|bin: [i64; 4]| bin.map(|count| count as f32))), row);
        }
        _ => Layout { content: Content::Integer(layout.content.channels()), ..layout }
            .encode_integers(&Vec::from_iter(counts), row),
    });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Whole numbers, whose sums are exact in any order.
    fn image() -> impl Strategy<Value = Colors> {
        (1..6u32, 1..6u32, any::<[i8; 25]>()).prop_map(|(width, height, values)| Colors {
            size: [width, height, 1],
            values: values[..(width * height) as usize].iter().map(|&value| Vec4::splat(value.into())).collect(),
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn convolution_with_a_border_is_the_specified_sum(source in image(), weights in image(), replicates: bool) {
            let [[width, height, _], [columns, rows, _]] = [source.size, weights.size].map(|it| it.map(|it| it as i32));
            let pixel = |x: i32, y: i32| {
                let [column, row] = [x.clamp(0, width - 1), y.clamp(0, height - 1)];
                if replicates || [column, row] == [x, y] { source.values[(row * width + column) as usize] } else { Vec4::W }
            };
            let sum = |at: i32| {
                let [x, y] = [at % width - columns / 2, at / width - rows / 2];
                (0..).zip(&weights.values).map(|(tap, &it)| it * pixel(x + tap % columns, y + tap / columns)).sum()
            };
            let border = if replicates { Border::Replicate } else { Border::Constant(Vec4::W) };
            let filter = Table { colors: weights.clone(), ..Table::default() };
            let filtered = filter.convolve(&border.surround(source.clone(), weights.size).unwrap()).unwrap();
            prop_assert_eq!(filtered.values, (0..width * height).map(sum).collect::<Vec<Vec4>>());
        }
    }
}
