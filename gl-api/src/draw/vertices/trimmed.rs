//! Vertices without the components that are the same as in (0, 0, 0, 1), and without repeats.

use std::ops::Range;

use translator::Slot;

use super::{Packed, Vec4};
use crate::error::Result;
use crate::fallible;
use crate::state::Attributes;

/// What an attribute's missing components read as.
pub const PADDING: Vec4 = [0.0, 0.0, 0.0, 1.0];

#[derive(Clone, Copy)]
pub struct Trimmed<'a> {
    pub slots: u32,
    /// For each slot in order, where its components start in a vertex, and then the size of a vertex.
    pub offsets: &'a [u8],
    pub data: &'a [f32],
    /// For each vertex as the application gave it, the one in `data`. Empty if they are the same.
    pub numbers: &'a [u16],
}

impl<'a> From<Packed<'a>> for Trimmed<'a> {
    #[inline]
    fn from(packed: Packed<'a>) -> Self {
        Self {
            slots: packed.slots,
            offsets: Self::untrimmed(packed.slots),
            data: packed.data.as_flattened(),
            numbers: &[],
        }
    }
}

impl<'a> Trimmed<'a> {
    /// The offsets of vertices that have four components in each of `slots`.
    #[inline]
    pub fn untrimmed(slots: u32) -> &'static [u8] {
        static OFFSETS: [u8; Slot::COUNT + 1] = {
            let (mut offsets, mut place) = ([0; _], 0);
            while place <= Slot::COUNT {
                offsets[place] = 4 * place as u8;
                place += 1;
            }
            offsets
        };
        &OFFSETS[..=slots.count_ones() as usize]
    }

    #[inline]
    pub fn stride(&self) -> usize {
        self.offsets[self.offsets.len() - 1].into()
    }

    /// How many vertices `data` has.
    #[inline]
    pub fn distinct(&self) -> usize {
        self.data.len() / self.stride()
    }

    #[inline]
    pub fn number(&self, vertex: usize) -> usize {
        self.numbers.get(vertex).map_or(vertex, |&number| number.into())
    }

    /// Where a slot's components lie in each vertex.
    #[inline]
    pub fn components(&self, slot: Slot) -> Option<Range<usize>> {
        let place = (self.slots & (slot.bit() - 1)).count_ones() as usize;
        (self.slots & slot.bit() != 0).then(|| self.offsets[place].into()..self.offsets[place + 1].into())
    }

    /// Fills `out` with one component of the distinct vertices from `first` on.
    #[inline]
    pub fn fetch(&self, first: usize, (slot, component): (Slot, usize), current: &Attributes, out: &mut [f32]) {
        match self.components(slot) {
            Some(components) if component < components.len() => {
                let values = &self.data[first * self.stride() + components.start + component..];
                out.iter_mut().zip(values.iter().step_by(self.stride())).for_each(|(out, value)| *out = *value);
            }
            Some(_) => out.fill(PADDING[component]),
            None => out.fill(current[slot.index()][component]),
        }
    }

    /// The vertices as the application gave them.
    pub fn unpack(&self, room: &'a mut Vec<Vec4>) -> Result<Packed<'a>> {
        let (count, width) = (self.numbers.len().max(self.distinct()), self.offsets.len() - 1);
        room.clear();
        fallible::reserve(room, count * width)?;
        for vertex in 0..count {
            let floats = &self.data[self.number(vertex) * self.stride()..];
            room.extend(self.offsets.windows(2).map(|ends| match floats[ends[0].into()..ends[1].into()] {
                [x, y, z, w] => [x, y, z, w],
                [x, y, z] => [x, y, z, 1.0],
                [x, y] => [x, y, 0.0, 1.0],
                ref one => [one[0], 0.0, 0.0, 1.0],
            }));
        }
        Ok(Packed { slots: self.slots, data: room, count })
    }
}
