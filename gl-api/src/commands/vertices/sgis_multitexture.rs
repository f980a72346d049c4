//! SGIS_multitexture, which came before the ARB's. This is the form that drivers shipped, and that GLQuake and the games
//! after it call. The registry has only a later draft with other numbers, which was withdrawn.

use translator::limits::TEXTURE_COORDS;

use super::immediate::multi_tex_coord;
use crate::api::Profile;
use crate::commands::prelude::*;

const SELECTED_TEXTURE: u32 = 0x835b;
const SELECTED_TEXTURE_COORD_SET: u32 = 0x835c;
const MAX_TEXTURES: u32 = 0x835d;
const TEXTURE0: u32 = 0x835e;

/// The ARB's name for a unit.
#[inline(always)]
pub fn arb_unit(unit: u32) -> u32 {
    unit.wrapping_sub(TEXTURE0).wrapping_add(gl::TEXTURE0)
}

#[command("glMTexCoord{1,2,3,4}{s,i,f,d}{,v}SGIS", "glMultiTexCoord{1,2,3,4}{s,i,f,d}{,v}SGIS", anywhere)]
#[inline(always)]
fn tex_coord<T: Scalar, const N: usize>(cx: &mut Context, unit: u32, coordinates: [T; N]) -> Result {
    multi_tex_coord(cx, arb_unit(unit), coordinates)
}

#[command("glSelectTextureSGIS", listed)]
fn select_texture(cx: &mut Context, unit: u32) -> Result {
    numbered("texture unit", unit, TEXTURE0, TEXTURE_COORDS).map(|unit| cx.state.select_texture_unit(unit))
}

#[command("glSelectTextureCoordSetSGIS")]
fn select_coordinates(cx: &mut Context, unit: u32) -> Result {
    numbered("set of texture coordinates", unit, TEXTURE0, TEXTURE_COORDS).map(|set| *cx.state.client_unit_mut() = set)
}

/// Its rows of `glGet`.
pub fn value(cx: &Context, name: u32) -> Option<Value> {
    Some(match name {
        _ if cx.api.row.profile != Profile::Compatibility => return None,
        SELECTED_TEXTURE => (TEXTURE0 + cx.state.texture_units().active as u32).into(),
        SELECTED_TEXTURE_COORD_SET => (TEXTURE0 + cx.state.arrays().active_unit as u32).into(),
        MAX_TEXTURES => TEXTURE_COORDS.into(),
        _ => return None,
    })
}
