//! The one Vulkan device of the process, found when a program asks for configs, opened for its first context, and brought
//! to rest when it exits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use vk_backend::{Candidate, Capabilities, Device, DeviceInfo, Quirks, host};

use super::calls;
use crate::fork::{self, PerProcess};
use crate::report::Topic;
use crate::{logging, settings};

/// How long an exit from the middle of one of our calls waits for the driver.
const INTERRUPTED_EXIT_WAIT: Duration = Duration::from_secs(1);

struct Found {
    capabilities: Capabilities,
    /// Until it is opened.
    candidate: Mutex<Option<Candidate>>,
}

/// The device, with the process that opened it.
static DEVICE: PerProcess<OnceLock<Option<(Device, u32)>>> = PerProcess::new();

/// Held by a thread that is ending or exiting, for as long as that takes it into the driver.
static PARTING: PerProcess<Mutex<()>> = PerProcess::new();

thread_local! {
    static WAIT_AT_THREAD_END: WaitOnDrop = const { WaitOnDrop };
}

/// `exit` drops its thread's locals before any handler runs, even those that the driver has added since ours.
struct WaitOnDrop;

impl Drop for WaitOnDrop {
    fn drop(&mut self) {
        let _aligned = vk_backend::host::AlignedStack::here();
        // SAFETY: neither call has a precondition.
        let is_main_thread = unsafe { libc::syscall(libc::SYS_gettid) == libc::getpid().into() };
        // Any other thread may be ending on its own.
        wait_for_driver(if is_main_thread { Device::prepare_for_exit } else { Device::wait_idle });
    }
}

/// Makes this thread wait for the driver when it ends or calls `exit`.
pub extern "C" fn guard_exit() {
    // The first access arranges for the drop; one after the drop fails, harmlessly.
    let _ = WAIT_AT_THREAD_END.try_with(|_| ());
}

/// Guards the main thread too, which may leave GL to another.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = guard_exit;

/// What the device can do, or `None` once the user has been told why there is none.
pub fn capabilities() -> Option<&'static Capabilities> {
    found().map(|found| &found.capabilities)
}

/// The same for the device itself, which this opens.
pub fn get() -> Option<&'static Device> {
    guard_exit();
    DEVICE.get_or_init(open).as_ref().map(|(device, _)| device)
}

pub fn is_exiting() -> bool {
    DEVICE.get().and_then(Option::as_ref).is_some_and(|(device, _)| device.is_exiting())
}

fn found() -> Option<&'static Found> {
    static FOUND: PerProcess<OnceLock<Option<Found>>> = PerProcess::new();
    let find = || {
        fork::use_up_lost_threads();
        fork::count_lost_threads();
        let candidate = reported(Candidate::find(&settings::device_options()))?;
        let Capabilities { info: DeviceInfo { name, api_version: [major, minor, patch], .. }, driver, .. } =
            candidate.capabilities();
        logging::tell(
            Topic::Device,
            format_args!("drawing with {name}, Vulkan {major}.{minor}.{patch}, driver {driver}"),
        );
        Some(Found { capabilities: candidate.capabilities().clone(), candidate: Mutex::new(Some(candidate)) })
    };
    FOUND.get_or_init(find).as_ref()
}

fn open() -> Option<(Device, u32)> {
    extern "C" fn exiting() {
        let _aligned = vk_backend::host::AlignedStack::here();
        wait_for_driver(Device::prepare_for_exit);
    }
    let device = reported(found()?.candidate.lock().take()?.open())?;
    if device.capabilities().has_quirk(Quirks::CHURNS_HEAP) {
        keep_freed_memory();
    }
    host::at_exit(exiting);
    Some((device, std::process::id()))
}

fn reported<T>(result: vk_backend::Result<T>) -> Option<T> {
    result.inspect_err(|error| log::error!("there is no OpenGL for this program: {error}")).ok()
}

/// Software rasterizers allocate megabytes for each frame and free them after it. glibc would hand those back to the
/// kernel and fault them in again, at a tenth of the frame's time, unless it has once seen a larger block freed.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

/// Runs `work` for a thread that is ending, and holds up an `exit` on another thread until it is done. The program cannot
/// know that a detached thread is still in the driver. `work` is told whether it is too late to go there.
pub fn while_parting(work: impl FnOnce(bool)) {
    let _parting = PARTING.lock();
    work(is_exiting());
}

/// Keeps the driver's threads from running while its static data is destroyed.
fn wait_for_driver(wait: fn(&Device)) {
    // The child of a `vfork` shares our memory, but has none of those threads.
    let Some((device, _)) = DEVICE.get().and_then(Option::as_ref).filter(|(_, owner)| *owner == std::process::id())
    else {
        return;
    };
    if device.is_exiting() {
        return;
    }
    let wait = move || {
        while_parting(|is_late| {
            if !is_late {
                wait(device)
            }
        })
    };
    if !calls::is_nested() {
        let _ = catch_unwind(AssertUnwindSafe(|| host::sheltered(wait)));
        return;
    }
    // The call that a signal handler has interrupted may hold a lock that the wait needs.
    let (waiter, start) = (host::spawn("arbvk-exit", wait), Instant::now());
    while waiter.as_ref().is_ok_and(|waiter| !waiter.is_finished()) && start.elapsed() < INTERRUPTED_EXIT_WAIT {
        thread::sleep(Duration::from_millis(1));
    }
}

/// The greatest width or height of a drawable.
pub fn largest_side() -> i32 {
    capabilities().map_or(0, |device| device.limits.target_size.try_into().unwrap_or(i32::MAX))
}

/// The size of a pbuffer asked for as `wanted`. One that is too large is refused, unless the `largest` will do.
pub fn pbuffer_size(wanted: [i32; 2], largest: bool) -> Option<[u32; 2]> {
    let size = wanted.map(|side| side.clamp(0, largest_side()));
    (largest || size == wanted).then(|| size.map(i32::unsigned_abs))
}
