//! Statements.

use super::Parser;
use crate::front::glsl::check::{Case, Declarator, Jump, Operand};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::ir::{Block, Expr, Handle, Statement};

impl Parser<'_> {
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.check.open_scope();
        let result = read(self);
        self.check.close_scope();
        result
    }

    /// Gathers the statements that `read` adds.
    pub(super) fn block(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked<Block> {
        let start = self.statements.len();
        let result = read(self);
        let block = self.check.shader.statements.push(self.statements.drain(start..));
        result.map(|()| block)
    }

    fn statement(&mut self) -> Checked {
        self.nested(|this| match this.symbol() {
            "{" => this.scoped(Self::compound),
            "if" => this.selection(),
            "for" | "while" => this.scoped(Self::loop_with_head),
            "do" => this.do_loop(),
            "break" | "continue" | "discard" | "return" => this.jump(),
            _ => match this.switch_word() {
                "switch" => this.switch(),
                "" => this.simple_statement(),
                _ => this.check.report.fail(this.peek().at, "a label must be directly inside a `switch`"),
            },
        })
    }

    /// `switch`, `case` or `default`, if that is next and is not one of the shader's own names.
    fn switch_word(&self) -> &str {
        let word = self.peek().word().filter(|&name| !self.check.is_declared(name)).map(|name| &self.names[name]);
        word.filter(|word| matches!(*word, "switch" | "case" | "default")).unwrap_or_default()
    }

    fn switch(&mut self) -> Checked {
        let at = self.advance();
        self.check.require(Needs::V130, "`switch`", at);
        self.expect("(")?;
        let selector = self.expression()?;
        self.expect(")")?;
        self.expect("{")?;
        self.check.enter_switch();
        let cases = self.scoped(|this| this.nested(Self::cases));
        self.check.leave_switch();
        let statement = self.check.switch(selector, &cases?)?;
        self.statements.push(statement);
        Ok(())
    }

    /// From after the `{` of a `switch` to after its `}`.
    fn cases(&mut self) -> Checked<Vec<Case>> {
        let mut cases = Vec::new();
        while !self.eat("}") {
            let has_value = match self.switch_word() {
                word @ ("case" | "default") => word == "case",
                _ => return self.expected("`case` or `default`"),
            };
            let at = self.advance();
            let label = if has_value { Some(self.expression()?) } else { None };
            self.expect(":")?;
            if self.symbol() == "}" {
                self.check.report.tolerate(at, "the last label of a `switch` needs a statement");
            }
            let body = self.block(|this| {
                while this.symbol() != "}" && !matches!(this.switch_word(), "case" | "default") {
                    this.recovering(Self::statement)?;
                }
                Ok(())
            })?;
            cases.push(Case { label, body, at });
        }
        Ok(cases)
    }

    fn compound(&mut self) -> Checked {
        self.expect("{")?;
        while !self.eat("}") {
            self.recovering(Self::statement)?;
        }
        Ok(())
    }

    /// The body of a function or loop, which the language puts in one scope with its head.
    pub(super) fn body_of_head(&mut self) -> Checked {
        self.check.open_body_scope();
        let result = if self.symbol() == "{" { self.nested(Self::compound) } else { self.statement() };
        self.check.close_scope();
        result
    }

    fn branch(&mut self) -> Checked<Block> {
        self.block(|this| this.scoped(Self::statement))
    }

    /// A declaration, an expression or nothing, with its `;`.
    fn simple_statement(&mut self) -> Checked {
        if self.at_declaration() {
            return self.declaration(false);
        }
        let effects = self.effects_until(";")?;
        self.statements.extend(effects.map(Statement::Evaluate));
        Ok(())
    }

    fn effects_until(&mut self, end: &str) -> Checked<Option<Handle<Expr>>> {
        if self.eat(end) {
            return Ok(None);
        }
        let value = self.expression()?;
        self.expect(end)?;
        self.check.effects(value)
    }

    fn bracketed_condition(&mut self) -> Checked<Handle<Expr>> {
        self.expect("(")?;
        let value = self.expression()?;
        self.expect(")")?;
        Ok(self.check.condition(value)?.expr)
    }

    fn selection(&mut self) -> Checked {
        self.advance();
        let (condition, accept) = (self.bracketed_condition()?, self.branch()?);
        let reject = if self.eat("else") { self.branch()? } else { Block::EMPTY };
        self.statements.push(Statement::If { condition, accept, reject });
        Ok(())
    }

    /// A `for` or `while` loop.
    fn loop_with_head(&mut self) -> Checked {
        let is_for = self.symbol() == "for";
        self.advance();
        self.expect("(")?;
        if is_for {
            self.simple_statement()?;
        }
        let condition = if is_for && self.symbol() == ";" { None } else { Some(self.loop_condition()?) };
        self.expect(if is_for { ";" } else { ")" })?;
        let step = if is_for { self.effects_until(")")? } else { None };
        let body = self.loop_body(|this| {
            if let Some(condition) = condition {
                let reject = this.check.shader.statements.push([Statement::Break]);
                this.statements.push(Statement::If { condition: condition.expr, accept: Block::EMPTY, reject });
            }
            this.body_of_head()
        })?;
        self.statements.push(Statement::Loop { body, step, repeat_if: None });
        Ok(())
    }

    /// An expression, or the declaration of a variable whose value is tested.
    fn loop_condition(&mut self) -> Checked<Operand> {
        if !self.at_declaration() {
            let value = self.expression()?;
            return self.check.condition(value);
        }
        let qualifiers = self.qualifiers()?;
        let ((ty, precision), identifier) = (self.qualified_type(qualifiers)?, self.new_name()?);
        self.expect("=")?;
        let value = self.assignment()?;
        let assignment = self.check.declare(qualifiers, Declarator { identifier, ty, precision }, Some(value))?;
        self.check.condition(assignment.unwrap_or(value))
    }

    fn loop_body(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked<Block> {
        self.check.enter_loop();
        let body = self.block(read);
        self.check.leave_loop();
        body
    }

    fn do_loop(&mut self) -> Checked {
        self.advance();
        let body = self.loop_body(|this| this.scoped(Self::statement))?;
        self.expect("while")?;
        let repeat_if = Some(self.bracketed_condition()?);
        self.statements.push(Statement::Loop { body, step: None, repeat_if });
        self.expect(";")
    }

    fn jump(&mut self) -> Checked {
        let (word, at) = (self.symbol(), self.advance());
        let jump = match word {
            "break" => Jump::Break,
            "continue" => Jump::Continue,
            "discard" => Jump::Discard,
            _ if self.symbol() == ";" => Jump::Return(None),
            _ => Jump::Return(Some(self.expression()?)),
        };
        let statement = self.check.jump(jump, at)?;
        self.statements.push(statement);
        self.expect(";")
    }
}
