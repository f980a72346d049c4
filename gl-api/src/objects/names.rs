//! A namespace of GL objects.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::unused_names::UnusedNames;
use crate::error::{Code, Error, Result};
use crate::fallible::{self, SMALL_OBJECT};

/// The most names that one call may ask for.
const MAX_RESERVATION: usize = 1 << 24;
const EXHAUSTED: Error = Error::new(Code::OutOfMemory, "there are not that many unused names");

/// Maps names to objects. A name can be reserved before it has an object, and 0 is never handed out.
///
/// The lowest unused names are handed out first: old programs index tables by name, or keep names in 16 bits.
pub struct Names<T> {
    entries: FxHashMap<u32, Option<T>>,
    unused: UnusedNames,
    /// What `glObjectLabel` gave.
    labels: FxHashMap<u32, Vec<u8>>,
    losses: usize,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), unused: UnusedNames::default(), labels: FxHashMap::default(), losses: 0 }
    }
}

impl<T> Names<T> {
    /// Reserves `count` names.
    pub fn reserve(&mut self, count: usize) -> Result<impl Iterator<Item = u32> + Clone + use<T>> {
        let (mut missing, mut runs) = (self.make_room(count)?, SmallVec::<[_; 1]>::new());
        while missing > 0 {
            let run = self.unused.lowest(missing).ok_or(EXHAUSTED)?;
            missing -= run.end - run.start;
            runs.push(self.take_run(run));
        }
        Ok(runs.into_iter().flatten())
    }

    /// Reserves `count` consecutive names, and returns the first, or 0 if there are none.
    pub fn reserve_run(&mut self, count: usize) -> Result<u32> {
        match self.make_room(count)? {
            0 => Ok(0),
            count => self.unused.lowest_run(count).map(|run| self.take_run(run).start).ok_or(EXHAUSTED),
        }
    }

    /// Gives an object a new name.
    pub fn add(&mut self, object: T) -> Result<u32> {
        fallible::keep(SMALL_OBJECT)?;
        self.reserve_run(1).inspect(|&name| self.insert(name, object))
    }

    fn make_room(&mut self, count: usize) -> Result<u32> {
        let count = Some(count).filter(|&count| count <= MAX_RESERVATION).ok_or(EXHAUSTED)?;
        self.entries.try_reserve(count)?;
        Ok(count as u32)
    }

    fn take_run(&mut self, names: Range<u32>) -> Range<u32> {
        self.unused.take(names.clone());
        self.entries.extend(names.clone().map(|name| (name, None)));
        names
    }

    /// The place for a name's object. The name is in use from now on.
    fn place(&mut self, name: u32) -> &mut Option<T> {
        match self.entries.entry(name) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                self.unused.take(name..name.saturating_add(1));
                entry.insert(None)
            }
        }
    }

    #[inline]
    pub fn get(&self, name: u32) -> Option<&T> {
        self.entries.get(&name)?.as_ref()
    }

    pub fn get_mut(&mut self, name: u32) -> Option<&mut T> {
        self.entries.get_mut(&name)?.as_mut()
    }

    /// Whether the name is reserved or has an object.
    pub fn is_used(&self, name: u32) -> bool {
        self.entries.contains_key(&name)
    }

    /// The object with this name, made first if need be, as binding a name does.
    #[inline]
    pub fn get_or_create(&mut self, name: u32, create: impl FnOnce() -> T) -> Result<T>
    where
        T: Clone,
    {
        match self.get(name) {
            Some(object) => Ok(object.clone()),
            None => self.make_room_for_object().map(|()| self.place(name).insert(create()).clone()),
        }
    }

    /// Fails unless there is memory for one more object.
    pub fn make_room_for_object(&mut self) -> Result {
        self.make_room(1).and_then(|_| fallible::keep(SMALL_OBJECT))
    }

    pub fn insert(&mut self, name: u32, object: T) {
        let replaced = self.place(name).replace(object);
        self.note_loss(replaced);
    }

    /// Changes whenever a name loses its object.
    pub fn losses(&self) -> usize {
        self.losses
    }

    fn note_loss(&mut self, object: Option<T>) -> Option<T> {
        self.losses = self.losses.wrapping_add(object.is_some().into());
        object
    }

    /// The label of an object that exists.
    pub fn label(&mut self, name: u32) -> Option<&mut Vec<u8>> {
        self.get(name)?;
        self.reserved_label(name)
    }

    /// The label of a name that is in use, with or without an object.
    pub fn reserved_label(&mut self, name: u32) -> Option<&mut Vec<u8>> {
        (name != 0 && self.is_used(name)).then(|| self.labels.entry(name).or_default())
    }

    /// Moves the object out, and leaves its name reserved.
    pub fn take(&mut self, name: u32) -> Option<T> {
        let object = self.entries.get_mut(&name)?.take();
        self.note_loss(object)
    }

    /// Frees the name, and returns its object if it had one.
    pub fn remove(&mut self, name: u32) -> Option<T> {
        self.labels.remove(&name);
        let object = self.entries.remove(&name).inspect(|_| self.unused.give_back(name))?;
        self.note_loss(object)
    }

    /// Frees a range of names, in time bounded by the number in use.
    pub fn remove_range(&mut self, names: Range<u32>) {
        if names.len() > self.entries.len() {
            let removed = self.entries.extract_if(|name, _| names.contains(name));
            removed.for_each(|(name, _)| self.unused.give_back(name));
            self.losses = self.losses.wrapping_add(1);
            self.labels.retain(|name, _| !names.contains(name));
        } else {
            names.for_each(|name| drop(self.remove(name)));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_lowest_unused_names_are_handed_out(steps in prop::collection::vec((0..5, 0..40u32, 1..6u32), 0..80)) {
            let (mut names, mut used) = (Names::default(), BTreeSet::new());
            for (action, name, count) in steps {
                match action {
                    0 => {
                        let lowest = Vec::from_iter((1..).filter(|name| !used.contains(name)).take(count as usize));
                        prop_assert_eq!(&Vec::from_iter(names.reserve(count as usize).unwrap()), &lowest);
                        used.extend(lowest);
                    }
                    1 => {
                        let first = (1..).find(|&first| used.range(first..first + count).next().is_none()).unwrap();
                        prop_assert_eq!(names.reserve_run(count as usize), Ok(first));
                        used.extend(first..first + count);
                    }
                    2 => {
                        let name = if name == 39 { u32::MAX } else { name };
                        names.insert(name, ());
                        used.insert(name);
                    }
                    _ => {
                        names.remove_range(name..name + count * count);
                        used.retain(|used| !(name..name + count * count).contains(used));
                    }
                }
            }
        }
    }
}
