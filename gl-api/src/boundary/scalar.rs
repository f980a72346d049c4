//! The number types that commands come in.

use bytemuck::Pod;

pub trait Scalar: Pod + Send + Sync {
    const IS_INTEGER: bool;

    fn to_f32(self) -> f32;
    fn to_f64(self) -> f64;
    /// Integers map onto [0, 1] or [-1, 1]; floats are unchanged.
    fn normalized(self) -> f32;
}

macro_rules! scalars {
    ($($ty:ty, $is_integer:literal, |$value:ident| $normalized:expr;)*) => {$(
        impl Scalar for $ty {
            const IS_INTEGER: bool = $is_integer;

            fn to_f32(self) -> f32 {
                self as f32
            }

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn normalized(self) -> f32 {
                let $value = self;
                $normalized
            }
        }
    )*};
}

// Signed values follow Vulkan's rule, which GL 4.2 adopted, so that an array gives the same vertex whether the
// device or the CPU fetches it.
scalars! {
    u8, true, |value| f32::from(value) / 255.0;
    u16, true, |value| f32::from(value) / 65535.0;
    u32, true, |value| (f64::from(value) / f64::from(u32::MAX)) as f32;
    i8, true, |value| (f32::from(value) / 127.0).max(-1.0);
    i16, true, |value| (f32::from(value) / 32767.0).max(-1.0);
    i32, true, |value| (f64::from(value) / f64::from(i32::MAX)).max(-1.0) as f32;
    f32, false, |value| value;
    f64, false, |value| value as f32;
}

impl Scalar for half::f16 {
    const IS_INTEGER: bool = false;

    fn to_f32(self) -> f32 {
        self.into()
    }

    fn to_f64(self) -> f64 {
        self.into()
    }

    fn normalized(self) -> f32 {
        self.into()
    }
}

/// Converts up to four components, and takes the missing ones from (0, 0, 0, 1).
#[inline(always)]
pub fn vec4<T: Scalar, const N: usize>(components: [T; N]) -> [f32; 4] {
    padded(components, T::to_f32)
}

/// Like [`vec4`], for colours and normals.
#[inline(always)]
pub fn vec4_normalized<T: Scalar, const N: usize>(components: [T; N]) -> [f32; 4] {
    padded(components, T::normalized)
}

/// Like [`vec4`], for integers that stay so. The floats only hold their bits.
#[inline(always)]
pub fn vec4_integer<T: Scalar, const N: usize>(components: [T; N]) -> [f32; 4] {
    let word = |index: usize| components.get(index).map_or(u32::from(index == 3), |it| it.to_f64() as i64 as u32);
    std::array::from_fn(|index| f32::from_bits(word(index)))
}

#[inline(always)]
fn padded<T: Copy, const N: usize>(components: [T; N], convert: impl Fn(T) -> f32) -> [f32; 4] {
    let component = |index: usize, missing: f32| if index < N { convert(components[index]) } else { missing };
    [component(0, 0.0), component(1, 0.0), component(2, 0.0), component(3, 1.0)]
}
