//! What can be asked about shaders and programs.

use std::ffi::c_char;

use translator::{ElementType, Program, Stage, TextureTarget};

use crate::commands::prelude::*;
use crate::objects::{GlslObject, ProgramObject, ShaderObject};

#[command("glGetShaderiv")]
fn get_shader(cx: &mut Context, name: u32, parameter: u32, out: Out<i32>) -> Result {
    let value = shader_parameter(cx.shared.glsl.lock().shader(name)?, parameter);
    value.map(|value| out.reply(value)).ok_or(Error::invalid_enum("shader parameter", parameter))
}

#[command("glGetProgramiv")]
fn get_program(cx: &mut Context, name: u32, parameter: u32, out: Out<i32>) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let program = objects.program(name)?;
    let of_geometry =
        |program| cx.api.available.check_enum(parameter).and_then(|()| super::geometry::parameter(program, parameter));
    program_parameter(program, parameter).map_or_else(|| of_geometry(program), Ok).map(|value| out.reply(value))
}

#[command("glGetObjectParameter{f,i}vARB")]
fn get_object_parameter<T: Queried>(cx: &mut Context, name: u32, parameter: u32, out: Out<T>) -> Result {
    let value = match (cx.shared.glsl.lock().object(name)?, parameter) {
        (GlslObject::Shader(_), gl::OBJECT_TYPE_ARB) => Some(gl::SHADER_OBJECT_ARB.into()),
        (GlslObject::Program(_), gl::OBJECT_TYPE_ARB) => Some(gl::PROGRAM_OBJECT_ARB.into()),
        (GlslObject::Shader(shader), _) => shader_parameter(shader, parameter),
        (GlslObject::Program(program), _) => program_parameter(program, parameter),
    };
    if let Some(value) = value {
        out.reply(value);
        return Ok(());
    }
    let of_other_kind = shader_parameter(&mut ShaderObject::new(Stage::Vertex), parameter)
        .or_else(|| program_parameter(&mut ProgramObject::default(), parameter));
    ensure!(of_other_kind.is_none(), InvalidOperation, "the parameter belongs to the other kind of object");
    Err(Error::invalid_enum("object parameter", parameter))
}

/// The room that a string needs with its terminator, or 0 for none.
fn room(length: usize) -> Value {
    (length + usize::from(length > 0)).into()
}

fn shader_parameter(shader: &mut ShaderObject, parameter: u32) -> Option<Value> {
    Some(match parameter {
        gl::SHADER_TYPE => shader.stage.into(),
        gl::DELETE_STATUS => shader.delete_pending.into(),
        gl::COMPILE_STATUS => {
            shader.refusals.check();
            shader.compiled.is_some().into()
        }
        gl::INFO_LOG_LENGTH => room(shader.log.len()),
        gl::SHADER_SOURCE_LENGTH => {
            (shader.sources.iter().map(Vec::len).sum::<usize>() + usize::from(!shader.sources.is_empty())).into()
        }
        _ => return None,
    })
}

fn program_parameter(program: &mut ProgramObject, parameter: u32) -> Option<Value> {
    let linked = program.executable.as_ref().map(|executable| &executable.program);
    let (uniforms, attributes) = linked.map_or((&[][..], &[][..]), |it| (&it.uniforms, &it.attributes));
    let blocks = linked.map_or(&[][..], |it| &it.blocks);
    Some(match parameter {
        gl::DELETE_STATUS => program.delete_pending.into(),
        gl::LINK_STATUS => {
            program.refusals.check();
            linked.is_some().into()
        }
        gl::PROGRAM_BINARY_RETRIEVABLE_HINT => program.wanted_binary.into(),
        gl::PROGRAM_BINARY_LENGTH => {
            program.executable.as_ref().map_or(0, |it| super::binaries::binary(it).len()).into()
        }
        gl::VALIDATE_STATUS => program.validated.into(),
        gl::INFO_LOG_LENGTH => room(program.log.len()),
        gl::ATTACHED_SHADERS => program.attached().len().into(),
        gl::ACTIVE_UNIFORMS => uniforms.len().into(),
        gl::ACTIVE_UNIFORM_MAX_LENGTH => {
            room(uniforms.iter().map(|it| listed_name(&it.name, it.array_len).len()).max().unwrap_or(0))
        }
        gl::ACTIVE_UNIFORM_BLOCKS => blocks.len().into(),
        gl::ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH => room(blocks.iter().map(|it| it.name.len()).max().unwrap_or(0)),
        gl::ACTIVE_ATTRIBUTES => attributes.len().into(),
        gl::ACTIVE_ATTRIBUTE_MAX_LENGTH => room(attributes.iter().map(|it| it.name.len()).max().unwrap_or(0)),
        _ => return super::capture::parameter(program, parameter),
    })
}

pub(super) fn listed_name(name: &str, array_len: Option<u32>) -> String {
    format!("{name}{}", if array_len.is_some() { "[0]" } else { "" })
}

#[command("glGetHandleARB")]
fn get_handle(cx: &mut Context, parameter: u32) -> Result<u32> {
    if parameter != gl::PROGRAM_OBJECT_ARB {
        return Err(Error::invalid_enum("kind of handle", parameter));
    }
    Ok(cx.state.programs().name_in_use())
}

#[command("glGetShaderInfoLog")]
fn get_shader_log(cx: &mut Context, name: u32, Count(capacity): Count, length: Out<i32>, out: Out<c_char>) -> Result {
    cx.shared.glsl.lock().shader(name).map(|shader| length.set(out.text(shader.log.as_bytes(), capacity)))
}

#[command("glGetProgramInfoLog")]
fn get_program_log(cx: &mut Context, name: u32, Count(capacity): Count, length: Out<i32>, out: Out<c_char>) -> Result {
    cx.shared.glsl.lock().program(name).map(|program| length.set(out.text(program.log.as_bytes(), capacity)))
}

#[command("glGetInfoLogARB")]
fn get_object_log(cx: &mut Context, name: u32, capacity: Count, length: Out<i32>, out: Out<c_char>) -> Result {
    get_shader_log(cx, name, capacity, length, out).or_else(|_| get_program_log(cx, name, capacity, length, out))
}

#[command("glGetShaderSource")]
fn get_source(cx: &mut Context, name: u32, Count(capacity): Count, length: Out<i32>, out: Out<c_char>) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let shader = objects.shader(name)?;
    shader.ensure_room_for_source().map(|()| length.set(out.text(&shader.sources.concat(), capacity)))
}

#[command("glGetAttachedShaders", "glGetAttachedObjectsARB")]
fn get_attached(cx: &mut Context, name: u32, Count(capacity): Count, count: Out<i32>, out: Out<u32>) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let shaders = objects.program(name)?.attached().iter().copied().take(capacity);
    count.set(shaders.len() as i32);
    out.fill(shaders);
    Ok(())
}

/// A name, a number of elements and a type.
type Description = (String, u32, ElementType);

/// The commands differ only in what they list.
macro_rules! active_variable_query {
    ($command:tt, $function:ident, $describe:expr) => {
        #[command($command)]
        fn $function(
            cx: &mut Context,
            program: u32,
            index: u32,
            capacity: Count,
            length: Out<i32>,
            size: Out<i32>,
            ty: Out<u32>,
            name: Out<c_char>,
        ) -> Result {
            let (text, elements, element_type) = describe(cx, program, index, $describe)?;
            length.set(name.text(text.as_bytes(), capacity.0));
            size.set(elements as i32);
            ty.set(type_name(element_type));
            Ok(())
        }
    };
}

active_variable_query!("glGetActiveUniform", get_active_uniform, |program, index| {
    program.uniforms.get(index).map(|it| (listed_name(&it.name, it.array_len), it.array_len.unwrap_or(1), it.ty))
});
active_variable_query!("glGetActiveAttrib", get_active_attrib, |program, index| {
    program.attributes.get(index).map(|it| (it.name.clone(), it.array_len.unwrap_or(1), it.ty))
});

active_variable_query!("glGetTransformFeedbackVarying", get_captured_varying, |program, index| {
    program.capture.varyings.get(index).map(|it| (it.name.clone(), it.elements, it.ty))
});

fn describe(
    cx: &Context,
    program: u32,
    index: u32,
    find: fn(&Program, usize) -> Option<Description>,
) -> Result<Description> {
    let mut objects = cx.shared.glsl.lock();
    let found = objects.program(program)?.executable.as_ref().and_then(|it| find(&it.program, index as usize));
    found.ok_or(Error::invalid_value("the program does not have that many active variables"))
}

pub(super) fn type_name(ty: ElementType) -> u32 {
    use translator::Scalar::{Bool, Float, Int, Uint};
    let (scalar, columns, rows) = match ty {
        ElementType::Numeric { scalar, columns, rows } => (scalar, columns, rows),
        ElementType::Sampler { target, scalar: Int, .. } => return sampler_names(target)[2],
        ElementType::Sampler { target, scalar: Uint, .. } => return sampler_names(target)[3],
        ElementType::Sampler { target, shadow, .. } => return sampler_names(target)[usize::from(shadow)],
    };
    let by_rows = match (scalar, columns) {
        (Bool, _) => [gl::BOOL, gl::BOOL_VEC2, gl::BOOL_VEC3, gl::BOOL_VEC4],
        (Int, _) => [gl::INT, gl::INT_VEC2, gl::INT_VEC3, gl::INT_VEC4],
        (Uint, _) => [gl::UNSIGNED_INT, gl::UNSIGNED_INT_VEC2, gl::UNSIGNED_INT_VEC3, gl::UNSIGNED_INT_VEC4],
        (Float, 1) => [gl::FLOAT, gl::FLOAT_VEC2, gl::FLOAT_VEC3, gl::FLOAT_VEC4],
        (Float, 2) => [gl::NONE, gl::FLOAT_MAT2, gl::FLOAT_MAT2x3, gl::FLOAT_MAT2x4],
        (Float, 3) => [gl::NONE, gl::FLOAT_MAT3x2, gl::FLOAT_MAT3, gl::FLOAT_MAT3x4],
        (Float, _) => [gl::NONE, gl::FLOAT_MAT4x2, gl::FLOAT_MAT4x3, gl::FLOAT_MAT4],
    };
    by_rows[usize::from(rows) - 1]
}

/// The types for floats, for comparing, and for signed and unsigned integers.
fn sampler_names(target: TextureTarget) -> [u32; 4] {
    match target {
        TextureTarget::D1 => [gl::SAMPLER_1D, gl::SAMPLER_1D_SHADOW, gl::INT_SAMPLER_1D, gl::UNSIGNED_INT_SAMPLER_1D],
        TextureTarget::D2 => [gl::SAMPLER_2D, gl::SAMPLER_2D_SHADOW, gl::INT_SAMPLER_2D, gl::UNSIGNED_INT_SAMPLER_2D],
        TextureTarget::D3 => [gl::SAMPLER_3D, gl::NONE, gl::INT_SAMPLER_3D, gl::UNSIGNED_INT_SAMPLER_3D],
        TextureTarget::Cube => {
            [gl::SAMPLER_CUBE, gl::SAMPLER_CUBE_SHADOW, gl::INT_SAMPLER_CUBE, gl::UNSIGNED_INT_SAMPLER_CUBE]
        }
        TextureTarget::Rectangle => {
            [gl::SAMPLER_2D_RECT, gl::SAMPLER_2D_RECT_SHADOW, gl::INT_SAMPLER_2D_RECT, gl::UNSIGNED_INT_SAMPLER_2D_RECT]
        }
        TextureTarget::D1Array => [
            gl::SAMPLER_1D_ARRAY,
            gl::SAMPLER_1D_ARRAY_SHADOW,
            gl::INT_SAMPLER_1D_ARRAY,
            gl::UNSIGNED_INT_SAMPLER_1D_ARRAY,
        ],
        TextureTarget::D2Array => [
            gl::SAMPLER_2D_ARRAY,
            gl::SAMPLER_2D_ARRAY_SHADOW,
            gl::INT_SAMPLER_2D_ARRAY,
            gl::UNSIGNED_INT_SAMPLER_2D_ARRAY,
        ],
        TextureTarget::Buffer => {
            [gl::SAMPLER_BUFFER, gl::NONE, gl::INT_SAMPLER_BUFFER, gl::UNSIGNED_INT_SAMPLER_BUFFER]
        }
        TextureTarget::Multisample => [
            gl::SAMPLER_2D_MULTISAMPLE,
            gl::NONE,
            gl::INT_SAMPLER_2D_MULTISAMPLE,
            gl::UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE,
        ],
        TextureTarget::MultisampleArray => [
            gl::SAMPLER_2D_MULTISAMPLE_ARRAY,
            gl::NONE,
            gl::INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
            gl::UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
        ],
    }
}

/// Everything has 32 bits, but a device may use 16 for the lesser floats of a fragment shader.
#[command("glGetShaderPrecisionFormat")]
fn get_precision_format(_: &mut Context, stage: Stage, kind: u32, range: Out<i32>, precision: Out<i32>) -> Result {
    let (exponents, bits) = match kind {
        gl::LOW_FLOAT | gl::MEDIUM_FLOAT if stage == Stage::Fragment => ([15, 15], 10),
        gl::LOW_FLOAT | gl::MEDIUM_FLOAT | gl::HIGH_FLOAT => ([127, 127], 23),
        gl::LOW_INT | gl::MEDIUM_INT | gl::HIGH_INT => ([31, 30], 0),
        _ => return Err(Error::invalid_enum("precision type", kind)),
    };
    range.fill(exponents);
    precision.set(bits);
    Ok(())
}
