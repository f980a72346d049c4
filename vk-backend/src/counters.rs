//! Counts of the events that cost time.

use std::time::Duration;

/// Why a render pass ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassBreak {
    /// Drawing moved to other attachments.
    TargetChanged,
    /// The work was submitted.
    Submit,
    /// An image or a buffer that the pass uses was written.
    Upload,
    /// An image that the pass uses took part in a copy, a blit or mipmap generation.
    Copy,
    /// An image that the pass writes was read back.
    Readback,
    /// A draw sampled an image that is also attached, which needs a copy.
    Feedback,
    /// The provoking vertex changed, on a device that allows one convention per pass.
    ProvokingVertex,
    /// Transform feedback went on with another pipeline, other buffers or other queries.
    Capture,
}

impl PassBreak {
    /// Every reason.
    pub const ALL: [Self; 8] = [
        Self::TargetChanged,
        Self::Submit,
        Self::Upload,
        Self::Copy,
        Self::Readback,
        Self::Feedback,
        Self::ProvokingVertex,
        Self::Capture,
    ];
}

/// Totals since a recorder was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Vulkan draw commands, those of helper passes included.
    pub draws: u64,
    /// Timestamps written only to make lavapipe start rasterizing.
    pub prompts: u64,
    /// Pipelines that were drawn with for the first time, wherever they came from.
    pub pipelines_used: u64,
    /// Those of them that were built or linked on the drawing thread.
    pub pipelines_built: u64,
    /// Those of them for which it had to run the driver's compiler, or wait for it.
    pub compiles: u64,
    /// How long those took.
    pub time_compiling: Duration,
    /// Times that a linked pipeline was chosen, for want of an optimised one.
    pub unoptimised_binds: u64,
    /// Times that uniform buffers were moved to other records.
    pub record_binds: u64,
    /// Pipelines bound.
    pub pipeline_binds: u64,
    /// Texture descriptor sets written.
    pub descriptor_sets_written: u64,
    /// Render passes.
    pub passes: u64,
    /// Pipeline barriers, not counting those that open and close a submission.
    pub barriers: u64,
    /// Colour attachments whose samples a pass averaged as it ended.
    pub resolves_in_pass: u64,
    /// Colours, depths and stencils that a pass cleared in place of loading them.
    pub loads_saved: u64,
    /// Those that a pass did not store.
    pub stores_saved: u64,
    /// Queue submissions.
    pub submits: u64,
    /// Those of them that another thread gave to the driver.
    pub delegated_submits: u64,
    /// Times that the caller needed a result and waited for the device.
    pub waits: u64,
    /// How long it waited.
    pub time_waiting: Duration,
    /// Bytes that were staged for vertices, indices and texels.
    pub staged_bytes: u64,
    /// Buffers allocated for staging, records and readback.
    pub allocations: u64,
    pub(crate) pass_breaks: [u64; PassBreak::ALL.len()],
}

impl Counters {
    /// The passes that ended for `reason`.
    pub fn pass_breaks(&self, reason: PassBreak) -> u64 {
        self.pass_breaks[reason as usize]
    }
}
