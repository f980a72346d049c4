//! `glInvalidateFramebuffer`, with which a pass need not load or store an attachment.

use vk_backend::{Aspects, Rect};

use super::attachments::points;
use crate::commands::prelude::*;
use crate::objects::{BACK, DEPTH_POINT, STENCIL_POINT};
use crate::state::FramebufferTarget;

#[command("glInvalidateFramebuffer")]
fn invalidate(cx: &mut Context, target: FramebufferTarget, count: Count, names: In<u32>) -> Result {
    invalidate_part(cx, target, count, names, 0, 0, Count(i32::MAX as usize), Count(i32::MAX as usize))
}

#[command("glDiscardFramebufferEXT")]
fn discard(cx: &mut Context, target: FramebufferTarget, count: Count, names: In<u32>) -> Result {
    ensure!(target == FramebufferTarget::Both || !cx.settings.strict, InvalidEnum, "the target is not GL_FRAMEBUFFER");
    invalidate(cx, target, count, names)
}

#[command("glInvalidateSubFramebuffer")]
fn invalidate_part(
    cx: &mut Context,
    target: FramebufferTarget,
    Count(count): Count,
    names: In<u32>,
    x: i32,
    y: i32,
    width: Count,
    height: Count,
) -> Result {
    let is_object = cx.state.framebuffers().object(target).is_some();
    let mut chosen = [false; STENCIL_POINT + 1];
    for &name in names.read(count)?.iter() {
        chosen[if is_object { points(cx, name)? } else { default_points(name)? }].fill(true);
    }
    let Ok(surfaces) = cx.state.framebuffers().resolve(cx.renderer.recorder()?, target)? else { return Ok(()) };
    let recorder = match target {
        FramebufferTarget::Read => cx.recorder()?,
        _ => cx.renderer.target(&mut cx.state)?.0,
    };
    let area = Rect { x, y, width: width.0 as u32, height: height.0 as u32 };
    let colors = surfaces.colors.iter().map(|color| (color, Aspects::COLOR));
    let all = colors.chain([(&surfaces.depth, Aspects::DEPTH), (&surfaces.stencil, Aspects::STENCIL)]);
    for ((surface, aspect), is_chosen) in all.zip(chosen) {
        let is_covered = |whole| area.intersect(whole) == Some(whole);
        if let Some(surface) = surface.as_ref().filter(|surface| is_chosen && is_covered(Rect::of_size(surface.size())))
        {
            recorder.invalidate(&surface.layered_attachment(false), aspect)?;
        }
    }
    Ok(())
}

/// What the window shows is never given up.
fn default_points(name: u32) -> Result<std::ops::Range<usize>> {
    Ok(match name {
        gl::COLOR | gl::BACK_LEFT => BACK..BACK + 1,
        gl::DEPTH => DEPTH_POINT..DEPTH_POINT + 1,
        gl::STENCIL => STENCIL_POINT..STENCIL_POINT + 1,
        gl::FRONT_LEFT | gl::FRONT_RIGHT | gl::BACK_RIGHT | gl::ACCUM | gl::AUX0..=gl::AUX3 => 0..0,
        _ => return Err(Error::invalid_enum("buffer of the default framebuffer", name)),
    })
}
