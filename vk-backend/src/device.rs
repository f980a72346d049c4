//! The handle that everything else is made from.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::capabilities::{Capabilities, DeviceInfo};
use crate::error::{Error, Result};
use crate::gpu::buffer::{Purpose, RawBuffer};
use crate::gpu::instance::{self, Instance};
use crate::gpu::queue::Queue;
use crate::gpu::{Gpu, Unopened};
use crate::host;
use crate::pipeline::Workshop;
use crate::pipeline::supplier::Supplier;
use crate::pipeline::workers::Workers;
use crate::quirks::Disabled;
use crate::sampling::Samplers;

/// A row of blocks in the widest compressed image.
const ZERO_BYTES: usize = 256 << 10;

/// How to open a device.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Part of a device's name in any case, its index in [`Device::list`], or `software`. `None` picks the best.
    pub device: Option<String>,
    /// Features and quirks to do without.
    pub disabled: Disabled,
    /// Turns on the Khronos validation layer, with synchronization validation. Its messages go to the log.
    pub validation: bool,
    /// Where to keep compiled pipelines between runs.
    pub cache_dir: Option<PathBuf>,
    /// Names the application in that cache. The pipelines of its last run are built in the background.
    pub program: String,
    /// Bytes of device memory past which allocation fails with [`Error::OutOfMemory`].
    pub memory_limit: Option<u64>,
}

/// An open Vulkan device, shared by all threads. Objects made from one device cannot be used with another.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    supplier: Supplier,
    workers: Workers,
    workshop: Arc<Workshop>,
    queue: Queue,
    samplers: Samplers,
    zeros: Mutex<Weak<RawBuffer>>,
    exiting: AtomicBool,
}

/// The device that some options choose, before it is opened. A process that only looks at it leaves the driver little
/// that a forked child could miss.
pub struct Candidate {
    unopened: Unopened,
    options: Options,
}

impl Candidate {
    /// Finds the device that `options` name, or else the best: a real GPU comes before a software one.
    pub fn find(options: &Options) -> Result<Self> {
        starting_driver(|| {
            let instance = Instance::new(options.validation)?;
            let adapter = instance::choose(instance.adapters()?, options.device.as_deref())?;
            Ok(Self { unopened: Unopened::new(instance, adapter, options.disabled)?, options: options.clone() })
        })
    }

    /// What the device will be able to do.
    pub fn capabilities(&self) -> &Capabilities {
        &self.unopened.capabilities
    }

    /// Opens it.
    pub fn open(self) -> Result<Device> {
        starting_driver(|| Device::open(self))
    }
}

fn starting_driver<R>(work: impl FnOnce() -> R) -> R {
    host::sheltered(|| host::without_signals(work))
}

impl Device {
    /// Opens the [`Candidate`] for `options`.
    pub fn new(options: &Options) -> Result<Self> {
        Candidate::find(options)?.open()
    }

    fn open(Candidate { unopened, options }: Candidate) -> Result<Self> {
        let gpu = Gpu::open(unopened, options.memory_limit.unwrap_or(u64::MAX))?;
        let workshop = Arc::new(Workshop::new(&gpu, options.cache_dir.as_deref())?);
        let supplier = Supplier::new(&workshop, options.cache_dir.as_deref(), &options.program);
        let (queue, samplers, zeros, exiting) = Default::default();
        Ok(Self(Arc::new(Shared {
            supplier,
            workers: Workers::new(&workshop),
            workshop,
            queue,
            samplers,
            zeros,
            exiting,
        })))
    }

    /// The usable devices, best first.
    pub fn list() -> Result<Vec<DeviceInfo>> {
        Ok(Instance::new(false)?.adapters()?.into_iter().map(|adapter| adapter.info).collect())
    }

    /// What the device can do.
    #[inline]
    pub fn capabilities(&self) -> &Capabilities {
        &self.gpu().capabilities
    }

    /// Whether the driver has lost the device, which is for good.
    pub fn is_lost(&self) -> bool {
        self.gpu().check_alive().is_err()
    }

    /// Behaves from now on as if the driver had lost the device, so that callers can test how they cope.
    pub fn simulate_loss(&self) {
        self.gpu().lose(&Error::DeviceLost);
    }

    /// Builds the pipelines of the program's last run in the background, until [`wait_idle`](Self::wait_idle).
    pub fn build_ahead(&self) {
        self.supplier().wake();
    }

    /// Waits for everything submitted or presented so far, and saves the pipeline cache. Nothing runs in the background
    /// afterwards, until a pipeline is wanted.
    pub fn wait_idle(&self) {
        self.supplier().rest();
        self.workers().rest();
        self.queue().drain();
        if self.gpu().wait_idle().is_ok() {
            self.supplier().save();
        }
    }

    /// Waits, and from then on submits only work that somebody waits for. Call it when the process starts to exit.
    ///
    /// Programs release their contexts from exit handlers, by when a driver's compiler may have been destroyed.
    pub fn prepare_for_exit(&self) {
        self.0.exiting.store(true, Ordering::Relaxed);
        self.supplier().stop();
        self.workers().stop();
        self.wait_idle();
    }

    /// Whether [`prepare_for_exit`](Self::prepare_for_exit) has been called.
    pub fn is_exiting(&self) -> bool {
        self.0.exiting.load(Ordering::Relaxed)
    }

    /// How many shaders and pipelines are being compiled in the background, or are about to be.
    pub fn compiler_backlog(&self) -> usize {
        self.workers().backlog()
    }

    /// Bytes of device memory that live objects occupy.
    pub fn memory_used(&self) -> u64 {
        self.gpu().memory_used()
    }

    /// How many errors and warnings the validation layer has reported.
    pub fn validation_messages(&self) -> u64 {
        self.gpu().instance.validation_messages()
    }

    #[inline]
    pub(crate) fn gpu(&self) -> &Arc<Gpu> {
        &self.0.workshop.gpu
    }

    #[inline]
    pub(crate) fn workshop(&self) -> &Arc<Workshop> {
        &self.0.workshop
    }

    pub(crate) fn supplier(&self) -> &Supplier {
        &self.0.supplier
    }

    pub(crate) fn workers(&self) -> &Workers {
        &self.0.workers
    }

    /// A buffer of zeros, which lives for as long as somebody holds it.
    pub(crate) fn zeros(&self) -> Result<Arc<RawBuffer>> {
        let mut shared = self.0.zeros.lock();
        shared.upgrade().map(Ok).unwrap_or_else(|| {
            let mut zeros = RawBuffer::new(self.gpu(), ZERO_BYTES, Purpose::Texels)?;
            zeros.bytes_mut().fill(0);
            let zeros = Arc::new(zeros);
            *shared = Arc::downgrade(&zeros);
            Ok(zeros)
        })
    }

    pub(crate) fn queue(&self) -> &Queue {
        &self.0.queue
    }

    pub(crate) fn samplers(&self) -> &Samplers {
        &self.0.samplers
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Device").field(&self.capabilities().info.name).finish()
    }
}
