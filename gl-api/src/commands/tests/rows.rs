//! The same commands, in rows that lack some of them.

use super::*;

#[test]
fn a_core_profile_refuses_what_was_removed() {
    with_context(Profile::Core, [3, 3], || {
        call!(glColor3f(1f32, 0f32, 0f32));
        assert_error(gl::INVALID_OPERATION);
        call!(glEnable(gl::LIGHTING));
        assert_error(gl::INVALID_ENUM);
        call!(glDrawArrays(gl::QUADS, 0, 0));
        assert_error(gl::INVALID_ENUM);
        call!(glTexParameteri(gl::TEXTURE_2D, gl::TEXTURE_WRAP_S, gl::CLAMP));
        assert_error(gl::INVALID_ENUM);
        let mut answer = -1;
        call!(glGetIntegerv(gl::MAX_LIGHTS, &raw mut answer));
        assert_error(gl::INVALID_ENUM);
        call!(glEnable(gl::BLEND));
        call!(glGetIntegerv(gl::BLEND, &raw mut answer));
        assert_eq!(answer, 1);
    });
}

#[test]
fn es_has_its_own_commands_and_strings() {
    with_context(Profile::Es, [2, 0], || {
        call!(glClearDepth(0.5f64));
        assert_error(gl::INVALID_OPERATION);
        call!(glBindTexture(gl::TEXTURE_1D, 0));
        assert_error(gl::INVALID_ENUM);
        call!(glClearDepthf(0.5f32));
        assert!(string(gl::VERSION).starts_with("OpenGL ES 2.0 arbvk"));
        assert!(string(gl::EXTENSIONS).contains("GL_KHR_debug") && !string(gl::EXTENSIONS).contains("GL_ARB_"));
    });
}
