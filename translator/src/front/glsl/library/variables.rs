//! The built-in variables, state and constants: section 7 of GLSL 1.20.

use crate::front::glsl::dialect::Needs;
use crate::interface::limits::{self, DeviceLimits};
use crate::ir::{
    Builtin, Extensions, Face, MatrixForm, MatrixSource, Precision, Shape, Stage, Storage, Type, Types, Version,
};

/// The value of the constant `name`.
pub fn constant(name: &str, device: &DeviceLimits) -> Option<(i32, Needs)> {
    let (value, needs) = match name {
        "gl_MinProgramTexelOffset" => {
            return Some((*limits::TEXEL_OFFSETS.start(), Needs::V130.or(Extensions::PACK_420)));
        }
        "gl_MaxProgramTexelOffset" => {
            return Some((*limits::TEXEL_OFFSETS.end(), Needs::V130.or(Extensions::PACK_420)));
        }
        _ => maximum(name.strip_prefix("gl_Max")?, device)?,
    };
    Some((value as i32, needs))
}

fn maximum(name: &str, device: &DeviceLimits) -> Option<(usize, Needs)> {
    const ES300: Needs = Needs::CG.and_es(Version::Es300);
    Some(match name {
        "Lights" => (limits::LIGHTS, Needs::LEGACY),
        "ClipPlanes" => (limits::CLIP_PLANES, Needs::LEGACY),
        "TextureUnits" => (limits::TEXTURE_COORDS, Needs::LEGACY),
        "TextureCoords" => (limits::TEXTURE_COORDS, Needs::LEGACY),
        "VertexUniformComponents" => (limits::UNIFORM_COMPONENTS, Needs::DESKTOP),
        "FragmentUniformComponents" => (limits::UNIFORM_COMPONENTS, Needs::DESKTOP),
        "VaryingFloats" => (device.varying_floats(), Needs::DESKTOP),
        "VaryingComponents" => (device.varying_floats(), Needs::since(Version::V130)),
        "ClipDistances" => (limits::CLIP_PLANES, Needs::since(Version::V130)),
        "VertexOutputComponents"
        | "GeometryInputComponents"
        | "GeometryVaryingComponents"
        | "GeometryOutputComponents"
        | "FragmentInputComponents" => (device.vertex_components(), Needs::V150),
        "GeometryOutputVertices" => (limits::GEOMETRY_VERTICES, Needs::V150),
        "GeometryTotalOutputComponents" => (limits::GEOMETRY_TOTAL_OUTPUTS, Needs::V150),
        "GeometryTextureImageUnits" => (limits::STAGE_SAMPLERS, Needs::V150),
        "GeometryUniformComponents" => (limits::UNIFORM_COMPONENTS, Needs::V150),
        "VertexAttribs" => (limits::VERTEX_ATTRIBUTES, Needs::NOTHING),
        "VertexTextureImageUnits" => (limits::STAGE_SAMPLERS, Needs::NOTHING),
        "TextureImageUnits" => (limits::STAGE_SAMPLERS, Needs::NOTHING),
        "CombinedTextureImageUnits" => (device.samplers, Needs::NOTHING),
        "DrawBuffers" => (device.draw_buffers, Needs::NOTHING),
        "VertexUniformVectors" => (limits::UNIFORM_COMPONENTS / 4, Needs::ES),
        "FragmentUniformVectors" => (limits::UNIFORM_COMPONENTS / 4, Needs::ES),
        "VaryingVectors" => (device.varying_floats() / 4, Needs::ES),
        "VertexOutputVectors" | "FragmentInputVectors" => (device.vertex_components() / 4, ES300),
        _ => return None,
    })
}

/// The variable that `name` stands for in `stage`.
pub fn variable(name: &str, stage: Stage) -> Option<(Builtin, Storage)> {
    let name = name.strip_prefix("gl_")?;
    let own = match stage {
        Stage::Vertex => vertex_variable(name),
        Stage::Geometry => geometry_variable(name),
        Stage::Fragment => fragment_variable(name),
    };
    own.or_else(|| match name {
        "TexCoord" => Some((Builtin::TexCoord, Storage::Varying)),
        "ClipDistance" => Some((Builtin::ClipDistance, Storage::Varying)),
        "FogFragCoord" => Some((Builtin::FogFragCoord, Storage::Varying)),
        _ => Some((state(name)?, Storage::Uniform)),
    })
}

fn vertex_variable(name: &str) -> Option<(Builtin, Storage)> {
    Some(match name {
        "Vertex" => (Builtin::Vertex, Storage::Attribute),
        "Normal" => (Builtin::Normal, Storage::Attribute),
        "Color" => (Builtin::Color, Storage::Attribute),
        "SecondaryColor" => (Builtin::SecondaryColor, Storage::Attribute),
        "FogCoord" => (Builtin::FogCoord, Storage::Attribute),
        "InstanceID" | "InstanceIDARB" | "InstanceIDEXT" => (Builtin::InstanceId, Storage::Attribute),
        "VertexID" => (Builtin::VertexId, Storage::Attribute),
        "Position" => (Builtin::Position, Storage::Output),
        "PointSize" => (Builtin::PointSize, Storage::Output),
        "ClipVertex" => (Builtin::ClipVertex, Storage::Output),
        _ => match (name.strip_prefix("MultiTexCoord").map(str::as_bytes), sided(name)) {
            (Some(&[digit @ b'0'..=b'7']), _) => (Builtin::MultiTexCoord(digit - b'0'), Storage::Attribute),
            (_, Some((face, "Color"))) => (Builtin::FaceColor(face), Storage::Varying),
            (_, Some((face, "SecondaryColor"))) => (Builtin::FaceSecondaryColor(face), Storage::Varying),
            _ => return None,
        },
    })
}

/// The members of `gl_PerVertex`.
pub const PER_VERTEX_MEMBERS: [&str; 10] = [
    "gl_Position",
    "gl_PointSize",
    "gl_ClipDistance",
    "gl_ClipVertex",
    "gl_FrontColor",
    "gl_BackColor",
    "gl_FrontSecondaryColor",
    "gl_BackSecondaryColor",
    "gl_TexCoord",
    "gl_FogFragCoord",
];

fn geometry_variable(name: &str) -> Option<(Builtin, Storage)> {
    Some(match name {
        "PrimitiveIDIn" => (Builtin::PrimitiveIdIn, Storage::Input),
        "PrimitiveID" => (Builtin::PrimitiveId, Storage::Output),
        "Layer" => (Builtin::Layer, Storage::Output),
        _ => vertex_variable(name).filter(|(builtin, _)| builtin.is_per_vertex())?,
    })
}

/// The output of the vertex stage that an array of ARB_geometry_shader4, such as `gl_PositionIn`, has for each vertex.
pub fn vertex_array(name: &str) -> Option<Builtin> {
    let (builtin, _) = variable(name.strip_suffix("In")?, Stage::Vertex)?;
    builtin.is_per_vertex().then_some(builtin)
}

fn fragment_variable(name: &str) -> Option<(Builtin, Storage)> {
    Some(match name {
        "Color" => (Builtin::VaryingColor, Storage::Varying),
        "SecondaryColor" => (Builtin::VaryingSecondaryColor, Storage::Varying),
        "FragCoord" => (Builtin::FragCoord, Storage::Input),
        "FrontFacing" => (Builtin::FrontFacing, Storage::Input),
        "PrimitiveID" => (Builtin::PrimitiveId, Storage::Input),
        "PointCoord" => (Builtin::PointCoord, Storage::Input),
        "FragColor" => (Builtin::FragColor, Storage::Output),
        "FragData" => (Builtin::FragData, Storage::Output),
        "FragDepth" | "FragDepthEXT" => (Builtin::FragDepth, Storage::Output),
        _ => return None,
    })
}

fn sided(name: &str) -> Option<(Face, &str)> {
    let front = name.strip_prefix("Front").map(|rest| (Face::Front, rest));
    front.or_else(|| name.strip_prefix("Back").map(|rest| (Face::Back, rest)))
}

fn state(name: &str) -> Option<Builtin> {
    let plane = |prefix| ["S", "T", "R", "Q"].iter().position(|&axis| name.strip_prefix(prefix) == Some(axis));
    Some(match name {
        "NormalMatrix" => Builtin::NormalMatrix,
        "NormalScale" => Builtin::NormalScale,
        "DepthRange" => Builtin::DepthRange,
        "ClipPlane" => Builtin::ClipPlane,
        "Point" => Builtin::Point,
        "LightSource" => Builtin::LightSource,
        "LightModel" => Builtin::LightModel,
        "TextureEnvColor" => Builtin::TextureEnvColor,
        "Fog" => Builtin::Fog,
        _ if let Some(axis) = plane("EyePlane") => Builtin::EyePlane(axis as u8),
        _ if let Some(axis) = plane("ObjectPlane") => Builtin::ObjectPlane(axis as u8),
        _ if let Some((face, "Material")) = sided(name) => Builtin::Material(face),
        _ if let Some((face, "LightModelProduct")) = sided(name) => Builtin::LightModelProduct(face),
        _ if let Some((face, "LightProduct")) = sided(name) => Builtin::LightProduct(face),
        _ => return matrix(name),
    })
}

fn matrix(name: &str) -> Option<Builtin> {
    let (source, form) = name.split_once("Matrix")?;
    let source = match source {
        "ModelView" => MatrixSource::ModelView,
        "Projection" => MatrixSource::Projection,
        "ModelViewProjection" => MatrixSource::ModelViewProjection,
        "Texture" => MatrixSource::Texture,
        _ => return None,
    };
    let form = match form {
        "" => MatrixForm::Plain,
        "Inverse" => MatrixForm::Inverse,
        "Transpose" => MatrixForm::Transpose,
        "InverseTranspose" => MatrixForm::InverseTranspose,
        _ => return None,
    };
    Some(Builtin::Matrix(source, form))
}

/// `name` tells apart the several that some built-ins have.
pub fn needs(builtin: Builtin, name: &str) -> Needs {
    use Builtin::*;
    match builtin {
        InstanceId if name == "gl_InstanceIDEXT" => Needs::extension(Extensions::ES_DRAW_INSTANCED),
        FragDepth if name == "gl_FragDepthEXT" => Needs::extension(Extensions::ES_FRAG_DEPTH),
        // `gl_PointCoord` came with OpenGL 2.0, though only GLSL 1.20 lists it.
        Position | PointSize | FragCoord | FrontFacing | PointCoord | DepthRange => Needs::NOTHING,
        FragColor | FragData => Needs::NOT_ES300,
        FragDepth => Needs::DESKTOP.and_es(Version::Es300),
        VertexId => Needs::SHADER4,
        InstanceId => Needs::V140.or(Extensions::DRAW_INSTANCED).or(Extensions::GPU_SHADER4),
        ClipDistance => Needs::since(Version::V130),
        PrimitiveIdIn | Layer => Needs::GEOMETRY,
        PrimitiveId => Needs::GEOMETRY.or(Extensions::GPU_SHADER4),
        _ => Needs::LEGACY,
    }
}

/// The name of the structure type of a piece of state, or of its elements.
fn structure_name(builtin: Builtin) -> Option<&'static str> {
    Some(match builtin {
        Builtin::DepthRange => "gl_DepthRangeParameters",
        Builtin::Point => "gl_PointParameters",
        Builtin::Material(_) => "gl_MaterialParameters",
        Builtin::LightSource => "gl_LightSourceParameters",
        Builtin::LightModel => "gl_LightModelParameters",
        Builtin::LightModelProduct(_) => "gl_LightModelProducts",
        Builtin::LightProduct(_) => "gl_LightProducts",
        Builtin::Fog => "gl_FogParameters",
        _ => return None,
    })
}

/// The members of the built-in structure `name`, each a vector of so many floats.
fn members(name: &str) -> Option<&'static [(&'static str, u8)]> {
    Some(match name {
        "gl_DepthRangeParameters" => &[("near", 1), ("far", 1), ("diff", 1)],
        "gl_PointParameters" => &[
            ("size", 1),
            ("sizeMin", 1),
            ("sizeMax", 1),
            ("fadeThresholdSize", 1),
            ("distanceConstantAttenuation", 1),
            ("distanceLinearAttenuation", 1),
            ("distanceQuadraticAttenuation", 1),
        ],
        "gl_MaterialParameters" => {
            &[("emission", 4), ("ambient", 4), ("diffuse", 4), ("specular", 4), ("shininess", 1)]
        }
        "gl_LightSourceParameters" => &[
            ("ambient", 4),
            ("diffuse", 4),
            ("specular", 4),
            ("position", 4),
            ("halfVector", 4),
            ("spotDirection", 3),
            ("spotExponent", 1),
            ("spotCutoff", 1),
            ("spotCosCutoff", 1),
            ("constantAttenuation", 1),
            ("linearAttenuation", 1),
            ("quadraticAttenuation", 1),
        ],
        "gl_LightModelParameters" => &[("ambient", 4)],
        "gl_LightModelProducts" => &[("sceneColor", 4)],
        "gl_LightProducts" => &[("ambient", 4), ("diffuse", 4), ("specular", 4)],
        "gl_FogParameters" => &[("color", 4), ("density", 1), ("start", 1), ("end", 1), ("scale", 1)],
        _ => return None,
    })
}

/// The built-in structure `name`, which is added to `types` on its first use.
pub fn structure(name: &str, types: &mut Types) -> Option<Type> {
    let members = members(name)?.iter().map(|&(name, rows)| (name, Type::vec(rows)));
    Some(types.structure_named(name).unwrap_or_else(|| {
        let ty = types.structure(name, members);
        types.set_precisions(ty, std::iter::repeat(Some(Precision::High)));
        ty
    }))
}

pub fn type_of(builtin: Builtin, types: &mut Types) -> Type {
    use Builtin::*;
    let element = match builtin {
        Normal => Type::vec(3),
        PointCoord => Type::vec(2),
        FogCoord | FogFragCoord | PointSize | FragDepth | NormalScale => Type::FLOAT,
        VertexId | InstanceId => Type::INT,
        PrimitiveIdIn | PrimitiveId | Layer => Type::INT,
        ClipDistance => Type::FLOAT,
        FrontFacing => Type::BOOL,
        Matrix(..) => Type::Basic(Shape::matrix(4, 4)),
        NormalMatrix => Type::Basic(Shape::matrix(3, 3)),
        _ => structure_name(builtin).and_then(|name| structure(name, types)).unwrap_or(Type::vec(4)),
    };
    let length = match builtin {
        TexCoord | ClipDistance => None,
        FragData => Some(limits::DRAW_BUFFERS),
        ClipPlane => Some(limits::CLIP_PLANES),
        LightSource | LightProduct(_) => Some(limits::LIGHTS),
        TextureEnvColor => Some(limits::TEXTURE_COORDS),
        Matrix(MatrixSource::Texture, _) | EyePlane(_) | ObjectPlane(_) => Some(limits::TEXTURE_COORDS),
        _ => return element,
    };
    types.array(element, length.map(|length| length as u32))
}
