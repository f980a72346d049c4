//! Array and structure types.

use super::scope::Entity;
use super::{Checker, Contains, Declarator, Identifier, Operand};
use crate::diagnostics::Location;
use crate::front::glsl::limit;
use crate::front::glsl::report::Checked;
use crate::ir::{ArrayType, Type};

impl Checker<'_> {
    /// `element[size]`, or `element[]`.
    pub fn array_of(&mut self, element: Type, size: Option<Operand>, at: Location) -> Checked<Type> {
        match element {
            Type::Array(_) => return self.report.fail(at, "an array cannot hold arrays"),
            Type::Void => return self.report.fail(at, "an array cannot hold `void`"),
            _ => {}
        }
        let Some(size) = size else { return Ok(self.shader.types.array(element, None)) };
        let size = self.count(size, "the size of an array")?;
        if size.contains.contains(Contains::COMMA) && !self.dialect.is_es() {
            self.report.tolerate(size.at, "the size of an array cannot use the comma operator");
        }
        match self.constant_expression(size).map(|constant| self.shader.words[constant][0].cast_signed()) {
            Some(length @ 1..) => Ok(self.shader.types.array(element, Some(length.cast_unsigned()))),
            Some(length) => {
                self.report.fail(size.at, format_args!("the size of an array must be positive, not {length}"))
            }
            None => self.report.fail(size.at, "the size of an array must be a constant expression"),
        }
    }

    pub(super) fn sized_array(&mut self, element: Type, length: u32, at: Location) -> Checked<Type> {
        self.check_array_size(element, length, at)?;
        Ok(self.shader.types.array(element, Some(length)))
    }

    pub(super) fn check_array_size(&mut self, element: Type, length: u32, at: Location) -> Checked {
        let components = self.shader.types.components(element).saturating_mul(length);
        self.report.within(limit::COMPONENTS, components as usize, at)
    }

    /// The element type, if `ty` is an array without a size.
    pub(super) fn unsized_element(&self, ty: Type) -> Option<Type> {
        self.shader.types.element(ty).and_then(|(element, length)| length.is_none().then_some(element))
    }

    pub(super) fn require_sized(&mut self, ty: Type, at: Location) -> Checked {
        let Type::Array(array) = ty else { return Ok(()) };
        match self.shader.types[array] {
            ArrayType { length: None, .. } => self.report.fail(at, "this array must be declared with a size"),
            ArrayType { element, .. } => self.require_sized(element, at),
        }
    }

    /// `struct name { members }`.
    pub fn structure(&mut self, name: Option<Identifier>, members: &[Declarator], at: Location) -> Checked<Type> {
        let ty = self.aggregate(name.map_or("", |name| self.text(name)), members, at)?;
        name.map_or(Ok(()), |name| self.bind(name, Entity::Struct(ty))).map(|()| ty)
    }

    /// The type of a structure or of a block.
    pub(super) fn aggregate(&mut self, name: &str, members: &[Declarator], at: Location) -> Checked<Type> {
        if members.is_empty() {
            return self.report.fail(at, "a structure needs at least one member");
        }
        self.report.within(limit::MEMBERS, members.len(), at)?;
        for (index, &Declarator { identifier, ty, .. }) in members.iter().enumerate() {
            self.require_value_type(ty, identifier.at)?;
            self.require_sized(ty, identifier.at)?;
            if members[..index].iter().any(|earlier| earlier.identifier.name == identifier.name) {
                let text = self.text(identifier);
                return self.report.fail(identifier.at, format_args!("the structure already has a member `{text}`"));
            }
        }
        let (names, types) = (self.names, &mut self.shader.types);
        let ty = types.structure(name, members.iter().map(|member| (&names[member.identifier.name], member.ty)));
        types.set_precisions(ty, members.iter().map(|member| member.precision));
        self.report.within(limit::STRUCT_NESTING, types.nesting(ty) as usize, at)?;
        Ok(ty)
    }

    /// Checks the type of something that holds a value. A structure that nothing has may be of any size, since headers
    /// that are shared with C declare such.
    pub(super) fn limit_size(&mut self, ty: Type, at: Location) -> Checked {
        self.check_array_size(ty, 1, at)
    }

    pub(super) fn require_value_type(&mut self, ty: Type, at: Location) -> Checked {
        if ty == Type::Void { self.report.fail(at, "only a function's result can be `void`") } else { Ok(()) }
    }
}
