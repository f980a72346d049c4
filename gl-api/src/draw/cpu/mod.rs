//! Vertex processing on the CPU, for the results that GL hands back: the raster position, selection and feedback.

mod clip;
mod feedback;
mod output;
mod processor;
mod selection;
mod sink;

use clip::ClipVertex;
pub use feedback::{Feedback, FeedbackType};
use glam::Vec4;
pub use output::Output;
use processor::PreparedStage;
pub use processor::{Drawing, Processor};
pub use selection::{NAME_STACK_DEPTH, Selection};
use sink::{Sink, window};
use translator::{MatrixName, Slot, VertexOutputs, Wanted};

use super::vertices::{Mode, Packed};
use crate::error::Result;
use crate::slow::SlowPath;
use crate::state::{Attributes, Dirty, INDEX_SLOT, RasterPosition, RenderMode, State, Switch};

#[derive(Default)]
pub struct Cpu {
    pub selection: Selection,
    pub feedback: Feedback,
    processor: Processor,
    /// For each vertex of a draw, the sides of the view volume that it is known to lie beyond.
    outcodes: Vec<u8>,
    /// Room for the corners that are processed together.
    attributes: Box<[Attributes; 4]>,
    polygon: Vec<ClipVertex>,
}

impl Cpu {
    /// The slots that [`Self::draw`] reads.
    pub fn inputs(&mut self, state: &State, drawing: Drawing) -> Result<u32> {
        let edge_flags = if wanted(state) == Wanted::Feedback { Slot::EDGE_FLAG.bit() } else { 0 };
        Ok(self.processor.prepare(state, drawing, wanted(state))?.inputs() | Slot::POSITION.bit() | edge_flags)
    }

    pub fn invalidate(&mut self, dirty: Dirty) {
        self.processor.stale |= dirty;
    }

    /// Transforms a point as `glRasterPos` does, or returns `None` if it is clipped.
    pub fn raster_position(
        &mut self,
        state: &State,
        drawing: Drawing,
        position: [f32; 4],
    ) -> Result<Option<RasterPosition>> {
        let mut attributes = state.current().attributes;
        attributes[Slot::POSITION.index()] = position;
        let vertex = ClipVertex {
            outputs: self.processor.prepare(state, drawing, Wanted::All)?.run(&attributes),
            starts_edge: true,
        };
        let sides = if state.is_on(Switch::UnclippedRasterPosition) { clip::SIDES } else { 0 };
        let VertexOutputs { color, secondary_color, tex_coords, fog_coord, .. } = vertex.outputs;
        Ok((vertex.outcode() & clip::planes(state) & !sides == 0).then(|| RasterPosition {
            valid: true,
            window: window(state, &vertex),
            distance: fog_coord,
            color: color[0],
            secondary_color: secondary_color[0],
            index: attributes[INDEX_SLOT.index()][0],
            tex_coords,
        }))
    }

    /// Sets `gl_InstanceIDARB` for what follows.
    pub fn set_instance(&mut self, instance: u32) {
        self.processor.instance = instance;
    }

    /// Draws in selection or feedback mode.
    pub fn draw(&mut self, state: &State, drawing: Drawing, mode: Mode, vertices: Packed) -> Result {
        SlowPath::CpuVertices.report();
        let (planes, current) = (clip::planes(state), &state.current().attributes);
        let stage = self.processor.prepare(state, drawing, wanted(state))?;
        // Picking looks through a tiny window, so nearly everything can be dropped before it is interpreted.
        let transform = stage.is_fixed_function().then(|| state.matrices().get(MatrixName::ModelViewProjection));
        let outcode = |vertex| {
            transform.map_or(0, |it| clip::view_outcode(it * Vec4::from(vertices.get(vertex, Slot::POSITION, current))))
        };
        self.outcodes.clear();
        self.outcodes.extend((0..vertices.count).map(|vertex| outcode(vertex) & planes as u8));
        let mut sink = Sink::new(state, &mut self.selection, &mut self.feedback);
        sink.assemble(mode, vertices.count, &mut self.polygon, |corners, polygon| {
            if corners.iter().fold(u8::MAX, |common, &corner| common & self.outcodes[corner]) == 0 {
                process(stage, state, (mode, vertices), corners, &mut self.attributes, polygon);
            }
        });
        Ok(())
    }
}

/// Runs `stage` on the vertices at `indices`, and appends the results to `processed`.
#[inline]
fn process(
    stage: &mut PreparedStage,
    state: &State,
    (mode, vertices): (Mode, Packed),
    indices: &[usize],
    room: &mut [Attributes; 4],
    processed: &mut Vec<ClipVertex>,
) {
    let (inputs, current) = (stage.inputs(), &state.current().attributes);
    for group in indices.chunks(room.len()) {
        for (attributes, &vertex) in room.iter_mut().zip(group) {
            Slot::each(inputs).for_each(|slot| attributes[slot.index()] = vertices.get(vertex, slot, current));
        }
        let mut flags = group.iter().map(|&vertex| vertices.starts_edge(mode, vertex, current));
        stage.run_many(&room.each_ref()[..group.len()], |outputs| {
            processed.push(ClipVertex { outputs, starts_edge: flags.next() == Some(true) });
        });
    }
}

fn wanted(state: &State) -> Wanted {
    if *state.render_mode() == RenderMode::Select { Wanted::Position } else { Wanted::Feedback }
}
