//! Collects the vertices between `glBegin` and `glEnd`.
//!
//! Each vertex copies exactly the attributes that the draw will read, whether or not the program sets them. So the
//! layout changes within a primitive only when `glMaterial` first makes a property differ between its vertices.

use arrayvec::ArrayVec;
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
    /// The number of slots, and each of them in order.
    width: usize,
    order: [u8; Slot::COUNT],
    /// Whether the vertices are no wider than usual, and have no materials.
    is_usual: bool,
    /// Longer than the vertices so far.
    data: Vec<Vec4>,
    count: usize,
    /// Where the next vertex starts.
    end: usize,
    /// The values of the material slots, which come last in each vertex.
    materials: ArrayVec<Vec4, 10>,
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
}

impl Immediate {
    /// `slots` includes the position, and the state's material inputs.
    #[inline]
    pub fn begin(&mut self, mode: Mode, slots: u32, state: &State) {
        if slots != self.slots || *state.material_inputs() != 0 || !self.materials.is_empty() {
            self.lay_out(slots, state);
        }
        (self.mode, self.count, self.end) = (Some(mode), 0, 0);
    }

    fn lay_out(&mut self, slots: u32, state: &State) {
        (self.slots, self.width) = (slots, slots.count_ones() as usize);
        self.order.iter_mut().zip(Slot::each(slots)).for_each(|(place, slot)| *place = slot.index() as u8);
        self.materials.clear();
        self.materials.extend(Slot::each(*state.material_inputs()).map(|slot| state.material_value(slot).to_array()));
        self.is_usual = self.width <= USUAL_WIDTH && self.materials.is_empty();
    }

    /// Appends a vertex if it is of the usual kind, and there is room.
    #[inline(always)]
    pub fn append_usual(&mut self, position: glam::Vec4, current: &Attributes) -> bool {
        // Copying too much is quicker than counting.
        self.is_usual && self.append::<USUAL_WIDTH>(position, current)
    }

    /// Appends a vertex of any kind, if there is room.
    #[inline]
    pub fn append_any(&mut self, position: glam::Vec4, current: &Attributes) -> bool {
        !self.is_usual && self.append::<{ Slot::COUNT }>(position, current) || self.append_usual(position, current)
    }

    #[inline(always)]
    fn append<const WIDTH: usize>(&mut self, position: glam::Vec4, current: &Attributes) -> bool {
        let Some(vertex) = self.data.get_mut(self.end..).and_then(<[_]>::first_chunk_mut::<WIDTH>) else {
            return false;
        };
        vertex[0] = position.into();
        let (copied, materials) =
            if WIDTH == USUAL_WIDTH { (WIDTH, &[][..]) } else { (self.width - self.materials.len(), &*self.materials) };
        for (out, &slot) in vertex[1..copied].iter_mut().zip(&self.order[1..]) {
            *out = current[usize::from(slot) % Slot::COUNT];
        }
        vertex[copied..].iter_mut().zip(materials).for_each(|(out, material)| *out = *material);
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

    /// Changes the value of a material slot that the vertices have.
    #[inline]
    pub fn set_material(&mut self, slot: Slot, value: Vec4) {
        let later = (self.slots >> slot.index()).count_ones() as usize;
        let place = self.materials.len() - later;
        self.materials[place] = value;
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
        self.lay_out(self.slots | slot.bit(), state);
        Ok(())
    }

    #[inline]
    pub fn vertices(&self) -> Packed<'_> {
        Packed { slots: self.slots, data: &self.data[..self.end], count: self.count }
    }
}
