//! Shows a drawable in a `wl_egl_window`: through a swapchain where the device can, else by readback.

mod refreshes;
mod shared_memory;

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use parking_lot::Mutex;
use vk_backend::{Device, Error, Image, Recorder, Result, Swapchain, Window};
use wayland_client::backend::{Backend, ObjectId};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Proxy};

use super::present;
use crate::objects::{Native, Side};
use refreshes::Refreshes;
use shared_memory::SharedMemory;

/// The result of talking to the compositor.
type Outcome<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Version 3 of `wl_egl_window`, from `wayland-egl-backend.h`.
#[repr(C)]
struct EglWindow {
    version: isize,
    size: [c_int; 2],
    offset: [c_int; 2],
    attached_size: [c_int; 2],
    driver_private: *const c_void,
    on_resize: Option<unsafe extern "C" fn(*mut EglWindow, *const c_void)>,
    on_destroy: Option<unsafe extern "C" fn(*const c_void)>,
    surface: *mut c_void,
}

const EGL_WINDOW_VERSION: isize = 3;

/// What must go when the program destroys the window, which it may do before destroying the EGL surface.
struct Attachment {
    window: NonNull<EglWindow>,
    /// `None` once frames are read back.
    swapchain: Option<Swapchain>,
    memory: Option<SharedMemory>,
    refreshes: Refreshes,
    is_translucent: bool,
    surface: WlSurface,
    connection: Connection,
}

impl Attachment {
    /// Commits a frame. A program's next request, such as acknowledging a new size, follows it.
    fn commit(&mut self, recorder: &mut Recorder, image: &Image) -> Result<()> {
        let [width, height, _] = image.desc().size.map(|side| side as c_int);
        // SAFETY: the window is alive while it is attached.
        unsafe { self.window.as_mut() }.attached_size = [width, height];
        if let Some(swapchain) = &mut self.swapchain {
            let outcome = swapchain.present_at_once(recorder, image);
            if !present::has_failed(&outcome) {
                return outcome;
            }
            self.swapchain = None;
        }
        let new = || SharedMemory::new(&self.connection, self.is_translucent).map_err(compositor_failed);
        let memory = self.memory.take().map_or_else(new, Ok)?;
        let (memory, pixels) =
            (self.memory.insert(memory), present::top_row_first(recorder, image, present::whole(image))?);
        memory.show(&self.surface, [width, height], &pixels).map_err(compositor_failed)
    }
}

// SAFETY: the window is plain data that is reached only under the lock, until `window_destroyed` takes it away.
unsafe impl Send for Attachment {}

type Shared = Mutex<Option<Attachment>>;

pub struct WaylandWindow {
    attachment: Arc<Shared>,
    size: [u32; 2],
    swap_interval: u32,
}

impl WaylandWindow {
    /// # Safety
    /// `window` is a `wl_egl_window` on the `wl_display` `display`, which outlives it.
    pub unsafe fn new(
        device: &Device,
        display: NonNull<c_void>,
        window: NonNull<c_void>,
        is_translucent: bool,
    ) -> Result<Self> {
        let mut window = window.cast::<EglWindow>();
        // SAFETY: as the caller promises.
        let fields = unsafe { window.as_mut() };
        let surface = NonNull::new(fields.surface).filter(|_| fields.version >= EGL_WINDOW_VERSION);
        let surface = surface.ok_or(Error::WindowLost)?;
        // SAFETY: the attachment is dropped no later than the window, which its surface and display outlive. Our events
        // go to queues of our own.
        let (swapchain, backend, surface) = unsafe {
            (
                present::swapchain(device, Window::Wayland { display, surface, is_translucent }),
                Backend::from_foreign_display(display.as_ptr().cast()),
                ObjectId::from_ptr(WlSurface::interface(), surface.as_ptr().cast()),
            )
        };
        let connection = Connection::from_backend(backend);
        let surface = surface.and_then(|id| WlSurface::from_id(&connection, id)).map_err(|_| Error::WindowLost)?;
        let refreshes = Refreshes::new(&connection);
        let attachment = Attachment { window, swapchain, memory: None, refreshes, is_translucent, surface, connection };
        let attachment = Arc::new(Mutex::new(Some(attachment)));
        fields.driver_private = Arc::as_ptr(&attachment).cast();
        fields.on_destroy = Some(window_destroyed);
        Ok(Self { attachment, size: [1; 2], swap_interval: 1 })
    }
}

fn compositor_failed(cause: Box<dyn std::error::Error>) -> Error {
    crate::logging::warn_once("the Wayland compositor", &cause.to_string());
    Error::WindowLost
}

unsafe extern "C" fn window_destroyed(attachment: *const c_void) {
    let _aligned = vk_backend::host::AlignedStack::here();
    // SAFETY: this is `driver_private`, and dropping the `WaylandWindow` removes this callback first.
    let attachment = unsafe { &*attachment.cast::<Shared>() }.lock().take();
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| drop(attachment)));
}

impl Drop for WaylandWindow {
    fn drop(&mut self) {
        if let Some(mut attachment) = self.attachment.lock().take() {
            // SAFETY: the window is alive, or `window_destroyed` would have taken it.
            let fields = unsafe { attachment.window.as_mut() };
            (fields.driver_private, fields.on_destroy) = (ptr::null(), None);
        }
    }
}

impl Native for WaylandWindow {
    fn size(&mut self, _ask: bool) -> [u32; 2] {
        if let Some(attachment) = &*self.attachment.lock() {
            // SAFETY: the window is alive while it is attached.
            self.size = unsafe { attachment.window.as_ref() }.size.map(|side| side.max(1) as u32);
        }
        self.size
    }

    fn show(&mut self, recorder: &mut Recorder, image: &Image, side: Side) -> Result<()> {
        let mut attachment = self.attachment.lock();
        let attachment = attachment.as_mut().ok_or(Error::WindowLost)?;
        if side == Side::Front || self.swap_interval == 0 {
            return attachment.commit(recorder, image);
        }
        // The device works on the frame during the wait.
        recorder.flush()?;
        // A frame lasts for one refresh, so a longer interval repeats it.
        (0..self.swap_interval).try_for_each(|_| {
            attachment.refreshes.wait().map_err(compositor_failed)?;
            attachment.refreshes.watch(&attachment.surface);
            attachment.commit(recorder, image)
        })
    }

    fn fetch(&mut self, _: &mut Recorder, _: &Image) -> Result<bool> {
        Ok(false)
    }

    /// Every frame is committed at once, and at most one waits for the display.
    fn wait_shown(&mut self) -> Result<bool> {
        Ok(true)
    }

    fn set_swap_interval(&mut self, interval: i32) {
        self.swap_interval = interval.unsigned_abs();
    }
}
