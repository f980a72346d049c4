//! Attaches buffer objects to buffer textures.

use std::ops::Range;

use translator::TextureTarget;

use crate::commands::prelude::*;
use crate::format::{BaseFormat, InternalFormat};
use crate::objects::{Buffer, BufferSource, Definition};

/// `GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT`: the largest texel.
pub const BUFFER_ALIGNMENT: usize = 16;

gl_enum!(enum BufferTarget, "target for a buffer's texels" { Buffer = TEXTURE_BUFFER });

#[command("glTexBuffer")]
fn tex_buffer(cx: &mut Context, _: BufferTarget, internal: u32, name: u32) -> Result {
    attach(cx, internal, name, |_| Ok(None))
}

#[command("glTexBufferRange")]
fn tex_buffer_range(cx: &mut Context, _: BufferTarget, internal: u32, name: u32, offset: isize, size: isize) -> Result {
    attach(cx, internal, name, |buffer| {
        ensure!(offset >= 0 && size > 0, InvalidValue, "the offset is negative, or the size is not positive");
        let range = offset as usize..offset as usize + size as usize;
        ensure!(range.end <= buffer.size(), InvalidValue, "the range is outside the buffer");
        ensure!(range.start.is_multiple_of(BUFFER_ALIGNMENT), InvalidValue, "the offset is misaligned");
        Ok(Some(range))
    })
}

fn attach(
    cx: &mut Context,
    internal: u32,
    name: u32,
    range_in: impl FnOnce(&Buffer) -> Result<Option<Range<usize>>>,
) -> Result {
    let format = InternalFormat::for_texture(cx.api, internal)?;
    let buffer = cx.shared.buffers.lock().get(name).cloned();
    ensure!(name == 0 || buffer.is_some(), InvalidOperation, "the name is not a buffer's");
    let range = buffer.as_deref().map(range_in).transpose()?.flatten();
    let is_legacy = !matches!(format.base, BaseFormat::Red | BaseFormat::Rg | BaseFormat::Rgba);
    let source = BufferSource::new(buffer, format, range).filter(|_| !is_legacy || !cx.api.is_strictly_core());
    let source = source.ok_or(Error::invalid_enum("format of a buffer texture", internal))?;
    cx.edit_images(TextureTarget::Buffer, |contents, _, _| {
        contents.buffer = Some(source);
        Ok(())
    })
}

/// The active unit's buffer texture, as a row of texels.
pub(super) fn definition(cx: &Context) -> Definition {
    let contents = cx.state.texture_units().current(TextureTarget::Buffer).read();
    let initial = if cx.api.row.profile == crate::api::Profile::Compatibility { gl::LUMINANCE8 } else { gl::R8 };
    let Some(source) = &contents.buffer else { return Definition::new(InternalFormat::known(initial), [0; 3]) };
    Definition::new(source.format, [source.texels(&cx.device.capabilities().limits) as u32, 1, 1])
}

/// What is attached to the active unit's texture of `target`.
pub(super) fn attached(cx: &Context, target: TextureTarget) -> (u32, Range<usize>) {
    let contents = cx.state.texture_units().current(target).read();
    contents.buffer.as_ref().map_or((0, 0..0), |source| (Buffer::name_of(&source.buffer), source.range()))
}

/// The answers that ARB_texture_buffer_object gives through `glGet`.
pub fn buffer_parameter(cx: &Context, name: u32) -> Value {
    match name {
        gl::TEXTURE_BUFFER_DATA_STORE_BINDING => attached(cx, TextureTarget::Buffer).0.into(),
        _ => definition(cx).format.name.into(),
    }
}
