//! Collects the vertices between `glBegin` and `glEnd`.
//!
//! Each vertex copies exactly the attributes that the draw will read, whether or not the program sets them. So the
//! layout changes within a primitive only when `glMaterial` first makes a property differ between its vertices.

use translator::Slot;

use super::vertices::{Mode, PIECE_VERTICES, Packed, Vec4};
use crate::error::{Error, Result};
use crate::fallible;
use crate::state::{Attributes, Material, State};

/// A position with a normal, a colour and texture coordinates.
const USUAL_WIDTH: usize = 4;
/// Room for more vectors than this is given back at `glEnd`.
const KEPT_VECTORS: usize = fallible::KEPT_BYTES / size_of::<Vec4>();

#[derive(Default)]
pub struct Immediate {
    /// `Some` between `glBegin` and `glEnd`.
    pub mode: Option<Mode>,
    slots: u32,
    /// Those of them that are materials. They come last.
    material_slots: u32,
    /// The number of slots, and each of them in order.
    width: usize,
    order: [Slot; Slot::COUNT],
    /// Whether the vertices are no wider than usual, and have no materials.
    is_usual: bool,
    /// Longer than the vertices so far.
    data: Vec<Vec4>,
    count: usize,
    /// Where the next vertex starts.
    end: usize,
    /// What the open primitive has needed beyond collecting vertices. `glEnd` takes it.
    pub(super) incidents: Option<Box<Incidents>>,
    /// How many primitives have begun with material slots since `glMaterial` last needed one.
    pub(super) steady_primitives: u32,
}

#[derive(Default)]
pub(super) struct Incidents {
    /// The first error. Vertices are dropped from then on.
    pub failure: Option<Error>,
    /// A vertex program sees the materials as they were at `glBegin` (OpenGL 2.1, section 2.14.3).
    pub materials_at_begin: Option<[Material; 2]>,
    /// How many vertices have been drawn and forgotten.
    dropped: usize,
}

impl Immediate {
    /// `slots` includes the position and `material_slots`.
    #[inline]
    pub fn begin(&mut self, mode: Mode, slots: u32, material_slots: u32) {
        if (slots, material_slots) != (self.slots, self.material_slots) {
            self.lay_out(slots, material_slots);
        }
        (self.mode, self.count, self.end) = (Some(mode), 0, 0);
    }

    /// Whether the vertices carry `gl_VertexID`, which [`Self::number`] must fill in.
    #[inline]
    pub fn is_numbered(&self) -> bool {
        self.slots & Slot::VERTEX_ID.bit() != 0
    }

    pub fn number(&mut self) {
        let first = self.incidents.as_ref().map_or(0, |incidents| incidents.dropped);
        let place = (self.slots & (Slot::VERTEX_ID.bit() - 1)).count_ones() as usize;
        for (number, vertex) in (first..).zip(self.data[..self.end].chunks_exact_mut(self.width)) {
            vertex[place][0] = f32::from_bits(number as u32);
        }
    }

    fn lay_out(&mut self, slots: u32, material_slots: u32) {
        (self.slots, self.material_slots, self.width) = (slots, material_slots, slots.count_ones() as usize);
        self.order.iter_mut().zip(Slot::each(slots)).for_each(|(place, slot)| *place = slot);
        self.is_usual = self.width <= USUAL_WIDTH && material_slots == 0;
    }

    /// Appends a vertex if it is of the usual kind, and there is room.
    #[inline(always)]
    pub fn append_usual(&mut self, position: glam::Vec4, current: &Attributes) -> bool {
        // Copying too much is quicker than counting.
        self.is_usual && self.append::<USUAL_WIDTH>(position, USUAL_WIDTH, |slot| current[slot.index()])
    }

    /// Appends a vertex of any kind, if there is room.
    #[inline]
    pub fn append_any(&mut self, position: glam::Vec4, state: &State) -> bool {
        let materials = self.material_slots;
        self.append::<{ Slot::COUNT }>(position, self.width, |slot| match materials & slot.bit() {
            0 => state.current().attributes[slot.index()],
            _ => state.material_value(slot).into(),
        })
    }

    /// Copies `width` slots, if there is room for `ROOM`.
    #[inline(always)]
    fn append<const ROOM: usize>(&mut self, position: glam::Vec4, width: usize, value: impl Fn(Slot) -> Vec4) -> bool {
        let Some(vertex) = self.data.get_mut(self.end..).and_then(<[_]>::first_chunk_mut::<ROOM>) else {
            return false;
        };
        vertex[0] = position.into();
        for (out, &slot) in vertex[1..width].iter_mut().zip(&self.order[1..]) {
            *out = value(slot);
        }
        (self.count, self.end) = (self.count + 1, self.end + self.width);
        true
    }

    /// Makes room for at least one more vertex.
    pub fn grow(&mut self) -> Result {
        // The capacity doubles, but pages are touched only as they are needed.
        self.lengthen(self.end + self.end.min(PIECE_VERTICES) + Slot::COUNT)
    }

    fn lengthen(&mut self, length: usize) -> Result {
        let more = length.saturating_sub(self.data.len());
        fallible::reserve(&mut self.data, more)?;
        self.data.resize(self.data.len() + more, Vec4::default());
        if self.data.len() > KEPT_VECTORS {
            self.incidents.get_or_insert_default();
        }
        Ok(())
    }

    /// Whether there are enough vertices to draw a piece of the primitive before it ends.
    pub fn has_piece(&self) -> bool {
        self.count >= PIECE_VERTICES && self.mode.and_then(Mode::overlap).is_some()
    }

    /// Forgets the first [`PIECE_VERTICES`] vertices, but for those that the next piece shares.
    pub fn drop_piece(&mut self) {
        let dropped = PIECE_VERTICES - self.mode.and_then(Mode::overlap).unwrap_or(0);
        self.incidents.get_or_insert_default().dropped += dropped;
        self.data.copy_within(dropped * self.width..self.end, 0);
        (self.count, self.end) = (self.count - dropped, self.end - dropped * self.width);
    }

    /// Drops the primitive's vertices, and has `glEnd` raise `error`.
    pub fn fail(&mut self, error: Error) {
        (self.data, self.count, self.end) = (Vec::new(), 0, 0);
        self.incidents.get_or_insert_default().failure.get_or_insert(error);
    }

    pub fn has_failed(&self) -> bool {
        self.incidents.as_ref().is_some_and(|incidents| incidents.failure.is_some())
    }

    pub fn release_excess(&mut self) {
        if self.data.len() > KEPT_VECTORS {
            (self.data, self.count, self.end) = (Vec::new(), 0, 0);
        }
    }

    /// Gives the vertices a material slot that they lack, with its stored value, and adds it to the state's inputs.
    pub fn add_material(&mut self, slot: Slot, state: &mut State) -> Result {
        let (narrow, wide) = (self.width, self.width + 1);
        self.lengthen(self.count * wide)?;
        let (place, value) = ((self.slots & (slot.bit() - 1)).count_ones() as usize, state.material_value(slot));
        for vertex in (0..self.count).rev() {
            let (from, to) = (vertex * narrow, vertex * wide);
            self.data.copy_within(from + place..from + narrow, to + place + 1);
            self.data.copy_within(from..from + place, to);
            self.data[to + place] = value.into();
        }
        self.end = self.count * wide;
        *state.material_inputs_mut() |= slot.bit();
        self.lay_out(self.slots | slot.bit(), *state.material_inputs());
        Ok(())
    }

    #[inline]
    pub fn vertices(&self) -> Packed<'_> {
        Packed { slots: self.slots, data: &self.data[..self.end], count: self.count }
    }
}
