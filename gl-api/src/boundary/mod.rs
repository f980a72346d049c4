//! Where C values become Rust types and back: arguments, pointers into the application, replies to queries.
//! Calls only `api`, `gl` and `error`.

mod enums;
mod pointer;
mod scalar;
mod setting;
mod value;

pub use enums::{GlEnum, numbered};
pub(crate) use enums::{gl_enum, gl_names};
pub use pointer::{In, Out};
pub use scalar::{Scalar, vec4, vec4_integer, vec4_normalized};
pub use setting::Setting;
pub use value::{Normalized, Queried, Value};

use crate::error::{Result, ensure};

/// A command's argument, checked and converted from what C passes.
pub trait Arg: Sized {
    type Raw;

    /// # Safety
    /// A pointer must be null, or valid for all that the specification lets the command read or write through it.
    unsafe fn from_raw(raw: Self::Raw) -> Result<Self>;
}

/// What a command hands back to C.
pub trait Returned {
    type Raw;
    /// Returned when the command raises an error, or there is no context.
    const ON_ERROR: Self::Raw;

    fn into_raw(self) -> Self::Raw;
}

/// A command's return type: a [`Returned`] value, or a `Result` of one.
pub trait Outcome {
    type Value: Returned;

    fn into_result(self) -> Result<Self::Value>;
}

pub type RawOutcome<O> = <<O as Outcome>::Value as Returned>::Raw;

impl<T: Returned> Outcome for T {
    type Value = T;

    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T: Returned> Outcome for Result<T> {
    type Value = T;

    fn into_result(self) -> Result<T> {
        self
    }
}

macro_rules! unconverted_args {
    ($([$($generic:ident)?] $ty:ty),*) => {$(
        impl$(<$generic>)? Arg for $ty {
            type Raw = Self;

            unsafe fn from_raw(raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }
    )*};
}
unconverted_args!([] i8, [] i16, [] i32, [] i64, [] isize, [] u8, [] u16, [] u32, [] u64, [] usize, [] f32, [] f64);
unconverted_args!([T] *const T, [T] *mut T);

macro_rules! unconverted_returns {
    ($([$($generic:ident)?] $ty:ty = $on_error:expr),*) => {$(
        impl$(<$generic>)? Returned for $ty {
            type Raw = Self;
            const ON_ERROR: Self = $on_error;

            fn into_raw(self) -> Self {
                self
            }
        }
    )*};
}
unconverted_returns!([] () = (), [] i32 = 0, [] u32 = 0, [] u64 = 0, [] usize = 0);
unconverted_returns!([T] *const T = std::ptr::null(), [T] *mut T = std::ptr::null_mut());

impl Arg for bool {
    type Raw = u8;

    unsafe fn from_raw(raw: u8) -> Result<Self> {
        Ok(raw != 0)
    }
}

impl Returned for bool {
    type Raw = u8;
    const ON_ERROR: u8 = 0;

    fn into_raw(self) -> u8 {
        self.into()
    }
}

impl<T: Copy, const N: usize> Arg for [T; N] {
    type Raw = *const T;

    unsafe fn from_raw(raw: *const T) -> Result<Self> {
        ensure!(!raw.is_null(), InvalidValue, "the pointer is null");
        // SAFETY: the command reads N values, so the caller vouches for them.
        Ok(unsafe { raw.cast::<Self>().read_unaligned() })
    }
}

/// A `GLsizei` that must not be negative.
#[derive(Clone, Copy, Debug)]
pub struct Count(pub usize);

impl Count {
    pub fn new(raw: i32) -> Result<Self> {
        ensure!(raw >= 0, InvalidValue, "a count or size is negative");
        Ok(Self(raw as usize))
    }
}

impl Arg for Count {
    type Raw = i32;

    unsafe fn from_raw(raw: i32) -> Result<Self> {
        Self::new(raw)
    }
}

/// A `GLintptr` or `GLsizeiptr` that must not be negative.
#[derive(Clone, Copy, Debug)]
pub struct ByteCount(pub usize);

impl Arg for ByteCount {
    type Raw = isize;

    unsafe fn from_raw(raw: isize) -> Result<Self> {
        ensure!(raw >= 0, InvalidValue, "an offset or size is negative");
        Ok(Self(raw as usize))
    }
}
