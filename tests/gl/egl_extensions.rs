//! Pbuffers as textures, and the EGL extensions of compositors and toolkits.

use std::mem::zeroed;
use std::ptr::{null, null_mut};

use arbvk_tests::*;

use crate::egl::start;
use crate::windows::{assert_window, draw_two_bands};

const EGL_PRESENT_OPAQUE_EXT: i32 = 0x31df;

fn query(display: Handle, surface: Handle, name: i32) -> i32 {
    let mut value = -1;
    // SAFETY: the result goes to a local.
    unsafe { eglQuerySurface(display, surface, name, &mut value) };
    value
}

fn error(result: i32) -> i32 {
    assert_eq!(result, 0);
    eglGetError()
}

#[test]
fn a_pbuffer_is_a_texture_from_binding_to_release() {
    // SAFETY: the lists end in `EGL_NONE`, the handles are alive, and the result goes to a local.
    Test::new().run_with_pbuffer(|own @ &Pbuffer { display, config, context, .. }| unsafe {
        let make = |format, target| {
            let list = [EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_TEXTURE_FORMAT, format, EGL_TEXTURE_TARGET, target];
            eglCreatePbufferSurface(display, config, [&list[..], &[EGL_NONE]].concat().as_ptr())
        };
        for (format, alpha) in [(EGL_TEXTURE_RGBA, 64), (EGL_TEXTURE_RGB, 255)] {
            let surface = make(format, EGL_TEXTURE_2D);
            assert_eq!(query(display, surface, EGL_TEXTURE_FORMAT), format);
            eglMakeCurrent(display, surface, surface, context);
            glDisable(GL_TEXTURE_2D);
            clear_to([255, 0, 0, 64]);
            glRectf(-1.0, 0.0, 1.0, 1.0);
            own.make_current().unwrap();
            texture_2d(1, 1, &[BLUE], GL_NEAREST);
            assert_eq!(eglBindTexImage(display, surface, EGL_BACK_BUFFER), 1);
            assert_eq!(error(eglBindTexImage(display, surface, EGL_BACK_BUFFER)), EGL_BAD_ACCESS);
            glEnable(GL_TEXTURE_2D);
            draw_quad();
            assert_rect(0, 0, SIZE, SIZE / 2, [255, 0, 0, alpha]);
            assert_rect(0, SIZE / 2, SIZE, SIZE / 2, WHITE);

            let mut width = -1;
            assert_eq!(eglReleaseTexImage(display, surface, EGL_BACK_BUFFER), 1);
            glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &mut width);
            assert_eq!((width, eglBindTexImage(display, surface, EGL_BACK_BUFFER)), (0, 1));
        }
        assert_eq!((make(EGL_TEXTURE_RGB, EGL_NO_TEXTURE), eglGetError()), (null_mut(), EGL_BAD_MATCH));
        assert_eq!(error(eglBindTexImage(display, own.surface, EGL_BACK_BUFFER)), EGL_BAD_MATCH);
    });
}

#[test]
fn the_fences_of_the_extensions_take_32_bit_values() {
    // SAFETY: the list ends in `EGL_NONE`, the handles are alive, and the result goes to a local.
    Test::new().run_with_pbuffer(|&Pbuffer { display, .. }| unsafe {
        draw_quad();
        let (sync, mut status) = (eglCreateSyncKHR(display, EGL_SYNC_FENCE, [EGL_NONE, 1].as_ptr()), [0, 7]);
        assert_eq!(eglWaitSyncKHR(display, sync, 0), 1);
        assert_eq!(eglClientWaitSyncKHR(display, sync, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
        eglGetSyncAttribKHR(display, sync, EGL_SYNC_STATUS, status.as_mut_ptr());
        assert_eq!((status, eglDestroySyncKHR(display, sync)), ([EGL_SIGNALED, 7], 1));
        assert_eq!(error(eglDestroySyncKHR(display, sync)), EGL_BAD_PARAMETER);
        assert_eq!(error(eglDestroySyncKHR(null_mut(), sync)), EGL_BAD_DISPLAY);
        assert_eq!((eglCreateSyncKHR(display, 1, null()), eglGetError()), (null_mut(), EGL_BAD_ATTRIBUTE));
    });
}

/// Moves from the window's GLX context to an EGL one on the X window `id`.
fn draw_through_egl(window: &Window, id: usize, attributes: &[i32]) -> (Handle, Handle) {
    // SAFETY: the list ends in `EGL_NONE`, and the handles are alive.
    unsafe {
        glXMakeCurrent(window.display, 0, null_mut());
        let display = eglGetDisplay(window.display.cast());
        let (config, context) = start(display, &[EGL_ALPHA_SIZE, 8]);
        let surface = eglCreateWindowSurface(display, config, id, [attributes, &[EGL_NONE]].concat().as_ptr());
        eglMakeCurrent(display, surface, surface, context);
        assert_renderer();
        (display, surface)
    }
}

#[test]
fn a_frame_of_age_one_needs_only_its_damage_repaired() {
    // SAFETY: the handles are alive, and there is one rectangle.
    Test::new().run_in_window(|window| unsafe {
        let (display, surface) = draw_through_egl(window, window.id as usize, &[]);
        assert_eq!(query(display, surface, EGL_BUFFER_AGE_EXT), 0);
        draw_two_bands();
        assert_eq!(eglSwapBuffersWithDamageKHR(display, surface, null_mut(), 0), 1);
        assert_eq!(query(display, surface, EGL_BUFFER_AGE_EXT), 1);
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, 4, 4);
        clear_to(BLUE);
        assert_eq!(eglSwapBuffersWithDamageKHR(display, surface, [0, 0, 4, 4].as_mut_ptr(), 1), 1);
        assert_window(window, BLUE, GREEN);
        assert_eq!(error(eglSwapBuffersWithDamageKHR(display, surface, null_mut(), 1)), EGL_BAD_PARAMETER);
    });
}

#[test]
fn an_opaque_surface_hides_its_alpha_from_an_x_compositor() {
    for (is_opaque, shown) in [(0, 0x40ff0000), (1, 0xffff0000)] {
        // SAFETY: zero is valid for both structures, and the handles are alive.
        Test::new().run_in_window(|window| unsafe {
            let (x, xlib, mut visual) = (xlib(), window.display, zeroed());
            assert_ne!((x.XMatchVisualInfo)(xlib, 0, 32, x11::TrueColor, &mut visual), 0);
            let colormap = (x.XCreateColormap)(xlib, window.id, visual.visual, x11::AllocNone);
            let mut attributes = x11::XSetWindowAttributes { colormap, ..zeroed() };
            let mask = x11::CWColormap | x11::CWBorderPixel;
            let id = (x.XCreateWindow)(xlib, window.id, 0, 0, 8, 8, 0, 32, 1, visual.visual, mask, &mut attributes);
            (x.XMapWindow)(xlib, id);
            let (display, surface) = draw_through_egl(window, id as usize, &[EGL_PRESENT_OPAQUE_EXT, is_opaque]);
            assert_eq!(query(display, surface, EGL_PRESENT_OPAQUE_EXT), is_opaque);
            clear_to([255, 0, 0, 64]);
            eglSwapBuffers(display, surface);
            glFinish();
            assert_eq!((x.XGetPixel)((x.XGetImage)(xlib, id, 0, 0, 1, 1, !0, x11::ZPixmap), 0, 0), shown);
            assert_pixel(0, 0, [255, 0, 0, 64]);
        });
    }
}
