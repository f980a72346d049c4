//! What the last stage before rasterization does to each vertex once the shader's own code has run.

use smallvec::smallvec;

use crate::fixed::{call, has_bit};
use crate::flat::{Builder, Outputs, Port, Term, Terms};
use crate::interface::limits::CLIP_PLANES;
use crate::interface::{ClipDepth, Face, Key, PieceShape, PixelSource, PointKey, Value};
use crate::ir::scalar::{Alu, Op};

/// Applies the fixed state to a vertex.
///
/// The results always hold the position, in OpenGL's clip space. They hold a clip distance for each enabled plane,
/// the size of a point's square if points are drawn, and the back colours only if back faces use them.
pub fn finish_vertex(builder: &mut Builder, key: &Key, is_program: bool, mut outputs: Outputs) -> Outputs {
    outputs.entry(Port::Position).or_insert(smallvec![Term::ZERO; 4]);
    finish_colors(builder, key, &mut outputs);
    let written_size = outputs.remove(&Port::PointSize);
    if key.raster.points.enabled {
        outputs.extend(size_point(builder, key.raster.points, is_program, written_size));
    }
    if key.raster.clip_planes != 0 && key.pixels == PixelSource::Off {
        outputs.insert(Port::ClipDistances, clip_distances(builder, key.raster.clip_planes, &outputs));
    }
    if key.raster.depth == ClipDepth::Converted {
        outputs.insert(Port::Position, call(builder, "signedPosition", &[&outputs[&Port::Position]]));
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

/// Writes a finished vertex, with its position in the device's clip space.
pub fn write_vertex(builder: &mut Builder, key: &Key, mut outputs: Outputs) {
    let mut position = outputs[&Port::Position].clone();
    if key.raster.clamp_depth {
        // Halfway between the near and the far plane, so that neither clips.
        outputs.insert(Port::UnclippedDepth, smallvec![std::mem::replace(&mut position[2], Term::ZERO)]);
    }
    if key.raster.flips_y {
        position[1] = builder.apply(Op::Negate, &position[1..2]);
    }
    if !key.gl_clip_space && key.raster.depth != ClipDepth::Unsigned {
        position = call(builder, "vulkanPosition", &[&position]);
    }
    outputs.insert(Port::Position, position);
    builder.write_outputs(&outputs);
}

/// Whether the device itself reads a port that [`write_vertex`] wrote.
pub fn is_read_by_device(key: &Key, port: Port) -> bool {
    match port {
        Port::Position | Port::Captured(_) => true,
        Port::Layer => key.raster.is_layered,
        Port::PointSize => key.piece.shape != PieceShape::PointQuad,
        Port::ClipDistances => !key.raster.clip_by_discard,
        _ => false,
    }
}

fn finish_colors(builder: &mut Builder, key: &Key, outputs: &mut Outputs) {
    if !key.raster.two_sided {
        outputs.retain(|port, _| !matches!(port, Port::Color(Face::Back) | Port::SecondaryColor(Face::Back)));
    }
    clamp_colors(builder, key, outputs);
}

pub fn clamp_colors(builder: &mut Builder, key: &Key, outputs: &mut Outputs) {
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

/// A stage that writes neither distances nor a clip vertex is clipped where it appears, as programs written for ATI's
/// drivers expect.
fn clip_distances(builder: &mut Builder, planes: u8, outputs: &Outputs) -> Terms {
    let enabled = (0..CLIP_PLANES).filter(|&index| has_bit(planes, index));
    if let Some(written) = outputs.get(&Port::WrittenDistances) {
        return enabled.map(|index| written.get(index).copied().unwrap_or(Term::ZERO)).collect();
    }
    let (vertex, plane): (_, fn(u8) -> Value) = match outputs.get(&Port::ClipVertex) {
        Some(eye) => (eye, Value::ClipPlane),
        None => (&outputs[&Port::Position], Value::ClipSpacePlane),
    };
    let distance = |index: usize| {
        let plane = builder.read(plane(index as u8));
        call(builder, "planeDistance", &[&plane, vertex])[0]
    };
    enabled.map(distance).collect()
}
