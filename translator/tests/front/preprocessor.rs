//! Directives, macros and source strings.

use super::*;

#[test]
fn macros_expand_as_in_cpp() {
    for (definitions, expression, expected) in [
        ("#define A B + 1\n#define B 2", "A * 3", 5),
        ("#define F(x, y) (x - y)", "F(F(9, 2),\n int(vec2(1, 2)))", 6),
        ("const int n = 3;\n#define n (n + 1)", "n", 4),
        ("const int a = 1, b = 2;\n#define a b\n#define b a", "a", 1),
        ("const int f = 5;\n#define f(x) x", "f + f(1)", 6),
        ("#define F(x) G\n#define G(x) x * 2", "F(0)(4)", 8),
        ("#define JOIN(a, b) a ## b\n#define N 1\n#define N2 7", "JOIN(N, 2) + JOIN(, 1) + JOIN(1, 0)", 18),
        ("#define E()\n#define P (1)", "E() P", 1),
        ("#define A 1\n#undef A\n#define A 2\n#define A  2", "A", 2),
        ("#define F(x, y) x + y", "F(1,\n#if 0\n2\n#else\n3\n#endif\n)", 4),
        ("#version 120\n#line 40 6", "__LINE__ + __FILE__ + __VERSION__", 167),
    ] {
        assert_computes(definitions, &format!("r = float({expression});"), expected as f32);
    }
}

#[test]
fn conditions_choose_one_branch() {
    for (condition, holds) in [
        ("defined ON && !defined(OFF)", true),
        ("UNKNOWN", false),
        ("1 + 2 * 3 == 7 && (1 << 4 | 1) % 5 == 2", true),
        ("0 && 1 / 0", false),
        ("-1 < 0 && ~0 == -ON", true),
        ("GL_ARB_texture_rectangle", true),
        ("defined GL_ES", false),
    ] {
        let globals = format!(
            "#define ON 1\n#if {condition}\n#define R 1.0\n#elif 1\n#define R 0.0\n#else\n#if $\n#bad\n#endif\n#endif"
        );
        assert_computes(&globals, "r = R;", holds.into());
    }
}

#[test]
fn strings_are_joined_but_numbered_apart() {
    let sources: [&[u8]; 4] =
        [b"/* \xFF\xFE\n", b"*/ void ma", b"", b"in() {\n gl_Position = vec4(__FILE__, __LINE__, 0, 0); }"];
    assert_eq!(position(&compile(Stage::Vertex, &sources, &Options::default())), [3.0, 2.0, 0.0, 0.0]);
}

#[test]
fn every_line_end_counts_once() {
    for end in ["\n", "\r", "\r\n", "\n\r"] {
        let source =
            ["// ends in a backslash \\", "#define L __LINE__", "", "void main() { gl_Position = vec4(L); }"].join(end);
        assert_eq!(position(&compile_as(Stage::Vertex, source, true))[0], 4.0, "{end:?}");
    }
}

#[test]
fn faulty_directives_name_their_cause() {
    for (source, cause) in [
        ("#if 1", "no `#endif`"),
        ("#endif", "without `#if`"),
        ("#if 0\n#else\n#elif 1\n#endif", "may follow `#else`"),
        ("#if 1 / 0\n#endif", "division by zero"),
        ("#define F(x, x)", "two parameters"),
        ("#define F(x)\nF(1, 2)", "takes 1 arguments, not 2"),
        ("#define F(x)\nF(1", "no closing `)`"),
        ("#define J(a, b) a ## b\nJ(+, 1)", "does not make one token"),
        ("#include <x>", "not a directive"),
        ("#error it is 'wrong'", "#error it is 'wrong'"),
        ("/* open", "no closing `*/`"),
    ] {
        assert_refused(&compile_as(Stage::Vertex, source, false), cause);
    }
    assert_refused(&compile_as(Stage::Vertex, b"\xFF\xFEv\0", false), "UTF-16");
}

#[test]
fn a_second_definition_must_have_its_spaces_in_the_same_places() {
    assert_computes("#define A (1.0 - 3.0)\n#define A   (1.0 /**/ -  3.0)", "r = A;", -2.0);
    assert_refused(&compile_as(Stage::Vertex, "#define A (B - 1)\n#define A (B- 1)", true), "another definition");
}

#[test]
fn desktop_shaders_may_undefine_the_version() {
    assert_computes("#undef __VERSION__\n#ifdef __VERSION__\n#error\n#endif", "r = 1.0;", 1.0);
}
