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
use screenshot::Picture;
use vk_backend::{Image, Recorder};

use crate::exit;
use crate::settings::{self, Settings};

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
    let judged = judge(recorder, image);
    recorder.device().wait_idle();
    match judged {
        Ok(event) => exit::because(event),
        Err(error) => {
            log::error!("{error}");
            exit::with_status(1)
        }
    }
}

/// Saves and compares the last frame, as the settings ask.
fn judge(recorder: &mut Recorder, image: &Image) -> Result<Event<'static>, String> {
    let Settings { screenshot, expect, tolerance, .. } = settings::get();
    if screenshot.is_none() && expect.is_none() {
        return Ok(Event::FramesDrawn);
    }
    let picture = Picture::of_frame(recorder, image).map_err(|error| format!("cannot read the last frame: {error}"))?;
    // Before saving, since both settings may name one file.
    let compared = expect.as_ref().map(|path| (path, picture.difference(path, tolerance.0)));
    if let Some(path) = screenshot {
        picture.save(path).map_err(|error| format!("cannot save {}: {error}", path.display()))?;
    }
    let Some((path, difference)) = compared else { return Ok(Event::FramesDrawn) };
    match difference.map_err(|error| format!("cannot read {}: {error}", path.display()))? {
        None => Ok(Event::FramesDrawn),
        Some(difference) => {
            log::error!("frame {} differs from {}: {difference}", shown(), path.display());
            Ok(Event::PictureDiffers)
        }
    }
}
