//! Keeps the application's signals from new threads.

use std::mem::MaybeUninit;
use std::ptr;

/// A thread's own faults. The kernel ends a process that blocks one and then causes it, past any handler.
const FAULTS: [libc::c_int; 6] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGSYS];

/// Runs `work` with signals blocked, so that the threads which it starts never get one.
///
/// The kernel gives a signal to any thread that does not block it. A program that blocks SIGTERM in all its own threads,
/// to take it with `sigwait`, would be killed through one of ours.
pub(crate) fn without_signals<R>(work: impl FnOnce() -> R) -> R {
    let (mut blocked, mut before) = (MaybeUninit::uninit(), MaybeUninit::zeroed());
    // SAFETY: the first set is filled before it is read, and zeros are a valid set.
    let _restored = unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        FAULTS.into_iter().for_each(|fault| _ = libc::sigdelset(blocked.as_mut_ptr(), fault));
        libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
        RestoredOnDrop(before.assume_init())
    };
    work()
}

struct RestoredOnDrop(libc::sigset_t);

impl Drop for RestoredOnDrop {
    fn drop(&mut self) {
        // SAFETY: the set is one that this thread had.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, ptr::null_mut()) };
    }
}
