//! What compositors and toolkits ask of GLX.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use anyhow::{Context, Result, ensure};
use client::api::*;
use client::objects::generate;
use client::{x11, xlib};

use super::of_squares;
use crate::common::*;

/// The best config for a list of attributes that `suits`.
fn choose(display: *mut x11::Display, attributes: &[i32], suits: impl Fn(&Handle) -> bool) -> Option<Handle> {
    let mut count = 0;
    // SAFETY: the display is the current one, the list ends in 0, and the array has `count` elements.
    unsafe {
        let configs = glXChooseFBConfig(display, 0, [attributes, &[0]].concat().as_ptr(), &mut count);
        let best = (0..count as usize).map(|index| *configs.add(index)).find(suits);
        (xlib().XFree)(configs.cast());
        best
    }
}

/// Four times in a frame, X paints a pixmap of this side and GL draws with it.
pub fn pixmap_textures(side: usize) -> Result<Frame> {
    let (x, display, side) = (xlib(), glXGetCurrentDisplay(), side as u32);
    // Mesa reads a pixmap in its config's format, whatever its depth.
    let has_bytes = |&config: &Handle| {
        let mut bits = 0;
        // SAFETY: the result goes to a local.
        unsafe { glXGetFBConfigAttrib(display, config, GLX_RED_SIZE, &mut bits) };
        bits == 8
    };
    let config = choose(display, &[GLX_DRAWABLE_TYPE, GLX_PIXMAP_BIT, GLX_BIND_TO_TEXTURE_RGB_EXT, 1], has_bytes);
    let config = config.context("no config binds to a texture")?;
    let wanted = [GLX_TEXTURE_TARGET_EXT, GLX_TEXTURE_2D_EXT, GLX_TEXTURE_FORMAT_EXT, GLX_TEXTURE_FORMAT_RGB_EXT, 0];
    // SAFETY: the display is the current one, and the list ends in 0.
    let (pixmap, pen, bound) = unsafe {
        let pixmap = (x.XCreatePixmap)(display, (x.XDefaultRootWindow)(display), side, side, 24);
        let bound = glXCreatePixmap(display, config, pixmap, wanted.as_ptr());
        (pixmap, (x.XCreateGC)(display, pixmap, 0, null_mut()), bound)
    };
    glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR as i32);
    glEnable(GL_TEXTURE_2D);
    // SAFETY: the handles live as long as the process.
    Ok(Box::new(move |frame| unsafe {
        // One colour serves the whole frame, since Zink's earlier draws would see a later one.
        for left in [-1.0, -0.5, 0.0, 0.5] {
            (x.XSetForeground)(display, pen, 0xc04000 + std::ffi::c_ulong::from(frame % 32));
            (x.XFillRectangle)(display, pixmap, pen, 0, 0, side, side);
            glXWaitX();
            glXBindTexImageEXT(display, bound, GLX_FRONT_LEFT_EXT, null());
            glRectf(left, -1.0, left + 0.4, 1.0);
            glXReleaseTexImageEXT(display, bound, GLX_FRONT_LEFT_EXT);
        }
    }))
}

/// Eight times in a frame, draws and then shows a square of this side.
pub fn sub_buffer_copies(side: usize) -> Result<Frame> {
    let (display, window) = (glXGetCurrentDisplay(), glXGetCurrentDrawable());
    // SAFETY: the display is the current one, and keeps the string.
    let extensions = unsafe { CStr::from_ptr(glXQueryExtensionsString(display, 0)) };
    ensure!(extensions.to_string_lossy().contains("GLX_MESA_copy_sub_buffer"), "there is no MESA_copy_sub_buffer");
    of_squares(12, move |draw| {
        for step in 0..8 {
            draw();
            // SAFETY: the handles are the current ones.
            unsafe { glXCopySubBufferMESA(display, window, step, step, side as i32, side as i32) };
        }
    })
}

/// Chooses a config this many times in a frame.
pub fn config_choices(count: usize) -> Result<Frame> {
    let display = glXGetCurrentDisplay();
    of_squares(12, move |draw| {
        for depth in [0, 16, 24].into_iter().cycle().take(count) {
            assert!(
                choose(display, &[GLX_RED_SIZE, 8, GLX_DOUBLEBUFFER, 1, GLX_DEPTH_SIZE, depth], |_| true).is_some()
            );
        }
        draw();
    })
}
