//! The window systems that an EGL display can stand for.

use std::ffi::{CStr, c_ulong, c_void};
use std::ptr::NonNull;
use std::sync::Arc;

use super::error::{Error, Result};
use crate::objects::{Drawable, PixelFormat};
use crate::winsys::configs;
use crate::winsys::device;
use crate::winsys::enums::*;
use crate::winsys::wayland::WaylandWindow;
use crate::winsys::x11::xlib::Display;
use crate::winsys::x11::{Connection, Kind};

pub const EXTENSIONS: &CStr = c"EGL_EXT_platform_device EGL_EXT_platform_wayland EGL_EXT_platform_x11 \
    EGL_EXT_platform_xcb EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_surfaceless";

/// A display, window or pixmap as the program passed it: a pointer or an X id, whichever the platform says.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct NativeHandle(*mut c_void);

// SAFETY: it is used only within the program's own EGL calls, as its window system allows.
unsafe impl Send for NativeHandle {}
// SAFETY: as above.
unsafe impl Sync for NativeHandle {}

impl NativeHandle {
    pub fn address(self) -> usize {
        self.0.addr()
    }
}

/// The arguments of `eglGetPlatformDisplay`. Equal ones give the same display.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    /// `EGL_NONE` for the default display.
    pub platform: i32,
    pub native: NativeHandle,
    pub screen: Option<usize>,
}

pub enum Platform {
    X11 { connection: Arc<Connection>, screen: usize },
    Wayland(NativeHandle),
    Headless,
}

impl Platform {
    pub fn connect(source: Source) -> Option<Self> {
        let connection = match (source.platform, NonNull::new(source.native.0)) {
            (EGL_PLATFORM_WAYLAND_KHR, _) => return Some(Self::Wayland(source.native)),
            (EGL_PLATFORM_SURFACELESS_MESA | EGL_PLATFORM_DEVICE_EXT, _) => return Some(Self::Headless),
            (EGL_NONE, _) => match Connection::open() {
                None => return Some(Self::Headless),
                connection => connection.map(Arc::new),
            },
            (EGL_PLATFORM_X11_KHR | EGL_PLATFORM_XCB_EXT, None) => Connection::open().map(Arc::new),
            // SAFETY: on this platform the program passes a `Display *`, open while it initializes.
            (EGL_PLATFORM_X11_KHR, Some(native)) => Connection::of_xlib(unsafe { Display::new(native) }),
            // SAFETY: on this platform the program passes an `xcb_connection_t *`, and keeps it open until it terminates.
            (EGL_PLATFORM_XCB_EXT, Some(native)) => unsafe { Connection::of_xcb(native.as_ptr(), 0) }.map(Arc::new),
            _ => {
                log::error!(
                    "EGL is offered on X11, Wayland and without a window system, but this program asks for GBM"
                );
                None
            }
        }?;
        Some(Self::X11 { screen: source.screen.unwrap_or(connection.default_screen), connection })
    }

    pub fn x11(&self) -> Option<&Arc<Connection>> {
        match self {
            Self::X11 { connection, .. } => Some(connection).filter(|connection| connection.is_open()),
            _ => None,
        }
    }

    /// `eglCreatePlatformWindowSurface` and its like take an X id by address.
    pub fn dereference(&self, source: Source, native: NativeHandle) -> NativeHandle {
        if self.x11().is_none() || native.0.is_null() {
            return native;
        }
        // SAFETY: the platform's extension says what the program passes: an `xcb_window_t *` or a `Window *`.
        let id = unsafe {
            match source.platform {
                EGL_PLATFORM_XCB_EXT => native.0.cast::<u32>().read() as usize,
                _ => native.0.cast::<c_ulong>().read() as usize,
            }
        };
        NativeHandle(std::ptr::without_provenance_mut(id))
    }

    /// A drawable shown on a native window or pixmap. Unless it `is_opaque`, its visual on X11 and its alpha on
    /// Wayland say whether it is translucent.
    pub fn drawable(
        &self,
        native: NativeHandle,
        kind: Kind,
        format: PixelFormat,
        is_opaque: bool,
    ) -> Result<Arc<Drawable>> {
        let drawable = match (self, kind) {
            (Self::X11 { connection, .. }, _) => {
                self.x11().inspect(|connection| connection.detach_destroyed_windows());
                connection.drawable(native.address() as u32, kind, format, is_opaque)
            }
            (Self::Wayland(display), Kind::Window) => {
                wayland_drawable(*display, native, format, format.alpha_bits > 0 && !is_opaque)
            }
            _ => None,
        };
        drawable.ok_or(bad_native(kind))
    }
}

pub fn bad_native(kind: Kind) -> Error {
    Error(if kind == Kind::Window { EGL_BAD_NATIVE_WINDOW } else { EGL_BAD_NATIVE_PIXMAP })
}

fn wayland_drawable(
    display: NativeHandle,
    window: NativeHandle,
    format: PixelFormat,
    is_translucent: bool,
) -> Option<Arc<Drawable>> {
    // SAFETY: on this platform the program passes a `wl_display *` and a `wl_egl_window *` of it.
    let window = unsafe {
        WaylandWindow::new(device::get()?, NonNull::new(display.0)?, NonNull::new(window.0)?, is_translucent)
    };
    let window = window.inspect_err(|error| log::error!("cannot show frames in this Wayland window: {error}")).ok()?;
    Some(Arc::new(Drawable::in_window(configs::window_format(format), Box::new(window))))
}
