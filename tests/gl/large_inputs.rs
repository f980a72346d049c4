//! Input that is large, or larger than memory: it costs memory in proportion, and running out is only an error.

use std::ptr::null;

use arbvk_tests::*;

use crate::geometry::*;
use crate::memory::status_megabytes;

/// The megabytes by which `work` raises the peak of resident memory.
fn peak_growth(work: impl FnOnce()) -> i64 {
    glFinish();
    std::fs::write("/proc/self/clear_refs", "5").expect("the peak can be reset");
    let before = status_megabytes("VmRSS:");
    work();
    glFinish();
    status_megabytes("VmHWM:") - before
}

/// Requires `work` to run out of memory when the process may map only a little more, and drawing to go on afterwards.
#[track_caller]
fn assert_runs_out(work: impl FnOnce()) {
    draw_quad();
    glFinish();
    // SAFETY: the calls read and write one local.
    let set_limit = |bytes| unsafe {
        let mut limit = std::mem::zeroed();
        libc::getrlimit(libc::RLIMIT_DATA, &mut limit);
        limit.rlim_cur = limit.rlim_max.min(bytes);
        assert_eq!(libc::setrlimit(libc::RLIMIT_DATA, &limit), 0);
    };
    set_limit((status_megabytes("VmData:") as libc::rlim_t + 24) << 20);
    work();
    let error = glGetError();
    set_limit(libc::RLIM_INFINITY);
    assert_eq!(error, GL_OUT_OF_MEMORY);
    clear_to(BLACK);
    glCallList(list(draw_quad));
    assert_all(WHITE);
}

/// Makes each vertex take 128 bytes or more, so that few of them fill memory.
fn use_eight_textures() {
    for unit in 0..8 {
        glActiveTexture(GL_TEXTURE0 + unit);
        texture_2d(1, 1, &[WHITE], GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
    }
}

fn wide_vertices(mode: u32, count: usize) {
    glBegin(mode);
    (0..8).for_each(|unit| glMultiTexCoord2f(GL_TEXTURE0 + unit, 0.0, 0.0));
    (0..count).for_each(|_| glVertex2f(5.0, 5.0));
    glEnd();
}

#[test]
fn a_primitive_too_long_for_memory_is_an_error() {
    run(|| {
        use_eight_textures();
        assert_runs_out(|| wide_vertices(GL_TRIANGLE_FAN, 1 << 20));
    });
}

#[test]
fn a_list_too_large_for_memory_is_an_error_that_keeps_the_old_list() {
    // SAFETY: the arrays are as long as each call is told.
    run(|| unsafe {
        let (name, pixels) = (list(|| clear_to(GREEN)), vec![0u8; 256 << 20]);
        let ways: [&dyn Fn(); 3] = [
            &|| wide_vertices(GL_LINE_STRIP, 1 << 20),
            &|| (0..1 << 20).for_each(|_| glLoadMatrixd([0.0; 16].as_ptr())),
            &|| {
                glEnableClientState(GL_VERTEX_ARRAY);
                glVertexPointer(2, GL_SHORT, 0, pixels.as_ptr().cast());
                glDrawArrays(GL_LINE_LOOP, 0, 1 << 24);
            },
        ];
        for fill in ways {
            assert_runs_out(|| {
                glNewList(name, GL_COMPILE);
                fill();
                glEndList();
            });
            glCallList(name);
            assert_all(GREEN);
        }
    });
}

#[test]
fn copies_too_large_for_memory_are_errors() {
    // SAFETY: the bytes are as many as each call reads.
    run(|| unsafe {
        let (bytes, shader) = (vec![0u8; 256 << 20], glCreateShader(GL_VERTEX_SHADER));
        let data = bytes.as_ptr();
        let commands: [&dyn Fn(); 6] = [
            &|| glDrawPixels(8192, 8192, GL_RGBA, GL_UNSIGNED_BYTE, data.cast()),
            &|| glCallLists(1 << 26, GL_UNSIGNED_BYTE, data.cast()),
            &|| glUniform4fv(0, 1 << 24, data.cast()),
            &|| glProgramStringARB(GL_VERTEX_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, 1 << 28, data.cast()),
            &|| glShaderSource(shader, 1, &data.cast(), &(1 << 28)),
            &|| {
                (1..1 << 24)
                    .take_while(|&name| {
                        glBindBuffer(GL_ARRAY_BUFFER, name);
                        glIsBuffer(name) != 0
                    })
                    .for_each(drop)
            },
        ];
        for command in commands {
            assert_runs_out(|| _ = list(command));
        }
    });
}

#[test]
fn a_long_primitive_is_drawn_in_pieces() {
    run(|| {
        use_eight_textures();
        wide_vertices(GL_TRIANGLES, 30_000);
        let growth = peak_growth(|| wide_vertices(GL_TRIANGLES, 600_000));
        assert!(growth < 40, "82 MB of vertices took {growth} MB");
    });
}

#[test]
fn a_large_list_takes_little_more_than_its_vertices() {
    // SAFETY: the array outlives the draw, which stays within it.
    run(|| unsafe {
        // 24 MB in all, outside the view.
        let vertices =
            Vec::from_iter((0..600_000).map(|index| [0.0, 0.0, 0.5, 0.5, 0.0, 0.0, 1.0, 5.0, index as f32, 0.5]));
        let vertex = |&[_, _, s, t, x, y, z, ref position @ ..]: &[f32; 10]| {
            glTexCoord4f(s, t, s, t);
            glNormal3f(x, y, z);
            glVertex3fv(position.as_ptr());
        };
        let draw = |mode, vertices: &[_]| {
            glBegin(mode);
            vertices.iter().for_each(vertex);
            glEnd();
        };
        glInterleavedArrays(GL_T2F_N3F_V3F, 40, vertices[0][2..].as_ptr().cast());
        let ways: [&dyn Fn(); 3] = [
            &|| draw(GL_TRIANGLES, &vertices),
            &|| vertices.chunks(3).for_each(|triangle| draw(GL_POLYGON, triangle)),
            &|| glDrawArrays(GL_TRIANGLES, 0, vertices.len() as i32),
        ];
        glCallList(list(|| draw(GL_TRIANGLES, &vertices[..30_000])));
        for (way, fill) in ways.into_iter().enumerate() {
            let growth = peak_growth(|| [list(fill); 3].into_iter().for_each(glCallList));
            // A device whose memory the host cannot read has its own copy, and stages it.
            assert!(growth < 80, "way {way} took {growth} MB");
        }
    });
}

/// Seeded vertices of small primitives, many of them equal.
fn wandering(count: usize) -> Vec<(Rgba, Point)> {
    let (mut next, rows) = (random(count as u32), count as f32 / 1.8);
    let vertex = |index: usize| {
        let [x, y] = [(index % 512) as f32 / 280.0 + next() / 16.0, index as f32 / rows + next() / 16.0];
        ([RED, GREEN, BLUE][(next() * 3.0) as usize], [x, y].map(|place| ((place - 0.9) * 32.0).round() / 32.0))
    };
    (0..count).map(vertex).collect()
}

#[test]
fn pieces_and_compacted_meshes_draw_what_the_whole_would() {
    // SAFETY: the arrays outlive the draws, which stay within them.
    run(|| unsafe {
        let (colours, points): (Vec<_>, Vec<_>) = wandering(12_288 + 4_099).into_iter().unzip();
        glColorPointer(4, GL_UNSIGNED_BYTE, 0, colours.as_ptr().cast());
        glVertexPointer(2, GL_FLOAT, 0, points.as_ptr().cast());
        [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
        glShadeModel(GL_FLAT);
        let modes = [GL_POINTS, GL_LINES, GL_LINE_LOOP, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_QUADS, GL_QUAD_STRIP];
        for mode in modes {
            let from_arrays = || glDrawArrays(mode, 0, points.len() as i32);
            let one_by_one = || {
                glBegin(mode);
                (0..points.len() as i32).for_each(glArrayElement);
                glEnd();
            };
            let lists = [list(from_arrays), list(one_by_one)];
            // Under the second convention, the lists are unpacked.
            for convention in [GL_LAST_VERTEX_CONVENTION, GL_FIRST_VERTEX_CONVENTION] {
                glProvokingVertex(convention);
                let expected = picture(from_arrays);
                assert!(lit_pixels(&expected) > 500);
                let found = [picture(one_by_one), picture(|| glCallList(lists[0])), picture(|| glCallList(lists[1]))];
                assert_eq!(found.map(|found| found.difference(&expected, 1)), [0.0; 3], "mode {mode}");
            }
        }
    });
}

#[test]
fn a_count_stops_at_the_end_of_every_array_that_is_read() {
    // SAFETY: all arrays are in buffers.
    run(|| unsafe {
        let source =
            "attribute vec4 corner, shift; void main() { gl_Position = corner + shift.xyzz; gl_FrontColor = vec4(1); }";
        let program = link(&[(GL_VERTEX_SHADER, source)]).unwrap();
        ["corner", "shift"].iter().zip(1..).for_each(|(name, index)| {
            glBindAttribLocation(program, index, format!("{name}\0").as_ptr().cast());
        });
        glLinkProgram(program);
        glUseProgram(program);
        let set_array = |index, data: &[Point]| {
            buffer(GL_ARRAY_BUFFER, data, GL_STREAM_DRAW);
            glVertexAttribPointer(index, 2, GL_FLOAT, GL_FALSE, 0, null());
            glEnableVertexAttribArray(index);
        };
        set_array(1, &square(-1.0, -1.0, 2.0).repeat(100));
        set_array(2, &[[0.0; 2]; 8]);
        // Nothing reads this one.
        set_array(3, &[[0.0; 2]]);
        let growth = peak_growth(|| glDrawArrays(GL_QUADS, 0, i32::MAX));
        assert!(growth < 100, "it took {growth} MB");
        assert_all(WHITE);

        let mut values = [0.0; 100];
        glFeedbackBuffer(100, GL_2D, values.as_mut_ptr());
        let points_of = |draw: &dyn Fn()| {
            glRenderMode(GL_FEEDBACK);
            draw();
            glRenderMode(GL_RENDER) / 3
        };
        set_array(1, &[[0.0; 2]; 100]);
        assert_eq!(points_of(&|| glDrawArrays(GL_POINTS, 2, i32::MAX)), 6);
        glVertexAttribDivisorARB(2, 2);
        assert_eq!(points_of(&|| glDrawArraysInstancedARB(GL_POINTS, 0, 1, i32::MAX)), 16);
    });
}
