//! What code may do besides giving a value.

use rustc_hash::FxHashSet;

use super::Lowerer;
use super::place::Root;
use crate::ir::{Block, Direction, Expr, ExprKind, Handle, Level, Shader, Statement};

/// Variables by their index among a function's locals or a unit's globals.
#[derive(Default)]
struct Assigned {
    locals: FxHashSet<usize>,
    globals: FxHashSet<Handle<crate::ir::Global>>,
    /// A call may assign any global.
    calls: bool,
    visited: usize,
}

impl Lowerer<'_, '_> {
    /// Forgets the variables that a loop may assign, whose values are unknown when an iteration starts.
    pub(super) fn forget_assigned(&mut self, body: Block, exprs: impl Iterator<Item = Handle<Expr>>) {
        let assigned = Assigned::in_loop(self.unit(), body, exprs.collect());
        self.builder.add_work(assigned.visited + self.roots.len());
        for &local in &assigned.locals {
            self.builder.forget(self.frame.locals[local].clone());
        }
        let named = assigned.globals.iter().map(|&global| self.symbols.symbol_of(self.frame.unit, global));
        let by_calls = (0..self.roots.len()).filter(|&symbol| assigned.calls && self.symbols.globals[symbol].written);
        for symbol in named.chain(by_calls) {
            if let Root::Cells(cells) = &self.roots[symbol] {
                self.builder.forget(cells.clone());
            }
        }
    }
}

impl Assigned {
    fn in_loop(unit: &Shader, body: Block, mut exprs: Vec<Handle<Expr>>) -> Self {
        let mut assigned = Self::default();
        let mut blocks = vec![body];
        while let Some(block) = blocks.pop() {
            assigned.visited += block.len();
            for &statement in &unit.statements[block] {
                match statement {
                    Statement::Evaluate(expr) | Statement::Return(Some(expr)) => exprs.push(expr),
                    Statement::If { condition, accept, reject } => {
                        exprs.push(condition);
                        blocks.extend([accept, reject]);
                    }
                    Statement::Loop { body, step, repeat_if } => {
                        exprs.extend(step.into_iter().chain(repeat_if));
                        blocks.push(body);
                    }
                    Statement::Switch(body) => blocks.push(body),
                    Statement::Break | Statement::Continue | Statement::Return(None) | Statement::Discard => {}
                }
            }
        }
        while let Some(expr) = exprs.pop() {
            assigned.visit(unit, unit.exprs[expr].kind);
            push_operands(unit, unit.exprs[expr].kind, &mut exprs);
        }
        assigned
    }

    fn visit(&mut self, unit: &Shader, kind: ExprKind) {
        self.visited += 1;
        match kind {
            ExprKind::Assign { target, .. } => self.add_root(unit, target),
            ExprKind::Call(function, arguments) => {
                self.calls = true;
                let passed = unit.functions[function].parameters.iter().zip(&unit.arguments[arguments]);
                for (_, &argument) in passed.filter(|(parameter, _)| parameter.direction != Direction::In) {
                    self.add_root(unit, argument);
                }
            }
            _ => {}
        }
    }

    fn add_root(&mut self, unit: &Shader, mut place: Handle<Expr>) {
        while let ExprKind::Index { base, .. } | ExprKind::Member { base, .. } | ExprKind::Swizzle { base, .. } =
            unit.exprs[place].kind
        {
            place = base;
        }
        match unit.exprs[place].kind {
            ExprKind::Local(local) => self.locals.insert(local.index()),
            ExprKind::Global(global) => self.globals.insert(global),
            _ => unreachable!("only places are assigned"),
        };
    }
}

/// Whether evaluating these expressions needlessly has no effect, and costs less than a branch.
pub fn are_trivial(unit: &Shader, mut exprs: Vec<Handle<Expr>>) -> bool {
    const MAX_NODES: usize = 24;
    for _ in 0..MAX_NODES {
        let Some(expr) = exprs.pop() else { return true };
        match unit.exprs[expr].kind {
            ExprKind::Assign { .. } | ExprKind::Call(..) | ExprKind::Sample(_) => return false,
            ExprKind::EmitVertex | ExprKind::EndPrimitive => return false,
            kind => push_operands(unit, kind, &mut exprs),
        }
    }
    false
}

fn push_operands(unit: &Shader, kind: ExprKind, operands: &mut Vec<Handle<Expr>>) {
    use ExprKind::*;
    match kind {
        Constant(_) | Global(_) | Local(_) | FixedPosition | EmitVertex | EndPrimitive => {}
        Member { base: a, .. } | Swizzle { base: a, .. } | Unary(_, a) | Convert(a) => operands.push(a),
        Index { base: a, index: b } | Binary(_, a, b) | Sequence(a, b) | Assign { target: a, value: b, .. } => {
            operands.extend([a, b]);
        }
        Conditional { condition, accept, reject } => operands.extend([condition, accept, reject]),
        Construct(list) | Call(_, list) | Math(_, list) => operands.extend(&unit.arguments[list]),
        Sample(sample) => {
            operands.extend([sample.sampler, sample.coordinate]);
            match sample.level {
                Level::Implicit | Level::Size => {}
                Level::Bias(a) | Level::Exact(a) | Level::Texel(a) => operands.push(a),
                Level::Gradient(a, b) => operands.extend([a, b]),
            }
        }
    }
}
