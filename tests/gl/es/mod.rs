//! OpenGL ES: its contexts here, and beside them the rules in which it differs from desktop OpenGL.

mod drawing;
mod images;

use std::ptr::{null, null_mut};

use arbvk_tests::*;

fn run_strictly(version: [u8; 2], body: impl FnOnce()) {
    Test::es(version).flags(["--strict"]).run(body);
}

/// Uses a program that gives `fragment` the place `at` in the viewport, from 0 to 1. The position is not attribute 0.
fn use_fragment(fragment: &str) -> u32 {
    let vertex = "attribute vec2 corner; varying vec2 at;
        void main() { at = corner; gl_Position = vec4(2.0 * corner - 1.0, 0, 1); gl_PointSize = 8.0; }";
    let program = use_program(vertex, &format!("precision highp float; varying vec2 at; {fragment}")).unwrap();
    // SAFETY: the name is a C string.
    unsafe { glBindAttribLocation(program, CORNER, c"corner".as_ptr()) };
    glLinkProgram(program);
    program
}

const CORNER: u32 = 3;

fn fill_viewport() {
    static CORNERS: [u8; 8] = [0, 0, 1, 0, 0, 1, 1, 1];
    // SAFETY: the array is static, and has four corners.
    unsafe { glVertexAttribPointer(CORNER, 2, GL_UNSIGNED_BYTE, GL_FALSE, 0, CORNERS.as_ptr().cast()) };
    glEnableVertexAttribArray(CORNER);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

const HALF_RED: &str = "void main() { gl_FragColor = vec4(0.5, 0, 0, 1); }";

#[test]
fn a_context_of_es_has_its_own_strings_and_commands() {
    run_es([2, 0], || {
        assert!(is_es() && has_version([2, 0]));
        assert!(get_string(GL_SHADING_LANGUAGE_VERSION).starts_with("OpenGL ES GLSL ES "));
        let extensions = get_string(GL_EXTENSIONS);
        assert!(extensions.contains("GL_OES_texture_npot ") && !extensions.contains("GL_ARB_"));
        glBegin(GL_TRIANGLES);
        assert_error(GL_INVALID_OPERATION);
        use_fragment("void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
        fill_viewport();
        assert_all(GREEN);
    });
}

#[test]
fn egl_gives_es_unless_told_otherwise_and_its_configs_say_which() {
    // SAFETY: the lists end in `EGL_NONE`, and results go to locals.
    Test::new().run_without_context(|| unsafe {
        let display = eglGetDisplay(null_mut());
        eglInitialize(display, null_mut(), null_mut());
        let create = |major, minor| {
            let list = [EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor, EGL_NONE];
            eglCreateContext(display, null_mut(), null_mut(), list.as_ptr())
        };
        assert_eq!((create(3, 1), eglGetError()), (null_mut(), EGL_BAD_MATCH));
        let (context, mut api, mut count) = (create(2, 0), 0, 0);
        eglQueryContext(display, context, EGL_CONTEXT_CLIENT_TYPE, &mut api);
        assert_eq!((api, eglMakeCurrent(display, null_mut(), null_mut(), context)), (EGL_OPENGL_ES_API, 1));
        assert_renderer();
        assert_eq!(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED);
        let wanted = [EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_NONE];
        eglChooseConfig(display, wanted.as_ptr(), null_mut(), 0, &mut count);
        assert_eq!([count > 0, !create(3, 0).is_null()], [has_version([3, 0]); 2]);
    });
}

#[test]
fn glx_gives_es_a_window_that_takes_colours_unconverted() {
    // SAFETY: the lists end in 0, and the handles are alive.
    Test::new().run_in_window(|window| unsafe {
        let config = *glXChooseFBConfig(window.display, 0, [GLX_DOUBLEBUFFER, 1, 0].as_ptr(), &mut 0);
        let wanted =
            [GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_ES2_PROFILE_BIT_EXT, GLX_CONTEXT_MAJOR_VERSION_ARB, 2, 0];
        let context = glXCreateContextAttribsARB(window.display, config, null_mut(), 1, wanted.as_ptr());
        assert!(glXMakeCurrent(window.display, window.id, context) == 1 && is_es());
        use_fragment(HALF_RED);
        fill_viewport();
        assert_all([128, 0, 0, 255]);
    });
}

#[test]
fn the_only_buffer_of_a_pbuffer_is_its_back() {
    run_strictly([3, 0], || {
        assert_eq!([GL_DRAW_BUFFER0, GL_READ_BUFFER].map(get_integer), [GL_BACK as i32; 2]);
        // SAFETY: there is one name.
        unsafe { glDrawBuffers(1, &GL_BACK) };
        glReadBuffer(GL_BACK);
        clear_to(GREEN);
        assert_all(GREEN);
        glReadBuffer(GL_FRONT);
        assert_error(GL_INVALID_ENUM);
        // SAFETY: there are no names.
        unsafe { glDrawBuffers(0, null()) };
        assert_error(GL_INVALID_OPERATION);
    });
}
