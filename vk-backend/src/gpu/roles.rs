//! What an image is being used for, which decides its layout and what a barrier must wait for.

use ash::vk;

use super::Gpu;
use crate::capabilities::Features;
use crate::format::Aspects;
use crate::quirks::Quirks;

/// One way of using an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It has never been used.
    New,
    /// Shaders read it.
    Sampled,
    /// A pass draws or resolves to it.
    Attached,
    /// A transfer reads it.
    Source,
    /// A transfer writes it.
    Destination,
    /// A transfer reads one part of a level and writes another.
    SourceAndDestination,
    /// A swapchain has just handed it over, with a semaphore that transfers wait for.
    Acquired,
    /// It goes back to a swapchain.
    Presented,
}

/// Accesses at some stages of the pipeline.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope {
    pub stages: vk::PipelineStageFlags,
    pub access: vk::AccessFlags,
}

impl Scope {
    pub const EVERYTHING: Self =
        Self::new(vk::PipelineStageFlags::ALL_COMMANDS, &[vk::AccessFlags::MEMORY_READ, vk::AccessFlags::MEMORY_WRITE]);
    pub const TRANSFER_WRITES: Self = Self::new(vk::PipelineStageFlags::TRANSFER, &[vk::AccessFlags::TRANSFER_WRITE]);
    pub const TRANSFERS: Self =
        Self::new(vk::PipelineStageFlags::TRANSFER, &[vk::AccessFlags::TRANSFER_READ, vk::AccessFlags::TRANSFER_WRITE]);
    pub const HOST_READS: Self = Self::new(vk::PipelineStageFlags::HOST, &[vk::AccessFlags::HOST_READ]);
    pub const GEOMETRY_READS: Self = Self::new(
        vk::PipelineStageFlags::VERTEX_INPUT,
        &[vk::AccessFlags::VERTEX_ATTRIBUTE_READ, vk::AccessFlags::INDEX_READ],
    );
    pub const FRAGMENT_SAMPLING: Self =
        Self::new(vk::PipelineStageFlags::FRAGMENT_SHADER, &[vk::AccessFlags::SHADER_READ]);

    const fn new(stages: vk::PipelineStageFlags, mut accesses: &[vk::AccessFlags]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = accesses {
            (bits, accesses) = (bits | first.as_raw(), rest);
        }
        Self { stages, access: vk::AccessFlags::from_raw(bits) }
    }

    /// Reads by the shaders that run before rasterization.
    pub fn vertex_sampling(gpu: &Gpu) -> Self {
        let mut stages = vk::PipelineStageFlags::VERTEX_SHADER;
        if gpu.has(Features::GEOMETRY_SHADERS) {
            stages |= vk::PipelineStageFlags::GEOMETRY_SHADER;
        }
        Self::new(stages, &[vk::AccessFlags::SHADER_READ])
    }

    pub fn and(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, access: self.access | other.access }
    }

    /// Reads leave nothing in a cache that a later command could miss.
    pub fn writes(self) -> Self {
        use vk::AccessFlags as Access;
        let attachments = Access::COLOR_ATTACHMENT_WRITE | Access::DEPTH_STENCIL_ATTACHMENT_WRITE;
        Self { access: self.access & (attachments | Access::TRANSFER_WRITE | Access::MEMORY_WRITE), ..self }
    }
}

impl Role {
    pub fn writes(self) -> bool {
        matches!(self, Self::Attached | Self::Destination | Self::SourceAndDestination)
    }

    pub fn layout(self, gpu: &Gpu, aspects: Aspects) -> vk::ImageLayout {
        use vk::ImageLayout as Layout;
        match self {
            Self::New | Self::Acquired => Layout::UNDEFINED,
            Self::Presented => Layout::PRESENT_SRC_KHR,
            _ if gpu.has_quirk(Quirks::DRAINING_BARRIERS) => Layout::GENERAL,
            Self::Sampled => Layout::SHADER_READ_ONLY_OPTIMAL,
            Self::Attached if aspects == Aspects::COLOR => Layout::COLOR_ATTACHMENT_OPTIMAL,
            Self::Attached => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Self::Source => Layout::TRANSFER_SRC_OPTIMAL,
            Self::Destination => Layout::TRANSFER_DST_OPTIMAL,
            Self::SourceAndDestination => Layout::GENERAL,
        }
    }

    /// Sampling is by fragments only, so that a tiler can sort the next pass while it still shades this one. A pass
    /// that samples in the vertex stage asks for more.
    pub fn scope(self, aspects: Aspects) -> Scope {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stages};
        match self {
            Self::New => Scope::new(Stages::TOP_OF_PIPE, &[]),
            Self::Sampled => Scope::FRAGMENT_SAMPLING,
            Self::Attached if aspects == Aspects::COLOR => Scope::new(
                Stages::COLOR_ATTACHMENT_OUTPUT,
                &[Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE],
            ),
            Self::Attached => Scope::new(
                Stages::EARLY_FRAGMENT_TESTS | Stages::LATE_FRAGMENT_TESTS,
                &[Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::DEPTH_STENCIL_ATTACHMENT_WRITE],
            ),
            Self::Source => Scope::new(Stages::TRANSFER, &[Access::TRANSFER_READ]),
            Self::Destination => Scope::TRANSFER_WRITES,
            Self::SourceAndDestination => Scope::TRANSFERS,
            Self::Acquired => Scope::new(Stages::TRANSFER, &[]),
            Self::Presented => Scope::new(Stages::BOTTOM_OF_PIPE, &[]),
        }
    }
}

/// Changes of role that go into one pipeline barrier.
#[derive(Default)]
pub(crate) struct Transitions {
    pub(super) stages: [vk::PipelineStageFlags; 2],
    pub(super) barriers: Vec<vk::ImageMemoryBarrier<'static>>,
}

// SAFETY: the barriers' only pointers are null.
unsafe impl Send for Transitions {}

impl Transitions {
    pub fn is_empty(&self) -> bool {
        self.barriers.is_empty()
    }

    /// `range` is in `image`, and has all of its `aspects`.
    pub fn add(
        &mut self,
        gpu: &Gpu,
        image: vk::Image,
        aspects: Aspects,
        range: vk::ImageSubresourceRange,
        roles: [Role; 2],
    ) {
        let ([from, to], [old, new]) =
            (roles.map(|role| role.scope(aspects)), roles.map(|role| role.layout(gpu, aspects)));
        self.stages[0] |= from.stages;
        self.stages[1] |= to.stages;
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(from.writes().access)
            .dst_access_mask(to.access)
            .old_layout(old)
            .new_layout(new)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(image)
            .subresource_range(range);
        self.barriers.push(barrier);
    }
}
