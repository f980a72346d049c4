//! Reads vertex arrays on the CPU.

use std::ops::Range;

use half::f16;
use vk_backend::{VertexFormat, VertexScalar};

use super::trimmed::PADDING;
use super::{Elements, Motion, Vec4};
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
    #[inline]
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

    /// Becomes the view of `array`, which is in the same store.
    #[inline]
    pub(super) fn follow(&mut self, array: &Array) -> Motion {
        let (shape, address) = ((self.format, self.stride, self.divisor), self.address);
        *self = Self::new(array, self.store.take());
        let has_slid = shape == (self.format, self.stride, self.divisor) && (address ^ self.address).is_multiple_of(4);
        if has_slid { Motion::Slid } else { Motion::Any }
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
        self.convert(Scattered(elements.zip(out)));
    }

    /// The same into one attribute of packed vertices, which are as many as the elements.
    #[inline]
    pub(super) fn fetch_column(&self, elements: Elements, column: Column) {
        assert!(column.rest.len() <= elements.len() * column.width, "there are more vertices than elements");
        match elements {
            Elements::Range { first, count }
                if count.checked_add(first as usize).is_some_and(|end| end <= self.len) =>
            {
                self.convert(Consecutive { first: first as usize, column });
            }
            _ => {
                let numbers = (0..elements.len()).map(|place| elements.get(place) as usize);
                self.fetch(numbers, column.rest.iter_mut().step_by(column.width));
            }
        }
    }

    #[inline]
    fn convert(&self, walk: impl Walk) {
        match self.format.ty {
            ArrayType::Float => self.fetch_as::<f32>(walk),
            ArrayType::UnsignedByte if self.format.bgra => {
                walk.run(self, |[blue, green, red, alpha]: [u8; 4]| vec4_normalized([red, green, blue, alpha]));
            }
            ArrayType::UnsignedByte => self.fetch_as::<u8>(walk),
            ArrayType::Byte => self.fetch_as::<i8>(walk),
            ArrayType::UnsignedShort => self.fetch_as::<u16>(walk),
            ArrayType::Short => self.fetch_as::<i16>(walk),
            ArrayType::UnsignedInt => self.fetch_as::<u32>(walk),
            ArrayType::Int => self.fetch_as::<i32>(walk),
            ArrayType::Half => self.fetch_as::<f16>(walk),
            ArrayType::Double => self.fetch_as::<f64>(walk),
            ArrayType::Fixed => self.fetch_as::<Fixed>(walk),
            ty @ (ArrayType::Packed | ArrayType::UnsignedPacked) => walk.run(self, |word| {
                let [x, y, z, w] =
                    unpack_word(word, ty == ArrayType::Packed, self.format.normalized, self.format.lacks_zero);
                if self.format.bgra { [z, y, x, w] } else { [x, y, z, w] }
            }),
        }
    }

    #[inline]
    fn fetch_as<T: Scalar>(&self, walk: impl Walk) {
        match (self.format.count, T::IS_INTEGER && self.format.normalized) {
            (count, _) if T::IS_INTEGER && self.format.is_integer => match count {
                1 => walk.run(self, vec4_integer::<T, 1>),
                2 => walk.run(self, vec4_integer::<T, 2>),
                3 => walk.run(self, vec4_integer::<T, 3>),
                _ => walk.run(self, vec4_integer::<T, 4>),
            },
            (1, false) => walk.run(self, vec4::<T, 1>),
            (2, false) => walk.run(self, vec4::<T, 2>),
            (3, false) => walk.run(self, vec4::<T, 3>),
            (_, false) => walk.run(self, vec4::<T, 4>),
            (1, true) => walk.run(self, vec4_normalized::<T, 1>),
            (2, true) => walk.run(self, vec4_normalized::<T, 2>),
            (3, true) => walk.run(self, vec4_normalized::<T, 3>),
            (_, true) => walk.run(self, vec4_normalized::<T, 4>),
        }
    }

    /// # Safety
    /// `E` is the array's format, and `element` is less than `len`.
    #[inline(always)]
    unsafe fn read<E>(address: usize, stride: usize, element: usize) -> E {
        // SAFETY: the application vouches for the elements that it draws from its own memory, and `len` bounds a buffer's.
        unsafe { (address.wrapping_add(element.wrapping_mul(stride)) as *const E).read_unaligned() }
    }
}

/// One attribute of packed vertices: the first of `rest`, and each `width`th after it.
pub(super) struct Column<'a> {
    pub rest: &'a mut [Vec4],
    pub width: usize,
}

impl Column<'_> {
    /// `value` is given each vertex's place.
    #[inline(always)]
    pub fn fill(self, value: impl Fn(usize) -> Vec4) {
        let (mut place, mut at) = (0, 0);
        while let Some(out) = self.rest.get_mut(at) {
            (*out, place, at) = (value(place), place + 1, at + self.width);
        }
    }
}

/// Which elements are converted, and where to. It is compiled into a loop for each format.
trait Walk {
    /// `E` is the format of `view`.
    fn run<E: bytemuck::Pod>(self, view: &ArrayView, to_vec4: impl Fn(E) -> Vec4);
}

struct Scattered<I>(I);

impl<'a, I: Iterator<Item = (usize, &'a mut Vec4)>> Walk for Scattered<I> {
    #[inline]
    fn run<E: bytemuck::Pod>(self, &ArrayView { address, stride, len, .. }: &ArrayView, to_vec4: impl Fn(E) -> Vec4) {
        // SAFETY: the element is within the array.
        let read = |element| (element < len).then(|| unsafe { ArrayView::read(address, stride, element) });
        self.0.for_each(|(element, out)| *out = read(element).map_or(PADDING, &to_vec4));
    }
}

/// Elements that the array is known to have.
struct Consecutive<'a> {
    first: usize,
    column: Column<'a>,
}

impl Walk for Consecutive<'_> {
    #[inline]
    fn run<E: bytemuck::Pod>(self, &ArrayView { address, stride, .. }: &ArrayView, to_vec4: impl Fn(E) -> Vec4) {
        // SAFETY: the array has an element for each place in the column.
        self.column.fill(|place| to_vec4(unsafe { ArrayView::read(address, stride, self.first + place) }));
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
