//! The process is the application's: its signals, its children and its stacks.

use std::collections::BTreeSet;
use std::ptr::{null, null_mut};
use std::{fs, panic, thread};

use arbvk_tests::*;

use crate::windows::{assert_window, draw_two_bands, on_every_route};

const FORMAT: Format = Format::new(SIZE, SIZE);

/// The folder in `/proc` of each of this process's threads.
pub fn threads() -> BTreeSet<std::path::PathBuf> {
    fs::read_dir("/proc/self/task").unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn show_a_frame() -> Window {
    let window = Window::new(c"test", FORMAT).unwrap();
    assert_renderer();
    for _ in 0..3 {
        draw_two_bands();
        window.swap();
    }
    assert_window(&window, RED, GREEN);
    window
}

#[test]
fn no_thread_that_gl_starts_takes_the_programs_signals() {
    let scratch = Scratch::new();
    for test in on_every_route(|| Test::new().env("ARBVK_CACHE_DIR", scratch.join(""))) {
        test.run_with_server(|| {
            let blocked_in = |thread: &std::path::Path| {
                let status = fs::read_to_string(thread.join("status")).unwrap();
                let mask = status.lines().find_map(|line| line.strip_prefix("SigBlk:\t")).unwrap();
                (u64::from_str_radix(mask, 16).unwrap(), status)
            };
            let (before, own) = (threads(), blocked_in("/proc/thread-self".as_ref()).0);
            let _window = show_a_frame();
            assert!(threads().len() > before.len());
            for (blocked, status) in threads().difference(&before).map(|thread| blocked_in(thread)) {
                let signals = [libc::SIGINT, libc::SIGTERM, libc::SIGALRM, libc::SIGCHLD, libc::SIGUSR1];
                assert!(signals.iter().all(|signal| blocked >> (signal - 1) & 1 == 1), "{status}");
            }
            assert_eq!(blocked_in("/proc/thread-self".as_ref()).0, own);
        });
    }
}

/// Runs `work` in a forked child, which then exits as programs do.
fn in_child(work: impl FnOnce()) {
    let mut status = 0;
    // SAFETY: the test's other threads are asleep, and the child never returns.
    unsafe {
        if libc::fork() == 0 {
            libc::alarm(120);
            libc::exit(panic::catch_unwind(panic::AssertUnwindSafe(work)).is_err().into());
        }
        libc::wait(&mut status);
    }
    assert_eq!(status, 0, "the child failed");
}

#[test]
fn a_child_forked_after_a_probe_gets_a_device_of_its_own() {
    let scratch = Scratch::new();
    // The second run has pipelines to build ahead.
    for _ in 0..2 {
        // SAFETY: the list ends in 0, and the display is open until it is closed.
        Test::new().env("ARBVK_CACHE_DIR", scratch.join("")).run_with_server(|| unsafe {
            let display = (xlib().XOpenDisplay)(null());
            assert!(!glXChooseVisual(display, 0, [GLX_RGBA, 0].as_mut_ptr()).is_null());
            (xlib().XCloseDisplay)(display);
            in_child(|| drop(show_a_frame()));
            show_a_frame();
        });
    }
}

#[test]
fn a_child_and_its_parent_both_draw_after_the_parent_has() {
    Test::new().run_with_pbuffer(|_| {
        let draw = || {
            draw_quad();
            assert_all(WHITE);
        };
        draw();
        let is_refused = device_has("SHARED_THREADS");
        in_child(|| {
            let own = Pbuffer::new(FORMAT);
            assert_eq!(own.is_err(), is_refused);
            own.iter().for_each(|_| draw());
            // At exit, the validation layer that comes with the GPU drivers waits for a thread of the parent's.
            if std::env::var_os("VK_ADD_LAYER_PATH").is_some() {
                // SAFETY: it has no preconditions.
                unsafe { libc::_exit(0) };
            }
        });
        clear_to(BLUE);
        draw();
    });
}

#[test]
fn a_child_cannot_bind_its_parents_context() {
    // SAFETY: EGL checks every handle before use.
    Test::new().run_with_pbuffer(|&Pbuffer { display, context, .. }| unsafe {
        in_child(|| {
            assert_eq!((eglMakeCurrent(display, null_mut(), null_mut(), context), eglGetError()), (0, EGL_BAD_CONTEXT));
        });
    });
}

#[test]
fn a_thread_with_a_small_stack_can_start_the_device_and_compile() {
    for test in on_every_route(|| Test::new().env("MESA_SHADER_CACHE_DISABLE", "true")) {
        test.run_with_server(|| {
            // Xlib's table of functions alone is too large for the stack.
            xlib();
            let work = || {
                let window = show_a_frame();
                texture_2d(4, 4, &[BLUE; 16], GL_LINEAR);
                glGenerateMipmap(GL_TEXTURE_2D);
                let fragment = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }";
                use_program("void main() { gl_Position = gl_Vertex; }", fragment).unwrap();
                draw_quad();
                assert_all(BLUE);
                drop(window);
                let _pbuffer = Pbuffer::new(FORMAT).unwrap();
                glEnable(GL_LIGHTING);
                draw_quad();
                assert_all([10, 10, 10, 255]);
            };
            thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap();
        });
    }
}
