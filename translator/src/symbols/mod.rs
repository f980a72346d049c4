//! The globals and functions of one stage, resolved across its compiled units.
//!
//! This folder calls only `ir` and `diagnostics`.

mod functions;
mod globals;

pub use functions::Callee;
pub use globals::Symbol;
use rustc_hash::FxHashMap;

use crate::diagnostics::Diagnostics;
use crate::ir::{Builtin, Function, Global, Handle, Shader, Storage};

/// The units of one stage, with every name tied to one definition.
#[derive(Debug)]
pub struct Symbols<'a> {
    pub units: Vec<&'a Shader>,
    /// In order of first declaration.
    pub globals: Vec<Symbol<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    /// For each unit, the symbol of each of its globals.
    symbol_of: Vec<Vec<usize>>,
    /// For each unit, the definition of each of its functions.
    definitions: Vec<Vec<Option<Callee>>>,
}

impl<'a> Symbols<'a> {
    /// Reports the declarations that conflict, and recursion. The result is usable only if there were no errors.
    pub fn resolve(units: Vec<&'a Shader>, strict: bool, diagnostics: &mut Diagnostics) -> Self {
        let mut globals = Vec::<Symbol>::new();
        let mut by_name = FxHashMap::<&str, usize>::default();
        let mut symbol_of = Vec::new();
        for (index, &unit) in units.iter().enumerate() {
            let declare = |global: &'a Global| {
                let symbol = Symbol::new(index, unit, global);
                // One unit's assembly variables need not have distinct names.
                match by_name.get(&*global.name).filter(|_| index > 0) {
                    Some(&known) if globals[known].absorb(&symbol, strict, diagnostics) => known,
                    _ => {
                        by_name.insert(&global.name, globals.len());
                        globals.push(symbol);
                        globals.len() - 1
                    }
                }
            };
            symbol_of.push(unit.globals.values().map(declare).collect());
        }
        let definitions = functions::resolve(&units, strict, diagnostics);
        Self { units, globals, by_name, symbol_of, definitions }
    }

    /// The index in `globals` of a unit's global.
    pub fn symbol_of(&self, unit: usize, global: Handle<Global>) -> usize {
        self.symbol_of[unit][global.index()]
    }

    /// The index in `globals` of the variable with this name and storage.
    pub fn find(&self, name: &str, storage: Storage) -> Option<usize> {
        self.by_name.get(name).copied().filter(|&index| self.globals[index].global.storage == storage)
    }

    pub fn builtin(&self, builtin: Builtin) -> Option<&Symbol<'a>> {
        self.globals.iter().find(|symbol| symbol.global.stands_for(builtin))
    }

    pub fn definition(&self, unit: usize, function: Handle<Function>) -> Option<Callee> {
        self.definitions[unit][function.index()]
    }

    /// Every function with a body.
    pub fn functions(&self) -> impl Iterator<Item = (Callee, &'a Function)> {
        functions::defined(&self.units)
    }
}
