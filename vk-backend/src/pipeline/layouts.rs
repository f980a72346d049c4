//! Vulkan's layouts for what [`shaders::layout`] defines. Programs with the same numbers of textures share one.

use std::sync::{Arc, OnceLock};

use ash::vk;
use shaders::layout::{BLOCKS, Binding, RECORD_BYTES, TextureCounts, pushed_indices};
use shaders::{Half, PerStage, Stage};

use super::shaders::stage_flag;
use crate::capabilities::Features;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::state::{MAX_COMMON_SAMPLERS, MAX_GEOMETRY_SAMPLERS};

/// Every device has this many dynamic uniform buffers.
pub(crate) const BOUND_BLOCKS: usize = Half::COUNT * BLOCKS;
const _: () = assert!(BOUND_BLOCKS <= 8);

pub(crate) const TEXTURE_DESCRIPTOR: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

/// Those that the device has.
fn stages(gpu: &Gpu) -> impl Iterator<Item = Stage> {
    Stage::ALL.into_iter().filter(|&stage| stage != Stage::Geometry || gpu.has(Features::GEOMETRY_SHADERS))
}

fn flags(stages: impl IntoIterator<Item = Stage>) -> vk::ShaderStageFlags {
    stages.into_iter().map(stage_flag).fold(vk::ShaderStageFlags::empty(), |all, flag| all | flag)
}

/// Layouts differ only in their last set, so records and push constants stay bound across all of them.
pub(crate) struct Layouts {
    pub record_set: Owned<vk::DescriptorSetLayout>,
    pub record_bindings: Vec<(Binding, vk::DescriptorType)>,
    /// The stages that a push to the constants of each must name.
    pub push_stages: PerStage<vk::ShaderStageFlags>,
    /// For programs without samplers.
    pub untextured: Owned<vk::PipelineLayout>,
    /// By the two [`TextureCounts`].
    textured: Vec<[OnceLock<Box<Textured>>; MAX_GEOMETRY_SAMPLERS + 1]>,
}

/// The layouts for one number of samplers.
pub(crate) struct Textured {
    pub samplers: usize,
    pub set: Owned<vk::DescriptorSetLayout>,
    pub pipeline: Owned<vk::PipelineLayout>,
}

impl Layouts {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let all_stages = flags(stages(gpu));
        let mut bindings = vec![(Binding::ALL_RECORDS, vk::DescriptorType::STORAGE_BUFFER, all_stages)];
        for half in Half::ALL.into_iter().filter(|_| gpu.capabilities.limits.bound_records > 0) {
            let kind = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
            let readers = flags(stages(gpu).filter(|stage| stage.half() == half));
            bindings.extend((0..BLOCKS).map(|block| (Binding::block(half, block), kind, readers)));
        }
        let record_set = set_layout(gpu, &bindings)?;
        let shares_constants = gpu.capabilities.limits.pushed_records > 0;
        Ok(Self {
            untextured: pipeline_layout(gpu, &[record_set.raw()])?,
            record_set,
            record_bindings: bindings.into_iter().map(|(binding, kind, _)| (binding, kind)).collect(),
            push_stages: PerStage::from_fn(|stage| if shares_constants { all_stages } else { stage_flag(stage) }),
            textured: (0..=MAX_COMMON_SAMPLERS).map(|_| Default::default()).collect(),
        })
    }

    /// For at least one texture.
    pub fn textured(&self, counts: TextureCounts) -> Result<&Textured> {
        let (slot, samplers) = (&self.textured[counts.common][counts.geometry], counts.total());
        if let Some(layouts) = slot.get() {
            return Ok(layouts);
        }
        let gpu = self.record_set.gpu();
        let readers = |index| match index < counts.common {
            true => flags([Stage::Vertex, Stage::Fragment]),
            false => flags([Stage::Geometry]),
        };
        let bindings = (0..samplers).map(|index| (Binding::texture(index), TEXTURE_DESCRIPTOR, readers(index)));
        let set = set_layout(gpu, &Vec::from_iter(bindings))?;
        let pipeline = pipeline_layout(gpu, &[self.record_set.raw(), set.raw()])?;
        Ok(slot.get_or_init(|| Box::new(Textured { samplers, set, pipeline })))
    }

    pub fn pipeline(&self, counts: TextureCounts) -> Result<vk::PipelineLayout> {
        Ok(if counts.total() == 0 { self.untextured.raw() } else { self.textured(counts)?.pipeline.raw() })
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
        0 => stages(gpu).map(|stage| range(stage_flag(stage), pushed_indices(stage), 1)).collect(),
        records => vec![range(flags(stages(gpu)), 0, records)],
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
