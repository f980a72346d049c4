//! Texture environments.

use translator::limits::TEXTURE_COORDS;
use translator::{CombineOperand, CombineSource};

use crate::commands::get::fragment_color;
use crate::commands::prelude::*;
use crate::state::CombineFunction;

/// A target and a parameter name together.
#[derive(Clone, Copy)]
enum Parameter {
    Mode,
    Color,
    LodBias,
    CoordReplace,
    BumpTarget,
    /// A field of the colour (0) or the alpha (1) half of the combiner.
    Combine(usize, Field),
}

#[derive(Clone, Copy)]
enum Field {
    Function,
    Source(usize),
    Operand(usize),
    Scale,
}

impl Parameter {
    fn new(cx: &Context, target: u32, name: u32) -> Result<Self> {
        let argument = name as usize % 4;
        Ok(match (target, name) {
            (gl::TEXTURE_ENV, gl::TEXTURE_ENV_MODE) => Self::Mode,
            (gl::TEXTURE_ENV, gl::TEXTURE_ENV_COLOR) => Self::Color,
            (gl::TEXTURE_ENV, gl::COMBINE_RGB) => Self::Combine(0, Field::Function),
            (gl::TEXTURE_ENV, gl::COMBINE_ALPHA) => Self::Combine(1, Field::Function),
            (gl::TEXTURE_ENV, gl::SRC0_RGB..=gl::SOURCE3_RGB_NV) => Self::Combine(0, Field::Source(argument)),
            (gl::TEXTURE_ENV, gl::SRC0_ALPHA..=gl::SOURCE3_ALPHA_NV) => Self::Combine(1, Field::Source(argument)),
            (gl::TEXTURE_ENV, gl::OPERAND0_RGB..=gl::OPERAND3_RGB_NV) => Self::Combine(0, Field::Operand(argument)),
            (gl::TEXTURE_ENV, gl::OPERAND0_ALPHA..=gl::OPERAND3_ALPHA_NV) => Self::Combine(1, Field::Operand(argument)),
            (gl::TEXTURE_ENV, gl::RGB_SCALE) => Self::Combine(0, Field::Scale),
            (gl::TEXTURE_ENV, gl::ALPHA_SCALE) => Self::Combine(1, Field::Scale),
            (gl::TEXTURE_ENV, gl::BUMP_TARGET_ATI) => Self::BumpTarget,
            (gl::TEXTURE_FILTER_CONTROL, gl::TEXTURE_LOD_BIAS) => Self::LodBias,
            (gl::POINT_SPRITE, gl::COORD_REPLACE) => cx.state.coordinate_unit().map(|_| Self::CoordReplace)?,
            (gl::TEXTURE_ENV | gl::TEXTURE_FILTER_CONTROL | gl::POINT_SPRITE, _) => {
                return Err(Error::invalid_enum("parameter name", name));
            }
            _ => return Err(Error::invalid_enum("environment target", target)),
        })
    }
}

#[command("glTexEnv{f,i}{,v}", listed)]
fn tex_env(cx: &mut Context, target: u32, setting: Setting) -> Result {
    let unit = cx.state.texture_units().active;
    let mut env = cx.state.tex_env()[unit];
    match Parameter::new(cx, target, setting.name)? {
        Parameter::Mode => env.mode = setting.to_enum()?,
        Parameter::LodBias => env.lod_bias = setting.float(),
        Parameter::BumpTarget => {
            let unit = numbered("texture unit", setting.int() as u32, gl::TEXTURE0, TEXTURE_COORDS)?;
            env.bump_target = CombineSource::UNITS[unit];
        }
        Parameter::Color => cx.state.env_colors_mut()[unit] = setting.color().into(),
        Parameter::CoordReplace => {
            ensure!(matches!(setting.int(), 0 | 1), InvalidValue, "the value is not a boolean");
            let mask = &mut cx.state.point_mut().coord_replace;
            *mask = *mask & !(1 << unit) | u8::from(setting.bool()) << unit;
        }
        Parameter::Combine(half, field) => {
            let (combine, is_alpha) = (&mut env.halves[half], half == 1);
            match field {
                Field::Function => {
                    combine.function = setting.to_enum()?;
                    ensure!(
                        !is_alpha || !combine.function.is_for_color_only(),
                        InvalidEnum,
                        "alpha has no such function"
                    );
                    let can_be = combine.function != CombineFunction::Bump || unit < TEXTURE_COORDS;
                    ensure!(can_be, InvalidValue, "this unit cannot hold a bump map");
                }
                Field::Source(index) => combine.sources[index] = setting.to_enum()?,
                Field::Operand(index) => {
                    combine.operands[index] = setting.to_enum()?;
                    let takes_alpha =
                        matches!(combine.operands[index], CombineOperand::Alpha | CombineOperand::OneMinusAlpha);
                    ensure!(!is_alpha || takes_alpha, InvalidEnum, "alpha cannot take a colour");
                }
                Field::Scale => {
                    let shift = [1.0, 2.0, 4.0].iter().position(|&scale| scale == setting.float());
                    combine.shift = shift.ok_or(Error::invalid_value("the scale is not 1, 2 or 4"))? as u8;
                }
            }
        }
    }
    if env != cx.state.tex_env()[unit] {
        cx.state.tex_env_mut()[unit] = env;
    }
    Ok(())
}

#[command("glGetTexEnv{f,i}v")]
fn get_tex_env<T: Queried>(cx: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    let unit = cx.state.texture_units().active;
    let env = cx.state.tex_env()[unit];
    out.reply(match Parameter::new(cx, target, name)? {
        Parameter::Mode => env.mode.into(),
        Parameter::LodBias => env.lod_bias.into(),
        Parameter::BumpTarget => env.bump_target.into(),
        Parameter::Color => fragment_color(cx, cx.state.env_colors()[unit].to_array()),
        Parameter::CoordReplace => (cx.state.point().coord_replace >> unit & 1).into(),
        Parameter::Combine(half, Field::Function) => env.halves[half].function.into(),
        Parameter::Combine(half, Field::Source(index)) => env.halves[half].sources[index].into(),
        Parameter::Combine(half, Field::Operand(index)) => env.halves[half].operands[index].into(),
        Parameter::Combine(half, Field::Scale) => (1 << env.halves[half].shift).into(),
    });
    Ok(())
}

#[command("glTexBumpParameter{f,i}vATI", listed)]
fn bump_parameter<T: Scalar>(cx: &mut Context, name: u32, matrix: [T; 4]) -> Result {
    ensure!(name == gl::BUMP_ROT_MATRIX_ATI, InvalidEnum, "only the matrix can be set");
    let unit = cx.state.coordinate_unit()?;
    cx.state.bump_matrices_mut()[unit] = glam::Mat2::from_cols_array(&vec4_normalized(matrix));
    Ok(())
}

#[command("glGetTexBumpParameter{f,i}vATI")]
fn get_bump_parameter<T: Queried>(cx: &mut Context, name: u32, out: Out<T>) -> Result {
    let value: Value = match name {
        gl::BUMP_ROT_MATRIX_ATI => {
            Normalized(cx.state.bump_matrices()[cx.state.coordinate_unit()?].to_cols_array()).into()
        }
        gl::BUMP_ROT_MATRIX_SIZE_ATI => 4.into(),
        gl::BUMP_NUM_TEX_UNITS_ATI => TEXTURE_COORDS.into(),
        gl::BUMP_TEX_UNITS_ATI => CombineSource::UNITS.map(GlEnum::to_gl).into(),
        _ => return Err(Error::invalid_enum("bump parameter", name)),
    };
    out.reply(value);
    Ok(())
}
