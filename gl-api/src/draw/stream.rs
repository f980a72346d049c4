//! Small draws, gathered as plain data.
//!
//! Draws that share a variant and all pipeline state append to one stream of packed vertices and indices. A draw
//! with new records starts a new *segment*. When the batch ends, a few large segments become one Vulkan draw each, with
//! pushed record indices. Many small ones become a single draw in which each vertex carries its own.

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use translator::{BlockKind, PieceShape, Slot};
use vk_backend::{
    Device, IndexType, MAX_VERTEX_INPUTS, PerHalf, Quirks, Recorder, Source, Stage, Staged, Topology, VertexAttribute,
    VertexBinding, VertexFormat, VertexScalar,
};

use super::variants::Variant;
use super::vertices::Vec4;
use crate::error::{Result, ensure};

/// Where each half of the pipeline finds its four blocks.
pub type RecordIndices = PerHalf<[u32; 4]>;

const UVEC4: VertexFormat = VertexFormat::new(VertexScalar::Uint32, 4);
const U16VEC4: VertexFormat = VertexFormat::new(VertexScalar::Uint16, 4);

/// The batch ends at this many vectors, so that it stays in the CPU's cache.
const CAPACITY: usize = 16 * 1024;
/// Segments are merged if that saves this many draws, which must be worth a pipeline of its own...
const MIN_DRAWS_SAVED: usize = 8;
/// ...and no more than this many vertices, which then fetch their records one by one, pay for each saved draw.
const MAX_VERTICES_PER_DRAW_SAVED: usize = 32;

/// Under [`Quirks::SLOW_LONG_LINE_DRAWS`]: a multiple of every shape's corners.
const CORNERS_PER_DRAW: u32 = 384;

/// A vertex of an assembled point or line: see [`translator::PieceKey`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub vertices: [u32; 4],
    pub stipple_counter: f32,
}

#[derive(Default)]
pub struct Stream {
    pub vertices: Vec<Vec4>,
    pub vertex_count: u32,
    pub indices: Vec<u32>,
    /// What an assembling variant draws instead of vertices and indices.
    pub corners: Vec<Corner>,
    segments: Vec<Segment>,
    pub topology: Topology,
}

/// The start of a run with the same records.
struct Segment {
    first_vertex: u32,
    /// An index, or a corner.
    first_element: u32,
    records: RecordIndices,
}

impl Segment {
    /// Whether the two agree on the records that vertices cannot bring with them.
    fn can_merge(&self, other: &Self, variant: &Variant) -> bool {
        let mut fragment = self.records[Stage::Fragment];
        if variant.hoists_uniforms {
            fragment[BlockKind::Uniforms as usize] = other.records[Stage::Fragment][BlockKind::Uniforms as usize];
        }
        fragment == other.records[Stage::Fragment]
    }

    /// Whether its vertices can find their blocks in a draw that starts with `first`.
    fn is_within(&self, first: &Self, reach: u32) -> bool {
        self.records[Stage::Vertex]
            .iter()
            .zip(first.records[Stage::Vertex])
            .all(|(index, origin)| index.wrapping_sub(origin) <= reach)
    }
}

impl Stream {
    fn element_count(&self) -> u32 {
        (self.indices.len() + self.corners.len()) as u32
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.vertices.len() + self.element_count() as usize / 4 > CAPACITY
    }

    /// What is appended from now on uses these records.
    #[inline]
    pub fn use_records(&mut self, records: &RecordIndices) {
        if self.segments.last().is_none_or(|last| last.records != *records) {
            let (first_vertex, first_element) = (self.vertex_count, self.element_count());
            self.segments.push(Segment { first_vertex, first_element, records: *records });
        }
    }

    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
        self.corners.clear();
        self.segments.clear();
        self.vertex_count = 0;
    }

    /// Fails if the device cannot draw a stream with `variant`.
    pub fn check(variant: &Variant, device: &Device) -> Result {
        let is_fetched = variant.key.piece.shape == PieceShape::Off;
        let fits = !is_fetched || variant.inputs.count_ones() <= device.capabilities().limits.vertex_attributes;
        ensure!(fits, InvalidOperation, "the program and the state together need more attributes than the device has");
        variant.program(device).map(drop)
    }

    fn is_worth_merging(&self, variant: &Variant) -> bool {
        let saved = self.segments.windows(2).filter(|pair| pair[0].can_merge(&pair[1], variant)).count();
        saved >= MIN_DRAWS_SAVED && self.vertex_count as usize <= saved * MAX_VERTICES_PER_DRAW_SAVED
    }

    /// The variant in which each vertex finds its own records, if the segments are to be merged.
    fn merging_variant(&self, variant: &Variant, device: &Device) -> Option<Arc<Variant>> {
        let has_room = variant.inputs.count_ones() < device.capabilities().limits.vertex_attributes;
        if !(self.corners.is_empty() && has_room && variant.may_merge() && self.is_worth_merging(variant)) {
            return None;
        }
        // Only these two change with most objects. Telling every block apart would make too many variants.
        let (first, rare) = (&self.segments[0], [BlockKind::Arrays as usize, BlockKind::State as usize]);
        let is_shared = self.segments.iter().all(|it| {
            rare.iter().all(|&block| it.records[Stage::Vertex][block] == first.records[Stage::Vertex][block])
        });
        let shared_blocks = if is_shared { rare.iter().map(|block| 1 << block).sum() } else { 0 };
        let merging = variant.relative(|key| (key.per_vertex_records, key.shared_blocks) = (true, shared_blocks));
        (!variant.stands_in_for(&merging, device)).then_some(merging)
    }

    /// The segments of each Vulkan draw, with where it ends among the vertices and the elements.
    fn runs(&self, merging: Option<&Variant>) -> impl Iterator<Item = (&[Segment], [u32; 2])> {
        let mut rest = &self.segments[..];
        std::iter::from_fn(move || {
            let first = rest.first()?;
            let joins = |it: &&Segment| {
                merging.is_some_and(|variant| {
                    it.can_merge(first, variant) && variant.reach.is_none_or(|reach| it.is_within(first, reach))
                })
            };
            let run = rest.split_off(..1 + rest[1..].iter().take_while(joins).count())?;
            Some((
                run,
                rest.first()
                    .map_or([self.vertex_count, self.element_count()], |it| [it.first_vertex, it.first_element]),
            ))
        })
    }

    /// Stages each vertex's record indices, as `T`.
    fn stage_record_indices<T: Pod>(
        &self,
        recorder: &mut Recorder,
        merging: &Variant,
        narrow: impl Fn(u32) -> T,
    ) -> Result<Staged> {
        let (staged, bytes) = recorder.stage(self.vertex_count as usize * size_of::<[T; 4]>())?;
        let out: &mut [[T; 4]] = cast_slice_mut(bytes);
        for (run, [end, _]) in self.runs(Some(merging)) {
            let origins = merging.reach.map_or([0; 4], |_| run[0].records[Stage::Vertex]);
            for (segment, end) in run.iter().zip(run[1..].iter().map(|next| next.first_vertex).chain([end])) {
                let indices =
                    std::array::from_fn(|block| narrow(segment.records[Stage::Vertex][block] - origins[block]));
                out[segment.first_vertex as usize..end as usize].fill(indices);
            }
        }
        Ok(staged)
    }

    /// Sixteen bits nearly always do, and narrowing the restart index gives the restart index.
    fn bind_indices(&self, recorder: &mut Recorder) -> Result {
        let (staged, ty) = if self.vertex_count < u16::MAX.into() {
            let (staged, bytes) = recorder.stage(self.indices.len() * size_of::<u16>())?;
            cast_slice_mut(bytes).iter_mut().zip(&self.indices).for_each(|(out, &index)| *out = index as u16);
            (staged, IndexType::U16)
        } else {
            (recorder.stage_bytes(cast_slice(&self.indices))?, IndexType::U32)
        };
        recorder.set_index_buffer(Source::Staged(staged), ty);
        Ok(())
    }

    pub fn record(&self, recorder: &mut Recorder, variant: &Variant) -> Result {
        if self.element_count() == 0 {
            return Ok(());
        }
        let merging = self.merging_variant(variant, recorder.device());
        let merging = merging.as_deref();
        recorder.set_program(merging.unwrap_or(variant).program(recorder.device())?);
        recorder.set_topology(self.topology);
        recorder.set_primitive_restart(self.topology == Topology::LineStrip);
        if self.corners.is_empty() {
            self.bind_vertices(recorder, variant, merging)?;
        } else {
            self.bind_corners(recorder, variant)?;
        }

        for (run, [_, end]) in self.runs(merging) {
            let (segment, elements) = (&run[0], run[0].first_element..end);
            recorder.set_records(&segment.records);
            self.draw(recorder, elements)?;
        }
        Ok(())
    }

    #[inline]
    fn draw(&self, recorder: &mut Recorder, elements: Range<u32>) -> Result {
        if self.corners.is_empty() {
            return Ok(recorder.draw_indexed(elements, 0, 1)?);
        }
        let splits = recorder.device().capabilities().has_quirk(Quirks::SLOW_LONG_LINE_DRAWS);
        Ok(parts(elements, if splits { CORNERS_PER_DRAW } else { u32::MAX })
            .try_for_each(|part| recorder.draw(part, 1))?)
    }

    fn bind_vertices(&self, recorder: &mut Recorder, variant: &Variant, merging: Option<&Variant>) -> Result {
        let attribute = |(place, slot): (u32, Slot)| VertexAttribute {
            location: place as u8,
            binding: 0,
            format: variant.input_types.words(slot, 4),
            offset: place * 16,
        };
        let mut attributes: ArrayVec<_, MAX_VERTEX_INPUTS> =
            (0..).zip(Slot::each(variant.inputs)).map(attribute).collect();
        let width = attributes.len() as u32;
        let mut bindings = [VertexBinding { stride: width * 16, divisor: 0 }; 2];
        let mut sources = [Source::Staged(recorder.stage_bytes(cast_slice(&self.vertices))?); 2];
        if let Some(merging) = merging {
            let (staged, format) = if recorder.records_used() <= u16::MAX.into() {
                (self.stage_record_indices(recorder, merging, |index| index as u16)?, U16VEC4)
            } else {
                (self.stage_record_indices(recorder, merging, |index| index)?, UVEC4)
            };
            attributes.push(VertexAttribute { location: width as u8, binding: 1, format, offset: 0 });
            (sources[1], bindings[1].stride) = (Source::Staged(staged), format.size());
        }
        let used = 1 + usize::from(merging.is_some());
        recorder.set_vertex_layout(&attributes, &bindings[..used]);
        recorder.set_vertex_buffers(&sources[..used]);
        self.bind_indices(recorder)
    }

    fn bind_corners(&self, recorder: &mut Recorder, variant: &Variant) -> Result {
        let attributes = [
            VertexAttribute { location: 0, binding: 0, format: UVEC4, offset: 0 },
            VertexAttribute {
                location: 1,
                binding: 0,
                format: VertexFormat::new(VertexScalar::Float32, 1),
                offset: 16,
            },
        ];
        let binding = VertexBinding { stride: size_of::<Corner>() as u32, divisor: 0 };
        recorder.set_vertex_layout(&attributes[..1 + usize::from(variant.key.piece.line_stipple)], &[binding]);
        let corners = recorder.stage_bytes(cast_slice(&self.corners))?;
        recorder.set_vertex_buffers(&[Source::Staged(corners)]);
        Ok(())
    }
}

fn parts(range: Range<u32>, size: u32) -> impl Iterator<Item = Range<u32>> {
    range.clone().step_by(size as usize).map(move |start| start..range.end.min(start.saturating_add(size)))
}
