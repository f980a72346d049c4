//! Logic operations, native and emulated.

use arbvk_tests::*;

use crate::geometry::*;

const SOURCE: Rgba = [0b1100_1010, 0, 255, 77];
const DESTINATION: Rgba = [0b1010_0110, 200, 1, 130];

fn draw_source() {
    let [red, green, blue, alpha] = SOURCE;
    glColor4ub(red, green, blue, alpha);
    draw_quad();
}

fn check_every_operation() {
    glEnable(GL_COLOR_LOGIC_OP);
    for operation in GL_CLEAR..=GL_SET {
        clear_to(DESTINATION);
        glLogicOp(operation);
        draw_source();
        let expected = std::array::from_fn(|channel| {
            let (s, d) = (SOURCE[channel], DESTINATION[channel]);
            let cases = [s & d, s & !d, !s & d, !s & !d];
            (0..4).filter(|case| operation >> case & 1 == 1).fold(0, |bits, case| bits | cases[case])
        });
        assert_eq!(read_pixel(3, 5), expected, "operation {operation:#x}");
    }
    // A rubber band is erased by drawing it again.
    clear_to(DESTINATION);
    glLogicOp(GL_XOR);
    draw_source();
    draw_source();
    assert_eq!(read_pixel(3, 5), DESTINATION);
    glDisable(GL_COLOR_LOGIC_OP);
    draw_source();
    assert_all(SOURCE);
}

#[test]
fn all_sixteen_are_exact() {
    run(check_every_operation);
}

#[test]
fn all_sixteen_are_exact_on_a_device_without_them() {
    Test::new().env("ARBVK_DISABLE", "logic_op").run(check_every_operation);
}

#[test]
fn every_primitive_of_a_long_draw_sees_those_before_it() {
    Test::new().env("ARBVK_DISABLE", "logic_op").run(|| {
        use_pixel_coordinates();
        glEnable(GL_COLOR_LOGIC_OP);
        glLogicOp(GL_XOR);
        glPointSize(5.0);
        glLineWidth(3.0);
        let mut next = random(7);
        let points: Vec<Point> = (0..96).map(|_| [next() * 64.0, next() * 64.0]).collect();
        for (mode, corners) in [(GL_POINTS, 1), (GL_LINES, 2), (GL_TRIANGLES, 3)] {
            assert!(lit_pixels(&picture(|| immediate(mode, &points))) > 500);
            // Each comes twice in a row, and so erases itself.
            let twice: Vec<Point> = points.chunks(corners).flat_map(|primitive| primitive.repeat(2)).collect();
            assert_eq!(lit_pixels(&picture(|| immediate(mode, &twice))), 0, "mode {mode}");
            // SAFETY: the array has every vertex.
            let from_array = || unsafe {
                glVertexPointer(2, GL_FLOAT, 0, twice.as_ptr().cast());
                glEnableClientState(GL_VERTEX_ARRAY);
                glDrawArrays(mode, 0, twice.len() as i32);
            };
            assert_eq!(lit_pixels(&picture(from_array)), 0, "mode {mode}");
        }
    });
}

#[test]
fn neighbours_in_a_mesh_share_one_copy() {
    Test::new().env("ARBVK_DISABLE", "logic_op").run(|| {
        use_pixel_coordinates();
        glEnable(GL_COLOR_LOGIC_OP);
        glLogicOp(GL_XOR);
        let strip: Vec<Point> = (0..=64u8).flat_map(|x| [[x.into(), 0.0], [x.into(), 64.0]]).collect();
        assert!(count("draws", || immediate(GL_TRIANGLE_STRIP, &strip)) <= 2);
        assert_all(WHITE);
    });
}
