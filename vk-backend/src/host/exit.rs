//! An exit handler that runs before the driver's static data is destroyed.
//!
//! `exit` runs handlers and C++ destructors newest first. Drivers and layers make static data as they go, mostly in their
//! first compilations and submissions, so a handler that was registered once would come too late for that data.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

static HANDLER: OnceLock<extern "C" fn()> = OnceLock::new();

/// Has `exit` call `handler`, which should [prepare the device](crate::Device::prepare_for_exit). It is called several
/// times. A process has one such handler.
pub fn at_exit(handler: extern "C" fn()) {
    HANDLER.get_or_init(|| handler);
    register();
}

fn register() {
    if let Some(&handler) = HANDLER.get() {
        // SAFETY: the C library calls a library's handlers before it unloads it.
        unsafe { libc::atexit(handler) };
    }
}

/// Counts the calls of one kind to the driver.
pub(crate) struct Renewal(AtomicU64);

impl Renewal {
    pub const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    /// Makes the handler the newest again, ever more seldom, since no registration can be taken back.
    pub fn after_call(&self) {
        if (self.0.fetch_add(1, Relaxed) + 1).is_power_of_two() {
            register();
        }
    }
}
