//! The ring of mapped memory in which vertices, indices and texels are staged.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::chunks::{Chunk, ChunkPool};
use crate::error::{Error, Result, require};
use crate::gpu::buffer::{Purpose, RawBuffer};
use crate::recorder::Recorder;
use crate::recorder::schedule::Schedule;

const CHUNK_BYTES: usize = 512 << 10;
const ALIGNMENT: usize = 16;

/// Bytes in the staging ring, valid until the epoch changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Staged {
    submission: u64,
    chunk: u32,
    offset: u32,
    size: u32,
}

impl Staged {
    /// Its length in bytes.
    #[inline]
    pub fn size(self) -> usize {
        self.size as usize
    }

    /// A part of it. Panics if `range` is out of bounds.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.size(), "a slice lies outside its staged bytes");
        Self { offset: self.offset + range.start as u32, size: range.len() as u32, ..self }
    }
}

pub(crate) struct Staging {
    /// Those that the current submission uses.
    chunks: Vec<Arc<Chunk>>,
    geometry: Lane,
    texels: Lane,
}

/// The part of the ring that is in one kind of memory.
struct Lane {
    pool: ChunkPool,
    /// The chunk being filled, and its first free byte. There is none while that is past the end.
    open: usize,
    cursor: usize,
}

impl Lane {
    fn new(purpose: Purpose) -> Self {
        Self { pool: ChunkPool::new(purpose), open: 0, cursor: CHUNK_BYTES }
    }

    #[inline]
    fn allocate(&mut self, chunks: &mut Vec<Arc<Chunk>>, schedule: &mut Schedule, size: usize) -> Result<Staged> {
        // One spare byte at least, so that even an empty slice at the end starts inside its buffer.
        let padded = size.checked_add(ALIGNMENT).ok_or(Error::OutOfMemory)? / ALIGNMENT * ALIGNMENT;
        let (chunk, offset) = if padded <= CHUNK_BYTES - self.cursor {
            self.cursor += padded;
            (self.open, self.cursor - padded)
        } else {
            (self.add_chunk(chunks, schedule, padded)?, 0)
        };
        schedule.submission.weight += padded;
        schedule.counters.staged_bytes += size as u64;
        Ok(Staged { submission: schedule.submission.id, chunk: chunk as u32, offset: offset as u32, size: size as u32 })
    }

    /// Adds a chunk whose first `size` bytes are taken, and returns its index.
    #[cold]
    fn add_chunk(&mut self, chunks: &mut Vec<Arc<Chunk>>, schedule: &mut Schedule, size: usize) -> Result<usize> {
        let rounded = size.checked_next_multiple_of(CHUNK_BYTES).ok_or(Error::OutOfMemory)?;
        chunks.push(self.pool.take(schedule, rounded)?);
        // Go on in whichever has more room.
        if size < self.cursor {
            (self.open, self.cursor) = (chunks.len() - 1, size);
        }
        Ok(chunks.len() - 1)
    }
}

impl Staging {
    pub fn new() -> Self {
        Self { chunks: Vec::new(), geometry: Lane::new(Purpose::Staging), texels: Lane::new(Purpose::Texels) }
    }

    /// The buffer and offset of `staged`, unless it is from an earlier submission.
    #[inline]
    pub fn locate(&self, schedule: &Schedule, staged: Staged) -> Option<(&RawBuffer, usize)> {
        (staged.submission == schedule.submission.id)
            .then(|| (&self.chunks[staged.chunk as usize].buffer, staged.offset as usize))
    }

    /// Goes on filling the open chunks in a new submission.
    pub fn carry_over(&mut self, schedule: &mut Schedule) {
        let used = self.chunks.len();
        for lane in [&mut self.geometry, &mut self.texels].into_iter().filter(|lane| lane.cursor < CHUNK_BYTES) {
            let open = self.chunks[lane.open].clone();
            schedule.submission.keep_alive(open.clone());
            lane.open = self.chunks.len() - used;
            self.chunks.push(open);
        }
        self.chunks.drain(..used);
        [&mut self.geometry, &mut self.texels].into_iter().for_each(|lane| lane.pool.trim(schedule.counters.submits));
    }
}

impl Recorder {
    /// `size` bytes for vertices or indices, aligned to 16. They hold anything, and are slow to read.
    #[inline]
    pub fn stage(&mut self, size: usize) -> Result<(Staged, &mut [u8])> {
        let staged = self.staging.geometry.allocate(&mut self.staging.chunks, &mut self.schedule, size)?;
        Ok((staged, self.staged_mut(staged)))
    }

    /// Stages `size` bytes for an [upload](Self::upload). `write` must set them all, in any order.
    pub fn stage_texels(&mut self, size: usize, write: impl FnOnce(&mut [u8])) -> Result<Staged> {
        let staged = self.staging.texels.allocate(&mut self.staging.chunks, &mut self.schedule, size)?;
        if self.staging.chunks[staged.chunk as usize].buffer.is_cached() {
            write(self.staged_mut(staged));
        } else {
            // Such memory is only quick to write from start to end.
            let mut draft = bytemuck::try_zeroed_vec(size).map_err(|()| Error::OutOfMemory)?;
            write(&mut draft);
            self.staged_mut(staged).copy_from_slice(&draft);
        }
        Ok(staged)
    }

    /// Stages a copy of `bytes`.
    #[inline]
    pub fn stage_bytes(&mut self, bytes: &[u8]) -> Result<Staged> {
        let (staged, memory) = self.stage(bytes.len())?;
        memory.copy_from_slice(bytes);
        Ok(staged)
    }

    #[inline]
    fn staged_mut(&mut self, staged: Staged) -> &mut [u8] {
        let (buffer, offset) = self.staging.locate(&self.schedule, staged).expect("staged bytes outlived their epoch");
        // SAFETY: the range lies in the mapping, the device reads it only after submission, and `self` is borrowed.
        unsafe { std::slice::from_raw_parts_mut(buffer.address().as_ptr().add(offset), staged.size()) }
    }

    /// The buffer and offset of `size` staged bytes, for a transfer.
    pub(crate) fn locate_staged(&self, staged: Staged, size: u64) -> Result<(vk::Buffer, usize)> {
        require(staged.size() as u64 >= size, "too few bytes were staged")?;
        let located = self.staging.locate(&self.schedule, staged).map(|(buffer, offset)| (buffer.raw(), offset));
        located.ok_or(Error::Misuse("staged bytes outlived their epoch"))
    }
}
