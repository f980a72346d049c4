//! Writes flat code as a naga module, has naga turn that into SPIR-V, and finishes the result.
//!
//! Only this folder knows naga, and what must be done to get round its limits. It calls `flat`.

mod blocks;
mod body;
mod finish;
mod function;
mod operations;
mod ports;
mod resources;
mod textures;

use std::ops::Range;

use function::FunctionWriter;
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaders::layout::{BLOCKS, RECORD_BYTES, pushed_indices};

use crate::flat::Code;
use crate::interface::{BlockKind, Route, Slot};
use crate::ir::{self, Stage};

/// Where a stage finds what it reads.
#[derive(Debug)]
pub struct StageLayout {
    pub stage: Stage,
    /// For each table, its block and its offset there.
    pub places: Vec<(BlockKind, u32)>,
    pub block_sizes: [u32; BLOCKS],
    /// The set of slots that are vertex inputs, or the `vec4`s of a vertex in the record buffer.
    pub inputs: u32,
    /// Which of the variant's textures each of the code's samplers is.
    pub textures: Vec<u8>,
    pub routes: [Route; BLOCKS],
    /// A bit for each block whose index is an input.
    pub per_vertex_blocks: u8,
    /// The `vec4`s of a uniform buffer in which such a block may lie.
    pub window: u32,
}

impl StageLayout {
    /// The `vec4`s of push constants that the stage reads: its pushed blocks, or else its indices.
    fn pushed_range(&self) -> Range<u32> {
        let pushed = self.routes.iter().filter_map(|route| match *route {
            Route::Pushed { start, len } => Some(u32::from(start)..u32::from(start + len)),
            _ => None,
        });
        let indices = pushed_indices(self.stage);
        pushed.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(indices..indices + 1)
    }

    /// A slot's place among the inputs.
    fn rank(&self, slot: Slot) -> u32 {
        (self.inputs & (slot.bit() - 1)).count_ones()
    }
}

/// The SPIR-V of one stage.
pub fn write(code: &Code, layout: &StageLayout) -> Vec<u32> {
    // naga recurses into blocks with large frames.
    let (words, variables) = ir::with_stack(4 * (code.depth + 4), || {
        let (module, variables) = body::write(code, layout);
        (compile(&module), variables)
    });
    let push_offset = RECORD_BYTES * layout.pushed_range().start;
    finish::finish(
        &words,
        &finish::Interface { stage: layout.stage, geometry: code.traits.geometry, variables, push_offset },
    )
}

fn compile(module: &naga::Module) -> Vec<u32> {
    // This only works out types. naga's checks are WebGPU's, and refuse some of what Vulkan allows.
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module);
    let unchecked = BoundsCheckPolicy::Unchecked;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        // Every index has been clamped already.
        bounds_check_policies: BoundsCheckPolicies {
            index: unchecked,
            buffer: unchecked,
            image_load: unchecked,
            binding_array: unchecked,
        },
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..spv::Options::default()
    };
    spv::write_vec(module, &info.expect("flat code is well typed"), &options, None).expect("naga can write flat code")
}
