//! The primitives that a geometry stage takes and emits.

use serde::{Deserialize, Serialize};

/// A kind of primitive, whether it comes from a list, a strip or a fan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Primitive {
    /// One vertex.
    Point,
    /// Two vertices.
    Line,
    /// A line between the vertex before it and the vertex after it.
    LineWithAdjacency,
    /// Three vertices.
    Triangle,
    /// A triangle in which each corner is followed by the vertex beyond the next edge.
    TriangleWithAdjacency,
}

impl Primitive {
    /// How many vertices it has.
    pub const fn vertices(self) -> u32 {
        match self {
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineWithAdjacency => 4,
            Self::TriangleWithAdjacency => 6,
        }
    }
}
