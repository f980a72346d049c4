//! Calls of texture functions.

use super::{Checker, Identifier, Operand};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::textures::LevelArguments;
use crate::front::glsl::report::Checked;
use crate::ir::{ExprKind, Extensions, Level, Sample, Stage, Type};

impl Checker<'_> {
    pub(super) fn lookup(
        &mut self,
        projective: bool,
        level: LevelArguments,
        arguments: &[Operand],
        callee: Identifier,
    ) -> Checked<Operand> {
        let (text, at) = (self.text(callee), callee.at);
        let expr = |index: usize| arguments[index].expr;
        let level = match (level, self.shader.stage) {
            (LevelArguments::None, _) => Level::Implicit,
            (LevelArguments::Bias, Stage::Fragment) => Level::Bias(expr(2)),
            // A vertex has no derivatives, so a bias counts from the base level.
            (LevelArguments::Bias, _) => {
                self.report.tolerate(at, format_args!("`{text}` takes a bias only in fragment shaders"));
                Level::Exact(expr(2))
            }
            (LevelArguments::Exact, Stage::Vertex | Stage::Geometry) => Level::Exact(expr(2)),
            (LevelArguments::Exact, Stage::Fragment) => {
                let needs = Needs::SHADER4.or(Extensions::SHADER_TEXTURE_LOD);
                self.require(needs, format_args!("`{text}` in a fragment shader"), at);
                Level::Exact(expr(2))
            }
            (LevelArguments::Gradient, _) => Level::Gradient(expr(2), expr(3)),
        };
        let sample = Sample { sampler: expr(0), coordinate: expr(1), projective, level };
        self.node(ExprKind::Sample(sample), Type::vec(4), arguments, at)
    }
}
