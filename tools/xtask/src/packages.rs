//! The system packages that the commands need, by their Debian names.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::workspace::{is_root, succeed};

/// What any program needs to run on arbvk, with lavapipe for a machine that has no GPU.
pub const RUNTIME: &[&str] = &["libvulkan1", "mesa-vulkan-drivers", "libgl1", "libegl1", "libx11-6", "libx11-xcb1"];
pub const X_SERVER: &[&str] = &["xvfb"];
pub const TEST_TOOLS: &[&str] = &["spirv-tools", "weston", "xwayland"];
/// What the tests load into their own process.
pub const TEST_LIBRARIES: &[&str] = &["vulkan-validationlayers", "libwayland-client0", "libwayland-egl1"];
/// The real programs that the tests run.
pub const PROGRAMS: &[&str] = &["mesa-utils", "xscreensaver-gl-extra", "glmark2-x11", "bubblewrap"];
/// The dynamic linker for the test of 32-bit programs.
pub const I386: &[&str] = if cfg!(target_arch = "x86_64") { &["libc6-i386"] } else { &[] };
pub const PIGLIT: &[&str] = &["piglit"];
pub const MESA_GL: &[&str] = &["libgl1-mesa-dri", "libglx-mesa0", "libegl-mesa0"];

/// Installs whichever of `groups` are missing. Without Debian's tools it can only name them.
pub fn install(groups: &[&[&str]]) -> Result<()> {
    let wanted = groups.concat();
    let mut query = Command::new("dpkg-query");
    query
        .args(["--show", "--showformat=${db:Status-Status} ${Package} ${Package}:${Architecture}\\n"])
        .args(&wanted)
        .stderr(Stdio::null());
    let Ok(known) = query.output() else {
        eprintln!("This needs your distribution's equivalents of these Debian packages: {}", wanted.join(" "));
        return Ok(());
    };
    let known = String::from_utf8_lossy(&known.stdout);
    let installed = known.lines().filter_map(|line| line.strip_prefix("installed ")).flat_map(str::split_whitespace);
    let installed: Vec<_> = installed.collect();
    let missing: Vec<_> = wanted.into_iter().filter(|package| !installed.contains(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing {}", missing.join(" "));
    for architecture in BTreeSet::from_iter(missing.iter().filter_map(|package| package.split(':').nth(1))) {
        succeed(as_root("dpkg").args(["--add-architecture", architecture]))?;
    }
    // A broken third-party source fails the update, and need not fail the installation.
    let _ = succeed(as_root("apt-get").args(["-qq", "update"]));
    succeed(as_root("apt-get").args(["-qq", "install", "--yes", "--no-install-recommends"]).args(&missing))
        .with_context(|| format!("install these packages, then try again: {}", missing.join(" ")))
}

/// Installs a package of conda-forge's under `prefix`, with micromamba.
pub fn install_from_conda(package: &str, prefix: &Path, with_dependencies: bool) -> Result<()> {
    eprintln!("Installing {package} in {}", prefix.display());
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix);
    succeed(create.args((!with_dependencies).then_some("--no-deps")).arg(package))
}

fn as_root(program: &str) -> Command {
    let mut command = Command::new(if is_root() { "env" } else { "sudo" });
    command.args((!is_root()).then_some("env")).args(["DEBIAN_FRONTEND=noninteractive", program]);
    command
}
