//! Drawing that the device cannot do from primitives as they are, such as the outlines of quads, or wide lines where it
//! has none.
//!
//! The CPU breaks such primitives into *pieces*: single points, lines or triangles. A *run* is a row of pieces that one
//! Vulkan draw can take. Runs are drawn in order, and most GL draws make only one.
//!
//! | Module | Owns |
//! |---|---|
//! | `split` | Primitives to pieces, and where a run must end |
//! | `run` | The pieces that wait to be drawn |
//! | `cuts` | The edges that are left of a polygon, and those that are added, where a plane cuts it |
//! | `smooth` | What an antialiased polygon is drawn as |
//! | `overlap` | Whether pieces may touch the same pixel |
//! | `places` | Where the vertex stage will put each vertex |

mod cuts;
mod overlap;
mod places;
mod run;
mod smooth;
mod split;

use bytemuck::{cast, cast_slice};
use places::Places;
use run::Run;
use split::Splitter;
use translator::{PieceKey, Slot, Vec4Bits};
use vk_backend::Topology;

use super::{Painter, list_topology};
use crate::draw::setup::{Technique, Treatment};
use crate::draw::stream::Corner;
use crate::draw::vertices::{Class, Mode, Packed, Vec4};
use crate::error::Result;
use crate::slow::SlowPath;
use crate::state::{Dirty, State};

/// What is kept from one draw to the next.
#[derive(Default)]
pub(super) struct Pieces {
    /// `gl_InstanceIDARB`. Instances are drawn one by one, so the device cannot count them.
    pub instance: u32,
    /// What has changed since `Room::places` was last used.
    pub stale: Dirty,
    room: Option<Box<Room>>,
}

#[derive(Default)]
struct Room {
    places: Places,
    run: Run,
    /// The vertices of a run, with the slots that its variant reads.
    vertices: Vec<Vec4>,
    list: Vec<u32>,
}

impl Painter {
    /// `treatments` are one for all primitives, or one for polygons that face the front and one for the others.
    pub(super) fn draw_pieces(
        &mut self,
        state: &State,
        treatments: &[Treatment],
        mode: Mode,
        vertices: Packed,
    ) -> Result {
        let _timer = treatments.iter().any(|it| it.is_assembled()).then(|| SlowPath::EmulatedPrimitives.timed());
        if self.setup.target_is_stale() && treatments.iter().any(|treatment| treatment.technique == Technique::Smoothed)
        {
            // Multisampling may take the place of smoothing.
            self.setup.prepare_target(state, &mut self.batch)?;
            return self.draw_packed(state, mode, vertices);
        }
        let mut room = self.pieces.room.take().unwrap_or_default();
        let drawn = self.draw_pieces_in(&mut room, state, treatments, (mode, vertices));
        self.pieces.room = Some(room);
        drawn
    }

    fn draw_pieces_in(
        &mut self,
        Room { places, run, vertices: packed, list }: &mut Room,
        state: &State,
        treatments: &[Treatment],
        (mode, vertices): (Mode, Packed),
    ) -> Result {
        let needs = split::Needs::new(state, self.setup.features, treatments[0], mode);
        if needs.places {
            places.processor.stale |= std::mem::take(&mut self.pieces.stale);
            places.processor.instance = self.pieces.instance;
            places.find(state, (&self.setup.target, &mut self.batch), vertices)?;
        }
        let (order, mut drawn) = (self.setup.order(state, mode), Ok(()));
        let draw = |treatment, run: &mut Run| {
            drawn = drawn.and_then(|()| self.draw_run(state, treatment, run, vertices, packed))
        };
        Splitter::new(state, needs, places, treatments, run, draw).split((mode, order), vertices, list);
        drawn
    }

    fn draw_run(
        &mut self,
        state: &State,
        treatment: Treatment,
        run: &mut Run,
        all: Packed,
        packed: &mut Vec<Vec4>,
    ) -> Result {
        self.prepare(state, treatment)?;
        self.setup.copy_destination(state, &mut self.batch, || run.covered.area())?;
        let (inputs, mut with_instance) = (self.batch.inputs(), None);
        if inputs & Slot::INSTANCE.bit() != 0 {
            with_instance.insert(state.current().attributes)[Slot::INSTANCE.index()][0] = self.pieces.instance as f32;
        }
        let current = with_instance.as_ref().unwrap_or(&state.current().attributes);
        if treatment.technique == Technique::Listed {
            let stream = self.open_stream(state, list_topology(treatment.shape), 0)?;
            let first = stream.vertex_count;
            stream.vertex_count += run.take_vertices(all, |some| some.append_as(inputs, current, &mut stream.vertices));
            stream.indices.extend(run.numbers.iter().map(|number| first + number));
            return Ok(());
        }
        packed.clear();
        run.take_vertices(all, |some| some.append_as(inputs, current, packed));
        match treatment.technique {
            Technique::Smoothed => self.stream_smoothed(state, run, packed),
            _ => self.stream_assembled(state, treatment, run, packed),
        }
    }

    /// Copies `vertices` to the record buffer, with room for `more` after them. Returns their index, and that room.
    fn store(
        &mut self,
        state: &State,
        topology: Topology,
        vertices: &[Vec4],
        more: usize,
    ) -> Result<(u32, &mut [Vec4Bits])> {
        self.open_stream(state, topology, vertices.len() + more)?;
        let (first, records) = self.batch.ahead().alloc_records(vertices.len() + more);
        let (copied, room) = records.split_at_mut(vertices.len());
        copied.copy_from_slice(cast_slice(vertices));
        Ok((first, room))
    }

    /// Appends the corners of hulls: see [`translator::PieceShape::Triangle`].
    fn stream_smoothed(&mut self, state: &State, run: &Run, vertices: &[Vec4]) -> Result {
        let width = self.batch.inputs().count_ones();
        let (first, outlines) = self.store(state, Topology::Triangles, vertices, run.outlines.len())?;
        outlines.copy_from_slice(cast_slice(&run.outlines));
        for (numbers, (corners, outline)) in run.numbers.as_chunks::<4>().0.iter().zip(&run.hulls) {
            let [start, end] = [outline.start, outline.end].map(|edge| first + vertices.len() as u32 + edge);
            let [moved @ .., provoking] = numbers.map(|number| first + number * width);
            let corner = |(vertex, &corner)| Corner::new([vertex, start, end, provoking], corner, 0.0);
            self.batch.stream.corners.extend(moved.into_iter().zip(corners).map(corner));
        }
        Ok(())
    }

    /// Appends the corners of points or lines: see [`PieceKey`].
    fn stream_assembled(&mut self, state: &State, treatment: Treatment, run: &Run, vertices: &[Vec4]) -> Result {
        let (topology, corners): (_, &[u32]) = match (treatment.technique, treatment.shape) {
            (Technique::AssembledQuads, _) => (Topology::Triangles, &[0, 1, 2, 2, 1, 3]),
            (_, Class::Points) => (Topology::Points, &[0]),
            _ => (Topology::Lines, &[0, 1]),
        };
        let width = self.batch.inputs().count_ones();
        let (first, segments) = self.store(state, topology, vertices, 3 * run.weights.len())?;
        let address = |number: u32| first + number * width;
        let (blended, _) = run.numbers.as_chunks::<6>();
        for ((out, numbers), &[from, to]) in segments.as_chunks_mut().0.iter_mut().zip(blended).zip(&run.weights) {
            *out = [std::array::from_fn(|source| address(numbers[source])), cast(from), cast(to)];
        }
        let piece = |index: usize| match treatment.is_clipped {
            true => {
                let ([.., c, provoking], segment) = (blended[index], first + (vertices.len() + 3 * index) as u32);
                [segment, segment, address(c), address(provoking)]
            }
            false => run.numbers.as_chunks().0[index].map(address),
        };
        for (index, &stipple_counter) in run.stipple_counters.iter().enumerate() {
            let piece = piece(index);
            self.batch.stream.corners.extend(corners.iter().map(|&corner| Corner::new(piece, corner, stipple_counter)));
        }
        Ok(())
    }
}

impl Corner {
    fn new([a, b, c, provoking]: [u32; 4], number: u32, stipple_counter: f32) -> Self {
        Self { vertices: [a, b, c, provoking | number << PieceKey::CORNER_SHIFT], stipple_counter }
    }
}
