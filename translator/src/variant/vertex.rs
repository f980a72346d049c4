//! One vertex, from its attributes to what rasterization needs, whichever kind of stage processes it.

use super::capture::finish_or_capture;
use super::sampling::look_up_for;
use crate::fixed::shade_vertex;
use crate::flat::{Builder, Node, Outputs, Pin, Port, Term};
use crate::interface::limits::TEXTURE_COORDS;
use crate::interface::{Face, Key, PixelSource, Scalar, Slot, Stage, Value};
use crate::ir::scalar::{Alu, Op};
use crate::stage::StageCode;

/// Where the attributes that are not constant come from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Inputs,
    /// The vertex that starts at this index of the record buffer.
    Buffer(Term),
    /// A geometry stage's inputs, from the primitive's vertex with this number.
    Relayed(u8),
}

impl Source {
    fn input(self, builder: &mut Builder, pin: Pin) -> Term {
        builder.pure(if let Self::Relayed(vertex) = self { Node::VertexInput(pin, vertex) } else { Node::Input(pin) })
    }
}

/// The vertex stage, where it is the last before rasterization: see [`finish_vertex`](super::rasterizer::finish_vertex).
pub fn process_vertex(builder: &mut Builder, stage: Option<&StageCode>, key: &Key, source: Source) -> Outputs {
    let outputs = run_vertex(builder, stage, key, source);
    finish_or_capture(builder, key, stage, outputs)
}

/// The vertex stage's own results.
pub fn run_vertex(builder: &mut Builder, stage: Option<&StageCode>, key: &Key, source: Source) -> Outputs {
    let attribute = |builder: &mut Builder, slot| typed_attribute(builder, key, source, slot, Scalar::Float);
    match stage {
        _ if key.pixels != PixelSource::Off => pass_through(builder, attribute),
        None => shade_vertex(builder, key, attribute),
        Some(stage) => builder.inline(
            &stage.code,
            |builder, pin| match pin.port {
                Port::Attribute(slot) => {
                    typed_attribute(builder, key, source, slot, pin.scalar)[pin.component as usize]
                }
                Port::VertexId if key.constant_inputs & Slot::VERTEX_ID.bit() == 0 => {
                    typed_attribute(builder, key, source, Slot::VERTEX_ID, Scalar::Int)[0]
                }
                Port::InstanceId if key.raster.instance_is_input => {
                    let [instance, ..] = attribute(builder, Slot::INSTANCE);
                    builder.apply(Op::FloatToInt, &[instance])
                }
                _ => source.input(builder, pin),
            },
            |builder, lookup| look_up_for(builder, stage, key, &key.samplers[Stage::Vertex], lookup),
        ),
    }
}

fn typed_attribute(builder: &mut Builder, key: &Key, source: Source, slot: Slot, scalar: Scalar) -> [Term; 4] {
    if key.constant_inputs & slot.bit() != 0 {
        return builder.stored_row(Value::Current(slot), 0, scalar);
    }
    let [x, y, z, w] = match source {
        Source::Inputs | Source::Relayed(_) => {
            std::array::from_fn(|i| source.input(builder, Pin { scalar, ..Port::Attribute(slot).pin(i) }))
        }
        Source::Buffer(vertex) => builder.components(Node::Fetch { vertex, slot, scalar }),
    };
    match slot {
        _ if key.plain_inputs & slot.bit() == 0 || scalar != Scalar::Float => {}
        Slot::COLOR | Slot::SECONDARY_COLOR => builder.assume_saturated([x, y, z, w]),
        _ => return [x, y, Term::ZERO, Term::ONE],
    }
    [x, y, z, w]
}

fn pass_through(builder: &mut Builder, attribute: impl Fn(&mut Builder, Slot) -> [Term; 4]) -> Outputs {
    let ports = [
        (Port::Position, Slot::POSITION),
        (Port::Color(Face::Front), Slot::COLOR),
        (Port::SecondaryColor(Face::Front), Slot::SECONDARY_COLOR),
        (Port::FogCoord, Slot::FOG_COORD),
        (Port::Attribute(Slot::IMAGE_COORD), Slot::IMAGE_COORD),
    ];
    let tex_coords = (0..TEXTURE_COORDS).map(|unit| (Port::TexCoord(unit as u8), Slot::tex_coord(unit)));
    ports.into_iter().chain(tex_coords).map(|(port, slot)| (port, attribute(builder, slot).into())).collect()
}
