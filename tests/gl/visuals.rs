//! The buffers that few programs ask for: 32-bit depth, auxiliary buffers and stereo.

use arbvk_tests::*;

use crate::glx::{attribute, choose};
use crate::windows::assert_window;

const USUAL: Format = Format::new(SIZE, SIZE);
const STEREO: Format = Format { is_stereo: true, ..USUAL };

fn clear_buffer(name: u32, colour: Rgba) {
    glDrawBuffer(name);
    clear_to(colour);
}

#[track_caller]
fn assert_buffers<const N: usize>(names: [u32; N], colours: [Rgba; N]) {
    for (name, colour) in names.into_iter().zip(colours) {
        glReadBuffer(name);
        assert_all(colour);
    }
}

const QUAD_BUFFERS: [u32; 4] = [GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT];

#[test]
fn only_a_program_that_asks_gets_a_rare_buffer() {
    Test::new().run_in_window(|window| {
        let best = |wanted: &[i32]| {
            [GLX_DEPTH_SIZE, GLX_AUX_BUFFERS, GLX_STEREO].map(|name| attribute(window, choose(window, wanted)[0], name))
        };
        assert_eq!(best(&[GLX_DEPTH_SIZE, 16, GLX_STEREO, GLX_DONT_CARE]), [24, 0, 0]);
        assert_eq!(best(&[GLX_DEPTH_SIZE, 32]), [32, 4, 0]);
        assert_eq!(best(&[GLX_AUX_BUFFERS, 1, GLX_DEPTH_SIZE, 1]), [24, 4, 0]);
        assert_eq!(best(&[GLX_STEREO, 1, GLX_SAMPLES, 4]), [24, 4, 1]);
        for name in [GL_RIGHT, GL_BACK_RIGHT, GL_AUX0] {
            glDrawBuffer(name);
            assert_error(GL_INVALID_OPERATION);
        }
    });
    Test::new().env("ARBVK_STEREO", "off").run_in_window(|window| assert!(choose(window, &[GLX_STEREO, 1]).is_empty()));
}

#[test]
fn a_depth_buffer_of_32_bits_tells_apart_what_24_cannot() {
    let body = || {
        assert_eq!(get_integer(GL_DEPTH_BITS), 32);
        glEnable(GL_DEPTH_TEST);
        // Both depths are 0 in 24 bits.
        glClearDepth(2f64.powi(-27));
        glClear(GL_DEPTH_BUFFER_BIT);
        glDepthRange(2f64.powi(-28), 2f64.powi(-28));
        clear_to(RED);
        draw_quad();
        assert_all(WHITE);
    };
    Test::with_format(Format { depth_bits: 32, stencil_bits: 0, ..USUAL }).run(body);
}

#[test]
fn auxiliary_buffers_keep_their_own_pictures_and_are_never_shown() {
    Test::with_format(Format { aux_buffers: 2, ..USUAL }).run_in_window(|window| {
        let (names, colours) = ([GL_AUX0, GL_AUX1, GL_AUX2, GL_AUX3, GL_BACK], [RED, GREEN, BLUE, WHITE, YELLOW]);
        assert_eq!(get_integer(GL_AUX_BUFFERS), 4);
        names.into_iter().zip(colours).for_each(|(name, colour)| clear_buffer(name, colour));
        window.swap();
        assert_buffers(names, colours);
        assert_window(window, YELLOW, YELLOW);
        // SAFETY: there are two names.
        unsafe { glDrawBuffers(2, [GL_AUX3, GL_BACK_LEFT].as_ptr()) };
        glReadBuffer(GL_AUX1);
        glWindowPos2i(0, 0);
        glCopyPixels(0, 0, SIZE, SIZE, GL_COLOR);
        assert_buffers(names, [RED, GREEN, BLUE, GREEN, GREEN]);
    });
}

#[test]
fn each_name_reaches_the_stereo_buffers_that_it_stands_for() {
    Test::with_format(STEREO).run_in_window(|window| {
        assert_eq!(get_integer(GL_STEREO), 1);
        clear_buffer(GL_FRONT, RED);
        clear_buffer(GL_BACK, GREEN);
        assert_buffers(QUAD_BUFFERS, [RED, RED, GREEN, GREEN]);
        clear_buffer(GL_RIGHT, BLUE);
        assert_buffers(QUAD_BUFFERS, [RED, BLUE, GREEN, BLUE]);
        clear_buffer(GL_BACK_RIGHT, YELLOW);
        assert_buffers([GL_FRONT, GL_BACK, GL_LEFT, GL_RIGHT], [RED, GREEN, RED, BLUE]);
        window.swap();
        assert_buffers([GL_FRONT_LEFT, GL_FRONT_RIGHT], [GREEN, YELLOW]);
        glDrawBuffer(GL_FRONT_AND_BACK);
        use_program("void main() { gl_Position = gl_Vertex; }", "void main() { gl_FragData[0] = vec4(1); }").unwrap();
        draw_quad();
        assert_buffers(QUAD_BUFFERS, [WHITE; 4]);
    });
}

#[test]
fn stereo_is_shown_as_the_setting_says() {
    const MAGENTA: Rgba = [255, 0, 255, 255];
    // The corners that are looked at are the bottom left and the top right.
    let ways = [("", [YELLOW; 2]), ("anaglyph", [MAGENTA; 2]), ("side-by-side", [YELLOW, BLUE])];
    for (samples, (way, [left, right])) in [0, 4].into_iter().flat_map(|samples| ways.map(|way| (samples, way))) {
        Test::with_format(Format { samples, ..STEREO }).env("ARBVK_STEREO", way).run_in_window(|window| {
            clear_buffer(GL_BACK_LEFT, YELLOW);
            clear_buffer(GL_BACK_RIGHT, BLUE);
            window.swap();
            assert_window(window, left, right);
            glXWaitX();
            assert_buffers([GL_FRONT_LEFT, GL_FRONT_RIGHT], [YELLOW, BLUE]);
        });
    }
}

#[test]
fn a_stereo_window_costs_nothing_until_the_eyes_differ() {
    Test::with_format(STEREO).run_in_window(|window| {
        glDrawBuffer(GL_BACK);
        draw_quad();
        assert_all(WHITE);
        let pipelines = counter("pipelines");
        window.swap();
        // Only now does a draw to `GL_BACK` have two attachments.
        clear_buffer(GL_BACK_RIGHT, RED);
        glDrawBuffer(GL_BACK);
        draw_quad();
        assert_buffers([GL_BACK_LEFT, GL_BACK_RIGHT], [WHITE; 2]);
        assert!(counter("pipelines") > pipelines);
    });
}
