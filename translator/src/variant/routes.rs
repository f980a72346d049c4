//! Chooses how each block of records reaches its shader.
//!
//! A GPU keeps push constants and uniform buffers in registers or a cache of their own, but reads a storage buffer
//! through its memory system, for each vertex. Push constants are also the cheapest to change, so the blocks that
//! change most get them first.

use crate::flat::{Code, Node};
use crate::interface::{BlockKind, Key, Route};
use crate::plan::Plan;

/// Those that may be pushed, in the order of how often they change.
const PUSHABLE: [BlockKind; 3] = [BlockKind::Transform, BlockKind::Uniforms, BlockKind::State];

/// How a stage's code reads one of its blocks.
#[derive(Clone, Copy, Default)]
struct Reading {
    size: u32,
    is_read: bool,
    /// Vulkan lets no index that differs between invocations into push constants.
    is_indexed: bool,
}

/// The routes of the vertex and of the fragment stage. Either all that are read are [`Route::Indexed`], or none is.
pub fn choose(stages: [(&Code, &Plan); 2], key: &Key) -> [[Route; 4]; 2] {
    let [mut vertex, fragment] = stages.map(|(code, plan)| readings(code, plan));
    let (room, window) = (u32::from(key.record_limits.pushed), u32::from(key.record_limits.bound));
    if vertex.iter().chain(&fragment).any(|block| block.is_read && block.size > window) {
        return [vertex, fragment]
            .map(|blocks| blocks.map(|it| if it.is_read { Route::Indexed } else { Route::Unread }));
    }
    (0..4).for_each(|block| vertex[block].is_indexed |= key.per_vertex_blocks() >> block & 1 == 1);
    // The fragment stage goes first, so that its code is the same beside any vertex stage.
    let mut next = 0;
    let fragment = place(fragment, &mut next, room / 4);
    [place(vertex, &mut next, room), fragment]
}

fn readings(code: &Code, plan: &Plan) -> [Reading; 4] {
    let mut blocks = plan.blocks.each_ref().map(|block| Reading { size: block.size, ..Reading::default() });
    for node in &code.nodes {
        if let Node::Read { table, index, .. } = *node {
            let block = &mut blocks[plan.places[table as usize].0 as usize];
            (block.is_read, block.is_indexed) = (true, block.is_indexed || index.is_some());
        }
    }
    blocks
}

/// Pushes those of `blocks` that fit between `next` and `end`, and binds the rest.
fn place(blocks: [Reading; 4], next: &mut u32, end: u32) -> [Route; 4] {
    let mut routes = blocks.map(|block| if block.is_read { Route::Bound } else { Route::Unread });
    for kind in PUSHABLE {
        let block = blocks[kind as usize];
        if block.is_read && !block.is_indexed && *next + block.size <= end {
            routes[kind as usize] = Route::Pushed { start: *next as u8 };
            *next += block.size;
        }
    }
    routes
}
