//! Occlusion queries, timer queries and sync objects.

use arbvk_tests::*;

const PIXELS: u64 = (SIZE * SIZE) as u64;

fn measure(target: u32, name: u32, work: impl FnOnce()) {
    glBeginQuery(target, name);
    work();
    glEndQuery(target);
}

fn read(name: u32, parameter: u32) -> u64 {
    let mut value = u64::MAX;
    // SAFETY: the query writes one value.
    unsafe { glGetQueryObjectui64v(name, parameter, &mut value) };
    value
}

#[test]
fn only_the_draws_within_a_query_count_even_when_batched() {
    run(|| {
        draw_quad();
        measure(GL_SAMPLES_PASSED, 1, || {
            draw_quad();
            clear_to(RED);
            assert_all(RED);
            draw_quad();
        });
        draw_quad();
        measure(GL_ANY_SAMPLES_PASSED, 2, draw_quad);
        measure(GL_ANY_SAMPLES_PASSED, 3, || ());
        assert_eq!([1, 2, 3].map(|name| read(name, GL_QUERY_RESULT)), [2 * PIXELS, 1, 0]);
    });
}

#[test]
fn queries_share_a_pass_and_polling_ends() {
    run(|| {
        assert_eq!(count("passes", || (1..100).for_each(|name| measure(GL_SAMPLES_PASSED, name, draw_quad))), 1);
        measure(GL_SAMPLES_PASSED, 1, draw_quad);
        while read(1, GL_QUERY_RESULT_AVAILABLE) == 0 {}
        assert_eq!(count("waits", || assert_eq!(read(1, GL_QUERY_RESULT), PIXELS)), 0);
    });
}

/// Has a result of 32 bits written at `offset` in the query buffer.
fn store(name: u32, parameter: u32, offset: usize) {
    // SAFETY: a query buffer is bound, so the pointer is an offset.
    unsafe { glGetQueryObjectiv(name, parameter, offset as *mut i32) };
}

#[test]
fn a_query_buffer_takes_results_at_offsets() {
    run_from([3, 0], || {
        measure(GL_SAMPLES_PASSED, 1, draw_quad);
        measure(GL_ANY_SAMPLES_PASSED, 2, draw_quad);
        let name = buffer(GL_QUERY_BUFFER, &[7u32; 6], GL_DYNAMIC_COPY);
        store(1, GL_QUERY_RESULT_NO_WAIT, 0);
        store(2, GL_QUERY_RESULT, 4);
        store(1, GL_QUERY_RESULT_AVAILABLE, 8);
        // SAFETY: as in `store`.
        unsafe { glGetQueryObjectui64v(1, GL_QUERY_RESULT, 16 as *mut u64) };
        for outside in [21, 24, usize::MAX - 1] {
            store(1, GL_QUERY_RESULT, outside);
            assert_error(GL_INVALID_OPERATION);
        }
        let mut words = [0u32; 6];
        // SAFETY: the size is the array's own.
        unsafe { glGetBufferSubData(GL_QUERY_BUFFER, 0, 24, words.as_mut_ptr().cast()) };
        assert_eq!(words, [PIXELS as u32, 1, 1, 7, PIXELS as u32, 0]);

        // SAFETY: one name is passed.
        unsafe { glDeleteBuffers(1, &name) };
        assert_eq!(read(1, GL_QUERY_RESULT_NO_WAIT), PIXELS);
    });
}

/// As DarkPlaces dims a lamp's halo by how much of it shows.
#[test]
fn each_draw_reads_the_result_that_its_uniform_buffer_last_took() {
    const FRAGMENT: &str = "#version 140\nuniform Counts { int shown; }; out vec4 color;
        void main() { color = shown > 0 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }";
    run_from([3, 1], || {
        measure(GL_SAMPLES_PASSED, 1, draw_quad);
        measure(GL_SAMPLES_PASSED, 2, || ());
        use_program("void main() { gl_Position = gl_Vertex; }", FRAGMENT).unwrap();
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer(GL_QUERY_BUFFER, &[0u32; 4], GL_DYNAMIC_COPY));
        for (name, left) in [(1, -1.0), (2, 0.0)] {
            store(name, GL_QUERY_RESULT, 0);
            glRectf(left, -1.0, left + 1.0, 1.0);
        }
        assert_pixel(0, 0, GREEN);
        assert_pixel(SIZE - 1, 0, RED);
    });
}

#[test]
fn misused_queries_raise_errors_and_stay_usable() {
    run(|| {
        glBeginQuery(GL_SAMPLES_PASSED, 1);
        let mistakes: [fn(); 3] = [
            || glBeginQuery(GL_ANY_SAMPLES_PASSED, 2),
            || glEndQuery(GL_ANY_SAMPLES_PASSED),
            || assert_eq!(read(1, GL_QUERY_RESULT), u64::MAX),
        ];
        for mistake in mistakes {
            mistake();
            assert_error(GL_INVALID_OPERATION);
        }
        glBeginQuery(GL_TIME_ELAPSED, 1);
        let has_timers = get_string(GL_EXTENSIONS).contains("GL_EXT_timer_query");
        assert_error(if has_timers { GL_INVALID_OPERATION } else { GL_INVALID_ENUM });
        draw_quad();
        glEndQuery(GL_SAMPLES_PASSED);
        assert_eq!(read(1, GL_QUERY_RESULT), PIXELS);
    });
}

#[test]
fn timers_run_forwards() {
    Test::new().env("ARBVK_BASELINE", "0").run(|| {
        glQueryCounter(1, GL_TIMESTAMP);
        measure(GL_TIME_ELAPSED, 2, || {
            draw_quad();
            glFinish();
        });
        glQueryCounter(3, GL_TIMESTAMP);
        let [before, elapsed, after] = [1, 2, 3].map(|name| read(name, GL_QUERY_RESULT));
        assert!(0 < elapsed && elapsed <= after - before, "{elapsed} ns from {before} to {after}");
    });
}

#[test]
fn a_sync_signals_and_is_gone_once_deleted() {
    // SAFETY: sync objects are checked, not dereferenced.
    run(|| unsafe {
        draw_quad();
        let sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        assert!([GL_ALREADY_SIGNALED, GL_CONDITION_SATISFIED].contains(&glClientWaitSync(sync, 0, u64::MAX)));
        assert_eq!(glClientWaitSync(sync, 0, 0), GL_ALREADY_SIGNALED);
        glDeleteSync(sync);
        assert_eq!(glClientWaitSync(sync, 0, 0), GL_WAIT_FAILED);
        assert_error(GL_INVALID_VALUE);
    });
}
