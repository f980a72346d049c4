//! The process's variants.
//!
//! Each holds compiled pipelines, so they cannot all stay for ever. But with any fixed bound, a program that cycles
//! through a few more would compile every one again in each frame. So variants go by these rules:
//!
//! - Those of a deleted program go.
//! - A live program keeps the few that it has used last, however many programs there are.
//! - All others share some room, and the least recently used go.
//! - If one that has gone is wanted again, the room was too small, and grows. Keys that never recur do not enlarge it.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use translator::Key;

use super::{StageIds, Variant, ids};
use crate::fork::PerProcess;
use crate::objects::Stages;

/// A program usually has one variant, and one more for each way of drawing.
const KEPT_PER_PROGRAM: usize = 4;
/// Real programs use hundreds.
const FIRST_ROOM: usize = 2048;
/// How many variants that have gone are recognised if they come back.
const REMEMBERED: usize = 32 << 10;

type Name = (StageIds, Key);

static CACHE: PerProcess<Mutex<Cache>> = PerProcess::new();
/// Counts lookups here. Uses between two of them are equally recent, so that a shortcut need only read it.
static CLOCK: AtomicU64 = AtomicU64::new(0);

#[derive(Default)]
struct Cache {
    variants: FxHashMap<Name, Arc<Variant>>,
    /// The size at which to look for variants that can go.
    sweep_at: usize,
    /// Beyond [`FIRST_ROOM`].
    more_room: usize,
    /// The hashes of the names that went for want of room, and the order in which they did.
    evicted: FxHashSet<u64>,
    evictions: VecDeque<u64>,
    made: u64,
}

/// Totals for the process.
pub struct Counters {
    pub made: u64,
    pub held: u64,
    /// Times that no shortcut led to a variant.
    pub lookups: u64,
}

pub fn counters() -> Counters {
    let cache = CACHE.lock();
    Counters { made: cache.made, held: cache.variants.len() as u64, lookups: CLOCK.load(Relaxed) }
}

/// Notes a use.
#[inline]
pub fn touched(variant: Arc<Variant>) -> Arc<Variant> {
    variant.last_used.store(CLOCK.load(Relaxed), Relaxed);
    variant
}

pub fn find_or_make(stages: &Stages, key: &Key) -> Arc<Variant> {
    CLOCK.fetch_add(1, Relaxed);
    let name = (ids(stages), *key);
    if let Some(variant) = CACHE.lock().variants.get(&name) {
        return touched(variant.clone());
    }
    // Making a variant and destroying others both take long, so neither holds the lock.
    let new = Arc::new(Variant::new(stages, key));
    let (variant, _gone) = CACHE.lock().insert(name, new);
    variant
}

impl Cache {
    /// Returns the variant of that name, which another thread may have made meanwhile, and those that went.
    fn insert(&mut self, name: Name, new: Arc<Variant>) -> (Arc<Variant>, Vec<Arc<Variant>>) {
        self.made += 1;
        if self.evicted.remove(&FxBuildHasher.hash_one(name)) {
            // With some to spare, so that the rest of a rotation is not pushed out in turn.
            self.more_room += 2;
        }
        let gone = if self.variants.len() >= self.sweep_at { self.sweep() } else { Vec::new() };
        (touched(self.variants.entry(name).or_insert(new).clone()), gone)
    }

    fn sweep(&mut self) -> Vec<Arc<Variant>> {
        let mut gone = self.take_deleted();
        for name in self.crowded_out() {
            gone.extend(self.variants.remove(&name));
            self.remember(FxBuildHasher.hash_one(name));
        }
        self.sweep_at = self.variants.len() + self.variants.len() / 4 + 16;
        gone
    }

    /// Removes the variants of stages that nothing but variants refers to any more.
    fn take_deleted(&mut self) -> Vec<Arc<Variant>> {
        let mut references = FxHashMap::<_, usize>::default();
        for stage in self.variants.values().flat_map(|variant| variant.stages.values().flatten()) {
            *references.entry(Arc::as_ptr(stage)).or_default() += 1;
        }
        let is_deleted = |stage: &Arc<_>| Arc::strong_count(stage) == references[&Arc::as_ptr(stage)];
        let deleted = self.variants.extract_if(|_, variant| variant.stages.values().flatten().any(is_deleted));
        deleted.map(|(_, variant)| variant).collect()
    }

    /// The variants for which there is no room.
    fn crowded_out(&self) -> Vec<Name> {
        let mut newest_first: Vec<_> = self.variants.iter().collect();
        newest_first.sort_by_cached_key(|(_, variant)| Reverse(variant.last_used.load(Relaxed)));
        let mut counts = FxHashMap::<StageIds, usize>::default();
        let is_sharing = |(stages, _): &&Name| {
            let count = counts.entry(*stages).or_default();
            *count += 1;
            *count > KEPT_PER_PROGRAM
        };
        let sharing = newest_first.into_iter().map(|(name, _)| name).filter(is_sharing);
        sharing.skip(FIRST_ROOM + self.more_room).copied().collect()
    }

    fn remember(&mut self, hash: u64) {
        if self.evictions.len() == REMEMBERED
            && let Some(oldest) = self.evictions.pop_front()
        {
            self.evicted.remove(&oldest);
        }
        self.evicted.insert(hash);
        self.evictions.push_back(hash);
    }
}
