//! Hears of a window's new size, and of the display's refreshes, from the Present extension.
//!
//! The program's own events are not ours to read. The extension sends its own, which XCB keeps in a private queue. That
//! of a resize comes just ahead of the program's, so a program that knows of a resize never knows more than we do.

use std::ffi::{c_char, c_int, c_void};
use std::io::IoSlice;
use std::os::fd::AsRawFd;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use libloading::Library;
use x11rb::connection::{Connection as _, RequestConnection};

use super::{Connection, extension_request};

/// `xcb_extension_t`, whose number XCB fills in.
#[repr(C)]
struct Extension {
    name: *const c_char,
    number: AtomicI32,
}

// SAFETY: the name is a constant.
unsafe impl Sync for Extension {}

static PRESENT: Extension = Extension { name: c"Present".as_ptr(), number: AtomicI32::new(0) };
const NOTIFY_MSC: u8 = 2;
const SELECT_INPUT: u8 = 3;
const CONFIGURE_NOTIFY_MASK: u32 = 1;
const COMPLETE_NOTIFY_MASK: u32 = 2;
/// The `kind` of a completion that answers `NOTIFY_MSC`.
const KIND_NOTIFY_MSC: u8 = 1;

/// The start of `xcb_present_configure_notify_event_t`.
#[derive(Clone, Copy)]
#[repr(C)]
struct ConfigureNotify {
    header: [u32; 6],
    size: [u16; 2],
}

/// `xcb_present_complete_notify_event_t`.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct CompleteNotify {
    header: [u8; 10],
    kind: u8,
    mode_event_and_window: [u8; 9],
    serial: u32,
    time_and_sequence: [u32; 3],
    refreshes: u64,
}

/// The functions for special event queues, which x11rb does not wrap.
struct Xcb {
    register: unsafe extern "C" fn(*mut c_void, &Extension, u32, &AtomicU32) -> Option<NonNull<c_void>>,
    poll: unsafe extern "C" fn(*mut c_void, NonNull<c_void>) -> Option<NonNull<c_void>>,
    unregister: unsafe extern "C" fn(*mut c_void, NonNull<c_void>) -> c_int,
}

// SAFETY: libxcb is already loaded and stays so, and the types are those of xcb.h.
static XCB: LazyLock<Option<Xcb>> = LazyLock::new(|| unsafe {
    let library = Box::leak(Box::new(Library::new("libxcb.so.1").ok()?));
    Some(Xcb {
        register: *library.get(b"xcb_register_for_special_xge").ok()?,
        poll: *library.get(b"xcb_poll_for_special_event").ok()?,
        unregister: *library.get(b"xcb_unregister_for_special_event").ok()?,
    })
});

pub struct Resizes(Events);

impl Resizes {
    /// `None` if the server or XCB is too old.
    pub fn watch(connection: &Arc<Connection>, window: u32) -> Option<Self> {
        Events::watch(connection, window, CONFIGURE_NOTIFY_MASK).map(Self)
    }

    /// The newest size, if there is news. With `read`, it looks at the socket too, without blocking.
    pub fn latest(&mut self, read: bool) -> Option<[u32; 2]> {
        if !read && self.0.arrived.load(Ordering::Relaxed) == self.0.taken {
            return None;
        }
        // SAFETY: only these events were selected.
        std::iter::from_fn(|| unsafe { self.0.poll::<ConfigureNotify>() }).last().map(|event| event.size.map(u32::from))
    }
}

/// Waits until the count of refreshes on a window's display leaves `remainder` when divided by `divisor`, and returns
/// it. With a divisor of 0 it does not wait. `None` if the server cannot tell, or the window goes.
pub fn await_refresh(connection: &Arc<Connection>, window: u32, divisor: u64, remainder: u64) -> Option<u64> {
    /// Another of the program's threads may read the event from the socket, so the queue is looked at this often.
    const POLL_MILLISECONDS: c_int = 2;
    const POLLS_BETWEEN_CHECKS: u32 = 50;
    let mut events = Events::watch(connection, window, COMPLETE_NOTIFY_MASK)?;
    let (serial, counts) = (events.event_id, bytemuck::cast::<_, [u32; 6]>([0, divisor, remainder]));
    events.request(NOTIFY_MSC, &[&[window, serial, 0][..], &counts].concat())?;
    let mut socket = libc::pollfd { fd: connection.xcb().as_raw_fd(), events: libc::POLLIN, revents: 0 };
    while connection.exists(window) {
        for _ in 0..POLLS_BETWEEN_CHECKS {
            // SAFETY: only these events were selected.
            match unsafe { events.poll::<CompleteNotify>() } {
                Some(event) if (event.kind, event.serial) == (KIND_NOTIFY_MSC, serial) => return Some(event.refreshes),
                Some(_) => {}
                // SAFETY: the one descriptor is a local.
                None => _ = unsafe { libc::poll(&mut socket, 1, POLL_MILLISECONDS) },
            }
        }
    }
    None
}

/// A private queue for some of a window's events.
struct Events {
    connection: Arc<Connection>,
    xcb: &'static Xcb,
    opcode: u8,
    window: u32,
    event_id: u32,
    queue: NonNull<c_void>,
    /// XCB counts here the events that it puts in the queue.
    arrived: Arc<AtomicU32>,
    taken: u32,
}

// SAFETY: XCB locks the queue.
unsafe impl Send for Events {}

impl Events {
    fn watch(connection: &Arc<Connection>, window: u32, mask: u32) -> Option<Self> {
        let (xcb, server) = (XCB.as_ref()?, connection.xcb());
        let opcode = server.extension_information("Present").ok()??.major_opcode;
        let (event_id, arrived) = (server.generate_id().ok()?, Arc::new(AtomicU32::new(0)));
        // SAFETY: the connection is open, and the counter lives until the queue is unregistered.
        let queue = unsafe { (xcb.register)(server.get_raw_xcb_connection(), &PRESENT, event_id, &arrived) }?;
        let events = Self { connection: connection.clone(), xcb, opcode, window, event_id, queue, arrived, taken: 0 };
        events.select(mask).map(|()| events)
    }

    /// The next event, which it looks for in the socket too, without blocking.
    ///
    /// # Safety
    /// Every event that was selected starts with a `T`.
    unsafe fn poll<T: Copy>(&mut self) -> Option<T> {
        // SAFETY: the connection is open, the caller vouches for the type, and the event is ours to free.
        unsafe {
            let event = (self.xcb.poll)(self.connection.xcb().get_raw_xcb_connection(), self.queue)?;
            let copy = event.cast::<T>().read();
            libc::free(event.as_ptr());
            self.taken = self.taken.wrapping_add(1);
            Some(copy)
        }
    }

    fn select(&self, mask: u32) -> Option<()> {
        self.request(SELECT_INPUT, &[self.event_id, self.window, mask])
    }

    /// Sends a request of the extension, and waits for the server to accept it.
    fn request(&self, request: u8, arguments: &[u32]) -> Option<()> {
        let request = extension_request(self.opcode, request, arguments);
        self.connection.xcb().send_request_without_reply(&[IoSlice::new(&request)], Vec::new()).ok()?.check().ok()
    }
}

impl Drop for Events {
    fn drop(&mut self) {
        // Waiting here keeps a late event out of the program's queue.
        self.select(0);
        // SAFETY: the connection is open, and the queue is not used again.
        unsafe { (self.xcb.unregister)(self.connection.xcb().get_raw_xcb_connection(), self.queue) };
    }
}
