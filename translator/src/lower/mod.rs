//! Turns the typed tree into flat code: inlines calls, unrolls short loops and splits values into scalars.
//!
//! This folder calls `symbols`, `flat`, `ir` and `interface`.

mod buffer;
mod effects;
mod expression;
mod globals;
mod lookup;
mod place;
mod state;
mod statement;

use std::ops::Range;

pub use globals::{Lowering, SECOND_SOURCE, lower_stage, pin, transform_position};
use place::Root;
use rustc_hash::{FxHashMap, FxHashSet};
use statement::Construct;

use crate::diagnostics::{Diagnostics, Location};
use crate::flat::{Builder, Term, Terms};
use crate::ir::{self, Sampler, Scalar, Shader, Type};
use crate::symbols::{Callee, Symbols};

/// The bound on [`Builder::work`] for one stage: a few hundred times what the largest real shaders take.
const MAX_WORK: usize = 2_000_000;

/// The bound on nested control flow, just under SPIR-V's.
const MAX_NESTING: u32 = 1000;

/// The bound on nested calls.
const MAX_CALL_DEPTH: u32 = 1024;

/// Why a stage has no flat code.
#[derive(Clone, Debug)]
enum Failure {
    TooLarge,
    TooDeep,
    Undefined(Box<str>, Location),
}

impl Failure {
    fn report(self, stage: ir::Stage, diagnostics: &mut Diagnostics) {
        match self {
            Self::TooLarge => diagnostics.error(
                None,
                format!("the {stage} shader is too large: over {MAX_WORK} operations once its calls are expanded"),
            ),
            Self::TooDeep => diagnostics.error(
                None,
                format!("the {stage} shader nests over {MAX_NESTING} branches and loops or {MAX_CALL_DEPTH} calls"),
            ),
            Self::Undefined(name, location) => {
                diagnostics.error(location, format!("`{name}` is called, but no {stage} shader defines it"));
            }
        }
    }
}

type Lowered<T> = Result<T, Failure>;

struct Lowerer<'a, 'b> {
    symbols: &'a Symbols<'a>,
    builder: &'b mut Builder,
    /// Where each symbol lives.
    roots: Vec<Root<'a>>,
    /// See [`lower_stage`].
    homes: &'a [u32],
    /// See [`Lowering::reached`].
    reached: Vec<u32>,
    frame: Frame,
    /// The constants that have been put in variables so that they can be indexed.
    spilled: FxHashMap<Terms, Range<u32>>,
    /// The samplers in arrays that have been indexed at run time.
    indexed_samplers: Vec<(u32, Sampler)>,
    /// The loops that would not unroll, by the address of their first statement.
    rolled: FxHashSet<*const ir::Statement>,
    /// How many loops have been written as loops.
    kept_loops: usize,
    /// The work that went into the loops that were unrolled.
    unrolled_work: usize,
}

/// One inlined call.
#[derive(Debug, Default)]
struct Frame {
    unit: usize,
    depth: u32,
    locals: Vec<Range<u32>>,
    result: Range<u32>,
    /// The function, then the loops around the statement being lowered.
    constructs: Vec<Construct>,
}

/// Inlines a function that uses no globals, and returns its result. Arguments may have components to spare.
pub fn inline_call(builder: &mut Builder, symbols: &Symbols, callee: Callee, arguments: &[&[Term]]) -> Terms {
    let (result, _) = Lowerer::new(symbols, builder).inline(callee, arguments).expect("the function is small");
    result
}

impl<'a, 'b> Lowerer<'a, 'b> {
    fn new(symbols: &'a Symbols<'a>, builder: &'b mut Builder) -> Self {
        Self {
            symbols,
            builder,
            roots: Vec::new(),
            homes: &[],
            reached: vec![0; symbols.globals.len()],
            frame: Frame::default(),
            spilled: FxHashMap::default(),
            indexed_samplers: Vec::new(),
            rolled: FxHashSet::default(),
            kept_loops: 0,
            unrolled_work: 0,
        }
    }

    fn unit(&self) -> &'a Shader {
        self.symbols.units[self.frame.unit]
    }

    /// Counts work, and stops once there has been too much.
    fn spend(&mut self, work: usize) -> Lowered<()> {
        self.builder.add_work(work);
        match () {
            () if self.builder.work() > MAX_WORK => Err(Failure::TooLarge),
            () if self.builder.code().depth > MAX_NESTING || self.frame.depth > MAX_CALL_DEPTH => Err(Failure::TooDeep),
            () => Ok(()),
        }
    }

    fn scalars(&self, ty: Type) -> Vec<Scalar> {
        self.unit().types.scalars(ty)
    }

    /// A new variable that starts as zero.
    fn variable(&mut self, ty: Type) -> Lowered<Range<u32>> {
        self.spend(0)?;
        Ok(match ty {
            Type::Basic(shape) => self.builder.local(std::iter::repeat_n(shape.scalar, shape.components())),
            _ => self.builder.local(self.scalars(ty)),
        })
    }

    /// Runs a function's body here. Returns its result and the cells of its locals, the parameters first.
    fn inline(&mut self, callee: Callee, arguments: &[&[Term]]) -> Lowered<(Terms, Vec<Range<u32>>)> {
        let frame = Frame { unit: callee.unit, depth: self.frame.depth + 1, ..Frame::default() };
        let caller = std::mem::replace(&mut self.frame, frame);
        let function = &self.unit().functions[callee.function];
        self.frame.locals = function.locals.values().map(|local| self.variable(local.ty)).collect::<Lowered<_>>()?;
        self.frame.result = self.variable(function.result)?;
        for (cells, argument) in self.frame.locals.iter().zip(arguments) {
            self.builder.store_all(cells.clone(), argument);
        }
        ir::with_stack(self.unit().depth, || self.function_body(function.body.unwrap_or(ir::Block::EMPTY)))?;
        let finished = std::mem::replace(&mut self.frame, caller);
        Ok((self.builder.load_all(finished.result), finished.locals))
    }
}
