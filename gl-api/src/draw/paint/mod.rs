//! Sends primitives to the device, in the way that `routing` chooses for each draw.

mod blocks;
mod direct;
mod gathered;
mod inputs;
mod layout;
mod mesh;
mod pieces;
mod pixels;
mod routing;
mod runs;
mod sets;
mod streamed;
mod unread;

use std::sync::Arc;

use blocks::BlockWriter;
use inputs::Inputs;
pub use pixels::PixelRect;
pub use routing::{Purpose, Way, check_primitive};
pub use sets::{ArraySet, ArraySets};
use translator::Slot;
use vk_backend::{Device, Features, Topology};

use super::batch::Batch;
use super::setup::{Setup, Technique, Treatment, Treatments};
use super::stream::Stream;
use super::variants::Variant;
use super::vertices::Class;
use crate::error::{Error, Result};
use crate::state::{Dirty, State, Switch};

pub struct Painter {
    pub batch: Batch,
    pub setup: Setup,
    pub purpose: Purpose,
    /// How many primitives of the application's draw have been drawn, where that is drawn in parts.
    pub first_primitive: u32,
    blocks: BlockWriter,
    /// The last variant that read missing inputs from the record, after the variant that it came from.
    with_constants: Option<[Arc<Variant>; 2]>,
    /// The kind of draw that was last prepared, if it was left to the device.
    prepared: Option<routing::Kind>,
    direct: direct::Cache,
    trend: routing::Trend,
    run: runs::Run,
    repeated: gathered::Repeated,
    pieces: pieces::Pieces,
    /// Room for element numbers.
    scratch: Vec<u32>,
}

/// Every draw is prepared first, which chooses a variant.
const UNPREPARED: Error = Error::invalid_operation("the draw was not prepared");

impl Painter {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            batch: Batch::new(device)?,
            setup: Setup::new(device)?,
            purpose: Purpose::Drawing,
            first_primitive: 0,
            blocks: BlockWriter::default(),
            with_constants: None,
            prepared: None,
            direct: direct::Cache::default(),
            trend: routing::Trend::new(device),
            run: runs::Run::default(),
            repeated: gathered::Repeated::default(),
            pieces: pieces::Pieces::default(),
            scratch: Vec::new(),
        })
    }

    #[inline]
    pub fn invalidate(&mut self, dirty: Dirty) {
        self.setup.invalidate(dirty);
        self.blocks.stale |= dirty;
        self.pieces.stale |= dirty;
        if !dirty.is_empty() {
            self.run = runs::Run::default();
        }
        if dirty.contains(Dirty::ARRAYS) {
            self.repeated.forget_arrays();
        }
    }

    /// Sets `gl_InstanceIDARB` for the packed vertices that follow.
    pub fn set_instance(&mut self, instance: u32) {
        self.pieces.instance = instance;
    }

    #[inline]
    pub fn treatments(&self, state: &State, class: Class, bare_triangles: bool) -> Treatments {
        if let Purpose::Device(capture) = self.purpose {
            let made = state.programs().geometry().map_or(class, |layout| layout.output.into());
            return Treatments::from_iter([Treatment::capturing(made, capture)]);
        }
        if state.programs().see_primitives() {
            return Treatments::from_iter([Treatment::undivided(state, self.setup.features, class)]);
        }
        let mut features = self.setup.features;
        if state.is_on(Switch::LineStipple) && self.setup.prefers_own_stipple(state, self.batch.device()) {
            features -= Features::STIPPLED_LINES;
        }
        let mut treatments = Treatment::choose(state, features, class, bare_triangles);
        if state.is_on(Switch::PolygonSmooth) && self.setup.smooths_polygons(state) {
            treatments.iter_mut().for_each(|treatment| *treatment = treatment.smoothed());
        }
        treatments
    }

    #[inline]
    pub fn prepare(&mut self, state: &State, treatment: Treatment) -> Result {
        self.prepared = None;
        self.setup.prepare(state, treatment, &mut self.batch)
    }

    /// The slots that drawing packed vertices of `class` reads.
    #[inline]
    pub fn inputs(&mut self, state: &State, class: Class) -> Result<u32> {
        let slots = if self.prepare_whole(state, class, false)? {
            self.batch.inputs()
        } else {
            self.inputs_of_pieces(state, class)?
        };
        Ok(slots & !Slot::INSTANCE.bit() | Slot::POSITION.bit())
    }

    #[inline(never)]
    fn inputs_of_pieces(&mut self, state: &State, class: Class) -> Result<u32> {
        let mut slots = 0;
        // In reverse, to leave the first treatment prepared.
        for &treatment in self.treatments(state, class, false).iter().rev() {
            self.prepare(state, treatment)?;
            slots |=
                self.batch.inputs() | if treatment.technique == Technique::Device { 0 } else { Slot::EDGE_FLAG.bit() };
        }
        Ok(slots)
    }

    /// The stream, ready for a prepared draw that takes up to `more_records` vectors beyond its variant's blocks.
    #[inline]
    fn open_stream(&mut self, state: &State, topology: Topology, more_records: usize) -> Result<&mut Stream> {
        self.batch.continue_with(topology)?;
        self.batch.make_room(self.batch.variant().ok_or(UNPREPARED)?.plan.size + more_records)?;
        self.update_stream_records(state)
    }

    #[inline]
    fn update_stream_records(&mut self, state: &State) -> Result<&mut Stream> {
        let (variant, recorder) = self.batch.parts().ok_or(UNPREPARED)?;
        let indices = self.blocks.update(state, &self.setup, variant, recorder);
        self.batch.stream.use_records(indices);
        Ok(&mut self.batch.stream)
    }

    /// Sets the program and its records for a prepared draw whose buffers supply only some slots.
    fn open_direct<'a>(&mut self, state: &'a State, supplied: u32) -> Result<Inputs<'a>> {
        self.batch.flushed()?;
        let base = self.batch.variant().ok_or(UNPREPARED)?;
        let constants = base.inputs & !supplied;
        let is_wanted = |[from, variant]: &[Arc<Variant>; 2]| {
            Arc::ptr_eq(from, base) && { variant.key.constant_inputs } == constants
        };
        self.with_constants.take_if(|pair| !is_wanted(pair));
        let [from, variant] = self.with_constants.get_or_insert_with(|| {
            [
                base.clone(),
                if constants == 0 { base.clone() } else { base.relative(|key| key.constant_inputs = constants) },
            ]
        });
        let is_standing_in = constants != 0
            && constants & Slot::VERTEX_ID.bit() == 0
            && from.stands_in_for(variant, self.batch.device());
        let (variant, repeated) = if is_standing_in { (from, constants) } else { (variant, 0) };
        self.batch.make_room(variant.plan.size)?;
        let records = self.blocks.update(state, &self.setup, variant, self.batch.ahead());
        let recorder = self.batch.flushed()?;
        recorder.set_program(variant.program(recorder.device())?);
        recorder.set_records(records);
        recorder.set_primitive_restart(false);
        Ok(Inputs { all: variant.inputs, types: variant.input_types, repeated, current: &state.current().attributes })
    }
}

fn list_topology(class: Class) -> Topology {
    match class {
        Class::Points => Topology::Points,
        Class::Lines => Topology::Lines,
        Class::Polygons => Topology::Triangles,
    }
}
