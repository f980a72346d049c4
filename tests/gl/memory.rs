//! Memory stays bounded however a program behaves, and running out of it is only an error.

use std::ptr::null;

use arbvk_tests::*;

use crate::geometry::*;

pub fn resident_megabytes() -> i64 {
    status_megabytes("VmRSS:")
}

pub fn status_megabytes(field: &str) -> i64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next());
    kilobytes.unwrap().parse::<i64>().unwrap() / 1024
}

/// Runs `step` for a while to fill caches and rings, and then `count` more times, which must take no more memory.
#[track_caller]
fn assert_flat(count: usize, mut step: impl FnMut(usize)) {
    (0..count / 4).for_each(&mut step);
    let before = resident_megabytes();
    (count..2 * count).for_each(step);
    let growth = resident_megabytes() - before;
    assert!(growth < 32, "memory grew by {growth} MB");
}

#[test]
fn a_program_that_never_swaps_can_draw_a_gigabyte_of_arrays() {
    // SAFETY: the array outlives the draws, which stay within it.
    run(|| unsafe {
        // Wide vertices, all outside the view, so that copying is nearly all the work.
        let vertices = vec![[2.0f32; 12]; (1 << 20) / 48];
        glVertexPointer(3, GL_FLOAT, 48, vertices.as_ptr().cast());
        glEnableClientState(GL_VERTEX_ARRAY);
        assert_flat(1024, |_| glDrawArrays(GL_POINTS, 0, vertices.len() as i32));
    });
}

#[test]
fn deleted_textures_buffers_and_lists_give_their_memory_back() {
    // SAFETY: each call deletes one name, and draws stay within the buffer.
    run(|| unsafe {
        let (texels, points) = (vec![WHITE; 128 * 128], square(0.0, 0.0, 0.01).repeat(512));
        glEnable(GL_TEXTURE_2D);
        glEnableClientState(GL_VERTEX_ARRAY);
        assert_flat(2000, |_| {
            let (texture, buffer) =
                (texture_2d(128, 128, &texels, GL_NEAREST), buffer(GL_ARRAY_BUFFER, &points, GL_STATIC_DRAW));
            glVertexPointer(2, GL_FLOAT, 0, null());
            glDrawArrays(GL_QUADS, 0, 40);
            glDeleteLists(list(|| glDrawArrays(GL_QUADS, 0, points.len() as i32)), 1);
            glDeleteTextures(1, &texture);
            glDeleteBuffers(1, &buffer);
        });
    });
}

#[test]
fn deleted_programs_give_their_memory_back() {
    run(|| {
        assert_flat(2000, |round| {
            let source = format!("uniform vec4 table[999]; void main() {{ gl_FragColor = table[998] * {round}.0; }}");
            let (program, shader) = (glCreateProgram(), compile(GL_FRAGMENT_SHADER, &source).unwrap());
            glAttachShader(program, shader);
            glLinkProgram(program);
            glUseProgram(program);
            // This makes the variant. Only some are drawn, since each costs the driver a compilation.
            immediate(GL_QUADS, &square(0.0, 0.0, 0.1)[..if round % 64 == 0 { 4 } else { 0 }]);
            glDeleteShader(shader);
            glDeleteProgram(program);
        });
    });
}

#[test]
fn destroyed_contexts_give_their_memory_back() {
    Test::new().run_without_context(|| {
        assert_flat(400, |_| {
            let _context = Pbuffer::new(Format::new(256, 256)).unwrap();
            draw_quad();
            assert_pixel(0, 0, WHITE);
        });
        let _context = Pbuffer::new(Format::new(SIZE, SIZE)).unwrap();
        assert_renderer();
    });
}

#[test]
fn a_buffer_too_large_for_memory_is_an_error_that_changes_nothing() {
    // SAFETY: no data is given, and the query writes one number.
    run(|| unsafe {
        buffer(GL_ARRAY_BUFFER, &[0u8; 12], GL_STATIC_DRAW);
        glBufferData(GL_ARRAY_BUFFER, isize::MAX, null(), GL_STATIC_DRAW);
        assert_error(GL_OUT_OF_MEMORY);
        glBufferSubData(GL_ARRAY_BUFFER, isize::MAX, isize::MAX, null());
        assert_error(GL_INVALID_VALUE);
        let mut size = 0;
        glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &mut size);
        assert_eq!(size, 12);
    });
}

#[test]
fn new_buffers_and_textures_never_show_old_memory() {
    // SAFETY: the data is absent or of the size given, and each call deletes one name.
    run(|| unsafe {
        const TEXELS: usize = 64 * 64;
        for _ in 0..4 {
            let old = (
                buffer(GL_ARRAY_BUFFER, &[WHITE; TEXELS], GL_STATIC_DRAW),
                texture_2d(64, 64, &[WHITE; TEXELS], GL_NEAREST),
            );
            glFinish();
            glDeleteBuffers(1, &old.0);
            glDeleteTextures(1, &old.1);
            glFinish();
            let mut contents = [[RED; TEXELS]; 2];
            glBindBuffer(GL_ARRAY_BUFFER, old.0);
            glBufferData(GL_ARRAY_BUFFER, 4 * TEXELS as isize, null(), GL_STATIC_DRAW);
            glGetBufferSubData(GL_ARRAY_BUFFER, 0, 4 * TEXELS as isize, contents[0].as_mut_ptr().cast());
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8 as i32, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, null());
            glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, contents[1].as_mut_ptr().cast());
            assert!(contents.as_flattened().iter().all(|&texel| texel == CLEAR));
        }
    });
}

#[test]
fn a_buffer_may_be_deleted_while_it_is_mapped_or_drawn_from() {
    // SAFETY: the draws stay within the buffer, and the mapping is never touched.
    run(|| unsafe {
        let corners = buffer(GL_ARRAY_BUFFER, &square(-1.0, -1.0, 2.0).repeat(100), GL_STATIC_DRAW);
        glVertexPointer(2, GL_FLOAT, 0, null());
        glEnableClientState(GL_VERTEX_ARRAY);
        glDrawArrays(GL_QUADS, 0, 400);
        assert!(!glMapBuffer(GL_ARRAY_BUFFER, GL_READ_WRITE).is_null());
        glDrawArrays(GL_QUADS, 0, 400);
        glDeleteBuffers(1, &corners);
        // The array is left with an offset and no buffer, which is no address to read.
        glDrawArrays(GL_QUADS, 0, 400);
        glGetError();
        assert_all(WHITE);
    });
}

#[test]
fn calls_without_a_context_do_nothing() {
    Test::new().run_with_pbuffer(|pbuffer| {
        clear_to(GREEN);
        eglReleaseThread();
        clear_to(RED);
        draw_quad();
        assert_eq!((glGenLists(1), generate(glGenTextures), glGetError()), (0, 0, GL_NO_ERROR));
        eglBindAPI(EGL_OPENGL_API);
        pbuffer.make_current().unwrap();
        assert_all(GREEN);
    });
}
