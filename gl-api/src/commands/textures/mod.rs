//! Texture objects: names and bindings here; images, parameters and sampler objects in the files beside.

mod buffers;
mod clear;
mod compressed;
mod copies;
mod copy_image;
mod images;
mod immutable;
mod multisample;
mod parameters;
mod queries;
mod samplers;
mod shape;

use std::sync::Arc;

pub use buffers::{BUFFER_ALIGNMENT, buffer_parameter};
use translator::TextureTarget;

use super::prelude::*;
use crate::objects::{Attached, Texture};

#[command("glActiveTexture", listed)]
fn active_texture(cx: &mut Context, name: u32) -> Result {
    let unit = numbered("texture unit", name, gl::TEXTURE0, cx.texture_units)?;
    cx.state.select_texture_unit(unit);
    Ok(())
}

#[command("glGenTextures", "glGenTexturesEXT")]
fn gen_textures(cx: &mut Context, Count(count): Count, out: Out<u32>) -> Result {
    out.fill(cx.shared.textures.lock().reserve(count)?);
    Ok(())
}

#[command("glIsTexture", "glIsTextureEXT")]
fn is_texture(cx: &mut Context, name: u32) -> bool {
    cx.shared.textures.lock().get(name).is_some()
}

#[command("glBindTexture", listed)]
fn bind_texture(cx: &mut Context, target: TextureTarget, name: u32) -> Result {
    if cx.state.texture_units().has_current(target, name) {
        return Ok(());
    }
    let texture = cx.texture_to_bind(name, target, cx.binding_rule())?;
    cx.state.texture_units_mut().bind(target, texture);
    Ok(())
}

#[command("glDeleteTextures", "glDeleteTexturesEXT")]
fn delete_textures(cx: &mut Context, Count(count): Count, names: In<u32>) -> Result {
    for &name in names.read(count)?.iter() {
        let Some(deleted) = cx.remove_texture(name) else { continue };
        deleted.delete();
        cx.state.texture_units_mut().unbind_textures(|texture| Arc::ptr_eq(texture, &deleted));
        if deleted.read().is_rendered() {
            let is_deleted = |attached: &Attached| matches!(attached, Attached::Texture { texture, .. } if Arc::ptr_eq(texture, &deleted));
            cx.state.framebuffers_mut().detach(is_deleted);
        }
    }
    Ok(())
}

/// Every texture is resident, in which case the array is left alone.
#[command("glAreTexturesResident", "glAreTexturesResidentEXT")]
fn are_textures_resident(cx: &mut Context, Count(count): Count, names: In<u32>, _residences: Out<u8>) -> Result<bool> {
    let textures = cx.shared.textures.lock();
    ensure!(names.read(count)?.iter().all(|&name| textures.is_used(name)), InvalidValue, "a name is not a texture's");
    Ok(true)
}

#[command("glPrioritizeTextures", captures)]
fn prioritize_textures(cx: &mut Context, Count(count): Count, names: In<u32>, priorities: In<f32>) -> Result {
    let pairs = fallible::collect(names.read(count)?.iter().copied().zip(priorities.read(count)?.iter().copied()))?;
    let command = move |cx: &mut Context| {
        let textures = cx.shared.textures.lock();
        for (texture, priority) in pairs.iter().filter_map(|&(name, priority)| Some((textures.get(name)?, priority))) {
            cx.stacks.server.iter_mut().for_each(|frame| frame.remember(texture));
            texture.edit().parameters.priority = priority.clamp(0.0, 1.0);
        }
        Ok(())
    };
    cx.record(command)
}

#[command("glGenerateMipmap")]
fn generate_mipmap(cx: &mut Context, target: TextureTarget) -> Result {
    if !target.has_mipmaps() {
        return Err(Error::invalid_enum("target for mipmaps", target.to_gl()));
    }
    let api = cx.api;
    cx.edit_images(target, |contents, recorder, _| {
        if let Some(base) = contents.level(contents.level_limits().0, 0) {
            base.definition.format.check_es_mipmaps(api)?;
        }
        contents.generate_mipmaps(recorder)
    })
}

#[command("glTextureBarrier", "glTextureBarrierNV", listed)]
fn texture_barrier(cx: &mut Context) -> Result {
    cx.recorder()?.texture_barrier();
    Ok(())
}

/// The texture with a name, for the commands that bind none.
fn named(cx: &Context, name: u32, code: Code) -> Result<Arc<Texture>> {
    cx.shared.textures.lock().get(name).cloned().ok_or(Error::new(code, "the name is not a texture's"))
}
