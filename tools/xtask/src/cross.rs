//! Building for another processor than this machine's.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::packages;
use crate::workspace::{self, output, succeed};

/// Its name is Rust's, as in [`ARCH`].
#[derive(Clone, Copy, PartialEq)]
pub struct Architecture(pub &'static str);

impl Architecture {
    pub const NATIVE: Self = Self(ARCH);
    pub const I686: Self = Self("i686");
    pub const AARCH64: Self = Self("aarch64");

    /// Where Debian keeps its libraries, under `lib`.
    pub fn directory(self) -> String {
        format!("{}-linux-gnu", if self == Self::I686 { "i386" } else { self.0 })
    }

    /// One of binutils, or the C compiler.
    pub fn tool(self, name: &str) -> String {
        if self == Self::NATIVE { name.into() } else { format!("{}-linux-gnu-{name}", self.0) }
    }

    /// What must stand before each of its programs on a command line.
    pub fn emulator(self) -> Option<&'static str> {
        (self == Self::AARCH64 && self != Self::NATIVE).then_some("qemu-aarch64-static")
    }

    /// Its twin of the driver to test on.
    pub fn test_driver(self) -> Result<String> {
        Ok(workspace::test_driver()?.display().to_string().replace(ARCH, self.0))
    }

    /// Its name in Debian's packages.
    fn debian_name(self) -> &'static str {
        if self == Self::I686 { "i386" } else { "arm64" }
    }

    /// Installs its builds of some libraries, which adds it to the system's architectures, and its emulator.
    pub fn install(self, groups: &[&[&str]]) -> Result<()> {
        let names = groups.concat().into_iter().map(|name| format!("{name}:{}", self.debian_name()));
        let names: Vec<_> = names.chain(self.emulator().map(|_| "qemu-user-static".into())).collect();
        packages::install(&[&Vec::from_iter(names.iter().map(String::as_str))])
    }

    /// Builds some packages, and returns the directory that holds them.
    pub fn build(self, crates: &[&str], release: bool) -> Result<PathBuf> {
        succeed(self.cargo("build", release)?.args(crates.iter().flat_map(|name| ["--package", name])))?;
        Ok(build_directory()?.join(self.target()).join(workspace::profile_directory(release)))
    }

    fn target(self) -> String {
        format!("{}-unknown-linux-gnu", self.0)
    }

    pub fn cargo(self, subcommand: &str, release: bool) -> Result<Command> {
        let (name, libc) = (self.0, self.debian_name());
        packages::install(&[&[&format!("gcc-{name}-linux-gnu"), &format!("libc6-dev-{libc}-cross")]])?;
        let (target, directory) = (self.target(), build_directory()?);
        let mut cargo = workspace::plain_cargo();
        cargo.args([subcommand, "--target", &target]).args(release.then_some("--release"));
        cargo.arg("--target-dir").arg(&directory);
        cargo.env(format!("CARGO_TARGET_{}_LINKER", target.to_uppercase().replace('-', "_")), self.tool("gcc"));
        cargo.env(format!("CC_{target}"), self.tool("gcc"));
        if !Path::new(&ask_rustc(&["--print", "target-libdir", "--target", &target])?).exists() {
            let source =
                standard_library(&directory).with_context(|| format!("this needs `rustup target add {target}`"))?;
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
        }
        Ok(cargo)
    }
}

/// Build scripts watch RUSTC_BOOTSTRAP, so in one directory these builds and the native one would undo each other.
pub fn build_directory() -> Result<PathBuf> {
    Ok(workspace::target()?.join("cross"))
}

fn ask_rustc(arguments: &[&str]) -> Result<String> {
    Ok(output(Command::new("rustc").args(arguments))?.trim().into())
}

/// The source of Rust's standard library: the toolchain's own, or else conda-forge's copy under `scratch`.
fn standard_library(scratch: &Path) -> Result<PathBuf> {
    let prefix = scratch.join("rust-src");
    let within = |root: &Path| root.join("lib/rustlib/src/rust/library");
    let own = within(ask_rustc(&["--print", "sysroot"])?.as_ref());
    if !own.exists() && !within(&prefix).exists() {
        let version = ask_rustc(&["--version"])?;
        packages::install_from_conda(
            &format!("rust-src={}", version.split(' ').nth(1).unwrap_or_default()),
            &prefix,
            false,
        )?;
    }
    Ok(if own.exists() { own } else { within(&prefix) })
}
