//! Polygon modes where they meet clipping, unlike faces and materials.

use arbvk_tests::*;

use crate::geometry::*;

type Vertex = ([f32; 3], Rgba);

/// Runs `body` with and without the device's optional features, in fixed function and with a vertex shader that undoes
/// a shift which fixed function would see.
fn with_every_stage(body: fn()) {
    for test in [Test::new(), Test::new().env("ARBVK_BASELINE", "1")] {
        test.run(|| {
            use_pixel_coordinates();
            glPushAttrib(GL_ALL_ATTRIB_BITS);
            body();
            glPopAttrib();
            let shader = "void main() {
                gl_Position = gl_ProjectionMatrix * gl_Vertex; gl_ClipVertex = gl_Vertex; gl_FrontColor = gl_Color; }";
            glUseProgram(link(&[(GL_VERTEX_SHADER, shader)]).unwrap());
            glPushAttrib(GL_ALL_ATTRIB_BITS);
            glScalef(-1.0, 0.5, 0.0);
            body();
        });
    }
}

/// Draws on black in immediate mode, from arrays and from a list, and checks the picture after each.
fn check_every_way(mode: u32, vertices: &[Vertex], check: impl Fn()) {
    let immediately = || {
        glBegin(mode);
        for &([x, y, z], colour) in vertices {
            set_colour(colour);
            glVertex3f(x, y, z);
        }
        glEnd();
    };
    // SAFETY: both arrays have every vertex.
    let from_arrays = || unsafe {
        let (positions, colours): (Vec<_>, Vec<_>) = vertices.iter().copied().unzip();
        glVertexPointer(3, GL_FLOAT, 0, positions.as_ptr().cast());
        glColorPointer(4, GL_UNSIGNED_BYTE, 0, colours.as_ptr().cast());
        [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
        glDrawArrays(mode, 0, vertices.len() as i32);
    };
    let name = list(immediately);
    for draw in [&immediately as &dyn Fn(), &from_arrays, &|| glCallList(name), &|| glCallList(name)] {
        clear_to(BLACK);
        draw();
        check();
    }
}

/// Enables a plane in pixel coordinates.
fn clip(plane: u32, equation: [f64; 4]) {
    glPushMatrix();
    glLoadIdentity();
    // SAFETY: a plane has four coefficients.
    unsafe { glClipPlane(plane, equation.as_ptr()) };
    glPopMatrix();
    glEnable(plane);
}

const PURPLE: Rgba = [128, 0, 128, 255];

/// A triangle whose tip has the depth `z`. Halfway to the tip, at x = 32.5, it reaches from y = 20.5 to 44.5.
fn wedge(z: f32) -> [Vertex; 3] {
    [([8.5, 8.5, 0.0], RED), ([56.5, 32.5, z], BLUE), ([8.5, 56.5, 0.0], RED)]
}

#[test]
fn a_cut_is_an_edge_with_a_point_at_each_end() {
    with_every_stage(|| {
        glLineWidth(3.0);
        glPointSize(3.0);
        // The far plane, the near plane, and then the user's.
        for z in [-2.0, 2.0, 0.0] {
            if z == 0.0 {
                clip(GL_CLIP_PLANE3, [-1.0, 0.0, 0.0, 32.5]);
            }
            glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
            check_every_way(GL_TRIANGLES, &wedge(z), || {
                assert_rect(32, 24, 1, 17, PURPLE);
                assert_rect(7, 12, 3, 40, RED);
                assert_rect(35, 0, 29, SIZE, BLACK);
            });
            glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
            check_every_way(GL_TRIANGLES, &wedge(z), || {
                [19, 43].into_iter().for_each(|y| assert_rect(31, y, 3, 3, PURPLE));
                assert_eq!(lit_pixels(&Picture::read(0, 0, SIZE, SIZE)), 4 * 9);
            });
        }
    });
}

#[test]
fn two_cuts_meet_in_a_corner_and_ignore_edge_flags() {
    with_every_stage(|| {
        clip(GL_CLIP_PLANE0, [-1.0, 0.0, 0.0, 30.5]);
        clip(GL_CLIP_PLANE5, [0.0, -1.0, 0.0, 40.5]);
        glEnable(GL_CULL_FACE);
        glEdgeFlag(0);
        let pentagon = [[4.0, 4.0], [60.0, 4.0], [62.0, 30.0], [60.0, 60.0], [4.0, 60.0]];
        let pentagon = pentagon.map(|[x, y]| ([x, y, 0.0], GREEN));
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        check_every_way(GL_POLYGON, &pentagon, || {
            assert_rect(30, 6, 1, 33, GREEN);
            assert_rect(6, 40, 23, 1, GREEN);
            assert!((61..=65).contains(&lit_pixels(&Picture::read(0, 0, SIZE, SIZE))));
        });
        glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
        check_every_way(GL_POLYGON, &pentagon, || assert_pixel(30, 40, GREEN));
        glFrontFace(GL_CW);
        check_every_way(GL_POLYGON, &pentagon, || assert_all(BLACK));
    });
}

#[test]
fn no_edge_is_added_by_the_sides_by_a_plane_that_holds_the_polygon_or_under_depth_clamping() {
    with_every_stage(|| {
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        let around = [[-99.0, -9.0], [199.0, -9.0], [32.0, 299.0]].map(|[x, y]| ([x, y, 0.0], RED));
        check_every_way(GL_TRIANGLES, &around, || assert_all(BLACK));
        let in_near_plane = wedge(0.0).map(|([x, y, _], colour)| ([x, y, 1.0], colour));
        let is_whole = || {
            assert_rect(8, 12, 1, 40, RED);
            assert_rect(32, 24, 1, 17, BLACK);
            assert!(lit_pixels(&Picture::read(40, 0, 24, SIZE)) > 20);
        };
        check_every_way(GL_TRIANGLES, &in_near_plane, is_whole);
        glEnable(GL_DEPTH_CLAMP);
        check_every_way(GL_TRIANGLES, &wedge(2.0), is_whole);
    });
}

#[test]
fn faces_with_unlike_modes_keep_their_order() {
    with_every_stage(|| {
        let front = |at: f32, colour| square(at, at, 20.0).map(|[x, y]| ([x, y, 0.0], colour));
        let mut back = square(0.0, 0.0, 64.0).map(|[x, y]| ([x, y, 0.0], GREEN));
        back.reverse();
        for mode in [GL_POINT, GL_LINE] {
            glPolygonMode(GL_FRONT, mode);
            glLineWidth(3.0);
            check_every_way(GL_QUADS, &[front(4.5, RED), back, front(34.5, BLUE)].concat(), || {
                assert_rect(0, 0, 30, 30, GREEN);
                assert_pixel(34, 34, BLUE);
            });
        }
    });
}

#[test]
fn each_corner_of_an_outline_has_its_own_material() {
    run(|| {
        use_pixel_coordinates();
        clear_to(BLACK);
        glEnable(GL_LIGHTING);
        set_material(GL_FRONT, GL_AMBIENT, [0.0; 4]);
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        glLineWidth(3.0);
        // Edges that are listed, then assembled, and then clipped too.
        for switch in [GL_DITHER, GL_POLYGON_OFFSET_LINE, GL_CLIP_PLANE0] {
            clip(GL_CLIP_PLANE0, [-1.0, 0.0, 0.0, 32.5]);
            glDisable(GL_CLIP_PLANE0);
            glEnable(switch);
            glBegin(GL_QUADS);
            for ([x, y], colour) in square(8.5, 8.5, 48.0).into_iter().zip([RED, BLUE, BLUE, RED]) {
                set_material(GL_FRONT, GL_EMISSION, colour.map(|channel| f32::from(channel) / 255.0));
                glVertex2f(x, y);
            }
            glEnd();
            assert_pixel(8, 32, RED);
            assert_pixel(20, 8, [191, 0, 64, 255]);
            assert_pixel(32, 32, if switch == GL_CLIP_PLANE0 { PURPLE } else { BLACK });
            clear_to(BLACK);
        }
    });
}

#[test]
fn a_mesh_is_few_draws_even_where_every_polygon_is_cut() {
    run(|| {
        use_pixel_coordinates();
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        let slat = |slat: u16| [[0.0, 0.0], [if slat.is_multiple_of(2) { 60.0 } else { 9.0 }, 0.0], [0.0, 9.0]];
        let slats: Vec<_> = (0..1000).flat_map(slat).collect();
        assert_eq!(count("draws", || immediate(GL_TRIANGLES, &slats)), 1);
        clip(GL_CLIP_PLANE0, [-1.0, 0.0, 0.0, 30.5]);
        assert!(count("draws", || immediate(GL_TRIANGLES, &slats)) < 150);
    });
}
