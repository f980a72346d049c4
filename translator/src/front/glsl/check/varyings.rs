//! The types and qualifiers of what passes between stages.

use super::scope::Home;
use super::{Checker, Identifier, Qualifier};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::ir::{Builtin, Extensions, Global, Handle, PER_VERTEX, Scalar, Shading, Stage, Storage, Type, Version};

impl Checker<'_> {
    pub(super) fn check_varying_type(&mut self, storage: Storage, ty: Type, at: Location) -> Checked {
        let (types, element) = (&self.shader.types, self.array_element(ty));
        if storage == Storage::PerVertex && element == ty {
            return self.report.fail(at, "a geometry shader's input must be an array, with an element for each vertex");
        }
        let scalars = types.scalars(element);
        if types.has_sampler(ty) || scalars.contains(&Scalar::Bool) {
            let name = self.type_name(ty);
            return self.report.fail(at, format_args!("a varying must be made of numbers, but this is {name}"));
        }
        if let Type::Struct(structure) = element {
            let is_flat = element == ty && types[structure].members.iter().all(|member| member.ty.shape().is_some());
            if self.dialect.is_es() && !is_flat {
                self.report
                    .tolerate(at, "a structure that is a varying cannot be in an array, or hold arrays or structures");
            }
            self.require(Needs::V150.and_es(Version::Es300), "a structure as a varying", at);
        } else if scalars.iter().any(|&scalar| scalar != Scalar::Float) {
            self.require(Needs::SHADER4, "a varying of integers", at);
        }
        Ok(())
    }

    /// Applies the qualifiers that say how a variable passes between stages.
    pub(super) fn qualify(&mut self, handle: Handle<Global>, words: Qualifier, at: Location) {
        let shadings = [
            (Qualifier::SMOOTH, Shading::Smooth),
            (Qualifier::FLAT, Shading::Flat),
            (Qualifier::NOPERSPECTIVE, Shading::NoPerspective),
        ];
        let shading = shadings.into_iter().find(|row| words.contains(row.0)).map(|row| row.1);
        if words.contains(Qualifier::INVARIANT) {
            self.set_invariant(handle, at);
        }
        let global = &mut self.shader.globals[handle];
        global.centroid |= words.contains(Qualifier::CENTROID);
        global.shading = shading.or(global.shading);
        let Global { storage: Storage::Varying, ty, .. } = *global else { return };

        let is_extension = self.dialect.enabled.contains(Extensions::GPU_SHADER4) || !self.dialect.has(Needs::V130);
        if shading.is_some() && words.contains(Qualifier::VARYING) && !is_extension {
            self.report.tolerate(at, "an interpolation qualifier goes with `in` or `out`, not with `varying`");
        }
        let is_interpolated = self.shader.stage == Stage::Fragment || self.dialect.is_es();
        let scalars = || self.shader.types.scalars(self.array_element(self.array_element(ty)));
        if is_interpolated && shading != Some(Shading::Flat) && scalars().iter().any(|&it| it != Scalar::Float) {
            self.report.tolerate(at, "integers cannot be interpolated, so this must be `flat`");
        }
    }

    pub(super) fn set_invariant(&mut self, handle: Handle<Global>, at: Location) {
        let global = &mut self.shader.globals[handle];
        global.invariant = true;
        let is_input = self.shader.stage == Stage::Fragment && global.storage != Storage::Output;
        if is_input && self.dialect.version == Version::Es300 {
            self.report.tolerate(at, "only an output can be `invariant` in GLSL ES 3.00");
        }
    }

    /// The built-in that a variable is, if any.
    pub(super) fn builtin_at(&self, home: Home) -> Option<Builtin> {
        if let Home::Global(global) = home { self.shader.globals[global].builtin } else { None }
    }

    /// Whether the shader has listed the built-in outputs that it uses.
    pub(super) fn has_redeclared_outputs(&self) -> bool {
        self.has_varying_block(PER_VERTEX, false)
    }

    /// Reports the naming, or the redeclaring, of a built-in that a redeclared `gl_PerVertex` has settled.
    pub(super) fn check_unsettled(&mut self, builtin: Builtin, identifier: Identifier) {
        if builtin.is_per_vertex() && self.has_redeclared_outputs() {
            let text = self.text(identifier);
            self.report
                .tolerate(identifier.at, format_args!("`{text}` must be declared in this shader's `{PER_VERTEX}`"));
        }
    }
}
