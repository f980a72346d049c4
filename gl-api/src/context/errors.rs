//! Reports errors: to `glGetError`, to debug output and to the log.

use std::backtrace::Backtrace;

use profiles::outcome::Event;
use rustc_hash::FxHashSet;

use super::debug::{Debug, Kind, Message, Severity, Source};
use crate::error::{Code, Error};
use crate::names::Named;
use crate::report::{self, Topic};
use crate::settings::{self, Settings};
use crate::{exit, frames};

#[derive(Default)]
pub struct Errors {
    first: Option<Code>,
    pub debug: Debug,
    /// Programs repeat their errors every frame.
    logged: FxHashSet<(&'static str, u32)>,
}

/// The backtrace, from where it leaves this library if the library has its symbols.
fn callers() -> String {
    let trace = Backtrace::force_capture().to_string();
    let lines = Vec::from_iter(trace.lines());
    let ours = lines
        .iter()
        .rposition(|line| line.contains(concat!(env!("CARGO_CRATE_NAME"), "::")))
        .map_or(0, |last| last + 1);
    let theirs = lines[ours..].iter().skip_while(|line| line.trim_start().starts_with("at "));
    Vec::from_iter(theirs.copied()).join("\n")
}

impl Errors {
    #[cold]
    pub fn raise(&mut self, command: &'static str, error: Error) {
        self.first.get_or_insert(error.code);
        let (id, text) = (error.code as u32, || {
            format!("{} in {command}: {error}", Named::of_enum(error.code as u32).map_or("", |code| code.name))
        });
        if report::is_wanted() {
            report::note(Topic::GlError, text());
        }
        let Settings { fail_on_error, allow_errors, .. } = settings::get();
        if *fail_on_error && !allow_errors.iter().any(|allowed| settings::stands_for(allowed, command)) {
            log::error!("{}\nIt was in frame {}, and was called from:\n{}", text(), frames::shown() + 1, callers());
            exit::because(Event::GlError);
        }
        let level = if self.logged.insert((command, id)) { log::Level::Info } else { log::Level::Debug };
        log::log!(level, "{}", text());
        if self.debug.enabled {
            self.debug.send(Message {
                source: Source::Api,
                kind: Kind::Error,
                id,
                severity: Severity::High,
                text: text().into(),
            });
        }
    }

    pub fn take(&mut self) -> Option<Code> {
        self.first.take()
    }
}
