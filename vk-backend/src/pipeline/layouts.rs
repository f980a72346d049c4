//! Vulkan's layouts for what [`shaders::layout`] defines. Programs with the same number of textures share one.

use std::sync::{Arc, OnceLock};

use ash::vk;
use shaders::layout::{BLOCKS, Binding, RECORD_BYTES, pushed_indices};
use shaders::{PerStage, Stage};

use super::shaders::stage_flag;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::state::MAX_SAMPLERS;

/// Every device has this many dynamic uniform buffers.
pub(crate) const BOUND_BLOCKS: usize = Stage::COUNT * BLOCKS;
const _: () = assert!(BOUND_BLOCKS <= 8);

pub(crate) const TEXTURE_DESCRIPTOR: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

fn all_stages() -> vk::ShaderStageFlags {
    Stage::ALL.into_iter().map(stage_flag).fold(vk::ShaderStageFlags::empty(), |all, flag| all | flag)
}

/// Layouts differ only in their last set, so records and push constants stay bound across all of them.
pub(crate) struct Layouts {
    pub record_set: Owned<vk::DescriptorSetLayout>,
    pub record_bindings: Vec<(Binding, vk::DescriptorType)>,
    /// The stages that a push to the constants of each must name.
    pub push_stages: PerStage<vk::ShaderStageFlags>,
    /// For programs without samplers.
    pub untextured: Owned<vk::PipelineLayout>,
    textured: [OnceLock<Textured>; MAX_SAMPLERS],
}

/// The layouts for one number of samplers.
pub(crate) struct Textured {
    pub samplers: usize,
    pub set: Owned<vk::DescriptorSetLayout>,
    pub pipeline: Owned<vk::PipelineLayout>,
}

impl Layouts {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let mut bindings = vec![(Binding::ALL_RECORDS, vk::DescriptorType::STORAGE_BUFFER, all_stages())];
        for stage in Stage::ALL.into_iter().filter(|_| gpu.capabilities.limits.bound_records > 0) {
            let kind = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
            bindings.extend((0..BLOCKS).map(|block| (Binding::block(stage, block), kind, stage_flag(stage))));
        }
        let record_set = set_layout(gpu, &bindings)?;
        let shares_constants = gpu.capabilities.limits.pushed_records > 0;
        Ok(Self {
            untextured: pipeline_layout(gpu, &[record_set.raw()])?,
            record_set,
            record_bindings: bindings.into_iter().map(|(binding, kind, _)| (binding, kind)).collect(),
            push_stages: PerStage::from_fn(|stage| if shares_constants { all_stages() } else { stage_flag(stage) }),
            textured: Default::default(),
        })
    }

    /// `samplers` is from 1 to [`MAX_SAMPLERS`].
    pub fn textured(&self, samplers: usize) -> Result<&Textured> {
        let slot = &self.textured[samplers - 1];
        if let Some(layouts) = slot.get() {
            return Ok(layouts);
        }
        let gpu = self.record_set.gpu();
        let bindings = (0..samplers).map(|index| (Binding::texture(index), TEXTURE_DESCRIPTOR, all_stages()));
        let set = set_layout(gpu, &Vec::from_iter(bindings))?;
        let pipeline = pipeline_layout(gpu, &[self.record_set.raw(), set.raw()])?;
        Ok(slot.get_or_init(|| Textured { samplers, set, pipeline }))
    }

    pub fn pipeline(&self, samplers: usize) -> Result<vk::PipelineLayout> {
        Ok(if samplers == 0 { self.untextured.raw() } else { self.textured(samplers)?.pipeline.raw() })
    }
}

/// One range that the stages share out for their blocks, or else four indices for each.
fn push_ranges(gpu: &Gpu) -> Vec<vk::PushConstantRange> {
    let range = |stage_flags, start: u32, len: u32| vk::PushConstantRange {
        stage_flags,
        offset: RECORD_BYTES * start,
        size: RECORD_BYTES * len,
    };
    match gpu.capabilities.limits.pushed_records {
        0 => Stage::ALL.map(|stage| range(stage_flag(stage), pushed_indices(stage), 1)).into(),
        records => vec![range(all_stages(), 0, records)],
    }
}

fn set_layout(
    gpu: &Arc<Gpu>,
    bindings: &[(Binding, vk::DescriptorType, vk::ShaderStageFlags)],
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let binding = |&(binding, kind, stages): &(Binding, _, _)| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(binding.number)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(stages)
    };
    let bindings: Vec<_> = bindings.iter().map(binding).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the bindings are distinct.
    Owned::new(gpu, unsafe { gpu.raw.create_descriptor_set_layout(&info, None) })
}

fn pipeline_layout(gpu: &Arc<Gpu>, sets: &[vk::DescriptorSetLayout]) -> Result<Owned<vk::PipelineLayout>> {
    let ranges = push_ranges(gpu);
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&ranges);
    // SAFETY: the set layouts are live, and programs keep within the device's sampler limit.
    Owned::new(gpu, unsafe { gpu.raw.create_pipeline_layout(&info, None) })
}
