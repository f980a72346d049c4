//! Expressions.

use smallvec::SmallVec;

use super::Parser;
use crate::front::glsl::check::Operand;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::words::Class;
use crate::front::glsl::report::Checked;
use crate::front::glsl::token::{self, Kind};
use crate::ir::{Shape, Type};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Checked<Operand> {
        let mut value = self.assignment()?;
        while self.eat(",") {
            let next = self.assignment()?;
            value = self.check.sequence(value, next)?;
        }
        Ok(value)
    }

    /// An expression without a comma.
    pub(super) fn assignment(&mut self) -> Checked<Operand> {
        self.nested(|this| {
            let left = this.binary(0)?;
            match this.symbol() {
                "?" => {
                    let at = this.advance();
                    let accept = this.expression()?;
                    this.expect(":")?;
                    let reject = this.assignment()?;
                    this.check.conditional(left, accept, reject, at)
                }
                operator @ ("=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "^=" | "|=") => {
                    let at = this.advance();
                    let value = this.assignment()?;
                    this.check.assign(operator, left, value, at)
                }
                _ => Ok(left),
            }
        })
    }

    fn binary(&mut self, tighter_than: u8) -> Checked<Operand> {
        let mut left = self.unary()?;
        while let operator = self.peek().punctuation()
            && let Some(precedence) = token::precedence(operator)
            && precedence > tighter_than
        {
            let at = self.advance();
            let right = self.binary(precedence)?;
            left = self.check.binary(operator, left, right, at)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Checked<Operand> {
        match self.peek().punctuation() {
            operator @ ("+" | "-" | "!" | "~" | "++" | "--") => {
                let at = self.advance();
                let value = self.nested(Self::unary)?;
                self.check.unary(operator, value, at)
            }
            "(" if self.ahead(2).punctuation() == ")" && self.is_type(self.ahead(1)) => self.cast(),
            _ => self.postfix(),
        }
    }

    fn cast(&mut self) -> Checked<Operand> {
        let at = self.advance();
        self.check.require(Needs::CG, "a cast in parentheses", at);
        let ty = self.type_name()?;
        self.expect(")")?;
        let value = self.nested(Self::unary)?;
        self.check.construct(ty, &[value], at)
    }

    fn postfix(&mut self) -> Checked<Operand> {
        let mut value = self.primary()?;
        loop {
            value = match self.peek().punctuation() {
                "[" => {
                    let at = self.advance();
                    let index = self.expression()?;
                    self.expect("]")?;
                    self.check.index(value, index, at)?
                }
                "." => {
                    self.advance();
                    let name = self.identifier()?;
                    if self.eat("(") {
                        self.expect(")")?;
                        self.check.method(value, name)?
                    } else {
                        self.check.field(value, name)?
                    }
                }
                operator @ ("++" | "--") => {
                    let at = self.advance();
                    self.check.step(operator, value, true, at)?
                }
                _ => return Ok(value),
            };
        }
    }

    fn primary(&mut self) -> Checked<Operand> {
        let token = self.peek();
        match (token.kind, self.symbol()) {
            (Kind::Number(text), _) => {
                self.advance();
                self.number(&self.names[text], token.at)
            }
            (_, word @ ("true" | "false")) => {
                self.advance();
                self.check.literal(Shape::BOOL, &[(word == "true").into()], token.at)
            }
            (_, "(") => {
                self.advance();
                let value = self.expression()?;
                self.expect(")").map(|()| value)
            }
            _ if matches!(self.ahead(1).punctuation(), "(" | "[") && self.is_type(token) => {
                let ty = self.type_name()?;
                let ty = self.array_suffix(ty)?;
                let arguments = self.arguments()?;
                self.check.construct(ty, &arguments, token.at)
            }
            _ if let Some(identifier) = self.as_identifier(token) => {
                self.advance();
                if self.symbol() != "(" {
                    return self.check.named_value(identifier);
                }
                let arguments = self.arguments()?;
                self.check.call(identifier, &arguments)
            }
            _ => self.expected("an expression"),
        }
    }

    /// Passes `()` or `(void)` after its `(`, if that is what follows.
    pub(super) fn eat_empty_list(&mut self) -> bool {
        if self.class(self.peek()) == Some(Class::Type(Type::Void)) && self.ahead(1).punctuation() == ")" {
            self.advance();
        }
        self.eat(")")
    }

    fn arguments(&mut self) -> Checked<SmallVec<[Operand; 4]>> {
        self.expect("(")?;
        let mut arguments = SmallVec::new();
        if self.eat_empty_list() {
            return Ok(arguments);
        }
        loop {
            arguments.push(self.assignment()?);
            if !self.eat(",") {
                return self.expect(")").map(|()| arguments);
            }
        }
    }
}
