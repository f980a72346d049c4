//! Operators.

use super::{Checker, Contains, Operand, convert};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::ir::{BinaryOp, Expr, ExprKind, Handle, Scalar, Shape, Type, UnaryOp, expand};

fn arithmetic_op(operator: &str) -> Option<BinaryOp> {
    Some(match operator {
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "%" => BinaryOp::Remainder,
        "&" => BinaryOp::And,
        "|" => BinaryOp::Or,
        "^" => BinaryOp::Xor,
        "<<" => BinaryOp::ShiftLeft,
        ">>" => BinaryOp::ShiftRight,
        _ => return None,
    })
}

fn comparison_op(operator: &str) -> Option<BinaryOp> {
    Some(match operator {
        "<" => BinaryOp::Less,
        "<=" => BinaryOp::LessEqual,
        ">" => BinaryOp::Greater,
        ">=" => BinaryOp::GreaterEqual,
        "==" => BinaryOp::Equal,
        "!=" => BinaryOp::NotEqual,
        _ => return None,
    })
}

/// The shapes that the operands of an arithmetic operator must take, and that of its result.
fn arithmetic_shapes(op: BinaryOp, a: Type, b: Type) -> Option<[Shape; 3]> {
    let (a, b) = (a.shape()?, b.shape()?);
    if is_for_integers(op) && !(a.scalar.is_integer() && b.scalar.is_integer()) {
        return None;
    }
    if is_shift(op) {
        return (b.is_scalar() || a.rows == b.rows).then_some([a, b.with_scalar(Scalar::Int), a]);
    }
    let scalar = match (a.scalar, b.scalar) {
        (Scalar::Bool, Scalar::Bool) => return None,
        (Scalar::Float, _) | (_, Scalar::Float) => Scalar::Float,
        (Scalar::Uint, _) | (_, Scalar::Uint) => Scalar::Uint,
        _ => Scalar::Int,
    };
    let (a, b) = (a.with_scalar(scalar), b.with_scalar(scalar));
    if op == BinaryOp::Multiply && expand::is_linear_product(a, b) {
        return match a.is_vector() {
            true => (a.rows == b.rows).then_some([a, b, Shape::vec(b.columns)]),
            false => (a.columns == b.rows).then_some([a, b, Shape { rows: a.rows, ..b }]),
        };
    }
    if a.is_vector() && b.is_vector() {
        return Some([Shape::vector(scalar, a.rows.min(b.rows)); 3]);
    }
    (a == b || a.is_scalar() || b.is_scalar()).then_some([a, b, if a.is_scalar() { b } else { a }])
}

fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
}

fn is_for_integers(op: BinaryOp) -> bool {
    is_shift(op) || matches!(op, BinaryOp::Remainder | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
}

/// The type to which two values convert most cheaply, of their own two.
fn common_type(a: Type, b: Type) -> Option<Type> {
    let is_number = |ty: Type| ty.shape().is_some_and(|shape| shape.scalar != Scalar::Bool);
    let candidates = [(b, a), (a, b)].into_iter().filter_map(|(from, to)| Some((convert::cost(from, to)?, to)));
    candidates.min_by_key(|&(cost, to)| (cost, !is_number(to))).map(|(_, to)| to)
}

impl Checker<'_> {
    /// A prefix operator.
    pub fn unary(&mut self, operator: &str, value: Operand, at: Location) -> Checked<Operand> {
        match operator {
            "++" | "--" => self.step(operator, value, false, at),
            "!" => {
                let value = self.condition(value)?;
                self.node(ExprKind::Unary(UnaryOp::Not, value.expr), Type::BOOL, &[value], at)
            }
            "+" => self.number(operator, value, at).map(|_| Operand { root: None, ..value }),
            "-" => {
                self.number(operator, value, at)?;
                self.node(ExprKind::Unary(UnaryOp::Negate, value.expr), value.ty, &[value], at)
            }
            _ if value.ty.shape().is_some_and(|shape| shape.scalar.is_integer()) => {
                self.require(Needs::SHADER4, "the operator `~`", at);
                self.node(ExprKind::Unary(UnaryOp::Complement, value.expr), value.ty, &[value], at)
            }
            _ => self.report.fail(at, format_args!("`{operator}` cannot be applied to {}", self.type_name(value.ty))),
        }
    }

    /// `++` or `--`, before its operand or, if `yields_old`, after it.
    pub fn step(&mut self, operator: &str, target: Operand, yields_old: bool, at: Location) -> Checked<Operand> {
        let scalar = self.number(operator, target, at)?.scalar;
        self.write(target)?;
        let one =
            self.literal(Shape::vector(scalar, 1), &[if scalar.is_integer() { 1 } else { 1_f32.to_bits() }], at)?;
        let op = Some(if operator == "++" { BinaryOp::Add } else { BinaryOp::Subtract });
        self.node(
            ExprKind::Assign { target: target.expr, op, value: one.expr, yields_old },
            target.ty,
            &[target, one],
            at,
        )
    }

    fn number(&mut self, operator: &str, value: Operand, at: Location) -> Checked<Shape> {
        match value.ty {
            Type::Basic(shape) if shape.scalar != Scalar::Bool => Ok(shape),
            ty => self.report.fail(at, format_args!("`{operator}` cannot be applied to {}", self.type_name(ty))),
        }
    }

    /// Checks that the dialect has `op`. The amount of a shift may be of either sign, and is made an `int`.
    fn right_operand(&mut self, operator: &str, op: BinaryOp, value: Operand, at: Location) -> Checked<Operand> {
        match op {
            _ if !is_for_integers(op) || self.dialect.has(Needs::SHADER4) => {}
            BinaryOp::Remainder => self.report.tolerate(at, "the operator `%` is reserved in this version of GLSL"),
            _ => self.require(Needs::SHADER4, format_args!("the operator `{operator}`"), at),
        }
        let is_amount = is_shift(op) && value.ty.shape().is_some_and(|shape| shape.scalar == Scalar::Uint);
        if is_amount { self.convert_scalars(value, Scalar::Int) } else { Ok(value) }
    }

    fn mismatch<T>(&mut self, operator: &str, a: Operand, b: Operand, at: Location) -> Checked<T> {
        let (a, b) = (self.type_name(a.ty), self.type_name(b.ty));
        self.report.fail(at, format_args!("`{operator}` cannot be applied to {a} and {b}"))
    }

    fn coerce_operand(&mut self, operator: &str, value: Operand, to: Type) -> Checked<Operand> {
        self.coerce(value, to, format_args!("this operand of `{operator}`"))
    }

    pub fn binary(&mut self, operator: &str, a: Operand, b: Operand, at: Location) -> Checked<Operand> {
        match operator {
            _ if let Some(op) = arithmetic_op(operator) => {
                let Some(shapes) = arithmetic_shapes(op, a.ty, b.ty) else { return self.mismatch(operator, a, b, at) };
                let b = self.right_operand(operator, op, b, at)?;
                self.apply(operator, op, [a, b], shapes.map(Type::Basic))
            }
            _ if let Some(op) = comparison_op(operator) => self.compare(operator, op, a, b, at),
            _ => self.logical(operator, a, b, at),
        }
    }

    /// `types` are those of the two operands and the result.
    fn apply(&mut self, operator: &str, op: BinaryOp, [a, b]: [Operand; 2], types: [Type; 3]) -> Checked<Operand> {
        let (a, b) = (self.coerce_operand(operator, a, types[0])?, self.coerce_operand(operator, b, types[1])?);
        self.node(ExprKind::Binary(op, a.expr, b.expr), types[2], &[a, b], a.at)
    }

    fn compare(&mut self, operator: &str, op: BinaryOp, a: Operand, b: Operand, at: Location) -> Checked<Operand> {
        let comparable = |ty: &Type| match op {
            BinaryOp::Equal | BinaryOp::NotEqual => *ty != Type::Void && !self.shader.types.has_sampler(*ty),
            _ => matches!(*ty, Type::INT | Type::UINT | Type::FLOAT),
        };
        let Some(ty) = common_type(a.ty, b.ty).filter(comparable) else { return self.mismatch(operator, a, b, at) };
        if self.shader.types.has_array(ty) {
            self.require(Needs::V120, "comparing arrays", at);
        }
        self.apply(operator, op, [a, b], [ty, ty, Type::BOOL])
    }

    fn logical(&mut self, operator: &str, a: Operand, b: Operand, at: Location) -> Checked<Operand> {
        let (a, b) = (self.condition(a)?, self.condition(b)?);
        if operator == "^^" {
            return self.apply(operator, BinaryOp::NotEqual, [a, b], [Type::BOOL; 3]);
        }
        let decided = self.literal(Shape::BOOL, &[(operator == "||").into()], at)?;
        if operator == "||" { self.conditional(a, decided, b, at) } else { self.conditional(a, b, decided, at) }
    }

    /// `condition ? accept : reject`.
    pub fn conditional(
        &mut self,
        condition: Operand,
        accept: Operand,
        reject: Operand,
        at: Location,
    ) -> Checked<Operand> {
        let condition = self.condition(condition)?;
        let Some(ty) = common_type(accept.ty, reject.ty).filter(|&ty| !self.shader.types.has_sampler(ty)) else {
            return self.mismatch("?:", accept, reject, at);
        };
        if matches!(ty, Type::Array(_)) {
            self.require(Needs::V120, "choosing between arrays", at);
        }
        let (accept, reject) = (self.coerce_operand("?:", accept, ty)?, self.coerce_operand("?:", reject, ty)?);
        let kind = ExprKind::Conditional { condition: condition.expr, accept: accept.expr, reject: reject.expr };
        self.node(kind, ty, &[condition, accept, reject], condition.at)
    }

    /// `=`, or an operator such as `+=`.
    pub fn assign(&mut self, operator: &str, target: Operand, value: Operand, at: Location) -> Checked<Operand> {
        self.write(target)?;
        if operator == "=" {
            if self.shader.types.has_array(target.ty) && (self.dialect.is_es() || matches!(target.ty, Type::Array(_))) {
                self.require(Needs::V120, "assigning a whole array", at);
            }
            let value = self.coerce(value, target.ty, "the value assigned")?;
            return self.store(target, None, value);
        }
        let op = arithmetic_op(&operator[..operator.len() - 1]).expect("the parser knows the assignments");
        let value = self.right_operand(operator, op, value, at)?;
        // The target cannot be converted, so the value is brought to its scalar type and to no more than its size.
        let fitted = target.ty.shape().zip(value.ty.shape()).map(|(target, value)| match value.is_matrix() {
            true => value,
            false if is_for_integers(op) && !value.scalar.is_integer() => value,
            false => Shape::vector(target.scalar, value.rows.min(target.rows)),
        });
        match fitted.and_then(|fitted| arithmetic_shapes(op, target.ty, Type::Basic(fitted))) {
            Some([left, right, result]) if Type::Basic(left) == target.ty && result == left => {
                let value = self.coerce_operand(operator, value, Type::Basic(right))?;
                self.store(target, Some(op), value)
            }
            _ => self.mismatch(operator, target, value, at),
        }
    }

    pub(super) fn store(&mut self, target: Operand, op: Option<BinaryOp>, value: Operand) -> Checked<Operand> {
        let kind = ExprKind::Assign { target: target.expr, op, value: value.expr, yields_old: false };
        self.node(kind, target.ty, &[target, value], target.at)
    }

    /// `first, second`.
    pub fn sequence(&mut self, first: Operand, second: Operand) -> Checked<Operand> {
        if let Some(sampler) = [first, second].iter().find(|operand| self.shader.types.has_sampler(operand.ty)) {
            return self.report.fail(sampler.at, "a sampler can only be passed to a function");
        }
        let node = self.node(ExprKind::Sequence(first.expr, second.expr), second.ty, &[first, second], first.at)?;
        Ok(node.containing(Contains::COMMA))
    }

    /// Evaluates each of `effects`, and then `value`.
    pub(super) fn after(&mut self, effects: &[Operand], value: Operand) -> Checked<Operand> {
        effects.iter().rev().try_fold(value, |rest, &effect| self.sequence(effect, rest))
    }

    /// What to evaluate for an expression whose value is not wanted.
    pub fn effects(&mut self, value: Operand) -> Checked<Option<Handle<Expr>>> {
        match self.shader.exprs[value.expr].kind {
            ExprKind::Constant(_) | ExprKind::Global(_) | ExprKind::Local(_) => Ok(None),
            _ if self.shader.types.has_sampler(value.ty) => {
                self.report.fail(value.at, "a sampler can only be passed to a function")
            }
            _ => Ok(Some(value.expr)),
        }
    }

    /// Arranges for `value` to be read several times, adding to `before` what must be evaluated first.
    pub(super) fn remember(&mut self, value: Operand, before: &mut Vec<Operand>) -> Checked<Operand> {
        if self.constant(value).is_some() {
            return Ok(value);
        }
        let temporary = self.temporary(value.ty, value.at)?;
        before.push(self.store(temporary, None, value)?);
        Ok(Operand { precision: value.precision, ..temporary })
    }
}
