//! `cargo xtask piglit`: runs the tests listed in `tests/piglit`, and compares the results with those expected.
//!
//! Mesa's `deqp-runner` would take its tests from piglit's whole profile, and cannot give each job an X server, which
//! the tests that read a window's front buffer need.

mod advice;
mod expectations;
mod lists;
mod outcome;
mod runner;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use advice::Advice;
use anyhow::{Result, ensure};
use expectations::Expectations;
use outcome::Outcome;
use regex_lite::Regex;
use runner::{Runner, Validation};

use crate::configuration::Configuration;
use crate::packages::{self, PIGLIT, RUNTIME, TEST_LIBRARIES, X_SERVER};
use crate::{jobs, workspace};

const SCRIPTS_IN_A_PROCESS: usize = 32;

/// Runs Debian's piglit on arbvk in strict mode. Any result but the expected one fails, an unexpected pass too.
#[derive(clap::Args)]
pub struct Args {
    /// Lists to run [default: all]
    #[arg(value_parser = lists::NAMES)]
    lists: Vec<String>,
    /// Only tests whose command matches this regular expression
    #[arg(short = 't', long = "match")]
    pattern: Option<Regex>,
    /// Only every Nth of the chosen tests
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    /// Tests to run at once [default: one for each processor]
    #[arg(short, long)]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    configuration: Configuration,
    /// Validate Vulkan calls and synchronization, and count any error or warning as the result "invalid-vulkan". --gpu always does
    #[arg(long)]
    validate: bool,
    /// Validate, and also print the layer's advice for Arm, AMD and NVIDIA GPUs: each warning once, with a count
    #[arg(long)]
    best_practices: bool,
    /// Print the output of tests with unexpected results
    #[arg(short, long)]
    verbose: bool,
    /// Record the results as the expected ones
    #[arg(long)]
    bless: bool,
    #[arg(long)]
    release: bool,
    /// Build nothing, and test the `arbvk` command and library in this directory
    #[arg(long, value_name = "DIRECTORY", conflicts_with = "release")]
    built: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let is_blind = args.configuration.is_blind();
    let validation = match (args.best_practices, args.validate || is_blind) {
        (true, _) => Validation::RulesAndBestPractices,
        (_, true) => Validation::Rules,
        _ => Validation::Off,
    };
    let layer = if validation == Validation::Off { &[] } else { TEST_LIBRARIES };
    packages::install(&[RUNTIME, X_SERVER, PIGLIT, layer, args.configuration.packages()])?;
    let mut expectations = Expectations::read(&directory(), args.configuration.name())?;
    let tests = choose(&args, &expectations)?;
    let built = workspace::built_or_build(args.built.as_deref(), args.release)?;
    let runner = Runner::new(&built, args.configuration, validation)?;
    let threads = args.jobs.map_or_else(thread::available_parallelism, Ok)?;

    let (mut totals, mut advice) = (BTreeMap::<String, usize>::new(), Advice::default());
    let (mut doubtful, mut surprises) = (Vec::new(), Vec::new());
    let start = || runner.start().map(|job| move |tests: &Vec<String>| job.run_together(tests));
    // Advice is counted for each test.
    let groups = group(&runner, tests, if args.best_practices { 1 } else { SCRIPTS_IN_A_PROCESS });
    jobs::share(&groups, threads, start, |outcomes| {
        for (test, outcome) in outcomes {
            advice.collect(&test, &outcome.output);
            if !expectations.allows(&test, &outcome) {
                println!("{}, expected {}: {test}", outcome.result, expectations.of(&test));
                if outcome.is_fault() {
                    surprises.push((test, outcome))
                } else {
                    doubtful.push(test)
                }
                continue;
            }
            *totals.entry(outcome.result).or_default() += 1;
        }
    })?;

    // Some tests race the X server or the clock, and lose on a busy machine. The result that counts is the one alone.
    let alone = || runner.start().map(|job| move |test: &String| Ok((test.clone(), job.run(test)?)));
    jobs::share(&doubtful, NonZeroUsize::MIN, alone, |(test, outcome)| {
        println!("{} when run alone: {test}", outcome.result);
        if expectations.allows(&test, &outcome) {
            *totals.entry(outcome.result).or_default() += 1;
        } else {
            surprises.push((test, outcome));
        }
    })?;

    for (test, Outcome { result, output }) in &surprises {
        if args.verbose {
            println!("---- {test} ----\n{output}");
        }
        expectations.set(test, result);
        *totals.entry(result.clone()).or_default() += 1;
    }
    advice.print();
    let counts: Vec<_> = totals.iter().map(|(result, count)| format!("{count} {result}")).collect();
    println!("{} tests: {}", totals.values().sum::<usize>(), counts.join(", "));
    if args.bless {
        return expectations.write();
    }
    ensure!(
        surprises.is_empty(),
        "{} unexpected results; if they are right, record them with --bless",
        surprises.len()
    );
    Ok(())
}

fn directory() -> PathBuf {
    workspace::root().join("tests/piglit")
}

/// The tests that were asked for.
fn choose(args: &Args, expectations: &Expectations) -> Result<Vec<String>> {
    let mut tests = lists::read(&directory(), &args.lists)?;
    tests.retain(|test| match &args.pattern {
        Some(pattern) => pattern.is_match(test),
        None => expectations.of(test) != "timeout",
    });
    ensure!(!tests.is_empty(), "no test matches");
    Ok(tests.into_iter().step_by(args.every.get()).collect())
}

/// Parts tests into the groups that get a process each.
fn group(runner: &Runner, tests: Vec<String>, most: usize) -> Vec<Vec<String>> {
    let (shareable, lone): (Vec<_>, _) = tests.into_iter().partition(|test| runner.shareable_script(test).is_some());
    lone.chunks(1).chain(shareable.chunks(most)).map(<[_]>::to_vec).collect()
}
