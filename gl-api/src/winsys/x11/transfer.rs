//! Moves pixels between an image and an X drawable with PutImage and GetImage.

use std::borrow::Cow;
use std::sync::Arc;

use vk_backend::{Aspects, Attachment, Blit, Error, Image, ImageDesc, Recorder, Rect, Result};
use x11rb::connection::Connection as _;
use x11rb::cookie::VoidCookie;
use x11rb::image::{BitsPerPixel, ColorComponent, Image as XImage, ImageOrder, PixelLayout, ScanlinePad};
use x11rb::protocol::xproto::{ConnectionExt, CreateGCAux, VisualClass};

use super::segment::{self, PIXEL_BYTES, Segment};
use super::{Connection, colormap};
use crate::objects::PixelFormat;
use crate::settings;
use crate::winsys::present;

pub struct Transfer {
    connection: Arc<Connection>,
    drawable: u32,
    pub depth: u8,
    /// The drawable's layout, unless it is that of our images.
    foreign_layout: Option<PixelLayout>,
    graphics_context: u32,
    /// Whether we turn colour indices into colours, which cannot be undone.
    pub applies_colormap: bool,
}

/// [`PixelFormat::COLOR`] read as little-endian words.
fn own_layout() -> PixelLayout {
    let byte = |shift| ColorComponent::new(8, shift).expect("a byte fits in a word");
    PixelLayout::new(byte(16), byte(8), byte(0))
}

impl Transfer {
    /// A pixmap has no visual, and takes the layout of any of its depth. One of 8 bits takes colour indices.
    /// `None` if any other has no direct colour.
    pub fn new(connection: &Arc<Connection>, drawable: u32, depth: u8, visual: Option<u32>) -> Option<Self> {
        let xcb = connection.xcb();
        let depths = xcb.setup().roots.iter().flat_map(|screen| &screen.allowed_depths);
        let mut visuals = depths.filter(|group| group.depth == depth).flat_map(|group| &group.visuals);
        let layout = match visuals
            .find(|found| visual.map_or(found.class == VisualClass::TRUE_COLOR, |id| found.visual_id == id))
        {
            _ if depth == 8 => own_layout(),
            Some(&found) => PixelLayout::from_visual_type(found).ok()?,
            None if matches!(depth, 24 | 32) => own_layout(),
            None => return None,
        };
        let graphics_context = xcb.generate_id().ok()?;
        xcb.create_gc(graphics_context, drawable, &CreateGCAux::new().graphics_exposures(0)).ok()?.ignore_error();
        let foreign_layout = Some(layout).filter(|&layout| layout != own_layout());
        Some(Self {
            connection: connection.clone(),
            drawable,
            depth,
            foreign_layout,
            graphics_context,
            applies_colormap: false,
        })
    }

    /// The drawable's depth, if its pixels are laid out as our images' are.
    pub fn matching_depth(&self) -> Option<u8> {
        (self.foreign_layout.is_none() && self.depth > 8).then_some(self.depth)
    }

    /// Waits for an area of `image`, and sends it to the server.
    pub fn put(&self, recorder: &mut Recorder, image: &Image, area: Rect) -> Result<()> {
        let corner = [area.x, image.desc().size[1] as i32 - area.corners()[3]].map(|at| at as i16);
        let mut pixels = present::top_row_first(recorder, image, area)?;
        if self.applies_colormap {
            colormap::apply(self.connection.xcb(), self.drawable, &mut pixels);
        }
        self.send(corner, [area.width as u16, area.height as u16], pixels).ok_or(Error::WindowLost)
    }

    fn send(&self, [x, y]: [i16; 2], [width, height]: [u16; 2], pixels: Vec<u8>) -> Option<()> {
        let xcb = self.connection.xcb();
        let (pad, bits, order) = (ScanlinePad::Pad32, BitsPerPixel::B32, ImageOrder::LsbFirst);
        let own = match self.depth {
            8 => {
                let indices = pixels.into_iter().step_by(PIXEL_BYTES).collect();
                XImage::new(width, height, ScanlinePad::Pad8, 8, BitsPerPixel::B8, order, indices)
            }
            _ => XImage::new(width, height, pad, self.depth, bits, order, pixels.into()),
        };
        let own = own.ok()?;
        let converted = match self.foreign_layout {
            Some(layout) => own.reencode(own_layout(), layout, xcb.setup()).ok()?,
            None => Cow::Borrowed(&own),
        };
        let requests = converted.put(xcb, self.drawable, self.graphics_context, x, y).ok()?;
        requests.into_iter().for_each(VoidCookie::ignore_error);
        xcb.flush().ok()
    }

    /// Fills `image` from the server. False if the server cannot say, as for a window that is not on the screen.
    pub fn get(&self, recorder: &mut Recorder, image: &Image) -> Result<bool> {
        if self.applies_colormap {
            return Ok(false);
        }
        let size = x_size(image);
        let stage = |pixels: &[u8]| recorder.stage_texels(pixels.len(), |bytes| bytes.copy_from_slice(pixels));
        let Some(staged) = self.receive(size, stage).transpose()? else { return Ok(false) };
        // Only a blit can flip the rows and fill every sample.
        let upright = Image::new(recorder.device(), &ImageDesc::d2(PixelFormat::COLOR, size.map(u32::from)))?;
        recorder.upload(&upright, upright.region(0), Aspects::COLOR, staged)?;
        let [width, height] = size.map(i32::from);
        let (source, target) = (Attachment::new(&upright), Attachment::new(image));
        recorder.blit(&Blit { src_corners: [0, height, width, 0], ..Blit::new(&source, &target) })?;
        Ok(true)
    }

    /// Gives `take` the drawable's BGRA pixels, with the top row first. `None` if the server cannot say.
    pub fn receive<R>(&self, size @ [width, height]: [u16; 2], take: impl FnOnce(&[u8]) -> R) -> Option<R> {
        let (xcb, bytes) = (self.connection.xcb(), usize::from(width) * usize::from(height) * PIXEL_BYTES);
        if self.foreign_layout.is_none()
            && segment::has_words(xcb, self.depth)
            && settings::get().shared_frames
            && let Some(segment) = Segment::with_room(&mut self.connection.segment.lock(), xcb, bytes)
        {
            return segment.get_image(xcb, self.drawable, size).map(|()| take(&segment.memory[..bytes]));
        }
        let (received, _) = XImage::get(xcb, self.drawable, 0, 0, width, height).ok()?;
        if self.depth == 8 {
            let indices = received.convert(ScanlinePad::Pad8, BitsPerPixel::B8, ImageOrder::LsbFirst);
            return Some(take(&Vec::from_iter(indices.data().iter().flat_map(|&index| [index; PIXEL_BYTES]))));
        }
        let own = match self.foreign_layout {
            Some(layout) => received.reencode(layout, own_layout(), xcb.setup()).ok()?,
            None => Cow::Borrowed(&received),
        };
        Some(take(own.convert(ScanlinePad::Pad32, BitsPerPixel::B32, ImageOrder::LsbFirst).data()))
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        let _ = self.connection.xcb().free_gc(self.graphics_context).map(VoidCookie::ignore_error);
    }
}

/// The size of an image made for an X drawable, whose sides fit in 16 bits.
fn x_size(image: &Image) -> [u16; 2] {
    let [width, height, _] = image.desc().size;
    [width as u16, height as u16]
}
