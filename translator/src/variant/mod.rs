//! Builds a variant: joins the stages and the fixed operations around them, as a key says.
//!
//! Stages are written first to last, so that each sees which of its varyings are constant, and pruned last to first, so
//! that each computes only the varyings that are read. This folder calls `fixed`, `flat`, `placement` and `spirv`.

mod borders;
mod fragment;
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

use varyings::Varyings;
pub use vertex::{Source, process_vertex};

use crate::flat::{Builder, Code, Pin, Port};
use crate::interface::{
    Key, Observed, PerStage, PieceShape, ResourceLayout, SamplerBinding, Scalar, Signature, Slot, Stage, Value,
};
use crate::placement::Placement;
use crate::spirv;
use crate::spirv::StageLayout;
use crate::stage::StageCode;

/// A variant's shaders as flat code.
#[derive(Debug)]
pub struct VariantCode(PerStage<(Code, StageLayout)>);

impl VariantCode {
    /// Writes each stage's module, which takes longer than [`specialize`] did.
    ///
    /// The entry points are named `main`. They expect images in OpenGL's row order, a viewport that is not flipped,
    /// and a front face chosen so that Vulkan's `FrontFacing` is OpenGL's.
    pub fn spirv(&self) -> PerStage<Vec<u32>> {
        self.0.each_ref().map(|(code, layout)| spirv::write(code, layout))
    }
}

/// Makes the variant for drawing with `stages` under `key`. A missing vertex or fragment stage is fixed function.
pub fn specialize(stages: PerStage<Option<&StageCode>>, key: &Key) -> (Signature, VariantCode) {
    let Joined { mut codes, unpruned_samplers, hoists_uniforms, observes } = join(stages, key);
    let mut samplers = Vec::new();
    let mut placements = codes.each_ref().map(Placement::new);
    let mut textures = PerStage::from_fn(|stage| {
        number_textures(&codes[stage], &unpruned_samplers[stage], &mut placements[stage], &mut samplers)
    });
    let color_bit = |pin: Pin| if let Port::FragData(buffer) = pin.port { 1 << buffer } else { 0 };
    let layout = ResourceLayout {
        routes: routes::choose(&codes, &placements, key),
        textures: samplers.len(),
        sampled: textures.each_ref().map(|textures| textures.iter().fold(0, |set, texture| set | 1 << texture)),
        written_colors: codes[Stage::Fragment].outputs().map(color_bit).fold(0, |set, bit| set | bit),
    };
    let inputs = codes[Stage::Vertex].slots();
    let mut scalars = [Scalar::Float; Slot::COUNT];
    codes[Stage::Vertex].attributes().for_each(|(slot, scalar)| scalars[slot.index()] = scalar);
    let varyings =
        codes.iter().rfind(|(stage, _)| stage.precedes_rasterization()).map_or(0, |(_, code)| varyings::count(code));

    let code = PerStage::from_fn(|stage| {
        let stage_layout = StageLayout {
            stage,
            places: take(&mut placements[stage].places),
            block_sizes: placements[stage].blocks.each_ref().map(|block| block.size),
            inputs,
            textures: take(&mut textures[stage]),
            routes: layout.routes[stage],
            per_vertex_blocks: if stage == Stage::Vertex { key.per_vertex_blocks() } else { 0 },
            window: key.record_limits.bound.into(),
        };
        (take(&mut codes[stage]), stage_layout)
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
    let (last, mut producer, mut consumer) = (Stage::Vertex, Builder::default(), Builder::default());
    let vertex = match key.piece.shape {
        PieceShape::Off => process_vertex(&mut producer, stages[last], key, Source::Inputs),
        _ => piece::process_corner(&mut producer, stages[last], key),
    };
    rasterizer::write_vertex(&mut producer, key, vertex);

    let varyings = Varyings::new(producer.code(), key);
    fragment::process_fragment(&mut consumer, stages[Stage::Fragment], key, &varyings);
    let samplers = |builder: &Builder| builder.code().samplers.clone();
    let unpruned_samplers = [(last, samplers(&producer)), (Stage::Fragment, samplers(&consumer))].into();
    let mut fragment = consumer.finish();
    let mut observes = Observed::empty();
    observes.set(Observed::FLAT_VARYINGS, varyings.depends_on_provoking_vertex(&fragment));

    if key.slow_fragment_records {
        fragment = hoist::everything(&mut producer, fragment);
    }
    let hoisted = hoist::tables(&fragment);
    if key.per_vertex_records && !hoisted.is_empty() {
        fragment = hoist::uniforms(&mut producer, fragment);
    }
    let producer = varyings::pack(producer.into_code(), &mut fragment, |port| rasterizer::is_read_by_device(key, port));
    let mut codes = PerStage::from([(last, producer), (Stage::Fragment, fragment)]);
    codes.values_mut().for_each(|code| hoist::reserve(code, &hoisted));
    observes.set(Observed::INSTANCE_ID, reads_instance(&codes[Stage::Vertex], key));
    Joined { codes, unpruned_samplers, hoists_uniforms: !hoisted.is_empty(), observes }
}

fn reads_instance(vertex: &Code, key: &Key) -> bool {
    let is_input = key.raster.instance_is_input && vertex.slots() & Slot::INSTANCE.bit() != 0;
    is_input || vertex.inputs().any(|pin| pin.port == Port::InstanceId)
}

/// Adds a stage's samplers to those that are `bound`, and returns the place of each there. Its values get those numbers.
fn number_textures(
    code: &Code,
    unpruned: &[SamplerBinding],
    placement: &mut Placement,
    bound: &mut Vec<SamplerBinding>,
) -> Vec<u8> {
    let mut bind = |sampler: SamplerBinding| {
        bound.iter().position(|&known| known == sampler).unwrap_or_else(|| {
            bound.push(sampler);
            bound.len() - 1
        }) as u8
    };
    let bindings = code.samplers.iter().map(|&sampler| bind(sampler)).collect();
    for value in placement.blocks.iter_mut().flat_map(|block| &mut block.values) {
        if let Value::Sampler(sampler, _) = value {
            *sampler = bind(unpruned[usize::from(*sampler)]);
        }
    }
    bindings
}
