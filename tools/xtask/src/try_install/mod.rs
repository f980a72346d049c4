//! `cargo xtask try-install`.

mod installed;
mod programs;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use client::Xvfb;

use self::installed::Installed;
use crate::cross::Architecture;
use crate::dist::{self, Packages};
use crate::packages::{self, RUNTIME, X_SERVER};
use crate::test::foreign::{self, Selection};
use crate::workspace::{self, succeed};

/// The emulator is slow, so it gets one test of each of these topics.
const EMULATED_TOPICS: &str = "arrays assembly batching buffers capture fixed_function float_exceptions framebuffers glx \
                               lists pixels programs queries rasterization textures windows";

/// Installs arbvk into a temporary directory by each route, and runs glxgears on it from there, never as root.
///
/// It tries the routes, not the speed, so nothing is optimised.
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_values = ["tarball", "deb", "git"])]
    routes: Vec<Route>,
    /// Package the release build after all
    #[arg(long)]
    release: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Route {
    Tarball,
    /// Unpacked, not installed on the system
    Deb,
    /// `cargo install --git`, of the last commit
    Git,
    /// `cargo install --path`
    Path,
    /// The tarball with the 32-bit library, under 32-bit programs, Wine and some GL tests. Adds the i386 architecture to the system
    I686,
    /// The tarball for 64-bit Arm, under QEMU, with some GL tests. Adds the arm64 architecture to the system
    Aarch64,
}

impl Route {
    /// That of the programs which it runs.
    fn architecture(self) -> Architecture {
        match self {
            Self::I686 => Architecture::I686,
            Self::Aarch64 => Architecture::AARCH64,
            _ => Architecture::NATIVE,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let i686 = args.routes.contains(&Route::I686);
    let aarch64 = args.routes.contains(&Route::Aarch64);
    ensure!(!aarch64 || args.routes.len() == 1, "aarch64 has packages of its own, and must be tried alone");
    packages::install(&[RUNTIME, X_SERVER, &["mesa-utils"]])?;
    let is_packaged = args.routes.iter().any(|route| !matches!(route, Route::Git | Route::Path));
    let packages = is_packaged.then(|| dist::make(dist::Args { i686, aarch64, debug: !args.release })).transpose()?;
    let server = Xvfb::start()?;
    for route in args.routes {
        let installed = Installed::new(route.architecture(), &server)?;
        install(route, packages.as_ref(), &installed.prefix)?;
        try_out(route, &installed).with_context(|| format!("the route {route:?} is broken"))?;
        println!("{route:?}: all runs on arbvk");
    }
    Ok(())
}

fn try_out(route: Route, installed: &Installed) -> Result<()> {
    let run_tests = |topics: &str, per_topic| {
        let filters = topics.split_whitespace().map(|topic| format!("{topic}::")).collect();
        foreign::run(installed.architecture, &installed.prefix, &Selection { filters, per_topic }, Vec::new())
    };
    if installed.architecture != Architecture::NATIVE {
        installed.architecture.install(&[RUNTIME, &["mesa-utils-bin"]])?;
    }
    programs::run_glxgears(installed)?;
    match route {
        Route::I686 => {
            programs::run_on_linux(installed)?;
            programs::run_in_wine(installed)?;
            run_tests("", 2)
        }
        Route::Aarch64 => run_tests(EMULATED_TOPICS, 1),
        _ => Ok(()),
    }
}

fn install(route: Route, packages: Option<&Packages>, prefix: &Path) -> Result<()> {
    match (route, packages) {
        (Route::Tarball | Route::I686 | Route::Aarch64, Some(Packages { tarball, .. })) => {
            succeed(Command::new("tar").args(["--strip-components=1", "-xf"]).arg(tarball).current_dir(prefix))
        }
        (Route::Deb, Some(Packages { deb, .. })) => {
            succeed(Command::new("dpkg-deb").arg("--extract").arg(deb).arg("..").current_dir(prefix))
        }
        (Route::Git, _) => {
            let mut url = OsString::from("file://");
            url.push(workspace::root());
            cargo_install(["--git".into(), url, "arbvk".into()], prefix)
        }
        _ => cargo_install(["--path".into(), workspace::root().join("tools/arbvk").into()], prefix),
    }
}

/// Builds without optimisation, which takes a fraction of the time, in a directory that is gone afterwards.
fn cargo_install(source: impl IntoIterator<Item = OsString>, prefix: &Path) -> Result<()> {
    let build = tempfile::tempdir_in(workspace::target()?)?;
    let mut cargo = workspace::plain_cargo();
    cargo.args(["install", "--quiet", "--locked", "--root"]).arg(prefix).arg("--target-dir").arg(build.path());
    succeed(cargo.args(source).env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").env("CARGO_PROFILE_RELEASE_LTO", "off"))
}
