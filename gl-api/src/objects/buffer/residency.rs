//! A data store's copy on the device.
//!
//! A draw can always stage what it needs from the host, as it would from a client array. The copy saves that, but costs
//! something to make and to bring up to date. Which pays depends on what the program does next, so draws go on staging
//! until that has cost as much as the cheapest way to a valid copy, and then take that way.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use vk_backend::host::IS_CRAMPED;
use vk_backend::{Contention, Recorder, WritableBuffer};

use super::ranges::Ranges;
use super::retired;
use crate::error::Result;

// Costs, in bytes' worth of copying.
const STAGED_DRAW: usize = 512;
const UPDATED_RANGE: usize = 128;
const UPDATE: usize = 4 << 10;
const NEW_BUFFER: usize = 8 << 10;
const ENDED_PASS: usize = 1 << 20;
/// Memory that the device must first be given costs this many times what the ring does.
const NEW_MEMORY_FACTOR: usize = 4;

/// Beyond this many stale ranges the copy is dropped, which keeps the cost of noting one small.
const MAX_STALE_RANGES: usize = 4096;

/// The address space that all copies take, which they do where the device shares the host's memory.
static MAPPED_BYTES: AtomicUsize = AtomicUsize::new(0);
/// Once they take this much of a cramped process, no further store gets one only for speed.
const MAX_MAPPED_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Residency {
    copy: Option<DeviceCopy>,
    /// What staging has cost since the contents changed.
    staged: usize,
    /// Declared static, and not changed since it was first drawn from.
    is_settled: bool,
}

struct DeviceCopy {
    buffer: WritableBuffer,
    /// Where the host's bytes are newer. These hold even within `newer_on_device`.
    newer_on_host: Ranges,
    newer_on_device: Ranges,
}

impl Residency {
    pub fn new(is_settled: bool) -> Self {
        Self { is_settled, ..Self::default() }
    }

    #[inline]
    pub fn is_host_valid(&self) -> bool {
        self.copy.as_ref().is_none_or(|copy| copy.newer_on_device.is_empty())
    }

    /// Forgets the copy, since nobody wants the contents.
    #[inline]
    pub fn discard(&mut self) {
        (self.copy, self.staged) = (None, 0);
    }

    #[inline]
    pub fn note_host_write(&mut self, range: Range<usize>) {
        self.staged = 0;
        let Some(DeviceCopy { buffer, newer_on_host, newer_on_device }) = &mut self.copy else { return };
        newer_on_host.insert(range);
        let is_outdated =
            newer_on_host.bytes() > buffer.size() / 2 || newer_on_host.as_slice().len() > MAX_STALE_RANGES;
        if is_outdated && newer_on_device.is_empty() {
            self.copy = None;
        }
    }

    /// The copy, if it is valid or it is time to make it so. Otherwise the caller stages `needed` bytes of `host`.
    pub fn for_draw(&mut self, recorder: &mut Recorder, host: &[u8], needed: usize) -> Result<Option<&WritableBuffer>> {
        let is_settled = std::mem::take(&mut self.is_settled);
        self.staged = self.staged.saturating_add(needed).saturating_add(STAGED_DRAW);
        let renaming = if is_settled { 0 } else { (host.len() + NEW_BUFFER).saturating_mul(NEW_MEMORY_FACTOR) };
        let updating = self.copy.as_ref().map_or(usize::MAX, |copy| copy.cost_of_update(recorder));
        match &mut self.copy {
            _ if host.is_empty() => return Ok(None),
            // The host has nothing to stage, or to make another copy from.
            Some(copy) if !copy.newer_on_device.is_empty() => copy.update(recorder, host)?,
            _ if self.staged < updating.min(renaming) => return Ok(None),
            Some(copy) if updating <= renaming => copy.update(recorder, host)?,
            None if IS_CRAMPED && MAPPED_BYTES.load(Relaxed) >= MAX_MAPPED_BYTES => return Ok(None),
            // Draws so far keep the old one alive. Without memory for a new one, staging starts to count afresh.
            _ => (self.copy, self.staged) = (DeviceCopy::new(recorder, host).ok(), 0),
        }
        Ok(self.copy.as_ref().map(|copy| &copy.buffer))
    }

    /// Whether there is a copy that no other context is using.
    pub fn is_exclusive(&self, recorder: &Recorder) -> bool {
        let contention = self.copy.as_ref().map(|copy| recorder.contention(&copy.buffer));
        matches!(contention, Some(Contention::Free | Contention::OpenPass))
    }

    /// The copy, made valid whatever that costs.
    pub fn valid_copy(&mut self, recorder: &mut Recorder, host: &[u8]) -> Result<&WritableBuffer> {
        self.device_copy(recorder, host).map(|copy| &copy.buffer)
    }

    /// Lets `write` have the device change `range`.
    pub fn write_on_device<R>(
        &mut self,
        recorder: &mut Recorder,
        host: &[u8],
        range: Range<usize>,
        write: impl FnOnce(&mut Recorder, &WritableBuffer) -> vk_backend::Result<R>,
    ) -> Result<R> {
        let copy = self.device_copy(recorder, host)?;
        let written = write(recorder, &copy.buffer)?;
        copy.newer_on_device.insert(range);
        Ok(written)
    }

    fn device_copy(&mut self, recorder: &mut Recorder, host: &[u8]) -> Result<&mut DeviceCopy> {
        let copy = match &mut self.copy {
            Some(copy) => copy,
            none => none.insert(DeviceCopy::new(recorder, host)?),
        };
        copy.update(recorder, host)?;
        Ok(copy)
    }

    /// Waits for what the device has written, and puts it into `host`. Starts a new epoch.
    pub fn download(&mut self, recorder: &mut Recorder, host: &mut [u8]) -> Result {
        let copy = self.device_copy(recorder, host)?;
        // What another context has not flushed cannot be seen yet, and must be fetched again.
        let is_complete = recorder.contention(&copy.buffer) != Contention::WrittenElsewhere;
        let ranges = copy.newer_on_device.as_slice();
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return Ok(()) };
        let read = recorder.read_buffer(&copy.buffer, first.start..last.end)?;
        for range in ranges {
            host[range.clone()].copy_from_slice(&read[range.start - first.start..][..range.len()]);
        }
        if is_complete {
            copy.newer_on_device.clear();
        }
        Ok(())
    }
}

impl DeviceCopy {
    fn new(recorder: &Recorder, host: &[u8]) -> Result<Self> {
        let (newer_on_host, newer_on_device) = Default::default();
        let buffer = WritableBuffer::new(recorder.device(), host)?;
        MAPPED_BYTES.fetch_add(buffer.mapped_size(), Relaxed);
        Ok(Self { buffer, newer_on_host, newer_on_device })
    }

    /// `usize::MAX` while another context stands in the way.
    fn cost_of_update(&self, recorder: &Recorder) -> usize {
        let cost = UPDATE + self.newer_on_host.bytes() + UPDATED_RANGE * self.newer_on_host.as_slice().len();
        match recorder.contention(&self.buffer) {
            Contention::WrittenElsewhere => usize::MAX,
            _ if self.newer_on_host.is_empty() => 0,
            Contention::ReadElsewhere => usize::MAX,
            Contention::OpenPass => cost + ENDED_PASS,
            Contention::Free => cost,
        }
    }

    fn update(&mut self, recorder: &mut Recorder, host: &[u8]) -> Result {
        recorder.update_buffer(&self.buffer, host, self.newer_on_host.as_slice())?;
        self.newer_on_host.clear();
        Ok(())
    }
}

impl Drop for DeviceCopy {
    fn drop(&mut self) {
        MAPPED_BYTES.fetch_sub(self.buffer.mapped_size(), Relaxed);
        retired::add(self.buffer.size());
    }
}
