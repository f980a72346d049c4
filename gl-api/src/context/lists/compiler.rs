//! Builds a display list, merging each run of primitives into one mesh.

use translator::Slot;

use super::{Node, Recorded};
use crate::context::VertexCall;
use crate::draw::{Mesh, Mode, Packed, Vec4};
use crate::state::Attributes;

pub struct Compiler {
    pub name: u32,
    /// `GL_COMPILE_AND_EXECUTE`.
    pub executes: bool,
    nodes: Vec<Node>,
    /// Calls that no mesh could take, waiting to become a node.
    loose: Vec<VertexCall>,
    /// The calls from a `glBegin` on, whose `glEnd` is still to come.
    primitive: Vec<VertexCall>,
    /// Whether the loose calls so far have left a primitive open.
    is_loosely_begun: bool,
    /// The current values that are sure to hold at this point of the list, and their slots.
    known: Attributes,
    known_slots: u32,
    /// Those of them that the list has yet to make current. Waiting lets meshes run on.
    unapplied_slots: u32,
    vertices: Vec<Vec4>,
}

impl Compiler {
    pub fn new(name: u32, executes: bool) -> Self {
        Self {
            name,
            executes,
            nodes: Vec::new(),
            loose: Vec::new(),
            primitive: Vec::new(),
            is_loosely_begun: false,
            known: Attributes::default(),
            known_slots: 0,
            unapplied_slots: 0,
            vertices: Vec::new(),
        }
    }

    pub(in crate::context) fn command(&mut self, name: &'static str, command: Recorded) {
        self.settle();
        self.nodes.push(Node::Command(name, command));
        // The command may be another list, or pop the current values.
        self.known_slots = 0;
    }

    pub(in crate::context) fn attribute(&mut self, slot: Slot, value: Vec4) {
        self.vertex_call(VertexCall::Attribute(slot, value));
    }

    pub(in crate::context) fn vertex_call(&mut self, call: VertexCall) {
        match call {
            VertexCall::Begin(_) => {
                self.abandon_primitive();
                self.primitive.push(call);
            }
            VertexCall::End if self.merge_primitive() => {}
            VertexCall::Attribute(..) if !self.primitive.is_empty() => self.primitive.push(call),
            VertexCall::Attribute(slot, value) if slot != Slot::POSITION => {
                self.learn(slot, value);
                self.unapplied_slots |= slot.bit();
            }
            _ => {
                self.primitive.push(call);
                self.abandon_primitive();
            }
        }
    }

    /// Adds at least one primitive's vertices that were read from arrays, which leave the current values alone.
    pub fn vertices(&mut self, mode: Mode, vertices: Packed) {
        self.settle();
        add_to_mesh(&mut self.nodes, mode, vertices);
    }

    pub(super) fn finish(mut self) -> Vec<Node> {
        self.settle();
        self.nodes
    }

    fn learn(&mut self, slot: Slot, value: Vec4) {
        self.known[slot.index()] = value;
        self.known_slots |= slot.bit();
    }

    /// Makes vertices of the open primitive, unless an attribute first appears after its first vertex: the vertices
    /// before that take whatever is current when the list is called.
    fn merge_primitive(&mut self) -> bool {
        let [VertexCall::Begin(mode), ref calls @ ..] = self.primitive[..] else { return false };
        let slots_in = |calls: &[VertexCall]| calls.iter().fold(0, |slots, call| slots | call.slots());
        let first_vertex = calls.iter().position(|call| call.slots() == Slot::POSITION.bit()).unwrap_or(calls.len());
        let (given, slots) =
            (slots_in(calls), self.known_slots | slots_in(&calls[..first_vertex]) | Slot::POSITION.bit());
        let count = calls.iter().filter(|call| call.slots() == Slot::POSITION.bit()).count();
        if given & !slots != 0 || mode.usable(count) == 0 || self.is_loosely_begun {
            return false;
        }

        self.vertices.clear();
        for &call in calls {
            let VertexCall::Attribute(slot, value) = call else { continue };
            self.known[slot.index()] = value;
            if slot == Slot::POSITION {
                self.vertices.extend(Slot::each(slots).map(|slot| self.known[slot.index()]));
            }
        }
        self.primitive.clear();
        self.known_slots = slots & !Slot::POSITION.bit();
        self.unapplied_slots |= given & !Slot::POSITION.bit();
        self.close_loose_calls();
        add_to_mesh(&mut self.nodes, mode, Packed { slots, data: &self.vertices, count });
        true
    }

    /// Keeps the open primitive's calls as they are.
    fn abandon_primitive(&mut self) {
        if !self.primitive.is_empty() {
            self.apply_known();
        }
        for call in std::mem::take(&mut self.primitive) {
            match call {
                VertexCall::Attribute(slot, value) if slot != Slot::POSITION => self.learn(slot, value),
                VertexCall::Attribute(..) | VertexCall::Material(..) => {}
                VertexCall::Begin(_) => self.is_loosely_begun = true,
                VertexCall::End => self.is_loosely_begun = false,
            }
            self.loose.push(call);
        }
    }

    fn apply_known(&mut self) {
        let slots = Slot::each(std::mem::take(&mut self.unapplied_slots));
        self.loose.extend(slots.map(|slot| VertexCall::Attribute(slot, self.known[slot.index()])));
    }

    fn close_loose_calls(&mut self) {
        if !self.loose.is_empty() {
            self.nodes.push(Node::Calls(self.loose.drain(..).collect()));
        }
    }

    /// Turns all that is waiting into nodes.
    fn settle(&mut self) {
        self.abandon_primitive();
        self.apply_known();
        self.close_loose_calls();
    }
}

fn add_to_mesh(nodes: &mut Vec<Node>, mode: Mode, vertices: Packed) {
    match nodes.last_mut() {
        Some(Node::Mesh(mesh)) if (mesh.slots, mesh.class) == (vertices.slots, mode.class()) => {
            mesh.add(mode, vertices)
        }
        _ => {
            let mut mesh = Box::new(Mesh::new(vertices.slots, mode.class()));
            mesh.add(mode, vertices);
            nodes.push(Node::Mesh(mesh));
        }
    }
}

impl VertexCall {
    fn slots(&self) -> u32 {
        if let Self::Attribute(slot, _) = self { slot.bit() } else { 0 }
    }
}
