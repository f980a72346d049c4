//! Textures, framebuffers and pixels.

use super::*;

const SHOW: &str = "uniform sampler2D it; void main() { gl_FragColor = texture2D(it, at); }";

/// Makes the bound texture one texel, of which `words` are the start.
fn specify(internal: u32, format: u32, kind: u32, words: [u32; 4]) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST as i32);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST as i32);
    // SAFETY: no texel is larger than the array.
    unsafe { glTexImage2D(GL_TEXTURE_2D, 0, internal as i32, 1, 1, 0, format, kind, words.as_ptr().cast()) };
}

/// Binds a new framebuffer object with renderbuffers of these formats.
fn framebuffer(target: u32, samples: i32, attachments: &[(u32, u32)]) {
    glBindFramebuffer(target, generate(glGenFramebuffers));
    for &(point, format) in attachments {
        let renderbuffer = generate(glGenRenderbuffers);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        match samples {
            0 => glRenderbufferStorage(GL_RENDERBUFFER, format, SIZE, SIZE),
            _ => glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIZE, SIZE),
        }
        glFramebufferRenderbuffer(target, point, GL_RENDERBUFFER, renderbuffer);
    }
}

#[test]
fn the_pixels_decide_what_a_format_without_a_size_holds() {
    run_strictly([2, 0], || {
        use_fragment("uniform sampler2D it; void main() { gl_FragColor = texture2D(it, at) / vec4(4, 4, 4, 1); }");
        for (format, kind, word, expected) in [
            (GL_LUMINANCE, GL_FLOAT, 4f32.to_bits(), WHITE),
            (GL_RED, GL_HALF_FLOAT_OES, 0x4400, RED),
            (GL_BGRA, GL_UNSIGNED_BYTE, 0xff00_00ff, [0, 0, 64, 255]),
            (GL_SRGB, GL_UNSIGNED_BYTE, 188, [32, 0, 0, 255]),
            (GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 0xffff, [64, 64, 64, 255]),
        ] {
            specify(format, format, kind, [word; 4]);
            fill_viewport();
            assert_all(expected);
        }
    });
}

#[test]
fn a_sized_depth_texture_is_red_and_cannot_be_blended() {
    run_strictly([3, 0], || {
        use_fragment(SHOW);
        specify(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, [0xffff; 4]);
        fill_viewport();
        assert_all(RED);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR as i32);
        fill_viewport();
        assert_all(BLACK);
    });
}

#[test]
fn only_strict_mode_refuses_pixels_that_need_converting() {
    let convert = |error| {
        specify(GL_RGB, GL_RGBA, GL_UNSIGNED_BYTE, [0; 4]);
        assert_error(error);
        specify(GL_RGBA8, GL_RGBA, GL_FLOAT, [0; 4]);
        assert_error(error);
        // SAFETY: there is room for a pixel of floats.
        unsafe { glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, [0f32; 4].as_mut_ptr().cast()) };
        assert_error(error);
        glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, 0, 0, 1, 1, 0);
        assert_error(error);
        specify(GL_RGB8_SNORM, GL_RGB, GL_BYTE, [0; 4]);
        glGenerateMipmap(GL_TEXTURE_2D);
        assert_error(error);
    };
    run_es([3, 0], || convert(GL_NO_ERROR));
    run_strictly([3, 0], || convert(GL_INVALID_OPERATION));
}

#[test]
fn strict_es_2_has_sized_formats_only_for_renderbuffers() {
    Test::es([2, 0]).flags(["--strict", "--max-gl-version=2.1"]).run(|| {
        framebuffer(GL_FRAMEBUFFER, 0, &[(GL_COLOR_ATTACHMENT0, GL_RGBA8)]);
        assert_error(GL_NO_ERROR);
        specify(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, [0; 4]);
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn strict_mode_has_only_the_texture_units_that_it_reports() {
    run_strictly([2, 0], || {
        let (units, program) = (get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), use_fragment(SHOW));
        for (unit, errors) in [(units - 1, [GL_NO_ERROR; 2]), (units, [GL_INVALID_ENUM, GL_INVALID_VALUE])] {
            glActiveTexture(GL_TEXTURE0 + unit as u32);
            assert_error(errors[0]);
            glUniform1i(uniform_location(program, "it"), unit);
            assert_error(errors[1]);
        }
    });
}

#[test]
fn writes_to_srgb_are_always_converted() {
    run_es([2, 0], || {
        framebuffer(GL_FRAMEBUFFER, 0, &[(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8)]);
        use_fragment(HALF_RED);
        fill_viewport();
        assert_all([188, 0, 0, 255]);
    });
}

/// The core profile shares the rule.
#[test]
fn a_negative_colour_reaches_signed_fixed_point_where_the_device_draws_to_that() {
    run_es([3, 0], || {
        let texture = texture_2d(1, 1, &[CLEAR], GL_NEAREST);
        specify(GL_RGBA8_SNORM, GL_RGBA, GL_BYTE, [0; 4]);
        framebuffer(GL_FRAMEBUFFER, 0, &[]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        use_fragment("void main() { gl_FragColor = vec4(-1, 0, 0, -1); }");
        let is_drawn = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
        fill_viewport();
        assert_error(if is_drawn { GL_NO_ERROR } else { GL_INVALID_FRAMEBUFFER_OPERATION });
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        use_fragment("uniform sampler2D it; void main() { gl_FragColor = -texture2D(it, at); }");
        fill_viewport();
        assert_all(if is_drawn { RED } else { CLEAR });
    });
}

#[test]
fn cube_maps_have_no_seams_from_es_3_on() {
    run_es([3, 0], || {
        for (face, colour) in (GL_TEXTURE_CUBE_MAP_POSITIVE_X..).zip([RED, BLACK, GREEN, BLACK, BLACK, BLACK]) {
            let texels = [colour; 4];
            // SAFETY: there are four texels.
            unsafe {
                glTexImage2D(face, 0, GL_RGBA as i32, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.as_ptr().cast())
            };
        }
        glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR as i32);
        use_fragment(
            "uniform samplerCube it; void main() { gl_FragColor = step(0.4, textureCube(it, vec3(1, 1, 0))); }",
        );
        fill_viewport();
        assert_all(YELLOW);
    });
}

#[test]
fn separate_depth_and_stencil_work_unless_strict_es_3_forbids_them() {
    let status = || {
        let attachments = [(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16), (GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8)];
        framebuffer(GL_FRAMEBUFFER, 0, &attachments);
        glCheckFramebufferStatus(GL_FRAMEBUFFER)
    };
    run_es([2, 0], || assert_eq!(status(), GL_FRAMEBUFFER_COMPLETE));
    run_strictly([3, 0], || assert_eq!(status(), GL_FRAMEBUFFER_UNSUPPORTED));
}

#[test]
fn strict_mode_keeps_the_rules_of_es_for_framebuffers() {
    run_strictly([3, 0], || {
        framebuffer(GL_READ_FRAMEBUFFER, 4, &[(GL_COLOR_ATTACHMENT0, GL_RGBA8)]);
        for (format, x, error) in
            [(GL_RGBA8, 0, GL_NO_ERROR), (GL_RGBA8, 1, GL_INVALID_OPERATION), (GL_RGBA4, 0, GL_INVALID_OPERATION)]
        {
            framebuffer(GL_DRAW_FRAMEBUFFER, 0, &[(GL_COLOR_ATTACHMENT0, format)]);
            glBlitFramebuffer(0, 0, 4, 4, x, 0, x + 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST);
            assert_error(error);
        }
        // SAFETY: there is one name.
        unsafe { glDrawBuffers(1, &GL_COLOR_ATTACHMENT1) };
        assert_error(GL_INVALID_OPERATION);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8, 1, 1);
        assert_error(GL_INVALID_ENUM);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8UI, 1, 1);
        assert_error(GL_INVALID_OPERATION);
        let texture = texture_2d(1, 1, &[RED], GL_NEAREST);
        specify(GL_LUMINANCE, GL_LUMINANCE, GL_UNSIGNED_BYTE, [0; 4]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
        assert_eq!(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    });
}

/// Shows an image of two blocks side by side, of which the second overhangs the image.
fn show_blocks(format: u32, [width, height]: [i32; 2], blocks: &[u8]) {
    let mut listed = vec![0; get_integer(GL_NUM_COMPRESSED_TEXTURE_FORMATS) as usize];
    texture_2d(1, 1, &[CLEAR], GL_NEAREST);
    // SAFETY: the lengths are those of the slices.
    unsafe {
        glGetIntegerv(GL_COMPRESSED_TEXTURE_FORMATS, listed.as_mut_ptr());
        let (length, data) = (blocks.len() as i32, blocks.as_ptr().cast());
        glCompressedTexImage2D(GL_TEXTURE_2D, 0, format, 2 * width - 1, height, 0, length, data);
    }
    assert!(listed.contains(&(format as i32)));
    use_fragment(SHOW);
    fill_viewport();
}

#[test]
fn etc1_is_sampled() {
    run_es([2, 0], || {
        show_blocks(
            GL_ETC1_RGB8_OES,
            [4, 4],
            [0xf000_0000_0000_0000_u64, 0x00ff << 48].map(u64::to_be_bytes).as_flattened(),
        );
        assert_pixel(0, 0, [255, 2, 2, 255]);
        assert_pixel(SIZE - 1, 0, [2, 255, 2, 255]);
    });
}

#[test]
fn astc_is_sampled_with_blocks_that_are_not_square() {
    run_es([3, 0], || {
        let blocks = [RED, GREEN].map(|colour| {
            [[0xfc, 0xfd, !0, !0], [!0; 4], [colour[0], colour[0], colour[1], colour[1]], [0, 0, !0, !0]]
        });
        show_blocks(GL_COMPRESSED_RGBA_ASTC_10x6_KHR, [10, 6], blocks.as_flattened().as_flattened());
        assert_rect(0, 0, SIZE / 2, SIZE, RED);
        assert_rect(SIZE * 5 / 8, 0, SIZE * 3 / 8, SIZE, GREEN);
    });
}

#[test]
fn only_fixed_point_depths_clamp_what_they_are_compared_with() {
    run_es([3, 0], || {
        let vertex =
            "#version 300 es\nin vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); gl_PointSize = 2.0; }";
        let fragment = "#version 300 es\nuniform lowp sampler2DShadow it; out lowp vec4 colour;
            void main() { colour = vec4(texture(it, vec3(0.5, 0.5, 1.5))); }";
        use_program(vertex, fragment).unwrap();
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE as i32);
        for (internal, kind, one, expected) in [
            (GL_DEPTH_COMPONENT24, GL_UNSIGNED_INT, !0, WHITE),
            (GL_DEPTH_COMPONENT32F, GL_FLOAT, 1f32.to_bits(), CLEAR),
        ] {
            specify(internal, GL_DEPTH_COMPONENT, kind, [one; 4]);
            glDrawArrays(GL_POINTS, 0, 1);
            assert_pixel(32, 32, expected);
        }
    });
}
