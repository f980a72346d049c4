//! `arbvk compile`, as a user runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

const VERTEX: &[u8] = b"attribute vec4 place;\nuniform mat4 world;\nvoid main() { gl_Position = world * place; }\n";
const FRAGMENT: &[u8] = b"uniform sampler2D picture;\nvoid main() { gl_FragColor = texture2D(picture, vec2(0.5)); }\n";

fn directory(test: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile").join(test);
    fs::create_dir_all(&directory).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(directory.join(name), bytes).unwrap());
    directory
}

/// Whether it succeeded, and its two outputs.
fn compile(directory: &Path, arguments: &[&str]) -> (bool, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_arbvk"))
        .arg("compile")
        .args(arguments)
        .current_dir(directory)
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn shows_the_remapping_and_writes_spirv() {
    let directory = directory("remapping", &[("A.VERT", VERTEX), ("b.txt", FRAGMENT)]);
    let (succeeded, table, _) = compile(&directory, &["A.VERT", "--fragment", "b.txt", "--spirv", "out"]);
    assert!(succeeded && table.contains("picture    sampler2D") && table.contains("set 1 binding 0"), "{table}");
    for name in ["out/vertex.spv", "out/fragment.spv"] {
        assert!(Command::new("spirv-val").arg(directory.join(name)).status().unwrap().success());
    }
    let interface: serde_json::Value = serde_json::from_str(&compile(&directory, &["A.VERT", "--json"]).1).unwrap();
    assert_eq!(interface["attributes"][0]["vulkan"], json!([{ "kind": "input", "location": 0 }]));
    let place = json!({ "kind": "record", "stage": "vertex", "block": "uniforms", "offset": 0 });
    assert_eq!(
        interface["uniforms"],
        json!([{ "name": "world", "type": "mat4", "gl_location": 0, "vulkan": [place] }])
    );
}

#[test]
fn takes_es_shaders_and_lists_outputs() {
    let modern = b"#version 300 es\nlayout(location = 1) out lowp uvec2 pair[2];\nvoid main() { pair[1].x = 1u; }";
    let files = [
        ("a.vert", &b"#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID); }"[..]),
        ("a.frag", modern),
        ("old.frag", b"float x;"),
    ];
    let directory = directory("es", &files);
    let (_, table, log) = compile(&directory, &["a.vert", "a.frag", "--strict"]);
    assert!(
        table.contains("pair       uvec2[2]     1  output 1, output 2") && !table.contains("attrib["),
        "{table}{log}"
    );
    assert!(compile(&directory, &["old.frag", "--no-link", "--es"]).2.contains("no default precision"));
}

#[test]
fn diagnostics_show_the_line_whatever_the_encoding_and_line_ends() {
    for (index, end) in [&b"\n"[..], b"\r\n", b"\r"].into_iter().enumerate() {
        let source = [&b"\xEF\xBB\xBF// caf\xE9"[..], b"void main() {", b"    gl_FragColor = tint;", b"}"].join(end);
        let (succeeded, _, log) = compile(&directory(&format!("line-{index}"), &[("a.frag", &source)]), &["a.frag"]);
        assert!(!succeeded && log.contains("a.frag:3:20") && log.contains("gl_FragColor = tint;"), "{log}");
    }
}

#[test]
fn link_errors_show_the_file_and_line() {
    let vertex = b"varying vec2 uv;\nvoid main() { uv = vec2(0.0); gl_Position = gl_Vertex; }";
    let fragment = b"\n#line 40 7\nvarying vec4 uv;\nvoid main() { gl_FragColor = uv; }";
    let directory = directory("link", &[("a.vert", vertex), ("b.frag", fragment), ("c.frag", b"uniform int n;")]);
    let (succeeded, _, log) = compile(&directory, &["a.vert", "b.frag", "c.frag"]);
    assert!(!succeeded && log.contains("b.frag:3:14") && log.contains("varying vec4 uv;"), "{log}");
    assert!(compile(&directory, &["c.frag"]).2.contains("error: no fragment shader defines `void main()`"));
}

#[test]
fn options_choose_what_fails() {
    let sloppy = b"float f(); void main() { float x = 1; gl_FragColor = vec4(f()); }";
    let assembly = b"# From a tutorial.\n!!ARBvp1.0\nMOV result.position, vertex.attrib[3];\nEND";
    let directory = directory("options", &[("a.frag", sloppy), ("a.vp", assembly), ("a.glsl", VERTEX)]);
    assert!(compile(&directory, &["a.frag", "--no-link"]).0);
    assert!(!compile(&directory, &["a.frag", "--no-link", "--strict"]).0);
    assert!(compile(&directory, &["a.frag"]).2.contains("no fragment shader defines it"));
    assert!(compile(&directory, &["a.vp"]).1.contains("vertex.attrib[3]"));
    assert!(compile(&directory, &["a.glsl"]).2.contains("--vertex, --geometry or --fragment"));
}

#[test]
fn an_assembly_program_without_its_header_is_told_so() {
    let directory = directory("headless", &[("a.fp", b"MOV result.color, fragment.color;\r\nEND # done\r\n")]);
    let (succeeded, _, log) = compile(&directory, &["a.fp"]);
    assert!(!succeeded && log.contains("!!ARBfp1.0"), "{log}");
}
