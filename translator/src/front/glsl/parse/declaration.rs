//! Declarations of variables, structures and functions.

use super::Parser;
use super::qualifier::precision_named;
use crate::front::glsl::check::{BlockDeclaration, Declarator, Operand, ParameterDeclaration, Qualifier, Qualifiers};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::words::Class;
use crate::front::glsl::report::Checked;
use crate::front::glsl::token::Token;
use crate::ir::{Block, Precision, Statement, Type, Version};

impl Parser<'_> {
    pub(super) fn external_declaration(&mut self) -> Checked {
        if self.symbol() == ";" {
            let at = self.advance();
            self.check.report.tolerate(at, "this `;` ends no declaration");
            return Ok(());
        }
        self.declaration(true)
    }

    pub(super) fn is_type(&mut self, token: &Token) -> bool {
        matches!(self.class(token), Some(Class::Type(_)))
            || self.as_identifier(token).is_some_and(|identifier| self.check.type_named(identifier.name).is_some())
    }

    /// Whether a declaration starts here, rather than an expression.
    pub(super) fn at_declaration(&mut self) -> bool {
        let token = self.peek();
        if self.next_qualifier().is_some()
            || self.at_layout()
            || self.symbol() == "struct"
            || self.possible_keyword() == "precision"
        {
            return true;
        }
        match self.ahead(1).punctuation() {
            "(" => false,
            "[" => self.is_type(token) && self.after_brackets().punctuation() != "(",
            ";" => self.is_type(token),
            // Two names in a row can only be a declaration, if perhaps of an unknown type.
            _ => {
                matches!(self.class(token), Some(Class::Type(_)))
                    || (self.as_identifier(token).is_some() && self.ahead(1).word().is_some())
            }
        }
    }

    /// The token after the brackets that follow the next one.
    fn after_brackets(&self) -> &Token {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += i32::from(token.punctuation() == "[") - i32::from(token.punctuation() == "]");
            depth == 0
        };
        self.ahead(self.tokens[self.position + 1..].iter().position(closes).map_or(0, |length| length + 2))
    }

    /// `may_define` is whether a function may have its body here.
    pub(super) fn declaration(&mut self, may_define: bool) -> Checked {
        if self.possible_keyword() == "precision" {
            return self.precision_statement();
        }
        let qualifiers = self.qualifiers()?;
        if qualifiers.words == Qualifier::INVARIANT && self.symbol() != "struct" && !self.is_type(self.peek()) {
            return self.invariant_list();
        }
        if self.symbol() == ";" {
            let at = self.advance();
            return self.check.default_qualifiers(qualifiers, at);
        }
        if self.as_identifier(self.peek()).is_some() && self.ahead(1).punctuation() == "{" {
            return self.interface_block(qualifiers);
        }
        let (base, precision) = self.qualified_type(qualifiers)?;
        if self.eat(";") {
            return Ok(());
        }
        // The grammar lets a list start with the type alone: `int, a;`.
        let is_list = self.eat(",");
        let mut identifier = self.new_name()?;
        if !is_list && self.eat("(") {
            return self.function(qualifiers, Declarator { identifier, ty: base, precision }, may_define);
        }
        loop {
            let has_two_sizes = self.symbol() == "[" && self.check.takes_two_sizes(qualifiers);
            let ty = if has_two_sizes { self.vertex_suffix(base)? } else { self.array_suffix(base)? };
            let value = if self.eat("=") { Some(self.initializer(ty)?) } else { None };
            let assignment = self.check.declare(qualifiers, Declarator { identifier, ty, precision }, value)?;
            self.statements.extend(assignment.map(|assignment| Statement::Evaluate(assignment.expr)));
            if !self.eat(",") {
                return self.expect(";");
            }
            identifier = self.new_name()?;
        }
    }

    fn precision_statement(&mut self) -> Checked {
        let at = self.advance();
        self.check.require(Needs::V130_OR_ES, "`precision`", at);
        let Some(precision) = precision_named(self.possible_keyword()) else {
            return self.expected("`lowp`, `mediump` or `highp`");
        };
        self.advance();
        let ty = self.type_name()?;
        self.check.default_precision(precision, ty, at)?;
        self.expect(";")
    }

    fn invariant_list(&mut self) -> Checked {
        loop {
            let identifier = self.identifier()?;
            self.check.make_invariant(identifier)?;
            if !self.eat(",") {
                return self.expect(";");
            }
        }
    }

    fn initializer(&mut self, ty: Type) -> Checked<Operand> {
        if self.symbol() != "{" {
            return self.assignment();
        }
        let at = self.advance();
        if !self.check.dialect.has(Needs::PACK_420) {
            self.check.require(Needs::CG, "an initialiser in braces", at);
        }
        let mut items = Vec::new();
        while !self.eat("}") {
            let part = self.check.part_type(ty, items.len()).unwrap_or(ty);
            items.push(self.nested(|this| this.initializer(part))?);
            if self.symbol() != "}" {
                self.expect(",")?;
            }
        }
        self.check.construct_from_braces(ty, &items, at)
    }

    /// The type that follows `qualifiers` in a declaration, and its precision.
    pub(super) fn qualified_type(&mut self, qualifiers: Qualifiers) -> Checked<(Type, Option<Precision>)> {
        let at = self.peek().at;
        let ty = if self.symbol() == "struct" { self.nested(Self::structure)? } else { self.type_name()? };
        if self.symbol() == "[" {
            self.check.require(Needs::V120_OR_ES, "a size after the type rather than the name", self.peek().at);
        }
        let precision = self.check.declared_precision(qualifiers.precision, ty, at);
        Ok((self.array_suffix(ty)?, precision))
    }

    pub(super) fn type_name(&mut self) -> Checked<Type> {
        if let Some(Class::Type(ty)) = self.class(self.peek()) {
            self.advance();
            return Ok(ty);
        }
        let Some(identifier) = self.as_identifier(self.peek()) else { return self.expected("a type") };
        let Some((ty, needs)) = self.check.type_named(identifier.name) else {
            return self.check.undeclared(identifier, "type");
        };
        self.check.require(needs, format_args!("`{}`", &self.names[identifier.name]), identifier.at);
        self.advance();
        Ok(ty)
    }

    /// Applies any `[size]` that follows to `ty`.
    pub(super) fn array_suffix(&mut self, mut ty: Type) -> Checked<Type> {
        while self.symbol() == "[" {
            let (at, size) = (self.peek().at, self.brackets()?);
            ty = self.check.array_of(ty, size, at)?;
        }
        Ok(ty)
    }

    /// `[vertices]`, and any `[size]` after it.
    fn vertex_suffix(&mut self, ty: Type) -> Checked<Type> {
        let (at, vertices, element) = (self.peek().at, self.brackets()?, self.array_suffix(ty)?);
        self.check.array_by_vertex(element, vertices, at)
    }

    /// `[size]` or `[]`.
    fn brackets(&mut self) -> Checked<Option<Operand>> {
        self.expect("[")?;
        let size = if self.symbol() == "]" { None } else { Some(self.assignment()?) };
        self.expect("]").map(|()| size)
    }

    fn structure(&mut self) -> Checked<Type> {
        let at = self.advance();
        let name = if self.symbol() == "{" { None } else { Some(self.new_name()?) };
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            let (at, qualifiers) = (self.peek().at, self.qualifiers()?);
            if !qualifiers.only(Qualifier::empty()) {
                return self.check.report.fail(at, "a member of a structure cannot have a qualifier");
            }
            self.members(qualifiers, |member| members.push(member))?;
        }
        self.check.structure(name, &members, at)
    }

    fn interface_block(&mut self, qualifiers: Qualifiers) -> Checked {
        let (name, mut members) = (self.new_name()?, Vec::new());
        self.expect("{")?;
        while !self.eat("}") {
            let qualifiers = self.qualifiers()?;
            self.members(qualifiers, |member| members.push((qualifiers, member)))?;
        }
        let instance = if self.symbol() == ";" { None } else { Some(self.new_name()?) };
        let array = if self.symbol() == "[" { Some(self.brackets()?) } else { None };
        self.check.interface_block(&BlockDeclaration { qualifiers, name, members, instance, array })?;
        self.expect(";")
    }

    /// One declaration within a structure or a block, from after its qualifiers.
    fn members(&mut self, qualifiers: Qualifiers, mut add: impl FnMut(Declarator)) -> Checked {
        let at = self.peek().at;
        if self.symbol() == "struct" && self.check.dialect.version != Version::V110 {
            self.check.report.tolerate(at, "a structure cannot be defined inside another");
        }
        let (base, precision) = self.qualified_type(qualifiers)?;
        loop {
            add(Declarator { identifier: self.new_name()?, ty: self.array_suffix(base)?, precision });
            if !self.eat(",") {
                return self.expect(";");
            }
        }
    }

    /// A prototype or definition, from after its `(`.
    fn function(&mut self, qualifiers: Qualifiers, head: Declarator, may_define: bool) -> Checked {
        let parameters = self.parameters()?;
        let function = self.check.prototype(qualifiers, head, &parameters)?;
        if !may_define || self.symbol() != "{" {
            self.check.declare_without_body(function, head.identifier.at);
            return self.expect(";");
        }
        self.scoped(|this| {
            this.check.begin_function(function, &parameters, head.identifier.at);
            let body = this.block(Self::body_of_head);
            this.check.end_function(*body.as_ref().unwrap_or(&Block::EMPTY));
            body.map(drop)
        })
    }

    fn parameters(&mut self) -> Checked<Vec<ParameterDeclaration>> {
        let mut parameters = Vec::new();
        if self.eat_empty_list() {
            return Ok(parameters);
        }
        loop {
            let (at, qualifiers) = (self.peek().at, self.qualifiers()?);
            let (base, precision) = self.qualified_type(qualifiers)?;
            let identifier = if matches!(self.symbol(), "," | ")") { None } else { Some(self.new_name()?) };
            parameters.push(ParameterDeclaration {
                qualifiers,
                ty: self.array_suffix(base)?,
                precision,
                identifier,
                at,
            });
            if !self.eat(",") {
                return self.expect(")").map(|()| parameters);
            }
        }
    }
}
