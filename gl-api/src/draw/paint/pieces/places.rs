//! Where the vertex stage will put each vertex of a draw, worked out on the CPU.

use glam::{Vec2, Vec4, Vec4Swizzles};
use translator::limits::CLIP_PLANES;
use translator::{GroupOutputs, LANES, MatrixName, Slot, Wanted};

use crate::draw::cpu::{Drawing, Processor, in_lane};
use crate::draw::vertices::Packed;
use crate::error::Result;
use crate::fallible;
use crate::state::{DepthMode, State, Switch};

/// A set of planes. Bits 0 to 2 bound x, y and z from below, bits 3 to 5 from above, and the user's planes follow.
pub type Planes = u16;

pub const SIDES: Planes = 0b011_011;
const NEAR_AND_FAR: Planes = 0b100_100;
const VIEW_PLANES: usize = 6;

/// Flat scenes often lie in the near or the far plane, where rounding must not put some corners outside.
const SLACK: f32 = 1.0 + 1e-6;

pub fn each(planes: Planes) -> impl Iterator<Item = usize> {
    (0..).take_while(move |plane| planes >> plane != 0).filter(move |plane| planes >> plane & 1 != 0)
}

/// Where a position in clip space lies in the window.
pub fn to_window(state: &State, position: Vec4) -> Vec2 {
    let rect = state.viewport().rect;
    let half = Vec2::new(rect.width as f32, rect.height as f32) / 2.0;
    (position.xy() * Vec2::new(1.0, state.transform().y_direction()) / position.w + 1.0) * half
        + Vec2::new(rect.x as f32, rect.y as f32)
}

#[derive(Default)]
pub struct Places {
    pub processor: Processor,
    /// In clip space.
    pub positions: Vec<Vec4>,
    /// Empty if no user plane is enabled.
    distances: Vec<[f32; CLIP_PLANES]>,
    /// For each vertex, the planes that clip it.
    pub outside: Vec<Planes>,
    /// Room for the interpreter's results. The distances to planes that are off are 0 in it.
    group: GroupOutputs,
}

impl Places {
    pub fn find(&mut self, state: &State, drawing: Drawing, vertices: Packed) -> Result {
        let (current, has_planes) = (&state.current().attributes, state.enables().mask(Switch::ClipPlane) != 0);
        self.positions.clear();
        self.distances.clear();
        self.outside.clear();
        fallible::reserve(&mut self.positions, vertices.count)?;
        fallible::reserve(&mut self.distances, if has_planes { vertices.count } else { 0 })?;
        fallible::reserve(&mut self.outside, vertices.count)?;
        if has_planes || state.has_vertex_program() || state.transform().depth == DepthMode::ZeroToOne {
            let stage = self.processor.prepare(state, drawing, Wanted::Position)?;
            if has_planes {
                self.group.clip_distances = Default::default();
            }
            for first in (0..vertices.count).step_by(LANES) {
                stage.run_group(&vertices.into(), first, current, &mut self.group);
                for lane in 0..LANES.min(vertices.count - first) {
                    self.positions.push(Vec4::from(in_lane(&self.group.position, lane)));
                    self.distances.extend(has_planes.then(|| in_lane(&self.group.clip_distances, lane)));
                }
            }
        } else {
            let transform = state.matrices().get(MatrixName::ModelViewProjection);
            let position = |vertex| transform * Vec4::from(vertices.get(vertex, Slot::POSITION, current));
            self.positions.extend((0..vertices.count).map(position));
        }

        let view = if state.is_on(Switch::DepthClamp) { SIDES } else { SIDES | NEAR_AND_FAR };
        self.outside.extend(self.positions.iter().map(|position| {
            let limit = Vec4::splat(position.w * SLACK);
            let (below, above) = (position.cmplt(-limit).bitmask() & 0b111, position.cmpgt(limit).bitmask() & 0b111);
            (below | above << 3) as Planes & view
        }));
        for (outside, distances) in self.outside.iter_mut().zip(&self.distances) {
            *outside |= distances.iter().rfold(0, |set, &it| set << 1 | Planes::from(it < 0.0)) << VIEW_PLANES;
        }
        Ok(())
    }

    /// Negative where `plane` clips the vertex.
    pub fn distance(&self, vertex: usize, plane: usize) -> f32 {
        let position = self.positions[vertex];
        match plane {
            0..3 => position.w * SLACK + position[plane],
            3..VIEW_PLANES => position.w * SLACK - position[plane - 3],
            _ => self.distances[vertex][plane - VIEW_PLANES],
        }
    }
}
