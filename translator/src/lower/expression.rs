//! The values of expressions.

use smallvec::SmallVec;

use super::{Failure, Lowered, Lowerer, effects, transform_position};
use crate::flat::{Port, Term, Terms, Width};
use crate::interface::Slot;
use crate::ir::expand::{self, Operand};
use crate::ir::scalar::{Alu, Op};
use crate::ir::{self, BinaryOp, Direction, Expr, ExprKind, Function, Handle, List, Parameter, Shape, Type};

impl Lowerer<'_, '_> {
    pub(super) fn value(&mut self, handle: Handle<Expr>) -> Lowered<Terms> {
        let Expr { kind, ty } = self.unit().exprs[handle];
        self.spend(1 + self.unit().types.components(ty) as usize / 16)?;
        let width = if self.unit().relaxed.contains(&handle) { Width::Relaxed } else { Width::Full };
        Ok(match kind {
            ExprKind::Constant(words) => self.constant(ty, &self.unit().words[words]),
            ExprKind::Global(_)
            | ExprKind::Local(_)
            | ExprKind::Index { .. }
            | ExprKind::Member { .. }
            | ExprKind::Swizzle { .. } => {
                let place = self.place(handle)?;
                self.read(&place)
            }
            ExprKind::Unary(op, operand) => {
                let operand = Operand { shape: self.shape(operand), terms: &self.value(operand)? };
                self.builder.at_width(width, |builder| expand::unary(builder, op, operand))
            }
            ExprKind::Binary(op, left, right) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                self.binary(op, (left, &a), (right, &b), width)
            }
            ExprKind::Convert(operand) => {
                let (terms, to) = (&self.value(operand)?, self.shape(handle).scalar);
                expand::convert_all(self.builder, to, Operand { shape: self.shape(operand), terms })
            }
            ExprKind::Construct(arguments) | ExprKind::Math(_, arguments) => {
                self.combine(kind, ty, arguments, width)?
            }
            ExprKind::Conditional { condition, accept, reject } => self.choose(ty, condition, accept, reject)?,
            ExprKind::Sequence(first, second) => {
                self.value(first)?;
                self.value(second)?
            }
            ExprKind::Assign { target, op, value, yields_old } => self.assign(target, op, value, yields_old, width)?,
            ExprKind::Call(function, arguments) => self.call(function, arguments)?,
            ExprKind::Sample(sample) => self.look_up(sample, ty)?,
            ExprKind::EmitVertex => {
                self.write_outputs();
                self.builder.emit_vertex();
                Terms::new()
            }
            ExprKind::EndPrimitive => {
                self.builder.end_primitive();
                Terms::new()
            }
            ExprKind::FixedPosition => {
                let vertex = std::array::from_fn(|i| self.builder.input(Port::Attribute(Slot::POSITION).pin(i)));
                transform_position(self.builder, vertex)
            }
        })
    }

    fn constant(&self, ty: Type, words: &[ir::Word]) -> Terms {
        match ty {
            Type::Basic(shape) => words.iter().map(|&word| Term::Constant(shape.scalar, word)).collect(),
            _ => self.scalars(ty).into_iter().zip(words).map(|(scalar, &word)| Term::Constant(scalar, word)).collect(),
        }
    }

    fn shape(&self, expr: Handle<Expr>) -> Shape {
        self.unit().exprs[expr].ty.shape().expect("the operand is a scalar, vector or matrix")
    }

    fn binary(&mut self, op: BinaryOp, a: (Handle<Expr>, &[Term]), b: (Handle<Expr>, &[Term]), width: Width) -> Terms {
        let ty = self.unit().exprs[a.0].ty;
        if ty.shape().is_some() {
            let [a, b] = [a, b].map(|(expr, terms)| Operand { shape: self.shape(expr), terms });
            return self.builder.at_width(width, |builder| expand::binary(builder, op, a, b));
        }
        expand::equality(self.builder, op, self.scalars(ty), a.1, b.1)
    }

    /// A constructor or a built-in function.
    fn combine(&mut self, kind: ExprKind, ty: Type, arguments: List<Handle<Expr>>, width: Width) -> Lowered<Terms> {
        let arguments = &self.unit().arguments[arguments];
        let values = arguments.iter().map(|&argument| self.value(argument)).collect::<Lowered<SmallVec<[_; 4]>>>()?;
        let Type::Basic(shape) = ty else { return Ok(values.into_iter().flatten().collect()) };
        let operands: SmallVec<[_; 4]> =
            arguments.iter().zip(&values).map(|(&expr, terms)| Operand { shape: self.shape(expr), terms }).collect();
        Ok(match kind {
            ExprKind::Math(function, _) => {
                self.builder.at_width(width, |builder| expand::math(builder, function, &operands))
            }
            _ => expand::construct(self.builder, shape, &operands),
        })
    }

    fn choose(
        &mut self,
        ty: Type,
        condition: Handle<Expr>,
        accept: Handle<Expr>,
        reject: Handle<Expr>,
    ) -> Lowered<Terms> {
        let condition = self.value(condition)?[0];
        let side = |taken| if taken { accept } else { reject };
        if let Some(known) = condition.known() {
            return self.value(side(known != 0));
        }
        if let Some(shape) = ty.shape().filter(|_| effects::are_trivial(self.unit(), vec![accept, reject])) {
            let pairs = self.value(accept)?.into_iter().zip(self.value(reject)?);
            return Ok(pairs.map(|(a, b)| self.builder.apply(Op::Select(shape.scalar), &[condition, a, b])).collect());
        }
        let result = self.variable(ty)?;
        self.branch(condition, |this, taken| {
            this.value(side(taken)).map(|terms| this.builder.store_all(result.clone(), &terms))
        })?;
        Ok(self.builder.load_all(result))
    }

    fn assign(
        &mut self,
        target: Handle<Expr>,
        op: Option<BinaryOp>,
        value: Handle<Expr>,
        yields_old: bool,
        width: Width,
    ) -> Lowered<Terms> {
        let place = self.place(target)?;
        let mut new = self.value(value)?;
        let old = if op.is_some() || yields_old { self.read(&place) } else { Terms::new() };
        if let Some(op) = op {
            new = self.binary(op, (target, &old), (value, &new), width);
        }
        self.write(&place, &new);
        Ok(if yields_old { old } else { new })
    }

    fn call(&mut self, function: Handle<Function>, arguments: List<Handle<Expr>>) -> Lowered<Terms> {
        let declaration = &self.unit().functions[function];
        let callee = self.symbols.definition(self.frame.unit, function);
        let callee = callee.ok_or_else(|| Failure::Undefined(declaration.name.clone(), declaration.location))?;
        let defined = &self.symbols.units[callee.unit].functions[callee.function].parameters;
        let (mut values, mut results) = (Vec::new(), Vec::new());
        for (index, &argument) in self.unit().arguments[arguments].iter().enumerate() {
            let Parameter { ty, direction } = declaration.parameters[index];
            if direction == Direction::In {
                let terms = self.value(argument)?;
                values.push(self.passed(terms, ty, defined[index].ty));
                continue;
            }
            let place = self.place(argument)?;
            values.push(if direction == Direction::InOut { self.read(&place) } else { Terms::new() });
            results.push((index, place));
        }
        let (result, locals) = self.inline(callee, &values.iter().map(Terms::as_slice).collect::<Vec<_>>())?;
        for (index, place) in results {
            let terms = self.builder.load_all(locals[index].clone());
            let terms = self.passed(terms, defined[index].ty, declaration.parameters[index].ty);
            self.write(&place, &terms);
        }
        Ok(result)
    }

    /// Converts an argument between the types that a prototype and its definition give it.
    fn passed(&mut self, terms: Terms, from: Type, to: Type) -> Terms {
        match (from, to) {
            (Type::Basic(shape), Type::Basic(to)) if shape != to => {
                expand::convert_all(self.builder, to.scalar, Operand { shape, terms: &terms })
            }
            _ => terms,
        }
    }
}
