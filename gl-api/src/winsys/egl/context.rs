//! Making, binding and querying EGL contexts.

use std::sync::Arc;

use super::display::{Handle, Session, answer};
use super::error::{Error, Result, require};
use super::{Attributes, glvnd, objects};
use crate::api::Profile;
use crate::boundary::Out;
use crate::winsys::contexts::{self, Drawables, Origin, SharedContext};
use crate::winsys::enums::*;
use crate::winsys::request::{self, Request};
use crate::winsys::{calls, refusals};

fn find(display: Handle, handle: Handle) -> Result<Arc<SharedContext>> {
    contexts::find(handle).filter(|context| context.origin.display == display).ok_or(Error(EGL_BAD_CONTEXT))
}

fn read_request(attributes: Attributes) -> Result<Request> {
    let mut wanted = Request { is_es: glvnd::current_api() != EGL_OPENGL_API, ..Request::default() };
    let known_flags = if wanted.is_es { request::DEBUG } else { request::ALL_FLAGS };
    for (name, value) in attributes.pairs() {
        let flag = |bit| if value != 0 { bit } else { 0 };
        match name {
            EGL_CONTEXT_MAJOR_VERSION => wanted.version[0] = value,
            EGL_CONTEXT_MINOR_VERSION => wanted.version[1] = value,
            EGL_CONTEXT_OPENGL_PROFILE_MASK if !wanted.is_es => wanted.profile = value,
            EGL_CONTEXT_FLAGS_KHR if value & !known_flags == 0 => wanted.flags |= value,
            EGL_CONTEXT_OPENGL_DEBUG => wanted.flags |= flag(request::DEBUG),
            EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE if !wanted.is_es => wanted.flags |= flag(request::FORWARD_COMPATIBLE),
            EGL_CONTEXT_OPENGL_ROBUST_ACCESS => wanted.flags |= flag(request::ROBUST_ACCESS),
            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY if value == EGL_NO_RESET_NOTIFICATION => {}
            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY if value == EGL_LOSE_CONTEXT_ON_RESET => {
                wanted.is_lost_on_reset = true
            }
            _ => {
                refusals::context_attribute(name, value);
                return Err(Error(EGL_BAD_ATTRIBUTE));
            }
        }
    }
    if wanted.version >= [3, 2] && !matches!(wanted.profile, request::CORE_PROFILE | request::COMPATIBILITY_PROFILE) {
        refusals::context_attribute(EGL_CONTEXT_OPENGL_PROFILE_MASK, wanted.profile);
        return Err(Error(EGL_BAD_MATCH));
    }
    Ok(wanted)
}

pub fn create_context(display: Handle, config: Handle, share: Handle, attributes: Attributes) -> Result<Handle> {
    let session = Session::of(display)?;
    (config != 0).then(|| session.config(config)).transpose()?;
    let wanted = read_request(attributes)?;
    let row = wanted.row().map_err(|_| Error(EGL_BAD_MATCH))?;
    let share = (share != 0).then(|| find(display, share)).transpose()?;
    require(share.as_ref().is_none_or(|other| wanted.can_share_with(other.flags)), EGL_BAD_MATCH)?;
    contexts::create(Origin { display, config }, share.as_deref(), row, wanted.flags()).ok_or(Error(EGL_BAD_ALLOC))
}

pub fn destroy_context(display: Handle, context: Handle) -> Result {
    Session::of(display)?;
    find(display, context)?;
    contexts::destroy(context);
    Ok(true)
}

pub fn make_current(display: Handle, draw: Handle, read: Handle, context: Handle) -> Result {
    // Releasing works on a terminated display too.
    if context == 0 {
        return release_thread();
    }
    calls::enter(|| bind(display, draw, read, context)).unwrap_or(Err(Error(EGL_BAD_ACCESS)))
}

fn bind(display: Handle, draw: Handle, read: Handle, context: Handle) -> Result {
    let session = Session::of(display)?;
    let context = find(display, context)?;
    require((draw == 0) == (read == 0), EGL_BAD_MATCH)?;
    let drawable = |handle| session.surface(handle).map(|surface| surface.drawable.clone());
    let drawables = if draw == 0 { None } else { Some(Drawables { draw: drawable(draw)?, read: drawable(read)? }) };
    require(contexts::make_current(context, drawables), EGL_BAD_ACCESS)
}

/// A program that releases its context on the way out must not hear of a failure.
pub fn release_thread() -> Result {
    calls::enter(contexts::release);
    Ok(true)
}

pub fn query_context(display: Handle, handle: Handle, name: i32, value: Out<i32>) -> Result {
    let session = Session::of(display)?;
    let context = find(display, handle)?;
    let is_current = contexts::current_context().is_some_and(|current| Arc::ptr_eq(&current, &context));
    let drawable = contexts::current_drawable().filter(|_| is_current);
    let found = match name {
        EGL_CONFIG_ID => Some(session.config(context.origin.config).map_or(0, |config| config.id)),
        EGL_CONTEXT_CLIENT_TYPE if context.row.profile == Profile::Es => Some(EGL_OPENGL_ES_API),
        EGL_CONTEXT_CLIENT_TYPE => Some(EGL_OPENGL_API),
        EGL_CONTEXT_CLIENT_VERSION => Some(context.row.version[0].into()),
        EGL_RENDER_BUFFER => Some(drawable.map_or(EGL_NONE, |drawable| objects::render_buffer(&drawable))),
        _ => None,
    };
    answer(found, value)
}

pub fn wait_client() -> Result {
    contexts::wait_for_gl();
    Ok(true)
}

pub fn wait_native(engine: i32) -> Result {
    require(engine == EGL_CORE_NATIVE_ENGINE, EGL_BAD_PARAMETER)?;
    contexts::wait_for_window_system();
    Ok(true)
}

/// An image is of use only through GL_OES_EGL_image, which arbvk lacks, so no target is accepted.
pub fn create_image(
    display: Handle,
    _context: Handle,
    _target: i32,
    _buffer: usize,
    _: Attributes<isize>,
) -> Result<Handle> {
    Session::of(display).and(Err(Error(EGL_BAD_PARAMETER)))
}

pub fn destroy_image(display: Handle, _image: Handle) -> Result {
    Session::of(display).and(Err(Error(EGL_BAD_PARAMETER)))
}
