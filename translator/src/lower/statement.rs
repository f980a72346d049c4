//! Statements, with jumps that flat code lacks turned into flags.
//!
//! Only `break` from a loop that stays a loop is a jump. The others set the flags of each construct that they leave,
//! and what follows is guarded by them. Flags are ordinary variables, so they vanish where their value is known.

use super::{Lowered, Lowerer, MAX_WORK};
use crate::flat::Term;
use crate::ir::scalar::{Alu, Op};
use crate::ir::{Block, Expr, Handle, Scalar, Statement};

/// A loop is unrolled if it ends within this many iterations...
const MAX_UNROLLED_ITERATIONS: usize = 64;
/// ...and this much work...
const MAX_UNROLLED_WORK: usize = 24_000;
/// ...while all that the stage has unrolled, in every inlined call, stays within this. A driver's time to compile grows
/// faster than the code does.
const UNROLLING_BUDGET: usize = 48_000;

/// A function body, a `switch` or one iteration of a loop.
#[derive(Clone, Copy, Debug)]
pub struct Construct {
    /// The flag that skips the rest of it.
    skip: u32,
    /// The flag that ends the loop after it.
    stop: u32,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A function body, or an iteration of an unrolled loop.
    Straight,
    /// The body of a loop in the flat code.
    Looping,
    Switch,
}

#[derive(Clone, Copy)]
struct Loop {
    body: Block,
    step: Option<Handle<Expr>>,
    repeat_if: Option<Handle<Expr>>,
}

impl Lowerer<'_, '_> {
    pub(super) fn function_body(&mut self, body: Block) -> Lowered<()> {
        self.construct(body, Kind::Straight).map(drop)
    }

    /// Returns whether a loop around it must stop.
    fn construct(&mut self, body: Block, kind: Kind) -> Lowered<Term> {
        let flags = self.builder.local([Scalar::Bool; 2]).start;
        self.frame.constructs.push(Construct { skip: flags, stop: flags + 1, kind });
        self.block(body)?;
        self.frame.constructs.pop();
        Ok(self.builder.load(flags + 1))
    }

    fn block(&mut self, block: Block) -> Lowered<()> {
        let skip = self.frame.constructs.last().expect("statements are in a function").skip;
        let mut guarded = false;
        for &statement in &self.unit().statements[block] {
            match self.builder.known(skip) {
                Some(Term::FALSE) => {}
                Some(Term::TRUE) => break,
                _ => {
                    // Guards follow one another, so that a run of early returns does not nest.
                    if std::mem::replace(&mut guarded, true) {
                        self.builder.end_if();
                    }
                    let skipped = self.builder.load(skip);
                    let running = self.builder.apply(Op::BoolNot, &[skipped]);
                    self.builder.begin_if(running);
                    self.builder.assume(skip, Term::FALSE);
                }
            }
            self.statement(statement)?;
        }
        if guarded {
            self.builder.end_if();
        }
        Ok(())
    }

    fn statement(&mut self, statement: Statement) -> Lowered<()> {
        self.spend(1)?;
        let innermost = self.frame.constructs.len() - 1;
        match statement {
            Statement::Evaluate(expr) => drop(self.value(expr)?),
            Statement::If { condition, accept, reject } => {
                let condition = self.value(condition)?[0];
                self.branch(condition, |this, taken| this.block(if taken { accept } else { reject }))?;
            }
            Statement::Loop { body, step, repeat_if } => self.repeat(Loop { body, step, repeat_if })?,
            Statement::Break => self.leave(innermost),
            Statement::Switch(body) => drop(self.construct(body, Kind::Switch)?),
            Statement::Continue => {
                let iteration = self.frame.constructs.iter().rposition(|construct| construct.kind != Kind::Switch);
                for construct in &self.frame.constructs[iteration.unwrap_or(0)..] {
                    self.builder.store(construct.skip, Term::TRUE);
                }
            }
            Statement::Return(result) => {
                if let Some(result) = result {
                    let terms = self.value(result)?;
                    self.builder.store_all(self.frame.result.clone(), &terms);
                }
                self.leave(0);
            }
            Statement::Discard => self.builder.discard_if(Term::TRUE),
        }
        Ok(())
    }

    /// Lowers `side(true)` to run where `condition` holds, and `side(false)` elsewhere.
    pub(super) fn branch(
        &mut self,
        condition: Term,
        mut side: impl FnMut(&mut Self, bool) -> Lowered<()>,
    ) -> Lowered<()> {
        if let Some(known) = condition.known() {
            return side(self, known != 0);
        }
        self.builder.begin_if(condition);
        side(self, true)?;
        self.builder.begin_else();
        side(self, false)?;
        self.builder.end_if();
        Ok(())
    }

    /// Leaves the construct at `outermost` and all those inside it.
    fn leave(&mut self, outermost: usize) {
        let left = &self.frame.constructs[outermost..];
        let jumps = left.last().is_some_and(|innermost| innermost.kind == Kind::Looping);
        for construct in &left[..left.len() - usize::from(jumps)] {
            self.builder.store_all(construct.skip..construct.stop + 1, &[Term::TRUE; 2]);
        }
        self.builder.break_if(Term::bool(jumps));
    }

    fn repeat(&mut self, source: Loop) -> Lowered<()> {
        let identity = self.unit().statements[source.body].as_ptr();
        if self.builder.work() < MAX_WORK / 4 && !self.rolled.contains(&identity) {
            let (checkpoint, start, spent) = (self.builder.checkpoint(), self.builder.work(), self.unrolled_work);
            if self.unroll(source)? {
                self.unrolled_work = spent + (self.builder.work() - start);
                return Ok(());
            }
            self.builder.roll_back(checkpoint);
            self.unrolled_work = spent;
            // Trying again for each attempt on an outer loop would take exponential time.
            self.rolled.insert(identity);
        }
        self.forget_assigned(source.body, source.step.into_iter().chain(source.repeat_if));
        self.kept_loops += 1;
        self.builder.begin_loop();
        let stop = self.construct(source.body, Kind::Looping)?;
        self.builder.break_if(stop);
        let finished = self.step(source)?;
        self.builder.break_if(finished);
        self.builder.end_loop();
        Ok(())
    }

    /// Whether the loop came to an end that is known, within the limits.
    fn unroll(&mut self, source: Loop) -> Lowered<bool> {
        let limit = self.builder.work() + MAX_UNROLLED_WORK.min(UNROLLING_BUDGET.saturating_sub(self.unrolled_work));
        let kept_before = self.kept_loops;
        for _ in 0..=MAX_UNROLLED_ITERATIONS {
            let mut stop = self.construct(source.body, Kind::Straight)?;
            if stop == Term::FALSE {
                stop = self.step(source)?;
            }
            // Copies of an inner loop save next to nothing, and are what drivers are slowest to compile.
            if stop != Term::FALSE || self.builder.work() > limit || self.kept_loops > kept_before {
                return Ok(stop == Term::TRUE);
            }
        }
        Ok(false)
    }

    /// Ends an iteration, and returns whether it was the last.
    fn step(&mut self, source: Loop) -> Lowered<Term> {
        if let Some(step) = source.step {
            self.value(step)?;
        }
        let Some(condition) = source.repeat_if else { return Ok(Term::FALSE) };
        let again = self.value(condition)?;
        Ok(self.builder.apply(Op::BoolNot, &again))
    }
}
