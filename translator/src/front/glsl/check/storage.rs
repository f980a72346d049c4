//! Where a variable lives by its qualifiers, and which types may live there.

use super::{Checker, Qualifier, Qualifiers};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::ir::{Extensions, Stage, Storage, Type};

impl Checker<'_> {
    pub(super) fn storage(&mut self, qualifiers: Qualifiers, at: Location) -> Checked<Storage> {
        let auxiliary = Qualifier::INVARIANT | Qualifier::CENTROID | Qualifier::INTERPOLATION;
        if !self.scopes.is_global() && !qualifiers.only(Qualifier::CONST) {
            return self.report.fail(at, "the only qualifier of a local variable is `const`");
        }
        let words = self.without_varying(qualifiers.words - auxiliary - Qualifier::PRECISION, at);
        let storage = match (words, self.shader.stage) {
            _ if words.is_empty() => Storage::Private,
            (Qualifier::CONST, _) => Storage::Const,
            (Qualifier::UNIFORM, _) => Storage::Uniform,
            (Qualifier::VARYING, _) | (Qualifier::OUT, Stage::Geometry) => Storage::Varying,
            (Qualifier::IN, Stage::Geometry) => Storage::PerVertex,
            (Qualifier::ATTRIBUTE, _) => {
                self.require_stage(Stage::Vertex, "`attribute`", at).map(|()| Storage::Attribute)?
            }
            (Qualifier::IN, Stage::Vertex) => {
                self.require_direction("declares a vertex input with `attribute`", at);
                Storage::Attribute
            }
            (Qualifier::IN, Stage::Fragment) | (Qualifier::OUT, Stage::Vertex) => {
                self.require_direction("passes values between stages with `varying`", at);
                Storage::Varying
            }
            (_, Stage::Fragment) if words - Qualifier::VARYING == Qualifier::OUT => self.own_color(words, at),
            _ => return self.report.fail(at, "a variable cannot have these qualifiers"),
        };
        let is_invariant_color = storage == Storage::Output && qualifiers.words & auxiliary == Qualifier::INVARIANT;
        if qualifiers.words.intersects(auxiliary)
            && !matches!(storage, Storage::Varying | Storage::PerVertex)
            && !is_invariant_color
        {
            return self.report.fail(at, "`invariant`, `centroid` and interpolation qualifiers are only for varyings");
        }
        Ok(storage)
    }

    /// Reads the `varying in` and `varying out` of ARB_geometry_shader4, which drivers took in the other stages too.
    fn without_varying(&mut self, words: Qualifier, at: Location) -> Qualifier {
        match (words - Qualifier::VARYING, self.shader.stage) {
            _ if !words.contains(Qualifier::VARYING) => words,
            (direction @ (Qualifier::IN | Qualifier::OUT), Stage::Geometry) => {
                self.require(Needs::extension(Extensions::GEOMETRY_SHADER4), "`varying` with a direction", at);
                direction
            }
            (Qualifier::OUT, Stage::Vertex) | (Qualifier::IN, Stage::Fragment) => {
                self.report.tolerate(at, "`varying` takes a direction only in a geometry shader");
                Qualifier::VARYING
            }
            _ => words,
        }
    }

    /// Reports a global `in` or `out` in a version that does `instead`.
    fn require_direction(&mut self, instead: &str, at: Location) {
        if !self.dialect.has(Needs::SHADER4.or(Extensions::EXPLICIT_ATTRIB_LOCATION)) {
            self.report.tolerate(at, format_args!("this version of GLSL {instead}"));
        }
    }

    pub(super) fn check_storage_type(&mut self, storage: Storage, ty: Type, at: Location) -> Checked {
        let rule = match storage {
            Storage::Attribute | Storage::Output => return self.check_located_type(storage, ty, at),
            Storage::Varying | Storage::PerVertex => return self.check_varying_type(storage, ty, at),
            Storage::Const | Storage::Private if self.shader.types.has_sampler(ty) => {
                "a sampler must be a uniform or a parameter"
            }
            _ => return Ok(()),
        };
        self.report.fail(at, format_args!("{rule}, but this is {}", self.type_name(ty)))
    }
}
