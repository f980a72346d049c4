//! The assembly languages: ARB_vertex_program and ARB_fragment_program with NVIDIA's options, and ATI_fragment_shader.
//!
//! | Module | Job |
//! |---|---|
//! | `scan` | Reads the text |
//! | `program`, `binding`, `instruction`, `operand` | The grammar |
//! | `mnemonic` | Which instructions and suffixes each dialect has |
//! | `opcode`, `nvidia` | What each instruction computes |
//! | `flow`, `routines` | Read NVIDIA's branches, loops and calls, and give them the structure that IR needs |
//! | `build`, `output` | Write IR |
//! | `indirections` | Counts what the limits need |
//! | `ati` | Checks and builds instructions that are given one by one, with no text |

pub mod ati;
mod binding;
mod build;
mod flow;
mod indirections;
mod instruction;
mod mnemonic;
mod nvidia;
mod opcode;
mod operand;
mod output;
mod program;
mod routines;
mod scan;

use crate::diagnostics::Diagnostics;
use crate::ir::{Shader, Stage};

/// What an assembly program uses, or may use, as `glGetProgramivARB` counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// All instructions.
    pub instructions: usize,
    /// A fragment program's instructions other than texture instructions.
    pub alu_instructions: usize,
    /// Lookups and `KIL`.
    pub texture_instructions: usize,
    /// The length of the chain of lookups that depend on earlier results.
    pub texture_indirections: usize,
    /// `TEMP` variables.
    pub temporaries: usize,
    /// Distinct constants, pieces of state and parameters.
    pub parameters: usize,
    /// Distinct attributes.
    pub attributes: usize,
    /// `ADDRESS` variables.
    pub address_registers: usize,
}

impl Resources {
    /// `GL_MAX_PROGRAM_ENV_PARAMETERS_ARB`.
    pub const ENV_PARAMETERS: usize = 256;
    /// `GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB`.
    pub const LOCAL_PARAMETERS: usize = 1024;
    /// `GL_MAX_PROGRAM_MATRICES_ARB`.
    pub const MATRICES: usize = 8;

    /// `GL_MAX_PROGRAM_EXEC_INSTRUCTIONS_NV`. A loop that has run more than this ends the program.
    pub const EXECUTED_INSTRUCTIONS: usize = 65536;
    /// `GL_MAX_PROGRAM_CALL_DEPTH_NV`.
    pub const CALL_DEPTH: usize = 4;
    /// `GL_MAX_PROGRAM_IF_DEPTH_NV`.
    pub const IF_DEPTH: usize = 48;
    /// `GL_MAX_PROGRAM_LOOP_DEPTH_NV`.
    pub const LOOP_DEPTH: usize = 4;
    /// `GL_MAX_PROGRAM_LOOP_COUNT_NV`.
    pub const LOOP_COUNT: usize = 255;

    /// The most that a program of `stage` may use.
    pub const fn limits(stage: Stage) -> Self {
        const INSTRUCTIONS: usize = 16384;
        let is_vertex = matches!(stage, Stage::Vertex);
        let fragment_instructions = if is_vertex { 0 } else { INSTRUCTIONS };
        Self {
            instructions: INSTRUCTIONS,
            alu_instructions: fragment_instructions,
            texture_instructions: fragment_instructions,
            texture_indirections: fragment_instructions,
            temporaries: 1024,
            parameters: 2048,
            attributes: if is_vertex { 16 } else { 13 },
            address_registers: if is_vertex { 4 } else { 0 },
        }
    }
}

/// The outcome of [`assemble`].
#[derive(Clone, Debug)]
pub struct Assembled {
    /// `None` if there was an error.
    pub shader: Option<Shader>,
    /// What the program uses.
    pub resources: Resources,
    /// Any warnings, and then the first error. Its location's offset is `GL_PROGRAM_ERROR_POSITION_ARB`.
    pub diagnostics: Diagnostics,
}

/// Compiles the text of a `!!ARBvp1.0` or `!!ARBfp1.0` program.
///
/// Unless `strict`, the mistakes that old drivers let through are warnings.
pub fn assemble(stage: Stage, source: &[u8], strict: bool) -> Assembled {
    let builder = build::Builder::new(stage);
    let mut parser = program::Parser::new(scan::Scanner::new(source, strict), &builder);
    let parsed = parser.program();
    let (resources, diagnostics) = (parser.used, parser.scan.diagnostics);
    Assembled { shader: parsed.ok().map(|()| builder.finish()), resources, diagnostics }
}
