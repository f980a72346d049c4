//! The tests that do not pass, each with its result and the reason.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::outcome::{Outcome, RAN};

/// The result and the reason, by test.
type Entries = BTreeMap<String, (String, String)>;

pub struct Expectations {
    path: PathBuf,
    /// The comment that opens the file.
    header: String,
    entries: Entries,
    /// Those of the default configuration, if this is another. They hold wherever it has no entry of its own.
    inherited: Entries,
}

impl Expectations {
    pub fn read(directory: &Path, configuration: Option<&str>) -> Result<Self> {
        let (name, inherited) = match configuration {
            Some(name) => (format!("expectations-{name}.txt"), Self::read(directory, None)?.entries),
            None => ("expectations.txt".into(), Entries::new()),
        };
        let path = directory.join(name);
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let (mut header, mut entries) = (String::new(), Entries::new());
        for line in text.lines().filter(|line| !line.is_empty()) {
            match line.splitn(3, '|').map(str::trim).collect::<Vec<_>>()[..] {
                _ if line.starts_with('#') => header.extend([line, "\n"]),
                [result, test, reason] => drop(entries.insert(test.into(), (result.into(), reason.into()))),
                _ => bail!("{}: not \"result | test | reason\": {line}", path.display()),
            }
        }
        Ok(Self { path, header, entries, inherited })
    }

    pub fn of(&self, test: &str) -> &str {
        self.entries.get(test).or(self.inherited.get(test)).map_or("pass", |(result, _)| result)
    }

    pub fn allows(&self, test: &str, outcome: &Outcome) -> bool {
        match self.of(test) {
            // A result that varies is a race with the clock. That excuses no fault.
            "varies" => !outcome.is_fault(),
            expected => outcome.result == expected || outcome.result == RAN,
        }
    }

    pub fn set(&mut self, test: &str, result: &str) {
        let (_, reason) = self.entries.remove(test).unwrap_or_default();
        if self.of(test) != result {
            self.entries.insert(test.into(), (result.into(), reason));
        }
    }

    pub fn write(&self) -> Result<()> {
        let lines = self.entries.iter().map(|(test, (result, reason))| format!("{result} | {test} | {reason}"));
        let lines: String = lines.map(|line| line.trim_end().to_owned() + "\n").collect();
        Ok(fs::write(&self.path, self.header.clone() + &lines)?)
    }
}
