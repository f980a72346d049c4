//! Qualifiers, including the words that are qualifiers only in other dialects.

use super::Parser;
use crate::front::glsl::check::{Layout, LayoutWord, Qualifier, Qualifiers};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::words::Class;
use crate::front::glsl::report::Checked;
use crate::front::glsl::token::{self, Kind};
use crate::ir::{Extensions, Precision, Version};

impl<'a> Parser<'a> {
    /// The next word, if it is a keyword or could be one of another dialect: the shader has not declared it, and
    /// another word follows, which no expression allows.
    pub(super) fn possible_keyword(&self) -> &'a str {
        match (self.peek().word(), self.class(self.peek())) {
            (Some(name), Some(Class::Keyword)) => &self.names[name],
            (Some(name), Some(Class::Identifier | Class::Reserved))
                if self.ahead(1).word().is_some() && !self.check.is_declared(name) =>
            {
                &self.names[name]
            }
            _ => "",
        }
    }

    pub(super) fn next_qualifier(&self) -> Option<(Qualifier, Needs)> {
        Some(match self.possible_keyword() {
            "invariant" => (Qualifier::INVARIANT, Needs::V120_OR_ES),
            "centroid" => (Qualifier::CENTROID, Needs::V120.or(Extensions::GPU_SHADER4)),
            "smooth" => (Qualifier::SMOOTH, Needs::V130),
            "flat" => (Qualifier::FLAT, Needs::SHADER4),
            "noperspective" => (Qualifier::NOPERSPECTIVE, Needs::since(Version::V130).or(Extensions::GPU_SHADER4)),
            "const" => (Qualifier::CONST, Needs::NOTHING),
            "attribute" => (Qualifier::ATTRIBUTE, Needs::NOT_ES300),
            "varying" => (Qualifier::VARYING, Needs::NOT_ES300),
            "uniform" => (Qualifier::UNIFORM, Needs::NOTHING),
            "in" => (Qualifier::IN, Needs::NOTHING),
            "out" => (Qualifier::OUT, Needs::NOTHING),
            "inout" => (Qualifier::IN | Qualifier::OUT, Needs::NOTHING),
            "lowp" | "mediump" | "highp" => (Qualifier::PRECISION, Needs::V130_OR_ES),
            "static" | "inline" => (Qualifier::empty(), Needs::CG),
            _ => return None,
        })
    }

    pub(super) fn at_layout(&self) -> bool {
        let is_layout = |name| &self.names[name] == "layout" && !self.check.is_declared(name);
        self.peek().word().is_some_and(is_layout) && self.ahead(1).punctuation() == "("
    }

    pub(super) fn qualifiers(&mut self) -> Checked<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        let any_order = self.check.dialect.enabled.intersects(Extensions::PACK_420 | Extensions::GPU_SHADER4);
        loop {
            let (word, at) = (self.names.spelling(self.peek().kind), self.peek().at);
            let (repeated, late) = if self.at_layout() {
                let (repeated, late) =
                    (!qualifiers.layout.words.is_empty(), qualifiers.words.bits() >= Qualifier::CENTROID.bits());
                self.layout(&mut qualifiers.layout)?;
                (false, repeated || late)
            } else if let Some((qualifier, needs)) = self.next_qualifier() {
                self.advance();
                self.check.require(needs, format_args!("`{word}`"), at);
                // `in out` is not `inout`.
                let groups = [Qualifier::IN | Qualifier::OUT, Qualifier::INTERPOLATION];
                let group = groups.into_iter().find(|group| group.intersects(qualifier)).unwrap_or(qualifier);
                let earlier = qualifiers.words;
                qualifiers.words |= qualifier;
                qualifiers.precision = precision_named(word).or(qualifiers.precision);
                (earlier.intersects(group), !qualifier.is_empty() && qualifier.bits() < earlier.bits())
            } else {
                return Ok(qualifiers);
            };
            if repeated || (late && !any_order) {
                self.check.report.tolerate(at, format_args!("`{word}` is repeated or out of order"));
            }
        }
    }

    /// Adds a `layout(...)` to those before it.
    fn layout(&mut self, layout: &mut Layout) -> Checked {
        self.advance();
        self.expect("(")?;
        loop {
            let text = self.names.spelling(self.peek().kind);
            let is_cased = self.check.dialect.is_es() && text.contains(char::is_uppercase);
            let Some(word) = LayoutWord::from_name(&text.to_ascii_uppercase()).filter(|_| !is_cased) else {
                return self.expected("a layout qualifier");
            };
            let at = self.advance();
            self.check.require(layout_needs(word), format_args!("`layout({text})`"), at);
            layout.add(word);
            if let Some(number) = layout.number(word) {
                self.expect("=")?;
                *number = Some(self.layout_number()?);
            }
            if !self.eat(",") {
                return self.expect(")");
            }
        }
    }

    fn layout_number(&mut self) -> Checked<u32> {
        let Kind::Number(text) = self.peek().kind else { return self.expected("an integer") };
        let value = token::integer(self.names[text].trim_end_matches(['u', 'U']));
        let Some(value) = value.and_then(|value| i32::try_from(value).ok()) else { return self.expected("an integer") };
        self.advance();
        Ok(value.cast_unsigned())
    }
}

pub(super) fn precision_named(word: &str) -> Option<Precision> {
    match word {
        "lowp" => Some(Precision::Low),
        "mediump" => Some(Precision::Medium),
        "highp" => Some(Precision::High),
        _ => None,
    }
}

fn layout_needs(word: LayoutWord) -> Needs {
    match word {
        _ if LayoutWord::FRAG_COORD.contains(word) => {
            Needs::since(Version::V150).or(Extensions::FRAGMENT_COORD_CONVENTIONS)
        }
        _ if (LayoutWord::PACKING | LayoutWord::MATRIX_ORDER).contains(word) => {
            Needs::V140.or(Extensions::UNIFORM_BUFFER_OBJECT)
        }
        LayoutWord::LOCATION => Needs::V330.or(Extensions::EXPLICIT_ATTRIB_LOCATION),
        LayoutWord::INDEX => Needs::since(Version::V330).or(Extensions::EXPLICIT_ATTRIB_LOCATION),
        LayoutWord::BINDING => Needs::PACK_420,
        _ => Needs::since(Version::V150),
    }
}
