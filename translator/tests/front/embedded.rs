//! GLSL ES 1.00 and 3.00, as a context of OpenGL ES takes them.

use super::*;

fn options(strict: bool) -> Options {
    Options { strict, newest_version: Version::Es300, ..Options::default() }
}

fn fragment(source: &str, strict: bool) -> Compiled {
    compile(Stage::Fragment, &[source.as_bytes()], &options(strict))
}

#[track_caller]
fn assert_valid(source: &str) {
    assert_eq!(fragment(source, true).diagnostics.to_string(), "", "{source}");
}

/// The log of a strict link of two shaders, to each of which a `main` is added.
fn link_log([vertex, fragment]: [&str; 2], body: &str) -> String {
    let [vertex, fragment] = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)].map(|(stage, globals)| {
        let source = format!("{globals}\nvoid main() {{ {body} }}");
        let Compiled { shader, diagnostics } = compile(stage, &[source.as_bytes()], &options(true));
        shader.unwrap_or_else(|| panic!("{diagnostics}"))
    });
    link(&[&vertex, &fragment], &Bindings::default(), &options(true)).diagnostics.to_string()
}

#[test]
fn a_context_of_es_has_only_its_own_versions() {
    assert_valid("#if __VERSION__ != 100 || GL_ES != 1 || defined GL_ARB_draw_buffers\n#error\n#endif");
    assert_refused(&fragment("#version 110", false), "the versions are 100, 300 es");
    let old = Options { newest_version: Version::Es100, ..options(false) };
    assert_refused(&compile(Stage::Fragment, &[b"#version 300 es"], &old), "the versions are 100");
}

#[test]
fn each_extension_brings_its_names() {
    for (name, code) in [
        ("GL_OES_standard_derivatives", "float f() { return fwidth(gl_FragCoord.x); }"),
        ("GL_OES_texture_3D", "uniform lowp sampler3D s; vec4 f() { return texture3DProj(s, vec4(1), 2.0); }"),
        ("GL_EXT_frag_depth", "void f() { gl_FragDepthEXT = 0.5; }"),
        ("GL_EXT_shader_texture_lod", "uniform sampler2D s; vec4 f() { return texture2DLodEXT(s, vec2(1), 2.0); }"),
        ("GL_EXT_shader_texture_lod", "vec4 f(samplerCube s, vec3 v) { return textureCubeGradEXT(s, v, v, v); }"),
    ] {
        let source = format!("precision mediump float; {code}");
        assert_valid(&format!("#if {name}\n#extension {name} : require\n#endif\n{source}"));
        assert_refused(&fragment(&source, true), &format!("needs `#extension {name} : enable`"));
        assert_refused(&compile_as(Stage::Fragment, format!("#extension {name} : require"), false), "not supported");
    }
    let instanced = b"#extension GL_EXT_draw_instanced : require\nint f() { return gl_InstanceIDEXT; }";
    assert!(compile(Stage::Vertex, &[instanced], &options(true)).shader.is_some());
}

#[test]
fn only_a_strict_compile_refuses_what_es_alone_forbids() {
    let long_name = format!("int {};", "a".repeat(1025));
    for (version, source, cause) in [
        ("100", "void f() { { precision lowp float; float a; } float b; }", "`float` has no default precision"),
        ("100", "struct S { int a[2]; }; S f(S s) { return s; }", "returning an array"),
        ("100", "int f(); int f();", "already has a prototype"),
        ("100", "int f(); highp int f() { return 1; }", "another precision for its result"),
        ("300 es", "int a[(1, 2)];", "comma operator"),
        ("100", "#undef __VERSION__", "is reserved"),
        ("300 es", "uniform sampler2DShadow s;", "`sampler2DShadow` has no default precision"),
        ("300 es", "struct S { lowp float a[2]; }; in S s;", "a structure that is a varying"),
        ("300 es", "struct S { lowp float a; }; in S s[2];", "a structure that is a varying"),
        ("300 es", "invariant in lowp float a;", "only an output"),
        ("300 es", "invariant gl_FragCoord;", "only an output"),
        ("300 es", "#pragma STDGL invariant(all)", "cannot be used in a fragment shader"),
        ("300 es", "int a = (1, 2);", "comma operator"),
        ("300 es", "void f(lowp sampler2DArrayShadow s) { textureOffset(s, vec4(0), ivec2(0)); }", "`textureOffset`"),
        ("300 es", "int usampler2DMS;", "reserved word"),
        ("300 es", &long_name, "more than 1024 characters"),
    ] {
        let source = format!("#version {version}\n{source}");
        assert_refused(&fragment(&source, true), cause);
        assert!(fragment(&source, false).shader.is_some(), "{source}");
    }
}

#[test]
fn es_1_has_these_ways_to_size_an_array() {
    assert_valid("int a[(1, 2)]; int[2] b;");
}

#[test]
fn the_stages_agree_on_their_version_and_on_the_precision_of_uniforms() {
    assert!(link_log(["#version 100", "#version 300 es"], "").contains("other versions"));
    let differs = |version: &str, globals: &str, body: &str| {
        let source = format!("#version {version}\n{globals}");
        link_log([&source; 2], body).contains("`u` has different precisions")
    };
    // The default for `int` differs between the stages.
    assert!(differs("100", "uniform int u;", "int a = u;") && !differs("100", "uniform int u;", ""));
    assert!(differs("300 es", "uniform int u;", "") && !differs("300 es", "uniform highp int u;", "int a = u;"));
    assert!(differs("300 es", "struct S { int a; }; uniform S u[2];", ""));
}

#[test]
fn attributes_of_es_3_cannot_share_a_location() {
    let vertex = "#version 300 es\nlayout(location = 0) in mat2 a; layout(location = 1) in vec2 b;
        void f() { gl_Position.xy = a * b; }";
    assert!(link_log([vertex, "#version 300 es\nvoid f() {}"], "f();").contains("shares its location"));
}
