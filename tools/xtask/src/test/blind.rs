//! The tests on a driver that draws nothing. Some cannot run, and Cargo's runner could only call those passed or failed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

use anyhow::{Result, ensure};

use crate::jobs::{self, Finished};
use crate::workspace::{self, Environment};

/// What `tests/src/blind.rs` and the backend's rig read, and what they print.
const VARIABLE: &str = "ARBVK_TEST_BLIND";
const NEEDS_DISPLAY: &str = "this test needs a display";
const CUT_SHORT: &str = "this test was cut short";

const TIME_LIMIT_SECONDS: u32 = 600;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    NotRun,
    CutShort,
    Failed,
    Passed,
}

impl Verdict {
    fn of(Finished { status, output }: &Finished) -> Self {
        match status.success() {
            true if output.contains(CUT_SHORT) => Self::CutShort,
            true => Self::Passed,
            false if output.contains(NEEDS_DISPLAY) => Self::NotRun,
            false => Self::Failed,
        }
    }

    fn words(&self) -> &'static str {
        match self {
            Self::NotRun => "not run to their end, for want of a display",
            Self::CutShort => "clean up to a check of their own on pixels or query results",
            Self::Failed => "FAILED",
            Self::Passed => "passed, with their pixels unchecked",
        }
    }
}

pub fn run(tests: &[(PathBuf, String)], environment: &Environment) -> Result<()> {
    let run_one = |(program, name): &(PathBuf, String)| {
        let mut command = Command::new(program);
        command.args(["--exact", name, "--nocapture"]).current_dir(workspace::root());
        command.envs(environment.clone()).env(VARIABLE, "1").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        Ok((name.clone(), jobs::run(command, TIME_LIMIT_SECONDS)?))
    };
    let mut names = BTreeMap::<Verdict, Vec<String>>::new();
    jobs::share(
        tests,
        thread::available_parallelism()?,
        || Ok(run_one),
        |(name, finished)| {
            let verdict = Verdict::of(&finished);
            if verdict == Verdict::Failed {
                println!("---- {name} ({}) ----\n{}", finished.status, finished.output);
            }
            names.entry(verdict).or_default().push(name);
        },
    )?;
    for (verdict, names) in &mut names {
        println!("{} tests {}", names.len(), verdict.words());
        names.sort();
        names.iter().filter(|_| *verdict != Verdict::Passed).for_each(|name| println!("    {name}"));
    }
    ensure!(!names.contains_key(&Verdict::Failed), "tests failed");
    Ok(())
}
