//! Texture images, parameters and completeness.

use std::ptr::null;

use arbvk_tests::*;

use crate::images::*;

#[test]
fn base_formats_sample_and_read_back_as_specified() {
    run(|| {
        let cases = [
            (GL_ALPHA8, [255, 255, 255, 160], [0, 0, 0, 160]),
            (GL_LUMINANCE16, [40, 40, 40, 255], [40, 0, 0, 255]),
            (GL_LUMINANCE_ALPHA, [40, 40, 40, 160], [40, 0, 0, 160]),
            (GL_INTENSITY, [40; 4], [40, 0, 0, 255]),
            (3, [40, 80, 120, 255], [40, 80, 120, 255]),
            (GL_RG16F, [40, 80, 0, 255], [40, 80, 0, 255]),
            (GL_RGBA32F_ARB, [40, 80, 120, 160], [40, 80, 120, 160]),
            (GL_SRGB8_ALPHA8, [5, 20, 48, 160], [40, 80, 120, 160]),
        ];
        for (internal, sampled, read_back) in cases {
            bind_new(GL_TEXTURE_2D);
            fill_level(GL_TEXTURE_2D, 0, internal, 3, [40, 80, 120, 160]);
            draw_texture();
            assert_all(sampled);
            assert_eq!(texels(GL_TEXTURE_2D, 0), [read_back; 9], "{internal:#x}");
        }
    });
}

#[test]
fn a_texture_is_off_until_its_mipmaps_are_complete_in_any_order() {
    run(|| {
        glBindTexture(GL_TEXTURE_2D, 1);
        for (level, color) in [(2, BLUE), (0, RED)] {
            fill_level(GL_TEXTURE_2D, level, GL_RGBA, 4 >> level, color);
        }
        fill_level(GL_TEXTURE_2D, 1, GL_RGBA, 3, GREEN);
        draw_texture();
        assert_all(WHITE);
        fill_level(GL_TEXTURE_2D, 1, GL_RGBA, 2, GREEN);
        for (level, color) in [RED, GREEN, BLUE].into_iter().enumerate() {
            set(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, level as u32);
            draw_texture();
            assert_all(color);
        }
    });
}

#[test]
fn mipmaps_follow_the_base_level_in_every_kind_of_format() {
    // SAFETY: the pointer covers the image.
    run(|| unsafe {
        let stripes = [BLACK, WHITE].repeat(32);
        for internal in [GL_RGB8, GL_LUMINANCE, GL_RGB9_E5_EXT, GL_COMPRESSED_RGB_S3TC_DXT1_EXT] {
            bind_new(GL_TEXTURE_2D);
            fill_level(GL_TEXTURE_2D, 0, internal, 8, RED);
            set(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, 1);
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&stripes));
            let [[red, ..]] = texels(GL_TEXTURE_2D, 3)[..] else { panic!("level 3 is not one texel") };
            assert!(red.abs_diff(128) <= 6, "{internal:#x} gave {red}");
        }
    });
}

#[test]
fn gl_clamp_blends_in_half_of_the_border() {
    // SAFETY: the colour has four components.
    run(|| unsafe {
        texture_2d(2, 2, &[RED; 4], GL_LINEAR);
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, [0.0, 0.0, 1.0, 1.0].as_ptr());
        for (wrap, expected) in [(GL_CLAMP, [128, 0, 128, 255]), (GL_CLAMP_TO_EDGE, RED), (GL_CLAMP_TO_BORDER, BLUE)] {
            set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
            draw_at(GL_TEXTURE_2D, [3.0, 0.5, 0.0]);
            assert_all(expected);
        }
    });
}

#[test]
fn an_image_with_a_border_reads_back_whole() {
    // SAFETY: the pointers cover the images.
    run(|| unsafe {
        bind_new(GL_TEXTURE_1D);
        glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA as i32, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&QUARTERS));
        glTexSubImage1D(GL_TEXTURE_1D, 0, -1, 2, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&[BLACK, YELLOW]));
        assert_eq!(texels(GL_TEXTURE_1D, 0), [BLACK, YELLOW, BLUE, WHITE]);
        draw_at(GL_TEXTURE_1D, [0.1, 0.0, 0.0]);
        assert_all(YELLOW);
    });
}

#[test]
fn cube_faces_and_volume_slices_are_kept_apart() {
    // SAFETY: the pointer covers the image.
    run(|| unsafe {
        bind_new(GL_TEXTURE_CUBE_MAP);
        for face in (0..6).rev() {
            fill_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 2, QUARTERS[face as usize % 4]);
        }
        draw_at(GL_TEXTURE_CUBE_MAP, [0.0, 1.0, 0.0]);
        assert_all(BLUE);
        bind_new(GL_TEXTURE_3D);
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA as i32, 1, 1, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&QUARTERS));
        draw_at(GL_TEXTURE_3D, [0.5, 0.5, 0.3]);
        assert_all(GREEN);
    });
}

#[test]
fn depth_textures_compare() {
    // SAFETY: the pointer covers the image.
    run(|| unsafe {
        bind_new(GL_TEXTURE_2D);
        glTexImage2D(
            GL_TEXTURE_2D,
            0,
            GL_DEPTH_COMPONENT as i32,
            1,
            1,
            0,
            GL_DEPTH_COMPONENT,
            GL_FLOAT,
            pointer(&[0.5f32]),
        );
        draw_texture();
        assert_all([128, 128, 128, 255]);
        set(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
        for (depth, expected) in [(0.4, WHITE), (0.6, BLACK)] {
            draw_at(GL_TEXTURE_2D, [0.5, 0.5, depth]);
            assert_all(expected);
        }
    });
}

/// One DXT1 block of red.
const RED_BLOCK: [u8; 8] = [0x00, 0xf8, 0, 0, 0, 0, 0, 0];

#[test]
fn compressed_blocks_come_back_unchanged() {
    // SAFETY: the pointers cover the sizes given.
    run(|| unsafe {
        let format = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
        bind_new(GL_TEXTURE_2D);
        fill_level(GL_TEXTURE_2D, 0, format, 8, GREEN);
        glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 4, 4, format, 8, pointer(&RED_BLOCK));
        draw_texture();
        assert_quarters(0, 0, SIZE, [GREEN, GREEN, GREEN, RED]);
        let mut blocks = [[0u8; 8]; 4];
        glGetCompressedTexImage(GL_TEXTURE_2D, 0, blocks.as_mut_ptr().cast());
        assert_eq!(blocks[3], RED_BLOCK);
        glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 2, 0, 4, 4, format, 8, pointer(&RED_BLOCK));
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn blocks_that_the_device_cannot_sample_are_decoded_and_kept() {
    // SAFETY: the pointers cover one block.
    Test::new().env("ARBVK_BASELINE", "1").run(|| unsafe {
        bind_new(GL_TEXTURE_2D);
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 3, 3, 0, 8, pointer(&RED_BLOCK));
        draw_texture();
        assert_all(RED);
        let mut block = [0u8; 8];
        glGetCompressedTexImage(GL_TEXTURE_2D, 0, block.as_mut_ptr().cast());
        assert_eq!((block, level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_RED_SIZE)), (RED_BLOCK, 5));
    });
}

#[test]
fn proxies_answer_what_real_targets_refuse() {
    // SAFETY: no pixels are passed.
    run(|| unsafe {
        let specify =
            |target, side| glTexImage2D(target, 0, GL_RGBA8 as i32, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, null());
        for (side, answer) in [(256, 256), (i32::MAX, 0)] {
            specify(GL_PROXY_TEXTURE_2D, side);
            assert_eq!(level_parameter(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), answer);
        }
        specify(GL_TEXTURE_2D, 2);
        specify(GL_TEXTURE_2D, i32::MAX);
        assert_error(GL_INVALID_VALUE);
        glTexSubImage2D(GL_TEXTURE_2D, 0, i32::MAX, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, null());
        assert_error(GL_INVALID_VALUE);
        assert_eq!(texels(GL_TEXTURE_2D, 0), [CLEAR; 4]);
    });
}

#[test]
fn immutable_storage_takes_only_sub_images() {
    run(|| {
        bind_new(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 8, 8);
        fill_level(GL_TEXTURE_2D, 0, GL_RGBA8, 8, RED);
        assert_error(GL_INVALID_OPERATION);
        clear_to(GREEN);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 0, 0, 4, 4);
        assert_eq!(texels(GL_TEXTURE_2D, 1), [GREEN; 16]);
    });
}

#[test]
fn sampler_objects_and_swizzles_change_what_is_sampled() {
    run(|| {
        texture_2d(2, 2, &QUARTERS, GL_NEAREST);
        let sampler = generate(glGenSamplers);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR as i32);
        glBindSampler(0, sampler);
        draw_at(GL_TEXTURE_2D, [0.5, 0.25, 0.0]);
        assert_all([128, 128, 0, 255]);
        glBindSampler(0, 0);
        set(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
        draw_at(GL_TEXTURE_2D, [0.25, 0.25, 0.0]);
        assert_all(YELLOW);
    });
}

#[test]
fn the_attribute_stack_restores_bindings_and_parameters() {
    run(|| {
        texture_2d(2, 2, &QUARTERS, GL_NEAREST);
        glPushAttrib(GL_TEXTURE_BIT);
        set(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        texture_2d(1, 1, &[BLACK], GL_NEAREST);
        glPopAttrib();
        draw_texture();
        assert_quarters(0, 0, SIZE, QUARTERS);
    });
}

#[test]
fn each_level_of_the_attribute_stack_restores_the_textures_that_it_saw() {
    run(|| {
        let wrap = || {
            let mut wrap = 0;
            // SAFETY: the parameter is one number.
            unsafe { glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &mut wrap) };
            wrap as u32
        };
        let [unseen, seen] = [(); 2].map(|()| texture_2d(1, 1, &[RED], GL_NEAREST));
        let levels = [GL_REPEAT, GL_CLAMP, GL_MIRRORED_REPEAT];
        for mode in levels {
            set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, mode);
            glPushAttrib(GL_TEXTURE_BIT);
        }
        for texture in [seen, unseen] {
            glBindTexture(GL_TEXTURE_2D, texture);
            set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        }
        for mode in levels.into_iter().rev() {
            glPopAttrib();
            assert_eq!(wrap(), mode);
        }
        glBindTexture(GL_TEXTURE_2D, unseen);
        assert_eq!(wrap(), GL_CLAMP_TO_BORDER);
    });
}

#[test]
fn replacing_a_texture_between_draws_ends_no_pass() {
    // SAFETY: the pointer covers the image.
    run(|| unsafe {
        texture_2d(1, 1, &[BLACK], GL_NEAREST);
        let frame = || {
            for (index, color) in (0..).zip(QUARTERS) {
                glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&color));
                glViewport(index % 2 * 8, index / 2 * 8, 8, 8);
                draw_texture();
            }
        };
        assert_eq!(count("passes", frame), 1);
        assert_quarters(0, 0, 16, QUARTERS);
        clear_to(BLACK);
        assert_eq!(count("descriptor_sets", frame), 0);
        assert_quarters(0, 0, 16, QUARTERS);
    });
}

#[test]
fn copies_and_mipmaps_wait_for_nothing() {
    run(|| {
        bind_new(GL_TEXTURE_2D);
        clear_to([10, 20, 30, 40]);
        let waits = count("waits", || {
            glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, 0, 0, 4, 4, 0);
            glGenerateMipmap(GL_TEXTURE_2D);
        });
        assert_eq!(texels(GL_TEXTURE_2D, 2), [[10, 0, 0, 40]]);
        assert_eq!(waits, 0);
    });
}

#[test]
fn a_unit_without_coordinates_has_no_current_matrix() {
    run(|| {
        glMatrixMode(GL_TEXTURE);
        glActiveTexture(GL_TEXTURE0 + get_integer(GL_MAX_TEXTURE_COORDS) as u32);
        for name in [GL_CURRENT_MATRIX_ARB, GL_TRANSPOSE_CURRENT_MATRIX_ARB, GL_CURRENT_MATRIX_STACK_DEPTH_ARB] {
            get_float(name);
            assert_error(GL_INVALID_OPERATION);
        }
        glMatrixMode(GL_MODELVIEW);
        assert_eq!(get_integer(GL_CURRENT_MATRIX_STACK_DEPTH_ARB), 1);
    });
}

#[test]
fn a_finite_number_stays_finite_in_a_half_float() {
    // SAFETY: each array is one texel.
    run(|| unsafe {
        let (texel, mut stored) = ([1e30, -1e30, f32::INFINITY, 2.0], [0f32; 4]);
        for (layout, expected) in
            [(GL_RGBA, [65504.0, -65504.0, f32::INFINITY, 2.0]), (GL_RED, [65504.0, 0.0, 0.0, 1.0])]
        {
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F as i32, 1, 1, 0, layout, GL_FLOAT, texel.as_ptr().cast());
            glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, stored.as_mut_ptr().cast());
            assert_eq!(stored, expected);
        }
    });
}

#[test]
fn a_negative_swizzle_is_no_enum() {
    run(|| {
        // SAFETY: there are four values.
        unsafe { glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, [-1, 0, 0, 0].as_ptr()) };
        assert_error(GL_INVALID_ENUM);
    });
}
