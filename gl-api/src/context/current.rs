//! Which context each thread has current.
//!
//! A shared library reaches `thread_local!` through a call into the dynamic linker, which costs about as much as the
//! rest of `glVertex`. Static TLS is faster, but `dlopen` can run out of it. So the first thread to have a context
//! also leaves it in a global, beside its thread pointer, and only other threads pay for the call.
//!
//! That test of the thread also keeps the check of availability off the fast way. A context that withholds any command
//! or enum leaves a thread pointer that is off by one, so its calls take the long way too, and are checked there.
//!
//! A command takes the context out of that place while it runs. A signal handler that interrupts it, and the exit handlers
//! that this may start, then find no context, in place of one that is half changed.

use std::cell::Cell;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicUsize, compiler_fence};

use super::Context;

pub(super) type Place = AtomicPtr<Context>;

thread_local! {
    static CURRENT: Place = const { Place::new(ptr::null_mut()) };
    static HAS_CONTEXT: Cell<bool> = const { Cell::new(false) };
}

/// The thread that uses `FAVOURED_CONTEXT`, with `CHECKED` added if its calls must be, or 0.
static FAVOURED_THREAD: AtomicUsize = AtomicUsize::new(0);
static FAVOURED_CONTEXT: Place = Place::new(ptr::null_mut());
/// A bit that no thread pointer has.
const CHECKED: usize = 1;

/// Owns a context at a fixed address.
///
/// A `Box` would not do: moving it, or borrowing from it, invalidates every other pointer to its contents, the current
/// one included. Here the current pointer and every reference come from one raw pointer.
pub struct Home(NonNull<Context>);

impl Home {
    pub fn new(context: Box<Context>) -> Self {
        Self(Box::leak(context).into())
    }

    /// # Safety
    /// No thread has the context current, and there is no other reference to it while this one lasts.
    #[expect(clippy::mut_from_ref)]
    pub unsafe fn enter(&self) -> &mut Context {
        // SAFETY: this owns the context, and the caller vouches for the rest.
        unsafe { &mut *self.0.as_ptr() }
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        // SAFETY: the pointer is from a box, and `set`'s caller has made another context current by now.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// Makes GL commands on this thread act on a context.
///
/// # Safety
/// The thread has no [`Loan`]. Until the next call on it, the home must last, and the context be used only through here.
pub unsafe fn set(home: Option<&Home>) {
    let context = home.map(|home| home.0);
    let (thread, pointer) = (thread_pointer(), context.map_or(ptr::null_mut(), NonNull::as_ptr));
    CURRENT.with(|current| current.store(pointer, Relaxed));
    HAS_CONTEXT.set(context.is_some());
    if FAVOURED_THREAD
        .compare_exchange(0, thread, Acquire, Relaxed)
        .err()
        .is_none_or(|owner| owner & !CHECKED == thread)
    {
        FAVOURED_CONTEXT.store(pointer, Relaxed);
        // SAFETY: the caller vouches for the context.
        let is_widest = |context: NonNull<Context>| unsafe { context.as_ref() }.api.is_widest;
        let mark = |context| if is_widest(context) && !crate::report::is_wanted() { 0 } else { CHECKED };
        FAVOURED_THREAD.store(context.map_or(0, |context| thread | mark(context)), Release);
    }
}

/// Leaves the only thread of a forked child with no context, and no trace of the parent's other threads.
pub fn forget_inherited() {
    FAVOURED_THREAD.store(0, Relaxed);
    CURRENT.with(|current| current.store(ptr::null_mut(), Relaxed));
    HAS_CONTEXT.set(false);
}

/// Runs `action` on this thread's context, if it has one that is not in use.
pub fn with<R>(action: impl FnOnce(&mut Context) -> R) -> Option<R> {
    Loan::<true>::new(place()).map(|mut loan| action(loan.context()))
}

/// Proof that nothing up this thread's stack borrows its context, which only [`release_after`] can give.
pub(super) struct Unborrowed(());

/// Runs `action` on this thread's context, and `afterwards` once that borrow has ended. If the context is in use further
/// up the stack, neither runs.
pub(super) fn release_after<R>(action: impl FnOnce(&mut Context) -> R, afterwards: impl FnOnce(R, &Unborrowed)) {
    if let Some(result) = with(action) {
        afterwards(result, &Unborrowed(()));
    }
}

/// Whether this thread's context is in use further up its stack.
pub fn is_in_use() -> bool {
    HAS_CONTEXT.get() && place().load(Relaxed).is_null()
}

/// The use of this thread's context. Unless it `TAKES` the context from its place, it must end before another begins.
pub(super) struct Loan<const TAKES: bool> {
    place: &'static Place,
    context: NonNull<Context>,
}

impl<const TAKES: bool> Loan<TAKES> {
    #[inline(always)]
    pub fn new(place: &'static Place) -> Option<Self> {
        let context = NonNull::new(place.load(Relaxed))?;
        if TAKES {
            place.store(ptr::null_mut(), Relaxed);
            compiler_fence(SeqCst);
        }
        Some(Self { place, context })
    }

    #[inline(always)]
    pub fn context(&mut self) -> &mut Context {
        // SAFETY: `set`'s caller keeps the context alive and to this thread, which has one loan at a time.
        unsafe { self.context.as_mut() }
    }
}

impl<const TAKES: bool> Drop for Loan<TAKES> {
    #[inline(always)]
    fn drop(&mut self) {
        if TAKES {
            compiler_fence(SeqCst);
            self.place.store(self.context.as_ptr(), Relaxed);
        }
    }
}

/// The place of this thread's context, if that is quick to find and its calls need no check.
#[inline(always)]
pub(super) fn quick_place() -> Option<&'static Place> {
    (FAVOURED_THREAD.load(Relaxed) == thread_pointer()).then_some(&FAVOURED_CONTEXT)
}

#[inline(always)]
pub(super) fn place() -> &'static Place {
    if FAVOURED_THREAD.load(Relaxed) & !CHECKED == thread_pointer() { &FAVOURED_CONTEXT } else { thread_local_place() }
}

/// A place that never holds a context.
pub(super) fn nowhere() -> &'static Place {
    static NOWHERE: Place = Place::new(ptr::null_mut());
    &NOWHERE
}

/// Never inlined, or the call into the dynamic linker would be made before it is known to be needed.
#[inline(never)]
fn thread_local_place() -> &'static Place {
    // SAFETY: it has no destructor, so it lasts as long as the thread, and no reference to it leaves the thread.
    unsafe { &*CURRENT.with(ptr::from_ref) }
}

/// A number that differs between live threads, and is even and not 0.
#[inline(always)]
fn thread_pointer() -> usize {
    let pointer: usize;
    // SAFETY: each ABI keeps the thread pointer where it is read here.
    unsafe {
        std::cfg_select! {
            target_arch = "x86_64" => std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, pure, readonly, preserves_flags)),
            target_arch = "x86" => std::arch::asm!("mov {}, gs:0", out(reg) pointer, options(nostack, pure, readonly, preserves_flags)),
            target_arch = "aarch64" => std::arch::asm!("mrs {}, tpidr_el0", out(reg) pointer, options(nostack, pure, nomem, preserves_flags)),
            _ => pointer = libc::pthread_self() as usize,
        }
    }
    pointer
}
