//! How one pixel lies in memory, and the codecs between rows of such pixels and plain numbers.
//!
//! Client memory and device storage are described alike, so one set of codecs serves uploads and readbacks.

use super::component::{Component, Rgba, Scalar, with_type};
use super::small_float;
use crate::boundary::Scalar as _;

/// What the components that a pixel lacks read as.
const OPAQUE_BLACK: Rgba = [0.0, 0.0, 0.0, 1.0];

/// The meaning of one component of a colour pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    /// Read into red, green and blue alike; written from red.
    Luminance,
    /// Storage that the GL format has no use for. It may hold anything.
    Padding,
}

impl Channel {
    /// The index of the RGBA component that this channel is written from.
    pub fn component(self) -> usize {
        match self {
            Self::Red | Self::Luminance => 0,
            Self::Green => 1,
            Self::Blue => 2,
            Self::Alpha | Self::Padding => 3,
        }
    }

    /// Whether reading this channel sets the RGBA component at `index`.
    pub fn supplies(self, index: usize) -> bool {
        match self {
            Self::Luminance => index < 3,
            Self::Padding => false,
            _ => self.component() == index,
        }
    }
}

/// What a pixel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Color(&'static [Channel]),
    /// A colour whose numbers mean themselves. Their encoding says whether they have a sign.
    Integer(&'static [Channel]),
    ColorIndex,
    Depth,
    Stencil,
    DepthStencil,
}

impl Content {
    pub fn is_color(self) -> bool {
        matches!(self, Self::Color(_) | Self::Integer(_) | Self::ColorIndex)
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Integer(_))
    }

    pub fn has_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthStencil)
    }

    pub fn has_stencil(self) -> bool {
        matches!(self, Self::Stencil | Self::DepthStencil)
    }

    /// The colour channels in memory order; none for other content.
    pub fn channels(self) -> &'static [Channel] {
        match self {
            Self::Color(channels) | Self::Integer(channels) => channels,
            _ => &[],
        }
    }
}

/// Unsigned fields that share one machine word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    /// The width of each field, in component order.
    pub widths: &'static [u8],
    /// Whether the first component takes the lowest bits rather than the highest.
    pub reversed: bool,
}

impl Packing {
    fn bits(self) -> u32 {
        self.widths.iter().map(|&width| u32::from(width)).sum()
    }

    /// Each field's shift and largest value.
    pub(super) fn fields(self) -> [(u32, u32); 4] {
        let mut fields = [(0, 0); 4];
        let mut used = 0;
        for (field, width) in fields.iter_mut().zip(self.widths.iter().map(|&width| u32::from(width))) {
            *field = (if self.reversed { used } else { self.bits() - used - width }, (1 << width) - 1);
            used += width;
        }
        fields
    }
}

/// How a pixel's numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Scalars(Scalar),
    Packed(Packing),
    /// Unsigned floats of 11, 11 and 10 bits.
    PackedFloat,
    SharedExponent,
    /// Depth in the low 24 bits of a word, as Vulkan copies it.
    Depth24,
    /// Depth in the high 24 bits of a word and stencil in the low 8.
    Depth24Stencil8,
    /// A float depth, then a word with stencil in its low 8 bits.
    Depth32fStencil8,
    /// One bit a pixel. The codecs see such rows widened to a byte a pixel.
    Bitmap,
}

/// One pixel in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub content: Content,
    pub encoding: Encoding,
}

const DEPTH24_ONE: f64 = 0xff_ffff as f64;

impl Layout {
    pub const RGBA8: Self = Self::color(&[Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha], Scalar::U8);
    pub const RGBA32F: Self = Self { encoding: Encoding::Scalars(Scalar::F32), ..Self::RGBA8 };
    pub const DEPTH32F: Self = Self { content: Content::Depth, encoding: Encoding::Scalars(Scalar::F32) };
    pub const DEPTH32F_STENCIL8: Self = Self { content: Content::DepthStencil, encoding: Encoding::Depth32fStencil8 };
    pub const STENCIL8: Self = Self { content: Content::Stencil, encoding: Encoding::Scalars(Scalar::U8) };
    pub const RED8: Self = Self::color(&[Channel::Red], Scalar::U8);
    pub const INDEX8: Self = Self { content: Content::ColorIndex, ..Self::STENCIL8 };
    pub const BITMAP: Self = Self { content: Content::ColorIndex, encoding: Encoding::Bitmap };

    const fn color(channels: &'static [Channel], scalar: Scalar) -> Self {
        Self { content: Content::Color(channels), encoding: Encoding::Scalars(scalar) }
    }

    pub fn has_byte_channels(self) -> bool {
        matches!(self, Self { content: Content::Color(_), encoding: Encoding::Scalars(Scalar::U8) })
    }

    /// The size of the machine word that byte swapping and alignment act on.
    pub fn word_bytes(self) -> usize {
        match self.encoding {
            Encoding::Scalars(scalar) => scalar.bytes(),
            Encoding::Packed(packing) => packing.bits() as usize / 8,
            Encoding::Bitmap => 1,
            _ => 4,
        }
    }

    pub fn pixel_bytes(self) -> usize {
        match self.encoding {
            Encoding::Scalars(scalar) => scalar.bytes() * self.content.channels().len().max(1),
            Encoding::Depth32fStencil8 => 8,
            _ => self.word_bytes(),
        }
    }

    pub fn decode_colors(self, row: &[u8], colors: &mut [Rgba]) {
        let stride = self.pixel_bytes();
        match self.encoding {
            Encoding::PackedFloat => {
                return gather(row, stride, colors, |word, color| *color = small_float::from_packed(word));
            }
            Encoding::SharedExponent => {
                return gather(row, stride, colors, |word, color| *color = small_float::from_shared_exponent(word));
            }
            _ => colors.fill(OPAQUE_BLACK),
        }
        for (position, &channel) in self.content.channels().iter().enumerate() {
            if channel != Channel::Padding {
                self.decode_channel(row, position, channel.component(), colors);
            }
            if channel == Channel::Luminance {
                colors.iter_mut().for_each(|color| *color = [color[0], color[0], color[0], color[3]]);
            }
        }
    }

    /// Going channel by channel keeps every decision out of the loops over pixels.
    fn decode_channel(self, row: &[u8], position: usize, component: usize, colors: &mut [Rgba]) {
        let stride = self.pixel_bytes();
        match self.encoding {
            Encoding::Packed(packing) => {
                let (shift, max) = packing.fields()[position];
                for (pixel, color) in row.chunks_exact(stride).zip(colors) {
                    color[component] = (load_word(pixel) >> shift & max) as f32 / max as f32;
                }
            }
            Encoding::Scalars(scalar) => with_type!(scalar, |T| {
                let words = &row[position * size_of::<T>()..];
                gather(words, stride, colors, |word: T, color| color[component] = word.normalized());
            }),
            _ => {}
        }
    }

    pub fn encode_colors(self, colors: &[Rgba], row: &mut [u8]) {
        let (stride, channels) = (self.pixel_bytes(), self.content.channels());
        match self.encoding {
            Encoding::Scalars(scalar) => with_type!(scalar, |T| {
                for (position, component) in channels.iter().map(|channel| channel.component()).enumerate() {
                    scatter(colors, &mut row[position * size_of::<T>()..], stride, |color| {
                        T::quantize(color[component])
                    });
                }
            }),
            Encoding::Packed(packing) => {
                let fields = packing.fields();
                for (pixel, color) in row.chunks_exact_mut(stride).zip(colors) {
                    let word = channels.iter().zip(fields).fold(0, |word, (channel, (shift, max))| {
                        word | ((color[channel.component()].clamp(0.0, 1.0) * max as f32 + 0.5) as u32) << shift
                    });
                    store_word(word, pixel);
                }
            }
            Encoding::PackedFloat => scatter(colors, row, stride, |color| small_float::to_packed(*color)),
            _ => scatter(colors, row, stride, |color| small_float::to_shared_exponent(*color)),
        }
    }

    /// Depths are doubles so that 32-bit integers pass through unrounded.
    pub fn decode_depths(self, row: &[u8], depths: &mut [f64]) {
        #[inline(always)]
        fn each<T: bytemuck::Pod>(row: &[u8], depths: &mut [f64], decode: impl Fn(T) -> f64) {
            row.chunks_exact(size_of::<T>()).zip(depths).for_each(|(pixel, depth)| *depth = decode(load(pixel)));
        }
        match self.encoding {
            Encoding::Scalars(scalar) => with_type!(scalar, |T| each(row, depths, |it: T| it.to_f64() / T::FULL_SCALE)),
            Encoding::Depth24 => each(row, depths, |word: u32| f64::from(word & 0xff_ffff) / DEPTH24_ONE),
            Encoding::Depth24Stencil8 => each(row, depths, |word: u32| f64::from(word >> 8) / DEPTH24_ONE),
            _ => each(row, depths, |[depth, _]: [f32; 2]| depth.into()),
        }
    }

    /// Leaves the stencil bits of combined pixels as they are.
    pub fn encode_depths(self, depths: &[f64], row: &mut [u8]) {
        #[inline(always)]
        fn each(depths: &[f64], row: &mut [u8], stride: usize, encode: impl Fn(f64, &mut [u8])) {
            row.chunks_exact_mut(stride).zip(depths).for_each(|(pixel, &depth)| encode(depth, pixel));
        }
        // The sum has the nearest integer in its low bits.
        let fixed =
            |depth: f64| (depth.clamp(0.0, 1.0) * DEPTH24_ONE + (1u64 << 52) as f64).to_bits() as u32 & 0xff_ffff;
        match self.encoding {
            Encoding::Scalars(scalar) => with_type!(scalar, |T| {
                each(depths, row, size_of::<T>(), |depth, pixel| store(T::nearest(depth * T::FULL_SCALE), pixel))
            }),
            Encoding::Depth24 => each(depths, row, 4, |depth, pixel| store(fixed(depth), pixel)),
            Encoding::Depth24Stencil8 => {
                each(depths, row, 4, |depth, pixel| store(fixed(depth) << 8 | load::<u32>(pixel) & 0xff, pixel));
            }
            _ => each(depths, row, 8, |depth, pixel| store(depth as f32, pixel)),
        }
    }

    /// Reads colour or stencil indices.
    pub fn decode_indices(self, row: &[u8], indices: &mut [u32]) {
        for (pixel, index) in row.chunks_exact(self.pixel_bytes()).zip(indices) {
            *index = match self.encoding {
                Encoding::Scalars(scalar) => with_type!(scalar, |T| load::<T>(pixel).to_f64() as i64 as u32),
                Encoding::Bitmap => pixel[0].into(),
                _ => load::<u32>(&pixel[pixel.len() - 4..]) & 0xff,
            };
        }
    }

    /// Leaves the depth bits of combined pixels as they are.
    pub fn encode_indices(self, indices: &[u32], row: &mut [u8]) {
        for (pixel, &index) in row.chunks_exact_mut(self.pixel_bytes()).zip(indices) {
            match self.encoding {
                Encoding::Scalars(scalar) => with_type!(scalar, |T| store(T::from_index(index), pixel)),
                Encoding::Bitmap => pixel[0] = index as u8 & 1,
                Encoding::Depth24Stencil8 => store(load::<u32>(pixel) & !0xff | index & 0xff, pixel),
                _ => store(index & 0xff, &mut pixel[4..]),
            }
        }
    }
}

/// Visits the `T` at the start of each `stride` bytes, along with its colour.
#[inline(always)]
fn gather<T: bytemuck::Pod>(bytes: &[u8], stride: usize, colors: &mut [Rgba], visit: impl Fn(T, &mut Rgba)) {
    for (pixel, color) in bytes.chunks(stride).zip(colors) {
        visit(load(pixel), color);
    }
}

#[inline(always)]
fn scatter<T: bytemuck::Pod>(colors: &[Rgba], bytes: &mut [u8], stride: usize, encode: impl Fn(&Rgba) -> T) {
    for (pixel, color) in bytes.chunks_mut(stride).zip(colors) {
        store(encode(color), pixel);
    }
}

#[inline]
fn load<T: bytemuck::Pod>(bytes: &[u8]) -> T {
    bytemuck::pod_read_unaligned(&bytes[..size_of::<T>()])
}

#[inline]
fn store<T: bytemuck::Pod>(value: T, bytes: &mut [u8]) {
    bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
}

pub(super) fn load_word(bytes: &[u8]) -> u32 {
    match bytes.len() {
        1 => bytes[0].into(),
        2 => load::<u16>(bytes).into(),
        _ => load(bytes),
    }
}

pub(super) fn store_word(word: u32, bytes: &mut [u8]) {
    match bytes.len() {
        1 => bytes[0] = word as u8,
        2 => store(word as u16, bytes),
        _ => store(word, bytes),
    }
}
