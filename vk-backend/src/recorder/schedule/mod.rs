//! The order of passes, transfers and submissions, and the barriers between them.

mod buffers;
pub(super) mod capture;
pub(super) mod command;
pub(super) mod dynamic;
pub(super) mod framebuffer;
pub(super) mod hazards;
mod order;
pub(super) mod pass;
mod prologue;
pub(super) mod scribe;
pub(super) mod script;
pub(super) mod submission;

use std::collections::VecDeque;
use std::time::Duration;

use crate::counters::{Counters, PassBreak};
use crate::device::Device;
use crate::error::Result;
use crate::gpu::queue::Fence;
use crate::resource::buffer::{Buffer, Contention, Hold};
use crate::resource::target::Target;
use framebuffer::Framebuffer;
use hazards::Use;
use order::Order;
use pass::Pass;
use scribe::{Handover, Scribe, Sheets, Urgency};
use script::Script;
use submission::Submission;

/// Submissions that may be unfinished before the next one waits.
const MAX_IN_FLIGHT: usize = 4;
/// Roughly the bytes that a command within a pass costs the driver.
const COMMAND_WEIGHT: usize = 128;
/// The same for a pass or a transfer.
const STEP_WEIGHT: usize = 4096;

pub(crate) struct Schedule {
    pub device: Device,
    pub pass: Pass,
    pub submission: Submission,
    pub counters: Counters,
    pub scribe: Scribe,
    order: Order,
    in_flight: VecDeque<Submission>,
    spares: Vec<Sheets>,
    last_fence: Option<Fence>,
}

impl Schedule {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            pass: Pass::default(),
            submission: Submission::begin(device.gpu(), None)?,
            counters: Counters::default(),
            scribe: Scribe::new(device),
            order: Order::new(device.gpu()),
            in_flight: VecDeque::new(),
            spares: Vec::new(),
            last_fence: None,
        })
    }

    /// Roughly the bytes that pending work holds; zero if there is none.
    #[inline]
    pub fn weight(&self) -> usize {
        self.submission.weight + self.pass.commands.len() * COMMAND_WEIGHT
    }

    pub fn last_fence(&self) -> Option<&Fence> {
        self.last_fence.as_ref()
    }

    /// Makes sure that a pass is open on `target`. False if it has no pixel.
    pub fn enter_pass(&mut self, target: &Target) -> Result<bool> {
        let is_same = self.pass.is_open() && self.pass.target == *target;
        if is_same && !self.pass.is_sealed && self.pass.capturing.is_none() {
            return Ok(true);
        }
        let (formats, bounds) = (target.formats(self.device.capabilities())?, target.bounds());
        if bounds.width == 0 || bounds.height == 0 {
            return Ok(false);
        }
        let (resolves, operations) = Default::default();
        let framebuffer = Framebuffer::new(self.device.workshop(), target, &resolves, formats, operations)?;
        self.end_pass(if is_same { PassBreak::Copy } else { PassBreak::TargetChanged });
        self.pass.open(target, formats, framebuffer);
        self.submission.weight += STEP_WEIGHT;
        Ok(true)
    }

    pub fn end_pass(&mut self, reason: PassBreak) {
        self.end_pass_before(reason, reason == PassBreak::Submit);
    }

    /// With `is_final`, no command before the next submission reads what the pass discards.
    fn end_pass_before(&mut self, reason: PassBreak, is_final: bool) {
        if !self.pass.is_open() {
            return;
        }
        if !self.pass.is_empty() {
            let ordered =
                self.order.before_pass(&mut self.submission.script, &self.pass.uses, self.pass.samples_in_vertices);
            self.counters.barriers += u64::from(self.submission.buffers.before_pass(&mut self.submission.script));
            let operations = self.pass.record(&mut self.submission, self.device.workshop(), is_final);
            self.counters.barriers += u64::from(ordered);
            self.counters.resolves_in_pass += u64::from(operations.resolved.count_ones());
            self.counters.stores_saved += u64::from(operations.discarded.count_ones());
            self.counters.loads_saved += u64::from((operations.cleared | operations.unloaded).count_ones());
            self.submission.weight = self.weight();
            self.counters.passes += 1;
            self.counters.pass_breaks[reason as usize] += 1;
        }
        self.pass.close();
    }

    /// Makes way for one command outside a pass, and returns where to record it.
    ///
    /// The command goes ahead of the open pass, unless they conflict; then the pass ends for `reason`.
    pub fn transfer(&mut self, uses: &[Use<'_>], reason: PassBreak) -> &mut Script {
        if uses.iter().any(|used| self.pass.uses.conflicts(used)) {
            // A readback submits at once.
            let is_last = matches!(reason, PassBreak::Submit | PassBreak::Readback);
            self.end_pass_before(reason, is_last && !uses.iter().any(|used| self.pass.discards(used.image)));
        }
        self.counters.barriers += u64::from(self.order.before_transfer(&mut self.submission.script, uses));
        uses.iter().for_each(|used| self.submission.use_image(used));
        self.ahead_of_pass()
    }

    /// As [`Self::transfer`], for a write to texels that neither the open pass nor the latest writes touch.
    pub fn write_unused(&mut self, used: Use<'_>) -> &mut Script {
        self.submission.use_image(&used);
        self.counters.barriers += u64::from(self.order.before_disjoint_write(&mut self.submission.script, used));
        self.ahead_of_pass()
    }

    pub fn contention(&self, buffer: &Buffer) -> Contention {
        self.submission.buffers.contention(buffer, self.pass.commands.len() > 0)
    }

    /// Makes way for a draw that reads `buffer`.
    #[inline]
    pub fn read_in_draw(&mut self, buffer: &Buffer) {
        self.submission.use_buffer(buffer, Hold::Use);
        if self.pass.capturing.is_some() && !self.pass.captured.admits_read(buffer.raw()) {
            self.end_pass(PassBreak::Capture);
        }
    }

    /// As [`Self::transfer`], for buffers.
    pub fn transfer_bytes(&mut self, uses: &[(&Buffer, Hold)]) -> &mut Script {
        let is_drawn =
            |&(buffer, hold): &(&Buffer, Hold)| matches!(hold, Hold::Write) && self.submission.buffers.contains(buffer);
        if self.pass.capturing.is_some() || self.pass.commands.len() > 0 && uses.iter().any(is_drawn) {
            self.end_pass(PassBreak::Upload);
        }
        let submission = &mut self.submission;
        uses.iter().for_each(|&(buffer, hold)| submission.use_buffer(buffer, hold));
        self.counters.barriers += u64::from(submission.buffers.before_transfer(&mut submission.script, uses));
        self.ahead_of_pass()
    }

    /// Where to record a command that uses no image.
    pub fn ahead_of_pass(&mut self) -> &mut Script {
        self.submission.weight += STEP_WEIGHT;
        &mut self.submission.script
    }

    /// Submits the submission and begins the next. If that cannot begin, this fails and nothing has happened.
    ///
    /// First waits until the submissions in flight are few enough and, but for the last, fit with this one in `budget` bytes.
    pub fn submit(&mut self, budget: usize, urgency: Urgency) -> Result<()> {
        self.end_pass(PassBreak::Submit);
        self.retire();
        while self.in_flight.len() >= MAX_IN_FLIGHT || (self.in_flight.len() > 1 && self.total_weight() > budget) {
            self.in_flight[0].fence.passes_within(Duration::MAX);
            self.retire();
        }
        let next = Submission::begin(self.device.gpu(), self.spares.pop())?;
        let mut submission = std::mem::replace(&mut self.submission, next);
        self.order.finish(&mut submission.script);
        let handover = submission.submit(&self.scribe, &mut self.pass.commands, urgency);
        self.last_fence = Some(submission.fence.clone());
        self.in_flight.push_back(submission);
        self.counters.submits += 1;
        self.counters.delegated_submits += u64::from(handover == Handover::Delegated);
        Ok(())
    }

    fn total_weight(&self) -> usize {
        self.in_flight.iter().map(|submission| submission.weight).fold(self.submission.weight, usize::saturating_add)
    }

    /// Frees what finished submissions were keeping alive, oldest first.
    pub fn retire(&mut self) {
        while let Some(submission) =
            self.in_flight.pop_front_if(|submission| submission.fence.passes_within(Duration::ZERO))
        {
            self.spares.push(submission.retire());
        }
    }

    /// Waits until the device has let go of every submission.
    pub fn settle(&mut self) {
        for submission in &self.in_flight {
            submission.fence.passes_within(Duration::MAX);
        }
    }
}
