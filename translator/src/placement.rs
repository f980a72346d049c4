//! Places the tables that one half of a pipeline reads in its blocks.

use crate::flat::{Table, block_kind};
use crate::interface::{BlockKind, Blocks};

/// A half's blocks, and where its code finds each table.
#[derive(Debug)]
pub struct Placement {
    pub blocks: Blocks,
    /// In order, each with its block and its offset there in `vec4`s.
    tables: Vec<(Table, (BlockKind, u32))>,
}

impl Placement {
    pub fn new<'a>(tables: impl Iterator<Item = &'a Table>) -> Self {
        // In order, neighbouring ranges join, and variants that read the same values get the same blocks.
        let mut order: Vec<_> = tables.collect();
        order.sort_unstable();
        order.dedup();
        let (mut blocks, mut contents) = (Blocks::default(), <[Table; 4]>::default());
        let place = |table: &Table| {
            let kind = block_kind(table.values());
            let offset = blocks[kind as usize].size;
            blocks[kind as usize].size += table.size();
            table.values().iter().for_each(|&value| contents[kind as usize].push(value));
            (table.clone(), (kind, offset))
        };
        let tables = order.into_iter().map(place).collect();
        blocks.iter_mut().zip(contents).for_each(|(block, values)| block.values = values.values().to_vec());
        Self { blocks, tables }
    }

    /// The block and the offset of each of these tables, which have been placed.
    pub fn places(&self, tables: &[Table]) -> Vec<(BlockKind, u32)> {
        tables.iter().map(|table| self.tables[self.tables.partition_point(|(known, _)| known < table)].1).collect()
    }
}
