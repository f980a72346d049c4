//! The names of a function's inputs and outputs.

use super::Terms;
use crate::interface::{Face, Scalar, Slot};

/// How a varying is interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Interpolation {
    Smooth,
    Centroid,
    Flat,
    /// `noperspective`.
    Linear,
    LinearCentroid,
}

impl Interpolation {
    pub const ALL: [Self; 5] = [Self::Smooth, Self::Centroid, Self::Flat, Self::Linear, Self::LinearCentroid];
}

/// Where captured words go. The offset and the stride are in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CapturePlace {
    pub location: u8,
    pub buffer: u8,
    pub offset: u8,
    pub stride: u8,
}

/// An input or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Port {
    Attribute(Slot),
    VertexId,
    InstanceId,
    /// Where each of the blocks of a merged draw starts for this vertex.
    BlockIndices,
    /// The integer input of a [`PieceKey`](crate::PieceKey).
    Corner,
    /// The float input of a [`PieceKey`](crate::PieceKey).
    StippleStart,

    Position,
    PointSize,
    ClipVertex,
    /// `gl_ClipDistance`, which passes between the stages as any varying does.
    WrittenDistances,
    /// One for each plane that clips.
    ClipDistances,
    Layer,
    /// The primitive's number in its draw, or what a geometry stage gives the fragment stage in its place.
    PrimitiveId,

    /// The fragment stage reads its colours as the front's.
    Color(Face),
    SecondaryColor(Face),
    TexCoord(u8),
    FogCoord,
    /// The eye z whose absolute value `FogCoord` is. Only this can be interpolated over a primitive that passes the eye.
    SignedFogCoord,
    /// The factor that a small point's alpha fades by.
    PointFade,
    /// Where a fragment lies in the line of a piece: see `lineCoord` in the fixed-function shaders.
    LineCoord,
    /// The indices in the record buffer at which the edges of a smooth polygon start and end.
    Outline,
    /// The position's z in OpenGL's clip space, where the fragment stage clamps depth itself.
    UnclippedDepth,
    /// Values that the vertex stage reads for the fragment stage.
    Hoisted,
    /// A shader's own varying, or its own attribute until that has a slot, by a number that the linker gives it.
    Named(u32, Interpolation),
    /// An output of the stage before that has no location yet. The pin's component is the node there that writes it.
    Unplaced(Interpolation),
    /// A location, and the number of scalars there.
    Location(u8, u8, Interpolation),

    /// Up to four words that transform feedback writes.
    Captured(CapturePlace),

    FragCoord,
    FrontFacing,
    PointCoord,
    FragColor,
    FragData(u8),
    /// The second colour that draw buffer 0 is blended with.
    SecondSource,
    Depth,
    /// An integer, with a bit for each sample that is written.
    SampleMask,
}

impl Port {
    /// One component of this port, which is a float unless the port is built in as something else.
    pub fn pin(self, component: usize) -> Pin {
        let scalar = match self {
            Self::VertexId | Self::InstanceId | Self::Layer | Self::PrimitiveId | Self::SampleMask => Scalar::Int,
            Self::BlockIndices | Self::Corner => Scalar::Uint,
            Self::FrontFacing => Scalar::Bool,
            _ => Scalar::Float,
        };
        Pin { port: self, scalar, component: component as u32 }
    }
}

/// One scalar of a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pin {
    pub port: Port,
    /// The same for all pins of a port.
    pub scalar: Scalar,
    pub component: u32,
}

/// The value of each port of one vertex or fragment, before it is written.
pub type Outputs = std::collections::BTreeMap<Port, Terms>;
