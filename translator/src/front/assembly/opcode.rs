//! The instructions of the ARB languages, and what each computes.

use super::build::{Builder, Term};
use crate::ir::{BinaryOp, Math, Stage};

/// What an arithmetic instruction computes from its operands. Those that it does not have repeat the first.
pub type Formula = for<'a> fn(&'a Builder, [Term<'a>; 3]) -> Term<'a>;

/// How an instruction is written, and what it does.
#[derive(Clone, Copy)]
pub enum Opcode {
    /// Takes this many vectors, and gives a vector.
    Vector(usize, Formula),
    /// Takes this many scalars, and gives a vector.
    Scalar(usize, Formula),
    /// Divides a vector by a scalar.
    Divide,
    ExtendedSwizzle,
    /// Rounds in this way.
    LoadAddress(Math),
    AddAddress,
    PushAddress,
    PopAddress,
    Kill,
    Texture(Lookup),
    Flow(Flow),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lookup {
    Plain,
    Projective,
    Biased,
    AtLevel,
    WithGradients,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Branch,
    Call,
    Return,
    Break,
    If,
    Else,
    EndIf,
    /// `LOOP`, which has an index, or `REP`.
    Loop {
        is_indexed: bool,
    },
    EndLoop {
        is_indexed: bool,
    },
}

/// The ARB's instruction of that name in `stage`.
pub fn named(name: &str, stage: Stage) -> Option<Opcode> {
    common(name).or_else(|| if stage == Stage::Fragment { fragment_only(name) } else { vertex_only(name) })
}

fn common(name: &str) -> Option<Opcode> {
    use Opcode::{Scalar, Vector};
    Some(match name {
        "MOV" => Vector(1, |_, [a, ..]| a),
        "ABS" => Vector(1, |_, [a, ..]| a.apply(Math::Abs)),
        "FLR" => Vector(1, |_, [a, ..]| a.apply(Math::Floor)),
        "FRC" => Vector(1, |_, [a, ..]| a.apply(Math::Fract)),
        "LIT" => Vector(1, |build, [a, ..]| lighting_coefficients(build, a)),
        "ADD" => Vector(2, |_, [a, b, _]| a + b),
        "SUB" => Vector(2, |_, [a, b, _]| a - b),
        "MUL" => Vector(2, |_, [a, b, _]| a * b),
        "MIN" => Vector(2, |_, [a, b, _]| a.apply_with(Math::Min, &[b])),
        "MAX" => Vector(2, |_, [a, b, _]| a.apply_with(Math::Max, &[b])),
        "SLT" => Vector(2, |_, [a, b, _]| a.compare(BinaryOp::Less, b).to_floats()),
        "SGE" => Vector(2, |_, [a, b, _]| a.compare(BinaryOp::GreaterEqual, b).to_floats()),
        "DP3" => Vector(2, |_, [a, b, _]| a.xyz().dot(b.xyz()).splat()),
        "DP4" => Vector(2, |_, [a, b, _]| a.dot(b).splat()),
        "DPH" => Vector(2, |_, [a, b, _]| (a.xyz().dot(b.xyz()) + b.lane(3)).splat()),
        "DST" => {
            Vector(2, |build, [a, b, _]| build.vec4(&[build.float(1.0), a.lane(1) * b.lane(1), a.lane(2), b.lane(3)]))
        }
        "XPD" => {
            Vector(2, |build, [a, b, _]| build.vec4(&[a.xyz().apply_with(Math::Cross, &[b.xyz()]), build.float(1.0)]))
        }
        // In the order of a dot product's terms, so that a matrix product gives the same bits in either spelling.
        "MAD" => Vector(3, |_, [a, b, c]| c + a * b),
        "EX2" => Scalar(1, |_, [a, ..]| a.apply(Math::Exp2).splat()),
        "LG2" => Scalar(1, |_, [a, ..]| finite(a.apply(Math::Log2)).splat()),
        "RCP" => Scalar(1, |_, [a, ..]| finite(a.filled(1.0) / a).splat()),
        "RSQ" => Scalar(1, |_, [a, ..]| inverse_root(a.apply(Math::Abs)).splat()),
        "POW" => Scalar(2, |_, [a, b, _]| power(a, b).splat()),
        "SWZ" => Opcode::ExtendedSwizzle,
        _ => return None,
    })
}

fn vertex_only(name: &str) -> Option<Opcode> {
    Some(match name {
        "ARL" => Opcode::LoadAddress(Math::Floor),
        "EXP" => Opcode::Scalar(1, |build, [a, ..]| {
            let whole = a.apply(Math::Floor);
            build.vec4(&[whole.apply(Math::Exp2), a - whole, a.apply(Math::Exp2), build.float(1.0)])
        }),
        "LOG" => Opcode::Scalar(1, |build, [a, ..]| {
            let (magnitude, logarithm) = (a.apply(Math::Abs), finite(a.apply(Math::Abs).apply(Math::Log2)));
            let exponent = logarithm.apply(Math::Floor);
            build.vec4(&[exponent, magnitude / exponent.apply(Math::Exp2), logarithm, build.float(1.0)])
        }),
        _ => return None,
    })
}

pub fn fragment_only(name: &str) -> Option<Opcode> {
    use Opcode::{Scalar, Texture, Vector};
    Some(match name {
        "CMP" => Vector(3, |_, [a, b, c]| a.compare(BinaryOp::Less, a.filled(0.0)).select(b, c)),
        "LRP" => Vector(3, |_, [a, b, c]| c.apply_with(Math::Mix, &[b, a])),
        "SIN" => Scalar(1, |_, [a, ..]| a.apply(Math::Sin).splat()),
        "COS" => Scalar(1, |_, [a, ..]| a.apply(Math::Cos).splat()),
        "SCS" => Scalar(1, |build, [a, ..]| {
            build.vec4(&[a.apply(Math::Cos), a.apply(Math::Sin), a.filled(0.0), a.filled(1.0)])
        }),
        "KIL" => Opcode::Kill,
        "TEX" => Texture(Lookup::Plain),
        "TXP" => Texture(Lookup::Projective),
        "TXB" => Texture(Lookup::Biased),
        _ => return None,
    })
}

/// The hardware that these programs were written for made zero of zero times infinity, as in normalising a zero vector.
/// Vulkan makes a NaN, so the instructions that have a pole at zero stop at the greatest float.
pub fn finite(value: Term) -> Term {
    value.clamp(f32::MIN, f32::MAX)
}

pub fn inverse_root(value: Term) -> Term {
    value.apply(Math::InverseSqrt).apply_with(Math::Min, &[value.filled(f32::MAX)])
}

/// Zero to the power of zero is one here, which SPIR-V leaves undefined.
fn power<'a>(base: Term<'a>, exponent: Term<'a>) -> Term<'a> {
    let is_zero = exponent.compare(BinaryOp::Equal, exponent.filled(0.0));
    is_zero.select(base.filled(1.0), base.apply_with(Math::Pow, &[exponent]))
}

fn lighting_coefficients<'a>(build: &'a Builder, source: Term<'a>) -> Term<'a> {
    let ([diffuse, specular, _, shininess], zero, one) = (source.lanes(), build.float(0.0), build.float(1.0));
    let highlight = power(specular.apply_with(Math::Max, &[zero]), shininess.clamp(-128.0, 128.0));
    let highlight = diffuse.compare(BinaryOp::Greater, zero).select(highlight, zero);
    build.vec4(&[one, diffuse.apply_with(Math::Max, &[zero]), highlight, one])
}
