//! Attaches images to framebuffer objects.

use std::ops::Range;

use translator::TextureTarget;

use super::renderbuffers::RenderbufferTarget;
use crate::commands::prelude::*;
use crate::objects::{Attached, DEPTH_POINT, Geometry, ImageTarget, STENCIL_POINT, max_color_attachments};
use crate::state::FramebufferTarget;

/// The places that an attachment's name stands for.
pub(super) fn points(cx: &Context, name: u32) -> Result<Range<usize>> {
    Ok(match name {
        gl::DEPTH_ATTACHMENT => DEPTH_POINT..DEPTH_POINT + 1,
        gl::STENCIL_ATTACHMENT => STENCIL_POINT..STENCIL_POINT + 1,
        gl::DEPTH_STENCIL_ATTACHMENT => DEPTH_POINT..STENCIL_POINT + 1,
        gl::COLOR_ATTACHMENT0..=gl::COLOR_ATTACHMENT31 => {
            let index = (name - gl::COLOR_ATTACHMENT0) as usize;
            ensure!(
                index < max_color_attachments(cx.device.capabilities()),
                InvalidOperation,
                "there is no such colour attachment"
            );
            index..index + 1
        }
        _ => return Err(Error::invalid_enum("attachment", name)),
    })
}

fn attach(cx: &mut Context, target: FramebufferTarget, attachment: u32, image: Option<Attached>) -> Result {
    cx.set_attachments(target, points(cx, attachment)?, image)
}

#[command("glFramebufferRenderbuffer")]
fn attach_renderbuffer(
    cx: &mut Context,
    target: FramebufferTarget,
    attachment: u32,
    _: RenderbufferTarget,
    name: u32,
) -> Result {
    let renderbuffer = cx.shared.renderbuffers.lock().get(name).cloned();
    ensure!(name == 0 || renderbuffer.is_some(), InvalidOperation, "the name is not a renderbuffer's");
    attach(cx, target, attachment, renderbuffer.map(Attached::Renderbuffer))
}

#[command("glFramebufferTexture{1,2}D")]
fn attach_texture<const N: usize>(
    cx: &mut Context,
    target: FramebufferTarget,
    attachment: u32,
    image: u32,
    name: u32,
    level: i32,
) -> Result {
    let face_of = |kind| named_face(image, kind, N);
    attach(cx, target, attachment, texture_image(cx, name, face_of, level, Some(0))?)
}

#[command("glFramebufferTexture3D", "glFramebufferTexture3DOES")]
fn attach_slice(
    cx: &mut Context,
    target: FramebufferTarget,
    attachment: u32,
    image: u32,
    name: u32,
    level: i32,
    slice: i32,
) -> Result {
    let face_of = |kind| named_face(image, kind, 3);
    attach(cx, target, attachment, texture_image(cx, name, face_of, level, Some(slice))?)
}

#[command("glFramebufferTextureLayer")]
fn attach_layer(
    cx: &mut Context,
    target: FramebufferTarget,
    attachment: u32,
    name: u32,
    level: i32,
    layer: i32,
) -> Result {
    let face_of = |kind: TextureTarget| {
        kind.has_layers().then_some(0).ok_or(Error::invalid_operation("the texture has no layers"))
    };
    attach(cx, target, attachment, texture_image(cx, name, face_of, level, Some(layer))?)
}

#[command("glFramebufferTexture")]
fn attach_all_layers(cx: &mut Context, target: FramebufferTarget, attachment: u32, name: u32, level: i32) -> Result {
    ensure!(name == 0 || cx.shared.textures.lock().get(name).is_some(), InvalidValue, "the name is not a texture's");
    attach(cx, target, attachment, texture_image(cx, name, |_| Ok(0), level, None)?)
}

#[command("glFramebufferTextureFaceARB")]
fn attach_face(
    cx: &mut Context,
    target: FramebufferTarget,
    attachment: u32,
    name: u32,
    level: i32,
    face: u32,
) -> Result {
    ensure!(name == 0 || cx.shared.textures.lock().get(name).is_some(), InvalidValue, "the name is not a texture's");
    let face_of = |kind| {
        ensure!(kind == TextureTarget::Cube, InvalidOperation, "the texture is not a cube map");
        named_face(face, kind, 2)
    };
    attach(cx, target, attachment, texture_image(cx, name, face_of, level, Some(0))?)
}

/// The face that `textarget` names, if it suits both the texture and the command.
fn named_face(name: u32, kind: TextureTarget, dimensions: usize) -> Result<u32> {
    let image = ImageTarget::from_gl(name)?;
    let suits = image.target == kind && kind.dimensions() == dimensions && kind.filtered_axes() == dimensions;
    ensure!(suits && !image.is_proxy, InvalidOperation, "textarget does not suit the texture and the command");
    Ok(image.face)
}

/// Nothing for the name 0, whatever the other arguments are.
fn texture_image(
    cx: &Context,
    name: u32,
    face_of: impl FnOnce(TextureTarget) -> Result<u32>,
    level: i32,
    layer: Option<i32>,
) -> Result<Option<Attached>> {
    if name == 0 {
        return Ok(None);
    }
    let texture =
        cx.shared.textures.lock().get(name).cloned().ok_or(Error::invalid_operation("the name is not a texture's"))?;
    ensure!(texture.target != TextureTarget::Buffer, InvalidOperation, "a buffer texture cannot be drawn to");
    let is_flat = !texture.target.has_layers() && texture.target.faces() == 1;
    let (face, layer) = (face_of(texture.target)?, layer.map(i32::cast_unsigned).or(is_flat.then_some(0)));
    let limits = &cx.device.capabilities().limits;
    let layers =
        if texture.target == TextureTarget::D3 { texture.target.max_side(limits) } else { limits.image_layers };
    let level = texture.target.checked_level(limits, level)?;
    ensure!(layer < Some(layers), InvalidValue, "the layer is out of range");
    Ok(Some(Attached::Texture { texture, level, face, layer }))
}
