//! Giving a submission's script to the driver, on the caller's thread or on the queue's.
//!
//! A GPU's driver takes about as long to record a frame as the program and arbvk take to describe it. So where there is a
//! core to spare, and nobody is about to wait for the work, the queue's thread does that while the caller goes on.

use std::sync::Arc;

use arrayvec::ArrayVec;
use ash::vk;
use parking_lot::Mutex;

use super::command::CommandList;
use super::prologue::Prologue;
use super::script::Script;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::queue::Fence;
use crate::host;
use crate::identity::KeepAlive;
use crate::pipeline::Workshop;
use crate::quirks::Quirks;

/// Fewer commands are quicker to record than a thread is to wake.
const MIN_DELEGATED: usize = 512;
/// Roughly the commands within a pass that cost the driver as much as one step of a script.
const COMMANDS_PER_STEP: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// The caller is about to wait for the work, so another thread would only add to the wait.
    Awaited,
    Unhurried,
}

/// Who records a submission.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handover {
    ByCaller,
    Delegated,
}

/// All that a submission is to do.
pub(crate) struct Work<'a> {
    pub prologue: Prologue,
    pub script: Script,
    /// Those of the script's passes. It is left empty.
    pub commands: &'a mut CommandList,
    /// What lives until the fence passes.
    pub kept: &'a mut Vec<KeepAlive>,
    pub fence: Fence,
}

/// The command buffers of one submission, which the next ones use again.
#[derive(Clone)]
pub(crate) struct Sheets(Arc<Mutex<Written>>);

struct Written {
    prologue: CommandBuffer,
    main: CommandBuffer,
    /// What the queue's thread is to write. It only reads them: freeing here what another thread allocated would have
    /// the two contend for the heap.
    delegated: (Script, CommandList),
}

impl Sheets {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let (prologue, main) = (CommandBuffer::new(gpu)?, CommandBuffer::new(gpu)?);
        Ok(Self(Arc::new(Mutex::new(Written { prologue, main, delegated: Default::default() }))))
    }

    /// Lets go of what was written.
    pub fn clear(&self) {
        let (script, commands) = &mut self.0.lock().delegated;
        *script = Script::default();
        commands.clear();
    }
}

/// Returns `main`, unless its work is dropped.
fn write(
    main: &mut CommandBuffer,
    (script, commands): (&Script, &CommandList),
    workshop: &Workshop,
    fault: &Fault,
) -> Option<vk::CommandBuffer> {
    let is_written = fault.unless_failed(|| {
        main.begin()?;
        script.replay(commands, main, workshop);
        main.end()
    });
    is_written.then(|| main.raw())
}

/// Why the driver could not record a submission. Until the recorder has heard of it, later ones are dropped too, since
/// they may count on what that one did.
#[derive(Clone, Default)]
struct Fault(Arc<Mutex<Option<Error>>>);

impl Fault {
    fn has_happened(&self) -> bool {
        self.0.lock().is_some()
    }

    /// Whether `work` was done.
    fn unless_failed(&self, work: impl FnOnce() -> Result<()>) -> bool {
        !self.has_happened() && work().map_err(|error| *self.0.lock() = Some(error)).is_ok()
    }
}

pub(crate) struct Scribe {
    device: Device,
    has_spare_core: bool,
    fault: Fault,
}

impl Scribe {
    pub fn new(device: &Device) -> Self {
        let has_spare_core = host::cores() > 1 && !device.gpu().has_quirk(Quirks::COMPETES_FOR_CPU);
        Self { device: device.clone(), has_spare_core, fault: Fault::default() }
    }

    /// Whether so short a script would be delegated once it has grown.
    pub fn awaits_more(&self, script: &Script, commands: &CommandList) -> bool {
        self.has_spare_core && commands.total() + script.len() * COMMANDS_PER_STEP < MIN_DELEGATED
    }

    pub fn choose(&self, work: &Work, urgency: Urgency) -> Handover {
        let is_worth_it =
            urgency == Urgency::Unhurried && self.has_spare_core && !self.awaits_more(&work.script, work.commands);
        if is_worth_it && !self.device.is_exiting() { Handover::Delegated } else { Handover::ByCaller }
    }

    /// Records and submits. `sheets` must stay untouched until the work's fence passes.
    pub fn submit(&self, sheets: &Sheets, work: Work, handover: Handover) {
        let (Work { prologue, script, commands, kept, fence }, fault) = (work, self.fault.clone());
        let mut written = sheets.0.lock();
        let (main, unwritten) = match handover {
            Handover::ByCaller => {
                let main = write(&mut written.main, (&script, commands), self.device.workshop(), &fault);
                commands.clear();
                (main, None)
            }
            Handover::Delegated => {
                written.delegated.0 = script;
                commands.move_to(&mut written.delegated.1);
                (None, Some((sheets.clone(), self.device.workshop().clone())))
            }
        };

        let mut line = self.device.queue().join();
        let has_prologue = !prologue.is_empty() && fault.unless_failed(|| prologue.write(&mut written.prologue, kept));
        let prologue = has_prologue.then(|| written.prologue.raw());
        drop(written);
        let job = move || {
            // These are let go of first, since the device may be closed once the fence has passed.
            let main = unwritten.map_or(main, |(sheets, workshop)| {
                let Written { main, delegated: (script, commands), .. } = &mut *sheets.0.lock();
                write(main, (script, commands), &workshop, &fault)
            });
            let buffers: ArrayVec<_, 2> = prologue.into_iter().chain(main.filter(|_| !fault.has_happened())).collect();
            // SAFETY: the buffers have ended, and the submission lives until its fence passes.
            unsafe { fence.submit(vk::SubmitInfo::default().command_buffers(&buffers)) }
        };
        match handover {
            Handover::ByCaller => line.run(job),
            Handover::Delegated => line.defer(job),
        }
    }

    /// Fails, once, if work has been dropped. Later submissions then find every image at rest as usual.
    pub fn check(&self) -> Result<()> {
        if self.fault.has_happened() {
            self.device.queue().drain();
        }
        self.fault.0.lock().take().map_or(Ok(()), Err)
    }
}
