//! Builds a variant: joins the stages and the fixed operations around them, as a key says.
//!
//! Stages are written first to last, so that each sees which of its varyings are constant, and pruned last to first, so
//! that each computes only the varyings that are read. This folder calls `fixed`, `flat`, `placement` and `spirv`.

mod borders;
mod capture;
mod fragment;
mod geometry;
mod hoist;
mod logic_op;
mod piece;
mod rasterizer;
mod routes;
mod sampling;
#[cfg(test)]
mod tests;
mod varyings;
mod vertex;

use std::mem::take;

pub use capture::captured_words;
use varyings::Varyings;
pub use vertex::{Source, process_vertex, run_vertex};

use crate::flat::{Builder, Code, Pin, Port, Table};
use crate::interface::{
    Capture, ClipDepth, Key, Observed, PerHalf, PerStage, PieceShape, ResourceLayout, SamplerBinding, Scalar,
    Signature, Slot, Stage, Value,
};
use crate::placement::Placement;
use crate::spirv;
use crate::spirv::StageLayout;
use crate::stage::StageCode;

/// A variant's shaders as flat code.
#[derive(Debug)]
pub struct VariantCode(PerStage<Option<(Code, StageLayout)>>);

impl VariantCode {
    /// Writes each stage's module, which takes longer than [`specialize`] did. A missing stage has no words.
    ///
    /// The entry points are named `main`. They expect images in OpenGL's row order, a viewport that is not flipped,
    /// and a front face chosen so that Vulkan's `FrontFacing` is OpenGL's.
    pub fn spirv(&self) -> PerStage<Vec<u32>> {
        self.0
            .each_ref()
            .map(|stage| stage.as_ref().map(|(code, layout)| spirv::write(code, layout)).unwrap_or_default())
    }
}

/// Makes the variant for drawing with `stages` under `key`. A missing vertex or fragment stage is fixed function.
pub fn specialize(stages: PerStage<Option<&StageCode>>, key: &Key) -> (Signature, VariantCode) {
    let Joined { mut codes, unpruned_samplers, hoists_uniforms, observes } = join(stages, key);
    let mut samplers = Vec::new();
    let mut textures = PerStage::<Vec<u8>>::default();
    for stage in [Stage::Vertex, Stage::Fragment, Stage::Geometry] {
        let shared_from = if stage == Stage::Geometry { samplers.len() } else { 0 };
        textures[stage] = number_textures(&mut codes[stage], &unpruned_samplers[stage], &mut samplers, shared_from);
    }
    let placements = PerHalf::from_fn(|half| {
        Placement::new(codes.iter().filter(|(stage, _)| stage.half() == half).flat_map(|(_, code)| &code.tables))
    });
    let geometry = codes[Stage::Geometry].traits.geometry;
    let color_bit = |pin: Pin| if let Port::FragData(buffer) = pin.port { 1 << buffer } else { 0 };
    let layout = ResourceLayout {
        routes: routes::choose(&codes, &placements, key),
        captures: key.capture != Capture::Off,
        textures: samplers.len(),
        sampled: textures.each_ref().map(|textures| textures.iter().fold(0, |set, texture| set | 1 << texture)),
        written_colors: codes[Stage::Fragment].outputs().map(color_bit).fold(0, |set, bit| set | bit),
        emits: geometry.map(|geometry| geometry.output),
        has_unsigned_depth: key.raster.depth == ClipDepth::Unsigned,
        counts_primitives: observes.contains(Observed::PRIMITIVE_ID),
    };
    let inputs = codes[Stage::Vertex].slots();
    let mut scalars = [Scalar::Float; Slot::COUNT];
    codes[Stage::Vertex].attributes().for_each(|(slot, scalar)| scalars[slot.index()] = scalar);
    let varyings = varyings::count(&codes[Stage::Vertex]).max(varyings::count(&codes[Stage::Geometry]));

    let code = PerStage::from_fn(|stage| {
        let stage_layout = StageLayout {
            stage,
            places: placements[stage].places(&codes[stage].tables),
            block_sizes: placements[stage].blocks.each_ref().map(|block| block.size),
            inputs,
            textures: take(&mut textures[stage]),
            routes: layout.routes[stage],
            per_vertex_blocks: if stage == Stage::Vertex { key.per_vertex_blocks() } else { 0 },
            window: key.record_limits.bound.into(),
        };
        (stage != Stage::Geometry || geometry.is_some()).then(|| (take(&mut codes[stage]), stage_layout))
    });
    let input_scalars = Slot::each(inputs).map(|slot| scalars[slot.index()]).collect();
    let (inputs, blocks) = (Slot::each(inputs).collect(), placements.map(|placement| placement.blocks));
    (
        Signature { inputs, input_scalars, samplers, varyings, blocks, layout, hoists_uniforms, observes },
        VariantCode(code),
    )
}

/// The stages, with their varyings in place.
struct Joined {
    codes: PerStage<Code>,
    /// The samplers as they were numbered when their values were read.
    unpruned_samplers: PerStage<Vec<SamplerBinding>>,
    hoists_uniforms: bool,
    observes: Observed,
}

fn join(stages: PerStage<Option<&StageCode>>, key: &Key) -> Joined {
    // The producer is the last stage before rasterization.
    let (mut producer, mut consumer) = (Builder::default(), Builder::default());
    let before_geometry = write_producer(&mut producer, stages, key);
    let last = if before_geometry.is_some() { Stage::Geometry } else { Stage::Vertex };

    let varyings = Varyings::new(producer.code(), key);
    if key.capture == Capture::Off {
        fragment::process_fragment(&mut consumer, stages[Stage::Fragment], key, &varyings);
    }
    let samplers = |builder: &Builder| builder.code().samplers.clone();
    let mut unpruned_samplers = PerStage::from([(last, samplers(&producer)), (Stage::Fragment, samplers(&consumer))]);
    let mut fragment = consumer.finish();
    let mut observes = Observed::empty();
    observes.set(Observed::FLAT_VARYINGS, varyings.depends_on_provoking_vertex(&fragment));

    let may_hoist = last == Stage::Vertex;
    if may_hoist && key.slow_fragment_records {
        fragment = hoist::everything(&mut producer, fragment);
    }
    let hoisted = if may_hoist { hoist::tables(&fragment) } else { Vec::new() };
    if key.per_vertex_records && !hoisted.is_empty() {
        fragment = hoist::uniforms(&mut producer, fragment);
    }
    let producer = varyings::pack(producer.into_code(), &mut fragment, |port| rasterizer::is_read_by_device(key, port));
    let mut codes = PerStage::from([(last, producer), (Stage::Fragment, fragment)]);
    if let Some(vertex) = before_geometry {
        unpruned_samplers[Stage::Vertex] = vertex.samplers.clone();
        codes[Stage::Vertex] = varyings::pack(vertex, &mut codes[Stage::Geometry], |_| false);
    }
    [last, Stage::Fragment].into_iter().for_each(|stage| hoist::reserve(&mut codes[stage], &hoisted));
    let counts = codes.values().flat_map(Code::inputs).any(|pin| pin.port == Port::PrimitiveId);
    observes.set(Observed::PRIMITIVE_ID, counts);
    observes.set(Observed::INSTANCE_ID, reads_instance(&codes[Stage::Vertex], key));
    Joined { codes, unpruned_samplers, hoists_uniforms: !hoisted.is_empty(), observes }
}

/// Writes the last stage before rasterization. If that is a geometry stage, returns the vertex stage that feeds it.
fn write_producer(producer: &mut Builder, stages: PerStage<Option<&StageCode>>, key: &Key) -> Option<Code> {
    let Some(geometry) = stages[Stage::Geometry] else {
        let vertex = match key.piece.shape {
            PieceShape::Off => process_vertex(producer, stages[Stage::Vertex], key, Source::Inputs),
            _ => piece::process_corner(producer, stages[Stage::Vertex], key),
        };
        rasterizer::write_vertex(producer, key, vertex);
        return None;
    };
    Some(geometry::write_stages(producer, stages[Stage::Vertex], geometry, key))
}

fn reads_instance(vertex: &Code, key: &Key) -> bool {
    let is_input = key.raster.instance_is_input && vertex.slots() & Slot::INSTANCE.bit() != 0;
    is_input || vertex.inputs().any(|pin| pin.port == Port::InstanceId)
}

/// Adds a stage's samplers to those that are `bound`, and returns the place of each there. Its values get those numbers.
/// It shares none of the textures before `shared_from`.
fn number_textures(
    code: &mut Code,
    unpruned: &[SamplerBinding],
    bound: &mut Vec<SamplerBinding>,
    shared_from: usize,
) -> Vec<u8> {
    let mut bind = |sampler: SamplerBinding| {
        (shared_from..bound.len()).find(|&place| bound[place] == sampler).unwrap_or_else(|| {
            bound.push(sampler);
            bound.len() - 1
        }) as u8
    };
    let bindings = code.samplers.iter().map(|&sampler| bind(sampler)).collect();
    for value in code.tables.iter_mut().flat_map(Table::values_mut) {
        if let Value::Sampler(sampler, _) = value {
            *sampler = bind(unpruned[usize::from(*sampler)]);
        }
    }
    bindings
}
