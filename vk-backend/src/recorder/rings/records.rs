//! The ring of records, and showing each program the blocks that it reads.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use shaders::layout::{BLOCKS, Route};
use shaders::{PerHalf, PerStage, Stage};

use super::chunks::{Chunk, ChunkPool};
use crate::capabilities::Limits;
use crate::error::{Error, Result};
use crate::gpu::buffer::Purpose;
use crate::pipeline::layouts::BOUND_BLOCKS;
use crate::recorder::Recorder;
use crate::recorder::drawing::state::{Dirty, update};
use crate::recorder::schedule::Schedule;
use crate::recorder::schedule::command::{Command, CommandList};

type Record = [u32; 4];

const RECORD_BYTES: usize = size_of::<Record>();
/// In `vec4`s.
const CHUNK_LEN: usize = 32 << 10;

pub(crate) struct RecordRing {
    pool: ChunkPool,
    chunk: Arc<Chunk>,
    /// The indices that are still free.
    free: Range<usize>,
    /// One less than the alignment of a block.
    alignment_mask: usize,
    /// Where blocks may be pushed, they are written here first, since the chunk can be very slow to read.
    draft: Option<Draft>,
}

struct Draft {
    records: Vec<Record>,
    /// How many of them the chunk has.
    copied: usize,
}

/// What the open pass has bound so far.
#[derive(Default)]
pub(crate) struct BoundRecords {
    set: vk::DescriptorSet,
    offsets: [u32; BOUND_BLOCKS],
    /// The indices in push constants.
    indices: PerStage<Option<[u32; BLOCKS]>>,
    /// The id of the program whose blocks are in push constants, and the index of each.
    program: u64,
    pushed: [Option<u32>; BOUND_BLOCKS],
}

impl RecordRing {
    pub fn new(schedule: &mut Schedule) -> Result<Self> {
        let (mut pool, limits) = (ChunkPool::new(Purpose::Records), schedule.device.capabilities().limits);
        let chunk = pool.take(schedule, chunk_bytes(CHUNK_LEN, &limits))?;
        let draft = (limits.pushed_records > 0).then(|| Draft { records: vec![[0; 4]; CHUNK_LEN], copied: 0 });
        Ok(Self { pool, chunk, free: 0..CHUNK_LEN, alignment_mask: limits.record_alignment as usize - 1, draft })
    }

    /// Brings the chunk up to date, as it must be before a submission.
    pub fn publish(&mut self) {
        let Some(Draft { records, copied }) = &mut self.draft else { return };
        let new = &records[*copied..self.free.start];
        // SAFETY: the range lies in the aligned mapping, and no submitted draw refers to it.
        unsafe {
            self.chunk
                .buffer
                .address()
                .cast::<Record>()
                .add(*copied)
                .as_ptr()
                .copy_from_nonoverlapping(new.as_ptr(), new.len())
        };
        *copied = self.free.start;
    }

    /// Goes on filling the chunk in a new submission.
    pub fn carry_over(&mut self, schedule: &mut Schedule) {
        schedule.submission.keep_alive(self.chunk.clone());
        self.pool.trim(schedule.counters.submits);
    }
}

/// A uniform buffer has the same length wherever it starts, so that much lies beyond the last record.
fn chunk_bytes(len: usize, limits: &Limits) -> usize {
    (len + limits.bound_records as usize) * RECORD_BYTES
}

impl Recorder {
    /// No device wants a uniform buffer aligned to more than 16 `vec4`s.
    pub const MAX_BLOCK_PADDING: usize = 15;

    /// How many more `vec4`s [`alloc_records`](Self::alloc_records) can give in this epoch.
    #[inline]
    pub fn record_room(&self) -> usize {
        self.records.free.len()
    }

    /// A bound on the indices that it has given in this epoch.
    pub fn records_used(&self) -> usize {
        self.records.free.start
    }

    /// The index, in the shaders' buffer, of `vec4s` new records, and their memory. Panics if there is no room.
    #[inline]
    pub fn alloc_records(&mut self, vec4s: usize) -> (u32, &mut [Record]) {
        assert!(vec4s <= self.record_room(), "no room for records");
        let index = self.records.free.start;
        self.records.free.start += vec4s;
        self.schedule.submission.weight += vec4s * RECORD_BYTES;
        let records = match &mut self.records.draft {
            Some(draft) => &mut draft.records[index..][..vec4s],
            // SAFETY: the range lies in the aligned mapping, is given out once, and no submitted draw refers to it.
            None => unsafe {
                std::slice::from_raw_parts_mut(self.records.chunk.buffer.address().cast().add(index).as_ptr(), vec4s)
            },
        };
        (index as u32, records)
    }

    /// As [`alloc_records`](Self::alloc_records), for a block that may take any [`Route`]. It needs up to
    /// [`Self::MAX_BLOCK_PADDING`] more `vec4`s of room.
    #[inline]
    pub fn alloc_block(&mut self, vec4s: usize) -> (u32, &mut [Record]) {
        let RecordRing { free, alignment_mask, .. } = &mut self.records;
        free.start = (free.start + *alignment_mask) & !*alignment_mask;
        self.alloc_records(vec4s)
    }

    /// Starts a new epoch with room for `at_least` `vec4`s. The pass goes on.
    pub fn renew_records(&mut self, at_least: usize) -> Result<()> {
        let limits = self.device().capabilities().limits;
        if at_least > limits.records as usize {
            return Err(Error::OutOfMemory);
        }
        let len = at_least.next_power_of_two().min(limits.records as usize).max(CHUNK_LEN);
        let chunk = self.records.pool.take(&mut self.schedule, chunk_bytes(len, &limits))?;
        self.records.publish();
        if let Some(Draft { records, copied }) = &mut self.records.draft {
            records.try_reserve_exact(len.saturating_sub(records.len())).map_err(|_| Error::OutOfMemory)?;
            records.resize(len, [0; 4]);
            records.shrink_to_fit();
            *copied = 0;
        }
        (self.records.free, self.records.chunk) = (0..len, chunk);
        self.schedule.submission.weight += CHUNK_LEN * RECORD_BYTES / 8;
        self.dirty |= Dirty::RECORDS;
        self.epoch += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn bind_records(&mut self) {
        let (bound, commands) = (&mut self.bound.records, &mut self.schedule.pass.commands);
        let is_new_set = update(&mut bound.set, &self.records.chunk.set());
        let has_geometry = self.state.emits.is_some();
        let (Some(draft), Some(program)) = (&self.records.draft, &self.state.program) else {
            if is_new_set {
                commands.bind_records(bound.set, &[]);
            }
            return bound.push_indices(commands, &self.state.records, has_geometry);
        };
        if update(&mut bound.program, &program.id()) || is_new_set {
            bound.pushed = Default::default();
        }
        if is_new_set {
            // An offset into the last chunk may lie outside this one.
            bound.offsets = Default::default();
        }
        let (indices, mut has_moved, mut is_indexed) = (self.state.records.as_flattened(), is_new_set, false);
        for &(block, route) in program.read_blocks() {
            let (block, index) = (usize::from(block), indices[usize::from(block)]);
            match route {
                Route::Indexed => is_indexed = true,
                Route::Bound => has_moved |= update(&mut bound.offsets[block], &(index * RECORD_BYTES as u32)),
                Route::Pushed { start, len } if update(&mut bound.pushed[block], &Some(index)) => {
                    commands.push_records(start, &draft.records[index as usize..][..len.into()]);
                    bound.indices = PerStage::default();
                }
                Route::Pushed { .. } | Route::Unread => {}
            }
        }
        if has_moved {
            commands.bind_records(bound.set, &bound.offsets);
            self.schedule.counters.record_binds += 1;
        }
        if is_indexed {
            bound.push_indices(commands, &self.state.records, has_geometry);
        }
    }
}

impl BoundRecords {
    #[inline]
    fn push_indices(&mut self, commands: &mut CommandList, indices: &PerHalf<[u32; BLOCKS]>, has_geometry: bool) {
        let mut push = |stage: Stage| {
            if update(&mut self.indices[stage], &Some(indices[stage])) {
                commands.push(Command::Indices(stage, indices[stage]));
            }
        };
        push(Stage::Vertex);
        push(Stage::Fragment);
        if has_geometry {
            push(Stage::Geometry);
        }
    }
}
