//! A window's own connection to the server, for the threads that show its frames.
//!
//! The program's connection will not do for those: old programs never call `XInitThreads`, and others swap inside
//! `XLockDisplay`. But while the program holds `XGrabServer`, as screen lockers do, the server answers no other
//! connection, and X has no way to ask about that. So a thread tries this one, and we see whether it comes back.

use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use vk_backend::host;
use x11rb::connection::Connection as _;
use x11rb::cookie::VoidCookie;
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::xcb_ffi::XCBConnection;

use super::{Connection, local_server};

/// A server has room for 256 clients, and most of that belongs to the user's other programs.
const MAX_OPEN: usize = 48;
/// The connection counts as held up if the server answers the program's own this often meanwhile.
const ROUNDS: u32 = 8;
/// The time for each of those. It is long, so that a busy machine is not taken for a grab.
const ROUND: Duration = Duration::from_millis(50);
/// The same where a grab is likely, and a mistake costs only one slow frame.
const HASTY_ROUND: Duration = Duration::from_micros(250);
/// How long a driver may take to let go of the connection.
const CLOSING_TIME: Duration = Duration::from_millis(100);

static OPEN: AtomicUsize = AtomicUsize::new(0);

/// The connection, with a resource of its own by which the server can be told to close it.
type Opened = Option<(Arc<XCBConnection>, u32)>;
type Job = Box<dyn FnOnce(&Opened) + Send>;

pub struct SideConnection {
    opened: Arc<OnceLock<Opened>>,
    jobs: mpsc::Sender<Job>,
    /// Closes when the server has answered the last question.
    unanswered: Option<mpsc::Receiver<()>>,
}

impl SideConnection {
    /// Starts to connect, which takes until the end of any grab.
    pub fn open(main: &Connection) -> Option<Self> {
        let (opened, (jobs, queue)) = (Arc::new(OnceLock::new()), mpsc::channel::<Job>());
        let (slot, name, server) = (opened.clone(), main.name.clone(), server_name(main.xcb()));
        let has_room = OPEN.fetch_add(1, Relaxed) < MAX_OPEN;
        let side = Self { opened, jobs, unanswered: None };
        let connect = move || {
            let (xcb, screen) = XCBConnection::connect(name.as_deref()).ok()?;
            // XCB does not tell a connection's name, so `DISPLAY` was tried, and may be another server.
            let mark = xcb
                .generate_id()
                .ok()
                .filter(|_| name.is_some() || (server.is_some() && server_name(&xcb) == server))?;
            xcb.create_gc(mark, xcb.setup().roots[screen].root, &Default::default()).ok()?.check().ok()?;
            Some((Arc::new(xcb), mark))
        };
        let serve = move || {
            let opened = slot.get_or_init(connect);
            queue.into_iter().for_each(|job| job(opened));
        };
        (has_room && host::spawn("arbvk-x11", serve).is_ok()).then_some(side)
    }

    /// `None` if it could not be opened, or has not been yet.
    pub fn xcb(&self) -> Option<&Arc<XCBConnection>> {
        self.opened.get()?.as_ref().map(|(xcb, _)| xcb)
    }

    /// Whether the server has carried out this connection's requests so far. It must have had those of `main`.
    pub fn is_served(&mut self, main: &Connection, is_hasty: bool) -> bool {
        // An old question's answer may be from between two grabs.
        (self.unanswered.is_none() || self.await_answer(main, HASTY_ROUND)) && {
            let (answer, unanswered) = mpsc::channel();
            self.unanswered = Some(unanswered);
            self.run(move |xcb| drop((xcb.get_input_focus().map(|cookie| cookie.reply()), answer)));
            self.await_answer(main, if is_hasty { HASTY_ROUND } else { ROUND })
        }
    }

    fn await_answer(&mut self, main: &Connection, round: Duration) -> bool {
        for _ in 0..ROUNDS {
            self.unanswered.take_if(|answer| answer.recv_timeout(round) != Err(RecvTimeoutError::Timeout));
            if self.unanswered.is_none() {
                return true;
            }
            // Another client's grab holds this up too, and ends by itself.
            main.sync();
        }
        false
    }

    /// Has the server drop a connection that is held up, with the frames in it, which would otherwise be drawn over newer
    /// ones after the grab. Whatever waits for the connection then fails.
    pub fn sever(&self, main: &Connection) {
        if let Some(Some((xcb, mark))) = self.opened.get() {
            let _ = main.xcb().kill_client(*mark).map(VoidCookie::check);
            shut_down(xcb);
        }
    }

    /// Runs `close`, and shuts the connection down if that waits on it for long.
    pub fn close_after(self, close: impl FnOnce()) {
        let (_closing, closed) = mpsc::channel::<()>();
        self.run(move |xcb| {
            if closed.recv_timeout(CLOSING_TIME) == Err(RecvTimeoutError::Timeout) {
                shut_down(xcb);
            }
        });
        close();
    }

    fn run(&self, job: impl FnOnce(&XCBConnection) + Send + 'static) {
        let _ = self.jobs.send(Box::new(|opened| opened.as_ref().map_or((), |(xcb, _)| job(xcb))));
    }
}

impl Drop for SideConnection {
    fn drop(&mut self) {
        OPEN.fetch_sub(1, Relaxed);
    }
}

fn server_name(xcb: &XCBConnection) -> Option<Vec<u8>> {
    let address = local_server(xcb)?;
    address.as_abstract_name().or(address.as_pathname().map(|path| path.as_os_str().as_bytes())).map(<[u8]>::to_vec)
}

fn shut_down(xcb: &XCBConnection) {
    // SAFETY: the descriptor is the connection's, and stays open.
    unsafe { libc::shutdown(xcb.as_raw_fd(), libc::SHUT_RDWR) };
}
