//! Clips points, lines and polygons to the view volume and the user's planes.

use glam::Vec4;
use translator::limits::CLIP_PLANES;
use translator::{GroupOutputs, LANES};

use crate::state::{State, Switch};

/// Sets of planes have bits for left, right, bottom, top, near and far, and then the user's.
pub const SIDES: u16 = 0b1111;
const NEAR_AND_FAR: u16 = 0b11_0000;
const VIEW_PLANES: usize = 6;

/// The planes that clip.
pub fn planes(state: &State) -> u16 {
    let depth = if state.is_on(Switch::DepthClamp) { 0 } else { NEAR_AND_FAR };
    SIDES | depth | state.enables().mask(Switch::ClipPlane) << VIEW_PLANES
}

#[inline]
fn view_distances([x, y, z, w]: [f32; 4]) -> [f32; VIEW_PLANES] {
    [w + x, w - x, w + y, w - y, w + z, w - z]
}

/// The planes that a position, with its distances to the user's, lies beyond.
#[inline]
pub fn outcode(position: Vec4, clip_distances: &[f32]) -> u16 {
    let distances = view_distances(position.into());
    distances.iter().chain(clip_distances).rfold(0, |code, &distance| code << 1 | u16::from(distance < 0.0))
}

/// Those of `planes` that each vertex of a group lies beyond.
pub fn outcodes(
    GroupOutputs { position: [x, y, z, w], clip_distances, .. }: &GroupOutputs,
    planes: u16,
) -> [u32; LANES] {
    let mut codes = [0; LANES];
    for lane in 0..LANES {
        for (plane, distance) in view_distances([x[lane], y[lane], z[lane], w[lane]]).into_iter().enumerate() {
            codes[lane] |= u32::from(distance < 0.0) << plane;
        }
        codes[lane] &= u32::from(planes);
    }
    for (plane, distances) in (VIEW_PLANES..).zip(clip_distances).filter(|(plane, _)| planes >> plane & 1 != 0) {
        codes.iter_mut().zip(distances).for_each(|(code, &distance)| *code |= u32::from(distance < 0.0) << plane);
    }
    codes
}

#[derive(Clone, Copy)]
pub struct ClipVertex {
    pub position: Vec4,
    pub clip_distances: [f32; CLIP_PLANES],
    /// Of the front and of the back.
    pub color: [Vec4; 2],
    pub tex_coord: Vec4,
    /// The edge flag.
    pub starts_edge: bool,
}

impl ClipVertex {
    fn distance(&self, plane: usize) -> f32 {
        match plane.checked_sub(VIEW_PLANES) {
            Some(user) => self.clip_distances[user],
            None => view_distances(self.position.into())[plane],
        }
    }

    /// Where the way to `other` crosses a plane.
    fn crossing(&self, other: &Self, plane: usize) -> Self {
        let t = self.distance(plane) / (self.distance(plane) - other.distance(plane));
        let (mix, [from, to]) =
            (|from: Vec4, to: Vec4| from + (to - from) * t, [self, other].map(|it| it.clip_distances));
        Self {
            position: mix(self.position, other.position),
            clip_distances: std::array::from_fn(|plane| from[plane] + (to[plane] - from[plane]) * t),
            color: [0, 1].map(|face| mix(self.color[face], other.color[face])),
            tex_coord: mix(self.tex_coord, other.tex_coord),
            starts_edge: self.starts_edge,
        }
    }
}

/// Clips a line or a polygon in place, to the planes that it crosses. Nothing is left of one that is wholly outside.
pub fn clip(vertices: &mut Vec<ClipVertex>, crossed: u32) {
    let closed = vertices.len() > 2;
    for plane in (0..VIEW_PLANES + CLIP_PLANES).filter(|plane| crossed >> plane & 1 != 0) {
        let (inside, count) = (|vertex: &ClipVertex| vertex.distance(plane) >= 0.0, vertices.len());
        for place in 0..count {
            let (here, next) = (vertices[place], vertices[(place + 1) % count]);
            if inside(&here) {
                vertices.push(here);
            }
            if inside(&here) != inside(&next) && (closed || place + 1 < count) {
                // An edge that clipping makes is a boundary edge.
                vertices
                    .push(ClipVertex { starts_edge: inside(&here) || here.starts_edge, ..here.crossing(&next, plane) });
            }
        }
        vertices.drain(..count);
    }
}
