//! Reads vertex arrays on the CPU.

use std::ops::Range;

use half::f16;
use vk_backend::{VertexFormat, VertexScalar};

use super::Vec4;
use crate::boundary::{Scalar, vec4, vec4_integer, vec4_normalized};
use crate::objects::Watched;
use crate::state::{Array, ArrayFormat, ArrayType};

/// An enabled array, resolved to memory.
pub struct ArrayView {
    pub format: ArrayFormat,
    pub stride: usize,
    pub divisor: u32,
    /// The buffer that holds it, kept alive for `address`.
    pub store: Option<Watched>,
    /// As the application gave it.
    pointer: usize,
    pub address: usize,
    /// How many elements there are. Client memory has as many as the application asks for.
    pub len: usize,
}

impl ArrayView {
    pub(super) fn new(array: &Array, store: Option<Watched>) -> Self {
        let (size, stride) = (array.format.size(), array.step());
        let (address, len) = match &store {
            Some(store) => {
                let offset = array.pointer.min(store.size());
                let room = (store.size() - offset).checked_sub(size);
                (store.address().expose_provenance() + offset, room.map_or(0, |room| room / stride + 1))
            }
            // An address in the first page is an offset left over from a buffer that was deleted or never bound.
            None if array.pointer < 4096 => (0, 0),
            None => (array.pointer, usize::MAX),
        };
        Self { format: array.format, stride, divisor: array.divisor, store, pointer: array.pointer, address, len }
    }

    /// Whether it would be made from `array`, but for the buffer.
    #[inline]
    pub(super) fn is_shaped_as(&self, array: &Array) -> bool {
        (self.pointer, self.format, self.stride, self.divisor)
            == (array.pointer, array.format, array.step(), array.divisor)
    }

    /// The bytes from the start of the first of some elements to `width` bytes into the last.
    ///
    /// # Safety
    /// The draw must use both ends, `elements` must not be empty or end after `len`, and `width` must not reach beyond
    /// an enabled array that is interleaved with this one.
    pub unsafe fn bytes(&self, elements: &Range<usize>, width: usize) -> &[u8] {
        let start = self.address + elements.start * self.stride;
        // SAFETY: the application vouches for the elements that it draws, and `len` bounds a buffer's.
        unsafe { std::slice::from_raw_parts(start as *const u8, (elements.len() - 1) * self.stride + width) }
    }

    /// The same format in Vulkan's terms, if it has one.
    pub fn device_format(&self) -> Option<VertexFormat> {
        use VertexScalar::*;
        let pick = |normalized, scaled| if self.format.normalized { normalized } else { scaled };
        let scalar = match self.format.ty {
            ty if self.format.is_integer => match ty {
                ArrayType::UnsignedByte => Uint8,
                ArrayType::Byte => Sint8,
                ArrayType::UnsignedShort => Uint16,
                ArrayType::Short => Sint16,
                ArrayType::UnsignedInt => Uint32,
                _ => Sint32,
            },
            ty if ty.is_packed() => {
                let is_plain = self.format.normalized && !self.format.bgra && !self.format.lacks_zero;
                return is_plain
                    .then_some(VertexFormat::new(if ty == ArrayType::Packed { Snorm10 } else { Unorm10 }, 4));
            }
            ArrayType::Float => Float32,
            ArrayType::UnsignedByte if self.format.bgra => Bgra8,
            ArrayType::UnsignedByte => pick(Unorm8, Uscaled8),
            ArrayType::Byte => pick(Snorm8, Sscaled8),
            ArrayType::UnsignedShort => pick(Unorm16, Uscaled16),
            ArrayType::Short => pick(Snorm16, Sscaled16),
            ArrayType::Half => Float16,
            _ => return None,
        };
        Some(VertexFormat::new(scalar, self.format.count))
    }

    pub fn element(&self, element: usize) -> Vec4 {
        let mut value = Vec4::default();
        self.fetch(std::iter::once(element), std::iter::once(&mut value));
        value
    }

    /// Converts the given elements into `out`. Those beyond a buffer's end read as (0, 0, 0, 1).
    #[inline]
    pub fn fetch<'a>(&self, elements: impl Iterator<Item = usize>, out: impl Iterator<Item = &'a mut Vec4>) {
        let pairs = elements.zip(out);
        match self.format.ty {
            ArrayType::Float => self.fetch_as::<f32>(pairs),
            ArrayType::UnsignedByte if self.format.bgra => {
                self.convert(pairs, |[blue, green, red, alpha]: [u8; 4]| vec4_normalized([red, green, blue, alpha]));
            }
            ArrayType::UnsignedByte => self.fetch_as::<u8>(pairs),
            ArrayType::Byte => self.fetch_as::<i8>(pairs),
            ArrayType::UnsignedShort => self.fetch_as::<u16>(pairs),
            ArrayType::Short => self.fetch_as::<i16>(pairs),
            ArrayType::UnsignedInt => self.fetch_as::<u32>(pairs),
            ArrayType::Int => self.fetch_as::<i32>(pairs),
            ArrayType::Half => self.fetch_as::<f16>(pairs),
            ArrayType::Double => self.fetch_as::<f64>(pairs),
            ArrayType::Fixed => self.fetch_as::<Fixed>(pairs),
            ty @ (ArrayType::Packed | ArrayType::UnsignedPacked) => self.convert(pairs, |word| {
                let [x, y, z, w] =
                    unpack_word(word, ty == ArrayType::Packed, self.format.normalized, self.format.lacks_zero);
                if self.format.bgra { [z, y, x, w] } else { [x, y, z, w] }
            }),
        }
    }

    #[inline]
    fn fetch_as<'a, T: Scalar>(&self, pairs: impl Iterator<Item = (usize, &'a mut Vec4)>) {
        match (self.format.count, T::IS_INTEGER && self.format.normalized) {
            (count, _) if T::IS_INTEGER && self.format.is_integer => match count {
                1 => self.convert(pairs, vec4_integer::<T, 1>),
                2 => self.convert(pairs, vec4_integer::<T, 2>),
                3 => self.convert(pairs, vec4_integer::<T, 3>),
                _ => self.convert(pairs, vec4_integer::<T, 4>),
            },
            (1, false) => self.convert(pairs, vec4::<T, 1>),
            (2, false) => self.convert(pairs, vec4::<T, 2>),
            (3, false) => self.convert(pairs, vec4::<T, 3>),
            (_, false) => self.convert(pairs, vec4::<T, 4>),
            (1, true) => self.convert(pairs, vec4_normalized::<T, 1>),
            (2, true) => self.convert(pairs, vec4_normalized::<T, 2>),
            (3, true) => self.convert(pairs, vec4_normalized::<T, 3>),
            (_, true) => self.convert(pairs, vec4_normalized::<T, 4>),
        }
    }

    #[inline]
    fn convert<'a, E: bytemuck::Pod>(
        &self,
        pairs: impl Iterator<Item = (usize, &'a mut Vec4)>,
        to_vec4: impl Fn(E) -> Vec4,
    ) {
        let (address, stride, len) = (self.address, self.stride, self.len);
        pairs.for_each(|(element, out)| {
            let pointer = address.wrapping_add(element.wrapping_mul(stride)) as *const E;
            // SAFETY: `E` is the array's format. The application vouches for the elements that it draws from its own
            // memory, and `len` bounds a buffer's.
            *out = if element < len { to_vec4(unsafe { pointer.read_unaligned() }) } else { [0.0, 0.0, 0.0, 1.0] };
        });
    }
}

/// The components of a word that has three of ten bits and one of two, lowest first.
pub fn unpack_word(word: u32, is_signed: bool, is_normalized: bool, lacks_zero: bool) -> Vec4 {
    [(0, 10), (10, 10), (20, 10), (30, 2)].map(|(shift, bits)| {
        let topmost = word << (32 - shift - bits);
        let value =
            if is_signed { (topmost.cast_signed() >> (32 - bits)) as f32 } else { (topmost >> (32 - bits)) as f32 };
        let greatest = ((1 << (bits - u32::from(is_signed))) - 1) as f32;
        match is_normalized {
            true if is_signed && lacks_zero => (2.0 * value + 1.0) / (2.0 * greatest + 1.0),
            true => (value / greatest).max(-1.0),
            false => value,
        }
    })
}

/// A 16.16 number.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Fixed(i32);

impl Scalar for Fixed {
    const IS_INTEGER: bool = false;

    fn to_f32(self) -> f32 {
        self.to_f64() as f32
    }

    fn to_f64(self) -> f64 {
        f64::from(self.0) / 65536.0
    }

    fn normalized(self) -> f32 {
        self.to_f32()
    }
}
