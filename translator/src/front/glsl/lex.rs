//! Cuts source bytes into lines of tokens, dropping comments.

use super::limit;
use super::report::{Checked, Report};
use super::token::{Kind, Names, PUNCTUATION, Token};
use crate::diagnostics::Location;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub struct Lexer<'a> {
    /// The source strings joined: a token or comment may run from one into the next.
    text: &'a [u8],
    /// Where each string that has not been entered yet starts.
    later_strings: &'a [usize],
    position: usize,
    line_start: usize,
    line: u32,
    string: u32,
    unit: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], later_strings: &'a [usize], unit: u32) -> Self {
        Self { text, later_strings, position: 0, line_start: 0, line: 1, string: 0, unit }
    }

    /// Reads on in `joined`, which is what [`join_lines`] made of the text.
    pub fn switch_to(&mut self, joined: &'a [u8]) {
        self.text = joined;
    }

    pub fn is_finished(&self) -> bool {
        self.position == self.text.len()
    }

    /// Numbers the line that is about to be read.
    pub fn renumber(&mut self, line: u32, string: Option<u32>) {
        self.location();
        self.line = line;
        self.string = string.unwrap_or(self.string);
    }

    pub fn location(&mut self) -> Location {
        while let [start, rest @ ..] = self.later_strings
            && *start <= self.position
            && !self.is_finished()
        {
            (self.later_strings, self.line_start, self.line) = (rest, *start, 1);
            self.string = self.string.wrapping_add(1);
        }
        let column = (self.position - self.line_start + 1) as u32;
        Location { unit: self.unit, string: self.string, line: self.line, column, offset: self.position as u32 }
    }

    /// Replaces `tokens` with those of the next line.
    pub fn line(&mut self, tokens: &mut Vec<Token>, names: &mut Names, report: &mut Report) -> Checked {
        tokens.clear();
        loop {
            let before = self.position;
            self.skip_blanks(report)?;
            if self.is_finished() || self.skip_line_end() {
                return Ok(());
            }
            let (at, spaced) = (self.location(), self.position > before);
            let (kind, length) = token(self.rest(), names);
            report.within(limit::NAME, length, at)?;
            report.within(limit::TOKENS, tokens.len(), at)?;
            self.position += length;
            tokens.push(Token { kind, at, spaced, inert: false });
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    fn skip_blanks(&mut self, report: &mut Report) -> Checked {
        loop {
            match self.rest() {
                [b' ' | b'\t' | b'\x0B' | b'\x0C', ..] => self.position += 1,
                // Without line continuation, a comment that ends in a backslash ends there.
                rest @ [b'/', b'/', ..] => self.position += span(rest, |byte| !matches!(byte, b'\r' | b'\n')),
                [b'/', b'*', ..] => self.skip_block_comment(report)?,
                [b'\\', b'\r' | b'\n', ..] => {
                    report.overlook(self.location(), "this version of GLSL has no line continuation");
                    self.position += 1;
                    self.skip_line_end();
                }
                // Programs often count the terminator in a string's length.
                [0, ..] => {
                    report.tolerate(self.location(), "the source contains a zero byte");
                    self.position += span(self.rest(), |byte| byte == 0);
                }
                [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] if self.position == 0 => {
                    return report.abandon(self.location(), "the source is UTF-16; save it as UTF-8 or ASCII");
                }
                rest @ [0xEF, ..] if rest.starts_with(BYTE_ORDER_MARK) => {
                    report.tolerate(self.location(), "the source contains a byte-order mark");
                    self.position += BYTE_ORDER_MARK.len();
                }
                // Text copied from a web page has these.
                [0xC2, 0xA0, ..] => {
                    report.tolerate(self.location(), "the source contains a no-break space");
                    self.position += 2;
                }
                _ => return Ok(()),
            }
        }
    }

    fn skip_block_comment(&mut self, report: &mut Report) -> Checked {
        let start = self.location();
        self.position += 2;
        while !self.rest().starts_with(b"*/") {
            if self.is_finished() {
                return report.abandon(start, "this comment has no closing `*/`");
            }
            if !self.skip_line_end() {
                self.position += 1;
            }
        }
        self.position += 2;
        Ok(())
    }

    fn skip_line_end(&mut self) -> bool {
        let length @ 1.. = line_end_length(self.rest()) else { return false };
        self.line = self.location().line.wrapping_add(1);
        self.position += length;
        self.line_start = self.position;
        true
    }
}

/// The text with each backslash that ends a line taken out, together with that line's end.
///
/// Both are put back, as a blank line, after the line that they were in. So all other lines keep their numbers and offsets.
pub fn join_lines(mut text: &[u8]) -> Vec<u8> {
    let (mut joined, mut held) = (Vec::with_capacity(text.len()), Vec::new());
    while let [first, rest @ ..] = text {
        let ending = line_end_length(if *first == b'\\' { rest } else { text });
        if *first == b'\\' && ending > 0 {
            held.push(b' ');
            held.extend(&rest[..ending]);
            text = &rest[ending..];
            continue;
        }
        joined.extend(text.split_off(..ending.max(1)).unwrap_or_default());
        if ending > 0 {
            joined.append(&mut held);
        }
    }
    joined.append(&mut held);
    joined
}

fn line_end_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The token that starts `text`, and its length.
pub fn token(text: &[u8], names: &mut Names) -> (Kind, usize) {
    let mut intern = |length| names.intern(str::from_utf8(&text[..length]).unwrap_or_default());
    match text {
        [] => (Kind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = span(text, is_word_byte);
            (Kind::Word(intern(length)), length)
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let length = number_length(text);
            (Kind::Number(intern(length)), length)
        }
        [first, ..] => {
            let matches = |mark: &&str| mark.as_bytes()[0] == *first && text.starts_with(mark.as_bytes());
            match PUNCTUATION.iter().position(matches) {
                Some(index) => (Kind::Punctuation(index as u8), PUNCTUATION[index].len()),
                None => (Kind::Stray(*first), 1),
            }
        }
    }
}

/// Letters that trail a number are part of it, so that a bad suffix is reported as one.
fn number_length(text: &[u8]) -> usize {
    let digits_from = |start: usize| start + span(&text[start..], |byte| byte.is_ascii_digit());
    let mut end = digits_from(0);
    if text.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = text[end..] {
        end += 2;
    }
    end + span(&text[end..], is_word_byte)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn span(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !belongs(byte)).unwrap_or(text.len())
}
