//! Builds the IR of a straight-line program, with expressions written as Rust ones.

use std::cell::RefCell;
use std::ops;

use rustc_hash::FxHashMap;

use crate::diagnostics::Location;
use crate::interface::limits::{DRAW_BUFFERS, TEXTURE_COORDS};
use crate::interface::{Scalar, Value};
use crate::ir::{
    Arena, BinaryOp, Block, Builtin, Expr, ExprKind, Function, Global, Handle, Level, Local, Math, Sample, Sampler,
    Shader, Shape, Stage, Statement, Storage, Swizzle, Type, UnaryOp, Version,
};

pub const VEC4: Type = Type::vec(4);

/// A global, by what it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Builtin(Builtin),
    Attribute(u8),
    Unit(u8),
    Parameter(Value),
}

/// The unit under construction. Its only function is `main`.
pub struct Builder {
    pub shader: RefCell<Shader>,
    globals: RefCell<FxHashMap<Origin, Handle<Global>>>,
    locals: RefCell<Arena<Local>>,
    body: RefCell<Vec<Statement>>,
}

/// An expression without effects. It reads its variables anew each time it is used.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    builder: &'a Builder,
    expr: Handle<Expr>,
    ty: Type,
}

impl Builder {
    pub fn new(stage: Stage) -> Self {
        let (globals, locals, body) = Default::default();
        Self { shader: RefCell::new(Shader::new(stage, Version::V110)), globals, locals, body }
    }

    pub fn stage(&self) -> Stage {
        self.shader.borrow().stage
    }

    pub fn finish(self) -> Shader {
        /// No instruction makes a deeper expression.
        const DEPTH: u32 = 24;
        let mut shader = self.shader.into_inner();
        let body = Some(shader.statements.push(self.body.into_inner()));
        let (locals, parameters, callees, location) =
            (self.locals.into_inner(), Vec::new(), Vec::new(), Location::default());
        shader.functions.push(Function {
            name: "main".into(),
            result: Type::Void,
            parameters,
            locals,
            body,
            callees,
            location,
        });
        Shader { depth: DEPTH, ..shader }
    }

    fn term(&self, kind: ExprKind, ty: Type) -> Term<'_> {
        Term { builder: self, expr: self.shader.borrow_mut().exprs.push(Expr { kind, ty }), ty }
    }

    fn term_of(
        &self,
        kind: impl FnOnce(crate::ir::List<Handle<Expr>>) -> ExprKind,
        terms: &[Term],
        ty: Type,
    ) -> Term<'_> {
        let list = self.shader.borrow_mut().arguments.push(terms.iter().map(|term| term.expr));
        self.term(kind(list), ty)
    }

    fn words(&self, scalar: Scalar, words: &[u32]) -> Term<'_> {
        let constant = self.shader.borrow_mut().words.push(words.iter().copied());
        self.term(ExprKind::Constant(constant), Type::Basic(Shape::vector(scalar, words.len() as u8)))
    }

    pub fn constant(&self, value: [f32; 4]) -> Term<'_> {
        self.words(Scalar::Float, &value.map(f32::to_bits))
    }

    pub fn float(&self, value: f32) -> Term<'_> {
        self.words(Scalar::Float, &[value.to_bits()])
    }

    pub fn int(&self, value: i32) -> Term<'_> {
        self.words(Scalar::Int, &[value.cast_unsigned()])
    }

    /// A `vec4` of these components, or of one repeated.
    pub fn vec4(&self, parts: &[Term]) -> Term<'_> {
        self.term_of(ExprKind::Construct, parts, VEC4)
    }

    /// A new variable, which starts as zero.
    pub fn variable(&self, ty: Type) -> Term<'_> {
        self.term(ExprKind::Local(self.locals.borrow_mut().push(Local { name: "".into(), ty })), ty)
    }

    fn global(&self, origin: Option<Origin>, make: impl FnOnce(&mut Shader) -> Global) -> Term<'_> {
        let known = origin.and_then(|origin| self.globals.borrow().get(&origin).copied());
        let global = known.unwrap_or_else(|| {
            let shader = &mut self.shader.borrow_mut();
            let global = Global { used: true, ..make(shader) };
            shader.globals.push(global)
        });
        self.globals.borrow_mut().extend(origin.map(|origin| (origin, global)));
        let ty = self.shader.borrow().globals[global].ty;
        self.term(ExprKind::Global(global), ty)
    }

    /// A built-in of `rows` floats, or the array of them that `TexCoord` and `FragData` are.
    pub fn builtin(&self, builtin: Builtin, storage: Storage, rows: u8) -> Term<'_> {
        self.global(Some(Origin::Builtin(builtin)), |shader| {
            let length = match builtin {
                Builtin::TexCoord => Some(TEXTURE_COORDS as u32),
                Builtin::FragData => Some(DRAW_BUFFERS as u32),
                _ => None,
            };
            let ty = length.map_or(Type::vec(rows), |_| shader.types.array(Type::vec(rows), length));
            let written = storage == Storage::Output || (storage, shader.stage) == (Storage::Varying, Stage::Vertex);
            Global { builtin: Some(builtin), written, used_length: length.unwrap_or(0), ..unnamed(ty, storage) }
        })
    }

    pub fn tex_coord(&self, set: usize) -> Term<'_> {
        self.builtin(Builtin::TexCoord, Storage::Varying, 4).at(self.int(set as i32))
    }

    pub fn generic_attribute(&self, index: u8) -> Term<'_> {
        self.global(Some(Origin::Attribute(index)), |_| Global {
            slot: Some(index),
            ..unnamed(VEC4, Storage::Attribute)
        })
    }

    pub fn parameter(&self, value: Value) -> Term<'_> {
        match value {
            Value::Constant(words) => self.words(Scalar::Float, &words),
            _ => self.global(Some(Origin::Parameter(value)), |shader| parameters(shader, &[value], VEC4)),
        }
    }

    pub fn parameter_array(&self, values: &[Value]) -> Term<'_> {
        self.global(None, |shader| {
            let ty = shader.types.array(VEC4, Some(values.len() as u32));
            parameters(shader, values, ty)
        })
    }

    /// A lookup in a texture unit, which must always be given the same `sampler`.
    pub fn sample(
        &self,
        unit: u8,
        sampler: Sampler,
        coordinate: Term,
        projective: bool,
        bias: Option<Term>,
    ) -> Term<'_> {
        let make = |_: &mut Shader| Global { slot: Some(unit), ..unnamed(Type::Sampler(sampler), Storage::Uniform) };
        let sampler = self.global(Some(Origin::Unit(unit)), make).expr;
        let level = bias.map_or(Level::Implicit, |bias| Level::Bias(bias.expr));
        self.term(
            ExprKind::Sample(Sample { sampler, coordinate: coordinate.expr, projective, level, offset: [0; 3] }),
            VEC4,
        )
    }

    pub fn fixed_position(&self) -> Term<'_> {
        self.term(ExprKind::FixedPosition, VEC4)
    }

    pub fn assign(&self, target: Term, value: Term) {
        let kind = ExprKind::Assign { target: target.expr, op: None, value: value.expr, yields_old: false };
        self.body.borrow_mut().push(Statement::Evaluate(self.term(kind, target.ty).expr));
    }

    /// Assigns some components of a `vec4`.
    pub fn assign_masked(&self, target: Term, lanes: &[u8], value: Term) {
        self.assign(target.swizzle(lanes), value.swizzle(lanes));
    }

    /// The present value of `term`, safe from later assignments.
    pub fn keep(&self, term: Term) -> Term<'_> {
        let variable = self.variable(term.ty);
        self.assign(variable, term);
        variable
    }

    pub fn discard_if(&self, condition: Term) {
        let accept = self.shader.borrow_mut().statements.push([Statement::Discard]);
        self.body.borrow_mut().push(Statement::If { condition: condition.expr, accept, reject: Block::EMPTY });
    }
}

fn unnamed(ty: Type, storage: Storage) -> Global {
    Global::new("", ty, storage, Location::default())
}

fn parameters(shader: &mut Shader, values: &[Value], ty: Type) -> Global {
    let builtin = Some(Builtin::Parameters(shader.parameters.push(values.iter().copied())));
    Global { builtin, ..unnamed(ty, Storage::Uniform) }
}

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
        self.builder.term_of(|list| ExprKind::Math(function, list), &[self], self.ty)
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

    pub fn any(self) -> Self {
        self.builder.term_of(|list| ExprKind::Math(Math::Any, list), &[self], Type::BOOL)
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
