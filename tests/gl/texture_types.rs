//! The textures and framebuffers that came with OpenGL 3: integers, buffers, samples, layers and sRGB windows.

use std::ptr::null_mut;

use arbvk_tests::*;

use crate::images::*;

/// Draws green where `condition` holds of the sampler `it`, and red elsewhere.
#[track_caller]
fn assert_in_shader(sampler: &str, condition: &str) {
    let fragment = format!(
        "#version 150 compatibility\nuniform {sampler} it;
        void main() {{ gl_FragColor = ({condition}) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}"
    );
    use_program("#version 150 compatibility\nvoid main() { gl_Position = gl_Vertex; }", &fragment).unwrap();
    draw_quad();
    assert_all(GREEN);
}

fn integer_texel(texel: [u32; 4]) -> u32 {
    let texture = bind_new(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32UI, 1, 1);
    // SAFETY: there is one texel.
    unsafe { glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, pointer(&texel)) };
    texture
}

#[test]
fn an_integer_border_keeps_every_bit_and_an_offset_reaches_it() {
    run_from([3, 3], || {
        integer_texel([16_777_217, 2, 3, 4]);
        set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
        // SAFETY: a colour has four components.
        unsafe { glTexParameterIuiv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, [0xffff_fffe, 7, 8, 9].as_ptr()) };
        assert_in_shader(
            "usampler2D",
            "texture(it, vec2(0.5)).r == 16777217u && textureOffset(it, vec2(0.5), ivec2(1, 0)).r == 0xfffffffeu",
        );
    });
}

#[test]
fn a_fetch_reaches_levels_that_the_filter_does_not() {
    run_from([3, 2], || {
        bind_new(GL_TEXTURE_2D);
        set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        fill_level(GL_TEXTURE_2D, 0, GL_RGBA8, 2, RED);
        fill_level(GL_TEXTURE_2D, 1, GL_RGBA8, 1, GREEN);
        assert_in_shader("sampler2D", "texelFetch(it, ivec2(0), 1).g == 1 && textureLod(it, vec2(0.5), 1).r == 1");
    });
}

#[test]
fn a_sampler_of_another_type_reads_the_bits_or_opaque_black() {
    run_from([3, 3], || {
        integer_texel([u32::MAX, 2, 3, 4]);
        assert_in_shader("isampler2D", "texture(it, vec2(0.5)) == ivec4(-1, 2, 3, 4)");
        assert_in_shader("sampler2D", "texture(it, vec2(0.5)) == vec4(0, 0, 0, 1)");
    });
}

#[test]
fn a_buffer_texture_follows_its_buffer() {
    run_from([3, 3], || {
        let name = buffer(GL_TEXTURE_BUFFER, &Vec::from_iter(0..10_000u32), GL_DYNAMIC_DRAW);
        glBindTexture(GL_TEXTURE_BUFFER, generate(glGenTextures));
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, name);
        assert_in_shader("usamplerBuffer", "textureSize(it) == 10000 && texelFetch(it, 9999).r == 9999u");
        // SAFETY: there are two words. They lie on either side of the end of a row.
        unsafe { glBufferSubData(GL_TEXTURE_BUFFER, 4 * 4095, 8, pointer(&[1u32, 2])) };
        assert_in_shader("usamplerBuffer", "texelFetch(it, 4095).r == 1u && texelFetch(it, 4096).r == 2u");
        glTexBufferRange(GL_TEXTURE_BUFFER, GL_RG32UI, name, 16, 80);
        assert_in_shader("usamplerBuffer", "textureSize(it) == 10 && texelFetch(it, 1) == uvec4(6, 7, 0, 1)");
    });
}

#[test]
fn the_raster_position_fetches_integers_from_a_buffer() {
    run_from([3, 3], || {
        let name = buffer(GL_TEXTURE_BUFFER, &Vec::from_iter(-5000..0i32), GL_STATIC_DRAW);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32I, name);
        let vertex = "#version 150 compatibility\nuniform isamplerBuffer it; void main() {
            gl_Position = gl_Vertex; gl_TexCoord[0] = vec4(texelFetch(it, 4997).ra, textureSize(it), 1); }";
        use_program(vertex, "void main() { gl_FragColor = gl_TexCoord[0]; }").unwrap();
        glRasterPos2f(0.0, 0.0);
        let [texel, rest @ ..] = get_floats::<4>(GL_CURRENT_RASTER_TEXTURE_COORDS);
        assert_eq!(rest, [1.0, 5000.0, 1.0]);
        // The texel comes back from the device.
        assert!(texel == -3.0 || is_blind(), "{texel}");
    });
}

#[test]
fn the_sample_mask_chooses_the_samples_that_a_shader_then_fetches() {
    run_from([3, 3], || {
        let texture = generate(glGenTextures);
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 4, GL_RGBA8, SIZE, SIZE, 1);
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
        clear_to(BLUE);
        glEnable(GL_SAMPLE_MASK);
        glSampleMaski(0, 0b0100);
        draw_quad();
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        assert_in_shader("sampler2DMS", "texelFetch(it, ivec2(3), 2).r == 1 && texelFetch(it, ivec2(3), 1).r == 0");
    });
}

#[test]
fn a_masked_clear_reaches_every_layer() {
    run_from([3, 3], || {
        let texture = bind_new(GL_TEXTURE_2D_ARRAY);
        glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, 4, 4, 3);
        // SAFETY: there is one pixel.
        unsafe { glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&BLUE)) };
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
        glColorMask(1, 0, 0, 0);
        clear_to(RED);
        glColorMask(1, 1, 1, 1);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        assert_in_shader("sampler2DArray", "texelFetch(it, ivec3(3, 3, 2), 0) == vec4(1, 0, 1, 1)");
    });
}

#[test]
fn texels_are_copied_into_the_bits_of_a_block() {
    run_from([3, 3], || {
        let source = bind_new(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA16UI, 1, 1);
        // A block of DXT1 whose first colour, which every texel takes, is green.
        // SAFETY: there is one pixel.
        unsafe { glClearTexImage(source, 0, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, pointer(&[0x07e0u16, 0, 0, 0])) };
        let blocks = bind_new(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4);
        glCopyImageSubData(source, GL_TEXTURE_2D, 0, 0, 0, 0, blocks, GL_TEXTURE_2D, 0, 0, 0, 0, 1, 1, 1);
        assert_in_shader("sampler2D", "texture(it, vec2(0.5)) == vec4(0, 1, 0, 1)");
    });
}

#[test]
fn an_invalidated_depth_buffer_is_neither_loaded_nor_stored() {
    run(|| {
        // SAFETY: there is one name.
        let invalidate = || unsafe { glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &GL_DEPTH) };
        let frame = || {
            invalidate();
            draw_quad();
            invalidate();
        };
        assert_eq!([count("loads_saved", frame), count("stores_saved", frame)], [1, 1]);
        assert_all(WHITE);
    });
}

#[test]
fn a_bounded_read_refuses_a_buffer_that_is_too_small() {
    run(|| {
        clear_to(GREEN);
        let mut pixels = [RED; 2];
        // SAFETY: the array has room for two pixels.
        let mut read =
            |room| unsafe { glReadnPixelsARB(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, room, pixels.as_mut_ptr().cast()) };
        read(7);
        assert_error(GL_INVALID_OPERATION);
        read(8);
        assert_eq!(pixels, [GREEN; 2]);
    });
}

/// What half of full red is stored as while `GL_FRAMEBUFFER_SRGB` is on.
fn stored_half() -> u8 {
    glEnable(GL_FRAMEBUFFER_SRGB);
    glColor3f(0.5, 0.0, 0.0);
    draw_quad();
    read_pixel(0, 0)[0]
}

#[test]
fn a_glx_window_encodes_srgb_on_request() {
    Test::new().run_in_window(|_| assert!(matches!(stored_half(), 187 | 188)));
}

#[test]
fn an_egl_surface_encodes_srgb_only_in_that_colour_space() {
    // SAFETY: the handles are the current ones, the lists are terminated, and the results go to locals.
    run(|| unsafe {
        assert!(matches!(stored_half(), 127 | 128));
        let (display, context, mut id, mut config) = (eglGetCurrentDisplay(), eglGetCurrentContext(), 0, null_mut());
        eglQueryContext(display, context, EGL_CONFIG_ID, &mut id);
        eglChooseConfig(display, [EGL_CONFIG_ID, id, EGL_NONE].as_ptr(), &mut config, 1, &mut 0);
        let list = [EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE];
        let surface = eglCreatePbufferSurface(display, config, list.as_ptr());
        assert_eq!(eglMakeCurrent(display, surface, surface, context), 1);
        assert!(matches!(stored_half(), 187 | 188));
    });
}
