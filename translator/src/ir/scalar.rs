//! The scalar operations that all arithmetic comes down to, and their values.

use half::f16;

use super::{Scalar, Word};

/// An operation on one to three scalars, which are floats unless its name says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    Sign,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest, and to the even one of two.
    Round,
    Fract,
    Min,
    Max,
    Clamp,
    Mix,
    Sqrt,
    InverseSqrt,
    Exp,
    Exp2,
    Log,
    Log2,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    DerivativeX,
    DerivativeY,
    Less,
    LessEqual,
    Equal,
    IntAdd,
    IntSubtract,
    IntMultiply,
    IntDivide,
    IntClamp,
    IntAnd,
    IntOr,
    IntXor,
    IntShiftLeft,
    IntShiftRight,
    IntLess,
    IntLessEqual,
    /// Of two signed or two unsigned integers.
    IntEqual,
    UintDivide,
    /// By a signed amount.
    UintShiftRight,
    UintLess,
    UintLessEqual,
    BoolNot,
    BoolAnd,
    BoolOr,
    BoolEqual,
    FloatToInt,
    IntToFloat,
    FloatToUint,
    UintToFloat,
    /// This and its inverse keep the bits.
    IntToUint,
    UintToInt,
    /// This and its inverse keep the bits of a float in an unsigned integer.
    FloatToBits,
    BitsToFloat,
    /// Two floats as halves, the first in the low bits of an unsigned integer.
    PackHalves,
    /// The half in the low bits of an unsigned integer.
    UnpackHalf,
    /// `condition ? accept : reject` for values of this type, with the operands in that order.
    Select(Scalar),
}

impl Op {
    /// The type of the result.
    pub const fn result(self) -> Scalar {
        use Op::*;
        match self {
            Select(scalar) => scalar,
            Less | LessEqual | Equal | IntLess | IntLessEqual | IntEqual | UintLess | UintLessEqual => Scalar::Bool,
            BoolNot | BoolAnd | BoolOr | BoolEqual => Scalar::Bool,
            IntAdd | IntSubtract | IntMultiply | IntDivide | IntClamp | IntAnd | IntShiftRight => Scalar::Int,
            IntOr | IntXor | IntShiftLeft | FloatToInt | UintToInt => Scalar::Int,
            UintDivide | UintShiftRight | FloatToUint | IntToUint | FloatToBits | PackHalves => Scalar::Uint,
            _ => Scalar::Float,
        }
    }

    /// Whether it makes a float of floats.
    pub fn is_on_floats(self) -> bool {
        use Op::*;
        self.result() == Scalar::Float && !matches!(self, IntToFloat | UintToFloat | BitsToFloat | UnpackHalf)
    }

    /// The result for known operands. No value makes this panic.
    #[inline(always)]
    pub fn fold(self, operands: [Word; 3]) -> Word {
        let [x, y, _] = operands.map(f32::from_bits);
        let [i, j, k] = operands.map(Word::cast_signed);
        let integer = match self {
            Self::Less => (x < y).into(),
            Self::LessEqual => (x <= y).into(),
            Self::Equal => (x == y).into(),
            Self::IntAdd => i.wrapping_add(j),
            Self::IntSubtract => i.wrapping_sub(j),
            Self::IntMultiply => i.wrapping_mul(j),
            Self::IntDivide => i.checked_div(j).unwrap_or(0),
            Self::IntClamp => i.max(j).min(k),
            Self::IntAnd | Self::BoolAnd => i & j,
            Self::IntShiftRight => i.wrapping_shr(operands[1]),
            Self::IntLess => (i < j).into(),
            Self::IntLessEqual => (i <= j).into(),
            Self::IntEqual | Self::BoolEqual => (i == j).into(),
            Self::BoolNot => (i == 0).into(),
            Self::IntOr | Self::BoolOr => i | j,
            Self::IntXor => i ^ j,
            Self::IntShiftLeft => i.wrapping_shl(operands[1]),
            Self::UintDivide => return operands[0].checked_div(operands[1]).unwrap_or(0),
            Self::UintShiftRight => return operands[0].wrapping_shr(operands[1]),
            Self::UintLess => (operands[0] < operands[1]).into(),
            Self::UintLessEqual => (operands[0] <= operands[1]).into(),
            Self::PackHalves => i32::from(f16::from_f32(x).to_bits()) | i32::from(f16::from_f32(y).to_bits()) << 16,
            Self::UnpackHalf => return f16::from_bits(i as u16).to_f32().to_bits(),
            Self::FloatToInt => x as i32,
            Self::IntToFloat => return (i as f32).to_bits(),
            Self::FloatToUint => return x as u32,
            Self::UintToFloat => return (operands[0] as f32).to_bits(),
            Self::IntToUint | Self::UintToInt | Self::FloatToBits | Self::BitsToFloat => i,
            Self::Select(_) => return operands[if i != 0 { 1 } else { 2 }],
            _ => return self.fold_floats(operands.map(f32::from_bits)).to_bits(),
        };
        integer.cast_unsigned()
    }

    #[inline(always)]
    fn fold_floats(self, [x, y, z]: [f32; 3]) -> f32 {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Sign => f32::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Trunc => x.trunc(),
            Self::Round => x.round_ties_even(),
            Self::Fract => x - x.floor(),
            Self::Min => x.min(y),
            Self::Max => x.max(y),
            Self::Clamp => x.max(y).min(z),
            Self::Mix => x * (1.0 - z) + y * z,
            Self::Sqrt => x.sqrt(),
            Self::InverseSqrt => x.sqrt().recip(),
            Self::Exp => x.exp(),
            Self::Exp2 => x.exp2(),
            Self::Log => x.ln(),
            Self::Log2 => x.log2(),
            Self::Pow => x.powf(y),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Atan2 => x.atan2(y),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Asinh => x.asinh(),
            Self::Acosh => x.acosh(),
            Self::Atanh => x.atanh(),
            // What is known has no slope.
            Self::DerivativeX | Self::DerivativeY => 0.0,
            _ => unreachable!("{self:?} does not map floats to a float"),
        }
    }
}

/// Something that carries out scalar operations: at once on known words, or by writing code.
pub trait Alu {
    /// One scalar.
    type Term: Copy;

    fn constant(&mut self, scalar: Scalar, word: Word) -> Self::Term;

    fn apply(&mut self, op: Op, operands: &[Self::Term]) -> Self::Term;

    fn float(&mut self, value: f32) -> Self::Term {
        self.constant(Scalar::Float, value.to_bits())
    }
}

/// Computes with known words, for constant folding.
pub struct Folder;

impl Alu for Folder {
    type Term = Word;

    fn constant(&mut self, _: Scalar, word: Word) -> Word {
        word
    }

    fn apply(&mut self, op: Op, operands: &[Word]) -> Word {
        op.fold(std::array::from_fn(|i| operands.get(i).copied().unwrap_or(0)))
    }
}
