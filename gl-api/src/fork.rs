//! State that a forked child does not inherit.
//!
//! A child has none of its parent's threads, the driver's among them, so whatever came from the parent's device would
//! hang when used, or even when dropped. The child starts afresh, and leaves all that untouched.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicU32};

/// How many forks lie between the process that loaded the library and this one.
static GENERATION: AtomicU32 = AtomicU32::new(0);
static THREADS_AT_FORK: AtomicU32 = AtomicU32::new(0);

/// Has the child of every later `fork` call `handler`, which must take no lock.
pub fn in_every_child(handler: unsafe extern "C" fn()) {
    // SAFETY: the library is never unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// Notes, from now on, how many threads a forked child is left without.
pub fn count_lost_threads() {
    extern "C" fn before_fork() {
        let _aligned = vk_backend::host::AlignedStack::here();
        let mut folder = MaybeUninit::<libc::stat>::zeroed();
        // SAFETY: there is room for the answer, and zeros are a valid one.
        let links = unsafe {
            libc::stat(c"/proc/self/task".as_ptr(), folder.as_mut_ptr());
            folder.assume_init().st_nlink
        };
        THREADS_AT_FORK.store(links.try_into().unwrap_or(0), Relaxed);
    }
    // SAFETY: the library is never unloaded.
    unsafe { libc::pthread_atfork(Some(before_fork), None, None) };
}

/// In a forked child, keeps new threads from being mistaken for the parent's.
///
/// Mesa joins its threads at exit, even in a child that only inherited their handles. glibc gives those handles, with
/// the stacks, to new threads, and the join would wait for one of these for ever. So threads that end at once take them.
pub fn use_up_lost_threads() {
    /// glibc also keeps about this many stacks of threads that had already ended.
    const CACHED_STACKS: u32 = 5;
    extern "C" fn end(_: *mut c_void) -> *mut c_void {
        ptr::null_mut()
    }
    let lost = THREADS_AT_FORK.swap(0, Relaxed);
    for _ in 0..if lost > 0 { lost + CACHED_STACKS } else { 0 } {
        // SAFETY: the thread does nothing. Its stack has the default size, as Mesa's have.
        unsafe { libc::pthread_create(MaybeUninit::uninit().as_mut_ptr(), ptr::null(), end, ptr::null_mut()) };
    }
}

/// A value that each process makes for itself, with its default, when it first looks at it.
pub struct PerProcess<T> {
    /// The value, after the generation that made it.
    latest: AtomicPtr<(u32, T)>,
    owns: PhantomData<T>,
}

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self { latest: AtomicPtr::new(ptr::null_mut()), owns: PhantomData }
    }

    #[inline]
    fn if_own(&self, value: *mut (u32, T)) -> Option<&T> {
        // SAFETY: a value that has been stored is freed only when `self` is dropped.
        unsafe { value.as_ref() }.filter(|(maker, _)| *maker == GENERATION.load(Relaxed)).map(|(_, value)| value)
    }
}

impl<T: Default> PerProcess<T> {
    #[cold]
    fn replace(&self, inherited: *mut (u32, T)) -> &T {
        extern "C" fn count_fork() {
            GENERATION.fetch_add(1, Relaxed);
        }
        static COUNTING: Once = Once::new();
        COUNTING.call_once(|| in_every_child(count_fork));
        let new = Box::into_raw(Box::new((GENERATION.load(Relaxed), T::default())));
        if self.latest.compare_exchange(inherited, new, AcqRel, Acquire).is_err() {
            // SAFETY: another thread was quicker, so nobody has seen this box.
            drop(unsafe { Box::from_raw(new) });
        }
        self
    }
}

impl<T> Default for PerProcess<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Default> Deref for PerProcess<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        let latest = self.latest.load(Acquire);
        self.if_own(latest).unwrap_or_else(|| self.replace(latest))
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        let latest = *self.latest.get_mut();
        if self.if_own(latest).is_some() {
            // SAFETY: it came from a box, and nothing borrows `self`.
            drop(unsafe { Box::from_raw(latest) });
        }
    }
}
