//! EGL displays, configs, contexts and surfaces.

use std::ptr::{null, null_mut};

use arbvk_tests::*;

use crate::windows::{assert_shown, draw_two_bands};

const NONE: Handle = null_mut();

/// Initializes `display`, and returns its best config for `attributes` with a desktop context on it.
pub fn start(display: Handle, attributes: &[i32]) -> (Handle, Handle) {
    let (list, mut config, mut count) = ([attributes, &[EGL_NONE]].concat(), NONE, 0);
    // SAFETY: the list ends in `EGL_NONE`, and the results go to locals.
    unsafe {
        assert_eq!(eglInitialize(display, null_mut(), null_mut()), 1);
        eglChooseConfig(display, list.as_ptr(), &mut config, 1, &mut count);
        assert_eq!((count, eglBindAPI(EGL_OPENGL_API)), (1, 1));
        (config, eglCreateContext(display, config, NONE, null()))
    }
}

#[test]
fn a_pbuffer_needs_no_display_server() {
    run(|| {
        assert_eq!(get_integers(GL_VIEWPORT), [0, 0, SIZE, SIZE]);
        clear_to(GREEN);
        assert_all(GREEN);
    });
}

#[test]
fn the_default_display_and_the_device_work_without_a_server() {
    // SAFETY: the results go to locals, and the handles are alive.
    Test::new().run_without_context(|| unsafe {
        let (mut device, mut count, mut owner) = (NONE, 0, 0);
        eglQueryDevicesEXT(1, &mut device, &mut count);
        assert!(!eglQueryDeviceStringEXT(device, EGL_EXTENSIONS).is_null());
        for display in [eglGetDisplay(NONE), eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, null())] {
            let (_, context) = start(display, &[EGL_SURFACE_TYPE, EGL_PBUFFER_BIT]);
            assert_eq!(eglMakeCurrent(display, NONE, NONE, context), 1);
            assert_renderer();
            eglQueryDisplayAttribEXT(display, EGL_DEVICE_EXT, &mut owner);
            assert_eq!(owner as Handle, device);
        }
    });
}

#[test]
fn a_context_without_a_surface_draws_only_to_framebuffer_objects() {
    // SAFETY: the handles are alive.
    Test::new().run_with_pbuffer(|pbuffer| unsafe {
        eglMakeCurrent(pbuffer.display, NONE, NONE, pbuffer.context);
        assert_eq!(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED);
        glClear(GL_COLOR_BUFFER_BIT);
        assert_error(GL_INVALID_FRAMEBUFFER_OPERATION);
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        glFramebufferTexture2D(
            GL_FRAMEBUFFER,
            GL_COLOR_ATTACHMENT0,
            GL_TEXTURE_2D,
            texture_2d(1, 1, &[RED], GL_NEAREST),
            0,
        );
        clear_to(GREEN);
        assert_pixel(0, 0, GREEN);
    });
}

#[test]
fn contexts_that_we_lack_are_refused_as_specified() {
    // SAFETY: the lists end in `EGL_NONE`.
    Test::new().run_with_pbuffer(|pbuffer| unsafe {
        let refusal = |name, value| {
            assert_eq!(eglCreateContext(pbuffer.display, pbuffer.config, NONE, [name, value, EGL_NONE].as_ptr()), NONE);
            eglGetError()
        };
        assert_eq!(refusal(EGL_CONTEXT_MAJOR_VERSION, 4), EGL_BAD_MATCH);
        assert_eq!(refusal(EGL_SAMPLES, 4), EGL_BAD_ATTRIBUTE);
        assert_eq!(eglGetError(), EGL_SUCCESS);
    });
    // SAFETY: the handles are alive.
    Test::new().expect_output("OpenGL ES 1").run_without_context(|| unsafe {
        let display = eglGetDisplay(NONE);
        eglInitialize(display, null_mut(), null_mut());
        assert_eq!((eglCreateContext(display, NONE, NONE, null()), eglGetError()), (NONE, EGL_BAD_MATCH));
    });
}

#[test]
fn handles_that_are_stale_or_of_the_wrong_kind_are_errors() {
    // SAFETY: EGL checks every handle before use.
    Test::new().run_with_pbuffer(|&Pbuffer { display, config, surface, context }| unsafe {
        let error = |result| (result, eglGetError());
        assert_eq!(error(eglSwapBuffers(display, config)), (0, EGL_BAD_SURFACE));
        assert_eq!(error(eglDestroyContext(display, surface)), (0, EGL_BAD_CONTEXT));
        assert_eq!(error(eglGetConfigAttrib(display, context, EGL_RED_SIZE, &mut 0)), (0, EGL_BAD_CONFIG));
        assert_eq!(error(eglMakeCurrent(display, surface, NONE, context)), (0, EGL_BAD_MATCH));
        let huge = [EGL_WIDTH, i32::MAX, EGL_HEIGHT, 1, EGL_NONE];
        assert_eq!((eglCreatePbufferSurface(display, config, huge.as_ptr()), eglGetError()), (NONE, EGL_BAD_ALLOC));
        eglTerminate(display);
        assert_eq!(error(eglSwapBuffers(display, surface)), (0, EGL_NOT_INITIALIZED));
        // What was current when the display was terminated works until it is released.
        clear_to(GREEN);
        assert_all(GREEN);
    });
}

#[test]
fn a_fence_passes_once_earlier_commands_are_done() {
    // SAFETY: the handles are alive, and the result goes to a local.
    Test::new().run_with_pbuffer(|&Pbuffer { display, .. }| unsafe {
        draw_quad();
        let (sync, mut status) = (eglCreateSync(display, EGL_SYNC_FENCE, null()), 0);
        assert_eq!(eglWaitSync(display, sync, 0), 1);
        assert_eq!(eglClientWaitSync(display, sync, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
        eglGetSyncAttrib(display, sync, EGL_SYNC_STATUS, &mut status);
        assert_eq!(status, EGL_SIGNALED as isize);
        assert_eq!([eglDestroySync(display, sync), eglDestroySync(display, sync)], [1, 0]);
    });
}

#[test]
fn a_desktop_context_on_an_es_config_draws_to_an_x_window() {
    // SAFETY: the handles are alive, and the result goes to a local.
    Test::new().run_in_window(|window| unsafe {
        glXMakeCurrent(window.display, 0, NONE);
        let display = eglGetDisplay(window.display.cast());
        let (config, context) = start(display, &[EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT, EGL_ALPHA_SIZE, 8]);
        let surface = eglCreatePlatformWindowSurface(display, config, (&raw mut window.id).cast(), null());
        assert_eq!(eglCreateWindowSurface(display, config, window.id as usize, null()), NONE);
        assert_eq!(eglGetError(), EGL_BAD_ALLOC);
        eglMakeCurrent(display, surface, surface, context);
        assert_renderer();

        window.resize(90, 70);
        let mut width = 0;
        eglQuerySurface(display, surface, EGL_WIDTH, &mut width);
        assert_eq!(width, 90);
        glViewport(0, 0, 90, 70);
        draw_two_bands();
        let pixmap = (xlib().XCreatePixmap)(window.display, window.id, 90, 70, 24);
        assert_eq!([eglCopyBuffers(display, surface, pixmap as usize), eglSwapBuffers(display, surface)], [1, 1]);
        for drawable in [pixmap, window.id] {
            assert_shown(|| window.server_picture(drawable), RED, GREEN);
        }
    });
}
