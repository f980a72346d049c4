//! The bookkeeping of a naga function: types, expressions, the statements that emit them, and nested blocks.

use std::num::NonZeroU32;

use naga::{
    ArraySize, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Span, Statement, Type, TypeInner,
    VectorSize,
};
use rustc_hash::FxHashMap;

use crate::ir::{Scalar, Word};

pub type Expr = Handle<Expression>;

/// A module with one function that is being written.
#[derive(Default)]
pub struct FunctionWriter {
    pub module: Module,
    pub function: Function,
    /// The blocks around the function's `body`, which is the one being written.
    outer: Vec<Block>,
    /// The first expression that no statement covers yet.
    pending: usize,
    literals: FxHashMap<(Scalar, Word), Expr>,
}

pub fn naga_scalar(scalar: Scalar) -> naga::Scalar {
    match scalar {
        Scalar::Float => naga::Scalar::F32,
        Scalar::Int => naga::Scalar::I32,
        Scalar::Uint => naga::Scalar::U32,
        Scalar::Bool => naga::Scalar::BOOL,
    }
}

impl FunctionWriter {
    pub fn ty(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    /// A vector, or a scalar if `len` is 1.
    pub fn vector_type(&mut self, scalar: Scalar, len: usize) -> Handle<Type> {
        let scalar = naga_scalar(scalar);
        self.ty(match len {
            1 => TypeInner::Scalar(scalar),
            2 => TypeInner::Vector { size: VectorSize::Bi, scalar },
            3 => TypeInner::Vector { size: VectorSize::Tri, scalar },
            _ => TypeInner::Vector { size: VectorSize::Quad, scalar },
        })
    }

    pub fn array_type(&mut self, scalar: Scalar, len: usize) -> Handle<Type> {
        self.array_of_vectors(scalar, 1, len)
    }

    pub fn array_of_vectors(&mut self, scalar: Scalar, width: usize, len: usize) -> Handle<Type> {
        let base = self.vector_type(scalar, width);
        let size = ArraySize::Constant(NonZeroU32::new(len as u32).expect("arrays are not empty"));
        self.ty(TypeInner::Array { base, size, stride: 4 * width.next_power_of_two() as u32 })
    }

    pub fn expr(&mut self, expression: Expression) -> Expr {
        let is_implicit = expression.needs_pre_emit();
        if is_implicit {
            self.emit_pending();
        }
        let handle = self.function.expressions.append(expression, Span::UNDEFINED);
        self.pending += usize::from(is_implicit);
        handle
    }

    fn emit_pending(&mut self) {
        let expressions = &self.function.expressions;
        if self.pending < expressions.len() {
            self.function.body.push(Statement::Emit(expressions.range_from(self.pending)), Span::UNDEFINED);
            self.pending = expressions.len();
        }
    }

    pub fn statement(&mut self, statement: Statement) {
        self.emit_pending();
        self.function.body.push(statement, Span::UNDEFINED);
    }

    pub fn open_block(&mut self) {
        self.emit_pending();
        self.outer.push(std::mem::take(&mut self.function.body));
    }

    pub fn close_block(&mut self) -> Block {
        self.emit_pending();
        std::mem::replace(&mut self.function.body, self.outer.pop().expect("blocks are balanced"))
    }

    /// Runs `statement` only if `condition` holds.
    pub fn guard(&mut self, condition: Expr, statement: Statement) {
        self.statement(Statement::If { condition, accept: Block::from_vec(vec![statement]), reject: Block::new() });
    }

    /// Any bits will do: only naga's checks, which are off, object to infinities and NaN.
    pub fn literal(&mut self, scalar: Scalar, word: Word) -> Expr {
        if let Some(&known) = self.literals.get(&(scalar, word)) {
            return known;
        }
        let literal = self.expr(Expression::Literal(match scalar {
            Scalar::Float => Literal::F32(f32::from_bits(word)),
            Scalar::Int => Literal::I32(word.cast_signed()),
            Scalar::Uint => Literal::U32(word),
            Scalar::Bool => Literal::Bool(word != 0),
        }));
        self.literals.insert((scalar, word), literal);
        literal
    }

    pub fn bitcast(&mut self, expr: Expr, to: Scalar) -> Expr {
        let ty = self.vector_type(to, 1);
        self.expr(Expression::Bitcast { expr, ty })
    }

    /// The same number as another type.
    pub fn convert(&mut self, expr: Expr, to: Scalar) -> Expr {
        self.expr(Expression::As { expr, target: naga_scalar(to) })
    }

    pub fn component(&mut self, base: Expr, index: u32) -> Expr {
        self.expr(Expression::AccessIndex { base, index })
    }

    pub fn load(&mut self, pointer: Expr) -> Expr {
        self.expr(Expression::Load { pointer })
    }

    /// A vector, or the one scalar itself.
    pub fn vector(&mut self, scalar: Scalar, components: Vec<Expr>) -> Expr {
        if let [only] = components[..] {
            return only;
        }
        let ty = self.vector_type(scalar, components.len());
        self.expr(Expression::Compose { ty, components })
    }

    /// `base + offset + index`.
    pub fn displaced(&mut self, base: Expr, offset: u32, index: Option<Expr>) -> Expr {
        let offset = (offset != 0).then(|| self.literal(Scalar::Int, offset));
        let add = |left, right| self.expr(Expression::Binary { op: naga::BinaryOperator::Add, left, right });
        offset.into_iter().chain(index).fold(base, add)
    }

    /// A pointer to a new variable, which is zero unless it has a constant `init`.
    pub fn variable(&mut self, ty: Handle<Type>, init: Option<Expr>) -> Expr {
        let variable = self.function.local_variables.append(LocalVariable { name: None, ty, init }, Span::UNDEFINED);
        self.expr(Expression::LocalVariable(variable))
    }
}
