//! The results of the vertex stage for the vertices of a draw, kept in the interpreter's groups.

use translator::{GroupOutputs, LANES, Lanes, Slot};

use super::clip::{self, ClipVertex};
use super::processor::PreparedStage;
use crate::draw::vertices::Trimmed;
use crate::fallible;
use crate::state::Attributes;

/// One vertex's share of some results.
#[inline(always)]
pub fn in_lane<const N: usize>(results: &[Lanes; N], lane: usize) -> [f32; N] {
    let mut values = [0.0; N];
    for index in 0..N {
        values[index] = results[index][lane % LANES];
    }
    values
}

#[derive(Default)]
pub struct Processed {
    /// At least as many as the draw fills.
    groups: Vec<Group>,
    /// The planes that all the vertices lie beyond.
    pub common_outcode: u32,
}

#[derive(Clone, Default)]
struct Group {
    outputs: GroupOutputs,
    /// The planes that each vertex lies beyond.
    outcodes: [u32; LANES],
    edge_flags: Lanes,
}

impl Processed {
    /// Processes the distinct vertices. Their edge flags are read only if `has_edges`.
    pub fn fill(
        &mut self,
        stage: &mut PreparedStage,
        (vertices, current): (&Trimmed, &Attributes),
        planes: u16,
        has_edges: bool,
    ) {
        let count = vertices.distinct();
        self.groups.resize_with(self.groups.len().max(count.div_ceil(LANES)), Group::default);
        self.common_outcode = u32::MAX;
        for (first, group) in (0..count).step_by(LANES).zip(&mut self.groups) {
            let lanes = LANES.min(count - first);
            stage.run_group(vertices, first, current, &mut group.outputs);
            group.outcodes = clip::outcodes(&group.outputs, planes);
            self.common_outcode = group.outcodes[..lanes].iter().fold(self.common_outcode, |all, code| all & code);
            if has_edges {
                vertices.fetch(first, (Slot::EDGE_FLAG, 0), current, &mut group.edge_flags[..lanes]);
            }
        }
    }

    pub fn release_excess(&mut self) {
        fallible::release_excess(&mut self.groups);
    }

    #[inline(always)]
    pub fn outcode(&self, vertex: usize) -> u32 {
        self.groups[vertex / LANES].outcodes[vertex % LANES]
    }

    #[inline(always)]
    pub fn outputs(&self, vertex: usize) -> &GroupOutputs {
        &self.groups[vertex / LANES].outputs
    }

    /// A vertex with the colours of the vertex `shade`.
    pub fn to_clip(&self, vertex: usize, shade: usize) -> ClipVertex {
        let Group { outputs, edge_flags, .. } = &self.groups[vertex / LANES];
        ClipVertex {
            position: in_lane(&outputs.position, vertex).into(),
            clip_distances: in_lane(&outputs.clip_distances, vertex),
            color: [0, 1].map(|face| in_lane(&self.outputs(shade).color[face], shade).into()),
            tex_coord: in_lane(&outputs.tex_coord, vertex).into(),
            starts_edge: edge_flags[vertex % LANES] != 0.0,
        }
    }
}
