//! Tells the user why a visual, a config or a context was refused.
//!
//! Most programs ask for the best first and then settle for less, so a refusal is only a line of `--log`. But one that
//! gives up seldom says what it wanted. If a process ends with no context to show for its requests, the last refusal is
//! therefore a warning.

use std::fmt::Display;
use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::fork::PerProcess;

/// The last refusal, unless a context has been made since.
static UNANSWERED: PerProcess<Mutex<Option<String>>> = PerProcess::new();
static HAS_CONTEXT: AtomicBool = AtomicBool::new(false);

/// `what` was asked for, such as "a visual".
pub fn report(what: &str, reason: impl Display) {
    static AT_EXIT: Once = Once::new();
    let refusal = format!("refused {what}: {reason}");
    crate::logging::tell(crate::report::Topic::Context, &refusal);
    if !HAS_CONTEXT.load(Relaxed) && crate::frames::shown() == 0 {
        *UNANSWERED.lock() = Some(refusal);
        // SAFETY: the library is never unloaded.
        AT_EXIT.call_once(|| _ = unsafe { libc::atexit(warn) });
    }
}

/// Reports a context that was asked for with an attribute or a value that is unknown here.
pub fn context_attribute(name: i32, value: i32) {
    report("a context", format_args!("{} = {value:#x} is not supported", super::enums::name_of(name)));
}

/// Notes whether any context is alive. Toolkits make one to learn the extensions, and destroy it before they ask in
/// earnest.
pub fn note_contexts(any_alive: bool) {
    HAS_CONTEXT.store(any_alive, Relaxed);
    UNANSWERED.lock().take_if(|_| any_alive);
}

extern "C" fn warn() {
    let _aligned = vk_backend::host::AlignedStack::here();
    // An exit from a signal handler may have interrupted the lock's holder.
    if let Some(refusal) = UNANSWERED.try_lock().and_then(|mut refusal| refusal.take()) {
        log::warn!("the program ended without the OpenGL context that it asked for. It was last {refusal}");
    }
}
