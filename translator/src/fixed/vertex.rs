//! The fixed-function vertex stage.

use smallvec::smallvec;

use super::lighting::Lighting;
use super::{call, has_bit};
use crate::flat::{Builder, Outputs, Port, Term, Terms};
use crate::interface::limits::TEXTURE_COORDS;
use crate::interface::{Face, FixedVertexKey, FogSource, Key, MatrixForm, MatrixName, Normals, Slot, TexGen, Value};
use crate::ir::scalar::{Alu, Op};
use crate::lower::transform_position;

/// A vertex in object and in eye space.
struct Geometry {
    object: [Term; 4],
    eye: Terms,
    normal: Terms,
}

/// Computes what a vertex shader would write. `gl_PointSize` is only the factor that distance scales the size by.
pub fn shade_vertex(builder: &mut Builder, key: &Key, attribute: impl Fn(&mut Builder, Slot) -> [Term; 4]) -> Outputs {
    let fixed = &key.vertex;
    let object = attribute(builder, Slot::POSITION);
    let normal = attribute(builder, Slot::NORMAL);
    let mut outputs = Outputs::from([(Port::Position, transform_position(builder, object))]);
    let eye = transform(builder, MatrixName::ModelView, &object);
    let geometry = Geometry { object, eye, normal: eye_normal(builder, fixed.normals, &normal) };

    let color = attribute(builder, Slot::COLOR);
    let lighting =
        Lighting { key: &fixed.lighting, eye: &geometry.eye, normal: &geometry.normal, attribute: &attribute };
    let faces = &[Face::Front, Face::Back][..1 + usize::from(key.raster.two_sided)];
    if key.raster.is_indexed {
        for &face in faces {
            let index =
                if fixed.lighting.enabled { lighting.index(builder, face) } else { attribute(builder, Slot::INDEX)[0] };
            let masked = call(builder, "maskedIndex", &[&[index]])[0];
            outputs.insert(Port::Color(face), smallvec![masked, Term::ZERO, Term::ZERO, Term::ONE]);
        }
    } else if fixed.lighting.enabled {
        for &face in faces {
            let [primary, secondary] = lighting.colors(builder, face);
            outputs.extend([(Port::Color(face), primary), (Port::SecondaryColor(face), secondary)]);
        }
    } else {
        outputs.insert(Port::Color(Face::Front), color.into());
        outputs.insert(Port::SecondaryColor(Face::Front), attribute(builder, Slot::SECONDARY_COLOR).into());
    }
    for unit in 0..TEXTURE_COORDS {
        let given = attribute(builder, Slot::tex_coord(unit));
        outputs.insert(Port::TexCoord(unit as u8), tex_coord(builder, fixed, &geometry, unit, given));
    }
    let fog = match fixed.fog_source {
        FogSource::EyePlaneAbsolute => {
            outputs.insert(Port::SignedFogCoord, smallvec![geometry.eye[2]]);
            builder.apply(Op::Abs, &geometry.eye[2..3])
        }
        FogSource::EyePlane => geometry.eye[2],
        FogSource::EyeRadial => call(builder, "eyeDistance", &[&geometry.eye])[0],
        FogSource::Coordinate => attribute(builder, Slot::FOG_COORD)[0],
    };
    if fixed.point_attenuation {
        let factors = builder.read(Value::PointAttenuation);
        outputs.insert(Port::PointSize, call(builder, "pointAttenuation", &[&factors, &geometry.eye]));
    }
    outputs.extend([(Port::FogCoord, smallvec![fog]), (Port::ClipVertex, geometry.eye)]);
    outputs
}

fn transform(builder: &mut Builder, matrix: MatrixName, vector: &[Term]) -> Terms {
    let matrix = builder.rows(Value::Matrix(matrix, MatrixForm::Plain));
    call(builder, "transform", &[&matrix, vector])
}

fn eye_normal(builder: &mut Builder, normals: Normals, normal: &[Term]) -> Terms {
    let matrix = builder.rows(Value::NormalMatrix);
    let normal = call(builder, "eyeNormal", &[&matrix, normal]);
    match normals {
        Normals::Unchanged => normal,
        Normals::Rescale => {
            let scale = builder.read(Value::NormalScale);
            call(builder, "rescaled", &[&normal, &scale])
        }
        Normals::Normalize => call(builder, "unit", &[&normal]),
    }
}

fn tex_coord(builder: &mut Builder, key: &FixedVertexKey, geometry: &Geometry, unit: usize, given: [Term; 4]) -> Terms {
    let Geometry { object, eye, normal } = geometry;
    let distance = |builder: &mut Builder, plane, point: &[Term]| {
        let plane = builder.read(plane);
        call(builder, "planeDistance", &[&plane, point])[0]
    };
    let generate = |(i, mode)| match (mode, i) {
        (TexGen::ObjectLinear, _) => distance(builder, Value::ObjectPlane(unit as u8, i as u8), object),
        (TexGen::EyeLinear, _) => distance(builder, Value::EyePlane(unit as u8, i as u8), eye),
        (TexGen::SphereMap, 0..2) => call(builder, "sphereMap", &[eye, normal])[i],
        (TexGen::ReflectionMap, 0..3) => call(builder, "reflectionMap", &[eye, normal])[i],
        (TexGen::NormalMap, 0..3) => normal[i],
        _ => given[i],
    };
    let coordinate: Terms = key.tex_gen[unit].into_iter().enumerate().map(generate).collect();
    match has_bit(key.texture_matrices, unit) {
        true => transform(builder, MatrixName::Texture(unit as u8), &coordinate),
        false => coordinate,
    }
}
