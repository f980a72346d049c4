//! Geometry shaders, adjacency, the numbers of primitives, and clip control.

use arbvk_tests::*;

use crate::geometry::*;
use crate::images::{bind_new, fill_level, render_to, texels};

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
fn program_parameters_give_a_geometry_shader_its_layout_at_each_link() {
    run_from([3, 2], || {
        let last = "#version 120
            #extension GL_EXT_geometry_shader4 : enable
            varying in float sides[][2];
            void main() {
                vec4 places[gl_VerticesIn] = gl_PositionIn;
                for (int i = 0; i < 4; i++) {
                    vec4 corner = vec4(mod(i, 2.0) * sides[0][0], i / 2 * sides[0][1], 0, 0);
                    gl_Position = places[gl_VerticesIn - 1] + gl_ModelViewProjectionMatrix * corner;
                    gl_FrontColor = gl_TexCoordIn[0][1];
                    EmitVertex();
                }
            }";
        let vertex = "varying float sides[2];
            void main() { gl_Position = ftransform(); gl_TexCoord[1] = gl_Color; sides[0] = 4.0; sides[1] = 2.0; }";
        let program = glCreateProgram();
        for (stage, source) in [(GL_VERTEX_SHADER, vertex), (GL_GEOMETRY_SHADER, last)] {
            glAttachShader(program, compile(stage, source).unwrap());
        }
        glLinkProgram(program);
        assert!(info_log(program).contains("GL_GEOMETRY_VERTICES_OUT_ARB is 0"));
        glProgramParameteriARB(program, GL_GEOMETRY_INPUT_TYPE_ARB, GL_LINE_STRIP as i32);
        assert_error(GL_INVALID_VALUE);
        glProgramParameteriARB(program, GL_GEOMETRY_VERTICES_OUT_ARB, 4);
        use_pixel_coordinates();
        set_colour(GREEN);
        for (mode, x) in [(GL_LINES, 8), (GL_TRIANGLES, 16)] {
            glProgramParameteriEXT(program, GL_GEOMETRY_INPUT_TYPE_ARB, mode as i32);
            glLinkProgram(program);
            glUseProgram(program);
            let drawn = picture(|| immediate(mode, &[[0.0, 0.0], [8.0, 0.0], [16.0, 0.0]]));
            assert_eq!(lit_pixels(&drawn), 8);
            assert_rect(x, 0, 4, 2, GREEN);
        }
    });
}

#[test]
fn one_face_of_a_cube_map_is_attached_by_name() {
    run_from([3, 2], || {
        let cube = bind_new(GL_TEXTURE_CUBE_MAP);
        glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, 1, 1);
        let flat = bind_new(GL_TEXTURE_2D);
        fill_level(GL_TEXTURE_2D, 0, GL_RGBA8, 1, RED);
        render_to(flat, 0);
        let face = GL_TEXTURE_CUBE_MAP_NEGATIVE_Y;
        glFramebufferTextureFaceARB(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, flat, 0, face);
        assert_error(GL_INVALID_OPERATION);
        glFramebufferTextureFaceEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, cube, 0, face);
        clear_to(GREEN);
        assert_eq!(texels(face, 0), [GREEN]);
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
