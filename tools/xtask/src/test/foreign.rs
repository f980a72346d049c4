//! The GL tests as programs of another processor, on a tree like that of the packages.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::programs;
use crate::cross::Architecture;
use crate::packages::{self, MESA_GL, RUNTIME, TEST_LIBRARIES, TEST_TOOLS, X_SERVER};
use crate::workspace::{self, Environment, VULKAN_DRIVERS, succeed};

/// What `tests/src/process.rs` reads.
const EMULATOR: &str = "ARBVK_TEST_EMULATOR";
const FAULTY_LAYER: &str = "libarbvk_null_gpu.so";

/// These try the command on the system's own programs and compiler, which would not load the other library.
const NATIVE_TOPICS: [&str; 4] = ["containers", "launcher", "launcher_options", "real_programs"];

pub struct Selection {
    pub filters: Vec<String>,
    /// How many of each topic's tests, from its first.
    pub per_topic: usize,
}

pub fn run(architecture: Architecture, tree: &Path, selection: &Selection, environment: Environment) -> Result<()> {
    packages::install(&[X_SERVER, TEST_TOOLS])?;
    architecture.install(&[RUNTIME, TEST_LIBRARIES, MESA_GL])?;
    // Only the library is worth optimising.
    let layer = architecture.build(&["arbvk-null-gpu"], false)?.join(FAULTY_LAYER);
    let mut cargo = architecture.cargo("test", false)?;
    cargo.args(["--package", "arbvk-tests", "--test", "gl"]);
    let built = programs::build(cargo)?.pop().context("Cargo built no test program")?;

    // The harness finds the rest as it would in Cargo's own directories.
    let program = tree.join("bin/deps/gl");
    fs::create_dir_all(tree.join("bin/deps"))?;
    fs::copy(built, &program)?;
    fs::copy(layer, tree.join("bin").join(FAULTY_LAYER))?;
    let command = || {
        let mut command = Command::new(architecture.emulator().unwrap_or("env"));
        command.arg(&program).current_dir(workspace::root().join("tests"));
        command
    };

    let names = programs::list(command(), &selection.filters)?;
    let topics = names.chunk_by(|one, other| topic(one) == topic(other));
    let topics = topics.filter(|names| !NATIVE_TOPICS.contains(&topic(&names[0])));
    let chosen: Vec<_> = topics.flat_map(|names| names.iter().take(selection.per_topic)).collect();
    ensure!(!chosen.is_empty(), "no test matches");
    let mut command = command();
    command.envs(environment).env(VULKAN_DRIVERS, architecture.test_driver()?);
    command.envs(architecture.emulator().map(|emulator| (EMULATOR, emulator)));
    succeed(command.args(["--quiet", "--exact"]).args(chosen))
}

fn topic(name: &str) -> &str {
    name.split_once("::").map_or(name, |(topic, _)| topic)
}
