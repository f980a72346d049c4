//! The buffers of one submission, and the barriers between their writes and their reads.
//!
//! Draws read buffers far more often than anything writes them. So a draw only notes its buffers once for each
//! submission, and a write assumes the worst: that every pass so far, the open one too, reads all of those.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use rustc_hash::FxHashMap;

use super::script::Script;
use crate::gpu::roles::Scope;
use crate::resource::buffer::{Buffer, Contention, Hold};

/// Keeps them alive, and shows other recorders that they are in use until it is [released](Self::release).
#[derive(Default)]
pub(crate) struct BufferUses {
    /// The submission's id, until then.
    claim: u64,
    /// Those that bear its claim, which takes no table to look up.
    claimed: Vec<Buffer>,
    /// Those that another submission had claimed.
    shared: FxHashMap<u64, Buffer>,
    /// Those of either kind that it writes.
    written: FxHashMap<u64, Buffer>,
    /// Those that transfers have used since the last barrier, and whether they wrote them.
    transferred: FxHashMap<u64, bool>,
    /// Whether a barrier has followed the last pass, which may be that of an earlier submission.
    follows_passes: bool,
    /// Whether a pass could miss a write.
    has_unseen_writes: bool,
}

impl BufferUses {
    pub fn new(submission: u64) -> Self {
        let mut uses = Self::default();
        uses.claim = submission;
        uses
    }

    /// Notes the first use of `buffer`.
    #[inline]
    pub fn add(&mut self, buffer: &Buffer) {
        if buffer.pending().claimant.compare_exchange(0, self.claim, AcqRel, Relaxed).is_ok() {
            self.claimed.push(buffer.clone());
        } else {
            buffer.pending().sharers.fetch_add(1, AcqRel);
            self.shared.insert(buffer.id(), buffer.clone());
        }
    }

    /// Notes a write to a buffer that it contains.
    pub fn note_write(&mut self, buffer: &Buffer) {
        self.written.entry(buffer.id()).or_insert_with(|| {
            buffer.pending().writers.fetch_add(1, AcqRel);
            buffer.clone()
        });
    }

    #[inline]
    pub fn contains(&self, buffer: &Buffer) -> bool {
        buffer.pending().claimant.load(Relaxed) == self.claim || self.shared.contains_key(&buffer.id())
    }

    /// `is_drawing` says that a pass is open and has script.
    pub fn contention(&self, buffer: &Buffer, is_drawing: bool) -> Contention {
        let (pending, own) = (buffer.pending(), |table: &FxHashMap<_, _>| u32::from(table.contains_key(&buffer.id())));
        let is_claimed_elsewhere = ![0, self.claim].contains(&pending.claimant.load(Acquire));
        match () {
            () if pending.writers.load(Acquire) > own(&self.written) => Contention::WrittenElsewhere,
            () if is_claimed_elsewhere || pending.sharers.load(Acquire) > own(&self.shared) => {
                Contention::ReadElsewhere
            }
            () if is_drawing && self.contains(buffer) => Contention::OpenPass,
            () => Contention::Free,
        }
    }

    /// Tells other recorders that these uses are no longer pending.
    pub fn release(&mut self) {
        if std::mem::take(&mut self.claim) != 0 {
            self.written.values().for_each(|buffer| _ = buffer.pending().writers.fetch_sub(1, AcqRel));
            self.shared.values().for_each(|buffer| _ = buffer.pending().sharers.fetch_sub(1, AcqRel));
            self.claimed.iter().for_each(|buffer| buffer.pending().claimant.store(0, Release));
        }
    }

    /// Records what must come before a transfer, and tells whether that was a barrier.
    pub fn before_transfer(&mut self, script: &mut Script, uses: &[(&Buffer, Hold)]) -> bool {
        let uses = uses.iter().map(|&(buffer, hold)| (buffer.id(), matches!(hold, Hold::Write)));
        let conflicts = |(id, writes)| self.transferred.get(&id).is_some_and(|&written| written || writes);
        let is_needed = !self.follows_passes || uses.clone().any(conflicts);
        if is_needed {
            script.barrier(Scope::GEOMETRY_READS.and(Scope::TRANSFERS), Scope::TRANSFERS);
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
    pub fn before_pass(&mut self, script: &mut Script) -> bool {
        if self.has_unseen_writes {
            script.barrier(Scope::TRANSFER_WRITES, Scope::GEOMETRY_READS);
        }
        self.follows_passes = false;
        std::mem::take(&mut self.has_unseen_writes)
    }
}

impl Drop for BufferUses {
    fn drop(&mut self) {
        self.release();
    }
}
