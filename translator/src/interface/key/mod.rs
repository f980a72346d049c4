//! The state that is compiled into a variant.
//!
//! Every default means "off". Parts that a draw does not use should be left at their default, so that equal
//! pipelines have equal keys.

mod fragment;
mod raster;
mod vertex;

use std::hash::{Hash, Hasher};
use std::mem::offset_of;

pub use fragment::*;
pub use raster::*;
pub use vertex::*;

use super::limits::STAGE_SAMPLERS;
use super::{PerStage, RecordLimits};

/// Everything besides the stages that decides a variant. It is compared and hashed as bytes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed)]
pub struct Key {
    /// The set of slots that are read from the record as [`Value::Current`](super::Value), not from vertex inputs.
    pub constant_inputs: u32,
    /// The set of input slots whose values are known to be of the usual kind. Colours lie between 0 and 1, which saves
    /// clamping them. Others have z = 0 and w = 1, which saves varyings and divisions.
    pub plain_inputs: u32,
    /// Used where the vertex stage is fixed function.
    pub vertex: FixedVertexKey,
    /// Used where the fragment stage is fixed function. ATI fragment shaders use its targets and fog.
    pub fragment: FixedFragmentKey,
    /// For each of a stage's [`samplers`](crate::StageCode::samplers); in fixed function, for each unit.
    pub samplers: PerStage<[SamplerKey; STAGE_SAMPLERS]>,
    /// Used with any stages.
    pub raster: RasterKey,
    /// Rasterization that is built in the vertex stage.
    pub piece: PieceKey,
    /// Whether a pixel rectangle is drawn.
    pub pixels: PixelSource,
    /// Whether vertices are captured, and not rasterized.
    pub capture: Capture,
    /// Each vertex says where its blocks are, in a `uvec4` input at location `inputs.len()`. An index counts from the
    /// start of the buffer that its block's route leads to. The blocks are the same either way.
    pub per_vertex_records: bool,
    /// A bit for each of the vertex stage's blocks that is the same for all vertices even so.
    pub shared_blocks: u8,
    /// The device clips depth from -w to w, as OpenGL does.
    pub gl_clip_space: bool,
    /// What the device offers for reading records.
    pub record_limits: RecordLimits,
    /// The vertex stage reads what it can of the fragment stage's values, and passes them on as varyings.
    pub slow_fragment_records: bool,
}

/// What a variant writes to the buffers of transform feedback.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Capture {
    /// Nothing: it draws.
    #[default]
    Off,
    /// The varyings that the program was linked to capture.
    Varyings,
    /// One word to the first buffer, so that the device counts the primitives.
    Count,
}

impl Key {
    /// A bit for each of the vertex stage's blocks that each vertex finds for itself.
    pub fn per_vertex_blocks(&self) -> u8 {
        if self.per_vertex_records { 0xf & !self.shared_blocks } else { 0 }
    }

    /// Hashes only the few parts that programs change most often. Keys with the same sketch must still be compared.
    #[inline]
    pub fn sketch(&self, state: &mut impl Hasher) {
        let bytes = bytemuck::bytes_of(self);
        // The last parts are the raster state and the ways of drawing.
        state.write(&bytes[offset_of!(Self, raster)..]);
        state.write(&bytes[offset_of!(Self, vertex.lighting)..][..size_of::<LightingKey>()]);
        state.write(&bytes[offset_of!(Self, fragment.units)..][..2 * size_of::<UnitKey>()]);
        state.write_u64(u64::from(self.constant_inputs) << 8 | self.fragment.fog as u64);
    }
}

// SAFETY: the struct is packed, and its parts are packed too, or are `repr(C)` structs and arrays made only of `u8`,
// `bool` and fieldless `repr(u8)` enums. So every byte is initialised.
unsafe impl bytemuck::NoUninit for Key {}

const _: () = assert!(align_of::<(FixedVertexKey, FixedFragmentKey, RasterKey, SamplerKey, PieceKey)>() == 1);

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::bytes_of(self) == bytemuck::bytes_of(other)
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(bytemuck::bytes_of(self));
    }
}
