//! How a texture is filtered and wrapped: the parameters that textures and sampler objects both have.

use parking_lot::Mutex;
use vk_backend::{Compare, Filter};

use crate::boundary::{Normalized, Setting, Value, gl_enum, gl_names};
use crate::error::{Error, Result, ensure};
use crate::format::Rgba;
use crate::gl;

gl_names!(Filter, "filter" { Nearest = NEAREST, Linear = LINEAR });

gl_enum!(pub enum MinFilter, "minification filter" {
    Nearest = NEAREST,
    Linear = LINEAR,
    NearestMipmapNearest = NEAREST_MIPMAP_NEAREST,
    LinearMipmapNearest = LINEAR_MIPMAP_NEAREST,
    NearestMipmapLinear = NEAREST_MIPMAP_LINEAR,
    LinearMipmapLinear = LINEAR_MIPMAP_LINEAR,
});

impl MinFilter {
    pub fn within_level(self) -> Filter {
        match self {
            Self::Nearest | Self::NearestMipmapNearest | Self::NearestMipmapLinear => Filter::Nearest,
            _ => Filter::Linear,
        }
    }

    /// None without mipmapping.
    pub fn between_levels(self) -> Option<Filter> {
        match self {
            Self::Nearest | Self::Linear => None,
            Self::NearestMipmapNearest | Self::LinearMipmapNearest => Some(Filter::Nearest),
            Self::NearestMipmapLinear | Self::LinearMipmapLinear => Some(Filter::Linear),
        }
    }
}

gl_enum!(pub enum WrapMode, "wrap mode" {
    Repeat = REPEAT,
    MirroredRepeat = MIRRORED_REPEAT,
    Clamp = CLAMP,
    ClampToEdge = CLAMP_TO_EDGE,
    ClampToBorder = CLAMP_TO_BORDER,
    MirrorClamp = MIRROR_CLAMP_ATI,
    MirrorClampToEdge = MIRROR_CLAMP_TO_EDGE,
    MirrorClampToBorder = MIRROR_CLAMP_TO_BORDER_EXT,
});

gl_enum!(pub enum CompareMode, "comparison mode" { Off = NONE, On = COMPARE_R_TO_TEXTURE });
gl_enum!(pub enum SrgbMode, "sRGB decoding mode" { Decode = DECODE_EXT, Skip = SKIP_DECODE_EXT });

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SamplerParameters {
    pub min_filter: MinFilter,
    pub mag_filter: Filter,
    pub wrap: [WrapMode; 3],
    pub compare_mode: CompareMode,
    pub compare: Compare,
    pub srgb: SrgbMode,
    /// The bits of floats or of integers, whichever were given last.
    pub border: [u32; 4],
    pub min_lod: f32,
    pub max_lod: f32,
    pub lod_bias: f32,
    pub max_anisotropy: f32,
}

impl Default for SamplerParameters {
    fn default() -> Self {
        Self {
            min_filter: MinFilter::NearestMipmapLinear,
            mag_filter: Filter::Linear,
            wrap: [WrapMode::Repeat; 3],
            compare_mode: CompareMode::Off,
            compare: Compare::LessOrEqual,
            srgb: SrgbMode::Decode,
            border: [0; 4],
            min_lod: -1000.0,
            max_lod: 1000.0,
            lod_bias: 0.0,
            max_anisotropy: 1.0,
        }
    }
}

impl SamplerParameters {
    pub fn border_color(&self) -> Rgba {
        self.border.map(f32::from_bits)
    }

    pub fn set(&mut self, setting: Setting) -> Result {
        match setting.name {
            gl::TEXTURE_MIN_FILTER => self.min_filter = setting.to_enum()?,
            gl::TEXTURE_MAG_FILTER => self.mag_filter = setting.to_enum()?,
            gl::TEXTURE_WRAP_S => self.wrap[0] = setting.to_enum()?,
            gl::TEXTURE_WRAP_T => self.wrap[1] = setting.to_enum()?,
            gl::TEXTURE_WRAP_R => self.wrap[2] = setting.to_enum()?,
            gl::TEXTURE_COMPARE_MODE => self.compare_mode = setting.to_enum()?,
            gl::TEXTURE_COMPARE_FUNC => self.compare = setting.to_enum()?,
            gl::TEXTURE_SRGB_DECODE_EXT => self.srgb = setting.to_enum()?,
            gl::TEXTURE_BORDER_COLOR => self.border = setting.color_bits(),
            gl::TEXTURE_MIN_LOD => self.min_lod = setting.float(),
            gl::TEXTURE_MAX_LOD => self.max_lod = setting.float(),
            gl::TEXTURE_LOD_BIAS => self.lod_bias = setting.float(),
            gl::TEXTURE_MAX_ANISOTROPY_EXT => {
                ensure!(setting.float() >= 1.0, InvalidValue, "the anisotropy is below 1");
                self.max_anisotropy = setting.float();
            }
            _ => return Err(setting.unknown()),
        }
        Ok(())
    }

    pub fn get(&self, name: u32) -> Result<Value> {
        Ok(match name {
            gl::TEXTURE_MIN_FILTER => self.min_filter.into(),
            gl::TEXTURE_MAG_FILTER => self.mag_filter.into(),
            gl::TEXTURE_WRAP_S => self.wrap[0].into(),
            gl::TEXTURE_WRAP_T => self.wrap[1].into(),
            gl::TEXTURE_WRAP_R => self.wrap[2].into(),
            gl::TEXTURE_COMPARE_MODE => self.compare_mode.into(),
            gl::TEXTURE_COMPARE_FUNC => self.compare.into(),
            gl::TEXTURE_SRGB_DECODE_EXT => self.srgb.into(),
            gl::TEXTURE_BORDER_COLOR => Normalized(self.border_color()).into(),
            gl::TEXTURE_MIN_LOD => self.min_lod.into(),
            gl::TEXTURE_MAX_LOD => self.max_lod.into(),
            gl::TEXTURE_LOD_BIAS => self.lod_bias.into(),
            gl::TEXTURE_MAX_ANISOTROPY_EXT => self.max_anisotropy.into(),
            _ => return Err(Error::invalid_enum("parameter name", name)),
        })
    }
}

/// A sampler object. While one is bound to a unit, its parameters stand in for those of the unit's textures.
#[derive(Debug)]
pub struct SamplerObject {
    pub name: u32,
    pub parameters: Mutex<SamplerParameters>,
}
