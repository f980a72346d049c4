//! The bindings and parameters of assembly programs.

use std::ffi::CString;
use std::sync::Arc;

use translator::{PerStage, Stage, StageCode, ati};

use super::{Enables, Switch};
use crate::error::{Error, Result};
use crate::objects::{AssemblyProgram, AtiShader, SharedVectors};

/// The state of `GL_VERTEX_PROGRAM_ARB` or `GL_FRAGMENT_PROGRAM_ARB`.
pub struct AssemblyTarget {
    pub bound: Arc<AssemblyProgram>,
    /// The generation of `bound` when it was bound.
    pub generation: u32,
    /// Program 0.
    pub default: Arc<AssemblyProgram>,
    /// The environment parameters, and then the constants of ATI_fragment_shader.
    pub environment: SharedVectors,
}

impl AssemblyTarget {
    fn new(stage: Stage) -> Self {
        let default = AssemblyProgram::new(0, stage);
        let environment = SharedVectors::new(&[[0; 4]; ati::FIRST_CONSTANT + ati::CONSTANTS]);
        Self { bound: default.clone(), generation: 0, default, environment }
    }
}

pub struct AssemblyState {
    pub targets: PerStage<AssemblyTarget>,
    /// `GL_PROGRAM_ERROR_POSITION_ARB`.
    pub error_position: i32,
    /// `GL_PROGRAM_ERROR_STRING_ARB`.
    pub error_string: CString,
    pub ati: AtiState,
}

/// The state of ATI_fragment_shader.
#[derive(Default)]
pub struct AtiState {
    /// `None` for shader 0.
    pub named: Option<Arc<AtiShader>>,
    default: AtiShader,
    /// Present between `glBeginFragmentShaderATI` and `glEndFragmentShaderATI`.
    pub definition: Option<ati::Definition>,
}

impl AtiState {
    pub fn bound(&self) -> &AtiShader {
        self.named.as_deref().unwrap_or(&self.default)
    }
}

impl Default for AssemblyState {
    fn default() -> Self {
        let targets = PerStage::from_fn(AssemblyTarget::new);
        Self { targets, error_position: -1, error_string: CString::default(), ati: AtiState::default() }
    }
}

impl AssemblyState {
    pub fn any_enabled(enables: &Enables) -> bool {
        let switches = [Switch::VertexProgram, Switch::FragmentProgram, Switch::AtiFragmentShader];
        switches.into_iter().any(|switch| enables.mask(switch) != 0)
    }

    /// The code that runs in a stage which GLSL leaves free; `None` is fixed function.
    pub fn code(&self, stage: Stage, enables: &Enables) -> Result<Option<Arc<StageCode>>> {
        let switch = match stage {
            Stage::Vertex => Switch::VertexProgram,
            Stage::Geometry => return Ok(None),
            Stage::Fragment => Switch::FragmentProgram,
        };
        if enables.mask(switch) != 0 {
            let code = self.targets[stage].bound.code();
            return code.map(Some).ok_or(Error::invalid_operation("an enabled assembly program has not been loaded"));
        }
        // What an undefined ATI shader draws is undefined, but no error.
        let uses_ati = stage == Stage::Fragment && enables.mask(Switch::AtiFragmentShader) != 0;
        Ok(uses_ati.then(|| self.ati.bound().code.lock().clone()).flatten())
    }
}
