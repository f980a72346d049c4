//! Updating, copying and reading back buffers.

use std::ops::Range;

use ash::vk;

use crate::error::{Result, require};
use crate::recorder::schedule::script::Script;
use crate::recorder::{Recorder, Urgency};
use crate::resource::buffer::{Buffer, Contention, Hold, WritableBuffer};

fn check(buffer: &Buffer, range: &Range<usize>) -> Result<()> {
    require(range.start < range.end && range.end <= buffer.size(), "a range is empty, or lies outside its buffer")
}

fn region(from: usize, to: usize, size: usize) -> vk::BufferCopy {
    vk::BufferCopy { src_offset: from as u64, dst_offset: to as u64, size: size as u64 }
}

impl Script {
    /// # Safety
    /// The regions lie within the two buffers, which the submission keeps alive.
    unsafe fn copy_buffer(
        &mut self,
        [source, target]: [vk::Buffer; 2],
        regions: impl AsRef<[vk::BufferCopy]> + Send + 'static,
    ) {
        // SAFETY: the caller's promise.
        self.record(move |device, commands| unsafe {
            device.cmd_copy_buffer(commands, source, target, regions.as_ref())
        });
    }
}

impl Recorder {
    /// What a write to `buffer` would cost, or who else would notice it.
    pub fn contention(&self, buffer: &WritableBuffer) -> Contention {
        self.schedule.contention(buffer)
    }

    /// Copies `ranges` of `bytes` to the same places in `buffer`, after every draw so far. They ascend and are apart.
    pub fn update_buffer(&mut self, buffer: &WritableBuffer, bytes: &[u8], ranges: &[Range<usize>]) -> Result<()> {
        ranges.iter().try_for_each(|range| check(buffer, range))?;
        require(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start), "updated ranges overlap")?;
        let Some(last) = ranges.last() else { return Ok(()) };
        require(last.end <= bytes.len(), "an updated range lies outside its bytes")?;
        let size = ranges.iter().map(ExactSizeIterator::len).sum();
        let (staged, mut room) = self.stage(size)?;
        for range in ranges {
            room.split_off_mut(..range.len()).expect("the room is the sum").copy_from_slice(&bytes[range.clone()]);
        }
        let (source, mut offset) = self.locate_staged(staged, size as u64)?;
        let next = |range: &Range<usize>| {
            offset += range.len();
            region(offset - range.len(), range.start, range.len())
        };
        let regions: Vec<_> = ranges.iter().map(next).collect();
        let script = self.schedule.transfer_bytes(&[(buffer, Hold::Write)]);
        // SAFETY: the regions were checked, and the submission keeps both buffers alive.
        unsafe { script.copy_buffer([source, buffer.raw()], regions) };
        Ok(())
    }

    /// Copies `range` of `source` to `offset` in `target`. Within one buffer the two must not overlap.
    pub fn copy_buffer(
        &mut self,
        source: &Buffer,
        range: Range<usize>,
        target: &WritableBuffer,
        offset: usize,
    ) -> Result<()> {
        check(source, &range)?;
        check(target, &(offset..offset.saturating_add(range.len())))?;
        require(*source != **target || range.start.abs_diff(offset) >= range.len(), "copied ranges overlap")?;
        let script = self.schedule.transfer_bytes(&[(source, Hold::Use), (target, Hold::Write)]);
        // SAFETY: the region was checked, and the submission keeps both buffers alive.
        unsafe { script.copy_buffer([source.raw(), target.raw()], [region(range.start, offset, range.len())]) };
        Ok(())
    }

    /// Waits for `range` of `buffer`. Starts a new epoch.
    pub fn read_buffer(&mut self, buffer: &Buffer, range: Range<usize>) -> Result<&[u8]> {
        check(buffer, &range)?;
        let readback = self.read_by(range.len(), Urgency::Awaited, |schedule, target| {
            let script = schedule.transfer_bytes(&[(buffer, Hold::Use)]);
            // SAFETY: the range was checked, the target is large enough, and the submission keeps both alive.
            unsafe { script.copy_buffer([buffer.raw(), target], [region(range.start, 0, range.len())]) };
        })?;
        self.await_readback(readback)
    }
}
