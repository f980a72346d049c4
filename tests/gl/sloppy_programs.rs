//! What programs get away with on Mesa.

use std::ptr::null;
use std::sync::Barrier;
use std::thread;

use arbvk_tests::*;

use crate::geometry::*;

fn strict() -> Test {
    Test::new().flags(["--strict"])
}

/// Draws a whole square from buffers, with the size of its indices in bytes as their count.
fn draw_too_many_indices(repeats: usize) {
    let indices = [0u16, 1, 2, 0, 2, 3].repeat(repeats);
    buffer(GL_ARRAY_BUFFER, &square(-1.0, -1.0, 2.0), GL_STATIC_DRAW);
    buffer(GL_ELEMENT_ARRAY_BUFFER, &indices, GL_STATIC_DRAW);
    glEnableClientState(GL_VERTEX_ARRAY);
    // SAFETY: all arrays are in buffers.
    unsafe {
        glVertexPointer(2, GL_FLOAT, 0, null());
        glDrawElements(GL_TRIANGLES, size_of_val(&indices[..]) as i32, GL_UNSIGNED_SHORT, null());
    }
}

#[test]
fn a_count_past_the_element_buffer_draws_the_indices_that_exist() {
    run(|| {
        for repeats in [1, 100] {
            let ways: [&dyn Fn(); 2] =
                [&|| draw_too_many_indices(repeats), &|| glCallList(list(|| draw_too_many_indices(repeats)))];
            for draw in ways {
                clear_to(BLACK);
                draw();
                assert_all(WHITE);
            }
        }
    });
    strict().run(|| {
        draw_too_many_indices(1);
        assert_all(CLEAR);
    });
}

#[test]
fn buffers_that_stay_mapped_draw_what_was_last_written() {
    // SAFETY: mappings are written within their size, and all arrays are in buffers.
    run(|| unsafe {
        use_pixel_coordinates();
        glEnableClientState(GL_VERTEX_ARRAY);
        for (quads, maps_indices) in [(1, false), (100, false), (1, true), (100, true)] {
            let (count, tiles) = (4 * quads, [0, 1, 2, 3].map(|column| square(8.0 * column as f32, 0.0, 8.0)));
            let indices = |column: u32| [0, 1, 2, 3].map(|corner| 4 * column + corner).repeat(quads);
            buffer(GL_ARRAY_BUFFER, &tiles, GL_STATIC_DRAW);
            buffer(GL_ELEMENT_ARRAY_BUFFER, &indices(0), GL_STATIC_DRAW);
            glVertexPointer(2, GL_FLOAT, 0, null());
            clear_to(BLACK);
            glDrawElements(GL_QUADS, count as i32, GL_UNSIGNED_INT, null());
            let mapping =
                glMapBuffer(if maps_indices { GL_ELEMENT_ARRAY_BUFFER } else { GL_ARRAY_BUFFER }, GL_WRITE_ONLY);
            for column in 1..4 {
                match maps_indices {
                    true => mapping.cast::<u32>().copy_from(indices(column).as_ptr(), count),
                    false => mapping.cast::<[Point; 4]>().write(tiles[column as usize]),
                }
                glDrawElements(GL_QUADS, count as i32, GL_UNSIGNED_INT, null());
            }
            assert_rect(0, 0, 32, 8, WHITE);
        }
    });
    strict().run(|| {
        draw_too_many_indices(1);
        glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY);
        glDrawArrays(GL_QUADS, 0, 4);
        assert_error(GL_INVALID_OPERATION);
        assert_all(CLEAR);
    });
}

/// For each of some shades of red, has another thread's context `change` shared objects to it, and then draws.
fn assert_each_change_shows(main: &Pbuffer, change: impl Fn(Rgba) + Sync, draw: impl Fn()) {
    let (shades, turn) = ([40, 80, 120, 160, 200].map(|red| [red, 0, 0, 255]), Barrier::new(2));
    let found = thread::scope(|scope| {
        scope.spawn(|| {
            let _loader = main.sharing(Format::new(1, 1)).unwrap();
            for shade in shades {
                change(shade);
                (0..2).for_each(|_| _ = turn.wait());
            }
        });
        shades.map(|_| {
            turn.wait();
            (0..2).for_each(|_| draw());
            let pixel = read_pixel(0, 0);
            turn.wait();
            pixel
        })
    });
    assert_eq!(found, shades);
}

#[test]
fn another_contexts_change_to_a_buffer_needs_no_new_bind() {
    // SAFETY: the data has the size given, and all arrays are in buffers.
    Test::new().run_with_pbuffer(|main| unsafe {
        for (quads, respecifies) in [(1, false), (100, false), (100, true)] {
            buffer(GL_ARRAY_BUFFER, &square(-1.0, -1.0, 2.0).repeat(quads), GL_STATIC_DRAW);
            glVertexPointer(2, GL_FLOAT, 0, null());
            let colours = buffer(GL_ARRAY_BUFFER, &[BLUE; 400], GL_STATIC_DRAW);
            glColorPointer(4, GL_UNSIGNED_BYTE, 0, null());
            [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
            let change = |shade: Rgba| {
                let data = [shade; 600];
                glBindBuffer(GL_ARRAY_BUFFER, colours);
                match respecifies {
                    true => glBufferData(
                        GL_ARRAY_BUFFER,
                        1600 + 4 * shade[0] as isize,
                        data.as_ptr().cast(),
                        GL_STATIC_DRAW,
                    ),
                    false => glBufferSubData(GL_ARRAY_BUFFER, 0, 1600, data.as_ptr().cast()),
                }
            };
            assert_each_change_shows(main, change, || glDrawArrays(GL_QUADS, 0, 4 * quads as i32));
        }
    });
}

#[test]
fn another_contexts_change_to_a_texture_needs_no_flush_and_no_new_bind() {
    // SAFETY: the texels are as many as each call reads.
    Test::new().run_with_pbuffer(|main| unsafe {
        glEnable(GL_TEXTURE_2D);
        for respecifies in [false, true] {
            let texture = texture_2d(1, 1, &[BLUE], GL_NEAREST);
            draw_quad();
            glFlush();
            let change = |shade: Rgba| {
                let (texels, width) = ([shade; 200], shade[0].into());
                glBindTexture(GL_TEXTURE_2D, texture);
                match respecifies {
                    true => glTexImage2D(
                        GL_TEXTURE_2D,
                        0,
                        4,
                        width,
                        1,
                        0,
                        GL_RGBA,
                        GL_UNSIGNED_BYTE,
                        texels.as_ptr().cast(),
                    ),
                    false => {
                        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels.as_ptr().cast())
                    }
                }
            };
            assert_each_change_shows(main, change, draw_quad);
        }
    });
}

#[test]
fn a_contexts_own_draws_and_uploads_keep_their_order_beside_another_thread() {
    // SAFETY: each upload reads one texel.
    Test::new().run_with_pbuffer(|main| unsafe {
        let _other = thread::scope(|scope| scope.spawn(|| main.sharing(Format::new(1, 1)).unwrap()).join().unwrap());
        use_pixel_coordinates();
        glEnable(GL_TEXTURE_2D);
        texture_2d(1, 1, &[BLACK], GL_NEAREST);
        for (column, colour) in [RED, GREEN, BLUE].into_iter().enumerate() {
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, colour.as_ptr().cast());
            immediate(GL_QUADS, &square(column as f32, 0.0, 1.0));
        }
        assert_eq!([0, 1, 2].map(|x| read_pixel(x, 0)), [RED, GREEN, BLUE]);
    });
}
