//! GLX configs, contexts, off-screen drawables, fonts and errors.

use std::ffi::{CStr, c_int};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicI32, Ordering};

use arbvk_tests::*;

use crate::windows::draw_two_bands;

pub const GLX_BAD_DRAWABLE: i32 = 2;
const GLX_BAD_FB_CONFIG: i32 = 9;

/// The configs for a list of attributes, best first.
pub fn choose(window: &Window, attributes: &[i32]) -> Vec<Handle> {
    let (list, mut count) = ([attributes, &[0]].concat(), 0);
    // SAFETY: the list ends in 0, and the result has `count` elements.
    unsafe {
        let configs = glXChooseFBConfig(window.display, 0, list.as_ptr(), &mut count);
        (0..count as usize).map(|index| *configs.add(index)).collect()
    }
}

pub fn attribute(window: &Window, config: Handle, name: i32) -> i32 {
    let mut value = -1;
    // SAFETY: the result goes to a local.
    assert_eq!(unsafe { glXGetFBConfigAttrib(window.display, config, name, &mut value) }, 0);
    value
}

/// The code of the X error that `call` raises, or 0.
pub fn x_error(window: &Window, call: impl FnOnce()) -> i32 {
    static CODE: AtomicI32 = AtomicI32::new(0);
    unsafe extern "C" fn handler(_: *mut x11::Display, event: *mut x11::XErrorEvent) -> c_int {
        // SAFETY: Xlib passes an event.
        CODE.store(unsafe { *event }.error_code.into(), Ordering::Relaxed);
        0
    }
    // SAFETY: the display is open.
    unsafe {
        let previous = (xlib().XSetErrorHandler)(Some(handler));
        call();
        (xlib().XSync)(window.display, 0);
        (xlib().XSetErrorHandler)(previous);
    }
    CODE.swap(0, Ordering::Relaxed)
}

pub fn first_glx_error(window: &Window) -> i32 {
    let mut first = 0;
    // SAFETY: the results go to locals.
    unsafe { glXQueryExtension(window.display, &mut first, &mut 0) };
    first
}

#[test]
fn toolkits_find_the_configs_they_ask_for() {
    Test::new().run_in_window(|window| {
        let every_drawable = GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT;
        for [name, value] in [
            [GLX_X_VISUAL_TYPE, GLX_DIRECT_COLOR],
            [GLX_DRAWABLE_TYPE, every_drawable],
            [GLX_ALPHA_SIZE, 0],
            [GLX_ALPHA_SIZE, 8],
            [GLX_DEPTH_SIZE, 0],
            [GLX_STENCIL_SIZE, 8],
            [GLX_ACCUM_RED_SIZE, 16],
            [GLX_SAMPLES, 4],
        ] {
            let best = choose(window, &[GLX_DOUBLEBUFFER, 1, name, value])[0];
            assert_eq!(attribute(window, best, name), value, "attribute {name:#x}");
        }
        assert_eq!(attribute(window, choose(window, &[GLX_DEPTH_SIZE, 1])[0], GLX_DEPTH_SIZE), 24);
        assert!(choose(window, &[GLX_LEVEL, 1]).is_empty());
    });
}

#[test]
fn a_window_is_translucent_only_by_choice() {
    Test::new().run_in_window(|window| assert_eq!(window.visual.depth, 24));
}

#[test]
fn a_context_that_we_lack_is_refused_as_specified() {
    Test::new().run_in_window(|window| {
        let config = choose(window, &[])[0];
        let refusal = |attributes: &[i32]| {
            let list = [attributes, &[0]].concat();
            // SAFETY: the list ends in 0.
            let create = || unsafe { glXCreateContextAttribsARB(window.display, config, null_mut(), 1, list.as_ptr()) };
            x_error(window, || assert!(create().is_null()))
        };
        let version = |major, minor| [GLX_CONTEXT_MAJOR_VERSION_ARB, major, GLX_CONTEXT_MINOR_VERSION_ARB, minor];
        assert_eq!(refusal(&version(4, 0)), first_glx_error(window) + GLX_BAD_FB_CONFIG);
        assert_eq!(refusal(&version(2, 2)), x11::BadMatch.into());
        assert_eq!(refusal(&[GLX_CONTEXT_FLAGS_ARB, 0x100]), x11::BadValue.into());
    });
}

#[test]
fn a_failed_make_current_changes_nothing() {
    // SAFETY: the handles are the window's own.
    Test::new().run_in_window(|window| unsafe {
        let error = x_error(window, || assert_eq!(glXMakeCurrent(window.display, window.id + 999, window.context), 0));
        assert_eq!(error, first_glx_error(window) + GLX_BAD_DRAWABLE);
        clear_to(GREEN);
        assert_all(GREEN);
    });
}

#[test]
fn a_pbuffer_can_be_read_while_the_window_is_drawn_to() {
    // SAFETY: the list ends in 0, and the handles are alive.
    Test::new().run_in_window(|window| unsafe {
        let config = choose(window, &[GLX_DOUBLEBUFFER, 1, GLX_ALPHA_SIZE, 8, GLX_STENCIL_SIZE, 8])[0];
        let size = [GLX_PBUFFER_WIDTH, SIZE, GLX_PBUFFER_HEIGHT, SIZE, 0];
        let pbuffer = glXCreatePbuffer(window.display, config, size.as_ptr());
        glXMakeCurrent(window.display, pbuffer, window.context);
        clear_to(BLUE);
        glXMakeContextCurrent(window.display, window.id, pbuffer, window.context);
        glXDestroyPbuffer(window.display, pbuffer);
        glWindowPos2i(0, 0);
        glCopyPixels(0, 0, SIZE, SIZE, GL_COLOR);
        glXMakeCurrent(window.display, window.id, window.context);
        assert_all(BLUE);
    });
}

#[test]
fn x_and_gl_draw_to_one_pixmap_in_turn() {
    // SAFETY: the handles are alive.
    Test::new().run_in_window(|window| unsafe {
        let (x, display, side) = (xlib(), window.display, SIZE as u32);
        let pixmap = (x.XCreatePixmap)(display, window.id, side, side, 24);
        let pen = (x.XCreateGC)(display, pixmap, 0, null_mut());
        glXMakeCurrent(display, glXCreateGLXPixmap(display, &mut window.visual, pixmap), window.context);
        draw_two_bands();
        glXWaitGL();
        (x.XSetForeground)(display, pen, 0x0000ff);
        (x.XFillRectangle)(display, pixmap, pen, 0, 0, 8, side);
        glXWaitX();
        glColor3f(1.0, 1.0, 0.0);
        glRectf(0.5, 0.5, 1.0, 1.0);
        glXWaitGL();
        let picture = window.server_picture(pixmap);
        let samples = [(0, 0), (20, 0), (20, SIZE - 1), (SIZE - 1, SIZE - 1)].map(|(x, y)| picture.at(x, y));
        assert_eq!(samples, [BLUE, RED, GREEN, YELLOW]);
    });
}

#[test]
fn font_lists_draw_what_the_server_draws() {
    // SAFETY: the handles are alive, and each length is its string's.
    Test::new().run_in_window(|window| unsafe {
        let (x, display, text) = (xlib(), window.display, b"Ag j@_|");
        let font = (x.XLoadFont)(display, c"fixed".as_ptr());
        let pixmap = (x.XCreatePixmap)(display, window.id, SIZE as u32, SIZE as u32, 24);
        let pen = (x.XCreateGC)(display, pixmap, 0, null_mut());
        (x.XFillRectangle)(display, pixmap, pen, 0, 0, SIZE as u32, SIZE as u32);
        (x.XSetFont)(display, pen, font);
        (x.XSetForeground)(display, pen, 0xffffff);
        (x.XDrawString)(display, pixmap, pen, 3, SIZE - 20, text.as_ptr().cast(), text.len() as i32);

        glPixelStorei(GL_UNPACK_ROW_LENGTH, 77);
        glXUseXFont(font, 32, 96, 1032);
        assert_eq!(get_integer(GL_UNPACK_ROW_LENGTH), 77);
        clear_to(BLACK);
        glWindowPos2i(3, 20);
        glListBase(1000);
        glCallLists(text.len() as i32, GL_UNSIGNED_BYTE, text.as_ptr().cast());
        let expected = window.server_picture(pixmap);
        assert!(expected.pixels.contains(&WHITE));
        assert!(Picture::read(0, 0, SIZE, SIZE) == expected);
    });
}

#[test]
fn copy_context_takes_only_the_groups_named() {
    // SAFETY: the handles are alive.
    Test::new().run_in_window(|window| unsafe {
        let other = glXCreateContext(window.display, &mut window.visual, null_mut(), 1);
        glLineWidth(3.0);
        glPointSize(5.0);
        glXCopyContext(window.display, window.context, other, GL_LINE_BIT.into());
        glXMakeCurrent(window.display, window.id, other);
        assert_eq!([GL_LINE_WIDTH, GL_POINT_SIZE].map(get_float), [3.0, 1.0]);
    });
}

#[test]
fn the_three_swap_controls_set_one_interval() {
    // SAFETY: the result goes to a local.
    Test::new().run_in_window(|window| unsafe {
        let mut interval = 9;
        assert_eq!(glXGetSwapIntervalMESA(), 1);
        window.set_swap_interval(0);
        window.swap();
        assert_eq!(glXGetSwapIntervalMESA(), 0);
        assert_eq!([glXSwapIntervalSGI(0), glXSwapIntervalSGI(1)], [GLX_BAD_VALUE, 0]);
        window.swap();
        glXQueryDrawable(window.display, window.id, GLX_SWAP_INTERVAL_EXT, &mut interval);
        assert_eq!(interval, 1);
    });
}

#[test]
fn the_renderer_can_be_queried_through_glx() {
    // SAFETY: a version is two integers, and the string is static.
    Test::new().run_in_window(|window| unsafe {
        let mut version = [0; 2];
        let name = GLX_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION_MESA;
        glXQueryRendererIntegerMESA(window.display, 0, 0, name, version.as_mut_ptr());
        assert_eq!(version, [GL_MAJOR_VERSION, GL_MINOR_VERSION].map(|name| get_integer(name) as u32));
        let renderer = CStr::from_ptr(glXQueryCurrentRendererStringMESA(GLX_RENDERER_DEVICE_ID_MESA));
        assert_eq!(renderer.to_str().unwrap(), get_string(GL_RENDERER));
        assert_eq!(glXQueryRendererStringMESA(window.display, 0, 1, GLX_RENDERER_DEVICE_ID_MESA), null());
    });
}
