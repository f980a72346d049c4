//! Pointers into the application's memory.
//!
//! How much lies behind a GL pointer follows from the command's other arguments. Making an [`In`] or [`Out`] is the
//! unsafe step, which vouches for that amount; a command must then ask for no more than the specification gives it.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

use bytemuck::Pod;

use super::{Arg, Queried, Value};
use crate::error::{Result, ensure};
use crate::fallible;

/// An array that the command reads.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> Arg for In<T> {
    type Raw = *const T;

    unsafe fn from_raw(raw: *const T) -> Result<Self> {
        Ok(Self(raw))
    }
}

impl<T> In<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// The pointer as a number: an offset, while a buffer object is bound.
    pub fn address(&self) -> usize {
        self.0 as usize
    }
}

impl<T: Pod> In<T> {
    /// The rest of the array, from an element on.
    pub fn at(&self, index: usize) -> Self {
        if self.is_null() { *self } else { Self(self.0.wrapping_add(index)) }
    }

    /// The first `length` elements, copied only if they are misaligned.
    pub fn read(&self, length: usize) -> Result<Cow<'_, [T]>> {
        let bytes = self.bytes(length)?;
        let copy = || fallible::collect(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned));
        bytemuck::try_cast_slice(bytes).map(Cow::Borrowed).or_else(|_| copy().map(Cow::Owned))
    }

    /// The bytes of the first `length` elements.
    pub fn bytes(&self, length: usize) -> Result<&[u8]> {
        if length == 0 {
            return Ok(&[]);
        }
        ensure!(!self.is_null(), InvalidValue, "the pointer is null");
        ensure!(length <= isize::MAX as usize / size_of::<T>(), InvalidValue, "the array is larger than memory");
        // SAFETY: `from_raw`'s caller vouched for the elements that the command reads.
        Ok(unsafe { std::slice::from_raw_parts(self.0.cast(), length * size_of::<T>()) })
    }
}

impl<T> In<In<T>> {
    /// The first `length` pointers of an array of them.
    pub fn pointers(&self, length: usize) -> Result<impl ExactSizeIterator<Item = In<T>>> {
        let addresses = fallible::copy(&In::<usize>(self.0.cast()).read(length)?)?;
        Ok(addresses.into_iter().map(|address| In(std::ptr::with_exposed_provenance(address))))
    }
}

impl In<c_char> {
    /// The text up to its terminator or, where `length` is not negative, that many bytes.
    pub fn text(&self, length: i32) -> Result<&[u8]> {
        if let Ok(length) = usize::try_from(length) {
            return self.bytes(length);
        }
        ensure!(!self.is_null(), InvalidValue, "the string is null");
        // SAFETY: `from_raw`'s caller vouched for a terminated string.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }
}

/// An array that the command fills. Writes to a null pointer are dropped, since many outputs are optional.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Arg for Out<T> {
    type Raw = *mut T;

    unsafe fn from_raw(raw: *mut T) -> Result<Self> {
        Ok(Self(raw))
    }
}

impl<T> Out<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// The pointer as a number: an offset, while a buffer object is bound.
    pub fn address(&self) -> usize {
        self.0 as usize
    }

    /// Fails unless `count` elements fit in the `bufSize` of one of ARB_robustness's commands.
    pub fn check_room(&self, count: usize, bytes: i32) -> Result {
        ensure!(count * size_of::<T>() <= bytes.max(0) as usize, InvalidOperation, "bufSize is too small");
        Ok(())
    }

    pub fn set(&self, value: T) {
        self.fill([value]);
    }

    pub fn fill(&self, values: impl IntoIterator<Item = T>) {
        self.fill_from(0, values);
    }

    pub fn fill_from(&self, start: usize, values: impl IntoIterator<Item = T>) {
        if self.is_null() {
            return;
        }
        for (index, value) in values.into_iter().enumerate() {
            // SAFETY: `from_raw`'s caller vouched for room for the command's result.
            unsafe { self.0.add(start + index).write_unaligned(value) };
        }
    }
}

impl Out<u8> {
    /// A range of the bytes, for a command that writes only parts of it.
    pub fn bytes_mut(&mut self, range: std::ops::Range<usize>) -> Result<&mut [u8]> {
        ensure!(!self.is_null(), InvalidValue, "the pointer is null");
        // SAFETY: `from_raw`'s caller vouched for room for the command's result.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.0.add(range.start), range.len()) })
    }
}

impl<T: Queried> Out<T> {
    /// Answers a query, converting as GL prescribes.
    pub fn reply(&self, value: impl Into<Value>) {
        self.fill(value.into().convert());
    }
}

impl Out<c_char> {
    /// Writes as much of `text` as fits in `capacity` with a terminator, and returns the length without it.
    pub fn text(&self, text: &[u8], capacity: usize) -> i32 {
        let Some(room) = capacity.checked_sub(1) else { return 0 };
        let text = &text[..text.len().min(room)];
        self.fill(text.iter().chain(&[0]).map(|&byte| byte as c_char));
        text.len() as i32
    }
}
