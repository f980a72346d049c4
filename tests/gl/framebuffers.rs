//! Clears, framebuffer objects and blits.

use arbvk_tests::*;

use crate::images::*;

fn attach_renderbuffer(attachment: u32, internal: u32, samples: i32) {
    let renderbuffer = generate(glGenRenderbuffers);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

#[track_caller]
fn assert_status(expected: u32) {
    assert_eq!(glCheckFramebufferStatus(GL_FRAMEBUFFER), expected);
}

fn blit_to_window(corners: [i32; 4], buffers: u32) {
    let [x0, y0, x1, y1] = corners;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIZE, SIZE, x0, y0, x1, y1, buffers, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

#[test]
fn clears_obey_the_scissor_and_the_masks() {
    run(|| {
        clear_to(RED);
        glEnable(GL_SCISSOR_TEST);
        glScissor(-4, -4, 8, 8);
        glColorMask(0, 1, 0, 0);
        glStencilMask(0x3);
        glClearStencil(0xff);
        clear_to(WHITE);
        glClear(GL_STENCIL_BUFFER_BIT);
        assert_quarters(0, 0, 8, [YELLOW, RED, RED, RED]);
        assert_eq!([3, 4].map(|x| read_value(GL_STENCIL_INDEX, x, 0)), [3.0, 0.0]);
    });
}

#[test]
fn an_incomplete_framebuffer_says_why_and_refuses_work() {
    run(|| {
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        assert_status(GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_DEPTH_COMPONENT16, 0);
        assert_status(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
        glClear(GL_COLOR_BUFFER_BIT);
        assert_error(GL_INVALID_FRAMEBUFFER_OPERATION);
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
        attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 0);
        assert_status(GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 4);
        assert_status(GL_FRAMEBUFFER_COMPLETE);
    });
}

#[test]
fn an_attachment_follows_its_texture_as_levels_are_added() {
    run(|| {
        let texture = bind_new(GL_TEXTURE_2D);
        fill_level(GL_TEXTURE_2D, 0, GL_RGBA, 2, RED);
        render_to(texture, 0);
        clear_to(BLUE);
        glGenerateMipmap(GL_TEXTURE_2D);
        clear_to(GREEN);
        assert_eq!([texels(GL_TEXTURE_2D, 0), texels(GL_TEXTURE_2D, 1)], [vec![GREEN; 4], vec![BLUE]]);
    });
}

#[test]
fn an_alpha_texture_keeps_its_texels_when_first_attached() {
    run(|| {
        let texture = bind_new(GL_TEXTURE_2D);
        fill_level(GL_TEXTURE_2D, 0, GL_ALPHA, SIZE, [0, 0, 0, 100]);
        draw_texture();
        render_to(texture, 0);
        glColor4ub(0, 0, 0, 200);
        glRectf(0.0, 0.0, 1.0, 1.0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        draw_texture();
        assert_quarters(0, 0, SIZE, [78, 78, 78, 157].map(|alpha| [0, 0, 0, alpha]));
    });
}

#[test]
fn a_format_without_alpha_blends_as_opaque() {
    run(|| {
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB8, 0);
        clear_to(CLEAR);
        glEnable(GL_BLEND);
        glBlendFunc(GL_DST_ALPHA, GL_ZERO);
        glColor4f(0.0, 1.0, 0.0, 0.0);
        draw_quad();
        assert_all(GREEN);
    });
}

#[test]
fn every_draw_buffer_gets_the_fragment() {
    // SAFETY: the count is the array's length.
    run(|| unsafe {
        let names = [GL_COLOR_ATTACHMENT2, GL_NONE, GL_COLOR_ATTACHMENT0];
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        (0..3).for_each(|index| attach_renderbuffer(GL_COLOR_ATTACHMENT0 + index, GL_RGBA8, 0));
        glDrawBuffers(3, names.as_ptr());
        draw_quad();
        for (index, expected) in (0..).zip([WHITE, CLEAR, WHITE]) {
            glReadBuffer(GL_COLOR_ATTACHMENT0 + index);
            assert_all(expected);
        }
    });
}

#[test]
fn blits_flip_and_scale() {
    run(|| {
        texture_2d(2, 2, &QUARTERS, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA16F_ARB, 0);
        draw_texture();
        blit_to_window([16, 0, 0, 16], GL_COLOR_BUFFER_BIT);
        assert_quarters(0, 0, 16, [GREEN, RED, WHITE, BLUE]);
    });
}

#[test]
fn multisampled_buffers_are_read_only_through_a_blit() {
    run(|| {
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 4);
        glClearStencil(7);
        glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glRectf(-1.0, -1.0, 1.0 / SIZE as f32, 1.0);
        read_pixel(0, 0);
        assert_error(GL_INVALID_OPERATION);
        blit_to_window([0, 0, SIZE, SIZE], GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        assert_pixel(SIZE / 2, 5, [128; 4]);
        assert_eq!(read_value(GL_STENCIL_INDEX, 1, 1), 7.0);
    });
}

#[test]
fn srgb_encoding_is_applied_only_while_enabled() {
    run(|| {
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 0);
        glColor4ub(128, 128, 128, 128);
        draw_quad();
        assert_all([128; 4]);
        glEnable(GL_FRAMEBUFFER_SRGB);
        draw_quad();
        assert_all([188, 188, 188, 128]);
    });
}

#[test]
fn float_buffers_keep_what_is_not_clamped() {
    run(|| {
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA32F_ARB, 0);
        glClampColorARB(GL_CLAMP_VERTEX_COLOR_ARB, 0);
        glColor3f(3.0, 0.0, 0.0);
        draw_quad();
        assert_eq!(read_value(GL_RED, 0, 0), 3.0);
        glClampColorARB(GL_CLAMP_READ_COLOR_ARB, 1);
        assert_eq!(read_value(GL_RED, 0, 0), 1.0);
    });
}

#[test]
fn the_signed_channels_are_those_of_the_first_draw_buffer() {
    run(|| {
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        glBindRenderbuffer(GL_RENDERBUFFER, 1);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
        for (format, signed) in [(GL_RGBA8, [0; 4]), (GL_LUMINANCE16F_ARB, [1, 1, 1, 0]), (GL_RGBA16F_ARB, [1; 4])] {
            glRenderbufferStorage(GL_RENDERBUFFER, format, 4, 4);
            assert_eq!(get_integers(GL_RGBA_SIGNED_COMPONENTS_EXT), signed);
        }
        glDrawBuffer(GL_NONE);
        assert_eq!(get_integers(GL_RGBA_SIGNED_COMPONENTS_EXT), [0; 4]);
    });
}

#[test]
fn formats_that_cannot_be_drawn_to_make_a_framebuffer_unsupported() {
    // SAFETY: the parameter is one integer.
    Test::new().env("ARBVK_MAX_GL_VERSION", "2.1").run(|| unsafe {
        glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
        // From GL_R8I to GL_RG32UI, the signed and the unsigned format of each size follow one another.
        let integers = (GL_RG32F + 1..).zip([8, 8, 16, 16, 32, 32].repeat(2));
        for (format, bits) in integers.chain([(GL_RGB9_E5_EXT, 9)]) {
            attach_renderbuffer(GL_COLOR_ATTACHMENT0, format, 0);
            assert_error(GL_NO_ERROR);
            assert_status(GL_FRAMEBUFFER_UNSUPPORTED);
            let mut red_bits = 0;
            glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_RED_SIZE, &mut red_bits);
            assert_eq!(red_bits, bits, "{format:#x}");
            fill_level(GL_TEXTURE_2D, 0, format, 1, RED);
            assert_error(if format == GL_RGB9_E5_EXT { GL_NO_ERROR } else { GL_INVALID_VALUE });
        }
    });
}

#[test]
fn separate_depth_and_stencil_renderbuffers_test_together() {
    run(|| {
        for (depth, samples) in [(GL_DEPTH_COMPONENT24, 0), (GL_DEPTH_COMPONENT16, 0), (GL_DEPTH_COMPONENT32F, 4)] {
            glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
            attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
            attach_renderbuffer(GL_DEPTH_ATTACHMENT, depth, samples);
            attach_renderbuffer(GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8, samples);
            assert_status(GL_FRAMEBUFFER_COMPLETE);
            glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
            [GL_DEPTH_TEST, GL_STENCIL_TEST].into_iter().for_each(glEnable);
            glStencilFunc(GL_ALWAYS, 0, 0xff);
            glStencilOp(GL_KEEP, GL_INCR, GL_KEEP);
            glColor3f(1.0, 0.0, 0.0);
            glRectf(-1.0, -1.0, 0.0, 1.0);
            glColor3f(0.0, 1.0, 0.0);
            glRectf(-1.0, -1.0, 1.0, 0.0);
            glDisable(GL_DEPTH_TEST);
            glStencilFunc(GL_EQUAL, 1, 0xff);
            glColor3f(0.0, 0.0, 1.0);
            draw_quad();
            blit_to_window([0, 0, SIZE, SIZE], GL_COLOR_BUFFER_BIT);
            assert_quarters(0, 0, SIZE, [BLUE, GREEN, RED, CLEAR]);
        }
    });
}

#[test]
fn a_stencil_renderbuffer_serves_two_depth_renderbuffers_in_turn() {
    // SAFETY: one packed pixel is read.
    run(|| unsafe {
        let stencil = generate(glGenRenderbuffers);
        glBindRenderbuffer(GL_RENDERBUFFER, stencil);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_STENCIL_INDEX8, SIZE, SIZE);
        let [first, second] = [(0.25, 3), (0.75, 9)].map(|(depth, index)| {
            let framebuffer = generate(glGenFramebuffers);
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 0);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, stencil);
            glClearDepth(depth);
            glClearStencil(index);
            glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
            framebuffer
        });
        let contents = || {
            let mut packed = 0u32;
            glReadPixels(1, 1, 1, 1, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, (&raw mut packed).cast());
            (((packed >> 8) as f32 / 65536.0).round(), packed & 0xff)
        };
        glBindFramebuffer(GL_READ_FRAMEBUFFER, first);
        assert_eq!(contents(), (64.0, 9));
        blit_to_window([0, 0, SIZE, SIZE], GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        assert_eq!(contents(), (64.0, 9));
        glBindFramebuffer(GL_FRAMEBUFFER, first);
        glClearStencil(5);
        glClear(GL_STENCIL_BUFFER_BIT);
        assert_eq!(contents(), (64.0, 5));
        glBindFramebuffer(GL_FRAMEBUFFER, second);
        assert_eq!(contents(), (192.0, 5));
    });
}
