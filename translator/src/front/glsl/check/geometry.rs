//! What only geometry shaders have: their layout, the arrays that it sizes, and emitting.

use super::{Checker, Identifier, LayoutWord, Operand, Qualifier, Qualifiers};
use crate::diagnostics::Location;
use crate::front::glsl::report::Checked;
use crate::interface::Primitive;
use crate::interface::limits::GEOMETRY_VERTICES;
use crate::ir::{ExprKind, Global, Handle, Stage, Type};

const INPUTS: [(LayoutWord, Primitive); 5] = [
    (LayoutWord::POINTS, Primitive::Point),
    (LayoutWord::LINES, Primitive::Line),
    (LayoutWord::LINES_ADJACENCY, Primitive::LineWithAdjacency),
    (LayoutWord::TRIANGLES, Primitive::Triangle),
    (LayoutWord::TRIANGLES_ADJACENCY, Primitive::TriangleWithAdjacency),
];

const OUTPUTS: [(LayoutWord, Primitive); 3] = [
    (LayoutWord::POINTS, Primitive::Point),
    (LayoutWord::LINE_STRIP, Primitive::Line),
    (LayoutWord::TRIANGLE_STRIP, Primitive::Triangle),
];

/// Takes what is `given`, and tells whether it agrees with what was `known`.
fn agrees<T: Copy + PartialEq>(known: &mut Option<T>, given: Option<T>) -> bool {
    given.is_none_or(|given| known.replace(given).is_none_or(|earlier| earlier == given))
}

impl Checker<'_> {
    /// `layout(...) in;` or `layout(...) out;`.
    pub(super) fn geometry_layout(&mut self, Qualifiers { words, layout, .. }: Qualifiers, at: Location) -> Checked {
        self.require_stage(Stage::Geometry, "a layout for all inputs or outputs", at)?;
        let is_input = words == Qualifier::IN;
        let (primitives, others) =
            if is_input { (&INPUTS[..], LayoutWord::empty()) } else { (&OUTPUTS[..], LayoutWord::MAX_VERTICES) };
        self.allow_layout(layout, primitives.iter().map(|row| row.0).chain([others]).collect(), at)?;
        let mut named = primitives.iter().filter(|row| layout.words.contains(row.0)).map(|row| row.1);
        let primitive = named.next();
        if named.next().is_some() || (is_input && layout.repeats) {
            return self.report.fail(at, "a layout can name only one type of primitive");
        }
        if layout.max_vertices.is_some_and(|count| count as usize > GEOMETRY_VERTICES) {
            return self.report.fail(at, format_args!("`max_vertices` cannot be more than {GEOMETRY_VERTICES}"));
        }
        let known = &mut self.shader.geometry;
        let is_same_primitive = agrees(if is_input { &mut known.input } else { &mut known.output }, primitive);
        if !(is_same_primitive && agrees(&mut known.max_vertices, layout.max_vertices)) {
            return self.report.fail(at, "this layout contradicts an earlier one");
        }
        self.vertex_arrays.clone().into_iter().try_for_each(|array| self.fit_to_primitive(array, at))
    }

    /// Notes an input with an element for each vertex.
    pub(super) fn add_vertex_array(&mut self, array: Handle<Global>, at: Location) -> Checked {
        let length = |array| self.declared_length(array);
        if let (Some(own), Some(earlier)) = (length(array), self.vertex_arrays.iter().find_map(|&it| length(it)))
            && own != earlier
        {
            return self.report.fail(at, format_args!("this input has {own} vertices, but the others have {earlier}"));
        }
        self.vertex_arrays.push(array);
        self.fit_to_primitive(array, at)
    }

    fn declared_length(&self, array: Handle<Global>) -> Option<u32> {
        self.shader.types.element(self.shader.globals[array].ty)?.1
    }

    fn fit_to_primitive(&mut self, array: Handle<Global>, at: Location) -> Checked {
        let Some(vertices) = self.shader.geometry.input.map(Primitive::vertices).or(self.linked_vertices) else {
            return Ok(());
        };
        let Global { ty, used_length, .. } = self.shader.globals[array];
        if let Some(length) = self.declared_length(array).or(Some(used_length).filter(|&used| used > vertices))
            && length != vertices
        {
            return self
                .report
                .fail(at, format_args!("an input has {length} vertices, but the primitive has {vertices}"));
        }
        self.shader.globals[array].ty = self.sized_array(self.array_element(ty), vertices, at)?;
        Ok(())
    }

    /// `EmitVertex()` or `EndPrimitive()`.
    pub(super) fn emit(&mut self, kind: ExprKind, callee: Identifier) -> Checked<Operand> {
        self.require_stage(Stage::Geometry, format_args!("`{}`", self.text(callee)), callee.at)?;
        self.node(kind, Type::Void, &[], callee.at)
    }
}
