//! What linking tells an application about a program: its uniforms and attributes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BlockKind, PerStage, Primitive, TextureTarget};

/// The kind of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    /// A 32-bit float.
    Float,
    /// A signed 32-bit integer.
    Int,
    /// An unsigned 32-bit integer.
    Uint,
    /// 0 or 1.
    Bool,
}

impl Scalar {
    /// Whether it is a signed or an unsigned integer.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }
}

/// The type of one element of a uniform or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementType {
    /// A scalar, a vector or a matrix. Each column takes one entry of uniform storage, or one attribute index.
    Numeric {
        /// What it is made of.
        scalar: Scalar,
        /// 1 for scalars and vectors.
        columns: u8,
        /// 1 for scalars.
        rows: u8,
    },
    /// A sampler. It takes one entry of uniform storage, whose first word is the texture unit.
    Sampler {
        /// The kind of texture.
        target: TextureTarget,
        /// Whether it compares depth.
        shadow: bool,
        /// What its texels are read as.
        scalar: Scalar,
    },
}

impl ElementType {
    /// The number of storage entries or attribute indices that one element takes.
    pub const fn columns(self) -> u32 {
        match self {
            Self::Numeric { columns, .. } => columns as u32,
            Self::Sampler { .. } => 1,
        }
    }
}

/// An active uniform. Structures, and arrays of them, appear as their members.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uniform {
    /// The full name, such as `lights[2].color`. An array's name has no final `[0]`.
    pub name: String,
    /// The type of each element.
    pub ty: ElementType,
    /// The number of elements, if it is an array.
    pub array_len: Option<u32>,
    /// The location of the first element, which the others follow. Built-in state has none, nor has a block's member.
    pub location: Option<u32>,
    /// Present if it is in a uniform block.
    pub member: Option<BlockMember>,
}

/// Where a uniform lies in its block. Distances are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockMember {
    /// The block's index, or that of the first in an array of blocks.
    pub block: u32,
    /// From the start of the block.
    pub offset: u32,
    /// Between elements, or 0 if it is not an array.
    pub array_stride: u32,
    /// Between columns or rows, or 0 if it is not a matrix.
    pub matrix_stride: u32,
    /// Whether it is a matrix that lies row after row.
    pub is_row_major: bool,
}

/// An active uniform block. Each element of an array of blocks is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UniformBlock {
    /// The name, with the subscript of an element.
    pub name: String,
    /// In bytes.
    pub size: u32,
    /// The binding point that it has after the link.
    pub binding: u32,
    /// The indices of its members among the active uniforms.
    pub uniforms: std::ops::Range<u32>,
    /// Whether each stage uses it.
    pub read_by: PerStage<bool>,
}

/// What a uniform location refers to: everything that `glUniform` needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UniformLocation {
    /// The element's type.
    pub ty: ElementType,
    /// The element's first entry in uniform storage. The array's later elements follow it.
    pub offset: u32,
    /// The number of elements from this one to the end of its array.
    pub remaining: u32,
    /// Whether it is in an array.
    pub in_array: bool,
    /// The block that shaders read it from.
    pub block: BlockKind,
    /// Whether each stage may read it.
    pub read_by: PerStage<bool>,
}

/// An active attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// The name in the shader.
    pub name: String,
    /// The type of each element.
    pub ty: ElementType,
    /// The number of elements, if it is an array.
    pub array_len: Option<u32>,
    /// The generic index of the first column. Built-in attributes have none.
    pub location: Option<u32>,
}

impl Attribute {
    /// The number of generic indices that it takes.
    pub fn indices(&self) -> u32 {
        self.ty.columns() * self.array_len.unwrap_or(1)
    }
}

/// Where a fragment shader's colour goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ColorPlace {
    /// The draw buffer.
    pub location: u32,
    /// 1 for the second source of blending, and otherwise 0.
    pub index: u32,
}

/// An output that a fragment shader declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColorOutput {
    /// The name in the shader.
    pub name: String,
    /// The type of each element.
    pub ty: ElementType,
    /// The number of elements, if it is an array.
    pub array_len: Option<u32>,
    /// The place of the first element, which the others follow.
    pub place: ColorPlace,
}

/// What an application chooses before it links. A `layout` in a shader overrides it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bindings {
    /// The generic index of each attribute, from `glBindAttribLocation`.
    pub attributes: BTreeMap<String, u32>,
    /// From `glBindFragDataLocationIndexed`.
    pub colors: BTreeMap<String, ColorPlace>,
    /// The outputs that transform feedback captures, in order.
    pub captured: Vec<String>,
    /// Whether each of those has a buffer to itself.
    pub captures_separately: bool,
    /// From `glProgramParameteriARB`, for shaders that use ARB_geometry_shader4.
    #[serde(default)]
    pub geometry: GeometryLayout,
}

/// What transform feedback takes from a program.
#[derive(Clone, Debug, Default)]
pub struct CaptureLayout {
    /// One for each name in [`Bindings::captured`].
    pub varyings: Vec<CapturedVarying>,
    /// For each buffer, the 32-bit words of one vertex.
    pub strides: Vec<u32>,
}

/// An output that transform feedback captures.
#[derive(Clone, Debug)]
pub struct CapturedVarying {
    /// As the application wrote it.
    pub name: String,
    /// The type of each element.
    pub ty: ElementType,
    /// One, unless it is a whole array.
    pub elements: u32,
}

/// What a geometry shader declares with `layout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GeometryLayout {
    /// What it runs for.
    pub input: Primitive,
    /// What its strips are made of.
    pub output: Primitive,
    /// The most vertices that one run emits.
    pub max_vertices: u32,
}

impl Default for GeometryLayout {
    fn default() -> Self {
        Self { input: Primitive::Triangle, output: Primitive::Triangle, max_vertices: 0 }
    }
}
