//! Binding a pbuffer to a texture. That copies it on the device, since a bound pbuffer may not be drawn to.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use translator::TextureTarget;
use vk_backend::Rect;

use super::display::{Handle, Session};
use super::error::{Error, Result, require};
use super::objects::{Surface, SurfaceKind};
use crate::context::current;
use crate::objects::{self, Definition, Texture};
use crate::winsys::contexts;
use crate::winsys::enums::*;

pub struct PbufferTexture {
    format: i32,
    target: i32,
    has_mipmaps: bool,
    /// The texture that has the pbuffer, with the device image that it got.
    bound: Mutex<Option<(Weak<Texture>, Option<objects::Surface>)>>,
}

impl Default for PbufferTexture {
    fn default() -> Self {
        Self { format: EGL_NO_TEXTURE, target: EGL_NO_TEXTURE, has_mipmaps: false, bound: Mutex::default() }
    }
}

impl PbufferTexture {
    pub fn set(&mut self, name: i32, value: i32) -> Result {
        match (name, value) {
            (EGL_TEXTURE_FORMAT, EGL_NO_TEXTURE | EGL_TEXTURE_RGB | EGL_TEXTURE_RGBA) => self.format = value,
            (EGL_TEXTURE_TARGET, EGL_NO_TEXTURE | EGL_TEXTURE_2D) => self.target = value,
            (EGL_MIPMAP_TEXTURE, _) => self.has_mipmaps = value != 0,
            _ => return Err(Error(EGL_BAD_ATTRIBUTE)),
        }
        Ok(true)
    }

    pub fn is_consistent(&self) -> bool {
        (self.format == EGL_NO_TEXTURE) == (self.target == EGL_NO_TEXTURE)
    }

    pub fn attribute(&self, name: i32) -> Option<i32> {
        match name {
            EGL_TEXTURE_FORMAT => Some(self.format),
            EGL_TEXTURE_TARGET => Some(self.target),
            EGL_MIPMAP_TEXTURE => Some(self.has_mipmaps.into()),
            EGL_MIPMAP_LEVEL => Some(0),
            _ => None,
        }
    }

    /// The texture that has the pbuffer. Deleting it, or giving it another image, has released that.
    fn holder(&self) -> Option<Arc<Texture>> {
        let (texture, image) = self.bound.lock().clone()?;
        texture.upgrade().filter(|texture| !texture.is_deleted() && first_image(texture) == image)
    }
}

fn first_image(texture: &Texture) -> Option<objects::Surface> {
    texture.read().level(0, 0)?.surface().cloned()
}

fn find(display: Handle, surface: Handle, buffer: i32) -> Result<Arc<Surface>> {
    let surface = Session::of(display)?.surface(surface)?;
    require(buffer == EGL_BACK_BUFFER, EGL_BAD_PARAMETER)?;
    require(matches!(surface.kind, SurfaceKind::Pbuffer { .. }), EGL_BAD_SURFACE)?;
    require(surface.texture.format != EGL_NO_TEXTURE, EGL_BAD_MATCH)?;
    Ok(surface)
}

/// Without a current context it is ignored, as specified.
pub fn bind_tex_image(display: Handle, surface: Handle, buffer: i32) -> Result {
    let Surface { drawable, texture, .. } = &*find(display, surface, buffer)?;
    require(texture.holder().is_none(), EGL_BAD_ACCESS)?;
    let definition = Definition::of_drawable(drawable.size(), texture.format == EGL_TEXTURE_RGBA);
    let bound = current::with(|context| {
        let image = contexts::report(context.edit_drawable(|recorder| drawable.usual_color(recorder)))?;
        let holder = &context.state.texture_units().current(TextureTarget::D2).clone();
        let source = objects::Surface::new(&image, drawable.format.color_storage().internal);
        contexts::report(context.bind_image(holder, definition, texture.has_mipmaps, |level, recorder| {
            level.copy_from(recorder, [0; 3], &source, Rect::of_size(drawable.size()))
        }))?;
        *texture.bound.lock() = Some((Arc::downgrade(holder), first_image(holder)));
        Some(())
    });
    require(bound != Some(None), EGL_BAD_ALLOC)
}

/// Leaves the texture without an image.
pub fn release_tex_image(display: Handle, surface: Handle, buffer: i32) -> Result {
    let texture = &find(display, surface, buffer)?.texture;
    if let Some(holder) = texture.holder() {
        let empty = Definition::of_drawable([0; 2], true);
        current::with(|context| {
            let released =
                context.edit_texture(&holder, |contents, recorder, _| contents.define(recorder, 0, 0, empty).map(drop));
            contexts::report(released)
        });
    }
    *texture.bound.lock() = None;
    Ok(true)
}
