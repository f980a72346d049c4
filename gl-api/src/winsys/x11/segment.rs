//! Memory shared with the X server (MIT-SHM), through which pixels need not pass the socket.

use std::io::IoSlice;
use std::os::fd::OwnedFd;

use memmap2::MmapMut;
use x11rb::connection::{Connection as _, RequestConnection};
use x11rb::protocol::xproto::{ImageFormat, ImageOrder};
use x11rb::xcb_ffi::XCBConnection;

use super::{extension_request, local_server};
use crate::winsys::present;

const DETACH: u8 = 2;
const PUT_IMAGE: u8 = 3;
const GET_IMAGE: u8 = 4;
const ATTACH_FD: u8 = 6;
pub const PIXEL_BYTES: usize = 4;

/// The server's side goes with the connection that made it, which every method takes.
pub struct Segment {
    opcode: u8,
    id: u32,
    pub memory: MmapMut,
}

/// Whether the server's images of this depth have a little-endian word for each pixel, as ours do.
pub fn has_words(xcb: &XCBConnection, depth: u8) -> bool {
    let setup = xcb.setup();
    setup.image_byte_order == ImageOrder::LSB_FIRST
        && setup.pixmap_formats.iter().any(|format| format.depth == depth && format.bits_per_pixel == 32)
}

impl Segment {
    /// `None` if the server cannot share memory with this process.
    pub fn new(xcb: &XCBConnection, bytes: usize) -> Option<Self> {
        // Sending a file descriptor over TCP would break the connection.
        local_server(xcb)?;
        let opcode = xcb.extension_information("MIT-SHM").ok()??.major_opcode;
        let file = present::shareable_memory(bytes).ok()?;
        // SAFETY: only the server has the file too, and it writes to it only while `get_image` waits.
        let memory = unsafe { MmapMut::map_mut(&file) }.ok()?;
        let segment = Self { opcode, id: xcb.generate_id().ok()?, memory };
        segment.request(xcb, ATTACH_FD, &[segment.id, 0], Some(file.into())).map(|()| segment)
    }

    /// The segment in `slot`, replaced first unless it has room for `bytes`.
    pub fn with_room<'a>(slot: &'a mut Option<Self>, xcb: &XCBConnection, bytes: usize) -> Option<&'a mut Self> {
        if slot.as_ref().is_none_or(|segment| segment.memory.len() < bytes) {
            slot.take().and_then(|old| old.request(xcb, DETACH, &[old.id], None));
            *slot = Self::new(xcb, bytes);
        }
        slot.as_mut()
    }

    /// Draws the memory to the corner of a drawable. Once this returns, it is free for the next image.
    pub fn put_image(&self, xcb: &XCBConnection, [drawable, pen]: [u32; 2], depth: u8, size: [u16; 2]) -> Option<()> {
        let (size, origin) = (bytemuck::cast(size), 0);
        let format = u32::from_ne_bytes([depth, ImageFormat::Z_PIXMAP.into(), 0, 0]);
        self.request(xcb, PUT_IMAGE, &[drawable, pen, size, origin, size, origin, format, self.id, 0], None)
    }

    /// Fills the memory from the corner of a drawable.
    pub fn get_image(&mut self, xcb: &XCBConnection, drawable: u32, size: [u16; 2]) -> Option<()> {
        let (origin, all_planes, format) = (0, u32::MAX, u32::from_ne_bytes([ImageFormat::Z_PIXMAP.into(), 0, 0, 0]));
        let arguments = [drawable, origin, bytemuck::cast(size), all_planes, format, self.id, 0];
        let request = extension_request(self.opcode, GET_IMAGE, &arguments);
        xcb.send_request_with_reply::<u8>(&[IoSlice::new(&request)], Vec::new()).ok()?.reply().ok().map(drop)
    }

    /// Sends a request of the extension, and waits until the server has carried it out.
    fn request(&self, xcb: &XCBConnection, request: u8, arguments: &[u32], file: Option<OwnedFd>) -> Option<()> {
        let request = extension_request(self.opcode, request, arguments);
        xcb.send_request_without_reply(&[IoSlice::new(&request)], Vec::from_iter(file)).ok()?.check().ok()
    }
}
