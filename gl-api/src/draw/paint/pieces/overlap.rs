//! Finds the pieces that may touch the same pixel.
//!
//! An emulated logic operation reads a copy of the draw buffer, so a piece sees an earlier one only if the copy is made
//! again between them.

use glam::{Vec2, Vec3, Vec4};
use vk_backend::Rect;

use super::places::to_window;
use crate::draw::vertices::Class;
use crate::state::{MAX_POINT_SIZE, State, Switch};

/// Each piece is compared with all those in its run, so a run ends here.
const CAPACITY: usize = 256;
/// Further from the origin than any pixel.
const FAR: f32 = 1e6;

/// The part of the window that a piece may touch.
pub struct Footprint {
    low: Vec2,
    high: Vec2,
    /// A filled triangle's corners, counter-clockwise. They tell neighbours in a mesh apart, whose bounds overlap.
    triangle: Option<[Vec2; 3]>,
}

impl Footprint {
    /// `corners` are in clip space.
    pub fn new(state: &State, shape: Class, corners: [Vec4; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| to_window(state, corner));
        if !corners.iter().all(|corner| corner.w > 0.0) || !(a + b + c).is_finite() {
            return Self { low: Vec2::splat(-FAR), high: Vec2::splat(FAR), triangle: None };
        }
        let reach = breadth(state, shape) / 2.0 + 1.0;
        let triangle = if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] };
        Self {
            low: (a.min(b).min(c) - reach).max(Vec2::splat(-FAR)),
            high: (a.max(b).max(c) + reach).min(Vec2::splat(FAR)),
            triangle: (shape == Class::Polygons).then_some(triangle),
        }
    }

    fn meets(&self, other: &Self) -> bool {
        let are_apart = |(one, other)| has_edge_between(one, other) || has_edge_between(other, one);
        self.low.cmplt(other.high).all()
            && other.low.cmplt(self.high).all()
            && !self.triangle.zip(other.triangle).is_some_and(are_apart)
    }
}

/// Whether `other` lies wholly beyond an edge of `triangle`. It may touch: a pixel on a shared edge is drawn once.
fn has_edge_between([a, b, c]: [Vec2; 3], other: [Vec2; 3]) -> bool {
    [(a, b), (b, c), (c, a)].iter().any(|&(from, to)| other.iter().all(|&it| (to - from).perp_dot(it - from) <= 0.0))
}

/// The most pixels that a shape can be wide.
fn breadth(state: &State, shape: Class) -> f32 {
    let point = state.point();
    match shape {
        Class::Polygons => 0.0,
        Class::Lines => state.line().width,
        Class::Points if state.is_on(Switch::ProgramPointSize) => MAX_POINT_SIZE,
        Class::Points if point.attenuation != Vec3::X => point.max_size.max(point.fade_threshold),
        Class::Points => point.size.max(point.min_size).max(point.fade_threshold),
    }
}

/// The footprints of a run.
#[derive(Default)]
pub struct Covered(Vec<Footprint>);

impl Covered {
    pub fn has_room_for(&self, footprint: &Footprint) -> bool {
        self.0.len() < CAPACITY && !self.0.iter().any(|other| other.meets(footprint))
    }

    pub fn add(&mut self, footprint: Footprint) {
        self.0.push(footprint);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// A rectangle round them all.
    pub fn area(&self) -> Rect {
        let low = self.0.iter().fold(Vec2::splat(FAR), |low, it| low.min(it.low)).floor();
        let size = self.0.iter().fold(low, |high, it| high.max(it.high)).ceil() - low;
        Rect { x: low.x as i32, y: low.y as i32, width: size.x as u32, height: size.y as u32 }
    }
}
