//! A vertex and a fragment shader, and what they expect.

use std::sync::Arc;

use ash::vk;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::state::Stage;

/// How a shader finds the block of records that one of its four [indices](crate::Recorder::set_records) names.
///
/// The last two need [`Limits::pushed_records`](crate::Limits::pushed_records) and
/// [`Limits::bound_records`](crate::Limits::bound_records), and cannot be mixed with [`Route::Indexed`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Route {
    /// It does not.
    #[default]
    Unread,
    /// The index is pushed: the vertex stage's four `u32`s are at byte 0, and the fragment stage's at byte 16.
    Indexed,
    /// The block is copied to push constants.
    Pushed {
        /// Where, in `vec4`s.
        start: u8,
        /// How many `vec4`s.
        len: u8,
    },
    /// A uniform buffer in set 0 starts there. The vertex stage has bindings 1 to 4, and the fragment stage 5 to 8.
    Bound,
}

/// What two shaders use. Either may also read all records, as a storage buffer of `vec4`s at set 0, binding 0.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    /// By [`Stage`].
    pub routes: [[Route; 4]; 2],
    /// The combined image samplers in set 1, from binding 0.
    pub samplers: usize,
    /// Whether the vertex stage uses any of them.
    pub samples_in_vertices: bool,
    /// A bit for each colour attachment that is written. The others keep their contents.
    pub written_colors: u8,
}

/// Two SPIR-V modules whose entry points are `main`. A vertex stage that draws points must write their size.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shaders {
    pub(crate) interface: Interface,
    /// Each tells a stage from every other, and from the same code in another pipeline layout.
    pub(crate) digests: [u128; 2],
    stages: [Vec<u32>; 2],
}

impl Shaders {
    /// `stages` go by [`Stage`].
    pub fn new(stages: [Vec<u32>; 2], interface: Interface) -> Arc<Self> {
        let digest = |words: &Vec<u32>| xxh3_128_with_seed(bytemuck::cast_slice(words), interface.samplers as u64);
        Arc::new(Self { interface, digests: stages.each_ref().map(digest), stages })
    }

    /// Tells it from every other pair.
    pub(crate) fn digest(&self) -> u128 {
        self.digests[0] ^ self.digests[1].rotate_left(1)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.stages.iter().map(|words| size_of_val(&words[..])).sum()
    }

    /// A pipeline does not need its modules once it is built, so they are not kept.
    pub(super) fn module(&self, gpu: &Arc<Gpu>, stage: Stage) -> Result<Owned<vk::ShaderModule>> {
        let info = vk::ShaderModuleCreateInfo::default().code(&self.stages[stage as usize]);
        // SAFETY: `Program::new`'s caller vouched for the code, in this run or in the last.
        Owned::new(gpu, unsafe { gpu.raw.create_shader_module(&info, None) })
    }
}
