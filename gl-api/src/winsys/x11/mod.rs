//! X11, for GLX and EGL alike. Requests go over the program's own connection, through XCB; only frames take a
//! connection of the window's own, which `side` explains.
//!
//! No X library is linked, since old programs bring their own: each is loaded when first needed.

mod colormap;
mod drawable;
mod events;
mod route;
mod segment;
mod shared_frames;
mod side;
mod transfer;
pub mod xlib;

use std::collections::BTreeMap;
use std::ffi::{CString, c_void};
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::net::{SocketAddr, UnixStream};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Weak};

pub use drawable::{Kind, XDrawable};
pub use events::await_refresh;
use parking_lot::Mutex;
pub use transfer::Transfer;
use x11rb::connection::Connection as _;
use x11rb::protocol::xproto::{ConnectionExt, Depth, VisualClass, Visualtype};
use x11rb::xcb_ffi::XCBConnection;

use crate::fork::PerProcess;
use crate::objects::{Drawable, PixelFormat};
use xlib::Display;

pub struct Connection {
    /// Dangles once Xlib has closed its display. By then no drawable has it, and GLX and EGL ask [`Self::is_open`].
    xcb: XCBConnection,
    pub default_screen: usize,
    /// The display's name, if Xlib owns `xcb`.
    name: Option<CString>,
    /// How many of the requests so far were our own routine questions.
    questions: AtomicU64,
    is_closed: AtomicBool,
    drawables: PerProcess<Mutex<Vec<Watched>>>,
    /// Where the server puts the pixels that we fetch.
    segment: PerProcess<Mutex<Option<segment::Segment>>>,
}

/// A drawable, with its X window or pixmap.
type Watched = (Weak<Drawable>, u32, Kind);

static XLIB_CONNECTIONS: Mutex<BTreeMap<usize, Arc<Connection>>> = Mutex::new(BTreeMap::new());

/// A visual that frames can be shown on.
#[derive(Clone, Copy, PartialEq)]
pub struct Visual {
    pub id: u32,
    pub depth: u8,
    pub class: VisualClass,
}

impl Visual {
    /// A compositor blends such a window with what is behind it, so only programs that ask should get one.
    pub fn is_translucent(self) -> bool {
        self.depth == 32
    }
}

impl Connection {
    fn new(xcb: XCBConnection, default_screen: usize) -> Self {
        let (questions, is_closed, drawables, segment) = Default::default();
        Self { xcb, default_screen, name: None, questions, is_closed, drawables, segment }
    }

    /// A connection of our own to `DISPLAY`.
    pub fn open() -> Option<Self> {
        std::env::var_os("DISPLAY")?;
        x11rb::xcb_ffi::load_libxcb().ok()?;
        XCBConnection::connect(None).ok().map(|(xcb, screen)| Self::new(xcb, screen))
    }

    /// # Safety
    /// `connection` is an `xcb_connection_t` that stays open while the result is used.
    pub unsafe fn of_xcb(connection: *mut c_void, default_screen: usize) -> Option<Self> {
        // SAFETY: as the caller promises.
        let xcb = unsafe { XCBConnection::from_raw_xcb_connection(connection, false) }.ok()?;
        Some(Self::new(xcb, default_screen))
    }

    pub fn of_xlib(display: Display) -> Option<Arc<Self>> {
        let mut connections = XLIB_CONNECTIONS.lock();
        if let Some(connection) = connections.get(&display.address()) {
            return Some(connection.clone());
        }
        // SAFETY: the connection lasts until the display closes, and then `xlib_closing` ends its use.
        let connection = unsafe { Self::of_xcb(display.xcb_connection()?, display.default_screen()) }?;
        let connection = Arc::new(Self { name: display.name(), ..connection });
        display.on_close(xlib_closing);
        connections.insert(display.address(), connection.clone());
        Some(connection)
    }

    pub fn is_open(&self) -> bool {
        !self.is_closed.load(Relaxed)
    }

    pub fn xcb(&self) -> &XCBConnection {
        &self.xcb
    }

    /// Waits until the server has carried out every request on this connection.
    pub fn sync(&self) {
        self.questions.fetch_add(1, Relaxed);
        let _ = self.xcb.get_input_focus().map(|cookie| cookie.reply());
    }

    /// Sends what Xlib holds back, as programs expect of a swap. Unlike `XFlush`, it runs none of their handlers.
    ///
    /// Returns a count that changes whenever the program has made a request.
    fn flush(&self) -> u64 {
        // Any request makes Xlib hand over. This one has a reply, which nobody waits for, but whose arrival lets XCB
        // forget every earlier request whose errors we ignore.
        let Ok(cookie) = self.xcb.get_input_focus() else { return 0 };
        let requests = cookie.sequence_number();
        cookie.discard_reply_and_errors();
        let _ = self.xcb.flush();
        requests.wrapping_sub(self.questions.fetch_add(1, Relaxed))
    }

    fn size_of(&self, drawable: u32) -> Option<[u32; 2]> {
        self.questions.fetch_add(1, Relaxed);
        let geometry = self.xcb.get_geometry(drawable).ok()?.reply().ok()?;
        Some([geometry.width.into(), geometry.height.into()])
    }

    pub fn exists(&self, drawable: u32) -> bool {
        self.size_of(drawable).is_some()
    }

    /// The screen and visual of a window.
    pub fn visual_of(&self, window: u32) -> Option<(usize, u32)> {
        let visual = self.xcb.get_window_attributes(window).ok()?.reply().ok()?.visual;
        let has_it = |depth: &Depth| depth.visuals.iter().any(|found| found.visual_id == visual);
        Some((self.xcb.setup().roots.iter().position(|screen| screen.allowed_depths.iter().any(has_it))?, visual))
    }

    /// The screen's TrueColor and DirectColor visuals in groups of one depth and class, the default visual's first.
    pub fn visuals(&self, screen: usize) -> Vec<Vec<Visual>> {
        let Some(screen) = self.xcb.setup().roots.get(screen) else { return Vec::new() };
        let mut visuals = Vec::new();
        for group in screen.allowed_depths.iter().filter(|group| group.depth >= 15) {
            let described =
                |visual: &Visualtype| Visual { id: visual.visual_id, depth: group.depth, class: visual.class };
            let is_direct = |it: &&Visualtype| matches!(it.class, VisualClass::TRUE_COLOR | VisualClass::DIRECT_COLOR);
            let direct = group.visuals.iter().filter(is_direct);
            // A server with Mesa 24 or later adds visuals with red and blue swapped, but has one layout for each depth.
            let true_red = direct.clone().next().map(|first| first.red_mask);
            visuals.extend(direct.filter(|visual| Some(visual.red_mask) == true_red).map(described));
        }
        visuals.sort_by_key(|visual| {
            (visual.depth != screen.root_depth, visual.depth, u8::from(visual.class), visual.id != screen.root_visual)
        });
        visuals.chunk_by(|a, b| (a.depth, a.class) == (b.depth, b.class)).map(<[_]>::to_vec).collect()
    }

    /// The screen's visuals of 8 bits whose colours the program chooses.
    pub fn pseudo_color_visuals(&self, screen: usize) -> Vec<Visual> {
        let depths = self.xcb.setup().roots.get(screen).into_iter().flat_map(|screen| &screen.allowed_depths);
        let visuals = depths.filter(|group| group.depth == 8).flat_map(|group| &group.visuals);
        let pseudo = visuals.filter(|visual| visual.class == VisualClass::PSEUDO_COLOR);
        pseudo.map(|visual| Visual { id: visual.visual_id, depth: 8, class: visual.class }).collect()
    }

    /// A drawable shown on the X window or pixmap `id`. `None` if that is not of this `kind`, or cannot show colour.
    pub fn drawable(
        self: &Arc<Self>,
        id: u32,
        kind: Kind,
        format: PixelFormat,
        is_opaque: bool,
    ) -> Option<Arc<Drawable>> {
        let native = self.is_open().then(|| XDrawable::new(self, id, kind))??;
        let native = Some(native).filter(|native| format.is_indexed || !native.takes_indices())?;
        let native = if format.double_buffered { native } else { native.in_line() };
        let native = if format.is_indexed { native.indexed() } else { native };
        let native = if is_opaque { native.opaque() } else { native };
        let drawable = Arc::new(match kind {
            Kind::Window => Drawable::in_window(super::configs::window_format(format), Box::new(native)),
            Kind::Pixmap => Drawable::shown_on(format, Box::new(native)),
        });
        self.drawables.lock().push((Arc::downgrade(&drawable), id, kind));
        Some(drawable)
    }

    /// Lets go of the windows that the program has destroyed, with their threads. X does not tell us, so this asks.
    pub fn detach_destroyed_windows(&self) {
        let mut drawables = self.drawables.lock();
        drawables.retain(|(drawable, ..)| drawable.strong_count() > 0);
        let destroyed = drawables.extract_if(.., |(_, id, kind)| *kind == Kind::Window && !self.exists(*id));
        destroyed.filter_map(|(drawable, ..)| drawable.upgrade()).for_each(|drawable| drawable.detach());
    }
}

/// The socket address of a connection's server, if that is on this machine.
fn local_server(xcb: &XCBConnection) -> Option<SocketAddr> {
    // SAFETY: the descriptor is open, and stays the connection's. Asking a socket of another kind only fails.
    ManuallyDrop::new(unsafe { UnixStream::from_raw_fd(xcb.as_raw_fd()) }).peer_addr().ok()
}

/// Encodes a request, for the extensions whose x11rb modules would be far larger than their use here.
fn extension_request(extension: u8, request: u8, arguments: &[u32]) -> Vec<u8> {
    let words = arguments.len() as u16 + 1;
    [&[extension, request], &words.to_ne_bytes(), bytemuck::cast_slice(arguments)].concat()
}

fn xlib_closing(display: Display) {
    let Some(connection) = XLIB_CONNECTIONS.lock().remove(&display.address()) else { return };
    connection.is_closed.store(true, Relaxed);
    let drawables = std::mem::take(&mut *connection.drawables.lock());
    drawables.iter().filter_map(|(drawable, ..)| drawable.upgrade()).for_each(|drawable| drawable.detach());
}
