//! What the user is told when a program is refused a visual, a config or a context.

use std::ptr::{null, null_mut};

use arbvk_tests::*;

use crate::egl::start;

const WARNING: &str = "ended without the OpenGL context";

fn surfaceless() -> Handle {
    // SAFETY: this platform takes no native display.
    unsafe { eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, null_mut(), null()) }
}

/// Asks for a context, and returns whether it came.
fn is_given(display: Handle, attributes: &[i32]) -> bool {
    // SAFETY: the list ends in `EGL_NONE`.
    unsafe { !eglCreateContext(display, null_mut(), null_mut(), [attributes, &[EGL_NONE]].concat().as_ptr()).is_null() }
}

#[test]
fn the_log_names_the_attribute_that_ruled_a_visual_out() {
    let test = Test::new()
        .flags(["--log"])
        .expect_output("refused a visual: none has GLX_RED_SIZE >= 10\n")
        .expect_output("refused a config: none has GLX_SAMPLES >= 4 together with the other attributes\n")
        .expect_output("refused a config: none has GLX_X_VISUAL_TYPE = GLX_STATIC_GRAY\n")
        .forbid_output(WARNING);
    test.run_in_window(|window| {
        let mut wanted = [GLX_RGBA, GLX_DEPTH_SIZE, 24, GLX_RED_SIZE, 10, 0];
        // SAFETY: the list ends in 0.
        assert!(unsafe { glXChooseVisual(window.display, 0, wanted.as_mut_ptr()) }.is_null());
        assert!(crate::glx::choose(window, &[GLX_ACCUM_RED_SIZE, 8, GLX_SAMPLES, 4]).is_empty());
        assert!(crate::glx::choose(window, &[GLX_X_VISUAL_TYPE, GLX_STATIC_GRAY]).is_empty());
    });
}

#[test]
fn the_log_says_why_a_context_was_refused() {
    let test = Test::new()
        .flags(["--log"])
        .expect_output("refused a context for OpenGL 4.0: the newest on offer is ")
        .expect_output("EGL_CONTEXT_OPENGL_NO_ERROR_KHR = 0x1 is not supported")
        .expect_output("refused a config: none has EGL_STENCIL_SIZE >= 16");
    test.run_with_pbuffer(|&Pbuffer { display, .. }| {
        assert!(!is_given(display, &[EGL_CONTEXT_MAJOR_VERSION, 4]));
        assert!(!is_given(display, &[EGL_CONTEXT_OPENGL_NO_ERROR_KHR, 1]));
        // SAFETY: the list ends in `EGL_NONE`, and the count goes to a local.
        unsafe { eglChooseConfig(display, [EGL_STENCIL_SIZE, 16, EGL_NONE].as_ptr(), null_mut(), 0, &mut 0) };
    });
}

#[test]
fn only_a_program_that_gives_up_is_warned_about() {
    let ask_in_vain = || {
        let (display, (_, probe)) = (surfaceless(), start(surfaceless(), &[EGL_SURFACE_TYPE, EGL_PBUFFER_BIT]));
        // SAFETY: the context is not used again.
        unsafe { eglDestroyContext(display, probe) };
        assert!(![5, 4].into_iter().any(|major| is_given(display, &[EGL_CONTEXT_MAJOR_VERSION, major])));
    };
    let gives_up = Test::new().expect_output(WARNING).expect_output("OpenGL 4.0").forbid_output("OpenGL 5.0");
    gives_up.run_without_context(ask_in_vain);
    Test::new().forbid_output("refused").run_without_context(|| {
        ask_in_vain();
        let _context = Pbuffer::new(Format::new(SIZE, SIZE)).unwrap();
        assert_renderer();
    });
}
