//! `glTexParameter` and its query.

use translator::TextureTarget;

use crate::commands::prelude::*;

fn check_target(target: TextureTarget) -> Result {
    ensure!(target != TextureTarget::Buffer, InvalidEnum, "a buffer texture has no parameters");
    Ok(())
}

#[command("glTexParameter{f,i}{,v}", listed)]
fn tex_parameter(cx: &mut Context, target: TextureTarget, setting: Setting) -> Result {
    check_target(target)?;
    cx.set_texture_parameter(target, setting)
}

#[command("glTexParameterI{i,ui}v", listed)]
fn tex_parameter_unconverted(cx: &mut Context, target: TextureTarget, setting: Setting) -> Result {
    tex_parameter(cx, target, setting.unconverted())
}

#[command("glGetTexParameter{f,i}v")]
fn get_tex_parameter<T: Queried>(cx: &mut Context, target: TextureTarget, name: u32, out: Out<T>) -> Result {
    check_target(target)?;
    let clamps = name == gl::TEXTURE_BORDER_COLOR && crate::commands::get::clamps_colors(cx);
    let contents = cx.state.texture_units().current(target).read();
    out.reply(match name {
        gl::TEXTURE_IMMUTABLE_FORMAT => contents.immutable_levels.is_some().into(),
        gl::TEXTURE_IMMUTABLE_LEVELS => contents.immutable_levels.unwrap_or(0).into(),
        gl::TEXTURE_BASE_LEVEL => contents.level_limits().0.into(),
        gl::TEXTURE_MAX_LEVEL => contents.level_limits().1.into(),
        _ if clamps => Normalized(contents.parameters.sampler.border_color().map(|value| value.clamp(0.0, 1.0))).into(),
        _ => contents.parameters.get(name)?,
    });
    Ok(())
}

#[command("glGetTexParameterI{i,ui}v")]
fn get_unconverted<T: Queried>(cx: &mut Context, target: TextureTarget, name: u32, out: Out<T>) -> Result {
    if name != gl::TEXTURE_BORDER_COLOR {
        return get_tex_parameter(cx, target, name, out);
    }
    check_target(target)?;
    out.reply(Value::words(cx.state.texture_units().current(target).read().parameters.sampler.border));
    Ok(())
}
