//! Lights, materials and shading.

use glam::{Vec4, Vec4Swizzles};
use translator::limits::LIGHTS;
use translator::{ColorMaterial, Face, LightTerm, MaterialField, MaterialSlots, Slot};

use crate::commands::prelude::*;
use crate::context::VertexCall;
use crate::state::{Faces, MAX_EXPONENT, Provoking, ShadeModel, both_faces};

#[derive(Clone, Copy)]
struct LightIndex(usize);

impl Arg for LightIndex {
    type Raw = u32;

    unsafe fn from_raw(name: u32) -> Result<Self> {
        numbered("light", name, gl::LIGHT0, LIGHTS).map(Self)
    }
}

#[command("glLight{f,i}{,v}", listed)]
fn light(cx: &mut Context, index: LightIndex, setting: Setting) -> Result {
    let (mut light, value) = (cx.state.lighting().lights[index.0], setting.float());
    match setting.name {
        gl::AMBIENT..=gl::SPECULAR => light.colors[(setting.name - gl::AMBIENT) as usize] = setting.color().into(),
        gl::POSITION => light.position = cx.state.modelview() * Vec4::from(setting.vector()),
        gl::SPOT_DIRECTION => light.spot_direction = (cx.state.modelview() * Vec4::from(setting.vector())).xyz(),
        gl::SPOT_EXPONENT => {
            ensure!((0.0..=MAX_EXPONENT).contains(&value), InvalidValue, "the exponent is not from 0 to 128");
            light.spot_exponent = value;
        }
        gl::SPOT_CUTOFF => {
            ensure!((0.0..=90.0).contains(&value) || value == 180.0, InvalidValue, "the cutoff is not 0 to 90, or 180");
            light.spot_cutoff = value;
        }
        gl::CONSTANT_ATTENUATION..=gl::QUADRATIC_ATTENUATION => {
            ensure!(value >= 0.0, InvalidValue, "the attenuation is negative");
            light.attenuation[(setting.name - gl::CONSTANT_ATTENUATION) as usize] = value;
        }
        _ => return Err(setting.unknown()),
    }
    cx.state.set(|state| &mut state.lighting_mut().lights[index.0], light);
    Ok(())
}

#[command("glGetLight{f,i}v")]
fn get_light<T: Queried>(cx: &mut Context, index: LightIndex, name: u32, out: Out<T>) -> Result {
    let light = &cx.state.lighting().lights[index.0];
    out.reply(match name {
        gl::AMBIENT..=gl::SPECULAR => Value::from(Normalized(light.colors[(name - gl::AMBIENT) as usize])),
        gl::POSITION => light.position.into(),
        gl::SPOT_DIRECTION => light.spot_direction.into(),
        gl::SPOT_EXPONENT => light.spot_exponent.into(),
        gl::SPOT_CUTOFF => light.spot_cutoff.into(),
        gl::CONSTANT_ATTENUATION..=gl::QUADRATIC_ATTENUATION => {
            light.attenuation[(name - gl::CONSTANT_ATTENUATION) as usize].into()
        }
        _ => return Err(Error::invalid_enum("light property", name)),
    });
    Ok(())
}

#[command("glLightModel{f,i}{,v}", listed)]
fn light_model(cx: &mut Context, setting: Setting) -> Result {
    let lighting = cx.state.lighting_mut();
    match setting.name {
        gl::LIGHT_MODEL_AMBIENT => lighting.model_ambient = setting.color().into(),
        gl::LIGHT_MODEL_LOCAL_VIEWER => lighting.local_viewer = setting.bool(),
        gl::LIGHT_MODEL_TWO_SIDE => lighting.two_side = setting.bool(),
        gl::LIGHT_MODEL_COLOR_CONTROL => lighting.color_control = setting.to_enum()?,
        _ => return Err(setting.unknown()),
    }
    Ok(())
}

#[command("glMaterial{f,i}{,v}", captures, anywhere)]
#[inline(always)]
fn material(cx: &mut Context, faces: Faces, setting: Setting) -> Result {
    use LightTerm::*;
    use MaterialField::*;
    let (slots, value) = match setting.name {
        gl::AMBIENT => (both_faces(Color(Ambient)), setting.color()),
        gl::DIFFUSE => (both_faces(Color(Diffuse)), setting.color()),
        gl::AMBIENT_AND_DIFFUSE => (both_faces(Color(Ambient)) | both_faces(Color(Diffuse)), setting.color()),
        gl::SPECULAR => (both_faces(Color(Specular)), setting.color()),
        gl::EMISSION => (both_faces(Emission), setting.color()),
        gl::SHININESS if (0.0..=MAX_EXPONENT).contains(&setting.float()) => {
            (both_faces(Shininess), vec4([setting.float()]))
        }
        gl::SHININESS => return cx.fail_or_record(Error::invalid_value("the shininess is not from 0 to 128")),
        gl::COLOR_INDEXES => (both_faces(MaterialField::Indexes), Vec4::from(setting.vector()).with_w(1.0).into()),
        _ => return cx.fail_or_record(setting.unknown()),
    };
    let slots = match faces {
        Faces::Front => slots & Slot::materials(Face::Front),
        Faces::Back => slots & Slot::materials(Face::Back),
        Faces::Both => slots,
    };
    cx.issue(VertexCall::Material(MaterialSlots::new(slots), value))
}

#[command("glGetMaterial{f,i}v")]
fn get_material<T: Queried>(cx: &mut Context, face: Faces, name: u32, out: Out<T>) -> Result {
    ensure!(face != Faces::Both, InvalidEnum, "only one face can be asked about");
    let material = cx.state.material(face.indices().start);
    out.reply(match name {
        gl::AMBIENT => Value::from(Normalized(material.color(LightTerm::Ambient))),
        gl::DIFFUSE => Normalized(material.color(LightTerm::Diffuse)).into(),
        gl::SPECULAR => Normalized(material.color(LightTerm::Specular)).into(),
        gl::EMISSION => Normalized(material.field(MaterialField::Emission)).into(),
        gl::SHININESS => material.field(MaterialField::Shininess).x.into(),
        gl::COLOR_INDEXES => material.field(MaterialField::Indexes).xyz().into(),
        _ => return Err(Error::invalid_enum("material property", name)),
    });
    Ok(())
}

#[command("glColorMaterial", listed)]
fn color_material(cx: &mut Context, faces: Faces, property: ColorMaterial) {
    cx.state.commit_color_material();
    let lighting = cx.state.lighting_mut();
    (lighting.color_material_faces, lighting.color_material) = (faces, property);
    if property == ColorMaterial::Specular {
        cx.state.note_specular_material();
    }
}

#[command("glShadeModel", listed)]
fn shade_model(cx: &mut Context, model: ShadeModel) {
    cx.state.set(|state| &mut state.lighting_mut().shade_model, model);
}

#[command("glProvokingVertex", listed)]
fn provoking_vertex(cx: &mut Context, convention: Provoking) {
    cx.state.lighting_mut().provoking = convention;
}
