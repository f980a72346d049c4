//! The grammar, read by recursive descent. Meaning is left to [`Checker`].
//!
//! An error gives up the statement or declaration that holds it, and reading resumes at the next.

mod declaration;
mod expression;
mod literal;
mod qualifier;
mod statement;

use super::check::{Checker, Identifier};
use super::library::words::{self, Class};
use super::report::Checked;
use super::token::{Kind, Names, Token};
use crate::diagnostics::Location;
use crate::ir::{self, Shader, Statement, Version};

const LONGEST_ES_NAME: usize = 1024;

/// Reads a whole unit. `tokens` ends with [`Kind::End`].
pub fn unit<'a>(tokens: &'a [Token], names: &'a Names, check: Checker<'a>) -> Checked<Shader> {
    let classes = names.iter().map(|word| words::classify(word, &check.dialect)).collect();
    let mut parser = Parser { tokens, position: 0, names, classes, check, statements: Vec::new() };
    while parser.peek().kind != Kind::End {
        parser.recovering(Parser::external_declaration)?;
    }
    Ok(parser.check.finish())
}

struct Parser<'a> {
    tokens: &'a [Token],
    position: usize,
    names: &'a Names,
    /// By name.
    classes: Vec<Class>,
    check: Checker<'a>,
    /// The statements of all the open blocks, outermost first.
    statements: Vec<Statement>,
}

impl<'a> Parser<'a> {
    fn ahead(&self, distance: usize) -> &'a Token {
        &self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &'a Token {
        self.ahead(0)
    }

    /// Passes the next token, and tells where it was.
    fn advance(&mut self) -> Location {
        let at = self.peek().at;
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        at
    }

    fn class(&self, token: &Token) -> Option<Class> {
        token.word().map(|name| self.classes[name.index()])
    }

    /// The spelling of punctuation or a keyword; nothing for other tokens.
    fn symbol_of(&self, token: &Token) -> &'a str {
        match token.kind {
            Kind::Word(name) if self.classes[name.index()] == Class::Keyword => &self.names[name],
            _ => token.punctuation(),
        }
    }

    fn symbol(&self) -> &'a str {
        self.symbol_of(self.peek())
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol() == symbol;
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &str) -> Checked {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    fn expected<T>(&mut self, what: &str) -> Checked<T> {
        let Token { kind, at, .. } = *self.peek();
        let message = format!("expected {what}, found {}", self.names.describe(kind));
        if kind == Kind::End { self.check.report.abandon(at, message) } else { self.check.report.fail(at, message) }
    }

    fn as_identifier(&self, token: &Token) -> Option<Identifier> {
        let name =
            token.word().filter(|name| matches!(self.classes[name.index()], Class::Identifier | Class::Reserved))?;
        Some(Identifier { name, at: token.at })
    }

    fn identifier(&mut self) -> Checked<Identifier> {
        let Some(identifier) = self.as_identifier(self.peek()) else { return self.expected("a name") };
        self.advance();
        Ok(identifier)
    }

    /// An identifier that is being declared.
    fn new_name(&mut self) -> Checked<Identifier> {
        let identifier = self.identifier()?;
        if self.classes[identifier.name.index()] == Class::Reserved {
            let text = &self.names[identifier.name];
            self.check.report.tolerate(identifier.at, format_args!("`{text}` is a reserved word"));
        }
        if self.check.dialect.version == Version::Es300 && self.names[identifier.name].len() > LONGEST_ES_NAME {
            let message = format_args!("a name cannot have more than {LONGEST_ES_NAME} characters");
            self.check.report.tolerate(identifier.at, message);
        }
        Ok(identifier)
    }

    /// Reads a construct that may hold itself, within the limit on nesting and with stack to spare.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let result = self.check.descend(self.peek().at).and_then(|()| ir::with_stack(1, || read(self)));
        self.check.ascend();
        result
    }

    /// Reads a statement or declaration, skipping it if it is faulty. Fails only if the compile must end.
    fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let start = self.position;
        if read(self).is_err() {
            self.check.report.may_continue()?;
            self.position = start;
            self.skip_statement();
        }
        Ok(())
    }

    fn skip_statement(&mut self) {
        let (start, mut braces, mut in_struct) = (self.position, 0, false);
        // Only the head of a `for` has semicolons between parentheses; elsewhere a `)` may be what is missing.
        let mut for_semicolons = 0;
        while self.peek().kind != Kind::End {
            let symbol = self.symbol();
            if symbol == "}" && braces == 0 && self.position > start {
                return;
            }
            if let Some(name) = self.peek().word().filter(|_| braces == 0) {
                self.check.suspect(name);
            }
            self.advance();
            match (symbol, braces) {
                ("struct" | "=", 0) => in_struct |= symbol == "struct" || self.symbol() == "{",
                ("for", 0) => for_semicolons = 2,
                (";", 0) if for_semicolons > 0 => for_semicolons -= 1,
                ("{", _) => braces += 1,
                (";" | "}", 0) if self.symbol() != "else" => return,
                ("}", 1) if !in_struct && self.symbol() != "else" => return,
                ("}", 1..) => braces -= 1,
                _ => {}
            }
        }
    }
}
