//! Waits for a program whose outcome is more than its own exit status.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use anyhow::Result;
use profiles::Settings;
use profiles::outcome::{self, Event, Outcome};
use tempfile::NamedTempFile;

use crate::private_directory::PrivateDirectory;

pub fn is_needed(settings: &Settings) -> bool {
    settings.fail_on_error || settings.last_frame().is_some()
}

/// The file in which the program's processes record their events.
pub struct Supervisor(NamedTempFile);

impl Supervisor {
    pub fn new() -> Result<Self> {
        PrivateDirectory::first_that_takes(|parent| {
            // A child may have become another user. So anyone may write who knows the name, which nobody can list or guess.
            let mut file =
                tempfile::Builder::new().rand_bytes(32).tempfile_in(parent.child("events", 0o711)?.path())?;
            file.as_file().set_permissions(Permissions::from_mode(0o622))?;
            // An empty record, to find a full disk now.
            file.write_all(&[0])?;
            Ok(Self(file))
        })
    }

    /// Runs `command` to its end.
    pub fn wait(&self, command: &mut Command) -> io::Result<ExitStatus> {
        // SAFETY: the closure makes one system call, which is safe after a fork.
        unsafe {
            command.pre_exec(|| {
                // Ending the launcher ends the program, as it does when they are one process.
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
                Ok(())
            })
        };
        command.env(outcome::VARIABLE, self.0.path()).status()
    }

    /// The status for the launcher to exit with. Prints the reason, unless it is the program's own.
    pub fn judge(self, status: ExitStatus, settings: &Settings) -> Result<u8> {
        let records = fs::read(self.0.path())?;
        // This launcher may be running under another.
        outcome::pass_on(&records)?;
        let outcome = Outcome::of(&records);
        let own = status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8;
        for refusal in &outcome.unchecked {
            eprintln!("arbvk: the program never asked for the status of this failure: {}", refusal.trim_end());
        }
        if outcome.gl_error {
            eprintln!("arbvk: the program caused a GL error");
        }
        if outcome.gl_error || !outcome.unchecked.is_empty() {
            return Ok(Event::GlError.status());
        }
        if let Some(frame) = settings.last_frame().filter(|_| !outcome.frames_drawn) {
            eprintln!("arbvk: the program ended ({status}) before frame {frame} was done");
            return Ok(own.max(1));
        }
        if !outcome.had_context {
            eprintln!(
                "arbvk: the program ended ({status}), and no process made a context on arbvk, so nothing was checked. \
                 One that clears its environment gets the system's OpenGL."
            );
            return Ok(own.max(1));
        }
        Ok(own)
    }
}
