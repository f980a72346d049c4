//! Sharing the X server with the program: its grabs, its own drawing, its other connections, and windows that it destroys.

use std::ptr::{null, null_mut};

use arbvk_tests::*;

use crate::hardware::on_faulty_gpu;
use crate::process::threads;
use crate::windows::{assert_window, draw_two_bands, on_every_route};

/// Runs `body` in a window for each way to the screen, with a GPU's swapchain among them.
fn in_every_way(body: impl Fn(&mut Window)) {
    on_every_route(Test::new).into_iter().for_each(|test| test.run_in_window(&body));
    on_faulty_gpu(|test| test.run_in_window(&body));
}

fn show(window: &Window, colour: Rgba) {
    clear_to(colour);
    window.swap();
}

fn corner(window: &Window) -> Rgba {
    window.server_picture(window.id).at(window.width - 1, 0)
}

#[test]
fn frames_show_while_the_program_has_grabbed_the_server() {
    for frames_before in [0, 3] {
        // SAFETY: the display is open.
        in_every_way(|window| unsafe {
            (0..frames_before).for_each(|_| show(window, YELLOW));
            (xlib().XGrabServer)(window.display);
            for colour in [RED, GREEN, BLUE, GREEN] {
                show(window, colour);
                assert_eq!(corner(window), colour);
            }
            (xlib().XUngrabServer)(window.display);
            assert_eq!(corner(window), GREEN);
            for colour in [BLUE, RED].repeat(3) {
                show(window, colour);
                assert_window(window, colour, colour);
            }
        });
    }
}

#[test]
fn a_program_that_grabs_with_frames_on_their_way_can_finish_and_close() {
    for finishes in [false, true] {
        // SAFETY: the display is open.
        in_every_way(|window| unsafe {
            [RED, BLUE, GREEN].into_iter().for_each(|colour| show(window, colour));
            (xlib().XGrabServer)(window.display);
            (xlib().XFlush)(window.display);
            if finishes {
                glFinish();
                assert_eq!(corner(window), GREEN);
            }
        });
    }
}

#[test]
fn xlib_draws_over_a_frame_that_has_been_waited_for() {
    // SAFETY: the handles are alive.
    in_every_way(|window| unsafe {
        let (x, display) = (xlib(), window.display);
        let pen = (x.XCreateGC)(display, window.id, 0, null_mut());
        (x.XSetForeground)(display, pen, 0x0000ff);
        for wait in [glFinish, glXWaitGL].repeat(5) {
            show(window, YELLOW);
            draw_two_bands();
            window.swap();
            wait();
            assert_eq!(corner(window), RED);
            (x.XFillRectangle)(display, window.id, pen, 0, 0, SIZE as u32, SIZE as u32);
            assert_eq!(corner(window), BLUE);
        }
    });
}

#[test]
fn the_first_frame_after_a_resize_from_another_connection_has_the_new_size() {
    let preludes: [fn(&Window); 4] = [
        |_| (),
        |window| glViewport(0, 0, window.width, window.height),
        // SAFETY: the handles are the window's own.
        |window| unsafe { _ = glXMakeCurrent(window.display, window.id, window.context) },
        |window| {
            clear_to(RED);
            glViewport(0, 0, window.width, window.height);
        },
    ];
    let without_present = Test::new().on_server(&["-screen", "0", "640x480x24", "+xinerama"]);
    for test in [Test::new(), without_present] {
        // SAFETY: the displays are open.
        test.run_in_window(|window| unsafe {
            let toolkit = (xlib().XOpenDisplay)(null());
            for (prelude, size) in preludes.into_iter().zip([100, 140, 30, 200]) {
                (xlib().XResizeWindow)(toolkit, window.id, size as u32, size as u32);
                (xlib().XSync)(toolkit, 0);
                (window.width, window.height) = (size, size);
                prelude(window);
                clear_to(GREEN);
                assert_pixel(size - 1, size - 1, GREEN);
                window.swap();
                assert_window(window, GREEN, GREEN);
            }
        });
    }
}

#[test]
fn a_window_that_is_destroyed_behind_glxs_back_leaves_no_thread() {
    // SAFETY: the handles are alive, and the list is empty.
    in_every_way(|window| unsafe {
        let (x, display) = (xlib(), window.display);
        let config = *glXChooseFBConfig(display, 0, [GLX_DOUBLEBUFFER, 1, 0].as_ptr(), &mut 0);
        let show_and_destroy = |has_glx_window: bool| {
            let child = (x.XCreateSimpleWindow)(display, window.id, 0, 0, 8, 8, 0, 0, 0);
            let drawable = if has_glx_window { glXCreateWindow(display, config, child, null()) } else { child };
            glXMakeCurrent(display, drawable, window.context);
            glXSwapBuffers(display, drawable);
            (x.XDestroyWindow)(display, child);
        };
        show_and_destroy(true);
        let with_one = threads().len();
        [true, false].repeat(4).into_iter().for_each(show_and_destroy);
        // Threads end by themselves, soon after they are told to.
        let has_settled = |_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            threads().len() <= with_one
        };
        assert!((0..1000).any(has_settled), "{} threads are left of {with_one}", threads().len());
    });
}
