//! Unpacks Mesa 26, its drm-shim and the current validation layer from Debian 13, without installing them on the system.

use std::env::consts::ARCH;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{self, output, succeed};

const RELEASE: &str = "trixie";
const PACKAGES: [&str; 6] =
    ["mesa-drm-shim", "mesa-vulkan-drivers", "libegl-mesa0", "libglx-mesa0", "libvulkan1", "vulkan-validationlayers"];
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub const SHIM_GAPS: &str = "libarbvk_shim_gaps.so";

/// The `/usr` of the packages, and of all that they depend on.
pub fn drivers() -> Result<PathBuf> {
    let tree = workspace::target()?.join("gpu-drivers");
    // Commands for several GPUs may start together.
    let lock = File::create(tree.with_extension("lock"))?;
    lock.lock()?;
    if !tree.exists() {
        unpack(&tree)?;
    }
    let prefix = tree.join("usr");
    add_shim_gaps(&libraries_in(&prefix))?;
    Ok(prefix)
}

pub fn libraries_in(prefix: &Path) -> PathBuf {
    prefix.join(format!("lib/{ARCH}-linux-gnu"))
}

fn unpack(tree: &Path) -> Result<()> {
    eprintln!("Unpacking GPU drivers from Debian {RELEASE} in {}", tree.display());
    let (mirror, work) = (debian_mirror()?, tempfile::tempdir_in(workspace::target()?)?);
    let at = |name: &str| work.path().join(name);
    let source = |suite| format!("deb [signed-by={KEYRING}] {mirror} {RELEASE}{suite} main\n");
    fs::write(at("sources.list"), source("") + &source("-backports"))?;
    // To this apt, nothing is installed.
    fs::write(at("status"), "")?;
    ["lists/partial", "archives/partial", "none"].into_iter().try_for_each(|name| fs::create_dir_all(at(name)))?;
    let apt = || {
        let mut apt = Command::new("apt-get");
        let places = [
            ("Etc::SourceList", "sources.list"),
            ("Etc::SourceParts", "none"),
            ("State::Lists", "lists"),
            ("State::Status", "status"),
            ("Cache", ""),
        ];
        apt.args(places.map(|(option, name)| format!("-oDir::{option}={}", at(name).display())));
        // Its own user, which root's apt downloads as, cannot write here.
        apt.args(["-qq", "-oAPT::Sandbox::User=root", "-oDebug::NoLocking=1"]);
        apt
    };
    succeed(apt().args(["update", "--error-on=any"]))?;
    let download = ["install", "--yes", "--download-only", "--no-install-recommends", "--target-release"];
    succeed(apt().args(download).arg(format!("{RELEASE}-backports")).args(PACKAGES))?;
    for entry in fs::read_dir(at("archives"))? {
        let package = entry?.path();
        if package.extension() == Some("deb".as_ref()) {
            succeed(Command::new("dpkg-deb").arg("--extract").arg(package).arg(at("tree")))?;
        }
    }
    Ok(fs::rename(at("tree"), tree)?)
}

/// Where this machine gets Debian from.
fn debian_mirror() -> Result<String> {
    let mut apt = Command::new("apt-get");
    apt.args(["indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)", "Component: main"]);
    let sources = output(&mut apt).unwrap_or_default();
    let mirror =
        mirror_among(&sources).context("--gpu needs Debian 12 or 13, with a Debian mirror in apt's sources")?;
    Ok(mirror.into())
}

/// Other publishers name their suites after Debian's releases too, but have no suite of updates.
fn mirror_among(sources: &str) -> Option<&str> {
    let suites = ["bookworm-updates", "trixie-updates", "stable-updates", "oldstable-updates", "bookworm", "trixie"];
    suites.into_iter().find_map(|suite| sources.lines().find_map(|line| line.strip_prefix(suite)?.strip_prefix(' ')))
}

/// Builds `tools/shim-gaps`, and puts it among the drivers' libraries.
fn add_shim_gaps(libraries: &Path) -> Result<()> {
    succeed(workspace::plain_cargo().args(["build", "--quiet", "--package", "arbvk-shim-gaps"]))?;
    let (built, place) = (fs::read(workspace::target()?.join("debug").join(SHIM_GAPS))?, libraries.join(SHIM_GAPS));
    if fs::read(&place).ok().as_ref() != Some(&built) {
        // By renaming, since another command may be running on the old one.
        fs::write(place.with_extension("new"), built)?;
        fs::rename(place.with_extension("new"), place)?;
    }
    Ok(())
}

#[test]
fn the_mirror_is_debians_own() {
    let sources = "bookworm file:/vendor/\nbookworm-security file:/security/\nbookworm-updates file:/debian/\n";
    assert_eq!(mirror_among(sources), Some("file:/debian/"));
    assert_eq!(mirror_among("noble file:/other/\n"), None);
}
