//! Features that not every device has. Each test runs with the device's own, if it has it, and with the fallback.

use arbvk_tests::*;

use crate::geometry::*;

fn with_and_without(feature: &str, format: Format, body: fn()) {
    Test::with_format(format).run(body);
    Test::with_format(format).env("ARBVK_DISABLE", feature).run(body);
}

const PLAIN: Format = Format::new(SIZE, SIZE);

#[test]
fn alpha_becomes_one_after_it_has_become_coverage() {
    with_and_without("alpha_to_one", Format { samples: 4, ..PLAIN }, || {
        glEnable(GL_SAMPLE_ALPHA_TO_ONE);
        glColor4f(1.0, 0.0, 0.0, 0.5);
        draw_quad();
        assert_all(RED);
        glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        for (alpha, expected) in [(0.0, CLEAR), (1.0, RED)] {
            clear_to(CLEAR);
            glColor4f(1.0, 0.0, 0.0, alpha);
            draw_quad();
            assert_all(expected);
        }
        clear_to(CLEAR);
        glColor4f(1.0, 0.0, 0.0, 0.55);
        draw_quad();
        // How many samples a given alpha covers is up to the device.
        let [red, .., alpha] = read_pixel(3, 3);
        assert!(red == alpha && (100..200).contains(&red), "red is {red} and alpha {alpha}");
    });
}

#[test]
fn a_shader_without_a_first_colour_gives_no_alpha_for_coverage() {
    Test::with_format(Format { samples: 4, ..PLAIN }).run(|| {
        glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
        for (fragment, expected) in [("gl_FragData[1] = vec4(0);", CLEAR), ("gl_FragColor = vec4(0, 1, 0, 1);", GREEN)]
        {
            use_program("void main() { gl_Position = gl_Vertex; }", &format!("void main() {{ {fragment} }}")).unwrap();
            draw_quad();
            assert_all(expected);
        }
    });
}

fn depth_at(x: i32) -> f32 {
    let mut depth = 0.0f32;
    // SAFETY: one float is read.
    unsafe { glReadPixels(x, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, (&raw mut depth).cast()) };
    depth
}

#[test]
fn depth_is_clamped_to_its_range_and_still_offset() {
    with_and_without("depth_clamp", PLAIN, || {
        glEnable(GL_DEPTH_CLAMP);
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_ALWAYS);
        glDepthRange(0.25, 0.75);
        glPolygonOffset(2.0, 0.0);
        // The window depth rises by 1/64 with each pixel, from 0 at the left edge.
        let ramp = || {
            glBegin(GL_QUADS);
            for ([x, y], w) in square(-1.0, -1.0, 2.0).into_iter().zip([1.0, 3.0, 3.0, 1.0]) {
                glVertex4f(x * w, y * w, 2.0 * x * w, w);
            }
            glEnd();
            [0, 32, 63].map(|x| (depth_at(x) * 128.0).round())
        };
        assert_eq!(ramp(), [32.0, 65.0, 96.0]);
        assert_all(WHITE);
        glEnable(GL_POLYGON_OFFSET_FILL);
        assert_eq!(ramp()[1], 69.0);
    });
}

#[test]
fn an_element_serves_as_many_instances_as_its_divisor() {
    // SAFETY: the arrays hold four vertices, and enough elements for four instances.
    with_and_without("attribute_divisor", PLAIN, || unsafe {
        let vertex = "attribute vec4 tint; attribute float shift;
            void main() { gl_Position = gl_Vertex + vec4(shift, 0, 0, 0); gl_FrontColor = tint; }";
        let program = use_program(vertex, "void main() { gl_FragColor = gl_Color; }").unwrap();
        let (corners, tints, shifts) = (square(-1.0, -1.0, 0.5), [RED, GREEN], [0.0f32, 0.5, 1.0, 1.5]);
        let [tint, shift] = ["tint", "shift"].map(|name| attribute_location(program, name) as u32);
        glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast());
        glVertexAttribPointer(tint, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, tints.as_ptr().cast());
        glVertexAttribPointer(shift, 1, GL_FLOAT, GL_FALSE, 0, shifts.as_ptr().cast());
        glEnableClientState(GL_VERTEX_ARRAY);
        for (attribute, divisor) in [(tint, 3), (shift, 1)] {
            glEnableVertexAttribArray(attribute);
            glVertexAttribDivisorARB(attribute, divisor);
        }
        glDrawArraysInstancedARB(GL_QUADS, 0, 4, 4);
        assert_eq!([8, 24, 40, 56].map(|x| read_pixel(x, 8)), [RED, RED, RED, GREEN]);
    });
}

#[test]
fn primitives_of_one_draw_see_each_other_under_a_logic_operation() {
    with_and_without("logic_op", PLAIN, || {
        const BACKGROUND: Rgba = [0x0f, 0x33, 0x55, 0xff];
        use_pixel_coordinates();
        glEnable(GL_COLOR_LOGIC_OP);
        glLineWidth(3.0);
        set_colour([0xc3, 0x11, 0xf0, 0]);
        let cross = [[0.0, 20.5], [60.0, 20.5], [20.5, 0.0], [20.5, 60.0]];
        let squares = [square(0.0, 10.0, 30.0), square(10.0, 10.0, 30.0)].concat();
        for (operation, once) in [(GL_XOR, [0xcc, 0x22, 0xa5, 0xff]), (GL_INVERT, [0xf0, 0xcc, 0xaa, 0])] {
            glLogicOp(operation);
            for (mode, points) in [(GL_LINES, &cross[..]), (GL_QUADS, &squares)] {
                clear_to(BACKGROUND);
                immediate(mode, points);
                assert_eq!([read_pixel(5, 20), read_pixel(20, 20)], [once, BACKGROUND], "{operation:#x} {mode}");
            }
        }
    });
}

#[test]
fn a_cube_map_is_filtered_across_its_faces_only_on_request() {
    with_and_without("non_seamless_cube", PLAIN, || {
        glEnable(GL_TEXTURE_CUBE_MAP);
        let parameters = [(GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE), (GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST)];
        parameters.into_iter().for_each(|(name, value)| glTexParameteri(GL_TEXTURE_CUBE_MAP, name, value as i32));
        for face in GL_TEXTURE_CUBE_MAP_POSITIVE_X..=GL_TEXTURE_CUBE_MAP_NEGATIVE_Z {
            let colour = if face == GL_TEXTURE_CUBE_MAP_POSITIVE_Z { RED } else { GREEN };
            for (level, side, texels) in [(0, 2, [colour; 4]), (1, 1, [BLUE; 4])] {
                let (format, texels) = (GL_RGBA8 as i32, texels.as_ptr().cast());
                // SAFETY: there are enough texels for either level.
                unsafe { glTexImage2D(face, level, format, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels) };
            }
        }
        // The edge between +Z and +X falls within a pair of pixels, which must not make it take the smaller level.
        let beside_the_edge = || {
            glBegin(GL_QUADS);
            for [x, y] in square(-1.0, -1.0, 2.0) {
                glTexCoord3f(1.0 + (x - 1.0 / 32.0) / 4.0, 0.0, 1.0);
                glVertex2f(x, y);
            }
            glEnd();
            [32, 33].map(|x| read_pixel(x, 9))
        };
        assert_eq!(beside_the_edge(), [RED, GREEN]);
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        assert!(beside_the_edge().iter().all(|&[red, green, ..]| red > 100 && green > 100));
    });
}

#[test]
fn a_wide_line_that_passes_the_eye_keeps_its_width_and_its_colours() {
    with_and_without("wide_lines", PLAIN, || {
        glLineWidth(8.0);
        // lavapipe 26 drops its own line if that runs through the very point where the near and the far plane meet.
        let z = if device_has("wide_lines") { 0.1 } else { 0.0 };
        let mut ends = [([-1.0, 0.0, z, 1.0], RED), ([5.0, 0.0, z, -3.0], BLUE)];
        for _ in 0..2 {
            let drawn = picture(|| {
                glBegin(GL_LINES);
                for ([x, y, z, w], colour) in ends {
                    set_colour(colour);
                    glVertex4f(x, y, z, w);
                }
                glEnd();
            });
            assert!((8 * 63..=8 * 64).contains(&lit_pixels(&drawn)), "{} pixels", lit_pixels(&drawn));
            // The middle of the view is a sixth of the way along.
            assert_pixel(32, 32, [212, 0, 43, 255]);
            ends.reverse();
        }
    });
}
