//! The preprocessor: obeys directives and expands macros, leaving the tokens that the parser reads.

mod condition;
mod macros;

use std::cell::LazyCell;

use super::dialect::{Dialect, EXTENSIONS, Needs};
use super::lex::{self, Lexer};
use super::report::{Checked, Report};
use super::token::{self, Kind, Names, Token};
use super::{Options, limit};
use crate::diagnostics::Location;
use crate::ir::{Extensions, Stage, Version};
use macros::{Expander, Macros};

/// The tokens of the source, the last being [`Kind::End`], and the dialect that its directives chose.
pub fn run(
    stage: Stage,
    sources: &[&[u8]],
    options: &Options,
    names: &mut Names,
    report: &mut Report,
) -> Checked<(Vec<Token>, Dialect)> {
    let mut length = 0_usize;
    let advance = |source: &&[u8]| {
        length = length.saturating_add(source.len());
        length
    };
    let ends: Vec<usize> = sources.iter().map(advance).collect();
    report.within(limit::SOURCE, length, Location { line: 1, column: 1, ..Location::default() })?;
    let text = sources.concat();
    let joined = LazyCell::new(|| lex::join_lines(&text));
    let dialect = Dialect::unstated(stage, options);
    let mut preprocessor = Preprocessor {
        lexer: Lexer::new(&text, &ends, options.unit),
        macros: Macros::new(&dialect, names),
        options,
        names,
        report,
        dialect,
        groups: Vec::new(),
        waiting: Vec::new(),
        output: Vec::new(),
        seen: Seen::default(),
    };
    preprocessor.read_all(|| &joined)?;
    Ok((preprocessor.output, preprocessor.dialect))
}

/// An `#if` that has not ended.
struct Group {
    at: Location,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// No branch has been taken, and a later one may be.
    Sought,
    Skipped,
}

/// What has gone before, for the directives whose place is restricted.
#[derive(Default)]
struct Seen {
    anything: bool,
    code: bool,
    version: bool,
    /// How many braces are open after the first `tokens` of the output.
    open_braces: i32,
    tokens: usize,
}

struct Preprocessor<'a> {
    lexer: Lexer<'a>,
    options: &'a Options,
    names: &'a mut Names,
    report: &'a mut Report,
    macros: Macros,
    dialect: Dialect,
    groups: Vec<Group>,
    /// Code that is not expanded until the macros are about to change, so that a call may span lines and `#if`s.
    waiting: Vec<Token>,
    output: Vec<Token>,
    seen: Seen,
}

impl<'a> Preprocessor<'a> {
    /// `joined` gives the text for a dialect that has line continuation.
    fn read_all(&mut self, joined: impl Fn() -> &'a [u8]) -> Checked {
        let mut line = Vec::new();
        while !self.lexer.is_finished() {
            self.lexer.line(&mut line, self.names, self.report)?;
            let Some((first, rest)) = line.split_first() else { continue };
            if first.punctuation() == "#" {
                // A faulty directive spoils only its own line.
                let _ = self.directive(rest);
                if self.dialect.has(Needs::PACK_420.and_es(Version::Es300)) {
                    self.lexer.switch_to(joined());
                }
            } else if self.is_active() {
                self.seen.code = true;
                self.waiting.extend_from_slice(&line);
                self.report.within(limit::TOKENS, self.output.len() + self.waiting.len(), first.at)?;
            }
            self.seen.anything = true;
            self.report.may_continue()?;
        }
        if let Some(group) = self.groups.last() {
            return self.report.abandon(group.at, "this conditional has no `#endif`");
        }
        self.expand_waiting()?;
        self.output.push(Token { kind: Kind::End, at: self.lexer.location(), spaced: false, inert: false });
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.groups.last().is_none_or(|group| group.branch == Branch::Taken)
    }

    fn expand_waiting(&mut self) -> Checked {
        let expanded = Expander::new(&mut self.macros, self.names, self.report).expand(&self.waiting, &mut self.output);
        self.waiting.clear();
        expanded
    }

    fn expand_operands(&mut self, operands: &[Token]) -> Checked<Vec<Token>> {
        let mut expanded = Vec::new();
        Expander::new(&mut self.macros, self.names, self.report).in_directive().expand(operands, &mut expanded)?;
        Ok(expanded)
    }

    fn directive(&mut self, tokens: &[Token]) -> Checked {
        let Some((&Token { kind, at, .. }, operands)) = tokens.split_first() else { return Ok(()) };
        match self.names.spelling(kind) {
            "if" => self.open_group(at, |this| this.condition(operands, at)),
            "ifdef" => self.open_group(at, |this| this.is_defined(operands, at)),
            "ifndef" => self.open_group(at, |this| Ok(!this.is_defined(operands, at)?)),
            "elif" => self.next_branch(at, false, |this| this.condition(operands, at)),
            "else" => {
                self.next_branch(at, true, |_| Ok(true))?;
                self.end_conditional_line(operands);
                Ok(())
            }
            "endif" if self.groups.is_empty() => self.report.fail(at, "`#endif` without `#if`"),
            "endif" => {
                self.end_conditional_line(operands);
                self.groups.pop();
                Ok(())
            }
            _ if !self.is_active() => Ok(()),
            "define" => {
                self.expand_waiting()?;
                self.macros.define(operands, at, self.names, self.report)
            }
            "undef" => {
                self.expand_waiting()?;
                let name = self.sole_name(operands, at)?;
                self.macros.undefine(name, at, &self.dialect, self.names, self.report)
            }
            "version" => self.version(operands, at),
            "extension" => self.extension(operands, at),
            "line" => self.line(operands, at),
            "pragma" => self.pragma(operands, at),
            "error" => self.report.fail(at, format_args!("#error {}", self.spell(operands))),
            _ => self.report.fail(at, format_args!("{} is not a directive", self.names.describe(kind))),
        }
    }

    fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.spaced && !text.is_empty() {
                text.push(' ');
            }
            match token.kind {
                Kind::Stray(byte) if byte.is_ascii_graphic() => text.push(byte.into()),
                kind => text.push_str(self.names.spelling(kind)),
            }
        }
        text
    }

    fn end_line(&mut self, rest: &[Token]) {
        if let Some(extra) = rest.first() {
            let what = self.names.describe(extra.kind);
            self.report.tolerate(extra.at, format_args!("{what} follows the end of the directive"));
        }
    }

    /// The lines of a group that is itself skipped may hold anything.
    fn end_conditional_line(&mut self, rest: &[Token]) {
        if self.groups.iter().rev().nth(1).is_none_or(|outer| outer.branch == Branch::Taken) {
            self.end_line(rest);
        }
    }

    fn sole_name(&mut self, operands: &[Token], at: Location) -> Checked<token::Name> {
        let Some(name) = operands.first().and_then(Token::word) else {
            return self.report.fail(at, "expected the name of a macro");
        };
        self.end_line(&operands[1..]);
        Ok(name)
    }

    fn is_defined(&mut self, operands: &[Token], at: Location) -> Checked<bool> {
        let name = self.sole_name(operands, at)?;
        Ok(self.macros.is_defined(name))
    }

    fn condition(&mut self, operands: &[Token], at: Location) -> Checked<bool> {
        let tokens = self.expand_operands(operands)?;
        let (value, rest) = self.evaluate(&tokens, at)?;
        self.end_line(rest);
        Ok(value != 0)
    }

    fn evaluate<'t>(&mut self, tokens: &'t [Token], at: Location) -> Checked<(i64, &'t [Token])> {
        condition::evaluate(tokens, at, &self.dialect, self.names, self.report)
    }

    fn choose(&mut self, test: impl FnOnce(&mut Self) -> Checked<bool>) -> Branch {
        if test(self).unwrap_or(false) { Branch::Taken } else { Branch::Sought }
    }

    fn open_group(&mut self, at: Location, test: impl FnOnce(&mut Self) -> Checked<bool>) -> Checked {
        let branch = if self.is_active() { self.choose(test) } else { Branch::Skipped };
        self.groups.push(Group { at, branch, has_else: false });
        self.report.within(limit::NESTING, self.groups.len(), at)
    }

    fn next_branch(&mut self, at: Location, is_else: bool, test: impl FnOnce(&mut Self) -> Checked<bool>) -> Checked {
        let Some(group) = self.groups.pop() else { return self.report.fail(at, "this branch has no `#if`") };
        if group.has_else {
            self.report.error(at, "no branch may follow `#else`");
        }
        let branch = if group.branch == Branch::Sought { self.choose(test) } else { Branch::Skipped };
        self.groups.push(Group { branch, has_else: is_else, ..group });
        Ok(())
    }

    fn version(&mut self, operands: &[Token], at: Location) -> Checked {
        let Some((number, rest)) = operands.split_first() else {
            return self.report.abandon(at, "`#version` needs a number");
        };
        let profile = rest.first().map(|token| self.names.spelling(token.kind));
        let profile = profile.filter(|word| matches!(*word, "core" | "compatibility" | "es"));
        let offered = Version::ALL.into_iter().filter(|&it| self.options.newest_version.includes(it));
        let spell = |it: Version| format!("{}{}", it.number(), if it == Version::Es300 { " es" } else { "" });
        let asked = format!("{}{}", self.names.spelling(number.kind), if profile == Some("es") { " es" } else { "" });
        let Some(version) = offered.clone().find(|&it| spell(it) == asked) else {
            let offered = offered.map(spell).collect::<Vec<_>>().join(", ");
            let message = format!("GLSL version `{asked}` is not supported; the versions are {offered}");
            return self.report.abandon(number.at, message);
        };
        let asks_compatibility = profile == Some("compatibility");
        if asks_compatibility && !self.options.compatibility {
            self.report.tolerate(at, "this context does not have the compatibility profile");
        }
        let names_profile = profile.is_some() && (version >= Version::V150 || version == Version::Es300);
        self.end_line(&rest[usize::from(names_profile)..]);
        if self.seen.version && version != self.dialect.version {
            return self.report.fail(at, "this `#version` contradicts an earlier one");
        }
        if self.seen.anything {
            self.report.tolerate(at, "`#version` must come before everything else");
        }
        self.seen.version = true;
        let mut fresh = Dialect::new(version, self.options);
        fresh.is_compatibility |= asks_compatibility;
        fresh.enabled |= self.dialect.enabled & fresh.available;
        (fresh.warned, fresh.all_invariant) = (self.dialect.warned, self.dialect.all_invariant);
        self.dialect = fresh;
        self.macros.predefine(&self.dialect, self.names);
        Ok(())
    }

    fn extension(&mut self, operands: &[Token], at: Location) -> Checked {
        let spelling = |index: usize| operands.get(index).map_or("", |token| self.names.spelling(token.kind));
        let (name, behaviour @ ("require" | "enable" | "warn" | "disable"), ":") =
            (spelling(0), spelling(2), spelling(1))
        else {
            return self.report.fail(at, "expected `#extension NAME : require`, `enable`, `warn` or `disable`");
        };
        if self.seen.code {
            self.report.tolerate(at, "`#extension` must come before all code");
        }
        let extensions = match name {
            "all" if matches!(behaviour, "require" | "enable") => {
                return self.report.fail(at, "`all` takes only `warn` or `disable`");
            }
            "all" => Extensions::all(),
            "GL_ATI_shader_texture_lod" if !self.options.strict => {
                self.report.tolerate(at, "this is the old name of GL_ARB_shader_texture_lod");
                Extensions::SHADER_TEXTURE_LOD
            }
            _ => EXTENSIONS.iter().find(|(known, _)| *known == name).map_or(Extensions::empty(), |(_, flag)| *flag),
        } & self.dialect.available;
        if extensions.is_empty() && !self.options.strict && self.options.api_extensions.contains(&name) {
            self.report.tolerate(operands[0].at, format_args!("`{name}` is not an extension of the shading language"));
        } else if extensions.is_empty() && name != "all" {
            let log = if behaviour == "require" { Report::error } else { Report::warn };
            log(self.report, operands[0].at, format!("the extension `{name}` is not supported"));
        }
        self.dialect.enabled.set(extensions, behaviour != "disable");
        self.dialect.warned.set(extensions, behaviour == "warn");
        self.end_line(&operands[3..]);
        Ok(())
    }

    /// `debug` and `optimize` change nothing here, but have their place.
    fn pragma(&mut self, operands: &[Token], at: Location) -> Checked {
        let words = operands.iter().map(|token| self.names.spelling(token.kind));
        self.dialect.all_invariant |= words.eq(["STDGL", "invariant", "(", "all", ")"]);
        let name @ ("debug" | "optimize") = operands.first().map_or("", |token| self.names.spelling(token.kind)) else {
            return Ok(());
        };
        let message = format!("`#pragma {name}` cannot be used inside a function");
        self.expand_waiting()?;
        for token in &self.output[self.seen.tokens..] {
            self.seen.open_braces += i32::from(token.punctuation() == "{") - i32::from(token.punctuation() == "}");
        }
        self.seen.tokens = self.output.len();
        if self.seen.open_braces > 0 {
            self.report.tolerate(at, message);
        }
        Ok(())
    }

    fn line(&mut self, operands: &[Token], at: Location) -> Checked {
        let tokens = self.expand_operands(operands)?;
        let (line, mut rest) = self.evaluate(&tokens, at)?;
        let mut string = None;
        // A quoted file name, as C preprocessors write, is left over as extra tokens.
        if rest.first().is_some_and(|token| !matches!(token.kind, Kind::Stray(_))) {
            let (number, after) = self.evaluate(rest, at)?;
            (string, rest) = (Some(number as u32), after);
        }
        self.end_line(rest);
        // Desktop GLSL before 3.30 numbers the directive's own line, and the others the next.
        self.lexer.renumber(
            (line as u32).wrapping_add((Version::V110..Version::V330).contains(&self.dialect.version).into()),
            string,
        );
        Ok(())
    }
}
