//! Numbers the active uniform blocks, and lists what they hold.

use std::sync::Arc;

use super::{StageUnits, uniforms};
use crate::diagnostics::Diagnostics;
use crate::interface::limits::{STAGE_UNIFORM_BLOCKS, UNIFORM_BLOCK_BYTES};
use crate::interface::{BlockMember, PerStage, Uniform, UniformBlock};
use crate::ir::std140::{BlockLayout, BlockPacking, Field, ROW};
use crate::ir::{Storage, Word};

const WORD: u32 = size_of::<Word>() as u32;

/// The active blocks, with each declaration's layout and the range of blocks that it makes.
#[derive(Default)]
pub struct Blocks {
    blocks: Vec<UniformBlock>,
    declarations: Vec<(Arc<BlockLayout>, std::ops::Range<usize>)>,
}

impl Blocks {
    /// Makes the stages agree on each block, and tells them its index.
    pub fn number(stages: &mut PerStage<Option<StageUnits>>, strict: bool, log: &mut Diagnostics) -> Self {
        let (mut active, mut counts) = (Self::default(), PerStage::<usize>::default());
        for (symbol, indices) in uniforms::merge(stages, Storage::Block, strict, log) {
            let layout = symbol.global.block.clone().expect("a block has a layout");
            if layout.packing == BlockPacking::Packed && !symbol.used {
                continue;
            }
            let (name, size, array_len, first) =
                (&layout.name, WORD * layout.size, symbol.elements().1, active.blocks.len());
            if size as usize > UNIFORM_BLOCK_BYTES {
                log.error(
                    symbol.global.location,
                    format!("`{name}` has {size} bytes, and the limit is {UNIFORM_BLOCK_BYTES}"),
                );
            }
            let count = array_len.unwrap_or(1);
            let read_by = PerStage::from_fn(|stage| {
                let Some((units, index)) = stages[stage].as_mut().zip(indices[stage]) else { return false };
                units.homes[index] = first as u32;
                units.symbols.globals[index].used
            });
            read_by.into_iter().for_each(|(stage, is_read)| counts[stage] += usize::from(is_read) * count as usize);
            if count as usize > STAGE_UNIFORM_BLOCKS {
                log.error(symbol.global.location, format!("`{name}` is over {STAGE_UNIFORM_BLOCKS} uniform blocks"));
                continue;
            }
            active.blocks.extend((0..count).map(|element| UniformBlock {
                name: array_len.map_or(name.to_string(), |_| format!("{name}[{element}]")),
                size,
                binding: symbol.explicit.binding.map_or(0, |binding| binding + element),
                uniforms: 0..0,
                read_by,
            }));
            active.declarations.push((layout, first..active.blocks.len()));
        }
        for (stage, count) in counts.into_iter().filter(|&(_, count)| count > STAGE_UNIFORM_BLOCKS) {
            log.error(
                None,
                format!("the {stage} shader uses {count} uniform blocks, and the limit is {STAGE_UNIFORM_BLOCKS}"),
            );
        }
        active
    }

    /// Adds the blocks' members to the active `uniforms`.
    pub fn describe(mut self, uniforms: &mut Vec<Uniform>) -> Vec<UniformBlock> {
        for (layout, range) in self.declarations {
            let first = uniforms.len() as u32;
            uniforms.extend(layout.fields.iter().map(|field| member(field, range.start as u32)));
            self.blocks[range].iter_mut().for_each(|block| block.uniforms = first..uniforms.len() as u32);
        }
        self.blocks
    }
}

fn member(field: &Field, block: u32) -> Uniform {
    let member = BlockMember {
        block,
        offset: WORD * field.offset,
        array_stride: field.array_len.map_or(0, |_| WORD * field.stride()),
        matrix_stride: if field.shape.is_matrix() { WORD * ROW } else { 0 },
        is_row_major: field.is_row_major,
    };
    Uniform {
        name: field.name.clone(),
        ty: field.shape.into(),
        array_len: field.array_len,
        location: None,
        member: Some(member),
    }
}
