//! The order of submissions, and fences on them.
//!
//! Some jobs are deferred to a thread: recording a submission for a GPU's driver, and presenting on a software driver,
//! which finishes the frame inside `vkQueuePresentKHR`. The others line up behind that thread for as long as it is busy,
//! and are otherwise done by their caller.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use ash::vk;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::Gpu;
use super::owned::Owned;
use crate::error::{Error, Result};
use crate::host;

type Job = Box<dyn FnOnce() + Send>;

/// Runs jobs that use the Vulkan queue, one at a time and in order.
#[derive(Default)]
pub(crate) struct Queue(Mutex<Line>);

/// The jobs that are waiting. Holding it fixes the holder's place in the order.
#[derive(Default)]
pub(crate) struct Line {
    thread: Option<mpsc::Sender<Job>>,
    waiting: Arc<AtomicUsize>,
}

impl Queue {
    pub fn join(&self) -> MutexGuard<'_, Line> {
        self.0.lock()
    }

    /// Waits for the jobs given so far.
    pub fn drain(&self) {
        let (done, wait) = mpsc::channel::<()>();
        self.join().run(move || drop(done));
        // The channel closing is the signal.
        let _ = wait.recv();
    }
}

impl Line {
    /// Runs `job` now if nothing is ahead of it.
    pub fn run(&mut self, job: impl FnOnce() + Send + 'static) {
        if self.waiting.load(Ordering::Acquire) == 0 { job() } else { self.defer(job) }
    }

    /// Runs `job` on the queue's thread, or here if there can be no thread.
    pub fn defer(&mut self, job: impl FnOnce() + Send + 'static) {
        if self.thread.is_none() {
            self.thread = spawn(self.waiting.clone());
        }
        let Some(thread) = &self.thread else { return job() };
        self.waiting.fetch_add(1, Ordering::AcqRel);
        if let Err(mpsc::SendError(job)) = thread.send(Box::new(job)) {
            job();
        }
    }
}

fn spawn(waiting: Arc<AtomicUsize>) -> Option<mpsc::Sender<Job>> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let serve = move || {
        for job in jobs {
            // A panic must not strand the submissions behind it.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
            waiting.fetch_sub(1, Ordering::AcqRel);
        }
    };
    host::spawn("arbvk-queue", serve).ok().map(|_| sender)
}

/// The completion of one submission. Any thread may wait for it.
#[derive(Clone)]
pub struct Fence(Arc<FenceInner>);

struct FenceInner {
    raw: Owned<vk::Fence>,
    /// `Some(accepted)` once the driver has been given the submission. Vulkan forbids waiting any earlier.
    submitted: Mutex<Option<bool>>,
    changed: Condvar,
    signalled: AtomicBool,
}

impl Fence {
    pub(crate) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        // SAFETY: no precondition.
        let raw = Owned::new(gpu, unsafe { gpu.raw.create_fence(&Default::default(), None) })?;
        let (submitted, changed, signalled) = Default::default();
        Ok(Self(Arc::new(FenceInner { raw, submitted, changed, signalled })))
    }

    #[inline]
    pub(crate) fn gpu(&self) -> &Arc<Gpu> {
        self.0.raw.gpu()
    }

    /// Whether the work finished within `timeout`. Zero polls, and [`Duration::MAX`] waits for as long as it takes.
    pub fn wait(&self, timeout: Duration) -> Result<bool> {
        let finished = self.passes_within(timeout);
        self.0.raw.gpu().check_alive().map(|()| finished)
    }

    /// As [`wait`](Self::wait), but a lost device, which has let go of the work too, counts as having finished.
    pub fn passes_within(&self, timeout: Duration) -> bool {
        if self.0.signalled.load(Ordering::Acquire) {
            return true;
        }
        let start = Instant::now();
        let mut submitted = self.0.submitted.lock();
        self.0.changed.wait_while_for(&mut submitted, |submitted| submitted.is_none(), timeout);
        let Some(accepted) = *submitted else { return false };
        drop(submitted);
        let settled = !accepted || self.wait_for_device(timeout.saturating_sub(start.elapsed()));
        self.0.signalled.fetch_or(settled, Ordering::AcqRel);
        settled
    }

    fn wait_for_device(&self, timeout: Duration) -> bool {
        let gpu = self.0.raw.gpu();
        // Drivers add a finite timeout to the clock, so one of centuries is passed as infinite.
        let nanoseconds = u64::try_from(timeout.as_nanos()).ok().filter(|&n| n < 1 << 62).unwrap_or(u64::MAX);
        // SAFETY: the fence's submission has returned, and a fence is never reset.
        match unsafe { gpu.raw.wait_for_fences(&[self.0.raw.raw()], true, nanoseconds) } {
            Ok(()) => true,
            Err(vk::Result::TIMEOUT) => false,
            Err(result) => {
                gpu.lose(&result.into());
                true
            }
        }
    }

    /// Submits the work that this fence follows. Work that is refused even by an idle device cannot be made up for, so
    /// it loses the device.
    ///
    /// # Safety
    /// `info` is valid, all that it uses lives until the fence passes, and this is the fence's only submission.
    pub(crate) unsafe fn submit(&self, info: vk::SubmitInfo<'_>) {
        let gpu = self.0.raw.gpu();
        let accepted = gpu.check_alive().is_ok() && {
            // SAFETY: the caller's promise, and the queue's lock is held.
            let submit = || unsafe { gpu.raw.queue_submit(*gpu.queue.lock(), &[info], self.0.raw.raw()) };
            let may_pass = |result| Error::from(result) == Error::OutOfMemory && gpu.wait_idle().is_ok();
            let outcome = submit().or_else(|result| if may_pass(result) { submit() } else { Err(result) });
            // Work that loses the device counts as submitted: what it uses is busy until the fence has been waited for.
            matches!(
                outcome.inspect_err(|&result| gpu.lose(&result.into())),
                Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST)
            )
        };
        *self.0.submitted.lock() = Some(accepted);
        self.0.changed.notify_all();
    }
}

impl PartialEq for Fence {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Fence {}

impl std::fmt::Debug for Fence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Fence").field("signalled", &self.0.signalled).finish()
    }
}
