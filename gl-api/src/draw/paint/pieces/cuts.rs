//! The outline of a polygon that planes cut.
//!
//! OpenGL clips a polygon before it applies the polygon mode, and each cut becomes an edge (2.1, sections 2.12 and
//! 3.5.4). What is left of a convex polygon is bounded by its own edges and by one chord for each plane, each of them
//! trimmed to the other planes.

use glam::{Mat4, Vec4};

use super::places::{self, Places, Planes};

/// A line within a polygon. The device makes its ends by blending what the vertex stage gives for four corners.
#[derive(Clone, Copy)]
pub struct Segment {
    pub vertices: [usize; 4],
    /// The weights of the vertices, at the start and at the end.
    pub ends: [Vec4; 2],
}

impl Segment {
    pub fn edge(from: usize, to: usize) -> Self {
        Self { vertices: [from, from, to, to], ends: [Vec4::X, Vec4::Z] }
    }

    /// The ends in clip space.
    pub fn positions(self, places: &Places) -> [Vec4; 2] {
        let [a, b, c, d] = self.vertices.map(|vertex| places.positions[vertex]);
        self.ends.map(|weights| Mat4::from_cols(a, b, c, d) * weights)
    }

    /// The part that is inside all of `planes`, if there is one.
    pub fn trimmed(mut self, places: &Places, planes: Planes) -> Option<Self> {
        for plane in places::each(planes) {
            let distances = Vec4::from(self.vertices.map(|vertex| places.distance(vertex, plane)));
            let [start, end] = self.ends.map(|weights| weights.dot(distances));
            let [from, to] = self.ends;
            let cut = || from.lerp(to, start / (start - end));
            // Storing to `ends` by a computed index lost the first end in release builds with Rust 1.95.
            self.ends = match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (false, false) => [from, to],
                (true, false) => [cut(), to],
                (false, true) => [from, cut()],
            };
        }
        Some(self)
    }
}

/// Visits the chord from where the polygon's outline leaves `plane` to where it comes back, with a corner that lies
/// inside. A polygon that is not convex may have several.
pub fn for_each_chord(places: &Places, corners: &[usize], plane: usize, mut visit: impl FnMut(Segment, usize)) {
    let distance = |place: usize| places.distance(corners[place % corners.len()], plane);
    let deepest = (0..corners.len()).max_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    let Some(deepest) = deepest.filter(|&place| distance(place) > 0.0) else { return };
    let crosses = |&place: &usize| (distance(place) < 0.0) != (distance(place + 1) < 0.0);
    let mut crossings = (deepest..deepest + corners.len()).filter(crosses);
    while let (Some(out), Some(back)) = (crossings.next(), crossings.next()) {
        let [s, t] = [out, back].map(|place| distance(place) / (distance(place) - distance(place + 1)));
        let vertices = [out, out + 1, back, back + 1].map(|place| corners[place % corners.len()]);
        let ends = [Vec4::new(1.0 - s, s, 0.0, 0.0), Vec4::new(0.0, 0.0, 1.0 - t, t)];
        visit(Segment { vertices, ends }, corners[deepest]);
    }
}
