//! The validation layer's best-practice warnings, each once with a count.

use std::collections::BTreeMap;

use super::outcome::ADVICE;

/// By the warning's name: how many processes got it, the first of their tests, and its text there.
#[derive(Default)]
pub struct Advice(BTreeMap<String, (usize, String, String)>);

impl Advice {
    pub fn collect(&mut self, test: &str, output: &str) {
        let mut in_this_test = BTreeMap::new();
        let mut lines = output.lines().peekable();
        while let Some(line) = lines.next() {
            let Some(name) = line.split_whitespace().find(|word| word.contains(ADVICE)) else { continue };
            // Newer layers put the text on a line of its own, after the message's number.
            let rest = line.split_once("MessageID").and_then(|(_, rest)| rest.split_once('|'));
            in_this_test.entry(name).or_insert(rest.map(|(_, text)| text).or(lines.peek().copied()).unwrap_or(line));
        }
        for (name, text) in in_this_test {
            self.0.entry(name.into()).or_insert_with(|| (0, test.into(), text.trim().into())).0 += 1;
        }
    }

    pub fn print(&self) {
        let mut warnings = Vec::from_iter(&self.0);
        warnings.sort_by_key(|(_, (count, ..))| std::cmp::Reverse(count));
        for (name, (count, test, text)) in warnings {
            println!("{count} tests: {name}\n    {text}\n    first in: {test}");
        }
    }
}

#[test]
fn a_warning_counts_once_for_each_test() {
    let (mut advice, warning) = (Advice::default(), "Warning: [ BestPractices-a ] | MessageID = 0x1\nDo less.\n");
    advice.collect("first", &warning.repeat(2));
    advice.collect("second", "Warning: [ BestPractices-a ] Object 0 | MessageID = 0x1 | Do more.\n");
    assert_eq!(advice.0, [("BestPractices-a".into(), (2, "first".into(), "Do less.".into()))].into());
}
