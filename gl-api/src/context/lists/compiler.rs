//! Builds a display list, merging each run of primitives into meshes.
//!
//! A vertex can go into a mesh only if the list itself has given all that differs between the vertices of its primitive.
//! In `glBegin; glVertex; glColor; glVertex`, the first vertex has whatever colour is current when the list is called.
//! Such calls stay *loose*: they are kept as they are, and made again at each call.

use translator::{MaterialSlots, Slot};
use vk_backend::Device;

use super::{Node, Recorded};
use crate::context::VertexCall;
use crate::draw::{Mesh, Mode, PIECE_VERTICES, Vec4};
use crate::error::{Error, Result};
use crate::fallible::{self, SMALL_OBJECT};
use crate::state::Attributes;

/// The slots that are either generic attributes or materials.
const SHARED_SLOTS: u32 = u32::MAX << Slot::generic(1).index();
/// Once a list has this many vertices, memory counts for more than the time to compile it.
const LARGE_LIST_VERTICES: usize = 4 * PIECE_VERTICES;

pub struct Compiler {
    pub name: u32,
    /// `GL_COMPILE_AND_EXECUTE`.
    pub executes: bool,
    /// What the next command is recorded inside.
    pub(super) wrapper: Option<super::Wrapper>,
    /// Once memory has run out, nothing more is compiled.
    draft: Result<Draft>,
}

impl Compiler {
    pub fn new(name: u32, executes: bool, device: &Device) -> Self {
        let (nodes, mesh, loose, vertices, known) = Default::default();
        let (device, primitive) = (device.clone(), Primitive::None);
        let draft = Draft { device, nodes, mesh, loose, primitive, vertices, known, total_vertices: 0 };
        Self { name, executes, wrapper: None, draft: Ok(draft) }
    }

    #[inline]
    fn edit(&mut self, edit: impl FnOnce(&mut Draft) -> Result) {
        if let Ok(draft) = &mut self.draft
            && let Err(error) = edit(draft)
        {
            self.fail(error);
        }
    }

    /// Gives up the list and its memory. `glEndList` raises `error`.
    #[cold]
    pub fn fail(&mut self, error: Error) {
        self.draft = Err(error);
    }

    pub(in crate::context) fn command(&mut self, name: &'static str, command: Recorded) {
        self.edit(|draft| {
            draft.settle()?;
            // The command may be another list, or pop the current values.
            draft.known.slots = 0;
            draft.push(Node::Command(name, command))
        });
    }

    #[inline]
    pub(in crate::context) fn attribute(&mut self, slot: Slot, value: Vec4) {
        self.edit(|draft| if slot == Slot::POSITION { draft.vertex(value) } else { draft.learn(slot, value, false) });
    }

    pub(in crate::context) fn vertex_call(&mut self, call: VertexCall) {
        match call {
            VertexCall::Attribute(slot, value) => self.attribute(slot, value),
            VertexCall::Material(slots, value) => self.edit(|draft| draft.material(slots, value)),
            VertexCall::Begin(mode) => self.edit(|draft| draft.begin(mode)),
            VertexCall::End => self.edit(Draft::end),
        }
    }

    /// Adds `count` vertices from arrays, which leave the current values alone. They must make whole primitives, and
    /// `pack` appends them with `slots`.
    pub fn arrays(&mut self, mode: Mode, slots: u32, count: usize, pack: impl FnOnce(&mut Vec<Vec4>) -> Result) {
        self.edit(|draft| {
            draft.settle()?;
            draft.vertices.clear();
            pack(&mut draft.vertices)?;
            draft.add_to_mesh(mode, [slots, 0], count)
        });
    }

    pub(super) fn finish(self) -> Result<Vec<Node>> {
        let mut draft = self.draft?;
        draft.settle().and_then(|()| draft.close_mesh()).map(|()| draft.nodes)
    }
}

/// The list so far: its nodes, then the open mesh, then the loose calls, then the open primitive.
struct Draft {
    device: Device,
    nodes: Vec<Node>,
    mesh: Option<Mesh>,
    loose: Vec<VertexCall>,
    primitive: Primitive,
    /// Those of the open primitive, packed.
    vertices: Vec<Vec4>,
    known: Known,
    total_vertices: usize,
}

#[derive(Clone, Copy)]
enum Primitive {
    None,
    /// `slots` are those that were known at the first vertex. If it `is_continued`, a mesh has its first pieces.
    Open {
        mode: Mode,
        slots: u32,
        count: usize,
        is_continued: bool,
    },
    /// Its `glBegin` is among the loose calls.
    Loose,
}

/// The current values that are sure to hold at this point of the list.
#[derive(Default)]
struct Known {
    values: Attributes,
    slots: u32,
    /// Those of them that the list has yet to make current. Waiting lets meshes run on.
    unapplied_slots: u32,
    /// What [`SHARED_SLOTS`] stand for.
    has_materials: bool,
}

impl Known {
    fn material_slots(&self, slots: u32) -> u32 {
        if self.has_materials { slots & SHARED_SLOTS } else { 0 }
    }

    fn call(&self, slot: Slot, value: Vec4) -> VertexCall {
        if self.material_slots(slot.bit()) == 0 {
            VertexCall::Attribute(slot, value)
        } else {
            VertexCall::Material(MaterialSlots::new(slot.bit()), value)
        }
    }
}

impl Draft {
    #[inline]
    fn learn(&mut self, slot: Slot, value: Vec4, is_material: bool) -> Result {
        if slot.bit() & SHARED_SLOTS != 0 && is_material != self.known.has_materials {
            if self.known.slots & SHARED_SLOTS != 0 {
                self.forget_shared_slots()?;
            }
            self.known.has_materials = is_material;
        }
        if matches!(self.primitive, Primitive::Open { slots, count: 1.., .. } if slots & slot.bit() == 0) {
            self.loosen_primitive()?;
        }
        self.known.values[slot.index()] = value;
        self.known.slots |= slot.bit();
        self.known.unapplied_slots |= slot.bit();
        Ok(())
    }

    fn forget_shared_slots(&mut self) -> Result {
        self.loosen_primitive()?;
        self.apply_known()?;
        self.known.slots &= !SHARED_SLOTS;
        Ok(())
    }

    /// Between primitives a material is a change of state, so that the vertices that follow need not carry it.
    fn material(&mut self, slots: MaterialSlots, value: Vec4) -> Result {
        if !matches!(self.primitive, Primitive::None) {
            return Slot::each(slots.bits()).try_for_each(|slot| self.learn(slot, value, true));
        }
        if self.known.material_slots(self.known.slots) != 0 {
            self.forget_shared_slots()?;
        }
        fallible::push(&mut self.loose, VertexCall::Material(slots, value))
    }

    fn begin(&mut self, mode: Mode) -> Result {
        if !matches!(self.primitive, Primitive::None) {
            return self.keep_loose(VertexCall::Begin(mode));
        }
        self.primitive = Primitive::Open { mode, slots: 0, count: 0, is_continued: false };
        self.vertices.clear();
        Ok(())
    }

    #[inline]
    fn vertex(&mut self, position: Vec4) -> Result {
        let Primitive::Open { mode, slots, count, is_continued } = &mut self.primitive else {
            return self.keep_loose(VertexCall::Attribute(Slot::POSITION, position));
        };
        fallible::reserve(&mut self.vertices, Slot::COUNT)?;
        self.vertices.push(position);
        Slot::each(self.known.slots).for_each(|slot| self.vertices.push(self.known.values[slot.index()]));
        (*slots, *count) = (self.known.slots | Slot::POSITION.bit(), *count + 1);
        if *count == PIECE_VERTICES
            && let Some(overlap) = mode.overlap()
        {
            let (mode, slots) = (*mode, *slots);
            (*count, *is_continued) = (overlap, true);
            self.add_to_mesh(mode, [slots, self.known.material_slots(slots)], PIECE_VERTICES)?;
            self.vertices.drain(..(PIECE_VERTICES - overlap) * slots.count_ones() as usize);
        }
        Ok(())
    }

    fn end(&mut self) -> Result {
        match self.primitive {
            Primitive::Open { mode, slots, count, .. } if mode.usable(count) > 0 => {
                let material_slots = self.known.material_slots(slots);
                let last = &self.vertices[self.vertices.len() - material_slots.count_ones() as usize..];
                let is_material_left_over =
                    Slot::each(material_slots).zip(last).any(|(slot, value)| *value != self.known.values[slot.index()]);
                self.add_to_mesh(mode, [slots, material_slots], mode.usable(count))?;
                // No vertex has it, and a program must see it at the next `glBegin`.
                if is_material_left_over {
                    self.apply_known()?;
                }
            }
            Primitive::Open { is_continued: true, .. } => {}
            _ => self.keep_loose(VertexCall::End)?,
        }
        self.primitive = Primitive::None;
        Ok(())
    }

    /// Adds the first `count` of `vertices`, which have these slots and material slots.
    fn add_to_mesh(&mut self, mode: Mode, [slots, material_slots]: [u32; 2], count: usize) -> Result {
        self.close_loose_calls()?;
        let suits = |mesh: &Mesh| {
            (mesh.slots, mesh.material_slots, mesh.class) == (slots, material_slots, mode.class())
                && mesh.has_room_for(count)
        };
        if !self.mesh.as_ref().is_some_and(suits) {
            self.close_mesh()?;
        }
        self.total_vertices += count;
        let mesh = self.mesh.get_or_insert_with(|| Mesh::new(slots, material_slots, mode.class()));
        mesh.add(mode, &mut self.vertices, count)
    }

    #[cold]
    fn keep_loose(&mut self, call: VertexCall) -> Result {
        self.loosen_primitive()?;
        self.apply_known()?;
        fallible::push(&mut self.loose, call)
    }

    /// Turns the open primitive back into calls.
    #[cold]
    fn loosen_primitive(&mut self) -> Result {
        let Primitive::Open { mode, slots, .. } = self.primitive else { return Ok(()) };
        self.primitive = Primitive::Loose;
        fallible::reserve(&mut self.loose, 1 + self.vertices.len())?;
        self.loose.push(VertexCall::Begin(mode));
        for vertex in self.vertices.chunks_exact(slots.count_ones().max(1) as usize) {
            let attributes = Slot::each(slots).zip(vertex).skip(1);
            self.loose.extend(attributes.map(|(slot, &value)| self.known.call(slot, value)));
            self.loose.push(VertexCall::Attribute(Slot::POSITION, vertex[0]));
        }
        Ok(())
    }

    fn apply_known(&mut self) -> Result {
        let mut slots = Slot::each(std::mem::take(&mut self.known.unapplied_slots));
        slots.try_for_each(|slot| {
            fallible::push(&mut self.loose, self.known.call(slot, self.known.values[slot.index()]))
        })
    }

    /// Ends the open primitive's chance to join a mesh, and makes nodes of the loose calls.
    fn settle(&mut self) -> Result {
        self.loosen_primitive()?;
        self.apply_known()?;
        self.close_loose_calls()
    }

    fn close_loose_calls(&mut self) -> Result {
        if self.loose.is_empty() {
            return Ok(());
        }
        let calls = std::mem::take(&mut self.loose).into_boxed_slice();
        self.push(Node::Calls(calls))
    }

    fn close_mesh(&mut self) -> Result {
        let Some(mesh) = self.mesh.take() else { return Ok(()) };
        let mesh = mesh.finish(&self.device, self.total_vertices > LARGE_LIST_VERTICES)?;
        self.push(Node::Mesh(Box::new(mesh)))
    }

    fn push(&mut self, node: Node) -> Result {
        self.close_mesh()?;
        fallible::keep(SMALL_OBJECT)?;
        fallible::push(&mut self.nodes, node)
    }
}
