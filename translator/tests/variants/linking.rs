//! What linking accepts, refuses and reports.

use super::*;

const POSITION: &str = "void main() { gl_Position = gl_Vertex; }";

#[track_caller]
fn assert_refused(vertex: &[&str], fragment: &[&str], cause: &str) {
    let log = try_link(vertex, fragment, &[]).expect_err("the link fails");
    assert!(log.contains(cause), "{log}");
}

#[test]
fn functions_are_defined_once_and_do_not_recurse() {
    let caller = "vec4 f(); void main() { gl_Position = f(); }";
    let callee = "vec4 f() { return vec4(1.0); }";
    assert!(try_link(&[caller, callee], &[], &[]).is_ok());
    assert_refused(&[caller], &[callee, "void main() {}"], "`f` is called, but no vertex shader defines it");
    assert_refused(&[caller, callee, callee], &[], "`f` is defined in two shaders");
    assert_refused(&[caller, "float f() { return 1.0; }"], &[], "returns another type");
    assert_refused(&[callee], &[], "no vertex shader defines `void main()`");
    assert_refused(&[POSITION, "void b(); void a() { b(); }", "void a(); void b() { a(); }"], &[], "calls itself");
}

#[test]
fn shared_globals_must_agree() {
    assert_refused(&[POSITION, "vec2 g;", "vec3 g;"], &[], "`g` is declared as `vec2` in one shader and as `vec3`");
    assert_refused(&[POSITION, "uniform int u = 1;"], &["uniform int u = 2; void main() {}"], "initialisers of `u`");
    let unsized_array = "uniform float a[]; float f() { return a[4]; }";
    assert_refused(&[POSITION, "uniform float a[4];", unsized_array], &[], "another shader uses element 4");
}

#[test]
fn varyings_that_are_read_must_be_written_and_fit() {
    let reader = "varying vec4 v; void main() { gl_FragColor = v; }";
    assert_refused(&[POSITION], &[reader], "`v` is read, but no vertex shader writes it");
    let writer = "varying vec4 v[17]; void main() { gl_Position = gl_Vertex; v[int(gl_Vertex.x)] = gl_Color; }";
    let reads = |index| format!("varying vec4 v[17]; uniform int i; void main() {{ gl_FragColor = v[{index}]; }}");
    assert_refused(&[writer], &[&reads("i")], "68 varying floats");
    assert!(try_link(&[writer], &[&reads("16")], &[]).is_ok());
}

#[test]
fn a_lenient_link_reads_zero_from_an_unwritten_varying() {
    let sources = [(Stage::Vertex, POSITION), (Stage::Fragment, "varying vec4 v; void main() { gl_FragColor = v; }")];
    let [vertex, fragment] =
        sources.map(|(stage, text)| compile(stage, &[text.as_bytes()], &Options::default()).shader);
    let Linked { program, diagnostics } =
        link(&[&vertex.unwrap(), &fragment.unwrap()], &Default::default(), &Options::default());
    assert!(diagnostics.to_string().contains("warning: the varying `v`"));
    assert!(valid_variant(program.as_ref(), &Key::default()).inputs == [Slot::POSITION]);
}

#[test]
fn attributes_fill_the_gaps_between_bound_ones() {
    let source = "attribute vec4 a, bound, idle; attribute mat3 m;
        void main() { gl_Position = gl_Vertex + a + bound + m[2].xyzz; vec4 unused = idle; }";
    let program = try_link(&[source], &[], &[("bound", 2), ("idle", 1)]).unwrap();
    let locations = ["a", "bound", "m", "idle", "gl_Vertex"].map(|name| program.attribute_location(name));
    assert_eq!(locations, [Some(1), Some(2), Some(3), None, None]);
    let inputs = valid_variant(Some(&program), &Key::default()).inputs;
    assert_eq!(inputs, [Slot::POSITION, Slot::generic(1), Slot::generic(2), Slot::generic(5)]);
    assert!(try_link(&[source], &[], &[("m", 14)]).unwrap_err().contains("`m` does not fit"));
}

#[test]
fn nested_uniforms_have_locations_and_initial_values() {
    let source = "struct S { float f[2]; mat2 m; }; uniform S s[2]; uniform ivec2 k = ivec2(3, 4); uniform int idle;
        void main() { gl_FragColor = vec4(s[1].f[k.x]); }";
    let program = program("", source);
    let names: Vec<_> = program.uniforms.iter().map(|uniform| uniform.name.as_str()).collect();
    assert_eq!(names, ["s[0].f", "s[0].m", "s[1].f", "s[1].m", "k"]);
    let entry = |name| program.uniform_location(name).map(|location| program.locations[location as usize].offset);
    assert_eq!(["s[1].f", "s[1].f[1]", "s[1].m", "k"].map(entry), [4, 5, 6, 8].map(Some));
    assert_eq!(["s", "s[1].f[2]", "s[1].f[01]", "s[1].f[+1]", "k[0]", "idle"].map(entry), [None; 6]);
    assert_eq!(program.initial_storage[8], [3, 4, 0, 0]);
}

#[test]
fn uniforms_are_active_as_far_as_they_are_named() {
    let source =
        "uniform vec4 few[9], all[9]; uniform int i, unreachable, given = 2; int idle() { return unreachable; }
        void main() { gl_Position = ftransform() + few[3] + all[i] + gl_ClipPlane[1]; }";
    let program = program(source, "");
    let listed: Vec<_> = program.uniforms.iter().map(|uniform| (uniform.name.as_str(), uniform.array_len)).collect();
    let own = [("few", Some(4)), ("all", Some(9)), ("i", None), ("given", None)];
    assert_eq!(listed, [&own[..], &[("gl_ClipPlane", Some(2)), ("gl_ModelViewProjectionMatrix", None)]].concat());
}

/// `f0` is `first`, and each later function has the body `step` with its predecessor for `F`.
fn chain(length: usize, first: &str, step: &str) -> String {
    let later =
        (1..=length).map(|i| format!("float f{i}(float x) {{ {} }}\n", step.replace('F', &format!("f{}", i - 1))));
    let main = format!("void main() {{ gl_Position = vec4(f{length}(gl_Vertex.x)); }}");
    format!("float f0(float x) {{ {first} }}\n{}{main}", later.collect::<String>())
}

#[test]
fn what_explodes_when_inlined_is_refused_on_a_small_stack() {
    let attempts = || {
        assert_refused(&[&chain(40, "return x;", "return F(F(x));")], &[], "too large");
        assert_refused(&[&chain(2000, "return x;", "return F(x);")], &[], "nests over");
        assert_refused(
            &[&chain(600, "return x;", "if (x > 0.0) if (x < 9.0) x = F(x * x); return x;")],
            &[],
            "nests over",
        );
        let loops = chain(30, "return sin(x);", "for (int i = 0; i < 60; i++) x = F(x); return x;");
        valid_variant(Some(&program(&loops, "")), &Key::default());
        let branches = chain(400, "return x;", "if (x > 0.0) x = F(sin(x)); return x;");
        valid_variant(Some(&program(&branches, "")), &Key::default());
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(attempts).unwrap().join().unwrap();
}

#[test]
fn an_array_in_a_geometry_shaders_block_is_as_long_as_any_unit_needs() {
    let vertex = "#version 150\nout B { float a[3]; }; void main() { a = float[](1, 2, 3); }";
    let first = "#version 150\nlayout(points) in; layout(points, max_vertices = 1) out;
        in B { float a[]; } b[]; float last(); void main() { gl_Position = vec4(b[0].a[0] + last()); EmitVertex(); }";
    let link_with = |index: u32| {
        let second = format!("#version 150\nin B {{ float a[]; }} b[1]; float last() {{ return b[0].a[{index}]; }}");
        link_units([(Stage::Vertex, vertex), (Stage::Geometry, first), (Stage::Geometry, &second)].into_iter(), &[])
    };
    valid_variant(Some(&link_with(2).unwrap()), &Key::default());
    assert!(link_with(1).unwrap_err().contains("different types in two stages"));
}

#[test]
fn a_geometry_shader_may_write_exactly_as_much_as_the_limit() {
    let link_with = |count: u32| {
        let geometry = format!(
            "#version 150\nlayout(points) in; layout(points, max_vertices = {count}) out;
            void main() {{ gl_Position = gl_in[0].gl_Position; gl_Layer = gl_PrimitiveIDIn; EmitVertex(); }}"
        );
        link_units([(Stage::Vertex, POSITION), (Stage::Geometry, &geometry)].into_iter(), &[])
    };
    assert!(link_with(204).is_ok() && link_with(205).unwrap_err().contains("1025 components in all"));
}
