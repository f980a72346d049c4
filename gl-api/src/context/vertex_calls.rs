//! The four calls that all of immediate mode comes down to.

use translator::{MaterialSlots, Slot};

use super::Context;
use crate::draw::{Mode, Vec4};
use crate::error::{Result, ensure};

#[derive(Clone, Copy)]
pub enum VertexCall {
    Begin(Mode),
    /// Sets a current value or, for the position, makes a vertex.
    Attribute(Slot, Vec4),
    /// Sets some properties of the materials.
    Material(MaterialSlots, Vec4),
    End,
}

impl Context {
    /// Runs a call, or adds it to the list being compiled.
    #[inline(always)]
    pub fn issue(&mut self, call: VertexCall) -> Result {
        if self.is_compiling() { self.compile_vertex_call(call) } else { self.execute(call) }
    }

    /// The same as issuing [`VertexCall::Attribute`], which cannot fail.
    #[inline(always)]
    pub fn attribute(&mut self, slot: Slot, value: Vec4) {
        // As one SIMD value it is stored whole, so that reading it back for the next vertex does not stall.
        let value = glam::Vec4::new(value[0], value[1], value[2], value[3]);
        if self.is_compiling() { self.compile_attribute(slot, value) } else { self.set_attribute(slot, value) }
    }

    #[cold]
    #[inline(never)]
    fn compile_attribute(&mut self, slot: Slot, value: glam::Vec4) {
        match self.compiler.as_deref_mut() {
            Some(compiler) if !compiler.executes => compiler.attribute(slot, value.into()),
            _ => {
                let compiled = self.compile_vertex_call(VertexCall::Attribute(slot, value.into()));
                debug_assert!(compiled.is_ok());
            }
        }
    }

    #[inline(always)]
    fn set_attribute(&mut self, slot: Slot, value: glam::Vec4) {
        if slot == Slot::POSITION && self.renderer.is_in_primitive() {
            self.renderer.vertex(&mut self.state, value);
        } else {
            // This includes attribute 0 outside a primitive, which a shader may read in place of an array.
            self.state.set_attribute(slot, value);
        }
    }

    /// The slot that holds the current value of an attribute.
    #[inline(always)]
    pub fn home_of(&self, slot: Slot) -> Slot {
        if self.settings.alias_attributes { slot.aliased() } else { slot }
    }

    #[cold]
    #[inline(never)]
    fn compile_vertex_call(&mut self, call: VertexCall) -> Result {
        self.compile(call, |cx, call| cx.execute(*call), |compiler, call| compiler.vertex_call(call))
    }

    #[inline(always)]
    pub(super) fn execute(&mut self, call: VertexCall) -> Result {
        match call {
            VertexCall::Attribute(slot, value) => self.set_attribute(slot, value.into()),
            VertexCall::Material(slots, value) => {
                self.renderer.set_material(&mut self.state, slots.bits(), value.into())
            }
            VertexCall::Begin(mode) => return self.begin(mode),
            VertexCall::End => return self.renderer.end(&mut self.state),
        }
        Ok(())
    }

    fn begin(&mut self, mode: Mode) -> Result {
        ensure!(!self.renderer.is_in_primitive(), InvalidOperation, "the last glBegin has had no glEnd");
        self.renderer.begin(&mut self.state, mode)
    }
}
