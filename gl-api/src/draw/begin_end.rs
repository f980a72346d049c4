//! Draws what lies between `glBegin` and `glEnd`.

use glam::Vec4;
use translator::Slot;
use vk_backend::host::with_quiet_floats;

use super::mesh::Mesh;
use super::vertices::{Mode, PIECE_VERTICES};
use super::{Renderer, draw_packed};
use crate::error::{Error, Result};
use crate::state::State;

/// Vertices keep their material slots for this many primitives after the last that needed one. Each change of slots
/// ends the batch, and a surface that is coloured through `glMaterial` has some triangles of one colour.
const STEADY_PRIMITIVES: u32 = 64;

impl Renderer {
    #[inline]
    pub fn begin(&mut self, state: &mut State, mode: Mode) -> Result {
        if *state.material_inputs() != 0 {
            self.immediate.steady_primitives += 1;
            let wanted =
                if self.immediate.steady_primitives > STEADY_PRIMITIVES { 0 } else { state.lit_material_slots() };
            state.use_material_inputs(state.material_inputs() & wanted);
        }
        self.absorb(state);
        let slots = self.inputs(state, mode)? | state.material_inputs();
        self.immediate.begin(mode, slots, *state.material_inputs());
        Ok(())
    }

    /// Makes a vertex of the open primitive.
    #[inline(always)]
    pub fn vertex(&mut self, state: &mut State, position: Vec4) {
        if !self.immediate.append_usual(position, &state.current().attributes) {
            self.unusual_vertex(state, position);
        }
    }

    #[inline(never)]
    fn unusual_vertex(&mut self, state: &mut State, position: Vec4) {
        while !self.immediate.append_any(position, state) && !self.immediate.has_failed() {
            if let Err(error) = self.make_room_for_vertex(state) {
                self.immediate.fail(error);
            }
        }
    }

    #[cold]
    fn make_room_for_vertex(&mut self, state: &mut State) -> Result {
        let Some(mode) = self.immediate.mode.filter(|_| self.immediate.has_piece()) else {
            return self.immediate.grow();
        };
        while self.immediate.has_piece() {
            // The entry point of a vertex does nothing about floating-point traps.
            with_quiet_floats(|| self.draw_collected(state, mode, PIECE_VERTICES))?;
            self.painter.pass_primitives(mode, PIECE_VERTICES);
            self.immediate.drop_piece();
        }
        Ok(())
    }

    /// `glMaterial`, for the properties that some [material slots](Slot::material) stand for.
    #[inline]
    pub fn set_material(&mut self, state: &mut State, slots: u32, value: Vec4) {
        let uncarried = slots & !state.material_inputs();
        if self.is_in_primitive() && (uncarried & state.lit_material_slots() != 0 || state.has_vertex_program()) {
            self.keep_old_materials(state, uncarried, value);
        }
        if state.set_material_values(slots, value) & !uncarried != 0 && self.is_in_primitive() {
            self.immediate.steady_primitives = 0;
        }
    }

    /// Lets the vertices so far keep their values of material slots that they do not carry, before those become `value`.
    #[inline(never)]
    fn keep_old_materials(&mut self, state: &mut State, slots: u32, value: Vec4) {
        if state.has_vertex_program() {
            self.immediate
                .incidents
                .get_or_insert_default()
                .materials_at_begin
                .get_or_insert(*state.stored_materials());
        }
        for slot in Slot::each(slots & state.lit_material_slots()) {
            if self.immediate.vertices().count > 0 && state.material_value(slot) != value {
                self.immediate.add_material(slot, state).unwrap_or_else(|error| self.immediate.fail(error));
                self.immediate.steady_primitives = 0;
            }
        }
    }

    #[inline]
    pub fn end(&mut self, state: &mut State) -> Result {
        let mode = self.immediate.mode.take().ok_or(Error::invalid_operation("there was no glBegin"))?;
        self.gl_draws += 1;
        if self.immediate.incidents.is_some() | self.immediate.is_numbered() | state.intercepts_primitives() {
            return self.end_after_incidents(state, mode);
        }
        self.absorb(state);
        draw_packed(&mut self.painter, &mut self.cpu, state, mode, self.immediate.vertices())
    }

    #[cold]
    fn end_after_incidents(&mut self, state: &mut State, mode: Mode) -> Result {
        let drawn = self.draw_collected(state, mode, self.immediate.vertices().count);
        self.painter.first_primitive = 0;
        self.immediate.release_excess();
        self.immediate.incidents.take().and_then(|incidents| incidents.failure).map_or(drawn, Err)
    }

    /// Draws a mesh by the calls that it was made from.
    #[cold]
    pub(super) fn replay(&mut self, state: &mut State, mesh: &Mesh) -> Result {
        let mut room = Vec::new();
        let vertices = mesh.unpacked(&mut room)?;
        for (mode, range) in mesh.primitives() {
            self.begin(state, mode)?;
            for vertex in vertices.range(range).data.chunks_exact(vertices.width()) {
                for (slot, &value) in Slot::each(mesh.slots).zip(vertex).skip(1) {
                    match mesh.material_slots & slot.bit() {
                        0 => state.set_attribute(slot, value.into()),
                        _ => self.set_material(state, slot.bit(), value.into()),
                    }
                }
                self.vertex(state, vertex[0].into());
            }
            self.end(state)?;
        }
        Ok(())
    }

    /// Draws the first `count` vertices of the open primitive.
    fn draw_collected(&mut self, state: &mut State, mode: Mode, count: usize) -> Result {
        if self.immediate.is_numbered() {
            self.immediate.number();
        }
        let at_begin = self.immediate.incidents.as_ref().and_then(|incidents| incidents.materials_at_begin);
        let latest = at_begin.map(|materials| std::mem::replace(state.materials_mut(), materials));
        self.absorb(state);
        let mut draw = |it: &mut Self, state: &mut State| {
            draw_packed(&mut it.painter, &mut it.cpu, state, mode, it.immediate.vertices().range(0..count))
        };
        let drawn = match state.intercepts_primitives() {
            true => self.intercept(state, (mode, count, 1), &mut draw),
            false => draw(self, state),
        };
        latest.inspect(|&materials| *state.materials_mut() = materials);
        drawn
    }
}
