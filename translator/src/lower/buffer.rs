//! Reading a uniform block.
//!
//! A block's contents are copied into records, so a read asks for no more rows than it can reach: one, or with an index
//! that is not known, those of the array.

use super::Lowerer;
use super::place::Place;
use crate::flat::{Node, Table, Term};
use crate::interface::Value;
use crate::ir::scalar::{Alu, Op};
use crate::ir::std140::{BlockLayout, ROW};
use crate::ir::{Scalar, expand, integers};

/// Where each scalar of a block, or of an array of blocks, is found.
#[derive(Debug)]
pub struct BufferMap {
    /// The program's index for the block, or for the first of them.
    first: u32,
    /// The word and the type of each scalar of one block.
    scalars: Vec<(u32, Scalar)>,
    /// What each row is read as: floats if it holds nothing else, and otherwise bits.
    rows: Vec<Scalar>,
}

impl BufferMap {
    pub fn new(layout: &BlockLayout, first: u32) -> Self {
        let scalars = layout.fields.iter().flat_map(|field| field.words().map(|word| (word, field.shape.scalar)));
        let (scalars, mut rows) = (Vec::from_iter(scalars), vec![Scalar::Float; (layout.size / ROW) as usize]);
        for &(word, _) in scalars.iter().filter(|&&(_, scalar)| scalar != Scalar::Float) {
            rows[(word / ROW) as usize] = Scalar::Uint;
        }
        Self { first, scalars, rows }
    }

    fn word(&self, offset: u32) -> u32 {
        self.scalars[offset as usize % self.scalars.len()].0
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn read_buffer(&mut self, place: &Place, map: &BufferMap, offset: u32) -> Term {
        let (block, within) = (map.first + offset / map.scalars.len() as u32, offset as usize % map.scalars.len());
        let (word, scalar) = map.scalars[within];
        let (mut rows, mut index, mut lane) = (word / ROW..word / ROW + 1, None, None);
        for subscript in &place.subscripts {
            // The columns of a row-major matrix lie side by side in each row.
            let step @ 1.. = (map.word(offset + subscript.stride) - word) / ROW else {
                lane = Some(subscript.index);
                continue;
            };
            let origin = map.word(subscript.origin) / ROW;
            rows = rows.start.min(origin)..rows.end.max(origin + step * subscript.count);
            let distance = self.builder.apply(Op::IntMultiply, &[subscript.index, Term::int(step)]);
            index = Some(self.builder.apply(Op::IntAdd, &[index.unwrap_or(Term::int(0)), distance]));
        }
        let range = Value::Buffer { block, start: rows.start, len: rows.len() as u32 };
        let (table, stored) = (self.builder.table(Table::from_iter([range])), map.rows[(word / ROW) as usize]);
        let row: [Term; 4] =
            self.builder.components(Node::Read { table, row: word / ROW - rows.start, index, scalar: stored });
        let term = lane.map_or(row[(word % ROW) as usize], |lane| self.builder.pick(stored, &row, lane));
        match (stored, scalar) {
            (Scalar::Uint, Scalar::Float) => integers::reinterpret(self.builder, stored, scalar, term),
            _ => expand::convert(self.builder, stored, scalar, term),
        }
    }
}
