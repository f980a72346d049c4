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

    /// Builds some packages, and returns the directory that holds them.
    pub fn build(self, crates: &[&str], release: bool) -> Result<PathBuf> {
        let (name, libc) = (self.0, if self == Self::I686 { "i386" } else { "arm64" });
        packages::install(&[&[&format!("gcc-{name}-linux-gnu"), &format!("libc6-dev-{libc}-cross")]])?;
        let target = format!("{name}-unknown-linux-gnu");
        // Build scripts watch RUSTC_BOOTSTRAP, so in one directory this build and the native one would undo each other.
        let directory = workspace::target()?.join("cross");
        let mut cargo = workspace::plain_cargo();
        cargo.args(["build", "--target", &target]).args(release.then_some("--release"));
        cargo.args(crates.iter().flat_map(|name| ["--package", name])).arg("--target-dir").arg(&directory);
        cargo.env(format!("CARGO_TARGET_{}_LINKER", target.to_uppercase().replace('-', "_")), self.tool("gcc"));
        cargo.env(format!("CC_{target}"), self.tool("gcc"));
        if !Path::new(&ask_rustc(&["--print", "target-libdir", "--target", &target])?).exists() {
            let source =
                standard_library(&directory).with_context(|| format!("this needs `rustup target add {target}`"))?;
            cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
        }
        succeed(&mut cargo)?;
        Ok(directory.join(target).join(workspace::profile_directory(release)))
    }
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
