//! Where shaders find their resources. The translator writes SPIR-V by this, and the backend binds by it.
//!
//! Every value that a shader reads, such as a matrix or a uniform, is a *record*: a `vec4` in one large buffer. A stage
//! reads up to [`BLOCKS`] runs of records, its *blocks*, and a [`Route`] says how it finds each.

use serde::{Deserialize, Serialize};

use crate::{PerStage, Stage};

/// How many blocks a stage can have.
pub const BLOCKS: usize = 4;
/// The size of a record.
pub const RECORD_BYTES: u32 = 16;

/// The descriptor set that shows the buffer of records.
pub const RECORD_SET: u32 = 0;
/// The descriptor set of combined image samplers.
pub const TEXTURE_SET: u32 = 1;

/// Where a descriptor is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding within it.
    pub number: u32,
}

impl Binding {
    /// The whole buffer of records, as a storage buffer that every stage may read.
    pub const ALL_RECORDS: Self = Self { set: RECORD_SET, number: 0 };

    /// The uniform buffer of a block that is [`Route::Bound`]. The numbers ascend by stage, and then by block.
    pub const fn block(stage: Stage, block: usize) -> Self {
        Self { set: RECORD_SET, number: 1 + (stage as usize * BLOCKS + block) as u32 }
    }

    /// One of a program's [textures](ResourceLayout::textures).
    pub const fn texture(index: usize) -> Self {
        Self { set: TEXTURE_SET, number: index as u32 }
    }
}

/// The `uvec4` of push constants that says where each of a stage's [`Route::Indexed`] blocks starts.
pub const fn pushed_indices(stage: Stage) -> u32 {
    stage as u32
}

/// How a shader finds one of its blocks. A program that has an `Indexed` block has none that is `Pushed` or `Bound`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Route {
    /// It does not.
    #[default]
    Unread,
    /// In [`Binding::ALL_RECORDS`], from its index among the stage's [`pushed_indices`].
    Indexed,
    /// The block itself is in push constants.
    Pushed {
        /// Where, in records.
        start: u8,
        /// How many records.
        len: u8,
    },
    /// At the start of the uniform buffer at [`Binding::block`].
    Bound,
}

/// The resources of one program, and which stages use them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResourceLayout {
    /// How each stage finds each of its blocks.
    pub routes: PerStage<[Route; BLOCKS]>,
    /// How many combined image samplers there are, each at its [`Binding::texture`].
    pub textures: usize,
    /// A bit for each of those that a stage samples.
    pub sampled: PerStage<u64>,
    /// A bit for each colour attachment that is written. The others keep their contents.
    pub written_colors: u8,
}

impl ResourceLayout {
    /// Whether a texture must be ready before the fragment stage.
    #[inline]
    pub fn samples_before_rasterization(&self) -> bool {
        self.sampled.iter().any(|(stage, &sampled)| stage.precedes_rasterization() && sampled != 0)
    }
}
