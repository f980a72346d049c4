//! `switch`, which becomes a run of `if`s.
//!
//! One flag says whether a label has been passed. Each label may raise it, and the statements after the label run if
//! it is raised, so that they fall through to the next. A `break` leaves the whole [`Statement::Switch`].

use rustc_hash::FxHashSet;

use super::{Checker, Operand};
use crate::diagnostics::Location;
use crate::front::glsl::report::Checked;
use crate::ir::{Block, Shape, Statement, Type};

/// A label and the statements up to the next.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// `None` for `default`.
    pub label: Option<Operand>,
    pub body: Block,
    pub at: Location,
}

impl Checker<'_> {
    pub fn enter_switch(&mut self) {
        self.body.iter_mut().for_each(|body| body.switches += 1);
    }

    pub fn leave_switch(&mut self) {
        self.body.iter_mut().for_each(|body| body.switches -= 1);
    }

    pub fn switch(&mut self, selector: Operand, cases: &[Case]) -> Checked<Statement> {
        let at = selector.at;
        if !matches!(selector.ty, Type::INT | Type::UINT) {
            return self
                .report
                .fail(at, format_args!("`switch` takes an integer, not {}", self.type_name(selector.ty)));
        }
        let (labels, mut before) = (self.labels(selector.ty, cases)?, Vec::new());
        let selector = self.remember(selector, &mut before)?;
        let mut statements: Vec<_> = before.iter().map(|effect| Statement::Evaluate(effect.expr)).collect();
        let [no, yes] = [self.literal(Shape::BOOL, &[0], at)?, self.literal(Shape::BOOL, &[1], at)?];
        let (entered, mut falls_through) = (self.temporary(Type::BOOL, at)?, false);
        for (index, case) in cases.iter().enumerate() {
            let matches = match labels[index] {
                Some(label) => self.binary("==", selector, label, at)?,
                // An earlier label that matched has either left or raised the flag.
                None => {
                    let unmatched = self.temporary(Type::BOOL, at)?;
                    statements.push(Statement::Evaluate(self.store(unmatched, None, yes)?.expr));
                    for &label in labels[index..].iter().flatten() {
                        let differs = self.binary("!=", selector, label, at)?;
                        let all_differ = self.binary("&&", unmatched, differs, at)?;
                        statements.push(Statement::Evaluate(self.store(unmatched, None, all_differ)?.expr));
                    }
                    unmatched
                }
            };
            let runs = self.binary("||", if falls_through { entered } else { no }, matches, at)?;
            let condition = self.store(entered, None, runs)?.expr;
            statements.push(Statement::If { condition, accept: case.body, reject: Block::EMPTY });
            let last = self.shader.statements[case.body].last();
            falls_through = !matches!(last, Some(Statement::Break | Statement::Continue | Statement::Return(_)));
        }
        Ok(Statement::Switch(self.shader.statements.push(statements)))
    }

    /// Each case's label, as a constant of the selector's type.
    fn labels(&mut self, ty: Type, cases: &[Case]) -> Checked<Vec<Option<Operand>>> {
        let mut seen = FxHashSet::default();
        let check = |case: &Case| {
            let label = case.label.map(|label| self.coerce(label, ty, "a `case` label")).transpose()?;
            let value = match label.map(|label| self.constant_expression(label)) {
                Some(None) => return self.report.fail(case.at, "a `case` label must be a constant expression"),
                constant => constant.flatten().map(|constant| self.shader.words[constant][0]),
            };
            if seen.insert(value) {
                Ok(label)
            } else {
                self.report.fail(case.at, "the `switch` already has this label")
            }
        };
        cases.iter().map(check).collect()
    }
}
