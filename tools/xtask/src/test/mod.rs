//! `cargo xtask test`.

mod blind;

use anyhow::Result;

use crate::configuration::Configuration;
use crate::packages::{self, I386, MESA_GL, PROGRAMS, RUNTIME, TESTS, X_SERVER};
use crate::workspace;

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
    #[arg(long)]
    release: bool,
    /// Only tests whose names contain one of these
    filters: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    packages::install(&[RUNTIME, X_SERVER, TESTS, PROGRAMS, I386, MESA_GL, args.configuration.packages()])?;
    workspace::build(args.release)?;
    let tests = || {
        let mut tests = workspace::cargo("test", args.release);
        // The other set-ups change nothing for unit tests.
        if args.llvmpipe || args.configuration.name().is_some() {
            tests.args(["--test", "gl", "--test", "backend"]);
        }
        tests
    };
    let mut environment = Vec::from_iter(args.llvmpipe.then(|| ("ARBVK_TEST_LLVMPIPE", "1".into())));
    environment.extend(args.minutes.map(|minutes| ("ARBVK_TEST_MINUTES", minutes.to_string().into())));
    environment.extend(args.seeds.map(|seeds| ("ARBVK_TEST_SEEDS", seeds.into())));
    if args.configuration.is_blind() {
        let programs = blind::build(tests())?;
        environment.extend(args.configuration.enter()?);
        return blind::run(&programs, &args.filters, &environment);
    }
    // Entering a configuration may replace the system's libraries, which nothing must be linked to.
    workspace::succeed(tests().args(["--quiet", "--no-run"]))?;
    let mut tests = tests();
    tests.args(["--quiet", "--no-fail-fast"]).envs(environment).envs(args.configuration.enter()?);
    // The tests of endurance print what they have measured.
    workspace::succeed(tests.arg("--").args(args.minutes.map(|_| "--nocapture")).args(args.filters))
}
