//! Instanced draws, in each way that a draw can go.

use arbvk_tests::*;

use crate::geometry::*;

/// Each instance is 16 pixels further to the right.
const BY_NUMBER: &str = "#extension GL_ARB_draw_instanced : enable
    void main() { gl_Position = ftransform(); gl_Position.x += 0.5 * float(gl_InstanceIDARB); }";
const BY_ARRAY: &str = "attribute float number;
    void main() { gl_Position = ftransform(); gl_Position.x += 0.5 * number; }";
const WHITE_FRAGMENTS: &str = "void main() { gl_FragColor = vec4(1.0); }";

static NUMBERS: [f32; 3] = [0.0, 1.0, 2.0];

/// Draws three instances of a shape whose first covers the pixel at (2, 6).
fn assert_three(mode: u32, what: &str) {
    let corners = if mode == GL_POINTS { vec![[2.5, 6.5]] } else { square(2.25, 2.25, 8.0).into() };
    clear_to(BLACK);
    // SAFETY: the array has those vertices.
    unsafe {
        glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast());
        glDrawArraysInstancedARB(mode, 0, corners.len() as i32, 3);
    }
    assert_eq!([2, 18, 34, 50].map(|x| read_pixel(x, 6)[0] > 128), [true, true, true, false], "{what}");
}

fn use_shader(vertex: &str) {
    use_pixel_coordinates();
    glEnableClientState(GL_VERTEX_ARRAY);
    if let Ok(number) = u32::try_from(attribute_location(use_program(vertex, WHITE_FRAGMENTS).unwrap(), "number")) {
        // SAFETY: the array has a value for each instance.
        unsafe { glVertexAttribPointer(number, 1, GL_FLOAT, GL_FALSE, 0, NUMBERS.as_ptr().cast()) };
        glVertexAttribDivisorARB(number, 1);
        glEnableVertexAttribArray(number);
    }
}

#[test]
fn every_instance_knows_its_number_and_its_attributes() {
    let cases: [(&str, u32, fn()); 9] = [
        ("quads", GL_QUADS, || {}),
        ("large points", GL_POINTS, || glPointSize(5.0)),
        ("wide lines", GL_LINE_LOOP, || glLineWidth(3.0)),
        ("stippled lines", GL_LINE_LOOP, || glEnable(GL_LINE_STIPPLE)),
        ("smooth lines", GL_LINE_LOOP, || glEnable(GL_LINE_SMOOTH)),
        ("outlines", GL_QUADS, || glPolygonMode(GL_FRONT_AND_BACK, GL_LINE)),
        ("unlike faces", GL_QUADS, || glPolygonMode(GL_BACK, GL_POINT)),
        ("smooth polygons", GL_QUADS, || {
            [GL_POLYGON_SMOOTH, GL_BLEND].into_iter().for_each(glEnable);
            glBlendFunc(GL_ONE, GL_ONE);
        }),
        ("a logic operation", GL_QUADS, || {
            glEnable(GL_COLOR_LOGIC_OP);
            glLogicOp(GL_XOR);
        }),
    ];
    for baseline in ["0", "1"] {
        Test::new().env("ARBVK_BASELINE", baseline).run(|| {
            for shader in [BY_NUMBER, BY_ARRAY] {
                use_shader(shader);
                for (what, mode, set_up) in cases {
                    glPushAttrib(GL_ALL_ATTRIB_BITS);
                    set_up();
                    assert_three(mode, what);
                    glPopAttrib();
                }
            }
        });
    }
}

#[test]
fn small_instanced_draws_are_merged_unless_the_shader_would_notice() {
    run(|| {
        for (shader, expected) in [(BY_NUMBER, 20), (BY_ARRAY, 1)] {
            use_shader(shader);
            let corners = square(2.0, 2.0, 8.0);
            // SAFETY: the array has those vertices.
            let draw = || unsafe {
                glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast());
                (0..20).for_each(|_| glDrawArraysInstancedARB(GL_QUADS, 0, 4, 3));
            };
            assert_eq!(count("draws", draw), expected);
        }
    });
}
