//! One vertex, from its attributes to what rasterization needs, whichever kind of stage processes it.

use smallvec::smallvec;

use super::sampling::look_up_for;
use crate::fixed::{call, has_bit, shade_vertex};
use crate::flat::{Builder, Node, Outputs, Port, Term, Terms};
use crate::interface::limits::{CLIP_PLANES, TEXTURE_COORDS};
use crate::interface::{Face, Key, PieceShape, PixelSource, PointKey, Slot, Stage, Value};
use crate::ir::scalar::{Alu, Op};
use crate::stage::StageCode;

/// Where the attributes that are not constant come from.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    Inputs,
    /// The vertex that starts at this index of the record buffer.
    Buffer(Term),
}

/// The results always hold the position, in OpenGL's clip space. They hold a clip distance for each enabled plane,
/// the size of a point's square if points are drawn, and the back colours only if back faces use them.
pub fn process_vertex(builder: &mut Builder, stage: Option<&StageCode>, key: &Key, source: Source) -> Outputs {
    let attribute = |builder: &mut Builder, slot| attribute(builder, key, source, slot);
    let mut outputs = match stage {
        _ if key.pixels != PixelSource::Off => pass_through(builder, attribute),
        None => shade_vertex(builder, key, attribute),
        Some(stage) => builder.inline(
            &stage.code,
            |builder, pin| match pin.port {
                Port::Attribute(slot) => attribute(builder, slot)[pin.component as usize],
                Port::InstanceId if key.raster.instance_is_input => {
                    let [instance, ..] = attribute(builder, Slot::INSTANCE);
                    builder.apply(Op::FloatToInt, &[instance])
                }
                _ => builder.input(pin),
            },
            |builder, lookup| look_up_for(builder, stage, key, &key.samplers[Stage::Vertex], lookup),
        ),
    };
    outputs.entry(Port::Position).or_insert(smallvec![Term::ZERO; 4]);
    finish_colors(builder, key, &mut outputs);
    let written_size = outputs.remove(&Port::PointSize);
    if key.raster.points.enabled {
        outputs.extend(size_point(builder, key.raster.points, stage.is_some(), written_size));
    }
    if key.raster.clip_planes != 0 && key.pixels == PixelSource::Off {
        outputs.insert(Port::ClipDistances, clip_distances(builder, key.raster.clip_planes, &outputs));
    }
    if key.raster.clip_depth_by_distance {
        let distances = call(builder, "depthDistances", &[&outputs[&Port::Position]]);
        outputs.entry(Port::ClipDistances).or_default().extend(distances);
    }
    // The point of a piece is moved later, once its polygon's facing and slope are known.
    if key.piece.shape == PieceShape::Off {
        outputs.insert(Port::Position, place_point(builder, key.raster.points, &outputs));
    }
    outputs
}

/// The position among `outputs`, which for an aliased point is moved so that its square lies on whole pixels.
pub fn place_point(builder: &mut Builder, points: PointKey, outputs: &Outputs) -> Terms {
    let position = &outputs[&Port::Position];
    let Some(size) = outputs.get(&Port::PointSize).filter(|_| points.aliased) else { return position.clone() };
    let viewport = builder.read(Value::Viewport);
    call(builder, "onPixels", &[position, size, &viewport])
}

fn attribute(builder: &mut Builder, key: &Key, source: Source, slot: Slot) -> [Term; 4] {
    if key.constant_inputs & slot.bit() != 0 {
        return builder.read(Value::Current(slot));
    }
    let [x, y, z, w] = match source {
        Source::Inputs => std::array::from_fn(|i| builder.input(Port::Attribute(slot).pin(i))),
        Source::Buffer(vertex) => builder.floats(Node::Fetch { vertex, slot }),
    };
    if key.planar_inputs & slot.bit() != 0 { [x, y, Term::ZERO, Term::ONE] } else { [x, y, z, w] }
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

fn finish_colors(builder: &mut Builder, key: &Key, outputs: &mut Outputs) {
    if !key.raster.two_sided {
        outputs.retain(|port, _| !matches!(port, Port::Color(Face::Back) | Port::SecondaryColor(Face::Back)));
    }
    if !key.raster.unclamped_vertex_color {
        let colors = outputs.iter_mut().filter(|(port, _)| matches!(port, Port::Color(_) | Port::SecondaryColor(_)));
        colors.flat_map(|(_, color)| color).for_each(|term| *term = builder.saturate(*term));
    }
}

fn size_point(builder: &mut Builder, points: PointKey, is_program: bool, written: Option<Terms>) -> [(Port, Terms); 2] {
    let point = builder.read(Value::PointSize);
    let size = match written {
        Some(size) if is_program && points.program_size => size,
        attenuation => {
            let scale = attenuation.filter(|_| !is_program).map_or(Term::ONE, |scale| scale[0]);
            call(builder, "pointSize", &[&point, &[scale]])
        }
    };
    let faded =
        if points.fade { call(builder, "fadedPoint", &[&size, &point[3..]]) } else { smallvec![size[0], Term::ONE] };
    let square = call(builder, "squareSize", &[&faded, &[Term::bool(points.smooth)], &[Term::bool(points.aliased)]]);
    [(Port::PointSize, square), (Port::PointFade, faded[1..].into())]
}

/// A stage that writes no clip vertex is clipped where it appears, as programs written for ATI's drivers expect.
fn clip_distances(builder: &mut Builder, planes: u8, outputs: &Outputs) -> Terms {
    let (vertex, plane): (_, fn(u8) -> Value) = match outputs.get(&Port::ClipVertex) {
        Some(eye) => (eye, Value::ClipPlane),
        None => (&outputs[&Port::Position], Value::ClipSpacePlane),
    };
    let distance = |index: usize| {
        let plane = builder.read(plane(index as u8));
        call(builder, "planeDistance", &[&plane, vertex])[0]
    };
    (0..CLIP_PLANES).filter(|&index| has_bit(planes, index)).map(distance).collect()
}
