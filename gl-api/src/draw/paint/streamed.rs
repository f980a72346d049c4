//! Appends draws to the stream.

use vk_backend::Topology;

use super::{Painter, UNPREPARED, list_topology};
use crate::draw::setup::Technique;
use crate::draw::stream::Stream;
use crate::draw::vertices::{Mode, Order, Packed};
use crate::error::Result;
use crate::state::{Material, State, Switch};

/// The materials of a primitive's vertices before `end`, where `glMaterial` changed them.
pub struct MaterialRun {
    pub end: usize,
    pub materials: [Material; 2],
}

/// Lists, except that a stipple must run along a strip.
#[inline]
pub(super) fn stream_topology(state: &State, mode: Mode) -> Topology {
    match mode {
        Mode::LineStrip | Mode::LineLoop if state.is_on(Switch::LineStipple) => Topology::LineStrip,
        _ => list_topology(mode.class()),
    }
}

/// Appends the indices of `count` vertices in the topology that [`stream_topology`] gave.
#[inline]
pub(super) fn append_indices(
    (mode, topology, order): (Mode, Topology, Order),
    count: usize,
    vertex: impl Fn(usize) -> u32,
    out: &mut Vec<u32>,
) {
    match topology {
        Topology::LineStrip => mode.append_strip(count, vertex, out),
        _ => mode.append_list(count, order, vertex, out),
    }
}

impl Stream {
    /// Appends vertices, and returns the number of the first.
    #[inline]
    pub(super) fn append_vertices(&mut self, state: &State, vertices: Packed, inputs: u32) -> u32 {
        vertices.append_as(inputs, &state.current().attributes, &mut self.vertices);
        self.vertex_count += vertices.count as u32;
        self.vertex_count - vertices.count as u32
    }

    /// Appends vertices with indices that count from the first of them, or restart.
    #[inline]
    pub(super) fn append_indexed(&mut self, state: &State, vertices: Packed, indices: &[u32], inputs: u32) {
        let first = self.append_vertices(state, vertices, inputs);
        self.indices.extend(indices.iter().map(|index| index.saturating_add(first)));
    }
}

impl Painter {
    /// Draws packed vertices in whatever way the state demands.
    #[inline]
    pub fn draw_packed(&mut self, state: &State, mode: Mode, vertices: Packed) -> Result {
        match *self.passes(state, mode.class(), false) {
            [pass] if pass.technique == Technique::Device => {
                self.prepare(state, pass)?;
                self.stream_packed(state, mode, vertices)
            }
            ref passes => self.draw_pieces(state, passes, mode, vertices),
        }
    }

    #[inline]
    pub(super) fn stream_packed(&mut self, state: &State, mode: Mode, vertices: Packed) -> Result {
        let (topology, order, inputs) =
            (stream_topology(state, mode), self.setup.order(state, mode), self.batch.inputs());
        let stream = self.open_stream(state, topology, 0)?;
        let first = stream.append_vertices(state, vertices, inputs);
        append_indices((mode, topology, order), vertices.count, |i| first + i as u32, &mut stream.indices);
        Ok(())
    }

    /// Draws a primitive whose material changed along the way, by giving each run of vertices its own records.
    pub fn draw_with_materials(
        &mut self,
        state: &mut State,
        mode: Mode,
        vertices: Packed,
        runs: &[MaterialRun],
    ) -> Result {
        let passes = self.passes(state, mode.class(), false);
        let ([pass], Technique::Device) = (&passes[..], passes[0].technique) else {
            return self.draw_runs_apart(state, mode, vertices, runs);
        };
        self.prepare(state, *pass)?;
        let (topology, order, inputs) =
            (stream_topology(state, mode), self.setup.order(state, mode), self.batch.inputs());
        let records = self.batch.variant().ok_or(UNPREPARED)?.plan.size * runs.len();
        let (first, mut start) = (self.open_stream(state, topology, records)?.vertex_count, 0);
        for run in runs {
            self.use_materials(state, run);
            self.update_stream_records(state)?.append_vertices(state, vertices.range(start..run.end), inputs);
            start = run.end;
        }
        self.batch.stream.must_merge = true;
        append_indices((mode, topology, order), vertices.count, |i| first + i as u32, &mut self.batch.stream.indices);
        Ok(())
    }

    /// Assembled vertices share their records, so each whole primitive takes the material of its provoking vertex.
    fn draw_runs_apart(&mut self, state: &mut State, mode: Mode, vertices: Packed, runs: &[MaterialRun]) -> Result {
        let (mut data, mut result) = (Vec::new(), Ok(()));
        mode.for_each_primitive(vertices.count, self.setup.order(state, mode), |corners, provoking| {
            let (whole, corners) = mode.alone(corners);
            data.clear();
            data.extend(corners.iter().flat_map(|&corner| vertices.range(corner..corner + 1).data));
            self.use_materials(state, &runs[runs.partition_point(|run| run.end <= provoking)]);
            result = result.and_then(|()| {
                self.draw_packed(state, whole, Packed { data: &data, count: corners.len(), ..vertices })
            });
        });
        runs.last().inspect(|run| self.use_materials(state, run));
        result
    }

    fn use_materials(&mut self, state: &mut State, run: &MaterialRun) {
        *state.materials_mut() = run.materials;
        self.invalidate(crate::state::Dirty::MATERIAL);
    }
}
