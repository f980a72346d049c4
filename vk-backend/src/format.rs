//! Texel and vertex formats, each declared once.

use ash::vk;
use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// The parts of a texel.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Aspects: u8 {
        /// Red, green, blue and alpha.
        const COLOR = 1;
        /// Depth.
        const DEPTH = 2;
        /// Stencil.
        const STENCIL = 4;
    }
}

impl Aspects {
    pub(crate) fn to_vk(self) -> vk::ImageAspectFlags {
        vk::ImageAspectFlags::from_raw(self.bits().into())
    }
}

/// How a format's colour or depth values are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Fixed point, 0 to 1.
    Unorm,
    /// Fixed point, -1 to 1.
    Snorm,
    /// Fixed point on the sRGB curve.
    Srgb,
    /// Floating point.
    Float,
    /// Signed integers, which shaders see as they are.
    Sint,
    /// Unsigned integers, which shaders see as they are.
    Uint,
}

/// What a shader reads from a texel and writes to it. Nothing converts from one to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    /// Floats, which fixed-point formats give too.
    Float,
    /// Signed integers.
    Signed,
    /// Unsigned integers.
    Unsigned,
}

/// Red, green, blue and alpha, in one of the types of [`ScalarType`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Color {
    /// For floating-point and fixed-point formats.
    Float([f32; 4]),
    /// For formats of signed integers.
    Signed([i32; 4]),
    /// For formats of unsigned integers.
    Unsigned([u32; 4]),
}

impl Color {
    /// The type of its components.
    pub fn scalar_type(self) -> ScalarType {
        match self {
            Self::Float(_) => ScalarType::Float,
            Self::Signed(_) => ScalarType::Signed,
            Self::Unsigned(_) => ScalarType::Unsigned,
        }
    }

    /// Its bits, with integers clamped to what `format` holds. Vulkan leaves those out of range undefined.
    pub(crate) fn bits_for(self, format: Format) -> [u32; 4] {
        let largest = format.largest_integers();
        std::array::from_fn(|index| match self {
            Self::Float(values) => values[index].to_bits(),
            Self::Signed(values) => values[index].clamp(!largest[index] as i32, largest[index] as i32) as u32,
            Self::Unsigned(values) => values[index].min(largest[index]),
        })
    }
}

/// One row of the format table.
#[derive(Clone, Copy, Debug)]
pub struct FormatInfo {
    /// Bytes in a texel, or in a block if compressed. See [`Format::transfer_size`] for depth and stencil.
    pub bytes: u8,
    /// The width and height of a block: 1 unless compressed.
    pub block: [u8; 2],
    /// Bits of red, green, blue and alpha; nominal if compressed.
    pub color_bits: [u8; 4],
    /// Bits of depth.
    pub depth_bits: u8,
    /// Bits of stencil.
    pub stencil_bits: u8,
    /// How values are stored.
    pub encoding: Encoding,
    vk: vk::Format,
}

macro_rules! formats {
    ($($name:ident = $vk:ident, $bytes:literal / $width:literal $(x $height:literal)?, $color:expr, $depth:literal + $stencil:literal,
       $encoding:ident;)*) => {
        /// A texel format. Packed formats name their fields from the most significant bit, others in memory order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Format {
            $(#[doc = concat!("`VK_FORMAT_", stringify!($vk), "`.")] $name,)*
        }

        impl Format {
            /// Every format, in declaration order.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        const TABLE: &[FormatInfo] = &[$(FormatInfo {
            bytes: $bytes,
            block: [$width, [$($height,)? $width][0]],
            color_bits: $color,
            depth_bits: $depth,
            stencil_bits: $stencil,
            encoding: Encoding::$encoding,
            vk: vk::Format::$vk,
        }),*];
    };
}

formats! {
    // name      Vulkan format               bytes/block  colour bits    depth+stencil
    R8         = R8_UNORM,                    1 / 1, [8, 0, 0, 0],        0 + 0, Unorm;
    Rg8        = R8G8_UNORM,                  2 / 1, [8, 8, 0, 0],        0 + 0, Unorm;
    Rgba8      = R8G8B8A8_UNORM,              4 / 1, [8, 8, 8, 8],        0 + 0, Unorm;
    Bgra8      = B8G8R8A8_UNORM,              4 / 1, [8, 8, 8, 8],        0 + 0, Unorm;
    Rgba8Srgb  = R8G8B8A8_SRGB,               4 / 1, [8, 8, 8, 8],        0 + 0, Srgb;
    Bgra8Srgb  = B8G8R8A8_SRGB,               4 / 1, [8, 8, 8, 8],        0 + 0, Srgb;
    // For windows: plain bytes to presenting and resolving, and sRGB to a view that asks for conversion.
    Bgra8Either = B8G8R8A8_UNORM,             4 / 1, [8, 8, 8, 8],        0 + 0, Unorm;
    R16        = R16_UNORM,                   2 / 1, [16, 0, 0, 0],       0 + 0, Unorm;
    Rg16       = R16G16_UNORM,                4 / 1, [16, 16, 0, 0],      0 + 0, Unorm;
    Rgba16     = R16G16B16A16_UNORM,          8 / 1, [16, 16, 16, 16],    0 + 0, Unorm;
    R8Snorm    = R8_SNORM,                    1 / 1, [8, 0, 0, 0],        0 + 0, Snorm;
    Rg8Snorm   = R8G8_SNORM,                  2 / 1, [8, 8, 0, 0],        0 + 0, Snorm;
    Rgba8Snorm = R8G8B8A8_SNORM,              4 / 1, [8, 8, 8, 8],        0 + 0, Snorm;
    R16Snorm   = R16_SNORM,                   2 / 1, [16, 0, 0, 0],       0 + 0, Snorm;
    Rg16Snorm  = R16G16_SNORM,                4 / 1, [16, 16, 0, 0],      0 + 0, Snorm;
    Rgba16Snorm = R16G16B16A16_SNORM,         8 / 1, [16, 16, 16, 16],    0 + 0, Snorm;
    A2B10G10R10 = A2B10G10R10_UNORM_PACK32,   4 / 1, [10, 10, 10, 2],     0 + 0, Unorm;
    R16F       = R16_SFLOAT,                  2 / 1, [16, 0, 0, 0],       0 + 0, Float;
    Rg16F      = R16G16_SFLOAT,               4 / 1, [16, 16, 0, 0],      0 + 0, Float;
    Rgba16F    = R16G16B16A16_SFLOAT,         8 / 1, [16, 16, 16, 16],    0 + 0, Float;
    R32F       = R32_SFLOAT,                  4 / 1, [32, 0, 0, 0],       0 + 0, Float;
    Rg32F      = R32G32_SFLOAT,               8 / 1, [32, 32, 0, 0],      0 + 0, Float;
    Rgba32F    = R32G32B32A32_SFLOAT,        16 / 1, [32, 32, 32, 32],    0 + 0, Float;
    B10G11R11F = B10G11R11_UFLOAT_PACK32,     4 / 1, [11, 11, 10, 0],     0 + 0, Float;
    E5B9G9R9F  = E5B9G9R9_UFLOAT_PACK32,      4 / 1, [9, 9, 9, 0],        0 + 0, Float;
    R8I        = R8_SINT,                    1 / 1, [8, 0, 0, 0],        0 + 0, Sint;
    Rg8I       = R8G8_SINT,                  2 / 1, [8, 8, 0, 0],        0 + 0, Sint;
    Rgba8I     = R8G8B8A8_SINT,              4 / 1, [8, 8, 8, 8],        0 + 0, Sint;
    R8U        = R8_UINT,                    1 / 1, [8, 0, 0, 0],        0 + 0, Uint;
    Rg8U       = R8G8_UINT,                  2 / 1, [8, 8, 0, 0],        0 + 0, Uint;
    Rgba8U     = R8G8B8A8_UINT,              4 / 1, [8, 8, 8, 8],        0 + 0, Uint;
    R16I       = R16_SINT,                   2 / 1, [16, 0, 0, 0],       0 + 0, Sint;
    Rg16I      = R16G16_SINT,                4 / 1, [16, 16, 0, 0],      0 + 0, Sint;
    Rgba16I    = R16G16B16A16_SINT,          8 / 1, [16, 16, 16, 16],    0 + 0, Sint;
    R16U       = R16_UINT,                   2 / 1, [16, 0, 0, 0],       0 + 0, Uint;
    Rg16U      = R16G16_UINT,                4 / 1, [16, 16, 0, 0],      0 + 0, Uint;
    Rgba16U    = R16G16B16A16_UINT,          8 / 1, [16, 16, 16, 16],    0 + 0, Uint;
    R32I       = R32_SINT,                   4 / 1, [32, 0, 0, 0],       0 + 0, Sint;
    Rg32I      = R32G32_SINT,                8 / 1, [32, 32, 0, 0],      0 + 0, Sint;
    Rgba32I    = R32G32B32A32_SINT,         16 / 1, [32, 32, 32, 32],    0 + 0, Sint;
    R32U       = R32_UINT,                   4 / 1, [32, 0, 0, 0],       0 + 0, Uint;
    Rg32U      = R32G32_UINT,                8 / 1, [32, 32, 0, 0],      0 + 0, Uint;
    Rgba32U    = R32G32B32A32_UINT,         16 / 1, [32, 32, 32, 32],    0 + 0, Uint;
    A2B10G10R10U = A2B10G10R10_UINT_PACK32,   4 / 1, [10, 10, 10, 2],     0 + 0, Uint;
    Bc1Rgb     = BC1_RGB_UNORM_BLOCK,         8 / 4, [5, 6, 5, 0],        0 + 0, Unorm;
    Bc1RgbSrgb = BC1_RGB_SRGB_BLOCK,          8 / 4, [5, 6, 5, 0],        0 + 0, Srgb;
    Bc1Rgba    = BC1_RGBA_UNORM_BLOCK,        8 / 4, [5, 6, 5, 1],        0 + 0, Unorm;
    Bc1RgbaSrgb = BC1_RGBA_SRGB_BLOCK,        8 / 4, [5, 6, 5, 1],        0 + 0, Srgb;
    Bc2        = BC2_UNORM_BLOCK,            16 / 4, [5, 6, 5, 4],        0 + 0, Unorm;
    Bc2Srgb    = BC2_SRGB_BLOCK,             16 / 4, [5, 6, 5, 4],        0 + 0, Srgb;
    Bc3        = BC3_UNORM_BLOCK,            16 / 4, [5, 6, 5, 8],        0 + 0, Unorm;
    Bc3Srgb    = BC3_SRGB_BLOCK,             16 / 4, [5, 6, 5, 8],        0 + 0, Srgb;
    Bc4        = BC4_UNORM_BLOCK,             8 / 4, [8, 0, 0, 0],        0 + 0, Unorm;
    Bc4Snorm   = BC4_SNORM_BLOCK,             8 / 4, [8, 0, 0, 0],        0 + 0, Snorm;
    Bc5        = BC5_UNORM_BLOCK,            16 / 4, [8, 8, 0, 0],        0 + 0, Unorm;
    Bc5Snorm   = BC5_SNORM_BLOCK,            16 / 4, [8, 8, 0, 0],        0 + 0, Snorm;
    Etc2Rgb    = ETC2_R8G8B8_UNORM_BLOCK, 8 / 4, [8, 8, 8, 0], 0 + 0, Unorm;
    Etc2RgbSrgb = ETC2_R8G8B8_SRGB_BLOCK, 8 / 4, [8, 8, 8, 0], 0 + 0, Srgb;
    Etc2RgbA1  = ETC2_R8G8B8A1_UNORM_BLOCK, 8 / 4, [8, 8, 8, 1], 0 + 0, Unorm;
    Etc2RgbA1Srgb = ETC2_R8G8B8A1_SRGB_BLOCK, 8 / 4, [8, 8, 8, 1], 0 + 0, Srgb;
    Etc2Rgba   = ETC2_R8G8B8A8_UNORM_BLOCK, 16 / 4, [8, 8, 8, 8], 0 + 0, Unorm;
    Etc2RgbaSrgb = ETC2_R8G8B8A8_SRGB_BLOCK, 16 / 4, [8, 8, 8, 8], 0 + 0, Srgb;
    EacR       = EAC_R11_UNORM_BLOCK, 8 / 4, [16, 0, 0, 0], 0 + 0, Unorm;
    EacRSnorm  = EAC_R11_SNORM_BLOCK, 8 / 4, [16, 0, 0, 0], 0 + 0, Snorm;
    EacRg      = EAC_R11G11_UNORM_BLOCK, 16 / 4, [16, 16, 0, 0], 0 + 0, Unorm;
    EacRgSnorm = EAC_R11G11_SNORM_BLOCK, 16 / 4, [16, 16, 0, 0], 0 + 0, Snorm;
    Astc4x4    = ASTC_4X4_UNORM_BLOCK, 16 / 4 x 4, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc4x4Srgb = ASTC_4X4_SRGB_BLOCK, 16 / 4 x 4, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc5x4    = ASTC_5X4_UNORM_BLOCK, 16 / 5 x 4, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc5x4Srgb = ASTC_5X4_SRGB_BLOCK, 16 / 5 x 4, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc5x5    = ASTC_5X5_UNORM_BLOCK, 16 / 5 x 5, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc5x5Srgb = ASTC_5X5_SRGB_BLOCK, 16 / 5 x 5, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc6x5    = ASTC_6X5_UNORM_BLOCK, 16 / 6 x 5, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc6x5Srgb = ASTC_6X5_SRGB_BLOCK, 16 / 6 x 5, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc6x6    = ASTC_6X6_UNORM_BLOCK, 16 / 6 x 6, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc6x6Srgb = ASTC_6X6_SRGB_BLOCK, 16 / 6 x 6, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc8x5    = ASTC_8X5_UNORM_BLOCK, 16 / 8 x 5, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc8x5Srgb = ASTC_8X5_SRGB_BLOCK, 16 / 8 x 5, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc8x6    = ASTC_8X6_UNORM_BLOCK, 16 / 8 x 6, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc8x6Srgb = ASTC_8X6_SRGB_BLOCK, 16 / 8 x 6, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc8x8    = ASTC_8X8_UNORM_BLOCK, 16 / 8 x 8, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc8x8Srgb = ASTC_8X8_SRGB_BLOCK, 16 / 8 x 8, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc10x5   = ASTC_10X5_UNORM_BLOCK, 16 / 10 x 5, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc10x5Srgb = ASTC_10X5_SRGB_BLOCK, 16 / 10 x 5, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc10x6   = ASTC_10X6_UNORM_BLOCK, 16 / 10 x 6, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc10x6Srgb = ASTC_10X6_SRGB_BLOCK, 16 / 10 x 6, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc10x8   = ASTC_10X8_UNORM_BLOCK, 16 / 10 x 8, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc10x8Srgb = ASTC_10X8_SRGB_BLOCK, 16 / 10 x 8, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc10x10  = ASTC_10X10_UNORM_BLOCK, 16 / 10 x 10, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc10x10Srgb = ASTC_10X10_SRGB_BLOCK, 16 / 10 x 10, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc12x10  = ASTC_12X10_UNORM_BLOCK, 16 / 12 x 10, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc12x10Srgb = ASTC_12X10_SRGB_BLOCK, 16 / 12 x 10, [8, 8, 8, 8], 0 + 0, Srgb;
    Astc12x12  = ASTC_12X12_UNORM_BLOCK, 16 / 12 x 12, [8, 8, 8, 8], 0 + 0, Unorm;
    Astc12x12Srgb = ASTC_12X12_SRGB_BLOCK, 16 / 12 x 12, [8, 8, 8, 8], 0 + 0, Srgb;
    D16        = D16_UNORM,                   2 / 1, [0, 0, 0, 0],       16 + 0, Unorm;
    D24        = X8_D24_UNORM_PACK32,         4 / 1, [0, 0, 0, 0],       24 + 0, Unorm;
    D32F       = D32_SFLOAT,                  4 / 1, [0, 0, 0, 0],       32 + 0, Float;
    D24S8      = D24_UNORM_S8_UINT,           4 / 1, [0, 0, 0, 0],       24 + 8, Unorm;
    D32FS8     = D32_SFLOAT_S8_UINT,          8 / 1, [0, 0, 0, 0],       32 + 8, Float;
}

impl Format {
    /// This format's row of the table.
    pub const fn info(self) -> &'static FormatInfo {
        &TABLE[self as usize]
    }

    /// The parts that a texel has.
    pub const fn aspects(self) -> Aspects {
        match (self.info().depth_bits, self.info().stencil_bits) {
            (0, _) => Aspects::COLOR,
            (_, 0) => Aspects::DEPTH,
            _ => Aspects::DEPTH.union(Aspects::STENCIL),
        }
    }

    /// The type of its colour or depth values in a shader.
    pub const fn scalar_type(self) -> ScalarType {
        match self.info().encoding {
            Encoding::Sint => ScalarType::Signed,
            Encoding::Uint => ScalarType::Unsigned,
            _ => ScalarType::Float,
        }
    }

    /// The most that each channel of an integer format holds, and 0 for a channel that it lacks.
    pub(crate) fn largest_integers(self) -> [u32; 4] {
        let sign = u8::from(self.scalar_type() == ScalarType::Signed);
        self.info().color_bits.map(|bits| ((1u64 << bits.saturating_sub(sign)) - 1) as u32)
    }

    /// Whether texels come in blocks.
    pub const fn is_compressed(self) -> bool {
        self.info().block[0] > 1
    }

    /// The ASTC format whose blocks have this width and height.
    pub fn astc(block: [u8; 2], is_srgb: bool) -> Option<Self> {
        let all = &Self::ALL[Self::Astc4x4 as usize..=Self::Astc12x12Srgb as usize];
        all.iter().copied().find(|it| it.info().block == block && (it.info().encoding == Encoding::Srgb) == is_srgb)
    }

    /// The same bits without the sRGB curve.
    pub const fn linear(self) -> Self {
        match self {
            Self::Rgba8Srgb => Self::Rgba8,
            Self::Bgra8Srgb | Self::Bgra8Either => Self::Bgra8,
            // Each follows its linear twin in the table.
            _ if self.is_compressed() && matches!(self.info().encoding, Encoding::Srgb) => Self::ALL[self as usize - 1],
            other => other,
        }
    }

    /// Whether [`Recorder::copy`](crate::Recorder::copy) can move its bits into an image of `other`.
    pub fn copies_to(self, other: Self) -> bool {
        let is_plain = |format: Self| format.aspects() == Aspects::COLOR && !format.is_compressed();
        self.linear() == other.linear()
            || (is_plain(self) && is_plain(other) && self.info().bytes == other.info().bytes)
    }

    /// Bytes in an upload or readback of one aspect of `size` texels. Rows and slices are tightly packed.
    ///
    /// Stencil is a `u8`. Depth is a `u16`, an `f32`, or the low 24 bits of a `u32` whose high bits mean nothing.
    pub fn transfer_size(self, aspect: Aspects, size: [u32; 3]) -> u64 {
        let info = self.info();
        let bytes = match aspect {
            Aspects::STENCIL => 1,
            Aspects::DEPTH => info.bytes.min(4),
            _ => info.bytes,
        };
        let blocks = |axis: usize| u64::from(size[axis].div_ceil(info.block[axis].into()));
        (blocks(0) * blocks(1)).saturating_mul(u64::from(size[2]) * u64::from(bytes))
    }

    /// The format that a view with or without sRGB conversion has.
    pub(crate) const fn viewed(self, srgb: bool) -> Self {
        match self {
            _ if !srgb => self.linear(),
            Self::Bgra8Either => Self::Bgra8Srgb,
            _ => self,
        }
    }

    pub(crate) const fn to_vk(self) -> vk::Format {
        self.info().vk
    }
}

macro_rules! vertex_scalars {
    ($($(#[$doc:meta])* $name:ident = $bytes:literal, [$($vk:ident),*];)*) => {
        /// The type of a vertex attribute's components.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::NoUninit, Serialize, Deserialize)]
        #[repr(u8)]
        pub enum VertexScalar {
            $($(#[$doc])* $name,)*
        }

        /// Each scalar's size, and its formats of one to four components.
        pub(crate) const VERTEX_TABLE: &[(u32, [vk::Format; 4])] = &[$(($bytes, [$(vk::Format::$vk),*])),*];
    };
}

vertex_scalars! {
    /// `u8`, read as 0 to 1.
    Unorm8 = 1, [R8_UNORM, R8G8_UNORM, R8G8B8_UNORM, R8G8B8A8_UNORM];
    /// `i8`, read as -1 to 1.
    Snorm8 = 1, [R8_SNORM, R8G8_SNORM, R8G8B8_SNORM, R8G8B8A8_SNORM];
    /// `u8`, read as a float of the same value.
    Uscaled8 = 1, [R8_USCALED, R8G8_USCALED, R8G8B8_USCALED, R8G8B8A8_USCALED];
    /// `i8`, read as a float of the same value.
    Sscaled8 = 1, [R8_SSCALED, R8G8_SSCALED, R8G8B8_SSCALED, R8G8B8A8_SSCALED];
    /// `u16`, read as 0 to 1.
    Unorm16 = 2, [R16_UNORM, R16G16_UNORM, R16G16B16_UNORM, R16G16B16A16_UNORM];
    /// `i16`, read as -1 to 1.
    Snorm16 = 2, [R16_SNORM, R16G16_SNORM, R16G16B16_SNORM, R16G16B16A16_SNORM];
    /// `u16`, read as a float of the same value.
    Uscaled16 = 2, [R16_USCALED, R16G16_USCALED, R16G16B16_USCALED, R16G16B16A16_USCALED];
    /// `i16`, read as a float of the same value.
    Sscaled16 = 2, [R16_SSCALED, R16G16_SSCALED, R16G16B16_SSCALED, R16G16B16A16_SSCALED];
    /// `u8`, read as an unsigned integer.
    Uint8 = 1, [R8_UINT, R8G8_UINT, R8G8B8_UINT, R8G8B8A8_UINT];
    /// `i8`, read as a signed integer.
    Sint8 = 1, [R8_SINT, R8G8_SINT, R8G8B8_SINT, R8G8B8A8_SINT];
    /// `i16`, read as a signed integer.
    Sint16 = 2, [R16_SINT, R16G16_SINT, R16G16B16_SINT, R16G16B16A16_SINT];
    /// `i32`, read as a signed integer.
    Sint32 = 4, [R32_SINT, R32G32_SINT, R32G32B32_SINT, R32G32B32A32_SINT];
    /// `u16`, read as an unsigned integer.
    Uint16 = 2, [R16_UINT, R16G16_UINT, R16G16B16_UINT, R16G16B16A16_UINT];
    /// `u32`, read as an unsigned integer.
    Uint32 = 4, [R32_UINT, R32G32_UINT, R32G32B32_UINT, R32G32B32A32_UINT];
    /// A half float.
    Float16 = 2, [R16_SFLOAT, R16G16_SFLOAT, R16G16B16_SFLOAT, R16G16B16A16_SFLOAT];
    /// `f32`.
    Float32 = 4, [R32_SFLOAT, R32G32_SFLOAT, R32G32B32_SFLOAT, R32G32B32A32_SFLOAT];
    /// Four `u8` in the order blue, green, red, alpha, read as 0 to 1.
    Bgra8 = 1, [UNDEFINED, UNDEFINED, UNDEFINED, B8G8R8A8_UNORM];
    /// Three times ten bits and then two in an aligned word, lowest first, read as 0 to 1.
    Unorm10 = 1, [UNDEFINED, UNDEFINED, UNDEFINED, A2B10G10R10_UNORM_PACK32];
    /// The same with signs, read as -1 to 1.
    Snorm10 = 1, [UNDEFINED, UNDEFINED, UNDEFINED, A2B10G10R10_SNORM_PACK32];
}

/// The format of a vertex attribute. Its address and stride must be multiples of the scalar's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct VertexFormat {
    /// The type of each component.
    pub scalar: VertexScalar,
    /// One to four.
    pub count: u8,
}

impl VertexFormat {
    /// `count` components of type `scalar`.
    pub const fn new(scalar: VertexScalar, count: u8) -> Self {
        Self { scalar, count }
    }

    /// Bytes in one attribute.
    pub const fn size(self) -> u32 {
        VERTEX_TABLE[self.scalar as usize].0 * self.count as u32
    }

    pub(crate) fn to_vk(self) -> vk::Format {
        VERTEX_TABLE[self.scalar as usize].1[usize::from(self.count) - 1]
    }
}
