//! Huge and deep input, on a small stack: past a limit it is an error, and below it the whole translator works.

use super::*;

fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

#[test]
fn input_past_a_limit_is_refused() {
    const DEEP: usize = 5000;
    let doubling = numbered(40, |i| format!("#define A{} A{i} A{i}\n", i + 1));
    let structures = numbered(20, |i| format!("struct s{} {{ s{i} a; }};", i + 1));
    let copies = "#version 120\nconst float a[1] = float[](1);".to_owned()
        + &format!("struct s {{ float a[1000]; }}; const s c = s(float[]({}1));", "1,".repeat(999));
    let cases = [
        (computing("", &format!("r = r{};", "+r".repeat(200_000))), "chained operations"),
        (computing("", &format!("r = {};", nest("(", "r", ")", DEEP))), "levels of nesting"),
        (computing("", &format!("r = {}r;", "- ".repeat(DEEP))), "levels of nesting"),
        (computing("", &format!("{}r;", "r=".repeat(DEEP))), "levels of nesting"),
        (computing("", &nest("{", "", "}", DEEP)), "levels of nesting"),
        (computing("", &("if (r > 0.0); else ".repeat(DEEP) + ";")), "levels of nesting"),
        (format!("float x = {};", nest("{", "1", "}", DEEP)), "levels of nesting"),
        (nest("struct {", "float x;", "} x;", DEEP), "levels of nesting"),
        (format!("#if {}\n#endif", nest("(", "1", ")", DEEP)), "levels of nesting"),
        ("#if 1\n".repeat(DEEP), "levels of nesting"),
        (format!("#define F(x) x\n{}", nest("F(", "1", ")", DEEP)), "too large"),
        (format!("#define A0\n{doubling}A40"), "macro expansion"),
        (format!("#define D(x) x x\n{}", nest("D(", "1", ")", 40)), "macro expansion"),
        (format!("#define C(x) x##x\n#define D(x) C(x)\n{}", nest("D(", "a", ")", 40)), "characters in one name"),
        ("uniform vec4 a[500000000];".into(), "components in one array"),
        (computing("float a[];", "a[2000000000] = 1.0;"), "components in one array"),
        (format!("struct s0 {{ float a; }};{structures}"), "structures within structures"),
        (computing(&copies, &"s(c.a);".repeat(5000)), "constant expressions"),
        (numbered(300, |i| format!("void f(float[{}]);", i + 1)), "overloads"),
        (numbered(300, |i| format!("uniform B{i} {{ float a{i}; }};")), "uniform blocks"),
        (format!("struct s {{ float {}; }}; uniform B {{ s a[999]; }};", "x".repeat(60_000)), "full names"),
        (computing("", &nest("switch (1) { default: ", ";", "}", DEEP)), "levels of nesting"),
        (" ".repeat(17 << 20), "bytes of source"),
    ];
    on_small_stack(move || {
        for (source, cause) in cases {
            assert_refused(&compile_as(Stage::Vertex, source, false), cause);
        }
    });
}

#[test]
fn input_below_the_limits_goes_through_every_stage() {
    let branches = numbered(300, |i| format!("if (v.w == {i}.0) r = {i}.0; else "));
    let cases = [
        (format!("r = v.x{};", "+v.x".repeat(3999)), 4000.0),
        (format!("r = 1.0{};", "+1.0".repeat(20_000)), 20_001.0),
        (format!("r = {};", nest("abs(", "v.y", ")", 900)), 2.0),
        (format!("r = {};", nest("v.x > 0.0 ? ", "v.z", " : 0.0", 300)), 3.0),
        (nest("{", "r = 1.0;", "}", 900), 1.0),
        (branches + ";", 4.0),
        (
            format!("switch (int(v.w)) {{ default: {} }}", numbered(2000, |i| format!("case {i}: r = {i}.0; break;"))),
            4.0,
        ),
    ];
    on_small_stack(move || {
        for (body, expected) in cases {
            let compiled = compile_as(Stage::Vertex, computing("#version 130", &body), true);
            assert_eq!(position(&compiled)[0], expected);
            let program = link(
                &[&compiled.shader.unwrap()],
                &Default::default(),
                &Options { strict: true, ..Options::default() },
            )
            .program
            .unwrap();
            assert_eq!(specialize_and_write(&program).inputs.is_empty(), !body.contains("v."));
        }
    });
}

#[test]
fn a_flood_of_errors_gives_a_short_log() {
    let compiled = compile_as(Stage::Vertex, computing("", &"r = true + true;".repeat(10_000)), true);
    assert_refused(&compiled, "further errors are not shown");
    assert!(compiled.diagnostics.iter().count() < 60);
}

#[test]
fn assembly_past_a_limit_is_refused() {
    let limits = Resources::limits(Stage::Vertex);
    for (body, cause) in [
        ("MOV result.color, 1;".repeat(limits.instructions + 1), "instructions"),
        (numbered(limits.temporaries + 1, |i| format!("TEMP t{i};")), "temporaries"),
        (numbered(limits.parameters + 1, |i| format!("PARAM p{i} = {i};")), "parameters"),
        (numbered(300, |i| format!("PARAM p{i}[] = {{ program.env[0..255] }};")), "too large"),
        ("PARAM p[99999999999999999999] = { 1 };".into(), "must be below"),
    ] {
        let log = assemble(Stage::Vertex, format!("!!ARBvp1.0\n{body}END").as_bytes(), false).diagnostics;
        assert!(log.has_errors() && log.to_string().contains(cause), "{log}");
    }
}

fn specialize_and_write(program: &Program) -> Signature {
    let (signature, code) = specialize(program.stages.as_deref(), &Key::default());
    assert!(code.spirv().iter().all(|(stage, words)| words.is_empty() == (stage == Stage::Geometry)));
    signature
}

#[test]
fn a_huge_structure_is_refused_only_where_something_has_it() {
    let huge = "#version 150 compatibility\nstruct Inner { vec4 a[2000000000]; }; struct Huge { Inner b[99]; };";
    assert_computes(huge, "r = 1.0;", 1.0);
    for user in [
        "Huge h;",
        "Huge f();",
        "void f(Huge h);",
        "uniform B { Huge h; };",
        "out B { Huge h; };",
        "int i = Huge(1);",
        "out B { vec4 v; } b[999999];",
    ] {
        assert_refused(&compile_as(Stage::Vertex, format!("{huge}\n{user}"), false), "components in one");
    }
}
