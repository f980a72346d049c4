//! Slots for small allocations, found and freed in constant time.
//!
//! The general allocator searches all its holes for each request, and a program that deletes every other one of 60,000
//! small textures leaves 30,000 of them. So a small request is rounded up to a size class, and takes a slot in a *slab*:
//! one large allocation, cut into equal slots. The general allocator then sees only large blocks, and has few holes.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// The usual size of a slab, and the size of the largest slot.
const SLAB_BYTES: u64 = 256 << 10;
const MIN_SLOT_BYTES: u64 = 256;
const MIN_SLOTS: u64 = 4;
/// Rounding up to a class wastes at most one part in this many.
const CLASSES_PER_DOUBLING: u64 = 8;

/// Requests that can share a slab. `Kind` is whatever else they must have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Class<Kind> {
    slot_bytes: u64,
    alignment: u64,
    kind: Kind,
}

impl<Kind> Class<Kind> {
    /// `None` for a request that is large enough to be a block of its own.
    pub fn of(size: u64, alignment: u64, kind: Kind) -> Option<Self> {
        let size = size.max(MIN_SLOT_BYTES);
        let step = ((1 << size.ilog2()) / CLASSES_PER_DOUBLING).max(alignment);
        let slot_bytes = size.checked_next_multiple_of(step)?;
        (slot_bytes <= SLAB_BYTES).then_some(Self { slot_bytes, alignment, kind })
    }

    fn slots(&self) -> usize {
        (SLAB_BYTES / self.slot_bytes).max(MIN_SLOTS) as usize
    }
}

/// A part of a slab, to be [given back](Slabs::give_back).
pub(super) struct Slot<Kind, Block> {
    pub block: Arc<Block>,
    pub offset: u64,
    class: Class<Kind>,
    slab: u64,
}

/// The slabs that are partly used. A full one is held by its slots alone, and an empty one is dropped.
pub(super) struct Slabs<Kind, Block> {
    /// By age. Filling the oldest first lets the others drain.
    with_room: FxHashMap<Class<Kind>, BTreeMap<u64, Slab<Block>>>,
    made: u64,
}

struct Slab<Block> {
    block: Arc<Block>,
    free_offsets: Vec<u32>,
}

impl<Kind: Copy + Eq + Hash, Block> Slabs<Kind, Block> {
    pub fn new() -> Self {
        Self { with_room: FxHashMap::default(), made: 0 }
    }

    /// A free slot. If there is none, `allocate` gives a block of some bytes, with the class's alignment.
    pub fn take<E>(
        &mut self,
        class: Class<Kind>,
        allocate: impl FnOnce(u64) -> Result<Block, E>,
    ) -> Result<Slot<Kind, Block>, E> {
        let slabs = self.with_room.entry(class).or_default();
        if slabs.is_empty() {
            let block = Arc::new(allocate(class.slots() as u64 * class.slot_bytes)?);
            let free_offsets = (0..class.slots() as u32).rev().map(|slot| slot * class.slot_bytes as u32).collect();
            self.made += 1;
            slabs.insert(self.made, Slab { block, free_offsets });
        }
        let mut oldest = slabs.first_entry().expect("the class has a slab");
        let offset = oldest.get_mut().free_offsets.pop().expect("a listed slab has room").into();
        let slot = Slot { block: oldest.get().block.clone(), offset, class, slab: *oldest.key() };
        if oldest.get().free_offsets.is_empty() {
            oldest.remove();
        }
        Ok(slot)
    }

    pub fn give_back(&mut self, slot: &Slot<Kind, Block>) {
        let slabs = self.with_room.entry(slot.class).or_default();
        let slab =
            slabs.entry(slot.slab).or_insert_with(|| Slab { block: slot.block.clone(), free_offsets: Vec::new() });
        slab.free_offsets.push(slot.offset as u32);
        if slab.free_offsets.len() == slot.class.slots() {
            slabs.remove(&slot.slab);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A block is its size.
    fn take(slabs: &mut Slabs<(), u64>, size: u64, alignment: u64) -> Slot<(), u64> {
        slabs.take(Class::of(size, alignment, ()).unwrap(), Ok::<_, ()>).unwrap()
    }

    #[test]
    fn small_holes_never_reach_the_general_allocator() {
        let mut slabs = Slabs::new();
        let slots: Vec<_> = (0..60_000).map(|_| take(&mut slabs, 256, 16)).collect();
        let blocks = slabs.made;
        assert!(blocks < 64);
        slots.iter().step_by(2).for_each(|slot| slabs.give_back(slot));
        (0..30_000).for_each(|_| drop(take(&mut slabs, 250, 16)));
        assert_eq!(slabs.made, blocks);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn slots_are_aligned_apart_and_all_given_back(
            steps in prop::collection::vec((1..=SLAB_BYTES, 0..6u32, 4..13u32, any::<bool>()), 1..100),
        ) {
            let (mut slabs, mut live) = (Slabs::new(), Vec::<(Slot<(), u64>, u64)>::new());
            for (size, shrink, alignment, frees) in steps {
                let (size, alignment) = (size >> (3 * shrink), 1 << alignment);
                let slot = take(&mut slabs, size, alignment);
                prop_assert!(slot.offset.is_multiple_of(alignment) && slot.offset + size <= *slot.block);
                for (other, other_size) in live.iter().filter(|(other, _)| Arc::ptr_eq(&other.block, &slot.block)) {
                    prop_assert!(other.offset + other_size <= slot.offset || slot.offset + size <= other.offset);
                }
                live.push((slot, size));
                if frees {
                    slabs.give_back(&live.swap_remove(size as usize % live.len()).0);
                }
            }
            live.iter().for_each(|(slot, _)| slabs.give_back(slot));
            prop_assert!(slabs.with_room.values().all(BTreeMap::is_empty));
        }
    }
}
