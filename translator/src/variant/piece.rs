//! The vertex stage that builds points, lines and smooth polygons from whole primitives: see [`PieceKey`].

use smallvec::smallvec;

use super::rasterizer::place_point;
use super::varyings::color_interpolation;
use super::vertex::{Source, process_vertex};
use crate::fixed::call;
use crate::flat::{Builder, Interpolation, Node, Outputs, Port, Term, Terms};
use crate::interface::{Key, PieceKey, PieceShape, Slot, Value};
use crate::ir::scalar::{Alu, Op};
use crate::ir::{Scalar, expand};
use crate::stage::StageCode;

/// The results for one corner of a shape: those of its vertex, moved, and with what the fragment stage cannot get
/// from Vulkan in `FrontFacing`, `PointCoord` and `LineCoord`.
pub fn process_corner(builder: &mut Builder, stage: Option<&StageCode>, key: &Key) -> Outputs {
    let piece = &key.piece;
    let [a, b, c, last] = std::array::from_fn(|i| {
        let unsigned = builder.input(Port::Corner.pin(i));
        builder.apply(Op::UintToInt, &[unsigned])
    });
    let provoking = builder.apply(Op::IntAnd, &[last, Term::int((1 << PieceKey::CORNER_SHIFT) - 1)]);
    let corner = [0, 1].map(|bit| {
        let bit = builder.apply(Op::IntAnd, &[last, Term::int(1 << (PieceKey::CORNER_SHIFT + bit))]);
        expand::convert(builder, Scalar::Int, Scalar::Bool, bit)
    });
    let is_line = matches!(piece.shape, PieceShape::Line | PieceShape::LineQuad);
    let at_b = if is_line { corner[0] } else { Term::FALSE };
    let own_and_other = |builder: &mut Builder, a, b| {
        [[at_b, b, a], [at_b, a, b]].map(|operands| builder.apply(Op::Select(Scalar::Int), &operands))
    };

    // Pruning leaves only what is taken from each of these.
    let process = |builder: &mut Builder, vertex| process_vertex(builder, stage, key, Source::Buffer(vertex));
    let has_one_vertex = !is_line && !piece.polygon;
    let [mut outputs, others] = if piece.clipped {
        let vertices = builder.components(record(a, Scalar::Int)).map(|vertex| process(builder, vertex));
        let [a, b] = [1, 2].map(|row| builder.apply(Op::IntAdd, &[a, Term::int(row)]));
        own_and_other(builder, a, b).map(|weights| blend(builder, &vertices, weights))
    } else if has_one_vertex {
        let outputs = process(builder, a);
        [outputs.clone(), outputs]
    } else {
        own_and_other(builder, a, b).map(|vertex| process(builder, vertex))
    };
    if piece.shape == PieceShape::Triangle {
        outputs.insert(Port::Outline, [b, c].iter().map(|&index| builder.apply(Op::IntToFloat, &[index])).collect());
    }
    let [own, other] = [&outputs, &others].map(|outputs| &outputs[&Port::Position]);
    let [a, b] = [(other, own), (own, other)]
        .map(|(if_at_b, otherwise)| if_at_b.iter().zip(otherwise).map(|(&x, &y)| builder.select(at_b, x, y)).collect());
    if piece.shape == PieceShape::LineQuad {
        stop_at_eye(builder, &mut outputs, &others);
    }
    if !has_one_vertex || piece.shape == PieceShape::Triangle {
        let flat = flat_ports(builder, key, &outputs);
        if !flat.is_empty() {
            outputs.extend(process(builder, provoking).into_iter().filter(|(port, _)| flat.contains(port)));
        }
    }
    let corner = corner.map(|bit| builder.select(bit, Term::ONE, Term::ZERO));
    let viewport = builder.read(Value::Viewport);
    let position = place_point(builder, key.raster.points, &outputs);
    let mut shape = Corner { piece, position, a, b, corner, viewport, outputs };

    match piece.shape {
        PieceShape::PointQuad => shape.widen_point(builder, key.raster.flips_y),
        PieceShape::Line | PieceShape::LineQuad => shape.widen_line(builder),
        PieceShape::Triangle => shape.position = call(builder, "hullCorner", &[&shape.position, &corner, &viewport]),
        PieceShape::Off | PieceShape::Point => {}
    }
    if piece.shape != PieceShape::Triangle {
        shape.outputs.insert(Port::FrontFacing, smallvec![Term::ONE]);
    }
    if piece.polygon {
        let third = &process(builder, c)[&Port::Position];
        shape.follow_polygon(builder, third);
    }
    if piece.within_depth {
        shape.position = call(builder, "withinDepthPlanes", &[&shape.position]);
    }
    shape.outputs.insert(Port::Position, shape.position);
    shape.outputs
}

/// Those among `outputs` that a whole primitive takes from its provoking vertex.
fn flat_ports(builder: &Builder, key: &Key, outputs: &Outputs) -> Vec<Port> {
    let is_flat = |(port, terms): &(&Port, &Terms)| match port {
        Port::Color(_) | Port::SecondaryColor(_) => {
            color_interpolation(key, builder.code(), **port) == Interpolation::Flat
        }
        Port::Named(_, Interpolation::Flat) => true,
        _ => !builder.code().are_floats(terms),
    };
    outputs.iter().filter(is_flat).map(|(&port, _)| port).collect()
}

/// The `vec4` at an index of the record buffer, which is where a vertex that started there would have its position.
pub fn record(index: Term, scalar: Scalar) -> Node {
    Node::Fetch { vertex: index, slot: Slot::POSITION, scalar }
}

/// The results at a place between four vertices, whose weights are at the index `weights`.
fn blend(builder: &mut Builder, vertices: &[Outputs; 4], weights: Term) -> Outputs {
    let weights: [Term; 4] = builder.components(record(weights, Scalar::Float));
    let mut blended = vertices[0].clone();
    for (port, terms) in &mut blended {
        for (component, term) in terms.iter_mut().enumerate() {
            let values = vertices.each_ref().map(|vertex| vertex[port][component]);
            if values != [*term; 4] && builder.code().are_floats(&values) {
                *term = call(builder, "weighted", &[&values, &weights])[0];
            }
        }
    }
    blended
}

/// Moves an end that is behind the eye along its line, to the front. In the eye's plane the sides of the line's
/// quad cross, and two triangles that went further would cover more than the line.
fn stop_at_eye(builder: &mut Builder, own: &mut Outputs, other: &Outputs) {
    let share = call(builder, "shareBehindEye", &[&own[&Port::Position], &other[&Port::Position]])[0];
    let is_behind = builder.apply(Op::Less, &[Term::ZERO, share]);
    for (from, &to) in own.values_mut().flatten().zip(other.values().flatten()).filter(|(from, to)| **from != **to) {
        if builder.code().are_floats(&[to]) {
            let moved = builder.apply(Op::Mix, &[*from, to, share]);
            *from = builder.select(is_behind, moved, *from);
        }
    }
}

struct Corner<'a> {
    piece: &'a PieceKey,
    position: Terms,
    a: Terms,
    b: Terms,
    /// 0 or 1 along the shape, and across it.
    corner: [Term; 2],
    viewport: [Term; 4],
    outputs: Outputs,
}

impl Corner<'_> {
    fn widen_point(&mut self, builder: &mut Builder, flips_y: bool) {
        let size = self.outputs.get(&Port::PointSize).map_or(Term::ONE, |size| size[0]);
        self.position = call(builder, "pointCorner", &[&self.position, &self.corner, &[size], &self.viewport]);
        let [across, up] = self.corner;
        let up = if flips_y { builder.apply(Op::Subtract, &[Term::ONE, up]) } else { up };
        self.outputs.insert(Port::PointCoord, smallvec![across, up]);
    }

    fn widen_line(&mut self, builder: &mut Builder) {
        let Self { piece, ref a, ref b, ref viewport, .. } = *self;
        let smooth = &[Term::bool(piece.line_smooth)];
        let axis = call(builder, "lineAxis", &[a, b, viewport, smooth]);
        let mut reach = smallvec![Term::ZERO; 2];
        if piece.shape == PieceShape::LineQuad {
            let line = builder.read(Value::Line);
            reach = call(builder, "lineReach", &[&self.corner, &line, smooth]);
            self.position = call(builder, "lineCorner", &[&self.position, &axis, &reach, viewport]);
        }
        let counter = if piece.line_stipple { builder.input(Port::StippleStart.pin(0)) } else { Term::ZERO };
        let coordinate = call(builder, "lineCoord", &[&self.position, a, b, &axis, &reach, viewport, &[counter]]);
        self.outputs.insert(Port::LineCoord, coordinate);
    }

    fn follow_polygon(&mut self, builder: &mut Builder, c: &[Term]) {
        let Self { piece, ref a, ref b, ref viewport, .. } = *self;
        if piece.offset {
            let [offset, range] = [Value::PolygonOffset, Value::DepthRange].map(|value| builder.read(value));
            self.position = call(builder, "offsetDepth", &[&self.position, a, b, c, viewport, &offset, &range[2..]]);
        }
        let winding = call(builder, "winding", &[a, b, c])[0];
        let order = if piece.clockwise_front { [winding, Term::ZERO] } else { [Term::ZERO, winding] };
        let front = builder.apply(Op::Less, &order);
        self.outputs.insert(Port::FrontFacing, smallvec![builder.select(front, Term::ONE, Term::ZERO)]);
    }
}
