//! Inputs and outputs. To naga each is a private variable, which the [finishing pass](super::finish) makes a port.

use ::spirv::{BuiltIn, StorageClass};
use naga::{AddressSpace, Expression, Handle, Statement, Type};
use rustc_hash::FxHashMap;

use super::finish::{Place, Variable};
use super::function::Expr;
use super::resources::global;
use super::{FunctionWriter, StageLayout};
use crate::flat::{Code, Interpolation, Pin, Port, Traits};
use crate::ir::Scalar;

pub struct Ports<'a> {
    layout: &'a StageLayout,
    /// Varyings share locations, so that if one is invariant all are.
    has_invariant_outputs: bool,
    /// How many vertices a geometry stage is given.
    vertices: Option<u32>,
    /// In the order of their declaration.
    pub variables: Vec<Variable>,
    /// The value of each input, and its type.
    inputs: FxHashMap<Port, (Expr, Scalar)>,
    /// A pointer to each output.
    outputs: FxHashMap<Port, Expr>,
    /// The writes that [`Self::flush`] has yet to store.
    pending: Vec<(Pin, Expr)>,
}

impl<'a> Ports<'a> {
    /// Loads every input of `code`, at the start of the function, where all its uses can see it.
    pub fn new(writer: &mut FunctionWriter, layout: &'a StageLayout, code: &Code) -> Self {
        let (variables, inputs, outputs, pending) = Default::default();
        let Traits { has_invariant_varyings: has_invariant_outputs, geometry, .. } = code.traits;
        let vertices = geometry.map(|geometry| geometry.input.vertices());
        let mut ports = Self { layout, has_invariant_outputs, vertices, variables, inputs, outputs, pending };
        code.inputs().for_each(|pin| _ = ports.load(writer, pin));
        ports
    }

    fn load(&mut self, writer: &mut FunctionWriter, Pin { port, scalar, .. }: Pin) -> (Expr, Scalar) {
        if let Some(&known) = self.inputs.get(&port) {
            return known;
        }
        let ty = match self.vertices.filter(|_| matches!(port, Port::Location(..))) {
            Some(vertices) => writer.array_of_vectors(scalar, input_len(port), vertices as usize),
            None => writer.vector_type(scalar, input_len(port)),
        };
        let pointer = self.declare(writer, port, StorageClass::Input, ty);
        *self.inputs.entry(port).or_insert((writer.load(pointer), scalar))
    }

    pub fn read(&mut self, writer: &mut FunctionWriter, pin: Pin) -> Expr {
        let (whole, scalar) = self.load(writer, pin);
        let value = if input_len(pin.port) > 1 { writer.component(whole, pin.component) } else { whole };
        // Attributes of two types can be bound to one index.
        if scalar == pin.scalar { value } else { writer.bitcast(value, pin.scalar) }
    }

    pub fn read_vertex(&mut self, writer: &mut FunctionWriter, pin: Pin, vertex: u8) -> Expr {
        let (all, _) = self.load(writer, pin);
        let whole = writer.component(all, vertex.into());
        if input_len(pin.port) > 1 { writer.component(whole, pin.component) } else { whole }
    }

    pub fn write(&mut self, pin: Pin, value: Expr) {
        self.pending.push((pin, value));
    }

    /// Stores what has been written, each port in one piece.
    pub fn flush(&mut self, writer: &mut FunctionWriter) {
        let mut pending = std::mem::take(&mut self.pending);
        pending.sort_unstable_by_key(|&(pin, _)| pin);
        for writes in pending.chunk_by(|(a, _), (b, _)| a.port == b.port) {
            let (Pin { port, scalar, .. }, len) = (writes[0].0, writes.len());
            let is_array = matches!(port, Port::ClipDistances | Port::SampleMask);
            let ty = if is_array { writer.array_type(scalar, len) } else { writer.vector_type(scalar, len) };
            let value = match writes {
                &[(_, only)] if !is_array => only,
                _ => writer.expr(Expression::Compose { ty, components: writes.iter().map(|it| it.1).collect() }),
            };
            let known = self.outputs.get(&port).copied();
            let pointer = known.unwrap_or_else(|| self.declare(writer, port, StorageClass::Output, ty));
            self.outputs.insert(port, pointer);
            writer.statement(Statement::Store { pointer, value });
        }
    }

    fn declare(&mut self, writer: &mut FunctionWriter, port: Port, class: StorageClass, ty: Handle<Type>) -> Expr {
        // Programs that draw in several passes count on equal depths, whatever computed them.
        let is_invariant = class == StorageClass::Output && (self.has_invariant_outputs || port == Port::Position);
        self.variables.push(Variable { class, place: place(self.layout, port), is_invariant });
        global(writer, AddressSpace::Private, None, ty)
    }
}

fn input_len(port: Port) -> usize {
    match port {
        Port::VertexId | Port::InstanceId | Port::FrontFacing | Port::StippleStart => 1,
        Port::PrimitiveId => 1,
        Port::PointCoord => 2,
        Port::Location(_, len, _) => len.into(),
        _ => 4,
    }
}

fn place(layout: &StageLayout, port: Port) -> Place {
    let location = |location| Place::Location(location, Interpolation::Smooth);
    match port {
        Port::Attribute(slot) => location(layout.rank(slot)),
        Port::BlockIndices => location(layout.inputs.count_ones()),
        Port::Corner => location(0),
        Port::StippleStart => location(1),
        Port::FragData(buffer) => location(buffer.into()),
        Port::Location(location, _, interpolation) => Place::Location(location.into(), interpolation),
        Port::SecondSource => Place::SecondSource,
        Port::VertexId => Place::BuiltIn(BuiltIn::VertexIndex),
        Port::Captured(place) => Place::Captured(place),
        Port::InstanceId => Place::BuiltIn(BuiltIn::InstanceIndex),
        Port::Position => Place::BuiltIn(BuiltIn::Position),
        Port::FragCoord => Place::BuiltIn(BuiltIn::FragCoord),
        Port::PointSize => Place::BuiltIn(BuiltIn::PointSize),
        Port::ClipDistances => Place::BuiltIn(BuiltIn::ClipDistance),
        Port::PrimitiveId => Place::BuiltIn(BuiltIn::PrimitiveId),
        Port::Layer => Place::BuiltIn(BuiltIn::Layer),
        Port::FrontFacing => Place::BuiltIn(BuiltIn::FrontFacing),
        Port::PointCoord => Place::BuiltIn(BuiltIn::PointCoord),
        Port::Depth => Place::BuiltIn(BuiltIn::FragDepth),
        Port::SampleMask => Place::BuiltIn(BuiltIn::SampleMask),
        _ => unreachable!("{port:?} does not reach Vulkan"),
    }
}
