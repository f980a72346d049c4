//! The program's debug callback must find the context free, whichever kind of command failed.

use std::cell::RefCell;

use super::*;

thread_local! {
    /// For each message, whether the context was free.
    static WAS_FREE: RefCell<Vec<bool>> = const { RefCell::new(Vec::new()) };
}

extern "C" fn callback(_: u32, _: u32, _: u32, _: u32, _: i32, _: *const c_char, _: usize) {
    WAS_FREE.with_borrow_mut(|seen| seen.push(current::with(|cx| cx.state.line().width) == Some(3.0)));
}

#[test]
fn a_callback_runs_only_after_the_command_has_let_go() {
    with_context(Profile::Compatibility, [2, 0], || {
        call!(glEnable(gl::DEBUG_OUTPUT));
        call!(glDebugMessageCallback(callback as *const (), 0usize));
        call!(glNewList(1, gl::COMPILE));
        call!(glLineWidth(-1f32));
        call!(glLineWidth(3f32));
        call!(glEndList());
        // The error comes before the width is set, and its message after.
        call!(glCallList(1));
        call!(glMultiTexCoord1f(gl::NONE, 0f32));
        call!(glEnable(gl::NONE));
        call!(glClearBufferfi(gl::DEPTH_STENCIL, 0, 0f32, 0));
        assert_eq!(WAS_FREE.take(), [true; 4]);
        assert_error(gl::INVALID_VALUE);
    });
    // These are refused before their commands run.
    with_context(Profile::Core, [3, 3], || {
        call!(glEnable(gl::DEBUG_OUTPUT));
        call!(glDebugMessageCallback(callback as *const (), 0usize));
        call!(glLineWidth(3f32));
        call!(glEnable(gl::LIGHTING));
        call!(glLoadIdentity());
        assert_eq!(WAS_FREE.take(), [true; 2]);
        assert_error(gl::INVALID_ENUM);
    });
}
