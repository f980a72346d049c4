//! Implicit conversions: integers to floats in GLSL 1.20, and the others that Cg-based compilers made.

use std::fmt::Display;

use super::{Checker, Operand};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::ir::{ExprKind, Scalar, Shape, Swizzle, Type};

/// How far a conversion strays. An overload's is the sum over its arguments.
pub type Cost = u32;

/// The one conversion that GLSL has. All the arguments of a call together cost less than any other.
const INT_TO_FLOAT: Cost = 1;
const OTHER_SCALAR: Cost = 1 << 10;
const WIDEN_SCALAR: Cost = 1 << 12;
const DROP_COMPONENT: Cost = 1 << 15;

/// Whether conversions of this cost are all ones that GLSL 1.20 makes.
pub fn is_specified(cost: Cost) -> bool {
    cost < OTHER_SCALAR
}

/// The cost of using a `from` as a `to`, if any compiler would.
pub fn cost(from: Type, to: Type) -> Option<Cost> {
    if from == to {
        return Some(0);
    }
    let (from, to) = (from.shape()?, to.shape()?);
    let scalar = match (from.scalar, to.scalar) {
        (from, to) if from == to => 0,
        (Scalar::Int | Scalar::Uint, Scalar::Float) => INT_TO_FLOAT,
        // Of a signed and an unsigned integer it is the signed one that gives way, as in C.
        (Scalar::Uint, Scalar::Int) => OTHER_SCALAR + 1,
        _ => OTHER_SCALAR,
    };
    let size = if from.is_scalar() && to.is_vector() {
        WIDEN_SCALAR
    } else if from.is_matrix() == to.is_matrix() && from.rows >= to.rows && from.columns >= to.columns {
        DROP_COMPONENT * (from.components() - to.components()) as Cost
    } else {
        return None;
    };
    Some(scalar + size)
}

impl Checker<'_> {
    /// Converts `value` implicitly. `role` names it in messages.
    pub(super) fn coerce(&mut self, value: Operand, to: Type, role: impl Display) -> Checked<Operand> {
        let Some(cost) = cost(value.ty, to) else {
            let (from, to) = (self.type_name(value.ty), self.type_name(to));
            return self.report.fail(value.at, format_args!("{role} must be {to}, but is {from}"));
        };
        let (Type::Basic(from), Type::Basic(to), 1..) = (value.ty, to, cost) else { return Ok(value) };
        if is_specified(cost) {
            self.require(Needs::CONVERSIONS, format_args!("converting `{from}` to `{to}` implicitly"), value.at);
        } else if value.is_whole && to == Shape::INT {
            self.report.overlook(value.at, format_args!("{role} must be `int`, but `min` and `max` give `float`"));
        } else {
            self.report.tolerate(value.at, format_args!("{role} must be `{to}`, but is `{from}`"));
        }
        self.reshape(value, from, to)
    }

    /// A value that counts something, as an `int`.
    pub(super) fn count(&mut self, value: Operand, role: &str) -> Checked<Operand> {
        if value.ty == Type::UINT {
            self.convert_scalars(value, Scalar::Int)
        } else {
            self.coerce(value, Type::INT, role)
        }
    }

    /// A value that is tested.
    pub fn condition(&mut self, value: Operand) -> Checked<Operand> {
        if value.ty.shape().is_some_and(Shape::is_vector) {
            let found = self.type_name(value.ty);
            return self.report.fail(value.at, format_args!("a condition must be `bool`, but is {found}"));
        }
        self.coerce(value, Type::BOOL, "a condition")
    }

    /// Makes a conversion that [`cost`] allows, without comment.
    pub(super) fn reshape(&mut self, value: Operand, from: Shape, to: Shape) -> Checked<Operand> {
        let value = match from.is_vector() && to.rows < from.rows {
            true => self.select(value, Swizzle::new(&[0, 1, 2, 3][..to.rows.into()]), value.at)?,
            false => value,
        };
        let value = self.convert_scalars(value, to.scalar)?;
        if value.ty == Type::Basic(to) {
            return Ok(Operand { root: None, ..value });
        }
        self.node_of(ExprKind::Construct, Type::Basic(to), &[value], value.at)
    }

    /// Changes the scalar type of a scalar or vector, and leaves anything else alone.
    pub(super) fn convert_scalars(&mut self, value: Operand, scalar: Scalar) -> Checked<Operand> {
        match value.ty {
            Type::Basic(shape) if shape.scalar != scalar && !shape.is_matrix() => {
                self.node(ExprKind::Convert(value.expr), Type::Basic(shape.with_scalar(scalar)), &[value], value.at)
            }
            _ => Ok(value),
        }
    }
}
