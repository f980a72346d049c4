//! ARB_sampler_objects.

use std::sync::Arc;

use crate::commands::prelude::*;
use crate::objects::SamplerObject;

fn find(cx: &Context, name: u32) -> Result<Arc<SamplerObject>> {
    cx.shared.samplers.lock().get(name).cloned().ok_or(Error::invalid_operation("the name is not a sampler's"))
}

#[command("glGenSamplers")]
fn gen_samplers(cx: &mut Context, Count(count): Count, out: Out<u32>) -> Result {
    let mut samplers = cx.shared.samplers.lock();
    let names = samplers.reserve(count)?;
    for name in names.clone() {
        samplers.make_room_for_object()?;
        samplers.insert(name, Arc::new(SamplerObject { name, parameters: Default::default() }));
    }
    out.fill(names);
    Ok(())
}

#[command("glDeleteSamplers")]
fn delete_samplers(cx: &mut Context, Count(count): Count, names: In<u32>) -> Result {
    for &name in names.read(count)?.iter() {
        let Some(deleted) = cx.shared.samplers.lock().remove(name) else { continue };
        cx.state.texture_units_mut().unbind_samplers(|sampler| Arc::ptr_eq(sampler, &deleted));
    }
    Ok(())
}

#[command("glIsSampler")]
fn is_sampler(cx: &mut Context, name: u32) -> bool {
    find(cx, name).is_ok()
}

#[command("glBindSampler", listed)]
fn bind_sampler(cx: &mut Context, unit: u32, name: u32) -> Result {
    ensure!((unit as usize) < cx.texture_units, InvalidValue, "there is no such texture unit");
    let sampler = (name != 0).then(|| find(cx, name)).transpose()?;
    cx.state.texture_units_mut().bind_sampler(unit as usize, sampler);
    Ok(())
}

#[command("glSamplerParameter{f,i}{,v}", listed)]
fn sampler_parameter(cx: &mut Context, name: u32, setting: Setting) -> Result {
    cx.set_sampler_parameter(&*find(cx, name)?, setting)
}

#[command("glGetSamplerParameter{f,i}v")]
fn get_sampler_parameter<T: Queried>(cx: &mut Context, name: u32, parameter: u32, out: Out<T>) -> Result {
    out.reply(find(cx, name)?.parameters.lock().get(parameter)?);
    Ok(())
}

#[command("glSamplerParameterI{i,ui}v", listed)]
fn sampler_parameter_unconverted(cx: &mut Context, name: u32, setting: Setting) -> Result {
    sampler_parameter(cx, name, setting.unconverted())
}

#[command("glGetSamplerParameterI{i,ui}v")]
fn get_unconverted<T: Queried>(cx: &mut Context, name: u32, parameter: u32, out: Out<T>) -> Result {
    let parameters = *find(cx, name)?.parameters.lock();
    out.reply(if parameter == gl::TEXTURE_BORDER_COLOR {
        Value::words(parameters.border)
    } else {
        parameters.get(parameter)?
    });
    Ok(())
}
