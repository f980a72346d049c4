//! Builds a variant: joins two stages and the fixed operations around them, as a key says.
//!
//! The vertex stage is written first, so that the fragment stage sees which varyings are constant, and pruned last,
//! so that it computes only the varyings that are read. This folder calls `fixed`, `flat`, `plan` and `spirv`.

mod assembly;
mod borders;
mod fragment;
mod hoist;
mod logic_op;
mod routes;
mod sampling;
mod varyings;
mod vertex;

use varyings::Varyings;
pub use vertex::{Source, process_vertex};

use crate::flat::{Builder, Code, Outputs, Port, Term};
use crate::interface::{Key, Observed, SamplerBinding, Shape, Slot, Value, Variant};
use crate::ir::Stage;
use crate::plan::Plan;
use crate::stage::StageCode;
use crate::{fixed, spirv};

/// Makes the shaders for drawing with two stages under `key`. A missing stage is fixed function.
pub fn emit(vertex: Option<&StageCode>, fragment: Option<&StageCode>, key: &Key) -> Variant {
    let [mut vertex_builder, mut fragment_builder] = [Builder::default(), Builder::default()];
    let results = match key.assembly.shape {
        Shape::Off => process_vertex(&mut vertex_builder, vertex, key, Source::Inputs),
        _ => assembly::process_corner(&mut vertex_builder, vertex, key),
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

    let mut samplers = Vec::new();
    let (vertex_plan, vertex_bindings) = plan(&vertex_code, &vertex_samplers, &mut samplers);
    let (fragment_plan, fragment_bindings) = plan(&fragment_code, &fragment_samplers, &mut samplers);
    let routes = routes::choose([(&vertex_code, &vertex_plan), (&fragment_code, &fragment_plan)], key);
    let inputs: Vec<_> = Slot::each(vertex_code.slots()).collect();
    let is_instance_input = key.raster.instance_is_input && inputs.contains(&Slot::INSTANCE);
    observes
        .set(Observed::INSTANCE_ID, is_instance_input || vertex_code.inputs().any(|pin| pin.port == Port::InstanceId));
    let layout = spirv::Layout {
        stage: Stage::Vertex,
        plan: &vertex_plan,
        inputs: &inputs,
        bindings: &vertex_bindings,
        routes: routes[0],
        per_vertex_blocks: key.per_vertex_blocks(),
        window: key.record_limits.bound.into(),
    };
    let fragment_layout = spirv::Layout {
        stage: Stage::Fragment,
        plan: &fragment_plan,
        bindings: &fragment_bindings,
        routes: routes[1],
        per_vertex_blocks: 0,
        ..layout
    };
    let color_bit = |port: &Port| if let Port::FragData(buffer) = port { 1 << buffer } else { 0 };
    Variant {
        vertex: spirv::write(&vertex_code, &layout),
        fragment: spirv::write(&fragment_code, &fragment_layout),
        inputs,
        samplers,
        varyings: vertex_code.outputs.values().map(|floats| floats.len().next_multiple_of(4)).sum(),
        vertex_blocks: vertex_plan.blocks,
        fragment_blocks: fragment_plan.blocks,
        routes,
        samples_in_vertices: !vertex_bindings.is_empty(),
        written_colors: fragment_code.outputs.keys().map(color_bit).sum(),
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
    if key.assembly.shape != Shape::PointQuad {
        outputs.extend(results.remove_entry(&Port::PointSize));
    }
    if !key.raster.clip_by_discard {
        outputs.extend(results.remove_entry(&Port::ClipDistances));
    }
}

/// Plans a stage's record, adds its samplers to those that are `bound`, and returns the binding of each.
///
/// `unpruned` are the samplers as they were numbered when their values were read.
fn plan(code: &Code, unpruned: &[SamplerBinding], bound: &mut Vec<SamplerBinding>) -> (Plan, Vec<u8>) {
    let mut bind = |sampler: SamplerBinding| {
        bound.iter().position(|&known| known == sampler).unwrap_or_else(|| {
            bound.push(sampler);
            bound.len() - 1
        }) as u8
    };
    let bindings = code.samplers.iter().map(|&sampler| bind(sampler)).collect();
    let mut plan = Plan::new(code);
    for value in plan.blocks.iter_mut().flat_map(|block| &mut block.values) {
        if let Value::Sampler(sampler, _) = value {
            *sampler = bind(unpruned[usize::from(*sampler)]);
        }
    }
    (plan, bindings)
}
