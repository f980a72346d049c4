//! The shaders of one program, and what they expect.

use std::sync::Arc;

use ash::vk;
use serde::{Deserialize, Serialize};
use shaders::layout::ResourceLayout;
use shaders::{Half, PerStage, Stage};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;

pub(crate) fn stage_flag(stage: Stage) -> vk::ShaderStageFlags {
    match stage {
        Stage::Vertex => vk::ShaderStageFlags::VERTEX,
        Stage::Geometry => vk::ShaderStageFlags::GEOMETRY,
        Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
    }
}

/// The pipeline library that holds a half.
pub(super) fn library_part(half: Half) -> vk::GraphicsPipelineLibraryFlagsEXT {
    match half {
        Half::BeforeRasterization => vk::GraphicsPipelineLibraryFlagsEXT::PRE_RASTERIZATION_SHADERS,
        Half::Fragment => vk::GraphicsPipelineLibraryFlagsEXT::FRAGMENT_SHADER,
    }
}

/// SPIR-V modules whose entry points are `main`. The last stage before rasterization must write the size of points.
///
/// This is the only copy of the code: the program, its libraries and the journal share it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shaders {
    pub(crate) layout: ResourceLayout,
    /// By [`Half`]. Each tells its stages from all others, and from the same code in another pipeline layout.
    pub(crate) digests: [u128; 2],
    modules: PerStage<Box<[u32]>>,
}

impl Shaders {
    /// A stage that the program lacks has no words.
    pub fn new(modules: PerStage<Vec<u32>>, layout: ResourceLayout) -> Arc<Self> {
        let counts = layout.texture_counts();
        let mut digests = [(counts.geometry << 16 | counts.common) as u128; 2];
        digests[Half::BeforeRasterization as usize] |= u128::from(layout.has_unsigned_depth) << 32;
        for (stage, words) in modules.iter() {
            let digest = &mut digests[stage.half() as usize];
            *digest = digest.rotate_left(1) ^ xxh3_128_with_seed(bytemuck::cast_slice(words), *digest as u64);
        }
        Arc::new(Self { layout, digests, modules: modules.map(Vec::into_boxed_slice) })
    }

    /// Tells it from every other program.
    pub(crate) fn digest(&self) -> u128 {
        self.digests[0] ^ self.digests[1].rotate_left(1)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.modules.values().map(|words| size_of_val(&words[..])).sum()
    }

    /// The stages that it has.
    pub(super) fn stages(&self) -> impl Iterator<Item = Stage> {
        self.modules.iter().filter(|(_, words)| !words.is_empty()).map(|(stage, _)| stage)
    }

    /// A pipeline does not need its modules once it is built, so they are not kept.
    pub(super) fn module(&self, gpu: &Arc<Gpu>, stage: Stage) -> Result<Owned<vk::ShaderModule>> {
        let info = vk::ShaderModuleCreateInfo::default().code(&self.modules[stage]);
        // SAFETY: `Program::new`'s caller vouched for the code, in this run or in the last.
        Owned::new(gpu, unsafe { gpu.raw.create_shader_module(&info, None) })
    }
}
