//! Vertex arrays, in client memory and in buffers.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use arbvk_tests::*;

use crate::geometry::*;

const MODES: std::ops::RangeInclusive<u32> = GL_POINTS..=GL_POLYGON;

/// Positions and colours for `count` vertices. Polygons stay convex.
fn scattered(mode: u32, count: usize) -> Vec<[f32; 6]> {
    let mut next = random(mode + count as u32);
    let vertex = |index: usize| {
        let (sin, cos) = (index as f32 / count as f32 * std::f32::consts::TAU).sin_cos();
        let [x, y] = if mode == GL_POLYGON { [cos * 0.9, sin * 0.9] } else { [next() * 2.0 - 1.0, next() * 2.0 - 1.0] };
        [x, y, next() - 0.5, next(), next(), next()]
    };
    (0..count).map(vertex).collect()
}

fn draw_immediately(mode: u32, vertices: &[[f32; 6]]) {
    glBegin(mode);
    for &[x, y, z, red, green, blue] in vertices {
        glColor3f(red, green, blue);
        glVertex3f(x, y, z);
    }
    glEnd();
}

/// Small and large draws take different paths, as do memory, buffers and lists.
#[test]
fn every_way_of_supplying_vertices_gives_the_same_picture() {
    // SAFETY: the arrays outlive the draws, which stay within them.
    run(|| unsafe {
        glEnable(GL_DEPTH_TEST);
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableClientState(GL_COLOR_ARRAY);
        for (mode, count, shading) in
            MODES.flat_map(|mode| [(mode, 13, GL_FLAT), (mode, 230, GL_FLAT), (mode, 230, GL_SMOOTH)])
        {
            glShadeModel(shading);
            let vertices = scattered(mode, count);
            let expected = picture(|| draw_immediately(mode, &vertices));
            assert!(lit_pixels(&expected) > 8);
            let check = |way: &str, draw: &dyn Fn()| {
                assert_eq!(picture(draw).difference(&expected, 1), 0.0, "mode {mode}, {count} vertices, {way}");
            };

            let listed = list(|| draw_immediately(mode, &vertices));
            check("first call of a list", &|| glCallList(listed));
            check("later call of a list", &|| glCallList(listed));
            let (bytes, shorts): (Vec<u8>, Vec<u16>) = (0..count).map(|index| (index as u8, index as u16)).unzip();
            for in_buffer in [false, true] {
                if in_buffer {
                    buffer(GL_ARRAY_BUFFER, &vertices, GL_STATIC_DRAW);
                }
                let start = if in_buffer { 0 } else { vertices.as_ptr() as usize };
                glVertexPointer(3, GL_FLOAT, 24, start as *const c_void);
                glColorPointer(3, GL_FLOAT, 24, (start + 12) as *const c_void);
                glBindBuffer(GL_ARRAY_BUFFER, 0);
                check("arrays", &|| glDrawArrays(mode, 0, count as i32));
                check("bytes", &|| glDrawElements(mode, count as i32, GL_UNSIGNED_BYTE, bytes.as_ptr().cast()));
                check("arrays in a list", &|| glCallList(list(|| glDrawArrays(mode, 0, count as i32))));
                check("elements one by one", &|| {
                    glBegin(mode);
                    (0..count as i32).for_each(glArrayElement);
                    glEnd();
                });
                buffer(GL_ELEMENT_ARRAY_BUFFER, &shorts, GL_STATIC_DRAW);
                check("shorts in a buffer", &|| glDrawElements(mode, count as i32, GL_UNSIGNED_SHORT, null()));
                glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
            }
        }
    });
}

/// The bytes of a value in each type, and what it means as it is and normalised.
fn encodings(value: u8) -> [(u32, Vec<u8>, f32, f32); 8] {
    let (number, wide) = (f32::from(value), u32::from(value));
    [
        (GL_BYTE, vec![value], number, number / 127.0),
        (GL_UNSIGNED_BYTE, vec![value], number, number / 255.0),
        (GL_SHORT, (i16::from(value) << 8).to_ne_bytes().into(), number * 256.0, number / 128.0),
        (GL_UNSIGNED_SHORT, (u16::from(value) << 8).to_ne_bytes().into(), number * 256.0, number / 256.0),
        (GL_INT, (wide << 24).to_ne_bytes().into(), number * 16_777_216.0, number / 128.0),
        (GL_UNSIGNED_INT, (wide << 24).to_ne_bytes().into(), number * 16_777_216.0, number / 256.0),
        (GL_FLOAT, number.to_ne_bytes().into(), number, number),
        (GL_DOUBLE, f64::from(number).to_ne_bytes().into(), number, number),
    ]
}

#[test]
fn attributes_arrive_in_every_type_size_stride_and_alignment() {
    // SAFETY: the arrays outlive the draws, which stay within them.
    run(|| unsafe {
        let program = use_program(
            "attribute vec4 given; uniform vec4 wanted; void main() { gl_Position = gl_Vertex;
             gl_FrontColor = all(lessThanEqual(abs(given - wanted), abs(wanted) * 0.001)) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }",
            "void main() { gl_FragColor = gl_Color; }",
        )
        .unwrap();
        let (given, wanted) = (attribute_location(program, "given") as u32, uniform_location(program, "wanted"));
        let positions = square(-1.0, -1.0, 2.0).repeat(60);
        glVertexPointer(2, GL_FLOAT, 0, positions.as_ptr().cast());
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableVertexAttribArray(given);
        glViewport(0, 0, 2, 2);

        let layouts = [(0, 0), (1, 0), (0, 3), (4, 200)];
        for (kind, size, (offset, gap)) in
            (0..8).flat_map(|kind| (1..=4).flat_map(move |size| layouts.map(|it| (kind, size, it))))
        {
            let components: Vec<_> =
                [20, 45, 70, 95][..size].iter().map(|&value| encodings(value)[kind].clone()).collect();
            let element: Vec<u8> = components.iter().flat_map(|it| it.1.clone()).chain(vec![0xee; gap]).collect();
            let memory = [vec![0; offset], element.repeat(positions.len())].concat();
            for (normalized, count) in [(false, 4), (true, 4), (size % 2 == 0, positions.len())] {
                let mut value = [0.0, 0.0, 0.0, 1.0];
                components.iter().zip(&mut value).for_each(|(it, value)| *value = if normalized { it.3 } else { it.2 });
                glUniform4fv(wanted, 1, value.as_ptr());
                let pointer = memory[offset..].as_ptr().cast();
                glVertexAttribPointer(
                    given,
                    size as i32,
                    components[0].0,
                    normalized.into(),
                    element.len() as i32,
                    pointer,
                );
                clear_to(BLUE);
                glDrawArrays(GL_QUADS, 0, count as i32);
                assert_eq!(
                    read_pixel(0, 0),
                    GREEN,
                    "type {kind}, size {size}, offset {offset}, gap {gap}, count {count}"
                );
            }
        }
    });
}

#[test]
fn client_memory_is_copied_at_the_call() {
    // SAFETY: the array outlives the draws, which stay within it.
    run(|| unsafe {
        use_pixel_coordinates();
        glEnableClientState(GL_VERTEX_ARRAY);
        for repeats in [1, 100] {
            clear_to(BLACK);
            let mut points = square(0.0, 0.0, 8.0).repeat(repeats);
            glVertexPointer(2, GL_FLOAT, 0, points.as_ptr().cast());
            glDrawArrays(GL_QUADS, 0, points.len() as i32);
            points.iter_mut().for_each(|point| point[0] += 16.0);
            glDrawArrays(GL_QUADS, 0, points.len() as i32);
            points.fill([0.0; 2]);
            assert_rect(0, 0, 8, 8, WHITE);
            assert_rect(8, 0, 8, 8, BLACK);
            assert_rect(16, 0, 8, 8, WHITE);
        }
    });
}

/// A readable page between two that are not.
fn guarded_page() -> (*mut u8, usize) {
    // SAFETY: this maps fresh memory, and changes the protection of a part of it.
    unsafe {
        let size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let start = libc::mmap(null_mut(), 3 * size, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0)
            .cast::<u8>();
        assert_eq!(libc::mprotect(start.add(size).cast(), size, libc::PROT_READ | libc::PROT_WRITE), 0);
        (start.add(size), size)
    }
}

#[test]
fn only_the_client_memory_that_a_draw_needs_is_read() {
    // SAFETY: the draws use only elements within the page, and never the dangling array.
    run(|| unsafe {
        let (page, size) = guarded_page();
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableClientState(GL_NORMAL_ARRAY);
        glNormalPointer(GL_FLOAT, 0, page.sub(size).cast());
        for (count, at_end) in [(4, false), (4, true), (240, false), (240, true)] {
            // The stride leaves a gap after the last element, and elements 0 to 99 lie before the first used.
            let first = if at_end { page.add(size - (count - 1) * 16 - 8) } else { page };
            for (index, point) in square(-1.0, -1.0, 2.0).iter().cycle().take(count).enumerate() {
                first.add(index * 16).cast::<Point>().write(*point);
            }
            glVertexPointer(2, GL_FLOAT, 16, first.wrapping_sub(100 * 16).cast());
            let indices: Vec<u32> = (100..).take(count).collect();
            clear_to(BLACK);
            glDrawArrays(GL_QUADS, 100, count as i32);
            assert_all(WHITE);
            clear_to(BLACK);
            glDrawRangeElements(GL_QUADS, 0, 100_000, count as i32, GL_UNSIGNED_INT, indices.as_ptr().cast());
            assert_all(WHITE);
        }
    });
}

#[test]
fn wild_indices_and_counts_stay_within_buffers() {
    // SAFETY: all arrays are in buffers, but for the indices, which outlive their draws.
    run(|| unsafe {
        glEnableClientState(GL_VERTEX_ARRAY);
        for usage in [GL_STATIC_DRAW, GL_STREAM_DRAW] {
            buffer(GL_ARRAY_BUFFER, &square(-1.0, -1.0, 2.0), usage);
            glVertexPointer(2, GL_FLOAT, 0, null());
            for repeats in [1, 100] {
                let indices = [0u32, 1 << 20, 1 << 23].repeat(repeats);
                glDrawElements(GL_TRIANGLES, indices.len() as i32, GL_UNSIGNED_INT, indices.as_ptr().cast());
            }
            glDrawArrays(GL_TRIANGLES, i32::MAX, i32::MAX);
            clear_to(BLACK);
            glDrawArrays(GL_QUADS, 0, i32::MAX);
            assert_all(WHITE);
        }
    });
}

#[test]
fn a_buffer_that_changes_between_draws_never_waits() {
    // SAFETY: the data outlives each call, and mappings are written within their size.
    run(|| unsafe {
        use_pixel_coordinates();
        glEnableClientState(GL_VERTEX_ARRAY);
        let tile = |column: i32| square(column as f32 * 8.0, 0.0, 8.0).repeat(20);
        buffer(GL_ARRAY_BUFFER, &tile(0), GL_STATIC_DRAW);
        glVertexPointer(2, GL_FLOAT, 0, null());
        let draw_tiles = || {
            for (column, points) in (0..6).map(|column| (column, tile(column))) {
                let size = size_of_val(&points[..]) as isize;
                match column % 3 {
                    0 => glBufferSubData(GL_ARRAY_BUFFER, 0, size, points.as_ptr().cast()),
                    1 => glBufferData(GL_ARRAY_BUFFER, size, points.as_ptr().cast(), GL_STATIC_DRAW),
                    _ => {
                        glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY)
                            .cast::<Point>()
                            .copy_from(points.as_ptr(), points.len());
                        glUnmapBuffer(GL_ARRAY_BUFFER);
                    }
                }
                glDrawArrays(GL_QUADS, 0, points.len() as i32);
            }
        };
        assert_eq!(count("waits", draw_tiles), 0);
        assert_rect(0, 0, 48, 8, WHITE);
        assert_eq!(count("passes", draw_tiles), 1);
    });
}

#[test]
fn the_attribute_pointer_is_client_state() {
    // SAFETY: each query writes one pointer, and nothing is drawn from the arrays.
    run(|| unsafe {
        let query = |index, name| {
            let mut pointer = usize::MAX as *mut c_void;
            glGetVertexAttribPointervARB(index, name, &mut pointer);
            pointer as usize
        };
        let pointer = |index| query(index, GL_VERTEX_ATTRIB_ARRAY_POINTER_ARB);
        let limit = get_integer(GL_MAX_VERTEX_ATTRIBS_ARB) as u32;
        assert!((0..limit).all(|index| pointer(index) == 0));

        glVertexAttribPointerARB(0, 4, GL_FLOAT, 0, 0, 0x5000 as *const c_void);
        glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
        buffer(GL_ARRAY_BUFFER, &[0u8; 64], GL_STATIC_DRAW);
        glVertexAttribPointerARB(0, 4, GL_FLOAT, 0, 0, 48 as *const c_void);
        assert_eq!(pointer(0), 48);
        glPopClientAttrib();
        assert_eq!((pointer(0), get_integer(GL_ARRAY_BUFFER_BINDING)), (0x5000, 0));

        assert_eq!(pointer(limit), usize::MAX);
        assert_error(GL_INVALID_VALUE);
        assert_eq!(query(1, GL_VERTEX_ATTRIB_ARRAY_SIZE_ARB), usize::MAX);
        assert_error(GL_INVALID_ENUM);
    });
}

#[test]
fn vertex_array_objects_keep_their_own_arrays() {
    // SAFETY: the arrays outlive the draws, which stay within them.
    run(|| unsafe {
        use_pixel_coordinates();
        let squares = [square(0.0, 0.0, 8.0), square(16.0, 0.0, 8.0)];
        let objects = [0, 1].map(|index| {
            let object = generate(glGenVertexArrays);
            glBindVertexArray(object);
            glVertexPointer(2, GL_FLOAT, 0, squares[index].as_ptr().cast());
            glEnableClientState(GL_VERTEX_ARRAY);
            object
        });
        glBindVertexArray(objects[0]);
        glDrawArrays(GL_QUADS, 0, 4);
        assert_rect(0, 0, 8, 8, WHITE);
        assert_rect(16, 0, 8, 8, CLEAR);
        glDeleteVertexArrays(2, objects.as_ptr());
        assert_eq!((get_integer(GL_VERTEX_ARRAY_BINDING), glIsEnabled(GL_VERTEX_ARRAY)), (0, 0));
        glBindVertexArray(objects[1]);
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn a_large_draw_restarts_on_the_device_and_looks_as_it_does_when_the_host_cuts_it() {
    run(|| {
        use_pixel_coordinates();
        let corners = Vec::from_iter((0..30).flat_map(|at| square(2.0 * at as f32, at as f32, 1.0)));
        buffer(GL_ARRAY_BUFFER, &corners, GL_STATIC_DRAW);
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnableClientState(GL_PRIMITIVE_RESTART_NV);
        for restart in [u16::MAX, 1000] {
            let strips = Vec::from_iter((0..30).flat_map(|at| [4 * at, 4 * at + 1, 4 * at + 3, 4 * at + 2, restart]));
            buffer(GL_ELEMENT_ARRAY_BUFFER, &strips, GL_STATIC_DRAW);
            glPrimitiveRestartIndexNV(restart.into());
            // SAFETY: the pointers are offsets in the bound buffers.
            let draw = |first: usize, count| unsafe {
                glVertexPointer(2, GL_FLOAT, 0, std::ptr::null());
                glDrawElements(GL_TRIANGLE_STRIP, count, GL_UNSIGNED_SHORT, std::ptr::without_provenance(2 * first));
            };
            let whole = picture(|| assert_eq!(count("draws", || draw(0, 150)), 1));
            assert_eq!(lit_pixels(&whole), 30);
            assert!(whole == picture(|| (0..10).for_each(|part| draw(15 * part, 15))));
        }
    });
}
