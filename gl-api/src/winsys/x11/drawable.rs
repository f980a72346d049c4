//! Shows a drawable in an X window or pixmap: by a [`Route`] where it can, else in line with the program's own requests.

use std::sync::Arc;

use vk_backend::{Attachment, Blit, Device, Error, Image, ImageDesc, Recorder, Rect, Result, Swizzle};
use x11rb::protocol::xproto::ConnectionExt;

use super::events::Resizes;
use super::route::{Choices, Route};
use super::side::SideConnection;
use super::transfer::Transfer;
use super::{Connection, colormap};
use crate::objects::{Native, Side};
use crate::winsys::present;

/// Up to this many pixels, sending just those through the socket is quicker than showing a whole frame by a route.
const SMALL_AREA: u32 = 256 * 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Window,
    Pixmap,
}

enum Way {
    /// Many windows are never shown, and a route is slow to make.
    Undecided,
    /// Frames go in line until the server answers this connection.
    Awaiting(SideConnection),
    Routed(Route, SideConnection),
    InLine,
    /// The window was destroyed.
    Nowhere,
}

pub struct XDrawable {
    id: u32,
    kind: Kind,
    size: [u32; 2],
    swap_interval: i32,
    way: Way,
    choices: Choices,
    /// The program's [count of requests](Connection::flush) when the route was last found open.
    open_at: u64,
    has_met_grab: bool,
    /// Whether the server may not have drawn the last frame yet.
    is_frame_on_its_way: bool,
    /// The same for the last part of a frame, which is sent in line.
    is_part_on_its_way: bool,
    /// Whether a compositor would blend the window, and must not.
    hides_alpha: bool,
    /// What is then shown in place of a frame.
    opaque_copy: Option<Image>,
    resizes: Option<Resizes>,
    transfer: Transfer,
    connection: Arc<Connection>,
}

impl XDrawable {
    /// `None` if `id` is not of this `kind`, or cannot show colour.
    pub fn new(connection: &Arc<Connection>, id: u32, kind: Kind) -> Option<Self> {
        let xcb = connection.xcb();
        let visual = connection.visual_of(id).map(|(_, visual)| visual);
        if visual.is_some() != (kind == Kind::Window) {
            return None;
        }
        // Watch before asking, so that no resize falls between the two.
        let resizes = visual.and_then(|_| Resizes::watch(connection, id));
        let geometry = xcb.get_geometry(id).ok()?.reply().ok()?;
        let transfer = Transfer::new(connection, id, geometry.depth, visual)?;
        Some(Self {
            id,
            kind,
            size: [geometry.width.into(), geometry.height.into()],
            swap_interval: 1,
            way: if kind == Kind::Window && geometry.depth >= 24 { Way::Undecided } else { Way::InLine },
            choices: Choices { swapchain: true, shared_depth: transfer.matching_depth() },
            open_at: 0,
            has_met_grab: false,
            is_frame_on_its_way: false,
            is_part_on_its_way: false,
            hides_alpha: false,
            opaque_copy: None,
            resizes,
            transfer,
            connection: connection.clone(),
        })
    }

    /// Sends every frame in line with the program's own requests, as drawing with both GL and X needs.
    pub fn in_line(mut self) -> Self {
        self.way = Way::InLine;
        self
    }

    pub fn takes_indices(&self) -> bool {
        self.transfer.depth == 8
    }

    /// Shows colour indices, which the server's colormap usually turns into colours.
    pub fn indexed(mut self) -> Self {
        self.transfer.applies_colormap = self.kind == Kind::Window && colormap::is_ignored(self.connection.xcb());
        if self.transfer.applies_colormap { self.in_line() } else { self }
    }

    /// Shows every pixel as opaque, even on a translucent visual.
    pub fn opaque(mut self) -> Self {
        self.hides_alpha = self.transfer.depth == 32;
        self
    }

    fn without_alpha(&mut self, recorder: &mut Recorder, frame: &Image) -> Result<Image> {
        let description = ImageDesc { samples: 1, ..*frame.desc() };
        let fitting = self.opaque_copy.take().filter(|copy| *copy.desc() == description);
        let copy = fitting.map_or_else(|| Image::for_drawing(recorder.device(), &description), Ok)?;
        let [red, green, blue, _] = Swizzle::IDENTITY;
        let (source, target) = (Attachment::new(frame), Attachment::new(&copy));
        recorder.blit(&Blit { swizzle: [red, green, blue, Swizzle::One], ..Blit::new(&source, &target) })?;
        Ok(self.opaque_copy.insert(copy).clone())
    }

    /// Gives up the route if it would hang. False if frames may have been lost with it.
    ///
    /// Only a request of the program's can have grabbed the server, so most frames need not ask.
    fn check_route(&mut self) -> bool {
        let requests = self.connection.flush();
        let Way::Routed(_, side) = &mut self.way else { return true };
        if std::mem::replace(&mut self.open_at, requests) == requests {
            return true;
        }
        // The round trip also keeps the next frame from overtaking those requests.
        let exists = self.connection.exists(self.id);
        let is_served = side.is_served(&self.connection, false);
        if !is_served {
            side.sever(&self.connection);
            self.has_met_grab = true;
        }
        if !exists || !is_served {
            self.close_route(Way::Undecided);
        }
        is_served
    }

    fn find_route(&mut self, device: &Device) {
        self.way = match std::mem::replace(&mut self.way, Way::InLine) {
            Way::Undecided => SideConnection::open(&self.connection).map_or(Way::InLine, Way::Awaiting),
            other => other,
        };
        let Way::Awaiting(side) = &mut self.way else { return };
        self.open_at = self.connection.flush();
        // The program's request to map the window must not be overtaken.
        if !self.connection.exists(self.id) {
            log::warn!("window {:#x} was destroyed; nothing more is shown in it", self.id);
            self.way = Way::Nowhere;
        } else if side.is_served(&self.connection, self.has_met_grab) {
            let route = side.xcb().and_then(|xcb| Route::choose(device, xcb, self.id, self.choices));
            if let (Way::Awaiting(side), Some(route)) = (std::mem::replace(&mut self.way, Way::InLine), route) {
                self.way = Way::Routed(route, side);
            }
        } else {
            self.has_met_grab = true;
        }
    }

    fn close_route(&mut self, next: Way) {
        if let Way::Routed(mut route, side) = std::mem::replace(&mut self.way, next) {
            // Nobody is left to hear of a failure.
            let _ = route.wait_sent();
            side.close_after(|| drop(route));
        }
    }

    /// Takes what the route reported. False if it has failed for good, and another is to be found.
    fn route_works(&mut self, outcome: Result<()>) -> Result<bool> {
        match self.way {
            Way::Routed(Route::Swapchain { .. }, _) if present::has_failed(&outcome) => self.choices.swapchain = false,
            Way::Routed(Route::Shared(_), _) if outcome == Err(Error::WindowLost) => self.choices.shared_depth = None,
            _ => return outcome.map(|()| true),
        }
        self.close_route(Way::Undecided);
        Ok(false)
    }
}

impl Drop for XDrawable {
    fn drop(&mut self) {
        self.check_route();
        self.close_route(Way::Nowhere);
    }
}

impl Native for XDrawable {
    fn size(&mut self, ask: bool) -> [u32; 2] {
        let news = match &mut self.resizes {
            Some(resizes) => resizes.latest(ask),
            None if ask && self.kind == Kind::Window => self.connection.size_of(self.id),
            None => None,
        };
        self.size = news.unwrap_or(self.size);
        self.size
    }

    fn show(&mut self, recorder: &mut Recorder, image: &Image, side: Side) -> Result<()> {
        let image = &if self.hides_alpha { self.without_alpha(recorder, image)? } else { image.clone() };
        self.check_route();
        self.is_frame_on_its_way = true;
        // Each failure takes one of the choices away.
        loop {
            self.find_route(recorder.device());
            let outcome = match &mut self.way {
                Way::Routed(route, _) => route.show(recorder, image, side, self.swap_interval),
                Way::Nowhere => Ok(()),
                _ => self.transfer.put(recorder, image, present::whole(image)),
            };
            if self.route_works(outcome)? {
                return Ok(());
            }
        }
    }

    fn show_part(&mut self, recorder: &mut Recorder, image: &Image, area: Rect) -> Result<()> {
        // The part must not overtake a frame on the route.
        let is_sent_alone = match self.way {
            Way::InLine => true,
            _ => area.width * area.height <= SMALL_AREA && (!self.is_frame_on_its_way || self.wait_shown()?),
        };
        if !is_sent_alone {
            return self.show(recorder, image, Side::Front);
        }
        // A routed frame waits for the program's connection, so only `wait_shown` needs to know of this one.
        self.is_part_on_its_way = true;
        self.transfer.put(recorder, image, area)
    }

    fn fetch(&mut self, recorder: &mut Recorder, image: &Image) -> Result<bool> {
        Ok(self.wait_shown()? && self.transfer.get(recorder, image)?)
    }

    fn wait_shown(&mut self) -> Result<bool> {
        if std::mem::take(&mut self.is_part_on_its_way) {
            self.connection.sync();
        }
        if !std::mem::take(&mut self.is_frame_on_its_way) {
            return Ok(true);
        }
        if !self.check_route() {
            return Ok(false);
        }
        let Way::Routed(route, side) = &mut self.way else {
            self.connection.sync();
            return Ok(true);
        };
        let outcome = route.wait_shown();
        // A driver may let go of an image as soon as it has sent the pixels.
        if matches!(route, Route::Swapchain { .. }) {
            side.is_served(&self.connection, false);
        }
        self.route_works(outcome)
    }

    fn set_swap_interval(&mut self, interval: i32) {
        self.swap_interval = interval;
    }
}
