//! `glTexParameter` and its query.

use translator::TextureTarget;

use super::dirtied_by;
use crate::commands::prelude::*;
use crate::objects::{Texture, TextureParameters};

#[command("glTexParameter{f,i}{,v}", listed)]
fn tex_parameter(cx: &mut Context, target: TextureTarget, setting: Setting) -> Result {
    let texture = cx.state.texture_units().current(target);
    let parameters = texture.read().parameters.with(target, setting)?;
    cx.changed_shared(set_parameters(texture, parameters));
    Ok(())
}

/// Returns what the change has dirtied: nothing for the many programs that set the same values before every draw.
pub fn set_parameters(texture: &Texture, parameters: TextureParameters) -> Dirty {
    if texture.read().parameters == parameters {
        return Dirty::empty();
    }
    let mut contents = texture.edit();
    contents.parameters = parameters;
    dirtied_by(&contents)
}

#[command("glGetTexParameter{f,i}v")]
fn get_tex_parameter<T: Queried>(cx: &mut Context, target: TextureTarget, name: u32, out: Out<T>) -> Result {
    let clamps = name == gl::TEXTURE_BORDER_COLOR && crate::commands::get::clamps_colors(cx);
    let contents = cx.state.texture_units().current(target).read();
    out.reply(match name {
        gl::TEXTURE_IMMUTABLE_FORMAT => contents.immutable_levels.is_some().into(),
        gl::TEXTURE_BASE_LEVEL => contents.level_limits().0.into(),
        gl::TEXTURE_MAX_LEVEL => contents.level_limits().1.into(),
        _ if clamps => Normalized(contents.parameters.sampler.border_color.map(|value| value.clamp(0.0, 1.0))).into(),
        _ => contents.parameters.get(name)?,
    });
    Ok(())
}
