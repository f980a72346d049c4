//! Editors of the values that programs read. Setting one takes no lock, and dirties nothing unless it changes.

use translator::Stage;

use super::{Dirty, State};
use crate::objects::SharedVectors;

/// One of the two kinds of parameters of assembly programs.
#[derive(Clone, Copy, PartialEq)]
pub enum Bank {
    Environment,
    Local,
}

impl State {
    #[inline]
    pub fn parameters(&self, stage: Stage, bank: Bank) -> &SharedVectors {
        let target = &self.programs.assembly.targets[stage];
        if bank == Bank::Local { target.bound.locals() } else { &target.environment }
    }

    #[inline]
    pub fn set_parameters(&mut self, stage: Stage, bank: Bank, first: usize, values: &[[f32; 4]]) {
        let (storage, mut changed) = (self.parameters(stage, bank), false);
        for (index, value) in (first..).zip(values) {
            changed |= storage.set(index, value.map(f32::to_bits));
        }
        if changed {
            if bank == Bank::Local {
                self.programs.assembly.targets[stage].bound.note_change();
            }
            self.dirty |= Dirty::PARAMETERS;
        }
    }
}
