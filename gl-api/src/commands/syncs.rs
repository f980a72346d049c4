//! ARB_sync. A `GLsync` is a name in the share group, so a stale or wild one is merely not found.

use std::time::Duration;

use vk_backend::Fence;

use super::prelude::*;

fn find(cx: &Context, sync: usize) -> Result<Fence> {
    let fence = u32::try_from(sync).ok().and_then(|name| cx.shared.syncs.lock().get(name).cloned());
    fence.ok_or(Error::invalid_value("there is no such sync object"))
}

#[command("glFenceSync")]
fn fence_sync(cx: &mut Context, condition: u32, flags: u32) -> Result<usize> {
    if condition != gl::SYNC_GPU_COMMANDS_COMPLETE {
        return Err(Error::invalid_enum("sync condition", condition));
    }
    ensure!(flags == 0, InvalidValue, "the flags are not zero");
    let fence = cx.renderer.fence()?;
    Ok(cx.shared.syncs.lock().add(fence)? as usize)
}

#[command("glIsSync")]
fn is_sync(cx: &mut Context, sync: usize) -> bool {
    find(cx, sync).is_ok()
}

#[command("glDeleteSync")]
fn delete_sync(cx: &mut Context, sync: usize) -> Result {
    if sync != 0 {
        find(cx, sync)?;
        cx.shared.syncs.lock().remove(sync as u32);
    }
    Ok(())
}

/// What `glClientWaitSync` returns.
struct WaitStatus(u32);

impl Returned for WaitStatus {
    type Raw = u32;
    const ON_ERROR: u32 = gl::WAIT_FAILED;

    fn into_raw(self) -> u32 {
        self.0
    }
}

#[command("glClientWaitSync")]
fn client_wait_sync(cx: &mut Context, sync: usize, flags: u32, nanoseconds: u64) -> Result<WaitStatus> {
    let fence = find(cx, sync)?;
    ensure!(flags & !gl::SYNC_FLUSH_COMMANDS_BIT == 0, InvalidValue, "the flags have an unknown bit");
    // Programs leave out the flag that asks for this, since no driver lets them hang.
    cx.renderer.release(&fence)?;
    Ok(WaitStatus(if fence.passes_within(Duration::ZERO) {
        gl::ALREADY_SIGNALED
    } else if nanoseconds > 0 && fence.passes_within(Duration::from_nanos(nanoseconds)) {
        gl::CONDITION_SATISFIED
    } else {
        gl::TIMEOUT_EXPIRED
    }))
}

/// All contexts submit to one queue, in order, so later commands already follow the fence.
#[command("glWaitSync")]
fn wait_sync(cx: &mut Context, sync: usize, flags: u32, timeout: u64) -> Result {
    find(cx, sync)?;
    ensure!(flags == 0, InvalidValue, "the flags are not zero");
    ensure!(timeout == u64::MAX, InvalidValue, "the timeout is not GL_TIMEOUT_IGNORED");
    Ok(())
}

#[command("glGetSynciv")]
fn get_sync(
    cx: &mut Context,
    sync: usize,
    parameter: u32,
    Count(room): Count,
    length: Out<i32>,
    out: Out<i32>,
) -> Result {
    let fence = find(cx, sync)?;
    if parameter == gl::SYNC_STATUS {
        // A program that polls must see it pass in the end.
        cx.renderer.release(&fence)?;
    }
    let value = match parameter {
        gl::OBJECT_TYPE => gl::SYNC_FENCE,
        gl::SYNC_CONDITION => gl::SYNC_GPU_COMMANDS_COMPLETE,
        gl::SYNC_FLAGS => 0,
        gl::SYNC_STATUS if fence.passes_within(Duration::ZERO) => gl::SIGNALED,
        gl::SYNC_STATUS => gl::UNSIGNALED,
        _ => return Err(Error::invalid_enum("parameter of a sync object", parameter)),
    };
    out.fill(std::iter::once(value as i32).take(room));
    length.set(room.min(1) as i32);
    Ok(())
}
