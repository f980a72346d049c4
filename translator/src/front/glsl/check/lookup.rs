//! Calls of texture functions.

use super::{Checker, Identifier, Operand};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::textures::{LevelArguments, Lookup};
use crate::front::glsl::report::Checked;
use crate::interface::limits::TEXEL_OFFSETS;
use crate::ir::{ExprKind, Extensions, Level, Sample, Shape, Stage, Type};

impl Checker<'_> {
    pub(super) fn lookup(
        &mut self,
        lookup: Lookup,
        arguments: &[Operand],
        result: Type,
        callee: Identifier,
    ) -> Checked<Operand> {
        let (text, at, last) = (self.text(callee), callee.at, arguments.len() - 1);
        let offset_place = lookup.has_offset.then(|| last - usize::from(lookup.level == LevelArguments::Bias));
        let offset = offset_place.map_or(Ok([0; 3]), |place| self.texel_offset(arguments[place]))?;
        let mut expr = |index: usize| match arguments.get(index).filter(|_| Some(index) != offset_place) {
            Some(argument) => Ok(argument.expr),
            None => self.literal(Shape::INT, &[0], at).map(|base_level| base_level.expr),
        };
        let (sampler, coordinate) = (expr(0)?, expr(1)?);
        let level = match lookup.level {
            LevelArguments::None => Level::Implicit,
            LevelArguments::Bias => Level::Bias(expr(last)?),
            LevelArguments::Exact => Level::Exact(expr(2)?),
            LevelArguments::Gradient => Level::Gradient(expr(2)?, expr(3)?),
            LevelArguments::Texel => Level::Texel(expr(2)?),
            LevelArguments::Size => Level::Size,
        };
        let level = match (level, self.shader.stage == Stage::Fragment) {
            // A vertex has no derivatives, so a bias counts from the base level.
            (Level::Bias(bias), false) => {
                self.report.tolerate(at, format_args!("`{text}` takes a bias only in fragment shaders"));
                Level::Exact(bias)
            }
            (Level::Exact(_), true) if lookup.is_old && !text.ends_with("EXT") => {
                let needs = Needs::SHADER4.or(Extensions::SHADER_TEXTURE_LOD);
                self.require(needs, format_args!("`{text}` in a fragment shader"), at);
                level
            }
            _ => level,
        };
        let sample = Sample { sampler, coordinate, projective: lookup.projective, level, offset };
        self.node(ExprKind::Sample(sample), result, arguments, at)
    }

    /// GLSL leaves an offset beyond the limits undefined, and Vulkan forbids it.
    fn texel_offset(&mut self, operand: Operand) -> Checked<[i8; 3]> {
        let Some(constant) = self.constant_expression(operand) else {
            return self.report.fail(operand.at, "a texel offset must be a constant expression");
        };
        let limited = |&word: &u32| word.cast_signed().clamp(*TEXEL_OFFSETS.start(), *TEXEL_OFFSETS.end()) as i8;
        Ok(std::array::from_fn(|axis| self.shader.words[constant].get(axis).map_or(0, limited)))
    }
}
