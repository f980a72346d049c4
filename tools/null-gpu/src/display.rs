//! The faulty GPU's display, which paces, blocks and refuses when told to, for `tests/gl/displays.rs`.
//!
//! It has no clock. Once it paces, frames queue up until somebody waits for an image, and each such wait is one refresh.
//! The pixels go to the real window at once. It knows of one swapchain at a time.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicPtr};
use std::thread;
use std::time::Duration;

use ash::vk;

use crate::chain::{Passed, failure, hooks};

macro_rules! exported {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        static $name: AtomicI32 = AtomicI32::new(0);
    )*};
}

exported! {
    /// Unless 0, the `VkResult` with which every new swapchain is refused.
    CREATE_RESULT,
    /// The same for the next attempt to acquire an image, and that one only.
    ACQUIRE_RESULT,
    /// Unless 0, what every presentation reports after it has been carried out.
    PRESENT_RESULT,
    /// Unless 0, windows have no pixels.
    IS_MINIMISED,
    /// Unless 0, frames queue up.
    IS_PACING,
    /// Unless 0, there is no refresh, however long one waits.
    IS_STALLED,
    /// Unless 0, destroying a swapchain waits for an X event that never comes, as Mesa's does after its window has gone.
    MISSES_EVENT,

    /// Counts the attempts too.
    SWAPCHAINS_MADE,
    /// The last swapchain's `VkPresentModeKHR`.
    PRESENT_MODE,
    /// Its `VkCompositeAlphaFlagsKHR`.
    COMPOSITE_ALPHA,
    FRAMES_PRESENTED,
    FRAMES_QUEUED,
    /// How often a thread that is not arbvk's own has waited for a refresh.
    PROGRAM_WAITS,
}

/// The images that are not acquired.
static IMAGES_LEFT: AtomicI32 = AtomicI32::new(0);
static CONNECTION: AtomicPtr<c_void> = AtomicPtr::new(null_mut());

/// Whether an image is free, after a refresh if the caller has any time to wait.
fn has_free_image(timeout: Duration) -> bool {
    if IS_PACING.load(Relaxed) == 0 || FRAMES_QUEUED.load(Relaxed) < IMAGES_LEFT.load(Relaxed) {
        return true;
    }
    let name = std::fs::read_to_string("/proc/thread-self/comm").unwrap_or_default();
    PROGRAM_WAITS.fetch_add((!timeout.is_zero() && !name.starts_with("arbvk")).into(), Relaxed);
    if timeout.is_zero() || IS_STALLED.load(Relaxed) != 0 {
        thread::sleep(timeout);
        return false;
    }
    FRAMES_QUEUED.fetch_sub(1, Relaxed);
    true
}

/// Returns only when the connection has broken.
fn await_event() {
    type WaitForEvent = unsafe extern "C" fn(*mut c_void) -> *mut c_void;
    // SAFETY: this is the function's signature, and a surface's connection outlives its swapchain.
    unsafe {
        let xcb = libloading::Library::new("libxcb.so.1").expect("an X surface has loaded it");
        let wait = xcb.get::<WaitForEvent>(b"xcb_wait_for_event").expect("XCB has it");
        while !wait(CONNECTION.load(Relaxed)).is_null() {}
    }
}

hooks! {
    b"vkCreateXcbSurfaceKHR"(instance: Passed, info: &vk::XcbSurfaceCreateInfoKHR, callbacks: Passed, surface: Passed)
        -> vk::Result, next => {
        CONNECTION.store(info.connection, Relaxed);
        next(instance, info, callbacks, surface)
    }
    b"vkGetPhysicalDeviceSurfaceCapabilitiesKHR"(gpu: Passed, surface: u64, allowed: &mut vk::SurfaceCapabilitiesKHR)
        -> vk::Result, next => {
        let result = next(gpu, surface, allowed);
        if IS_MINIMISED.load(Relaxed) != 0 {
            (allowed.current_extent, allowed.min_image_extent, allowed.max_image_extent) = Default::default();
        }
        result
    }
    b"vkCreateSwapchainKHR"(device: Passed, info: &vk::SwapchainCreateInfoKHR, callbacks: Passed, swapchain: Passed)
        -> vk::Result, next => {
        SWAPCHAINS_MADE.fetch_add(1, Relaxed);
        PRESENT_MODE.store(info.present_mode.as_raw(), Relaxed);
        COMPOSITE_ALPHA.store(info.composite_alpha.as_raw() as i32, Relaxed);
        FRAMES_QUEUED.store(0, Relaxed);
        failure(CREATE_RESULT.load(Relaxed)).unwrap_or_else(|| next(device, info, callbacks, swapchain))
    }
    b"vkGetSwapchainImagesKHR"(device: Passed, swapchain: u64, count: &mut u32, images: Passed) -> vk::Result, next => {
        let result = next(device, swapchain, count, images);
        IMAGES_LEFT.store(*count as i32, Relaxed);
        result
    }
    b"vkDestroySwapchainKHR"(device: Passed, swapchain: u64, callbacks: Passed), next => {
        if MISSES_EVENT.load(Relaxed) != 0 {
            await_event();
        }
        next(device, swapchain, callbacks)
    }
    b"vkAcquireNextImageKHR"(device: Passed, swapchain: u64, timeout: u64, semaphore: u64, fence: u64, index: Passed)
        -> vk::Result, next => {
        let result = failure(ACQUIRE_RESULT.swap(0, Relaxed))
            .or_else(|| (!has_free_image(Duration::from_nanos(timeout))).then_some(vk::Result::TIMEOUT))
            .unwrap_or_else(|| next(device, swapchain, timeout, semaphore, fence, index));
        IMAGES_LEFT.fetch_sub(matches!(result, vk::Result::SUCCESS | vk::Result::SUBOPTIMAL_KHR).into(), Relaxed);
        result
    }
    b"vkQueuePresentKHR"(queue: Passed, info: Passed) -> vk::Result, next => {
        let result = next(queue, info);
        IMAGES_LEFT.fetch_add(1, Relaxed);
        FRAMES_PRESENTED.fetch_add(1, Relaxed);
        FRAMES_QUEUED.fetch_add((IS_PACING.load(Relaxed) != 0).into(), Relaxed);
        failure(PRESENT_RESULT.load(Relaxed)).unwrap_or(result)
    }
}
