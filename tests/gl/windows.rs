//! What reaches the screen: swapping, the front buffer, resizing, and X servers of several kinds.

use std::ptr::null_mut;
use std::thread::sleep;
use std::time::Duration;

use arbvk_tests::*;

/// Red below, green above.
pub fn draw_two_bands() {
    clear_to(RED);
    glColor3f(0.0, 1.0, 0.0);
    glRectf(-1.0, 0.0, 1.0, 1.0);
}

/// Polls, since a swap does not wait for the server.
#[track_caller]
pub fn assert_shown(picture: impl Fn() -> Picture, bottom: Rgba, top: Rgba) {
    let corners = || {
        let picture = picture();
        (picture.at(0, 0), picture.at(picture.width - 1, picture.height - 1))
    };
    for _ in 0..200 {
        if corners() == (bottom, top) {
            return;
        }
        sleep(Duration::from_millis(50));
    }
    assert_eq!(corners(), (bottom, top));
}

#[track_caller]
pub fn assert_window(window: &Window, bottom: Rgba, top: Rgba) {
    assert_shown(|| window.server_picture(window.id), bottom, top);
}

/// `test` for each way to the screen: shared memory, a swapchain, and the socket.
pub fn on_every_route(test: impl Fn() -> Test) -> [Test; 3] {
    [["1", "0"], ["0", "1"], ["0", "0"]]
        .map(|[shared, swapchain]| test().env("ARBVK_SHARED_FRAMES", shared).env("ARBVK_SWAPCHAIN", swapchain))
}

fn single_buffered() -> Test {
    Test::with_format(Format { double_buffered: false, ..Format::new(SIZE, SIZE) })
}

#[test]
fn a_swap_shows_the_frame_upright_and_keeps_the_back_buffer() {
    for samples in [0, 4] {
        for test in on_every_route(|| Test::with_format(Format { samples, ..Format::new(SIZE, SIZE) })) {
            test.run_in_window(|window| {
                assert_eq!(get_integer(GL_SAMPLES), samples);
                draw_two_bands();
                window.swap();
                assert_window(window, RED, GREEN);
                assert_pixel(0, 0, RED);
            });
        }
    }
}

/// With a gamma of 2, each channel is shown as its square root.
#[test]
fn gamma_changes_what_is_shown_and_not_what_is_read() {
    const DRAWN: Rgba = [16, 64, 255, 255];
    for (samples, double_buffered) in [(0, true), (4, true), (0, false)] {
        let format = Format { samples, double_buffered, ..Format::new(SIZE, SIZE) };
        for test in on_every_route(|| Test::with_format(format).flags(["--gamma=2"])) {
            test.run_in_window(|window| {
                clear_to(DRAWN);
                glColor3f(0.0, 1.0, 0.0);
                glRectf(-1.0, 0.0, 1.0, 1.0);
                if double_buffered {
                    window.swap()
                } else {
                    glFlush()
                }
                assert_window(window, [64, 128, 255, 255], GREEN);
                glReadBuffer(GL_FRONT);
                assert_pixel(0, 0, DRAWN);
                glXWaitX();
                assert_pixel(0, 0, DRAWN);
            });
        }
    }
}

#[test]
fn the_front_buffer_holds_the_last_frame() {
    Test::new().run_in_window(|window| {
        draw_two_bands();
        window.swap();
        clear_to(BLUE);
        glReadBuffer(GL_FRONT);
        assert_eq!([read_pixel(0, 0), read_pixel(0, SIZE - 1)], [RED, GREEN]);
        window.swap();
        assert_all(BLUE);
    });
}

#[test]
fn a_front_buffer_first_used_late_still_holds_the_last_frame() {
    for draws_meanwhile in [false, true] {
        Test::new().run_in_window(|window| {
            for _ in 0..8 {
                clear_to(BLUE);
                window.swap();
            }
            draw_two_bands();
            window.swap();
            if draws_meanwhile {
                assert_window(window, RED, GREEN);
                clear_to(BLUE);
            }
            glReadBuffer(GL_FRONT);
            assert_eq!([read_pixel(0, 0), read_pixel(0, SIZE - 1)], [RED, GREEN]);
        });
    }
}

#[test]
fn drawing_to_the_front_buffer_shows_over_the_frame_at_each_flush() {
    Test::new().run_in_window(|window| {
        clear_to(RED);
        window.swap();
        glDrawBuffer(GL_FRONT);
        for colour in [GREEN, BLUE] {
            glColor3ub(colour[0], colour[1], colour[2]);
            glRectf(-1.0, 0.0, 1.0, 1.0);
            glFlush();
            assert_window(window, RED, colour);
        }
        assert_all(RED);
    });
}

#[test]
fn a_single_buffered_window_is_up_to_date_after_finish() {
    single_buffered().run_in_window(|window| {
        assert_eq!([GL_DOUBLEBUFFER, GL_DRAW_BUFFER].map(get_integer), [0, GL_FRONT as i32]);
        draw_two_bands();
        glFinish();
        assert_eq!(window.server_picture(window.id).at(0, SIZE - 1), GREEN);
    });
}

fn resize_and_draw(window: &mut Window, size: u32) {
    window.resize(size, size + 9);
    glViewport(0, 0, window.width, window.height);
    draw_two_bands();
    assert_pixel(window.width - 1, window.height - 1, GREEN);
    window.swap();
    assert_window(window, RED, GREEN);
}

#[test]
fn the_first_frame_after_a_resize_has_the_new_size() {
    for test in on_every_route(Test::new) {
        test.run_in_window(|window| [100, 20, 300].into_iter().for_each(|size| resize_and_draw(window, size)));
    }
}

#[test]
fn a_program_that_never_sets_its_viewport_follows_at_the_next_swap() {
    Test::new().run_in_window(|window| {
        window.resize(200, 150);
        window.swap();
        clear_to(BLUE);
        assert_pixel(199, 149, BLUE);
    });
}

#[test]
fn frames_are_read_back_where_there_can_be_no_swapchain() {
    Test::new().on_server(&["-screen", "0", "640x480x16"]).run_in_window(|window| {
        draw_two_bands();
        window.swap();

        assert_window(window, RED, GREEN);
    });
}

#[test]
fn a_server_without_glx_of_its_own_will_do() {
    single_buffered().on_server(&["-screen", "0", "640x480x24", "-extension", "GLX"]).run_in_window(|window| {
        assert_eq!(get_integer(GL_DOUBLEBUFFER), 0);
        draw_two_bands();
        glFlush();
        assert_window(window, RED, GREEN);
    });
}

#[test]
fn drawing_goes_on_safely_after_the_window_is_destroyed() {
    for test in on_every_route(Test::new) {
        // SAFETY: the handles are the window's own.
        test.run_in_window(|window| unsafe {
            window.swap();
            (xlib().XDestroyWindow)(window.display, window.id);
            (xlib().XSync)(window.display, 0);
            for _ in 0..8 {
                clear_to(GREEN);
                window.swap();
            }
            assert_all(GREEN);
        });
    }
}

#[test]
fn a_display_can_be_closed_with_its_context_still_current() {
    for test in on_every_route(Test::new) {
        // SAFETY: each display is closed once, and then forgotten.
        test.run_in_window(|window| unsafe {
            for _ in 0..3 {
                let other = Window::new(c"other", Format::new(8, 8)).unwrap();
                other.swap();
                (xlib().XCloseDisplay)(other.display);
                std::mem::forget(other);
                assert_eq!(glXGetCurrentContext(), null_mut());
            }
            glXMakeCurrent(window.display, window.id, window.context);
            draw_two_bands();
            window.swap();
            assert_window(window, RED, GREEN);
        });
    }
}

#[test]
fn a_program_may_swap_while_it_holds_the_display_lock() {
    // SAFETY: no X call comes before this one.
    unsafe { (xlib().XInitThreads)() };
    for test in on_every_route(Test::new) {
        // SAFETY: the display is open.
        test.run_in_window(|window| unsafe {
            (xlib().XLockDisplay)(window.display);
            for _ in 0..8 {
                draw_two_bands();
                window.swap();
            }
            assert_window(window, RED, GREEN);
            (xlib().XUnlockDisplay)(window.display);
        });
    }
}
