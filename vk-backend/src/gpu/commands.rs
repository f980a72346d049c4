//! A command buffer, and its barriers.

use std::sync::Arc;

use ash::vk;

use super::Gpu;
use super::owned::Owned;
use super::roles::{Scope, Transitions};
use crate::error::Result;
use crate::quirks::Quirks;

/// A primary command buffer with a pool of its own.
pub(crate) struct CommandBuffer {
    raw: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
}

impl CommandBuffer {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let flags = vk::CommandPoolCreateFlags::TRANSIENT;
        let info = vk::CommandPoolCreateInfo::default().flags(flags).queue_family_index(gpu.adapter.queue_family);
        // SAFETY: the family is the device's own.
        let pool = Owned::new(gpu, unsafe { gpu.raw.create_command_pool(&info, None) })?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw()).command_buffer_count(1);
        // SAFETY: nothing else has the pool.
        Ok(Self { raw: unsafe { gpu.raw.allocate_command_buffers(&info) }?[0], pool })
    }

    #[inline]
    pub fn raw(&self) -> vk::CommandBuffer {
        self.raw
    }

    #[inline]
    pub fn gpu(&self) -> &Arc<Gpu> {
        self.pool.gpu()
    }

    /// Starts afresh. Its last submission must have finished.
    pub fn begin(&mut self) -> Result<()> {
        let device = &self.gpu().raw;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is not pending, and `&mut` serializes the use of its pool.
        unsafe {
            device.reset_command_pool(self.pool.raw(), vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(self.raw, &info)?;
        }
        if self.gpu().has_quirk(Quirks::DRAINING_BARRIERS) {
            // Stands for every hazard with earlier submissions, whoever made them.
            self.barrier(Scope::EVERYTHING, Scope::EVERYTHING);
        }
        Ok(())
    }

    pub fn end(&mut self) -> Result<()> {
        // SAFETY: the buffer is recording, outside a pass.
        Ok(unsafe { self.gpu().raw.end_command_buffer(self.raw) }?)
    }

    /// Orders what came `before`, in any submission, ahead of what comes `after`.
    pub fn barrier(&mut self, before: Scope, after: Scope) {
        let barrier =
            vk::MemoryBarrier::default().src_access_mask(before.writes().access).dst_access_mask(after.access);
        self.pipeline_barrier([before.stages, after.stages], &[barrier], &[]);
    }

    pub fn transition(&mut self, transitions: &Transitions) {
        if !transitions.is_empty() {
            self.pipeline_barrier(transitions.stages, &[], &transitions.barriers);
        }
    }

    fn pipeline_barrier(
        &mut self,
        [before, after]: [vk::PipelineStageFlags; 2],
        memory: &[vk::MemoryBarrier],
        images: &[vk::ImageMemoryBarrier],
    ) {
        let flags = vk::DependencyFlags::empty();
        // SAFETY: the buffer is recording; passes are recorded whole, so none is open.
        unsafe { self.gpu().raw.cmd_pipeline_barrier(self.raw, before, after, flags, memory, &[], images) }
    }
}
