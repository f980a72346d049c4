//! Breaks GL's primitive types into points, lines and triangles.

use std::ops::Range;

use glam::{Vec4, Vec4Swizzles};

use crate::boundary::gl_enum;

gl_enum!(pub enum Mode, "primitive type" {
    Points = POINTS,
    Lines = LINES,
    LineLoop = LINE_LOOP,
    LineStrip = LINE_STRIP,
    Triangles = TRIANGLES,
    TriangleStrip = TRIANGLE_STRIP,
    TriangleFan = TRIANGLE_FAN,
    Quads = QUADS,
    QuadStrip = QUAD_STRIP,
    Polygon = POLYGON,
    LinesAdjacency = LINES_ADJACENCY,
    LineStripAdjacency = LINE_STRIP_ADJACENCY,
    TrianglesAdjacency = TRIANGLES_ADJACENCY,
    TriangleStripAdjacency = TRIANGLE_STRIP_ADJACENCY,
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Points,
    Lines,
    Polygons,
}

/// Where the vertex that gives a flat-shaded primitive its colour is, and where the device looks for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Last,
    First,
    /// GL takes the last and the device the first, and shading is flat.
    LastToFirst,
}

/// Long draws are handled in pieces of this many vertices, which bounds the memory for their copies. It is a multiple
/// of every primitive's corners.
pub const PIECE_VERTICES: usize = 12 << 10;

type Corners = smallvec::SmallVec<[usize; 16]>;

impl Mode {
    #[inline]
    pub fn class(self) -> Class {
        match self {
            Self::Points => Class::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip | Self::LinesAdjacency | Self::LineStripAdjacency => {
                Class::Lines
            }
            _ => Class::Polygons,
        }
    }

    /// Whether its polygons are triangles, so that splitting it adds no edge.
    pub fn is_triangles(self) -> bool {
        matches!(self, Self::Triangles | Self::TriangleStrip | Self::TriangleFan)
    }

    /// Whether it is already a list of points, lines or triangles.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Points | Self::Lines | Self::Triangles)
    }

    /// Whether its primitives share no vertices, so that two draws of it are the same as one.
    #[inline]
    pub fn is_separate(self) -> bool {
        self.overlap() == Some(0)
    }

    /// Whether `glEdgeFlag` applies.
    pub fn has_edge_flags(self) -> bool {
        matches!(self, Self::Triangles | Self::Quads | Self::Polygon)
    }

    /// How many vertices a piece shares with the next. `None` for the modes that cannot be cut: they come back to
    /// their first vertex, a stipple runs along them, or their ends are unlike their middle.
    #[inline]
    pub fn overlap(self) -> Option<usize> {
        match self {
            Self::Points | Self::Lines | Self::Triangles | Self::Quads => Some(0),
            Self::LinesAdjacency | Self::TrianglesAdjacency => Some(0),
            Self::TriangleStrip | Self::QuadStrip => Some(2),
            Self::LineLoop | Self::LineStrip | Self::TriangleFan | Self::Polygon => None,
            Self::LineStripAdjacency | Self::TriangleStripAdjacency => None,
        }
    }

    /// Ranges of `count` usable vertices that, each drawn in this mode, give the same primitives.
    pub fn pieces(self, count: usize) -> impl Iterator<Item = Range<usize>> {
        let (step, overlap) = self.overlap().map_or((count.max(1), 0), |overlap| (PIECE_VERTICES - overlap, overlap));
        (0..count.saturating_sub(overlap)).step_by(step).map(move |start| start..count.min(start + step + overlap))
    }

    /// How many of `count` vertices make whole primitives.
    #[inline]
    pub fn usable(self, count: usize) -> usize {
        match self {
            Self::Points => count,
            Self::Lines => count & !1,
            Self::Triangles => count - count % 3,
            Self::Quads => count & !3,
            Self::QuadStrip if count >= 4 => count & !1,
            Self::LineLoop | Self::LineStrip if count >= 2 => count,
            Self::TriangleStrip | Self::TriangleFan | Self::Polygon if count >= 3 => count,
            Self::LinesAdjacency => count & !3,
            Self::LineStripAdjacency if count >= 4 => count,
            Self::TrianglesAdjacency => count - count % 6,
            Self::TriangleStripAdjacency if count >= 6 => count & !1,
            _ => 0,
        }
    }

    /// How many points, lines or triangles `count` vertices make.
    pub fn primitives(self, count: usize) -> usize {
        match (self, self.usable(count)) {
            (_, 0) => 0,
            (Self::Points | Self::LineLoop, count) => count,
            (Self::Lines | Self::Quads, count) => count / 2,
            (Self::LineStrip, count) => count - 1,
            (Self::Triangles, count) => count / 3,
            (Self::TriangleStrip | Self::TriangleFan | Self::QuadStrip | Self::Polygon, count) => count - 2,
            (Self::LinesAdjacency, count) => count / 4,
            (Self::LineStripAdjacency, count) => count - 3,
            (Self::TrianglesAdjacency, count) => count / 6,
            (Self::TriangleStripAdjacency, count) => count / 2 - 2,
        }
    }

    /// Appends a list of points, lines or triangles for `count` vertices, numbered by `vertex`.
    ///
    /// Strips and fans keep the order of corners that Vulkan gives them, so that a triangle has the same depths
    /// whether it is drawn from this list or not.
    #[inline]
    pub fn append_list(self, count: usize, order: Order, vertex: impl Fn(usize) -> u32, out: &mut Vec<u32>) {
        let count = self.usable(count);
        if count == 0 {
            return;
        }
        let (start, first, v) = (out.len(), order == Order::First, &vertex);
        match self {
            Self::Points | Self::Lines | Self::Triangles => out.extend((0..count).map(v)),
            Self::LineStrip => append(out, count - 1, |i| [i, i + 1].map(v)),
            Self::LineLoop => append(out, count, |i| [i, if i + 1 == count { 0 } else { i + 1 }].map(v)),
            Self::TriangleStrip if first => append(out, count - 2, |i| [i, i + 1 + i % 2, i + 2 - i % 2].map(v)),
            Self::TriangleStrip => append(out, count - 2, |i| [i + i % 2, i + 1 - i % 2, i + 2].map(v)),
            Self::TriangleFan if first => append(out, count - 2, |i| [i + 1, i + 2, 0].map(v)),
            Self::Polygon if !first => append(out, count - 2, |i| [i + 1, i + 2, 0].map(v)),
            Self::TriangleFan | Self::Polygon => append(out, count - 2, |i| [0, i + 1, i + 2].map(v)),
            Self::Quads if first => append(out, count / 4, |i| [0, 1, 2, 0, 2, 3].map(|k| v(4 * i + k))),
            Self::Quads => append(out, count / 4, |i| [0, 1, 3, 1, 2, 3].map(|k| v(4 * i + k))),
            Self::QuadStrip if first => append(out, count / 2 - 1, |i| [0, 3, 2, 0, 1, 3].map(|k| v(2 * i + k))),
            Self::QuadStrip => append(out, count / 2 - 1, |i| [2, 0, 3, 0, 1, 3].map(|k| v(2 * i + k))),
            _ => return self.append_without_adjacency(count, order, v, out),
        }
        if order == Order::LastToFirst {
            let corners = self.class() as usize + 1;
            out[start..].chunks_exact_mut(corners).for_each(|primitive| primitive.rotate_right(1));
        }
    }

    /// Appends a line strip or loop as a strip that ends with the restart index, so that a stipple runs along it.
    pub fn append_strip(self, count: usize, vertex: impl Fn(usize) -> u32, out: &mut Vec<u32>) {
        let closing = (self == Self::LineLoop).then_some(0);
        out.extend((0..count).chain(closing).map(vertex).chain([u32::MAX]));
    }

    /// Calls `visit` with the corners of each whole primitive, in winding order, and its provoking vertex.
    #[inline]
    pub fn for_each_primitive(self, count: usize, order: Order, mut visit: impl FnMut(&[usize], usize)) {
        let count = self.usable(count);
        if count == 0 {
            return;
        }
        let pick = |first: usize, last: usize| if order == Order::First { first } else { last };
        match self {
            Self::Points => (0..count).for_each(|i| visit(&[i], i)),
            Self::Lines => (0..count).step_by(2).for_each(|i| visit(&[i, i + 1], pick(i, i + 1))),
            Self::LineStrip => (0..count - 1).for_each(|i| visit(&[i, i + 1], pick(i, i + 1))),
            Self::LineLoop => (0..count).for_each(|i| visit(&[i, (i + 1) % count], pick(i, (i + 1) % count))),
            Self::Triangles => (0..count).step_by(3).for_each(|i| visit(&[i, i + 1, i + 2], pick(i, i + 2))),
            Self::TriangleStrip => {
                (0..count - 2).for_each(|i| visit(&[i + i % 2, i + 1 - i % 2, i + 2], pick(i, i + 2)));
            }
            Self::TriangleFan => (1..count - 1).for_each(|i| visit(&[0, i, i + 1], pick(i, i + 1))),
            Self::Quads => (0..count).step_by(4).for_each(|i| visit(&[i, i + 1, i + 2, i + 3], pick(i, i + 3))),
            Self::QuadStrip => (0..count - 2).step_by(2).for_each(|i| visit(&[i, i + 1, i + 3, i + 2], pick(i, i + 3))),
            Self::Polygon => visit(&(0..count).collect::<Corners>(), 0),
            _ => self.visit_without_adjacency(count, order, &mut visit),
        }
    }

    /// The mode and vertices that draw one visited primitive by itself, with the same edges and provoking vertex.
    pub fn alone(self, corners: &[usize]) -> (Self, Corners) {
        match (self, corners) {
            (_, [_, _]) => (Self::Lines, corners.into()),
            (Self::TriangleStrip | Self::TriangleStripAdjacency, [a, b, _]) if a > b => {
                (Self::TriangleFan, corners.into())
            }
            (Self::TrianglesAdjacency | Self::TriangleStripAdjacency, _) => (Self::TriangleStrip, corners.into()),
            (Self::QuadStrip, &[a, b, c, d]) => (self, [a, b, d, c][..].into()),
            _ => (self, corners.into()),
        }
    }
}

/// Whether a polygon with these corners in clip space winds clockwise. Some may lie behind the eye.
#[inline]
pub fn turns_clockwise(mut corners: impl Iterator<Item = Vec4>) -> bool {
    let (Some(first), Some(second)) = (corners.next(), corners.next()) else { return false };
    let fan = |(area, last): (f32, Vec4), next: Vec4| (area + first.xyw().dot(last.xyw().cross(next.xyw())), next);
    corners.fold((0.0, second), fan).0 < 0.0
}

#[inline(always)]
fn append<const N: usize>(out: &mut Vec<u32>, groups: usize, group: impl Fn(usize) -> [u32; N]) {
    out.extend((0..groups).flat_map(group));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::GlEnum;

    /// The two ways of splitting must agree on the corners, the winding and the provoking vertex.
    #[test]
    fn lists_match_whole_primitives() {
        for mode in (0..14).map(|name| Mode::from_gl(name).unwrap()) {
            for (order, count) in [Order::Last, Order::First, Order::LastToFirst]
                .into_iter()
                .flat_map(|order| (0..12).map(move |count| (order, count)))
            {
                let mut list = Vec::new();
                mode.append_list(count, order, |i| i as u32, &mut list);
                let mut pieces = list.chunks(mode.class() as usize + 1);
                mode.for_each_primitive(count, order, |corners, provoking| {
                    for piece in pieces.by_ref().take(corners.len().max(3) - 2) {
                        let flat = if order == Order::Last { piece[piece.len() - 1] } else { piece[0] };
                        assert_eq!(flat as usize, provoking, "{mode:?} {order:?}");
                        let place = |vertex: &u32| corners.iter().position(|&c| c == *vertex as usize).unwrap();
                        let places: Vec<_> = piece.iter().map(place).collect();
                        let descents = (0..places.len()).filter(|&i| places[i] >= places[(i + 1) % places.len()]);
                        assert_eq!(descents.count(), 1, "{mode:?} {order:?} turns the wrong way");
                    }
                });
                assert_eq!(pieces.next(), None);
            }
        }
    }

    #[test]
    fn pieces_give_the_primitives_of_the_whole() {
        for mode in (0..14).map(|name| Mode::from_gl(name).unwrap()) {
            for count in (PIECE_VERTICES - 4..PIECE_VERTICES + 5).chain([0, 2 * PIECE_VERTICES]) {
                let (mut whole, mut pieced) = (Vec::new(), Vec::new());
                mode.append_list(count, Order::Last, |i| i as u32, &mut whole);
                for piece in mode.pieces(mode.usable(count)) {
                    mode.append_list(piece.len(), Order::Last, |i| (piece.start + i) as u32, &mut pieced);
                }
                assert!(whole == pieced, "{mode:?} of {count}");
            }
        }
    }

    #[test]
    fn a_primitive_is_the_same_alone() {
        for mode in (0..14).map(|name| Mode::from_gl(name).unwrap()) {
            for order in [Order::Last, Order::First] {
                mode.for_each_primitive(8, order, |corners, provoking| {
                    let ((alone, vertices), mut seen) = (mode.alone(corners), Vec::new());
                    alone.for_each_primitive(vertices.len(), order, |corners, provoking| {
                        seen.push((Vec::from_iter(corners.iter().map(|&i| vertices[i])), vertices[provoking]));
                    });
                    assert_eq!(seen, [(corners.to_vec(), provoking)], "{mode:?} {order:?}");
                    assert_eq!(alone.has_edge_flags(), mode.has_edge_flags());
                });
            }
        }
    }
}
