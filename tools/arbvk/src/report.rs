//! The page that `arbvk run --report` writes, with what breaks a picture first.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};
use std::process::ExitStatus;

use profiles::outcome::{Outcome, Topic};

/// The most entries under one heading, and the most lines of one entry.
const MAX_ENTRIES: usize = 30;
const MAX_LINES: usize = 20;

/// What stands before each entry.
#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Nothing,
    Count,
    ShareOfTime,
}

const SECTIONS: [(&str, Topic, Figure); 9] = [
    ("Processes", Topic::Program, Figure::Nothing),
    ("Device", Topic::Device, Figure::Nothing),
    ("Messages", Topic::Warning, Figure::Count),
    ("Shaders that failed", Topic::Shader, Figure::Count),
    ("GL errors", Topic::GlError, Figure::Count),
    ("Contexts", Topic::Context, Figure::Count),
    ("Settings", Topic::Setting, Figure::Nothing),
    ("Versions and extensions used", Topic::Used, Figure::Nothing),
    ("Slow paths", Topic::Slow, Figure::ShareOfTime),
];

pub struct Report<'a> {
    pub command: &'a [String],
    pub status: ExitStatus,
    pub outcome: &'a Outcome,
}

/// A program's text, with nothing left in it that a terminal would act on or that would reorder the line.
fn plain(line: &str) -> String {
    let is_inert = |c: char| !c.is_control() && !matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    line.chars().map(|c| if is_inert(c) { c.to_string() } else { c.escape_default().to_string() }).collect()
}

impl Report<'_> {
    fn about(&self, topic: Topic) -> impl Iterator<Item = (u64, &str)> {
        self.outcome.facts.iter().filter(move |fact| fact.0 == topic).map(|(_, amount, text)| (*amount, &**text))
    }

    fn section(&self, page: &mut Formatter, (heading, topic, figure): (&str, Topic, Figure)) -> fmt::Result {
        let mut entries = Vec::from_iter(self.about(topic));
        let time = self.about(Topic::Time).map(|(micros, _)| micros as f64).sum::<f64>().max(1.0);
        if figure == Figure::ShareOfTime {
            entries.sort_by_key(|&(micros, _)| Reverse(micros));
        }
        let names;
        if topic == Topic::Used && !entries.is_empty() {
            entries.sort_by_key(|&(_, name)| (name.starts_with("GL_"), name));
            names = Vec::from_iter(entries.iter().map(|&(_, name)| name)).join(", ");
            entries = vec![(0, &names)];
        }
        writeln!(page, "\n{heading}{}", if entries.is_empty() { ": none" } else { "" })?;
        for &(amount, text) in entries.iter().take(MAX_ENTRIES) {
            let mut lead = match figure {
                Figure::Nothing => String::new(),
                Figure::Count => format!("{amount:>7}x "),
                Figure::ShareOfTime => format!("{:>7.1}% ", 100.0 * amount as f64 / time),
            };
            let more =
                text.lines().count().checked_sub(MAX_LINES + 1).map(|more| format!("and {} more lines", more + 1));
            for line in text.lines().take(MAX_LINES).chain(more.as_deref()) {
                writeln!(page, "  {lead}{}", plain(line))?;
                lead = " ".repeat(lead.len() + if line.as_ptr() == text.as_ptr() { 2 } else { 0 });
            }
        }
        match entries.len().saturating_sub(MAX_ENTRIES) {
            0 => Ok(()),
            more => writeln!(page, "  and {more} more"),
        }
    }
}

impl Display for Report<'_> {
    fn fmt(&self, page: &mut Formatter) -> fmt::Result {
        let command = plain(&self.command.join(" "));
        writeln!(page, "arbvk {} ran `{command}`, which ended with {}.", env!("CARGO_PKG_VERSION"), self.status)?;
        SECTIONS.into_iter().try_for_each(|section| self.section(page, section))
    }
}
