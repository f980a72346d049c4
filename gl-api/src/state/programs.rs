//! Which programs are in use.

use std::sync::Arc;

use translator::{GeometryLayout, Stage, Vec4Bits};

use super::{AssemblyState, Enables};
use crate::error::{Result, ensure};
use crate::objects::{Executable, ProgramUsage, Stages};
use crate::settings;

#[derive(Default)]
pub struct Programs {
    pub glsl: Option<ProgramInUse>,
    pub assembly: AssemblyState,
}

/// The GLSL program of `glUseProgram`.
pub struct ProgramInUse {
    name: u32,
    /// What it last linked to.
    pub executable: Arc<Executable>,
    _usage: ProgramUsage,
}

impl ProgramInUse {
    pub fn new(name: u32, executable: Arc<Executable>, usage: ProgramUsage) -> Self {
        Self { name, executable, _usage: usage }
    }
}

impl Programs {
    /// `GL_CURRENT_PROGRAM`.
    pub fn name_in_use(&self) -> u32 {
        self.glsl.as_ref().map_or(0, |program| program.name)
    }

    #[inline]
    pub fn executable(&self) -> Option<&Arc<Executable>> {
        self.glsl.as_ref().map(|program| &program.executable)
    }

    #[inline]
    pub fn geometry(&self) -> Option<GeometryLayout> {
        self.executable()?.geometry
    }

    /// See [`Executable::sees_primitives`].
    #[inline]
    pub fn see_primitives(&self) -> bool {
        self.executable().is_some_and(|it| it.sees_primitives)
    }

    /// Whether any stage may be other than fixed function.
    pub fn any_in_use(&self, enables: &Enables) -> bool {
        self.glsl.is_some() || AssemblyState::any_enabled(enables)
    }

    /// The stages that drawing uses.
    /// Fails where GL forbids drawing with them. Called when `PROGRAM` is dirty.
    pub fn stages(&self, enables: &Enables) -> Result<Stages> {
        let executable = self.executable();
        // Programs often leave unneeded samplers on unit 0, which the drivers of their day allowed.
        let is_refused = settings::get().strict && executable.and_then(|it| it.contested_unit()).is_some();
        ensure!(!is_refused, InvalidOperation, "samplers of two types read one texture unit");
        let mut stages = executable.map(|it| it.program.stages.clone()).unwrap_or_default();
        for stage in Stage::ALL {
            if stages[stage].is_none() {
                stages[stage] = self.assembly.code(stage, enables)?;
            }
        }
        let is_refused = settings::get().strict && executable.is_none() && disagree_on_a_unit(&stages);
        ensure!(!is_refused, InvalidOperation, "the vertex and the fragment program read two targets of one unit");
        Ok(stages)
    }

    /// Fills `out` with the record value `Uniforms { start, .. }`.
    pub fn read_uniforms(&self, start: usize, out: &mut [Vec4Bits]) {
        if let Some(executable) = self.executable() {
            executable.uniforms.read(start, out);
        }
    }

    /// The binding point that a uniform block of the program in use reads.
    #[inline]
    pub fn block_binding(&self, block: usize) -> usize {
        self.executable().map_or(0, |executable| executable.block_binding(block))
    }

    /// Fills `out` with the record value `Env { start, .. }`.
    pub fn read_environment(&self, stage: Stage, start: usize, out: &mut [Vec4Bits]) {
        self.assembly.targets[stage].environment.read(start, out);
    }

    /// Fills `out` with the record value `Local { start, .. }`.
    pub fn read_locals(&self, stage: Stage, start: usize, out: &mut [Vec4Bits]) {
        self.assembly.targets[stage].bound.read_locals(start, out);
    }
}

/// NV_vertex_program3 forbids this.
fn disagree_on_a_unit(stages: &Stages) -> bool {
    let samplers =
        |stage: Stage| stages[stage].iter().filter(|it| !it.follows_fixed_units()).flat_map(|it| it.samplers());
    samplers(Stage::Vertex)
        .any(|one| samplers(Stage::Fragment).any(|it| it.unit == one.unit && it.target != one.target))
}
