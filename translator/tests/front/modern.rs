//! GLSL 1.30 to 3.30, GLSL ES 3.00, and the extensions that go with them.

use proptest::prelude::*;

use super::*;

const COMPATIBLE: &str = "#version 330 compatibility\n#extension GL_ARB_shading_language_packing : enable";
const PACK_420: &str = "#version 130\n#extension GL_ARB_shading_language_420pack : enable";

#[test]
fn integers_and_new_functions_compute() {
    for (body, expected) in [
        ("r = float((uint(v.x) - 2u) / 0x10000u);", 65535.0),
        ("r = float((0u - uint(v.x)) >> 28) + float(-int(v.w) >> 1u);", 13.0),
        ("r = float(0u - uint(v.x) > 5u) + float(min(-uint(v.x), 7u));", 8.0),
        ("ivec2 i = ivec2(v.zw); i <<= uvec2(1, 2); i ^= 3; i |= ivec2(8, 0); r = i.x * 100 + (i.y & ~1);", 1318.0),
        ("uvec2 u = uvec2(v.zw) % 3u; u++; r = v[u.y] + u.x;", 4.0),
        ("r = abs(-int(v.z)) / 2 + sign(-int(v.w)) + clamp(ivec2(v.xw), 2, 3).y;", 3.0),
        ("r = round(v.z - 0.4) + roundEven(v.y + 0.5) + trunc(-v.x - 0.5);", 4.0),
        ("float whole; r = modf(-v.z - 0.25, whole); r += 10 * whole;", -30.25),
        ("r = float(isnan(sinh(v.x) * intBitsToFloat(0x7fc00000))) + float(isinf(v.x / (v.y - 2)));", 2.0),
        ("r = mix(v.xy, v.zw, bvec2(false, true)).y + cosh(v.x - 1);", 5.0),
        ("r = determinant(mat2(v)) + inverse(mat2(v))[1][0];", -0.5),
        ("mat4 m = mat4(v.y); m[3][0] = v.w; r = determinant(m) + inverse(m)[3][0];", 15.0),
        ("r = floatBitsToUint(v.x) >> 23;", 127.0),
        ("r = packUnorm4x8(vec4(v.x, -v.x, 0.2, 0)) + unpackSnorm2x16(0x8000u << int(16 * v.x) >> 16).x;", 3342590.0),
        ("r = unpackHalf2x16(packHalf2x16(v.zw / 8)).y;", 0.5),
    ] {
        assert_computes(COMPATIBLE, body, expected);
    }
}

#[test]
fn extensions_add_their_syntax() {
    let shader4 = "#version 120\n#extension GL_EXT_gpu_shader4 : enable";
    assert_computes(shader4, "unsigned int u = unsigned int(v.w) | 1u; r = truncate(float(u) / 2.0);", 2.0);
    let globals = format!("{PACK_420}\nfloat f() {{ return 2; }} // and \\\n this");
    assert_computes(
        &globals,
        "const vec2 a[] = {{v.x, 2}, v.zw,}; r = a[1].y.x * f() + v.len\\\ngth() + __LINE__;",
        17.0,
    );
}

#[test]
fn later_functions_change_no_older_shader() {
    assert_computes("#version 120", "r = abs(-3) / 2;", 1.5);
    assert_computes(
        "#version 120\nfloat round(float x) { return 7.0; }",
        "float flat = 1.0, uint = 2.0, case = flat; case += uint; r = round(1) + case;",
        10.0,
    );
}

#[test]
fn mistakes_are_refused_even_when_lenient() {
    for (globals, body, cause) in [
        ("", "r = v.x & 1;", "`&` cannot be applied"),
        ("", "int i = 1 << ivec2(1);", "`<<` cannot be applied"),
        ("", "int i = 0x100000000;", "does not fit in 32 bits"),
        ("", "switch (v.x) {}", "takes an integer"),
        ("", "switch (1) { case 1: case 2 - 1: break; }", "already has this label"),
        ("", "switch (1) { case int(v.x): break; }", "must be a constant"),
        ("", "switch (1) { r = 1.0; }", "expected `case`"),
        ("", "switch (1) { case 0: { default: break; } }", "directly inside"),
        ("", "switch (1) { default: continue; }", "inside a loop"),
        ("in bool b;", "", "an attribute must be"),
        ("layout(location = 1) uniform float u;", "", "`layout(location)` does not apply"),
        ("uniform B { sampler2D s; };", "", "a sampler cannot be in a block"),
        ("uniform B { float a; };", "a = 1.0;", "cannot be assigned to"),
        ("uniform B { float a; } b[2];", "r = b[int(v.x)].a;", "only a constant index"),
        ("uniform B { float a; }; uniform B { float b; };", "", "already a uniform block"),
    ] {
        assert_refused(&compile_as(Stage::Vertex, computing(&format!("{COMPATIBLE}\n{globals}"), body), false), cause);
    }
}

#[test]
fn each_version_has_only_its_own_features() {
    for (source, cause) in [
        ("#version 150\nvec4 f() { return gl_Vertex; }", "needs the compatibility profile"),
        ("#version 130\nuniform B { float a; };", "needs `#version 140`"),
        ("#version 140\nuniform B { float a; } b;", "needs `#version 150`"),
        ("#version 330\nuint u = 1;", "must be `uint`"),
        ("#version 300 es\nfloat f = 1;", "not part of GLSL ES 3.00"),
        ("#version 300 es\nattribute vec4 a;", "not part of GLSL ES 3.00"),
        ("#version 300", "not supported"),
    ] {
        assert_refused(&compile_as(Stage::Vertex, source, true), cause);
    }
    let old = Options { newest_version: Version::V120, extensions: Extensions::empty(), ..Options::default() };
    assert_refused(&compile(Stage::Vertex, &[b"#version 130"], &old), "the versions are 110, 120, 100");
    assert_refused(&compile(Stage::Vertex, &[b"int i = 1 & 2;"], &old), "not available");
    let source =
        "#version 300 es\nlayout(location = 0) in vec4 v; void main() { gl_Position = v * float(__VERSION__); }";
    assert_eq!(position(&compile_as(Stage::Vertex, source, true))[1], 600.0);
}

#[test]
fn only_a_lenient_shader_may_require_an_extension_of_the_api() {
    let options = |strict| Options { strict, api_extensions: vec!["GL_ARB_texture_float"], ..Options::default() };
    let outcome = |strict| compile(Stage::Vertex, &[b"#extension GL_ARB_texture_float : require"], &options(strict));
    assert!(outcome(false).shader.is_some());
    assert_refused(&outcome(true), "not supported");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// The least signed field is left out, since it means the same as the next.
    #[test]
    fn packing_undoes_unpacking(bytes in prop::array::uniform4((1..=255u8).prop_filter("least", |&byte| byte != 0x80))) {
        let bits = u32::from_le_bytes(bytes);
        for format in ["Unorm2x16", "Snorm2x16", "Unorm4x8", "Snorm4x8"] {
            let body = format!("uint u = uint(v.x) * {bits}u; r = float(pack{format}(unpack{format}(u)) == u);");
            assert_computes(COMPATIBLE, &body, 1.0);
        }
    }
}

#[test]
fn an_input_whose_inner_size_is_unknown_is_only_indexed() {
    let geometry = |value: &str| {
        let head = "#version 120\n#extension GL_ARB_geometry_shader4 : enable\nuniform bool b;";
        compile_as(Stage::Geometry, format!("{head} void main() {{ gl_Position = {value}[0][1]; }}"), true)
    };
    assert!(geometry("gl_TexCoordIn").shader.is_some());
    assert_refused(&geometry("(b ? gl_TexCoordIn : gl_TexCoordIn)"), "must be declared with a size");
}

#[test]
fn an_old_vertex_shader_needs_no_position_beside_a_newer_geometry_shader() {
    let shader = |stage, head: &str| compile_as(stage, format!("{head}\nvoid main() {{}}"), true).shader.unwrap();
    let vertex = shader(Stage::Vertex, "#version 130");
    let geometry = shader(Stage::Geometry, "#version 150\nlayout(points) in; layout(points, max_vertices = 1) out;");
    let options = Options { strict: true, ..Options::default() };
    let log = |shaders: &[_]| link(shaders, &Bindings::default(), &options).diagnostics.to_string();
    assert!(log(&[&vertex]).contains("does not write `gl_Position`"));
    assert_eq!(log(&[&vertex, &geometry]), "");
}
