//! Recording draws and transfers, and submitting them.
//!
//! A [`Recorder`] is built from parts that each know one mechanism:
//!
//! | Module | Job |
//! |---|---|
//! | `drawing` | The state that draws use, and turning what changed into commands |
//! | `transfers` | Clears, uploads, copies, blits, mipmaps and readback |
//! | `query` | Occlusion queries and timestamps |
//! | `rings` | Mapped memory for staged bytes and records |
//! | `schedule` | The order of passes, transfers and submissions, and their barriers |
//!
//! Calls `resource`, `device`, `pipeline` and `gpu`.

pub(crate) mod drawing;
pub(crate) mod query;
pub(crate) mod rings;
mod schedule;
pub(crate) mod transfers;

use std::time::{Duration, Instant};

use crate::counters::Counters;
use crate::device::Device;
use crate::error::Result;
use crate::gpu::buffer::Purpose;
use crate::gpu::queue::Fence;
use crate::pipeline::vertex_layout::VertexLayouts;
use crate::quirks::Quirks;
use drawing::bind::Bound;
use drawing::recent::RecentPipelines;
use drawing::state::{Dirty, DrawState};
use drawing::texture_sets::TextureSets;
use query::Queries;
use rings::chunks::ChunkPool;
use rings::records::RecordRing;
use rings::staging::Staging;
use schedule::Schedule;
pub(crate) use schedule::scribe::Urgency;
use transfers::helper::Helpers;
use transfers::readback::Readback;

/// Bytes of pending work at which [`Recorder::flush_if_heavy`] submits. A software rasterizer gains from an early
/// start, where a tiled GPU pays for each pass that is split.
const HEAVY_ON_SOFTWARE: usize = 4 << 20;
const HEAVY_ON_HARDWARE: usize = 16 << 20;

/// One sequence of work for a device: draws, transfers and queries, carried out in the order given.
///
/// Draw state is sticky across passes and submissions, and setting a value to what it is costs one comparison.
///
/// # Epochs
/// [Staged bytes](Self::stage) and [records](Self::alloc_records) are valid until [`record_epoch`](Self::record_epoch)
/// changes. Only calls that say so start a new epoch. After one, set records, vertex buffers and indices again.
///
/// Dropping a recorder submits its work and waits for it.
pub struct Recorder {
    state: DrawState,
    dirty: Dirty,
    bound: Bound,
    schedule: Schedule,
    staging: Staging,
    records: RecordRing,
    epoch: u64,
    heavy: usize,
    /// The vertices after which the driver is prompted to rasterize what it has.
    vertices_per_prompt: u32,
    vertex_layouts: VertexLayouts,
    pipelines: RecentPipelines,
    texture_sets: TextureSets,
    queries: Queries,
    helpers: Helpers,
    readback_chunks: ChunkPool,
    /// What `read` last lent out.
    readback: Option<Readback>,
}

impl Recorder {
    /// A recorder with no target, program or viewport, and default state otherwise.
    pub fn new(device: &Device) -> Result<Self> {
        let mut schedule = Schedule::new(device)?;
        Ok(Self {
            state: DrawState::default(),
            dirty: Dirty::all(),
            bound: Bound::default(),
            staging: Staging::new(),
            records: RecordRing::new(&mut schedule)?,
            schedule,
            epoch: 1,
            heavy: if device.gpu().has_quirk(Quirks::COMPETES_FOR_CPU) { HEAVY_ON_SOFTWARE } else { HEAVY_ON_HARDWARE },
            vertices_per_prompt: drawing::draw::vertices_per_prompt(device.gpu()),
            vertex_layouts: VertexLayouts::default(),
            pipelines: RecentPipelines::default(),
            texture_sets: TextureSets::new(device),
            queries: Queries::default(),
            helpers: Helpers::default(),
            readback_chunks: ChunkPool::new(Purpose::Readback),
            readback: None,
        })
    }

    /// The device that it records for.
    #[inline]
    pub fn device(&self) -> &Device {
        &self.schedule.device
    }

    /// What it has done so far.
    pub fn counters(&self) -> Counters {
        self.schedule.counters
    }

    /// The current epoch; never zero.
    #[inline]
    pub fn record_epoch(&self) -> u64 {
        self.epoch
    }

    /// Whether so much is pending that [`flush_if_heavy`](Self::flush_if_heavy) would submit.
    #[inline]
    pub fn is_heavy(&self) -> bool {
        self.schedule.weight() >= self.heavy
    }

    /// Flushes if much is pending. Calling it between draws and after uploads bounds the memory in use.
    #[inline]
    pub fn flush_if_heavy(&mut self) -> Result<()> {
        if self.is_heavy() { self.submit_as(Urgency::Unhurried) } else { Ok(()) }
    }

    /// Submits what is pending, after which other recorders see its results. May start a new epoch.
    ///
    /// It waits only when several earlier submissions are still unfinished.
    pub fn flush(&mut self) -> Result<()> {
        if self.device().is_exiting() { Ok(()) } else { self.submit_as(Urgency::Unhurried) }
    }

    /// Flushes to keep the device busy, where nobody could tell if it did not. Short work waits for more, until it is
    /// worth giving to another thread.
    pub fn offer(&mut self) -> Result<()> {
        let Schedule { scribe, submission, pass, .. } = &self.schedule;
        match scribe.awaits_more(&submission.script, &pass.commands) {
            true => self.device().gpu().check_alive(),
            false => self.flush(),
        }
    }

    /// As [`flush`](Self::flush), for work that somebody is about to wait for, even while the process exits.
    pub fn submit(&mut self) -> Result<()> {
        self.submit_as(Urgency::Awaited)
    }

    pub(crate) fn submit_as(&mut self, urgency: Urgency) -> Result<()> {
        if self.schedule.weight() > 0 {
            self.collect_query_results();
            self.records.publish();
            self.schedule.submit(self.heavy * 2, urgency)?;
            self.staging.carry_over(&mut self.schedule);
            self.records.carry_over(&mut self.schedule);
            self.readback_chunks.trim(self.schedule.counters.submits);
            self.state.forget_inputs();
            self.epoch += 1;
            self.check_recorded()?;
        }
        self.device().gpu().check_alive()
    }

    /// Fails if the driver had no memory to record a submission. Nothing may be pending.
    fn check_recorded(&mut self) -> Result<()> {
        self.schedule.scribe.check().inspect_err(|_| self.abandon_query_pools())
    }

    /// Flushes, and returns a fence that follows everything recorded so far.
    pub fn fence(&mut self) -> Result<Fence> {
        self.fence_as(Urgency::Unhurried)
    }

    fn fence_as(&mut self, urgency: Urgency) -> Result<Fence> {
        if self.schedule.last_fence().is_none() {
            self.schedule.submission.weight += 1;
        }
        self.submit_as(urgency)?;
        Ok(self.schedule.last_fence().expect("something has been submitted").clone())
    }

    /// The fence of the next submission, which costs nothing now. It passes only after a flush.
    pub fn next_fence(&mut self) -> Fence {
        self.schedule.submission.weight = self.schedule.submission.weight.max(1);
        self.schedule.submission.fence.clone()
    }

    /// Whether `fence` is waiting for this recorder to submit.
    pub fn withholds(&self, fence: &Fence) -> bool {
        self.schedule.submission.fence == *fence
    }

    /// Flushes, and waits for everything recorded so far.
    pub fn finish(&mut self) -> Result<()> {
        self.submit()?;
        self.schedule.last_fence().cloned().map_or(Ok(()), |fence| self.wait_for(&fence))
    }

    fn wait_for(&mut self, fence: &Fence) -> Result<()> {
        self.schedule.counters.waits += 1;
        let start = Instant::now();
        fence.wait(Duration::MAX)?;
        self.schedule.counters.time_waiting += start.elapsed();
        self.schedule.retire();
        if self.schedule.weight() == 0 { self.check_recorded() } else { Ok(()) }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Other recorders may rely on the pending work, and there is nobody left to tell if it fails.
        let _ = self.flush();
        self.schedule.settle();
        self.device().supplier().save();
    }
}
