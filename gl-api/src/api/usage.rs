//! Tells the report which versions and extensions a program's commands and enums are from.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::catalog::{FIRST_COMMAND, ITEMS, Prototype};
use crate::names::{self, Named};
use crate::report::{self, Topic};

/// Whether this is the first use of an item.
fn is_new(item: u32) -> bool {
    static SEEN: [AtomicU32; ITEMS.div_ceil(32)] = [const { AtomicU32::new(0) }; _];
    let (word, bit) = (&SEEN[item as usize / 32], 1 << (item % 32));
    word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
}

pub fn note(name: &str, command: Prototype, enums: [u32; 4]) {
    let command = is_new(command.item).then(|| names::number_of_command(name)).flatten().map(Named::of_command);
    let enums = enums.into_iter().filter(|&value| value < FIRST_COMMAND && is_new(value)).filter_map(Named::of_enum);
    command.into_iter().chain(enums).for_each(|used| report::note(Topic::Used, used.origin));
}
