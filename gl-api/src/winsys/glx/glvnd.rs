//! Dispatch for GLX extension functions.
//!
//! libglvnd knows only core GLX. For anything else it takes one vendor's stub, which must find the vendor that a call
//! is for and pass it on.

use std::ffi::{c_char, c_int, c_uint, c_ulong};
use std::ptr;

use crate::winsys::abi::{Address, DispatchSlot, FetchDispatchEntry, LatestTable, Name, Vendor};
use crate::winsys::enums::GLX_BAD_CONTEXT;
use crate::winsys::x11::xlib::Display;

/// `__GLXapiExports`.
#[repr(C)]
pub struct Exports {
    vendor_of_screen: unsafe extern "C" fn(Display, c_int) -> Vendor,
    current_vendor: unsafe extern "C" fn() -> Vendor,
    fetch: FetchDispatchEntry,
    mappings: [usize; 9],
    vendor_of_drawable: unsafe extern "C" fn(Display, c_ulong) -> Vendor,
}

static EXPORTS: LatestTable<Exports> = LatestTable::new();

pub fn start(exports: &'static Exports) {
    EXPORTS.set(exports);
}

/// Each row is a function, the export that finds its vendor, and its result when there is none.
macro_rules! stubs {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty, $finder:ident($($key:ident),*), $failure:expr;)*) => {
        fn stub(name: &str) -> Option<(Address, &'static DispatchSlot)> {
            $(if name == stringify!($name) {
                static SLOT: DispatchSlot = DispatchSlot::new();
                unsafe extern "C" fn dispatch($($argument: $type),*) -> $result {
                    let _aligned = vk_backend::host::AlignedStack::here();
                    let Some(exports) = EXPORTS.get() else { return $failure };
                    // SAFETY: the row has the extension's own signature, and the arguments go on unchanged.
                    unsafe {
                        let vendor = (exports.$finder)($($key),*);
                        let function = SLOT.fetch::<unsafe extern "C" fn($($type),*) -> $result>(exports.fetch, vendor);
                        function.map_or($failure, |function| function($($argument),*))
                    }
                }
                return Some((dispatch as Address, &SLOT));
            })*
            None
        }
    };
}

stubs! {
    glXSwapIntervalEXT(display: Display, drawable: c_ulong, interval: c_int) -> (),
        vendor_of_drawable(display, drawable), Default::default();
    glXBindTexImageEXT(display: Display, drawable: c_ulong, buffer: c_int, attributes: *const c_int) -> (),
        vendor_of_drawable(display, drawable), Default::default();
    glXReleaseTexImageEXT(display: Display, drawable: c_ulong, buffer: c_int) -> (),
        vendor_of_drawable(display, drawable), Default::default();
    glXCopySubBufferMESA(display: Display, drawable: c_ulong, x: c_int, y: c_int, width: c_int, height: c_int) -> (),
        vendor_of_drawable(display, drawable), Default::default();
    glXGetVideoSyncSGI(count: *mut c_uint) -> c_int, current_vendor(), GLX_BAD_CONTEXT;
    glXWaitVideoSyncSGI(divisor: c_int, remainder: c_int, count: *mut c_uint) -> c_int,
        current_vendor(), GLX_BAD_CONTEXT;
    glXSwapIntervalSGI(interval: c_int) -> c_int, current_vendor(), GLX_BAD_CONTEXT;
    glXSwapIntervalMESA(interval: c_uint) -> c_int, current_vendor(), GLX_BAD_CONTEXT;
    glXGetSwapIntervalMESA() -> c_int, current_vendor(), 0;
    glXQueryCurrentRendererIntegerMESA(attribute: c_int, values: *mut c_uint) -> c_int, current_vendor(), 0;
    glXQueryCurrentRendererStringMESA(attribute: c_int) -> *const c_char, current_vendor(), ptr::null();
    glXQueryRendererIntegerMESA(display: Display, screen: c_int, index: c_int, attribute: c_int, values: *mut c_uint)
        -> c_int, vendor_of_screen(display, screen), 0;
    glXQueryRendererStringMESA(display: Display, screen: c_int, index: c_int, attribute: c_int)
        -> *const c_char, vendor_of_screen(display, screen), ptr::null();
}

pub fn dispatch_address(name: &str) -> Option<Address> {
    stub(name).map(|(address, _)| address)
}

/// A function that libglvnd answers itself. It still asks the vendor if a program has found the name through
/// `eglGetProcAddress`, as apitrace does, and would otherwise call a stub that returns rubbish.
pub fn own_function(name: &str) -> Address {
    // SAFETY: libGLX is what is calling, so it is loaded and stays so, and the address is only handed back to it.
    unsafe { libloading::Library::new("libGLX.so.0").and_then(|glx| glx.get(name.as_bytes()).map(|found| *found)) }
        .unwrap_or(ptr::null())
}

pub fn set_dispatch_index(name: Name, index: c_int) {
    if let Some((_, slot)) = stub(name.as_str()) {
        slot.assign(index);
    }
}
