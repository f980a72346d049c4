//! Geometry shaders, adjacency, the numbers of primitives, and clip control.

use arbvk_tests::*;

use crate::geometry::*;

const VERTEX: &str = "#version 150 compatibility
    void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }";

fn use_stages(stages: &[(u32, &str)]) {
    glUseProgram(link(stages).unwrap());
}

#[test]
fn a_geometry_shader_makes_squares_of_the_neighbours_of_lines() {
    run_from([3, 2], || {
        let squares = "#version 150 compatibility
            layout(lines_adjacency) in;
            layout(triangle_strip, max_vertices = 4) out;
            void main() {
                for (int i = 0; i < 4; i++) {
                    gl_Position = gl_in[3].gl_Position + gl_ModelViewProjectionMatrix * vec4(i & 1, i / 2, 0, 0) * 4.0;
                    gl_FrontColor = gl_in[0].gl_FrontColor;
                    EmitVertex();
                }
            }";
        use_pixel_coordinates();
        use_stages(&[(GL_VERTEX_SHADER, VERTEX), (GL_GEOMETRY_SHADER, squares)]);
        clear_to(BLACK);
        set_colour(GREEN);
        immediate(GL_LINE_STRIP_ADJACENCY, &[[0.0, 0.0], [4.0, 0.0], [8.0, 0.0], [12.0, 0.0], [20.0, 0.0]]);
        [(8, BLACK), (12, GREEN), (16, BLACK), (20, GREEN)]
            .into_iter()
            .for_each(|(x, colour)| assert_rect(x, 0, 4, 4, colour));
        glBegin(GL_LINES);
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn a_geometry_shader_reads_more_components_than_a_device_must_pass() {
    run_from([3, 2], || {
        let vectors = get_integer(GL_MAX_GEOMETRY_INPUT_COMPONENTS) / 4 - 1;
        let vertex = format!(
            "#version 150 compatibility
            out Many {{ vec4 many[{vectors}]; }};
            void main() {{
                gl_Position = gl_Vertex;
                for (int i = 0; i < many.length(); i++) many[i] = gl_Color * i + gl_Vertex.x;
            }}"
        );
        let geometry = format!(
            "#version 150 compatibility
            layout(triangles) in;
            layout(triangle_strip, max_vertices = 3) out;
            in Many {{ vec4 many[{vectors}]; }} ins[];
            void main() {{
                for (int v = 0; v < 3; v++) {{
                    gl_Position = gl_in[v].gl_Position;
                    gl_FrontColor = vec4(0);
                    for (int i = 0; i < {vectors}; i++) gl_FrontColor += (ins[v].many[i] - gl_Position.x) / {sum};
                    EmitVertex();
                }}
            }}",
            sum = vectors * (vectors - 1) / 2
        );
        use_stages(&[(GL_VERTEX_SHADER, &vertex), (GL_GEOMETRY_SHADER, &geometry)]);
        set_colour([40, 80, 120, 255]);
        immediate(GL_TRIANGLE_FAN, &square(-1.0, -1.0, 2.0));
        assert_all([40, 80, 120, 255]);
    });
}

#[test]
fn quads_are_numbered_from_the_start_of_each_draw() {
    run_from([3, 2], || {
        let numbers = "#version 150 compatibility
            void main() { gl_FragColor = vec4(gl_PrimitiveID == 0, gl_PrimitiveID == 1, 0, 1); }";
        use_pixel_coordinates();
        use_stages(&[(GL_VERTEX_SHADER, VERTEX), (GL_FRAGMENT_SHADER, numbers)]);
        for y in [0.0, 4.0] {
            immediate(GL_QUADS, [square(0.0, y, 4.0), square(4.0, y, 4.0)].as_flattened());
        }
        assert_rect(0, 0, 4, 8, RED);
        assert_rect(4, 0, 4, 8, GREEN);
    });
}

#[test]
fn an_upper_left_origin_flips_the_picture_and_keeps_the_facing() {
    run(|| {
        clear_to(BLACK);
        glEnable(GL_CULL_FACE);
        glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
        set_colour(GREEN);
        immediate(GL_QUADS, &square(-1.0, 0.0, 1.0));
        assert_rect(0, 0, 4, 4, GREEN);
        // This depth is now before the near plane.
        glTranslatef(0.0, 0.0, -0.5);
        set_colour(RED);
        immediate(GL_QUADS, &square(-1.0, 0.0, 1.0));
        assert_rect(0, 0, 4, 4, GREEN);
    });
}
