//! Runs piglit's programs on arbvk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use client::Xvfb;

use super::outcome::{self, Outcome, RAN};
use crate::configuration::Configuration;
use crate::jobs::{self, Finished};
use crate::workspace;

const TIME_LIMIT_SECONDS: u32 = 120;
/// Programs that never draw, whose results hold on any driver.
const COMPILER_TESTS: [&str; 2] = ["glslparsertest ", "asmparsertest "];

/// What the Khronos validation layer checks.
#[derive(Clone, Copy, PartialEq)]
pub enum Validation {
    Off,
    Rules,
    RulesAndBestPractices,
}

pub struct Runner {
    piglit: PathBuf,
    /// All that `arbvk run` gives a program. Starting it for each test would cost a fifth of the time.
    environment: Vec<(OsString, OsString)>,
    validation: Validation,
    is_blind: bool,
}

/// Runs tests one after another, on an X server of its own. A driver with no display has its frames read back.
pub struct Job<'a> {
    runner: &'a Runner,
    server: Xvfb,
}

impl Runner {
    pub fn new(built: &Path, configuration: Configuration, validation: Validation) -> Result<Self> {
        let debian = || format!("/usr/lib/{}-linux-gnu/piglit", env::consts::ARCH).into();
        let piglit = env::var_os("PIGLIT_DIR").map_or_else(debian, PathBuf::from);
        ensure!(piglit.join("bin").is_dir(), "there is no piglit in {}: set PIGLIT_DIR", piglit.display());

        let mut launcher = workspace::on_arbvk(built, Path::new("env"));
        launcher.arg("-0").envs(configuration.enter()?).env_remove("WAYLAND_DISPLAY");
        launcher.env("ARBVK_STRICT", "1").env("PIGLIT_SOURCE_DIR", &piglit);
        launcher.env("PIGLIT_PLATFORM", "mixed_glx_egl");
        // The point of a driver that draws nothing is its compiler, and its cache saves less than it costs.
        launcher.envs(configuration.is_blind().then_some(("MESA_SHADER_CACHE_DISABLE", "true")));
        if validation != Validation::Off {
            launcher.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
            launcher.env("VK_LAYER_SETTINGS_PATH", layer_settings(validation));
        }
        let variables = workspace::output(&mut launcher)?;
        let variables = variables.split('\0').filter_map(|variable| variable.split_once('='));
        let environment = variables.map(|(name, value)| (name.into(), value.into())).collect();
        Ok(Self { piglit, environment, validation, is_blind: configuration.is_blind() })
    }

    /// Starts a job, in which piglit is seen to get arbvk and the validation layer.
    pub fn start(&self) -> Result<Job<'_>> {
        let job = Job { runner: self, server: Xvfb::start()? };
        let mut glinfo = job.command("glinfo -auto -fbo")?;
        glinfo.env("VK_LOADER_DEBUG", "layer");
        let Finished { output, .. } = jobs::run(glinfo, TIME_LIMIT_SECONDS)?;
        let has_line = |one, other| output.lines().any(|line| line.contains(one) && line.contains(other));
        ensure!(has_line("GL_RENDERER", "arbvk"), "piglit does not get arbvk as its renderer:\n{output}");
        let is_validated = has_line("Insert instance layer", "VK_LAYER_KHRONOS_validation");
        ensure!(is_validated || self.validation == Validation::Off, "the validation layer does not load:\n{output}");
        Ok(job)
    }

    /// The script of a test that may share a process with others, which saves starting the driver for each.
    ///
    /// Where pictures count, each test keeps a process to itself. So does one that limits its process's memory.
    pub fn shareable_script<'a>(&self, test: &'a str) -> Option<&'a str> {
        let script = test.strip_prefix("shader_runner ")?.strip_suffix(" -auto -fbo").filter(|_| self.is_blind)?;
        fs::read_to_string(self.piglit.join(script)).is_ok_and(|text| !text.contains("rlimit")).then_some(script)
    }
}

fn layer_settings(validation: Validation) -> PathBuf {
    let directory = if validation == Validation::Rules { "tests" } else { "tests/piglit/best-practices" };
    workspace::root().join(directory).join("vk_layer_settings.txt")
}

impl Job<'_> {
    fn command(&self, test: &str) -> Result<Command> {
        let Runner { piglit, environment, .. } = self.runner;
        let mut words = test.split_whitespace().map(|word| word.trim_matches('\''));
        let mut command = Command::new(piglit.join("bin").join(words.next().context("a test is empty")?));
        command.args(words).current_dir(piglit).env_clear().envs(environment.iter().cloned());
        command.env("DISPLAY", &self.server.display);
        Ok(command)
    }

    pub fn run(&self, test: &str) -> Result<Outcome> {
        let is_blind = self.runner.is_blind && !COMPILER_TESTS.iter().any(|program| test.starts_with(program));
        Ok(Outcome::of(jobs::run(self.command(test)?, TIME_LIMIT_SECONDS)?, is_blind))
    }

    /// Runs one test, or several with [shareable scripts](Runner::shareable_script). Returns each with its outcome.
    pub fn run_together(&self, tests: &[String]) -> Result<Vec<(String, Outcome)>> {
        let each_alone = || tests.iter().map(|test| Ok((test.clone(), self.run(test)?))).collect::<Result<Vec<_>>>();
        if tests.len() == 1 {
            return each_alone();
        }
        let scripts = Vec::from_iter(tests.iter().filter_map(|test| self.runner.shareable_script(test)));
        let whole = format!("shader_runner {} -auto -fbo -report-subtests", scripts.join(" "));
        let mut command = self.command(&whole)?;
        // They are one program to arbvk, which would build the last group's pipelines ahead for each.
        command.env("ARBVK_CACHE_DIR", "");
        let finished = jobs::run(command, TIME_LIMIT_SECONDS)?;
        if let Some(fault) = outcome::fault(&finished) {
            let mut outcomes = each_alone()?;
            // If no test shows the fault by itself, it still counts, against their whole command.
            if !outcomes.iter().any(|(_, outcome)| outcome.result == fault) {
                outcomes.push((whole, Outcome { result: fault.into(), output: finished.output }));
            }
            return Ok(outcomes);
        }
        let reports = finished.output.lines().filter(|line| line.starts_with(r#"PIGLIT: {"subtest""#));
        let results: Vec<_> = reports.map(|line| if line.ends_with(r#""skip"}}"#) { "skip" } else { RAN }).collect();
        if results.len() != tests.len() || finished.output.contains(outcome::GL_ERROR) {
            return each_alone();
        }
        let outcome = |result: &str| Outcome { result: result.into(), output: String::new() };
        Ok(tests.iter().cloned().zip(results.into_iter().map(outcome)).collect())
    }
}
