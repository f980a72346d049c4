//! Reads the words, numbers and marks of assembly text.
//!
//! Tokens are cut on demand, because what `2D` or `0..3` is depends on where it stands.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::diagnostics::{Diagnostics, Location};

/// Stands for the error that ends a parse, which is already in the log.
pub struct Failed;

pub type Parsed<T = ()> = Result<T, Failed>;

/// A place in the text to come back to.
#[derive(Clone, Copy)]
pub struct Mark(usize, u32, usize);

pub struct Scanner<'a> {
    text: &'a [u8],
    /// The start of the next token.
    position: usize,
    line: u32,
    line_start: usize,
    strict: bool,
    pub diagnostics: Diagnostics,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], strict: bool) -> Self {
        Self { text, position: 0, line: 1, line_start: 0, strict, diagnostics: Diagnostics::default() }
    }

    pub fn location(&self) -> Location {
        let column = (self.position - self.line_start + 1) as u32;
        Location { unit: 0, string: 0, line: self.line, column, offset: self.position as u32 }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.position, self.line, self.line_start)
    }

    pub fn go_back(&mut self, mark: Mark) {
        Mark(self.position, self.line, self.line_start) = mark;
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    pub fn fail<T>(&mut self, at: Location, message: impl Display) -> Parsed<T> {
        self.diagnostics.error(at, message);
        Err(Failed)
    }

    /// Fails if strict, and otherwise warns.
    pub fn tolerate(&mut self, at: Location, message: impl Display) -> Parsed {
        self.diagnostics.tolerate(self.strict, at, message);
        if self.strict { Err(Failed) } else { Ok(()) }
    }

    pub fn expected<T>(&mut self, what: impl Display) -> Parsed<T> {
        let found = match (self.peek_word(), self.rest()) {
            (_, []) => "the end of the program".into(),
            ("", [byte, ..]) => format!("`{}`", byte.escape_ascii()),
            (word, _) => format!("`{word}`"),
        };
        self.fail(self.location(), format_args!("expected {what}, found {found}"))
    }

    /// Passes `length` bytes, and then white space and comments.
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        loop {
            match self.rest() {
                [b' ' | b'\t', ..] | [b'\r', b'\n', ..] => self.position += 1,
                [b'\r' | b'\n', ..] => {
                    self.position += 1;
                    (self.line, self.line_start) = (self.line + 1, self.position);
                }
                [b'#', ..] => self.position += self.span(0, |byte| !matches!(byte, b'\r' | b'\n')),
                _ => return,
            }
        }
    }

    /// Where the run of bytes that starts at `from` ends.
    fn span(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        from + self.rest()[from..].iter().take_while(|&&byte| belongs(byte)).count()
    }

    fn ascii(&self, length: usize) -> &'a str {
        str::from_utf8(&self.rest()[..length]).unwrap_or_default()
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        let found = self.rest().starts_with(mark.as_bytes());
        if found {
            self.advance(mark.len());
        }
        found
    }

    pub fn expect(&mut self, mark: &str) -> Parsed {
        if self.eat(mark) { Ok(()) } else { self.expected(format_args!("`{mark}`")) }
    }

    /// The letters and digits that come next.
    pub fn peek_word(&self) -> &'a str {
        self.ascii(self.span(0, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')))
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek_word() == word && self.eat(word)
    }

    /// The meaning of the next word, which must be one of `choices`.
    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        match choices.iter().find(|(word, _)| self.eat_word(word)) {
            Some(&(_, meaning)) => Ok(meaning),
            None => {
                let words: Vec<_> = choices.iter().map(|(word, _)| format!("`{word}`")).collect();
                self.expected(words.join(" or "))
            }
        }
    }

    /// `.word`, where the word must be one of `choices`.
    pub fn member<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        self.expect(".")?;
        self.choice(choices)
    }

    /// `.word`, if one of `choices` is next. Any other may be a swizzle.
    pub fn optional_member<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let start = self.mark();
        let found = self.eat(".").then(|| choices.iter().find(|(word, _)| self.eat_word(word))).flatten();
        if found.is_none() {
            self.go_back(start);
        }
        found.map(|&(_, meaning)| meaning)
    }

    pub fn at_number(&self) -> bool {
        matches!(self.rest(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
    }

    /// Whether a `-` comes next, passing it or a `+`.
    pub fn sign(&mut self) -> bool {
        !self.eat("+") && self.eat("-")
    }

    pub fn float(&mut self) -> Parsed<f32> {
        let negative = self.sign();
        if !self.at_number() {
            return self.expected("a number");
        }
        let digits_from = |start| self.span(start, |byte| byte.is_ascii_digit());
        let mut end = digits_from(0);
        // In `2.x` the point belongs to the swizzle.
        if matches!(self.rest()[end..], [b'.', ref after @ ..] if !after.first().is_some_and(|byte| b"xyzwrgba".contains(byte)))
        {
            end = digits_from(end + 1);
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.rest()[end..] {
            end = digits_from(end + 2);
        }
        let value = self.ascii(end).parse::<f32>().unwrap_or_default();
        self.advance(end);
        Ok(if negative { -value } else { value })
    }

    /// An integer below `limit`. `what` names it in messages.
    pub fn integer(&mut self, limit: usize, what: &str) -> Parsed<usize> {
        let (at, digits) = (self.location(), self.ascii(self.span(0, |byte| byte.is_ascii_digit())));
        if digits.is_empty() {
            return self.expected(what);
        }
        self.advance(digits.len());
        match digits.parse() {
            Ok(value) if value < limit => Ok(value),
            _ => self.fail(at, format_args!("{what} must be below {limit}")),
        }
    }

    /// `[n]`.
    pub fn index(&mut self, limit: usize, what: &str) -> Parsed<usize> {
        Ok(*self.range(limit, what, false)?.start())
    }

    /// `[n]`, or nothing for 0.
    pub fn optional_index(&mut self, limit: usize, what: &str) -> Parsed<usize> {
        if self.rest().starts_with(b"[") { self.index(limit, what) } else { Ok(0) }
    }

    /// `[n]` or, if `several`, `[first..last]`.
    pub fn range(&mut self, limit: usize, what: &str, several: bool) -> Parsed<RangeInclusive<usize>> {
        self.expect("[")?;
        let (at, first) = (self.location(), self.integer(limit, what)?);
        let last = if several && self.eat("..") { self.integer(limit, what)? } else { first };
        if last < first {
            return self.fail(at, "this range ends before it starts");
        }
        self.expect("]").map(|()| first..=last)
    }
}
