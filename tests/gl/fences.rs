//! Sync objects, which cost nothing until somebody waits.

use std::thread;

use arbvk_tests::*;

/// As a number, which other threads can be given.
fn fence() -> usize {
    glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0).addr()
}

fn passes(fence: usize) -> bool {
    const SECONDS: u64 = 1_000_000_000;
    // SAFETY: the fence has not been deleted.
    let status = unsafe { glClientWaitSync(fence as Handle, 0, 20 * SECONDS) };
    matches!(status, GL_ALREADY_SIGNALED | GL_CONDITION_SATISFIED)
}

#[test]
fn a_fence_that_nobody_waits_for_submits_nothing_and_ends_no_batch() {
    run(|| {
        let fenced = || {
            for _ in 0..100 {
                draw_quad();
                // SAFETY: the fence is new.
                unsafe { glDeleteSync(fence() as Handle) };
            }
        };
        assert_eq!([count("submits", fenced), count("draws", fenced)], [1, 1]);
    });
}

#[test]
fn waiting_or_polling_submits_once_without_the_flag() {
    run(|| {
        let wait_for_each = || {
            let fences = [(); 10].map(|()| {
                draw_quad();
                fence()
            });
            assert!(fences.into_iter().all(passes));
        };
        assert_eq!(count("submits", wait_for_each), 1);
        assert!(passes(fence()));

        draw_quad();
        let (polled, mut status) = (fence(), 0);
        while status != GL_SIGNALED as i32 {
            // SAFETY: there is room for one value.
            unsafe { glGetSynciv(polled as Handle, GL_SYNC_STATUS, 1, std::ptr::null_mut(), &mut status) };
        }
    });
}

#[test]
fn another_thread_can_wait_for_a_fence_that_was_never_flushed() {
    Test::new().run_with_pbuffer(|first| {
        let second = first.sharing(Format::new(SIZE, SIZE)).unwrap();
        let on_second = |work: &(dyn Fn() + Sync)| {
            let current = || {
                second.make_current().unwrap();
                work();
            };
            thread::scope(|scope| scope.spawn(current).join().unwrap());
        };
        first.make_current().unwrap();
        // The other context was last on this thread, and then on another.
        for _ in 0..2 {
            draw_quad();
            let unflushed = fence();
            on_second(&|| assert!(passes(unflushed)));
        }
    });
}
