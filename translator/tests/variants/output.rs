//! What variants read and contain: no more than they need.

use super::*;

fn disassembly(program: Option<&Program>, key: &Key) -> PerStage<String> {
    valid_modules(program, key).1.map(|words| tools::disassemble(&words))
}

fn fragment_disassembly(source: &str) -> String {
    disassembly(Some(&program("", source)), &Key::default())[Stage::Fragment].clone()
}

fn snapshot(name: &str, program: Option<&Program>, key: &Key) {
    let Signature { inputs, samplers, blocks, .. } = valid_variant(program, key);
    let mut text = format!("{inputs:?}\n{samplers:?}\n");
    for (stage, module) in disassembly(program, key).into_iter().filter(|(_, module)| !module.is_empty()) {
        text += &format!("\n{:?}\n{module}", blocks[stage].each_ref().map(|block| &block.values));
    }
    insta::assert_snapshot!(name, text);
}

fn textured() -> Key {
    let sources = [CombineSource::Texture, CombineSource::Previous, CombineSource::Zero, CombineSource::Zero];
    let modulate = Combiner { op: CombineOp::Modulate, sources, ..Combiner::default() };
    let mut key = Key::default();
    key.fragment.units[0] = UnitKey { enabled: true, target: TextureTarget::D2, rgb: modulate, alpha: modulate };
    key
}

#[test]
fn snapshot_of_a_sprite() {
    let mut key = Key { constant_inputs: Slot::COLOR.bit(), plain_inputs: Slot::tex_coord(0).bit(), ..textured() };
    key.raster.alpha_test = AlphaTest::Greater;
    snapshot("sprite", None, &key);
}

#[test]
fn snapshot_of_control_flow() {
    let fragment = "uniform float limit;
        float halve(float x) { while (x > limit) { if (x > 9.0) return 0.0; x *= 0.5; } return x; }
        void main() { gl_FragColor = vec4(halve(gl_Color.r)); }";
    snapshot(
        "control_flow",
        Some(&program("void main() { gl_Position = gl_FrontColor = gl_Vertex; }", fragment)),
        &Key::default(),
    );
}

#[test]
fn attributes_and_state_that_do_not_reach_a_fragment_are_not_read() {
    let mut key = textured();
    key.vertex.lighting = LightingKey { enabled: true, lights: 1, matte: true, ..LightingKey::default() };
    assert_eq!(valid_variant(None, &key).inputs, [Slot::POSITION, Slot::NORMAL, Slot::tex_coord(0)]);

    key.fragment.units[0].rgb.op = CombineOp::Replace;
    key.fragment.units[0].alpha.op = CombineOp::Replace;
    let variant = valid_variant(None, &key);
    assert_eq!(variant.inputs, [Slot::POSITION, Slot::tex_coord(0)]);
    let values: Vec<_> = variant.blocks[Stage::Vertex].iter().flat_map(|block| block.values.clone()).collect();
    assert_eq!(values, [Value::Matrix(MatrixName::ModelViewProjection, MatrixForm::Plain)]);
}

#[test]
fn uniforms_are_grouped_by_size_and_copied_in_runs() {
    let source = "uniform vec4 a, bones[40]; uniform mat4 m; void main() { gl_Position = m * a + bones[int(a.x)]; }";
    let blocks = valid_variant(Some(&program(source, "")), &Key::default()).blocks[Stage::Vertex].clone();
    assert_eq!(blocks[BlockKind::Uniforms as usize].values, [Value::Uniforms { start: 0, len: 5 }]);
    assert_eq!(blocks[BlockKind::Arrays as usize].values, [Value::Uniforms { start: 5, len: 40 }]);
}

#[test]
fn every_way_to_transform_a_vertex_gives_the_same_code() {
    let white = "void main() { gl_FragColor = vec4(1.0); }";
    let vertex_stage =
        |source: &str| disassembly(Some(&program(source, white)), &Key::default())[Stage::Vertex].clone();
    let arithmetic = |text: &str| {
        let lines = text.lines().filter(|line| ["OpFMul", "OpFAdd", " Fma "].iter().any(|op| line.contains(op)));
        lines.filter_map(|line| line.split(' ').nth(2).map(String::from)).collect::<Vec<_>>()
    };
    for position in ["ftransform()", "gl_ModelViewProjectionMatrix * gl_Vertex"] {
        let text = vertex_stage(&format!("void main() {{ gl_Position = {position}; }}"));
        assert_eq!(arithmetic(&text), arithmetic(&vertex_stage("")));
        assert!(text.contains("Invariant"));
    }
}

#[test]
fn a_discard_waits_only_for_later_derivatives() {
    let kill_comes_first = |after: &str| {
        let source =
            format!("uniform sampler2D s; void main() {{ if (gl_Color.a < 0.5) discard; gl_FragColor = {after}; }}");
        let text = fragment_disassembly(&source);
        text.find("OpKill").unwrap() < text.find(" Sin ").unwrap()
    };
    assert!(kill_comes_first("sin(gl_Color)"));
    assert!(!kill_comes_first("sin(texture2D(s, gl_Color.rg))"));
}

/// The loops and the sines in a fragment shader whose `main` sums so many calls of `f`.
fn loops_and_sines(function: &str, calls: usize) -> [usize; 2] {
    let sum: String = (0..calls).map(|call| format!("sum += f(gl_FragCoord.x + {call}.0);")).collect();
    let source =
        format!("float f(float x) {{ {function} return x; }} void main() {{ float sum; {sum} gl_FragColor.r = sum; }}");
    let text = fragment_disassembly(&source);
    ["OpLoopMerge", " Sin "].map(|word| text.matches(word).count())
}

#[test]
fn unrolling_copies_no_loop_and_has_a_budget_for_the_whole_stage() {
    let nested = "for (int i = 0; i < 3; i++) for (int j = 0; j < 16; j++) { x = sin(x); if (x > 0.5) break; }";
    assert_eq!(loops_and_sines(nested, 6), [12, 6]);
    let plain = "for (int i = 0; i < 60; i++) x = sin(x);";
    assert_eq!(loops_and_sines(plain, 6), [0, 360]);
    let [loops, sines] = loops_and_sines(plain, 200);
    assert!(loops > 100 && sines < 4000, "{loops} loops and {sines} sines");
}

#[test]
fn invariant_varyings_are_decorated() {
    let invariant_outputs = |declarations: &str, varying: &str| {
        let vertex = format!("{declarations} void main() {{ gl_Position = gl_Vertex; {varying} = sin(gl_Vertex); }}");
        let fragment = match varying {
            "v" => "invariant varying vec4 v; void main() { gl_FragColor = v; }",
            _ => "",
        };
        let modules = disassembly(Some(&program(&vertex, fragment)), &Key::default());
        [Stage::Vertex, Stage::Fragment].map(|stage| modules[stage].matches("Invariant").count())
    };
    assert_eq!(invariant_outputs("invariant gl_Position;", "gl_FrontColor"), [1, 0]);
    assert_eq!(invariant_outputs("invariant gl_FrontColor;", "gl_FrontColor"), [2, 0]);
    assert_eq!(invariant_outputs("#pragma STDGL invariant(all)\n", "gl_FrontColor"), [2, 0]);
    assert_eq!(invariant_outputs("invariant varying vec4 v;", "v"), [2, 0]);
}

#[test]
fn a_variant_observes_only_what_reaches_a_fragment() {
    let observes = |body: &str, change: fn(&mut RasterKey)| {
        let source = format!(
            "#extension GL_ARB_draw_instanced : enable
            uniform vec4 tint; void main() {{ gl_Position = gl_Vertex; {body}; }}"
        );
        let mut key = Key::default();
        change(&mut key.raster);
        valid_variant(Some(&program(&source, "")), &key).observes
    };
    let by_instance = "gl_FrontColor = vec4(gl_InstanceIDARB)";
    assert_eq!(observes(by_instance, |_| ()), Observed::INSTANCE_ID);
    assert_eq!(observes(by_instance, |key| key.instance_is_input = true), Observed::INSTANCE_ID);
    assert_eq!(observes("gl_TexCoord[0] = vec4(gl_InstanceIDARB)", |_| ()), Observed::empty());
    assert_eq!(observes("gl_FrontColor = gl_Color", |key| key.flat_shading = true), Observed::FLAT_VARYINGS);
    assert_eq!(observes("gl_FrontColor = tint", |key| key.flat_shading = true), Observed::empty());
}

#[test]
fn min_and_max_ignore_a_nan() {
    let text = fragment_disassembly("void main() { gl_FragColor = min(gl_Color, 0.7) * max(gl_Color, 0.2); }");
    assert_eq!([" NMin ", " NMax ", " FMin ", " FMax "].map(|word| text.matches(word).count()), [4, 4, 0, 0]);
}

#[test]
fn integers_are_never_kept_as_floats() {
    let source = "uniform int index, table[40]; uniform bool flag;
        void main() {
            int numbers[3] = int[](index, table[index], 7);
            bool flags[2] = bool[](flag, true);
            numbers[index] += 1;
            gl_FragColor = vec4(numbers[table[1]], flags[index], 0.0, 1.0);
        }";
    for (pushed, bound) in [(0, 0), (0, 1024), (16, 1024)] {
        let key = Key { record_limits: RecordLimits { pushed, bound }, ..Key::default() };
        let text = &disassembly(Some(&program("", source)), &key)[Stage::Fragment];
        assert!(!text.contains("OpBitcast"), "{text}");
    }
}

#[test]
fn only_operations_without_a_highp_operand_are_relaxed() {
    let relaxed = |value: &str| {
        let source = format!(
            "#version 100
            precision mediump float;
            struct S {{ highp float high; float medium; }};
            uniform S s; uniform float m; uniform highp float h; uniform sampler2D low;
            const highp float HIGH = 3.0;
            highp float widened(float x) {{ return x; }}
            float narrowed(highp float x) {{ return x; }}
            void main() {{ float x = h; gl_FragColor = vec4({value}); }}"
        );
        let vertex = "#version 100\nuniform mediump float m; void main() { gl_Position = vec4(m * m); }";
        let modules = disassembly(Some(&program(vertex, &source)), &Key::default());
        assert!(!modules[Stage::Vertex].contains("Relaxed") && !modules[Stage::Fragment].contains("Quantize"));
        modules[Stage::Fragment].matches("RelaxedPrecision").count()
    };
    for value in ["m * h", "m * HIGH", "s.high * m", "widened(m) * m", "gl_FragCoord.x * m", "float(m > 0.5) * h"] {
        assert_eq!(relaxed(value), 0, "{value}");
    }
    for value in ["m * 2.0", "sin(x)", "m * m + h", "s.medium * m", "narrowed(h) * m", "x *= m"] {
        assert_eq!(relaxed(value), 1, "{value}");
    }
    assert_eq!(relaxed("texture2D(low, vec2(h)) * m"), 4);
    let desktop = "#version 130\nuniform mediump float m; void main() { gl_FragColor = vec4(m * m); }";
    assert!(!fragment_disassembly(desktop).contains("Relaxed"));
}
