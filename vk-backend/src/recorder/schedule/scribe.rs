//! Giving a submission's script to the driver, on the caller's thread or on the queue's.
//!
//! A GPU's driver takes about as long to record a frame as the program and arbvk take to describe it. So where there is a
//! core to spare, and nobody is about to wait for the work, the queue's thread does that while the caller goes on.

use std::sync::Arc;

use arrayvec::ArrayVec;
use ash::vk;
use parking_lot::Mutex;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// The caller is about to wait for the work, so another thread would only add to the wait.
    Awaited,
    Unhurried,
}

/// The command buffers of one submission, which the next ones use again.
#[derive(Clone)]
pub(crate) struct Sheets(Arc<Mutex<Written>>);

struct Written {
    prologue: CommandBuffer,
    main: CommandBuffer,
    /// What is yet to be written into `main`. Afterwards it is empty, and kept for its memory.
    script: Script,
}

impl Sheets {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let (prologue, main) = (CommandBuffer::new(gpu)?, CommandBuffer::new(gpu)?);
        Ok(Self(Arc::new(Mutex::new(Written { prologue, main, script: Script::default() }))))
    }

    pub fn take_script(&self) -> Script {
        std::mem::take(&mut self.0.lock().script)
    }

    /// The main command buffer, unless its work is dropped.
    fn write(&self, workshop: &Workshop, fault: &Fault) -> Option<vk::CommandBuffer> {
        let Written { main, script, .. } = &mut *self.0.lock();
        let written = fault.unless_failed(|| {
            main.begin()?;
            script.replay(main, workshop);
            main.end()
        });
        script.clear();
        written.then(|| main.raw())
    }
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

    /// Whether the queue's thread records such work.
    pub fn delegates(&self, urgency: Urgency) -> bool {
        urgency == Urgency::Unhurried && self.has_spare_core && !self.device.is_exiting()
    }

    /// Records and submits. `kept`, which this adds to, and `sheets` must stay untouched until `fence` passes.
    pub fn submit(
        &self,
        sheets: &Sheets,
        (prologue, script): (Prologue, Script),
        kept: &mut Vec<KeepAlive>,
        fence: Fence,
        urgency: Urgency,
    ) {
        sheets.0.lock().script = script;
        let (workshop, is_delegated) = (self.device.workshop(), self.delegates(urgency));
        let main = if is_delegated { None } else { sheets.write(workshop, &self.fault) };

        let mut line = self.device.queue().join();
        let mut buffers = ArrayVec::<_, 2>::new();
        if !prologue.is_empty() {
            let commands = &mut sheets.0.lock().prologue;
            buffers.extend(self.fault.unless_failed(|| prologue.write(commands, kept)).then(|| commands.raw()));
        }
        let fault = self.fault.clone();
        let mut finish = move |main: Option<vk::CommandBuffer>, fault: Fault| {
            buffers.extend(main.filter(|_| !fault.has_happened()));
            // SAFETY: the buffers have ended, and the submission lives until its fence passes.
            unsafe { fence.submit(vk::SubmitInfo::default().command_buffers(&buffers)) }
        };
        if !is_delegated {
            return line.run(move || finish(main, fault));
        }
        let (sheets, workshop) = (sheets.clone(), workshop.clone());
        line.defer(move || {
            let main = sheets.write(&workshop, &fault);
            // Once the fence has passed, the device may be closed.
            drop((sheets, workshop));
            finish(main, fault);
        });
    }

    /// Fails, once, if work has been dropped. Later submissions then find every image at rest as usual.
    pub fn check(&self) -> Result<()> {
        if self.fault.has_happened() {
            self.device.queue().drain();
        }
        self.fault.0.lock().take().map_or(Ok(()), Err)
    }
}
