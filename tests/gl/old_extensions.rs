//! The small extensions of old drivers.

use std::ffi::c_void;
use std::mem::transmute;

use arbvk_tests::*;

use crate::images::*;

const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

fn draw_corners() {
    glDrawArrays(GL_QUADS, 0, 4);
}

#[test]
fn an_apple_vertex_array_needs_no_generated_name() {
    run(|| {
        glBindVertexArrayAPPLE(77);
        glEnableClientState(GL_VERTEX_ARRAY);
        // SAFETY: the array outlives its use.
        unsafe { glVertexPointer(2, GL_FLOAT, 0, pointer(&CORNERS)) };
        glBindVertexArrayAPPLE(0);
        assert_eq!((glIsEnabled(GL_VERTEX_ARRAY), glIsVertexArrayAPPLE(77)), (GL_FALSE, GL_TRUE));
        glBindVertexArrayAPPLE(77);
        draw_corners();
        assert_all(WHITE);
    });
}

#[test]
fn a_range_that_is_flushed_apple_fashion_is_drawn() {
    run(|| {
        buffer(GL_ARRAY_BUFFER, &[[0.0f32; 2]; 8], GL_STATIC_DRAW);
        glBufferParameteriAPPLE(GL_ARRAY_BUFFER, GL_BUFFER_FLUSHING_UNMAP_APPLE, 0);
        glFlushMappedBufferRangeAPPLE(GL_ARRAY_BUFFER, 0, 4);
        assert_error(GL_INVALID_OPERATION);
        glEnableClientState(GL_VERTEX_ARRAY);
        let mut flushes = -1;
        // SAFETY: the buffer has eight corners, and the query gives one integer.
        unsafe {
            glVertexPointer(2, GL_FLOAT, 0, 32 as *const c_void);
            draw_corners();
            glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY).cast::<[[f32; 2]; 4]>().add(1).write(CORNERS);
            glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_FLUSHING_UNMAP_APPLE, &mut flushes);
        }
        glFlushMappedBufferRangeAPPLE(GL_ARRAY_BUFFER, 32, 33);
        assert_error(GL_INVALID_VALUE);
        glFlushMappedBufferRangeAPPLE(GL_ARRAY_BUFFER, 32, 32);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        draw_corners();
        assert_all(WHITE);
        assert_eq!(flushes, 0);
    });
}

#[test]
fn a_light_map_is_applied_as_glquake_does_it() {
    const TEXTURE0_SGIS: u32 = 0x835e;
    run(|| {
        // SAFETY: these are the commands' signatures.
        let (select, coordinates) = unsafe {
            (
                transmute::<Handle, extern "C" fn(u32)>(proc_address("glSelectTextureSGIS")),
                transmute::<Handle, extern "C" fn(u32, f32, f32)>(proc_address("glMTexCoord2fSGIS")),
            )
        };
        for (unit, texels, s) in [(TEXTURE0_SGIS, [YELLOW, BLUE], 0.25), (TEXTURE0_SGIS + 1, [RED, GREEN], 0.75)] {
            select(unit);
            texture_2d(2, 1, &texels, GL_NEAREST);
            glEnable(GL_TEXTURE_2D);
            coordinates(unit, s, 0.0);
        }
        glRectf(-1.0, -1.0, 1.0, 1.0);
        assert_all(GREEN);
        select(GL_TEXTURE0);
        assert_error(GL_INVALID_ENUM);
    });
}

#[test]
fn free_memory_falls_by_what_a_texture_takes() {
    run(|| {
        let free = || get_integer(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX);
        let before = free();
        assert!(0 < before && before <= get_integer(GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX));
        fill_level(GL_TEXTURE_2D, 0, GL_RGBA8, 1024, RED);
        assert!(before - free() >= 4096);
        assert_eq!(get_integers(GL_TEXTURE_FREE_MEMORY_ATI), [free(), free(), 0, 0]);
    });
}

#[test]
fn depth_bounds_test_what_the_buffer_already_holds() {
    run(|| {
        glDepthBoundsEXT(0.6, 0.4);
        assert_error(GL_INVALID_VALUE);
        assert_eq!(advertises("GL_EXT_depth_bounds_test"), device_has("depth_bounds"));
        glEnable(GL_SCISSOR_TEST);
        for (x, depth) in [(0, 0.2), (20, 0.5), (40, 0.8)] {
            glScissor(x, 0, SIZE, SIZE);
            glClearDepth(depth);
            glClear(GL_DEPTH_BUFFER_BIT);
        }
        glDisable(GL_SCISSOR_TEST);
        glEnable(GL_DEPTH_BOUNDS_TEST_EXT);
        glDepthBoundsEXT(0.4, 0.6);
        draw_quad();
        glDepthBoundsEXT(0.7, 2.0);
        glColor3f(1.0, 0.0, 0.0);
        draw_quad();
        assert_eq!(get_floats(GL_DEPTH_BOUNDS_EXT), [0.7, 1.0]);
        let expected = if device_has("depth_bounds") { [CLEAR, WHITE, RED] } else { [RED; 3] };
        (0..).zip(expected).for_each(|(band, color)| assert_rect(20 * band, 0, 20, SIZE, color));
    });
}

#[test]
fn a_bump_map_moves_the_coordinates_of_its_target() {
    run(|| {
        bind_new(GL_TEXTURE_2D);
        let (offsets, matrix) = ([127i8, 0], [0.0f32, 0.0, 0.5, 0.0]);
        // SAFETY: a texel has two offsets, and the matrix four numbers.
        unsafe {
            glTexImage2D(GL_TEXTURE_2D, 0, GL_DU8DV8_ATI as i32, 1, 1, 0, GL_DUDV_ATI, GL_BYTE, pointer(&offsets));
            glTexBumpParameterfvATI(GL_BUMP_ROT_MATRIX_ATI, matrix.as_ptr());
        }
        glEnable(GL_TEXTURE_2D);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE as i32);
        glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_BUMP_ENVMAP_ATI as i32);
        glTexEnvi(GL_TEXTURE_ENV, GL_BUMP_TARGET_ATI, GL_TEXTURE1 as i32);
        glActiveTexture(GL_TEXTURE1);
        texture_2d(2, 2, &QUARTERS, GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE as i32);
        glMultiTexCoord2f(GL_TEXTURE1, 0.25, 0.25);
        glRectf(-1.0, -1.0, 1.0, 1.0);
        assert_all(BLUE);
        glActiveTexture(GL_TEXTURE0);
        // SAFETY: the matrix has four numbers.
        unsafe { glTexBumpParameterfvATI(GL_BUMP_ROT_MATRIX_ATI, [0.5, 9.0, 0.0, 9.0].as_ptr()) };
        glRectf(-1.0, -1.0, 1.0, 1.0);
        assert_all(GREEN);
    });
}

#[test]
fn a_depth_texture_works_beside_a_stencil_renderbuffer() {
    run(|| {
        let color = bind_new(GL_TEXTURE_2D);
        fill_level(GL_TEXTURE_2D, 0, GL_RGBA8, SIZE, BLACK);
        render_to(color, 0);
        let (depth, format) = (bind_new(GL_TEXTURE_2D), GL_DEPTH_COMPONENT24 as i32);
        // SAFETY: no texels are given.
        unsafe {
            glTexImage2D(GL_TEXTURE_2D, 0, format, SIZE, SIZE, 0, GL_DEPTH_COMPONENT, GL_FLOAT, std::ptr::null())
        };
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
        let stencil = generate(glGenRenderbuffers);
        glBindRenderbuffer(GL_RENDERBUFFER, stencil);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_STENCIL_INDEX8, SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, stencil);
        assert_eq!(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
        glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_STENCIL_TEST);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        glRectf(-1.0, -1.0, 0.0, 1.0);
        // The stencil values stay with the renderbuffer, and the depths with the texture.
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, 0, 0);
        glStencilFunc(GL_EQUAL, 0, 0xff);
        glColor3f(0.0, 1.0, 0.0);
        draw_quad();
        assert_quarters(0, 0, SIZE, [WHITE, GREEN, WHITE, GREEN]);
        glDisable(GL_STENCIL_TEST);
        glColor3f(1.0, 1.0, 1.0);
        draw_at(GL_TEXTURE_2D, [0.25, 0.5, 0.0]);
        assert_all([128, 128, 128, 255]);
    });
}

#[test]
fn two_stencil_renderbuffers_take_turns_beside_one_depth_texture() {
    run(|| {
        let [color, depth] =
            [(GL_RGBA8, GL_RGBA), (GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT)].map(|(internal, format)| {
                let texture = bind_new(GL_TEXTURE_2D);
                // SAFETY: no texels are given.
                unsafe {
                    glTexImage2D(GL_TEXTURE_2D, 0, internal as i32, SIZE, SIZE, 0, format, GL_FLOAT, std::ptr::null())
                };
                texture
            });
        let framebuffers = [(1, GL_STENCIL_INDEX8), (2, GL_DEPTH24_STENCIL8)].map(|(value, format)| {
            let framebuffer = render_to(color, 0);
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
            glNamedRenderbufferStorageEXT(value, format, SIZE, SIZE);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, value);
            glClearStencil(value as i32);
            glClear(GL_STENCIL_BUFFER_BIT);
            (value as i32, framebuffer)
        });
        glEnable(GL_STENCIL_TEST);
        for (value, framebuffer) in framebuffers {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            clear_to(BLACK);
            glStencilFunc(GL_EQUAL, value, 0xff);
            draw_quad();
            assert_all(WHITE);
        }
    });
}
