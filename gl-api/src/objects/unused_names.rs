//! The names that no object has, as runs of consecutive numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// 0 is never handed out, and neither is the name that a range could not end after.
const ALL: Range<u32> = 1..u32::MAX;

pub struct UnusedNames {
    /// The start and the end of each run. No two touch.
    runs: BTreeMap<u32, u32>,
    /// Their lengths and starts, so that a search for several names skips the runs that are too short.
    by_length: BTreeSet<(u32, u32)>,
}

impl Default for UnusedNames {
    fn default() -> Self {
        let mut unused = Self { runs: BTreeMap::new(), by_length: BTreeSet::new() };
        unused.add_run(ALL);
        unused
    }
}

impl UnusedNames {
    fn add_run(&mut self, run: Range<u32>) {
        if !run.is_empty() {
            self.runs.insert(run.start, run.end);
            self.by_length.insert((run.end - run.start, run.start));
        }
    }

    fn remove_run(&mut self, start: u32) -> Option<Range<u32>> {
        let end = self.runs.remove(&start)?;
        self.by_length.remove(&(end - start, start));
        Some(start..end)
    }

    fn run_with(&self, name: u32) -> Option<u32> {
        self.runs.range(..=name).next_back().filter(|(_, end)| name < **end).map(|(start, _)| *start)
    }

    /// The lowest names, up to `most` of them, as far as they are consecutive.
    pub fn lowest(&self, most: u32) -> Option<Range<u32>> {
        self.runs.first_key_value().map(|(&start, &end)| start..start + most.min(end - start))
    }

    /// The lowest `count` consecutive names.
    pub fn lowest_run(&self, count: u32) -> Option<Range<u32>> {
        // The first of each length is the lowest of that length.
        let first_from = |length: u32| self.by_length.range((length, 0)..).next().copied();
        let firsts = std::iter::successors(first_from(count), |(length, _)| first_from(length.checked_add(1)?));
        let lowest = self.lowest(count).filter(|names| names.len() == count as usize);
        lowest.or_else(|| firsts.map(|(_, start)| start).min().map(|start| start..start + count))
    }

    /// Marks consecutive unused names as used.
    pub fn take(&mut self, names: Range<u32>) {
        if let Some(run) = self.run_with(names.start).and_then(|start| self.remove_run(start)) {
            self.add_run(run.start..names.start);
            self.add_run(names.end..run.end);
        }
    }

    /// Marks a used name as unused.
    pub fn give_back(&mut self, name: u32) {
        if ALL.contains(&name) {
            let before = self.run_with(name - 1).and_then(|start| self.remove_run(start));
            let after = self.remove_run(name + 1);
            self.add_run(before.map_or(name, |run| run.start)..after.map_or(name + 1, |run| run.end));
        }
    }
}
