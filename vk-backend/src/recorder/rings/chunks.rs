//! Mapped buffers that are used again and again.
//!
//! A submission keeps alive the chunks that it uses, so a chunk that only its pool holds is free.

use std::sync::Arc;

use ash::vk;
use shaders::layout::Binding;

use crate::error::{Error, Result};
use crate::gpu::buffer::{Purpose, RawBuffer};
use crate::host::IS_CRAMPED;
use crate::pipeline::set_supply::SetPool;
use crate::recorder::schedule::Schedule;

/// A chunk that has been free for this many submissions is given back.
const IDLE_SUBMISSIONS: u64 = 16;
/// So are free chunks beyond this many bytes.
const IDLE_BYTES: usize = if IS_CRAMPED { 16 << 20 } else { 64 << 20 };

pub(crate) struct Chunk {
    pub buffer: RawBuffer,
    /// For records, the descriptor set that shows the buffer.
    set: Option<(SetPool, vk::DescriptorSet)>,
}

impl Chunk {
    fn new(schedule: &Schedule, size: usize, purpose: Purpose) -> Result<Self> {
        let workshop = schedule.device.workshop();
        let buffer = RawBuffer::new(&workshop.gpu, size, purpose)?;
        if !matches!(purpose, Purpose::Records) {
            return Ok(Self { buffer, set: None });
        }
        let (gpu, bindings) = (&workshop.gpu, &workshop.layouts.record_bindings);
        let mut pool = SetPool::new(gpu, bindings.iter().map(|&(_, kind)| kind), 1)?;
        let set = pool.allocate(workshop.layouts.record_set.raw())?;
        let showing = |range| [vk::DescriptorBufferInfo::default().buffer(buffer.raw()).range(range)];
        let (whole, window) = (showing(vk::WHOLE_SIZE), showing(u64::from(gpu.capabilities.limits.bound_records) * 16));
        let write = |&(binding, kind): &(Binding, _)| {
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.number).descriptor_type(kind);
            write.buffer_info(if kind == vk::DescriptorType::STORAGE_BUFFER { &whole } else { &window })
        };
        let writes: Vec<_> = bindings.iter().map(write).collect();
        // SAFETY: the set is new, and the buffer has both usages and is within the device's ranges.
        unsafe { gpu.raw.update_descriptor_sets(&writes, &[]) };
        Ok(Self { buffer, set: Some((pool, set)) })
    }

    pub fn set(&self) -> vk::DescriptorSet {
        self.set.as_ref().map(|&(_, set)| set).unwrap_or_default()
    }
}

pub(crate) struct ChunkPool {
    purpose: Purpose,
    /// Each with the submission at which it was last seen in use.
    chunks: Vec<(Arc<Chunk>, u64)>,
}

impl ChunkPool {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, chunks: Vec::new() }
    }

    /// A free chunk of `size` to twice `size` bytes, which the current submission keeps alive.
    pub fn take(&mut self, schedule: &mut Schedule, size: usize) -> Result<Arc<Chunk>> {
        self.find_or_make(schedule, size).or_else(|error| {
            if error != Error::OutOfMemory {
                return Err(error);
            }
            // Unfinished work and idle chunks may be all that is in the way.
            schedule.settle();
            schedule.retire();
            self.chunks.retain(|(chunk, _)| Arc::strong_count(chunk) > 1);
            self.find_or_make(schedule, size)
        })
    }

    fn find_or_make(&mut self, schedule: &mut Schedule, size: usize) -> Result<Arc<Chunk>> {
        schedule.retire();
        let suits = |chunk: &Arc<Chunk>| {
            Arc::strong_count(chunk) == 1 && (size..=size.saturating_mul(2)).contains(&chunk.buffer.size())
        };
        let chunk = match self.chunks.iter().find(|(chunk, _)| suits(chunk)) {
            Some((chunk, _)) => chunk.clone(),
            None => {
                let chunk = Arc::new(Chunk::new(schedule, size, self.purpose)?);
                schedule.counters.allocations += 1;
                self.chunks.push((chunk.clone(), schedule.counters.submits));
                chunk
            }
        };
        schedule.submission.keep_alive(chunk.clone());
        Ok(chunk)
    }

    /// Called once for each submission.
    pub fn trim(&mut self, submission: u64) {
        let mut idle_bytes = 0;
        self.chunks.retain_mut(|(chunk, last_used)| {
            if Arc::strong_count(chunk) > 1 {
                *last_used = submission;
                return true;
            }
            idle_bytes += chunk.buffer.size();
            submission - *last_used < IDLE_SUBMISSIONS && idle_bytes <= IDLE_BYTES
        });
    }
}
