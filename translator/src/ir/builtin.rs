//! The variables and state that GL supplies.

use super::{Face, List, MatrixForm};
use crate::interface::Value;

/// Which `mat4` of GL's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixSource {
    ModelView,
    Projection,
    ModelViewProjection,
    /// An array, by texture coordinate set.
    Texture,
}

/// What a built-in global stands for. Each has the type that section 7 of GLSL 1.20 gives the variable of that name,
/// with members in that order. `gl_Max*` constants are folded, and never appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    // Attributes.
    Vertex,
    Normal,
    /// `gl_Color` in the vertex stage.
    Color,
    /// `gl_SecondaryColor` in the vertex stage.
    SecondaryColor,
    FogCoord,
    MultiTexCoord(u8),
    VertexId,
    InstanceId,

    // Outputs of the vertex stage.
    Position,
    PointSize,
    ClipVertex,

    // The geometry stage's own. The fragment stage reads the second.
    PrimitiveIdIn,
    PrimitiveId,
    Layer,

    // Varyings.
    /// `gl_FrontColor` or `gl_BackColor`.
    FaceColor(Face),
    FaceSecondaryColor(Face),
    /// `gl_Color` in the fragment stage.
    VaryingColor,
    /// `gl_SecondaryColor` in the fragment stage.
    VaryingSecondaryColor,
    /// Unsized unless it is redeclared, or a lenient compile met a dynamic index.
    TexCoord,
    FogFragCoord,
    /// Unsized, as `TexCoord` is.
    ClipDistance,

    // Inputs and outputs of the fragment stage.
    FragCoord,
    FrontFacing,
    PointCoord,
    FragColor,
    FragData,
    FragDepth,

    // Uniform state.
    Matrix(MatrixSource, MatrixForm),
    NormalMatrix,
    NormalScale,
    DepthRange,
    ClipPlane,
    Point,
    Material(Face),
    LightSource,
    LightModel,
    LightModelProduct(Face),
    LightProduct(Face),
    TextureEnvColor,
    /// `gl_EyePlaneS`, `T`, `R` or `Q`, as 0 to 3.
    EyePlane(u8),
    ObjectPlane(u8),
    Fog,
    /// A `PARAM` of an assembly program: a `vec4`, or an array of them, with a one-`vec4` value for each.
    Parameters(List<Value>),
}
