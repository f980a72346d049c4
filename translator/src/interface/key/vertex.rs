//! The key of the fixed-function vertex stage.

use crate::interface::limits::TEXTURE_COORDS;

/// The state that shapes fixed-function vertex processing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct FixedVertexKey {
    /// Lighting. Two-sided lighting is [`RasterKey::two_sided`](super::RasterKey::two_sided).
    pub lighting: LightingKey,
    /// What is done to the normal in eye space.
    pub normals: Normals,
    /// How each unit's s, t, r and q are generated.
    pub tex_gen: [[TexGen; 4]; TEXTURE_COORDS],
    /// A bit for each unit whose texture matrix is not the identity.
    pub texture_matrices: u8,
    /// Where the fog coordinate comes from.
    pub fog_source: FogSource,
    /// Whether point size depends on distance.
    pub point_attenuation: bool,
}

/// The state that shapes lighting. Masks have a bit for each light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct LightingKey {
    /// `GL_LIGHTING`.
    pub enabled: bool,
    /// The lights that are enabled.
    pub lights: u8,
    /// The lights whose position has a w other than 0.
    pub positional: u8,
    /// The lights whose cutoff is not 180 degrees.
    pub spot: u8,
    /// The positional lights whose attenuation is not (1, 0, 0).
    pub attenuated: u8,
    /// Which properties of the front and of the back material follow the vertex colour.
    pub color_material: [ColorMaterial; 2],
    /// Which come with each vertex, unless they follow its colour.
    pub material_inputs: MaterialSlots,
    /// `GL_LIGHT_MODEL_LOCAL_VIEWER`.
    pub local_viewer: bool,
    /// `GL_SEPARATE_SPECULAR_COLOR`.
    pub separate_specular: bool,
    /// Every specular product is known to be black, so that highlights need not be computed.
    pub matte: bool,
}

/// A set of [material slots](crate::Slot::material), in bytes so that the key has no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct MaterialSlots([u8; 2]);

impl MaterialSlots {
    /// The material slots among a set of slots.
    #[inline]
    pub const fn new(slots: u32) -> Self {
        Self(((slots >> u16::BITS) as u16).to_ne_bytes())
    }

    /// The same as a set of slots.
    #[inline]
    pub const fn bits(self) -> u32 {
        (u16::from_ne_bytes(self.0) as u32) << u16::BITS
    }
}

/// The material properties that follow the vertex colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ColorMaterial {
    /// None do.
    #[default]
    Off,
    /// `GL_EMISSION`.
    Emission,
    /// `GL_AMBIENT`.
    Ambient,
    /// `GL_DIFFUSE`.
    Diffuse,
    /// `GL_SPECULAR`.
    Specular,
    /// `GL_AMBIENT_AND_DIFFUSE`.
    AmbientAndDiffuse,
}

/// What is done to the normal in eye space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Normals {
    /// Nothing.
    #[default]
    Unchanged,
    /// `GL_RESCALE_NORMAL`.
    Rescale,
    /// `GL_NORMALIZE`.
    Normalize,
}

/// `GL_TEXTURE_GEN_MODE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum TexGen {
    /// The coordinate comes from the vertex.
    #[default]
    Off,
    /// `GL_OBJECT_LINEAR`.
    ObjectLinear,
    /// `GL_EYE_LINEAR`.
    EyeLinear,
    /// `GL_SPHERE_MAP`.
    SphereMap,
    /// `GL_REFLECTION_MAP`.
    ReflectionMap,
    /// `GL_NORMAL_MAP`.
    NormalMap,
}

/// `GL_FOG_COORD_SRC` and `GL_FOG_DISTANCE_MODE_NV`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum FogSource {
    /// The absolute eye z.
    #[default]
    EyePlaneAbsolute,
    /// The signed eye z.
    EyePlane,
    /// The distance from the eye.
    EyeRadial,
    /// The fog coordinate attribute.
    Coordinate,
}
