//! Ends the process, where a setting asks for that.

use profiles::outcome::Event;

use crate::{report, settings, slow};

/// Tells a waiting launcher.
pub fn report(event: Event) {
    // The environment names the file.
    if !settings::is_setuid()
        && let Err(error) = event.record()
    {
        log::error!("cannot report to `arbvk run`: {error}");
    }
}

/// Tells a waiting launcher why, and exits.
pub fn because(event: Event) -> ! {
    report(event);
    with_status(event.status())
}

/// Tells what the report still lacks.
pub extern "C" fn wrap_up() {
    let _aligned = vk_backend::host::AlignedStack::here();
    vk_backend::host::with_quiet_floats(|| {
        slow::review(true);
        report::flush();
    });
}

/// Skips exit handlers, which would call GL in the middle of a GL call.
pub fn with_status(status: u8) -> ! {
    wrap_up();
    // SAFETY: neither has a precondition; a null stream means every stream.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status.into())
    }
}
