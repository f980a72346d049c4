//! Buffers that stay mapped while they are drawn from, and draws that walk through one buffer.

use std::ptr::{null, without_provenance};

use arbvk_tests::*;

use crate::geometry::*;

const PERSISTENT: u32 = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
const PIXELS: usize = (SIZE * SIZE) as usize;

/// A position, and the bits of a colour.
type Vertex = [u32; 3];

/// Two triangles on one pixel.
fn tile(pixel: usize, colour: Rgba) -> [Vertex; 6] {
    let corners = square((pixel as i32 % SIZE) as f32, (pixel as i32 / SIZE) as f32, 1.0);
    [0, 1, 2, 0, 2, 3]
        .map(|corner| [corners[corner][0].to_bits(), corners[corner][1].to_bits(), u32::from_ne_bytes(colour)])
}

fn tiles(colour: Rgba) -> Vec<[Vertex; 6]> {
    (0..PIXELS).map(|pixel| tile(pixel, colour)).collect()
}

fn point_into_bound_buffer() {
    use_pixel_coordinates();
    [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
    // SAFETY: the pointers are offsets in the bound buffer.
    unsafe {
        glVertexPointer(2, GL_FLOAT, size_of::<Vertex>() as i32, null());
        glColorPointer(4, GL_UNSIGNED_BYTE, size_of::<Vertex>() as i32, without_provenance(size_of::<Point>()));
    }
}

fn map_all() -> &'static mut [[Vertex; 6]] {
    let size = (PIXELS * size_of::<[Vertex; 6]>()) as isize;
    // SAFETY: the buffer has that many tiles, and each test is done with a mapping before it unmaps.
    unsafe { std::slice::from_raw_parts_mut(glMapBufferRange(GL_ARRAY_BUFFER, 0, size, PERSISTENT).cast(), PIXELS) }
}

/// A buffer of red tiles that stays mapped, with the arrays in it.
fn mapped_tiles() -> &'static mut [[Vertex; 6]] {
    let red = tiles(RED);
    glBindBuffer(GL_ARRAY_BUFFER, generate(glGenBuffers));
    let (size, flags) = (size_of_val(&red[..]) as isize, PERSISTENT | GL_DYNAMIC_STORAGE_BIT);
    // SAFETY: the size is the slice's own.
    unsafe { glBufferStorage(GL_ARRAY_BUFFER, size, red.as_ptr().cast(), flags) };
    point_into_bound_buffer();
    map_all()
}

fn draw_tiles(first: usize, count: usize) {
    glDrawArrays(GL_TRIANGLES, 6 * first as i32, 6 * count as i32);
}

/// Runs `body` where the device has OpenGL 3, which brings buffer storage.
fn with_storage(body: impl FnOnce()) {
    run(|| {
        if has_version([3, 0]) {
            body();
        }
    });
}

#[test]
fn a_persistent_mapping_is_drawn_from_with_no_copy() {
    with_storage(|| {
        let mapped = mapped_tiles();
        for colour in [GREEN, BLUE] {
            mapped.copy_from_slice(&tiles(colour));
            let staged = count("staged_bytes", || draw_tiles(0, PIXELS));
            assert!(staged < 1024 || !device_has("mapped_buffers"), "{staged}");
            glFinish();
            assert_all(colour);
        }
    });
}

#[test]
fn a_command_that_writes_to_a_persistent_mapping_follows_earlier_draws() {
    // SAFETY: in each, the size is the slice's own.
    let update: fn(&[[Vertex; 6]]) =
        |new| unsafe { glBufferSubData(GL_ARRAY_BUFFER, 0, size_of_val(new) as isize, new.as_ptr().cast()) };
    let copy: fn(&[[Vertex; 6]]) = |new| {
        buffer(GL_COPY_READ_BUFFER, new, GL_STATIC_DRAW);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, size_of_val(new) as isize);
    };
    let map_again: fn(&[[Vertex; 6]]) = |new| {
        glUnmapBuffer(GL_ARRAY_BUFFER);
        map_all().copy_from_slice(new);
    };
    with_storage(|| {
        for write in [update, copy, map_again] {
            mapped_tiles();
            draw_tiles(0, PIXELS / 2);
            write(&tiles(GREEN));
            draw_tiles(PIXELS / 2, PIXELS / 2);
            // Only the first such write waits.
            assert_eq!(count("waits", || write(&tiles(BLUE))), 0);
            assert_rect(0, 0, SIZE, SIZE / 2, RED);
            assert_rect(0, SIZE / 2, SIZE, SIZE / 2, GREEN);
        }
    });
}

#[test]
fn draws_that_walk_through_a_buffer_become_one() {
    run(|| {
        buffer(GL_ARRAY_BUFFER, &tiles(GREEN), GL_STATIC_DRAW);
        buffer(GL_ELEMENT_ARRAY_BUFFER, &Vec::from_iter(0..6 * PIXELS as u16), GL_STATIC_DRAW);
        point_into_bound_buffer();
        // SAFETY: the indices are in the bound buffer.
        let indexed = |first: usize, count: usize| unsafe {
            glDrawElements(GL_TRIANGLES, 6 * count as i32, GL_UNSIGNED_SHORT, without_provenance(12 * first))
        };
        for (draw, step) in [(draw_tiles as fn(_, _), 1), (draw_tiles, 16), (indexed, 1), (indexed, 16)] {
            clear_to(RED);
            let walk = || (0..PIXELS / 4).step_by(step).for_each(|first| draw(first, step));
            assert!(count_again("draws", walk) <= 3);
            assert!(count("staged_bytes", walk) < 8192);
            assert_rect(0, 0, SIZE, SIZE / 4, GREEN);
            assert_rect(0, SIZE / 4, SIZE, SIZE / 4, RED);
        }
    });
}

#[test]
fn whatever_comes_between_two_draws_of_a_walk_keeps_them_apart() {
    run(|| {
        buffer(GL_ARRAY_BUFFER, &tiles(WHITE), GL_STATIC_DRAW);
        point_into_bound_buffer();
        let row = SIZE as usize;
        let draw_rows = |rows: std::ops::Range<usize>| rows.for_each(|index| draw_tiles(index * row, row));
        draw_rows(0..4);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_rows(4..8);
        glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
        draw_rows(8..12);
        glFlush();
        draw_rows(12..16);
        // A gap.
        draw_rows(20..24);
        for (y, colour) in (0..).step_by(4).zip([CLEAR, WHITE, GREEN, GREEN, CLEAR, GREEN, CLEAR]) {
            assert_rect(0, y, SIZE, 4, colour);
        }
    });
}
