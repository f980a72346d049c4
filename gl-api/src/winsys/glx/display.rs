//! What GLX keeps for each open display, and how it reports errors.

use std::collections::BTreeMap;
use std::ffi::c_ulong;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xproto;

use super::fb_config::{self, Config};
use super::texture::PixmapTexture;
use crate::fork::PerProcess;
use crate::objects::Drawable;
use crate::winsys::x11::Connection;
use crate::winsys::x11::xlib::Display;
use crate::winsys::{calls, contexts};

pub type Xid = c_ulong;

pub struct GlxDisplay {
    pub xlib: Display,
    pub connection: Arc<Connection>,
    pub surfaces: PerProcess<Mutex<BTreeMap<Xid, Surface>>>,
    /// Whether the program has bound one pixmap to a texture twice.
    pub binds_again: AtomicBool,
    /// Each screen's configs, once asked for.
    configs: Mutex<BTreeMap<usize, &'static [Config]>>,
    /// Where there are too few visuals to go round, the config that the program last picked each one for.
    picked: Mutex<BTreeMap<u32, &'static Config>>,
}

/// A GLX drawable.
#[derive(Clone)]
pub struct Surface {
    pub drawable: Arc<Drawable>,
    pub config: &'static Config,
    pub kind: SurfaceKind,
    pub event_mask: c_ulong,
    /// For a pixmap that can be bound to a texture.
    pub texture: Option<Arc<PixmapTexture>>,
}

impl Surface {
    pub fn new(drawable: Arc<Drawable>, config: &'static Config, kind: SurfaceKind) -> Self {
        Self { drawable, config, kind, event_mask: 0, texture: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SurfaceKind {
    /// An X window, used as it is.
    Window,
    /// Made by `glXCreateWindow` for this X window.
    GlxWindow(Xid),
    Pixmap,
    Pbuffer {
        largest: bool,
    },
}

static DISPLAYS: Mutex<BTreeMap<usize, Arc<GlxDisplay>>> = Mutex::new(BTreeMap::new());

impl GlxDisplay {
    /// `None` once the user has been told what is missing.
    pub fn of(xlib: Display) -> Option<Arc<Self>> {
        let mut displays = DISPLAYS.lock();
        if let Some(display) = displays.get(&xlib.address()) {
            return Some(display.clone());
        }
        let connection = Connection::of_xlib(xlib)?;
        xlib.on_close(closing);
        let (surfaces, binds_again, configs, picked) = Default::default();
        let display = Arc::new(Self { xlib, connection, surfaces, binds_again, configs, picked });
        displays.insert(xlib.address(), display.clone());
        Some(display)
    }

    /// The display on which this thread's context was made.
    pub fn current() -> Option<Arc<Self>> {
        DISPLAYS.lock().get(&contexts::current_context()?.origin.display).cloned()
    }

    /// The configs for a program that has not asked for colour indices. GLX does not allow those on DirectColor, so
    /// programs take every such config for RGBA.
    pub fn configs(&self, screen: i32) -> &'static [Config] {
        let all = self.all_configs(screen);
        &all[..all.partition_point(|it| !it.format.is_indexed || it.visual.class != xproto::VisualClass::DIRECT_COLOR)]
    }

    pub fn all_configs(&self, screen: i32) -> &'static [Config] {
        let screen = screen as usize;
        self.configs.lock().entry(screen).or_insert_with(|| fb_config::of_screen(&self.connection, screen))
    }

    /// The config that a visual stands for, if it supports GL.
    pub fn config_of_visual(&self, screen: i32, visual: Xid) -> Option<&'static Config> {
        let picked = self.picked.lock().get(&(visual as u32)).copied();
        picked.or_else(|| self.configs(screen).iter().find(|config| Xid::from(config.visual.id) == visual))
    }

    /// Makes `config` what its visual stands for.
    pub fn pick(&self, config: &'static Config) {
        self.picked.lock().insert(config.visual.id, config);
    }

    /// The X window that `drawable` is shown in.
    pub fn window_of(&self, drawable: &Arc<Drawable>) -> Option<Xid> {
        let shows_it =
            |surface: &Surface| surface.kind == SurfaceKind::Window && Arc::ptr_eq(&surface.drawable, drawable);
        self.surfaces.lock().iter().find(|(_, surface)| shows_it(surface)).map(|(&id, _)| id)
    }

    /// Frees the drawables of windows that the program has destroyed, which destroys their GLX windows too.
    pub fn forget_destroyed_windows(&self) {
        self.connection.detach_destroyed_windows();
        let mut surfaces = self.surfaces.lock();
        let names = |drawable| surfaces.values().filter(|surface| Arc::ptr_eq(&surface.drawable, drawable)).count();
        let dead: Vec<_> = (surfaces.iter())
            .filter(|(_, Surface { drawable, kind, .. })| {
                // One that is current has more references than names. Its program may go on swapping it.
                let is_window = matches!(kind, SurfaceKind::Window | SurfaceKind::GlxWindow(_));
                is_window && drawable.is_detached() && Arc::strong_count(drawable) == names(drawable)
            })
            .map(|(&id, _)| id)
            .collect();
        dead.iter().for_each(|id| drop(surfaces.remove(id)));
    }
}

fn closing(xlib: Display) {
    // libglvnd drops this thread's context without telling its vendor.
    if contexts::current_context().is_some_and(|context| context.origin.display == xlib.address()) {
        contexts::release();
    }
    contexts::destroy_all_on(xlib.address());
    let display = DISPLAYS.lock().remove(&xlib.address());
    drop(display);
}

pub enum Error {
    Value(i32),
    Window(Xid),
    Pixmap(Xid),
    Font(Xid),
    Match,
    Access,
    Alloc,
    GlxContext,
    GlxDrawable(Xid),
    GlxPixmap(Xid),
    GlxConfig,
    GlxPbuffer(Xid),
    GlxWindow(Xid),
    GlxProfile,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

/// The protocol request that an error names.
#[derive(Clone, Copy)]
pub enum Request {
    CreateContext = 3,
    MakeCurrent = 5,
    CopyContext = 10,
    SwapBuffers = 11,
    UseXFont = 12,
    CreateGlxPixmap = 13,
    VendorPrivate = 16,
    CreatePixmap = 22,
    DestroyPixmap = 23,
    CreateNewContext = 24,
    QueryContext = 25,
    CreatePbuffer = 27,
    DestroyPbuffer = 28,
    GetDrawableAttributes = 29,
    ChangeDrawableAttributes = 30,
    CreateWindow = 31,
    DestroyWindow = 32,
    CreateContextAttribs = 34,
}

/// Runs `body`. If it fails, the program's X error handler hears of it and the result is zero.
pub fn serve<T: Default>(xlib: Display, request: Request, body: impl FnOnce(&GlxDisplay) -> Result<T>) -> T {
    let Some(display) = GlxDisplay::of(xlib) else { return T::default() };
    body(&display).unwrap_or_else(|error| {
        let glx = display.connection.xcb().extension_information("GLX").ok().flatten();
        let (opcode, first_error) =
            glx.map_or((0, xproto::IMPLEMENTATION_ERROR), |glx| (glx.major_opcode, glx.first_error));
        let (code, resource) = match error {
            Error::Value(value) => (xproto::VALUE_ERROR, value as Xid),
            Error::Window(id) => (xproto::WINDOW_ERROR, id),
            Error::Pixmap(id) => (xproto::PIXMAP_ERROR, id),
            Error::Font(id) => (xproto::FONT_ERROR, id),
            Error::Match => (xproto::MATCH_ERROR, 0),
            Error::Access => (xproto::ACCESS_ERROR, 0),
            Error::Alloc => (xproto::ALLOC_ERROR, 0),
            Error::GlxContext => (first_error, 0),
            Error::GlxDrawable(id) => (first_error + 2, id),
            Error::GlxPixmap(id) => (first_error + 3, id),
            Error::GlxConfig => (first_error + 9, 0),
            Error::GlxPbuffer(id) => (first_error + 10, id),
            Error::GlxWindow(id) => (first_error + 12, id),
            Error::GlxProfile => (first_error + 13, 0),
        };
        calls::afterwards(move || xlib.raise_error([code, opcode, request as u8], resource));
        T::default()
    })
}
