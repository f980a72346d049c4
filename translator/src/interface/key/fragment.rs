//! The keys of the fixed-function fragment stage and of samplers.

use crate::interface::Scalar;
use crate::interface::limits::TEXTURE_COORDS;

/// The state that shapes fixed-function fragment processing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct FixedFragmentKey {
    /// The texture units.
    pub units: [UnitKey; TEXTURE_COORDS],
    /// Whether the secondary colour is added: `GL_COLOR_SUM`, or lighting with a separate specular colour.
    pub color_sum: bool,
    /// The fog equation.
    pub fog: FogMode,
}

/// A texture unit. Every environment mode is given in the form of `GL_COMBINE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct UnitKey {
    /// Whether a complete texture is enabled. If not, the unit passes the previous colour on, and so does any unit
    /// that names this one's texture.
    pub enabled: bool,
    /// The texture that is enabled.
    pub target: TextureTarget,
    /// How the colour is computed.
    pub rgb: Combiner,
    /// How alpha is computed. [`CombineOp::Dot3Rgba`] overrides it.
    pub alpha: Combiner,
}

/// A kind of texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum TextureTarget {
    /// `GL_TEXTURE_1D`.
    D1,
    /// `GL_TEXTURE_2D`.
    #[default]
    D2,
    /// `GL_TEXTURE_3D`.
    D3,
    /// `GL_TEXTURE_CUBE_MAP`.
    Cube,
    /// `GL_TEXTURE_RECTANGLE_ARB`.
    Rectangle,
    /// `GL_TEXTURE_1D_ARRAY_EXT`.
    D1Array,
    /// `GL_TEXTURE_2D_ARRAY_EXT`.
    D2Array,
    /// `GL_TEXTURE_BUFFER`. It is bound as a 2D image, with [`TextureTarget::BUFFER_ROW`] texels in each row.
    Buffer,
    /// `GL_TEXTURE_2D_MULTISAMPLE`.
    Multisample,
    /// `GL_TEXTURE_2D_MULTISAMPLE_ARRAY`.
    MultisampleArray,
}

impl TextureTarget {
    /// The widest image that every device has.
    pub const BUFFER_ROW: u32 = 4096;

    /// How many coordinates address a texel, not counting an array's layer.
    pub const fn axes(self) -> u8 {
        match self {
            Self::D1 | Self::D1Array | Self::Buffer => 1,
            Self::D2 | Self::Rectangle | Self::D2Array | Self::Multisample | Self::MultisampleArray => 2,
            Self::D3 | Self::Cube => 3,
        }
    }

    /// How many coordinates address a texel, with an array's layer.
    pub fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.is_array())
    }

    /// Whether it has layers.
    pub const fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::MultisampleArray)
    }

    /// Whether a texel has several samples.
    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::Multisample | Self::MultisampleArray)
    }

    /// Whether it has filters and wrap modes. Texels of the others can only be fetched.
    pub const fn is_filtered(self) -> bool {
        !self.is_multisampled() && !matches!(self, Self::Buffer)
    }

    /// Whether it can have more than one level.
    pub const fn has_mipmaps(self) -> bool {
        self.is_filtered() && !matches!(self, Self::Rectangle)
    }
}

/// The colour or the alpha half of a texture environment. The default passes the previous value on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Combiner {
    /// The function of the arguments.
    pub op: CombineOp,
    /// Where each argument comes from.
    pub sources: [CombineSource; 4],
    /// What is taken from each source. In the alpha half, "colour" means alpha.
    pub operands: [CombineOperand; 4],
    /// The result is scaled by two to this power.
    pub shift: u8,
}

/// A function of the arguments a, b, c and d.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum CombineOp {
    /// a
    #[default]
    Replace,
    /// ab
    Modulate,
    /// a + b
    Add,
    /// a + b - 0.5
    AddSigned,
    /// ac + b(1 - c)
    Interpolate,
    /// a - b
    Subtract,
    /// 4 (a - 0.5) . (b - 0.5)
    Dot3Rgb,
    /// The same, also written to alpha.
    Dot3Rgba,
    /// ac + b
    ModulateAdd,
    /// ac + b - 0.5
    ModulateSignedAdd,
    /// ac - b
    ModulateSubtract,
    /// ab + cd
    AddProducts,
    /// ab + cd - 0.5
    AddProductsSigned,
    /// No colour. The unit's texel moves the coordinates of the texture that is the first source (ATI_envmap_bumpmap).
    Bump,
}

/// Where a combiner's argument comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
#[expect(missing_docs, reason = "the units' textures need no words")]
pub enum CombineSource {
    /// The result of the unit before.
    #[default]
    Previous,
    /// The fragment's primary colour.
    Primary,
    /// This unit's environment colour.
    Constant,
    /// All zeros.
    Zero,
    /// All ones.
    One,
    /// This unit's texture.
    Texture,
    Texture0,
    Texture1,
    Texture2,
    Texture3,
    Texture4,
    Texture5,
    Texture6,
    Texture7,
}

impl CombineSource {
    /// The texture of each unit.
    pub const UNITS: [Self; TEXTURE_COORDS] = {
        use CombineSource::*;
        [Texture0, Texture1, Texture2, Texture3, Texture4, Texture5, Texture6, Texture7]
    };
}

/// What a combiner takes from a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum CombineOperand {
    /// `GL_SRC_COLOR`.
    #[default]
    Color,
    /// `GL_ONE_MINUS_SRC_COLOR`.
    OneMinusColor,
    /// `GL_SRC_ALPHA`.
    Alpha,
    /// `GL_ONE_MINUS_SRC_ALPHA`.
    OneMinusAlpha,
}

/// `GL_FOG_MODE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum FogMode {
    /// Fog is disabled.
    #[default]
    Off,
    /// `GL_LINEAR`.
    Linear,
    /// `GL_EXP`.
    Exp,
    /// `GL_EXP2`.
    Exp2,
}

/// What a shader must do itself when it samples a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct SamplerKey {
    /// Zero, or [`SamplerKey::comparing`].
    pub compare: u8,
    /// The modes of s, t and r, where the sampler alone cannot give them.
    pub wrap: [ShaderWrap; 3],
    /// What those modes find beyond the edges.
    pub border: Border,
    /// The texture's filters, where `wrap` leaves anything to the shader.
    pub filters: Filters,
}

/// A wrap mode that needs the shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ShaderWrap {
    /// The sampler does it all.
    #[default]
    Off,
    /// `GL_CLAMP`.
    Clamp,
    /// `GL_CLAMP_TO_BORDER`.
    ClampToBorder,
    /// `GL_MIRROR_CLAMP_ATI`.
    MirrorClamp,
    /// `GL_MIRROR_CLAMP_TO_BORDER_EXT`.
    MirrorClampToBorder,
    /// `GL_CLAMP_TO_EDGE`. This and the rest are for [`Border::Texels`].
    ClampToEdge,
    /// `GL_REPEAT`. The border holds the texels of the opposite edge.
    Repeat,
    /// `GL_MIRRORED_REPEAT`.
    MirroredRepeat,
    /// `GL_MIRROR_CLAMP_TO_EDGE`.
    MirrorClampToEdge,
}

/// Where a texture's border comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Border {
    /// The sampler clamps to it.
    #[default]
    Sampler,
    /// The sampler clamps to the edge, and the shader blends in [`SamplerField::BorderColor`](crate::SamplerField).
    /// The faces of a cube map are bound as for [`Border::Faces`].
    Color,
    /// The image is a *sheet*: all levels with their borders, side by side from [`SamplerKey::sheet_column`] on. The
    /// faces of a cube map are its layers. The shader chooses levels and filters, and the sampler only interpolates.
    Texels,
    /// The sampler clamps to it, and the faces of a cube map are bound as the layers of an array. Vulkan's own cube maps
    /// have no border, and some devices can only filter across their faces.
    Faces,
    /// For an unfiltered texture that a [`TextureReader`](crate::TextureReader) reads. That knows its size, and has a
    /// buffer as one long row.
    Host,
}

bitflags::bitflags! {
    /// A pair of filters. Without a flag, the filter is nearest.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[repr(transparent)]
    pub struct Filters: u8 {
        /// Magnification is linear.
        const MAG_LINEAR = 1;
        /// Minification is linear within a level.
        const MIN_LINEAR = 2;
        /// Minification reads the nearest level.
        const MIP_NEAREST = 4;
        /// Minification blends two levels.
        const MIP_LINEAR = 8;
        /// Under `GL_CLAMP`, every lookup gives its own gradients, for a device on which a branch saves nothing.
        const OWN_GRADIENTS = 16;
        /// The texture holds unsigned integers for a sampler of signed ones, or the reverse. Their bits are kept.
        const OTHER_SIGN = 32;
        /// The depths are floats, so what they are compared with is not clamped.
        const FLOAT_DEPTH = 64;
        /// Either way of reading mipmaps.
        const MIPMAPS = Self::MIP_NEAREST.bits() | Self::MIP_LINEAR.bits();
    }
}

impl SamplerKey {
    /// The kind of image that is bound for a texture of `target`.
    pub fn bound_target(self, target: TextureTarget) -> TextureTarget {
        if self.border != Border::Sampler && target == TextureTarget::Cube { TextureTarget::D2Array } else { target }
    }

    /// What the image holds that is bound for a sampler of `scalar`.
    pub fn bound_scalar(self, scalar: Scalar) -> Scalar {
        match scalar {
            Scalar::Int if self.filters.contains(Filters::OTHER_SIGN) => Scalar::Uint,
            Scalar::Uint if self.filters.contains(Filters::OTHER_SIGN) => Scalar::Int,
            _ => scalar,
        }
    }

    /// Where a level's border starts in the sheet of a texture whose base level has this width.
    pub const fn sheet_column(width: u32, level: u32) -> u32 {
        2 * (width - (width >> level)) + 3 * level
    }

    /// The `compare` of a depth texture whose compare mode is on. The channels give `GL_DEPTH_TEXTURE_MODE`
    /// together with any swizzle.
    pub const fn comparing([r, g, b, a]: [DepthChannel; 4]) -> u8 {
        r as u8 | (g as u8) << 2 | (b as u8) << 4 | (a as u8) << 6
    }
}

/// What one channel of a depth comparison returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthChannel {
    /// The result of the comparison.
    Result = 1,
    /// Zero.
    Zero,
    /// One.
    One,
}
