//! Arithmetic on terms.

use std::ops;

use super::{Term, VEC4};
use crate::interface::Scalar;
use crate::ir::{BinaryOp, ExprKind, Math, Packing, Shape, Swizzle, Type, UnaryOp};

const UINT: Type = Type::Basic(Shape::vector(Scalar::Uint, 1));

impl<'a> Term<'a> {
    fn rows(self) -> u8 {
        self.ty.shape().map_or(1, |shape| shape.rows)
    }

    /// `value` in every component of this term's type.
    pub fn filled(self, value: f32) -> Self {
        self.builder.words(Scalar::Float, &[value.to_bits(); 4][..self.rows().into()])
    }

    pub fn swizzle(self, lanes: &[u8]) -> Self {
        let kind = self.builder.shader.borrow().exprs[self.expr].kind;
        let (base, inner) = match kind {
            ExprKind::Swizzle { base, swizzle } => (base, swizzle),
            _ => (self.expr, Swizzle::new(&[0, 1, 2, 3])),
        };
        let swizzle = inner.select(lanes);
        self.builder.term(ExprKind::Swizzle { base, swizzle }, Type::vec(lanes.len() as u8))
    }

    pub fn lane(self, lane: u8) -> Self {
        self.swizzle(&[lane])
    }

    pub fn lanes(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|lane| self.lane(lane))
    }

    pub fn xyz(self) -> Self {
        self.swizzle(&[0, 1, 2])
    }

    pub fn xy(self) -> Self {
        self.swizzle(&[0, 1])
    }

    /// A float as a `vec4`.
    pub fn splat(self) -> Self {
        self.builder.vec4(&[self])
    }

    /// An element of an array of `vec4`s.
    pub fn at(self, index: Self) -> Self {
        self.builder.term(ExprKind::Index { base: self.expr, index: index.expr }, VEC4)
    }

    pub fn to_int(self) -> Self {
        self.builder.term(ExprKind::Convert(self.expr), Type::INT)
    }

    /// A function of this term alone, whose result has its type.
    pub fn apply(self, function: Math) -> Self {
        self.converted(function, self.ty)
    }

    /// A function of this term and others, whose result has this one's type.
    pub fn apply_with(self, function: Math, others: &[Self]) -> Self {
        self.builder.term_of(|list| ExprKind::Math(function, list), &[&[self], others].concat(), self.ty)
    }

    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.apply_with(Math::Clamp, &[self.filled(low), self.filled(high)])
    }

    pub fn dot(self, other: Self) -> Self {
        self.builder.term_of(|list| ExprKind::Math(Math::Dot, list), &[self, other], Type::FLOAT)
    }

    /// A comparison by component.
    pub fn compare(self, op: BinaryOp, other: Self) -> Self {
        let ty = Type::Basic(Shape::vector(Scalar::Bool, self.rows()));
        self.builder.term(ExprKind::Binary(op, self.expr, other.expr), ty)
    }

    /// [`Math::Equal`] or [`Math::NotEqual`] by component.
    pub fn test(self, function: Math, other: Self) -> Self {
        let ty = Type::Basic(Shape::vector(Scalar::Bool, self.rows()));
        self.builder.term_of(|list| ExprKind::Math(function, list), &[self, other], ty)
    }

    /// Whether this integer is `index`, four times over.
    pub fn is_index(self, index: usize) -> Self {
        let own = self.builder.term(ExprKind::Convert(self.expr), Type::FLOAT).splat();
        own.test(Math::Equal, own.filled(index as f32))
    }

    /// A comparison as ones and zeros.
    pub fn to_floats(self) -> Self {
        self.select(self.filled(1.0), self.filled(0.0))
    }

    fn converted(self, function: Math, ty: Type) -> Self {
        self.builder.term_of(|list| ExprKind::Math(function, list), &[self], ty)
    }

    /// All the components in the bits of one float.
    pub fn packed(self, packing: Packing) -> Self {
        self.converted(Math::Pack(packing), UINT).converted(Math::Reinterpret(Scalar::Float), Type::FLOAT)
    }

    pub fn unpacked(self, packing: Packing, count: u8) -> Self {
        self.converted(Math::Reinterpret(Scalar::Uint), UINT).converted(Math::Unpack(packing, count), Type::vec(count))
    }

    pub fn any(self) -> Self {
        self.converted(Math::Any, Type::BOOL)
    }

    /// Chooses by component, this being a comparison.
    pub fn select(self, accept: Self, reject: Self) -> Self {
        reject.apply_with(Math::Select, &[accept, self])
    }
}

/// The right operand has the left one's type, or is a scalar.
macro_rules! operators {
    ($($trait:ident::$method:ident = $op:ident),*) => {$(
        impl ops::$trait for Term<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.builder.term(ExprKind::Binary(BinaryOp::$op, self.expr, other.expr), self.ty)
            }
        }
    )*};
}
operators!(Add::add = Add, Sub::sub = Subtract, Mul::mul = Multiply, Div::div = Divide);

impl ops::Neg for Term<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.builder.term(ExprKind::Unary(UnaryOp::Negate, self.expr), self.ty)
    }
}
