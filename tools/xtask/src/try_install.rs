//! `cargo xtask try-install`.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use client::{Picture, Xvfb};

use crate::cross::Architecture;
use crate::dist::{self, Packages};
use crate::packages::{self, ARM64_GL, I386_GL, RUNTIME, X_SERVER};
use crate::workspace::{self, VULKAN_DRIVERS, output, succeed};

const NOBODY: u32 = 65534;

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
    /// The tarball with the 32-bit library, under a 32-bit glxgears and an old caller. Adds the i386 architecture to the system
    I686,
    /// The tarball for 64-bit Arm, under QEMU. Adds the arm64 architecture to the system
    Aarch64,
}

pub fn run(args: Args) -> Result<()> {
    let [i686, aarch64] = [Route::I686, Route::Aarch64].map(|route| args.routes.contains(&route));
    ensure!(!aarch64 || args.routes.len() == 1, "aarch64 has packages of its own, and must be tried alone");
    let i386 = if i686 { [I386_GL, &["libegl-dev", "libgl-dev"]].concat() } else { Vec::new() };
    packages::install(&[RUNTIME, X_SERVER, &["mesa-utils"], &i386, if aarch64 { ARM64_GL } else { &[] }])?;
    let is_packaged = args.routes.iter().any(|route| !matches!(route, Route::Git | Route::Path));
    let packages = is_packaged.then(|| dist::make(dist::Args { i686, aarch64, debug: !args.release })).transpose()?;
    let server = Xvfb::start()?;
    for route in args.routes {
        let scratch = tempfile::Builder::new().prefix("arbvk install ").tempdir()?;
        let (prefix, home) = (scratch.path().join("usr"), scratch.path().join("home"));
        for (directory, mode) in [(scratch.path(), 0o755), (&prefix, 0o755), (&home, 0o777)] {
            fs::create_dir_all(directory)?;
            fs::set_permissions(directory, Permissions::from_mode(mode))?;
        }
        install(route, packages.as_ref(), &prefix)?;
        run_glxgears(route, &prefix, &home, &server).with_context(|| format!("the route {route:?} is broken"))?;
        println!("{route:?}: glxgears runs on arbvk");
        if route == Route::I686 {
            run_old_caller(&prefix, &home).context("a caller that keeps the stack aligned to 4 bytes fails")?;
            println!("{route:?}: so does a caller that keeps the stack aligned to 4 bytes");
        }
    }
    Ok(())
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

/// What a program prints under the installed `arbvk run`, with nothing of this environment.
fn run_installed(
    route: Route,
    [prefix, home]: [&Path; 2],
    display: &str,
    flags: &[&str],
    program: &[&str],
) -> Result<String> {
    let driver = workspace::test_driver()?.display().to_string().replace(Architecture::NATIVE.0, architecture(route).0);
    // QEMU runs one program, and so must be named for the child too.
    let emulator = (route == Route::Aarch64).then_some("qemu-aarch64-static");
    let runtime = tempfile::tempdir()?;
    let mut command = Command::new(emulator.unwrap_or("env"));
    command
        .arg(prefix.join("bin/arbvk"))
        .args(["run", "--fail-on-error"])
        .args(flags)
        .arg("--")
        .args(emulator)
        .args(program);
    command.current_dir(home).env_clear().env("HOME", home).env("XDG_RUNTIME_DIR", runtime.path());
    command.envs([("PATH", "/usr/bin:/bin"), ("DISPLAY", display), (VULKAN_DRIVERS, &driver)]);
    if workspace::is_root() {
        chown(&runtime, Some(NOBODY), Some(NOBODY))?;
        command.uid(NOBODY).gid(NOBODY);
    }
    output(&mut command)
}

fn architecture(route: Route) -> Architecture {
    match route {
        Route::I686 => Architecture::I686,
        Route::Aarch64 => Architecture::AARCH64,
        _ => Architecture::NATIVE,
    }
}

fn run_old_caller(prefix: &Path, home: &Path) -> Result<()> {
    let mut compiler = Command::new(Architecture::I686.tool("gcc"));
    compiler.args(["-mpreferred-stack-boundary=2", "-fno-omit-frame-pointer", "-idirafter", "/usr/include", "-o"]);
    compiler.arg(home.join("old-caller")).arg(workspace::root().join("tools/xtask/src/old_caller.c"));
    succeed(compiler.args([
        "-L/usr/lib/i386-linux-gnu",
        "-Wl,-rpath-link,/usr/lib/i386-linux-gnu",
        "-l:libEGL.so.1",
        "-l:libGL.so.1",
    ]))?;
    run_installed(Route::I686, [prefix, home], "", &[], &["./old-caller"]).map(drop)
}

fn run_glxgears(route: Route, prefix: &Path, home: &Path, server: &Xvfb) -> Result<()> {
    let glxgears = format!("/usr/bin/glxgears.{}", architecture(route).directory());
    let flags = ["--frames=3", "--screenshot=gears.png"];
    let printed = run_installed(route, [prefix, home], &server.display, &flags, &[&glxgears, "-info"])?;
    ensure!(printed.lines().any(|line| line.starts_with("GL_RENDERER") && line.contains("arbvk")), "not on arbvk");
    let Picture { pixels, .. } = Picture::load(&home.join("gears.png"))?;
    let has_gear = |channel: usize| pixels.iter().filter(|pixel| pixel[channel] > 128).count() > pixels.len() / 100;
    ensure!((0..3).all(has_gear), "the picture lacks the red, green or blue gear");
    Ok(())
}
