//! The inputs of ARB_geometry_shader4: `gl_PositionIn` and its like, and the only arrays of arrays that source can declare.

use super::scope::{Entity, Home, Variable};
use super::{Checker, Declarator, Identifier, Operand, Qualifier, Qualifiers};
use crate::diagnostics::Location;
use crate::front::glsl::library::variables;
use crate::front::glsl::report::Checked;
use crate::ir::{Builtin, Global, Storage, Type};

impl Checker<'_> {
    /// Whether what is declared with these qualifiers may have two sizes, the first being the number of vertices.
    pub fn takes_two_sizes(&self, qualifiers: Qualifiers) -> bool {
        self.linked_vertices.is_some() && qualifiers.words.contains(Qualifier::IN)
    }

    /// An array with an `element`, which may be an array, for each vertex.
    pub fn array_by_vertex(&mut self, element: Type, size: Option<Operand>, at: Location) -> Checked<Type> {
        let floats = self.array_of(Type::FLOAT, size, at)?;
        let length = self.shader.types.element(floats).and_then(|(_, length)| length);
        self.require_value_type(element, at).map(|()| self.shader.types.array(element, length))
    }

    /// What the extension means by a name that has not been declared.
    pub(super) fn instantiate_vertex_array(&mut self, identifier: Identifier) -> Option<Entity> {
        let (vertices, text) = (self.linked_vertices?, self.text(identifier));
        if text == "gl_VerticesIn" {
            return Some(Entity::Constant {
                value: self.shader.words.push([vertices]),
                ty: Type::INT,
                precision: None,
            });
        }
        let builtin = variables::vertex_array(text)?;
        let mut element = variables::type_of(builtin, &mut self.shader.types);
        // Drivers let any index into `gl_TexCoordIn[i]` through.
        if let (Some(inner), false) = (self.unsized_element(element), self.options.strict) {
            element = self.shader.types.array(inner, builtin.most_elements());
        }
        let ty = self.shader.types.array(element, None);
        self.add_builtin_array(builtin, identifier, ty).ok()
    }

    /// Takes a declaration such as `varying in vec4 gl_TexCoordIn[][2]`, and tells whether this was one.
    pub(super) fn redeclare_vertex_array(&mut self, Declarator { identifier, ty, .. }: Declarator) -> Checked<bool> {
        let (text, at, element) = (self.text(identifier), identifier.at, self.array_element(ty));
        let Some(builtin) = variables::vertex_array(text).filter(|_| self.linked_vertices.is_some()) else {
            return self.require_sized(element, at).map(|()| false);
        };
        if element == ty || !self.can_be_builtin(builtin, element) {
            return self.report.fail(at, format_args!("`{text}` cannot be {}", self.type_name(ty)));
        }
        if self.is_declared(identifier.name) {
            return self.report.fail(at, format_args!("`{text}` has already been declared or used"));
        }
        let entity = self.add_builtin_array(builtin, identifier, ty)?;
        self.scopes.bind_globally(identifier.name, entity);
        Ok(true)
    }

    fn add_builtin_array(&mut self, builtin: Builtin, identifier: Identifier, ty: Type) -> Checked<Entity> {
        let (text, at) = (self.text(identifier), identifier.at);
        self.require(variables::needs(builtin, text), format_args!("`{text}`"), at);
        let global = Global { builtin: Some(builtin), ..Global::new(text, ty, Storage::PerVertex, at) };
        let global = self.shader.globals.push(global);
        self.add_vertex_array(global, at)?;
        Ok(Entity::Variable(Variable { home: Home::Global(global), read_only: false }))
    }
}
