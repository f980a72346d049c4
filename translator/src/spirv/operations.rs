//! The naga expression for each scalar operation.

use naga::{BinaryOperator, DerivativeAxis, DerivativeControl, Expression, MathFunction, UnaryOperator};

use super::FunctionWriter;
use super::function::Expr;
use crate::ir::Scalar;
use crate::ir::scalar::Op;

impl FunctionWriter {
    pub fn operation(&mut self, op: Op, [a, b, c]: [Expr; 3]) -> Expr {
        let derivative = |axis| Expression::Derivative { axis, ctrl: DerivativeControl::None, expr: a };
        let unary = |fun, arg| Expression::Math { fun, arg, arg1: None, arg2: None, arg3: None };
        let expression = match op {
            Op::Negate => Expression::Unary { op: UnaryOperator::Negate, expr: a },
            Op::BoolNot => Expression::Unary { op: UnaryOperator::LogicalNot, expr: a },
            Op::DerivativeX => derivative(DerivativeAxis::X),
            Op::DerivativeY => derivative(DerivativeAxis::Y),
            Op::FloatToInt | Op::IntToFloat | Op::FloatToUint | Op::UintToFloat => {
                return self.convert(a, op.result());
            }
            Op::IntToUint | Op::UintToInt | Op::FloatToBits | Op::BitsToFloat => return self.bitcast(a, op.result()),
            Op::PackHalves => unary(MathFunction::Pack2x16float, self.vector(Scalar::Float, vec![a, b])),
            Op::UnpackHalf => {
                Expression::AccessIndex { base: self.expr(unary(MathFunction::Unpack2x16float, a)), index: 0 }
            }
            Op::Select(_) => Expression::Select { condition: a, accept: b, reject: c },
            _ if let Some(op) = operator(op) => Expression::Binary { op, left: a, right: b },
            _ => {
                let fun = function(op);
                let (arg1, arg2) = ((fun.argument_count() > 1).then_some(b), (fun.argument_count() > 2).then_some(c));
                Expression::Math { fun, arg: a, arg1, arg2, arg3: None }
            }
        };
        self.expr(expression)
    }

    /// Marks an operation's result. The finishing pass turns the mark into `RelaxedPrecision`.
    pub fn relaxed(&mut self, arg: Expr) -> Expr {
        self.expr(Expression::Math { fun: MathFunction::QuantizeToF16, arg, arg1: None, arg2: None, arg3: None })
    }
}

fn operator(op: Op) -> Option<BinaryOperator> {
    Some(match op {
        Op::Add | Op::IntAdd => BinaryOperator::Add,
        Op::Subtract | Op::IntSubtract => BinaryOperator::Subtract,
        Op::Multiply | Op::IntMultiply => BinaryOperator::Multiply,
        Op::Divide | Op::IntDivide | Op::UintDivide => BinaryOperator::Divide,
        Op::Less | Op::IntLess | Op::UintLess => BinaryOperator::Less,
        Op::LessEqual | Op::IntLessEqual | Op::UintLessEqual => BinaryOperator::LessEqual,
        Op::Equal | Op::IntEqual | Op::BoolEqual => BinaryOperator::Equal,
        Op::IntAnd => BinaryOperator::And,
        Op::IntOr => BinaryOperator::InclusiveOr,
        Op::IntXor => BinaryOperator::ExclusiveOr,
        Op::IntShiftLeft => BinaryOperator::ShiftLeft,
        Op::IntShiftRight | Op::UintShiftRight => BinaryOperator::ShiftRight,
        Op::BoolAnd => BinaryOperator::LogicalAnd,
        Op::BoolOr => BinaryOperator::LogicalOr,
        _ => return None,
    })
}

fn function(op: Op) -> MathFunction {
    match op {
        Op::Abs => MathFunction::Abs,
        Op::Sign => MathFunction::Sign,
        Op::Floor => MathFunction::Floor,
        Op::Ceil => MathFunction::Ceil,
        Op::Fract => MathFunction::Fract,
        Op::Min => MathFunction::Min,
        Op::Max => MathFunction::Max,
        Op::Clamp | Op::IntClamp => MathFunction::Clamp,
        Op::Mix => MathFunction::Mix,
        Op::Sqrt => MathFunction::Sqrt,
        Op::InverseSqrt => MathFunction::InverseSqrt,
        Op::Exp => MathFunction::Exp,
        Op::Exp2 => MathFunction::Exp2,
        Op::Log => MathFunction::Log,
        Op::Log2 => MathFunction::Log2,
        Op::Pow => MathFunction::Pow,
        Op::Sin => MathFunction::Sin,
        Op::Cos => MathFunction::Cos,
        Op::Tan => MathFunction::Tan,
        Op::Asin => MathFunction::Asin,
        Op::Acos => MathFunction::Acos,
        Op::Atan => MathFunction::Atan,
        Op::Atan2 => MathFunction::Atan2,
        Op::Sinh => MathFunction::Sinh,
        Op::Cosh => MathFunction::Cosh,
        Op::Tanh => MathFunction::Tanh,
        Op::Asinh => MathFunction::Asinh,
        Op::Acosh => MathFunction::Acosh,
        Op::Atanh => MathFunction::Atanh,
        Op::Trunc => MathFunction::Trunc,
        Op::Round => MathFunction::Round,
        _ => unreachable!("{op:?} is not a library function"),
    }
}
