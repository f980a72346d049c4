//! GLX windows, pixmaps and pbuffers, and swapping them.

use std::ffi::{c_uint, c_ulong};
use std::sync::Arc;

use vk_backend::Rect;
use x11rb::connection::Connection as _;

use super::Attributes;
use super::display::{Error, GlxDisplay, Request, Result, Surface, SurfaceKind, Xid, serve};
use super::fb_config::{Config, Handle};
use super::texture::{self, TextureWish};
use crate::boundary::Out;
use crate::objects::{Drawable, PixelFormat};
use crate::winsys::enums::*;
use crate::winsys::x11::Kind;
use crate::winsys::x11::xlib::{Display, VisualInfo};
use crate::winsys::{contexts, device};

/// The drawable for `id`. An X window that is new to GL takes the buffers of `config`.
pub fn to_bind(display: &GlxDisplay, id: Xid, config: &'static Config) -> Result<Arc<Drawable>> {
    if let Ok(surface) = find(display, id) {
        return Ok(surface.drawable);
    }
    display.forget_destroyed_windows();
    let drawable =
        display.connection.drawable(id as u32, Kind::Window, config.format, false).ok_or(Error::GlxDrawable(id))?;
    let surface = Surface::new(drawable, config, SurfaceKind::Window);
    Ok(display.surfaces.lock().entry(id).or_insert(surface).drawable.clone())
}

pub fn find(display: &GlxDisplay, id: Xid) -> Result<Surface> {
    display.surfaces.lock().get(&id).cloned().ok_or(Error::GlxDrawable(id))
}

/// Like [`find`], where an X window that is new to GL takes the buffers of its visual.
fn find_or_adopt(display: &GlxDisplay, id: Xid) -> Result<Surface> {
    find(display, id).or_else(|error| {
        let config = display.connection.visual_of(id as u32).and_then(|(screen, visual)| {
            display.config_of_visual(screen as i32, visual.into()).or(display.configs(screen as i32).first())
        });
        to_bind(display, id, config.ok_or(error)?)?;
        find(display, id)
    })
}

fn add(display: &GlxDisplay, surface: Surface) -> Result<Xid> {
    let id = display.connection.xcb().generate_id().map_err(|_| Error::Alloc)?.into();
    display.surfaces.lock().insert(id, surface);
    Ok(id)
}

/// Removes the surface `id` if it is of the kind wanted. It lives on while it is current.
fn remove(display: &GlxDisplay, id: Xid, is_wanted: fn(SurfaceKind) -> bool) -> Option<Surface> {
    display.surfaces.lock().extract_if(id..=id, |_, surface| is_wanted(surface.kind)).next().map(|(_, surface)| surface)
}

pub fn create_window(xlib: Display, config: Handle, window: Xid, _: Attributes) -> Xid {
    serve(xlib, Request::CreateWindow, |display| {
        let config = Config::find(config).ok_or(Error::GlxConfig)?;
        if display.surfaces.lock().values().any(|surface| surface.kind == SurfaceKind::GlxWindow(window)) {
            return Err(Error::Alloc);
        }
        // Programs go on using the X window's id too, so both name one drawable.
        let drawable = to_bind(display, window, config).map_err(|_| Error::Window(window))?;
        add(display, Surface::new(drawable, config, SurfaceKind::GlxWindow(window)))
    })
}

pub fn destroy_window(xlib: Display, id: Xid) {
    serve(xlib, Request::DestroyWindow, |display| {
        let removed = remove(display, id, |kind| matches!(kind, SurfaceKind::GlxWindow(_)));
        let Some(Surface { kind: SurfaceKind::GlxWindow(window), .. }) = removed else {
            return Err(Error::GlxWindow(id));
        };
        remove(display, window, |kind| kind == SurfaceKind::Window);
        // Destroying the X window has already destroyed this one.
        if display.connection.exists(window as u32) { Ok(()) } else { Err(Error::GlxWindow(id)) }
    });
}

fn add_pixmap(display: &GlxDisplay, config: &'static Config, pixmap: Xid, wish: TextureWish) -> Result<Xid> {
    // A pixmap's back buffer could never be shown, so programs are better served without one.
    let format = PixelFormat { double_buffered: false, ..config.format };
    let drawable =
        display.connection.drawable(pixmap as u32, Kind::Pixmap, format, false).ok_or(Error::Pixmap(pixmap))?;
    let texture = wish.grant(&display.connection, pixmap)?.map(Arc::new);
    add(display, Surface { texture, ..Surface::new(drawable, config, SurfaceKind::Pixmap) })
}

pub fn create_pixmap(xlib: Display, config: Handle, pixmap: Xid, attributes: Attributes) -> Xid {
    serve(xlib, Request::CreatePixmap, |display| {
        let config = Config::find(config).ok_or(Error::GlxConfig)?;
        add_pixmap(display, config, pixmap, TextureWish::read(attributes)?)
    })
}

pub fn create_glx_pixmap(xlib: Display, visual: &VisualInfo, pixmap: Xid) -> Xid {
    serve(xlib, Request::CreateGlxPixmap, |display| {
        let config = display.config_of_visual(visual.screen, visual.id).ok_or(Error::Value(visual.id as i32))?;
        add_pixmap(display, config, pixmap, TextureWish::default())
    })
}

pub fn destroy_pixmap(xlib: Display, id: Xid) {
    serve(xlib, Request::DestroyPixmap, |display| {
        remove(display, id, |kind| kind == SurfaceKind::Pixmap).map(drop).ok_or(Error::GlxPixmap(id))
    });
}

pub fn create_pbuffer(xlib: Display, config: Handle, attributes: Attributes) -> Xid {
    serve(xlib, Request::CreatePbuffer, |display| {
        let config = Config::find(config).ok_or(Error::GlxConfig)?;
        let (mut size, mut largest) = ([0; 2], false);
        for (name, value) in attributes.pairs() {
            match name {
                GLX_PBUFFER_WIDTH | GLX_PBUFFER_HEIGHT if value < 0 => return Err(Error::Value(value)),
                GLX_PBUFFER_WIDTH => size[0] = value,
                GLX_PBUFFER_HEIGHT => size[1] = value,
                GLX_LARGEST_PBUFFER => largest = value != 0,
                _ => {}
            }
        }
        let size = device::pbuffer_size(size, largest).ok_or(Error::Alloc)?;
        let drawable = Arc::new(Drawable::offscreen(config.format, size));
        add(display, Surface::new(drawable, config, SurfaceKind::Pbuffer { largest }))
    })
}

pub fn destroy_pbuffer(xlib: Display, id: Xid) {
    serve(xlib, Request::DestroyPbuffer, |display| {
        remove(display, id, |kind| matches!(kind, SurfaceKind::Pbuffer { .. })).map(drop).ok_or(Error::GlxPbuffer(id))
    });
}

pub fn query_drawable(xlib: Display, id: Xid, name: i32, value: Out<c_uint>) {
    serve(xlib, Request::GetDrawableAttributes, |display| {
        let Surface { drawable, config, kind, event_mask, texture } = find_or_adopt(display, id)?;
        if matches!(name, GLX_WIDTH | GLX_HEIGHT) {
            display.connection.sync();
            drawable.follow_window(true);
        }
        value.set(match name {
            GLX_WIDTH => drawable.size()[0],
            GLX_HEIGHT => drawable.size()[1],
            GLX_FBCONFIG_ID => config.id as c_uint,
            GLX_SCREEN => config.screen as c_uint,
            GLX_EVENT_MASK => event_mask as c_uint,
            GLX_PRESERVED_CONTENTS => 1,
            GLX_LARGEST_PBUFFER => (kind == SurfaceKind::Pbuffer { largest: true }).into(),
            GLX_SWAP_INTERVAL_EXT => drawable.swap_interval().unsigned_abs(),
            GLX_MAX_SWAP_INTERVAL_EXT => Drawable::MAX_SWAP_INTERVAL as c_uint,
            GLX_LATE_SWAPS_TEAR_EXT => (drawable.swap_interval() < 0).into(),
            GLX_BACK_BUFFER_AGE_EXT => {
                let age = contexts::back_buffer_age(&drawable).ok_or(Error::GlxDrawable(id))?;
                texture::refresh_bound(display);
                age
            }
            _ => match texture::attribute(texture.as_deref(), name) {
                Some(found) => found as c_uint,
                None => return Ok(()),
            },
        });
        Ok(())
    });
}

/// The only event is that of a pbuffer losing its contents, which ours never do.
pub fn select_event(xlib: Display, id: Xid, mask: c_ulong) {
    serve(xlib, Request::ChangeDrawableAttributes, |display| {
        find_or_adopt(display, id)?;
        display.surfaces.lock().entry(id).and_modify(|surface| surface.event_mask = mask);
        Ok(())
    });
}

pub fn get_selected_event(xlib: Display, id: Xid, mask: Out<c_ulong>) {
    serve(xlib, Request::GetDrawableAttributes, |display| {
        find_or_adopt(display, id).map(|found| mask.set(found.event_mask))
    });
}

pub fn swap_buffers(xlib: Display, id: Xid) {
    serve(xlib, Request::SwapBuffers, |display| {
        find_or_adopt(display, id).map(|found| contexts::swap(&found.drawable))
    });
}

pub fn copy_sub_buffer(xlib: Display, id: Xid, x: i32, y: i32, width: i32, height: i32) {
    serve(xlib, Request::VendorPrivate, |display| {
        let drawable = find_or_adopt(display, id)?.drawable;
        let area = Rect { x, y, width: width.max(0) as u32, height: height.max(0) as u32 };
        contexts::with_recorder(|recorder| drawable.swap_part(recorder, area).and_then(|()| recorder.flush()));
        Ok(())
    });
}

pub fn swap_interval_ext(xlib: Display, id: Xid, interval: i32) {
    serve(xlib, Request::VendorPrivate, |display| {
        find_or_adopt(display, id).map_err(|_| Error::Window(id))?.drawable.set_swap_interval(interval);
        Ok(())
    });
}

pub fn swap_interval_mesa(interval: i32) -> i32 {
    match contexts::current_drawable() {
        None => GLX_BAD_CONTEXT,
        Some(_) if interval < 0 => GLX_BAD_VALUE,
        Some(drawable) => {
            drawable.set_swap_interval(interval);
            0
        }
    }
}

pub fn swap_interval_sgi(interval: i32) -> i32 {
    if interval == 0 { GLX_BAD_VALUE } else { swap_interval_mesa(interval) }
}

pub fn get_swap_interval_mesa() -> i32 {
    contexts::current_drawable().map_or(0, |drawable| drawable.swap_interval().abs())
}
