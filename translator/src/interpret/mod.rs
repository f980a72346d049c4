//! Runs a vertex stage on the CPU, from the same flat code that becomes its SPIR-V.
//!
//! Deciding what an operation is costs far more than doing it. So, as on a GPU, each operation is done for a whole
//! *group* of vertices, one in each *lane*, and branches only switch lanes off.
//!
//! | Module | Owns |
//! |---|---|
//! | `machine` | The registers, and running steps on them |
//! | `steps` | Flat code as steps on registers |

mod machine;
mod steps;

use std::sync::Arc;

use machine::{Machine, Sources};
use steps::{Register, Steps};

use crate::fixed::has_bit;
use crate::flat::{Builder, CapturePlace, Outputs, Port};
use crate::interface::limits::{CLIP_PLANES, TEXTURE_COORDS};
use crate::interface::{Block, Blocks, Face, Key, SamplerBinding, Slot, Vec4Bits, VertexOutputs};
use crate::placement::Placement;
use crate::stage::StageCode;
use crate::variant::{Source, captured_words, process_vertex, run_vertex};

/// The most vertices in a group.
pub const LANES: usize = 32;

/// One number of each vertex in a group.
pub type Lanes = [f32; LANES];

/// All the words that a vertex captures, whichever their buffers.
const CAPTURED: Port = Port::Captured(CapturePlace { location: 0, buffer: 0, offset: 0, stride: 0 });

const BLACK: [f32; 4] = [0.0; 4];
const ORIGIN: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Which results a [`VertexInterpreter`] computes. The others are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wanted {
    /// The position and the clip distances.
    Position,
    /// Those, the primary colours and the first texture coordinates.
    Feedback,
    /// Everything.
    All,
    /// Only what the stage captures for transform feedback.
    Captured,
}

/// A texture as an interpreter reads it, with the axes that a [`SamplerBinding`] gives it.
pub trait TextureReader: std::fmt::Debug + Send + Sync {
    /// The size of the base level. A buffer texture is one row.
    fn size(&self) -> [u32; 3];
    /// The bits of one texel. `level` is a sample if the texture is multisampled.
    fn fetch(&self, place: [i32; 3], level: i32) -> [u32; 4];
    /// The bits of a lookup at a level of detail. With a reference, the first component is the result of the comparison.
    fn sample(&self, coordinate: [f32; 3], offset: [i8; 3], detail: f32, reference: Option<f32>) -> [u32; 4];
}

/// What selection and feedback need of a group's results: see [`VertexOutputs`]. Lanes without a vertex, and what is not
/// [`Wanted`] or not enabled, hold anything.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct GroupOutputs {
    /// The position in OpenGL's clip space.
    pub position: [Lanes; 4],
    /// The primary colour of the front and, if the key is two-sided, of the back.
    pub color: [[Lanes; 4]; 2],
    /// The first texture coordinates.
    pub tex_coord: [Lanes; 4],
    /// The distance to each clip plane.
    pub clip_distances: [Lanes; CLIP_PLANES],
}

/// Runs a vertex stage on the CPU, for the raster position, selection and feedback.
#[derive(Debug)]
pub struct VertexInterpreter {
    /// The set of slots that it reads.
    pub inputs: u32,
    /// The texture for each of [`Self::samplers`]. Lookups in a missing one give (0, 0, 0, 1).
    pub textures: Vec<Option<Arc<dyn TextureReader>>>,
    /// `gl_InstanceIDARB`.
    pub instance: u32,
    blocks: Blocks,
    /// The contents of each block.
    values: [Vec<Vec4Bits>; 4],
    samplers: Vec<SamplerBinding>,
    steps: Steps,
    machine: Machine,
    results: Results,
}

/// The registers that end up with each of the [`VertexOutputs`].
#[derive(Debug)]
struct Results {
    position: [Register; 4],
    /// Each enabled plane, with its distance.
    clip_distances: Vec<(usize, Register)>,
    color: [[Register; 4]; 2],
    secondary_color: [[Register; 4]; 2],
    tex_coords: [[Register; 4]; TEXTURE_COORDS],
    fog_coord: Register,
    captured: Vec<Register>,
    wanted: Wanted,
    /// How many faces have their own colours.
    faces: usize,
}

impl Results {
    fn new(steps: &mut Steps, key: &Key, wanted: Wanted) -> Self {
        let (black, origin) = (steps.constants(BLACK), steps.constants(ORIGIN));
        let vector = |port, missing| {
            steps.output(port).map_or(missing, |it| [0, 1, 2, 3].map(|i| *it.get(i).unwrap_or(&black[0])))
        };
        let faces = |port: fn(Face) -> Port| {
            let front = vector(port(Face::Front), black);
            [front, vector(port(Face::Back), front)]
        };
        let planes = (0..CLIP_PLANES).filter(|&plane| has_bit(key.raster.clip_planes, plane));
        Self {
            position: vector(Port::Position, black),
            clip_distances: planes.zip(steps.output(Port::ClipDistances).unwrap_or_default().iter().copied()).collect(),
            color: faces(Port::Color),
            secondary_color: faces(Port::SecondaryColor),
            tex_coords: std::array::from_fn(|unit| vector(Port::TexCoord(unit as u8), origin)),
            fog_coord: vector(Port::FogCoord, black)[0],
            captured: steps.output(CAPTURED).unwrap_or_default().to_vec(),
            wanted,
            faces: 1 + usize::from(key.raster.two_sided),
        }
    }
}

impl VertexInterpreter {
    /// Prepares a stage, or fixed function, under `key`. Every attribute is an input, whatever the key says.
    pub fn new(stage: Option<&StageCode>, key: &Key, wanted: Wanted) -> Self {
        let key = Key { vertex: key.vertex, raster: key.raster, samplers: key.samplers, ..Key::default() };
        let mut builder = Builder::default();
        let mut outputs = match stage.filter(|_| wanted == Wanted::Captured) {
            Some(capturing) => {
                let outputs = run_vertex(&mut builder, stage, &key, Source::Inputs);
                Outputs::from([(CAPTURED, captured_words(&mut builder, capturing, &key, outputs).concat().into())])
            }
            None => process_vertex(&mut builder, stage, &key, Source::Inputs),
        };
        outputs.retain(|port, _| match port {
            Port::Position | Port::ClipDistances | Port::Captured(_) => true,
            Port::Named(..) | Port::WrittenDistances | Port::ClipVertex | Port::PointSize | Port::PointFade => false,
            Port::Color(_) | Port::TexCoord(0) => wanted != Wanted::Position,
            _ => wanted == Wanted::All,
        });
        builder.write_outputs(&outputs);
        let code = builder.finish();
        let placement = Placement::new(code.tables.iter());
        let mut steps = Steps::new(&code, &placement.places(&code.tables));
        let blocks = placement.blocks;
        Self {
            inputs: code.slots(),
            textures: Vec::new(),
            instance: 0,
            values: blocks.each_ref().map(|block| vec![[0; 4]; block.size as usize]),
            blocks,
            samplers: code.samplers,
            results: Results::new(&mut steps, &key, wanted),
            machine: Machine::new(&steps),
            steps,
        }
    }

    /// The textures that it samples.
    pub fn samplers(&self) -> &[SamplerBinding] {
        &self.samplers
    }

    /// Has `write` fill each block of values that it reads.
    pub fn set_values(&mut self, mut write: impl FnMut(&Block, &mut [Vec4Bits])) {
        self.blocks.iter().zip(&mut self.values).for_each(|(block, values)| write(block, values));
        self.machine.forget_values();
    }

    /// Processes one vertex, whose `attributes` are indexed by slot.
    pub fn run(&mut self, attributes: &[[f32; 4]; Slot::COUNT]) -> VertexOutputs {
        self.execute(1, &mut |slot, component, lanes| lanes.fill(attributes[slot.index()][component]));
        let (results, number) = (&self.results, |register| self.machine.floats(register)[0]);
        let mut clip_distances = [0.0; CLIP_PLANES];
        results.clip_distances.iter().for_each(|&(plane, register)| clip_distances[plane] = number(register));
        VertexOutputs {
            position: results.position.map(number),
            clip_distances,
            color: results.color.map(|color| color.map(number)),
            secondary_color: results.secondary_color.map(|color| color.map(number)),
            tex_coords: results.tex_coords.map(|coordinates| coordinates.map(number)),
            fog_coord: number(results.fog_coord),
        }
    }

    /// Processes from 1 to [`LANES`] vertices. `fetch` fills in one component of one attribute for them all.
    pub fn run_group(&mut self, count: usize, mut fetch: impl FnMut(Slot, usize, &mut [f32]), out: &mut GroupOutputs) {
        self.execute(count, &mut fetch);
        let (results, machine) = (&self.results, &self.machine);
        let copy = |to: &mut [Lanes; 4], from: &[Register; 4]| {
            to.iter_mut().zip(from).for_each(|(lanes, &register)| *lanes = *machine.floats(register));
        };
        copy(&mut out.position, &results.position);
        for &(plane, register) in &results.clip_distances {
            out.clip_distances[plane] = *machine.floats(register);
        }
        if results.wanted != Wanted::Position {
            out.color.iter_mut().zip(&results.color[..results.faces]).for_each(|(to, from)| copy(to, from));
            copy(&mut out.tex_coord, &results.tex_coords[0]);
        }
    }

    /// As [`Self::run_group`], but appends each vertex's [captured](Wanted::Captured) words to `out`.
    pub fn capture_group(&mut self, count: usize, mut fetch: impl FnMut(Slot, usize, &mut [f32]), out: &mut Vec<u32>) {
        self.execute(count, &mut fetch);
        for lane in 0..count {
            out.extend(self.results.captured.iter().map(|&register| self.machine.floats(register)[lane].to_bits()));
        }
    }

    fn execute(&mut self, count: usize, fetch: &mut dyn FnMut(Slot, usize, &mut [f32])) {
        let mut sources =
            Sources { count, fetch, values: &self.values, textures: &self.textures, instance: self.instance };
        self.machine.run(&self.steps, &mut sources);
    }
}
