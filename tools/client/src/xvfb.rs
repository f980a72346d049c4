use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

/// A private X server, stopped when dropped.
pub struct Xvfb {
    server: Child,
    /// The value for `DISPLAY`.
    pub display: String,
}

impl Xvfb {
    /// Starts a 24-bit server.
    pub fn start() -> Result<Self> {
        Self::with_arguments(&["-screen", "0", "1280x1024x24"])
    }

    pub fn with_arguments(arguments: &[&str]) -> Result<Self> {
        Self::of_kind("Xvfb", arguments, &[])
    }

    /// Starts another X server in its place, with these variables.
    pub fn of_kind(program: &str, arguments: &[&str], environment: &[(&str, &OsStr)]) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).args(arguments);
        // The server has a GL of its own, which must not follow the variables that select ours.
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).envs(environment.iter().copied());
        let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let server = server.with_context(|| format!("cannot start {program}"))?;
        let mut xvfb = Self { server, display: ":".to_owned() };
        BufReader::new(xvfb.server.stdout.as_mut().expect("piped above")).read_line(&mut xvfb.display)?;
        ensure!(xvfb.display.pop() == Some('\n'), "{program} stopped before it had a display");
        Ok(xvfb)
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // SAFETY: the process is our child and has not been waited for. Unlike SIGKILL, this lets it remove its socket.
        unsafe { libc::kill(self.server.id() as libc::pid_t, libc::SIGTERM) };
        let _ = self.server.wait();
    }
}
