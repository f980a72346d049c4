//! Every internal format, once: its components, their precision, and what it may be used for.

use super::Compression::{self, Dxt1, Dxt1Alpha, Dxt3, Dxt5};
use super::astc::Astc;
use super::etc::Etc;
use super::internal::BaseFormat::{self, *};
use super::internal::Precision::{self, *};
use super::internal::{InternalFormat, Usage};
use crate::api::Api;
use crate::gl;

/// What `GL_COMPRESSED_TEXTURE_FORMATS` lists: the formats fit for general use, and in OpenGL ES all of them.
pub fn general_compressed_formats(api: &Api) -> impl Iterator<Item = u32> {
    let is_listed = |format: &&InternalFormat| match format.compression() {
        Some(_) if api.is_es() => format.is_in(api),
        Some(Dxt1 | Dxt3 | Dxt5) => format.precision == Unorm8,
        Some(Compression::Etc(_)) => format.is_in(api) && api.advertises("GL_ARB_ES3_compatibility"),
        _ => false,
    };
    FORMATS.iter().filter(is_listed).map(|format| format.name)
}

const fn sized(name: u32, base: BaseFormat, precision: Precision) -> InternalFormat {
    InternalFormat { name, base, precision, usage: Usage::Anywhere, comes_with: name, sized: true }
}

pub(super) const fn plain(name: u32, base: BaseFormat, precision: Precision) -> InternalFormat {
    InternalFormat { sized: false, ..sized(name, base, precision) }
}

/// GL 1.0 named a format by its number of components.
const fn counted(count: u32, base: BaseFormat) -> InternalFormat {
    InternalFormat { usage: Usage::TextureOnly, comes_with: gl::INTENSITY, ..plain(count, base, Unorm8) }
}

const fn signed(name: u32, base: BaseFormat) -> InternalFormat {
    InternalFormat { comes_with: gl::COMPRESSED_SIGNED_RED_RGTC1, ..plain(name, base, Snorm8) }
}

const fn bump_map(name: u32) -> InternalFormat {
    InternalFormat { usage: Usage::BumpMap, ..plain(name, Rg, Snorm8) }
}

const fn paletted(name: u32, bits: u8) -> InternalFormat {
    InternalFormat { usage: Usage::Paletted(bits), comes_with: gl::COLOR_INDEX8_EXT, ..plain(name, Rgba, Unorm8) }
}

const fn stencil(name: u32) -> InternalFormat {
    InternalFormat { usage: Usage::RenderbufferOnly, ..sized(name, Stencil, Unorm8) }
}

const fn generic(name: u32, base: BaseFormat, precision: Precision) -> InternalFormat {
    InternalFormat { usage: Usage::GenericCompressed, ..plain(name, base, precision) }
}

const fn blocks(name: u32, base: BaseFormat, precision: Precision, compression: Compression) -> InternalFormat {
    InternalFormat { usage: Usage::Compressed(compression), ..sized(name, base, precision) }
}

const fn channel_blocks(name: u32, base: BaseFormat, precision: Precision) -> InternalFormat {
    let count = if matches!(base, Red | Luminance) { 1 } else { 2 };
    blocks(name, base, precision, Compression::Channels { count, signed: matches!(precision, Snorm8) })
}

const fn astc(name: u32, precision: Precision, size: [u8; 2]) -> InternalFormat {
    blocks(name, Rgba, precision, Compression::Astc(Astc { size, is_srgb: matches!(precision, Srgb8) }))
}

/// The commonest formats come first, since lookup is a scan.
pub(super) static FORMATS: &[InternalFormat] = &[
    plain(gl::RGBA, Rgba, Unorm8),
    plain(gl::RGB, Rgb, Unorm8),
    sized(gl::RGBA8, Rgba, Unorm8),
    sized(gl::RGB8, Rgb, Unorm8),
    counted(4, Rgba),
    counted(3, Rgb),
    counted(2, LuminanceAlpha),
    counted(1, Luminance),
    plain(gl::ALPHA, Alpha, Unorm8),
    plain(gl::LUMINANCE, Luminance, Unorm8),
    plain(gl::LUMINANCE_ALPHA, LuminanceAlpha, Unorm8),
    plain(gl::INTENSITY, Intensity, Unorm8),
    sized(gl::ALPHA4, Alpha, Unorm8),
    sized(gl::ALPHA8, Alpha, Unorm8),
    sized(gl::ALPHA12, Alpha, Unorm16),
    sized(gl::ALPHA16, Alpha, Unorm16),
    sized(gl::LUMINANCE4, Luminance, Unorm8),
    sized(gl::LUMINANCE8, Luminance, Unorm8),
    sized(gl::LUMINANCE12, Luminance, Unorm16),
    sized(gl::LUMINANCE16, Luminance, Unorm16),
    sized(gl::LUMINANCE4_ALPHA4, LuminanceAlpha, Unorm8),
    sized(gl::LUMINANCE6_ALPHA2, LuminanceAlpha, Unorm8),
    sized(gl::LUMINANCE8_ALPHA8, LuminanceAlpha, Unorm8),
    sized(gl::LUMINANCE12_ALPHA4, LuminanceAlpha, Unorm16),
    sized(gl::LUMINANCE12_ALPHA12, LuminanceAlpha, Unorm16),
    sized(gl::LUMINANCE16_ALPHA16, LuminanceAlpha, Unorm16),
    sized(gl::INTENSITY4, Intensity, Unorm8),
    sized(gl::INTENSITY8, Intensity, Unorm8),
    sized(gl::INTENSITY12, Intensity, Unorm16),
    sized(gl::INTENSITY16, Intensity, Unorm16),
    sized(gl::R3_G3_B2, Rgb, Unorm8),
    sized(gl::RGB4, Rgb, Unorm8),
    sized(gl::RGB5, Rgb, Unorm8),
    sized(gl::RGB565, Rgb, Unorm8),
    sized(gl::RGB10, Rgb, Unorm10),
    sized(gl::RGB12, Rgb, Unorm16),
    sized(gl::RGB16, Rgb, Unorm16),
    sized(gl::RGBA2, Rgba, Unorm8),
    sized(gl::RGBA4, Rgba, Unorm8),
    sized(gl::RGB5_A1, Rgba, Unorm8),
    sized(gl::RGB10_A2, Rgba, Unorm10),
    sized(gl::RGBA12, Rgba, Unorm16),
    sized(gl::RGBA16, Rgba, Unorm16),
    // Depth and stencil.
    plain(gl::DEPTH_COMPONENT, Depth, Unorm24),
    sized(gl::DEPTH_COMPONENT16, Depth, Unorm16),
    sized(gl::DEPTH_COMPONENT24, Depth, Unorm24),
    sized(gl::DEPTH_COMPONENT32, Depth, Unorm24),
    sized(gl::DEPTH_COMPONENT32F, Depth, Float32),
    plain(gl::DEPTH_STENCIL, DepthStencil, Unorm24),
    sized(gl::DEPTH24_STENCIL8, DepthStencil, Unorm24),
    sized(gl::DEPTH32F_STENCIL8, DepthStencil, Float32),
    stencil(gl::STENCIL_INDEX),
    stencil(gl::STENCIL_INDEX1),
    stencil(gl::STENCIL_INDEX4),
    stencil(gl::STENCIL_INDEX8),
    stencil(gl::STENCIL_INDEX16),
    // sRGB.
    plain(gl::SRGB, Rgb, Srgb8),
    sized(gl::SRGB8, Rgb, Srgb8),
    plain(gl::SRGB_ALPHA, Rgba, Srgb8),
    sized(gl::SRGB8_ALPHA8, Rgba, Srgb8),
    plain(gl::SLUMINANCE, Luminance, Srgb8),
    sized(gl::SLUMINANCE8, Luminance, Srgb8),
    plain(gl::SLUMINANCE_ALPHA, LuminanceAlpha, Srgb8),
    sized(gl::SLUMINANCE8_ALPHA8, LuminanceAlpha, Srgb8),
    // ARB_texture_rg.
    plain(gl::RED, Red, Unorm8),
    sized(gl::R8, Red, Unorm8),
    sized(gl::R16, Red, Unorm16),
    sized(gl::R16F, Red, Float16),
    sized(gl::R32F, Red, Float32),
    plain(gl::RG, Rg, Unorm8),
    sized(gl::RG8, Rg, Unorm8),
    sized(gl::RG16, Rg, Unorm16),
    sized(gl::RG16F, Rg, Float16),
    sized(gl::RG32F, Rg, Float32),
    // Integers.
    sized(gl::R8I, Red, Signed(8)),
    sized(gl::R8UI, Red, Unsigned(8)),
    sized(gl::R16I, Red, Signed(16)),
    sized(gl::R16UI, Red, Unsigned(16)),
    sized(gl::R32I, Red, Signed(32)),
    sized(gl::R32UI, Red, Unsigned(32)),
    sized(gl::RG8I, Rg, Signed(8)),
    sized(gl::RG8UI, Rg, Unsigned(8)),
    sized(gl::RG16I, Rg, Signed(16)),
    sized(gl::RG16UI, Rg, Unsigned(16)),
    sized(gl::RG32I, Rg, Signed(32)),
    sized(gl::RG32UI, Rg, Unsigned(32)),
    sized(gl::RGB8I, Rgb, Signed(8)),
    sized(gl::RGB8UI, Rgb, Unsigned(8)),
    sized(gl::RGB16I, Rgb, Signed(16)),
    sized(gl::RGB16UI, Rgb, Unsigned(16)),
    sized(gl::RGB32I, Rgb, Signed(32)),
    sized(gl::RGB32UI, Rgb, Unsigned(32)),
    sized(gl::RGBA8I, Rgba, Signed(8)),
    sized(gl::RGBA8UI, Rgba, Unsigned(8)),
    sized(gl::RGBA16I, Rgba, Signed(16)),
    sized(gl::RGBA16UI, Rgba, Unsigned(16)),
    sized(gl::RGBA32I, Rgba, Signed(32)),
    sized(gl::RGBA32UI, Rgba, Unsigned(32)),
    sized(gl::RGB10_A2UI, Rgba, Unsigned(10)),
    sized(gl::ALPHA8I_EXT, Alpha, Signed(8)),
    sized(gl::ALPHA8UI_EXT, Alpha, Unsigned(8)),
    sized(gl::ALPHA16I_EXT, Alpha, Signed(16)),
    sized(gl::ALPHA16UI_EXT, Alpha, Unsigned(16)),
    sized(gl::ALPHA32I_EXT, Alpha, Signed(32)),
    sized(gl::ALPHA32UI_EXT, Alpha, Unsigned(32)),
    sized(gl::LUMINANCE8I_EXT, Luminance, Signed(8)),
    sized(gl::LUMINANCE8UI_EXT, Luminance, Unsigned(8)),
    sized(gl::LUMINANCE16I_EXT, Luminance, Signed(16)),
    sized(gl::LUMINANCE16UI_EXT, Luminance, Unsigned(16)),
    sized(gl::LUMINANCE32I_EXT, Luminance, Signed(32)),
    sized(gl::LUMINANCE32UI_EXT, Luminance, Unsigned(32)),
    sized(gl::LUMINANCE_ALPHA8I_EXT, LuminanceAlpha, Signed(8)),
    sized(gl::LUMINANCE_ALPHA8UI_EXT, LuminanceAlpha, Unsigned(8)),
    sized(gl::LUMINANCE_ALPHA16I_EXT, LuminanceAlpha, Signed(16)),
    sized(gl::LUMINANCE_ALPHA16UI_EXT, LuminanceAlpha, Unsigned(16)),
    sized(gl::LUMINANCE_ALPHA32I_EXT, LuminanceAlpha, Signed(32)),
    sized(gl::LUMINANCE_ALPHA32UI_EXT, LuminanceAlpha, Unsigned(32)),
    sized(gl::INTENSITY8I_EXT, Intensity, Signed(8)),
    sized(gl::INTENSITY8UI_EXT, Intensity, Unsigned(8)),
    sized(gl::INTENSITY16I_EXT, Intensity, Signed(16)),
    sized(gl::INTENSITY16UI_EXT, Intensity, Unsigned(16)),
    sized(gl::INTENSITY32I_EXT, Intensity, Signed(32)),
    sized(gl::INTENSITY32UI_EXT, Intensity, Unsigned(32)),
    // ARB_texture_float, EXT_packed_float and EXT_texture_shared_exponent.
    sized(gl::RGBA16F, Rgba, Float16),
    sized(gl::RGBA32F, Rgba, Float32),
    sized(gl::RGB16F, Rgb, Float16),
    sized(gl::RGB32F, Rgb, Float32),
    sized(gl::ALPHA16F_ARB, Alpha, Float16),
    sized(gl::ALPHA32F_ARB, Alpha, Float32),
    sized(gl::LUMINANCE16F_ARB, Luminance, Float16),
    sized(gl::LUMINANCE32F_ARB, Luminance, Float32),
    sized(gl::LUMINANCE_ALPHA16F_ARB, LuminanceAlpha, Float16),
    sized(gl::LUMINANCE_ALPHA32F_ARB, LuminanceAlpha, Float32),
    sized(gl::INTENSITY16F_ARB, Intensity, Float16),
    sized(gl::INTENSITY32F_ARB, Intensity, Float32),
    sized(gl::R11F_G11F_B10F, Rgb, PackedFloat),
    sized(gl::RGB9_E5, Rgb, SharedExponent),
    // ATI_envmap_bumpmap and EXT_paletted_texture.
    bump_map(gl::DUDV_ATI),
    bump_map(gl::DU8DV8_ATI),
    paletted(gl::COLOR_INDEX, 8),
    paletted(gl::COLOR_INDEX1_EXT, 1),
    paletted(gl::COLOR_INDEX2_EXT, 2),
    paletted(gl::COLOR_INDEX4_EXT, 4),
    paletted(gl::COLOR_INDEX8_EXT, 8),
    paletted(gl::COLOR_INDEX12_EXT, 12),
    paletted(gl::COLOR_INDEX16_EXT, 16),
    // EXT_texture_snorm.
    sized(gl::R8_SNORM, Red, Snorm8),
    sized(gl::R16_SNORM, Red, Snorm16),
    sized(gl::RG8_SNORM, Rg, Snorm8),
    sized(gl::RG16_SNORM, Rg, Snorm16),
    sized(gl::RGB8_SNORM, Rgb, Snorm8),
    sized(gl::RGB16_SNORM, Rgb, Snorm16),
    sized(gl::RGBA8_SNORM, Rgba, Snorm8),
    sized(gl::RGBA16_SNORM, Rgba, Snorm16),
    sized(gl::ALPHA8_SNORM, Alpha, Snorm8),
    sized(gl::ALPHA16_SNORM, Alpha, Snorm16),
    sized(gl::LUMINANCE8_SNORM, Luminance, Snorm8),
    sized(gl::LUMINANCE16_SNORM, Luminance, Snorm16),
    sized(gl::LUMINANCE8_ALPHA8_SNORM, LuminanceAlpha, Snorm8),
    sized(gl::LUMINANCE16_ALPHA16_SNORM, LuminanceAlpha, Snorm16),
    sized(gl::INTENSITY8_SNORM, Intensity, Snorm8),
    sized(gl::INTENSITY16_SNORM, Intensity, Snorm16),
    plain(gl::RGB_SNORM, Rgb, Snorm8),
    plain(gl::ALPHA_SNORM, Alpha, Snorm8),
    plain(gl::LUMINANCE_SNORM, Luminance, Snorm8),
    plain(gl::LUMINANCE_ALPHA_SNORM, LuminanceAlpha, Snorm8),
    plain(gl::INTENSITY_SNORM, Intensity, Snorm8),
    // The uncompressed twins of signed RGTC.
    signed(gl::RED_SNORM, Red),
    signed(gl::RG_SNORM, Rg),
    signed(gl::RGBA_SNORM, Rgba),
    // Generic compression, S3_s3tc's included.
    generic(gl::COMPRESSED_ALPHA, Alpha, Unorm8),
    generic(gl::COMPRESSED_LUMINANCE, Luminance, Unorm8),
    generic(gl::COMPRESSED_LUMINANCE_ALPHA, LuminanceAlpha, Unorm8),
    generic(gl::COMPRESSED_INTENSITY, Intensity, Unorm8),
    generic(gl::COMPRESSED_RED, Red, Unorm8),
    generic(gl::COMPRESSED_RG, Rg, Unorm8),
    generic(gl::COMPRESSED_RGB, Rgb, Unorm8),
    generic(gl::COMPRESSED_RGBA, Rgba, Unorm8),
    generic(gl::COMPRESSED_SRGB, Rgb, Srgb8),
    generic(gl::COMPRESSED_SRGB_ALPHA, Rgba, Srgb8),
    generic(gl::COMPRESSED_SLUMINANCE, Luminance, Srgb8),
    generic(gl::COMPRESSED_SLUMINANCE_ALPHA, LuminanceAlpha, Srgb8),
    generic(gl::RGB_S3TC, Rgb, Unorm8),
    generic(gl::RGB4_S3TC, Rgb, Unorm8),
    generic(gl::RGBA_S3TC, Rgba, Unorm8),
    generic(gl::RGBA4_S3TC, Rgba, Unorm8),
    generic(gl::RGBA_DXT5_S3TC, Rgba, Unorm8),
    generic(gl::RGBA4_DXT5_S3TC, Rgba, Unorm8),
    // S3TC.
    blocks(gl::COMPRESSED_RGB_S3TC_DXT1_EXT, Rgb, Unorm8, Dxt1),
    blocks(gl::COMPRESSED_RGBA_S3TC_DXT1_EXT, Rgba, Unorm8, Dxt1Alpha),
    blocks(gl::COMPRESSED_RGBA_S3TC_DXT3_EXT, Rgba, Unorm8, Dxt3),
    blocks(gl::COMPRESSED_RGBA_S3TC_DXT5_EXT, Rgba, Unorm8, Dxt5),
    blocks(gl::COMPRESSED_SRGB_S3TC_DXT1_EXT, Rgb, Srgb8, Dxt1),
    blocks(gl::COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, Rgba, Srgb8, Dxt1Alpha),
    blocks(gl::COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, Rgba, Srgb8, Dxt3),
    blocks(gl::COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, Rgba, Srgb8, Dxt5),
    // RGTC, LATC and 3dc.
    channel_blocks(gl::COMPRESSED_RED_RGTC1, Red, Unorm8),
    channel_blocks(gl::COMPRESSED_SIGNED_RED_RGTC1, Red, Snorm8),
    channel_blocks(gl::COMPRESSED_RG_RGTC2, Rg, Unorm8),
    channel_blocks(gl::COMPRESSED_SIGNED_RG_RGTC2, Rg, Snorm8),
    channel_blocks(gl::COMPRESSED_LUMINANCE_LATC1_EXT, Luminance, Unorm8),
    channel_blocks(gl::COMPRESSED_SIGNED_LUMINANCE_LATC1_EXT, Luminance, Snorm8),
    channel_blocks(gl::COMPRESSED_LUMINANCE_ALPHA_LATC2_EXT, LuminanceAlpha, Unorm8),
    channel_blocks(gl::COMPRESSED_SIGNED_LUMINANCE_ALPHA_LATC2_EXT, LuminanceAlpha, Snorm8),
    channel_blocks(COMPRESSED_LUMINANCE_ALPHA_3DC_ATI, LuminanceAlpha, Unorm8),
    // ETC2 and EAC.
    blocks(gl::COMPRESSED_RGB8_ETC2, Rgb, Unorm8, Compression::Etc(Etc::Opaque)),
    blocks(gl::COMPRESSED_SRGB8_ETC2, Rgb, Srgb8, Compression::Etc(Etc::Opaque)),
    blocks(gl::COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, Rgba, Unorm8, Compression::Etc(Etc::Punched)),
    blocks(gl::COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, Rgba, Srgb8, Compression::Etc(Etc::Punched)),
    blocks(gl::COMPRESSED_RGBA8_ETC2_EAC, Rgba, Unorm8, Compression::Etc(Etc::Alpha)),
    blocks(gl::COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, Rgba, Srgb8, Compression::Etc(Etc::Alpha)),
    blocks(gl::COMPRESSED_R11_EAC, Red, Unorm16, Compression::Etc(Etc::Channels { count: 1, signed: false })),
    blocks(gl::COMPRESSED_SIGNED_R11_EAC, Red, Snorm16, Compression::Etc(Etc::Channels { count: 1, signed: true })),
    blocks(gl::COMPRESSED_RG11_EAC, Rg, Unorm16, Compression::Etc(Etc::Channels { count: 2, signed: false })),
    blocks(gl::COMPRESSED_SIGNED_RG11_EAC, Rg, Snorm16, Compression::Etc(Etc::Channels { count: 2, signed: true })),
    // ASTC.
    astc(gl::COMPRESSED_RGBA_ASTC_4x4_KHR, Unorm8, [4, 4]),
    astc(gl::COMPRESSED_RGBA_ASTC_5x4_KHR, Unorm8, [5, 4]),
    astc(gl::COMPRESSED_RGBA_ASTC_5x5_KHR, Unorm8, [5, 5]),
    astc(gl::COMPRESSED_RGBA_ASTC_6x5_KHR, Unorm8, [6, 5]),
    astc(gl::COMPRESSED_RGBA_ASTC_6x6_KHR, Unorm8, [6, 6]),
    astc(gl::COMPRESSED_RGBA_ASTC_8x5_KHR, Unorm8, [8, 5]),
    astc(gl::COMPRESSED_RGBA_ASTC_8x6_KHR, Unorm8, [8, 6]),
    astc(gl::COMPRESSED_RGBA_ASTC_8x8_KHR, Unorm8, [8, 8]),
    astc(gl::COMPRESSED_RGBA_ASTC_10x5_KHR, Unorm8, [10, 5]),
    astc(gl::COMPRESSED_RGBA_ASTC_10x6_KHR, Unorm8, [10, 6]),
    astc(gl::COMPRESSED_RGBA_ASTC_10x8_KHR, Unorm8, [10, 8]),
    astc(gl::COMPRESSED_RGBA_ASTC_10x10_KHR, Unorm8, [10, 10]),
    astc(gl::COMPRESSED_RGBA_ASTC_12x10_KHR, Unorm8, [12, 10]),
    astc(gl::COMPRESSED_RGBA_ASTC_12x12_KHR, Unorm8, [12, 12]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR, Srgb8, [4, 4]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_5x4_KHR, Srgb8, [5, 4]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_5x5_KHR, Srgb8, [5, 5]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_6x5_KHR, Srgb8, [6, 5]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR, Srgb8, [6, 6]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_8x5_KHR, Srgb8, [8, 5]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_8x6_KHR, Srgb8, [8, 6]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_8x8_KHR, Srgb8, [8, 8]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_10x5_KHR, Srgb8, [10, 5]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_10x6_KHR, Srgb8, [10, 6]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_10x8_KHR, Srgb8, [10, 8]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_10x10_KHR, Srgb8, [10, 10]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_12x10_KHR, Srgb8, [12, 10]),
    astc(gl::COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR, Srgb8, [12, 12]),
    // OpenGL ES alone. Every block of ETC1 means the same in ETC2.
    blocks(gl::ETC1_RGB8_OES, Rgb, Unorm8, Compression::Etc(Etc::Opaque)),
    InternalFormat { comes_with: gl::BGRA8_EXT, ..plain(gl::BGRA, Rgba, Unorm8) },
    sized(gl::BGRA8_EXT, Rgba, Unorm8),
];

/// ATI_texture_compression_3dc never entered the Khronos registry.
const COMPRESSED_LUMINANCE_ALPHA_3DC_ATI: u32 = 0x8837;
