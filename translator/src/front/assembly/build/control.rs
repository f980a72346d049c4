//! Branches, loops and functions. Each takes a closure that writes what is inside.

use super::{Builder, Term};
use crate::diagnostics::Location;
use crate::ir::{Arena, Block, ExprKind, Function, Handle, Local, Statement, Type};

impl Builder {
    /// The statements since this was last called.
    pub fn take_body(&self) -> Vec<Statement> {
        self.body.take()
    }

    pub fn append(&self, statements: &[Statement]) {
        self.body.borrow_mut().extend(statements);
    }

    fn block<R>(&self, write: impl FnOnce() -> R) -> (Block, R) {
        let (outer, result) = (self.take_body(), write());
        let inner = self.body.replace(outer);
        (self.shader.borrow_mut().statements.push(inner), result)
    }

    /// Without a condition it always runs.
    pub fn only_if<R>(&self, condition: Option<Term>, write: impl FnOnce() -> R) -> R {
        let Some(condition) = condition else { return write() };
        let (accept, result) = self.block(write);
        self.append(&[Statement::If { condition: condition.expr, accept, reject: Block::EMPTY }]);
        result
    }

    /// `write` is told whether the condition holds on the side that it writes.
    pub fn either<E>(&self, condition: Term, mut write: impl FnMut(bool) -> Result<(), E>) -> Result<(), E> {
        let [(accept, first), (reject, second)] = [true, false].map(|holds| self.block(|| write(holds)));
        self.append(&[Statement::If { condition: condition.expr, accept, reject }]);
        first.and(second)
    }

    /// A `Break`, a `Return` or a `Discard`.
    pub fn jump(&self, condition: Option<Term>, jump: Statement) {
        self.only_if(condition, || self.append(&[jump]));
    }

    pub fn repeat<R>(&self, write: impl FnOnce() -> R) -> R {
        let (body, result) = self.block(write);
        self.append(&[Statement::Loop { body, step: None, repeat_if: None }]);
        result
    }

    /// It shares all its variables with the other functions, so [`Self::share_variables`] must have been called.
    pub fn function<E>(&self, write: impl FnOnce() -> Result<(), E>) -> Result<Handle<Function>, E> {
        let (outer, (body, result)) = (self.callees.take(), self.block(write));
        let function = self.define("routine", body, Arena::default());
        self.callees.replace(outer);
        result.map(|()| function)
    }

    pub(super) fn define(&self, name: &str, body: Block, locals: Arena<Local>) -> Handle<Function> {
        self.shader.borrow_mut().functions.push(Function {
            name: name.into(),
            result: Type::Void,
            parameters: Vec::new(),
            locals,
            body: Some(body),
            callees: self.callees.take(),
            location: Location::default(),
        })
    }

    pub fn call(&self, function: Handle<Function>) {
        if !self.callees.borrow().contains(&function) {
            self.callees.borrow_mut().push(function);
        }
        self.append(&[Statement::Evaluate(self.term_of(|list| ExprKind::Call(function, list), &[], Type::Void).expr)]);
    }
}
