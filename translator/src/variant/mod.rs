//! Builds a variant: joins two stages and the fixed operations around them, as a key says.
//!
//! The vertex stage is written first, so that the fragment stage sees which varyings are constant, and pruned last,
//! so that it computes only the varyings that are read. This folder calls `fixed`, `flat`, `placement` and `spirv`.

mod borders;
mod fragment;
mod hoist;
mod logic_op;
mod piece;
mod routes;
mod sampling;
mod varyings;
mod vertex;

use std::mem::take;

use varyings::Varyings;
pub use vertex::{Source, process_vertex};

use crate::flat::{Builder, Code, Outputs, Port, Term};
use crate::interface::{
    Key, Observed, PerStage, PieceShape, ResourceLayout, SamplerBinding, Signature, Slot, Stage, Value,
};
use crate::placement::Placement;
use crate::spirv::StageLayout;
use crate::stage::StageCode;
use crate::{fixed, spirv};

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
    let Joined { codes, unpruned_samplers, hoists_uniforms, observes } = join(stages, key);
    let mut samplers = Vec::new();
    let mut placements = codes.each_ref().map(Placement::new);
    let mut textures = PerStage::from_fn(|stage| {
        number_textures(&codes[stage], &unpruned_samplers[stage], &mut placements[stage], &mut samplers)
    });
    let color_bit = |port: &Port| if let Port::FragData(buffer) = port { 1 << buffer } else { 0 };
    let layout = ResourceLayout {
        routes: routes::choose(&codes, &placements, key),
        textures: samplers.len(),
        sampled: textures.each_ref().map(|textures| textures.iter().fold(0, |set, texture| set | 1 << texture)),
        written_colors: codes[Stage::Fragment].outputs.keys().map(color_bit).sum(),
    };
    let inputs = codes[Stage::Vertex].slots();
    let varyings = codes[Stage::Vertex].outputs.values().map(|floats| floats.len().next_multiple_of(4)).sum();

    let mut codes = codes;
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
    let (inputs, blocks) = (Slot::each(inputs).collect(), placements.map(|placement| placement.blocks));
    (Signature { inputs, samplers, varyings, blocks, layout, hoists_uniforms, observes }, VariantCode(code))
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
    let (vertex, fragment) = (stages[Stage::Vertex], stages[Stage::Fragment]);
    let [mut vertex_builder, mut fragment_builder] = [Builder::default(), Builder::default()];
    let results = match key.piece.shape {
        PieceShape::Off => process_vertex(&mut vertex_builder, vertex, key, Source::Inputs),
        _ => piece::process_corner(&mut vertex_builder, vertex, key),
    };
    let varyings = Varyings::new(vertex_builder.code(), &results, key);
    let colors = fragment::process_fragment(&mut fragment_builder, fragment, key, &varyings);
    let [vertex_samplers, fragment_samplers] =
        [&vertex_builder, &fragment_builder].map(|it| it.code().samplers.clone());

    let mut fragment_code = fragment_builder.finish(colors);
    let mut observes = Observed::empty();
    observes.set(Observed::FLAT_VARYINGS, varyings.depends_on_provoking_vertex(&fragment_code));
    if key.slow_fragment_records {
        fragment_code = hoist::everything(&mut vertex_builder, fragment_code);
    }
    let hoisted = hoist::tables(&fragment_code);
    if key.per_vertex_records && !hoisted.is_empty() {
        fragment_code = hoist::uniforms(&mut vertex_builder, fragment_code);
    }
    let mut outputs = varyings::pack(&mut fragment_code);
    add_built_in_outputs(&mut vertex_builder, key, results, &mut outputs);
    let mut vertex_code = vertex_builder.finish(outputs);
    [&mut vertex_code, &mut fragment_code].into_iter().for_each(|code| hoist::reserve(code, &hoisted));

    let is_instance_input = key.raster.instance_is_input && vertex_code.slots() & Slot::INSTANCE.bit() != 0;
    observes
        .set(Observed::INSTANCE_ID, is_instance_input || vertex_code.inputs().any(|pin| pin.port == Port::InstanceId));
    Joined {
        codes: [(Stage::Vertex, vertex_code), (Stage::Fragment, fragment_code)].into(),
        unpruned_samplers: [(Stage::Vertex, vertex_samplers), (Stage::Fragment, fragment_samplers)].into(),
        hoists_uniforms: !hoisted.is_empty(),
        observes,
    }
}

fn add_built_in_outputs(builder: &mut Builder, key: &Key, mut results: Outputs, outputs: &mut Outputs) {
    let mut position = results[&Port::Position].clone();
    if key.raster.clamp_depth {
        // Halfway between the near and the far plane, so that neither clips.
        position[2] = Term::ZERO;
    }
    if !key.gl_clip_space {
        position = fixed::call(builder, "vulkanPosition", &[&position]);
    }
    outputs.insert(Port::Position, position);
    if key.piece.shape != PieceShape::PointQuad {
        outputs.extend(results.remove_entry(&Port::PointSize));
    }
    if !key.raster.clip_by_discard {
        outputs.extend(results.remove_entry(&Port::ClipDistances));
    }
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
