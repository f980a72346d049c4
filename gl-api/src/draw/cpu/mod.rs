//! Vertex processing on the CPU, for the results that GL hands back: the raster position, selection and feedback.
//! It also captures for a device that has no transform feedback.
//!
//! The interpreter is quick only on many vertices at once. So small draws wait, and are processed together when the
//! state changes or something else is written to the application's buffer.

mod capture;
mod clip;
mod feedback;
mod output;
mod processed;
mod processor;
mod selection;
mod sink;

use std::ops::Range;

use clip::ClipVertex;
pub use feedback::{Feedback, FeedbackType};
pub use output::Output;
use processed::Processed;
pub use processed::in_lane;
pub use processor::{Drawing, Processor};
pub use selection::{NAME_STACK_DEPTH, Selection};
use sink::{Rules, Sink, Window};
use translator::{MatrixName, Slot, VertexOutputs, Wanted};
use vk_backend::host::with_quiet_floats;

use super::vertices::{Mode, PIECE_VERTICES, Packed, Trimmed, Vec4};
use crate::error::Result;
use crate::fallible;
use crate::slow::SlowPath;
use crate::state::{Attributes, Dirty, RasterPosition, RenderMode, State, Switch};

/// Draws of up to this many vertices wait, until so many are waiting.
const WAITING_VERTICES: usize = 256;

/// The state that [`Rules`] come from.
const RULE_SOURCES: Dirty =
    Dirty::TRANSFORM.union(Dirty::VIEWPORT).union(Dirty::LIGHTING).union(Dirty::POLYGON).union(Dirty::PROGRAM);

#[derive(Default)]
pub struct Cpu {
    selection: Selection,
    feedback: Feedback,
    captured: capture::Captured,
    processor: Processor,
    /// With what they were made for. They go with the processor's prepared stage.
    rules: (Rules, Option<Wanted>),
    waiting: Waiting,
    processed: Processed,
    polygon: Vec<ClipVertex>,
}

/// Draws for the prepared stage.
#[derive(Default)]
struct Waiting {
    /// All that the stage and the rules read.
    slots: u32,
    vertices: Vec<Vec4>,
    count: usize,
    primitives: Vec<(Mode, Range<usize>)>,
}

impl Cpu {
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn feedback(&self) -> &Feedback {
        &self.feedback
    }

    /// The selection, with the hits of every draw so far.
    #[inline]
    pub fn selection_mut(&mut self) -> &mut Selection {
        self.flush();
        &mut self.selection
    }

    /// The feedback, with every draw so far in it.
    #[inline]
    pub fn feedback_mut(&mut self) -> &mut Feedback {
        self.flush();
        &mut self.feedback
    }

    #[inline]
    pub fn invalidate(&mut self, dirty: Dirty) {
        self.processor.stale |= dirty;
    }

    /// Sets `gl_InstanceIDARB` for what follows.
    pub fn set_instance(&mut self, instance: u32) {
        self.processor.instance = instance;
    }

    /// Makes ready for a draw, and returns the slots that it reads.
    #[inline]
    pub fn prepare(&mut self, state: &State, drawing: Drawing) -> Result<u32> {
        let wanted = if *state.render_mode() == RenderMode::Select { Wanted::Position } else { Wanted::Feedback };
        if !self.processor.is_prepared(state, wanted) {
            self.update(state, drawing, wanted)?;
        }
        Ok(self.waiting.slots)
    }

    #[inline(never)]
    fn update(&mut self, state: &State, drawing: Drawing, wanted: Wanted) -> Result {
        self.flush();
        let are_rules_stale = self.processor.stale.intersects(RULE_SOURCES) || self.rules.1 != Some(wanted);
        let stage = self.processor.prepare(state, drawing, wanted)?;
        if are_rules_stale {
            self.rules = (Rules::new(state, stage.is_fixed_function()), Some(wanted));
        }
        let edge_flags = if self.rules.0.has_outlines() { Slot::EDGE_FLAG.bit() } else { 0 };
        self.waiting.slots = stage.inputs() | Slot::POSITION.bit() | edge_flags;
        Ok(())
    }

    /// Transforms a point as `glRasterPos` does, or returns `None` if it is clipped.
    pub fn raster_position(
        &mut self,
        state: &State,
        drawing: Drawing,
        position: Vec4,
    ) -> Result<Option<RasterPosition>> {
        self.flush();
        self.rules.1 = None;
        let mut attributes = state.current().attributes;
        attributes[Slot::POSITION.index()] = position;
        let VertexOutputs { position, clip_distances, color, secondary_color, tex_coords, fog_coord } =
            self.processor.prepare(state, drawing, Wanted::All)?.run(&attributes);
        let sides = if state.is_on(Switch::UnclippedRasterPosition) { clip::SIDES } else { 0 };
        let is_inside = clip::outcode(position.into(), &clip_distances) & clip::planes(state) & !sides == 0;
        Ok(is_inside.then(|| RasterPosition {
            valid: true,
            window: Window::new(state).locate(position.into()),
            distance: fog_coord,
            color: if *state.is_indexed() { state.raster_position().color } else { color[0] },
            secondary_color: secondary_color[0],
            index: if *state.is_indexed() { color[0][0] } else { attributes[Slot::INDEX.index()][0] },
            tex_coords,
        }))
    }

    /// Draws in selection or feedback mode. Each of `primitives` is a mode, and a range of the vertices.
    #[inline]
    pub fn draw(
        &mut self,
        state: &State,
        drawing: Drawing,
        vertices: Packed,
        primitives: impl Iterator<Item = (Mode, Range<usize>)>,
    ) -> Result {
        SlowPath::CpuVertices.report();
        if vertices.count > WAITING_VERTICES {
            return self.draw_at_once(state, drawing, vertices.into(), primitives);
        }
        // Picking gives each object its own name or matrix, and looks through a window that nearly all of them miss.
        if self.waiting.count == 0 && is_out_of_view(state, vertices) {
            return Ok(());
        }
        let slots = self.prepare(state, drawing)?;
        let Waiting { vertices: data, count, primitives: waiting, .. } = &mut self.waiting;
        vertices.append_as(slots, &state.current().attributes, data);
        for (mode, range) in primitives {
            let range = *count + range.start..*count + range.end;
            match waiting.last_mut() {
                Some((last, before)) if *last == mode && mode.is_separate() && before.end == range.start => {
                    before.end = range.end
                }
                _ => waiting.push((mode, range)),
            }
        }
        *count += vertices.count;
        if *count > WAITING_VERTICES {
            self.flush();
        }
        Ok(())
    }

    /// Like [`Self::draw`], for vertices that are too many to copy.
    #[inline(never)]
    pub fn draw_at_once(
        &mut self,
        state: &State,
        drawing: Drawing,
        vertices: Trimmed,
        primitives: impl Iterator<Item = (Mode, Range<usize>)>,
    ) -> Result {
        self.prepare(state, drawing)?;
        self.flush();
        if vertices.distinct() > PIECE_VERTICES {
            // Beside the results, clipping keeps two copies of what may be one polygon.
            fallible::ensure_room(vertices.distinct().saturating_mul(4 * size_of::<ClipVertex>()))?;
        }
        self.process(&vertices, &state.current().attributes, primitives);
        self.processed.release_excess();
        fallible::release_excess(&mut self.polygon);
        Ok(())
    }

    #[inline]
    fn flush(&mut self) {
        if self.waiting.count > 0 {
            self.process_waiting();
        }
    }

    #[inline(never)]
    fn process_waiting(&mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        let vertices = Packed { slots: waiting.slots, data: &waiting.vertices, count: waiting.count };
        // They have every slot that is read, so no current value is.
        self.process(&vertices.into(), &[[0.0; 4]; Slot::COUNT], waiting.primitives.drain(..));
        waiting.vertices.clear();
        self.waiting = Waiting { count: 0, ..waiting };
    }

    fn process(
        &mut self,
        vertices: &Trimmed,
        current: &Attributes,
        primitives: impl Iterator<Item = (Mode, Range<usize>)>,
    ) {
        let Self { selection, feedback, processor, rules: (rules, _), processed, polygon, .. } = self;
        let Some(stage) = processor.prepared() else { return };
        let _timer = SlowPath::CpuVertices.timed();
        with_quiet_floats(|| {
            processed.fill(stage, (vertices, current), rules.planes, rules.has_outlines());
            if processed.common_outcode == 0 {
                let mut sink = Sink { rules, processed, selection, feedback, polygon };
                primitives.for_each(|(mode, range)| sink.assemble(mode, range, vertices));
            }
        });
    }
}

/// Whether fixed function puts all the vertices beyond one side of the view.
#[inline]
fn is_out_of_view(state: &State, vertices: Packed) -> bool {
    if state.programs().any_in_use(state.enables()) {
        return false;
    }
    let transform = state.matrices().get(MatrixName::ModelViewProjection);
    let mut positions = vertices.data.iter().step_by(vertices.width());
    let beyond = |sides: u16, &position: &Vec4| {
        Some(sides & clip::outcode(transform * glam::Vec4::from(position), &[])).filter(|&it| it != 0)
    };
    positions.try_fold(clip::SIDES, beyond).is_some()
}
