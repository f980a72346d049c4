//! Pixel rectangles, bitmaps, pixel buffers and the accumulation buffer.

use std::ptr::{null, null_mut, without_provenance};

use arbvk_tests::*;

use crate::images::*;

fn draw_quarters() {
    // SAFETY: the pointer covers the image.
    unsafe { glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&QUARTERS)) };
}

/// Draws a row of eight bits, and moves past it.
fn draw_glyph(bits: u8) {
    // SAFETY: the bitmap is one byte.
    unsafe { glBitmap(8, 1, 0.0, 0.0, 8.0, 0.0, &bits) };
}

#[test]
fn zoom_scales_and_flips() {
    run(|| {
        glWindowPos2i(8, 24);
        glPixelZoom(8.0, -8.0);
        draw_quarters();
        assert_quarters(8, 8, 16, [BLUE, WHITE, RED, GREEN]);
        assert_pixel(7, 8, CLEAR);
    });
}

#[test]
fn small_rectangles_share_a_draw_and_outlast_their_atlas() {
    // SAFETY: the pointer covers the image.
    run(|| unsafe {
        let draw_row = |side: i32, length: i32| {
            glPixelZoom(1.0 / side as f32, 1.0 / side as f32);
            for x in 0..length {
                glWindowPos2i(x, 0);
                let pixels = vec![QUARTERS[x as usize % 3]; (side * side) as usize];
                glDrawPixels(side, side, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&pixels));
            }
        };
        assert_eq!(count("draws", || draw_row(2, 8)), 1);
        draw_row(128, SIZE);
        (0..SIZE).for_each(|x| assert_pixel(x, 0, QUARTERS[x as usize % 3]));
    });
}

#[test]
fn an_overlapping_copy_reads_before_it_writes() {
    run(|| {
        glPixelZoom(4.0, 4.0);
        draw_quarters();
        glPixelZoom(1.0, 1.0);
        glWindowPos2i(2, 2);
        assert_eq!(count("waits", || glCopyPixels(0, 0, 8, 8, GL_COLOR)), 0);
        assert_quarters(2, 2, 8, QUARTERS);
    });
}

#[test]
fn transfer_modes_apply_to_drawing_and_reading() {
    // SAFETY: the pointers cover the sizes given.
    run(|| unsafe {
        glPixelMapfv(GL_PIXEL_MAP_I_TO_G, 2, [0.0, 1.0].as_ptr());
        glPixelTransferi(GL_INDEX_OFFSET, 1);
        glDrawPixels(1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, pointer(&[0u8]));
        glPixelTransferf(GL_GREEN_SCALE, 0.5);
        glPixelTransferf(GL_RED_BIAS, 1.0);
        assert_pixel(0, 0, [255, 128, 0, 0]);
    });
}

#[test]
fn depth_and_stencil_are_drawn_copied_and_read() {
    // SAFETY: the pointer covers the image.
    run(|| unsafe {
        glStencilMask(0x0f);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_ALWAYS);
        glDrawPixels(1, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, pointer(&[0x4000_00a5u32]));
        glWindowPos2i(5, 5);
        glCopyPixels(0, 0, 1, 1, GL_DEPTH);
        glCopyPixels(0, 0, 1, 1, GL_STENCIL);
        assert!((read_value(GL_DEPTH_COMPONENT, 5, 5) - 0.25).abs() < 1e-6);
        assert_eq!(read_value(GL_STENCIL_INDEX, 5, 5), 5.0);
    });
}

#[test]
fn reading_touches_only_the_pixels_that_exist() {
    // SAFETY: there is room for two rows of eight bytes.
    run(|| unsafe {
        clear_to([1, 2, 3, 4]);
        let mut bytes = [9u8; 16];
        glReadPixels(-1, 0, 2, 2, GL_BGR, GL_UNSIGNED_BYTE, bytes.as_mut_ptr().cast());
        assert_eq!(bytes[..], [9, 9, 9, 3, 2, 1, 9, 9].repeat(2));
    });
}

#[test]
fn pixel_buffers_carry_pixels_and_refuse_overruns() {
    // SAFETY: the pointers are offsets into the bound buffer.
    run(|| unsafe {
        clear_to(GREEN);
        let name = buffer(GL_PIXEL_PACK_BUFFER, &[RED; 2], GL_STREAM_COPY);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, without_provenance::<u8>(4).cast_mut().cast());
        glReadPixels(0, 0, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, null_mut());
        assert_error(GL_INVALID_OPERATION);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA as i32, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, null());
        glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, without_provenance(usize::MAX - 1));
        assert_error(GL_INVALID_OPERATION);
        assert_eq!(texels(GL_TEXTURE_2D, 0), [RED, GREEN]);
    });
}

#[test]
fn reading_into_a_pixel_buffer_does_not_wait() {
    // SAFETY: the first pointer is an offset into the bound buffer, and the second has room for its contents.
    run(|| unsafe {
        buffer(GL_PIXEL_PACK_BUFFER, &[CLEAR; 2], GL_STREAM_READ);
        let waits = count("waits", || {
            for (color, width) in [(RED, 2), (GREEN, 1)] {
                clear_to(color);
                glReadPixels(0, 0, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, null_mut());
            }
            clear_to(BLUE);
        });
        let mut contents = [CLEAR; 2];
        glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, 8, contents.as_mut_ptr().cast());
        assert_eq!((waits, contents), (0, [GREEN, RED]));
    });
}

#[test]
fn a_list_keeps_the_pixels_as_they_were_unpacked() {
    // SAFETY: the pointer covers the skipped pixel and the image.
    run(|| unsafe {
        let mut pixels = [RED, GREEN];
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
        glNewList(1, GL_COMPILE);
        glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&pixels));
        glDrawPixels(-1, 1, GL_RGBA, GL_UNSIGNED_BYTE, null());
        glEndList();
        assert_error(GL_NO_ERROR);
        pixels.fill(BLUE);
        glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
        glCallList(1);
        assert_error(GL_INVALID_VALUE);
        assert_pixel(0, 0, GREEN);
    });
}

#[test]
fn a_line_of_text_is_one_draw() {
    run(|| {
        let text = |color: Rgba| {
            glColor3ub(color[0], color[1], color[2]);
            glWindowPos2i(0, 3);
            [0xf0, 0x0f, 0xff, 0x00, 0xf0].into_iter().for_each(draw_glyph);
        };
        assert_eq!(count("passes", || text(RED)), 1);
        assert_eq!(count("draws", || text(GREEN)), 1);
        for (x, width, color) in [(0, 4, GREEN), (4, 8, CLEAR), (12, 12, GREEN), (24, 8, CLEAR), (32, 4, GREEN)] {
            assert_rect(x, 3, width, 1, color);
        }
        assert_eq!(get_floats::<2>(GL_CURRENT_RASTER_POSITION), [40.0, 3.0]);
    });
}

#[test]
fn the_polygon_stipple_follows_the_pixel_store_modes() {
    // SAFETY: a stipple is 128 bytes.
    run(|| unsafe {
        let mut mask = [0x01u8; 128];
        glPixelStorei(GL_UNPACK_LSB_FIRST, 1);
        glPolygonStipple(mask.as_ptr());
        glGetPolygonStipple(mask.as_mut_ptr());
        assert_eq!(mask, [0x80; 128]);
    });
}

#[test]
fn the_accumulation_buffer_averages_frames() {
    Test::with_format(Format { accum_bits: 16, ..Format::new(SIZE, SIZE) }).run_in_window(|_| {
        glClearAccum(0.0, 0.0, 0.125, 0.0);
        glClear(GL_ACCUM_BUFFER_BIT);
        for color in [RED, GREEN] {
            clear_to(color);
            glAccum(GL_ACCUM, 0.25);
        }
        glAccum(GL_MULT, 2.0);
        glColorMask(1, 0, 1, 1);
        glAccum(GL_RETURN, 1.0);
        assert_all([128, 255, 64, 255]);
    });
}

#[test]
fn accumulation_is_signed_and_scissored_and_never_waits() {
    let format = Format { accum_bits: 16, alpha_bits: 0, ..Format::new(SIZE, SIZE) };
    Test::with_format(format).run_in_window(|_| {
        let waits = count("waits", || {
            clear_to([200, 100, 0, 0]);
            glAccum(GL_LOAD, -0.25);
            (0..8).for_each(|_| glAccum(GL_ACCUM, -1.0 / 32.0));
            glAccum(GL_MULT, -1.0);
            glEnable(GL_SCISSOR_TEST);
            glScissor(0, 0, SIZE / 2, SIZE);
            glAccum(GL_ADD, -0.25);
            glScissor(0, 0, SIZE, SIZE / 2);
            glClearAccum(0.0, 0.0, 1.0, 0.0);
            glClear(GL_ACCUM_BUFFER_BIT);
            glDisable(GL_SCISSOR_TEST);
            glAccum(GL_RETURN, 2.0);
            glRectf(0.0, -1.0, 1.0, 0.0);
        });
        assert_quarters(0, 0, SIZE, [BLUE, WHITE, [72, 0, 0, 255], [200, 100, 0, 255]]);
        assert_eq!(waits, 0);
    });
}

#[test]
fn transfer_treats_large_images_as_small_ones() {
    // SAFETY: the pointers cover the map and the image.
    run(|| unsafe {
        let image: Vec<[u8; 3]> = (0..SIZE * SIZE).map(|at| [at as u8, (at / 3) as u8, (at * 7) as u8]).collect();
        glPixelTransferf(GL_RED_SCALE, 1.5);
        glPixelTransferf(GL_BLUE_BIAS, -0.25);
        glPixelTransferf(GL_ALPHA_SCALE, 0.5);
        (GL_PIXEL_MAP_R_TO_R..=GL_PIXEL_MAP_A_TO_A).for_each(|map| glPixelMapfv(map, 3, [1.0, 0.2, 0.6].as_ptr()));
        for maps in [0, 1] {
            glPixelTransferi(GL_MAP_COLOR, maps);
            glTexImage2D(GL_TEXTURE_2D, 0, 4, SIZE, SIZE, 0, GL_BGR, GL_UNSIGNED_BYTE, pointer(&image));
            let whole = texels(GL_TEXTURE_2D, 0);
            for (y, row) in (0..).zip(image.chunks(SIZE as usize)) {
                glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, SIZE, 1, GL_BGR, GL_UNSIGNED_BYTE, pointer(row));
            }
            assert_eq!(whole[20], [[210, 6, 0, 128], [153, 255, 255, 51]][maps as usize]);
            assert!(whole == texels(GL_TEXTURE_2D, 0));
        }
    });
}

#[test]
fn a_plain_copy_is_scissored_may_overlap_and_needs_no_draw() {
    run(|| {
        clear_to(BLACK);
        glEnable(GL_SCISSOR_TEST);
        for (x, colour) in [(0, RED), (4, GREEN)] {
            glScissor(x, 0, 4, 4);
            clear_to(colour);
        }
        glScissor(0, 0, 10, SIZE);
        glWindowPos2i(4, 0);
        glCopyPixels(0, 0, 8, 4, GL_COLOR);
        assert_eq!([0, 4, 8, 10].map(|x| read_pixel(x, 0)), [RED, RED, GREEN, BLACK]);
        glWindowPos2i(-6, 20);
        assert_eq!(count("draws", || glCopyPixels(0, 0, 10, 4, GL_COLOR)), 0);
        assert_eq!([1, 2, 4].map(|x| read_pixel(x, 20)), [RED, GREEN, BLACK]);
    });
}

#[test]
fn lighting_decides_the_colour_sum_unless_a_vertex_shader_is_active() {
    run(|| {
        let shader = link(&[(GL_VERTEX_SHADER, "void main() { gl_Position = gl_Vertex; }")]).unwrap();
        glColor3f(1.0, 0.0, 0.0);
        glSecondaryColor3f(0.0, 1.0, 0.0);
        for case in 0..16 {
            let [lighting, separate, sum, shaded] = [0, 1, 2, 3].map(|bit| case >> bit & 1 == 1);
            for (switch, is_on) in [(GL_LIGHTING, lighting), (GL_COLOR_SUM, sum)] {
                if is_on { glEnable(switch) } else { glDisable(switch) }
            }
            let control = if separate { GL_SEPARATE_SPECULAR_COLOR } else { GL_SINGLE_COLOR };
            glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL, control as i32);
            glUseProgram(if shaded { shader } else { 0 });
            glWindowPos2i(0, 0);
            draw_glyph(0xff);
            draw_quarters();
            let expected = if sum || (lighting && !shaded) { YELLOW } else { RED };
            assert_eq!([0, 8].map(|x| read_pixel(x, 0)), [expected; 2], "case {case:04b}");
        }
    });
}
