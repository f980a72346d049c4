//! Buffers whose copy on the device is updated, replaced, or written by the device itself.

use std::ptr::{null, without_provenance};
use std::thread;

use arbvk_tests::*;

use crate::geometry::*;

const PIXELS: usize = (SIZE * SIZE) as usize;
const PAGE_BYTES: usize = PIXELS * size_of::<Rgba>();

/// Makes each vertex a point on a pixel of its own, and returns a bound buffer of colours: `pages` pictures in white.
fn pool(pages: usize) -> u32 {
    use_pixel_coordinates();
    let centres = Vec::from_iter((0..SIZE * SIZE).map(|at| [at % SIZE, at / SIZE].map(|side| side as f32 + 0.5)));
    buffer(GL_ARRAY_BUFFER, &centres, GL_STATIC_DRAW);
    // SAFETY: the pointer is an offset into the bound buffer.
    unsafe { glVertexPointer(2, GL_FLOAT, 0, null()) };
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    buffer(GL_ARRAY_BUFFER, &vec![WHITE; pages * PIXELS], GL_STATIC_DRAW)
}

/// Draws the first `pixels` of a page of the bound buffer.
fn draw_page(page: usize, pixels: usize) {
    // SAFETY: the pointer is an offset into the bound buffer, and both buffers have that many vertices.
    unsafe {
        glColorPointer(4, GL_UNSIGNED_BYTE, 0, without_provenance(page * PAGE_BYTES));
        glDrawArrays(GL_POINTS, 0, pixels as i32);
    }
}

fn update(first: usize, colours: &[Rgba]) {
    // SAFETY: the data has that size.
    unsafe {
        glBufferSubData(GL_ARRAY_BUFFER, 4 * first as isize, size_of_val(colours) as isize, colours.as_ptr().cast())
    }
}

fn copy(from: usize, to: usize, count: usize) {
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 4 * from as isize, 4 * to as isize, 4 * count as isize);
}

fn write_mapped(first: usize, count: usize, colour: Rgba, flags: u32) {
    // SAFETY: the mapping has room for that many colours.
    unsafe {
        let mapped =
            glMapBufferRange(GL_ARRAY_BUFFER, 4 * first as isize, 4 * count as isize, GL_MAP_WRITE_BIT | flags);
        std::slice::from_raw_parts_mut(mapped.cast::<Rgba>(), count).fill(colour);
    }
    if flags == GL_MAP_FLUSH_EXPLICIT_BIT {
        glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 4 * count as isize);
    }
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

#[test]
fn a_small_change_to_a_large_buffer_stages_only_itself() {
    run_from([2, 1], || {
        pool(1000);
        draw_page(999, PIXELS);
        let last = 1000 * PIXELS - 1;
        let changes: [(Rgba, &dyn Fn()); 3] = [
            (RED, &|| update(last, &[RED])),
            (BLUE, &|| write_mapped(last, 1, BLUE, 0)),
            (GREEN, &|| write_mapped(last, 1, GREEN, GL_MAP_FLUSH_EXPLICIT_BIT)),
        ];
        for (colour, change) in changes {
            let frame = || {
                change();
                (990..1000).for_each(|page| draw_page(page, PIXELS));
            };
            assert_eq!(count("staged_bytes", frame), 4);
            assert_eq!(count("passes", frame), 1);
            assert_pixel(SIZE - 1, SIZE - 1, colour);
        }
    });
}

#[test]
fn changes_between_draws_end_no_pass_and_reach_only_later_draws() {
    run_from([2, 1], || {
        pool(1000);
        draw_page(0, PIXELS);
        glEnable(GL_SCISSOR_TEST);
        let passes = count("passes", || {
            for row in 0..SIZE {
                glScissor(0, row, SIZE, 1);
                draw_page(0, PIXELS);
                update(0, &[[row as u8 + 1, 0, 0, 255]; PIXELS]);
            }
        });
        assert_eq!(passes, 1);
        assert_pixel(5, 0, WHITE);
        (1..SIZE).for_each(|row| assert_pixel(5, row, [row as u8, 0, 0, 255]));
    });
}

#[test]
fn a_long_copy_stays_on_the_device_until_the_host_needs_it() {
    run_from([2, 1], || {
        pool(100);
        update(0, &[GREEN; PIXELS]);
        draw_page(0, PIXELS);
        let copy_and_draw = || {
            copy(0, 50 * PIXELS, 40 * PIXELS);
            draw_page(50, 1);
        };
        assert_eq!([count("staged_bytes", copy_and_draw), count("waits", copy_and_draw)], [0, 0]);
        update(50 * PIXELS + 1, &[RED]);
        let mut read = [CLEAR; 3];
        // SAFETY: there is room for those bytes.
        let mut get =
            || unsafe { glGetBufferSubData(GL_ARRAY_BUFFER, 50 * PAGE_BYTES as isize, 12, read.as_mut_ptr().cast()) };
        assert_eq!([count("waits", &mut get), count("waits", &mut get)], [1, 0]);
        draw_page(50, 3);
        assert_eq!([0, 1, 2].map(|x| read_pixel(x, 0)), [GREEN, RED, GREEN]);
        assert_eq!(read, [GREEN, RED, GREEN]);
    });
}

#[test]
fn a_context_sees_an_update_that_another_has_not_submitted_its_draws_with() {
    Test::new().run_with_pbuffer(|first| {
        let second = first.sharing(Format::new(SIZE, SIZE)).unwrap();
        first.make_current().unwrap();
        let colours = pool(100);
        draw_page(0, PIXELS);
        update(0, &[RED]);
        glFinish();
        // This is what brings the device's copy up to date, and it stays unflushed.
        draw_page(0, PIXELS);
        let draw_elsewhere = || {
            second.make_current().unwrap();
            pool(1);
            glBindBuffer(GL_ARRAY_BUFFER, colours);
            draw_page(0, PIXELS);
            assert_pixel(0, 0, RED);
        };
        thread::scope(|scope| scope.spawn(draw_elsewhere).join().unwrap());
        assert_pixel(0, 0, RED);
    });
}

#[test]
fn random_changes_and_draws_agree_with_a_plain_array() {
    const PAGES: usize = 24;
    run(|| {
        pool(PAGES);
        let (mut expected, mut unit) = (vec![WHITE; PAGES * PIXELS], random(7));
        let mut below = |limit: usize| (unit() * limit as f32) as usize;
        for step in 0..400 {
            let (colour, count) =
                ([step as u8, below(256) as u8, 0, 255], 1 + [below(50), below(8 * PIXELS)][below(2)]);
            let first = below(expected.len() - count);
            match below(8) {
                0 => update(first, &vec![colour; count]),
                1 => write_mapped(first, count, colour, [0, GL_MAP_FLUSH_EXPLICIT_BIT][below(2)]),
                2 | 3 => {
                    let from = below(expected.len() - count);
                    if from.abs_diff(first) >= count {
                        copy(from, first, count);
                        expected.copy_within(from..from + count, first);
                    }
                    continue;
                }
                4 => {
                    (0..12).for_each(|_| draw_page(below(PAGES), PIXELS));
                    continue;
                }
                _ => {
                    let (page, pixels) = (first / PIXELS, [20, PIXELS][below(2)]);
                    draw_page(page, pixels);
                    let drawn = Picture::read(0, 0, SIZE, SIZE).pixels;
                    assert!(drawn[..pixels] == expected[page * PIXELS..][..pixels], "step {step}");
                    continue;
                }
            }
            expected[first..first + count].fill(colour);
        }
    });
}
