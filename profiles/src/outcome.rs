//! What the library tells a launcher that waits for it.
//!
//! An exit status would not do: the process that uses GL may be the child of a script that ignores it, and may end
//! without running its exit handlers. So each process appends records to one file: a letter, some text and a NUL.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::{env, fs, io};

/// Names the file that events are appended to.
pub const VARIABLE: &str = "ARBVK_OUTCOME_FILE";

/// What a fact for the report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// The name of a process that used arbvk.
    Program,
    /// The device and its driver.
    Device,
    /// A setting that is not the default.
    Setting,
    /// A context that was given, or a request that was refused.
    Context,
    /// A version or an extension whose commands or enums were used.
    Used,
    /// A warning or an error of arbvk's own.
    Warning,
    /// A GL error.
    GlError,
    /// A shader that failed, with its log.
    Shader,
    /// A slow path. Its amount is microseconds.
    Slow,
    /// The microseconds for which slow paths were watched.
    Time,
}

impl Topic {
    const ALL: [Self; 10] = {
        use Topic::*;
        [Program, Device, Setting, Context, Used, Warning, GlError, Shader, Slow, Time]
    };
}

/// Something that happened in a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// It made a context.
    Context,
    /// It drew as many frames as were asked for, and the screenshot is written.
    FramesDrawn,
    /// Its last frame differs from the expected picture.
    PictureDiffers,
    /// It caused a GL error, with `fail_on_error` set.
    GlError,
    /// A shader did not compile or link: a number that tells this failure from all others, and the log.
    Refused(u64, &'a str),
    /// It asked for the status of the failure with this number.
    Checked(u64),
    /// Something for the report, with how often or for how long it has been so since it was last told.
    Fact(Topic, u64, &'a str),
}

impl<'a> Event<'a> {
    /// The status to exit with, where this ends a process.
    pub fn status(self) -> u8 {
        match self {
            Self::FramesDrawn => 0,
            Self::PictureDiffers => 4,
            _ => 3,
        }
    }

    /// Tells the launcher, if one is waiting.
    pub fn record(self) -> io::Result<()> {
        pass_on(self.to_record().as_bytes())
    }

    fn to_record(self) -> String {
        match self {
            Self::Context => "c\0".into(),
            Self::FramesDrawn => "f\0".into(),
            Self::PictureDiffers => "d\0".into(),
            Self::Fact(topic, amount, text) => format!("t{} {amount} {}\0", topic as u8, text.replace('\0', "")),
            Self::GlError => "e\0".into(),
            Self::Refused(number, log) => format!("r{number} {}\0", log.replace('\0', "")),
            Self::Checked(number) => format!("k{number}\0"),
        }
    }

    fn parse(record: &'a str) -> Option<Self> {
        Some(match record.split_at_checked(1)? {
            ("c", "") => Self::Context,
            ("f", "") => Self::FramesDrawn,
            ("d", "") => Self::PictureDiffers,
            ("t", rest) => {
                let [topic, amount, text] = Vec::from_iter(rest.splitn(3, ' ')).try_into().ok()?;
                Self::Fact(*Topic::ALL.get(topic.parse::<usize>().ok()?)?, amount.parse().ok()?, text)
            }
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
    /// Whether that of any differed from the expected picture.
    pub picture_differs: bool,
    /// Whether any caused a GL error.
    pub gl_error: bool,
    /// The logs of the failures whose status was never asked for, each once.
    pub unchecked: Vec<String>,
    /// Each fact with its whole amount, in the order in which they first came up.
    pub facts: Vec<(Topic, u64, String)>,
}

impl Outcome {
    /// Sums up the contents of the file.
    pub fn of(records: &[u8]) -> Self {
        let records = String::from_utf8_lossy(records);
        let (mut outcome, mut refused, mut checked) = (Self::default(), Vec::new(), HashSet::new());
        let mut places = HashMap::new();
        for event in records.split('\0').filter_map(Event::parse) {
            match event {
                Event::Context => outcome.had_context = true,
                Event::FramesDrawn => outcome.frames_drawn = true,
                Event::PictureDiffers => outcome.picture_differs = true,
                Event::Fact(topic, amount, text) => {
                    let place = *places.entry((topic, text)).or_insert_with(|| {
                        outcome.facts.push((topic, 0, text.into()));
                        outcome.facts.len() - 1
                    });
                    outcome.facts[place].1 = outcome.facts[place].1.saturating_add(amount);
                }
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

#[test]
fn facts_of_every_topic_add_up() {
    let once = Topic::ALL.map(|topic| Event::Fact(topic, 2, "1 2\n3").to_record()).concat();
    assert_eq!(Outcome::of(once.repeat(3).as_bytes()).facts, Topic::ALL.map(|topic| (topic, 6, "1 2\n3".into())));
}
