//! Global variables that several units declare.

use crate::diagnostics::Diagnostics;
use crate::ir::{Explicit, Expr, Global, Handle, Initializer, Scalar, Shader, Shading, Storage, Type, Types, Word};

/// A global variable, with all that its declarations say about it.
#[derive(Clone, Debug)]
pub struct Symbol<'a> {
    /// The most complete declaration.
    pub global: &'a Global,
    /// The types of the unit that holds that declaration.
    pub types: &'a Types,
    pub used: bool,
    pub written: bool,
    pub constant: Option<&'a [Word]>,
    /// An initialiser that is not constant, and its unit.
    pub computed: Option<(usize, Handle<Expr>)>,
    pub explicit: Explicit,
    pub used_length: u32,
}

impl<'a> Symbol<'a> {
    pub(super) fn new(index: usize, unit: &'a Shader, global: &'a Global) -> Self {
        let (constant, computed) = match global.initializer {
            Some(Initializer::Constant(words)) => (Some(&unit.words[words]), None),
            Some(Initializer::Runtime(expr)) => (None, Some((index, expr))),
            None => (None, None),
        };
        let Global { used, written, explicit, used_length, .. } = *global;
        Self { global, types: &unit.types, used, written, constant, computed, explicit, used_length }
    }

    /// The type of each element, and the declared length if this is an array.
    pub fn declared(&self) -> (Type, Option<Option<u32>>) {
        match self.global.ty {
            Type::Array(array) => (self.types[array].element, Some(self.types[array].length)),
            ty => (ty, None),
        }
    }

    /// The type of each element, and their number if this is an array.
    pub fn elements(&self) -> (Type, Option<u32>) {
        let (element, length) = self.declared();
        (element, length.map(|length| length.unwrap_or(self.used_length.max(1))))
    }

    /// The number of scalars.
    pub fn components(&self) -> u32 {
        let (element, length) = self.elements();
        self.types.components(element).saturating_mul(length.unwrap_or(1))
    }

    /// Visits each scalar, vector, matrix and sampler in order.
    pub fn for_each_leaf(&self, mut visit: impl FnMut(Type)) {
        let (element, length) = self.elements();
        (0..length.unwrap_or(1)).for_each(|_| self.types.for_each_leaf(element, &mut visit));
    }

    pub fn scalars(&self) -> Vec<Scalar> {
        let (element, length) = self.elements();
        self.types.scalars(element).repeat(length.unwrap_or(1) as usize)
    }

    /// Takes in another declaration of the same name, unless the two cannot be one variable.
    pub fn absorb(&mut self, other: &Self, strict: bool, diagnostics: &mut Diagnostics) -> bool {
        let Global { name, location, storage, .. } = other.global;
        // Every use of a constant has been folded, so each unit can keep its own.
        let folded = *storage == Storage::Const || self.global.storage == Storage::Const;
        let conflict = if *storage != self.global.storage {
            Some(format!("`{name}` is declared with different storage qualifiers in two shaders"))
        } else if self.global.block != other.global.block {
            Some(format!("`{name}` has different members or layouts in two shaders"))
        } else if folded && self.constant != other.constant {
            Some(format!("the constant `{name}` has different values in two shaders"))
        } else {
            self.type_conflict(other)
        };
        if let Some(message) = conflict {
            diagnostics.tolerate(strict || !folded, *location, message);
            return false;
        }
        self.check_qualifiers(other, strict, diagnostics);
        self.absorb_initializer(other, diagnostics);
        self.absorb_layout(other, diagnostics);
        self.take_type_of(other);
        self.used |= other.used;
        self.written |= other.written;
        true
    }

    /// Sizes an unsized array by another declaration of it.
    pub fn take_type_of(&mut self, other: &Self) {
        if self.declared().1 == Some(None) {
            (self.global, self.types) = (other.global, other.types);
        }
        self.used_length = self.used_length.max(other.used_length);
    }

    /// Why two declarations do not have the same type, if they do not.
    pub fn type_conflict(&self, other: &Self) -> Option<String> {
        let name = &self.global.name;
        let ((element, length), (other_element, other_length)) = (self.declared(), other.declared());
        let used = self.used_length.max(other.used_length);
        let lengths_agree = match (length, other_length) {
            (Some(Some(length)), Some(None)) | (Some(None), Some(Some(length))) if used > length => {
                return Some(format!("`{name}` has {length} elements, but another shader uses element {}", used - 1));
            }
            (Some(None), Some(_)) | (Some(_), Some(None)) => true,
            _ => length == other_length,
        };
        (!lengths_agree || !self.types.matches(element, other.types, other_element)).then(|| {
            let [one, another] = [self, other].map(|symbol| symbol.types.name(symbol.global.ty));
            match one == another {
                true => format!("`{name}` has a type `{one}` whose members differ between two shaders"),
                false => format!("`{name}` is declared as `{one}` in one shader and as `{another}` in another"),
            }
        })
    }

    /// Reports a qualifier that only one of two declarations has.
    pub fn check_qualifiers(&self, other: &Self, strict: bool, diagnostics: &mut Diagnostics) {
        let (a, b) = (self.global, other.global);
        let only_one = |shading| (a.shading == Some(shading)) != (b.shading == Some(shading));
        let differences = [
            ("invariant", a.invariant != b.invariant),
            ("centroid", a.centroid != b.centroid),
            ("flat", only_one(Shading::Flat)),
            ("noperspective", only_one(Shading::NoPerspective)),
        ];
        for (qualifier, differs) in differences {
            if differs && a.builtin.is_none() {
                let message = format!("`{}` is declared `{qualifier}` in one shader but not in another", a.name);
                diagnostics.tolerate(strict, b.location, message);
            }
        }
    }

    fn absorb_layout(&mut self, other: &Self, diagnostics: &mut Diagnostics) {
        let mut merge = |word: &str, own: Option<u32>, given: Option<u32>| {
            if own.zip(given).is_some_and(|(own, given)| own != given) {
                let Global { name, location, .. } = other.global;
                diagnostics.error(*location, format!("`{name}` has a different `{word}` in two shaders"));
            }
            own.or(given)
        };
        let (own, given) = (self.explicit, other.explicit);
        self.explicit = Explicit {
            location: merge("location", own.location, given.location),
            index: merge("index", own.index, given.index),
            binding: merge("binding", own.binding, given.binding),
        };
    }

    fn absorb_initializer(&mut self, other: &Self, diagnostics: &mut Diagnostics) {
        let is_initialized = |symbol: &Self| symbol.constant.is_some() || symbol.computed.is_some();
        if !is_initialized(self) {
            (self.constant, self.computed) = (other.constant, other.computed);
        } else if is_initialized(other) && (self.constant.is_none() || self.constant != other.constant) {
            let Global { name, location, .. } = other.global;
            diagnostics.error(*location, format!("the initialisers of `{name}` in two shaders are not one constant"));
        }
    }
}
