//! Calls of built-in functions.

use arrayvec::ArrayVec;

use super::{Checker, Contains, Identifier, Operand};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::functions::{Operation, Overload};
use crate::front::glsl::report::Checked;
use crate::ir::{ExprKind, Math, Scalar, Shape, Stage, Type, UnaryOp};

impl Checker<'_> {
    pub(super) fn call_builtin(
        &mut self,
        overload: &Overload,
        given: &[Operand],
        callee: Identifier,
    ) -> Checked<Operand> {
        let (text, at, ty) = (self.text(callee), callee.at, overload.result);
        self.require(overload.needs, format_args!("`{text}`"), at);
        if let (Operation::Math(function @ (Math::Min | Math::Max)), &[a, b]) = (overload.operation, given)
            && (a.ty, b.ty, ty) == (Type::INT, Type::INT, Type::FLOAT)
        {
            return self.integer_extreme(function, [a, b], callee);
        }
        if let (Operation::Modf, &[value, whole]) = (overload.operation, given) {
            return self.modf(value, whole, ty, callee);
        }
        let pass = |(&argument, &parameter)| self.pass(argument, parameter, callee);
        let arguments: ArrayVec<Operand, 5> =
            given.iter().zip(&overload.parameters).map(pass).collect::<Checked<_>>()?;
        let expr = |index: usize| arguments[index].expr;
        let value = match overload.operation {
            Operation::Math(function) => self.math(function, &arguments, ty, callee)?,
            Operation::Compare(op) => self.node(ExprKind::Binary(op, expr(0), expr(1)), ty, &arguments, at)?,
            Operation::Not => self.node(ExprKind::Unary(UnaryOp::Not, expr(0)), ty, &arguments, at)?,
            Operation::Saturate => {
                let (low, high) =
                    (self.literal(Shape::FLOAT, &[0], at)?, self.literal(Shape::FLOAT, &[1_f32.to_bits()], at)?);
                self.math(Math::Clamp, &[arguments[0], low, high], ty, callee)?
            }
            // Drivers returned zero, and GLSL 4.40 made that the definition.
            Operation::Noise => {
                let rows = self.shader.types.components(ty) as usize;
                let zero = self.literal(Shape::vec(rows as u8), &[0; 4][..rows], at)?;
                self.sequence(arguments[0], zero)?.containing(Contains::NOISE)
            }
            Operation::Modf => unreachable!("`modf` has two arguments"),
            Operation::EmitVertex => self.emit(ExprKind::EmitVertex, callee)?,
            Operation::EndPrimitive => self.emit(ExprKind::EndPrimitive, callee)?,
            Operation::FixedPosition => {
                self.require_stage(Stage::Vertex, "`ftransform`", at)?;
                self.node(ExprKind::FixedPosition, ty, &[], at)?
            }
            Operation::Lookup(lookup) => self.lookup(lookup, &arguments, ty, callee)?,
        };
        Ok(value.containing(Contains::BUILTIN_CALL))
    }

    /// `min` or `max` of two integers, which later versions have and Mesa offers in all.
    fn integer_extreme(&mut self, function: Math, [a, b]: [Operand; 2], callee: Identifier) -> Checked<Operand> {
        let floats = [self.convert_scalars(a, Scalar::Float)?, self.convert_scalars(b, Scalar::Float)?];
        let value = self.math(function, &floats, Type::FLOAT, callee)?.containing(Contains::BUILTIN_CALL);
        if self.dialect.has(Needs::CONVERSIONS) {
            return Ok(Operand { is_whole: true, ..value });
        }
        self.report.overlook(callee.at, format_args!("`{}` takes floats, not integers", self.text(callee)));
        self.convert_scalars(value, Scalar::Int)
    }

    fn modf(&mut self, value: Operand, whole: Operand, ty: Type, callee: Identifier) -> Checked<Operand> {
        self.write(whole)?;
        let (value, mut before) = (self.pass(value, ty, callee)?, Vec::new());
        let value = self.remember(value, &mut before)?;
        let truncated = self.math(Math::Trunc, &[value], ty, callee)?;
        let stored = self.pass(truncated, whole.ty, callee)?;
        before.push(self.store(whole, None, stored)?);
        let fraction = self.binary("-", value, truncated, callee.at)?;
        self.after(&before, fraction)
    }

    fn math(&mut self, function: Math, arguments: &[Operand], ty: Type, callee: Identifier) -> Checked<Operand> {
        let mut arguments: ArrayVec<Operand, 3> = arguments.iter().copied().collect();
        match (function, ty) {
            (Math::DerivativeX | Math::DerivativeY | Math::Fwidth, _) => {
                self.require_stage(Stage::Fragment, format_args!("`{}`", self.text(callee)), callee.at)?;
            }
            // The root of a negative is undefined, and the hardware of the day took the magnitude.
            (Math::Sqrt | Math::InverseSqrt, _) if !self.options.strict => {
                arguments[0] = self.math(Math::Abs, &arguments, ty, callee)?;
            }
            (Math::Refract | Math::Unpack(..), _) => {}
            (_, Type::Basic(shape)) if shape.is_vector() => {
                let one = Shape::vector(shape.scalar, 1);
                for scalar in arguments.iter_mut().filter(|argument| argument.ty == Type::Basic(one)) {
                    *scalar = self.reshape(*scalar, one, shape)?;
                }
            }
            _ => {}
        }
        self.node_of(|list| ExprKind::Math(function, list), ty, &arguments, callee.at)
    }
}
