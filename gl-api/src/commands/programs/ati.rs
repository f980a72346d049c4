//! ATI_fragment_shader. The translator checks how instructions fit together; here their enums become types.

use std::sync::Arc;

use translator::ati::{self, Argument, Arithmetic, Coordinates, Definition, Modifiers, Operation, Routing, Source};
use translator::{Stage, limits};

use super::source::OPTIONS;
use crate::commands::prelude::*;
use crate::objects::AtiShader;
use crate::state::AtiState;
use crate::state::Bank;

gl_names!(Operation, "fragment operation" {
    Move = MOV_ATI,
    Add = ADD_ATI,
    Subtract = SUB_ATI,
    Multiply = MUL_ATI,
    Dot3 = DOT3_ATI,
    Dot4 = DOT4_ATI,
    MultiplyAdd = MAD_ATI,
    Interpolate = LERP_ATI,
    IfAboveHalf = CND_ATI,
    IfNotNegative = CND0_ATI,
    Dot2Add = DOT2_ADD_ATI,
});

gl_enum!(enum Swizzle, "coordinate swizzle" {
    Str = SWIZZLE_STR_ATI,
    Stq = SWIZZLE_STQ_ATI,
    StrOverR = SWIZZLE_STR_DR_ATI,
    StqOverQ = SWIZZLE_STQ_DQ_ATI,
});

const NOT_DEFINING: Error = Error::invalid_operation("no fragment shader is being defined");

/// The state, for a command that may not be used while a shader is being defined.
fn outside_definition(cx: &mut Context) -> Result<&mut AtiState> {
    let state = &mut cx.state.programs_mut().assembly.ati;
    ensure!(state.definition.is_none(), InvalidOperation, "a fragment shader is being defined");
    Ok(state)
}

fn definition(cx: &mut Context) -> Result<&mut Definition> {
    cx.state.programs_mut().assembly.ati.definition.as_mut().ok_or(NOT_DEFINING)
}

fn register(name: u32) -> Result<u8> {
    Ok(numbered("register", name, gl::REG_0_ATI, ati::REGISTERS)? as u8)
}

fn constant(name: u32) -> Result<u8> {
    Ok(numbered("constant", name, gl::CON_0_ATI, ati::CONSTANTS)? as u8)
}

#[command("glGenFragmentShadersATI")]
fn gen_shaders(cx: &mut Context, count: u32) -> Result<u32> {
    ensure!(count > 0, InvalidValue, "the range is zero");
    outside_definition(cx)?;
    cx.shared.ati_shaders.lock().reserve_run(count as usize)
}

#[command("glBindFragmentShaderATI", listed)]
fn bind_shader(cx: &mut Context, name: u32) -> Result {
    outside_definition(cx)?;
    let create = || Arc::new(AtiShader { name, ..AtiShader::default() });
    let named = (name != 0).then(|| cx.shared.ati_shaders.lock().get_or_create(name, create)).transpose()?;
    cx.state.programs_mut().assembly.ati.named = named;
    Ok(())
}

#[command("glDeleteFragmentShaderATI")]
fn delete_shader(cx: &mut Context, name: u32) -> Result {
    outside_definition(cx)?.named.take_if(|bound| bound.name == name);
    cx.shared.ati_shaders.lock().remove(name);
    Ok(())
}

#[command("glBeginFragmentShaderATI")]
fn begin_shader(cx: &mut Context) -> Result {
    let state = outside_definition(cx)?;
    *state.bound().code.lock() = None;
    state.definition = Some(Definition::default());
    Ok(())
}

#[command("glEndFragmentShaderATI")]
fn end_shader(cx: &mut Context) -> Result {
    let state = &mut cx.state.programs_mut().assembly.ati;
    let shader = state.definition.take().ok_or(NOT_DEFINING)?.finish().map_err(Error::invalid_operation)?;
    let code = translator::link_assembly(&shader, &OPTIONS)
        .map_err(|_| Error::invalid_operation("the shader is too large"))?;
    *state.bound().code.lock() = Some(Arc::new(code));
    Ok(())
}

#[command("glSetFragmentShaderConstantATI", listed)]
fn set_constant(cx: &mut Context, name: u32, value: [f32; 4]) -> Result {
    let index = constant(name)?;
    if cx.state.programs().assembly.ati.definition.is_some() {
        definition(cx)?.set_constant(index, value);
    } else {
        cx.state.set_parameters(Stage::Fragment, Bank::Environment, ati::FIRST_CONSTANT + usize::from(index), &[value]);
    }
    Ok(())
}

#[command("glPassTexCoordATI")]
fn pass_tex_coord(cx: &mut Context, target: u32, source: u32, swizzle: Swizzle) -> Result {
    route(definition(cx)?, target, source, swizzle, false)
}

#[command("glSampleMapATI")]
fn sample_map(cx: &mut Context, target: u32, source: u32, swizzle: Swizzle) -> Result {
    route(definition(cx)?, target, source, swizzle, true)
}

fn route(definition: &mut Definition, target: u32, source: u32, swizzle: Swizzle, samples: bool) -> Result {
    let routing = Routing {
        register: register(target)?,
        source: match numbered("texture unit", source, gl::TEXTURE0, limits::TEXTURE_COORDS).ok().map(|unit| unit as u8)
        {
            Some(set) => Coordinates::Set(set),
            None => Coordinates::Register(register(source)?),
        },
        uses_q: matches!(swizzle, Swizzle::Stq | Swizzle::StqOverQ),
        divides: matches!(swizzle, Swizzle::StrOverR | Swizzle::StqOverQ),
        samples,
    };
    definition.route(routing).map_err(Error::invalid_operation)
}

/// Declares the colour and the alpha command that take so many arguments, each of which is three enums.
macro_rules! operations {
    ($color_name:tt $color:ident, $alpha_name:tt $alpha:ident, $([$($part:ident)+])+) => {
        #[command($color_name)]
        fn $color(cx: &mut Context, op: Operation, target: u32, mask: u32, modifiers: u32, $($($part: u32),+),+) -> Result {
            compute(definition(cx)?, op, target, color_mask(mask), modifiers, &[$([$($part),+]),+])
        }

        #[command($alpha_name)]
        fn $alpha(cx: &mut Context, op: Operation, target: u32, modifiers: u32, $($($part: u32),+),+) -> Result {
            compute(definition(cx)?, op, target, Arithmetic::ALPHA, modifiers, &[$([$($part),+]),+])
        }
    };
}
operations!("glColorFragmentOp1ATI" color_1, "glAlphaFragmentOp1ATI" alpha_1, [a a_rep a_mod]);
operations!("glColorFragmentOp2ATI" color_2, "glAlphaFragmentOp2ATI" alpha_2, [a a_rep a_mod] [b b_rep b_mod]);
operations!("glColorFragmentOp3ATI" color_3, "glAlphaFragmentOp3ATI" alpha_3, [a a_rep a_mod] [b b_rep b_mod] [c c_rep c_mod]);

fn color_mask(bits: u32) -> u8 {
    const ALL: u32 = gl::RED_BIT_ATI | gl::GREEN_BIT_ATI | gl::BLUE_BIT_ATI;
    (if bits & ALL == 0 { ALL } else { bits & ALL }) as u8
}

fn compute(
    definition: &mut Definition,
    operation: Operation,
    target: u32,
    mask: u8,
    modifiers: u32,
    arguments: &[[u32; 3]],
) -> Result {
    if operation.arity() != arguments.len() {
        return Err(Error::invalid_enum("operation for this number of arguments", operation.to_gl()));
    }
    let instruction = Arithmetic {
        operation,
        arguments: arguments.iter().copied().map(argument).collect::<Result<_>>()?,
        register: register(target)?,
        mask,
        scale: scale(modifiers & !gl::SATURATE_BIT_ATI)?,
        saturate: modifiers & gl::SATURATE_BIT_ATI != 0,
    };
    definition.compute(instruction).map_err(Error::invalid_operation)
}

fn scale(bits: u32) -> Result<f32> {
    Ok(match bits {
        gl::NONE => 1.0,
        gl::_2X_BIT_ATI => 2.0,
        gl::_4X_BIT_ATI => 4.0,
        gl::_8X_BIT_ATI => 8.0,
        gl::HALF_BIT_ATI => 0.5,
        gl::QUARTER_BIT_ATI => 0.25,
        gl::EIGHTH_BIT_ATI => 0.125,
        _ => return Err(Error::new(Code::InvalidEnum, "the result's modifiers name more than one scale")),
    })
}

fn argument([name, replicate, modifiers]: [u32; 3]) -> Result<Argument> {
    let source = match name {
        gl::ZERO => Source::Zero,
        gl::ONE => Source::One,
        gl::PRIMARY_COLOR => Source::Color,
        gl::SECONDARY_INTERPOLATOR_ATI => Source::SecondaryColor,
        _ if let Ok(index) = constant(name) => Source::Constant(index),
        _ => Source::Register(register(name).map_err(|_| Error::invalid_enum("argument", name))?),
    };
    let replicate = match replicate {
        gl::NONE => None,
        _ => Some(numbered("component to replicate", replicate, gl::RED, 4)? as u8),
    };
    Ok(Argument { source, replicate, modifiers: Modifiers::from_bits_truncate(modifiers) })
}
