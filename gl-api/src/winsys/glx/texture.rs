//! GLX_EXT_texture_from_pixmap. Binding copies the pixmap as it is then, which is all that the extension promises.
//!
//! Hardware drivers share the pixmap's memory, though, and some compositors bind a window once and count on seeing it
//! change. They begin each frame by asking for the back buffer's age, so that copies every bound pixmap again. A program
//! that has ever bound a pixmap twice knows better, and is spared this.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use translator::TextureTarget;
use x11rb::protocol::xproto::ConnectionExt;

use super::display::{Error, GlxDisplay, Request, Result, Xid, serve};
use super::{Attributes, drawable};
use crate::context::current;
use crate::format::Pixels;
use crate::objects::{Definition, Drawable, PixelFormat, Texture};
use crate::winsys::enums::*;
use crate::winsys::x11::xlib::Display;
use crate::winsys::x11::{Connection, Transfer};
use crate::winsys::{contexts, device};

/// What `glXCreatePixmap` was told about textures.
#[derive(Clone, Copy)]
pub struct TextureWish {
    format: i32,
    target: i32,
    has_mipmaps: bool,
}

pub struct PixmapTexture {
    wish: TextureWish,
    size: [u16; 2],
    transfer: Transfer,
    /// `None` until it is first bound, and empty once it is released.
    holder: Mutex<Option<Weak<Texture>>>,
}

impl Default for TextureWish {
    fn default() -> Self {
        Self { format: GLX_TEXTURE_FORMAT_NONE_EXT, target: GLX_TEXTURE_2D_EXT, has_mipmaps: false }
    }
}

impl TextureWish {
    pub fn read(attributes: Attributes) -> Result<Self> {
        let mut wish = Self::default();
        for (name, value) in attributes.pairs() {
            match (name, value) {
                (GLX_TEXTURE_FORMAT_EXT, GLX_TEXTURE_FORMAT_NONE_EXT..=GLX_TEXTURE_FORMAT_RGBA_EXT) => {
                    wish.format = value
                }
                (GLX_TEXTURE_TARGET_EXT, GLX_TEXTURE_2D_EXT | GLX_TEXTURE_RECTANGLE_EXT) => wish.target = value,
                (GLX_TEXTURE_TARGET_EXT, GLX_TEXTURE_1D_EXT) => return Err(Error::Match),
                (GLX_TEXTURE_FORMAT_EXT | GLX_TEXTURE_TARGET_EXT, _) => return Err(Error::Value(value)),
                (GLX_MIPMAP_TEXTURE_EXT, _) => wish.has_mipmaps = value != 0,
                _ => {}
            }
        }
        Ok(wish)
    }

    /// `None` if no texture is wanted.
    pub fn grant(self, connection: &Arc<Connection>, pixmap: Xid) -> Result<Option<PixmapTexture>> {
        if self.format == GLX_TEXTURE_FORMAT_NONE_EXT {
            return Ok(None);
        }
        let geometry = connection.xcb().get_geometry(pixmap as u32).ok().and_then(|cookie| cookie.reply().ok());
        let geometry = geometry.ok_or(Error::Pixmap(pixmap))?;
        if i32::from(geometry.width.max(geometry.height)) > device::largest_side() {
            return Err(Error::Alloc);
        }
        let transfer = Transfer::new(connection, pixmap as u32, geometry.depth, None).ok_or(Error::Match)?;
        Ok(Some(PixmapTexture {
            wish: self,
            size: [geometry.width, geometry.height],
            transfer,
            holder: Mutex::default(),
        }))
    }
}

/// What `glXQueryDrawable` says of textures.
pub fn attribute(texture: Option<&PixmapTexture>, name: i32) -> Option<i32> {
    let wish = texture.map(|texture| texture.wish).unwrap_or_default();
    match name {
        GLX_TEXTURE_FORMAT_EXT => Some(wish.format),
        GLX_TEXTURE_TARGET_EXT => Some(wish.target),
        GLX_MIPMAP_TEXTURE_EXT => Some(wish.has_mipmaps.into()),
        // X's top row is the texture's first.
        GLX_Y_INVERTED_EXT => Some(1),
        _ => None,
    }
}

/// A pixmap has one buffer.
fn find(display: &GlxDisplay, id: Xid, buffer: i32) -> Result<(Arc<Drawable>, Arc<PixmapTexture>)> {
    let surface = drawable::find(display, id).map_err(|_| Error::GlxPixmap(id))?;
    let texture = surface.texture.ok_or(Error::Match)?;
    if buffer == GLX_FRONT_LEFT_EXT { Ok((surface.drawable, texture)) } else { Err(Error::Value(buffer)) }
}

pub fn bind_tex_image(xlib: Display, id: Xid, buffer: i32, _: Attributes) {
    serve(xlib, Request::VendorPrivate, |display| {
        let (drawable, texture) = find(display, id, buffer)?;
        if contexts::draws_to(&drawable) {
            current::with(|context| contexts::report(context.flush()));
        }
        let target =
            if texture.wish.target == GLX_TEXTURE_2D_EXT { TextureTarget::D2 } else { TextureTarget::Rectangle };
        let Some(holder) = current::with(|context| context.state.texture_units().current(target).clone()) else {
            return Ok(());
        };
        display.binds_again.fetch_or(texture.holder.lock().replace(Arc::downgrade(&holder)).is_some(), Relaxed);
        texture.copy_to(&holder, drawable.format);
        Ok(())
    });
}

/// The texture's contents are undefined from now on. It keeps its image, which the next binding can use again.
pub fn release_tex_image(xlib: Display, id: Xid, buffer: i32) {
    serve(xlib, Request::VendorPrivate, |display| {
        let (_, texture) = find(display, id, buffer)?;
        texture.holder.lock().iter_mut().for_each(|holder| *holder = Weak::new());
        Ok(())
    });
}

/// Copies every bound pixmap again, unless the program does that itself.
pub fn refresh_bound(display: &GlxDisplay) {
    if display.binds_again.load(Relaxed) {
        return;
    }
    let surfaces = Vec::from_iter(display.surfaces.lock().values().cloned());
    for (texture, format) in surfaces.iter().filter_map(|it| Some((it.texture.as_ref()?, it.drawable.format))) {
        let holder = texture.holder.lock().as_ref().and_then(Weak::upgrade);
        holder.inspect(|holder| texture.copy_to(holder, format));
    }
}

impl PixmapTexture {
    /// If the program has freed the X pixmap, the texture keeps what it had.
    fn copy_to(&self, texture: &Texture, format: PixelFormat) {
        let has_alpha = self.wish.format == GLX_TEXTURE_FORMAT_RGBA_EXT && self.transfer.depth == 32;
        let definition = Definition::of_drawable(self.size.map(u32::from), has_alpha);
        let layout = PixelFormat { alpha_bits: 8, ..format }.color_storage().layout();
        self.transfer.receive(self.size, |bytes| {
            let pixels = Pixels::tight(bytes, layout, definition.size);
            current::with(|context| {
                contexts::report(context.bind_image(texture, definition, false, |level, recorder| {
                    level.write(recorder, [0; 3], pixels, None)
                }))
            })
        });
    }
}
