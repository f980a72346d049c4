//! Variables that the program's user numbers: vertex inputs, the fragment stage's own colours, and bindings.

use super::{Checker, Layout, LayoutWord, Qualifier, Qualifiers};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::interface::limits::COMBINED_SAMPLERS;
use crate::ir::{Builtin, Explicit, Extensions, Scalar, Storage, Type, Version};

impl Checker<'_> {
    /// A fragment shader's `out`, or `varying out`.
    pub(super) fn own_color(&mut self, words: Qualifier, at: Location) -> Storage {
        match words.contains(Qualifier::VARYING) {
            true => self.require(Needs::extension(Extensions::GPU_SHADER4), "`varying out`", at),
            false => {
                self.require(Needs::SHADER4.or(Extensions::EXPLICIT_ATTRIB_LOCATION), "a fragment shader's `out`", at)
            }
        }
        Storage::Output
    }

    pub(super) fn check_located_type(&mut self, storage: Storage, ty: Type, at: Location) -> Checked {
        let (element, is_input) = (self.array_element(ty), storage == Storage::Attribute);
        let Some(shape) =
            element.shape().filter(|shape| shape.scalar != Scalar::Bool && (is_input || !shape.is_matrix()))
        else {
            let rule = match is_input {
                true => "an attribute must be a number, a vector or a matrix",
                false => "a fragment shader's output must be a number, a vector or an array of those",
            };
            return self.report.fail(at, format_args!("{rule}, but this is {}", self.type_name(ty)));
        };
        if is_input && shape.scalar.is_integer() {
            self.require(Needs::SHADER4, "an attribute of integers", at);
        }
        if is_input && element != ty {
            self.require(Needs::since(Version::V150), "an array as an attribute", at);
        }
        Ok(())
    }

    /// The numbers in the layout of a variable.
    pub(super) fn explicit(
        &mut self,
        Qualifiers { words, layout, .. }: Qualifiers,
        storage: Storage,
        ty: Type,
        at: Location,
    ) -> Checked<Explicit> {
        let allowed = match storage {
            Storage::Attribute => LayoutWord::LOCATION,
            Storage::Output => LayoutWord::LOCATION | LayoutWord::INDEX,
            Storage::Uniform if matches!(self.array_element(ty), Type::Sampler(_)) => LayoutWord::BINDING,
            _ => LayoutWord::empty(),
        };
        self.allow_layout(layout, allowed, at)?;
        if layout.location.is_some() && words.intersects(Qualifier::ATTRIBUTE | Qualifier::VARYING) {
            self.report.tolerate(at, "`location` is only for `in` and `out`");
        }
        let Layout { location, index, binding, .. } = layout;
        if index.is_some_and(|index| index > 1 || location.is_none()) {
            return self.report.fail(at, "`index` must be 0 or 1, and needs a `location`");
        }
        self.check_binding(binding, ty, COMBINED_SAMPLERS, at).map(|()| Explicit { location, index, binding })
    }

    /// Checks that each element of a `ty` has one of `count` bindings.
    pub(super) fn check_binding(&mut self, first: Option<u32>, ty: Type, count: usize, at: Location) -> Checked {
        let elements = if let Type::Array(array) = ty { self.shader.types[array].length.unwrap_or(1) } else { 1 };
        if first.is_some_and(|first| (first + elements) as usize > count) {
            return self.report.fail(at, format_args!("a `binding` must be less than {count}, for every element"));
        }
        Ok(())
    }

    /// A shader writes its colours in only one of three ways.
    pub(super) fn check_colors(&mut self) {
        let written = |builtin| {
            self.shader.globals.values().find(|it| it.builtin == builtin && it.written && it.storage == Storage::Output)
        };
        let ways = [Some(Builtin::FragColor), Some(Builtin::FragData), None].map(written);
        if let [first, second, ..] = ways.into_iter().flatten().collect::<Vec<_>>()[..] {
            let message = format!("a shader may write `{}` or `{}`, but not both", first.name, second.name);
            self.report.error(second.location, message);
        }
    }
}
