//! Coming back to arrays that have been drawn from before, whatever has happened to their buffers meanwhile.

use std::ptr::{null, without_provenance};

use arbvk_tests::*;

use crate::geometry::*;
use crate::memory::resident_megabytes;

/// Enough for a draw not to join the stream.
const INDICES: usize = 60;

/// One square on the diagonal, with buffers of its own.
struct Mesh {
    place: i32,
    positions: u32,
    colours: u32,
    indices: u32,
}

impl Mesh {
    fn new(place: i32, colour: Rgba) -> Self {
        let positions = buffer(GL_ARRAY_BUFFER, &square(4.0 * place as f32, 4.0 * place as f32, 4.0), GL_STATIC_DRAW);
        let colours = buffer(GL_ARRAY_BUFFER, &[colour; 4], GL_STATIC_DRAW);
        let indices = [0u16, 1, 2, 0, 2, 3].repeat(INDICES / 6);
        Self { place, positions, colours, indices: buffer(GL_ELEMENT_ARRAY_BUFFER, &indices, GL_STATIC_DRAW) }
    }

    fn point_to(&self) {
        [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self.indices);
        glBindBuffer(GL_ARRAY_BUFFER, self.positions);
        // SAFETY: the pointers are offsets in the bound buffers.
        unsafe {
            glVertexPointer(2, GL_FLOAT, 0, null());
            glBindBuffer(GL_ARRAY_BUFFER, self.colours);
            glColorPointer(4, GL_UNSIGNED_BYTE, 0, null());
        }
    }

    fn draw(&self) {
        self.point_to();
        draw_bound();
    }

    fn assert_is(&self, colour: Rgba) {
        assert_rect(4 * self.place, 4 * self.place, 4, 4, colour);
    }
}

fn draw_bound() {
    // SAFETY: the indices are in the bound buffer.
    unsafe { glDrawElements(GL_TRIANGLES, INDICES as i32, GL_UNSIGNED_SHORT, null()) };
}

fn specify<T>(target: u32, name: u32, data: &[T]) {
    glBindBuffer(target, name);
    // SAFETY: the size is the slice's own.
    unsafe { glBufferData(target, size_of_val(data) as isize, data.as_ptr().cast(), GL_STATIC_DRAW) };
}

fn delete(name: u32) {
    // SAFETY: there is one name.
    unsafe { glDeleteBuffers(1, &name) };
}

#[test]
fn a_mesh_is_looked_up_once_whether_it_is_bound_as_an_object_or_by_its_pointers() {
    run(|| {
        use_pixel_coordinates();
        let meshes = Vec::from_iter((0..16).map(|place| Mesh::new(place, GREEN)));
        assert_eq!(count_again("array_lookups", || meshes.iter().for_each(Mesh::draw)), 0);
        let object = |mesh: &Mesh| {
            let name = generate(glGenVertexArrays);
            glBindVertexArray(name);
            mesh.point_to();
            name
        };
        let objects = Vec::from_iter(meshes.iter().map(object));
        clear_to(BLACK);
        let draw = || objects.iter().for_each(|&name| (glBindVertexArray(name), draw_bound()).1);
        assert_eq!(count("array_lookups", draw), 0);
        meshes.iter().for_each(|mesh| mesh.assert_is(GREEN));
    });
}

#[test]
fn a_mesh_that_is_not_bound_follows_every_change_to_its_buffers() {
    run(|| {
        use_pixel_coordinates();
        let (mut changing, other) = (Mesh::new(0, GREEN), Mesh::new(1, WHITE));
        let check = |changing: &Mesh, colour| {
            for _ in 0..20 {
                clear_to(BLACK);
                changing.draw();
                other.draw();
                changing.assert_is(colour);
            }
        };
        check(&changing, GREEN);
        specify(GL_ARRAY_BUFFER, changing.colours, &[RED; 4]);
        check(&changing, RED);
        specify(GL_ARRAY_BUFFER, changing.colours, &[BLUE; 40]);
        check(&changing, BLUE);
        glBindBuffer(GL_ARRAY_BUFFER, changing.colours);
        // SAFETY: the buffer has room for them.
        unsafe { glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY).cast::<[Rgba; 4]>().write([YELLOW; 4]) };
        glUnmapBuffer(GL_ARRAY_BUFFER);
        check(&changing, YELLOW);
        // The new buffer may well have the old one's name and address.
        delete(changing.colours);
        changing.colours = buffer(GL_ARRAY_BUFFER, &[GREEN; 4], GL_STATIC_DRAW);
        check(&changing, GREEN);
        specify(GL_ELEMENT_ARRAY_BUFFER, changing.indices, &[0u16; INDICES]);
        check(&changing, BLACK);
    });
}

#[test]
fn an_object_that_is_bound_again_follows_changes_to_itself_and_to_its_buffers() {
    run(|| {
        use_pixel_coordinates();
        let (mesh, other) = (Mesh::new(0, GREEN), Mesh::new(1, WHITE));
        let [object, other_object] = [&mesh, &other].map(|mesh| {
            let name = generate(glGenVertexArrays);
            glBindVertexArray(name);
            mesh.point_to();
            name
        });
        let check = |colour| {
            for _ in 0..20 {
                clear_to(BLACK);
                [other_object, object].into_iter().for_each(|name| (glBindVertexArray(name), draw_bound()).1);
                mesh.assert_is(colour);
            }
        };
        check(GREEN);
        glBindVertexArray(other_object);
        specify(GL_ARRAY_BUFFER, mesh.colours, &[[RED; 4], [BLUE; 4]]);
        check(RED);
        // SAFETY: the pointer is an offset in the bound buffer.
        unsafe { glColorPointer(4, GL_UNSIGNED_BYTE, 0, without_provenance(16)) };
        check(BLUE);
        glDisableClientState(GL_COLOR_ARRAY);
        set_colour(YELLOW);
        check(YELLOW);
    });
}

#[test]
fn arrays_that_move_may_come_apart_and_join_again() {
    run(|| {
        use_pixel_coordinates();
        let colours = [[1.0f32, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let object = |place: usize| {
            let ([red, green, blue], corners) = (colours[place], square(4.0 * place as f32, 0.0, 4.0));
            corners.map(|[x, y]| [x, y, red, green, blue]).repeat(100)
        };
        let objects = [0, 1, 2].map(object).concat();
        [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
        let check = |start: *const [f32; 5]| {
            for (shape, colour) in [(0, 0), (1, 1), (1, 2), (2, 0), (2, 2), (0, 0)].repeat(8) {
                clear_to(BLACK);
                // SAFETY: each object has 400 vertices.
                unsafe {
                    glVertexPointer(2, GL_FLOAT, 20, start.wrapping_add(400 * shape).cast());
                    glColorPointer(3, GL_FLOAT, 20, start.wrapping_add(400 * colour).wrapping_byte_add(8).cast());
                }
                glDrawArrays(GL_QUADS, 0, 400);
                assert_rect(4 * shape as i32, 0, 4, 4, [RED, GREEN, BLUE][colour]);
            }
        };
        check(objects.as_ptr());
        buffer(GL_ARRAY_BUFFER, &objects, GL_STATIC_DRAW);
        check(null());
    });
}

#[test]
fn arrays_that_differ_only_in_format_or_stride_are_told_apart() {
    run(|| {
        use_pixel_coordinates();
        let (mesh, other) = (Mesh::new(0, GREEN), Mesh::new(1, WHITE));
        specify(GL_ARRAY_BUFFER, mesh.colours, &[[255u8, 0, 0, 0]; 8]);
        for (size, stride, offset, colour) in [(4, 0, 0, [255, 0, 0, 0]), (3, 4, 0, RED), (3, 8, 3, GREEN)].repeat(3) {
            mesh.point_to();
            // SAFETY: the pointer is an offset in the bound buffer.
            unsafe { glColorPointer(size, GL_UNSIGNED_BYTE, stride, without_provenance(offset)) };
            draw_bound();
            other.draw();
            mesh.assert_is(colour);
        }
    });
}

#[test]
fn meshes_that_are_remembered_do_not_keep_deleted_buffers() {
    /// More than the C library keeps for reuse.
    const MEGABYTES: usize = 40;
    run(|| {
        use_pixel_coordinates();
        let meshes = Vec::from_iter((0..4).map(|place| Mesh::new(place, GREEN)));
        for mesh in &meshes[1..] {
            specify(GL_ARRAY_BUFFER, mesh.colours, &vec![RED; MEGABYTES << 18]);
            mesh.draw();
        }
        meshes[0].draw();
        glFinish();
        let before = resident_megabytes();
        meshes[1..].iter().for_each(|mesh| delete(mesh.colours));
        let freed = before - resident_megabytes();
        assert!(freed >= 2 * MEGABYTES as i64, "only {freed} MB were freed");
    });
}

#[test]
fn small_draws_that_each_follow_a_change_of_state_are_not_copied() {
    run(|| {
        use_pixel_coordinates();
        let mesh = Mesh::new(0, GREEN);
        mesh.point_to();
        clear_to(BLACK);
        glEnable(GL_SCISSOR_TEST);
        let draw = || {
            for pixel in (0..16).cycle().take(400) {
                glScissor(pixel % 4, pixel / 4, 1, 1);
                glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
                glScissor(pixel % 4, pixel / 4, 1, 2);
                glDrawArrays(GL_TRIANGLES, 1, 3);
            }
        };
        assert_eq!(count_again("staged_bytes", draw), 0);
        assert_pixel(3, 0, GREEN);
    });
}
