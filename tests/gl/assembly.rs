//! ARB assembly programs and ATI fragment shaders.

use arbvk_tests::*;

use crate::images::{bind_new, fill_level, set};

const VERTEX: u32 = GL_VERTEX_PROGRAM_ARB;
const FRAGMENT: u32 = GL_FRAGMENT_PROGRAM_ARB;

/// Binds, loads and enables a new program.
fn use_assembly(target: u32, body: &str) -> u32 {
    let name = generate(glGenProgramsARB);
    glBindProgramARB(target, name);
    load_assembly(target, &format!("!!ARB{}p1.0\n{body}\nEND", if target == VERTEX { 'v' } else { 'f' }));
    assert_eq!(get_integer(GL_PROGRAM_ERROR_POSITION_ARB), -1, "{}", get_string(GL_PROGRAM_ERROR_STRING_ARB));
    glEnable(target);
    name
}

fn program_integer(target: u32, name: u32) -> i32 {
    let mut value = -1;
    // SAFETY: each of these queries gives one integer.
    unsafe { glGetProgramivARB(target, name, &mut value) };
    value
}

fn assert_draws(expected: Rgba) {
    draw_quad();
    assert_all(expected);
}

#[test]
fn locals_belong_to_a_program_and_the_environment_to_a_target() {
    run(|| {
        let body = "ADD result.color, program.env[255], program.local[3];";
        let first = use_assembly(FRAGMENT, body);
        glProgramLocalParameter4fARB(FRAGMENT, 3, 1.0, 0.0, 0.0, 1.0);
        glProgramEnvParameter4dARB(VERTEX, 255, 0.0, 0.0, 1.0, 0.0);
        assert_draws(RED);
        glProgramEnvParameter4fARB(FRAGMENT, 255, 0.0, 1.0, 0.0, 1.0);
        assert_draws(YELLOW);
        use_assembly(FRAGMENT, body);
        assert_draws(GREEN);
        glBindProgramARB(FRAGMENT, first);
        assert_draws(YELLOW);
        glProgramEnvParameter4fARB(FRAGMENT, 256, 0.0, 0.0, 0.0, 0.0);
        assert_error(GL_INVALID_VALUE);
    });
}

#[test]
fn any_vertex_stage_works_with_any_fragment_stage() {
    run(|| {
        glColor3f(1.0, 0.0, 0.0);
        use_assembly(VERTEX, "OPTION ARB_position_invariant; MOV result.color, vertex.color.yxzw;");
        assert_draws(GREEN);
        use_assembly(FRAGMENT, "MOV result.color, fragment.color.rbga;");
        assert_draws(BLUE);
        glUseProgram(link(&[(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = gl_Color.ggba; }")]).unwrap());
        assert_draws(YELLOW);
        let vertex = "void main() { gl_Position = gl_Vertex; gl_FrontColor = gl_Color.gbra; }";
        glUseProgram(link(&[(GL_VERTEX_SHADER, vertex)]).unwrap());
        assert_draws(GREEN);
    });
}

#[test]
fn an_invariant_position_has_the_depth_of_fixed_function() {
    run(|| {
        glRotatef(13.0, 1.0, 0.7, 0.0);
        glScalef(1.5, 1.5, 1.0);
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        assert_draws(WHITE);
        glDepthFunc(GL_EQUAL);
        use_assembly(VERTEX, "OPTION ARB_position_invariant; MOV result.color, {0, 1, 0};");
        assert_draws(GREEN);
    });
}

#[test]
fn a_faulty_program_changes_nothing_but_the_error_state() {
    run(|| {
        let name = use_assembly(FRAGMENT, "TEMP r; MOV result.color, {0, 0, 1};");
        load_assembly(FRAGMENT, "!!ARBfp1.0\nMOV result.colour, 1;\nEND");
        assert_error(GL_INVALID_OPERATION);
        assert_eq!(get_integer(GL_PROGRAM_ERROR_POSITION_ARB), 22);
        assert!(get_string(GL_PROGRAM_ERROR_STRING_ARB).contains("`colour`"));
        assert_draws(BLUE);
        let counts = [GL_PROGRAM_BINDING_ARB, GL_PROGRAM_NATIVE_TEMPORARIES_ARB, GL_PROGRAM_ALU_INSTRUCTIONS_ARB];
        assert_eq!(counts.map(|name| program_integer(FRAGMENT, name)), [name as i32, 1, 1]);

        glBindProgramARB(VERTEX, name);
        assert_error(GL_INVALID_OPERATION);
        // SAFETY: one name is passed.
        unsafe { glDeleteProgramsARB(1, &name) };
        assert_eq!((glIsProgramARB(name), program_integer(FRAGMENT, GL_PROGRAM_BINDING_ARB)), (0, 0));
        glRectf(-1.0, -1.0, 1.0, 1.0);
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn lists_record_programs_and_parameters() {
    run(|| {
        glEnable(FRAGMENT);
        glNewList(1, GL_COMPILE);
        glBindProgramARB(FRAGMENT, 7);
        load_assembly(FRAGMENT, "!!ARBfp1.0 ADD result.color, program.local[0], program.local[1]; END");
        // SAFETY: two vectors are passed.
        unsafe { glProgramLocalParameters4fvEXT(FRAGMENT, 0, 2, [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0].as_ptr()) };
        glEndList();
        assert_eq!(glIsProgramARB(7), 0);
        glCallList(1);
        assert_draws(GREEN);
    });
}

#[test]
fn binding_the_bound_program_does_not_split_a_batch() {
    run(|| {
        let name = use_assembly(FRAGMENT, "MOV result.color, 1;");
        let draws = count("draws", || {
            for _ in 0..10 {
                glBindProgramARB(FRAGMENT, name);
                draw_quad();
            }
        });
        assert_eq!(draws, 1);
    });
}

#[test]
fn an_ati_shader_reads_a_texture_where_its_first_pass_points() {
    // SAFETY: a constant is four floats.
    run(|| unsafe {
        glActiveTexture(GL_TEXTURE1);
        texture_2d(2, 1, &[RED, GREEN], GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
        glBindFragmentShaderATI(glGenFragmentShadersATI(1));
        glBeginFragmentShaderATI();
        glSetFragmentShaderConstantATI(GL_CON_1_ATI, [0.125; 4].as_ptr());
        glColorFragmentOp2ATI(GL_ADD_ATI, GL_REG_0_ATI, 0, 0, GL_CON_0_ATI, 0, 0, GL_CON_1_ATI, 0, GL_2X_BIT_ATI);
        glSampleMapATI(GL_REG_1_ATI, GL_REG_0_ATI, GL_SWIZZLE_STR_ATI);
        glColorFragmentOp1ATI(GL_MOV_ATI, GL_REG_0_ATI, 0, 0, GL_REG_1_ATI, 0, 0);
        glAlphaFragmentOp1ATI(GL_MOV_ATI, GL_REG_0_ATI, 0, GL_ZERO, 0, GL_COMP_BIT_ATI);
        glPassTexCoordATI(GL_REG_2_ATI, GL_TEXTURE0, GL_SWIZZLE_STR_ATI);
        assert_error(GL_INVALID_OPERATION);
        glEndFragmentShaderATI();
        glEnable(GL_FRAGMENT_SHADER_ATI);
        assert_draws(RED);
        glSetFragmentShaderConstantATI(GL_CON_0_ATI, [0.5; 4].as_ptr());
        glSetFragmentShaderConstantATI(GL_CON_1_ATI, [0.375; 4].as_ptr());
        assert_draws(GREEN);
        use_assembly(FRAGMENT, "MOV result.color, {0, 0, 1};");
        assert_draws(BLUE);
    });
}

#[test]
fn zero_times_the_reciprocal_of_zero_is_zero() {
    run(|| {
        for (target, instruction) in
            [VERTEX, FRAGMENT].into_iter().flat_map(|it| ["RCP", "RSQ", "LG2"].map(|op| (it, op)))
        {
            let position = if target == VERTEX { "MOV result.position, vertex.position;" } else { "" };
            let body = format!(
                "TEMP pole; {instruction} pole, program.local[0].x;
                MAD result.color, pole, program.local[1], {{0, 1, 0, 1}}; {position}"
            );
            use_assembly(target, &body);
            clear_to(RED);
            assert_draws(GREEN);
            glDisable(target);
        }
    });
}

#[test]
fn nvidia_fragment_instructions_compute_what_is_specified() {
    run(|| {
        glProgramEnvParameter4fARB(FRAGMENT, 0, 0.2, 0.4, 0.6, 1.0);
        glProgramEnvParameter4fARB(FRAGMENT, 1, 3.0, 1.0, 2.0, 0.0);
        glMultiTexCoord4f(GL_TEXTURE1, 0.2, 0.0, 0.0, 0.0);
        glMultiTexCoord4f(GL_TEXTURE3, 0.0, 0.4, 0.0, 0.0);
        glMultiTexCoord4f(GL_TEXTURE5, 0.0, 0.0, 0.6, 1.0);
        for (body, expected) in [
            ("PK4UB r, v; UP4UB r, r.x;", [51, 102, 153, 255]),
            ("PK4B r, -v; UP4B r, r.x; MOV r, -r;", [51, 102, 153, 255]),
            ("PK2H t, v; UP2H r.xy, t.x; PK2US t, v.zwxy; UP2US r.zw, t.x;", [51, 102, 153, 255]),
            ("RFL r.xyz, {0, 0, 2}, v; MOVH r.xy, -r;", [51, 102, 153, 0]),
            ("X2D r, v, {1, 2}, {0.1, 0.05, 0.2, 0.1};", [102, 204, 102, 204]),
            ("DDX r.x, fragment.texcoord; DDY r.y, fragment.texcoord; MULR r, r, 32;", [128, 128, 0, 0]),
            ("MULX r, v, 100; MUL r, r, 0.25;", [127; 4]),
            ("NRM r.xyz, {0, 3, 4}; DIV r.w, v, 5; DP2A r.x, v, v, v;", [102, 153, 204, 51]),
            ("MOV r, fragment.facing; ADD_SSAT t, -v, -3; MUL r.y, t, -v;", [255, 102, 0, 255]),
            ("SUBC t, v, 0.3; IF LT.y; MOV r.x, 1; ELSE; MOV r.y, 1; ENDIF;", [0, 255, 0, 0]),
            ("LOOP program.env[1]; ADD r, r, fragment.texcoord[A0.x]; ENDLOOP;", [51, 102, 153, 255]),
            ("REP 200; ADD r, r, v.x; SUBC t, r, 0.5; BRK (GT.x); ENDREP;", [153; 4]),
            ("add: ADD r, r, v.x; RET; main: REP program.env[1]; CAL add; ENDREP;", [153; 4]),
            ("MOV r, v; SUBC t, v, 0.3; KIL GT.x;", [51, 102, 153, 255]),
            ("MOV r, v; SUBC t, v, 0.3; KIL GT.y;", CLEAR),
        ] {
            clear_to(CLEAR);
            let start = "OPTION NV_fragment_program2; LONG TEMP r, t; PARAM v = program.env[0];";
            use_assembly(FRAGMENT, &format!("{start} {body} MOV result.color, r;"));
            println!("{body}");
            assert_draws(expected);
        }
    });
}

#[test]
fn nvidia_lookups_choose_their_level() {
    run(|| {
        bind_new(GL_TEXTURE_2D);
        set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        (0..).zip([RED, GREEN, BLUE]).for_each(|(at, color)| fill_level(GL_TEXTURE_2D, at, GL_RGBA8, 4 >> at, color));
        let body = "OPTION NV_vertex_program3; OPTION ARB_position_invariant; TXL result.color, 1, texture, 2D;";
        use_assembly(VERTEX, body);
        assert_draws(GREEN);
        use_assembly(FRAGMENT, "OPTION NV_fragment_program; TXD result.color, 0, {1, 0}, {0, 1}, texture, 2D;");
        assert_draws(BLUE);
        use_assembly(FRAGMENT, "OPTION NV_fragment_program2; TXL result.color, 1, texture, 2D;");
        assert_draws(GREEN);
    });
}

#[test]
fn an_nvidia_vertex_program_clips_by_its_own_distances_and_indexes_its_results() {
    run(|| {
        use_assembly(FRAGMENT, "MOV result.color, fragment.texcoord[2];");
        let body = "OPTION NV_vertex_program3; ADDRESS a; MOV result.position, vertex.position; ARL a, program.env[0];
            MOV result.texcoord[a.x + 1], {0, 1, 0, 1}; MOV result.clip[1].x, vertex.position;";
        use_assembly(VERTEX, body);
        glProgramEnvParameter4fARB(VERTEX, 0, 1.0, 0.0, 0.0, 0.0);
        [GL_CLIP_PLANE0, GL_CLIP_PLANE1, GL_CLIP_PLANE2].into_iter().for_each(glEnable);
        draw_quad();
        assert_rect(0, 0, SIZE / 2, SIZE, CLEAR);
        assert_rect(SIZE / 2, 0, SIZE / 2, SIZE, GREEN);
    });
}
