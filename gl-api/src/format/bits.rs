//! Texels as plain bits: what a buffer texture reads from its buffer, and `glCopyImageSubData` moves between formats.

use super::Channel::{Alpha, Blue, Green, Red};
use super::Precision::*;
use super::astc::Astc;
use super::etc::Etc;
use super::{BaseFormat, Channel, Compression, Content, Encoding, InternalFormat, Layout, Packing, Scalar, Storage};
use crate::gl;

/// The formats that are kept with more bits than their names say.
const ROUNDED_UP: [u32; 20] = [
    gl::R3_G3_B2,
    gl::RGB4,
    gl::RGB5,
    gl::RGB565,
    gl::RGB10,
    gl::RGB12,
    gl::RGBA2,
    gl::RGBA4,
    gl::RGB5_A1,
    gl::RGBA12,
    gl::ALPHA4,
    gl::ALPHA12,
    gl::LUMINANCE4,
    gl::LUMINANCE12,
    gl::INTENSITY4,
    gl::INTENSITY12,
    gl::LUMINANCE4_ALPHA4,
    gl::LUMINANCE6_ALPHA2,
    gl::LUMINANCE12_ALPHA4,
    gl::LUMINANCE12_ALPHA12,
];

impl InternalFormat {
    /// A texel just as the name describes it, for the uncompressed colours whose names do.
    pub fn exact_layout(&self) -> Option<Layout> {
        if !self.sized || !self.base.is_color() || self.compression().is_some() || ROUNDED_UP.contains(&self.name) {
            return None;
        }
        let channels: &[Channel] = match self.base {
            BaseFormat::Alpha => &[Alpha],
            BaseFormat::LuminanceAlpha => &[Red, Alpha],
            BaseFormat::Rg => &[Red, Green],
            BaseFormat::Rgb => &[Red, Green, Blue],
            BaseFormat::Rgba => &[Red, Green, Blue, Alpha],
            _ => &[Red],
        };
        let encoding = match self.precision {
            Unorm10 | Unsigned(10) => Encoding::Packed(Packing { widths: &[10, 10, 10, 2], reversed: true }),
            PackedFloat => Encoding::PackedFloat,
            SharedExponent => Encoding::SharedExponent,
            Unorm8 | Srgb8 | Unsigned(8) => Encoding::Scalars(Scalar::U8),
            Snorm8 | Signed(8) => Encoding::Scalars(Scalar::I8),
            Unorm16 | Unsigned(16) => Encoding::Scalars(Scalar::U16),
            Snorm16 | Signed(16) => Encoding::Scalars(Scalar::I16),
            Unorm24 | Unsigned(_) => Encoding::Scalars(Scalar::U32),
            Signed(_) => Encoding::Scalars(Scalar::I32),
            Float16 => Encoding::Scalars(Scalar::F16),
            Float32 => Encoding::Scalars(Scalar::F32),
        };
        Some(Layout { content: if self.is_integer() { Content::Integer } else { Content::Color }(channels), encoding })
    }

    /// The layout of a buffer texture's texels, if it can have this format (OpenGL 3.3, table 3.26).
    pub fn buffer_layout(&self) -> Option<Layout> {
        let is_listed = self.base != BaseFormat::Rgb && self.precision != Srgb8 && !self.is_signed_fixed();
        self.exact_layout().filter(|layout| is_listed && matches!(layout.encoding, Encoding::Scalars(_)))
    }

    /// Whether bits can be copied between the two (ARB_copy_image, section 4.3.3).
    pub fn copies_to(&self, other: &Self) -> bool {
        let texel_bytes = |format: &Self| {
            let is_modern =
                matches!(format.base, BaseFormat::Red | BaseFormat::Rg | BaseFormat::Rgb | BaseFormat::Rgba);
            format.exact_layout().filter(|_| is_modern).map(Layout::pixel_bytes)
        };
        match (self.compression(), other.compression()) {
            (Some(own), Some(others)) => (own.unsigned(), self.base) == (others.unsigned(), other.base),
            (Some(own), None) => texel_bytes(other) == Some(own.block_bytes()),
            (None, Some(_)) => other.copies_to(self),
            _ if !self.sized || !other.sized => self.matches(other),
            _ => self == other || texel_bytes(self).is_some_and(|bytes| Some(bytes) == texel_bytes(other)),
        }
    }
}

impl Compression {
    fn unsigned(self) -> Self {
        match self {
            Self::Channels { count, .. } => Self::Channels { count, signed: false },
            Self::Etc(Etc::Channels { count, .. }) => Self::Etc(Etc::Channels { count, signed: false }),
            Self::Astc(astc) => Self::Astc(Astc { is_srgb: false, ..astc }),
            _ => self,
        }
    }
}

impl Storage {
    /// Whether the device keeps the very bits that the format's name describes, though perhaps with padding.
    pub fn is_exact(self) -> bool {
        self.device.is_compressed()
            || self.internal.exact_layout().is_some_and(|exact| exact.encoding == self.layout().encoding)
    }
}
