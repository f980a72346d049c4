//! Which device format holds an internal format, and where its components then lie.

use vk_backend::{Capabilities, Format, FormatUses, Swizzle};

use super::Channel::{Alpha, Blue, Green, Padding, Red};
use super::etc::Etc;
use super::{BaseFormat, Channel, Compression, Content, Encoding, InternalFormat, Layout, Packing, Precision, Scalar};

impl InternalFormat {
    /// The smallest device format from which this one can be sampled.
    pub fn sampled_format(&self, device: &Capabilities) -> Format {
        let wanted = if self.is_blended() { FormatUses::FILTER } else { FormatUses::ATTACH };
        let candidates = self.block_format().into_iter().chain(self.texel_formats(self.channel_count()));
        first_supported(candidates, wanted, device)
    }

    /// The device format in which this one can be drawn to, if any. Alpha must then lie in the fourth channel.
    pub fn rendered_format(&self, device: &Capabilities) -> Option<Format> {
        if self.compression().is_some() || self.precision == Precision::SharedExponent {
            return None;
        }
        let has_alpha = matches!(self.base, BaseFormat::Alpha | BaseFormat::LuminanceAlpha);
        let candidates = self.texel_formats(if has_alpha { 4 } else { self.channel_count() });
        let wanted = if self.is_blended() { FormatUses::FILTER | FormatUses::BLEND } else { FormatUses::empty() };
        let format = first_supported(candidates, wanted | FormatUses::ATTACH, device);
        // Floats that stand in for signed fixed point would not clamp what is blended.
        let is_faithful = !self.is_signed_fixed() || format.info().encoding == vk_backend::Encoding::Snorm;
        (is_faithful && device.format(format).uses.contains(FormatUses::ATTACH)).then_some(format)
    }

    /// Whether the device can draw into a texture of this format as it is, and so copy to it and filter its mipmaps.
    pub fn is_drawable(&self, device: &Capabilities) -> bool {
        self.compression().is_none() && device.format(self.sampled_format(device)).uses.contains(FormatUses::ATTACH)
    }

    /// The resolution of a texture of this format. Decoding its blocks adds none.
    pub fn texture_bits(&'static self, device: &Capabilities) -> Bits {
        Storage { internal: self, device: self.block_format().unwrap_or_else(|| self.sampled_format(device)) }.bits()
    }

    /// Whether its values are colours that can be filtered and blended.
    fn is_blended(&self) -> bool {
        self.base.is_color() && !self.is_integer()
    }

    fn channel_count(&self) -> usize {
        match self.base {
            BaseFormat::Rgb | BaseFormat::Rgba => 4,
            BaseFormat::Rg | BaseFormat::LuminanceAlpha => 2,
            _ => 1,
        }
    }

    /// The uncompressed formats of at least `channels` channels, best first. Vulkan guarantees the last one.
    fn texel_formats(&self, channels: usize) -> impl Iterator<Item = Format> {
        use Format::*;
        let by_count = |formats: [Format; 3]| formats[channels / 2];
        let half = by_count([R16F, Rg16F, Rgba16F]);
        let float = by_count([R32F, Rg32F, Rgba32F]);
        let formats = match (self.base, self.precision) {
            (BaseFormat::Depth, Precision::Unorm16) => [D16; 3],
            (BaseFormat::Depth, Precision::Float32) => [D32F, D24, D16],
            (BaseFormat::Depth, _) => [D24, D32F, D16],
            (BaseFormat::DepthStencil, Precision::Float32) => [D32FS8, D24S8, D24S8],
            (BaseFormat::DepthStencil | BaseFormat::Stencil, _) => [D24S8, D32FS8, D32FS8],
            (_, Precision::Unorm8) => [by_count([R8, Rg8, Rgba8]); 3],
            (_, Precision::Snorm8) => [by_count([R8Snorm, Rg8Snorm, Rgba8Snorm]); 3],
            (_, Precision::Srgb8) => [Rgba8Srgb; 3],
            (_, Precision::Unorm10) => [A2B10G10R10; 3],
            (_, Precision::Unorm16 | Precision::Unorm24) => [by_count([R16, Rg16, Rgba16]), float, half],
            (_, Precision::Snorm16) => [by_count([R16Snorm, Rg16Snorm, Rgba16Snorm]), float, half],
            (_, Precision::Float16) => [half; 3],
            (_, Precision::Float32) => [float, half, half],
            (_, Precision::PackedFloat) => [B10G11R11F, half, half],
            (_, Precision::SharedExponent) => [E5B9G9R9F; 3],
            (_, Precision::Signed(8)) => [by_count([R8I, Rg8I, Rgba8I]); 3],
            (_, Precision::Signed(16)) => [by_count([R16I, Rg16I, Rgba16I]); 3],
            (_, Precision::Signed(_)) => [by_count([R32I, Rg32I, Rgba32I]); 3],
            (_, Precision::Unsigned(8)) => [by_count([R8U, Rg8U, Rgba8U]); 3],
            (_, Precision::Unsigned(10)) => [A2B10G10R10U; 3],
            (_, Precision::Unsigned(16)) => [by_count([R16U, Rg16U, Rgba16U]); 3],
            (_, Precision::Unsigned(_)) => [by_count([R32U, Rg32U, Rgba32U]); 3],
        };
        formats.into_iter()
    }

    fn block_format(&self) -> Option<Format> {
        use Format::*;
        let [plain, variant] = match self.compression()? {
            Compression::Dxt1 => [Bc1Rgb, Bc1RgbSrgb],
            Compression::Dxt1Alpha => [Bc1Rgba, Bc1RgbaSrgb],
            Compression::Dxt3 => [Bc2, Bc2Srgb],
            Compression::Dxt5 => [Bc3, Bc3Srgb],
            Compression::Channels { count: 1, .. } => [Bc4, Bc4Snorm],
            Compression::Channels { .. } => [Bc5, Bc5Snorm],
            Compression::Etc(Etc::Opaque) => [Etc2Rgb, Etc2RgbSrgb],
            Compression::Etc(Etc::Punched) => [Etc2RgbA1, Etc2RgbA1Srgb],
            Compression::Etc(Etc::Alpha) => [Etc2Rgba, Etc2RgbaSrgb],
            Compression::Etc(Etc::Channels { count: 1, .. }) => [EacR, EacRSnorm],
            Compression::Etc(Etc::Channels { .. }) => [EacRg, EacRgSnorm],
            Compression::Astc(astc) => return Format::astc(astc.size, astc.is_srgb),
        };
        Some(if matches!(self.precision, Precision::Unorm8 | Precision::Unorm16) { plain } else { variant })
    }
}

fn first_supported(candidates: impl Iterator<Item = Format>, wanted: FormatUses, device: &Capabilities) -> Format {
    let supported = |format| device.format(format).uses.contains(wanted);
    candidates.reduce(|best, next| if supported(best) { best } else { next }).expect("every format has candidates")
}

/// An internal format as it lies in an image of the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    pub internal: &'static InternalFormat,
    pub device: Format,
}

impl Storage {
    /// The layout of the colour or depth values, after any decompression.
    pub fn layout(self) -> Layout {
        let color = if self.internal.is_integer() { Content::Integer } else { Content::Color }(self.channels());
        let info = self.device.info();
        let (content, encoding) = match self.device {
            Format::D16 => (Content::Depth, Encoding::Scalars(Scalar::U16)),
            Format::D24 | Format::D24S8 => (Content::Depth, Encoding::Depth24),
            Format::D32F | Format::D32FS8 => return Layout::DEPTH32F,
            Format::A2B10G10R10 | Format::A2B10G10R10U => {
                (color, Encoding::Packed(Packing { widths: &[10, 10, 10, 2], reversed: true }))
            }
            Format::B10G11R11F => (color, Encoding::PackedFloat),
            Format::E5B9G9R9F => (color, Encoding::SharedExponent),
            _ => match (info.encoding, info.color_bits[0]) {
                (vk_backend::Encoding::Float, 16) => (color, Encoding::Scalars(Scalar::F16)),
                (vk_backend::Encoding::Float, _) => (color, Encoding::Scalars(Scalar::F32)),
                (vk_backend::Encoding::Sint, 32) => (color, Encoding::Scalars(Scalar::I32)),
                (vk_backend::Encoding::Snorm | vk_backend::Encoding::Sint, 16) => {
                    (color, Encoding::Scalars(Scalar::I16))
                }
                (vk_backend::Encoding::Snorm | vk_backend::Encoding::Sint, _) => (color, Encoding::Scalars(Scalar::I8)),
                (_, 32) => (color, Encoding::Scalars(Scalar::U32)),
                (_, 16) => (color, Encoding::Scalars(Scalar::U16)),
                _ => (color, Encoding::Scalars(Scalar::U8)),
            },
        };
        Layout { content, encoding }
    }

    /// Whether the device format has fewer than three channels, so that alpha is not in its usual place.
    fn is_narrow(self) -> bool {
        self.device.info().color_bits[2] == 0
    }

    /// What each channel in memory holds. Luminance and intensity are kept as red, which is how they read back.
    fn channels(self) -> &'static [Channel] {
        let bgra = self.device.linear() == Format::Bgra8;
        match (self.internal.base, self.is_narrow()) {
            (BaseFormat::Rgba, _) if bgra => &[Blue, Green, Red, Alpha],
            (BaseFormat::Rgb, _) if bgra => &[Blue, Green, Red, Padding],
            (BaseFormat::Rgba, _) => &[Red, Green, Blue, Alpha],
            (BaseFormat::Rgb, _) => &[Red, Green, Blue, Padding],
            (BaseFormat::Rg, _) => &[Red, Green],
            (BaseFormat::Alpha, true) => &[Alpha],
            (BaseFormat::Alpha, false) => &[Padding, Padding, Padding, Alpha],
            (BaseFormat::LuminanceAlpha, true) => &[Red, Alpha],
            (BaseFormat::LuminanceAlpha, false) => &[Red, Padding, Padding, Alpha],
            (_, true) => &[Red],
            (_, false) => &[Red, Padding, Padding, Padding],
        }
    }

    /// The device channels that a shader sees as red, green, blue and alpha. Depth is seen as a `depth_mode` format.
    pub fn sampled_swizzle(self, depth_mode: BaseFormat) -> [Swizzle; 4] {
        use Swizzle::{A, B, G, One, R, Zero};
        match if self.internal.base.is_color() { self.internal.base } else { depth_mode } {
            BaseFormat::Alpha => [Zero, Zero, Zero, if self.is_narrow() { R } else { A }],
            BaseFormat::LuminanceAlpha => [R, R, R, if self.is_narrow() { G } else { A }],
            BaseFormat::Luminance => [R, R, R, One],
            BaseFormat::Intensity => [R; 4],
            BaseFormat::Rgb => [R, G, B, One],
            BaseFormat::Rgba => [R, G, B, A],
            BaseFormat::Rg => [R, G, Zero, One],
            _ => [R, Zero, Zero, One],
        }
    }

    /// The channels to copy to each channel of `destination`. Those that it ignores stay in place, so that most
    /// copies need no swizzle.
    pub fn copied_swizzle(self, destination: Self) -> [Swizzle; 4] {
        let arranged = destination.arrange(self.sampled_swizzle(BaseFormat::Red));
        let used = destination.sampled_swizzle(BaseFormat::Red);
        std::array::from_fn(|index| match Swizzle::IDENTITY[index] {
            channel if used.contains(&channel) => arranged[index],
            channel => channel,
        })
    }

    /// Moves the parts of an RGBA quantity to the device channels that keep them.
    pub fn arrange<T: Copy>(self, [red, green, blue, alpha]: [T; 4]) -> [T; 4] {
        match (self.internal.base, self.is_narrow()) {
            (BaseFormat::Alpha, true) => [alpha, green, blue, alpha],
            (BaseFormat::LuminanceAlpha, true) => [red, alpha, blue, alpha],
            _ => [red, green, blue, alpha],
        }
    }

    /// The resolution of each component that the base format has.
    pub fn bits(self) -> Bits {
        let info = self.device.info();
        let [red, green, blue, alpha] = info.color_bits;
        let none = Bits::default();
        // Floats that stand in for fixed point resolve no more than it does near 1.
        let depth = if self.internal.is_float() { info.depth_bits } else { info.depth_bits.min(24) };
        let alpha_beside_red = if self.is_narrow() { red } else { alpha };
        match self.internal.base {
            BaseFormat::Alpha => Bits { color: [0, 0, 0, alpha_beside_red], ..none },
            BaseFormat::Luminance => Bits { luminance: red, ..none },
            BaseFormat::LuminanceAlpha => Bits { luminance: red, color: [0, 0, 0, alpha_beside_red], ..none },
            BaseFormat::Intensity => Bits { intensity: red, ..none },
            BaseFormat::Red | BaseFormat::Rg | BaseFormat::Rgba => Bits { color: info.color_bits, ..none },
            BaseFormat::Rgb => Bits { color: [red, green, blue, 0], ..none },
            BaseFormat::Depth => Bits { depth, ..none },
            BaseFormat::DepthStencil => Bits { depth, stencil: info.stencil_bits, ..none },
            BaseFormat::Stencil => Bits { stencil: info.stencil_bits, ..none },
        }
    }
}

/// What `channels` look like through a swizzle.
pub fn swizzled<T: Copy>(channels: [T; 4], swizzle: [Swizzle; 4], [zero, one]: [T; 2]) -> [T; 4] {
    swizzle.map(|pick| match pick {
        Swizzle::Zero => zero,
        Swizzle::One => one,
        Swizzle::R => channels[0],
        Swizzle::G => channels[1],
        Swizzle::B => channels[2],
        Swizzle::A => channels[3],
    })
}

/// What the `_SIZE` and `_BITS` queries report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub color: [u8; 4],
    pub luminance: u8,
    pub intensity: u8,
    pub depth: u8,
    pub stencil: u8,
}

impl Bits {
    /// The colour bits of a framebuffer attachment, whose luminance or intensity takes the fragment's red.
    pub fn rendered(self) -> [u8; 4] {
        let [red, green, blue, alpha] = self.color;
        [red.max(self.luminance).max(self.intensity), green, blue, alpha.max(self.intensity)]
    }

    /// The sizes that queries about an attachment report, in the order of their enums.
    pub fn attachment_sizes(self) -> [u8; 6] {
        let [red, green, blue, alpha] = self.rendered();
        [red, green, blue, alpha, self.depth, self.stencil]
    }
}
