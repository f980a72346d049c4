//! GLX_SGI_video_sync: counting the display's refreshes, and waiting for them.

use std::ffi::c_uint;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::display::GlxDisplay;
use crate::boundary::Out;
use crate::winsys::enums::*;
use crate::winsys::{contexts, x11};

/// The time between refreshes where there is no window, or the server cannot count them.
const ASSUMED_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub fn get_video_sync(count: Out<c_uint>) -> i32 {
    count_at(0, 0, count)
}

pub fn wait_video_sync(divisor: i32, remainder: i32, count: Out<c_uint>) -> i32 {
    // No count leaves a remainder as large as its divisor, so drivers reduce it.
    if divisor <= 0 || remainder < 0 {
        GLX_BAD_VALUE
    } else {
        count_at(divisor as u64, (remainder % divisor) as u64, count)
    }
}

/// Stores the next count that leaves `remainder`, once it has come. A divisor of 0 means the present one.
fn count_at(divisor: u64, remainder: u64, count: Out<c_uint>) -> i32 {
    let Some(display) = GlxDisplay::current() else { return GLX_BAD_CONTEXT };
    let window = contexts::current_drawable().and_then(|drawable| display.window_of(&drawable));
    let counted = window.and_then(|window| x11::await_refresh(&display.connection, window as u32, divisor, remainder));
    count.set(counted.unwrap_or_else(|| by_the_clock(divisor, remainder)) as c_uint);
    0
}

fn by_the_clock(divisor: u64, remainder: u64) -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let now = START.elapsed().div_duration_f64(ASSUMED_PERIOD) as u64;
    if divisor == 0 {
        return now;
    }
    let next = now + 1 + (remainder + divisor - (now + 1) % divisor) % divisor;
    std::thread::sleep(ASSUMED_PERIOD.mul_f64(next as f64).saturating_sub(START.elapsed()));
    next
}
