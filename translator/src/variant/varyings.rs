//! What the fragment stage gets from the vertex stage and the rasterizer.

use std::collections::BTreeSet;

use crate::fixed::has_bit;
use crate::flat::{Builder, Code, Interpolation, Node, Outputs, Pin, Port, Term};
use crate::interface::{Face, Key, Value};
use crate::ir::scalar::{Alu, Op};

/// The vertex stage's results, as inputs of the fragment stage.
pub struct Varyings<'a> {
    vertex: &'a Code,
    results: &'a Outputs,
    key: &'a Key,
    /// For each node of the vertex stage, whether it is the same for every vertex of a draw.
    is_uniform: Vec<bool>,
}

impl<'a> Varyings<'a> {
    pub fn new(vertex: &'a Code, results: &'a Outputs, key: &'a Key) -> Self {
        let mut is_uniform: Vec<bool> = Vec::with_capacity(vertex.nodes.len());
        for mut node in vertex.nodes.iter().copied() {
            let mut uniform = matches!(node, Node::Op(..) | Node::Component(..) | Node::Read { .. });
            node.for_each_operand(|term| uniform &= !matches!(*term, Term::Node(i) if !is_uniform[i as usize]));
            is_uniform.push(uniform && !key.per_vertex_records);
        }
        Self { vertex, results, key, is_uniform }
    }

    /// The number of components that the vertex stage gives a port.
    pub fn len(&self, port: Port) -> usize {
        self.results.get(&port).map_or(0, |terms| terms.len())
    }

    /// Whether `fragment` reads a flat varying that may differ between vertices.
    pub fn depends_on_provoking_vertex(&self, fragment: &Code) -> bool {
        let is_flat = |pin: &Pin| pin.port == Port::Unplaced(Interpolation::Flat);
        fragment.inputs().filter(is_flat).any(|pin| !self.is_uniform[pin.component as usize])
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
            Port::Outline => self.interpolate(builder, pin, Interpolation::Flat).unwrap_or(Term::ZERO),
            // The vertex stage's declaration decides how a varying is interpolated.
            Port::Named(number, _) => [Interpolation::Smooth, Interpolation::Centroid]
                .into_iter()
                .find_map(|how| self.interpolate(builder, Pin { port: Port::Named(number, how), ..pin }, how))
                .unwrap_or(Term::ZERO),
            _ => self.interpolate(builder, pin, Interpolation::Smooth).unwrap_or(unwritten(pin.component)),
        }
    }

    /// `None` if the vertex stage does not write the pin.
    fn interpolate(&self, builder: &mut Builder, pin: Pin, interpolation: Interpolation) -> Option<Term> {
        let term = *self.results.get(&pin.port)?.get(pin.component as usize)?;
        Some(match term {
            // On a GPU a fragment reads a current value more cheaply than a vertex passes it on.
            _ if let Some((value @ (Value::Current(_) | Value::Saturated(_)), lane)) = self.vertex.source(term)
                && self.key.record_limits.bound > 0 =>
            {
                builder.read(value)[lane]
            }
            Term::Node(index) => {
                let interpolation = if self.is_uniform[index as usize] { Interpolation::Flat } else { interpolation };
                builder.input(Pin { port: Port::Unplaced(interpolation), component: index })
            }
            constant => constant,
        })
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
        let pin = Pin { port: Port::PointCoord, component };
        let upwards = self.interpolate(builder, pin, Interpolation::Smooth).unwrap_or_else(|| builder.input(pin));
        if component == 0 || points.lower_left_origin {
            upwards
        } else {
            builder.apply(Op::Subtract, &[Term::ONE, upwards])
        }
    }

    fn color(&self, builder: &mut Builder, port: fn(Face) -> Port, component: u32) -> Term {
        let interpolation = if self.key.raster.flat_shading { Interpolation::Flat } else { Interpolation::Smooth };
        let [front, back] = [Face::Front, Face::Back]
            .map(|face| self.interpolate(builder, Pin { port: port(face), component }, interpolation));
        let front = front.unwrap_or(unwritten(component));
        let Some(back) = back else { return front };
        let facing = self.front_facing(builder);
        builder.select(facing, front, back)
    }
}

/// A component of (0, 0, 0, 1).
fn unwritten(component: u32) -> Term {
    if component == 3 { Term::ONE } else { Term::ZERO }
}

/// Gives the varyings that `fragment` reads their locations, four scalars to each, and returns them as outputs of
/// the vertex stage.
pub fn pack(fragment: &mut Code) -> Outputs {
    let unplaced: BTreeSet<Pin> = fragment.inputs().filter(|pin| matches!(pin.port, Port::Unplaced(_))).collect();
    let unplaced = Vec::from_iter(unplaced);
    let mut placed = Vec::with_capacity(unplaced.len());
    let mut outputs = Outputs::new();
    for group in unplaced.chunk_by(|a, b| a.port == b.port).flat_map(|alike| alike.chunks(4)) {
        let Port::Unplaced(interpolation) = group[0].port else { continue };
        let port = Port::Location(outputs.len() as u8, group.len() as u8, interpolation);
        placed.extend((0..group.len()).map(|i| port.pin(i)));
        outputs.insert(port, group.iter().map(|pin| Term::Node(pin.component)).collect());
    }
    fragment.rename_inputs(|pin| unplaced.binary_search(&pin).map_or(pin, |index| placed[index]));
    outputs
}
