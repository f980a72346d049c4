//! Bringing texels back to the host.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ash::vk;

use super::copy::transfer_size;
use crate::counters::PassBreak;
use crate::error::{Error, Result};
use crate::format::Aspects;
use crate::gpu::queue::Fence;
use crate::gpu::roles::Role;
use crate::recorder::rings::chunks::Chunk;
use crate::recorder::schedule::Schedule;
use crate::recorder::schedule::hazards::Use;
use crate::recorder::{Recorder, Urgency};
use crate::resource::image::{Image, Region};
use crate::state::Rect;

/// Buffers come in multiples of this, so that reads of similar sizes share them.
const GRANULE: usize = 64 << 10;

/// Texels on their way to the host. Any thread may wait for them.
#[derive(Clone)]
pub struct Readback {
    chunk: Arc<Chunk>,
    size: usize,
    fence: Fence,
    /// Set once the texels have arrived: to a copy of them, if their memory is slow to read.
    arrived: OnceLock<Option<Vec<u8>>>,
}

impl Readback {
    /// Waits for the texels, which are tightly packed.
    pub fn wait(&self) -> Result<&[u8]> {
        self.fence.wait(Duration::MAX)?;
        let buffer = &self.chunk.buffer;
        if self.arrived.get().is_none() {
            buffer.invalidate(self.size)?;
        }
        // SAFETY: the buffer is mapped, its copy has finished, and it is not written again while this holds it.
        let mapped = unsafe { std::slice::from_raw_parts(buffer.address().as_ptr(), self.size) };
        let copied = || {
            let mut copy = Vec::new();
            (!buffer.is_cached() && copy.try_reserve_exact(self.size).is_ok()).then(|| {
                copy.extend_from_slice(mapped);
                copy
            })
        };
        Ok(self.arrived.get_or_init(copied).as_deref().unwrap_or(mapped))
    }
}

impl Recorder {
    /// Waits for one aspect of `region`, tightly packed, and resolved if multisampled. Starts a new epoch.
    pub fn read(&mut self, image: &Image, region: Region, aspect: Aspects) -> Result<&[u8]> {
        let readback = self.start_reading(image, region, aspect, Urgency::Awaited)?;
        self.await_readback(readback)
    }

    pub(super) fn await_readback(&mut self, readback: Readback) -> Result<&[u8]> {
        self.wait_for(&readback.fence)?;
        self.readback.insert(readback).wait()
    }

    /// As [`read`](Self::read), but only flushes.
    pub fn read_later(&mut self, image: &Image, region: Region, aspect: Aspects) -> Result<Readback> {
        self.start_reading(image, region, aspect, Urgency::Unhurried)
    }

    fn start_reading(&mut self, image: &Image, region: Region, aspect: Aspects, urgency: Urgency) -> Result<Readback> {
        let size = usize::try_from(transfer_size(image, &region, aspect)?).map_err(|_| Error::OutOfMemory)?;
        if image.desc().samples > 1 && size > 0 {
            let ([x, y, _], [width, height, _]) = (region.offset, region.size);
            let resolved = self.resolved(image, Rect { x: x as i32, y: y as i32, width, height }, aspect)?;
            return self.start_reading(&resolved, resolved.region(0), aspect, urgency);
        }
        self.read_by(size, urgency, |schedule, target| {
            let copy = [image.locate(&region, aspect).packed_at(0)];
            let (source, layout) = (image.raw(), image.layout(Role::Source));
            let script = schedule.transfer(&[Use::read(image, &region)], PassBreak::Readback);
            // SAFETY: the region was checked, the target is large enough, and the submission keeps both alive.
            script.record(move |device, commands| unsafe {
                device.cmd_copy_image_to_buffer(commands, source, layout, target, &copy)
            });
        })
    }

    /// Lets `copy` fill `size` bytes of a buffer that the host can read, unless there are none, and flushes.
    pub(super) fn read_by(
        &mut self,
        size: usize,
        urgency: Urgency,
        copy: impl FnOnce(&mut Schedule, vk::Buffer),
    ) -> Result<Readback> {
        self.readback = None;
        let rounded = size.max(1).checked_next_multiple_of(GRANULE).ok_or(Error::OutOfMemory)?;
        let chunk = self.readback_chunks.take(&mut self.schedule, rounded)?;
        if size > 0 {
            copy(&mut self.schedule, chunk.buffer.raw());
        }
        Ok(Readback { chunk, size, fence: self.fence_as(urgency)?, arrived: OnceLock::new() })
    }
}
