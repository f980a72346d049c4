//! Gathers facts for the page that `arbvk run --report` writes.
//!
//! A program may crash or be killed. So each fact is told at once the first time, and only its repeats wait.

use std::fmt::Display;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use profiles::outcome::Event;
pub use profiles::outcome::Topic;
use rustc_hash::FxHashMap;

use crate::fork::PerProcess;
use crate::settings;

/// Further facts of a topic are dropped. The page shows far fewer.
const MAX_FACTS: usize = 500;

type Facts = FxHashMap<Topic, FxHashMap<String, u64>>;

/// The amount of each fact that has not been told yet.
static UNTOLD: PerProcess<Mutex<Facts>> = PerProcess::new();

pub fn is_wanted() -> bool {
    settings::get().report.is_some()
}

fn untold() -> Option<MutexGuard<'static, Facts>> {
    // An exit from a signal handler may have interrupted the lock's holder.
    is_wanted().then(|| UNTOLD.try_lock_for(Duration::from_millis(100)))?
}

pub fn note(topic: Topic, text: impl Display) {
    add(topic, 1, text);
}

pub fn add(topic: Topic, amount: u64, text: impl Display) {
    let Some(mut untold) = untold() else { return };
    let (facts, text) = (untold.entry(topic).or_default(), text.to_string());
    if let Some(untold) = facts.get_mut(&text) {
        *untold += amount;
    } else if facts.len() < MAX_FACTS {
        tell(topic, amount, &text);
        facts.insert(text, 0);
    }
}

pub fn flush() {
    let Some(mut untold) = untold() else { return };
    for (&topic, facts) in untold.iter_mut() {
        facts
            .iter_mut()
            .filter(|(_, amount)| **amount > 0)
            .for_each(|(text, amount)| tell(topic, std::mem::take(amount), text));
    }
}

fn tell(topic: Topic, amount: u64, text: &str) {
    // Logging a failure would be one more fact to tell.
    let _ = Event::Fact(topic, amount, text).record();
}
