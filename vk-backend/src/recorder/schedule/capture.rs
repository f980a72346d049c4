//! The commands that begin and end transform feedback, and which captures can share a pass.

use arrayvec::ArrayVec;
use ash::vk;
use shaders::layout::CAPTURE_BUFFERS;

use super::command::Slot;
use crate::gpu::Gpu;

pub(crate) const COUNTER_BYTES: usize = 4;
const COUNTER_OFFSETS: [u64; CAPTURE_BUFFERS] = [0, 4, 8, 12];

/// A pass takes no further capture once it has touched this many buffers, which keeps searching them quick.
const MAX_TOUCHED: usize = 128;

/// The buffers that a capturing pass has touched. It has no barrier within it, so none may be both read and written.
#[derive(Default)]
pub(crate) struct Captured {
    read: Vec<vk::Buffer>,
    written: Vec<vk::Buffer>,
}

impl Captured {
    /// Notes a read, unless it would need a barrier.
    #[cold]
    pub fn admits_read(&mut self, buffer: vk::Buffer) -> bool {
        if self.read.len() < MAX_TOUCHED && !self.read.contains(&buffer) {
            self.read.push(buffer);
        }
        !self.written.contains(&buffer)
    }

    pub fn admits_write(&self, buffer: vk::Buffer) -> bool {
        self.read.len() + self.written.len() < MAX_TOUCHED
            && !self.read.contains(&buffer)
            && !self.written.contains(&buffer)
    }

    pub fn note_write(&mut self, buffer: vk::Buffer) {
        self.written.push(buffer);
    }
}

pub(crate) struct Capturing {
    pub buffers: ArrayVec<vk::Buffer, CAPTURE_BUFFERS>,
    pub offsets: ArrayVec<u64, CAPTURE_BUFFERS>,
    pub sizes: ArrayVec<u64, CAPTURE_BUFFERS>,
    pub counters: vk::Buffer,
    /// Whether an earlier pass has written `counters`.
    pub resumes: bool,
    /// The query that counts its primitives.
    pub meter: Option<Slot>,
}

impl Capturing {
    /// # Safety
    /// `commands` is in a pass that is not capturing, with a pipeline that does, and the handles are live.
    pub unsafe fn begin(&self, gpu: &Gpu, commands: vk::CommandBuffer) {
        let (extension, count) = (gpu.extensions.capture.fp(), self.buffers.len() as u32);
        let (buffers, offsets, sizes) = (self.buffers.as_ptr(), self.offsets.as_ptr(), self.sizes.as_ptr());
        let (counters, read) = ([self.counters; CAPTURE_BUFFERS], if self.resumes { count } else { 0 });
        // SAFETY: the caller's promise, and each array has at least `count` elements.
        unsafe {
            (extension.cmd_bind_transform_feedback_buffers_ext)(commands, 0, count, buffers, offsets, sizes);
            if let Some((pool, index)) = self.meter {
                gpu.raw.cmd_begin_query(commands, pool, index, vk::QueryControlFlags::empty());
            }
            (extension.cmd_begin_transform_feedback_ext)(
                commands,
                0,
                read,
                counters.as_ptr(),
                COUNTER_OFFSETS.as_ptr(),
            );
        }
    }

    /// # Safety
    /// `commands` is in the pass in which this began.
    pub unsafe fn end(&self, gpu: &Gpu, commands: vk::CommandBuffer) {
        let (extension, count) = (gpu.extensions.capture.fp(), self.buffers.len() as u32);
        let counters = [self.counters; CAPTURE_BUFFERS];
        // SAFETY: the caller's promise, and each array has at least `count` elements.
        unsafe {
            (extension.cmd_end_transform_feedback_ext)(commands, 0, count, counters.as_ptr(), COUNTER_OFFSETS.as_ptr());
            if let Some((pool, index)) = self.meter {
                gpu.raw.cmd_end_query(commands, pool, index);
            }
        }
    }
}
