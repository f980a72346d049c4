//! Chooses how a draw reaches the device.
//!
//! Drawing arrays in place costs a few Vulkan commands whatever their size, and is all that a large draw wants. A small
//! one is quicker copied into the stream, where it joins its neighbours. But copying numbers vertices anew and draws
//! one instance at a time, so it is open only to a variant that cannot observe the difference. A variant that counts
//! primitives may be copied, but each of its draws stays a draw of the device's.

use std::ops::Range;

use translator::{Capture, Observed, Slot};
use vk_backend::{Device, Quirks};

use super::{ArraySet, Painter, UNPREPARED};
use crate::draw::batch::Batch;
use crate::draw::mesh::{InMemory, Mesh, Welded};
use crate::draw::setup::{Technique, Treatment};
use crate::draw::values::Numbering;
use crate::draw::vertices::{ArrayViews, Class, Elements, Mode, Packed};
use crate::error::{Result, ensure};
use crate::state::{RenderMode, State, Switch};

/// Up to this many elements, converting them into the stream costs less than binding arrays and drawing.
const STREAMED_FROM_MEMORY: usize = 192;
/// The same for buffers, which may need no copying at all.
const STREAMED_FROM_BUFFERS: usize = 36;
/// From this many packed vertices on, copying and indexing them costs more than a draw of their own.
const STAGED_PACKED: usize = 128;
/// Opening the stream costs as much as several draws in place. So after a large draw, this many small ones stay in place.
const SMALL_AMONG_LARGE: u8 = 16;
const SMALL_AMONG_LARGE_IF_SLOW: u8 = 3;
/// After this many draws that no neighbour could have joined, small ones stay in place too.
const LONE_DRAWS: u8 = 3;
/// A draw whose indices lie further apart than this on average is gathered, not copied as a span.
const SPARSENESS: usize = 8;

/// What the last draws were like, which says whether the next would find company in the stream.
pub(super) struct Trend {
    /// Whether the device has [`Quirks::SLOW_DRAWS`].
    has_slow_draws: bool,
    /// How many more small draws are taken for exceptions among large ones.
    small_draws_left: u8,
    /// How many draws in a row have each followed a change of state.
    lone_draws: u8,
}

impl Trend {
    pub fn new(device: &Device) -> Self {
        Self { has_slow_draws: device.capabilities().has_quirk(Quirks::SLOW_DRAWS), small_draws_left: 0, lone_draws: 0 }
    }

    /// Notes a draw, and tells whether it and those before it could have joined no neighbour.
    #[inline]
    fn is_lone(&mut self, batch: &mut Batch) -> bool {
        self.lone_draws = if std::mem::take(&mut batch.is_interrupted) { self.lone_draws.saturating_add(1) } else { 0 };
        self.lone_draws >= LONE_DRAWS
    }

    #[inline]
    fn is_among_large(&self, batch: &Batch) -> bool {
        self.small_draws_left > 0 && batch.stream.is_empty()
    }

    #[inline]
    fn note_resident(&mut self, is_small: bool) {
        self.small_draws_left = match self.has_slow_draws {
            _ if is_small => self.small_draws_left.saturating_sub(1),
            true => SMALL_AMONG_LARGE_IF_SLOW,
            false => SMALL_AMONG_LARGE,
        };
    }
}

/// What the draw at hand is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Drawing,
    /// Capturing on a device that can.
    Device(Capture),
    /// Capturing with the interpreter.
    Host,
}

/// All that, beside the state, decides how a draw is treated.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Kind {
    class: Class,
    purpose: Purpose,
    bare_triangles: bool,
}

pub enum Way {
    /// The device fetches from buffers that it has. The draw is prepared.
    Resident,
    /// The device fetches these elements, and what it lacks of them is staged. The draw is prepared.
    Staged(Range<usize>),
    /// The elements are converted into the stream. The draw is prepared.
    Streamed,
    /// Each instance is packed, and goes the way of the vertices between `glBegin` and `glEnd`.
    Packed,
}

/// The one treatment of a draw, if that is to leave its primitives to the device.
#[inline]
fn left_to_device(treatments: &[Treatment]) -> Option<Treatment> {
    if let [only @ Treatment { technique: Technique::Device, .. }] = *treatments { Some(only) } else { None }
}

fn has_all_edges(state: &State) -> bool {
    state.current().attributes[Slot::EDGE_FLAG.index()][0] != 0.0
}

/// Fails if a geometry shader is in use that takes another kind of primitive.
#[inline]
pub fn check_primitive(state: &State, mode: Mode) -> Result {
    let fits = state.programs().geometry().is_none_or(|layout| mode.primitive() == Some(layout.input));
    ensure!(fits, InvalidOperation, "the geometry shader takes another kind of primitive");
    Ok(())
}

impl Painter {
    /// Selection and feedback run on the CPU, and so does capturing where the device cannot.
    #[inline]
    pub fn uses_device(&self, state: &State) -> bool {
        match self.purpose {
            Purpose::Drawing => *state.render_mode() == RenderMode::Render,
            Purpose::Device(_) => true,
            Purpose::Host => false,
        }
    }

    /// Has the prepared draw count its primitives as OpenGL does, if its variant can tell.
    #[inline]
    pub(super) fn number_primitives(&mut self, mode: Mode) -> Result {
        if self.setup.observes.contains(Observed::PRIMITIVE_ID) { self.start_counting(mode) } else { Ok(()) }
    }

    /// The device counts from each of its own draws, so this one must join no other.
    #[cold]
    fn start_counting(&mut self, mode: Mode) -> Result {
        let shift = match mode {
            Mode::Quads | Mode::QuadStrip => 1,
            Mode::Polygon => 31,
            _ => 0,
        };
        self.blocks.set_numbering(Numbering { first: self.first_primitive, shift });
        self.batch.flushed().map(drop)
    }

    /// Runs `draw` on each piece of a long draw of `count` vertices.
    pub(super) fn in_pieces(
        &mut self,
        mode: Mode,
        count: usize,
        mut draw: impl FnMut(&mut Self, Range<usize>) -> Result,
    ) -> Result {
        let first = self.first_primitive;
        let drawn = mode
            .pieces(count)
            .try_for_each(|piece| draw(self, piece.clone()).map(|()| self.pass_primitives(mode, piece.len())));
        self.first_primitive = first;
        drawn
    }

    /// Notes that `count` vertices were drawn as a part of a draw that goes on.
    pub fn pass_primitives(&mut self, mode: Mode, count: usize) {
        if self.setup.observes.contains(Observed::PRIMITIVE_ID) {
            self.first_primitive = self.first_primitive.wrapping_add(mode.numbered_primitives(count));
        }
    }

    /// Prepares a draw from arrays, unless the CPU must take its primitives apart.
    #[inline]
    pub(super) fn prepare_for_device(&mut self, state: &State, views: &ArrayViews, mode: Mode) -> Result<bool> {
        let bare_triangles = mode.is_triangles() && views.supplied & Slot::EDGE_FLAG.bit() == 0 && has_all_edges(state);
        check_primitive(state, mode)?;
        Ok(self.uses_device(state) && self.prepare_whole(state, mode.class(), bare_triangles)?)
    }

    /// Prepares a draw of `class`, if it has one treatment and that leaves its primitives to the device.
    #[inline]
    pub(super) fn prepare_whole(&mut self, state: &State, class: Class, bare_triangles: bool) -> Result<bool> {
        let kind = Kind { class, purpose: self.purpose, bare_triangles };
        if self.prepared == Some(kind) && self.setup.is_settled() { Ok(true) } else { self.prepare_kind(state, kind) }
    }

    #[inline(never)]
    fn prepare_kind(&mut self, state: &State, kind: Kind) -> Result<bool> {
        let treatments = self.treatments(state, kind.class, kind.bare_triangles);
        let Some(treatment) = left_to_device(&treatments) else { return Ok(false) };
        self.prepare(state, treatment)?;
        self.prepared = Some(kind);
        Ok(true)
    }

    /// Whether a draw of `count` indices with restarts is better cut up on the host, for its parts to join the stream.
    pub fn splits_restarts(&self, state: &State, count: usize) -> bool {
        count <= STREAMED_FROM_BUFFERS && !state.programs().see_primitives()
    }

    #[inline]
    pub fn route_arrays(
        &mut self,
        state: &State,
        set: &mut ArraySet,
        mode: Mode,
        elements: Elements,
        instances: u32,
    ) -> Result<Way> {
        let views = &set.views;
        if !self.prepare_for_device(state, views, mode)? {
            return Ok(Way::Packed);
        }
        let is_lone = self.trend.is_lone(&mut self.batch);
        let variant = self.batch.variant().ok_or(UNPREPARED)?;
        let fetched = variant.inputs & views.supplied;
        let is_numbered = variant.inputs & Slot::VERTEX_ID.bit() != 0;
        let copied = if instances == 1 && fetched & views.instanced == 0 { Way::Streamed } else { Way::Packed };
        let is_unnoticed = instances == 1 || !variant.observes.contains(Observed::INSTANCE_ID);
        // Copying what the device has written would mean waiting for it.
        let may_copy = is_unnoticed && fetched & views.on_device == 0;

        let may_be_resident = fetched & views.host_only == 0;
        let small = if may_be_resident { STREAMED_FROM_BUFFERS } else { STREAMED_FROM_MEMORY };
        let is_lone = is_lone && fetched == variant.inputs;
        let is_small =
            may_copy && self.batch.merges && !is_lone && elements.len().saturating_mul(instances as usize) <= small;
        if is_small && !(may_be_resident && (self.trend.is_among_large(&self.batch) || self.run.is_long())) {
            return Ok(copied);
        }
        if self.lay_out(set, (fetched, variant.input_types), elements.len())? {
            self.trend.note_resident(is_small);
            // The device keeps wild indices within a buffer, so they need not be looked at.
            return Ok(Way::Resident);
        }
        if is_small {
            (self.trend.small_draws_left, self.run.is_off_device) = (0, true);
            return Ok(copied);
        }
        let Some(span) = elements.span().filter(|span| set.layout.covers(&set.views, span, instances)) else {
            // Only a copy can make up the elements that do not exist.
            return Ok(copied);
        };
        if matches!(copied, Way::Streamed) && span.len() / SPARSENESS > elements.len() {
            return Ok(Way::Streamed);
        }
        // The device numbers staged vertices from the first of them.
        Ok(if span.start > 0 && is_numbered { copied } else { Way::Staged(span) })
    }

    /// Whether the packed vertices of a prepared draw are staged as they are. Otherwise they join the stream.
    #[inline]
    pub(super) fn stages_packed(&self, state: &State, mode: Mode, vertices: Packed) -> bool {
        vertices.count >= STAGED_PACKED
            && !self.trend.has_slow_draws
            && vertices.slots == self.batch.inputs()
            && vertices.width() <= self.batch.device().capabilities().limits.vertex_attributes as usize
            && (mode == Mode::Quads || self.topology(state, mode).is_some())
    }

    /// Prepares to draw a list's mesh whole, once it is welded. If that cannot be, it is packed.
    #[inline]
    pub(super) fn prepare_mesh(&mut self, state: &State, mesh: &Mesh) -> Result<bool> {
        // Welding cuts strips into lines, each of which would start the stipple again.
        let is_stippled = mesh.class == Class::Lines && state.is_on(Switch::LineStipple);
        let may_weld = self.batch.merges && !is_stippled && !state.programs().see_primitives();
        Ok(may_weld && self.prepare_whole(state, mesh.class, mesh.only_triangles && has_all_edges(state))?)
    }

    /// What to append to the stream for a prepared mesh. Otherwise it is drawn in place.
    #[inline]
    pub(super) fn route_welded<'a>(&mut self, mesh: &Mesh, welded: &'a Welded) -> Option<&'a InMemory> {
        let is_lone = self.trend.is_lone(&mut self.batch) && self.batch.inputs() & !mesh.slots == 0;
        let is_short = welded.length as usize <= STREAMED_FROM_BUFFERS
            || self.trend.has_slow_draws
            || !self.batch.stream.is_empty();
        let small = welded.in_memory.as_ref().filter(|_| is_short && !is_lone);
        if small.is_some() && !self.trend.is_among_large(&self.batch) {
            return small;
        }
        self.trend.note_resident(small.is_some());
        None
    }
}
