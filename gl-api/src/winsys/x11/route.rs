//! The ways to a window that go through a connection of its own, and the choice between them.

use std::io::IoSlice;
use std::ptr::NonNull;
use std::sync::Arc;

use vk_backend::{Device, Image, Quirks, Recorder, Result, Swapchain, Window};
use x11rb::connection::RequestConnection;
use x11rb::xcb_ffi::XCBConnection;

use super::extension_request;
use super::shared_frames::SharedFrames;
use crate::objects::Side;
use crate::settings;
use crate::winsys::present;

const QUERY_VERSION: u8 = 0;

pub enum Route {
    Swapchain {
        swapchain: Swapchain,
        /// The driver waits for the server while it holds the queue, so no frame may be left to meet a grab.
        is_synchronous: bool,
        /// After the swapchain, which it must outlive.
        _connection: Arc<XCBConnection>,
    },
    Shared(SharedFrames),
}

/// What a route may be.
#[derive(Clone, Copy)]
pub struct Choices {
    pub swapchain: bool,
    /// The window's depth, if its pixels are laid out as our images' are.
    pub shared_depth: Option<u8>,
}

impl Route {
    /// `None` if frames must go through the program's connection.
    pub fn choose(device: &Device, xcb: &Arc<XCBConnection>, window: u32, choices: Choices) -> Option<Self> {
        let uses_socket = device.capabilities().has_quirk(Quirks::PRESENTS_BY_HAND) && !shares_pixmaps(xcb);
        let swapchain = || {
            let connection = NonNull::new(xcb.get_raw_xcb_connection()).filter(|_| choices.swapchain)?;
            greet_xfixes(xcb);
            // SAFETY: any thread may use that connection, and the route keeps it open.
            let swapchain = unsafe { present::swapchain(device, Window::Xcb { connection, window }) }?;
            Some(Self::Swapchain { swapchain, is_synchronous: uses_socket, _connection: xcb.clone() })
        };
        let shared = || {
            let depth = choices.shared_depth.filter(|_| settings::get().shared_frames)?;
            SharedFrames::new(xcb, window, depth).map(Self::Shared)
        };
        if uses_socket { shared().or_else(swapchain) } else { swapchain().or_else(shared) }
    }

    pub fn show(&mut self, recorder: &mut Recorder, image: &Image, side: Side, interval: i32) -> Result<()> {
        match self {
            Self::Shared(frames) => frames.show(recorder, image),
            Self::Swapchain { swapchain, is_synchronous, .. } => {
                swapchain.set_interval(interval);
                match side {
                    _ if *is_synchronous => swapchain.present_at_once(recorder, image),
                    Side::Back => swapchain.present(recorder, image),
                    Side::Front => swapchain.present_unpaced(recorder, image),
                }
            }
        }
    }

    /// Waits until no frame is queued on this side of the connection.
    pub fn wait_shown(&mut self) -> Result<()> {
        match self {
            Self::Shared(frames) => frames.wait_shown(),
            Self::Swapchain { swapchain, .. } => swapchain.wait_shown(),
        }
    }

    /// Waits for our own threads, but not for the display.
    pub fn wait_sent(&mut self) -> Result<()> {
        match self {
            Self::Shared(frames) => frames.wait_shown(),
            Self::Swapchain { swapchain, .. } => swapchain.wait_presented(),
        }
    }
}

/// Whether a software driver's swapchain can share memory with the server, and keep pace with the display.
fn shares_pixmaps(xcb: &XCBConnection) -> bool {
    let opcode = |name| xcb.extension_information(name).ok().flatten().map(|found| found.major_opcode);
    let has_shared_pixmaps = || {
        let request = extension_request(opcode("MIT-SHM")?, QUERY_VERSION, &[]);
        let reply = xcb.send_request_with_reply::<(u8, bool)>(&[IoSlice::new(&request)], Vec::new()).ok()?.reply();
        reply.ok().map(|(_, has_them)| has_them)
    };
    opcode("DRI3").is_some() && has_shared_pixmaps() == Some(true)
}

/// Mesa's Vulkan drivers remember a connection by its address. When a new one reuses that of a closed one, they use XFIXES
/// without greeting it, which the server refuses.
fn greet_xfixes(xcb: &XCBConnection) -> Option<()> {
    let request = extension_request(xcb.extension_information("XFIXES").ok()??.major_opcode, QUERY_VERSION, &[6, 0]);
    xcb.send_request_with_reply::<u8>(&[IoSlice::new(&request)], Vec::new()).ok().map(drop)
}
