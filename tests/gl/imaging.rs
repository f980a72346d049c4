//! ARB_imaging, and the palettes of textures, which are colour tables too.

use arbvk_tests::*;

use crate::images::*;

fn color_table(target: u32, internal: u32, entries: &[Rgba]) {
    // SAFETY: the width is that of the entries.
    unsafe { glColorTable(target, internal, entries.len() as i32, GL_RGBA, GL_UNSIGNED_BYTE, pointer(entries)) };
}

/// Draws one row at the lower left corner.
fn draw_row(row: &[Rgba]) {
    glWindowPos2i(0, 0);
    // SAFETY: the width is that of the row.
    unsafe { glDrawPixels(row.len() as i32, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(row)) };
}

#[track_caller]
fn assert_row(expected: &[Rgba]) {
    (0..).zip(expected).for_each(|(x, &color)| assert_pixel(x, 0, color));
}

fn reds<const N: usize>(values: [u8; N]) -> [Rgba; N] {
    values.map(|red| [red, 0, 0, 255])
}

#[test]
fn a_colour_table_replaces_the_components_that_it_has() {
    run(|| {
        color_table(GL_COLOR_TABLE, GL_RGB, &[[255, 10, 20, 0], [0, 30, 40, 0]]);
        glEnable(GL_COLOR_TABLE);
        draw_row(&[RED, GREEN]);
        bind_new(GL_TEXTURE_2D);
        fill_level(GL_TEXTURE_2D, 0, GL_RGBA8, 1, BLUE);
        glDisable(GL_COLOR_TABLE);
        assert_row(&[[0, 10, 20, 255], [255, 30, 20, 255]]);
        assert_eq!(texels(GL_TEXTURE_2D, 0), [[255, 10, 40, 255]]);
    });
}

#[test]
fn convolution_shrinks_an_image_or_extends_its_edge() {
    run(|| {
        let weights = [0.25f32, 0.25, 0.5];
        // SAFETY: there are three weights.
        unsafe {
            glConvolutionFilter2D(GL_CONVOLUTION_2D, GL_LUMINANCE, 3, 1, GL_LUMINANCE, GL_FLOAT, pointer(&weights))
        };
        let convolve = |border: u32, expected| {
            clear_to(BLACK);
            glConvolutionParameteri(GL_CONVOLUTION_2D, GL_CONVOLUTION_BORDER_MODE, border as i32);
            glEnable(GL_CONVOLUTION_2D);
            draw_row(&reds([40, 80, 160, 200]));
            glDisable(GL_CONVOLUTION_2D);
            assert_row(&reds(expected));
        };
        convolve(GL_REDUCE, [110, 160, 0, 0]);
        convolve(GL_CONSTANT_BORDER, [50, 110, 160, 90]);
        convolve(GL_REPLICATE_BORDER, [60, 110, 160, 190]);
    });
}

#[test]
fn a_separable_filter_shrinks_a_texture_and_what_is_read() {
    run(|| {
        let (row, column, format) = ([0.5f32, 0.5], [0.25f32, 0.75], GL_LUMINANCE);
        // SAFETY: there are two weights each way.
        unsafe {
            glSeparableFilter2D(GL_SEPARABLE_2D, format, 2, 2, format, GL_FLOAT, pointer(&row), pointer(&column))
        };
        clear_to(BLACK);
        draw_row(&reds([40, 120, 200]));
        glEnable(GL_SEPARABLE_2D);
        glPixelTransferf(GL_POST_CONVOLUTION_RED_SCALE, 2.0);
        texture_2d(3, 2, &reds([0, 40, 80, 80, 40, 120]), GL_NEAREST);
        assert_eq!(level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), 2);
        let (filtered, mut read) = (texels(GL_TEXTURE_2D, 0), [WHITE; 3]);
        // SAFETY: the filter leaves two of the six pixels.
        unsafe { glReadPixels(0, 0, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE, read.as_mut_ptr().cast()) };
        glDisable(GL_SEPARABLE_2D);
        assert_eq!(filtered, reds([100, 150]));
        assert_eq!((&read[..2], read[2]), (&reds([40, 80])[..], WHITE));
    });
}

#[test]
fn a_list_keeps_its_table_and_a_copy_passes_through_it() {
    run(|| {
        let inverts = list(|| color_table(GL_POST_COLOR_MATRIX_COLOR_TABLE, GL_LUMINANCE, &[WHITE, BLACK]));
        clear_to(RED);
        glCallList(inverts);
        glEnable(GL_POST_COLOR_MATRIX_COLOR_TABLE);
        glWindowPos2i(1, 0);
        glCopyPixels(0, 0, 1, 1, GL_COLOR);
        glDisable(GL_POST_COLOR_MATRIX_COLOR_TABLE);
        assert_row(&[RED, [0, 255, 255, 255], RED]);
    });
}

#[test]
fn a_table_that_is_refused_changes_nothing() {
    run(|| {
        let width_of = |target| {
            let mut width = -1;
            // SAFETY: a width is one integer.
            unsafe { glGetColorTableParameteriv(target, GL_COLOR_TABLE_WIDTH, &mut width) };
            width
        };
        color_table(GL_COLOR_TABLE, GL_RGB, &[RED; 2]);
        let too_many = vec![RED; 1 << 17];
        for (internal, entries, error) in [
            (GL_RGB, &[RED; 3][..], GL_INVALID_VALUE),
            (GL_DEPTH_COMPONENT, &[RED; 4], GL_INVALID_ENUM),
            (GL_RGB, &too_many, GL_TABLE_TOO_LARGE),
        ] {
            color_table(GL_COLOR_TABLE, internal, entries);
            assert_error(error);
        }
        color_table(GL_PROXY_COLOR_TABLE, GL_RGB, &too_many);
        assert_eq!([GL_COLOR_TABLE, GL_PROXY_COLOR_TABLE].map(width_of), [2, 0]);
    });
}

#[test]
fn the_colour_matrix_applies_to_pixels_that_are_read() {
    run(|| {
        clear_to(RED);
        glMatrixMode(GL_COLOR);
        glRotatef(90.0, 0.0, 0.0, 1.0);
        glPixelTransferf(GL_POST_COLOR_MATRIX_BLUE_BIAS, 0.2);
        assert_pixel(0, 0, [0, 255, 51, 255]);
    });
}

#[test]
fn a_histogram_counts_and_a_sink_draws_nothing() {
    run(|| {
        clear_to(BLACK);
        glHistogram(GL_HISTOGRAM, 4, GL_RGB, GL_FALSE);
        glMinmax(GL_MINMAX, GL_RGB, GL_TRUE);
        glEnable(GL_HISTOGRAM);
        glEnable(GL_MINMAX);
        draw_row(&reds([20, 80, 90, 250]));
        glDisable(GL_HISTOGRAM);
        glDisable(GL_MINMAX);
        let (mut counts, mut extremes) = ([9u32; 4], [0u8; 2]);
        // SAFETY: there are four bins, and two extremes.
        unsafe {
            glGetHistogram(GL_HISTOGRAM, GL_TRUE, GL_RED, GL_UNSIGNED_INT, counts.as_mut_ptr().cast());
            glGetMinmax(GL_MINMAX, GL_TRUE, GL_RED, GL_UNSIGNED_BYTE, extremes.as_mut_ptr().cast());
        }
        assert_eq!((counts, extremes), ([1, 2, 0, 1], [20, 250]));
        assert_all(BLACK);
    });
}

/// Two by two texels with the indices 0 to 3.
fn bind_paletted() {
    bind_new(GL_TEXTURE_2D);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    let (format, indices) = (GL_COLOR_INDEX8_EXT as i32, [0u8, 1, 2, 3]);
    // SAFETY: there are four indices.
    unsafe { glTexImage2D(GL_TEXTURE_2D, 0, format, 2, 2, 0, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, pointer(&indices)) };
}

#[test]
fn a_texture_follows_its_own_palette_or_the_shared_one() {
    run(|| {
        bind_paletted();
        color_table(GL_TEXTURE_2D, GL_RGBA, &QUARTERS);
        color_table(GL_SHARED_TEXTURE_PALETTE_EXT, GL_RGB, &[WHITE, BLUE, GREEN, RED]);
        draw_texture();
        assert_quarters(0, 0, SIZE, QUARTERS);
        glEnable(GL_SHARED_TEXTURE_PALETTE_EXT);
        draw_texture();
        assert_quarters(0, 0, SIZE, [WHITE, BLUE, GREEN, RED]);
        // SAFETY: one entry and one index are given.
        unsafe {
            glColorSubTable(GL_SHARED_TEXTURE_PALETTE_EXT, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&YELLOW));
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, pointer(&[2u8]));
        }
        draw_texture();
        assert_quarters(0, 0, SIZE, [GREEN, BLUE, GREEN, YELLOW]);
    });
}

#[test]
fn new_indices_get_their_colours_inside_a_border() {
    run(|| {
        bind_new(GL_TEXTURE_2D);
        color_table(GL_TEXTURE_2D, GL_RGBA, &QUARTERS);
        let (internal, format, kind) = (GL_COLOR_INDEX8_EXT as i32, GL_COLOR_INDEX, GL_UNSIGNED_BYTE);
        // SAFETY: there is an index for every place.
        unsafe { glTexImage2D(GL_TEXTURE_2D, 0, internal, 4, 4, 1, format, kind, pointer(&[0u8; 16])) };
        // SAFETY: one index is given.
        let put =
            |x, y, index: u8| unsafe { glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, 1, 1, format, kind, pointer(&[index])) };
        draw_texture();
        put(1, 1, 3);
        draw_texture();
        assert_quarters(0, 0, SIZE, [RED, RED, RED, WHITE]);
        put(1, 0, 1);
        put(0, 1, 2);
        draw_texture();
        assert_quarters(0, 0, SIZE, QUARTERS);
        put(-1, 0, 2);
        set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        draw_at(GL_TEXTURE_2D, [-0.25, 0.25, 0.0]);
        assert_all(BLUE);
    });
}

#[test]
fn wide_indices_reach_every_entry_and_a_short_palette_ignores_high_bits() {
    run(|| {
        bind_new(GL_TEXTURE_2D);
        let (format, indices) = (GL_COLOR_INDEX16_EXT as i32, [0u16, 257, 514, 1024 + 771]);
        // SAFETY: there are four indices.
        unsafe {
            glTexImage2D(GL_TEXTURE_2D, 0, format, 2, 2, 0, GL_COLOR_INDEX, GL_UNSIGNED_SHORT, pointer(&indices))
        };
        color_table(GL_TEXTURE_2D, GL_RGBA, &Vec::from_iter((0..1024).map(|index| QUARTERS[index / 256])));
        draw_texture();
        assert_quarters(0, 0, SIZE, QUARTERS);
        assert_eq!(level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_INDEX_SIZE_EXT), 16);
        assert_eq!(texels(GL_TEXTURE_2D, 0), QUARTERS);
    });
}

#[test]
fn every_level_shares_the_palette_whose_format_the_environment_follows() {
    run(|| {
        bind_paletted();
        let format = GL_COLOR_INDEX8_EXT as i32;
        // SAFETY: there is one index.
        unsafe { glTexImage2D(GL_TEXTURE_2D, 1, format, 1, 1, 0, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, pointer(&[1u8])) };
        set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, 1.0);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE as i32);
        glColor4f(0.0, 0.0, 1.0, 0.2);
        for (internal, expected) in [(GL_LUMINANCE, [102, 102, 102, 51]), (GL_ALPHA, [0, 0, 255, 204])] {
            color_table(GL_TEXTURE_2D, internal, &[BLACK, [102, 0, 0, 204]]);
            draw_texture();
            assert_all(expected);
        }
    });
}

#[test]
fn colours_are_filtered_and_not_indices() {
    run(|| {
        bind_paletted();
        color_table(GL_TEXTURE_2D, GL_RGBA, &reds([200, 0, 0, 200]));
        set(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        draw_at(GL_TEXTURE_2D, [0.5, 0.5, 0.0]);
        assert_all([100, 0, 0, 255]);
    });
}

#[test]
fn a_new_palette_uploads_no_texels() {
    run(|| {
        bind_new(GL_TEXTURE_2D);
        let (format, indices) = (GL_COLOR_INDEX8_EXT as i32, vec![1u8; 512 * 512]);
        // SAFETY: there is an index for every place.
        unsafe {
            glTexImage2D(GL_TEXTURE_2D, 0, format, 512, 512, 0, GL_COLOR_INDEX, GL_UNSIGNED_BYTE, pointer(&indices))
        };
        let draw_with = |color| {
            color_table(GL_TEXTURE_2D, GL_RGBA, &[BLACK, color]);
            draw_texture();
        };
        draw_with(RED);
        assert!(count("staged_bytes", || draw_with(GREEN)) <= 4096);
        assert_all(GREEN);
    });
}
