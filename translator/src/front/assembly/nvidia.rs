//! The instructions that NVIDIA's options add, and what each computes.

use super::build::Term;
use super::mnemonic::Dialect;
use super::opcode::Opcode::{self, Scalar, Texture, Vector};
use super::opcode::{Flow, Lookup, finite, fragment_only, inverse_root};
use crate::ir::{BinaryOp, Math, Packing, Stage};

pub fn named(name: &str, stage: Stage, dialect: Dialect) -> Option<Opcode> {
    let [first, second] = if stage == Stage::Fragment { [fragment, fragment2] } else { [vertex2, vertex3] };
    match dialect {
        Dialect::Arb => None,
        Dialect::Nv30 => comparison(name).or_else(|| first(name)),
        Dialect::Nv40 => comparison(name).or_else(|| first(name)).or_else(|| second(name)),
    }
}

fn comparison(name: &str) -> Option<Opcode> {
    Some(match name {
        "SEQ" => Vector(2, |_, [a, b, _]| a.test(Math::Equal, b).to_floats()),
        "SNE" => Vector(2, |_, [a, b, _]| a.test(Math::NotEqual, b).to_floats()),
        "SGT" => Vector(2, |_, [a, b, _]| a.compare(BinaryOp::Greater, b).to_floats()),
        "SLE" => Vector(2, |_, [a, b, _]| a.compare(BinaryOp::LessEqual, b).to_floats()),
        "SFL" => Vector(2, |_, [a, ..]| a.filled(0.0)),
        "STR" => Vector(2, |_, [a, ..]| a.filled(1.0)),
        _ => return None,
    })
}

fn vertex2(name: &str) -> Option<Opcode> {
    Some(match name {
        "SIN" | "COS" => return fragment_only(name),
        "SSG" => Vector(1, |_, [a, ..]| a.apply(Math::Sign)),
        "RCC" => Scalar(1, |_, [a, ..]| {
            let reciprocal = a.filled(1.0) / a;
            let size = reciprocal.apply(Math::Abs).clamp(2f32.powi(-64), 2f32.powi(64));
            reciprocal.compare(BinaryOp::Greater, a.filled(0.0)).select(size, -size).splat()
        }),
        "ARR" => Opcode::LoadAddress(Math::Round),
        "ARA" => Opcode::AddAddress,
        "BRA" => Opcode::Flow(Flow::Branch),
        "CAL" => Opcode::Flow(Flow::Call),
        "RET" => Opcode::Flow(Flow::Return),
        _ => return None,
    })
}

fn vertex3(name: &str) -> Option<Opcode> {
    Some(match name {
        "TEX" | "TXP" => return fragment_only(name),
        // A vertex's level of detail is 0, so a bias is a level.
        "TXB" | "TXL" => Texture(Lookup::AtLevel),
        "PUSHA" => Opcode::PushAddress,
        "POPA" => Opcode::PopAddress,
        _ => return None,
    })
}

fn fragment(name: &str) -> Option<Opcode> {
    fn pair(packed: Term, packing: Packing) -> Term {
        packed.unpacked(packing, 2).swizzle(&[0, 1, 0, 1])
    }
    Some(match name {
        "DDX" => Vector(1, |_, [a, ..]| a.apply(Math::DerivativeX)),
        "DDY" => Vector(1, |_, [a, ..]| a.apply(Math::DerivativeY)),
        "PK2H" => Vector(1, |_, [a, ..]| a.xy().packed(Packing::Half).splat()),
        "PK2US" => Vector(1, |_, [a, ..]| a.xy().packed(Packing::Unorm).splat()),
        "PK4UB" => Vector(1, |_, [a, ..]| a.packed(Packing::Unorm).splat()),
        // These bytes have a bias of 128, where GLSL's have a sign.
        "PK4B" => Vector(1, |_, [a, ..]| {
            ((a * a.filled(127.0) + a.filled(128.0)) / a.filled(255.0)).packed(Packing::Unorm).splat()
        }),
        "UP2H" => Scalar(1, |_, [a, ..]| pair(a, Packing::Half)),
        "UP2US" => Scalar(1, |_, [a, ..]| pair(a, Packing::Unorm)),
        "UP4UB" => Scalar(1, |_, [a, ..]| a.unpacked(Packing::Unorm, 4)),
        "UP4B" => Scalar(1, |_, [a, ..]| {
            ((a.unpacked(Packing::Unorm, 4) * a.filled(255.0)).apply(Math::Round) - a.filled(128.0)) / a.filled(127.0)
        }),
        "RFL" => Vector(2, |_, [axis, direction, _]| {
            let along = axis.xyz().dot(direction.xyz());
            axis * ((along + along) / axis.xyz().dot(axis.xyz())) - direction
        }),
        "X2D" => Vector(3, |_, [a, b, c]| {
            let column = |lane| c.swizzle(&[lane, lane + 2]) * b.lane(lane);
            (a.xy() + column(0) + column(1)).swizzle(&[0, 1, 0, 1])
        }),
        "TXD" => Texture(Lookup::WithGradients),
        _ => return None,
    })
}

fn fragment2(name: &str) -> Option<Opcode> {
    Some(match name {
        "DP2" => Vector(2, |_, [a, b, _]| a.xy().dot(b.xy()).splat()),
        "DP2A" => Vector(3, |_, [a, b, c]| (a.xy().dot(b.xy()) + c.lane(0)).splat()),
        "NRM" => Vector(1, |_, [a, ..]| a * inverse_root(a.xyz().dot(a.xyz()))),
        "DIV" => Opcode::Divide,
        "TXL" => Texture(Lookup::AtLevel),
        "CAL" | "RET" => return vertex2(name),
        "BRK" => Opcode::Flow(Flow::Break),
        "IF" => Opcode::Flow(Flow::If),
        "ELSE" => Opcode::Flow(Flow::Else),
        "ENDIF" => Opcode::Flow(Flow::EndIf),
        "LOOP" | "REP" => Opcode::Flow(Flow::Loop { is_indexed: name == "LOOP" }),
        "ENDLOOP" | "ENDREP" => Opcode::Flow(Flow::EndLoop { is_indexed: name == "ENDLOOP" }),
        _ => return None,
    })
}

/// `DIV`, which has the same pole as `RCP`.
pub fn divide<'a>(vector: Term<'a>, scalar: Term<'a>) -> Term<'a> {
    vector * finite(scalar.filled(1.0) / scalar)
}
