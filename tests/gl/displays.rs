//! What a real display does and Xvfb does not: pacing frames, blocking, and refusing.
//!
//! The faulty GPU of `tools/null-gpu` poses as having such a display.

use std::sync::atomic::Ordering::Relaxed;

use arbvk_tests::*;

use crate::hardware::{control, on_faulty_gpu};
use crate::windows::{assert_window, draw_two_bands};

const SUBOPTIMAL: i32 = 1_000_001_003;
pub const INITIALIZATION_FAILED: i32 = -3;
const SURFACE_LOST: i32 = -1_000_000_000;
const OUT_OF_DATE: i32 = -1_000_001_004;

/// How many swapchains it takes to show a few frames.
fn swapchains_for_frames(window: &Window) -> i32 {
    for _ in 0..5 {
        draw_two_bands();
        window.swap();
    }
    control("SWAPCHAINS_MADE").swap(0, Relaxed)
}

#[test]
fn a_swapchain_is_replaced_when_that_can_help() {
    on_faulty_gpu(|test| {
        test.run_in_window(|window| {
            assert_eq!(swapchains_for_frames(window), 1);
            assert_window(window, RED, GREEN);

            // The frame that finds the swapchain out of date is shown all the same.
            control("ACQUIRE_RESULT").store(OUT_OF_DATE, Relaxed);
            clear_to(BLUE);
            window.swap();
            assert_window(window, BLUE, BLUE);
            assert_eq!(swapchains_for_frames(window), 1);

            control("PRESENT_RESULT").store(SUBOPTIMAL, Relaxed);
            assert_eq!([(); 2].map(|()| swapchains_for_frames(window)), [1, 0]);
        });
    });
}

#[test]
fn a_minimised_window_drops_frames_until_it_is_back() {
    on_faulty_gpu(|test| {
        test.run_in_window(|window| {
            window.swap();
            control("SWAPCHAINS_MADE").store(0, Relaxed);
            control("IS_MINIMISED").store(1, Relaxed);
            control("ACQUIRE_RESULT").store(OUT_OF_DATE, Relaxed);
            assert_eq!(swapchains_for_frames(window), 0);
            control("IS_MINIMISED").store(0, Relaxed);
            assert_eq!(swapchains_for_frames(window), 1);
            assert_window(window, RED, GREEN);
        });
    });
}

#[test]
fn frames_take_another_way_when_the_swapchain_is_refused_or_lost() {
    for (name, result) in [("CREATE_RESULT", INITIALIZATION_FAILED), ("ACQUIRE_RESULT", SURFACE_LOST)] {
        for shared_frames in ["0", "1"] {
            on_faulty_gpu(|test| {
                test.env("ARBVK_SHARED_FRAMES", shared_frames).run_in_window(|window| {
                    control(name).store(result, Relaxed);
                    clear_to(BLUE);
                    window.swap();
                    assert_window(window, BLUE, BLUE);
                    assert_eq!(swapchains_for_frames(window), 1);
                    assert_window(window, RED, GREEN);
                });
            });
        }
    }
}

#[test]
fn closing_a_display_does_not_wait_for_a_destroyed_window() {
    on_faulty_gpu(|test| {
        test.run_in_window(|window| {
            assert_eq!(swapchains_for_frames(window), 1);
            control("MISSES_EVENT").store(1, Relaxed);
            // SAFETY: the handles are the window's own. Its display is closed after the body.
            unsafe { (xlib().XDestroyWindow)(window.display, window.id) };
        });
    });
}

/// Runs `body` with the display's queue of frames full.
fn on_paced_display(body: impl FnOnce(&mut Window)) {
    on_faulty_gpu(|test| {
        test.run_in_window(|window| {
            control("IS_PACING").store(1, Relaxed);
            while control("PROGRAM_WAITS").swap(0, Relaxed) == 0 {
                clear_to(RED);
                window.swap();
            }
            body(window);
        });
    });
}

#[test]
fn finish_leaves_no_frame_queued() {
    on_paced_display(|window| {
        assert!(control("FRAMES_QUEUED").load(Relaxed) > 1);
        for size in [70, 70, 90] {
            glFinish();
            assert_eq!(control("FRAMES_QUEUED").load(Relaxed), 0);
            window.resize(size, size);
            clear_to(BLUE);
            window.swap();
            assert_window(window, BLUE, BLUE);
        }
    });
}

#[test]
fn a_frame_that_another_thread_records_is_shown_after_it_is_drawn() {
    on_paced_display(|window| {
        glEnable(GL_SCISSOR_TEST);
        for colour in [GREEN, RED, GREEN, BLUE] {
            for y in (0..SIZE).cycle().take(1000) {
                glScissor(0, y, SIZE, 1);
                clear_to(colour);
            }
            window.swap();
        }
        assert_window(window, BLUE, BLUE);
    });
}

#[test]
fn flushes_of_the_front_buffer_wait_for_no_refresh_and_the_last_is_shown() {
    on_paced_display(|window| {
        control("IS_STALLED").store(1, Relaxed);
        control("FRAMES_PRESENTED").store(0, Relaxed);
        glDrawBuffer(GL_FRONT);
        for green in (0..=255).step_by(15) {
            glColor3ub(0, green, 0);
            glRectf(-1.0, 0.0, 1.0, 1.0);
            glFlush();
        }
        assert_eq!(["PROGRAM_WAITS", "FRAMES_PRESENTED"].map(|name| control(name).load(Relaxed)), [0, 0]);
        control("IS_STALLED").store(0, Relaxed);
        assert_window(window, RED, GREEN);

        // A swap replaces one that is still waiting.
        clear_to(YELLOW);
        glFlush();
        glDrawBuffer(GL_BACK);
        clear_to(BLUE);
        window.swap();
        glFinish();
        assert_eq!(window.server_picture(window.id).at(0, 0), BLUE);
    });
}
