//! Keeps pace with the compositor, which says through a frame callback when it wants the next frame.
//!
//! It never says so for a hidden window. A driver's own pacing would then block for good, so ours has a time limit.

use std::io::ErrorKind;
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use wayland_client::backend::WaylandError;
use wayland_client::protocol::wl_callback::{Event, WlCallback};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, QueueHandle};

use super::Outcome;

/// A hidden window goes on at one frame in this time.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Refreshes {
    queue: EventQueue<Callback>,
    callback: Callback,
}

struct Callback {
    is_pending: bool,
}

impl Refreshes {
    pub fn new(connection: &Connection) -> Self {
        Self { queue: connection.new_event_queue(), callback: Callback { is_pending: false } }
    }

    /// Asks to be told when the surface's next commit has been shown.
    pub fn watch(&mut self, surface: &WlSurface) {
        if !std::mem::replace(&mut self.callback.is_pending, true) {
            surface.frame(&self.queue.handle(), ());
        }
    }

    /// Waits until it has been, or the window seems hidden.
    pub fn wait(&mut self) -> Outcome {
        let start = Instant::now();
        loop {
            self.queue.dispatch_pending(&mut self.callback)?;
            let Some(left) = PATIENCE.checked_sub(start.elapsed()).filter(|_| self.callback.is_pending) else {
                return Ok(());
            };
            unless_blocked(self.queue.flush())?;
            let Some(reading) = self.queue.prepare_read() else { continue };
            let mut socket = libc::pollfd { fd: reading.connection_fd().as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: this is one valid entry.
            if unsafe { libc::poll(&mut socket, 1, left.as_millis() as i32 + 1) } > 0 {
                unless_blocked(reading.read().map(drop))?;
            }
        }
    }
}

fn unless_blocked(result: Result<(), WaylandError>) -> Result<(), WaylandError> {
    match result {
        Err(WaylandError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
        other => other,
    }
}

impl Dispatch<WlCallback, ()> for Callback {
    fn event(callback: &mut Self, _: &WlCallback, _: Event, _: &(), _: &Connection, _: &QueueHandle<Self>) {
        callback.is_pending = false;
    }
}
