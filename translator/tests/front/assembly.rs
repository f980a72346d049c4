//! The ARB assembly languages.

use super::*;

fn vertex(body: &str, strict: bool) -> Assembled {
    assemble(Stage::Vertex, format!("!!ARBvp1.0\n{body}\nEND").as_bytes(), strict)
}

fn fragment(body: &str) -> Assembled {
    assemble(Stage::Fragment, format!("!!ARBfp1.0\n{body}\nEND").as_bytes(), true)
}

/// What `body` leaves in the temporary `r`. `v` is [`INPUT`].
#[track_caller]
fn result(body: &str, strict: bool) -> [f32; 4] {
    let assembled =
        vertex(&format!("TEMP r; ADDRESS a; ATTRIB v = vertex.position; {body} MOV result.position, r;"), strict);
    let Some(shader) = assembled.shader else { panic!("{}", assembled.diagnostics) };
    run(&link_assembly(&shader, &Options::default()).unwrap()).position
}

#[test]
fn instructions_compute_what_is_specified() {
    for (body, expected) in [
        ("MAD r, v, -v.wzyx, {1, 2};", [-3.0, -4.0, -6.0, -3.0]),
        ("MOV r, v; XPD r.xyz, r, r.zxyw;", [1.0, 7.0, -5.0, 4.0]),
        ("DPH r.x, v, v; DP3 r.y, v, 2; DP4 r.zw, v, 1.e0;", [18.0, 12.0, 10.0, 10.0]),
        ("DST r, v, v.wzyx;", [1.0, 6.0, 3.0, 1.0]),
        ("LIT r, v;", [1.0, 1.0, 16.0, 1.0]),
        ("SUB r, v, {0, 2, 0, 4}; LIT r, r;", [1.0, 1.0, 1.0, 1.0]),
        ("LIT r, -v;", [1.0, 0.0, 0.0, 1.0]),
        ("EXP r, v.z;", [8.0, 0.0, 8.0, 1.0]),
        ("LOG r, -v.w;", [2.0, 1.0, 2.0, 1.0]),
        ("RSQ r.x, -v.w; RCP r.y, v.y; POW r.z, v.y, v.z; LG2 r.w, 8.x;", [0.5, 0.5, 8.0, 3.0]),
        ("SLT r.xy, v, 2; SGE r.zw, v, 4;", [1.0, 0.0, 0.0, 1.0]),
        ("SWZ r, v, -w, 0, -1, +y;", [-4.0, 0.0, -1.0, 2.0]),
        ("MOV r, vertex.fogcoord; ADD r, r, vertex.normal;", [2.0, 2.0, 3.0, 2.0]),
        ("PARAM p[] = { 9, program.env[5..7] }; ARL a.x, -v.x; ADD r, p[a.x + 3], p[0];", [15.0; 4]),
    ] {
        assert_eq!(result(body, true), expected, "{body}");
    }
}

#[test]
fn matrix_rows_are_columns_of_the_transpose() {
    use MatrixForm::*;
    for (modifier, form) in
        [("", Transpose), (".transpose", Plain), (".inverse", InverseTranspose), (".invtrans", Inverse)]
    {
        let row = result(&format!("MOV r, state.matrix.texture[2]{modifier}.row[1];"), true);
        assert_eq!(row, [f32::from(form as u8), 1.0, 0.0, 0.0]);
    }
}

#[test]
fn errors_point_at_their_cause() {
    for (stage, source, culprit) in [
        (Stage::Vertex, "!!ARBfp1.0 END", "!!"),
        (Stage::Vertex, "!!ARBvp1.0 MOV result.color, r; END", "r;"),
        (Stage::Vertex, "!!ARBvp1.0 TEMP r; MOV r.yx, r; END", "yx"),
        (Stage::Vertex, "!!ARBvp1.0 TEMP r; RCP r, r.xxxx; END", "xxxx"),
        (Stage::Vertex, "!!ARBvp1.0 TEMP r; MOV r, state.light[8].half; END", "8]"),
        (Stage::Vertex, "!!ARBvp1.0 PARAM m[3] = { state.matrix.mvp }; END", "3]"),
        (Stage::Vertex, "!!ARBvp1.0 OPTION ARB_position_invariant; MOV result.position, 0; END", "position,"),
        (Stage::Vertex, "!!ARBvp1.0 TEMP r; SIN r, r.x; END", "SIN"),
        (Stage::Fragment, "!!ARBfp1.0 TEMP MOV_SAT; END", "MOV_SAT"),
        (Stage::Fragment, "!!ARBfp1.0 OPTION ARB_fog_exp; OPTION ARB_fog_linear; END", "ARB_fog_linear"),
        (Stage::Fragment, "!!ARBfp1.0 TEMP r; TEX r, r, texture, 2D; TEX r, r, texture[0], CUBE; END", "CUBE"),
    ] {
        let log = assemble(stage, source.as_bytes(), false).diagnostics;
        let offsets: Vec<_> = log.iter().flat_map(|it| it.location).map(|at| at.offset as usize).collect();
        assert_eq!(offsets, [source.find(culprit).unwrap()], "{source}\n{log}");
    }
}

#[test]
fn resources_are_counted() {
    let body = "TEMP a, b, c; PARAM p[] = { program.local[0..1], 1 };
        TEX a, fragment.texcoord[0], texture[0], 2D; TEX b, fragment.texcoord[1], texture[1], 2D;
        MAD a, a, program.local[1], 2; TEX c, a, texture[2], 2D; KIL c; MUL result.color, b, fragment.texcoord;";
    let expected = Resources {
        instructions: 6,
        alu_instructions: 2,
        texture_instructions: 4,
        texture_indirections: 3,
        temporaries: 3,
        parameters: 4,
        attributes: 2,
        address_registers: 0,
    };
    assert_eq!(fragment(body).resources, expected);
}

#[test]
fn old_mistakes_are_warnings_unless_strict() {
    for (body, expected) in [("MOV r.r, v.a;", 4.0), ("POW r, v.z, 2;", 9.0), ("MOV r, vertex.attrib[0];", 1.0)] {
        assert_eq!(result(body, false)[0], expected);
        assert!(vertex(&format!("TEMP r; ATTRIB v = vertex.position; {body}"), true).shader.is_none(), "{body}");
    }
    assert!(assemble(Stage::Vertex, b"\n !!ARBvp1.0 END", true).shader.is_some());
    let late_header = "\u{FEFF}# A comment\r\n!!ARBvp1.0\r\nEND\0".as_bytes();
    assert_eq!(
        [true, false].map(|strict| assemble(Stage::Vertex, late_header, strict).shader.is_some()),
        [false, true]
    );
}

/// As [`result`], in NV_vertex_program3, where a program may end anywhere. `r` is whatever it stores with `OUT`.
#[track_caller]
fn nvidia_result(body: &str) -> [f32; 4] {
    let body = body.replace("OUT", "MOV result.position, r");
    let assembled =
        vertex(&format!("OPTION NV_vertex_program3; TEMP r, t; ADDRESS a; ATTRIB v = vertex.position; {body}"), true);
    let Some(shader) = assembled.shader else { panic!("{body}: {}", assembled.diagnostics) };
    run(&link_assembly(&shader, &Options::default()).unwrap()).position
}

#[test]
fn nvidia_instructions_compute_what_is_specified() {
    for (body, expected) in [
        ("SEQ r.x, v, 1; SNE r.y, v, 2; SGT r.z, v, 2; SLE r.w, v, 3; OUT;", [1.0, 0.0, 1.0, 0.0]),
        ("SUB t, v, 2; SSG r, t; ADD r, r, -|t|; OUT;", [-2.0, 0.0, 0.0, -1.0]),
        ("RCC r.x, 0; RCC r.y, -v.w; STR r.z, v, v; MUL_SAT r.w, v, v; OUT;", [2f32.powi(64), -0.25, 1.0, 1.0]),
        ("SUBC t, v, 2; MOV r (GT), v; MOVC r (EQ.yxxx), 9; MOV r.y (GT.x), 7; OUT;", [9.0, 7.0, 3.0, 4.0]),
        ("MOVC0 t, v; MOVC1 t, -v; MOV r.x (GT0), 1; MOV r.y (GT1), 1; MOV r.z (LT1), 1; OUT;", [1.0, 0.0, 1.0, 0.0]),
        ("PARAM p[] = {5, 6, 7, 8}; ARR a, {0.5, 1.5, 1, 1}; ARA a.xy, a; MUL r, p[a.x], p[a.y]; OUT;", [48.0; 4]),
        ("PARAM p[] = {5, 6, 7}; ARL a, v; PUSHA a; ARL a, 0; POPA a; MOV r, p[a.y]; OUT;", [7.0; 4]),
        ("ARL a, -v; MOV r, vertex.attrib[a.x + 1]; OUT;", [1.0, 2.0, 3.0, 4.0]),
    ] {
        assert_eq!(nvidia_result(body), expected, "{body}");
    }
}

#[test]
fn branches_and_calls_go_where_they_say() {
    for (body, expected) in [
        ("MOVC t, v; BRA b (LT.x); ADD r, r, 1; BRA c; b: ADD r, r, 10; c: OUT;", 1.0),
        ("MOV t, v.w; again: ADD r, r, t; SUBC t, t, 1; BRA again (GT.x); OUT;", 10.0),
        ("twice: ADD r, r, r; RET; main: MOV r, v.z; CAL twice; CAL twice (FL); CAL twice; OUT;", 12.0),
        ("BRA test; body: ADD r, r, 2; test: SUBC t, r, v.z; BRA body (LT.x); OUT;", 4.0),
        ("f: ADD r, r, 1; SUBC t, r, v.z; CAL f (LT.x); ADD r, r, 10; OUT;", 33.0),
        ("f: ADD r, r, 1; OUT; CAL f; MOV r, 0; OUT;", 5.0),
        ("MOV r, v.y; OUT; forever: BRA forever;", 2.0),
    ] {
        assert_eq!(nvidia_result(body)[0], expected, "{body}");
    }
}

/// Programs of numbered sections, each of which adds to a checksum and may branch, against the same played step by step.
#[test]
fn any_tangle_of_branches_runs_as_written() {
    let mut seed = 7u32;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) as usize % limit
    };
    for _ in 0..100 {
        // Each section has a target, and a number of steps from which it no longer branches.
        let sections = Vec::from_iter((0..6).map(|_| (below(7), below(12))));
        let text = sections.iter().enumerate().map(|(at, (target, until))| {
            format!("s{at}: ADD r.y, r, v.x; MAD r.x, r, 2, {at}; SUBC t, r.y, {until}; BRA s{target} (LT);")
        });
        let (mut at, mut steps, mut sum) = (0, 0, 0);
        while let Some(&(target, until)) = sections.get(at) {
            (steps, sum) = (steps + 1, 2 * sum + at);
            at = if steps < until { target } else { at + 1 };
        }
        let body = String::from_iter(text) + "s6: OUT;";
        assert_eq!(nvidia_result(&body)[0], sum as f32, "{body}");
    }
}

#[test]
fn blocks_must_be_whole() {
    for (body, cause) in [
        ("IF GT;", "has no end"),
        ("REP 2; IF GT; ENDREP; ENDIF;", "innermost"),
        ("LOOP 2; ENDREP;", "innermost"),
        ("BRK;", "outside any loop"),
        ("IF GT; inside: ENDIF;", "inside a block"),
        ("CAL nowhere;", "not defined"),
        ("REP 2; MOV result.color, fragment.texcoord[A0.x]; ENDREP;", "only inside a `LOOP`"),
        ("TEMP t; REP t; ENDREP;", "must be a parameter"),
        ("SHORT TEMP t; PK2H t, 1;", "packed values"),
        (&"REP 2;".repeat(5), "loops are nested"),
    ] {
        let assembled = fragment(&format!("OPTION NV_fragment_program2; {body}"));
        assert!(assembled.shader.is_none() && assembled.diagnostics.to_string().contains(cause), "{body}");
    }
}
