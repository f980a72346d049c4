//! The log: standard error, or the file of the `log_file` setting. Warnings and errors are shown by default.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::sync::OnceLock;

use log::{LevelFilter, Metadata, Record};
use parking_lot::Mutex;
use profiles::LogLevel;

use crate::report::{self, Topic};
use crate::{exit, settings};

static FILE: OnceLock<File> = OnceLock::new();

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("arbvk")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            if record.level() <= log::Level::Warn {
                report::note(Topic::Warning, record.args());
            }
            // One write, so that lines of several processes do not mix.
            let line = format!("arbvk: {}\n", record.args()).into_bytes();
            // There is nowhere left to report a log that cannot be written.
            let _ = FILE.get().map_or_else(|| io::stderr().write_all(&line), |mut file| file.write_all(&line));
        }
    }

    fn flush(&self) {}
}

/// Starts logging, and reports on the settings. Later calls do nothing.
pub fn start() {
    if log::set_logger(&Logger).is_err() {
        return;
    }
    let choices = settings::choices();
    log::set_max_level(match choices.settings.log {
        LogLevel::Off => LevelFilter::Off,
        LogLevel::Error => LevelFilter::Error,
        LogLevel::Warn => LevelFilter::Warn,
        LogLevel::Info => LevelFilter::Info,
        LogLevel::Debug => LevelFilter::Debug,
    });
    if let Some(path) = &choices.settings.log_file {
        match File::options().append(true).create(true).open(path) {
            Ok(file) => drop(FILE.set(file)),
            Err(error) => log::warn!("cannot write the log to {}: {error}", path.display()),
        }
    }
    choices.mistakes.iter().for_each(|mistake| log::warn!("{mistake}"));
    let program = settings::program().first().map_or("", |name| name);
    log::info!("version {}, in {program}", env!("CARGO_PKG_VERSION"));
    report::note(Topic::Program, program);
    for (setting, value, origin) in choices.made() {
        tell(Topic::Setting, format_args!("{} = {value:?} ({origin})", setting.name));
    }
    if report::is_wanted() {
        // SAFETY: the library is never unloaded.
        unsafe { libc::atexit(exit::wrap_up) };
    }
}

/// Puts a line in `--log` and in the report.
pub fn tell(topic: Topic, text: impl Display) {
    log::info!("{text}");
    report::note(topic, text);
}

/// Warns about a subject the first time only, since programs repeat themselves every frame.
pub fn warn_once(subject: &'static str, message: &str) {
    static SEEN: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut seen = SEEN.lock();
    if !seen.contains(&subject) {
        seen.push(subject);
        log::warn!("{subject}: {message}");
    }
}
