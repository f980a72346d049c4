//! The lists of tests. A test is its command line.
//!
//! A line that holds `{}` stands for one test for each word on the indented lines below it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub const NAMES: [&str; 7] = ["gl21", "glsl", "extensions", "winsys", "gl33", "glsl330", "gles"];

/// The tests of the `chosen` lists, or of all if there are none.
pub fn read(directory: &Path, chosen: &[String]) -> Result<Vec<String>> {
    let mut tests = Vec::new();
    for name in NAMES.iter().filter(|name| chosen.is_empty() || chosen.iter().any(|chosen| chosen == *name)) {
        let path = directory.join(format!("{name}.txt"));
        tests.extend(expand(&fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?));
    }
    Ok(tests)
}

fn expand(list: &str) -> Vec<String> {
    let (mut tests, mut template) = (Vec::new(), "");
    for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with(' ') {
            tests.extend(line.split_whitespace().map(|word| template.replace("{}", word)));
        } else if line.contains("{}") {
            template = line;
        } else {
            tests.push(line.to_owned());
        }
    }
    tests
}

#[test]
fn a_template_gives_one_test_for_each_word() {
    assert_eq!(
        expand("# note\nplain -auto\nrun {}.frag\n  a b\n  c\n"),
        ["plain -auto", "run a.frag", "run b.frag", "run c.frag"]
    );
}
