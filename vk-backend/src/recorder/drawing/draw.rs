//! Draws, and the prompts between them that keep all of lavapipe's threads busy.
//!
//! lavapipe shades and sorts all of a pass's vertices on one thread, while its rasterizers wait. A timestamp makes it
//! hand them what it has so far and go on, so one is written every few thousand vertices, and never read.

use std::ops::Range;

use crate::capabilities::Features;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::quirks::Quirks;
use crate::recorder::Recorder;
use crate::recorder::schedule::command::Command;
use crate::state::Topology;

/// Enough to repay waking the rasterizers, and whole points, lines or triangles.
const VERTICES_PER_PROMPT: u32 = 9000;
/// Roughly the vertices that take as long as starting a draw.
const DRAW_WEIGHT: u32 = 60;
/// A draw is cut in no more parts than this.
const MAX_PARTS: u32 = 16;

pub(crate) fn vertices_per_prompt(gpu: &Gpu) -> u32 {
    if gpu.has_quirk(Quirks::SERIAL_VERTEX_SHADING) && gpu.has(Features::TIMESTAMPS) {
        VERTICES_PER_PROMPT
    } else {
        u32::MAX
    }
}

impl Recorder {
    /// Draws `vertices`, `instances` times.
    #[inline]
    pub fn draw(&mut self, vertices: Range<u32>, instances: u32) -> Result<()> {
        if vertices.is_empty() || instances == 0 || !self.prepare()? {
            return Ok(());
        }
        self.push_draw(vertices, instances, |first, count| Command::Draw { first, count, instances })
    }

    /// Draws the vertices that `indices` of the index buffer name, each plus `base_vertex`, `instances` times.
    #[inline]
    pub fn draw_indexed(&mut self, indices: Range<u32>, base_vertex: i32, instances: u32) -> Result<()> {
        if indices.is_empty() || instances == 0 || !self.prepare()? {
            return Ok(());
        }
        let start = self.bind_indices(indices.end)?;
        let command = |first, count| Command::DrawIndexed { first: start + first, count, base_vertex, instances };
        self.push_draw(indices, instances, command)
    }

    /// Names the draw that has just been made, unless it came to nothing or its indices were staged.
    pub fn last_draw(&self) -> Option<u64> {
        let can_grow = match self.schedule.pass.commands.last()? {
            Command::Draw { .. } => true,
            Command::DrawIndexed { .. } => self.state.has_index_buffer,
            _ => false,
        };
        (can_grow && self.is_prepared()).then_some(self.schedule.counters.draws)
    }

    /// Has `draw` take in the next `elements` vertices or indices too. False if anything has happened since it was made.
    #[inline]
    pub fn lengthen_draw(&mut self, draw: u64, elements: u32) -> bool {
        let is_last = draw == self.schedule.counters.draws && self.is_prepared();
        let (pass, indices) = (&mut self.schedule.pass, &self.state.index_buffer);
        let (first, count, end) = match pass.commands.last_mut() {
            _ if !is_last || pass.unprompted_vertices > self.vertices_per_prompt => return false,
            Some(Command::Draw { first, count, .. }) => (first, count, u32::MAX as usize),
            Some(Command::DrawIndexed { first, count, .. }) => {
                (first, count, (indices.offset + indices.size) >> self.state.index_type.size().trailing_zeros())
            }
            _ => return false,
        };
        let fits = u64::from(*first) + u64::from(*count) + u64::from(elements) <= end as u64;
        if fits {
            *count += elements;
            pass.unprompted_vertices = pass.unprompted_vertices.saturating_add(elements);
        }
        fits
    }

    /// `command` draws a number of elements from a first one.
    #[inline]
    fn push_draw(&mut self, elements: Range<u32>, instances: u32, command: impl Fn(u32, u32) -> Command) -> Result<()> {
        self.schedule.counters.draws += 1;
        let (mut first, count) = (elements.start, elements.end - elements.start);
        // Only a list can be cut anywhere, and cutting instances would change their order.
        if count / 2 > self.vertices_per_prompt
            && instances == 1
            && matches!(self.state.topology, Topology::Points | Topology::Lines | Topology::Triangles)
            && !self.state.program.as_ref().is_some_and(|program| program.layout().counts_primitives)
        {
            let part = self.vertices_per_prompt * (count / MAX_PARTS).div_ceil(self.vertices_per_prompt);
            while elements.end - first > part {
                self.push_part(part, command(first, part))?;
                first += part;
            }
        }
        self.push_part((elements.end - first).saturating_mul(instances), command(first, elements.end - first))
    }

    #[inline]
    fn push_part(&mut self, vertices: u32, draw: Command) -> Result<()> {
        if self.schedule.pass.unprompted_vertices > self.vertices_per_prompt {
            self.timestamp()?;
            self.schedule.counters.prompts += 1;
            self.schedule.pass.unprompted_vertices = 0;
        }
        let pass = &mut self.schedule.pass;
        pass.unprompted_vertices = pass.unprompted_vertices.saturating_add(vertices).saturating_add(DRAW_WEIGHT);
        pass.commands.push(draw);
        Ok(())
    }
}
