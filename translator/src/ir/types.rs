//! Types. Only arrays and structures need a table; the rest are plain values that mean the same in every unit.

use std::fmt;
use std::ops::Index;

use rustc_hash::FxHashMap;

use super::{Arena, Handle, Scalar, TextureTarget};
use crate::interface::ElementType;

/// A scalar (1 by 1), a vector (one column) or a matrix of floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

impl From<Shape> for ElementType {
    fn from(Shape { scalar, columns, rows }: Shape) -> Self {
        Self::Numeric { scalar, columns, rows }
    }
}

impl Shape {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::Int, 1);
    pub const UINT: Self = Self::vector(Scalar::Uint, 1);
    pub const FLOAT: Self = Self::vec(1);

    /// A vector, or a scalar if `rows` is 1.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self { scalar, columns: 1, rows }
    }

    /// A vector of floats, or a float if `rows` is 1.
    pub const fn vec(rows: u8) -> Self {
        Self::vector(Scalar::Float, rows)
    }

    pub const fn matrix(columns: u8, rows: u8) -> Self {
        Self { scalar: Scalar::Float, columns, rows }
    }

    pub const fn with_scalar(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub const fn is_vector(self) -> bool {
        self.columns == 1 && self.rows > 1
    }

    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    pub const fn components(self) -> usize {
        self.columns as usize * self.rows as usize
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = match self.scalar {
            Scalar::Bool => ("bool", "b"),
            Scalar::Int => ("int", "i"),
            Scalar::Uint => ("uint", "u"),
            Scalar::Float => ("float", ""),
        };
        match (self.columns, self.rows) {
            (1, 1) => f.write_str(name),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "mat{rows}"),
            (columns, rows) => write!(f, "mat{columns}x{rows}"),
        }
    }
}

/// A precision qualifier. Only GLSL ES has any in effect, and only for numbers and samplers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Low,
    Medium,
    High,
}

/// A sampler type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub dimension: TextureTarget,
    pub shadow: bool,
    pub scalar: Scalar,
}

impl Sampler {
    /// Each kind of texture, as the names of types and functions spell it.
    pub const DIMENSIONS: [(TextureTarget, &str); 10] = [
        (TextureTarget::D1, "1D"),
        (TextureTarget::D2, "2D"),
        (TextureTarget::D3, "3D"),
        (TextureTarget::Cube, "Cube"),
        (TextureTarget::Rectangle, "2DRect"),
        (TextureTarget::D1Array, "1DArray"),
        (TextureTarget::D2Array, "2DArray"),
        (TextureTarget::Buffer, "Buffer"),
        (TextureTarget::Multisample, "2DMS"),
        (TextureTarget::MultisampleArray, "2DMSArray"),
    ];

    /// One that gives floats and does not compare.
    pub const fn plain(dimension: TextureTarget) -> Self {
        Self { dimension, shadow: false, scalar: Scalar::Float }
    }

    /// Which component of a lookup's coordinate holds the depth to compare with.
    pub const fn reference_component(self) -> u8 {
        if matches!(self.dimension, TextureTarget::D2Array | TextureTarget::Cube) { 3 } else { 2 }
    }

    /// How many components `textureSize` gives.
    pub fn sizes(self) -> u8 {
        if self.dimension == TextureTarget::Cube { 2 } else { self.dimension.coordinates() }
    }
}

impl fmt::Display for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.scalar {
            Scalar::Int => "i",
            Scalar::Uint => "u",
            _ => "",
        };
        let (_, dimension) = Self::DIMENSIONS[self.dimension as usize];
        write!(f, "{prefix}sampler{dimension}{}", if self.shadow { "Shadow" } else { "" })
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Numeric { scalar, columns, rows } => Shape { scalar, columns, rows }.fmt(f),
            Self::Sampler { target, shadow, scalar } => Sampler { dimension: target, shadow, scalar }.fmt(f),
        }
    }
}

/// Any type. Within one unit, equal types compare equal; across units use [`Types::matches`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Basic(Shape),
    Sampler(Sampler),
    Array(Handle<ArrayType>),
    Struct(Handle<StructType>),
}

impl Type {
    pub const BOOL: Self = Self::Basic(Shape::BOOL);
    pub const INT: Self = Self::Basic(Shape::INT);
    pub const UINT: Self = Self::Basic(Shape::UINT);
    pub const FLOAT: Self = Self::Basic(Shape::FLOAT);

    /// A vector of floats, or a float if `rows` is 1.
    pub const fn vec(rows: u8) -> Self {
        Self::Basic(Shape::vec(rows))
    }

    pub const fn shape(self) -> Option<Shape> {
        match self {
            Self::Basic(shape) => Some(shape),
            _ => None,
        }
    }
}

/// An array. Only a geometry shader's input, or the member of an array of blocks, has elements that are arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    pub element: Type,
    /// `None` for a global that the linker sizes from [`super::Global::used_length`]. Those are only ever indexed.
    pub length: Option<u32>,
}

/// A structure, with at least one member.
#[derive(Clone, Debug)]
pub struct StructType {
    /// Empty if it has none.
    pub name: Box<str>,
    pub members: Vec<Member>,
    summary: Summary,
}

/// A member of a structure.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Box<str>,
    pub ty: Type,
    pub precision: Option<Precision>,
    /// Where it starts in the flattened structure, in components.
    pub offset: u32,
}

/// Facts about a whole type, kept so that asking never walks nested structures.
#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    components: u32,
    nesting: u32,
    has_sampler: bool,
    has_array: bool,
}

/// The arrays and structures of one unit.
#[derive(Clone, Debug, Default)]
pub struct Types {
    arrays: Arena<ArrayType>,
    interned: FxHashMap<ArrayType, Handle<ArrayType>>,
    structs: Arena<StructType>,
    named: FxHashMap<Box<str>, Type>,
}

impl Types {
    /// The array type with this element and length.
    pub fn array(&mut self, element: Type, length: Option<u32>) -> Type {
        let array = ArrayType { element, length };
        Type::Array(*self.interned.entry(array).or_insert_with(|| self.arrays.push(array)))
    }

    /// A new structure type, distinct from every other.
    pub fn structure<'a>(&mut self, name: &str, members: impl IntoIterator<Item = (&'a str, Type)>) -> Type {
        let mut summary = Summary::default();
        let lay_out = |(name, ty): (&str, Type)| {
            let (inner, offset) = (self.summary(ty), summary.components);
            summary.components = offset.saturating_add(inner.components);
            summary.nesting = summary.nesting.max(inner.nesting + 1);
            summary.has_sampler |= inner.has_sampler;
            summary.has_array |= inner.has_array;
            Member { name: name.into(), ty, precision: None, offset }
        };
        let members = members.into_iter().map(lay_out).collect();
        let ty = Type::Struct(self.structs.push(StructType { name: name.into(), members, summary }));
        self.named.entry(name.into()).or_insert(ty);
        ty
    }

    /// Gives each member of a structure its precision.
    pub fn set_precisions(&mut self, ty: Type, precisions: impl Iterator<Item = Option<Precision>>) {
        let Type::Struct(structure) = ty else { return };
        self.structs[structure].members.iter_mut().zip(precisions).for_each(|(it, precision)| it.precision = precision);
    }

    /// Those of the members of all the structures in `ty`, in order.
    pub fn precisions(&self, ty: Type) -> Vec<Option<Precision>> {
        let of_member = |member: &Member| [member.precision].into_iter().chain(self.precisions(member.ty));
        match ty {
            Type::Array(array) => self.precisions(self[array].element),
            Type::Struct(structure) => self[structure].members.iter().flat_map(of_member).collect(),
            _ => Vec::new(),
        }
    }

    /// The first structure with this name.
    pub fn structure_named(&self, name: &str) -> Option<Type> {
        self.named.get(name).copied()
    }

    fn summary(&self, ty: Type) -> Summary {
        match ty {
            Type::Void => Summary::default(),
            Type::Basic(shape) => Summary { components: shape.components() as u32, ..Summary::default() },
            Type::Sampler(_) => Summary { components: 1, has_sampler: true, ..Summary::default() },
            Type::Struct(handle) => self[handle].summary,
            Type::Array(handle) => {
                let element = self.summary(self[handle].element);
                let components = element.components.saturating_mul(self[handle].length.unwrap_or(0));
                Summary { components, has_array: true, ..element }
            }
        }
    }

    /// How many words a flattened value takes. A sampler counts as one, and an unsized array as none.
    pub fn components(&self, ty: Type) -> u32 {
        self.summary(ty).components
    }

    /// Visits each scalar, vector, matrix and sampler of `ty` in order.
    pub fn for_each_leaf(&self, ty: Type, visit: &mut impl FnMut(Type)) {
        match ty {
            Type::Void => {}
            Type::Basic(_) | Type::Sampler(_) => visit(ty),
            Type::Struct(handle) => self[handle].members.iter().for_each(|member| self.for_each_leaf(member.ty, visit)),
            Type::Array(handle) => {
                (0..self[handle].length.unwrap_or(0)).for_each(|_| self.for_each_leaf(self[handle].element, visit));
            }
        }
    }

    /// The type of each word of a flattened value. A sampler is an integer that names it.
    pub fn scalars(&self, ty: Type) -> Vec<Scalar> {
        let mut scalars = Vec::with_capacity(self.components(ty) as usize);
        self.for_each_leaf(ty, &mut |leaf| match leaf {
            Type::Basic(shape) => scalars.extend(std::iter::repeat_n(shape.scalar, shape.components())),
            _ => scalars.push(Scalar::Int),
        });
        scalars
    }

    /// How deeply structures nest in `ty`.
    pub fn nesting(&self, ty: Type) -> u32 {
        self.summary(ty).nesting
    }

    pub fn has_sampler(&self, ty: Type) -> bool {
        self.summary(ty).has_sampler
    }

    pub fn has_array(&self, ty: Type) -> bool {
        self.summary(ty).has_array
    }

    /// What indexing `ty` yields, and how many of them it holds if that is known.
    pub fn element(&self, ty: Type) -> Option<(Type, Option<u32>)> {
        match ty {
            Type::Array(handle) => Some((self[handle].element, self[handle].length)),
            Type::Basic(shape) if shape.is_matrix() => Some((Type::vec(shape.rows), Some(shape.columns.into()))),
            Type::Basic(shape) if shape.is_vector() => {
                Some((Type::Basic(Shape::vector(shape.scalar, 1)), Some(shape.rows.into())))
            }
            _ => None,
        }
    }

    /// Whether `ty` is the same type as `other_ty` of another unit: structures match by name and members.
    pub fn matches(&self, ty: Type, other: &Types, other_ty: Type) -> bool {
        match (ty, other_ty) {
            (Type::Array(a), Type::Array(b)) => {
                self[a].length == other[b].length && self.matches(self[a].element, other, other[b].element)
            }
            (Type::Struct(a), Type::Struct(b)) => {
                let (a, b) = (&self[a], &other[b]);
                let same = |(a, b): (&Member, &Member)| match (a.ty, b.ty) {
                    _ if a.name != b.name => false,
                    // Only a block's members lack a size, and each is compared by itself once it has one.
                    (Type::Array(a), Type::Array(b)) if self[a].length.is_none() || other[b].length.is_none() => {
                        self.matches(self[a].element, other, other[b].element)
                    }
                    _ => self.matches(a.ty, other, b.ty),
                };
                a.name == b.name && a.members.len() == b.members.len() && a.members.iter().zip(&b.members).all(same)
            }
            _ => ty == other_ty,
        }
    }

    /// `ty` as GLSL spells it.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Basic(shape) => shape.to_string(),
            Type::Sampler(sampler) => sampler.to_string(),
            Type::Struct(handle) if self[handle].name.is_empty() => "struct".into(),
            Type::Struct(handle) => self[handle].name.to_string(),
            Type::Array(handle) => {
                let length = self[handle].length.map(|length| length.to_string());
                format!("{}[{}]", self.name(self[handle].element), length.unwrap_or_default())
            }
        }
    }
}

impl Index<Handle<ArrayType>> for Types {
    type Output = ArrayType;
    fn index(&self, handle: Handle<ArrayType>) -> &ArrayType {
        &self.arrays[handle]
    }
}

impl Index<Handle<StructType>> for Types {
    type Output = StructType;
    fn index(&self, handle: Handle<StructType>) -> &StructType {
        &self.structs[handle]
    }
}
