//! Numbers.

use super::Parser;
use crate::diagnostics::Location;
use crate::front::glsl::check::Operand;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::front::glsl::token;
use crate::ir::{Scalar, Shape, Version};

impl Parser<'_> {
    pub(super) fn number(&mut self, text: &str, at: Location) -> Checked<Operand> {
        if let Some(value) = token::integer(text) {
            if value > u32::MAX.into() {
                self.check.report.warn(at, format_args!("`{text}` does not fit in 32 bits"));
            }
            return self.check.literal(Shape::INT, &[value as u32], at);
        }
        if let Some(value) = text.strip_suffix(['u', 'U']).and_then(token::integer) {
            self.check.require(Needs::SHADER4, format_args!("the suffix of `{text}`"), at);
            return self.check.literal(Shape::vector(Scalar::Uint, 1), &[value as u32], at);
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
