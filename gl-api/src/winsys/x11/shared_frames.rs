//! Shows frames through memory shared with the X server (MIT-SHM), from a thread of our own.
//!
//! On a server without DRI3, such as Xvfb or VNC, a GPU has no swapchain, and a software driver's pushes every frame
//! through the socket. This copies it once instead, and the program does not wait for it.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use vk_backend::{Aspects, Error, Image, Readback, Recorder, Result};
use x11rb::connection::Connection as _;
use x11rb::protocol::xproto::{ConnectionExt, CreateGCAux};
use x11rb::xcb_ffi::XCBConnection;

use super::segment::{self, PIXEL_BYTES, Segment};

/// Frames that may be on their way while the program draws the next.
const MAX_PENDING: usize = 2;

type Frame = (Readback, [u16; 2]);

/// Dropping it waits for its pending frames.
pub struct SharedFrames {
    /// `None` only while dropping.
    sender: Option<(mpsc::Sender<Frame>, JoinHandle<()>)>,
    outcomes: mpsc::Receiver<Result<()>>,
    pending: usize,
}

impl SharedFrames {
    /// `window` has the pixel layout of our images. `None` if the server cannot share memory with this process.
    pub fn new(xcb: &Arc<XCBConnection>, window: u32, depth: u8) -> Option<Self> {
        let mut painter = Painter::new(xcb, window, depth)?;
        let ((sender, frames), (report, outcomes)) = (mpsc::channel::<Frame>(), mpsc::channel());
        let paint = move || frames.into_iter().for_each(|frame| drop(report.send(painter.show(frame))));
        let thread = vk_backend::host::spawn("arbvk-frames", paint).ok()?;
        Some(Self { sender: Some((sender, thread)), outcomes, pending: 0 })
    }

    /// A failure may be reported by a later call.
    pub fn show(&mut self, recorder: &mut Recorder, image: &Image) -> Result<()> {
        let [width, height, _] = image.desc().size;
        let frame = (recorder.read_later(image, image.region(0), Aspects::COLOR)?, [width as u16, height as u16]);
        self.sender.as_ref().and_then(|(sender, _)| sender.send(frame).ok()).ok_or(Error::WindowLost)?;
        self.pending += 1;
        self.wait_until_pending(MAX_PENDING)
    }

    /// Waits until the server has drawn every frame so far.
    pub fn wait_shown(&mut self) -> Result<()> {
        self.wait_until_pending(0)
    }

    fn wait_until_pending(&mut self, most: usize) -> Result<()> {
        while self.pending > most {
            self.pending -= 1;
            self.outcomes.recv().unwrap_or(Err(Error::WindowLost))?;
        }
        Ok(())
    }
}

impl Drop for SharedFrames {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.sender.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

/// The thread's side. What it makes in the server goes with the connection.
struct Painter {
    xcb: Arc<XCBConnection>,
    window: u32,
    depth: u8,
    graphics_context: u32,
    segment: Option<Segment>,
}

impl Painter {
    fn new(xcb: &Arc<XCBConnection>, window: u32, depth: u8) -> Option<Self> {
        // Only trying tells whether the server takes a file descriptor.
        let segment = segment::has_words(xcb, depth).then(|| Segment::new(xcb, PIXEL_BYTES))??;
        let graphics_context = xcb.generate_id().ok()?;
        xcb.create_gc(graphics_context, window, &CreateGCAux::new().graphics_exposures(0)).ok()?.ignore_error();
        Some(Self { xcb: xcb.clone(), window, depth, graphics_context, segment: Some(segment) })
    }

    fn show(&mut self, (readback, size): Frame) -> Result<()> {
        let (pixels, row_bytes) = (readback.wait()?, usize::from(size[0]) * PIXEL_BYTES);
        let segment = Segment::with_room(&mut self.segment, &self.xcb, pixels.len()).ok_or(Error::OutOfMemory)?;
        for (row, source) in segment.memory.chunks_exact_mut(row_bytes).zip(pixels.chunks_exact(row_bytes).rev()) {
            row.copy_from_slice(source);
        }
        drop(readback);
        segment.put_image(&self.xcb, [self.window, self.graphics_context], self.depth, size).ok_or(Error::WindowLost)
    }
}
