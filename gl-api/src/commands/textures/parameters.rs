//! `glTexParameter` and its query.

use translator::TextureTarget;

use crate::commands::prelude::*;

#[command("glTexParameter{f,i}{,v}", listed)]
fn tex_parameter(cx: &mut Context, target: TextureTarget, setting: Setting) -> Result {
    cx.set_texture_parameter(target, setting)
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
