//! Expresses every texture environment as a combiner (OpenGL 2.1, tables 3.22 and 3.23).

use translator::CombineOperand::{Alpha, Color};
use translator::CombineSource::{Constant, Previous, Texture};
use translator::{CombineOp, CombineOperand, CombineSource, Combiner, UnitKey};

use crate::objects::EnvChannels;
use crate::state::{Combine, CombineFunction, EnvMode, TexEnv};

/// The colour and the alpha half of a unit that samples a texture with these channels.
pub fn lower(env: &TexEnv, channels: EnvChannels) -> [Combiner; 2] {
    let intensity = channels == EnvChannels::Intensity;
    let replace = combiner(CombineOp::Replace, &[(Texture, Color)]);
    let modulate = combiner(CombineOp::Modulate, &[(Previous, Color), (Texture, Color)]);
    let add = combiner(CombineOp::Add, &[(Previous, Color), (Texture, Color)]);
    let blend = combiner(CombineOp::Interpolate, &[(Constant, Color), (Previous, Color), (Texture, Color)]);
    let decal = combiner(CombineOp::Interpolate, &[(Texture, Color), (Previous, Color), (Texture, Alpha)]);
    let unchanged = Combiner::default();

    let (rgb, alpha) = match env.mode {
        EnvMode::Combine | EnvMode::Combine4 => return env.halves.map(|half| explicit(&half, env)),
        EnvMode::Replace => (replace, replace),
        EnvMode::Modulate => (modulate, modulate),
        EnvMode::Add => (add, if intensity { add } else { modulate }),
        EnvMode::Blend => (blend, if intensity { blend } else { modulate }),
        EnvMode::Decal => (if channels == EnvChannels::Color { replace } else { decal }, unchanged),
    };
    [
        if channels == EnvChannels::Alpha { unchanged } else { rgb },
        if channels == EnvChannels::Color { unchanged } else { alpha },
    ]
}

/// Makes combiners read the bump map on `unit` as opaque black, which is its colour.
#[cold]
pub fn blacken(units: &mut [UnitKey], unit: usize) {
    for (reader, key) in units.iter_mut().enumerate().filter(|(_, key)| key.rgb.op != CombineOp::Bump) {
        for (half, is_alpha) in [(&mut key.rgb, false), (&mut key.alpha, true)] {
            for (source, operand) in half.sources.iter_mut().zip(half.operands) {
                if *source == CombineSource::UNITS[unit] || (*source == Texture && reader == unit) {
                    let takes_alpha = is_alpha || matches!(operand, Alpha | CombineOperand::OneMinusAlpha);
                    *source = if takes_alpha { CombineSource::One } else { CombineSource::Zero };
                }
            }
        }
    }
}

fn combiner(op: CombineOp, arguments: &[(CombineSource, CombineOperand)]) -> Combiner {
    let mut combiner = Combiner { op, ..Combiner::default() };
    for (index, &argument) in arguments.iter().enumerate() {
        (combiner.sources[index], combiner.operands[index]) = argument;
    }
    combiner
}

fn explicit(half: &Combine, env: &TexEnv) -> Combiner {
    use CombineFunction as Function;
    let mode = env.mode;
    let (op, arguments) = match half.function {
        Function::Add if mode == EnvMode::Combine4 => (CombineOp::AddProducts, 4),
        Function::AddSigned if mode == EnvMode::Combine4 => (CombineOp::AddProductsSigned, 4),
        Function::Bump => return combiner(CombineOp::Bump, &[(env.bump_target, Color)]),
        Function::Replace => (CombineOp::Replace, 1),
        Function::Modulate => (CombineOp::Modulate, 2),
        Function::Add => (CombineOp::Add, 2),
        Function::AddSigned => (CombineOp::AddSigned, 2),
        Function::Subtract => (CombineOp::Subtract, 2),
        Function::Dot3Rgb | Function::UnscaledDot3Rgb => (CombineOp::Dot3Rgb, 2),
        Function::Dot3Rgba | Function::UnscaledDot3Rgba => (CombineOp::Dot3Rgba, 2),
        Function::Interpolate => (CombineOp::Interpolate, 3),
        Function::ModulateAdd => (CombineOp::ModulateAdd, 3),
        Function::ModulateSignedAdd => (CombineOp::ModulateSignedAdd, 3),
        Function::ModulateSubtract => (CombineOp::ModulateSubtract, 3),
    };
    let all: [_; 4] = std::array::from_fn(|index| (half.sources[index], half.operands[index]));
    let unscaled = matches!(half.function, Function::UnscaledDot3Rgb | Function::UnscaledDot3Rgba);
    Combiner { shift: if unscaled { 0 } else { half.shift }, ..combiner(op, &all[..arguments]) }
}
