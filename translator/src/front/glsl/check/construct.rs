//! Constructors.

use smallvec::SmallVec;

use super::{Checker, Operand};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::ir::{ExprKind, Scalar, Shape, Type};

type Arguments = SmallVec<[Operand; 4]>;

impl Checker<'_> {
    /// `ty(arguments)`.
    pub fn construct(&mut self, ty: Type, arguments: &[Operand], at: Location) -> Checked<Operand> {
        if ty == Type::Void || self.shader.types.has_sampler(ty) {
            return self.report.fail(at, format_args!("{} has no constructor", self.type_name(ty)));
        }
        self.limit_size(ty, at)?;
        if arguments.is_empty() {
            return self.report.fail(at, "a constructor needs at least one argument");
        }
        let (ty, parts): (Type, Vec<Type>) = match ty {
            Type::Basic(shape) => return self.construct_basic(shape, arguments, at),
            Type::Struct(structure) => {
                (ty, self.shader.types[structure].members.iter().map(|member| member.ty).collect())
            }
            Type::Array(array) => {
                self.require(Needs::V120, "an array constructor", at);
                let array = self.shader.types[array];
                let length = array.length.unwrap_or(arguments.len() as u32);
                (self.sized_array(array.element, length, at)?, vec![array.element; length as usize])
            }
            Type::Void | Type::Sampler(_) => (ty, Vec::new()),
        };
        if parts.len() != arguments.len() {
            let (ty, wanted, given) = (self.type_name(ty), parts.len(), arguments.len());
            return self.report.fail(at, format_args!("constructing {ty} takes {wanted} arguments, not {given}"));
        }
        let coerce = |(&argument, part)| self.coerce(argument, part, "this argument of the constructor");
        let arguments: Arguments = arguments.iter().zip(parts).map(coerce).collect::<Checked<_>>()?;
        self.node_of(ExprKind::Construct, ty, &arguments, at)
    }

    fn construct_basic(&mut self, shape: Shape, arguments: &[Operand], at: Location) -> Checked<Operand> {
        let mut supplied = 0;
        for argument in arguments {
            let Type::Basic(given) = argument.ty else {
                let given = self.type_name(argument.ty);
                return self.report.fail(argument.at, format_args!("`{shape}` cannot be constructed from {given}"));
            };
            if supplied >= shape.components() {
                return self.report.fail(argument.at, format_args!("`{shape}` is complete without this argument"));
            }
            if shape.is_matrix() && given.is_matrix() {
                return self.resize_matrix(shape, arguments, at);
            }
            supplied += given.components();
        }
        if supplied < shape.components() && supplied > 1 {
            let wanted = shape.components();
            return self.report.fail(at, format_args!("`{shape}` needs {wanted} components, but is given {supplied}"));
        }
        let has_matrix = arguments.iter().any(|argument| argument.ty.shape().is_some_and(Shape::is_matrix));
        if let ([only], false) = (arguments, shape.is_matrix() || has_matrix)
            && let Type::Basic(from) = only.ty
        {
            return Ok(Operand { at, ..self.reshape(*only, from, shape)? });
        }
        // A matrix cannot be converted whole, so its components are gathered as floats first.
        let gathered = if has_matrix { shape.with_scalar(Scalar::Float) } else { shape };
        let convert = |&argument| self.convert_scalars(argument, gathered.scalar);
        let arguments: Arguments = arguments.iter().map(convert).collect::<Checked<_>>()?;
        let value = self.node_of(ExprKind::Construct, Type::Basic(gathered), &arguments, at)?;
        self.convert_scalars(value, shape.scalar)
    }

    fn resize_matrix(&mut self, shape: Shape, arguments: &[Operand], at: Location) -> Checked<Operand> {
        if arguments.len() > 1 {
            return self.report.fail(at, "a matrix constructed from a matrix takes no other argument");
        }
        self.require(Needs::V120_OR_ES, "constructing a matrix from a matrix", at);
        self.node_of(ExprKind::Construct, Type::Basic(shape), arguments, at)
    }

    /// `{ items }`. Unlike a constructor's arguments, each item is one whole part.
    pub fn construct_from_braces(&mut self, ty: Type, items: &[Operand], at: Location) -> Checked<Operand> {
        let Type::Basic(shape) = ty else { return self.construct(ty, items, at) };
        let parts = self.shader.types.element(ty).filter(|&(_, count)| count == Some(items.len() as u32));
        let Some((part, _)) = parts else {
            self.report.tolerate(at, format_args!("`{shape}` does not have {} parts", items.len()));
            return self.construct(ty, items, at);
        };
        let items: Arguments =
            items.iter().map(|&item| self.coerce(item, part, "this item")).collect::<Checked<_>>()?;
        self.construct(ty, &items, at)
    }

    /// The type of item `index` of a C-style initialiser in braces for a `ty`.
    pub fn part_type(&self, ty: Type, index: usize) -> Option<Type> {
        match ty {
            Type::Struct(structure) => self.shader.types[structure].members.get(index).map(|member| member.ty),
            _ => self.shader.types.element(ty).map(|(element, _)| element),
        }
    }
}
