//! `cargo xtask test`.

mod blind;
pub mod foreign;
mod programs;

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::configuration::Configuration;
use crate::cross::{self, Architecture};
use crate::packages::{self, I386, MESA_GL, PROGRAMS, RUNTIME, TEST_LIBRARIES, TEST_TOOLS, X_SERVER};
use crate::{dist, workspace};

/// Runs every test, with the Khronos validation layer on.
#[derive(clap::Args)]
pub struct Args {
    /// Run the bodies of the GL tests on Mesa's llvmpipe, to check the tests themselves
    #[arg(long, conflicts_with = "gpu")]
    llvmpipe: bool,
    #[command(flatten)]
    configuration: Configuration,
    /// Keep the tests of endurance going for this long: random sequences, and threads
    #[arg(long, conflicts_with = "gpu")]
    minutes: Option<u32>,
    /// Play these random sequences, as in 100..200, or 100.. with --minutes
    #[arg(long)]
    seeds: Option<String>,
    /// Run the GL tests as 32-bit x86 programs, on the 32-bit library. Adds the i386 architecture to the system
    #[arg(long, conflicts_with_all = ["gpu", "as_gpu", "swiftshader", "minutes"])]
    i686: bool,
    /// Run the GL tests for 64-bit Arm, under QEMU. Adds the arm64 architecture to the system
    #[arg(long, conflicts_with_all = ["gpu", "as_gpu", "swiftshader", "minutes", "i686"])]
    aarch64: bool,
    /// Only every Nth of the chosen tests
    #[arg(long, value_name = "N", conflicts_with_all = ["i686", "aarch64"])]
    every: Option<NonZeroUsize>,
    #[arg(long)]
    release: bool,
    /// Only tests whose names contain one of these
    filters: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let packages = args.configuration.packages();
    packages::install(&[RUNTIME, X_SERVER, TEST_TOOLS, TEST_LIBRARIES, PROGRAMS, I386, MESA_GL, packages])?;
    let mut environment = Vec::from_iter(args.llvmpipe.then(|| ("ARBVK_TEST_LLVMPIPE", "1".into())));
    environment.extend(args.minutes.map(|minutes| ("ARBVK_TEST_MINUTES", minutes.to_string().into())));
    environment.extend(args.seeds.map(|seeds| ("ARBVK_TEST_SEEDS", seeds.into())));
    if args.i686 || args.aarch64 {
        let architecture = if args.i686 { Architecture::I686 } else { Architecture::AARCH64 };
        let tree = cross::build_directory()?.join(format!("tree-{}", architecture.0));
        dist::add_programs(dist::Args { i686: args.i686, aarch64: args.aarch64, debug: !args.release }, &tree)?;
        environment.extend(args.configuration.enter()?);
        let selection = foreign::Selection { filters: args.filters, per_topic: usize::MAX };
        return foreign::run(architecture, &tree, &selection, environment);
    }
    workspace::build(args.release)?;
    let tests = || {
        let mut tests = workspace::cargo("test", args.release);
        // The other set-ups change nothing for unit tests.
        if args.llvmpipe || args.configuration.name().is_some() {
            tests.args(["--test", "gl", "--test", "backend"]);
        }
        tests
    };
    // Entering a configuration may replace the system's libraries, which nothing must be linked to.
    let programs = programs::build(tests())?;
    environment.extend(args.configuration.enter()?);
    let sample = |every| programs::sample(&programs, &args.filters, every);
    if args.configuration.is_blind() {
        return blind::run(&sample(args.every.unwrap_or(NonZeroUsize::MIN))?, &environment);
    }
    let mut tests = tests();
    // The tests of endurance print what they have measured.
    tests.args(["--quiet", "--no-fail-fast", "--"]).args(args.minutes.map(|_| "--nocapture")).envs(environment);
    match args.every {
        Some(every) => tests.arg("--exact").args(sample(every)?.into_iter().map(|(_, name)| name)),
        None => tests.args(&args.filters),
    };
    workspace::succeed(&mut tests)
}
