//! Colour-index mode. Each expected index is worked out from OpenGL 2.1.

use std::ptr::null_mut;

use arbvk_tests::*;

use crate::glx::{choose, x_error};

const INDEXED: Format = Format { is_indexed: true, alpha_bits: 0, ..Format::new(SIZE, SIZE) };

fn run_indexed(body: impl FnOnce()) {
    Test::with_format(INDEXED).run_in_window(|_| body());
}

fn index_at(x: i32, y: i32) -> u32 {
    let mut index = u32::MAX;
    // SAFETY: one index goes to a local.
    unsafe { glReadPixels(x, y, 1, 1, GL_COLOR_INDEX, GL_UNSIGNED_INT, (&raw mut index).cast()) };
    index
}

fn clear_to_index(index: f32) {
    glClearIndex(index);
    glClear(GL_COLOR_BUFFER_BIT);
}

/// What a quad with this index leaves in the buffer.
fn drawn(index: f32) -> u32 {
    glIndexf(index);
    draw_quad();
    index_at(9, 9)
}

#[test]
fn indices_are_rounded_masked_and_interpolated() {
    run_indexed(|| {
        assert_eq!([GL_INDEX_MODE, GL_RGBA_MODE, GL_INDEX_BITS, GL_RED_BITS].map(get_integer), [1, 0, 8, 0]);
        clear_to_index(259.0);
        assert_eq!(index_at(0, 0), 3);
        // None of this applies to an index.
        texture_2d(1, 1, &[CLEAR], GL_NEAREST);
        [GL_TEXTURE_2D, GL_BLEND, GL_ALPHA_TEST, GL_COLOR_LOGIC_OP].into_iter().for_each(glEnable);
        glBlendFunc(GL_ZERO, GL_ONE);
        glAlphaFunc(GL_NEVER, 0.0);
        glLogicOp(GL_CLEAR);
        glColorMask(0, 0, 0, 0);
        assert_eq!([7.0, 7.75, 255.0, 300.0, -1.0].map(drawn), [7, 8, 255, 44, 255]);

        let (corners, indices) = ([-1f32, -1.0, 1.0, -1.0, 1.0, 1.0, -1.0, 1.0], [0u8, 128, 128, 0]);
        // SAFETY: both arrays have four vertices.
        let ramp = list(|| unsafe {
            glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast());
            glIndexPointer(GL_UNSIGNED_BYTE, 0, indices.as_ptr().cast());
            [GL_VERTEX_ARRAY, GL_INDEX_ARRAY].into_iter().for_each(glEnableClientState);
            glDrawArrays(GL_QUADS, 0, 4);
        });
        for draw in [&(|| glDrawArrays(GL_QUADS, 0, 4)) as &dyn Fn(), &|| glCallList(ramp), &|| glCallList(ramp)] {
            clear_to_index(0.0);
            draw();
            assert_eq!([0, 20, 63].map(|x| index_at(x, 5)), [1, 41, 127]);
        }
    });
}

#[test]
fn the_mask_and_logic_operations_work_on_single_bits() {
    run_indexed(|| {
        clear_to_index(0b1010_1010u8.into());
        glIndexMask(0b0000_1111);
        assert_eq!(drawn(0b0101_0110u8.into()), 0b1010_0110);
        glIndexMask(0b0011_0000);
        glEnable(GL_SCISSOR_TEST);
        glScissor(4, 4, 8, 8);
        clear_to_index(0b0101_0101u8.into());
        glDisable(GL_SCISSOR_TEST);
        assert_eq!([index_at(9, 9), index_at(3, 9)], [0b1001_0110, 0b1010_0110]);
        glEnable(GL_INDEX_LOGIC_OP);
        glLogicOp(GL_XOR);
        assert_eq!(drawn(255.0), 0b1010_0110);
        // The second quad must see the first.
        draw_quad();
        assert_eq!(drawn(255.0), 0b1010_0110);
        glIndexMask(0);
        assert_eq!(drawn(255.0), 0b1010_0110);
        glIndexMask(u32::MAX);
        assert_eq!(drawn(0b1000_0001u8.into()), 0b0010_0111);
    });
}

#[test]
fn lighting_runs_through_the_ramp_of_the_material() {
    // SAFETY: each array has as many values as its parameter.
    run_indexed(|| unsafe {
        glEnable(GL_LIGHTING);
        glEnable(GL_LIGHT0);
        glMaterialiv(GL_FRONT, GL_COLOR_INDEXES, [10, 110, 210].as_ptr());
        glMaterialiv(GL_BACK, GL_COLOR_INDEXES, [5, 6, 7].as_ptr());
        // A diffuse intensity of 0.59, and none that is specular: 10 + 0.59 * 100.
        glLightfv(GL_LIGHT0, GL_DIFFUSE, [0.0, 1.0, 0.0, 1.0].as_ptr());
        glLightfv(GL_LIGHT0, GL_SPECULAR, [0.0; 4].as_ptr());
        assert_eq!(drawn(1.0), 69);
        // With a specular one of 0.3: 10 + 0.59 * 0.7 * 100 + 0.3 * 200.
        glLightfv(GL_LIGHT0, GL_SPECULAR, [1.0, 0.0, 0.0, 1.0].as_ptr());
        assert_eq!(drawn(1.0), 111);
        glRasterPos2f(0.0, 0.0);
        assert!((get_float(GL_CURRENT_RASTER_INDEX) - 111.3).abs() < 0.01);
        glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1);
        glFrontFace(GL_CW);
        assert_eq!(drawn(1.0), 5);

        glFrontFace(GL_CCW);
        glDisable(GL_LIGHT0);
        glBegin(GL_QUADS);
        for (x, y, ambient) in [(-1.0, -1.0, 0), (1.0, -1.0, 128), (1.0, 1.0, 128), (-1.0, 1.0, 0)] {
            glMaterialiv(GL_FRONT, GL_COLOR_INDEXES, [ambient, 200, 200].as_ptr());
            glVertex2f(x, y);
        }
        glEnd();
        assert_eq!(index_at(20, 5), 41);
    });
}

#[test]
fn fog_adds_to_the_index_and_coverage_replaces_its_low_bits() {
    run_indexed(|| {
        glEnable(GL_FOG);
        glFogi(GL_FOG_MODE, GL_LINEAR as i32);
        glFogf(GL_FOG_INDEX, 40.0);
        glTranslatef(0.0, 0.0, -0.25);
        assert_eq!(drawn(100.0), 110);
        glDisable(GL_FOG);

        glEnable(GL_LINE_SMOOTH);
        glLineWidth(2.5);
        glIndexi(0x33);
        glBegin(GL_LINES);
        glVertex2f(-1.0, 0.0);
        glVertex2f(1.0, 0.0);
        glEnd();
        // The rows beside the centre are covered whole, and the next by a quarter.
        assert_eq!([32, 33, 34].map(|y| index_at(20, y)), [0x3f, 0x34, 110]);
    });
}

#[test]
fn pixel_rectangles_and_feedback_carry_indices() {
    // SAFETY: each array is as large as is said.
    run_indexed(|| unsafe {
        clear_to_index(0.0);
        glIndexi(77);
        glWindowPos2i(0, 0);
        glBitmap(1, 1, 0.0, 0.0, 1.0, 0.0, [0x80].as_ptr());
        glPixelTransferi(GL_INDEX_SHIFT, 1);
        glPixelTransferi(GL_INDEX_OFFSET, 1);
        glDrawPixels(2, 1, GL_COLOR_INDEX, GL_UNSIGNED_SHORT, [1u16, 200].as_ptr().cast());
        glPixelTransferi(GL_INDEX_SHIFT, 0);
        assert_eq!([0, 1, 2].map(|x| index_at(x, 0)), [78, 4, 146]);

        glPixelTransferi(GL_INDEX_OFFSET, 0);
        glPixelMapuiv(GL_PIXEL_MAP_I_TO_I, 4, [10, 11, 12, 13].as_ptr());
        glPixelTransferi(GL_MAP_COLOR, 1);
        glWindowPos2i(0, 1);
        glCopyPixels(0, 0, 3, 1, GL_COLOR);
        glPixelTransferi(GL_MAP_COLOR, 0);
        assert_eq!([0, 1, 2].map(|x| index_at(x, 1)), [11, 13, 11]);
        glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, RED.as_ptr().cast());
        assert_error(GL_INVALID_OPERATION);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, [0u8; 4].as_mut_ptr().cast());
        assert_error(GL_INVALID_OPERATION);

        let mut record = [0.0; 8];
        glFeedbackBuffer(8, GL_3D_COLOR, record.as_mut_ptr());
        glRenderMode(GL_FEEDBACK);
        glBegin(GL_POINTS);
        glVertex2f(0.0, 0.0);
        glEnd();
        assert_eq!((glRenderMode(GL_RENDER), record[4]), (5, 77.0));
    });
}

#[test]
fn an_index_is_shown_as_the_pixel_that_selects_its_colormap_entry() {
    let servers: [(&[&str], _, _); 2] = [
        (&["-screen", "0", "640x480x24"], x11::DirectColor, 0x2a2a2a),
        (&["-screen", "0", "640x480x8"], x11::PseudoColor, 0x2a),
    ];
    for (server, class, pixel) in servers {
        // SAFETY: the handles are alive.
        Test::with_format(Format { width: 61, ..INDEXED }).on_server(server).run_in_window(|window| unsafe {
            clear_to_index(1.0);
            glIndexi(0x2a);
            glRectf(-1.0, 0.0, 1.0, 1.0);
            (0..5).for_each(|_| window.swap());
            glFinish();
            let image = (xlib().XGetImage)(window.display, window.id, 60, 0, 1, 1, !0, x11::ZPixmap);
            assert_eq!((window.visual.class, (xlib().XGetPixel)(image, 0, 0) & 0xffffff), (class, pixel));
            clear_to_index(9.0);
            glReadBuffer(GL_FRONT);
            assert_eq!([index_at(60, 0), index_at(60, SIZE - 1)], [1, 0x2a]);
        });
    }
}

#[test]
fn the_two_colour_modes_do_not_mix() {
    // SAFETY: the handles are alive.
    Test::new().run_in_window(|window| unsafe {
        let (display, config) = (window.display, choose(window, &[GLX_RENDER_TYPE, GLX_COLOR_INDEX_BIT])[0]);
        assert!(!choose(window, &[GLX_RENDER_TYPE, GLX_DONT_CARE]).contains(&config));
        let create = |render_type| glXCreateNewContext(display, config, render_type, null_mut(), 1);
        assert_eq!(x_error(window, || _ = create(GLX_RGBA_TYPE)), x11::BadMatch.into());
        let context = create(GLX_COLOR_INDEX_TYPE);
        assert_eq!(x_error(window, || _ = glXMakeCurrent(display, window.id, context)), x11::BadMatch.into());
    });
}
