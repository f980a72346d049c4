//! The rows of `glGet` that concern textures.

use translator::TextureTarget::{self, Cube, D1, D1Array, D2, D2Array, D3, Rectangle};
use translator::limits::{self, STAGE_SAMPLERS};

use crate::commands::prelude::*;
use crate::commands::textures;
use crate::format::general_compressed_formats;
use crate::objects::{Geometry, max_buffer_texels, shader_limits};

pub fn value(cx: &Context, name: u32) -> Option<Value> {
    let (state, device) = (&cx.state, cx.device.capabilities());
    let texture = |target: TextureTarget| state.texture_units().current(target).name.into();
    Some(match name {
        gl::ACTIVE_TEXTURE => (gl::TEXTURE0 + state.texture_units().active as u32).into(),
        gl::TEXTURE_BINDING_1D => texture(D1),
        gl::TEXTURE_BINDING_2D => texture(D2),
        gl::TEXTURE_BINDING_3D => texture(D3),
        gl::TEXTURE_BINDING_CUBE_MAP => texture(Cube),
        gl::TEXTURE_BINDING_RECTANGLE => texture(Rectangle),
        gl::TEXTURE_BINDING_1D_ARRAY => texture(D1Array),
        gl::TEXTURE_BINDING_2D_ARRAY => texture(D2Array),
        gl::TEXTURE_BINDING_BUFFER => texture(TextureTarget::Buffer),
        gl::TEXTURE_BINDING_2D_MULTISAMPLE => texture(TextureTarget::Multisample),
        gl::TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY => texture(TextureTarget::MultisampleArray),
        gl::TEXTURE_BUFFER_DATA_STORE_BINDING | gl::TEXTURE_BUFFER_FORMAT_ARB => textures::buffer_parameter(cx, name),
        gl::MAX_TEXTURE_BUFFER_SIZE => max_buffer_texels(&device.limits).into(),
        gl::TEXTURE_BUFFER_OFFSET_ALIGNMENT => textures::BUFFER_ALIGNMENT.into(),
        gl::SAMPLER_BINDING => {
            state.texture_units().sampler(state.texture_units().active).map_or(0, |sampler| sampler.name).into()
        }
        gl::MAX_TEXTURE_IMAGE_UNITS | gl::MAX_VERTEX_TEXTURE_IMAGE_UNITS | gl::MAX_GEOMETRY_TEXTURE_IMAGE_UNITS => {
            STAGE_SAMPLERS.into()
        }
        gl::MAX_COMBINED_TEXTURE_IMAGE_UNITS => shader_limits(device).samplers.into(),
        gl::MAX_TEXTURE_SIZE => D2.max_side(&device.limits).into(),
        gl::MAX_3D_TEXTURE_SIZE => D3.max_side(&device.limits).into(),
        gl::MAX_CUBE_MAP_TEXTURE_SIZE => Cube.max_side(&device.limits).into(),
        gl::MAX_RECTANGLE_TEXTURE_SIZE => Rectangle.max_side(&device.limits).into(),
        gl::MAX_ARRAY_TEXTURE_LAYERS => device.limits.image_layers.into(),
        gl::MIN_PROGRAM_TEXEL_OFFSET => (*limits::TEXEL_OFFSETS.start()).into(),
        gl::MAX_PROGRAM_TEXEL_OFFSET => (*limits::TEXEL_OFFSETS.end()).into(),
        gl::MAX_TEXTURE_LOD_BIAS => device.limits.lod_bias.into(),
        gl::MAX_TEXTURE_MAX_ANISOTROPY_EXT => device.limits.anisotropy.into(),
        gl::NUM_COMPRESSED_TEXTURE_FORMATS => general_compressed_formats(cx.api).count().into(),
        _ => return None,
    })
}
