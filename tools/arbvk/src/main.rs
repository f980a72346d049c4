//! The `arbvk` command. Each subcommand is one module, and these serve them:
//!
//! | Module | Owns |
//! |---|---|
//! | `flags` | A flag for each setting |
//! | `supervise` | Waiting for a program, where its outcome is more than its exit status |
//! | `report` | The page about a run |
//! | `installation` | Finding the library, and what it needs |
//! | `vendor_directory` | The files through which programs find the library |
//! | `private_directory` | A safe place for those files |

mod compile;
mod flags;
mod info;
mod installation;
mod private_directory;
mod profile;
mod report;
mod run;
mod supervise;
mod vendor_directory;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

/// Runs legacy OpenGL programs on Vulkan.
#[derive(Parser)]
#[command(name = "arbvk", version)]
enum Command {
    Run(run::Args),
    Info(info::Args),
    Profile(profile::Args),
    Compile(compile::Args),
    /// Prints the completion script for a shell.
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    ManPages {
        directory: PathBuf,
    },
    #[command(hide = true)]
    Probe,
}

fn main() -> ExitCode {
    run(Command::parse()).unwrap_or_else(|error| {
        // As with `| head`, the reader has had all that it wants.
        if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
            eprintln!("arbvk: {error:#}");
        }
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(args) => return run::run(args),
        Command::Info(args) => return info::run(args),
        Command::Profile(args) => return profile::run(args),
        Command::Compile(args) => return compile::run(args),
        Command::Probe => return info::probe::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "arbvk", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
        }
        Command::ManPages { directory } => clap_mangen::generate_to(Command::command(), directory)?,
    }
    Ok(ExitCode::SUCCESS)
}
