use std::ffi::{CStr, c_ulong};
use std::mem::zeroed;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use x11_dl::xlib::{self as x11, Display, XEvent, XSetWindowAttributes, XVisualInfo, Xlib};

use crate::api::*;
use crate::{Format, Picture};

/// Xlib, loaded on first use.
pub fn xlib() -> &'static Xlib {
    static XLIB: LazyLock<Xlib> = LazyLock::new(|| Xlib::open().expect("libX11 is installed"));
    &XLIB
}

/// A mapped X window with a GLX context, on a connection of its own.
pub struct Window {
    pub display: *mut Display,
    pub visual: XVisualInfo,
    pub id: c_ulong,
    pub context: Handle,
    pub width: i32,
    pub height: i32,
}

impl Window {
    /// Opens the window, and makes its context current.
    pub fn new(title: &CStr, format: Format) -> Result<Self> {
        let x = xlib();
        // SAFETY: the display is checked before use, and the other handles come from it.
        unsafe {
            let display = (x.XOpenDisplay)(null());
            ensure!(!display.is_null(), "cannot open the X display");
            let mut visual = choose_visual(display, format)?;
            let id = create_window(display, &visual, format);
            (x.XStoreName)(display, id, title.as_ptr());
            (x.XSetWMProtocols)(display, id, &mut (x.XInternAtom)(display, c"WM_DELETE_WINDOW".as_ptr(), 0), 1);
            (x.XMapWindow)(display, id);
            (x.XSync)(display, 0);
            let context = glXCreateContext(display, &mut visual, null_mut(), 1);
            ensure!(!context.is_null() && glXMakeCurrent(display, id, context) != 0, "cannot make a GLX context");
            Ok(Self { display, visual, id, context, width: format.width, height: format.height })
        }
    }

    pub fn swap(&self) {
        // SAFETY: the handles are alive until `self` is dropped.
        unsafe { glXSwapBuffers(self.display, self.id) }
    }

    pub fn set_swap_interval(&self, interval: i32) {
        // SAFETY: the handles are alive until `self` is dropped.
        unsafe { glXSwapIntervalEXT(self.display, self.id, interval) }
    }

    /// Follows the window's size. False once the user has pressed a key or closed it.
    pub fn handle_events(&mut self) -> bool {
        let x = xlib();
        // SAFETY: the display is open, and each event is read as the type that it says it is.
        unsafe {
            while (x.XPending)(self.display) > 0 {
                let mut event: XEvent = zeroed();
                (x.XNextEvent)(self.display, &mut event);
                match event.get_type() {
                    x11::ConfigureNotify => (self.width, self.height) = (event.configure.width, event.configure.height),
                    x11::KeyPress | x11::ClientMessage => return false,
                    _ => {}
                }
            }
        }
        true
    }

    /// Resizes the window and waits until the server has done so.
    pub fn resize(&mut self, width: u32, height: u32) {
        // SAFETY: the handles are alive until `self` is dropped.
        unsafe {
            (xlib().XResizeWindow)(self.display, self.id, width, height);
            (xlib().XSync)(self.display, 0);
        }
        self.handle_events();
    }

    /// What the X server holds for `drawable`, a window or pixmap of this window's size and depth.
    pub fn server_picture(&self, drawable: c_ulong) -> Picture {
        let (x, width, height) = (xlib(), self.width, self.height);
        // SAFETY: the display is open, and the image is checked, read within its size and then freed.
        unsafe {
            let image = (x.XGetImage)(self.display, drawable, 0, 0, width as u32, height as u32, !0, x11::ZPixmap);
            assert!(!image.is_null(), "XGetImage failed");
            let points = (0..height).rev().flat_map(|row| (0..width).map(move |column| (column, row)));
            let pixels = points.map(|(column, row)| {
                let pixel = (x.XGetPixel)(image, column, row);
                let channel = |mask: c_ulong| (255.0 * (pixel & mask) as f64 / mask as f64) as u8;
                [channel(self.visual.red_mask), channel(self.visual.green_mask), channel(self.visual.blue_mask), 255]
            });
            let picture = Picture { width, height, pixels: pixels.collect() };
            (x.XDestroyImage)(image);
            picture
        }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        // SAFETY: the handles are ours, and are not used again.
        unsafe {
            if glXGetCurrentContext() == self.context {
                glXMakeCurrent(self.display, 0, null_mut());
            }
            glXDestroyContext(self.display, self.context);
            (xlib().XCloseDisplay)(self.display);
        }
    }
}

/// # Safety
/// `display` is open.
unsafe fn choose_visual(display: *mut Display, format: Format) -> Result<XVisualInfo> {
    let sizes = [
        [if format.is_indexed { GLX_BUFFER_SIZE } else { GLX_RED_SIZE }, 8],
        [GLX_ALPHA_SIZE, format.alpha_bits],
        [GLX_DEPTH_SIZE, format.depth_bits],
        [GLX_STENCIL_SIZE, format.stencil_bits],
        [GLX_ACCUM_RED_SIZE, format.accum_bits],
        [GLX_SAMPLES, format.samples],
        [GLX_AUX_BUFFERS, format.aux_buffers],
    ];
    let mut wanted = sizes.concat();
    wanted.extend(format.double_buffered.then_some(GLX_DOUBLEBUFFER));
    wanted.extend(format.is_stereo.then_some(GLX_STEREO));
    wanted.extend((!format.is_indexed).then_some(GLX_RGBA));
    wanted.push(0);
    // SAFETY: the list ends in 0, and the result is checked, copied and freed.
    unsafe {
        let found = glXChooseVisual(display, (xlib().XDefaultScreen)(display), wanted.as_mut_ptr());
        ensure!(!found.is_null(), "no GLX visual has {format:?}");
        let visual = *found;
        (xlib().XFree)(found.cast());
        Ok(visual)
    }
}

/// # Safety
/// `display` is open, and `visual` is one of its own.
unsafe fn create_window(display: *mut Display, visual: &XVisualInfo, format: Format) -> c_ulong {
    let x = xlib();
    let (width, height) = (format.width as u32, format.height as u32);
    let mask = x11::CWColormap | x11::CWBorderPixel | x11::CWEventMask;
    // SAFETY: as the caller promises; zero is valid for every window attribute.
    unsafe {
        let root = (x.XRootWindow)(display, visual.screen);
        let mut attributes = XSetWindowAttributes {
            colormap: (x.XCreateColormap)(display, root, visual.visual, x11::AllocNone),
            event_mask: x11::StructureNotifyMask | x11::KeyPressMask,
            ..zeroed()
        };
        let class = x11::InputOutput as u32;
        (x.XCreateWindow)(
            display,
            root,
            0,
            0,
            width,
            height,
            0,
            visual.depth,
            class,
            visual.visual,
            mask,
            &mut attributes,
        )
    }
}
