//! Operators and functions on integers, and on the bits of floats, in terms of scalar operations.
//!
//! Where the sign makes no difference, an unsigned integer goes through the signed operation.

use super::expand::{Components, convert};
use super::scalar::{Alu, Op};
use super::{BinaryOp, Math, Packing, Scalar};

/// An operator other than `==` and `!=`.
pub fn binary<A: Alu>(alu: &mut A, op: BinaryOp, scalar: Scalar, a: A::Term, b: A::Term) -> A::Term {
    let by_sign = |signed, unsigned| if scalar == Scalar::Uint { unsigned } else { signed };
    let either = match op {
        BinaryOp::Divide => return alu.apply(by_sign(Op::IntDivide, Op::UintDivide), &[a, b]),
        BinaryOp::ShiftRight => return alu.apply(by_sign(Op::IntShiftRight, Op::UintShiftRight), &[a, b]),
        BinaryOp::Less => return alu.apply(by_sign(Op::IntLess, Op::UintLess), &[a, b]),
        BinaryOp::LessEqual => return alu.apply(by_sign(Op::IntLessEqual, Op::UintLessEqual), &[a, b]),
        BinaryOp::Greater => return binary(alu, BinaryOp::Less, scalar, b, a),
        BinaryOp::GreaterEqual => return binary(alu, BinaryOp::LessEqual, scalar, b, a),
        // Vulkan's own remainder is undefined for a negative operand, where programs expect C's.
        BinaryOp::Remainder => {
            let quotient = binary(alu, BinaryOp::Divide, scalar, a, b);
            let multiple = binary(alu, BinaryOp::Multiply, scalar, quotient, b);
            return binary(alu, BinaryOp::Subtract, scalar, a, multiple);
        }
        BinaryOp::Add => Op::IntAdd,
        BinaryOp::Subtract => Op::IntSubtract,
        BinaryOp::Multiply => Op::IntMultiply,
        BinaryOp::And => Op::IntAnd,
        BinaryOp::Or => Op::IntOr,
        BinaryOp::Xor => Op::IntXor,
        BinaryOp::ShiftLeft => Op::IntShiftLeft,
        BinaryOp::Equal | BinaryOp::NotEqual => unreachable!("{op:?} compares whole values"),
    };
    let a = convert(alu, scalar, Scalar::Int, a);
    let b = if op == BinaryOp::ShiftLeft { b } else { convert(alu, scalar, Scalar::Int, b) };
    let result = alu.apply(either, &[a, b]);
    convert(alu, Scalar::Int, scalar, result)
}

/// `abs`, `sign`, `min`, `max` or `clamp`.
pub fn math<A: Alu>(alu: &mut A, function: Math, scalar: Scalar, operands: &[A::Term]) -> A::Term {
    let x = operands[0];
    match function {
        Math::Abs => {
            let zero = alu.constant(scalar, 0);
            let negated = alu.apply(Op::IntSubtract, &[zero, x]);
            math(alu, Math::Max, scalar, &[x, negated])
        }
        Math::Sign => {
            let [low, high] = [u32::MAX, 1].map(|word| alu.constant(scalar, word));
            alu.apply(Op::IntClamp, &[x, low, high])
        }
        Math::Clamp => {
            let raised = math(alu, Math::Max, scalar, operands);
            math(alu, Math::Min, scalar, &[raised, operands[2]])
        }
        _ => {
            let order = if function == Math::Min { BinaryOp::Less } else { BinaryOp::Greater };
            let is_first = binary(alu, order, scalar, x, operands[1]);
            alu.apply(Op::Select(scalar), &[is_first, x, operands[1]])
        }
    }
}

pub fn reinterpret<A: Alu>(alu: &mut A, from: Scalar, to: Scalar, term: A::Term) -> A::Term {
    let bits = if from == Scalar::Float {
        alu.apply(Op::FloatToBits, &[term])
    } else {
        convert(alu, from, Scalar::Uint, term)
    };
    if to == Scalar::Float { alu.apply(Op::BitsToFloat, &[bits]) } else { convert(alu, Scalar::Uint, to, bits) }
}

/// `isnan` or `isinf`. They look at the bits, since a driver may assume that its arithmetic meets neither.
pub fn classify<A: Alu>(alu: &mut A, function: Math, x: A::Term) -> A::Term {
    let [mask, infinity] = [u32::MAX >> 1, f32::INFINITY.to_bits()].map(|word| alu.constant(Scalar::Int, word));
    let bits = reinterpret(alu, Scalar::Float, Scalar::Int, x);
    let magnitude = alu.apply(Op::IntAnd, &[bits, mask]);
    alu.apply(if function == Math::IsNan { Op::IntLess } else { Op::IntEqual }, &[infinity, magnitude])
}

/// The least value of a normalised field of this many bits, and the integer that stands for 1.
fn range<A: Alu>(alu: &mut A, packing: Packing, width: u32) -> [A::Term; 2] {
    let is_signed = packing == Packing::Snorm;
    [alu.float(if is_signed { -1.0 } else { 0.0 }), alu.float(((1 << (width - u32::from(is_signed))) - 1) as f32)]
}

pub fn pack<A: Alu>(alu: &mut A, packing: Packing, floats: &[A::Term]) -> A::Term {
    if packing == Packing::Half {
        return alu.apply(Op::PackHalves, floats);
    }
    let width = u32::BITS / floats.len() as u32;
    let ([least, unit], one) = (range(alu, packing, width), alu.float(1.0));
    let [zero, mask, step] = [0, (1 << width) - 1, width].map(|word| alu.constant(Scalar::Int, word));
    let packed = floats.iter().rfold(zero, |higher, &float| {
        let clamped = alu.apply(Op::Clamp, &[float, least, one]);
        let scaled = alu.apply(Op::Multiply, &[clamped, unit]);
        let rounded = alu.apply(Op::Round, &[scaled]);
        let integer = alu.apply(Op::FloatToInt, &[rounded]);
        let parts = [alu.apply(Op::IntShiftLeft, &[higher, step]), alu.apply(Op::IntAnd, &[integer, mask])];
        alu.apply(Op::IntOr, &parts)
    });
    alu.apply(Op::IntToUint, &[packed])
}

pub fn unpack<A: Alu>(alu: &mut A, packing: Packing, count: u8, packed: A::Term) -> Components<A::Term> {
    let width = u32::BITS / u32::from(count);
    let scalar = if packing == Packing::Snorm { Scalar::Int } else { Scalar::Uint };
    let packed = convert(alu, Scalar::Uint, scalar, packed);
    let field = |index: u32| {
        let [up, down] = [index + 1, 1].map(|fields| alu.constant(Scalar::Int, u32::BITS - fields * width));
        let topmost = binary(alu, BinaryOp::ShiftLeft, scalar, packed, up);
        let field = binary(alu, BinaryOp::ShiftRight, scalar, topmost, down);
        if packing == Packing::Half {
            return alu.apply(Op::UnpackHalf, &[field]);
        }
        let ([least, unit], float) = (range(alu, packing, width), convert(alu, scalar, Scalar::Float, field));
        let ratio = alu.apply(Op::Divide, &[float, unit]);
        alu.apply(Op::Max, &[ratio, least])
    };
    (0..count.into()).map(field).collect()
}
