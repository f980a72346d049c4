//! The one interface that every program has.

use std::sync::{Arc, OnceLock};

use ash::vk;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::state::{MAX_SAMPLERS, Stage};

/// The set whose only binding is the buffer of records.
pub(crate) const RECORD_SET: u32 = 0;
/// The set of combined image samplers.
pub(crate) const TEXTURE_SET: u32 = 1;

pub(crate) const RECORD_DESCRIPTOR: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
pub(crate) const TEXTURE_DESCRIPTOR: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

/// Where a stage's four record indices are pushed.
pub(crate) const fn push_range(stage: Stage) -> vk::PushConstantRange {
    let stage_flags = match stage {
        Stage::Vertex => vk::ShaderStageFlags::VERTEX,
        Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
    };
    vk::PushConstantRange { stage_flags, offset: stage as u32 * 16, size: 16 }
}

/// Layouts differ only in their last set, so records and push constants stay bound across all of them.
pub(crate) struct Layouts {
    pub record_set: Owned<vk::DescriptorSetLayout>,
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
        let record_set = set_layout(gpu, RECORD_DESCRIPTOR, 1)?;
        let untextured = pipeline_layout(gpu, &[record_set.raw()])?;
        Ok(Self { record_set, untextured, textured: Default::default() })
    }

    /// `samplers` is from 1 to [`MAX_SAMPLERS`].
    pub fn textured(&self, samplers: usize) -> Result<&Textured> {
        let slot = &self.textured[samplers - 1];
        if let Some(layouts) = slot.get() {
            return Ok(layouts);
        }
        let gpu = self.record_set.gpu();
        let set = set_layout(gpu, TEXTURE_DESCRIPTOR, samplers as u32)?;
        let pipeline = pipeline_layout(gpu, &[self.record_set.raw(), set.raw()])?;
        Ok(slot.get_or_init(|| Textured { samplers, set, pipeline }))
    }

    pub fn pipeline(&self, samplers: usize) -> Result<vk::PipelineLayout> {
        Ok(if samplers == 0 { self.untextured.raw() } else { self.textured(samplers)?.pipeline.raw() })
    }
}

fn set_layout(gpu: &Arc<Gpu>, kind: vk::DescriptorType, count: u32) -> Result<Owned<vk::DescriptorSetLayout>> {
    let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
    let binding =
        vk::DescriptorSetLayoutBinding::default().descriptor_type(kind).descriptor_count(1).stage_flags(stages);
    let bindings: Vec<_> = (0..count).map(|index| binding.binding(index)).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the bindings are distinct.
    Owned::new(gpu, unsafe { gpu.raw.create_descriptor_set_layout(&info, None) })
}

fn pipeline_layout(gpu: &Arc<Gpu>, sets: &[vk::DescriptorSetLayout]) -> Result<Owned<vk::PipelineLayout>> {
    let ranges = [Stage::Vertex, Stage::Fragment].map(push_range);
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&ranges);
    // SAFETY: the set layouts are live, and programs keep within the device's sampler limit.
    Owned::new(gpu, unsafe { gpu.raw.create_pipeline_layout(&info, None) })
}
