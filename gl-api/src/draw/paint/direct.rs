//! Draws from vertex arrays in place.

use std::ops::Range;

use bytemuck::cast_slice;
use translator::Slot;
use vk_backend::{Buffer, Features, Recorder, Source, Topology, VertexAttribute, VertexBinding};

use super::inputs::PerInput;
use super::streamed::{append_indices, stream_topology};
use super::{ArraySet, Painter};
use crate::draw::vertices::{ElementBuffer, Elements, IndexSlice, IndexType, InputTypes, Mode, Order, Packed, Trimmed};
use crate::error::Result;
use crate::fallible;
use crate::state::State;

#[derive(Default)]
pub(super) struct Cache {
    quads: Option<QuadIndices>,
    /// Room for generated indices.
    list: Vec<u32>,
}

/// The triangles of consecutive quads, which are the same for every draw.
struct QuadIndices {
    buffer: Buffer,
    vertices: usize,
    order: Order,
}

/// The topology that draws `mode` with no new indices.
fn native_topology(state: &State, mode: Mode, order: Order, features: Features) -> Option<Topology> {
    match mode {
        Mode::Points => Some(Topology::Points),
        _ if order == Order::LastToFirst => None,
        Mode::Lines => Some(Topology::Lines),
        Mode::LineStrip => Some(Topology::LineStrip),
        Mode::Triangles => Some(Topology::Triangles),
        Mode::TriangleStrip => Some(Topology::TriangleStrip),
        Mode::TriangleFan if features.contains(Features::TRIANGLE_FANS) => Some(Topology::TriangleFan),
        _ if state.programs().geometry().is_none() => None,
        Mode::LinesAdjacency => Some(Topology::LinesAdjacency),
        Mode::LineStripAdjacency => Some(Topology::LineStripAdjacency),
        Mode::TrianglesAdjacency => Some(Topology::TrianglesAdjacency),
        // Vulkan would turn every other triangle, to put its provoking vertex first.
        Mode::TriangleStripAdjacency if order != Order::First => Some(Topology::TriangleStripAdjacency),
        _ => None,
    }
}

impl Painter {
    /// Arranges the arrays of some slots for a draw of `count` elements, and tells whether the device has them all.
    #[inline]
    pub(super) fn lay_out(&mut self, set: &mut ArraySet, wanted: (u32, InputTypes), count: usize) -> Result<bool> {
        if set.layout.is_resident_for(wanted) {
            return Ok(true);
        }
        set.layout.update(self.batch.flushed()?, &set.views, wanted, count)?;
        Ok(set.layout.is_resident_for(wanted))
    }

    /// Draws from arrays that have been laid out, staging `span` of those that the device lacks.
    #[inline]
    pub fn draw_in_place(
        &mut self,
        state: &State,
        set: &ArraySet,
        (mode, elements, instances): (Mode, Elements, u32),
        span: Range<usize>,
    ) -> Result {
        self.bind_in_place(state, set, (mode, instances), &span)?;
        self.draw_bound(state, mode, elements, span.start as u32, instances)
    }

    #[inline]
    pub(super) fn bind_in_place(
        &mut self,
        state: &State,
        set: &ArraySet,
        (mode, instances): (Mode, u32),
        span: &Range<usize>,
    ) -> Result<&mut Recorder> {
        self.number_primitives(mode)?;
        let inputs = self.open_direct(state, set.layout.slots())?;
        let recorder = self.batch.flushed()?;
        set.layout.bind(recorder, inputs, &set.views, span, instances)?;
        Ok(recorder)
    }

    /// Binds the vertices of a prepared draw, which lie at `source` as they do in `layout`.
    #[inline]
    pub(super) fn bind_trimmed<'a>(
        &mut self,
        state: &State,
        layout: Trimmed,
        source: impl FnOnce(&mut Recorder) -> Result<Source<'a>>,
    ) -> Result<&mut Recorder> {
        let wanted = self.batch.inputs();
        let (inputs, mut attributes) = (self.open_direct(state, layout.slots)?, PerInput::new());
        for (slot, ends) in Slot::each(layout.slots).zip(layout.offsets.windows(2)) {
            if wanted & slot.bit() != 0 {
                attributes.push(VertexAttribute {
                    location: attributes.len() as u8,
                    binding: 0,
                    format: inputs.types.words(slot, ends[1] - ends[0]),
                    offset: u32::from(ends[0]) * size_of::<f32>() as u32,
                });
            }
        }
        let (recorder, stride) = (self.batch.flushed()?, (layout.stride() * size_of::<f32>()) as u32);
        let source = source(recorder)?;
        inputs.bind(recorder, &attributes, &[VertexBinding { stride, divisor: 0 }], &[source])?;
        Ok(recorder)
    }

    /// Stages the vertices of a prepared draw as they are, and draws them.
    pub(super) fn draw_staged(&mut self, state: &State, mode: Mode, vertices: Packed) -> Result {
        let stage = |recorder: &mut Recorder| Ok(Source::Staged(recorder.stage_bytes(cast_slice(vertices.data))?));
        self.bind_trimmed(state, vertices.into(), stage)?;
        self.draw_bound(state, mode, Elements::Range { first: 0, count: mode.usable(vertices.count) }, 0, 1)
    }

    /// The topology that makes the prepared draw with no new indices.
    #[inline]
    pub(super) fn topology(&self, state: &State, mode: Mode) -> Option<Topology> {
        let native = native_topology(state, mode, self.setup.order(state, mode), self.setup.features);
        native.filter(|_| mode.is_list() || !self.setup.lists_captured())
    }

    /// Draws from bound arrays whose vertex 0 is element `origin`.
    fn draw_bound(&mut self, state: &State, mode: Mode, elements: Elements, origin: u32, instances: u32) -> Result {
        let (order, features, count) = (self.setup.order(state, mode), self.setup.features, elements.len() as u32);
        let (native, recorder) = (self.topology(state, mode), self.batch.flushed()?);
        let topology = native.unwrap_or_else(|| stream_topology(state, mode));
        recorder.set_topology(topology);
        let (indices, base_vertex) = match elements {
            Elements::Range { first, .. } if native.is_some() => {
                return Ok(recorder.draw(first - origin..first - origin + count, instances)?);
            }
            Elements::Range { first, .. } if mode == Mode::Quads => {
                self.direct.bind_quads(recorder, elements.len(), order)?;
                (0..count / 4 * 6, (first - origin) as i32)
            }
            Elements::Indexed { indices, base_vertex, home }
                if native.is_some() && (indices.ty != IndexType::U8 || features.contains(Features::INDEX_U8)) =>
            {
                let first = bind_indices(recorder, indices, home)?;
                (first..first + count, base_vertex.wrapping_sub_unsigned(origin))
            }
            _ => {
                let (numbers, list) = (&mut self.scratch, &mut self.direct.list);
                numbers.clear();
                fallible::reserve(numbers, elements.len())?;
                elements.append_to(origin.wrapping_neg(), numbers);
                if native.is_none() {
                    list.clear();
                    fallible::reserve(list, numbers.len().saturating_mul(3))?;
                    append_indices((mode, topology, order), numbers.len(), |i| numbers[i], list);
                    std::mem::swap(numbers, list);
                    recorder.set_primitive_restart(topology == Topology::LineStrip);
                }
                bind_indices(recorder, IndexSlice { ty: IndexType::U32, bytes: cast_slice(numbers) }, None)?;
                (0..numbers.len() as u32, 0)
            }
        };
        Ok(recorder.draw_indexed(indices, base_vertex, instances)?)
    }
}

/// Binds indices where they are on the device, or stages them. Returns the place of the first.
#[inline]
pub(super) fn bind_indices(
    recorder: &mut Recorder,
    indices: IndexSlice,
    home: Option<(&ElementBuffer, usize)>,
) -> Result<u32> {
    let ty = match indices.ty {
        IndexType::U8 => vk_backend::IndexType::U8,
        IndexType::U16 => vk_backend::IndexType::U16,
        IndexType::U32 => vk_backend::IndexType::U32,
    };
    if let Some((home, offset)) = home.filter(|(_, offset)| offset.is_multiple_of(indices.ty.size()))
        && let Some(buffer) = home.device_copy(recorder, indices.bytes.len())?
    {
        recorder.set_index_buffer(Source::Buffer(buffer, 0), ty);
        return Ok((offset / indices.ty.size()) as u32);
    }
    let staged = recorder.stage_bytes(indices.bytes)?;
    recorder.set_index_buffer(Source::Staged(staged), ty);
    Ok(0)
}

impl Cache {
    fn bind_quads(&mut self, recorder: &mut Recorder, vertices: usize, order: Order) -> Result {
        let quads = match self.quads.take().filter(|quads| quads.vertices >= vertices && quads.order == order) {
            Some(quads) => quads,
            None => {
                let vertices = vertices.next_power_of_two();
                let mut list = fallible::with_capacity((vertices / 4).saturating_mul(6))?;
                Mode::Quads.append_list(vertices, order, |i| i as u32, &mut list);
                QuadIndices { buffer: Buffer::new(recorder.device(), cast_slice(&list))?, vertices, order }
            }
        };
        recorder.set_index_buffer(Source::Buffer(&self.quads.insert(quads).buffer, 0), vk_backend::IndexType::U32);
        Ok(())
    }
}
