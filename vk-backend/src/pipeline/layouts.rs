//! The one interface that every program has.

use std::sync::{Arc, OnceLock};

use ash::vk;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::state::MAX_SAMPLERS;

/// The set that shows the buffer of records: whole, and on some devices also through a window for each block.
pub(crate) const RECORD_SET: u32 = 0;
/// The set of combined image samplers.
pub(crate) const TEXTURE_SET: u32 = 1;

/// Four for each stage, which is as many dynamic uniform buffers as every device has.
pub(crate) const BOUND_BLOCKS: usize = 8;

pub(crate) const TEXTURE_DESCRIPTOR: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

const BOTH_STAGES: vk::ShaderStageFlags =
    vk::ShaderStageFlags::from_raw(vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw());

/// Layouts differ only in their last set, so records and push constants stay bound across all of them.
pub(crate) struct Layouts {
    pub record_set: Owned<vk::DescriptorSetLayout>,
    pub record_bindings: Vec<vk::DescriptorType>,
    /// By [`Stage`](crate::Stage), the stages that a push to its constants must name.
    pub push_stages: [vk::ShaderStageFlags; 2],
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
        let mut bindings = vec![(vk::DescriptorType::STORAGE_BUFFER, BOTH_STAGES)];
        let stages = [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT];
        if gpu.capabilities.limits.bound_records > 0 {
            bindings
                .extend((0..BOUND_BLOCKS).map(|block| (vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC, stages[block / 4])));
        }
        let record_set = set_layout(gpu, &bindings)?;
        let ranges = push_ranges(gpu);
        Ok(Self {
            untextured: pipeline_layout(gpu, &[record_set.raw()])?,
            record_set,
            record_bindings: bindings.into_iter().map(|(kind, _)| kind).collect(),
            push_stages: [ranges[0].stage_flags, ranges[ranges.len() - 1].stage_flags],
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
        let set = set_layout(gpu, &vec![(TEXTURE_DESCRIPTOR, BOTH_STAGES); samplers])?;
        let pipeline = pipeline_layout(gpu, &[self.record_set.raw(), set.raw()])?;
        Ok(slot.get_or_init(|| Textured { samplers, set, pipeline }))
    }

    pub fn pipeline(&self, samplers: usize) -> Result<vk::PipelineLayout> {
        Ok(if samplers == 0 { self.untextured.raw() } else { self.textured(samplers)?.pipeline.raw() })
    }
}

/// One range that the stages share out for their blocks, or else four indices for each.
fn push_ranges(gpu: &Gpu) -> Vec<vk::PushConstantRange> {
    let range =
        |stage_flags, start: u32, len: u32| vk::PushConstantRange { stage_flags, offset: 16 * start, size: 16 * len };
    match gpu.capabilities.limits.pushed_records {
        0 => vec![range(vk::ShaderStageFlags::VERTEX, 0, 1), range(vk::ShaderStageFlags::FRAGMENT, 1, 1)],
        records => vec![range(BOTH_STAGES, 0, records)],
    }
}

fn set_layout(
    gpu: &Arc<Gpu>,
    bindings: &[(vk::DescriptorType, vk::ShaderStageFlags)],
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let binding = |(index, &(kind, stages))| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(index)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(stages)
    };
    let bindings: Vec<_> = (0..).zip(bindings).map(binding).collect();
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
