//! EGL windows, pixmaps and pbuffers, and swapping them.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::display::{Handle, Session, answer, register};
use super::error::{Error, Result, require};
use super::objects::{Surface, SurfaceKind};
use super::platform::{NativeHandle, Platform, bad_native};
use super::texture::PbufferTexture;
use super::{Attributes, Word};
use crate::boundary::Out;
use crate::objects::{Drawable, Native, PixelFormat, Preserved, Side};
use crate::winsys::enums::*;
use crate::winsys::x11::{Kind, XDrawable};
use crate::winsys::{contexts, device};

/// Applies an attribute that every kind of surface takes.
fn set_common_attribute(format: &mut PixelFormat, name: i32, value: i32) -> Result {
    match name {
        EGL_GL_COLORSPACE => {
            format.is_srgb_capable = value == EGL_GL_COLORSPACE_SRGB;
            require(format.is_srgb_capable || value == EGL_GL_COLORSPACE_LINEAR, EGL_BAD_ATTRIBUTE)
        }
        EGL_VG_COLORSPACE | EGL_VG_ALPHA_FORMAT => Ok(true),
        _ => Err(Error(EGL_BAD_ATTRIBUTE)),
    }
}

fn create_native<T: Word>(
    session: &Session,
    config: Handle,
    native: NativeHandle,
    kind: Kind,
    list: Attributes<T>,
) -> Result<Handle> {
    if matches!(session.platform, Platform::Headless) {
        return Err(bad_native(kind));
    }
    let config = session.config(config)?;
    let mut format = PixelFormat { double_buffered: kind == Kind::Window, is_srgb_capable: false, ..config.format };
    let mut is_opaque = false;
    for (name, value) in list.pairs() {
        match (name, value) {
            (EGL_RENDER_BUFFER, EGL_BACK_BUFFER | EGL_SINGLE_BUFFER) if kind == Kind::Window => {
                format.double_buffered = value == EGL_BACK_BUFFER;
            }
            (EGL_PRESENT_OPAQUE_EXT, 0 | 1) if kind == Kind::Window => is_opaque = value == 1,
            _ => drop(set_common_attribute(&mut format, name, value)?),
        }
    }
    let surface_kind = match kind {
        Kind::Window => SurfaceKind::Window(native.address()),
        Kind::Pixmap => SurfaceKind::Pixmap(native.address()),
    };
    require(session.surfaces.lock().values().all(|surface| surface.kind != surface_kind), EGL_BAD_ALLOC)?;
    let drawable = session.platform.drawable(native, kind, format, is_opaque)?;
    Ok(register(&session.surfaces, Surface { is_opaque, ..Surface::new(drawable, surface_kind, config) }))
}

pub fn create_window_surface<T: Word>(
    display: Handle,
    config: Handle,
    window: NativeHandle,
    list: Attributes<T>,
) -> Result<Handle> {
    create_native(&*Session::of(display)?, config, window, Kind::Window, list)
}

pub fn create_pixmap_surface<T: Word>(
    display: Handle,
    config: Handle,
    pixmap: NativeHandle,
    list: Attributes<T>,
) -> Result<Handle> {
    create_native(&*Session::of(display)?, config, pixmap, Kind::Pixmap, list)
}

pub fn create_platform_window_surface<T: Word>(
    display: Handle,
    config: Handle,
    window: NativeHandle,
    list: Attributes<T>,
) -> Result<Handle> {
    create_window_surface(display, config, dereference(display, window)?, list)
}

pub fn create_platform_pixmap_surface<T: Word>(
    display: Handle,
    config: Handle,
    pixmap: NativeHandle,
    list: Attributes<T>,
) -> Result<Handle> {
    create_pixmap_surface(display, config, dereference(display, pixmap)?, list)
}

fn dereference(display: Handle, native: NativeHandle) -> Result<NativeHandle> {
    Session::of(display).map(|session| session.platform.dereference(session.source, native))
}

pub fn create_pbuffer_surface(display: Handle, config: Handle, attributes: Attributes) -> Result<Handle> {
    let session = Session::of(display)?;
    let config = session.config(config)?;
    let (mut size, mut largest, mut texture) = ([0; 2], false, PbufferTexture::default());
    let mut format = PixelFormat { is_srgb_capable: false, ..config.format };
    for (name, value) in attributes.pairs() {
        match name {
            EGL_WIDTH | EGL_HEIGHT if value < 0 => return Err(Error(EGL_BAD_PARAMETER)),
            EGL_WIDTH => size[0] = value,
            EGL_HEIGHT => size[1] = value,
            EGL_LARGEST_PBUFFER => largest = value != 0,
            EGL_TEXTURE_FORMAT | EGL_TEXTURE_TARGET | EGL_MIPMAP_TEXTURE => drop(texture.set(name, value)?),
            _ => drop(set_common_attribute(&mut format, name, value)?),
        }
    }
    require(texture.is_consistent(), EGL_BAD_MATCH)?;
    let size = device::pbuffer_size(size, largest).ok_or(Error(EGL_BAD_ALLOC))?;
    let drawable = Arc::new(Drawable::offscreen(format, size));
    Ok(register(
        &session.surfaces,
        Surface { texture, ..Surface::new(drawable, SurfaceKind::Pbuffer { largest }, config) },
    ))
}

/// The only client buffers are OpenVG's.
pub fn create_pbuffer_from_client_buffer(
    display: Handle,
    _kind: i32,
    _buffer: usize,
    _config: Handle,
    _: Attributes,
) -> Result<Handle> {
    Session::of(display).and(Err(Error(EGL_BAD_PARAMETER)))
}

/// A surface that is current lives on until it is released.
pub fn destroy_surface(display: Handle, handle: Handle) -> Result {
    let surface = Session::of(display)?.surfaces.lock().remove(&handle).ok_or(Error(EGL_BAD_SURFACE))?;
    // The program may now destroy the window, or make a new surface for it. A pixmap is owed what was drawn to it.
    if matches!(surface.kind, SurfaceKind::Window(_)) {
        surface.drawable.detach();
    }
    Ok(true)
}

pub fn query_surface(display: Handle, surface: Handle, name: i32, value: Out<i32>) -> Result {
    let surface = Session::of(display)?.surface(surface)?;
    if matches!(name, EGL_WIDTH | EGL_HEIGHT) {
        surface.drawable.follow_window(true);
    }
    if name == EGL_BUFFER_AGE_EXT {
        let age = contexts::back_buffer_age(&surface.drawable).ok_or(Error(EGL_BAD_SURFACE))?;
        return answer(Some(age as i32), value);
    }
    answer(surface.attribute(name), value)
}

pub fn surface_attrib(display: Handle, surface: Handle, name: i32, value: i32) -> Result {
    let surface = Session::of(display)?.surface(surface)?;
    match (name, value) {
        (EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED | EGL_BUFFER_DESTROYED) => {
            surface.swap_behavior.store(value, Ordering::Relaxed);
            surface.drawable.preserve(if value == EGL_BUFFER_PRESERVED {
                Preserved::Color
            } else {
                Preserved::Nothing
            });
            Ok(true)
        }
        (EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT) | (EGL_MIPMAP_LEVEL, _) => Ok(true),
        (EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_BOX) => Err(Error(EGL_BAD_MATCH)),
        (EGL_SWAP_BEHAVIOR | EGL_MULTISAMPLE_RESOLVE, _) => Err(Error(EGL_BAD_PARAMETER)),
        _ => Err(Error(EGL_BAD_ATTRIBUTE)),
    }
}

/// The surface, which must be the one that this thread draws to.
fn drawn_surface(session: &Session, handle: Handle) -> Result<Arc<Surface>> {
    let surface = session.surface(handle)?;
    require(contexts::draws_to(&surface.drawable), EGL_BAD_SURFACE)?;
    Ok(surface)
}

pub fn swap_buffers(display: Handle, surface: Handle) -> Result {
    let surface = drawn_surface(&*Session::of(display)?, surface)?;
    let done = match surface.kind {
        SurfaceKind::Pbuffer { .. } => contexts::end_frame(&surface.drawable),
        _ => contexts::swap(&surface.drawable),
    };
    require(done, EGL_CONTEXT_LOST)
}

/// The damage is a hint, and the whole frame is shown.
pub fn swap_with_damage(display: Handle, surface: Handle, rectangles: *const i32, count: i32) -> Result {
    drawn_surface(&*Session::of(display)?, surface)?;
    require(count == 0 || (count > 0 && !rectangles.is_null()), EGL_BAD_PARAMETER)?;
    swap_buffers(display, surface)
}

pub fn swap_interval(display: Handle, interval: i32) -> Result {
    Session::of(display)?;
    require(contexts::current_context().is_some(), EGL_BAD_CONTEXT)?;
    contexts::current_drawable().ok_or(Error(EGL_BAD_SURFACE))?.set_swap_interval(interval.max(0));
    Ok(true)
}

pub fn copy_buffers(display: Handle, surface: Handle, pixmap: NativeHandle) -> Result {
    let session = Session::of(display)?;
    let drawable = &drawn_surface(&session, surface)?.drawable;
    let target = session.platform.x11().and_then(|x11| XDrawable::new(x11, pixmap.address() as u32, Kind::Pixmap));
    let mut target = target.ok_or(Error(EGL_BAD_NATIVE_PIXMAP))?;
    require(target.size(false) == drawable.size(), EGL_BAD_MATCH)?;
    let copied = contexts::with_recorder(|recorder| {
        let image = drawable.usual_color(recorder)?;
        target.show(recorder, &image, Side::Front)?;
        target.wait_shown()
    });
    require(copied.is_some(), EGL_CONTEXT_LOST)
}
