//! EGL fence syncs.

use std::sync::Arc;
use std::time::Duration;

use vk_backend::{Fence, Recorder};

use super::display::{Handle, Session, answer, register};
use super::error::{Error, Result, require};
use super::{Attributes, Word};
use crate::boundary::Out;
use crate::winsys::contexts;
use crate::winsys::enums::*;

fn find(display: Handle, sync: Handle) -> Result<Arc<Fence>> {
    Session::of(display)?.fences.lock().get(&sync).cloned().ok_or(Error(EGL_BAD_PARAMETER))
}

fn require_context_on(display: Handle) -> Result {
    require(contexts::current_context().is_some_and(|context| context.origin.display == display), EGL_BAD_MATCH)
}

pub fn create_sync<T: Word>(display: Handle, kind: i32, attributes: Attributes<T>) -> Result<Handle> {
    let session = Session::of(display)?;
    require(kind == EGL_SYNC_FENCE, EGL_BAD_PARAMETER)?;
    require(attributes.pairs().next().is_none(), EGL_BAD_ATTRIBUTE)?;
    require_context_on(display)?;
    Ok(register(&session.fences, contexts::with_recorder(Recorder::fence).ok_or(Error(EGL_BAD_ALLOC))?))
}

/// The extension has another error for an unknown kind.
pub fn create_sync_khr(display: Handle, kind: i32, attributes: Attributes) -> Result<Handle> {
    Session::of(display)?;
    require(kind == EGL_SYNC_FENCE, EGL_BAD_ATTRIBUTE)?;
    create_sync(display, kind, attributes)
}

pub fn destroy_sync(display: Handle, sync: Handle) -> Result {
    require(Session::of(display)?.fences.lock().remove(&sync).is_some(), EGL_BAD_PARAMETER)
}

/// The flags can ask only for a flush, which making the fence did: any thread may wait for it, with no context.
pub fn client_wait_sync(display: Handle, sync: Handle, _flags: i32, timeout: u64) -> Result<i32> {
    let passed = find(display, sync)?.passes_within(Duration::from_nanos(timeout));
    Ok(if passed { EGL_CONDITION_SATISFIED } else { EGL_TIMEOUT_EXPIRED })
}

/// All contexts submit to one queue, in order, so later commands already follow the fence.
pub fn wait_sync(display: Handle, sync: Handle, flags: i32) -> Result {
    find(display, sync)?;
    require(flags == 0, EGL_BAD_PARAMETER)?;
    require_context_on(display)
}

pub fn get_sync_attrib<T: Word>(display: Handle, sync: Handle, name: i32, value: Out<T>) -> Result {
    let fence = find(display, sync)?;
    let found = match name {
        EGL_SYNC_TYPE => Some(EGL_SYNC_FENCE),
        EGL_SYNC_CONDITION => Some(EGL_SYNC_PRIOR_COMMANDS_COMPLETE),
        EGL_SYNC_STATUS => Some(if fence.passes_within(Duration::ZERO) { EGL_SIGNALED } else { EGL_UNSIGNALED }),
        _ => None,
    };
    answer(found.map(|found| T::from(found as i16)), value)
}
