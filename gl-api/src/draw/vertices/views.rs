//! The enabled arrays together: how far they reach, and gathering whole vertices from them.

use smallvec::SmallVec;
use translator::Slot;

use super::fetch::Column;
use super::{ArrayView, Elements, Vec4};
use crate::error::Result;
use crate::fallible;
use crate::objects::{DataStore, Watched};
use crate::state::{Array, Attributes, VertexArray};

/// What [`ArrayViews::resolve`] found to differ.
#[derive(Default)]
pub struct Changes {
    pub motion: Motion,
    /// The slots whose buffer has other contents.
    pub rewritten: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Motion {
    #[default]
    None,
    /// Some arrays start elsewhere, by whole words, and are otherwise as they were.
    Slid,
    Any,
}

/// All enabled arrays.
#[derive(Default)]
pub struct ArrayViews {
    /// The slots that have an array.
    pub supplied: u32,
    /// Those of them that step by instance.
    pub instanced: u32,
    /// Those of them that the application can change unannounced: in its own memory, or in a mapping.
    pub client: u32,
    /// Those of these that the device cannot read where they are.
    pub host_only: u32,
    /// Those of them whose buffer the device has written, so that the host's bytes are out of date.
    pub on_device: u32,
    /// The element that those which step by instance start with, in the draw at hand.
    pub base_instance: usize,
    /// The least length of those that step by vertex.
    shortest: usize,
    /// In the order of their slots.
    views: SmallVec<[ArrayView; 4]>,
    /// Where among them each supplied slot is.
    places: [u8; Slot::COUNT],
}

impl std::ops::Index<Slot> for ArrayViews {
    type Output = ArrayView;

    /// The slot must be supplied.
    #[inline]
    fn index(&self, slot: Slot) -> &ArrayView {
        self.get(slot).expect("the slot has an array")
    }
}

impl ArrayViews {
    /// Makes them those of `arrays`, and keeps what still holds. After an error there are none.
    #[inline]
    pub fn resolve(&mut self, arrays: &VertexArray) -> Result<Changes> {
        let supplied = arrays.supplied();
        let holds = |(slot, view): (Slot, &ArrayView)| {
            let array = arrays.source(slot);
            view.is_shaped_as(array)
                && has_store_of(view, array)
                && view.store.as_ref().is_none_or(Watched::is_unchanged)
        };
        if supplied == self.supplied && supplied != 0 && Slot::each(supplied).zip(&self.views).all(holds) {
            return Ok(Changes::default());
        }
        self.renew(arrays, supplied).inspect_err(|_| *self = Self::default())
    }

    fn renew(&mut self, arrays: &VertexArray, supplied: u32) -> Result<Changes> {
        let mut changes =
            Changes { motion: if supplied == self.supplied { Motion::None } else { Motion::Any }, rewritten: 0 };
        (self.supplied, self.shortest) = (supplied, usize::MAX);
        [self.instanced, self.client, self.host_only, self.on_device] = [0; 4];
        let mut count = 0;
        for slot in Slot::each(supplied) {
            let array = arrays.source(slot);
            match self.views.get_mut(count).filter(|view| has_store_of(view, array)) {
                Some(view) => {
                    if let (Some(store), Some(buffer)) = (&mut view.store, &array.buffer)
                        && !store.is_unchanged()
                    {
                        store.catch_up(buffer)?;
                        changes.rewritten |= slot.bit();
                    }
                    if !view.is_shaped_as(array) {
                        changes.motion = changes.motion.max(view.follow(array));
                    }
                }
                None => {
                    let view = ArrayView::new(array, self.store_for(array, count)?);
                    match self.views.get_mut(count) {
                        Some(old) => *old = view,
                        None => self.views.push(view),
                    }
                    changes.motion = Motion::Any;
                }
            }
            let (view, bit) = (&self.views[count], |is_set: bool| u32::from(is_set) << slot.index());
            self.instanced |= bit(view.divisor != 0);
            self.client |= bit(view.store.as_deref().is_none_or(DataStore::is_volatile));
            self.host_only |= bit(view.store.as_deref().is_none_or(DataStore::is_host_only));
            self.on_device |= bit(view.store.as_deref().is_some_and(DataStore::is_ahead_on_device));
            self.shortest = self.shortest.min(if view.divisor == 0 { view.len } else { usize::MAX });
            self.places[slot.index()] = count as u8;
            count += 1;
        }
        self.views.truncate(count);
        Ok(changes)
    }

    /// Arrays mostly share a buffer with the one before them, which saves asking it.
    fn store_for(&self, array: &Array, place: usize) -> Result<Option<Watched>> {
        match self.views[..place].last().filter(|last| has_store_of(last, array)) {
            Some(last) => Ok(last.store.clone()),
            None => array.buffer.as_deref().map(Watched::new).transpose(),
        }
    }

    #[inline]
    pub fn are_unchanged(&self) -> bool {
        self.stores().all(Watched::is_unchanged)
    }

    /// The stores of those that are in buffers.
    #[inline]
    pub fn stores(&self) -> impl Iterator<Item = &Watched> {
        self.views.iter().filter_map(|view| view.store.as_ref())
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&ArrayView> {
        (self.supplied & slot.bit() != 0).then(|| &self.views[usize::from(self.places[slot.index()])])
    }

    /// The arrays among a set of slots.
    pub fn among(&self, slots: u32) -> impl Iterator<Item = (Slot, &ArrayView)> {
        Slot::each(slots & self.supplied).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// Whether every array has all that a draw needs, as far as that shows without reading its indices.
    #[inline]
    pub fn cover(&self, elements: Elements, instances: u32) -> bool {
        let end =
            if let Elements::Range { first, count } = elements { count.saturating_add(first as usize) } else { 0 };
        end <= self.shortest && (instances == 1 || self.instanced == 0)
    }

    /// How many of a draw's elements to draw: a range stops at the end of the shortest array among `slots`.
    pub fn available(&self, elements: Elements, slots: u32) -> usize {
        let Elements::Range { first, count } = elements else { return elements.len() };
        self.least(slots & !self.instanced, |view| view.len).saturating_sub(first as usize).min(count)
    }

    /// The same for instances.
    pub fn available_instances(&self, instances: u32, slots: u32) -> u32 {
        let least = self.least(slots & self.instanced, |view| {
            view.len.saturating_sub(self.base_instance).max(1).saturating_mul(view.divisor as usize)
        });
        least.min(instances as usize) as u32
    }

    /// The least `length` of the arrays among `slots`. Programs leave arrays enabled whose buffer is gone, so one with no
    /// elements at all is passed over, unless it is the positions or there is no other.
    fn least(&self, slots: u32, length: impl Fn(&ArrayView) -> usize) -> usize {
        let counted = self.among(slots).filter(|(slot, view)| view.len > 0 || *slot == Slot::POSITION);
        let least = counted.map(|(_, view)| length(view)).min();
        least.or_else(|| self.among(slots).next().map(|(_, view)| length(view))).unwrap_or(usize::MAX)
    }

    /// Appends a draw's elements, one after another, as packed vertices with `slots`.
    pub fn pack(
        &self,
        slots: u32,
        elements: Elements,
        instance: u32,
        current: &Attributes,
        out: &mut Vec<Vec4>,
    ) -> Result {
        let (start, width) = (out.len(), slots.count_ones() as usize);
        fallible::reserve(out, elements.len().saturating_mul(width))?;
        out.resize(start + elements.len() * width, [0.0; 4]);
        for (column, slot) in Slot::each(slots).enumerate() {
            let column = Column { rest: out.get_mut(start + column..).unwrap_or_default(), width };
            match self.get(slot) {
                Some(view) if view.divisor == 0 => view.fetch_column(elements, column),
                Some(view) => {
                    let value = view.element(self.base_instance + (instance / view.divisor) as usize);
                    column.fill(|_| value);
                }
                None if slot == Slot::VERTEX_ID => {
                    column.fill(|place| [f32::from_bits(elements.get(place)), 0.0, 0.0, 0.0])
                }
                None => column.fill(|_| current[slot.index()]),
            }
        }
        Ok(())
    }
}

#[inline]
fn has_store_of(view: &ArrayView, array: &Array) -> bool {
    match (&view.store, &array.buffer) {
        (Some(store), Some(buffer)) => store.is_of(buffer),
        (store, buffer) => store.is_none() && buffer.is_none(),
    }
}
