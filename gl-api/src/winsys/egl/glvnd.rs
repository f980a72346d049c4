//! What libglvnd offers an EGL vendor, and dispatch for the extension functions that it does not know.

use std::ffi::{c_char, c_int};
use std::ptr;

use crate::winsys::abi::{Address, DispatchSlot, FetchDispatchEntry, LatestTable, Name, Vendor};
use crate::winsys::enums::{EGL_BAD_DEVICE_EXT, EGL_BAD_DISPLAY, EGL_NONE};

/// `__EGLapiExports`.
#[repr(C)]
pub struct Exports {
    thread_init: extern "C" fn(),
    current_api: extern "C" fn() -> i32,
    current_objects: [usize; 4],
    fetch: FetchDispatchEntry,
    set_error: extern "C" fn(i32),
    set_last_vendor: unsafe extern "C" fn(Vendor) -> c_int,
    vendor_of_display: extern "C" fn(usize) -> Vendor,
    vendor_of_device: extern "C" fn(usize) -> Vendor,
}

static EXPORTS: LatestTable<Exports> = LatestTable::new();

pub fn start(exports: &'static Exports) {
    EXPORTS.set(exports);
}

/// What the thread last passed to `eglBindAPI`.
pub fn current_api() -> i32 {
    EXPORTS.get().map_or(EGL_NONE, |exports| (exports.current_api)())
}

/// The function in `slot` of `vendor`, who is then also asked for the error. Without one, the error is `bad_owner`.
///
/// # Safety
/// `F` is the function's type, and `vendor` is null or libglvnd's own.
unsafe fn of_vendor<F>(exports: &Exports, slot: &DispatchSlot, vendor: Vendor, bad_owner: i32) -> Option<F> {
    // SAFETY: as the caller promises.
    unsafe {
        let function = slot.fetch(exports.fetch, vendor);
        match function {
            Some(_) => drop((exports.set_last_vendor)(vendor)),
            None => (exports.set_error)(bad_owner),
        }
        function
    }
}

/// Each group is the export that finds a vendor from the first argument, the error if there is none, and functions.
macro_rules! stubs {
    ($($finder:ident, $bad_owner:ident { $($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)* })*) => {
        fn stub(name: Name) -> Option<(Address, &'static DispatchSlot)> {
            $($(if name.as_str() == stringify!($name) {
                static SLOT: DispatchSlot = DispatchSlot::new();
                unsafe extern "C" fn dispatch(owner: usize, $($argument: $type),*) -> $result {
                    type Function = unsafe extern "C" fn(usize, $($type),*) -> $result;
                    let _aligned = vk_backend::host::AlignedStack::here();
                    let Some(exports) = EXPORTS.get() else { return Default::default() };
                    (exports.thread_init)();
                    // SAFETY: the row has the extension's own signature, and the arguments go on unchanged.
                    unsafe {
                        let function = of_vendor::<Function>(exports, &SLOT, (exports.$finder)(owner), $bad_owner);
                        function.map(|function| function(owner, $($argument),*)).unwrap_or_default()
                    }
                }
                return Some((dispatch as Address, &SLOT));
            })*)*
            None
        }
    };
}

stubs! {
    vendor_of_device, EGL_BAD_DEVICE_EXT {
        eglQueryDeviceAttribEXT(name: i32, value: *mut isize) -> c_int;
        eglQueryDeviceStringEXT(name: i32) -> *const c_char;
    }
    vendor_of_display, EGL_BAD_DISPLAY {
        eglClientWaitSyncKHR(sync: usize, flags: i32, timeout: u64) -> i32;
        eglCreateSyncKHR(kind: i32, attributes: *const i32) -> usize;
        eglDestroySyncKHR(sync: usize) -> c_int;
        eglGetSyncAttribKHR(sync: usize, name: i32, value: *mut i32) -> c_int;
        eglSwapBuffersWithDamageEXT(surface: usize, rectangles: *const i32, count: i32) -> c_int;
        eglSwapBuffersWithDamageKHR(surface: usize, rectangles: *const i32, count: i32) -> c_int;
        eglWaitSyncKHR(sync: usize, flags: i32) -> i32;
    }
}

pub fn dispatch_address(name: Name) -> Address {
    stub(name).map_or(ptr::null(), |(address, _)| address)
}

pub fn set_dispatch_index(name: Name, index: c_int) {
    stub(name).inspect(|(_, slot)| slot.assign(index));
}
