//! Numbers.

use super::Parser;
use crate::diagnostics::Location;
use crate::front::glsl::check::Operand;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::{Checked, Report};
use crate::front::glsl::token;
use crate::ir::{Shape, Version};

impl Parser<'_> {
    pub(super) fn number(&mut self, text: &str, at: Location) -> Checked<Operand> {
        let unsigned = text.strip_suffix(['u', 'U']);
        if let Some(value) = token::integer(unsigned.unwrap_or(text)) {
            if value > u32::MAX.into() {
                let log = if self.check.dialect.has(Needs::V130) { Report::error } else { Report::warn };
                log(self.check.report, at, format!("`{text}` does not fit in 32 bits"));
            }
            if unsigned.is_some() {
                self.check.require(Needs::SHADER4, format_args!("the suffix of `{text}`"), at);
            }
            return self.check.literal(if unsigned.is_some() { Shape::UINT } else { Shape::INT }, &[value as u32], at);
        }
        let digits = text.strip_suffix(['f', 'F', 'h', 'H']).unwrap_or(text);
        let (suffix, is_float) = (&text[digits.len()..], digits.contains(['.', 'e', 'E']));
        let Some(value) = digits.parse::<f32>().ok().filter(|_| is_float || !suffix.is_empty()) else {
            return self.check.report.fail(at, format_args!("`{text}` is not a valid number"));
        };
        match suffix {
            "" => {}
            _ if !is_float => self.check.report.tolerate(at, format_args!("`{text}` needs a decimal point")),
            "f" | "F" if self.check.dialect.version == Version::V110 => {
                self.check.report.overlook(at, format_args!("the suffix of `{text}` needs `#version 120`"));
            }
            "f" | "F" => self.check.require(Needs::V120, format_args!("the suffix of `{text}`"), at),
            _ => self.check.require(Needs::CG, format_args!("the suffix of `{text}`"), at),
        }
        self.check.literal(Shape::FLOAT, &[value.to_bits()], at)
    }
}
