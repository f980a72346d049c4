//! The rules of GLSL, as specified.

use super::*;

const V120: &str = "#version 120\n";

#[test]
fn constructors_convert_spread_and_cut() {
    for (body, expected) in [
        ("r = vec3(v).z + vec2(7, v).y;", 4.0),
        ("r = float(ivec2(v * 1.9).y) + float(bvec2(v.x - 1.0).y);", 3.0),
        ("r = mat2(v)[1].x + mat3(v.y)[2].z + mat3(v.y)[2].x;", 5.0),
        ("r = mat3(mat2(v))[2][2] + mat2(mat3x2(v, v.xy))[1][1];", 5.0),
        ("r = float(ivec3(mat2(v * 1.5)).z) + float(mat2(v));", 5.0),
        ("float a[] = float[](1, 2, v.w); r = a[2] + a.length();", 7.0),
    ] {
        assert_computes(V120, body, expected);
    }
}

#[test]
fn operators_bind_and_evaluate_in_order() {
    for (body, expected) in [
        ("r = v.x + v.y * v.z - v.w / 2.0 - -1.0;", 6.0),
        ("r = 7 / 2 + 010 + 0x10;", 27.0),
        ("r = v.x++ + ++v.x;", 4.0),
        ("r = v.x > 0.0 || v.y++ > 0.0 ? v.y : 9.0;", 2.0),
        ("r = true ^^ v.x == 1.0 ? 1.0 : (v.y = 5.0, v.y);", 5.0),
        ("v.xy *= mat2(v); r = v.y;", 11.0),
        ("r = (mat2x3(v, v.xy) * v.xy).z + (v.xyz * mat2x3(v, v.xy)).y;", 19.0),
        ("v.wzy[int(v.x)] = 9.0; v.yx.y = 5.0; r = v.z + v.x;", 14.0),
    ] {
        assert_computes(V120, body, expected);
    }
}

#[test]
fn calls_choose_overloads_and_copy_arguments() {
    let overloads = "#version 120\n float f(int x) { return 1.0; } float f(float x) { return 2.0; } float f(vec2 x) { return 4.0; }";
    assert_computes(overloads, "r = f(1) + f(1.0) + f(ivec2(1));", 7.0);
    let moves_index = "#version 120\n int i = 0; int f(out int x) { x = 5; i = 1; return 2; }";
    assert_computes(moves_index, "float a[2]; a[1] = 0.0; r = f(a[i]); r += a[0] * 10.0 + a[1];", 52.0);
    assert_computes("float sin(float x) { return x; }", "r = sin(v.z);", 3.0);
    assert_computes("float f; float f(float x) { return x + f; }", "f = 1.0; r = f(f);", 2.0);
}

#[test]
fn names_follow_their_scopes() {
    assert_computes("float x = 1.0;", "{ float x = x + 1.0; r = x; } r += x;", 3.0);
    assert_computes("struct s { float a; };", "{ float s = 2.0; r = s; } r += s(1.0).a;", 3.0);
    assert_computes("", "r = 0.0; for (int i = 0; bool more = i < 3; i++) { float r2 = float(more); r += r2; }", 3.0);
    assert_computes("float a[]; void f() { a[2] = 4.0; } float a[5];", "f(); r = a[int(v.y)];", 4.0);
}

#[test]
fn constant_expressions_size_arrays() {
    let globals = "#version 120\n struct S { vec2 a; int b[2]; }; const S s = S(vec2(3, 4), int[](1, 2));
        float a[int(length(s.a)) + s.b[1] + (s == s ? gl_MaxLights : 0)];";
    assert_computes(globals, "r = a.length();", 15.0);
}

#[test]
fn later_keywords_are_ordinary_names_in_110() {
    assert_computes("float centroid, invariant, mat2x3, precision, layout;", "centroid = 2.0; r = centroid;", 2.0);
    assert_refused(&compile_as(Stage::Vertex, "#version 120\nfloat centroid;", false), "expected a name");
}

#[test]
fn es_has_its_own_macros_and_builtins() {
    let source = "#version 100\nvoid main() { highp int n = GL_ES + gl_MaxVaryingVectors; gl_Position = vec4(n); }";
    assert_eq!(position(&compile_as(Stage::Vertex, source, true))[0], 17.0);
    let without_precision = "#version 100\nvoid main() { vec4 c = vec4(1); gl_FragColor = c; }";
    assert_refused(&compile_as(Stage::Fragment, without_precision, true), "no default precision");
    assert_refused(
        &compile_as(Stage::Vertex, computing("#version 100", ""), true),
        "`gl_Vertex` is not part of GLSL ES",
    );
}

#[test]
fn mistakes_are_refused_even_when_lenient() {
    for (globals, body, cause) in [
        ("", "r = w;", "no variable named `w`"),
        ("", "v.xx = v.yy;", "repeats a component"),
        ("", "r = v[4];", "out of range"),
        ("", "r = v.xg.x;", "one of `xyzw`"),
        ("", "v = vec4(v.xy);", "needs 4 components"),
        ("", "v = vec4(v, 1);", "complete without"),
        ("", "break;", "inside a loop"),
        ("", "discard;", "only for fragment shaders"),
        ("", "r = dFdx(r);", "only for fragment shaders"),
        ("", "r = r << 2;", "cannot be applied"),
        ("", "float a[]; r = a[int(r)];", "declared with a size"),
        ("", "const float c = 1.0; c++;", "it is constant"),
        ("void f(const float c) { c++; }", "", "it is `const`"),
        ("", "sampler2D s;", "uniform or a parameter"),
        ("attribute bool b;", "", "an attribute must be"),
        ("varying bool b;", "", "a varying must be"),
        ("float a[0];", "", "must be positive"),
        ("float a[2][2];", "", "cannot hold arrays"),
        ("int f(); float f() { return 1.0; }", "", "another result type"),
        ("void f() {} void f() {}", "", "already defined"),
        ("struct s { float a, a; };", "", "already has a member"),
        ("#version 400", "", "not supported"),
        ("#extension GL_ARB_gpu_shader5 : require", "", "not supported"),
    ] {
        assert_refused(&compile_as(Stage::Vertex, computing(globals, body), false), cause);
    }
}

#[test]
fn extensions_that_are_not_on_offer_are_refused() {
    let source = b"#ifdef GL_ARB_draw_instanced\n#error\n#endif\nvoid main() { gl_Position = vec4(gl_InstanceIDARB); }";
    let compiled = compile(
        Stage::Vertex,
        &[source],
        &Options {
            extensions: Extensions::empty(),
            newest_version: arbvk_translator::Version::V120,
            ..Options::default()
        },
    );
    assert_refused(&compiled, "needs `#version 140`, which is not available");
    assert_eq!(compiled.diagnostics.iter().count(), 1);
}

#[test]
fn a_list_of_variables_may_start_with_its_comma() {
    assert_computes("", "float, a = v.y; r = a;", 2.0);
}
