//! Shader and program objects, and drawing with them.

use std::ptr::null_mut;

use arbvk_tests::*;

const PASS: &str = "void main() { gl_Position = gl_Vertex; }";
const TINT: &str = "uniform vec4 tint; void main() { gl_FragColor = tint; }";

fn attach(program: u32, stage: u32, source: &str) -> u32 {
    let shader = compile(stage, source).unwrap();
    glAttachShader(program, shader);
    shader
}

fn uniform<const N: usize>(program: u32, name: &str) -> [f32; N] {
    let mut values = [f32::NAN; N];
    // SAFETY: callers ask for as many values as the uniform has.
    unsafe { glGetUniformfvARB(program, uniform_location(program, name), values.as_mut_ptr()) };
    values
}

/// The name, size and type of each variable that `query` lists.
fn active(
    program: u32,
    count: u32,
    query: unsafe fn(u32, u32, i32, *mut i32, *mut i32, *mut u32, *mut std::ffi::c_char),
) -> Vec<(String, i32, u32)> {
    let describe = |index| {
        let (mut name, mut length, mut size, mut ty) = ([0u8; 64], 0, 0, 0);
        // SAFETY: the buffer is as long as stated.
        unsafe { query(program, index, 64, &mut length, &mut size, &mut ty, name.as_mut_ptr().cast()) };
        (String::from_utf8_lossy(&name[..length as usize]).into_owned(), size, ty)
    };
    let mut variables: Vec<_> = (0..object_parameter(program, count) as u32).map(describe).collect();
    variables.sort();
    variables
}

#[test]
fn either_stage_links_with_fixed_function() {
    run(|| {
        let vertex = "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color.grba; }";
        glColor3f(1.0, 0.0, 0.0);
        glUseProgramObjectARB(link(&[(GL_VERTEX_SHADER, vertex)]).unwrap());
        draw_quad();
        assert_all(GREEN);
        glUseProgramObjectARB(link(&[(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = gl_Color.bgra; }")]).unwrap());
        draw_quad();
        assert_all(BLUE);
    });
}

#[test]
fn linking_checks_its_handle_and_its_moment() {
    run(|| {
        let (shader, program) = (glCreateShaderObjectARB(GL_VERTEX_SHADER), glCreateProgramObjectARB());
        glLinkProgramARB(program + 100);
        assert_error(GL_INVALID_VALUE);
        glLinkProgramARB(shader);
        assert_error(GL_INVALID_OPERATION);
        glBegin(GL_POINTS);
        glLinkProgramARB(program);
        glEnd();
        assert_error(GL_INVALID_OPERATION);

        glAttachObjectARB(program, shader);
        glLinkProgramARB(program);
        assert_eq!(object_parameter(program, GL_OBJECT_LINK_STATUS_ARB), 0);
        assert!(info_log(program).contains("compiled"));
        glUseProgramObjectARB(program);
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn linking_resets_uniforms_and_takes_effect_at_once() {
    run(|| {
        let fragment = "#version 120\nuniform vec4 tint; uniform float blue = 1.0;
            void main() { gl_FragColor = tint + vec4(0, 0, blue, 1); }";
        let program = use_program(PASS, fragment).unwrap();
        glUniform4fARB(uniform_location(program, "tint"), 1.0, 0.0, 0.0, 0.0);
        glUniform1fARB(uniform_location(program, "blue"), 0.0);
        draw_quad();
        assert_all(RED);
        glLinkProgramARB(program);
        assert_eq!((uniform(program, "tint"), uniform(program, "blue")), ([0.0; 4], [1.0]));
        draw_quad();
        assert_all(BLUE);
    });
}

#[test]
fn a_failed_relink_leaves_the_program_drawing() {
    run(|| {
        let program = use_program(PASS, TINT).unwrap();
        glUniform4f(uniform_location(program, "tint"), 0.0, 1.0, 0.0, 1.0);
        attach(program, GL_FRAGMENT_SHADER, "void main() {}");
        glLinkProgramARB(program);
        assert_eq!(object_parameter(program, GL_OBJECT_LINK_STATUS_ARB), 0);
        assert!(info_log(program).contains("main"));
        draw_quad();
        assert_all(GREEN);
    });
}

#[test]
fn bindings_wait_for_the_next_link() {
    // SAFETY: the names are terminated.
    run(|| unsafe {
        let vertex = "attribute vec4 shade; void main() { gl_Position = gl_Vertex; gl_FrontColor = shade; }";
        let program = link(&[(GL_VERTEX_SHADER, vertex)]).unwrap();
        let assigned = attribute_location(program, "shade");
        glBindAttribLocationARB(program, 7, c"shade".as_ptr());
        assert!(assigned > 0 && assigned != 7 && attribute_location(program, "shade") == assigned);
        glLinkProgramARB(program);
        glUseProgram(program);
        glVertexAttrib4f(7, 1.0, 1.0, 0.0, 1.0);
        draw_quad();
        assert_all(YELLOW);

        glBindAttribLocationARB(program, 1, c"gl_Color".as_ptr());
        assert_error(GL_INVALID_OPERATION);
        glBindAttribLocationARB(program, get_integer(GL_MAX_VERTEX_ATTRIBS) as u32, c"shade".as_ptr());
        assert_error(GL_INVALID_VALUE);
    });
}

#[test]
fn deletion_waits_for_detachment_and_for_the_end_of_use() {
    run(|| {
        let program = glCreateProgram();
        let shader = attach(program, GL_VERTEX_SHADER, PASS);
        glLinkProgram(program);
        glUseProgram(program);
        glDeleteProgram(shader);
        assert_error(GL_INVALID_OPERATION);
        for object in [shader, program, program] {
            glDeleteObjectARB(object);
            assert_eq!(object_parameter(object, GL_OBJECT_DELETE_STATUS_ARB), 1);
        }
        assert_eq!(glGetHandleARB(GL_PROGRAM_OBJECT_ARB), program);
        glUseProgram(0);
        assert_eq!([glIsProgram(program), glIsShader(shader)], [0, 0]);
    });
}

#[test]
fn source_is_joined_and_cut_to_the_lengths_given() {
    // SAFETY: there are two strings with two lengths, and the buffer is as long as stated.
    run(|| unsafe {
        let shader = glCreateShader(GL_FRAGMENT_SHADER);
        glShaderSource(shader, 2, [c"void main() ignored".as_ptr(), c"{}".as_ptr()].as_ptr(), [12, -1].as_ptr());
        assert_eq!(object_parameter(shader, GL_SHADER_SOURCE_LENGTH), 15);
        let mut text = [1u8; 14];
        glGetShaderSource(shader, 14, null_mut(), text.as_mut_ptr().cast());
        assert_eq!(&text, b"void main() {\0");
    });
}

#[test]
fn active_variables_are_listed_with_their_types() {
    run(|| {
        let vertex = "#version 120\nattribute mat2x3 m; uniform struct { bvec2 on; float w[2]; } s; uniform int idle;
            void main() { gl_Position = gl_Vertex * gl_NormalScale * m[1].z * (s.on.y ? s.w[1] : 1.0); }";
        let program = link(&[(GL_VERTEX_SHADER, vertex)]).unwrap();
        let named = |name: &str, size, ty| (name.to_string(), size, ty);
        let uniforms =
            [named("gl_NormalScale", 1, GL_FLOAT), named("s.on", 1, GL_BOOL_VEC2), named("s.w[0]", 2, GL_FLOAT)];
        assert_eq!(active(program, GL_ACTIVE_UNIFORMS, glGetActiveUniform), uniforms);
        let attributes = [named("gl_Vertex", 1, GL_FLOAT_VEC4), named("m", 1, GL_FLOAT_MAT2x3)];
        assert_eq!(active(program, GL_ACTIVE_ATTRIBUTES, glGetActiveAttrib), attributes);
        assert_eq!(["idle", "gl_NormalScale", "s.w[2]"].map(|name| uniform_location(program, name)), [-1; 3]);
    });
}

#[test]
fn uniforms_are_converted_transposed_and_checked() {
    // SAFETY: each array holds the values that its call takes.
    run(|| unsafe {
        let fragment = "#version 120\nuniform mat2x3 m; uniform bvec2 on; uniform float w[2]; uniform sampler2D s;
            void main() { gl_FragColor = texture2D(s, m[1].yz + vec2(on) + w[1]); }";
        let program = use_program(PASS, fragment).unwrap();
        let [m, on, last, s] = ["m", "on", "w[1]", "s"].map(|name| uniform_location(program, name));
        let numbers = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        glUniformMatrix2x3fv(m, 1, 1, numbers.as_ptr());
        glUniform2f(on, -0.0, 0.25);
        glUniform1fv(last, 6, numbers.as_ptr());
        glUniform1f(-1, 0.0);
        assert_error(GL_NO_ERROR);
        let mistakes: [&dyn Fn(); 5] = [
            &|| glUniform1i(last, 9),
            &|| glUniform2f(last, 9.0, 9.0),
            &|| glUniform1f(s, 1.0),
            &|| glUniform2fv(on, 2, numbers.as_ptr()),
            &|| glUniformMatrix3x2fv(m, 1, 0, numbers.as_ptr()),
        ];
        for mistake in mistakes {
            mistake();
            assert_error(GL_INVALID_OPERATION);
        }
        glUniform1i(s, 1000);
        assert_error(GL_INVALID_VALUE);
        assert_eq!(uniform(program, "m"), [1.0, 3.0, 5.0, 2.0, 4.0, 6.0]);
        assert_eq!(uniform(program, "on"), [0.0, 1.0]);
        assert_eq!(["w[0]", "w[1]", "s"].map(|name| uniform(program, name)), [[0.0], [1.0], [0.0]]);
    });
}

#[test]
fn a_list_keeps_its_own_copy_of_a_uniform() {
    // SAFETY: the array holds one vector.
    run(|| unsafe {
        let program = use_program(PASS, TINT).unwrap();
        let mut tint = [0.0, 1.0, 0.0, 1.0];
        glNewList(1, GL_COMPILE);
        glUniform4fv(uniform_location(program, "tint"), 1, tint.as_ptr());
        glEndList();
        tint.fill(0.0);
        assert_eq!(uniform(program, "tint"), tint);
        glCallList(1);
        draw_quad();
        assert_all(GREEN);
    });
}

#[test]
fn setting_a_uniform_to_its_value_does_not_end_a_batch() {
    run(|| {
        let tint = uniform_location(use_program(PASS, TINT).unwrap(), "tint");
        let draw = |_| {
            glUniform4f(tint, 0.0, 0.0, 1.0, 1.0);
            draw_quad();
        };
        assert_eq!(count("draws", || (0..20).for_each(draw)), 1);
        assert_all(BLUE);
    });
}

#[test]
fn small_draws_merge_across_a_change_of_fragment_uniform() {
    run(|| {
        let tint = uniform_location(use_program(PASS, TINT).unwrap(), "tint");
        let stripe = |row: i32| {
            glUniform4f(tint, 0.0, (row % 2) as f32, 0.0, 1.0);
            glRectf(-1.0, row as f32 / 16.0 - 1.0, 1.0, (row + 1) as f32 / 16.0 - 1.0);
        };
        assert_eq!(count_again("draws", || (0..32).for_each(stripe)), 1);
        (0..32).for_each(|row| assert_rect(0, 2 * row, SIZE, 2, [BLACK, GREEN][row as usize % 2]));
    });
}

#[test]
fn small_draws_merge_while_only_vertex_uniforms_change() {
    run(|| {
        let vertex = "uniform float y; void main() { gl_Position = gl_Vertex + vec4(0.0, y, 0.0, 0.0); }";
        let fragment = "uniform int green; void main() { gl_FragColor = vec4(0.0, float(green), 0.0, 1.0); }";
        let program = use_program(vertex, fragment).unwrap();
        let stripe = |row: i32| {
            glUniform1i(uniform_location(program, "green"), row / 16);
            glUniform1f(uniform_location(program, "y"), row as f32 / 16.0);
            glRectf(-1.0, -1.0, 1.0, -15.0 / 16.0);
        };
        assert_eq!(count_again("draws", || (0..32).for_each(stripe)), 2);
        assert_rect(0, 0, SIZE, SIZE / 2, BLACK);
        assert_rect(0, SIZE / 2, SIZE, SIZE / 2, GREEN);
    });
}

#[test]
fn samplers_of_two_types_on_one_unit_fail_validation_and_strict_drawing() {
    Test::new().env("ARBVK_STRICT", "1").run(|| {
        let fragment = "uniform sampler2D a; uniform samplerCube b;
            void main() { gl_FragColor = texture2D(a, vec2(0.5)) + textureCube(b, vec3(1.0)); }";
        let program = use_program(PASS, fragment).unwrap();
        for (unit, is_valid, error) in [(1, 1, GL_NO_ERROR), (0, 0, GL_INVALID_OPERATION), (2, 1, GL_NO_ERROR)] {
            glUniform1i(uniform_location(program, "b"), unit);
            glValidateProgram(program);
            assert_eq!(object_parameter(program, GL_VALIDATE_STATUS), is_valid);
            draw_quad();
            assert_error(error);
        }
    });
}

#[test]
fn a_sampler_array_can_be_indexed_at_run_time() {
    run(|| {
        let fragment = "uniform sampler2D images[2]; uniform int which;
            vec4 look(sampler2D image) { return texture2D(image, vec2(0.5)); }
            void main() { gl_FragColor = look(images[which]); }";
        let program = use_program(PASS, fragment).unwrap();
        for (index, colour) in [(0, RED), (1, GREEN)] {
            glActiveTexture(GL_TEXTURE3 + index as u32);
            texture_2d(1, 1, &[colour], GL_NEAREST);
            glUniform1i(uniform_location(program, &format!("images[{index}]")), 3 + index);
        }
        for (index, colour) in [(1, GREEN), (0, RED)] {
            glUniform1i(uniform_location(program, "which"), index);
            draw_quad();
            assert_all(colour);
        }
    });
}

#[test]
fn the_normal_matrix_and_scale_follow_the_whole_inverse() {
    // SAFETY: the matrix has sixteen elements.
    run(|| unsafe {
        // The inverse's rows start (1, 0, 0), (0, 1, 0) and (-0.75, 0, 1).
        let columns = [[1.0, 0.0, 1.5, 0.75], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 2.0, 1.0], [0.0, 0.0, 1.0, 1.0f32]];
        glLoadMatrixf(columns.as_ptr().cast());
        use_program(PASS, "void main() { gl_FragColor = vec4(abs(gl_NormalMatrix[2]), gl_NormalScale); }").unwrap();
        glEnable(GL_RESCALE_NORMAL);
        draw_quad();
        assert_all([191, 0, 255, 204]);
    });
}

#[test]
fn min_and_max_ignore_a_nan() {
    run(|| {
        let fragment = "uniform float zero;
            void main() { float nan = zero / zero; gl_FragColor = vec4(max(1.0, nan), min(nan, 1.0), 0.0, 1.0); }";
        use_program(PASS, fragment).unwrap();
        draw_quad();
        assert_all(YELLOW);
    });
}

#[test]
fn window_coordinates_and_derivatives_point_upwards_and_outlive_a_discard() {
    run(|| {
        let fragment = "void main() {
            if (gl_FragCoord.y < 31.0) discard;
            gl_FragColor = vec4(0.0, dFdy(gl_FragCoord.y), 0.0, float(gl_FrontFacing));
        }";
        use_program(PASS, fragment).unwrap();
        clear_to(RED);
        draw_quad();
        assert_rect(0, 0, SIZE, 31, RED);
        assert_rect(0, 31, SIZE, SIZE - 31, GREEN);
    });
}

#[test]
fn a_binary_gives_the_program_back_unless_it_is_damaged() {
    run(|| {
        let fragment = "#version 120\n uniform vec4 tint = vec4(0, 1, 0, 1); void main() { gl_FragColor = tint; }";
        let original = use_program("void main() { gl_Position = gl_Vertex; }", fragment).unwrap();
        if !has_version([3, 0]) {
            return assert!(!get_string(GL_EXTENSIONS).contains("get_program_binary"));
        }
        let (mut binary, mut length, mut format) = (vec![0u8; 4096], 0, 0);
        // SAFETY: the size is the vector's own.
        unsafe { glGetProgramBinary(original, 4096, &mut length, &mut format, binary.as_mut_ptr().cast()) };
        let load = |binary: &[u8]| {
            let program = glCreateProgram();
            // SAFETY: the length is the slice's own.
            unsafe { glProgramBinary(program, format, binary.as_ptr().cast(), binary.len() as i32) };
            (object_parameter(program, GL_LINK_STATUS) != 0).then_some(program)
        };
        binary.truncate(length as usize);
        glUseProgram(load(&binary).unwrap());
        draw_quad();
        assert_all(GREEN);
        for at in 0..binary.len() {
            assert_eq!(load(&binary[..at]), None);
            assert_eq!(load(&[&binary[..at], &[!binary[at]], &binary[at + 1..]].concat()), None);
        }
    });
}
