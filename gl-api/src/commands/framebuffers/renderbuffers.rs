//! Renderbuffer objects.

use std::sync::Arc;

use crate::commands::prelude::*;
use crate::format::InternalFormat;
use crate::objects::{Allocation, Attached, Renderbuffer, max_samples};

gl_enum!(pub enum RenderbufferTarget, "renderbuffer target" { Renderbuffer = RENDERBUFFER });

fn bound(cx: &Context) -> Result<&Arc<Renderbuffer>> {
    cx.state.framebuffers().renderbuffer.as_ref().ok_or(Error::invalid_operation("no renderbuffer is bound"))
}

#[command("glGenRenderbuffers")]
fn gen_renderbuffers(cx: &mut Context, Count(count): Count, out: Out<u32>) -> Result {
    out.fill(cx.shared.renderbuffers.lock().reserve(count)?);
    Ok(())
}

#[command("glIsRenderbuffer")]
fn is_renderbuffer(cx: &mut Context, name: u32) -> bool {
    cx.shared.renderbuffers.lock().get(name).is_some()
}

#[command("glBindRenderbuffer", "glBindRenderbufferEXT")]
fn bind_renderbuffer(cx: &mut Context, _: RenderbufferTarget, name: u32) -> Result {
    cx.check_generated(|| name == 0 || cx.shared.renderbuffers.lock().is_used(name))?;
    let create = || Renderbuffer::new(name);
    cx.state.framebuffers_mut().renderbuffer =
        (name != 0).then(|| cx.shared.renderbuffers.lock().get_or_create(name, create)).transpose()?;
    Ok(())
}

#[command("glDeleteRenderbuffers")]
fn delete_renderbuffers(cx: &mut Context, Count(count): Count, names: In<u32>) -> Result {
    for &name in names.read(count)?.iter() {
        let Some(deleted) = cx.shared.renderbuffers.lock().remove(name) else { continue };
        let framebuffers = cx.state.framebuffers_mut();
        framebuffers.renderbuffer.take_if(|bound| Arc::ptr_eq(bound, &deleted));
        let deleted = Attached::Renderbuffer(deleted);
        framebuffers.detach(|attached| *attached == deleted);
    }
    Ok(())
}

#[command("glRenderbufferStorage")]
fn storage(cx: &mut Context, target: RenderbufferTarget, internal: u32, width: Count, height: Count) -> Result {
    storage_multisample(cx, target, Count(0), internal, width, height)
}

#[command("glRenderbufferStorageMultisample")]
fn storage_multisample(
    cx: &mut Context,
    _: RenderbufferTarget,
    samples: Count,
    internal: u32,
    width: Count,
    height: Count,
) -> Result {
    let format = InternalFormat::for_renderbuffer(cx.api, internal)?;
    let renderbuffer = bound(cx)?.clone();
    ensure!(samples.0 == 0 || format.is_es_multisampled(cx.api), InvalidOperation, "integers cannot have samples");
    if samples.0 > max_samples(cx.device.capabilities()) as usize {
        // ARB_internalformat_query gives each format a limit of its own, and with it another error.
        let has_limits = format.is_integer() || cx.api.is_es() || cx.api.advertises("GL_ARB_internalformat_query");
        let code = if has_limits { Code::InvalidOperation } else { Code::InvalidValue };
        return Err(Error::new(code, "there are more than GL_MAX_SAMPLES samples"));
    }
    let allocation = Allocation::new(&cx.device, format, [width.0 as u32, height.0 as u32], samples.0 as u32)?;
    cx.set_renderbuffer_storage(&renderbuffer, allocation);
    Ok(())
}

#[command("glGetRenderbufferParameteriv")]
fn get_parameter(cx: &mut Context, _: RenderbufferTarget, name: u32, out: Out<i32>) -> Result {
    let allocation = bound(cx)?.allocation.lock().clone();
    let (size, samples) =
        allocation.as_ref().map(|allocation| (allocation.size, allocation.samples)).unwrap_or_default();
    let storage = allocation.map(|allocation| allocation.storage);
    let bits = storage.map(|storage| storage.bits()).unwrap_or_default();
    out.reply(match name {
        gl::RENDERBUFFER_WIDTH => size[0],
        gl::RENDERBUFFER_HEIGHT => size[1],
        gl::RENDERBUFFER_SAMPLES => samples,
        gl::RENDERBUFFER_INTERNAL_FORMAT => {
            storage.map_or(if cx.api.is_es() { gl::RGBA4 } else { gl::RGBA }, |storage| storage.internal.name)
        }
        gl::RENDERBUFFER_RED_SIZE..=gl::RENDERBUFFER_STENCIL_SIZE => {
            bits.attachment_sizes()[(name - gl::RENDERBUFFER_RED_SIZE) as usize].into()
        }
        _ => return Err(Error::invalid_enum("renderbuffer parameter", name)),
    });
    Ok(())
}
