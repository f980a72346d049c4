//! Being a guest in somebody else's process.
//!
//! The application owns its signals, its floating-point settings, the size of its stacks and the moment at which it
//! exits. A Vulkan driver knows nothing of that: its compiler divides by zero and needs a deep stack, and its threads
//! take whatever signals their creator does. So threads start through [`spawn`], and heavy calls run [`sheltered`].
//!
//! Calls nothing else in the crate.

pub(crate) mod exit;
mod floats;
mod signals;
mod stack;

use std::io;
use std::thread::{self, JoinHandle};

pub use exit::at_exit;
pub use floats::{traps_floats, with_quiet_floats};
pub(crate) use signals::without_signals;
pub use stack::AlignedStack;

/// Whether addresses run out before memory does. The application then needs nearly all of them, and leaves only gaps.
pub const IS_CRAMPED: bool = usize::BITS <= 32;

/// A thread with less stack than this left moves to a new one, which is as large as a main thread's.
const NEEDED_STACK: usize = 512 << 10;
const NEW_STACK: usize = 8 << 20;

/// Starts a thread that takes none of the application's signals, and has the default floating-point settings.
pub fn spawn<R: Send + 'static>(name: &str, work: impl FnOnce() -> R + Send + 'static) -> io::Result<JoinHandle<R>> {
    // A thread inherits both from its creator.
    let _floats = floats::Environment::set_aside();
    without_signals(|| thread::Builder::new().name(name.into()).spawn(work))
}

/// Runs `work` with stack enough for a compiler, and keeps its arithmetic from the application.
pub fn sheltered<R>(work: impl FnOnce() -> R) -> R {
    with_quiet_floats(|| stacker::maybe_grow(NEEDED_STACK, NEW_STACK, work))
}

/// How many threads the process can run at once.
pub(crate) fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, Into::into));
    *CORES
}
