//! Answers questions about the attachments of either kind of framebuffer.

use translator::TextureTarget;

use super::attachments::points;
use crate::commands::prelude::*;
use crate::format::{Precision, Storage};
use crate::objects::{Attached, BufferSelection, ColorBuffer, Drawable};
use crate::state::FramebufferTarget;

#[command("glGetFramebufferAttachmentParameteriv")]
fn get_attachment_parameter(
    cx: &mut Context,
    target: FramebufferTarget,
    attachment: u32,
    name: u32,
    out: Out<i32>,
) -> Result {
    let framebuffers = cx.state.framebuffers();
    let is_es2 = cx.api.is_strictly_es() && cx.api.row.version < [3, 0];
    // OpenGL ES has no `GL_INDEX`, and gives the type of the image's depths.
    let is_index = matches!(attachment, gl::STENCIL | gl::STENCIL_ATTACHMENT) && !cx.api.is_es();
    let Some(object) = framebuffers.object(target) else {
        ensure!(!is_es2, InvalidOperation, "no framebuffer object is bound");
        let storage = framebuffers
            .default_in_use(target)
            .map(|drawable| default_storage(cx, drawable, attachment))
            .transpose()?;
        out.reply(match (storage.flatten(), name) {
            (None, _) => empty_parameter(name)?,
            (Some(_), gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) => gl::FRAMEBUFFER_DEFAULT,
            (storage, _) => format_parameter(storage, is_index, name)?,
        });
        return Ok(());
    };
    let attachments = object.setup.lock().attachments[points(cx, attachment)?].to_vec();
    ensure!(attachments.first() == attachments.last(), InvalidOperation, "the depth and stencil attachments differ");
    let is_ambiguous = attachments.len() > 1 && name == gl::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE;
    ensure!(!is_ambiguous || !cx.settings.strict, InvalidOperation, "depth and stencil have different types");
    let Some(attached) = &attachments[0] else {
        ensure!(!is_es2 || name == gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, InvalidEnum, "nothing is attached");
        return empty_parameter(name).map(|value| out.reply(value));
    };
    out.reply(match (attached, name) {
        (Attached::Renderbuffer(_), gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) => gl::RENDERBUFFER,
        (Attached::Renderbuffer(renderbuffer), gl::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) => renderbuffer.name,
        (Attached::Texture { .. }, gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) => gl::TEXTURE,
        (Attached::Texture { texture, .. }, gl::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) => texture.name,
        (Attached::Texture { level, .. }, gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) => *level,
        (Attached::Texture { layer, .. }, gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER) => layer.unwrap_or(0),
        (Attached::Texture { layer, .. }, gl::FRAMEBUFFER_ATTACHMENT_LAYERED) => layer.is_none().into(),
        (Attached::Texture { texture, face, layer, .. }, gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) => {
            if texture.target == TextureTarget::Cube && layer.is_some() {
                gl::TEXTURE_CUBE_MAP_POSITIVE_X + face
            } else {
                0
            }
        }
        _ => {
            let storage = attached.surface(cx.renderer.recorder()?)?.map(|surface| surface.storage());
            format_parameter(storage, is_index, name)?
        }
    });
    Ok(())
}

fn default_storage(cx: &Context, drawable: &Drawable, name: u32) -> Result<Option<Storage>> {
    let format = cx.state.framebuffers().format_of(drawable);
    let depth_stencil = format.depth_stencil_storage(cx.device.capabilities());
    Ok(match name {
        gl::BACK if cx.api.is_es() => Some(format.color_storage()),
        gl::FRONT if cx.api.is_strictly_es() => return Err(Error::invalid_enum("buffer in OpenGL ES", name)),
        gl::FRONT_LEFT..=gl::BACK | gl::AUX0..=gl::AUX3 => {
            let exists = BufferSelection::places(name).any(|place| format.has(ColorBuffer::ALL[place]));
            exists.then(|| format.color_storage())
        }
        gl::DEPTH => depth_stencil.filter(|_| format.depth_bits > 0),
        gl::STENCIL => depth_stencil.filter(|_| format.stencil_bits > 0),
        _ => return Err(Error::invalid_enum("buffer of the default framebuffer", name)),
    })
}

fn empty_parameter(name: u32) -> Result<u32> {
    let has_answer = matches!(name, gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE | gl::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    ensure!(has_answer, InvalidOperation, "nothing is attached");
    Ok(gl::NONE)
}

fn format_parameter(storage: Option<Storage>, is_index: bool, name: u32) -> Result<u32> {
    let format = storage.map(|storage| storage.internal);
    Ok(match name {
        gl::FRAMEBUFFER_ATTACHMENT_RED_SIZE..=gl::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE => {
            let sizes = storage.map(Storage::bits).unwrap_or_default().attachment_sizes();
            sizes[(name - gl::FRAMEBUFFER_ATTACHMENT_RED_SIZE) as usize].into()
        }
        gl::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE if is_index => gl::INDEX,
        gl::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE => format.map_or(gl::NONE, |format| format.component_type()),
        gl::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING
            if format.is_some_and(|format| format.precision == Precision::Srgb8) =>
        {
            gl::SRGB
        }
        gl::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING => gl::LINEAR,
        _ => return Err(Error::invalid_enum("parameter of this attachment", name)),
    })
}
