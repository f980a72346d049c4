//! The answer to a query, and its conversion to the type that was asked for (OpenGL 2.1, section 6.1.2).

use arrayvec::ArrayVec;
use glam::{Mat4, Vec3, Vec4};

use super::GlEnum;

/// Up to a matrix's worth of numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    numbers: ArrayVec<f64, 16>,
    kind: Kind,
}

/// How a number becomes an integer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Rounded,
    Normalized,
    /// A mask or a name, which keeps its bits in a signed integer.
    Unsigned,
}

/// Marks a colour, normal or depth, whose range [-1, 1] is spread over all integers when they are asked for.
pub struct Normalized<T>(pub T);

impl Value {
    /// Takes at most 16 numbers.
    pub fn list<T: Into<f64>>(numbers: impl IntoIterator<Item = T>) -> Self {
        Self { numbers: numbers.into_iter().map(Into::into).collect(), kind: Kind::Rounded }
    }

    /// Words that keep their bits, whether signed or unsigned integers are asked for.
    pub fn words(words: [u32; 4]) -> Self {
        Self { kind: Kind::Unsigned, ..Self::list(words) }
    }

    pub fn convert<T: Queried>(&self) -> impl Iterator<Item = T> {
        self.numbers.iter().map(|&number| T::from_number(number, self.kind))
    }
}

macro_rules! values {
    ($($ty:ty => |$value:ident| $numbers:expr,)*) => {$(
        impl From<$ty> for Value {
            fn from($value: $ty) -> Self {
                Self::list($numbers)
            }
        }
    )*};
}

values! {
    bool => |value| [value],
    u8 => |value| [value],
    u16 => |value| [value],
    i32 => |value| [value],
    u64 => |value| [value as f64],
    usize => |value| [value as f64],
    f32 => |value| [value],
    f64 => |value| [value],
    Vec3 => |value| value.to_array(),
    Vec4 => |value| value.to_array(),
    Mat4 => |value| value.to_cols_array(),
}

impl From<u32> for Value {
    fn from(value: u32) -> Self {
        Self { kind: Kind::Unsigned, ..Self::list([value]) }
    }
}

impl<T: Into<f64>, const N: usize> From<[T; N]> for Value {
    fn from(numbers: [T; N]) -> Self {
        Self::list(numbers)
    }
}

impl<E: GlEnum> From<E> for Value {
    fn from(value: E) -> Self {
        value.to_gl().into()
    }
}

impl<T: Into<Value>> From<Normalized<T>> for Value {
    fn from(Normalized(value): Normalized<T>) -> Self {
        Self { kind: Kind::Normalized, ..value.into() }
    }
}

/// A type that queries answer in.
pub trait Queried: Copy {
    fn from_number(number: f64, kind: Kind) -> Self;
}

/// `GLboolean`.
impl Queried for u8 {
    fn from_number(number: f64, _: Kind) -> Self {
        (number != 0.0).into()
    }
}

impl Queried for i32 {
    fn from_number(number: f64, kind: Kind) -> Self {
        match kind {
            Kind::Rounded => number.round() as i32,
            Kind::Normalized => (number * f64::from(i32::MAX)) as i32,
            Kind::Unsigned => number as u32 as i32,
        }
    }
}

impl Queried for u32 {
    fn from_number(number: f64, _: Kind) -> Self {
        number.round() as u32
    }
}

impl Queried for i64 {
    fn from_number(number: f64, kind: Kind) -> Self {
        if kind == Kind::Normalized { i32::from_number(number, kind).into() } else { number.round() as i64 }
    }
}

impl Queried for f32 {
    fn from_number(number: f64, _: Kind) -> Self {
        number as f32
    }
}

impl Queried for f64 {
    fn from_number(number: f64, _: Kind) -> Self {
        number
    }
}
