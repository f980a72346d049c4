//! Chooses how each block of records reaches its shader.
//!
//! A GPU keeps push constants and uniform buffers in registers or a cache of their own, but reads a storage buffer
//! through its memory system, for each vertex. Push constants are also the cheapest to change, so the blocks that
//! change most get them first.

use shaders::layout::BLOCKS;

use crate::flat::{Code, Node, block_kind};
use crate::interface::{Block, BlockKind, Half, Key, PerHalf, PerStage, Route};
use crate::placement::Placement;

/// Those that may be pushed, in the order of how often they change.
const PUSHABLE: [BlockKind; 3] = [BlockKind::Transform, BlockKind::Uniforms, BlockKind::State];

/// How a half's code reads one of its blocks.
#[derive(Clone, Copy, Default)]
struct Reading {
    size: u32,
    is_read: bool,
    /// Vulkan lets no index that differs between invocations into push constants.
    is_indexed: bool,
}

/// Either all the blocks that are read are [`Route::Indexed`], or none is.
pub fn choose(codes: &PerStage<Code>, placements: &PerHalf<Placement>, key: &Key) -> PerHalf<[Route; BLOCKS]> {
    let unread = |block: &Block| Reading { size: block.size, ..Reading::default() };
    let mut halves = placements.each_ref().map(|placement| placement.blocks.each_ref().map(unread));
    codes.iter().for_each(|(stage, code)| note_readings(code, &mut halves[stage.half()]));
    let (room, window) = (u32::from(key.record_limits.pushed), u32::from(key.record_limits.bound));
    if halves.as_flattened().iter().any(|block| block.is_read && block.size > window) {
        return halves.map(|blocks| blocks.map(|it| if it.is_read { Route::Indexed } else { Route::Unread }));
    }
    for (block, reading) in halves[Half::BeforeRasterization].iter_mut().enumerate() {
        reading.is_indexed |= key.per_vertex_blocks() >> block & 1 == 1;
    }
    // The fragment stage goes first, so that its code is the same after any other stages.
    let (mut routes, mut next) = (PerHalf::default(), 0);
    for (half, &blocks) in halves.iter().rev() {
        routes[half] = place(blocks, &mut next, if half == Half::BeforeRasterization { room } else { room / 4 });
    }
    routes
}

fn note_readings(code: &Code, blocks: &mut [Reading; BLOCKS]) {
    let kinds = Vec::from_iter(code.tables.iter().map(|table| block_kind(table.values())));
    for node in &code.nodes {
        if let Node::Read { table, index, .. } = *node {
            let block = &mut blocks[kinds[table as usize] as usize];
            (block.is_read, block.is_indexed) = (true, block.is_indexed || index.is_some());
        }
    }
}

/// Pushes those of `blocks` that fit between `next` and `end`, and binds the rest.
fn place(blocks: [Reading; BLOCKS], next: &mut u32, end: u32) -> [Route; BLOCKS] {
    let mut routes = blocks.map(|block| if block.is_read { Route::Bound } else { Route::Unread });
    for kind in PUSHABLE {
        let block = blocks[kind as usize];
        if block.is_read && !block.is_indexed && *next + block.size <= end {
            routes[kind as usize] = Route::Pushed { start: *next as u8, len: block.size as u8 };
            *next += block.size;
        }
    }
    routes
}
