//! The types of components that have a machine word to themselves.

use half::f16;

/// Red, green, blue and alpha.
pub type Rgba = [f32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F16,
    F32,
}

/// Evaluates an expression with a [`Scalar`]'s Rust type: `with_type!(scalar, |T| size_of::<T>())`.
macro_rules! with_type {
    ($scalar:expr, |$ty:ident| $body:expr) => {
        with_type!($scalar, $ty, $body, U8 u8, I8 i8, U16 u16, I16 i16, U32 u32, I32 i32, F16 half::f16, F32 f32)
    };
    ($scalar:expr, $ty:ident, $body:expr, $($variant:ident $concrete:ty),*) => {
        match $scalar {
            $(Scalar::$variant => {
                type $ty = $concrete;
                $body
            })*
        }
    };
}
pub(super) use with_type;

impl Scalar {
    pub fn bytes(self) -> usize {
        with_type!(self, |T| size_of::<T>())
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }
}

/// The way back from numbers to a type. The way there is [`boundary::Scalar`](crate::boundary::Scalar).
pub(super) trait Component: Sized {
    /// The stored number that stands for 1.0.
    const FULL_SCALE: f64;

    /// Integers round and saturate.
    fn nearest(value: f64) -> Self;

    /// Integers keep the low bits of an index (GL 2.1, table 4.6).
    fn from_index(index: u32) -> Self {
        Self::nearest(index.into())
    }

    /// The inverse of `normalized`.
    fn quantize(value: f32) -> Self;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Component for $ty {
            const FULL_SCALE: f64 = Self::MAX as f64;

            #[inline]
            fn nearest(value: f64) -> Self {
                (value + 0.5f64.copysign(value)) as Self
            }

            fn from_index(index: u32) -> Self {
                index as Self & Self::MAX
            }

            #[inline]
            fn quantize(value: f32) -> Self {
                let value = clamped(value, if Self::MIN == 0 { 0.0 } else { -1.0 });
                if Self::BITS > 16 {
                    return Self::nearest(f64::from(value) * Self::FULL_SCALE);
                }
                (value * Self::MAX as f32 + ROUNDER).to_bits() as Self
            }
        }
    )*};
}
integers!(u8, i8, u16, i16, u32, i32);

/// Adding this to a small number leaves the nearest integer in the low bits. Unlike a cast, that vectorises.
const ROUNDER: f32 = (3 << 22) as f32;

/// Clamps from `low` to 1, and takes NaN to 0.
#[inline(always)]
pub(super) fn clamped(value: f32, low: f32) -> f32 {
    let value = if low < 0.0 && value.is_nan() { 0.0 } else { value };
    let raised = if value > low { value } else { low };
    if raised < 1.0 { raised } else { 1.0 }
}

impl Component for f32 {
    const FULL_SCALE: f64 = 1.0;

    fn nearest(value: f64) -> Self {
        value as f32
    }

    fn quantize(value: f32) -> Self {
        value
    }
}

impl Component for f16 {
    const FULL_SCALE: f64 = 1.0;

    fn nearest(value: f64) -> Self {
        f16::from_f64(value)
    }

    fn quantize(value: f32) -> Self {
        f16::from_f32(within_half(value))
    }
}

/// Keeps a finite number finite as a half float, as Mesa does. Programs upload tables with stray values in their padding,
/// and an infinity there would spoil its neighbours even at a weight of zero.
#[inline]
pub fn within_half(value: f32) -> f32 {
    if value.is_finite() { value.clamp(f16::MIN.to_f32_const(), f16::MAX.to_f32_const()) } else { value }
}
