//! The SPIR-V tools.

use std::io::Write;
use std::process::{Command, Stdio};

/// Runs one of the SPIR-V tools on a module, and returns what it prints.
fn run(tool: &str, arguments: &[&str], words: &[u32]) -> String {
    let mut command = Command::new(tool);
    command.args(arguments).arg("-").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("spirv-tools is installed");
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn validate(words: &[u32]) {
    run("spirv-val", &["--target-env", "vulkan1.1"], words);
}

/// A stage that is missing has no text.
pub fn disassemble(words: &[u32]) -> String {
    if words.is_empty() { String::new() } else { run("spirv-dis", &["--no-header", "--no-indent"], words) }
}
