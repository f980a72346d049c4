//! Lighting, texture environments, fog, evaluators and the operations on fragments.

use arbvk_tests::*;

use crate::geometry::*;

fn enable_one_light() {
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    set_material(GL_FRONT_AND_BACK, GL_AMBIENT, [0.0; 4]);
}

#[test]
fn diffuse_light_follows_the_normal_and_the_material() {
    run(|| {
        enable_one_light();
        set_material(GL_FRONT, GL_DIFFUSE, [1.0, 0.5, 0.0, 0.25]);
        glNormal3f(0.0, 0.8, 0.6);
        draw_quad();
        assert_all([153, 77, 0, 64]);
        set_light(GL_LIGHT0, GL_POSITION, [0.0, 1.0, 0.0, 0.0]);
        draw_quad();
        assert_all([204, 102, 0, 64]);
        set_material(GL_FRONT, GL_SPECULAR, [0.0, 0.0, 1.0, 1.0]);
        draw_quad();
        assert_all([204, 102, 255, 64]);
    });
}

#[test]
fn colour_material_keeps_the_last_colour() {
    run(|| {
        enable_one_light();
        glColorMaterial(GL_FRONT, GL_DIFFUSE);
        glEnable(GL_COLOR_MATERIAL);
        set_colour(GREEN);
        draw_quad();
        assert_all(GREEN);
        set_colour(BLUE);
        glDisable(GL_COLOR_MATERIAL);
        set_colour(RED);
        draw_quad();
        assert_all(BLUE);
    });
}

#[test]
fn a_material_may_change_between_vertices() {
    run(|| {
        use_pixel_coordinates();
        enable_one_light();
        let draw = || {
            glBegin(GL_QUAD_STRIP);
            for (x, diffuse) in [(0.0, [1.0, 0.0, 0.0, 1.0]), (64.0, [0.0, 1.0, 0.0, 1.0])] {
                set_material(GL_FRONT, GL_DIFFUSE, diffuse);
                glVertex2f(x, 64.0);
                glVertex2f(x, 0.0);
            }
            glEnd();
        };
        let ways: [&dyn Fn(); 2] = [&draw, &|| glCallList(list(draw))];
        for draw in ways {
            clear_to(BLACK);
            draw();
            assert_pixel(0, 30, [253, 2, 0, 255]);
            assert_pixel(47, 30, [66, 189, 0, 255]);
        }
    });
}

#[test]
fn back_faces_take_the_back_material() {
    run(|| {
        enable_one_light();
        set_material(GL_BACK, GL_EMISSION, [0.0, 0.0, 1.0, 1.0]);
        glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1);
        draw_quad();
        assert_all([204, 204, 204, 255]);
        glFrontFace(GL_CW);
        draw_quad();
        assert_all(BLUE);
    });
}

#[test]
fn texture_units_combine_in_turn() {
    run(|| {
        glColor4f(1.0, 0.5, 0.5, 1.0);
        texture_2d(1, 1, &[[128, 255, 0, 128]], GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
        draw_quad();
        assert_all([128, 128, 0, 128]);
        glActiveTexture(GL_TEXTURE3);
        texture_2d(1, 1, &[[0, 64, 255, 64]], GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
        for (mode, expected) in [
            (GL_ADD, [128, 192, 255, 32]),
            (GL_DECAL, [96, 112, 64, 128]),
            (GL_BLEND, [128, 96, 0, 32]),
            (GL_REPLACE, [0, 64, 255, 64]),
            (GL_COMBINE, [0, 32, 0, 32]),
        ] {
            glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, mode as i32);
            draw_quad();
            assert_all(expected);
        }
    });
}

#[test]
fn projective_coordinates_work_after_plain_ones() {
    run(|| {
        texture_2d(2, 1, &[RED, GREEN], GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
        for (q, expected) in [(1.0, RED), (0.5, GREEN)] {
            glBegin(GL_QUADS);
            glTexCoord4f(0.4, 0.0, 0.0, q);
            square(-1.0, -1.0, 2.0).iter().for_each(|&[x, y]| glVertex2f(x, y));
            glEnd();
            assert_all(expected);
        }
    });
}

#[test]
fn each_fog_equation_mixes_in_the_fog_colour() {
    run(|| {
        glEnable(GL_FOG);
        glTranslatef(0.0, 0.0, -0.75);
        for (mode, kept) in [(GL_LINEAR, 0.25), (GL_EXP, (-0.75f32).exp()), (GL_EXP2, (-0.5625f32).exp())] {
            glFogi(GL_FOG_MODE, mode as i32);
            draw_quad();
            let grey = (kept * 255.0) as u8;
            assert_all([grey, grey, grey, 255]);
        }
    });
}

#[test]
fn fog_is_thinnest_where_a_polygon_passes_the_eye() {
    run(|| {
        glEnable(GL_FOG);
        glFogi(GL_FOG_MODE, GL_LINEAR as i32);
        glBegin(GL_QUADS);
        square(-1.0, -1.0, 2.0).into_iter().for_each(|[x, y]| glVertex3f(x, y, x));
        glEnd();
        for x in [0, SIZE / 4, SIZE / 2, SIZE - 1] {
            let distance = ((2 * x + 1 - SIZE) as f32 / SIZE as f32).abs();
            let grey = ((1.0 - distance) * 255.0) as u8;
            assert_pixel(x, 0, [grey, grey, grey, 255]);
        }
    });
}

#[test]
fn fragments_pass_the_tests_and_then_blend() {
    run(|| {
        glClearStencil(1);
        glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        clear_to(BLUE);
        glColor4f(1.0, 0.0, 0.0, 0.5);
        [GL_ALPHA_TEST, GL_STENCIL_TEST, GL_DEPTH_TEST, GL_BLEND].into_iter().for_each(glEnable);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        for failing in 0..4 {
            assert_all(BLUE);
            glAlphaFunc(GL_GREATER, if failing == 0 { 0.6 } else { 0.4 });
            glStencilFunc(GL_EQUAL, (failing != 1).into(), 0xff);
            glDepthFunc(if failing == 2 { GL_GREATER } else { GL_LESS });
            draw_quad();
        }
        assert_all([128, 0, 128, 191]);
    });
}

#[test]
fn a_clip_plane_stays_where_it_was_given() {
    // SAFETY: a plane has four coefficients.
    run(|| unsafe {
        glTranslatef(0.5, 0.0, 0.0);
        glClipPlane(GL_CLIP_PLANE5, [1.0, 0.0, 0.0, 0.0].as_ptr());
        glLoadIdentity();
        glEnable(GL_CLIP_PLANE5);
        draw_quad();
        assert_rect(0, 0, 48, SIZE, CLEAR);
        assert_rect(48, 0, 16, SIZE, WHITE);
    });
}

#[test]
fn an_evaluated_patch_has_its_colours_and_leaves_the_current_one() {
    // SAFETY: each map has as many points as its orders say.
    run(|| unsafe {
        let corners = [[-1.0f32, -1.0, 0.0], [-1.0, 1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
        glMap2f(GL_MAP2_VERTEX_3, 0.0, 1.0, 6, 2, 0.0, 1.0, 3, 2, corners.as_ptr().cast());
        glMap2f(GL_MAP2_COLOR_4, 0.0, 1.0, 4, 1, 0.0, 1.0, 4, 1, [0.0, 1.0, 0.0, 1.0].as_ptr());
        glEnable(GL_MAP2_VERTEX_3);
        glEnable(GL_MAP2_COLOR_4);
        glMapGrid2f(3, 0.0, 1.0, 5, 0.0, 1.0);
        glEvalMesh2(GL_FILL, 0, 3, 0, 5);
        assert_rect(0, 0, 32, SIZE, GREEN);
        assert_rect(32, 0, 32, SIZE, CLEAR);
        assert_eq!(get_floats(GL_CURRENT_COLOR), [1.0; 4]);
    });
}

#[test]
fn popping_restores_only_the_groups_that_were_pushed() {
    run(|| {
        glPushAttrib(GL_LINE_BIT | GL_DEPTH_BUFFER_BIT);
        glLineWidth(4.0);
        glPointSize(4.0);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_FOG);
        glPopAttrib();
        assert_eq!([GL_LINE_WIDTH, GL_POINT_SIZE, GL_DEPTH_TEST, GL_FOG].map(get_float), [1.0, 4.0, 0.0, 1.0]);
        glPopAttrib();
        assert_error(GL_STACK_UNDERFLOW);
    });
}

#[test]
fn state_cannot_change_within_a_primitive() {
    run(|| {
        glBegin(GL_POINTS);
        glEnable(GL_FOG);
        glEnd();
        assert_error(GL_INVALID_OPERATION);
        assert_eq!(glIsEnabled(GL_FOG), 0);
        glEnd();
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn the_first_colour_beyond_one_is_clamped_before_it_is_interpolated() {
    const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]];
    static COLOURS: [[f32; 3]; 4] = [[0.0; 3], [0.0; 3], [9.0, 0.0, 0.0], [9.0, 0.0, 0.0]];
    fn by_vertex() {
        glBegin(GL_QUADS);
        for ([x, y], [red, green, blue]) in CORNERS.into_iter().zip(COLOURS) {
            glColor3f(red, green, blue);
            glVertex2f(x, y);
        }
        glEnd();
    }
    fn by_arrays() {
        [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
        // SAFETY: both arrays have four elements.
        unsafe {
            glVertexPointer(2, GL_FLOAT, 0, const { &CORNERS }.as_ptr().cast());
            glColorPointer(3, GL_FLOAT, 0, COLOURS.as_ptr().cast());
            glDrawArrays(GL_QUADS, 0, 4);
        }
    }
    for draw in [by_vertex, by_arrays, || glCallList(list(by_vertex))] {
        run(|| {
            draw_quad();
            draw();
            assert_pixel(SIZE / 2, 5, [129, 0, 0, 255]);
        });
    }
}
