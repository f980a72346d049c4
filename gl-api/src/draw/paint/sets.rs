//! Remembers what has been worked out for each set of arrays, so that coming back to one costs a comparison.
//!
//! A set is known by its buffers and offsets. That serves programs which bind a vertex array object for each mesh, and
//! older ones which set every pointer again. A vertex array object also keeps a bookmark, which spares even that. Sets in
//! the application's memory, or in buffers that have changed by the time that they are left, would not be found again,
//! and all share one place.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use translator::Slot;

use super::layout::Layout;
use crate::draw::vertices::{ArrayViews, ElementBuffer, Motion};
use crate::error::Result;
use crate::objects::{Buffer, Watched, retired_bytes};
use crate::state::{Bookmark, VertexArray};

/// At this many, every other one is forgotten. They then take about 10 MB.
const MAX_SETS: usize = 16 << 10;
/// Sets are searched for old stores when buffers have let go of this much, and of some more for each set.
const BYTES_WORTH_SEARCH: usize = 1 << 20;
const BYTES_WORTH_VISIT: usize = 256;
/// The place of the set that is not remembered.
const PASSING: usize = 0;

/// The enabled arrays and the element buffer, as draws read them.
#[derive(Default)]
pub struct ArraySet {
    /// `None` if an array is in the application's memory.
    hash: Option<u64>,
    /// Changes whenever the views come to be of other arrays. Zero is never in a bookmark.
    serial: u64,
    pub views: ArrayViews,
    pub(super) layout: Layout,
    pub indices: Option<ElementBuffer>,
}

impl ArraySet {
    fn is_worth_keeping(&self) -> bool {
        self.views.host_only == 0 && self.views.stores().any(Watched::is_unchanged)
    }

    fn is_unchanged(&self) -> bool {
        self.views.are_unchanged() && self.indices.as_ref().is_none_or(|it| it.store.is_unchanged())
    }
}

pub struct ArraySets {
    /// The remembered ones come after [`PASSING`].
    sets: Vec<ArraySet>,
    /// By their hashes. One that is found is still compared, so two with one hash only take turns.
    places: FxHashMap<u64, u32>,
    current: usize,
    /// [`retired_bytes`] at the last search.
    retired: usize,
    /// How many times arrays have had to be worked out anew.
    pub misses: u64,
}

impl Default for ArraySets {
    fn default() -> Self {
        let sets = vec![ArraySet::default()];
        Self { sets, places: FxHashMap::default(), current: PASSING, retired: retired_bytes(), misses: 0 }
    }
}

#[inline]
fn hash(arrays: &VertexArray) -> Option<u64> {
    let (mut hasher, address) = (FxHasher::default(), |buffer: &Buffer| std::ptr::from_ref(buffer).addr());
    for slot in Slot::each(arrays.enabled) {
        let array = &arrays.arrays[slot.index()];
        hasher.write_usize(address(array.buffer.as_ref()?));
        hasher.write_usize(array.pointer.rotate_left(5) ^ slot.index());
    }
    hasher.write_usize(arrays.elements.as_deref().map_or(0, address));
    Some(hasher.finish())
}

impl ArraySets {
    /// The one that was last selected.
    #[inline]
    pub fn current(&self) -> &ArraySet {
        &self.sets[self.current]
    }

    #[inline]
    pub fn current_mut(&mut self) -> &mut ArraySet {
        &mut self.sets[self.current]
    }

    /// Makes the current set that of `arrays`.
    #[inline]
    pub fn select(&mut self, arrays: &VertexArray) -> Result {
        let base_instance = self.current().views.base_instance;
        let holds = |mark: &Bookmark| {
            self.sets.get(mark.place).is_some_and(|set| set.serial == mark.serial && set.views.are_unchanged())
        };
        match arrays.bookmark.get().filter(holds) {
            Some(bookmark) => self.current = bookmark.place,
            None => self.find(arrays)?,
        }
        self.current_mut().views.base_instance = base_instance;
        Ok(())
    }

    #[inline(never)]
    fn find(&mut self, arrays: &VertexArray) -> Result {
        let hash = hash(arrays);
        self.current = match hash.and_then(|hash| self.places.get(&hash)) {
            Some(&place) => place as usize,
            None if self.sets[PASSING].hash == hash => PASSING,
            None => self.pass_on_to(hash),
        };
        let ArraySet { views, layout, serial, .. } = &mut self.sets[self.current];
        let changes = views.resolve(arrays).inspect_err(|_| (*layout, *serial) = Default::default())?;
        layout.follow(views, &changes);
        if changes.motion != Motion::None {
            self.misses += 1;
            *serial = self.misses;
        }
        arrays.bookmark.set((*serial != 0).then_some(Bookmark { place: self.current, serial: *serial }));
        Ok(())
    }

    fn pass_on_to(&mut self, hash: Option<u64>) -> usize {
        if let Some(old) = self.sets[PASSING].hash.filter(|_| self.sets[PASSING].is_worth_keeping()) {
            self.remember_passing(old);
        }
        self.sets[PASSING].hash = hash;
        PASSING
    }

    #[cold]
    fn remember_passing(&mut self, hash: u64) {
        self.current = PASSING;
        if self.sets.len() == MAX_SETS {
            self.retain(|place, _| place % 2 == 0);
        }
        if self.sets.try_reserve(1).is_ok() && self.places.try_reserve(1).is_ok() {
            self.places.insert(hash, self.sets.len() as u32);
            let set = std::mem::take(&mut self.sets[PASSING]);
            self.sets.push(set);
        }
    }

    /// Lets go of stores and device copies that buffers have given up, if there may be enough to repay the search.
    #[inline]
    pub fn release_retired(&mut self) {
        if retired_bytes().wrapping_sub(self.retired) >= BYTES_WORTH_SEARCH + self.sets.len() * BYTES_WORTH_VISIT {
            if self.current != PASSING {
                self.sets[PASSING] = ArraySet::default();
            }
            self.retain(|_, set| set.is_unchanged());
            self.retired = retired_bytes();
        }
    }

    /// The passing set and the current one always stay.
    #[cold]
    fn retain(&mut self, mut stays: impl FnMut(usize, &ArraySet) -> bool) {
        let (current, mut place, mut kept) = (self.current, 0, 0);
        self.places.clear();
        self.sets.retain(|set| {
            let is_kept = [PASSING, current].contains(&place) || stays(place, set);
            if place == current {
                self.current = kept;
            }
            self.places.extend(set.hash.filter(|_| is_kept && place != PASSING).map(|hash| (hash, kept as u32)));
            (place, kept) = (place + 1, kept + usize::from(is_kept));
            is_kept
        });
    }
}
