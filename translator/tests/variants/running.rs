//! What vertex stages compute, as the interpreter runs them.

use super::*;

/// Runs one vertex whose position and normal are both `input`. `state` gives each value's contents.
fn run(stage: Option<&StageCode>, key: &Key, input: [f32; 4], state: impl Fn(Value) -> Vec<[f32; 4]>) -> VertexOutputs {
    let mut interpreter = VertexInterpreter::new(stage, key, Wanted::All);
    interpreter.set_values(|block, out| {
        let vectors = block.values.iter().flat_map(|&value| state(value));
        out.iter_mut().zip(vectors).for_each(|(out, vector)| *out = vector.map(f32::to_bits));
    });
    interpreter.run(&[input; Slot::COUNT])
}

/// Checks `float f(int n)` for each `(n, result)`, both where n is known when linking and where it is not.
#[track_caller]
fn assert_function(source: &str, cases: &[(i32, f32)]) {
    for &(n, expected) in cases {
        for argument in ["int(gl_Vertex.x)", &n.to_string()] {
            let program = program(&format!("{source} void main() {{ gl_Position = vec4(f({argument})); }}"), "");
            valid_variant(Some(&program), &Key::default());
            let outputs =
                run(program.stages[Stage::Vertex].as_deref(), &Key::default(), [n as f32; 4], |_| unreachable!());
            assert_eq!(outputs.position[0], expected, "n = {n}, passed as {argument}");
        }
    }
    // In one group, the cases take different ways side by side.
    let program = program(&format!("{source} void main() {{ gl_Position = vec4(f(int(gl_Vertex.x))); }}"), "");
    let mut interpreter =
        VertexInterpreter::new(program.stages[Stage::Vertex].as_deref(), &Key::default(), Wanted::Position);
    for count in [cases.len(), LANES] {
        let mut outputs = GroupOutputs::default();
        let fetch = |_, _, lanes: &mut [f32]| {
            lanes.iter_mut().zip(cases.iter().cycle()).for_each(|(lane, &(n, _))| *lane = n as f32);
        };
        interpreter.run_group(count, fetch, &mut outputs);
        let expected = Vec::from_iter(cases.iter().cycle().take(count).map(|case| case.1));
        assert_eq!(outputs.position[0][..count], expected);
    }
}

#[test]
fn jumps_leave_the_right_constructs() {
    let source = "float f(int n) {
        float sum = 0.0;
        for (int i = 0; i < 3; i++) {
            if (i == n) continue;
            for (int j = 0; j < n; j++) {
                if (j == 2) break;
                for (int k = 0; k < 2; k++) if (n == 4 && i + j + k == 3) return -sum;
                sum += 1.0;
            }
            sum += 10.0;
        }
        if (n == 1) return sum + 0.5;
        do { sum += 100.0; if (n > 0) continue; sum += 1000.0; } while (sum < 200.0);
        return sum;
    }";
    assert_function(source, &[(0, 1120.0), (1, 22.5), (2, 224.0), (3, 236.0), (4, -13.0)]);
}

#[test]
fn locals_start_afresh_and_globals_carry_over_in_loops() {
    let source = "float calls; float next() { float fresh; calls += 1.0; fresh += calls; return fresh; }
        float f(int n) { float sum = 0.0; while (n-- > 0) sum += next(); return sum + calls / 8.0; }";
    assert_function(source, &[(0, 0.0), (4, 10.5), (100, 5062.5)]);
}

#[test]
fn indices_reach_every_level_and_stay_in_bounds() {
    let source = "struct S { bool b; int i[2]; mat2 m; };
        float f(int n) {
            S s[2];
            s[n].m[n][n] = 5.0; s[n].i[1] = 2; s[1].b = true; s[n].m[n].yx[n] += 30.0;
            return s[1].m[1].y + s[1].m[1].x + float(s[n].i[n]) + float(s[n].b) + float[](0.25, 0.5)[n];
        }";
    assert_function(source, &[(0, 0.25), (1, 38.5), (7, 38.5), (-3, 0.25)]);
}

#[test]
fn arguments_are_located_before_a_call_and_stored_after_it() {
    let source = "void set(inout int i, out float x) { i++; x = 7.0; }
        float f(int n) { float a[2]; set(n, a[n]); return a[0] + 10.0 * a[1] + (n > 1 && ++n > 0 ? float(n) : 0.5); }";
    assert_function(source, &[(0, 7.5), (1, 73.0)]);
}

#[test]
fn a_prototype_reaches_a_definition_elsewhere_through_conversions() {
    let caller = "float f(ivec2 a, out float b); void main() { gl_Position.x = f(ivec2(gl_Vertex), gl_Position.y); }";
    let callee = "float f(vec2 a, out int b) { b = 7; return a.x / a.y; }";
    let program = try_link(&[caller, callee], &[], &[]).unwrap();
    valid_variant(Some(&program), &Key::default());
    let outputs =
        run(program.stages[Stage::Vertex].as_deref(), &Key::default(), [3.0, 2.0, 0.0, 1.0], |_| unreachable!());
    assert_eq!(outputs.position[..2], [1.5, 7.0]);

    let rival = "float f(vec2 a, out float b) { return 0.0; }";
    assert!(try_link(&[caller, callee, rival], &[], &[]).is_err(), "two fit");
    assert!(try_link(&[&format!("#version 110\n{caller}"), &format!("#version 110\n{callee}")], &[], &[]).is_err());
}

#[test]
fn indexed_state_comes_from_the_right_light_and_column() {
    let source = "void main() {
        int i = int(gl_Vertex.x);
        gl_Position = vec4(gl_LightSource[i].spotCosCutoff, gl_TextureMatrix[i][i].y, gl_NormalMatrix[i].z, 0.0);
    }";
    let outputs = run(program(source, "").stages[Stage::Vertex].as_deref(), &Key::default(), [2.0; 4], |value| {
        let base = match value {
            Value::Light(light, LightField::SpotDirection) => light,
            Value::Matrix(MatrixName::Texture(unit), _) => 10 * unit,
            _ => 100,
        };
        (0..value.size()).map(|row| [0.0, 0.25, 0.5, 0.75].map(|part| f32::from(base) + row as f32 + part)).collect()
    });
    assert_eq!(outputs.position, [2.75, 22.25, 102.5, 0.0]);
}

#[test]
fn a_spot_light_is_attenuated_and_lights_one_side() {
    let mut key = Key::default();
    key.vertex.lighting =
        LightingKey { enabled: true, lights: 2, positional: 2, spot: 2, attenuated: 2, ..Default::default() };
    (key.vertex.lighting.separate_specular, key.raster.two_sided, key.raster.clip_planes) = (true, true, 4);
    let identity = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
    let outputs = run(None, &key, [0.0, 0.0, 1.0, 1.0], |value| match value {
        Value::Matrix(..) | Value::NormalMatrix => identity[..value.size() as usize].to_vec(),
        Value::Light(1, LightField::Position) => vec![[0.0, 0.0, 6.0, 2.0]],
        Value::Light(1, LightField::UnitSpotDirection) => vec![[0.0, 0.866, -0.5, 0.25]],
        Value::Light(1, LightField::Attenuation) => vec![[1.0, 0.5, 0.5, 1.0]],
        Value::LightProduct(1, _, term) => vec![identity[term as usize]],
        Value::SceneColor(_) => vec![[0.5, 0.0, 0.0, 0.75]],
        Value::ClipPlane(2) => vec![[0.0, 0.0, -3.0, 1.0]],
        _ => vec![[1.0; 4]],
    });
    // Two units away the light is a quarter as strong, and 60 degrees off its axis half that.
    assert_eq!(outputs.color, [[0.625, 0.125, 0.0, 0.75], [0.625, 0.0, 0.0, 0.75]]);
    assert_eq!(outputs.secondary_color, [[0.0, 0.0, 0.125, 0.0], [0.0; 4]]);
    assert_eq!((outputs.clip_distances, outputs.fog_coord), ([0.0, 0.0, -2.0, 0.0, 0.0, 0.0, 0.0, 0.0], 1.0));
}

#[test]
fn an_endless_loop_ends() {
    assert_function("float f(int n) { while (n > 0) n *= 1; return 1.0; }", &[(1, 1.0)]);
}

#[test]
fn a_switch_falls_through_and_jumps_leave_it() {
    let source = "#version 130
        float f(int n) {
            float sum = 0.0;
            for (int i = 0; i < n; i++) {
                switch (i) {
                case 0: sum += 1.0;
                default: sum += 10.0;
                case 1: case 2: if (i == 2) continue; sum += 100.0; break;
                case 4: switch (n) { case 5: return -sum; }
                }
                sum += 1000.0;
            }
            return sum;
        }";
    assert_function(source, &[(0, 0.0), (1, 1111.0), (2, 2211.0), (3, 2211.0), (4, 3321.0), (5, -3321.0), (6, 5431.0)]);
}
