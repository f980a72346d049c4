//! Precision qualifiers, their defaults, and the precision of each operation (GLSL ES 3.00, section 4.5).
//!
//! Desktop GLSL takes the same words, but gives them no meaning. There nothing has a precision.

use super::{Checker, Operand};
use crate::diagnostics::Location;
use crate::front::glsl::report::Checked;
use crate::ir::{Builtin, Expr, ExprKind, Handle, Level, Math, Packing, Precision};
use crate::ir::{Sample, Sampler, Scalar, Stage, TextureTarget, Type};

/// The type whose `precision` statement covers `element`, if that can have a precision.
fn family(element: Type) -> Option<Type> {
    match element {
        Type::Basic(shape) if shape.scalar == Scalar::Float => Some(Type::FLOAT),
        Type::Basic(shape) if shape.scalar.is_integer() => Some(Type::INT),
        Type::Sampler(_) => Some(element),
        _ => None,
    }
}

fn predeclared(family: Type, stage: Stage) -> Option<Precision> {
    match (family, stage) {
        (Type::FLOAT, Stage::Fragment) => None,
        (Type::INT, Stage::Fragment) => Some(Precision::Medium),
        (Type::Sampler(sampler), _) => {
            [TextureTarget::D2, TextureTarget::Cube].map(Sampler::plain).contains(&sampler).then_some(Precision::Low)
        }
        _ => Some(Precision::High),
    }
}

impl Checker<'_> {
    /// `precision mediump ty;`.
    pub fn default_precision(&mut self, precision: Precision, ty: Type, at: Location) -> Checked {
        if family(ty) != Some(ty) {
            return self.report.fail(at, "a default precision is for `float`, `int` or a sampler");
        }
        self.scopes.set_precision(ty, precision);
        Ok(())
    }

    /// The precision of what is declared with the type `ty`, and perhaps with one `given`.
    pub fn declared_precision(&mut self, given: Option<Precision>, ty: Type, at: Location) -> Option<Precision> {
        let Some(family) = family(self.array_element(ty)) else {
            if given.is_some() {
                self.report.tolerate(at, format_args!("{} cannot have a precision", self.type_name(ty)));
            }
            return None;
        };
        if !self.dialect.is_es() {
            return None;
        }
        given.or_else(|| self.scopes.precision(family)).or(predeclared(family, self.shader.stage)).or_else(|| {
            let name = self.shader.types.name(family);
            self.report
                .tolerate(at, format_args!("`{name}` has no default precision: add `precision mediump {name};`"));
            self.scopes.set_precision(family, Precision::High);
            Some(Precision::High)
        })
    }

    /// GLSL ES 1.00 makes `gl_FragCoord` medium, which could not count the pixels of a large window.
    pub(super) fn builtin_precision(&self, builtin: Builtin) -> Option<Precision> {
        match builtin {
            _ if !self.dialect.is_es() => None,
            Builtin::FrontFacing => None,
            Builtin::PointCoord | Builtin::FragColor | Builtin::FragData => Some(Precision::Medium),
            _ => Some(Precision::High),
        }
    }

    /// The precision of a new expression's value, and notes whether its operation is relaxed. `kind` is not folded.
    pub(super) fn infer_precision(
        &mut self,
        expr: Handle<Expr>,
        kind: ExprKind,
        operands: &[Operand],
    ) -> Option<Precision> {
        let ty = self.shader.exprs[expr].ty;
        let highest = operands.iter().filter_map(|operand| operand.precision).max();
        let own = match kind {
            ExprKind::Math(Math::Unpack(Packing::Half, _), _) => return Some(Precision::Medium),
            ExprKind::Math(Math::Reinterpret(_) | Math::Pack(_) | Math::Unpack(..), _)
            | ExprKind::Sample(Sample { level: Level::Size, .. }) => return Some(Precision::High),
            ExprKind::Index { .. } | ExprKind::Sample(_) | ExprKind::Assign { .. } => operands[0].precision,
            ExprKind::Sequence(..) => operands[1].precision,
            ExprKind::Member { member, .. } if let Type::Struct(structure) = operands[0].ty => {
                self.shader.types[structure].members[member as usize].precision
            }
            _ => highest,
        };
        // Vertices keep all their bits, so that positions stay invariant and the CPU computes the same ones.
        if self.shader.stage == Stage::Fragment && highest.is_some_and(|highest| highest < Precision::High) {
            self.shader.relaxed.insert(expr);
        }
        own.filter(|_| family(self.array_element(ty)).is_some())
    }
}
