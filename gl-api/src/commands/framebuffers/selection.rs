//! `glDrawBuffer`, `glDrawBuffers` and `glReadBuffer`.

use translator::limits::DRAW_BUFFERS;

use crate::commands::prelude::*;
use crate::objects::{BufferSelection, ColorBuffer, max_color_attachments};
use crate::state::FramebufferTarget;

pub fn is_selectable(cx: &Context, target: FramebufferTarget, name: u32) -> bool {
    check_name(cx, target, name).is_ok()
}

/// Fails unless `name` is `GL_NONE`, or stands for a colour buffer that the bound framebuffer could have.
fn check_name(cx: &Context, target: FramebufferTarget, name: u32) -> Result {
    let framebuffers = cx.state.framebuffers();
    let first_place = BufferSelection::places(name).next();
    let exists = match name {
        gl::NONE => true,
        gl::BACK if cx.api.is_es() => framebuffers.object(target).is_none(),
        gl::FRONT_LEFT..=gl::AUX3 if !cx.api.is_strictly_es() => framebuffers
            .default_in_use(target)
            .is_some_and(|drawable| first_place.is_some_and(|place| drawable.format.has(ColorBuffer::ALL[place]))),
        gl::COLOR_ATTACHMENT0..=gl::COLOR_ATTACHMENT31 => {
            let limit = max_color_attachments(cx.device.capabilities());
            framebuffers.object(target).is_some() && first_place.is_some_and(|place| place < limit)
        }
        _ => return Err(Error::invalid_enum("colour buffer", name)),
    };
    ensure!(exists, InvalidOperation, "the framebuffer cannot have that colour buffer");
    Ok(())
}

#[command("glDrawBuffer", listed)]
fn draw_buffer(cx: &mut Context, name: u32) -> Result {
    check_name(cx, FramebufferTarget::Draw, name)?;
    cx.state
        .framebuffers_mut()
        .select(FramebufferTarget::Draw, |selection| selection.draw = BufferSelection::only(name).draw);
    Ok(())
}

#[command("glDrawBuffers", captures)]
fn draw_buffers(cx: &mut Context, count: i32, names: In<u32>) -> Result {
    let mut draw = [gl::NONE; DRAW_BUFFERS];
    let is_count_valid = count as usize <= max_color_attachments(cx.device.capabilities());
    if is_count_valid {
        draw[..count as usize].copy_from_slice(&names.read(count as usize)?);
    }
    let command = move |cx: &mut Context| {
        ensure!(is_count_valid, InvalidValue, "the number of buffers is negative or above GL_MAX_DRAW_BUFFERS");
        for (index, &name) in draw.iter().enumerate() {
            if (gl::FRONT..=gl::FRONT_AND_BACK).contains(&name) && !(name == gl::BACK && cx.api.is_es()) {
                return Err(Error::invalid_enum("single colour buffer", name));
            }
            check_name(cx, FramebufferTarget::Draw, name)?;
            ensure!(name == gl::NONE || !draw[..index].contains(&name), InvalidOperation, "a buffer is named twice");
        }
        if cx.api.is_strictly_es() {
            let is_object = cx.state.framebuffers().draw_object.is_some();
            let is_in_order = || (gl::COLOR_ATTACHMENT0..).zip(draw).all(|(own, name)| name == own || name == gl::NONE);
            let is_allowed = if is_object { is_in_order() } else { count == 1 };
            ensure!(is_allowed, InvalidOperation, "in OpenGL ES each output has only its own buffer");
        }
        cx.state.framebuffers_mut().select(FramebufferTarget::Draw, |selection| selection.draw = draw);
        Ok(())
    };
    cx.record(command)
}

#[command("glReadBuffer", listed)]
fn read_buffer(cx: &mut Context, name: u32) -> Result {
    check_name(cx, FramebufferTarget::Read, name)?;
    cx.state.framebuffers_mut().select(FramebufferTarget::Read, |selection| selection.read = name);
    Ok(())
}
