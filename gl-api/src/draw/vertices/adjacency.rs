//! Primitives as a geometry shader sees them, and the modes that give it their neighbours too.
//!
//! Without a geometry shader the neighbours are dropped, and what is left is one of the plain modes.

use translator::Primitive;

use super::{Class, Mode, Order};

impl From<Primitive> for Class {
    fn from(primitive: Primitive) -> Self {
        match primitive {
            Primitive::Point => Self::Points,
            Primitive::Line | Primitive::LineWithAdjacency => Self::Lines,
            Primitive::Triangle | Primitive::TriangleWithAdjacency => Self::Polygons,
        }
    }
}

impl Mode {
    /// What a geometry shader must take to be drawn with it. None takes quads or polygons.
    pub fn primitive(self) -> Option<Primitive> {
        match self {
            Self::Points => Some(Primitive::Point),
            Self::Lines | Self::LineLoop | Self::LineStrip => Some(Primitive::Line),
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan => Some(Primitive::Triangle),
            Self::LinesAdjacency | Self::LineStripAdjacency => Some(Primitive::LineWithAdjacency),
            Self::TrianglesAdjacency | Self::TriangleStripAdjacency => Some(Primitive::TriangleWithAdjacency),
            Self::Quads | Self::QuadStrip | Self::Polygon => None,
        }
    }

    /// How far `count` vertices advance `gl_PrimitiveID`, for which a quad or a polygon counts once.
    pub fn numbered_primitives(self, count: usize) -> u32 {
        let split = self.primitives(count);
        match self {
            Self::Quads | Self::QuadStrip => (split / 2) as u32,
            Self::Polygon => split.min(1) as u32,
            _ => split as u32,
        }
    }

    /// For a mode with adjacency: the plain mode, how many of `count` usable vertices that draws, and which they are.
    fn without_adjacency(self, count: usize) -> (Self, usize, fn(usize) -> usize) {
        match self {
            Self::LinesAdjacency => (Self::Lines, count / 2, |i| 2 * i + 1 - i % 2),
            Self::LineStripAdjacency => (Self::LineStrip, count - 2, |i| i + 1),
            Self::TrianglesAdjacency => (Self::Triangles, count / 2, |i| 2 * i),
            _ => (Self::TriangleStrip, count / 2, |i| 2 * i),
        }
    }

    #[cold]
    pub(super) fn append_without_adjacency(
        self,
        count: usize,
        order: Order,
        vertex: &dyn Fn(usize) -> u32,
        out: &mut Vec<u32>,
    ) {
        let (plain, count, kept) = self.without_adjacency(count);
        plain.append_list(count, order, |i| vertex(kept(i)), out);
    }

    #[cold]
    pub(super) fn visit_without_adjacency(self, count: usize, order: Order, visit: &mut dyn FnMut(&[usize], usize)) {
        let (plain, count, kept) = self.without_adjacency(count);
        plain.for_each_primitive(count, order, |corners, provoking| {
            let all: [usize; 3] = std::array::from_fn(|i| kept(corners[i % corners.len()]));
            visit(&all[..corners.len()], kept(provoking));
        });
    }

    /// Appends a list of lines or triangles with their neighbours, for a mode that has those (OpenGL 3.2, table 2.4).
    #[cold]
    pub fn append_with_adjacency(self, count: usize, vertex: &dyn Fn(usize) -> u32, out: &mut Vec<u32>) {
        let count = self.usable(count);
        let triangle = |start: usize| {
            let before = if start == 0 { 1 } else { start - 2 };
            let after = (start + 6).min(count - 1);
            match start / 2 % 2 {
                0 => [start, before, start + 2, after, start + 4, start + 3],
                _ => [start + 2, before, start, start + 3, start + 4, after],
            }
        };
        match self {
            Self::LineStripAdjacency => out.extend((3..count).flat_map(|last| last - 3..=last).map(vertex)),
            Self::TriangleStripAdjacency => {
                out.extend((0..count.saturating_sub(4)).step_by(2).flat_map(triangle).map(vertex));
            }
            _ => out.extend((0..count).map(vertex)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_gives_each_triangle_the_neighbours_of_the_specification() {
        let mut list = Vec::new();
        Mode::TriangleStripAdjacency.append_with_adjacency(11, &|i| i as u32 + 1, &mut list);
        assert_eq!(list, [[1, 2, 3, 7, 5, 4], [5, 1, 3, 6, 7, 9], [5, 3, 7, 10, 9, 8]].as_flattened());
    }

    #[test]
    fn dropping_the_neighbours_leaves_the_same_primitives() {
        let modes = [
            (Mode::LinesAdjacency, &[1, 2][..]),
            (Mode::LineStripAdjacency, &[1, 2]),
            (Mode::TrianglesAdjacency, &[0, 2, 4]),
            (Mode::TriangleStripAdjacency, &[0, 2, 4]),
        ];
        for (mode, own) in modes {
            for count in 0..16 {
                let (mut whole, mut plain) = (Vec::new(), Vec::new());
                mode.append_with_adjacency(count, &|i| i as u32, &mut whole);
                mode.append_list(count, Order::Last, |i| i as u32, &mut plain);
                let kept = whole.chunks(2 * own.len()).flat_map(|primitive| own.iter().map(|&i| primitive[i]));
                assert_eq!(Vec::from_iter(kept), plain, "{mode:?} {count}");
            }
        }
    }

    #[test]
    fn each_whole_primitive_has_one_number() {
        use crate::boundary::GlEnum;
        for (mode, count) in (0..14).flat_map(|name| (0..20).map(move |count| (Mode::from_gl(name).unwrap(), count))) {
            let mut visited = 0;
            mode.for_each_primitive(count, Order::Last, |_, _| visited += 1);
            assert_eq!(mode.numbered_primitives(count), visited, "{mode:?} {count}");
        }
    }
}
