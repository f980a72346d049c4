//! Where things are in the checkout, and building and running them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The Vulkan loader's older name for its list of drivers, which every version reads.
pub const VULKAN_DRIVERS: &str = "VK_ICD_FILENAMES";

/// Variables to add for a process.
pub type Environment = Vec<(&'static str, OsString)>;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this package is tools/xtask")
}

/// Cargo's target directory.
pub fn target() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("xtask is not in a target directory")?.into())
}

pub fn plain_cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

pub fn cargo(subcommand: &str, release: bool) -> Command {
    let mut command = plain_cargo();
    command.args([subcommand, "--workspace", "--exclude", "xtask"]);
    command.args(release.then_some("--release"));
    command
}

/// Builds the library and every program, and returns the directory that holds them.
pub fn build(release: bool) -> Result<PathBuf> {
    succeed(&mut cargo("build", release))?;
    Ok(target()?.join(profile_directory(release)))
}

/// The directory that the user has named as `--built`, or else a fresh build.
pub fn built_or_build(built: Option<&Path>, release: bool) -> Result<PathBuf> {
    let Some(built) = built else { return build(release) };
    built.canonicalize().with_context(|| format!("cannot find {}", built.display()))
}

pub fn profile_directory(release: bool) -> &'static str {
    if release { "release" } else { "debug" }
}

pub fn is_root() -> bool {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() == 0 }
}

pub fn succeed(command: &mut Command) -> Result<()> {
    output(command.stdin(Stdio::inherit()).stdout(Stdio::inherit())).map(drop)
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let Output { status, stdout, .. } =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(String::from_utf8(stdout)?)
}

/// `program` under the `arbvk run` that was built in `built`.
pub fn on_arbvk(built: &Path, program: &Path) -> Command {
    let mut command = Command::new(built.join("arbvk"));
    command.args(["run", "--"]).arg(program);
    command
}

/// Variables that keep the developer's own profiles and caches out of what is tested or measured.
pub fn private_home() -> Result<[(&'static str, OsString); 3]> {
    Ok(client::private_home(&target()?.join("home"))?.map(|(variable, directory)| (variable, directory.into())))
}

/// The driver to test on: the system's lavapipe, unless the user has chosen another.
pub fn test_driver() -> Result<PathBuf> {
    match env::var_os("VK_DRIVER_FILES").or(env::var_os(VULKAN_DRIVERS)) {
        Some(chosen) => Ok(chosen.into()),
        None => lavapipe_in(Path::new("/usr")),
    }
}

/// The manifest of the lavapipe installed under `prefix`.
pub fn lavapipe_in(prefix: &Path) -> Result<PathBuf> {
    let directory = prefix.join("share/vulkan/icd.d");
    let names = [format!("lvp_icd.{}.json", env::consts::ARCH), "lvp_icd.json".into()];
    let found = names.into_iter().map(|name| directory.join(name)).find(|path| fs::exists(path).unwrap_or(false));
    found.with_context(|| format!("there is no lavapipe in {}: install Mesa's Vulkan drivers", directory.display()))
}
