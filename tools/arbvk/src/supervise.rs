//! Waits for a program whose outcome is more than its own exit status.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::SystemTime;

use anyhow::{Context, Result};
use profiles::Settings;
use profiles::outcome::{self, Event, Outcome};
use tempfile::NamedTempFile;

use crate::private_directory::PrivateDirectory;
use crate::report::Report;

pub fn is_needed(settings: &Settings) -> bool {
    is_test(settings) || settings.report.is_some()
}

fn is_test(settings: &Settings) -> bool {
    settings.fail_on_error || settings.last_frame().is_some()
}

pub struct Supervisor {
    /// The file in which the program's processes record their events.
    events: NamedTempFile,
    report: Option<File>,
    /// When an earlier run wrote the screenshot.
    old_screenshot: Option<SystemTime>,
}

fn time_of_screenshot(settings: &Settings) -> Option<SystemTime> {
    fs::metadata(settings.screenshot.as_ref()?).ok()?.modified().ok()
}

/// Has the launcher outlive a program that the user ends, so that it can still report.
fn pass_signals_to(child: u32) {
    static CHILD: AtomicI32 = AtomicI32::new(0);
    extern "C" fn pass_on(signal: libc::c_int, info: &libc::siginfo_t, _: *mut libc::c_void) {
        // A terminal sends its signals to the program too.
        if info.si_code <= 0 {
            // SAFETY: it is safe in a handler.
            unsafe { libc::kill(CHILD.load(Relaxed), signal) };
        }
    }
    CHILD.store(child as i32, Relaxed);
    // SAFETY: zeros are a valid action, and the handler has the signature that the flag asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (pass_on as *const () as usize, libc::SA_SIGINFO | libc::SA_RESTART);
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

impl Supervisor {
    pub fn new(settings: &Settings) -> Result<Self> {
        let create =
            |path: &std::path::Path| File::create(path).with_context(|| format!("cannot write to {}", path.display()));
        let report = settings.report.as_deref().map(create).transpose()?;
        let events = PrivateDirectory::first_that_takes(|parent| {
            // A child may have become another user. So anyone may write who knows the name, which nobody can list or guess.
            let mut file =
                tempfile::Builder::new().rand_bytes(32).tempfile_in(parent.child("events", 0o711)?.path())?;
            file.as_file().set_permissions(Permissions::from_mode(0o622))?;
            // An empty record, to find a full disk now.
            file.write_all(&[0])?;
            Ok(file)
        })?;
        Ok(Self { events, report, old_screenshot: time_of_screenshot(settings) })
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
        let mut child = command.env(outcome::VARIABLE, self.events.path()).spawn()?;
        if self.report.is_some() {
            pass_signals_to(child.id());
        }
        child.wait()
    }

    /// The status for the launcher to exit with. Prints the reason, unless it is the program's own.
    pub fn judge(self, command: &[String], status: ExitStatus, settings: &Settings) -> Result<u8> {
        let records = fs::read(self.events.path())?;
        // This launcher may be running under another.
        outcome::pass_on(&records)?;
        let outcome = Outcome::of(&records);
        let own = status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8;
        if let Some(mut file) = self.report {
            let page = Report { command, status, outcome: &outcome }.to_string();
            // A launcher under this one may have written its own.
            let _ = file.set_len(0);
            file.write_all(page.as_bytes()).context("cannot write the report")?;
        }
        if let Some(path) = &settings.screenshot
            && outcome.frames_drawn
            && time_of_screenshot(settings) == self.old_screenshot
        {
            eprintln!("arbvk: {} is not new. If the program ran in a container, share that directory.", path.display());
        }
        for refusal in &outcome.unchecked {
            eprintln!("arbvk: the program never asked for the status of this failure: {}", refusal.trim_end());
        }
        if outcome.gl_error {
            eprintln!("arbvk: the program caused a GL error");
        }
        if outcome.gl_error || !outcome.unchecked.is_empty() {
            return Ok(Event::GlError.status());
        }
        if outcome.picture_differs {
            return Ok(Event::PictureDiffers.status());
        }
        if let Some(frame) = settings.last_frame().filter(|_| !outcome.frames_drawn) {
            eprintln!("arbvk: the program ended ({status}) before frame {frame} was done");
            return Ok(own.max(1));
        }
        if is_test(settings) && !outcome.had_context {
            eprintln!(
                "arbvk: the program ended ({status}), and no process made a context on arbvk, so nothing was checked. \
                 One that clears its environment gets the system's OpenGL."
            );
            return Ok(own.max(1));
        }
        Ok(own)
    }
}
