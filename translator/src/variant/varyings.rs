//! What a stage gets from the stage before it, the *producer*, and from the rasterizer.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::fixed::has_bit;
use crate::flat::{Builder, Code, Interpolation, Node, Pin, Port, Term};
use crate::interface::{Face, Key, Scalar, Value};
use crate::ir::scalar::{Alu, Op};

/// The producer's outputs, as inputs of the next stage.
pub struct Varyings<'a> {
    producer: &'a Code,
    key: &'a Key,
    /// By pin, and then in the order of the code. A producer of several vertices writes a pin once for each.
    writes: Vec<Write>,
    /// For each node of the producer, whether it is the same for every vertex of a draw.
    is_uniform: Vec<bool>,
}

/// One [`Node::Output`].
struct Write {
    name: Name,
    at: u32,
    value: Term,
}

/// A pin of any type.
type Name = (Port, u32);

fn name(pin: Pin) -> Name {
    (pin.port, pin.component)
}

impl<'a> Varyings<'a> {
    pub fn new(producer: &'a Code, key: &'a Key) -> Self {
        let (mut writes, mut is_uniform) = (Vec::new(), Vec::<bool>::with_capacity(producer.nodes.len()));
        for (at, mut node) in (0..).zip(producer.nodes.iter().copied()) {
            if let Node::Output(pin, value) = node {
                writes.push(Write { name: name(pin), at, value });
            }
            let mut uniform = matches!(node, Node::Op(..) | Node::Component(..) | Node::Read { .. });
            node.for_each_operand(|term| uniform &= !matches!(*term, Term::Node(i) if !is_uniform[i as usize]));
            is_uniform.push(uniform && !key.per_vertex_records);
        }
        writes.sort_by_key(|write| write.name);
        Self { producer, key, writes, is_uniform }
    }

    /// The number of components that the producer gives a port.
    pub fn len(&self, port: Port) -> usize {
        (0..).take_while(|&component| !self.writes_to(port.pin(component)).is_empty()).count()
    }

    /// Whether `fragment` reads a flat varying that may differ between vertices.
    pub fn depends_on_provoking_vertex(&self, fragment: &Code) -> bool {
        let mut flat = fragment.inputs().filter(|pin| pin.port == Port::Unplaced(Interpolation::Flat));
        flat.any(|pin| self.uniform_value(self.writes_to(source(self.producer, pin))).is_none())
    }

    fn writes_to(&self, pin: Pin) -> &[Write] {
        let rest = &self.writes[self.writes.partition_point(|write| write.name < name(pin))..];
        &rest[..rest.iter().take_while(|write| write.name == name(pin)).count()]
    }

    /// What some writes give, if that is the same for every vertex of a draw.
    fn uniform_value(&self, writes: &[Write]) -> Option<Term> {
        let value = writes.first()?.value;
        let is_uniform = !matches!(value, Term::Node(at) if !self.is_uniform[at as usize]);
        (is_uniform && writes.iter().all(|write| write.value == value)).then_some(value)
    }

    pub fn vector(&self, builder: &mut Builder, port: Port) -> [Term; 4] {
        std::array::from_fn(|i| self.input(builder, port.pin(i)))
    }

    pub fn input(&self, builder: &mut Builder, pin: Pin) -> Term {
        let points = self.key.raster.points;
        match pin.port {
            Port::FragCoord => builder.input(pin),
            Port::FrontFacing => self.front_facing(builder),
            Port::PointCoord => self.point_coord(builder, pin.component),
            Port::TexCoord(unit) if has_bit(points.coord_replace, unit.into()) => {
                self.point_coord(builder, pin.component)
            }
            Port::Color(_) => self.color(builder, Port::Color, pin.component),
            Port::SecondaryColor(_) => self.color(builder, Port::SecondaryColor, pin.component),
            Port::FogCoord if pin.component == 0 && self.len(Port::SignedFogCoord) > 0 => {
                let signed = self.input(builder, Port::SignedFogCoord.pin(0));
                builder.apply(Op::Abs, &[signed])
            }
            Port::Outline => self.interpolate(builder, pin, Interpolation::Flat).unwrap_or(Term::ZERO),
            Port::PrimitiveId if self.producer.traits.geometry.is_none() => primitive_id(builder),
            Port::PrimitiveId => self.interpolate(builder, pin, Interpolation::Flat).unwrap_or(Term::int(0)),
            Port::Named(..) => self
                .as_declared(pin)
                .and_then(|(pin, how)| self.interpolate(builder, pin, how))
                .unwrap_or(Term::Constant(pin.scalar, 0)),
            _ => self.interpolate(builder, pin, Interpolation::Smooth).unwrap_or(unwritten(pin.component)),
        }
    }

    /// An input of a geometry stage. Even the position arrives as a varying, so that only what is read is passed.
    pub fn of_vertex(&self, builder: &mut Builder, pin: Pin, vertex: u8) -> Term {
        let (pin, missing) = match pin.port {
            Port::Named(..) => (self.as_declared(pin).map_or(pin, |(pin, _)| pin), Term::Constant(pin.scalar, 0)),
            _ => (pin, unwritten(pin.component)),
        };
        self.receive(builder, pin, Interpolation::Smooth, |pin| Node::VertexInput(pin, vertex)).unwrap_or(missing)
    }

    /// The producer's pin for a shader's own varying, whose declaration there decides how it is interpolated.
    fn as_declared(&self, pin: Pin) -> Option<(Pin, Interpolation)> {
        let Port::Named(number, _) = pin.port else { return None };
        let candidates = Interpolation::ALL.map(|how| (Pin { port: Port::Named(number, how), ..pin }, how));
        candidates.into_iter().find(|&(pin, _)| !self.writes_to(pin).is_empty())
    }

    fn interpolate(&self, builder: &mut Builder, pin: Pin, interpolation: Interpolation) -> Option<Term> {
        self.receive(builder, pin, interpolation, Node::Input)
    }

    /// `None` if the producer does not write the pin.
    fn receive(
        &self,
        builder: &mut Builder,
        pin: Pin,
        interpolation: Interpolation,
        input: impl Fn(Pin) -> Node,
    ) -> Option<Term> {
        let writes = self.writes_to(pin);
        let first = writes.first()?.value;
        let is_always_first = writes.iter().all(|write| write.value == first);
        if is_always_first && first.known().is_some() {
            return Some(first);
        }
        // On a GPU a fragment reads a current value more cheaply than a vertex passes it on.
        if let Some((value @ (Value::Current(_) | Value::Saturated(_)), lane)) = self.producer.source(first)
            && is_always_first
            && self.key.record_limits.bound > 0
        {
            return Some(builder.read(value)[lane]);
        }
        // Outputs that are always equal are passed once.
        let is_equal = |other: &&[Write]| other.iter().map(|it| it.value).eq(writes.iter().map(|it| it.value));
        let component = self.writes.chunk_by(|a, b| a.name == b.name).find(is_equal)?[0].at;
        let scalar = self.producer.scalar(first);
        let is_flat = scalar != Scalar::Float || self.uniform_value(writes).is_some();
        let port = Port::Unplaced(if is_flat { Interpolation::Flat } else { interpolation });
        Some(builder.pure(input(Pin { port, scalar, component })))
    }

    fn front_facing(&self, builder: &mut Builder) -> Term {
        let pin = Port::FrontFacing.pin(0);
        match self.interpolate(builder, pin, Interpolation::Flat) {
            Some(front) => builder.apply(Op::Less, &[Term::ZERO, front]),
            None => builder.input(pin),
        }
    }

    fn point_coord(&self, builder: &mut Builder, component: u32) -> Term {
        let points = self.key.raster.points;
        if component >= 2 || !points.enabled {
            return unwritten(component);
        }
        let pin = Port::PointCoord.pin(component as usize);
        let upwards = self.interpolate(builder, pin, Interpolation::Smooth).unwrap_or_else(|| builder.input(pin));
        if component == 0 || points.lower_left_origin {
            upwards
        } else {
            builder.apply(Op::Subtract, &[Term::ONE, upwards])
        }
    }

    fn color(&self, builder: &mut Builder, port: fn(Face) -> Port, component: u32) -> Term {
        let declares = |code: &&Code| declared_interpolation(code, port(Face::Front)).is_some();
        let decides = Some(builder.code()).filter(declares).unwrap_or(self.producer);
        let interpolation = color_interpolation(self.key, decides, port(Face::Front));
        let [front, back] = [Face::Front, Face::Back]
            .map(|face| self.interpolate(builder, port(face).pin(component as usize), interpolation));
        let front = front.unwrap_or(unwritten(component));
        let Some(back) = back else { return front };
        let facing = self.front_facing(builder);
        builder.select(facing, front, back)
    }
}

fn declared_interpolation(code: &Code, color: Port) -> Option<Interpolation> {
    code.traits.colors[usize::from(matches!(color, Port::SecondaryColor(_)))]
}

/// How a colour is interpolated: as `code` declares, or else by the shade model.
pub fn color_interpolation(key: &Key, code: &Code, color: Port) -> Interpolation {
    let by_model = if key.raster.flat_shading { Interpolation::Flat } else { Interpolation::Smooth };
    declared_interpolation(code, color).unwrap_or(by_model)
}

/// The primitive's number in the application's draw.
pub fn primitive_id(builder: &mut Builder) -> Term {
    let counted = builder.input(Port::PrimitiveId.pin(0));
    let [first, shift, ..] = builder.stored_row(Value::PrimitiveNumbering, 0, Scalar::Int);
    let whole = builder.apply(Op::IntShiftRight, &[counted, shift]);
    builder.apply(Op::IntAdd, &[first, whole])
}

/// A component of (0, 0, 0, 1).
pub fn unwritten(component: u32) -> Term {
    if component == 3 { Term::ONE } else { Term::ZERO }
}

/// The output of `producer` that an unplaced input stands for.
fn source(producer: &Code, unplaced: Pin) -> Pin {
    match producer.nodes[unplaced.component as usize] {
        Node::Output(pin, _) => pin,
        node => unreachable!("{node:?} is no output"),
    }
}

/// Gives the varyings that `consumer` reads their locations, four alike scalars to each. Returns `producer` writing
/// those and its `built_in` ports, and computing nothing else.
pub fn pack(producer: Code, consumer: &mut Code, built_in: impl Fn(Port) -> bool) -> Code {
    let unplaced: BTreeSet<Pin> = consumer.inputs().filter(|pin| matches!(pin.port, Port::Unplaced(_))).collect();
    let unplaced = Vec::from_iter(unplaced);
    let mut placed = Vec::with_capacity(unplaced.len());
    let groups = unplaced.chunk_by(|a, b| (a.port, a.scalar) == (b.port, b.scalar)).flat_map(|alike| alike.chunks(4));
    for (location, group) in groups.enumerate() {
        let Pin { port: Port::Unplaced(interpolation), scalar, .. } = group[0] else { continue };
        let port = Port::Location(location as u8, group.len() as u8, interpolation);
        placed.extend((0..group.len() as u32).map(|component| Pin { port, scalar, component }));
    }
    consumer.rename_inputs(|pin| unplaced.binary_search(&pin).map_or(pin, |index| placed[index]));

    let mut wires = Vec::from_iter(unplaced.iter().map(|&pin| source(&producer, pin)).zip(placed));
    wires.sort_unstable();
    producer.redirect_outputs(|pin| {
        let from_here = wires[wires.partition_point(|&(from, _)| from < pin)..].iter().take_while(|it| it.0 == pin);
        SmallVec::from_iter(from_here.map(|&(_, to)| to).chain(built_in(pin.port).then_some(pin)))
    })
}

/// The scalars that a packed stage writes, in whole locations.
pub fn count(producer: &Code) -> usize {
    let starts: BTreeSet<Pin> = producer.outputs().filter(|pin| pin.component % 4 == 0).collect();
    4 * starts.len()
}
