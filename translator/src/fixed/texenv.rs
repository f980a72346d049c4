//! The fixed-function fragment stage: texture environments, colour sum and fog.

use super::call;
use crate::flat::{Builder, Port, Term, Terms};
use crate::interface::limits::TEXTURE_COORDS;
use crate::interface::{CombineOp, CombineOperand, CombineSource, Combiner, Face, FogMode, Key, UnitKey, Value};
use crate::ir::scalar::{Alu, Op};

/// What a combiner's sources hold.
struct Sources {
    primary: [Term; 4],
    previous: Terms,
    /// `None` for a unit that is disabled.
    texels: [Option<[Term; 4]>; TEXTURE_COORDS],
}

/// The fragment's colour before fog. `look_up` samples a unit's texture at a coordinate that is still homogeneous.
pub fn shade_fragment(
    builder: &mut Builder,
    key: &Key,
    input: impl Fn(&mut Builder, Port) -> [Term; 4],
    look_up: impl Fn(&mut Builder, usize, [Term; 4]) -> [Term; 4],
) -> Terms {
    let units = &key.fragment.units;
    let primary = input(builder, Port::Color(Face::Front));
    let mut coordinates: [_; TEXTURE_COORDS] =
        std::array::from_fn(|unit| units[unit].enabled.then(|| input(builder, Port::TexCoord(unit as u8))));
    for (unit, key) in units.iter().enumerate().filter(|(_, key)| key.rgb.op == CombineOp::Bump) {
        let Some(target) = unit_named(key.rgb.sources[0]) else { continue };
        if let (Some(own), Some(moved)) = (coordinates[unit], &mut coordinates[target]) {
            let (offset, matrix) = (look_up(builder, unit, own), builder.read(Value::BumpMatrix(unit as u8)));
            let bumped = call(builder, "bumped", &[moved, &offset, &matrix]);
            moved.copy_from_slice(&bumped);
        }
    }
    let texels = std::array::from_fn(|unit| Some(look_up(builder, unit, coordinates[unit]?)));
    let mut sources = Sources { primary, previous: primary.into(), texels };
    for (unit, unit_key) in units.iter().enumerate().filter(|(_, unit)| unit.enabled && unit.rgb.op != CombineOp::Bump)
    {
        if let Some(mut color) = sources.environment(builder, unit, unit_key) {
            if !key.raster.unclamped_fragment_color {
                color.iter_mut().for_each(|term| *term = builder.saturate(*term));
            }
            sources.previous = color;
        }
    }
    if !key.fragment.color_sum {
        return sources.previous;
    }
    let secondary = input(builder, Port::SecondaryColor(Face::Front));
    call(builder, "colorSum", &[&sources.previous, &secondary])
}

pub fn fog(builder: &mut Builder, mode: FogMode, color: Terms, depth: Term) -> Terms {
    let Some(visibility) = visibility(builder, mode, depth) else { return color };
    let fog_color = builder.read(Value::FogColor);
    call(builder, "fogged", &[&color, &fog_color, &visibility])
}

pub fn fog_index(builder: &mut Builder, mode: FogMode, index: Term, depth: Term) -> Term {
    let Some(visibility) = visibility(builder, mode, depth) else { return index };
    let fog_index = builder.read(Value::FogIndex);
    call(builder, "foggedIndex", &[&[index], &fog_index, &visibility])[0]
}

fn visibility(builder: &mut Builder, mode: FogMode, depth: Term) -> Option<Terms> {
    let equation = match mode {
        FogMode::Off => return None,
        FogMode::Linear => "linearFog",
        FogMode::Exp => "expFog",
        FogMode::Exp2 => "exp2Fog",
    };
    let factors = builder.read(Value::FogFactors);
    Some(call(builder, equation, &[&[depth], &factors]))
}

impl Sources {
    /// `None` if the unit names a texture that is disabled, which turns the unit off (ARB_texture_env_crossbar).
    fn environment(&self, builder: &mut Builder, unit: usize, key: &UnitKey) -> Option<Terms> {
        let mut color = self.combine(builder, unit, &key.rgb)?;
        if key.rgb.op != CombineOp::Dot3Rgba {
            color[3] = self.combine(builder, unit, &key.alpha)?[3];
        }
        Some(color)
    }

    fn combine(&self, builder: &mut Builder, unit: usize, combiner: &Combiner) -> Option<Terms> {
        let (function, arity) = function(combiner.op);
        let mut arguments: [Terms; 4] = Default::default();
        for (i, argument) in arguments.iter_mut().enumerate().take(arity) {
            let source = self.source(builder, unit, combiner.sources[i])?;
            *argument = match combiner.operands[i] {
                CombineOperand::Color => source,
                CombineOperand::OneMinusColor => call(builder, "oneMinus", &[&source]),
                CombineOperand::Alpha => [source[3]; 4].into(),
                CombineOperand::OneMinusAlpha => call(builder, "oneMinus", &[&[source[3]; 4]]),
            };
        }
        let scale = Term::float(f32::from(combiner.shift).exp2());
        let result = call(builder, function, &arguments.each_ref().map(Terms::as_slice));
        Some(result.iter().map(|&term| builder.apply(Op::Multiply, &[term, scale])).collect())
    }

    fn source(&self, builder: &mut Builder, unit: usize, source: CombineSource) -> Option<Terms> {
        let color = match source {
            CombineSource::Previous => return Some(self.previous.clone()),
            CombineSource::Primary => self.primary,
            CombineSource::Constant => builder.read(Value::EnvColor(unit as u8)),
            CombineSource::Zero => [Term::ZERO; 4],
            CombineSource::One => [Term::ONE; 4],
            texture => self.texels[unit_named(texture).unwrap_or(unit)]?,
        };
        Some(color.into())
    }
}

fn unit_named(source: CombineSource) -> Option<usize> {
    CombineSource::UNITS.iter().position(|&named| named == source)
}

/// The function that computes `op`, and how many arguments it takes.
fn function(op: CombineOp) -> (&'static str, usize) {
    match op {
        CombineOp::Replace | CombineOp::Bump => ("replace", 1),
        CombineOp::Modulate => ("modulate", 2),
        CombineOp::Add => ("add", 2),
        CombineOp::AddSigned => ("addSigned", 2),
        CombineOp::Interpolate => ("interpolate", 3),
        CombineOp::Subtract => ("subtract", 2),
        CombineOp::Dot3Rgb | CombineOp::Dot3Rgba => ("dot3", 2),
        CombineOp::ModulateAdd => ("modulateAdd", 3),
        CombineOp::ModulateSignedAdd => ("modulateSignedAdd", 3),
        CombineOp::ModulateSubtract => ("modulateSubtract", 3),
        CombineOp::AddProducts => ("addProducts", 4),
        CombineOp::AddProductsSigned => ("addProductsSigned", 4),
    }
}
