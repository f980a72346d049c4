//! Vertex arrays and buffer bindings.

use std::cell::Cell;

use translator::Slot;

use super::Dirty;
use crate::boundary::gl_enum;
use crate::error::{Result, ensure};
use crate::objects::{Buffer, Held, Names};
use crate::settings;

/// Where generic array 0 is kept. While it is enabled, it stands in for the position array.
pub const GENERIC_ZERO_SLOT: Slot = Slot::from_index(16);

gl_enum!(pub enum ArrayType, "array type" {
    Byte = BYTE,
    UnsignedByte = UNSIGNED_BYTE,
    Short = SHORT,
    UnsignedShort = UNSIGNED_SHORT,
    Int = INT,
    UnsignedInt = UNSIGNED_INT,
    Half = HALF_FLOAT,
    Float = FLOAT,
    Double = DOUBLE,
    Fixed = FIXED,
    /// Four components in one word.
    Packed = INT_2_10_10_10_REV,
    UnsignedPacked = UNSIGNED_INT_2_10_10_10_REV,
});

impl ArrayType {
    pub fn is_packed(self) -> bool {
        matches!(self, Self::Packed | Self::UnsignedPacked)
    }

    pub fn size(self) -> usize {
        match self {
            Self::Byte | Self::UnsignedByte => 1,
            Self::Short | Self::UnsignedShort | Self::Half => 2,
            Self::Int | Self::UnsignedInt | Self::Float | Self::Fixed | Self::Packed | Self::UnsignedPacked => 4,
            Self::Double => 8,
        }
    }
}

/// How one element of an array is stored.
#[derive(Clone, Copy, Debug, Eq)]
#[repr(C)]
pub struct ArrayFormat {
    pub ty: ArrayType,
    pub count: u8,
    pub normalized: bool,
    /// Four normalised components with red and blue exchanged.
    pub bgra: bool,
    /// Whether shaders get integers, which are then kept as the bits of a vertex's floats.
    pub is_integer: bool,
    /// As [`Api::signed_words_lack_zero`](crate::api::Api::signed_words_lack_zero), for [`ArrayType::Packed`].
    pub lacks_zero: bool,
}

/// In one comparison, where field by field would take six.
impl PartialEq for ArrayFormat {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let word = |&Self { ty, count, normalized, bgra, is_integer, lacks_zero }| {
            u64::from_ne_bytes([
                ty as u8,
                count,
                normalized.into(),
                bgra.into(),
                is_integer.into(),
                lacks_zero.into(),
                0,
                0,
            ])
        };
        word(self) == word(other)
    }
}

impl ArrayFormat {
    pub const fn floats(count: u8) -> Self {
        Self { ty: ArrayType::Float, count, normalized: false, bgra: false, is_integer: false, lacks_zero: false }
    }

    pub fn size(self) -> usize {
        self.ty.size() * if self.ty.is_packed() { 1 } else { self.count.into() }
    }

    /// Whether every value lies between 0 and 1.
    pub fn is_unit_range(self) -> bool {
        use ArrayType::*;
        self.normalized && matches!(self.ty, UnsignedByte | UnsignedShort | UnsignedInt | UnsignedPacked)
    }

    /// The size as the application gave it.
    pub fn reported_count(self) -> u32 {
        if self.bgra { crate::gl::BGRA } else { self.count.into() }
    }
}

#[derive(Clone)]
pub struct Array {
    pub format: ArrayFormat,
    /// As the application gave it: 0 means tightly packed.
    pub stride: u32,
    /// An address, or an offset into `buffer`.
    pub pointer: usize,
    pub buffer: Option<Held<Buffer>>,
    pub divisor: u32,
}

impl Array {
    /// The bytes from one element to the next.
    #[inline]
    pub fn step(&self) -> usize {
        if self.stride == 0 { self.format.size() } else { self.stride as usize }
    }
}

/// The state of a vertex array object.
#[derive(Clone)]
// All that a draw reads of an unchanged one then shares a cache line.
#[repr(C)]
pub struct VertexArray {
    pub name: u32,
    /// A set of slots.
    pub enabled: u32,
    /// Where drawing keeps what it has worked out from the rest. Any edit clears it.
    pub bookmark: Cell<Option<Bookmark>>,
    pub elements: Option<Held<Buffer>>,
    pub arrays: [Array; Slot::COUNT],
}

/// A place in a table, and the number of the entry that was there.
#[derive(Clone, Copy)]
pub struct Bookmark {
    pub place: usize,
    pub serial: u64,
}

impl VertexArray {
    pub fn new(name: u32) -> Self {
        let array = |index| {
            let format = match Slot::from_index(index) {
                Slot::NORMAL | Slot::SECONDARY_COLOR => ArrayFormat::floats(3),
                Slot::FOG_COORD | Slot::INDEX => ArrayFormat::floats(1),
                Slot::EDGE_FLAG => ArrayFormat { ty: ArrayType::UnsignedByte, ..ArrayFormat::floats(1) },
                _ => ArrayFormat::floats(4),
            };
            Array { format, stride: 0, pointer: 0, buffer: None, divisor: 0 }
        };
        Self { name, arrays: std::array::from_fn(array), enabled: 0, bookmark: Cell::default(), elements: None }
    }

    /// The slots that get their values from an array.
    #[inline]
    pub fn supplied(&self) -> u32 {
        let generic_zero = self.enabled & GENERIC_ZERO_SLOT.bit() != 0;
        let supplied = self.enabled & !GENERIC_ZERO_SLOT.bit() | u32::from(generic_zero) << Slot::POSITION.index();
        self.aliasing().fold(supplied, |set, generic| set & !generic.bit() | generic.aliased().bit())
    }

    /// The enabled generic arrays, if the user has made them stand in for the conventional ones that they overlap.
    #[inline]
    fn aliasing(&self) -> impl Iterator<Item = Slot> {
        let generic = self.enabled & u32::MAX << Slot::generic(1).index();
        Slot::each(if generic != 0 && settings::get().alias_attributes { generic } else { 0 })
    }

    /// The array that supplies a slot.
    #[inline]
    pub fn source(&self, slot: Slot) -> &Array {
        let replaced = slot == Slot::POSITION && self.enabled & GENERIC_ZERO_SLOT.bit() != 0;
        let generic = replaced.then_some(GENERIC_ZERO_SLOT).or_else(|| self.aliasing().find(|it| it.aliased() == slot));
        &self.arrays[generic.unwrap_or(slot).index()]
    }
}

impl Default for VertexArray {
    fn default() -> Self {
        Self::new(0)
    }
}

/// What `GL_CLIENT_VERTEX_ARRAY_BIT` saves.
#[derive(Clone, Default)]
pub struct Arrays {
    pub bound: Box<VertexArray>,
    pub array_buffer: Option<Held<Buffer>>,
    /// `glClientActiveTexture`.
    pub active_unit: usize,
    pub restart: bool,
    pub restart_index: u32,
    /// `GL_PRIMITIVE_RESTART_FIXED_INDEX`, which overrides the two above.
    pub restarts_at_greatest: bool,
    /// The first and the count of `glLockArraysEXT`.
    pub locked: [u32; 2],
}

impl Arrays {
    /// The index that restarts a primitive, among indices that go up to `greatest`.
    #[inline]
    pub fn restart_among(&self, greatest: u32) -> Option<u32> {
        let chosen = Some(self.restart_index).filter(|&index| self.restart && index <= greatest);
        if self.restarts_at_greatest { Some(greatest) } else { chosen }
    }
}

/// The buffer bindings that drawing does not read.
#[derive(Clone, Default)]
pub struct TransferBuffers {
    pub pixel_pack: Option<Held<Buffer>>,
    pub pixel_unpack: Option<Held<Buffer>>,
    pub copy_read: Option<Held<Buffer>>,
    pub copy_write: Option<Held<Buffer>>,
    pub uniform: Option<Held<Buffer>>,
    pub capture: Option<Held<Buffer>>,
    pub texture: Option<Held<Buffer>>,
    pub query: Option<Held<Buffer>>,
}

/// A context's vertex array objects. The bound one is moved out into [`Arrays`].
#[derive(Default)]
pub struct VertexArrayObjects(pub Names<Box<VertexArray>>);

impl VertexArrayObjects {
    #[inline]
    pub fn bind(&mut self, state: &mut super::State, name: u32) -> Result {
        if name != state.arrays.bound.name {
            ensure!(name == 0 || self.0.is_used(name), InvalidOperation, "that is not a vertex array's name");
            let new = self.0.take(name).unwrap_or_else(|| Box::new(VertexArray::new(name)));
            let old = std::mem::replace(&mut state.arrays.bound, new);
            self.0.insert(old.name, old);
            state.dirty |= Dirty::ARRAYS;
        }
        Ok(())
    }
}

impl super::State {
    #[inline]
    pub fn arrays(&self) -> &Arrays {
        &self.arrays
    }

    #[inline]
    pub fn arrays_mut(&mut self) -> &mut Arrays {
        self.dirty |= Dirty::ARRAYS;
        self.arrays.bound.bookmark.set(None);
        &mut self.arrays
    }
}

/// These only say what later commands refer to, so changing them dirties nothing.
impl super::State {
    pub fn array_buffer_mut(&mut self) -> &mut Option<Held<Buffer>> {
        &mut self.arrays.array_buffer
    }

    pub fn locked_range_mut(&mut self) -> &mut [u32; 2] {
        &mut self.arrays.locked
    }

    pub fn client_unit_mut(&mut self) -> &mut usize {
        &mut self.arrays.active_unit
    }
}
