//! Selection, feedback and the raster position.

use arbvk_tests::*;

use crate::geometry::*;
use crate::images::{bind_new, pointer, set};

#[test]
fn selection_reports_what_is_in_view_with_its_depths() {
    // SAFETY: the buffer has the size given, and outlives selection.
    run(|| unsafe {
        let shifted = "void main() { gl_Position = ftransform() - vec4(4, 0, 0, 0); }";
        for (program, hit) in [(0, 1), (link(&[(GL_VERTEX_SHADER, shifted)]).unwrap(), 2)] {
            let mut hits = [0u32; 16];
            glUseProgram(program);
            glSelectBuffer(16, hits.as_mut_ptr());
            glRenderMode(GL_SELECT);
            glPushName(7);
            for (name, x) in [(1, 0.5), (2, 4.5), (3, 9.0)] {
                glPushName(name);
                immediate(GL_QUADS, &square(x, 0.5, 2.0));
                glPopName();
            }
            assert_eq!(glRenderMode(GL_RENDER), 1);
            assert_eq!([hits[0], hits[3], hits[4]], [2, 7, hit]);
            assert!(hits[1].abs_diff(1 << 31) < 256 && hits[1] == hits[2]);
        }
        assert_all(CLEAR);
    });
}

#[test]
fn a_full_buffer_is_reported_and_not_overrun() {
    // SAFETY: the buffer is larger than the size given, and outlives selection.
    run(|| unsafe {
        let mut hits = [9u32; 4];
        glSelectBuffer(2, hits.as_mut_ptr());
        glRenderMode(GL_SELECT);
        draw_quad();
        assert_eq!((glRenderMode(GL_RENDER), hits[2]), (-1, 9));
        glRenderMode(GL_SELECT);
        assert_eq!(glRenderMode(GL_RENDER), 0);
    });
}

#[test]
fn feedback_gives_clipped_window_coordinates() {
    // SAFETY: the buffer has the size given, and outlives feedback.
    run(|| unsafe {
        let mut values = [0.0; 16];
        glFeedbackBuffer(16, GL_2D, values.as_mut_ptr());
        glRenderMode(GL_FEEDBACK);
        glPassThrough(5.0);
        immediate(GL_LINES, &[[0.0, 0.0], [2.0, 1.0]]);
        immediate(GL_POINTS, &[[3.0, 0.0], [-0.5, 0.5]]);
        assert_eq!(glRenderMode(GL_RENDER), 10);
        let [mark, line, point] =
            [GL_PASS_THROUGH_TOKEN, GL_LINE_RESET_TOKEN, GL_POINT_TOKEN].map(|token| token as f32);
        assert_eq!(values[..10], [mark, 5.0, line, 32.0, 32.0, 64.0, 48.0, point, 16.0, 48.0]);
    });
}

/// Straight code runs several corners at once, and code that branches runs them one by one.
#[test]
fn each_corner_of_a_polygon_feeds_back_its_own_results() {
    // SAFETY: the buffer has the size given, and outlives feedback.
    run(|| unsafe {
        let looping = "void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(0, 0, 0, 1);
            while (gl_FrontColor.r < gl_Color.r) gl_FrontColor.r += 0.125; }";
        let corners = [[0.0, 0.0], [0.5, 0.0], [0.75, 0.5], [0.25, 0.75], [-0.25, 0.5]];
        for program in [0, link(&[(GL_VERTEX_SHADER, looping)]).unwrap()] {
            let (mut values, mut expected) = ([0.0; 37], vec![GL_POLYGON_TOKEN as f32, 5.0]);
            glUseProgram(program);
            glFeedbackBuffer(37, GL_3D_COLOR, values.as_mut_ptr());
            glRenderMode(GL_FEEDBACK);
            glBegin(GL_POLYGON);
            for (index, [x, y]) in corners.into_iter().enumerate() {
                glColor3f(index as f32 / 8.0, 0.0, 0.0);
                glVertex2f(x, y);
                expected.extend([32.0 + 32.0 * x, 32.0 + 32.0 * y, 0.5, index as f32 / 8.0, 0.0, 0.0, 1.0]);
            }
            glEnd();
            assert_eq!((glRenderMode(GL_RENDER), &values[..]), (37, &expected[..]));
        }
    });
}

#[test]
fn the_raster_position_is_transformed_lit_and_clipped() {
    run(|| {
        glEnable(GL_LIGHTING);
        set_material(GL_FRONT, GL_AMBIENT, [0.0; 4]);
        set_material(GL_FRONT, GL_EMISSION, [0.25, 0.5, 2.0, 1.0]);
        glTranslatef(0.5, 0.0, 0.0);
        glRasterPos3f(0.0, -0.5, 0.5);
        assert_eq!(get_floats(GL_CURRENT_RASTER_POSITION), [48.0, 16.0, 0.75, 1.0]);
        assert_eq!(get_floats(GL_CURRENT_RASTER_COLOR), [0.25, 0.5, 1.0, 1.0]);
        glRasterPos2f(0.75, 0.0);
        assert_eq!(get_integer(GL_CURRENT_RASTER_POSITION_VALID), 0);
    });
}

/// What `draw` feeds back, with colours.
fn fed_back(draw: impl FnOnce()) -> Vec<f32> {
    let mut values = vec![0.0; 256];
    // SAFETY: the buffer has the size given, and outlives feedback.
    unsafe { glFeedbackBuffer(values.len() as i32, GL_3D_COLOR, values.as_mut_ptr()) };
    glRenderMode(GL_FEEDBACK);
    draw();
    values.truncate(glRenderMode(GL_RENDER) as usize);
    values
}

#[test]
fn each_vertex_feeds_back_its_own_material() {
    run(|| {
        glEnable(GL_LIGHTING);
        set_material(GL_FRONT, GL_AMBIENT, [0.0; 4]);
        let values = fed_back(|| {
            glBegin(GL_TRIANGLES);
            for (red, [x, y]) in [(0.25, [0.0, 0.0]), (0.5, [1.0, 0.0]), (0.75, [0.0, 1.0])] {
                set_material(GL_FRONT, GL_EMISSION, [red, 0.0, 0.0, 1.0]);
                glVertex2f(x, y);
            }
            glEnd();
        });
        assert_eq!(Vec::from_iter(values[2..].chunks(7).map(|vertex| vertex[3])), [0.25, 0.5, 0.75]);
    });
}

#[test]
fn each_instance_feeds_back_its_number() {
    // SAFETY: the array has the one vertex that is drawn.
    run(|| unsafe {
        let source = "#extension GL_ARB_draw_instanced : enable
            void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(gl_InstanceIDARB) / 4.0; }";
        glUseProgram(link(&[(GL_VERTEX_SHADER, source)]).unwrap());
        let origin = [0.0f32; 2];
        glEnableClientState(GL_VERTEX_ARRAY);
        glVertexPointer(2, GL_FLOAT, 0, pointer(&origin));
        let values = fed_back(|| {
            glDrawArraysInstancedARB(GL_POINTS, 0, 1, 3);
            immediate(GL_POINTS, &[origin]);
        });
        assert_eq!(Vec::from_iter(values.chunks(8).map(|point| point[4])), [0.0, 0.25, 0.5, 0.0]);
    });
}

#[test]
fn a_vertex_shader_samples_on_the_cpu_as_it_does_on_the_device() {
    // SAFETY: the pointers cover the images and the colour.
    run(|| unsafe {
        let image: Vec<Rgba> = (0..16).map(|at| [16 * at, 255 - 9 * at, 60 * (at % 4), 250 - 16 * at]).collect();
        let specify = |target, internal: u32, side| {
            glTexImage2D(target, 0, internal as i32, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&image));
        };
        let agree = |sampler: &str, lookup: &str| {
            let source = format!(
                "#extension GL_EXT_texture_array : enable
                uniform {sampler} map;
                void main() {{ vec4 at = gl_MultiTexCoord0; gl_Position = gl_Vertex; gl_FrontColor = {lookup}; }}"
            );
            glUseProgram(link(&[(GL_VERTEX_SHADER, &source)]).unwrap());
            for [s, t, r, q] in
                [[0.3, 0.6, 0.1, 0.0], [-0.7, 0.98, 0.8, 0.5], [1.1, -1.3, -0.4, 1.25], [0.1, 0.2, -0.9, 9.0]]
            {
                glTexCoord4f(s, t, r, q);
                glRectf(-1.0, -1.0, 1.0, 1.0);
                glRasterPos2f(0.0, 0.0);
                assert_all(get_floats(GL_CURRENT_RASTER_COLOR).map(|channel| (channel * 255.0).round() as u8));
            }
        };
        set(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, 1);
        set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, [1.0; 4].as_ptr());
        for (internal, wrap) in [(GL_RGBA, GL_REPEAT), (GL_LUMINANCE_ALPHA, GL_CLAMP), (GL_SRGB, GL_MIRRORED_REPEAT)] {
            specify(GL_TEXTURE_2D, internal, 4);
            set(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
            agree("sampler2D", "texture2DLod(map, at.st, at.q)");
        }
        specify(GL_TEXTURE_RECTANGLE_ARB, GL_RGBA, 3);
        agree("sampler2DRect", "texture2DRect(map, 2.0 * at.st)");
        bind_new(GL_TEXTURE_CUBE_MAP);
        (0..6).for_each(|face| specify(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, GL_RGBA, 4));
        agree("samplerCube", "textureCube(map, at.stp)");
        for (target, kind) in [(GL_TEXTURE_3D, "3D"), (GL_TEXTURE_2D_ARRAY_EXT, "2DArray")] {
            set(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
            glTexImage3D(target, 0, 4, 2, 2, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&image));
            agree(&format!("sampler{kind}"), &format!("texture{kind}(map, at.stp)"));
        }
        bind_new(GL_TEXTURE_2D);
        glTexImage2D(
            GL_TEXTURE_2D,
            0,
            GL_DEPTH_COMPONENT as i32,
            4,
            4,
            0,
            GL_DEPTH_COMPONENT,
            GL_UNSIGNED_INT,
            pointer(&image),
        );
        set(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
        agree("sampler2DShadow", "shadow2D(map, at.stp)");
    });
}

#[test]
fn each_draw_feeds_back_under_the_state_that_it_was_given_in() {
    run(|| {
        let point = || immediate(GL_POINTS, &[[0.0, 0.0]]);
        let values = fed_back(|| {
            point();
            set_colour(BLUE);
            point();
            glTranslatef(0.5, 0.0, 0.0);
            point();
            glViewport(0, 0, 8, 8);
            point();
            glPassThrough(7.0);
            glEnable(GL_CULL_FACE);
            glRectf(0.0, 0.0, -0.1, 0.1);
            glDisable(GL_CULL_FACE);
            glRasterPos2f(0.0, 0.0);
            point();
        });
        let (before, after) = values.split_at(4 * 8);
        let x_and_red = Vec::from_iter(before.chunks(8).chain(after[2..].chunks(8)).map(|point| [point[1], point[4]]));
        assert_eq!(x_and_red, [[32.0, 1.0], [32.0, 0.0], [48.0, 0.0], [6.0, 0.0], [6.0, 0.0]]);
        assert_eq!(after[..2], [GL_PASS_THROUGH_TOKEN as f32, 7.0]);
    });
}

#[test]
fn a_large_list_feeds_back_what_its_calls_would() {
    // SAFETY: the buffer has the size given, and outlives feedback.
    run(|| unsafe {
        glEnable(GL_LIGHTING);
        glEnable(GL_LIGHT0);
        glEnable(GL_CULL_FACE);
        let triangle = |index: usize| {
            glBegin(GL_TRIANGLES);
            // Corners repeat, and some are outside the view.
            for mut next in [0, 1, 2].map(|corner| random((index + corner) as u32 % 97 * 40_000_003)) {
                glNormal3f(next(), next(), next());
                glVertex3f(next() * 2.4 - 1.2, next() * 2.4 - 1.2, next());
            }
            glEnd();
        };
        let values_of = |draw: &dyn Fn()| {
            let mut values = vec![0.0; 60_000];
            glFeedbackBuffer(values.len() as i32, GL_4D_COLOR_TEXTURE, values.as_mut_ptr());
            glRenderMode(GL_FEEDBACK);
            draw();
            values.truncate(glRenderMode(GL_RENDER).try_into().unwrap());
            values
        };
        // A change of state after each triangle has it processed alone.
        let alone = values_of(&|| {
            (0..1000).for_each(|index| {
                triangle(index);
                glLoadIdentity();
            })
        });
        assert!(alone.len() > 10_000);
        assert!(values_of(&|| (0..1000).for_each(triangle)) == alone);
        assert!(values_of(&|| glCallList(list(|| (0..1000).for_each(triangle)))) == alone);
    });
}
