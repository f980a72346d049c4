//! What the user's settings do to finished frames: counting them, the screenshot, the frame limit, gamma and the HUD.
//! Calls only the vocabulary and `vk_backend`.

mod hud;
mod pace;
mod panel;
mod retouch;
mod screenshot;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub use hud::add_work;
pub use pace::Pace;
pub use panel::Work;
use profiles::outcome::Event;
pub use retouch::Retouch;
use vk_backend::{Image, Recorder};

use crate::{exit, settings};

static SHOWN: AtomicU64 = AtomicU64::new(0);

/// How many frames the process has finished, in all its drawables.
pub fn shown() -> u64 {
    SHOWN.load(Relaxed)
}

/// Counts a frame. If it is the last that the user asked for, saves it and ends the process.
pub fn finish(recorder: &mut Recorder, image: &Image) {
    let (settings, number) = (settings::get(), SHOWN.fetch_add(1, Relaxed) + 1);
    if settings.last_frame().map(u64::from) != Some(number) {
        return;
    }
    let saved = settings.screenshot.as_ref().map(|path| {
        screenshot::save(recorder, image, path)
            .inspect_err(|error| log::error!("cannot save {}: {error}", path.display()))
    });
    recorder.device().wait_idle();
    if let Some(Err(_)) = saved { exit::with_status(1) } else { exit::because(Event::FramesDrawn) }
}
