//! GL on the way out: from exit handlers, debug callbacks, X error handlers and signal handlers.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::{self, null, null_mut};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use arbvk_tests::*;

use crate::windows::{assert_window, draw_two_bands, on_every_route};

/// What a handler that has done its work ends the process with.
const DONE: i32 = 7;

static WINDOW: AtomicPtr<Window> = AtomicPtr::new(null_mut());

/// Keeps the window for `handler`, and has `exit` call that.
fn at_exit(window: &mut Window, handler: extern "C" fn()) {
    // LLVM and the validation layer make static data as they first do something, which an older handler would outlive.
    draw_two_bands();
    read_pixel(0, 0);
    WINDOW.store(window, Relaxed);
    // SAFETY: the handler is a plain function.
    unsafe { libc::atexit(handler) };
}

fn window() -> &'static Window {
    // SAFETY: `exit` is called while the window's owner is still on the stack.
    unsafe { &*WINDOW.load(Relaxed) }
}

fn exit(status: i32) -> ! {
    // SAFETY: no other thread exits.
    unsafe { libc::exit(status) }
}

fn done() -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(DONE) }
}

extern "C" fn tear_down() {
    // SAFETY: the window is not used again, and one name is deleted.
    unsafe {
        glDeleteTextures(1, &1);
        glFinish();
        assert_eq!(glXMakeCurrent(window().display, 0, null_mut()), 1);
        drop(ptr::read(window()));
    }
    done();
}

extern "C" fn show_last_frame() {
    draw_two_bands();
    window().swap();
    assert_window(window(), RED, GREEN);
    tear_down();
}

#[test]
fn a_frame_from_an_exit_handler_is_shown() {
    let single = Test::with_format(Format { double_buffered: false, ..Format::new(SIZE, SIZE) });
    for test in on_every_route(Test::new).into_iter().chain([single]) {
        test.expect_end(DONE).run_in_window(|window| {
            clear_to(BLUE);
            window.swap();
            at_exit(window, show_last_frame);
            // Further work makes arbvk's own exit handler the newer one.
            for _ in 0..8 {
                clear_to(BLUE);
                glFinish();
            }
            exit(0)
        });
    }
}

extern "C" fn exit_at_message(_: u32, _: u32, _: u32, _: u32, _: i32, _: *const c_char, _: *mut c_void) {
    exit(0)
}

#[test]
fn a_debug_callback_may_exit_from_a_command_or_a_swap() {
    let causes: [fn(&Window); 2] = [
        |_| glLineWidth(-1.0),
        |window| {
            draw_quad();
            read_pixel(0, 0);
            window.swap();
        },
    ];
    for cause in causes {
        Test::new().expect_end(DONE).run_in_window(|window| {
            extern "C" fn silence() {
                glDisable(GL_DEBUG_OUTPUT);
                show_last_frame();
            }
            at_exit(window, silence);
            glEnable(GL_DEBUG_OUTPUT);
            // SAFETY: the callback has the right type.
            unsafe { glDebugMessageCallback(Some(exit_at_message), null()) };
            cause(window);
        });
    }
}

#[test]
fn an_x_error_handler_may_exit() {
    extern "C" fn exit_at_error(_: *mut x11::Display, _: *mut x11::XErrorEvent) -> c_int {
        exit(0)
    }
    // SAFETY: the display is open, and GLX checks the drawable.
    Test::new().expect_end(DONE).run_in_window(|window| unsafe {
        at_exit(window, show_last_frame);
        (xlib().XSetErrorHandler)(Some(exit_at_error));
        glXDestroyPixmap(window.display, window.id);
    });
}

extern "C" fn exit_at_signal(_: c_int) {
    exit(0)
}

#[test]
fn a_signal_handler_may_exit_from_the_middle_of_a_command() {
    // SAFETY: the bad pointer is meant to fault, and the handler never returns.
    Test::new().expect_end(DONE).run_in_window(|window| unsafe {
        at_exit(window, tear_down);
        glBindTexture(GL_TEXTURE_2D, 1);
        let action = libc::sigaction { sa_sigaction: exit_at_signal as *const () as usize, ..std::mem::zeroed() };
        libc::sigaction(libc::SIGSEGV, &action, null_mut());
        let unreadable = libc::mmap(null_mut(), 4096, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        // The texture is locked while its texels are read.
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA as i32, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, unreadable);
    });
}

#[test]
fn a_signal_handler_may_exit_from_the_middle_of_a_swap() {
    for test in on_every_route(Test::new) {
        // SAFETY: the display is open, and the signal goes to this thread, which never ends.
        test.expect_end(DONE).run_in_window(|window| unsafe {
            extern "C" fn release() {
                // SAFETY: the handles are the window's own.
                unsafe {
                    glFinish();
                    assert_eq!(glXMakeCurrent(self::window().display, 0, null_mut()), 1);
                    glXDestroyContext(self::window().display, self::window().context);
                }
                done();
            }
            at_exit(window, release);
            window.swap();
            libc::signal(libc::SIGUSR1, exit_at_signal as *const () as usize);
            // Another client's grab keeps the swap waiting for the server.
            let other = (xlib().XOpenDisplay)(null());
            (xlib().XGrabServer)(other);
            (xlib().XSync)(other, 0);
            let (drawing, id) = (libc::pthread_self(), libc::gettid());
            std::thread::spawn(move || {
                let is_asleep = || {
                    std::thread::sleep(std::time::Duration::from_millis(10));
                    let state = std::fs::read_to_string(format!("/proc/self/task/{id}/stat")).unwrap();
                    state.contains(") S ")
                };
                while !(0..20).all(|_| is_asleep()) {}
                libc::pthread_kill(drawing, libc::SIGUSR1);
            });
            loop {
                window.swap();
                glFinish();
            }
        });
    }
}
