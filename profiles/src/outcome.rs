//! What the library tells a launcher that waits for it.
//!
//! An exit status would not do: the process that uses GL may be the child of a script that ignores it, and may end
//! without running its exit handlers. So each process appends records to one file: a letter, some text and a NUL.

use std::collections::HashSet;
use std::io::Write;
use std::{env, fs, io};

/// Names the file that events are appended to.
pub const VARIABLE: &str = "ARBVK_OUTCOME_FILE";

/// Something that happened in a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// It made a context.
    Context,
    /// It drew as many frames as were asked for, and the screenshot is written.
    FramesDrawn,
    /// It caused a GL error, with `fail_on_error` set.
    GlError,
    /// A shader did not compile or link: a number that tells this failure from all others, and the log.
    Refused(u64, &'a str),
    /// It asked for the status of the failure with this number.
    Checked(u64),
}

impl<'a> Event<'a> {
    /// The status to exit with, where this ends a process.
    pub fn status(self) -> u8 {
        if self == Self::FramesDrawn { 0 } else { 3 }
    }

    /// Tells the launcher, if one is waiting.
    pub fn record(self) -> io::Result<()> {
        pass_on(self.to_record().as_bytes())
    }

    fn to_record(self) -> String {
        match self {
            Self::Context => "c\0".into(),
            Self::FramesDrawn => "f\0".into(),
            Self::GlError => "e\0".into(),
            Self::Refused(number, log) => format!("r{number} {}\0", log.replace('\0', "")),
            Self::Checked(number) => format!("k{number}\0"),
        }
    }

    fn parse(record: &'a str) -> Option<Self> {
        Some(match record.split_at_checked(1)? {
            ("c", "") => Self::Context,
            ("f", "") => Self::FramesDrawn,
            ("e", "") => Self::GlError,
            ("r", rest) => {
                rest.split_once(' ').and_then(|(number, log)| Some(Self::Refused(number.parse().ok()?, log)))?
            }
            ("k", number) => Self::Checked(number.parse().ok()?),
            _ => return None,
        })
    }
}

/// Gives whole records to the launcher, if one is waiting.
pub fn pass_on(records: &[u8]) -> io::Result<()> {
    let Some(path) = env::var_os(VARIABLE) else { return Ok(()) };
    fs::File::options().append(true).open(path)?.write_all(records)
}

/// What the events of all processes come to.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// Whether any process used arbvk.
    pub had_context: bool,
    /// Whether any reached its last frame.
    pub frames_drawn: bool,
    /// Whether any caused a GL error.
    pub gl_error: bool,
    /// The logs of the failures whose status was never asked for, each once.
    pub unchecked: Vec<String>,
}

impl Outcome {
    /// Sums up the contents of the file.
    pub fn of(records: &[u8]) -> Self {
        let records = String::from_utf8_lossy(records);
        let (mut outcome, mut refused, mut checked) = (Self::default(), Vec::new(), HashSet::new());
        for event in records.split('\0').filter_map(Event::parse) {
            match event {
                Event::Context => outcome.had_context = true,
                Event::FramesDrawn => outcome.frames_drawn = true,
                Event::GlError => outcome.gl_error = true,
                Event::Refused(number, log) => refused.push((number, log)),
                Event::Checked(number) => _ = checked.insert(number),
            }
        }
        let mut seen = HashSet::new();
        refused.retain(|(number, log)| !checked.contains(number) && seen.insert(*log));
        Self { unchecked: refused.into_iter().map(|(_, log)| log.into()).collect(), ..outcome }
    }
}

#[test]
fn a_failure_stays_unchecked_until_its_own_number_is_checked() {
    use Event::*;
    let events = [Refused(1, "one\0e"), Context, Refused(2, "two\nlines é"), Refused(3, "two\nlines é"), Checked(1)];
    let expected = Outcome { had_context: true, unchecked: vec!["two\nlines é".into()], ..Outcome::default() };
    assert_eq!(Outcome::of(events.map(Event::to_record).concat().as_bytes()), expected);
}
