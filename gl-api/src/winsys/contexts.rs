//! The live contexts, and which one each thread has current.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use vk_backend::Recorder;

use super::{calls, device, refusals};
use crate::api::Row;
use crate::context::current::{self, Home};
use crate::context::{Context, ContextFlags, ShareGroup};
use crate::error::{Error, Result};
use crate::fork::{self, PerProcess};
use crate::objects::Drawable;

/// A `GLXContext` or `EGLContext`: the address of a [`SharedContext`].
pub type Handle = usize;

/// What GLX or EGL made a context from.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The address of the display.
    pub display: usize,
    /// The address of the config, or 0.
    pub config: usize,
}

/// A context that any thread may make current, one at a time.
pub struct SharedContext {
    pub origin: Origin,
    pub row: Row,
    pub flags: ContextFlags,
    group: Arc<ShareGroup>,
    is_claimed: AtomicBool,
    home: Home,
}

// SAFETY: only the thread that holds the `Claim` touches the context, and a context is tied to no thread.
unsafe impl Sync for SharedContext {}
// SAFETY: as above.
unsafe impl Send for SharedContext {}

static CONTEXTS: PerProcess<Mutex<BTreeMap<Handle, Arc<SharedContext>>>> = PerProcess::new();

/// `None` if the device is missing or out of memory.
pub fn create(origin: Origin, share: Option<&SharedContext>, row: Row, flags: ContextFlags) -> Option<Handle> {
    let group = share.map(|other| other.group.clone()).unwrap_or_default();
    let device = device::get()?;
    device.build_ahead();
    let context = Context::new(device, row, group.clone());
    let mut context = context.inspect_err(|error| log::error!("cannot make a context: {error}")).ok()?;
    (context.flags, context.errors.debug.enabled) = (flags, flags.is_debug);
    context.state.framebuffers_mut().has_linear_drawables = flags.has_linear_drawables;
    *context.state.is_indexed_mut() = flags.is_indexed;
    context.renderer.cpu.feedback_mut().is_indexed = flags.is_indexed;
    let context = Arc::new(SharedContext {
        origin,
        row,
        flags,
        group,
        is_claimed: AtomicBool::new(false),
        home: Home::new(context),
    });
    let handle = Arc::as_ptr(&context).addr();
    CONTEXTS.lock().insert(handle, context);
    refusals::note_contexts(true);
    crate::logging::tell(crate::report::Topic::Context, format_args!("made a context of {row}"));
    Some(handle)
}

/// A context that is destroyed lives on, under its handle, for the thread that has it current.
pub fn find(handle: Handle) -> Option<Arc<SharedContext>> {
    let listed = CONTEXTS.lock().get(&handle).cloned();
    listed.or_else(|| current_context().filter(|context| Arc::as_ptr(context).addr() == handle))
}

pub fn destroy(handle: Handle) {
    destroy_if(|found, _| found == handle);
}

pub fn destroy_all_on(display: usize) {
    destroy_if(|_, context| context.origin.display == display);
}

fn destroy_if(is_doomed: impl Fn(Handle, &SharedContext) -> bool) {
    let mut contexts = CONTEXTS.lock();
    let doomed: Vec<_> = contexts.extract_if(.., |&handle, context| is_doomed(handle, context)).collect();
    let was_last = contexts.is_empty() && !doomed.is_empty();
    refusals::note_contexts(!contexts.is_empty());
    drop(contexts);
    drop(doomed);
    // A program that only wanted to know the renderer may fork next.
    if was_last && let Some(device) = device::get().filter(|device| !device.is_exiting()) {
        device.wait_idle();
    }
}

/// The sole right to use a context.
pub struct Claim(Arc<SharedContext>);

impl Claim {
    /// `None` if any thread has the context current.
    pub fn new(context: Arc<SharedContext>) -> Option<Self> {
        (!context.is_claimed.swap(true, Acquire)).then(|| Self(context))
    }

    pub fn context(&mut self) -> &mut Context {
        // SAFETY: there is one claim at a time. That of a current context is in a `Binding`, which never calls this.
        unsafe { self.0.home.enter() }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.is_claimed.store(false, Release);
    }
}

/// The drawables of a current context.
#[derive(Clone)]
pub struct Drawables {
    pub draw: Arc<Drawable>,
    pub read: Arc<Drawable>,
}

struct Binding {
    claim: Claim,
    drawables: Option<Drawables>,
}

thread_local! {
    /// Without a destructor, which would run before a program's exit handlers, and those still call GL.
    static BINDING: ManuallyDrop<RefCell<Option<Binding>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

fn with_binding<R>(action: impl FnOnce(&mut Binding) -> R) -> Option<R> {
    BINDING.with(|binding| binding.borrow_mut().as_mut().map(action))
}

/// False, with nothing changed, if another thread has the context current.
pub fn make_current(context: Arc<SharedContext>, drawables: Option<Drawables>) -> bool {
    let claim = match current_context() {
        Some(current) if Arc::ptr_eq(&current, &context) => unbind(),
        _ => Claim::new(context).inspect(|_| release()),
    };
    let Some(mut claim) = claim else { return false };
    for drawable in drawables.iter().flat_map(|drawables| [&drawables.draw, &drawables.read]) {
        drawable.follow_window(true);
    }
    let (draw, read) = drawables.clone().map(|Drawables { draw, read }| (draw, read)).unzip();
    claim.context().attach(draw, read);
    // SAFETY: the binding keeps the context in place and claimed until `unbind` sets another.
    unsafe { current::set(Some(&claim.0.home)) };
    BINDING.with(|binding| binding.replace(Some(Binding { claim, drawables })));
    release_when_thread_ends();
    device::guard_exit();
    true
}

/// Leaves this thread with no current context.
pub fn release() {
    unbind();
}

fn unbind() -> Option<Claim> {
    let Binding { mut claim, .. } = BINDING.with(|binding| binding.take())?;
    // SAFETY: no context is named.
    unsafe { current::set(None) };
    // The program's exit handlers may run after the driver's compiler is gone, and nobody will see this work.
    if !claim.context().device.is_exiting() {
        report(claim.context().flush());
    }
    claim.context().attach(None, None);
    Some(claim)
}

fn release_when_thread_ends() {
    extern "C" fn thread_ended(_: *mut c_void) {
        let _aligned = vk_backend::host::AlignedStack::here();
        calls::enter(|| {
            device::while_parting(|is_late| {
                // Destroying these would call the driver.
                std::mem::forget(is_late.then(|| with_binding(|it| (it.claim.0.clone(), it.drawables.clone()))));
                release();
            });
        });
    }
    /// libglvnd forgets the current context in a forked child too.
    extern "C" fn forked() {
        let _aligned = vk_backend::host::AlignedStack::here();
        current::forget_inherited();
        BINDING.with(|binding| std::mem::forget(binding.try_borrow_mut().ok().and_then(|mut binding| binding.take())));
    }
    static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
        fork::in_every_child(forked);
        let mut key = 0;
        // SAFETY: the key is a local, and the library is never unloaded.
        (unsafe { libc::pthread_key_create(&mut key, Some(thread_ended)) } == 0).then_some(key)
    });
    if let Some(key) = *KEY {
        // SAFETY: the key exists. Any value but null makes its destructor run.
        unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) };
    }
}

pub fn current_context() -> Option<Arc<SharedContext>> {
    with_binding(|binding| binding.claim.0.clone())
}

pub fn current_drawable() -> Option<Arc<Drawable>> {
    with_binding(|binding| binding.drawables.as_ref().map(|drawables| drawables.draw.clone())).flatten()
}

/// Whether this thread's context draws to `drawable`.
pub fn draws_to(drawable: &Arc<Drawable>) -> bool {
    current_drawable().is_some_and(|drawn| Arc::ptr_eq(&drawn, drawable))
}

/// `None` unless this thread's context draws to `drawable`.
pub fn back_buffer_age(drawable: &Arc<Drawable>) -> Option<u32> {
    draws_to(drawable).then(|| with_recorder(|_| Ok(drawable.back_buffer_age())).unwrap_or(0))
}

/// Runs `action` after all of this thread's GL commands so far. `None` if it failed, which is logged.
pub fn with_recorder<R>(action: impl FnOnce(&mut Recorder) -> vk_backend::Result<R>) -> Option<R> {
    if current_context().is_none() {
        let result = Recorder::new(device::get()?).and_then(|mut recorder| action(&mut recorder));
        return report(result.map_err(Error::from));
    }
    current::with(|context| report(context.edit_drawable(action)))?
}

/// False if the device failed.
pub fn swap(drawable: &Drawable) -> bool {
    let swapped = with_recorder(|recorder| drawable.swap(recorder).and_then(|()| recorder.flush())).is_some();
    drawable.pace.wait();
    swapped
}

/// A swap that shows nothing. Only a context that shares objects could tell whether it flushes. False if the device failed.
pub fn end_frame(drawable: &Drawable) -> bool {
    let is_alone = current::with(|context| context.renderer.sibling.is_alone()) == Some(true);
    let flush = if is_alone { Recorder::offer } else { Recorder::flush };
    with_recorder(|recorder| drawable.end_frame(recorder).and_then(|()| flush(recorder))).is_some()
}

/// `glXWaitGL` and `eglWaitClient`: `glFinish`, if there is a context.
pub fn wait_for_gl() {
    current::with(|context| report(context.finish()));
}

/// `glXWaitX` and `eglWaitNative`: takes in what the window system has drawn to the current drawable.
pub fn wait_for_window_system() {
    if let Some(drawable) = current_drawable() {
        drawable.follow_window(true);
        with_recorder(|recorder| drawable.reload_front(recorder));
    }
}

/// GLX has no error for a device that fails, so the user is told.
pub fn report<R>(result: Result<R>) -> Option<R> {
    if let Some(error) = result.as_ref().err().filter(|&&error| error != crate::error::Error::DEVICE_LOST) {
        crate::logging::warn_once("the window system", &error.to_string());
    }
    result.ok()
}
