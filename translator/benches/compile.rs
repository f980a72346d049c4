//! Times compiling and linking a pair of shaders of about 60 lines, and of 10 and 100 times that.
//!
//! `cargo bench -p arbvk-translator`

use std::hint::black_box;
use std::time::Instant;

use arbvk_translator::{Key, Options, Stage, compile, link, specialize};

/// A stage that sums `lamps` different lighting functions, of 12 lines each.
fn shader(stage: Stage, lamps: usize) -> String {
    let function = |lamp| {
        format!(
            "vec3 shade{lamp}(vec3 place, vec3 normal) {{
                vec3 towards = lamps[{}].xyz - place * {lamp}.5;
                float distance = length(towards);
                towards /= distance;
                float diffuse = max(dot(normal, towards), 0.0);
                float gloss = 0.0;
                if (diffuse > 0.0) {{
                    vec3 halfway = normalize(towards - normalize(place));
                    gloss = pow(max(dot(normal, halfway), 0.0), gl_FrontMaterial.shininess);
                }}
                return (diffuse * gl_FrontMaterial.diffuse.rgb + gloss) / (1.0 + distance);
            }}\n",
            lamp % 8
        )
    };
    let (first, last) = match stage {
        Stage::Vertex | Stage::Geometry => (
            "place = vec3(gl_ModelViewMatrix * gl_Vertex);\nnormal = gl_NormalMatrix * gl_Normal;\nvec3 sum = vec3(0.0);",
            "gl_FrontColor = vec4(sum, 1.0);\ngl_Position = ftransform();",
        ),
        Stage::Fragment => ("vec3 sum = gl_Color.rgb;", "gl_FragColor = vec4(sum, 1.0);"),
    };
    let functions: String = (0..lamps).map(function).collect();
    let calls: String = (0..lamps).map(|lamp| format!("sum += shade{lamp}(place, normal);\n")).collect();
    format!(
        "uniform vec4 lamps[8];\nvarying vec3 place, normal;\n{functions}void main() {{\n{first}\n{calls}{last}\n}}\n"
    )
}

fn median_ms<R>(work: impl Fn() -> R) -> f64 {
    let time = |_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed()
    };
    let mut times: Vec<_> = (0..31).map(time).collect();
    times.sort();
    1e3 * times[times.len() / 2].as_secs_f64()
}

fn main() {
    println!("| lines | compile and link, ms | one variant, ms |\n|--:|--:|--:|");
    for lamps in [2, 20, 200] {
        let sources = [Stage::Vertex, Stage::Fragment].map(|stage| (stage, shader(stage, lamps)));
        let build = || {
            let [vertex, fragment] = sources
                .each_ref()
                .map(|(stage, source)| compile(*stage, &[source.as_bytes()], &Options::default()).shader.unwrap());
            link(&[&vertex, &fragment], &Default::default(), &Options::default()).program.unwrap()
        };
        let (program, lines) = (build(), sources.iter().map(|(_, source)| source.lines().count()).sum::<usize>());
        let variant = || specialize(program.stages.as_deref(), &Key::default()).1.spirv();
        println!("| {lines} | {:.2} | {:.2} |", median_ms(build), median_ms(variant));
    }
}
