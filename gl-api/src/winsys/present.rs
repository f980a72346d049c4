//! The two ways to a window system: a swapchain, or frames in memory.

use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;

use vk_backend::{Aspects, Device, Error, Image, Recorder, Rect, Region, Result, Swapchain, Window};

use crate::settings;
use crate::slow::SlowPath;

/// `None` if frames must be read back.
///
/// # Safety
/// As for [`Swapchain::new`].
pub unsafe fn swapchain(device: &Device, window: Window) -> Option<Swapchain> {
    // SAFETY: as the caller promises.
    let made = settings::get().swapchain.then(|| unsafe { Swapchain::new(device, window) })?;
    made.inspect_err(report_no_swapchain).ok()
}

/// Whether a swapchain has failed for good, so that frames must take another way. Says so if it has.
pub fn has_failed<T>(outcome: &Result<T>) -> bool {
    let is_final = |error: &&Error| matches!(error, Error::Unsupported(_) | Error::WindowLost | Error::Driver(_));
    outcome.as_ref().err().filter(is_final).map(report_no_swapchain).is_some()
}

fn report_no_swapchain(error: &Error) {
    SlowPath::PresentByReadback.report();
    log::info!("a window has no swapchain: {error}");
}

pub fn whole(image: &Image) -> Rect {
    let [width, height, _] = image.desc().size;
    Rect::of_size([width, height])
}

/// Waits for an area of a colour buffer, and returns its BGRA pixels with the top row first.
pub fn top_row_first(recorder: &mut Recorder, image: &Image, area: Rect) -> Result<Vec<u8>> {
    let _timer = SlowPath::PresentByReadback.timed();
    let region = Region { level: 0, offset: [area.x as u32, area.y as u32, 0], size: [area.width, area.height, 1] };
    let rows = recorder.read(image, region, Aspects::COLOR)?.chunks_exact(4 * area.width as usize);
    Ok(rows.rev().collect::<Vec<_>>().concat())
}

/// A file of `bytes` in memory, to hand to a display server.
pub fn shareable_memory(bytes: usize) -> io::Result<File> {
    // SAFETY: the name is a C string, and a descriptor that is returned is new and ours.
    let memory = unsafe {
        match libc::memfd_create(c"arbvk".as_ptr(), libc::MFD_CLOEXEC) {
            -1 => return Err(io::Error::last_os_error()),
            descriptor => File::from_raw_fd(descriptor),
        }
    };
    memory.set_len(bytes as u64).map(|()| memory)
}
