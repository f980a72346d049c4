//! Framebuffers: the objects' names and bindings here; attachments, clears and blits in the files beside.

mod attachments;
mod blit;
mod clear;
mod invalidate;
mod queries;
mod renderbuffers;
mod selection;

use std::sync::Arc;

pub use selection::is_selectable;

use super::prelude::*;
use crate::objects::Framebuffer;
use crate::state::FramebufferTarget;

#[command("glGenFramebuffers")]
fn gen_framebuffers(cx: &mut Context, Count(count): Count, out: Out<u32>) -> Result {
    out.fill(cx.shared.framebuffers.lock().reserve(count)?);
    Ok(())
}

#[command("glIsFramebuffer")]
fn is_framebuffer(cx: &mut Context, name: u32) -> bool {
    cx.shared.framebuffers.lock().get(name).is_some()
}

/// Outside the core profile any name may be bound, as the EXT version allows.
#[command("glBindFramebuffer", "glBindFramebufferEXT")]
fn bind_framebuffer(cx: &mut Context, target: FramebufferTarget, name: u32) -> Result {
    cx.check_generated(|| name == 0 || cx.shared.framebuffers.lock().is_used(name))?;
    let object = (name != 0)
        .then(|| cx.shared.framebuffers.lock().get_or_create(name, || Framebuffer::new(name, cx.api)))
        .transpose()?;
    let framebuffers = cx.state.framebuffers_mut();
    if target != FramebufferTarget::Draw {
        framebuffers.read_object = object.clone();
    }
    if target != FramebufferTarget::Read {
        framebuffers.draw_object = object;
    }
    Ok(())
}

#[command("glDeleteFramebuffers")]
fn delete_framebuffers(cx: &mut Context, Count(count): Count, names: In<u32>) -> Result {
    for &name in names.read(count)?.iter() {
        let Some(deleted) = cx.shared.framebuffers.lock().remove(name) else { continue };
        let framebuffers = cx.state.framebuffers_mut();
        for binding in [&mut framebuffers.draw_object, &mut framebuffers.read_object] {
            binding.take_if(|bound| Arc::ptr_eq(bound, &deleted));
        }
    }
    Ok(())
}

#[command("glCheckFramebufferStatus")]
fn check_framebuffer_status(cx: &mut Context, target: FramebufferTarget) -> Result<u32> {
    let resolved = cx.state.framebuffers().resolve(cx.renderer.recorder()?, target)?;
    Ok(resolved.map_or_else(GlEnum::to_gl, |_| gl::FRAMEBUFFER_COMPLETE))
}
