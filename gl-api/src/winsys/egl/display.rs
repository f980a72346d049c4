//! EGL displays, and what each one owns between `eglInitialize` and `eglTerminate`.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::ptr;
use std::sync::Arc;

use parking_lot::Mutex;
use vk_backend::Fence;

use super::Attributes;
use super::error::{Error, Result, require};
use super::objects::{Config, Surface};
use super::platform::{NativeHandle, Platform, Source};
use crate::boundary::Out;
use crate::fork::PerProcess;
use crate::winsys::enums::*;
use crate::winsys::{contexts, device};

const CLIENT_EXTENSIONS: &CStr = c"EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration \
    EGL_EXT_device_query EGL_EXT_platform_base EGL_KHR_client_get_all_proc_addresses";
const EXTENSIONS: &CStr = c"EGL_EXT_buffer_age EGL_EXT_present_opaque EGL_EXT_swap_buffers_with_damage \
    EGL_KHR_create_context EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace \
    EGL_KHR_no_config_context EGL_KHR_surfaceless_context EGL_KHR_swap_buffers_with_damage EGL_KHR_wait_sync";

/// An `EGLDisplay`, `EGLConfig`, `EGLSurface` or `EGLSync`: the address of the object.
pub type Handle = usize;

struct Display {
    source: Source,
    session: Mutex<Option<Arc<Session>>>,
}

/// An initialized display.
pub struct Session {
    pub source: Source,
    pub platform: Platform,
    pub configs: Vec<Config>,
    pub surfaces: PerProcess<Mutex<BTreeMap<Handle, Arc<Surface>>>>,
    pub fences: PerProcess<Mutex<BTreeMap<Handle, Arc<Fence>>>>,
    /// The process that initialized it.
    process: u32,
}

/// A display's handle stays valid for the life of the process.
static DISPLAYS: Mutex<Vec<&'static Display>> = Mutex::new(Vec::new());

impl Display {
    fn find(handle: Handle) -> Result<&'static Self> {
        DISPLAYS.lock().iter().copied().find(|display| display.handle() == handle).ok_or(Error(EGL_BAD_DISPLAY))
    }

    fn handle(&self) -> Handle {
        ptr::from_ref(self).addr()
    }
}

impl Session {
    fn end(self: Arc<Self>) {
        self.surfaces.lock().values().for_each(|surface| surface.drawable.detach());
        if self.process != std::process::id() {
            // Closing a connection shuts its socket down, for the parent too.
            std::mem::forget(self);
        }
    }

    pub fn of(display: Handle) -> Result<Arc<Self>> {
        Display::find(display)?.session.lock().clone().ok_or(Error(EGL_NOT_INITIALIZED))
    }

    pub fn config(&self, handle: Handle) -> Result<&Config> {
        self.configs.iter().find(|config| config.handle() == handle).ok_or(Error(EGL_BAD_CONFIG))
    }

    pub fn surface(&self, handle: Handle) -> Result<Arc<Surface>> {
        self.surfaces.lock().get(&handle).cloned().ok_or(Error(EGL_BAD_SURFACE))
    }
}

/// Keeps `object` in `table`, under its address.
pub fn register<T>(table: &Mutex<BTreeMap<Handle, Arc<T>>>, object: T) -> Handle {
    let object = Arc::new(object);
    let handle = Arc::as_ptr(&object).addr();
    table.lock().insert(handle, object);
    handle
}

pub fn get_platform_display(platform: i32, native: NativeHandle, attributes: Attributes<isize>) -> Result<Handle> {
    let screen_attribute = match platform {
        EGL_PLATFORM_X11_KHR => Some(EGL_PLATFORM_X11_SCREEN_KHR),
        EGL_PLATFORM_XCB_EXT => Some(EGL_PLATFORM_XCB_SCREEN_EXT),
        EGL_PLATFORM_SURFACELESS_MESA if native.address() == 0 => None,
        // GBM is taken only to refuse it aloud: declining would hand the program to another vendor.
        EGL_NONE | EGL_PLATFORM_WAYLAND_KHR | EGL_PLATFORM_DEVICE_EXT | EGL_PLATFORM_GBM_KHR => None,
        _ => return Err(Error(EGL_BAD_PARAMETER)),
    };
    let mut source = Source { platform, native, screen: None };
    for (name, value) in attributes.pairs() {
        require(Some(name) == screen_attribute && value >= 0, EGL_BAD_ATTRIBUTE)?;
        source.screen = Some(value as usize);
    }
    let mut displays = DISPLAYS.lock();
    let index = displays.iter().position(|display| display.source == source).unwrap_or_else(|| {
        displays.push(Box::leak(Box::new(Display { source, session: Mutex::new(None) })));
        displays.len() - 1
    });
    Ok(displays[index].handle())
}

pub fn initialize(display: Handle, major: Out<i32>, minor: Out<i32>) -> Result {
    let Display { source, session } = Display::find(display)?;
    let mut session = session.lock();
    // A `Display *` can be closed without `eglTerminate`, and its address then given to a new one. A forked child must
    // not share a connection that we opened for its parent.
    let process = std::process::id();
    let is_stale = |session: &Session| {
        let is_inherited = session.process != process && source.native.address() == 0;
        matches!(session.platform, Platform::X11 { .. }) && (session.platform.x11().is_none() || is_inherited)
    };
    if session.as_deref().is_none_or(is_stale) {
        let capabilities = device::capabilities().ok_or(Error(EGL_NOT_INITIALIZED))?;
        let platform = Platform::connect(*source).ok_or(Error(EGL_NOT_INITIALIZED))?;
        let configs = Config::all(&platform, capabilities);
        let (surfaces, fences) = Default::default();
        let stale =
            session.replace(Arc::new(Session { source: *source, platform, configs, surfaces, fences, process }));
        stale.into_iter().for_each(Session::end);
    }
    major.set(1);
    minor.set(5);
    Ok(true)
}

/// What is current lives on until it is released.
pub fn terminate(display: Handle) -> Result {
    let session = Display::find(display)?.session.lock().take();
    contexts::destroy_all_on(display);
    // The program may now close its connection, even while a surface is current.
    if let Some(session) = session {
        session.end();
    }
    Ok(true)
}

pub fn query_string(display: Handle, name: i32) -> Result<Option<&'static CStr>> {
    if display == 0 && name == EGL_EXTENSIONS {
        return Ok(Some(CLIENT_EXTENSIONS));
    }
    Session::of(display)?;
    Ok(Some(match name {
        EGL_VENDOR => c"arbvk",
        EGL_VERSION => c"1.5",
        EGL_CLIENT_APIS => c"OpenGL OpenGL_ES",
        EGL_EXTENSIONS => EXTENSIONS,
        _ => return Err(Error(EGL_BAD_PARAMETER)),
    }))
}

/// Stores an attribute's value if it has one.
pub fn answer<T>(found: Option<T>, value: Out<T>) -> Result {
    require(!value.is_null(), EGL_BAD_PARAMETER)?;
    value.set(found.ok_or(Error(EGL_BAD_ATTRIBUTE))?);
    Ok(true)
}

/// Stores as many of `handles` as there is room for, and their number. A null array asks only how many there are.
pub fn list(handles: &[Handle], array: Out<Handle>, room: i32, count: Out<i32>) -> Result {
    require(!count.is_null(), EGL_BAD_PARAMETER)?;
    let stored = if array.is_null() { handles } else { &handles[..handles.len().min(room.max(0) as usize)] };
    array.fill(stored.iter().copied());
    count.set(stored.len() as i32);
    Ok(true)
}
