//! Queries of samples, primitives and time.
//!
//! A Vulkan query cannot outlast its pass, so an occlusion query is the sum of one slot for each stretch of draws.
//! Slots are used once, and their pool goes when the last query in it does. Each submission copies its results to mapped
//! memory, because some drivers answer `vkGetQueryPoolResults` by waiting for the whole device.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use parking_lot::Mutex;

use super::Recorder;
use super::drawing::state::Dirty;
use super::schedule::command::{Command, Slot};
use crate::capabilities::Features;
use crate::counters::PassBreak;
use crate::error::{Error, Result, require};
use crate::gpu::buffer::{Purpose, RawBuffer};
use crate::gpu::owned::Owned;
use crate::gpu::queue::Fence;

const SLOTS_PER_POOL: u32 = 256;
const RESULT_BYTES: usize = size_of::<u64>();

struct Pool {
    kind: PoolKind,
    raw: Owned<vk::QueryPool>,
    results: RawBuffer,
}

/// What a query measures between its beginning and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryKind {
    /// Samples that pass the depth and stencil tests.
    Occlusion,
    /// Nanoseconds. Needs [`Features::TIMESTAMPS`].
    TimeElapsed,
    /// Primitives that [measured](crate::Capture::is_measured) draws make, and those that the caller counts.
    PrimitivesGenerated,
    /// As many of those as fit their buffers.
    PrimitivesWritten,
}

impl QueryKind {
    /// How many kinds there are.
    pub const COUNT: usize = 4;
}

/// The kinds of Vulkan query.
#[derive(Clone, Copy, PartialEq)]
enum PoolKind {
    Occlusion,
    Timestamp,
    /// Has two results: the primitives that were written, and those that were generated.
    Stream,
}

impl PoolKind {
    fn results(self) -> usize {
        if self == Self::Stream { 2 } else { 1 }
    }
}

/// A measurement that one recorder is making, or has made.
#[derive(Clone)]
pub struct Query(Arc<Mutex<Measurement>>);

struct Measurement {
    /// `None` for a single timestamp.
    kind: Option<QueryKind>,
    slots: Vec<(Arc<Pool>, u32)>,
    /// Follows the writing of every slot.
    fence: Option<Fence>,
    /// What is known without the slots.
    result: u64,
}

impl Query {
    fn new(kind: Option<QueryKind>) -> Self {
        Self(Arc::new(Mutex::new(Measurement { kind, slots: Vec::new(), fence: None, result: 0 })))
    }

    pub(super) fn of_written() -> Self {
        Self::new(Some(QueryKind::PrimitivesWritten))
    }

    /// The result of an ended query, if it can be had without submitting or waiting.
    pub fn result_if_ready(&self) -> Option<u64> {
        let mut measurement = self.0.lock();
        measurement.fence.as_ref().is_none_or(|fence| fence.passes_within(Duration::ZERO)).then(|| measurement.result())
    }
}

impl PartialEq for Query {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Query {}

impl std::fmt::Debug for Query {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Query").field(&self.0.lock().kind).finish()
    }
}

#[derive(Default)]
pub(super) struct Queries {
    active: [Option<Query>; QueryKind::COUNT],
    /// By [`PoolKind`], a pool and its next unused slot.
    pools: [Option<(Arc<Pool>, u32)>; 3],
    /// The slots that the current submission writes, in the same order.
    written: [Vec<(Arc<Pool>, Range<u32>)>; 3],
}

impl Recorder {
    /// Starts measuring. One query of each kind may be active, across any number of passes and submissions.
    pub fn begin_query(&mut self, kind: QueryKind) -> Result<Query> {
        require(self.queries.active[kind as usize].is_none(), "a query of that kind is active")?;
        let query = Query::new(Some(kind));
        match kind {
            QueryKind::Occlusion => self.dirty |= Dirty::QUERY,
            QueryKind::TimeElapsed => self.write_timestamp(&query)?,
            QueryKind::PrimitivesGenerated | QueryKind::PrimitivesWritten => self.dirty |= Dirty::CAPTURE,
        }
        Ok(self.queries.active[kind as usize].insert(query).clone())
    }

    /// Ends the active query of `kind`.
    pub fn end_query(&mut self, kind: QueryKind) -> Result<()> {
        let query =
            self.queries.active[kind as usize].take().ok_or(Error::Misuse("no query of that kind is active"))?;
        match kind {
            QueryKind::Occlusion => self.schedule.pass.stop_counting(),
            QueryKind::TimeElapsed => self.write_timestamp(&query)?,
            QueryKind::PrimitivesGenerated | QueryKind::PrimitivesWritten => self.dirty |= Dirty::CAPTURE,
        }
        self.seal(&query);
        Ok(())
    }

    /// Adds to the active queries of primitives what the caller has worked out itself.
    pub fn count_primitives(&mut self, generated: u64, written: u64) {
        for (kind, count) in [(QueryKind::PrimitivesGenerated, generated), (QueryKind::PrimitivesWritten, written)] {
            if let Some(query) = &self.queries.active[kind as usize] {
                let result = &mut query.0.lock().result;
                *result = result.saturating_add(count);
            }
        }
    }

    /// A slot that counts a pass's primitives for the active queries. Without `written`, those that it writes do not count.
    pub(super) fn meter(&mut self, written: Option<&Query>) -> Result<Slot> {
        let (pool, index) = self.take_slot(PoolKind::Stream)?;
        let active = |kind: QueryKind| self.queries.active[kind as usize].as_ref();
        let queries =
            [active(QueryKind::PrimitivesGenerated), written.and(active(QueryKind::PrimitivesWritten)), written];
        queries.into_iter().flatten().for_each(|query| query.0.lock().slots.push((pool.clone(), index)));
        written.inspect(|query| self.seal(query));
        Ok((pool.raw.raw(), index))
    }

    /// Even a query that saw no draw follows all earlier work, so that results arrive in order.
    fn seal(&self, query: &Query) {
        let pending = (self.schedule.weight() > 0).then_some(&self.schedule.submission.fence);
        query.0.lock().fence = pending.or(self.schedule.last_fence()).cloned();
    }

    /// A query for the device's clock, in nanoseconds, when earlier work is done. Needs [`Features::TIMESTAMPS`].
    pub fn timestamp(&mut self) -> Result<Query> {
        let query = Query::new(None);
        self.write_timestamp(&query)?;
        self.seal(&query);
        Ok(query)
    }

    /// The result of one of this recorder's ended queries, or `None` if it is not ready and `wait` is false.
    ///
    /// Flushes if the query has not been submitted, and so may start a new epoch.
    pub fn query_result(&mut self, query: &Query, wait: bool) -> Result<Option<u64>> {
        require(!self.queries.active.iter().flatten().any(|active| active == query), "the query is still active")?;
        let fence = query.0.lock().fence.clone();
        if let Some(fence) = fence {
            if fence == self.schedule.submission.fence {
                self.submit()?;
            }
            match fence.wait(Duration::ZERO)? {
                true => {}
                false if wait => self.wait_for(&fence)?,
                false => return Ok(None),
            }
        }
        Ok(Some(query.0.lock().result()))
    }

    /// Counts the caller's draws, and not the backend's own.
    pub(super) fn bind_occlusion_query(&mut self) -> Result<()> {
        let active = self.queries.active[QueryKind::Occlusion as usize].clone();
        match active.filter(|_| !self.state.is_helper) {
            None => self.schedule.pass.stop_counting(),
            Some(_) if self.schedule.pass.counting.is_some() => {}
            Some(query) => {
                let slot = self.add_slot(&query, PoolKind::Occlusion)?;
                let precise = self.device().capabilities().has(Features::PRECISE_OCCLUSION);
                let flags = if precise { vk::QueryControlFlags::PRECISE } else { vk::QueryControlFlags::empty() };
                self.schedule.pass.commands.push(Command::BeginQuery(slot, flags));
                self.schedule.pass.counting = Some(slot);
            }
        }
        Ok(())
    }

    fn write_timestamp(&mut self, query: &Query) -> Result<()> {
        if !self.device().capabilities().has(Features::TIMESTAMPS) {
            return Err(Error::Unsupported("timestamps"));
        }
        let (pool, index) = self.add_slot(query, PoolKind::Timestamp)?;
        if self.schedule.pass.is_open() {
            self.schedule.pass.commands.push(Command::Timestamp((pool, index)));
        } else {
            let script = self.schedule.ahead_of_pass();
            // SAFETY: the slot has been reset and never written, and the submission keeps its pool.
            script.record(move |device, commands| unsafe {
                device.cmd_write_timestamp(commands, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, index)
            });
        }
        Ok(())
    }

    fn add_slot(&mut self, query: &Query, kind: PoolKind) -> Result<Slot> {
        let (pool, index) = self.take_slot(kind)?;
        query.0.lock().slots.push((pool.clone(), index));
        Ok((pool.raw.raw(), index))
    }

    /// A slot that the current submission must write.
    fn take_slot(&mut self, kind: PoolKind) -> Result<(Arc<Pool>, u32)> {
        let (pool, index) = match self.queries.pools[kind as usize].take() {
            Some((pool, next)) if next < SLOTS_PER_POOL => (pool, next),
            _ => (self.new_pool(kind)?, 0),
        };
        self.queries.pools[kind as usize] = Some((pool.clone(), index + 1));
        match self.queries.written[kind as usize].last_mut() {
            Some((last, slots)) if Arc::ptr_eq(last, &pool) => slots.end += 1,
            _ => self.queries.written[kind as usize].push((pool.clone(), index..index + 1)),
        }
        self.schedule.submission.weight += RESULT_BYTES;
        Ok((pool, index))
    }

    /// After a submission has been dropped, which may have been the one to reset a pool.
    pub(super) fn abandon_query_pools(&mut self) {
        self.queries.pools = Default::default();
    }

    /// Ends the submission's work with the copying of its results.
    pub(super) fn collect_query_results(&mut self) {
        for (pool, slots) in self.queries.written.iter_mut().flat_map(|written| written.drain(..)) {
            self.schedule.end_pass(PassBreak::Submit);
            let (queries, results, stride) =
                (pool.raw.raw(), pool.results.raw(), (pool.kind.results() * RESULT_BYTES) as u64);
            let (first, count, flags) =
                (slots.start, slots.len() as u32, vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
            let script = self.schedule.ahead_of_pass();
            // SAFETY: earlier commands write each of these slots, the buffer has room for all, and the submission keeps both.
            script.record(move |device, commands| unsafe {
                let offset = u64::from(first) * stride;
                device.cmd_copy_query_pool_results(commands, queries, first, count, results, offset, stride, flags)
            });
            self.schedule.submission.keep_alive(pool);
        }
    }

    fn new_pool(&mut self, kind: PoolKind) -> Result<Arc<Pool>> {
        let query_type = match kind {
            PoolKind::Occlusion => vk::QueryType::OCCLUSION,
            PoolKind::Timestamp => vk::QueryType::TIMESTAMP,
            PoolKind::Stream => vk::QueryType::TRANSFORM_FEEDBACK_STREAM_EXT,
        };
        let (gpu, info) = (self.device().gpu(), vk::QueryPoolCreateInfo::default().query_type(query_type));
        // SAFETY: the device has the type, and the count is not zero.
        let raw = Owned::new(gpu, unsafe { gpu.raw.create_query_pool(&info.query_count(SLOTS_PER_POOL), None) })?;
        let results =
            RawBuffer::new(gpu, SLOTS_PER_POOL as usize * kind.results() * RESULT_BYTES, Purpose::QueryResults)?;
        let (script, pool) = (self.schedule.ahead_of_pass(), raw.raw());
        // SAFETY: the caller has the submission keep the pool.
        script
            .record(move |device, commands| unsafe { device.cmd_reset_query_pool(commands, pool, 0, SLOTS_PER_POOL) });
        Ok(Arc::new(Pool { kind, raw, results }))
    }
}

impl Measurement {
    /// The fence must have signalled.
    fn result(&mut self) -> u64 {
        let Some(gpu) = self.slots.first().map(|(pool, _)| pool.raw.gpu()) else { return self.result };
        let place = usize::from(self.kind == Some(QueryKind::PrimitivesGenerated));
        // SAFETY: the slot lies in the mapped, aligned buffer, and the one submission that writes it has finished.
        let read = |(pool, index): &(Arc<Pool>, u32)| unsafe {
            pool.results.address().cast::<u64>().add(*index as usize * pool.kind.results() + place).read()
        };
        let (first, last) = (read(&self.slots[0]), read(&self.slots[self.slots.len() - 1]));
        let nanoseconds = |ticks: u64| {
            let ticks = ticks & (u64::MAX >> (64 - gpu.adapter.timestamp_bits));
            // In fixed point, because a float has too few digits for a clock.
            let period = (f64::from(gpu.adapter.properties.limits.timestamp_period) * 65536.0) as u128;
            ((u128::from(ticks) * period) >> 16) as u64
        };
        self.result = match self.kind {
            Some(QueryKind::TimeElapsed) => nanoseconds(last.wrapping_sub(first)),
            Some(_) => self.slots.iter().map(read).fold(self.result, u64::wrapping_add),
            None => nanoseconds(first),
        };
        (self.slots, self.fence) = (Vec::new(), None);
        self.result
    }
}
