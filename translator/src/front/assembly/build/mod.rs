//! Builds the IR of a program, with expressions written as Rust ones.

mod control;
mod term;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::diagnostics::Location;
use crate::interface::limits::{CLIP_PLANES, DRAW_BUFFERS, TEXTURE_COORDS};
use crate::interface::{Scalar, Value};
use crate::ir::{
    Arena, Builtin, Expr, ExprKind, Function, Global, Handle, Level, Local, Sample, Sampler, Shader, Shape, Stage,
    Statement, Storage, Type, Version,
};

const VEC4: Type = Type::vec(4);

/// A global, by what it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Builtin(Builtin),
    Attribute(u8),
    Unit(u8),
    Parameter(Value),
}

/// The unit under construction.
pub struct Builder {
    pub shader: RefCell<Shader>,
    globals: RefCell<FxHashMap<Origin, Handle<Global>>>,
    locals: RefCell<Arena<Local>>,
    /// What gives variables their first values, before anything else.
    prologue: RefCell<Vec<Statement>>,
    /// The innermost block that is being written, and the functions that its function calls.
    body: RefCell<Vec<Statement>>,
    callees: RefCell<Vec<Handle<Function>>>,
    shares_variables: Cell<bool>,
}

/// An expression without effects. It reads its variables anew each time it is used.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    builder: &'a Builder,
    pub expr: Handle<Expr>,
    ty: Type,
}

impl Builder {
    pub fn new(stage: Stage) -> Self {
        let (globals, locals, prologue, body, callees, shares_variables) = Default::default();
        Self {
            shader: RefCell::new(Shader::new(stage, Version::V110)),
            globals,
            locals,
            prologue,
            body,
            callees,
            shares_variables,
        }
    }

    pub fn stage(&self) -> Stage {
        self.shader.borrow().stage
    }

    pub fn finish(self) -> Shader {
        /// No instruction makes a deeper expression, and no flow control deeper statements.
        const DEPTHS: [u32; 2] = [24, 160];
        let body = self.shader.borrow_mut().statements.push(self.prologue.take().into_iter().chain(self.take_body()));
        self.define("main", body, self.locals.take());
        Shader { depth: DEPTHS[usize::from(self.shares_variables.get())], ..self.shader.into_inner() }
    }

    /// Makes the variables from now on globals, for a program that may have several functions.
    pub fn share_variables(&self) {
        self.shares_variables.set(true);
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
        if self.shares_variables.get() {
            return self.global(None, |_| Global { written: true, ..unnamed(ty, Storage::Private) });
        }
        self.term(ExprKind::Local(self.locals.borrow_mut().push(Local { name: "".into(), ty })), ty)
    }

    /// A new `vec4`, which starts as zero.
    pub fn register(&self) -> Term<'_> {
        self.variable(VEC4)
    }

    /// A new `vec4` that has this value when the program starts.
    pub fn register_holding(&self, value: [f32; 4]) -> Term<'_> {
        let register = self.keep(self.constant(value));
        self.prologue.borrow_mut().extend(self.body.borrow_mut().pop());
        register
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

    /// A built-in of `rows` floats, or the array of them that `TexCoord`, `ClipDistance` and `FragData` are.
    pub fn builtin(&self, builtin: Builtin, storage: Storage, rows: u8) -> Term<'_> {
        self.global(Some(Origin::Builtin(builtin)), |shader| {
            let length = match builtin {
                Builtin::TexCoord => Some(TEXTURE_COORDS as u32),
                Builtin::ClipDistance => Some(CLIP_PLANES as u32),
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

    pub fn clip_distance(&self, plane: usize) -> Term<'_> {
        let (base, index) =
            (self.builtin(Builtin::ClipDistance, Storage::Varying, 1).expr, self.int(plane as i32).expr);
        self.term(ExprKind::Index { base, index }, Type::FLOAT)
    }

    pub fn is_front_facing(&self) -> Term<'_> {
        let builtin = Builtin::FrontFacing;
        self.global(Some(Origin::Builtin(builtin)), |_| Global {
            builtin: Some(builtin),
            ..unnamed(Type::BOOL, Storage::Input)
        })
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
    pub fn sample(&self, unit: u8, sampler: Sampler, coordinate: Term, projective: bool, level: Level) -> Term<'_> {
        let make = |_: &mut Shader| Global { slot: Some(unit), ..unnamed(Type::Sampler(sampler), Storage::Uniform) };
        let sampler = self.global(Some(Origin::Unit(unit)), make).expr;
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

    pub fn discard_if(&self, condition: Option<Term>) {
        self.jump(condition, Statement::Discard);
    }
}

fn unnamed(ty: Type, storage: Storage) -> Global {
    Global::new("", ty, storage, Location::default())
}

fn parameters(shader: &mut Shader, values: &[Value], ty: Type) -> Global {
    let builtin = Some(Builtin::Parameters(shader.parameters.push(values.iter().copied())));
    Global { builtin, ..unnamed(ty, Storage::Uniform) }
}
