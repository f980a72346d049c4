//! A temporary installation, and a user to run it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use client::Xvfb;
use tempfile::TempDir;

use crate::cross::Architecture;
use crate::packages;
use crate::workspace::{self, VULKAN_DRIVERS};

const NOBODY: u32 = 65534;

pub struct Installed {
    /// That of the programs to be run.
    pub architecture: Architecture,
    pub prefix: PathBuf,
    pub home: PathBuf,
    display: String,
    runtime: TempDir,
    _scratch: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Everything,
    /// No network, no checkout and nothing that was built in it. This takes root or user namespaces.
    Installation,
}

impl Installed {
    /// Its prefix is still empty.
    pub fn new(architecture: Architecture, server: &Xvfb) -> Result<Self> {
        let (scratch, runtime) = (tempfile::Builder::new().prefix("arbvk install ").tempdir()?, tempfile::tempdir()?);
        let (prefix, home) = (scratch.path().join("usr"), scratch.path().join("home"));
        for directory in [scratch.path(), &prefix, &home] {
            fs::create_dir_all(directory)?;
            fs::set_permissions(directory, Permissions::from_mode(0o755))?;
        }
        if workspace::is_root() {
            [&home, runtime.path()].iter().try_for_each(|directory| chown(directory, Some(NOBODY), Some(NOBODY)))?;
        }
        Ok(Self { architecture, prefix, home, display: server.display.clone(), runtime, _scratch: scratch })
    }

    /// A command that runs its arguments in the home directory, never as root, with nothing of this environment.
    pub fn as_user(&self, reach: Reach) -> Result<Command> {
        let mut command = Command::new("env");
        if reach == Reach::Installation {
            packages::install(&[&["bubblewrap"]])?;
            command.args(["bwrap", "--unshare-net", "--dev-bind", "/", "/"]);
            command.arg("--tmpfs").arg(workspace::target()?).arg("--tmpfs").arg(workspace::root());
        }
        if workspace::is_root() {
            command.arg("unshare").args([format!("--setuid={NOBODY}"), format!("--setgid={NOBODY}")]);
        }
        command.current_dir(&self.home).env_clear().env("HOME", &self.home).env("XDG_RUNTIME_DIR", self.runtime.path());
        command.env(VULKAN_DRIVERS, self.architecture.test_driver()?);
        command.envs([("PATH", "/usr/bin:/bin"), ("DISPLAY", &self.display)]);
        Ok(command)
    }

    /// As [`Self::as_user`], under the installed `arbvk run`.
    pub fn on_arbvk(&self, reach: Reach, flags: &[&str]) -> Result<Command> {
        // QEMU runs one program, and so must be named for the child too.
        let emulator = self.architecture.emulator();
        let mut command = self.as_user(reach)?;
        command.args(emulator).arg(self.prefix.join("bin/arbvk")).arg("run").args(flags).arg("--").args(emulator);
        Ok(command)
    }
}
