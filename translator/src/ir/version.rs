//! The versions and extensions of the shading language.

/// A version of the shading language. The desktop ones are in order, and come after those of ES.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// GLSL ES 1.00.
    Es100 = 100,
    /// GLSL ES 3.00.
    Es300,
    /// GLSL 1.10.
    #[default]
    V110 = 110,
    /// GLSL 1.20.
    V120 = 120,
    /// GLSL 1.30.
    V130 = 130,
    /// GLSL 1.40.
    V140 = 140,
    /// GLSL 1.50.
    V150 = 150,
    /// GLSL 3.30.
    V330 = 330,
}

impl Version {
    pub(crate) const ALL: [Self; 8] =
        [Self::V110, Self::V120, Self::V130, Self::V140, Self::V150, Self::V330, Self::Es100, Self::Es300];

    /// The value of `__VERSION__`.
    pub(crate) const fn number(self) -> u16 {
        if matches!(self, Self::Es300) { 300 } else { self as u16 }
    }

    /// Whether a context whose newest version is this one takes `other` too.
    pub(crate) fn includes(self, other: Self) -> bool {
        other <= self && (other != Self::Es300 || !matches!(self, Self::V110 | Self::V120))
    }

    pub(crate) const fn is_es(self) -> bool {
        matches!(self, Self::Es100 | Self::Es300)
    }
}

bitflags::bitflags! {
    /// Extensions of the shading language.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Extensions: u32 {
        /// `GL_ARB_texture_rectangle`.
        const TEXTURE_RECTANGLE = 1;
        /// `GL_ARB_draw_buffers`.
        const DRAW_BUFFERS = 1 << 1;
        /// `GL_ARB_shader_texture_lod`.
        const SHADER_TEXTURE_LOD = 1 << 2;
        /// `GL_EXT_texture_array`.
        const TEXTURE_ARRAY = 1 << 3;
        /// `GL_ARB_draw_instanced`.
        const DRAW_INSTANCED = 1 << 4;
        /// `GL_ARB_fragment_coord_conventions`.
        const FRAGMENT_COORD_CONVENTIONS = 1 << 5;
        /// `GL_EXT_gpu_shader4`.
        const GPU_SHADER4 = 1 << 6;
        /// `GL_ARB_compatibility`.
        const COMPATIBILITY = 1 << 7;
        /// `GL_ARB_uniform_buffer_object`.
        const UNIFORM_BUFFER_OBJECT = 1 << 8;
        /// `GL_ARB_texture_multisample`.
        const TEXTURE_MULTISAMPLE = 1 << 9;
        /// `GL_ARB_explicit_attrib_location`.
        const EXPLICIT_ATTRIB_LOCATION = 1 << 10;
        /// `GL_ARB_shader_bit_encoding`.
        const SHADER_BIT_ENCODING = 1 << 11;
        /// `GL_ARB_shading_language_packing`.
        const PACKING = 1 << 12;
        /// `GL_ARB_shading_language_420pack`.
        const PACK_420 = 1 << 13;
        /// `GL_ARB_geometry_shader4`, or `GL_EXT_geometry_shader4`.
        const GEOMETRY_SHADER4 = 1 << 14;
        /// `GL_OES_standard_derivatives`.
        const ES_DERIVATIVES = 1 << 24;
        /// `GL_OES_texture_3D`.
        const ES_TEXTURE_3D = 1 << 25;
        /// `GL_EXT_frag_depth`.
        const ES_FRAG_DEPTH = 1 << 26;
        /// `GL_EXT_shader_texture_lod`.
        const ES_TEXTURE_LOD = 1 << 27;
        /// `GL_EXT_draw_buffers`.
        const ES_DRAW_BUFFERS = 1 << 28;
        /// `GL_EXT_draw_instanced`.
        const ES_DRAW_INSTANCED = 1 << 29;
    }
}

impl Extensions {
    /// Those of GLSL ES, which has none of the others.
    pub(crate) const ES: Self = Self::from_bits_truncate(u32::MAX << 24);
}
