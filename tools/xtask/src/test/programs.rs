//! Test programs, for running without Cargo.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::workspace::output;

/// Builds the test programs that `cargo test` would run, and returns them.
pub fn build(mut cargo_test: Command) -> Result<Vec<PathBuf>> {
    let messages = output(cargo_test.args(["--no-run", "--message-format=json-render-diagnostics"]))?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let tests = messages.filter(|message| message["profile"]["test"] == true);
    Ok(tests.filter_map(|test| test["executable"].as_str().map(PathBuf::from)).collect())
}

/// The names of a program's tests that match any of `filters`, in order.
pub fn list(mut program: Command, filters: &[String]) -> Result<Vec<String>> {
    let list = output(program.arg("--list").args(filters))?;
    Ok(list.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect())
}

/// Every so many of the tests that match any of `filters`, each with its program.
pub fn sample(programs: &[PathBuf], filters: &[String], every: NonZeroUsize) -> Result<Vec<(PathBuf, String)>> {
    let mut tests = Vec::new();
    for program in programs {
        tests.extend(list(Command::new(program), filters)?.into_iter().map(|name| (program.clone(), name)));
    }
    ensure!(!tests.is_empty(), "no test matches");
    Ok(tests.into_iter().step_by(every.get()).collect())
}
