//! Turns Rust functions into C entry points, and gives their pointer arguments types.
//!
//! The pointer types here cannot be made in Rust. They arrive as arguments, from a caller bound by the GLX or EGL
//! specification, and that is what makes their methods safe.

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering};

use super::calls;

pub type Address = *const c_void;

/// What an entry point can return.
pub trait Reply {
    type Raw;
    fn into_raw(self) -> Self::Raw;
    /// What to return after a panic, or from a call that was turned away.
    fn failure() -> Self::Raw;
}

macro_rules! plain_replies {
    ($($type:ty $(where $generic:ident)?),*) => {$(
        impl<$($generic)?> Reply for $type {
            type Raw = Self;
            fn into_raw(self) -> Self { self }
            fn failure() -> Self { Self::default() }
        }
    )*};
}
plain_replies!((), c_int, c_ulong, usize, *const T where T, *mut T where T);

impl Reply for bool {
    type Raw = c_int;
    fn into_raw(self) -> c_int {
        self.into()
    }
    fn failure() -> c_int {
        0
    }
}

impl Reply for Option<&'static CStr> {
    type Raw = *const c_char;
    fn into_raw(self) -> *const c_char {
        self.map_or(ptr::null(), CStr::as_ptr)
    }
    fn failure() -> *const c_char {
        ptr::null()
    }
}

/// A function whose arguments all have C's layout.
pub trait EntryPoint<Arguments>: Copy {
    /// A C function that calls this one [as a GLX or EGL call](calls::enter).
    fn address(self) -> Address {
        self.wrapped::<true>()
    }

    /// A C function that only lets no panic out, for one that is safe in the middle of another call.
    fn reentrant_address(self) -> Address {
        self.wrapped::<false>()
    }

    fn wrapped<const ENTERS: bool>(self) -> Address;
}

fn reply<const ENTERS: bool, R: Reply>(work: impl FnOnce() -> R) -> R::Raw {
    let result = if ENTERS { calls::enter(work) } else { catch_unwind(AssertUnwindSafe(work)).ok() };
    result.map_or_else(R::failure, R::into_raw)
}

macro_rules! entry_points {
    ($(($($argument:ident: $type:ident),*))*) => {$(
        impl<F: Fn($($type),*) -> R + Copy, R: Reply, $($type),*> EntryPoint<($($type,)*)> for F {
            fn wrapped<const ENTERS: bool>(self) -> Address {
                extern "C" fn call<const ENTERS: bool, F: Fn($($type),*) -> R, R: Reply, $($type),*>(
                    $($argument: $type),*
                ) -> R::Raw {
                    const { assert!(size_of::<F>() == 0, "an entry point captures nothing") };
                    let _aligned = vk_backend::host::AlignedStack::here();
                    // SAFETY: `F` has no bytes and is `Copy`, and `wrapped` was given one.
                    let function: F = unsafe { std::mem::zeroed() };
                    reply::<ENTERS, R>(|| function($($argument),*))
                }
                call::<ENTERS, F, R, $($type),*> as Address
            }
        }
    )*};
}
entry_points!(() (a: A) (a: A, b: B) (a: A, b: B, c: C) (a: A, b: B, c: C, d: D) (a: A, b: B, c: C, d: D, e: E));
entry_points!((a: A, b: B, c: C, d: D, e: E, g: G));

/// A function's name.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Name(*const c_char);

impl Name {
    pub fn as_str(&self) -> &str {
        // SAFETY: libglvnd passes a C string that lasts for the call.
        unsafe { CStr::from_ptr(self.0) }.to_str().unwrap_or_default()
    }
}

/// A list of attributes that ends in the name `END`. Null is an empty list.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct AttributeList<T, const END: i32>(*const T);

impl<T: Copy + TryInto<i32>, const END: i32> AttributeList<T, END> {
    /// Names and their values.
    pub fn pairs(self) -> impl Iterator<Item = (i32, i32)> {
        self.pairs_with_flags(&[])
    }

    /// Like [`Self::pairs`], where the names in `flags` stand alone and mean true.
    pub fn pairs_with_flags(self, flags: &[i32]) -> impl Iterator<Item = (i32, i32)> {
        let mut cursor = self.0;
        let mut next = move || {
            // SAFETY: the list goes on until `END`, and nothing is read after that.
            let value = unsafe { cursor.as_ref() }.map_or(END, |&value| value.try_into().unwrap_or(i32::MAX));
            cursor = cursor.wrapping_add(1);
            value
        };
        let pair = move || match next() {
            name if name == END => None,
            name if flags.contains(&name) => Some((name, 1)),
            name => Some((name, next())),
        };
        std::iter::from_fn(pair).fuse()
    }
}

/// The table of functions that libglvnd gave last. A program may unload libglvnd and load it again elsewhere, as SDL does
/// when it makes a window anew, while this library stays.
pub struct LatestTable<T>(AtomicPtr<T>);

impl<T> LatestTable<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    pub fn set(&self, table: &'static T) {
        self.0.store(ptr::from_ref(table).cast_mut(), Ordering::Release);
    }

    pub fn get(&self) -> Option<&T> {
        // SAFETY: every call comes through libglvnd, which gives its table each time that it is loaded.
        unsafe { self.0.load(Ordering::Acquire).as_ref() }
    }
}

/// The slot that libglvnd has given one extension function in every vendor's dispatch table.
pub struct DispatchSlot(AtomicI32);

impl DispatchSlot {
    pub const fn new() -> Self {
        Self(AtomicI32::new(-1))
    }

    pub fn assign(&self, index: c_int) {
        self.0.store(index, Ordering::Relaxed);
    }

    /// This function as `vendor` implements it.
    ///
    /// # Safety
    /// `F` is the function's type, and `vendor` is null or comes from the library that exported `fetch`.
    pub unsafe fn fetch<F>(&self, fetch: FetchDispatchEntry, vendor: Vendor) -> Option<F> {
        let index = self.0.load(Ordering::Relaxed);
        // SAFETY: as the caller promises. A null address becomes `None`.
        (!vendor.is_null() && index >= 0).then(|| unsafe { std::mem::transmute_copy(&fetch(vendor, index)) }).flatten()
    }
}

/// libglvnd's record of a vendor.
pub type Vendor = *const c_void;
pub type FetchDispatchEntry = unsafe extern "C" fn(Vendor, c_int) -> Address;
