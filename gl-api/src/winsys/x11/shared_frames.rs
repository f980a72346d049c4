//! Shows frames through memory shared with the X server (MIT-SHM), from a thread of our own.
//!
//! On a server without DRI3, such as Xvfb or VNC, a GPU has no swapchain, and a software driver's pushes every frame
//! through the socket. This copies it once instead, and the program does not wait for it.

use std::io::IoSlice;
use std::os::fd::OwnedFd;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use memmap2::MmapMut;
use vk_backend::{Aspects, Error, Image, Readback, Recorder, Result};
use x11rb::connection::{Connection as _, RequestConnection};
use x11rb::protocol::xproto::{ConnectionExt, CreateGCAux, ImageFormat, ImageOrder};
use x11rb::xcb_ffi::XCBConnection;

use super::{extension_request, local_server};
use crate::winsys::present;

const DETACH: u8 = 2;
const PUT_IMAGE: u8 = 3;
const ATTACH_FD: u8 = 6;
const PIXEL_BYTES: usize = 4;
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
    opcode: u8,
    window: u32,
    depth: u8,
    graphics_context: u32,
    /// The server's name for the shared memory, and our view of it.
    segment: Option<(u32, MmapMut)>,
}

impl Painter {
    fn new(xcb: &Arc<XCBConnection>, window: u32, depth: u8) -> Option<Self> {
        // Sending a file descriptor over TCP would break the connection.
        local_server(xcb)?;
        let setup = xcb.setup();
        let has_words = setup.pixmap_formats.iter().any(|format| format.depth == depth && format.bits_per_pixel == 32);
        let opcode = xcb.extension_information("MIT-SHM").ok()??.major_opcode;
        let graphics_context =
            xcb.generate_id().ok().filter(|_| has_words && setup.image_byte_order == ImageOrder::LSB_FIRST)?;
        xcb.create_gc(graphics_context, window, &CreateGCAux::new().graphics_exposures(0)).ok()?.ignore_error();
        let mut painter = Self { xcb: xcb.clone(), opcode, window, depth, graphics_context, segment: None };
        // Only trying tells whether the server takes a file descriptor.
        painter.attach(PIXEL_BYTES).map(|()| painter)
    }

    fn show(&mut self, (readback, [width, height]): Frame) -> Result<()> {
        let (pixels, row_bytes) = (readback.wait()?, usize::from(width) * PIXEL_BYTES);
        if self.segment.as_ref().is_none_or(|(_, memory)| memory.len() != pixels.len()) {
            self.attach(pixels.len());
        }
        let (segment, memory) = self.segment.as_mut().ok_or(Error::OutOfMemory)?;
        for (row, source) in memory.chunks_exact_mut(row_bytes).zip(pixels.chunks_exact(row_bytes).rev()) {
            row.copy_from_slice(source);
        }
        drop(readback);
        let (size, origin) = (bytemuck::cast([width, height]), 0);
        let format = u32::from_ne_bytes([self.depth, ImageFormat::Z_PIXMAP.into(), 0, 0]);
        let arguments = [self.window, self.graphics_context, size, origin, size, origin, format, *segment, 0];
        // The answer also says that the memory is free for the next frame.
        self.request(PUT_IMAGE, &arguments, None).ok_or(Error::WindowLost)
    }

    /// Replaces the segment by one of `bytes`.
    fn attach(&mut self, bytes: usize) -> Option<()> {
        self.detach();
        let file = present::shareable_memory(bytes).ok()?;
        // SAFETY: only the server has the file too, and it is told to do no more than read it.
        let memory = unsafe { MmapMut::map_mut(&file) }.ok()?;
        let (segment, read_only) = (self.xcb.generate_id().ok()?, u32::from_ne_bytes([1, 0, 0, 0]));
        self.request(ATTACH_FD, &[segment, read_only], Some(file.into()))?;
        self.segment = Some((segment, memory));
        Some(())
    }

    fn detach(&mut self) {
        if let Some((segment, _)) = self.segment.take() {
            self.request(DETACH, &[segment], None);
        }
    }

    /// Sends a request of the extension, and waits until the server has carried it out.
    fn request(&self, request: u8, arguments: &[u32], file: Option<OwnedFd>) -> Option<()> {
        let request = extension_request(self.opcode, request, arguments);
        let sent = self.xcb.send_request_without_reply(&[IoSlice::new(&request)], Vec::from_iter(file));
        sent.ok()?.check().ok()
    }
}
