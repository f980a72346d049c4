//! The entry point's arguments and result.

use naga::{Binding, BuiltIn, Expression, FunctionArgument, FunctionResult, Sampling, Scalar, StructMember, TypeInner};
use rustc_hash::FxHashMap;

use super::function::Expr;
use super::{FunctionWriter, StageLayout};
use crate::flat::{Interpolation, Pin, Port};

/// The arguments declared so far.
#[derive(Default)]
pub struct Inputs(FxHashMap<Port, Expr>);

impl Inputs {
    pub fn read(&mut self, writer: &mut FunctionWriter, layout: &StageLayout, Pin { port, component }: Pin) -> Expr {
        let (scalar, len) = match port {
            Port::InstanceId => (Scalar::U32, 1),
            Port::Corner => (Scalar::U32, 4),
            Port::FrontFacing => (Scalar::BOOL, 1),
            Port::StippleStart => (Scalar::F32, 1),
            Port::PointCoord => (Scalar::F32, 2),
            Port::Location(_, len, _) => (Scalar::F32, len.into()),
            _ => (Scalar::F32, 4),
        };
        let whole = *self.0.entry(port).or_insert_with(|| argument(writer, binding(layout, port), scalar, len));
        let value = if len > 1 { writer.component(whole, component) } else { whole };
        if scalar == Scalar::U32 { writer.bitcast(value, Scalar::I32) } else { value }
    }
}

pub fn argument(writer: &mut FunctionWriter, binding: Binding, scalar: Scalar, len: usize) -> Expr {
    let ty = writer.vector_type(scalar, len);
    writer.function.arguments.push(FunctionArgument { name: None, ty, binding: Some(binding) });
    writer.expr(Expression::FunctionArgument(writer.function.arguments.len() as u32 - 1))
}

/// Declares the result, and returns its value. A stage with no outputs has none.
pub fn result(writer: &mut FunctionWriter, layout: &StageLayout, outputs: Vec<(Port, Vec<Expr>)>) -> Option<Expr> {
    let (mut members, mut components) = (Vec::new(), Vec::new());
    let mut span = 0;
    for (port, floats) in outputs {
        let len = floats.len();
        let (ty, value) = if port == Port::ClipDistances {
            let ty = writer.float_array_type(len);
            (ty, writer.expr(Expression::Compose { ty, components: floats }))
        } else if port == Port::SampleMask {
            (writer.vector_type(Scalar::U32, 1), writer.bitcast(floats[0], Scalar::U32))
        } else {
            (writer.vector_type(Scalar::F32, len), writer.floats(floats))
        };
        members.push(StructMember { name: None, ty, binding: Some(binding(layout, port)), offset: span });
        components.push(value);
        span += 16 * len.div_ceil(4) as u32;
    }
    let ty = (span > 0).then(|| writer.ty(TypeInner::Struct { members, span }))?;
    writer.function.result = Some(FunctionResult { ty, binding: None });
    Some(writer.expr(Expression::Compose { ty, components }))
}

pub fn location(location: usize) -> Binding {
    let location = location as u32;
    Binding::Location { location, interpolation: None, sampling: None, blend_src: None, per_primitive: false }
}

fn binding(layout: &StageLayout, port: Port) -> Binding {
    Binding::BuiltIn(match port {
        Port::Attribute(slot) => return location(layout.rank(slot) as usize),
        Port::Corner => return location(0),
        Port::StippleStart => return location(1),
        Port::FragData(buffer) => return location(buffer.into()),
        Port::Location(location, _, interpolation) => return varying(location, interpolation),
        Port::InstanceId => BuiltIn::InstanceIndex,
        // Programs that draw in several passes count on equal depths, whatever computed them.
        Port::Position => BuiltIn::Position { invariant: true },
        Port::FragCoord => BuiltIn::Position { invariant: false },
        Port::PointSize => BuiltIn::PointSize,
        Port::ClipDistances => BuiltIn::ClipDistances,
        Port::FrontFacing => BuiltIn::FrontFacing,
        Port::PointCoord => BuiltIn::PointCoord,
        Port::Depth => BuiltIn::FragDepth,
        Port::SampleMask => BuiltIn::SampleMask,
        _ => unreachable!("{port:?} does not reach Vulkan"),
    })
}

fn varying(location: u8, interpolation: Interpolation) -> Binding {
    let (interpolation, sampling) = match interpolation {
        Interpolation::Smooth => (naga::Interpolation::Perspective, None),
        Interpolation::Centroid => (naga::Interpolation::Perspective, Some(Sampling::Centroid)),
        Interpolation::Flat => (naga::Interpolation::Flat, None),
    };
    let (location, interpolation) = (location.into(), Some(interpolation));
    Binding::Location { location, interpolation, sampling, blend_src: None, per_primitive: false }
}
