//! What happens around every GLX and EGL call.
//!
//! Programs tear GL down from signal handlers, and from the exit handlers that those start. If the signal came in the
//! middle of one of our calls, locks are held and objects are half changed, so the new call must touch nothing. The
//! program's own callbacks do not count as that: they run once our work is done.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};

use vk_backend::host;

use crate::context::{current, dispatch};

type Callback = Box<dyn FnOnce()>;

thread_local! {
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
    /// Without a destructor, so that exit handlers still have it.
    static AFTERWARDS: ManuallyDrop<Cell<Option<Callback>>> = const { ManuallyDrop::new(Cell::new(None)) };
}

/// Whether a GL, GLX or EGL call is under way further up this thread's stack.
pub fn is_nested() -> bool {
    IS_IN_CALL.get() || current::is_in_use()
}

/// Runs a call's `work`. `None` if it panicked, or was not run because the call [is nested](is_nested).
///
/// NVIDIA's Vulkan driver starts its EGL through libglvnd while we open the device, and that is turned away here too.
pub fn enter<R>(work: impl FnOnce() -> R) -> Option<R> {
    if is_nested() {
        log::info!("a GLX or EGL call is ignored, since it interrupts another call on its thread");
        return None;
    }
    IS_IN_CALL.set(true);
    let result = catch_unwind(AssertUnwindSafe(|| host::sheltered(work)));
    IS_IN_CALL.set(false);
    dispatch::deliver_messages();
    AFTERWARDS.with(|callback| callback.take()).into_iter().for_each(|callback| callback());
    result.ok()
}

/// Runs the program's code at the end of this call, on its own stack and with no lock held.
pub fn afterwards(callback: impl FnOnce() + 'static) {
    AFTERWARDS.with(|slot| slot.set(Some(Box::new(callback))));
}
