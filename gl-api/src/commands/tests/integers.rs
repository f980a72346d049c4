//! Integer formats on their way through uploads, clears, copies, blits and readback.

use std::ptr::null;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

/// Each format, the bits of its channels, and whether it is signed.
const FORMATS: [(u32, [u32; 4], bool); 13] = [
    (gl::R8I, [8, 0, 0, 0], true),
    (gl::R16UI, [16, 0, 0, 0], false),
    (gl::R32I, [32, 0, 0, 0], true),
    (gl::RG8UI, [8, 8, 0, 0], false),
    (gl::RG16I, [16, 16, 0, 0], true),
    (gl::RG32UI, [32, 32, 0, 0], false),
    (gl::RGB8I, [8, 8, 8, 0], true),
    (gl::RGB32UI, [32, 32, 32, 0], false),
    (gl::RGBA8UI, [8; 4], false),
    (gl::RGBA16I, [16; 4], true),
    (gl::RGBA32I, [32; 4], true),
    (gl::RGBA32UI, [32; 4], false),
    (gl::RGB10_A2UI, [10, 10, 10, 2], false),
];

/// What a format keeps of a colour, both as `GL_INT` or `GL_UNSIGNED_INT`, whichever has the format's sign.
fn kept((_, widths, is_signed): (u32, [u32; 4], bool), color: [u32; 4]) -> [u32; 4] {
    std::array::from_fn(|channel| match (widths[channel], is_signed) {
        (0, _) => u32::from(channel == 3),
        (bits, true) => (color[channel] as i32).clamp(i32::MIN >> (32 - bits), i32::MAX >> (32 - bits)) as u32,
        (bits, false) => color[channel].min(u32::MAX >> (32 - bits)),
    })
}

/// Makes a texture of two by one texels, and attaches it to a framebuffer of the same name.
fn image(name: u32, format: u32, kind: u32, texels: *const [u32; 4]) {
    call!(glBindTexture(gl::TEXTURE_2D, name));
    call!(glTexImage2D(gl::TEXTURE_2D, 0, format, 2, 1, 0, gl::RGBA_INTEGER, kind, texels));
    call!(glBindFramebuffer(gl::DRAW_FRAMEBUFFER, name));
    call!(glFramebufferTexture2D(gl::DRAW_FRAMEBUFFER, gl::COLOR_ATTACHMENT0, gl::TEXTURE_2D, name, 0));
}

fn texels(kind: u32) -> [[u32; 4]; 2] {
    let mut texels = [[7; 4]; 2];
    call!(glGetTexImage(gl::TEXTURE_2D, 0, gl::RGBA_INTEGER, kind, &raw mut texels));
    texels
}

#[test]
fn values_are_clamped_and_never_rounded() {
    let value =
        || prop_oneof![any::<u32>(), any::<i16>().prop_map(|it| it as u32), any::<i8>().prop_map(|it| it as u32)];
    let cases = (0..FORMATS.len(), 0..FORMATS.len(), [[(); 4]; 2].map(|color| color.map(|()| value())));
    let config = Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let check = |(from, to, colors): (usize, usize, [[u32; 4]; 2])| {
        let source = FORMATS[from];
        let destination = *FORMATS.iter().cycle().skip(to).find(|format| format.2 == source.2).unwrap();
        let kind = if source.2 { gl::INT } else { gl::UNSIGNED_INT };
        let uploaded = colors.map(|color| kept(source, color));
        image(1, source.0, kind, colors.as_ptr());
        prop_assert_eq!(texels(kind), uploaded);

        let mut read = [[7; 4]; 2];
        call!(glBindFramebuffer(gl::READ_FRAMEBUFFER, 1));
        call!(glReadPixels(0, 0, 2, 1, gl::RGBA_INTEGER, kind, &raw mut read));
        prop_assert_eq!(read, uploaded);

        let [left, right] = uploaded.map(|color| kept(destination, color));
        image(2, destination.0, kind, null());
        call!(glBlitFramebuffer(0, 0, 2, 1, 2, 0, 0, 1, gl::COLOR_BUFFER_BIT, gl::NEAREST));
        prop_assert_eq!(texels(kind), [right, left]);
        call!(glCopyTexSubImage2D(gl::TEXTURE_2D, 0, 0, 0, 0, 0, 2, 1));
        prop_assert_eq!(texels(kind), [left, right]);

        match source.2 {
            true => call!(glClearBufferiv(gl::COLOR, 0, colors[0].as_ptr())),
            false => call!(glClearBufferuiv(gl::COLOR, 0, colors[0].as_ptr())),
        }
        prop_assert_eq!(texels(kind), [kept(destination, colors[0]); 2]);
        Ok(())
    };
    with_context(Profile::Compatibility, [3, 3], || {
        call!(glPixelTransferf(gl::RED_SCALE, 0.5f32));
        TestRunner::new(config).run(&cases, check).unwrap();
    });
}

#[test]
fn integers_do_not_mix_with_other_types() {
    with_context(Profile::Compatibility, [3, 3], || {
        let mut room = [[0u32; 4]; 2];
        image(1, gl::RGBA8UI, gl::INT, [[1, 2, 3, 4]; 2].as_ptr());
        call!(glClear(gl::COLOR_BUFFER_BIT));
        assert_eq!(texels(gl::INT), [[1, 2, 3, 4]; 2]);
        call!(glBindFramebuffer(gl::READ_FRAMEBUFFER, 1));
        image(2, gl::RGBA8I, gl::INT, null());
        assert_error(gl::NO_ERROR);
        let refused: [&mut dyn FnMut(); 8] = [
            &mut || call!(glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, gl::COLOR_BUFFER_BIT, gl::NEAREST)),
            &mut || call!(glCopyTexSubImage2D(gl::TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1)),
            &mut || call!(glCopyPixels(0, 0, 1, 1, gl::COLOR)),
            &mut || call!(glDrawPixels(1, 1, gl::RGBA_INTEGER, gl::INT, [0; 4].as_ptr())),
            &mut || call!(glGenerateMipmap(gl::TEXTURE_2D)),
            &mut || call!(glReadPixels(0, 0, 1, 1, gl::RGBA, gl::INT, &raw mut room)),
            &mut || call!(glTexImage2D(gl::TEXTURE_2D, 0, gl::RGBA8I, 1, 1, 0, gl::RGBA, gl::INT, null::<u8>())),
            &mut || call!(glTexImage2D(gl::TEXTURE_2D, 0, gl::RGBA8, 1, 1, 0, gl::RGBA_INTEGER, gl::INT, null::<u8>())),
        ];
        for (index, command) in refused.into_iter().enumerate() {
            command();
            assert_eq!(call!(glGetError() -> u32), gl::INVALID_OPERATION, "command {index}");
        }
        call!(glReadPixels(0, 0, 1, 1, gl::RGBA_INTEGER, gl::FLOAT, &raw mut room));
        assert_error(gl::INVALID_ENUM);
    });
}

#[test]
fn depth_and_stencil_are_cleared_apart_and_together() {
    with_context(Profile::Core, [3, 3], || {
        call!(glBindRenderbuffer(gl::RENDERBUFFER, 1));
        call!(glRenderbufferStorage(gl::RENDERBUFFER, gl::DEPTH24_STENCIL8, 1, 1));
        call!(glBindFramebuffer(gl::FRAMEBUFFER, 1));
        call!(glFramebufferRenderbuffer(gl::FRAMEBUFFER, gl::DEPTH_STENCIL_ATTACHMENT, gl::RENDERBUFFER, 1));
        let read = || {
            let mut word = 0u32;
            call!(glReadPixels(0, 0, 1, 1, gl::DEPTH_STENCIL, gl::UNSIGNED_INT_24_8, &raw mut word));
            word
        };
        call!(glClearBufferfi(gl::DEPTH_STENCIL, 0, 1f32, 0x35));
        assert_eq!(read(), 0xffff_ff35);
        call!(glClearBufferiv(gl::STENCIL, 0, [0x112].as_ptr()));
        assert_eq!(read(), 0xffff_ff12);
        call!(glClearBufferfv(gl::DEPTH, 0, [0f32].as_ptr()));
        assert_eq!(read(), 0x12);
        call!(glClearBufferfv(gl::DEPTH, 1, [0f32].as_ptr()));
        assert_error(gl::INVALID_VALUE);
        call!(glClearBufferuiv(gl::STENCIL, 0, [0; 4].as_ptr()));
        assert_error(gl::INVALID_ENUM);
    });
}
