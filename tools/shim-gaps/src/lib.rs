//! Answers the two kernel calls that Mesa 26.1's drm-shim gets wrong. `cargo xtask --gpu` preloads it in front of the shim.

use std::env;
use std::ffi::{c_int, c_ulong, c_void};
use std::sync::LazyLock;

/// The shim does not know it, and RADV then reports a lost device.
const SYNCOBJ_SIGNAL: [u8; 2] = [b'd', 0xc5];
/// The shim answers with zeros, which NVK divides by. Other drivers give this number other meanings.
const NOUVEAU_GET_ZCULL_INFO: [u8; 2] = [b'd', 0x53];

type Ioctl = unsafe extern "C" fn(c_int, c_ulong, *mut c_void) -> c_int;

/// C declares it variadic, which on Linux passes these three arguments in the same registers.
#[unsafe(no_mangle)]
unsafe extern "C" fn ioctl(file: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    // SAFETY: the C library has an `ioctl`, if the shim does not.
    static NEXT: LazyLock<Ioctl> =
        LazyLock::new(|| unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_NEXT, c"ioctl".as_ptr())) });
    match (request as u16).to_be_bytes() {
        SYNCOBJ_SIGNAL => 0,
        NOUVEAU_GET_ZCULL_INFO if env::var_os("NOUVEAU_CHIPSET").is_some() => {
            // SAFETY: every thread has an `errno`. This is how an older kernel refuses the call.
            unsafe { *libc::__errno_location() = libc::EINVAL };
            -1
        }
        // SAFETY: the arguments go on unchanged.
        _ => unsafe { NEXT(file, request, argument) },
    }
}
