//! The `pname, param` pair of `glLight`, `glTexParameter` and their kin.

use super::{GlEnum, Scalar};
use crate::api::Api;
use crate::error::{Error, Result, ensure};
use crate::gl;

/// A named parameter with its value, whichever type it arrived in.
#[derive(Clone, Copy)]
pub struct Setting {
    pub name: u32,
    values: [f64; 4],
    from_integers: bool,
    keeps_integers: bool,
    /// Only the command knows whether the value is an enum, so dispatch cannot check it.
    api: &'static Api,
}

/// How many values a parameter takes. No name means different lengths to different commands.
#[inline]
fn length_of(name: u32) -> usize {
    match name {
        gl::AMBIENT
        | gl::DIFFUSE
        | gl::SPECULAR
        | gl::EMISSION
        | gl::AMBIENT_AND_DIFFUSE
        | gl::POSITION
        | gl::LIGHT_MODEL_AMBIENT
        | gl::FOG_COLOR
        | gl::TEXTURE_ENV_COLOR
        | gl::TEXTURE_BORDER_COLOR
        | gl::TEXTURE_SWIZZLE_RGBA
        | gl::COLOR_TABLE_SCALE
        | gl::COLOR_TABLE_BIAS
        | gl::CONVOLUTION_FILTER_SCALE
        | gl::CONVOLUTION_FILTER_BIAS
        | gl::CONVOLUTION_BORDER_COLOR
        | gl::OBJECT_PLANE
        | gl::EYE_PLANE => 4,
        gl::SPOT_DIRECTION | gl::COLOR_INDEXES | gl::POINT_DISTANCE_ATTENUATION => 3,
        _ => 1,
    }
}

impl Setting {
    /// A parameter of several values gets 0 for the rest. The specification would refuse it, but Mesa does not, and
    /// programs and piglit have come to count on that.
    pub fn scalar<T: Scalar>(api: &'static Api, name: u32, value: T) -> Self {
        Self { name, values: [value.to_f64(), 0.0, 0.0, 0.0], from_integers: T::IS_INTEGER, keeps_integers: false, api }
    }

    /// # Safety
    /// `pointer` must be null, or valid for as many values as the parameter takes.
    #[inline]
    pub unsafe fn read<T: Scalar>(api: &'static Api, name: u32, pointer: *const T) -> Result<Self> {
        ensure!(!pointer.is_null(), InvalidValue, "the pointer is null");
        let length = length_of(name);
        // SAFETY: it is called only with an index below the parameter's length.
        let read = |index: usize| unsafe { pointer.add(index).read_unaligned() };
        let value = |index: usize| if index < length { read(index).to_f64() } else { 0.0 };
        let values = [value(0), value(1), value(2), value(3)];
        Ok(Self { name, values, from_integers: T::IS_INTEGER, keeps_integers: false, api })
    }

    pub fn float(&self) -> f32 {
        self.values[0] as f32
    }

    pub fn int(&self) -> i32 {
        self.values[0].round() as i32
    }

    pub fn bool(&self) -> bool {
        self.values[0] != 0.0
    }

    pub fn to_enum<E: GlEnum>(self) -> Result<E> {
        let name = self.int() as u32;
        let value = E::from_gl(name)?;
        self.api.available.check_enum(name).and(Ok(value))
    }

    pub fn vector(&self) -> [f32; 4] {
        self.values.map(|value| value as f32)
    }

    /// Like [`Self::vector`], but integers map onto [-1, 1].
    #[inline]
    pub fn color(&self) -> [f32; 4] {
        if self.from_integers { self.values.map(|value| (value as i32).normalized()) } else { self.vector() }
    }

    /// The setting as `glTexParameterIiv` and its kin mean it, with a colour that stays integers.
    pub fn unconverted(self) -> Self {
        Self { keeps_integers: true, ..self }
    }

    /// The bits of [`Self::color`], or of the integers of an [unconverted](Self::unconverted) setting.
    pub fn color_bits(&self) -> [u32; 4] {
        if self.keeps_integers { self.values.map(|value| value as i64 as u32) } else { self.color().map(f32::to_bits) }
    }

    /// The error for a name that the command does not know.
    pub fn unknown(&self) -> Error {
        Error::invalid_enum("parameter name", self.name)
    }
}
