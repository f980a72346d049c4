//! Developer commands, run as `cargo xtask COMMAND`. Each is one module; `configuration`, `cross`, `gpu`, `jobs`,
//! `packages` and `workspace` serve them.

mod bench;
mod configuration;
mod cross;
mod demo;
mod dist;
mod gpu;
mod jobs;
mod packages;
mod piglit;
mod shaders;
mod test;
mod try_install;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Developer commands. Each installs the Debian packages that it needs, and builds first.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    Test(test::Args),
    Demo(demo::Args),
    Piglit(piglit::Args),
    Bench(bench::Args),
    Shaders(shaders::Args),
    Dist(dist::Args),
    TryInstall(try_install::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Test(args) => test::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Piglit(args) => piglit::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Shaders(args) => shaders::run(args),
        Command::Dist(args) => dist::run(args),
        Command::TryInstall(args) => try_install::run(args),
    };
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
