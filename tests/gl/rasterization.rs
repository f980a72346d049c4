//! Polygon modes, lines and points.

use arbvk_tests::*;

use crate::geometry::*;
use crate::images::read_value;

const OUTLINED: [Point; 4] = [[8.5, 8.5], [40.5, 8.5], [40.5, 40.5], [8.5, 40.5]];

fn assert_outline(colour: Rgba) {
    [(20, 8), (40, 20), (20, 40), (8, 20)].into_iter().for_each(|(x, y)| assert_pixel(x, y, colour));
    assert_rect(10, 10, 29, 29, BLACK);
}

#[test]
fn an_outlined_quad_has_no_diagonal_and_obeys_edge_flags() {
    run(|| {
        use_pixel_coordinates();
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        for culling in [glDisable, glEnable] {
            culling(GL_CULL_FACE);
            clear_to(BLACK);
            immediate(GL_QUADS, &OUTLINED);
            assert_outline(WHITE);
            clear_to(BLACK);
            glBegin(GL_POLYGON);
            for (index, [x, y]) in OUTLINED.into_iter().enumerate() {
                glEdgeFlag((index != 0).into());
                glVertex2f(x, y);
            }
            glEnd();
            assert_pixel(20, 8, BLACK);
            assert_pixel(40, 20, WHITE);
        }
    });
}

#[test]
fn each_face_has_its_own_mode_and_may_be_culled() {
    run(|| {
        use_pixel_coordinates();
        glPolygonMode(GL_BACK, GL_LINE);
        immediate(GL_QUADS, &OUTLINED);
        assert_rect(10, 10, 29, 29, WHITE);
        glFrontFace(GL_CW);
        clear_to(BLACK);
        immediate(GL_QUADS, &OUTLINED);
        assert_outline(WHITE);
        glEnable(GL_CULL_FACE);
        assert_eq!(lit_pixels(&picture(|| immediate(GL_QUADS, &OUTLINED))), 0);
    });
}

#[test]
fn a_flat_outline_has_its_polygons_colour() {
    run(|| {
        use_pixel_coordinates();
        clear_to(BLACK);
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glShadeModel(GL_FLAT);
        glBegin(GL_QUADS);
        for (colour, [x, y]) in [RED, BLUE, YELLOW, GREEN].into_iter().zip(OUTLINED) {
            set_colour(colour);
            glVertex2f(x, y);
        }
        glEnd();
        assert_outline(GREEN);
    });
}

#[test]
fn an_offset_outline_wins_over_its_own_face() {
    run(|| {
        use_pixel_coordinates();
        glEnable(GL_DEPTH_TEST);
        glClear(GL_DEPTH_BUFFER_BIT);
        set_colour(BLACK);
        immediate(GL_QUADS, &square(0.0, 0.0, 64.0));
        set_colour(GREEN);
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glPolygonOffset(0.0, -2.0);
        immediate(GL_QUADS, &OUTLINED);
        assert_all(BLACK);
        glEnable(GL_POLYGON_OFFSET_LINE);
        immediate(GL_QUADS, &OUTLINED);
        assert_outline(GREEN);
    });
}

#[test]
fn a_unit_of_offset_is_two_steps_of_the_depth_buffer_however_it_is_drawn() {
    for (depth_bits, stencil_bits, disabled) in [(16, 0, "timestamps"), (24, 8, "depth_clamp"), (24, 8, "depth24")] {
        let format = Format { depth_bits, stencil_bits, ..Format::new(SIZE, SIZE) };
        Test::with_format(format).env("ARBVK_DISABLE", disabled).run(|| {
            use_pixel_coordinates();
            glTranslatef(0.0, 0.0, -0.5);
            glDepthFunc(GL_ALWAYS);
            glPolygonOffset(0.0, 500.0);
            let switches = [GL_DEPTH_TEST, GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT];
            switches.into_iter().for_each(glEnable);
            let corners = square(8.0, 8.0, 20.0);
            // SAFETY: the array outlives the draws, which take its four vertices.
            unsafe { glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast()) };
            glEnableClientState(GL_VERTEX_ARRAY);
            glPointSize(3.0);
            glLineWidth(3.0);
            for case in 0..12 {
                glPolygonMode(GL_FRONT_AND_BACK, [GL_FILL, GL_LINE, GL_POINT][case / 4]);
                [glDisable, glEnable][case / 2 % 2](GL_DEPTH_CLAMP);
                glClear(GL_DEPTH_BUFFER_BIT);
                glDrawArrays([GL_QUADS, GL_TRIANGLE_FAN][case % 2], 0, 4);
                let steps = 2f32.powi(get_integer(GL_DEPTH_BITS)) * (read_value(GL_DEPTH_COMPONENT, 8, 8) - 0.75);
                assert!((steps - 1000.0).abs() < 20.0, "{steps} steps in case {case} with {depth_bits} bits");
            }
        });
    }
}

#[test]
fn a_stipple_runs_along_a_strip_and_restarts_with_each_line() {
    run(|| {
        use_pixel_coordinates();
        clear_to(BLACK);
        glEnable(GL_LINE_STIPPLE);
        glLineStipple(2, 0x000f);
        immediate(GL_LINE_STRIP, &[[0.0, 0.5], [12.0, 0.5], [64.0, 0.5]]);
        immediate(GL_LINES, &[[0.0, 4.5], [12.0, 4.5], [12.0, 4.5], [64.0, 4.5]]);
        assert_eq!([4, 16, 36].map(|x| read_pixel(x, 0)), [WHITE, BLACK, WHITE]);
        assert_eq!([4, 10, 16, 36].map(|x| read_pixel(x, 4)), [WHITE, BLACK, WHITE, BLACK]);
    });
}

#[test]
fn lines_and_points_have_their_width() {
    run(|| {
        use_pixel_coordinates();
        glLineWidth(4.0);
        glPointSize(6.0);
        let line = picture(|| immediate(GL_LINES, &[[8.0, 20.0], [40.0, 20.0]]));
        assert!((124..=132).contains(&lit_pixels(&line)));
        assert_eq!(lit_pixels(&picture(|| immediate(GL_POINTS, &[[20.0, 20.0]]))), 36);
        assert_rect(17, 17, 6, 6, WHITE);
    });
}

#[test]
fn an_aliased_point_has_a_whole_size_and_the_pixel_that_it_falls_in() {
    run(|| {
        use_pixel_coordinates();
        // A size, a place, and the first pixel and the side of the square.
        let cases = [
            (1.0, 0.0, 0, 1),
            (1.0, 20.0, 20, 1),
            (1.4, 20.9, 20, 1),
            (2.0, 20.5, 20, 2),
            (2.6, 20.0, 19, 3),
            (2.4, 20.4, 19, 2),
        ];
        for (size, at, first, side) in cases {
            glPointSize(size);
            assert_eq!(
                lit_pixels(&picture(|| immediate(GL_POINTS, &[[at, at]]))) as i32,
                side * side,
                "{size} at {at}"
            );
            assert_rect(first, first, side, side, WHITE);
        }
    });
}

#[test]
fn a_smooth_dash_covers_its_own_area() {
    run(|| {
        use_pixel_coordinates();
        [GL_LINE_SMOOTH, GL_LINE_STIPPLE, GL_BLEND].into_iter().for_each(glEnable);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE);
        glLineStipple(5, 0x5555);
        let shader = "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }";
        for program in [0, link(&[(GL_VERTEX_SHADER, shader)]).unwrap()] {
            glUseProgram(program);
            glLineWidth(1.0);
            let level = picture(|| immediate(GL_LINE_STRIP, &[[2.25, 8.5], [10.25, 8.5], [60.0, 8.5]]));
            for (x, expected) in [(1, 0), (2, 191), (3, 255), (7, 64), (8, 0), (11, 0), (12, 191), (16, 255)] {
                assert!(level.at(x, 8)[0].abs_diff(expected) <= 3, "{:?} at {x}", level.at(x, 8));
            }
            // Dashes are measured along the line: of its 50 pixels, five lots of five are drawn.
            glLineWidth(2.0);
            let slanted = picture(|| immediate(GL_LINES, &[[4.0, 4.0], [44.0, 34.0]]));
            let area = slanted.pixels.iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum::<f32>();
            assert!((area - 50.0).abs() < 1.5, "the area is {area}");
            assert_eq!([(38, 29), (42, 32)].map(|(x, y)| slanted.at(x, y)[0] > 128), [true, false]);
        }
    });
}

fn smooth_polygons(source_factor: u32) {
    use_pixel_coordinates();
    [GL_POLYGON_SMOOTH, GL_BLEND].into_iter().for_each(glEnable);
    glBlendFunc(source_factor, GL_ONE);
}

#[test]
fn a_smooth_polygon_covers_its_own_area() {
    run(|| {
        smooth_polygons(GL_SRC_ALPHA);
        let quad = picture(|| immediate(GL_QUADS, &square(8.25, 8.5, 20.0)));
        let expected = [(7, 12, 0), (8, 12, 191), (28, 12, 64), (8, 8, 96), (28, 28, 32), (12, 12, 255), (29, 29, 0)];
        for (x, y, red) in expected {
            assert!(quad.at(x, y)[0].abs_diff(red) <= 2, "{:?} at ({x}, {y})", quad.at(x, y));
        }
        let mut next = random(3);
        glColor4f(1.0, 1.0, 1.0, 0.5);
        for corners in (3..40).chain([3; 20]) {
            let ([wide, high], turn) = ([next(), next()].map(|it| 0.3 + 25.0 * it * it), 7.0 * next());
            let corner = |index: u8| {
                let (y, x) = (turn + f32::from(index) * std::f32::consts::TAU / f32::from(corners)).sin_cos();
                [32.0 + x * wide + 0.2 * y * high, 32.0 + y * high]
            };
            let mut polygon: Vec<Point> = (0..corners).map(corner).collect();
            let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
            let expected = edges.map(|(from, to)| (from[0] - to[0]) * (from[1] + to[1]) / 2.0).sum::<f32>();
            if next() < 0.5 {
                polygon.reverse();
            }
            let drawn = picture(|| immediate(GL_POLYGON, &polygon));
            let area = drawn.pixels.iter().map(|pixel| f32::from(pixel[0]) / 127.5).sum::<f32>();
            assert!((area - expected).abs() < 0.05 + 0.01 * expected, "{area}, not {expected}, for {polygon:?}");
        }
    });
}

#[test]
fn smoothing_may_be_switched_between_two_draws_from_the_same_arrays() {
    run(|| {
        smooth_polygons(GL_SRC_ALPHA);
        let corners = square(8.25, 8.0, 20.0);
        // SAFETY: the array outlives the draws.
        unsafe { glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast()) };
        glEnableClientState(GL_VERTEX_ARRAY);
        for (switch, red) in [(glDisable as fn(u32), 255u8), (glEnable, 191)].repeat(2) {
            switch(GL_POLYGON_SMOOTH);
            assert!(picture(|| glDrawArrays(GL_QUADS, 0, 4)).at(8, 12)[0].abs_diff(red) <= 2);
        }
    });
}

#[test]
fn smooth_neighbours_add_up_and_keep_their_facing_and_flat_colour() {
    run(|| {
        smooth_polygons(GL_SRC_ALPHA_SATURATE);
        glShadeModel(GL_FLAT);
        glEnable(GL_CULL_FACE);
        let around = [[31.3, 30.8], [-9.0, -5.0], [70.0, -20.0], [90.0, 71.0], [-20.0, 80.0], [-9.0, -5.0]];
        let fan = || {
            glBegin(GL_TRIANGLE_FAN);
            for (index, [x, y]) in around.into_iter().enumerate() {
                set_colour(if index == 0 { RED } else { GREEN });
                glVertex2f(x, y);
            }
            glEnd();
        };
        fan();
        assert_all(GREEN);
        glFrontFace(GL_CW);
        assert_eq!(lit_pixels(&picture(fan)), 0);
    });
}

#[test]
fn a_polygon_that_is_depth_tested_is_smoothed_only_when_strict() {
    for (strict, red) in [("0", 255), ("1", 191)] {
        Test::new().env("ARBVK_STRICT", strict).run(|| {
            smooth_polygons(GL_SRC_ALPHA);
            glEnable(GL_DEPTH_TEST);
            assert_eq!(picture(|| immediate(GL_QUADS, &square(8.25, 8.0, 20.0))).at(8, 12)[0], red);
        });
    }
}

#[test]
fn polygons_that_are_blended_as_usual_get_no_seams_from_smoothing() {
    run(|| {
        smooth_polygons(GL_SRC_ALPHA);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        immediate(GL_TRIANGLE_FAN, &square(-1.3, -2.0, 70.0));
        assert_all(WHITE);
    });
}

#[test]
fn multisampling_can_be_turned_off_between_draws() {
    Test::with_format(Format { samples: 4, depth_bits: 24, ..Format::new(SIZE, SIZE) }).run(|| {
        use_pixel_coordinates();
        glEnable(GL_DEPTH_TEST);
        clear_to(BLACK);
        glClear(GL_DEPTH_BUFFER_BIT);
        // The right edge of each square covers the centre of a pixel, and only some of its samples.
        immediate(GL_QUADS, &square(0.0, 0.0, 8.6));
        glDisable(GL_MULTISAMPLE);
        immediate(GL_QUADS, &square(0.0, 16.0, 8.6));
        let is_partial = |y| (1..255).contains(&read_pixel(8, y)[0]);
        assert!(is_partial(4));
        assert_eq!(is_partial(20), !device_has("sample_locations"));
        assert_pixel(9, 20, BLACK);
    });
}

#[test]
fn smoothing_that_is_left_on_under_ordinary_blending_shows_no_seam() {
    run(|| {
        smooth_polygons(GL_SRC_ALPHA);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        immediate(GL_TRIANGLE_FAN, &square(0.0, 0.0, 64.0));
        assert_all(WHITE);
    });
}
