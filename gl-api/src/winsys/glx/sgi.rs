//! GLX_SGIX_fbconfig, GLX_SGIX_pbuffer and GLX_SGI_make_current_read: the forerunners of GLX 1.3, with its constants.
//!
//! libglvnd must hear of every config, drawable and context, and of what is current. So these go through its own
//! functions of GLX 1.3, which then call the vendor as usual.

use std::ffi::{c_int, c_uint, c_void};
use std::ptr::{self, NonNull};

use super::Attributes;
use super::display::Xid;
use super::fb_config::Handle;
use super::glvnd::own_function;
use crate::winsys::abi::{Address, EntryPoint};
use crate::winsys::enums::*;
use crate::winsys::x11::xlib::{Display, VisualInfo};

pub fn function(name: &str) -> Option<Address> {
    Some(match name {
        "glXChooseFBConfigSGIX" => own_function("glXChooseFBConfig"),
        "glXCreateContextWithConfigSGIX" => own_function("glXCreateNewContext"),
        "glXCreateGLXPbufferSGIX" => create_pbuffer.reentrant_address(),
        "glXCreateGLXPixmapWithConfigSGIX" => create_pixmap.reentrant_address(),
        "glXDestroyGLXPbufferSGIX" => own_function("glXDestroyPbuffer"),
        "glXGetCurrentReadDrawableSGI" => own_function("glXGetCurrentReadDrawable"),
        "glXGetFBConfigAttribSGIX" => own_function("glXGetFBConfigAttrib"),
        "glXGetFBConfigFromVisualSGIX" => config_of_visual.reentrant_address(),
        "glXGetSelectedEventSGIX" => own_function("glXGetSelectedEvent"),
        "glXGetVisualFromFBConfigSGIX" => own_function("glXGetVisualFromFBConfig"),
        "glXMakeCurrentReadSGI" => own_function("glXMakeContextCurrent"),
        "glXQueryGLXPbufferSGIX" => own_function("glXQueryDrawable"),
        "glXSelectEventSGIX" => own_function("glXSelectEvent"),
        _ => return None,
    })
}

/// # Safety
/// `F` is the type of libglvnd's function of this name.
unsafe fn glx<F>(name: &str) -> Option<F> {
    // SAFETY: as the caller promises. A null address becomes `None`.
    unsafe { std::mem::transmute_copy(&own_function(name)) }
}

fn create_pixmap(xlib: Display, config: Handle, pixmap: Xid) -> Xid {
    type Create = unsafe extern "C" fn(Display, Handle, Xid, *const c_int) -> Xid;
    // SAFETY: this is the function's type, and it takes null for no attributes.
    unsafe { glx::<Create>("glXCreatePixmap").map_or(0, |create| create(xlib, config, pixmap, ptr::null())) }
}

fn create_pbuffer(xlib: Display, config: Handle, width: c_uint, height: c_uint, attributes: Attributes) -> Xid {
    type Create = unsafe extern "C" fn(Display, Handle, *const c_int) -> Xid;
    let [width, height] = [width, height].map(|side| side.try_into().unwrap_or(c_int::MAX));
    let pairs = attributes.pairs().chain([(GLX_PBUFFER_WIDTH, width), (GLX_PBUFFER_HEIGHT, height)]);
    let list: Vec<_> = pairs.flat_map(|(name, value)| [name, value]).chain([0]).collect();
    // SAFETY: this is the function's type, and the list ends in 0.
    unsafe { glx::<Create>("glXCreatePbuffer").map_or(0, |create| create(xlib, config, list.as_ptr())) }
}

fn config_of_visual(xlib: Display, visual: &VisualInfo) -> Handle {
    type Get = unsafe extern "C" fn(Display, &VisualInfo, c_int, &mut c_int) -> c_int;
    type Choose = unsafe extern "C" fn(Display, c_int, *const c_int, &mut c_int) -> Option<NonNull<Handle>>;
    let mut id = 0;
    // SAFETY: these are the functions' types. The list ends in 0, and the array that comes back has a config in it and
    // is ours to free.
    let mut find = || unsafe {
        (glx::<Get>("glXGetConfig")?(xlib, visual, GLX_FBCONFIG_ID, &mut id) == 0).then_some(())?;
        let array =
            glx::<Choose>("glXChooseFBConfig")?(xlib, visual.screen, [GLX_FBCONFIG_ID, id, 0].as_ptr(), &mut 0)?;
        let config = array.read();
        libc::free(array.as_ptr().cast::<c_void>());
        Some(config)
    };
    find().unwrap_or(0)
}
