//! ARB_texture_storage.

use translator::TextureTarget;

use super::images::check_mutable;
use super::shape::ImageIndex;
use crate::commands::pixels::memory::extent;
use crate::commands::prelude::*;
use crate::format::InternalFormat;
use crate::objects::{Definition, Geometry};

#[command("glTexStorage1D")]
fn tex_storage_1d(cx: &mut Context, target: u32, levels: i32, internal: u32, width: i32) -> Result {
    tex_storage(cx, target, levels, internal, &[width])
}

#[command("glTexStorage2D")]
fn tex_storage_2d(cx: &mut Context, target: u32, levels: i32, internal: u32, width: i32, height: i32) -> Result {
    tex_storage(cx, target, levels, internal, &[width, height])
}

#[command("glTexStorage3D")]
fn tex_storage_3d(
    cx: &mut Context,
    target: u32,
    levels: i32,
    internal: u32,
    width: i32,
    height: i32,
    depth: i32,
) -> Result {
    tex_storage(cx, target, levels, internal, &[width, height, depth])
}

fn tex_storage(cx: &mut Context, target: u32, levels: i32, internal: u32, sizes: &[i32]) -> Result {
    // A cube map is named whole here, not by its faces.
    let first_image = if target == gl::TEXTURE_CUBE_MAP { gl::TEXTURE_CUBE_MAP_POSITIVE_X } else { target };
    let index = ImageIndex::specified(cx, first_image, 0, sizes.len())?;
    if !index.is_proxy {
        TextureTarget::from_gl(target)?;
    }
    let format = InternalFormat::for_texture(cx.api, internal)?;
    ensure!(format.sized, InvalidEnum, "the internal format has no size");
    ensure!(
        levels > 0 && sizes.iter().all(|&size| size > 0),
        InvalidValue,
        "a size or the number of levels is not positive"
    );
    let (levels, size) = (levels as u32, extent(sizes)?);
    let max_levels = index.target.max_levels(&cx.device.capabilities().limits);
    let possible_levels = index.target.chain_length(index.target.reorder(size)).min(max_levels);
    ensure!(levels <= possible_levels, InvalidOperation, "the size does not allow that many levels");
    let definition = index.define(cx, format, size, 0)?;
    if index.is_proxy {
        cx.state.proxies_mut().retain(|&(target, _), _| target != index.target);
        for level in 0..levels {
            let shrunk = definition.map(|base| Definition { size: index.target.shrink(base.size, level), ..base });
            ImageIndex { level, ..index }.set_proxy(cx, shrunk);
        }
        return Ok(());
    }
    ensure!(cx.state.texture_units().current(index.target).name != 0, InvalidOperation, "no named texture is bound");
    cx.edit_images(index.target, |contents, recorder, _| {
        check_mutable(contents)?;
        contents.define_immutable(recorder, levels, definition?)
    })
}
