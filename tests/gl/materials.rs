//! `glMaterial` between the vertices of a primitive.

use arbvk_tests::*;

use crate::geometry::*;

const PROPERTIES: [u32; 5] = [GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS];

/// The ways to draw the same calls: at once, and from a list both before and after it is welded.
fn each_way(draw: impl Fn(), check: impl Fn(Picture, &str)) {
    check(picture(&draw), "immediate");
    let name = list(draw);
    ["first call", "second call"].into_iter().for_each(|way| check(picture(|| glCallList(name)), way));
}

/// Two squares, of which the second shows its back. `before` is given the number of each corner.
fn squares(before: impl Fn(usize)) {
    let (front, mut back) = (square(-0.9, -0.9, 0.8), square(0.1, 0.1, 0.8));
    back.reverse();
    glBegin(GL_QUADS);
    for (corner, [x, y]) in front.into_iter().chain(back).enumerate() {
        before(corner);
        glVertex2f(x, y);
    }
    glEnd();
}

fn shade(number: usize) -> [f32; 4] {
    let mut next = random(number as u32 * 7919 + 1);
    [next(), next(), next(), next()]
}

fn light_both_faces() {
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1);
}

#[test]
fn each_colour_of_a_material_varies_as_colour_material_would() {
    run(|| {
        light_both_faces();
        for (style, width) in [(GL_FILL, 1.0), (GL_LINE, 1.0), (GL_LINE, 3.0), (GL_POINT, 1.0)] {
            glPolygonMode(GL_FRONT_AND_BACK, style);
            glLineWidth(width);
            for property in [GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_AMBIENT_AND_DIFFUSE] {
                glPushAttrib(GL_LIGHTING_BIT);
                glColorMaterial(GL_FRONT_AND_BACK, property);
                glEnable(GL_COLOR_MATERIAL);
                let set_color = |[red, green, blue, alpha]: [f32; 4]| glColor4f(red, green, blue, alpha);
                let expected = picture(|| squares(|corner| set_color(shade(corner))));
                glDisable(GL_COLOR_MATERIAL);
                each_way(
                    || squares(|corner| set_material(GL_FRONT_AND_BACK, property, shade(corner))),
                    |found, way| assert_eq!(found.difference(&expected, 1), 0.0, "{style:#x}, {property:#x}, {way}"),
                );
                glPopAttrib();
            }
        }
    });
}

#[test]
fn every_property_of_both_faces_can_vary_beside_eight_textures() {
    run(|| {
        light_both_faces();
        let set_all = |corner: usize| {
            for (number, (face, property)) in
                [GL_FRONT, GL_BACK].map(|face| PROPERTIES.map(|it| (face, it))).concat().into_iter().enumerate()
            {
                set_material(face, property, shade(10 * corner + number).map(|value| value / 2.0));
            }
        };
        let expected = picture(|| squares(set_all));
        assert!(lit_pixels(&expected) > 1000);
        for unit in 0..8 {
            glActiveTexture(GL_TEXTURE0 + unit);
            texture_2d(1, 1, &[WHITE], GL_NEAREST);
            glEnable(GL_TEXTURE_2D);
        }
        each_way(|| squares(set_all), |found, way| assert_eq!(found.difference(&expected, 1), 0.0, "{way}"));
    });
}

#[test]
fn a_material_given_midway_leaves_earlier_vertices_alone_and_stays_current() {
    run(|| {
        glEnable(GL_LIGHTING);
        set_material(GL_FRONT, GL_AMBIENT, [0.0; 4]);
        let draw = || {
            set_material(GL_FRONT, GL_EMISSION, [1.0, 0.0, 0.0, 1.0]);
            squares(|corner| {
                if corner == 4 {
                    set_material(GL_FRONT, GL_EMISSION, [0.0, 1.0, 0.0, 1.0]);
                }
            });
            glRectf(0.1, -0.9, 0.9, -0.1);
        };
        each_way(draw, |found, way| {
            assert_eq!([found.at(16, 16), found.at(48, 48), found.at(48, 16)], [RED, GREEN, GREEN], "{way}");
        });
    });
}

#[test]
fn a_vertex_shader_sees_the_material_of_glbegin_and_its_own_attributes() {
    run(|| {
        let source = "attribute vec4 tint; void main() {
            gl_Position = gl_Vertex; gl_FrontColor = gl_FrontMaterial.emission + tint; }";
        let program = link(&[(GL_VERTEX_SHADER, source)]).unwrap();
        glEnable(GL_LIGHTING);
        let draw = || {
            set_material(GL_FRONT, GL_EMISSION, [1.0, 0.0, 0.0, 0.0]);
            for x in [-1.0, 0.0] {
                glBegin(GL_QUADS);
                for (corner, [x, y]) in square(x, -1.0, 1.0).into_iter().enumerate() {
                    set_material(GL_FRONT, GL_AMBIENT, shade(corner));
                    set_material(GL_FRONT, GL_EMISSION, [0.0, corner as f32 / 3.0, 0.0, 0.0]);
                    glVertex2f(x, y);
                }
                glEnd();
            }
        };
        draw();
        glUseProgram(program);
        glVertexAttrib4f(attribute_location(program, "tint") as u32, 0.0, 0.0, 0.0, 1.0);
        each_way(draw, |found, way| assert_eq!([found.at(16, 16), found.at(48, 16)], [RED, GREEN], "{way}"));
    });
}

#[test]
fn triangles_with_a_material_at_each_vertex_are_one_draw() {
    run(|| {
        light_both_faces();
        let draw = || {
            for triangle in 0..200 {
                glBegin(GL_TRIANGLES);
                for (corner, [x, y]) in square(0.0, 0.0, 0.1).into_iter().take(3).enumerate() {
                    // Every other triangle has one colour.
                    set_material(GL_FRONT, GL_DIFFUSE, shade(3 * triangle + corner * (triangle % 2)));
                    glVertex2f(x, y);
                }
                glEnd();
            }
        };
        draw();
        assert_eq!(count("draws", draw), 1);
        let name = list(draw);
        assert_eq!(count("draws", || glCallList(name)), 1);
    });
}
