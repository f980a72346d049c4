//! Debug output, and commands that arbvk lacks.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use arbvk_tests::*;

fn next_message() -> Option<String> {
    let mut text = [0; 4096];
    // SAFETY: the text has the capacity given and comes back terminated; the other outputs are optional.
    unsafe {
        let count = glGetDebugMessageLog(
            1,
            4096,
            null_mut(),
            null_mut(),
            null_mut(),
            null_mut(),
            null_mut(),
            text.as_mut_ptr(),
        );
        (count == 1).then(|| CStr::from_ptr(text.as_ptr()).to_string_lossy().into())
    }
}

#[test]
fn an_error_names_the_call_the_argument_and_the_rule() {
    // SAFETY: no ids are given.
    run(|| unsafe {
        glEnable(GL_DEBUG_OUTPUT);
        glDepthFunc(GL_TEXTURE_2D);
        assert_eq!(next_message().unwrap(), "GL_INVALID_ENUM in glDepthFunc: GL_TEXTURE_2D is not a valid comparison");
        glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DONT_CARE, GL_DONT_CARE, 0, null(), 0);
        glLineWidth(-1.0);
        assert_eq!(next_message(), None);
        assert_error(GL_INVALID_ENUM);
    });
}

#[test]
fn the_callback_runs_at_the_end_of_the_call_and_may_use_gl() {
    thread_local!(static WIDTHS: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) });
    extern "C" fn note_width(_: u32, _: u32, _: u32, _: u32, _: i32, _: *const c_char, _: *mut c_void) {
        WIDTHS.with_borrow_mut(|widths| widths.push(get_float(GL_LINE_WIDTH)));
    }
    run(|| {
        glEnable(GL_DEBUG_OUTPUT);
        // SAFETY: the callback has the right type.
        unsafe { glDebugMessageCallback(Some(note_width), null()) };
        glMultiTexCoord1f(0, 0.0);
        assert_eq!(WIDTHS.take(), [1.0]);
        glCallList(list(|| [-1.0, -2.0, 3.0].into_iter().for_each(glLineWidth)));
        assert_eq!(WIDTHS.take(), [3.0, 3.0]);
        assert_error(GL_INVALID_ENUM);
    });
}

#[test]
fn a_command_that_arbvk_lacks_says_so() {
    Test::new().expect_output("glMemoryBarrier: arbvk does not have this command").run(|| {
        // SAFETY: the command takes one bit field, and returns nothing.
        unsafe { std::mem::transmute::<Handle, extern "C" fn(u32)>(proc_address("glMemoryBarrier"))(0) };
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn a_slow_path_is_a_performance_message_once() {
    run(|| {
        glEnable(GL_DEBUG_OUTPUT);
        draw_quad();
        glFlush();
        assert_eq!(next_message(), None);
        for expected in [true, false] {
            draw_quad();
            assert_all(WHITE);
            glFlush();
            assert_eq!(next_message().is_some_and(|text| text.starts_with("the program waited")), expected);
        }
    });
}
