//! Texture environments and coordinate generation.

use std::ops::{Deref, DerefMut};

use glam::Vec4;
use translator::limits::COMBINED_SAMPLERS;
use translator::{CombineOperand, CombineSource, TexGen};

use crate::boundary::{gl_enum, gl_names};

gl_enum!(pub enum EnvMode, "texture environment mode" {
    Replace = REPLACE,
    Modulate = MODULATE,
    Decal = DECAL,
    Blend = BLEND,
    Add = ADD,
    Combine = COMBINE,
    Combine4 = COMBINE4_NV,
});

gl_enum!(pub enum CombineFunction, "combiner function" {
    Replace = REPLACE,
    Modulate = MODULATE,
    Add = ADD,
    AddSigned = ADD_SIGNED,
    Interpolate = INTERPOLATE,
    Subtract = SUBTRACT,
    Dot3Rgb = DOT3_RGB,
    Dot3Rgba = DOT3_RGBA,
    UnscaledDot3Rgb = DOT3_RGB_EXT,
    UnscaledDot3Rgba = DOT3_RGBA_EXT,
    ModulateAdd = MODULATE_ADD_ATI,
    ModulateSignedAdd = MODULATE_SIGNED_ADD_ATI,
    ModulateSubtract = MODULATE_SUBTRACT_ATI,
    Bump = BUMP_ENVMAP_ATI,
});

impl CombineFunction {
    pub fn is_for_color_only(self) -> bool {
        matches!(self, Self::Bump | Self::Dot3Rgb | Self::Dot3Rgba | Self::UnscaledDot3Rgb | Self::UnscaledDot3Rgba)
    }
}

gl_names!(TexGen, "generation mode" {
    ObjectLinear = OBJECT_LINEAR,
    EyeLinear = EYE_LINEAR,
    SphereMap = SPHERE_MAP,
    ReflectionMap = REFLECTION_MAP,
    NormalMap = NORMAL_MAP,
} unnamed Off);

gl_names!(CombineSource, "combiner source" {
    Previous = PREVIOUS,
    Primary = PRIMARY_COLOR,
    Constant = CONSTANT,
    Zero = ZERO,
    One = ONE,
    Texture = TEXTURE,
    Texture0 = TEXTURE0,
    Texture1 = TEXTURE1,
    Texture2 = TEXTURE2,
    Texture3 = TEXTURE3,
    Texture4 = TEXTURE4,
    Texture5 = TEXTURE5,
    Texture6 = TEXTURE6,
    Texture7 = TEXTURE7,
});

gl_names!(CombineOperand, "combiner operand" {
    Color = SRC_COLOR,
    OneMinusColor = ONE_MINUS_SRC_COLOR,
    Alpha = SRC_ALPHA,
    OneMinusAlpha = ONE_MINUS_SRC_ALPHA,
});

/// The colour or the alpha half of `GL_COMBINE`.
#[derive(Clone, Copy, PartialEq)]
pub struct Combine {
    pub function: CombineFunction,
    pub sources: [CombineSource; 4],
    pub operands: [CombineOperand; 4],
    /// The logarithm of the scale.
    pub shift: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub struct TexEnv {
    pub mode: EnvMode,
    /// Colour, then alpha.
    pub halves: [Combine; 2],
    pub lod_bias: f32,
    /// The texture whose coordinates [`CombineFunction::Bump`] moves.
    pub bump_target: CombineSource,
}

impl Default for TexEnv {
    fn default() -> Self {
        use CombineOperand::{Alpha, Color, OneMinusAlpha, OneMinusColor};
        use CombineSource::{Constant, Previous, Texture, Zero};
        let combine = |operands| Combine {
            function: CombineFunction::Modulate,
            sources: [Texture, Previous, Constant, Zero],
            operands,
            shift: 0,
        };
        Self {
            mode: EnvMode::Modulate,
            halves: [[Color, Color, Alpha, OneMinusColor], [Alpha, Alpha, Alpha, OneMinusAlpha]].map(combine),
            lod_bias: 0.0,
            bump_target: CombineSource::Texture0,
        }
    }
}

/// How a unit generates s, t, r and q.
#[derive(Clone, Copy)]
pub struct Generation {
    pub modes: [TexGen; 4],
    pub object_planes: [Vec4; 4],
    pub eye_planes: [Vec4; 4],
}

impl Default for Generation {
    fn default() -> Self {
        let planes = [Vec4::X, Vec4::Y, Vec4::ZERO, Vec4::ZERO];
        Self { modes: [TexGen::EyeLinear; 4], object_planes: planes, eye_planes: planes }
    }
}

/// A `T` for each texture unit. An array so long has no default of its own.
#[derive(Clone, Copy, PartialEq)]
pub struct PerUnit<T>([T; COMBINED_SAMPLERS]);

impl<T: Default> Default for PerUnit<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| T::default()))
    }
}

impl<T> Deref for PerUnit<T> {
    type Target = [T; COMBINED_SAMPLERS];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for PerUnit<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
