//! Share groups, and contexts on several threads.

use std::ptr::null;
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::{Duration, Instant};

use arbvk_tests::*;

use crate::geometry::square;
use crate::memory::resident_megabytes;

const FORMAT: Format = Format::new(SIZE, SIZE);

fn draw_with(texture: u32) {
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, texture);
    draw_quad();
}

#[test]
fn objects_are_shared_only_when_asked_and_outlive_their_context() {
    Test::new().run_with_pbuffer(|first| {
        let maker = first.sharing(FORMAT).unwrap();
        let (texture, list) = (texture_2d(1, 1, &[GREEN], GL_NEAREST), glGenLists(1));
        glNewList(list, GL_COMPILE);
        draw_with(texture);
        glEndList();
        drop(maker);

        let _stranger = Pbuffer::new(FORMAT).unwrap();
        assert_eq!([glIsTexture(texture), glIsList(list)], [GL_FALSE; 2]);
        first.make_current().unwrap();
        glCallList(list);
        assert_all(GREEN);
    });
}

#[test]
fn a_context_is_current_on_one_thread_at_a_time() {
    Test::new().run_with_pbuffer(|first| {
        let on_new_thread = |work: &(dyn Fn() + Sync)| thread::scope(|scope| scope.spawn(work).join().unwrap());
        on_new_thread(&|| assert!(first.make_current().is_err()));
        eglReleaseThread();
        // This thread ends without releasing it.
        on_new_thread(&|| {
            first.make_current().unwrap();
            clear_to(BLUE);
        });
        first.make_current().unwrap();
        assert_all(BLUE);
    });
}

/// Makes, draws, changes and deletes a texture, a buffer and a list of this thread's own, and draws a `common` texture.
fn draw_upload_and_delete(thread: u8, round: u8, common: u32) {
    let (colour, changed) = ([30 * thread, round, 0, 255], [round, 0, 30 * thread, 255]);
    let texture = texture_2d(32, 32, &[colour; 32 * 32], GL_NEAREST);
    let drawing = list(|| draw_with(texture));
    glCallList(drawing);
    let corners = buffer(GL_ARRAY_BUFFER, &square(0.0, -1.0, 2.0), GL_STATIC_DRAW);
    glEnableClientState(GL_VERTEX_ARRAY);
    // SAFETY: the texels fill the image, the buffer holds the four vertices, and each call deletes one name.
    unsafe {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE, [changed; 32 * 32].as_ptr().cast());
        glVertexPointer(2, GL_FLOAT, 0, null());
        glDrawArrays(GL_QUADS, 0, 4);
        glDeleteTextures(1, &texture);
        glDeleteBuffers(1, &corners);
    }
    glDeleteLists(drawing, 1);
    glBindTexture(GL_TEXTURE_2D, common);
    glRectf(-1.0, 0.0, 1.0, 1.0);
    let picture = Picture::read(0, 0, SIZE, SIZE);
    assert_eq!([picture.at(5, 5), picture.at(60, 5), picture.at(5, 60)], [colour, changed, YELLOW]);
    assert_error(GL_NO_ERROR);
}

/// Works in `context` on this thread for a few rounds or for `time`, whichever is longer. Returns the rounds.
fn work_for(time: Duration, context: &Pbuffer, thread: u8, common: u32) -> usize {
    context.make_current().unwrap();
    let started = Instant::now();
    let rounds = (0u64..).take_while(|&round| round < 3 || started.elapsed() < time);
    rounds.map(|round| draw_upload_and_delete(thread, round as u8, common)).count()
}

/// `cargo xtask test eight_threads --minutes 10` keeps it up.
#[test]
fn eight_threads_draw_upload_and_delete_in_flat_memory() {
    let time = endurance().unwrap_or_default();
    Test::new().longer_by(time).run_with_pbuffer(|first| {
        let common = texture_2d(1, 1, &[YELLOW], GL_NEAREST);
        glFinish();
        let contexts = [(); 8].map(|()| first.sharing(FORMAT).unwrap());
        first.make_current().unwrap();
        let mut rounds = 0;
        let sizes = [(); 10].map(|()| {
            rounds += thread::scope(|scope| {
                let start = |(context, thread)| scope.spawn(move || work_for(time / 10, context, thread, common));
                let threads: Vec<_> = contexts.iter().zip(0..).map(start).collect();
                threads.into_iter().map(|thread| thread.join().unwrap()).sum::<usize>()
            });
            resident_megabytes()
        });
        println!("{rounds} rounds; megabytes resident after each tenth: {sizes:?}");
        assert!(sizes[9] - sizes[1] < 32, "memory grew");
    });
}

#[test]
fn the_process_exits_cleanly_while_another_thread_has_a_context() {
    // With no cache, the driver is still compiling when the process exits.
    Test::new().env("MESA_SHADER_CACHE_DISABLE", "true").run(|| {
        let (ready, wait) = std::sync::mpsc::channel();
        thread::spawn(move || {
            let _own = Pbuffer::new(FORMAT).unwrap();
            draw_quad();
            glFlush();
            ready.send(()).unwrap();
            loop {
                thread::park();
            }
        });
        wait.recv().unwrap();
    });
}

#[test]
fn the_process_exits_cleanly_while_other_threads_end() {
    // Each process is one try at the race.
    for _ in 0..4 {
        Test::new().run(|| {
            const THREADS: u32 = 16;
            // The driver makes its static data now, and not in the middle of `exit`.
            draw_quad();
            glFinish();
            let ready = Arc::new(Barrier::new(THREADS as usize + 1));
            for index in 0..THREADS {
                let ready = ready.clone();
                thread::spawn(move || {
                    let own = Pbuffer::new(FORMAT).unwrap();
                    draw_quad();
                    drop(own);
                    // libglvnd frees its own state twice if a thread that still has some ends during `exit`.
                    eglReleaseThread();
                    ready.wait();
                    thread::sleep(Duration::from_micros(500) * index);
                });
            }
            ready.wait();
        });
    }
}
