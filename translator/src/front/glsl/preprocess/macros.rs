//! Macro definitions, and their expansion as C++ does it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostics::Location;
use crate::front::glsl::dialect::{Dialect, EXTENSIONS, Needs};
use crate::front::glsl::report::{Checked, Report};
use crate::front::glsl::token::{Kind, Name, Names, Token};
use crate::front::glsl::{lex, limit};
use crate::ir::{self, Version};

#[derive(PartialEq)]
enum Definition {
    Line,
    File,
    /// A number that the implementation defines.
    Predefined(Name),
    /// `parameters` is `None` for a macro without parentheses.
    Written {
        parameters: Option<Vec<Name>>,
        body: Vec<Piece>,
        /// Where white space parts the pieces, which a second definition must repeat too.
        spacing: Vec<bool>,
    },
}

/// A part of a macro's body.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Token(Kind),
    Parameter(usize),
    Paste,
}

struct Macro {
    definition: Rc<Definition>,
    /// Whether its own expansion is being read, within which it does not expand again.
    expanding: bool,
}

/// The macros in force.
pub struct Macros {
    table: FxHashMap<Name, Macro>,
    /// The tokens that expansion has handled in the whole compile.
    work: usize,
}

impl Macros {
    pub fn new(dialect: &Dialect, names: &mut Names) -> Self {
        let mut macros = Self { table: FxHashMap::default(), work: 0 };
        macros.insert(names.intern("__LINE__"), Definition::Line);
        macros.insert(names.intern("__FILE__"), Definition::File);
        macros.predefine(dialect, names);
        macros
    }

    /// Sets the macros that depend on the dialect.
    pub fn predefine(&mut self, dialect: &Dialect, names: &mut Names) {
        let version = &dialect.version.number().to_string();
        self.insert(names.intern("__VERSION__"), Definition::Predefined(names.intern(version)));
        let extensions = EXTENSIONS.map(|(name, flag)| (name, dialect.available.contains(flag)));
        let has_profiles = dialect.version >= Version::V150;
        let others = [
            ("GL_ES", dialect.is_es()),
            ("GL_FRAGMENT_PRECISION_HIGH", dialect.has(Needs::V130_OR_ES)),
            ("GL_core_profile", has_profiles),
            ("GL_compatibility_profile", has_profiles && dialect.is_compatibility),
        ];
        for (name, defined) in extensions.into_iter().chain(others) {
            let name = names.intern(name);
            if defined {
                self.insert(name, Definition::Predefined(names.intern("1")));
            } else if self.is_predefined(name) {
                self.table.remove(&name);
            }
        }
    }

    fn insert(&mut self, name: Name, definition: Definition) {
        self.table.insert(name, Macro { definition: Rc::new(definition), expanding: false });
    }

    pub fn is_defined(&self, name: Name) -> bool {
        self.table.contains_key(&name)
    }

    fn is_predefined(&self, name: Name) -> bool {
        self.table.get(&name).is_some_and(|known| !matches!(*known.definition, Definition::Written { .. }))
    }

    /// Obeys `#define`, given the tokens after it.
    pub fn define(&mut self, operands: &[Token], at: Location, names: &Names, report: &mut Report) -> Checked {
        let [Token { kind: Kind::Word(name), at, .. }, ref rest @ ..] = *operands else {
            return report.fail(at, "expected the name of a macro");
        };
        self.check_name(name, at, names, report)?;
        let (parameters, body) = match rest {
            [open, rest @ ..] if open.punctuation() == "(" && !open.spaced => {
                let (parameters, body) = parameters(rest, open.at, names, report)?;
                (Some(parameters), body)
            }
            _ => (None, rest),
        };
        if let Some(hash) = body.iter().find(|token| token.punctuation() == "#") {
            report.tolerate(hash.at, "GLSL has no `#` operator, and no strings");
        }
        let piece = |token: &Token| match parameters.iter().flatten().position(|&name| token.word() == Some(name)) {
            Some(index) => Piece::Parameter(index),
            None if token.punctuation() == "##" => Piece::Paste,
            None => Piece::Token(token.kind),
        };
        let spacing = body.iter().skip(1).map(|token| token.spaced).collect();
        let body: Vec<Piece> = body.iter().map(piece).collect();
        if body.first() == Some(&Piece::Paste) || body.last() == Some(&Piece::Paste) {
            return report.fail(at, "`##` needs a token on each side");
        }
        let definition = Definition::Written { parameters, body, spacing };
        if self.table.get(&name).is_some_and(|known| *known.definition != definition) {
            report.tolerate(at, format_args!("the macro `{}` already has another definition", &names[name]));
        }
        self.insert(name, definition);
        Ok(())
    }

    pub fn undefine(
        &mut self,
        name: Name,
        at: Location,
        dialect: &Dialect,
        names: &Names,
        report: &mut Report,
    ) -> Checked {
        // Only GLSL ES protects `__VERSION__` and its like.
        if dialect.is_es() || !names[name].starts_with("__") {
            self.check_name(name, at, names, report)?;
        }
        self.table.remove(&name);
        Ok(())
    }

    fn check_name(&self, name: Name, at: Location, names: &Names, report: &mut Report) -> Checked {
        let text = &names[name];
        if text == "defined" {
            return report.fail(at, "`defined` cannot be the name of a macro");
        }
        if text.starts_with("GL_") || self.is_predefined(name) {
            report.tolerate(at, format_args!("the macro name `{text}` is reserved"));
        }
        Ok(())
    }
}

/// Splits what follows a definition's `(` into the parameters and the body.
fn parameters<'t>(
    tokens: &'t [Token],
    at: Location,
    names: &Names,
    report: &mut Report,
) -> Checked<(Vec<Name>, &'t [Token])> {
    let Some(close) = tokens.iter().position(|token| token.punctuation() == ")") else {
        return report.fail(at, "the macro's parameters have no closing `)`");
    };
    let mut parameters = Vec::new();
    for parameter in tokens[..close].split(|token| token.punctuation() == ",").filter(|_| close > 0) {
        let &[Token { kind: Kind::Word(name), at, .. }] = parameter else {
            return report.fail(at, "a macro's parameters must be names with commas between them");
        };
        if parameters.contains(&name) {
            return report.fail(at, format_args!("the macro has two parameters named `{}`", &names[name]));
        }
        parameters.push(name);
        report.within(limit::PARAMETERS, parameters.len(), at)?;
    }
    Ok((parameters, &tokens[close + 1..]))
}

/// What is left to read: the expansions in progress, then the rest of the original tokens.
struct Input<'t> {
    /// In reverse order.
    expanded: Vec<Token>,
    /// The macros being read, each with how many of `expanded` lie beyond its end.
    open: Vec<(Name, usize)>,
    original: &'t [Token],
}

impl Input<'_> {
    fn next_is(&self, punctuation: &str) -> bool {
        self.expanded.last().or(self.original.first()).is_some_and(|token| token.punctuation() == punctuation)
    }
}

/// One run of expansion.
pub struct Expander<'a> {
    macros: &'a mut Macros,
    names: &'a mut Names,
    report: &'a mut Report,
    /// Whether `defined` is an operator.
    in_directive: bool,
    nesting: usize,
}

impl<'a> Expander<'a> {
    pub fn new(macros: &'a mut Macros, names: &'a mut Names, report: &'a mut Report) -> Self {
        Self { macros, names, report, in_directive: false, nesting: 0 }
    }

    pub fn in_directive(self) -> Self {
        Self { in_directive: true, ..self }
    }

    /// Appends `tokens` to `output` with every macro expanded. After a fault the compile is abandoned.
    pub fn expand(&mut self, tokens: &[Token], output: &mut Vec<Token>) -> Checked {
        let input = &mut Input { expanded: Vec::new(), open: Vec::new(), original: tokens };
        output.reserve(tokens.len());
        while let Some(token) = self.next(input) {
            let Some(name) = token.word().filter(|_| !token.inert) else {
                output.push(token);
                continue;
            };
            if self.in_directive && &self.names[name] == "defined" {
                let defined = self.defined_operand(input, token.at)?;
                output.push(self.number(defined.into(), token));
                continue;
            }
            match self.macros.table.get(&name).map(|known| known.definition.clone()).as_deref() {
                Some(Definition::Line) => output.push(self.number(token.at.line, token)),
                Some(Definition::File) => output.push(self.number(token.at.string, token)),
                Some(Definition::Predefined(number)) => output.push(Token { kind: Kind::Number(*number), ..token }),
                Some(Definition::Written { parameters: None, body, .. }) => {
                    self.enter(name, body, &[], token, input)?
                }
                Some(Definition::Written { parameters: Some(parameters), body, .. }) if input.next_is("(") => {
                    let arguments = self.arguments(name, parameters.len(), token.at, input)?;
                    self.enter(name, body, &arguments, token, input)?;
                }
                _ => output.push(token),
            }
        }
        Ok(())
    }

    fn next(&mut self, input: &mut Input) -> Option<Token> {
        while let Some((name, _)) = input.open.pop_if(|(_, beyond)| *beyond == input.expanded.len()) {
            self.set_expanding(name, false);
        }
        let Some(mut token) = input.expanded.pop() else { return input.original.split_off_first().copied() };
        token.inert |= token.word().and_then(|name| self.macros.table.get(&name)).is_some_and(|known| known.expanding);
        Some(token)
    }

    fn set_expanding(&mut self, name: Name, expanding: bool) {
        self.macros.table.entry(name).and_modify(|known| known.expanding = expanding);
    }

    fn number(&mut self, value: u32, replaced: Token) -> Token {
        Token { kind: Kind::Number(self.names.intern(&value.to_string())), ..replaced }
    }

    fn charge(&mut self, tokens: usize, at: Location) -> Checked {
        self.macros.work += tokens;
        self.report.within(limit::EXPANSION, self.macros.work, at)
    }

    fn defined_operand(&mut self, input: &mut Input, at: Location) -> Checked<bool> {
        let bracketed = input.next_is("(") && self.next(input).is_some();
        let name = self.next(input).and_then(|token| token.word());
        let closed = !bracketed || self.next(input).is_some_and(|token| token.punctuation() == ")");
        match name {
            Some(name) if closed => Ok(self.macros.is_defined(name)),
            _ => self.report.abandon(at, "expected `defined NAME` or `defined(NAME)`"),
        }
    }

    /// Reads a call's arguments, from its `(` to its `)`.
    fn arguments(&mut self, name: Name, wanted: usize, at: Location, input: &mut Input) -> Checked<Vec<Vec<Token>>> {
        self.next(input);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let Some(token) = self.next(input) else {
                return self.report.abandon(at, format_args!("the call of `{}` has no closing `)`", &self.names[name]));
            };
            self.charge(1, at)?;
            match (token.punctuation(), depth) {
                (")", 0) => break,
                (",", 0) => arguments.push(std::mem::take(&mut current)),
                (mark, _) => {
                    depth += i32::from(mark == "(") - i32::from(mark == ")");
                    current.push(token);
                }
            }
        }
        if wanted > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if arguments.len() != wanted {
            let (name, given) = (&self.names[name], arguments.len());
            return self.report.abandon(at, format_args!("the macro `{name}` takes {wanted} arguments, not {given}"));
        }
        Ok(arguments)
    }

    /// Puts a macro's replacement in front of the input.
    fn enter(
        &mut self,
        name: Name,
        body: &[Piece],
        arguments: &[Vec<Token>],
        call: Token,
        input: &mut Input,
    ) -> Checked {
        let replacement = self.substitute(body, arguments, call)?;
        self.set_expanding(name, true);
        input.open.push((name, input.expanded.len()));
        input.expanded.extend(replacement.into_iter().rev());
        Ok(())
    }

    fn substitute(&mut self, body: &[Piece], arguments: &[Vec<Token>], call: Token) -> Checked<Vec<Token>> {
        let mut output: Vec<Token> = Vec::with_capacity(body.len());
        // Where the operand on the left of a `##` starts; it may be empty.
        let mut left = 0;
        for (index, piece) in body.iter().enumerate() {
            let pasted = index > 0 && body[index - 1] == Piece::Paste;
            let start = output.len();
            match *piece {
                Piece::Paste => continue,
                Piece::Token(kind) => output.push(Token { kind, ..call }),
                Piece::Parameter(parameter) if pasted || body.get(index + 1) == Some(&Piece::Paste) => {
                    output.extend_from_slice(&arguments[parameter]);
                }
                Piece::Parameter(parameter) => self.expand_argument(&arguments[parameter], call.at, &mut output)?,
            }
            // A long name counts as several tokens, since each declaration of it is a copy.
            let weight = output[start..].iter().map(|token| 1 + self.names.spelling(token.kind).len() / 32);
            self.charge(weight.sum::<usize>().max(1), call.at)?;
            if !pasted {
                left = start;
            } else if left < start && start < output.len() {
                let right = output.remove(start);
                output[start - 1] = Token { kind: self.paste(output[start - 1].kind, right.kind, call.at)?, ..call };
            }
        }
        Ok(output)
    }

    fn expand_argument(&mut self, argument: &[Token], at: Location, output: &mut Vec<Token>) -> Checked {
        self.charge(argument.len(), at)?;
        self.nesting += 1;
        self.report.within(limit::NESTING, self.nesting, at)?;
        ir::with_stack(1, || self.expand(argument, output))?;
        self.nesting -= 1;
        Ok(())
    }

    fn paste(&mut self, left: Kind, right: Kind, at: Location) -> Checked<Kind> {
        let text = [self.names.spelling(left), self.names.spelling(right)].concat();
        self.report.within(limit::NAME, text.len(), at)?;
        self.charge(text.len(), at)?;
        match lex::token(text.as_bytes(), self.names) {
            (kind, length) if length == text.len() && kind != left && kind != right && length > 0 => Ok(kind),
            _ => {
                let (left, right) = (self.names.describe(left), self.names.describe(right));
                self.report.abandon(at, format_args!("pasting {left} and {right} does not make one token"))
            }
        }
    }
}
