//! Editors of the values that programs read. Setting one takes no lock, and dirties nothing unless it changes.

use translator::{BlockKind, ElementType, Stage, UniformLocation};

use super::{Dirty, State};
use crate::error::{Error, Result};
use crate::objects::{Executable, SharedVectors};
use crate::settings;

#[inline]
pub fn locate_uniform(executable: &Executable, location: i32) -> Result<UniformLocation> {
    let found = executable.program.locations.get(location as usize).copied();
    found.ok_or(Error::invalid_operation("the program has no uniform at that location"))
}

/// A uniform of the program in use, from some element on.
pub struct UniformEditor<'a> {
    pub uniform: UniformLocation,
    executable: &'a Executable,
    dirty: &'a mut Dirty,
}

impl UniformEditor<'_> {
    /// Each of `elements` is given by its columns.
    #[inline(always)]
    pub fn store<T, const COLUMNS: usize, const ROWS: usize>(
        self,
        elements: impl Iterator<Item = [[T; ROWS]; COLUMNS]>,
        convert: impl Fn(T) -> u32,
    ) {
        let (Self { uniform, executable, dirty }, mut changed) = (self, false);
        for (i, element) in elements.enumerate() {
            let columns = element.map(|column| column.map(&convert));
            changed |= executable.uniforms.set(uniform.offset as usize + i * COLUMNS, columns);
        }
        if changed {
            *dirty |= match (uniform.ty, uniform.block) {
                // Strict drawing checks the program's samplers for conflicts.
                (ElementType::Sampler { .. }, _) if settings::get().strict => Dirty::TEXTURES | Dirty::PROGRAM,
                (ElementType::Sampler { .. }, _) => Dirty::TEXTURES,
                (_, BlockKind::Arrays) => Dirty::UNIFORM_ARRAYS,
                _ if uniform.read_by[Stage::Fragment] => Dirty::UNIFORMS | Dirty::FRAGMENT_UNIFORMS,
                _ => Dirty::UNIFORMS,
            };
        }
    }
}

/// One of the two kinds of parameters of assembly programs.
#[derive(Clone, Copy, PartialEq)]
pub enum Bank {
    Environment,
    Local,
}

impl State {
    /// `None` for location -1, which is ignored.
    #[inline]
    pub fn uniform_mut(&mut self, location: i32) -> Result<Option<UniformEditor<'_>>> {
        let executable = self.programs.executable().ok_or(Error::invalid_operation("no program is in use"))?;
        let uniform = (location != -1).then(|| locate_uniform(executable, location)).transpose()?;
        Ok(uniform.map(|uniform| UniformEditor { uniform, executable, dirty: &mut self.dirty }))
    }

    #[inline]
    pub fn parameters(&self, stage: Stage, bank: Bank) -> &SharedVectors {
        let target = &self.programs.assembly.targets[stage];
        if bank == Bank::Local { target.bound.locals() } else { &target.environment }
    }

    #[inline]
    pub fn set_parameters(&mut self, stage: Stage, bank: Bank, first: usize, values: &[[f32; 4]]) {
        let (storage, mut changed) = (self.parameters(stage, bank), false);
        for (index, value) in (first..).zip(values) {
            changed |= storage.set(index, [value.map(f32::to_bits)]);
        }
        if changed {
            if bank == Bank::Local {
                self.programs.assembly.targets[stage].bound.note_change();
            }
            self.dirty |= Dirty::PARAMETERS;
        }
    }
}
