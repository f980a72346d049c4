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
