//! What a unit declares about the values that pass between stages.

use super::{Builtin, Expr, ExprKind, Global, Handle, Shader, Type};
use crate::interface::Primitive;
use crate::interface::limits::{CLIP_PLANES, TEXTURE_COORDS};

/// The name of the built-in block of a vertex's outputs.
pub const PER_VERTEX: &str = "gl_PerVertex";

/// What the names of an input block's globals start with, since an output block may have the same name.
pub const INPUT_PREFIX: &str = "in ";

/// An interpolation qualifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    #[default]
    Smooth,
    Flat,
    NoPerspective,
}

/// An `in` or `out` block.
///
/// Each member is a varying of its own, named `Block.member`, so `blocks[i].member` is element `i` of that. Only the
/// checker and the linker know of the block as a whole.
#[derive(Clone, Debug)]
pub struct VaryingBlock {
    /// A variable that no code reads. Its type is a structure with the block's name and members, or an array of those,
    /// and its name is `Block.`, which all units agree on.
    pub whole: Handle<Global>,
    pub members: Vec<Handle<Global>>,
    pub has_instance: bool,
}

/// The source of a geometry shader for ARB_geometry_shader4.
///
/// Only the link gives such a shader its input primitive, and with it the constant `gl_VerticesIn`, which may size arrays.
/// So the first compile merely shows that some primitive suits, and the link compiles it again.
#[derive(Clone, Debug)]
pub struct PendingSource {
    pub strings: Vec<Vec<u8>>,
    pub unit: u32,
}

/// The part of a geometry shader's layout that one unit gives.
#[derive(Clone, Copy, Debug, Default)]
pub struct PartialLayout {
    pub input: Option<Primitive>,
    pub output: Option<Primitive>,
    pub max_vertices: Option<u32>,
}

impl Shader {
    /// The global at the root of `name` or of `name[index]`, and the index.
    pub(crate) fn subscripted_global(&self, expr: Handle<Expr>) -> Option<(Handle<Global>, Option<Handle<Expr>>)> {
        let kind = |expr| self.exprs[expr].kind;
        match kind(expr) {
            ExprKind::Global(global) => Some((global, None)),
            ExprKind::Index { base, index } if let ExprKind::Global(global) = kind(base) => Some((global, Some(index))),
            _ => None,
        }
    }

    /// The elements of an array in an array of blocks, and their number if that is known.
    pub(crate) fn inner_array(&self, member: &Global) -> Option<(Type, Option<u32>)> {
        let Type::Array(outer) = member.ty else { return None };
        let Type::Array(inner) = self.types[outer].element else { return None };
        Some((self.types[inner].element, self.types[inner].length))
    }

    /// Gives such an array a length, in its declaration and wherever it is used.
    pub(crate) fn size_inner_array(&mut self, member: Handle<Global>, length: u32) {
        let global = &self.globals[member];
        let (Some((element, _)), Some((_, outer))) = (self.inner_array(global), self.types.element(global.ty)) else {
            return;
        };
        let inner = self.types.array(element, Some(length));
        let whole = self.types.array(inner, outer);
        self.globals[member].ty = whole;
        let uses = self.exprs.iter().filter(|_| self.globals[member].used);
        let uses =
            uses.filter_map(|(expr, _)| Some((expr, self.subscripted_global(expr).filter(|it| it.0 == member)?.1)));
        for (expr, index) in Vec::from_iter(uses) {
            self.exprs[expr].ty = if index.is_some() { inner } else { whole };
        }
    }
}

impl Builtin {
    /// The limit on the length of an array that has no size until a shader gives it one.
    pub fn most_elements(self) -> Option<u32> {
        match self {
            Self::TexCoord => Some(TEXTURE_COORDS as u32),
            Self::ClipDistance => Some(CLIP_PLANES as u32),
            _ => None,
        }
    }

    /// Whether it is a member of [`PER_VERTEX`].
    pub fn is_per_vertex(self) -> bool {
        use Builtin::*;
        matches!(self, Position | PointSize | ClipDistance | ClipVertex)
            || matches!(self, FaceColor(_) | FaceSecondaryColor(_) | TexCoord | FogFragCoord)
    }

    /// 0 for a primary colour between stages, and 1 for a secondary one.
    pub fn color_index(self) -> Option<usize> {
        match self {
            Self::FaceColor(_) | Self::VaryingColor => Some(0),
            Self::FaceSecondaryColor(_) | Self::VaryingSecondaryColor => Some(1),
            _ => None,
        }
    }
}
