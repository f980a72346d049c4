//! Where shaders find their resources. The translator writes SPIR-V by this, and the backend binds by it.
//!
//! Every value that a shader reads, such as a matrix or a uniform, is a *record*: a `vec4` in one large buffer. Each
//! [`Half`] of a pipeline reads up to [`BLOCKS`] runs of records, its *blocks*, and a [`Route`] says how it finds each.

use serde::{Deserialize, Serialize};

use crate::{Half, PerHalf, PerStage, Primitive, Stage};

/// How many blocks a half can have.
pub const BLOCKS: usize = 4;
/// The size of a record.
pub const RECORD_BYTES: u32 = 16;

/// How many buffers transform feedback can write at once.
pub const CAPTURE_BUFFERS: usize = 4;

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

    /// The uniform buffer of a block that is [`Route::Bound`]. The numbers ascend by half, and then by block.
    pub const fn block(half: Half, block: usize) -> Self {
        Self { set: RECORD_SET, number: 1 + (half as usize * BLOCKS + block) as u32 }
    }

    /// One of a program's [textures](ResourceLayout::textures).
    pub const fn texture(index: usize) -> Self {
        Self { set: TEXTURE_SET, number: index as u32 }
    }
}

/// The `uvec4` of push constants that says where each of a stage's [`Route::Indexed`] blocks starts.
pub const fn pushed_indices(stage: Stage) -> u32 {
    match stage {
        Stage::Vertex => 0,
        Stage::Fragment => 1,
        Stage::Geometry => 2,
    }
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
    /// How each half finds each of its blocks.
    pub routes: PerHalf<[Route; BLOCKS]>,
    /// Whether vertices go to transform feedback's buffers, and are not rasterized.
    pub captures: bool,
    /// How many combined image samplers there are, each at its [`Binding::texture`].
    pub textures: usize,
    /// A bit for each of those that a stage samples. The geometry stage's come last, and no other stage shares them.
    pub sampled: PerStage<u64>,
    /// A bit for each colour attachment that is written. The others keep their contents.
    pub written_colors: u8,
    /// What the geometry stage gives the rasterizer, if there is that stage.
    pub emits: Option<Primitive>,
    /// Whether a stage reads a primitive's number, which starts again with each draw.
    pub counts_primitives: bool,
    /// Whether z in clip space runs from 0 to w even on a device that can take it from -w.
    pub has_unsigned_depth: bool,
}

/// How many textures a program has. Some drivers pay for each stage that a descriptor is shown to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureCounts {
    /// Those of the vertex and the fragment stage.
    pub common: usize,
    /// Those of the geometry stage, which follow them.
    pub geometry: usize,
}

impl TextureCounts {
    /// Both kinds together.
    #[inline]
    pub fn total(self) -> usize {
        self.common + self.geometry
    }
}

impl ResourceLayout {
    /// All that tells its Vulkan layouts from those of other programs.
    #[inline]
    pub fn texture_counts(&self) -> TextureCounts {
        let common = self.textures.min(self.sampled[Stage::Geometry].trailing_zeros() as usize);
        TextureCounts { common, geometry: self.textures - common }
    }

    /// Whether a texture must be ready before the fragment stage.
    #[inline]
    pub fn samples_before_rasterization(&self) -> bool {
        self.sampled.iter().any(|(stage, &sampled)| stage.precedes_rasterization() && sampled != 0)
    }
}
