//! What an internal format is, and how a name finds its row of the table.

use BaseFormat::*;
use Precision::*;
use vk_backend::ScalarType;

use super::table::FORMATS;
use super::{Compression, Content};
use crate::api::Api;
use crate::error::{Error, Result};
use crate::gl;

/// The components that a format has, and how a shader sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseFormat {
    Alpha,
    Luminance,
    LuminanceAlpha,
    Intensity,
    Red,
    Rg,
    Rgb,
    Rgba,
    Depth,
    DepthStencil,
    Stencil,
}

impl BaseFormat {
    pub fn name(self) -> u32 {
        match self {
            Alpha => gl::ALPHA,
            Luminance => gl::LUMINANCE,
            LuminanceAlpha => gl::LUMINANCE_ALPHA,
            Intensity => gl::INTENSITY,
            Red => gl::RED,
            Rg => gl::RG,
            Rgb => gl::RGB,
            Rgba => gl::RGBA,
            Depth => gl::DEPTH_COMPONENT,
            DepthStencil => gl::DEPTH_STENCIL,
            Stencil => gl::STENCIL_INDEX,
        }
    }

    pub fn is_color(self) -> bool {
        !self.has_depth() && !self.has_stencil()
    }

    pub fn has_depth(self) -> bool {
        matches!(self, Depth | DepthStencil)
    }

    pub fn has_stencil(self) -> bool {
        matches!(self, Stencil | DepthStencil)
    }
}

/// How a format's components are kept. GL lets small sizes be rounded up, and eight bits sample fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Unorm8,
    Snorm8,
    Srgb8,
    Unorm10,
    Unorm16,
    Snorm16,
    Unorm24,
    Float16,
    Float32,
    PackedFloat,
    SharedExponent,
    /// Integers of so many bits, which are never converted to floats.
    Signed(u8),
    Unsigned(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Usage {
    Anywhere,
    TextureOnly,
    RenderbufferOnly,
    BumpMap,
    /// Indices of so many bits. The rest of the row describes the colours that a palette makes of them.
    Paletted(u8),
    /// A request to compress as we see fit, which we meet by not compressing.
    GenericCompressed,
    Compressed(Compression),
}

/// A row of the format table.
#[derive(Debug, PartialEq, Eq)]
pub struct InternalFormat {
    pub name: u32,
    pub base: BaseFormat,
    pub precision: Precision,
    pub(super) usage: Usage,
    /// The enum that a context must have for the format to be available. For most it is the name.
    pub(super) comes_with: u32,
    /// Whether the name states a size, as immutable textures require.
    pub sized: bool,
}

impl InternalFormat {
    fn find(name: u32, unless: impl Fn(&Self) -> bool) -> Result<&'static Self> {
        let found = FORMATS.iter().find(|format| format.name == name && !unless(format));
        found.ok_or(Error::invalid_enum("internal format", name))
    }

    /// A format that arbvk itself names.
    pub fn known(name: u32) -> &'static Self {
        Self::find(name, |_| false).expect("the table has every format that arbvk names")
    }

    pub(super) fn is_in(&self, api: &Api) -> bool {
        api.available.has_enum(self.comes_with)
    }

    pub fn for_texture(api: &Api, name: u32) -> Result<&'static Self> {
        Self::find(name, |format| {
            !format.is_in(api)
                || format.usage == Usage::RenderbufferOnly
                || (format.is_integer() && !api.available.has_integer_pixels())
        })
    }

    pub fn for_renderbuffer(api: &Api, name: u32) -> Result<&'static Self> {
        Self::find(name, |format| {
            let is_refused_by_es = api.is_strictly_es() && !(format.sized && format.is_es_renderable(api));
            !format.is_in(api) || !matches!(format.usage, Usage::Anywhere | Usage::RenderbufferOnly) || is_refused_by_es
        })
    }

    pub fn compression(&self) -> Option<Compression> {
        if let Usage::Compressed(compression) = self.usage { Some(compression) } else { None }
    }

    /// The packed format that has the depth of this one.
    pub fn with_stencil(&self) -> &'static Self {
        Self::known(if self.precision == Float32 { gl::DEPTH32F_STENCIL8 } else { gl::DEPTH24_STENCIL8 })
    }

    pub fn is_bump_map(&self) -> bool {
        self.usage == Usage::BumpMap
    }

    /// The bits of an index, if the format is paletted.
    pub fn index_bits(&self) -> Option<u8> {
        if let Usage::Paletted(bits) = self.usage { Some(bits) } else { None }
    }

    /// The name that `GL_TEXTURE_INTERNAL_FORMAT` reports.
    pub fn reported_name(&self) -> u32 {
        match self.usage {
            Usage::GenericCompressed => self.base.name(),
            Usage::Paletted(8) => gl::COLOR_INDEX8_EXT,
            _ => self.name,
        }
    }

    /// Whether the format holds values beyond [-1, 1].
    pub fn is_float(&self) -> bool {
        matches!(self.precision, Float16 | Float32 | PackedFloat | SharedExponent)
    }

    /// Whether it is fixed point from -1 to 1.
    pub fn is_signed_fixed(&self) -> bool {
        matches!(self.precision, Snorm8 | Snorm16)
    }

    /// The type of the values that shaders see.
    pub fn scalar_type(&self) -> ScalarType {
        match self.precision {
            Signed(_) => ScalarType::Signed,
            Unsigned(_) => ScalarType::Unsigned,
            _ => ScalarType::Float,
        }
    }

    pub fn is_integer(&self) -> bool {
        self.scalar_type() != ScalarType::Float
    }

    /// Whether a texture of this format can be given such pixels.
    pub fn accepts(&self, content: Content) -> bool {
        let is_of_kind = if self.base.is_color() { content.is_color() } else { content.has_depth() };
        is_of_kind
            && self.is_integer() == content.is_integer()
            && (self.index_bits().is_none() || content == Content::ColorIndex)
    }

    /// Whether values are clamped to [0, 1] on their way in.
    pub fn clamps(&self) -> bool {
        self.base.has_depth() || !self.is_float() && !self.is_integer() && !self.is_signed_fixed()
    }

    /// The type of the components, as the queries name it.
    pub fn component_type(&self) -> u32 {
        match self.precision {
            _ if self.is_float() => gl::FLOAT,
            Snorm8 | Snorm16 => gl::SIGNED_NORMALIZED,
            Signed(_) => gl::INT,
            Unsigned(_) => gl::UNSIGNED_INT,
            _ => gl::UNSIGNED_NORMALIZED,
        }
    }

    /// Whether levels of the two formats can form one texture. Names that differ only in a rounded-up size can.
    pub fn matches(&self, other: &Self) -> bool {
        (self.base, self.precision, self.compression()) == (other.base, other.precision, other.compression())
            && self.index_bits() == other.index_bits()
    }
}
