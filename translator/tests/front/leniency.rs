//! What only a lenient compile accepts.

use super::*;

/// Globals, a body, and what it computes.
const TOLERATED: &[(&str, &str, f32)] = &[
    // The rules of 1.20 in 1.10.
    ("", "r = 1; r /= 4; r += (7 / 2) * v.y;", 6.25),
    ("", "float a[2] = float[2](1.0, 2.0); r = a[1] + float(a.length());", 4.0),
    ("", "r = transpose(mat2(mat2x3(v, v.xy)))[0].y;", 4.0),
    ("float a[int(sqrt(4.0))];", "a[1] = 1.0; r = a[1];", 1.0),
    ("invariant centroid varying float x;", "r = 1.0;", 1.0),
    // The rules of 1.30 in both.
    ("", "switch (int(v.y)) { case 2: r = 3.0; break; default: r = 1.0; }", 3.0),
    ("#version 120", "r = (int(v.z) << 2 | 1) & ~4;", 9.0),
    ("#version 120", "r = round(v.x * 1.6) + trunc(v.x * 1.6);", 3.0),
    ("#version 130", "uint u = 5; r = u + int(v.x);", 6.0),
    // Conversions.
    ("float f() { return 2; }", "r = f();", 2.0),
    ("", "vec2 a = v; a += v; r = dot(v.xyz, v) + a.y;", 18.0),
    ("", "vec3 a = 2.0; r = pow(a, 2.0).z;", 4.0),
    ("", "int i = v.y * 1.4; r = v[v.x] + float(i);", 4.0),
    ("", "if (v.x) r = v.y.xxx.z;", 2.0),
    ("", "r = float(int(v.w) % 3);", 1.0),
    ("", "ivec2 i = ivec2(v.zw) % ivec2(2, 3) + ivec2(v.zw) % 4 + 7 % ivec2(v.zw); r = float(10 * i.x + i.y);", 54.0),
    ("", "ivec2 a[2]; int i = 0; a[0] = ivec2(v.zw); a[i++] %= 3; r = float(10 * i + a[0].x + a[0].y);", 11.0),
    // Cg.
    ("", "float3 a = lerp(half3(0), v.xyz, 0.5h); r = frac(a.z) + saturate(a.y * 9.0) + rsqrt(v.w);", 2.0),
    ("static const float a[2] = {1.0, 2.0};", "r = (float) (int) a[1] + mul(float2x2(v), v.xy).x;", 9.0),
    // Directives and bytes.
    ("#define A 1.0\n#version 120", "r = A + __VERSION__;", 121.0),
    ("float x;\n#extension GL_ARB_texture_rectangle : enable", "r = 1.0;", 1.0),
    ("#ifdef A extra\n#else A\n#endif A", "r = 1.0;", 1.0),
    ("#define A 1.0\n#define A 2.0", "r = A;", 2.0),
    ("\u{FEFF}#version 120\n\0", "r = 1.0;", 1.0),
    ("", "r\u{A0}= 1.0;", 1.0),
    ("uniform sampler2DArray layers;", "r = 1.0;", 1.0),
    // Declarations.
    ("float input = 2.0, half = 0.5;;", "r = input * half;", 1.0),
    ("precision mediump float;", "highp float k = 1.0; r = k;", 1.0),
    ("float f(inout float x) { x = 3.0; }", "f(r);", 3.0),
    ("float f(float x) { float x = 2.0; return x; }", "r = f(1.0);", 2.0),
    ("uniform float u; uniform float u; attribute vec4 gl_Normal2;", "u = 2.0; r = u;", 2.0),
    ("in vec4 a; out float b;", "a.x += 1.0; b = a.x; r = b;", 2.0),
    ("float max(bool b) { return 0.0; }", "const float c = v.y; r = max(c, 1.0);", 2.0),
    ("", "gl_TexCoord[int(v.x)] = v; r = gl_TexCoord[1].w;", 4.0),
];

#[test]
fn old_mistakes_are_warnings_and_mean_what_they_did() {
    for &(globals, body, expected) in TOLERATED {
        let source = computing(globals, body);
        let compiled = compile_as(Stage::Vertex, &source, false);
        assert_eq!(position(&compiled)[0], expected, "{source}");
        assert!(compiled.diagnostics.to_string().contains("accepted for compatibility"), "{source}");
        assert!(compile_as(Stage::Vertex, &source, true).shader.is_none(), "{source}");
    }
}

#[test]
fn what_conformance_suites_rely_on_is_a_warning_even_when_strict() {
    for (globals, body) in [
        ("#define TWO \\\n 2.0", "r = TWO;"),
        ("", "r = 2.0f;"),
        ("", "r = float(min(int(v.w), 2));"),
        ("#version 120", "int i = max(int(v.x), 2); r = i;"),
    ] {
        let compiled = compile_as(Stage::Vertex, computing(globals, body), true);
        assert_eq!((position(&compiled)[0], compiled.diagnostics.iter().count()), (2.0, 1), "{body}");
    }
    assert_computes("#version 120", "r = min(3, 5) / 2;", 1.5);
}

#[test]
fn the_shaders_own_names_win() {
    let globals = "struct float2 { float x; }; float lerp(float t, float a, float b) { return t; } float mul, lowp;";
    assert_computes(globals, "float2 frac = float2(2.0); lowp = frac.x; r = lerp(lowp, 5.0, 7.0);", 2.0);
}

#[test]
fn roots_take_the_magnitude() {
    assert_eq!(
        position(&compile_as(Stage::Vertex, computing("", "r = sqrt(-v.w) + inversesqrt(-v.w);"), false))[0],
        2.5
    );
}
