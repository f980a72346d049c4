//! Places the tables that a stage reads in the blocks of its record.

use crate::flat::{Code, Table, block_kind};
use crate::interface::{BlockKind, Blocks};

/// A stage's blocks, and where its code finds each table.
#[derive(Debug)]
pub struct Placement {
    pub blocks: Blocks,
    /// For each table, its block and its offset there in `vec4`s.
    pub places: Vec<(BlockKind, u32)>,
}

impl Placement {
    pub fn new(code: &Code) -> Self {
        let mut places: Vec<_> = code.tables.iter().map(|table| (block_kind(table.values()), 0)).collect();
        let mut blocks = Blocks::default();
        let mut contents: [Table; 4] = Default::default();
        // In order, neighbouring ranges join, and variants that read the same values get the same blocks.
        let mut order: Vec<_> = code.tables.iter().zip(&mut places).collect();
        order.sort_unstable_by_key(|&(table, _)| table);
        for (table, (kind, offset)) in order {
            *offset = blocks[*kind as usize].size;
            blocks[*kind as usize].size += table.size();
            table.values().iter().for_each(|&value| contents[*kind as usize].push(value));
        }
        blocks.iter_mut().zip(contents).for_each(|(block, values)| block.values = values.values().to_vec());
        Self { blocks, places }
    }
}
