//! Where the members of a uniform block lie in its buffer. Every block has the layout `std140`, whatever it asks for.
//!
//! Sizes and offsets count words of four bytes.

use super::{Shape, Type, Types};

/// The words in a `vec4`, to which arrays, matrices and structures are aligned.
pub const ROW: u32 = 4;

/// All that two declarations of a uniform block must agree on, besides their types.
#[derive(Debug, PartialEq, Eq)]
pub struct BlockLayout {
    pub name: Box<str>,
    /// In the order of the flattened block.
    pub fields: Vec<Field>,
    pub size: u32,
    pub packing: BlockPacking,
}

/// The layout that a block asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockPacking {
    Shared,
    /// The block is active only if it is used.
    Packed,
    Std140,
}

/// A scalar, vector or matrix in a block, or an array of those.
#[derive(Debug, PartialEq, Eq)]
pub struct Field {
    /// As `glGetUniformIndices` knows it.
    pub name: String,
    pub shape: Shape,
    pub array_len: Option<u32>,
    pub offset: u32,
    /// Only a matrix can be.
    pub is_row_major: bool,
}

impl Field {
    /// From one element to the next.
    pub fn stride(&self) -> u32 {
        ROW * u32::from(if self.is_row_major { self.shape.rows } else { self.shape.columns })
    }

    /// The offset of each scalar, with matrices by column.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        let (rows, [across, down]) = (u32::from(self.shape.rows), if self.is_row_major { [1, ROW] } else { [ROW, 1] });
        (0..self.array_len.unwrap_or(1)).flat_map(move |element| {
            let start = self.offset + element * self.stride();
            (0..self.shape.components() as u32).map(move |i| start + i / rows * across + i % rows * down)
        })
    }
}

/// Places a member after `end`, moves that past it, and hands each of its fields to `add`.
pub fn place<E>(
    types: &Types,
    (name, ty): (String, Type),
    is_row_major: bool,
    end: &mut u32,
    add: &mut impl FnMut(Field) -> Result<(), E>,
) -> Result<(), E> {
    let (element, array_len) =
        if let Type::Array(array) = ty { (types[array].element, types[array].length) } else { (ty, None) };
    match element {
        Type::Basic(shape) => {
            let is_padded = array_len.is_some() || shape.is_matrix();
            let offset = end.next_multiple_of(if is_padded { ROW } else { shape.rows.next_power_of_two().into() });
            let field = Field { name, shape, array_len, offset, is_row_major: is_row_major && shape.is_matrix() };
            *end = offset + if is_padded { field.stride() * array_len.unwrap_or(1) } else { shape.rows.into() };
            add(field)
        }
        Type::Struct(structure) => (0..array_len.unwrap_or(1)).try_for_each(|index| {
            let subscript = array_len.map(|_| format!("[{index}]")).unwrap_or_default();
            *end = end.next_multiple_of(ROW);
            for member in &types[structure].members {
                place(types, (format!("{name}{subscript}.{}", member.name), member.ty), is_row_major, end, add)?;
            }
            *end = end.next_multiple_of(ROW);
            Ok(())
        }),
        _ => unreachable!("{element:?} cannot be in a block"),
    }
}
