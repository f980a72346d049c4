//! The buffers of one submission, and the barriers between their writes and their reads.
//!
//! Draws read buffers far more often than anything writes them. So a draw only notes its buffers once for each
//! submission, and a write assumes the worst: that every pass so far, the open one too, reads all of those.

use std::sync::atomic::Ordering::{AcqRel, Acquire};

use rustc_hash::FxHashMap;

use crate::gpu::commands::CommandBuffer;
use crate::gpu::roles::Scope;
use crate::resource::buffer::{Buffer, Contention, Hold};

/// Dropping it tells other recorders that these uses are no longer pending.
#[derive(Default)]
pub(crate) struct BufferUses {
    /// Each buffer, and whether it is written.
    held: FxHashMap<u64, (Buffer, bool)>,
    /// Those that transfers have used since the last barrier, and whether they wrote them.
    transferred: FxHashMap<u64, bool>,
    /// Whether a barrier has followed the last pass, which may be that of an earlier submission.
    follows_passes: bool,
    /// Whether a pass could miss a write.
    has_unseen_writes: bool,
}

impl BufferUses {
    pub fn hold(&mut self, buffer: &Buffer, hold: Hold) {
        let (_, is_written) = self.held.entry(buffer.id()).or_insert_with(|| {
            buffer.holds(Hold::Use).fetch_add(1, AcqRel);
            (buffer.clone(), false)
        });
        if matches!(hold, Hold::Write) && !std::mem::replace(is_written, true) {
            buffer.holds(Hold::Write).fetch_add(1, AcqRel);
        }
    }

    pub fn contains(&self, buffer: &Buffer) -> bool {
        self.held.contains_key(&buffer.id())
    }

    /// `is_drawing` says that a pass is open and has commands.
    pub fn contention(&self, buffer: &Buffer, is_drawing: bool) -> Contention {
        let own = self.held.get(&buffer.id()).map(|&(_, is_written)| is_written);
        match own {
            _ if buffer.holds(Hold::Write).load(Acquire) > u32::from(own == Some(true)) => Contention::WrittenElsewhere,
            _ if buffer.holds(Hold::Use).load(Acquire) > u32::from(own.is_some()) => Contention::ReadElsewhere,
            Some(_) if is_drawing => Contention::OpenPass,
            _ => Contention::Free,
        }
    }

    /// Records what must come before a transfer, and tells whether that was a barrier.
    pub fn before_transfer(&mut self, commands: &mut CommandBuffer, uses: &[(&Buffer, Hold)]) -> bool {
        let uses = uses.iter().map(|&(buffer, hold)| (buffer.id(), matches!(hold, Hold::Write)));
        let conflicts = |(id, writes)| self.transferred.get(&id).is_some_and(|&written| written || writes);
        let is_needed = !self.follows_passes || uses.clone().any(conflicts);
        if is_needed {
            commands.barrier(Scope::GEOMETRY_READS.and(Scope::TRANSFERS), Scope::TRANSFERS);
            self.transferred.clear();
        }
        for (id, writes) in uses {
            *self.transferred.entry(id).or_default() |= writes;
            self.has_unseen_writes |= writes;
        }
        self.follows_passes = true;
        is_needed
    }

    /// The same for a pass, or for the end of the submission, which any pass may follow.
    pub fn before_pass(&mut self, commands: &mut CommandBuffer) -> bool {
        if self.has_unseen_writes {
            commands.barrier(Scope::TRANSFER_WRITES, Scope::GEOMETRY_READS);
        }
        self.follows_passes = false;
        std::mem::take(&mut self.has_unseen_writes)
    }
}

impl Drop for BufferUses {
    fn drop(&mut self) {
        for (buffer, is_written) in self.held.values() {
            buffer.holds(Hold::Write).fetch_sub((*is_written).into(), AcqRel);
            buffer.holds(Hold::Use).fetch_sub(1, AcqRel);
        }
    }
}
