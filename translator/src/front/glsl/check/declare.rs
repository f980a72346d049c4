//! Declarations of variables.

use super::scope::{Entity, Home, Variable};
use super::{Checker, Identifier, LayoutWord, Operand, Qualifiers};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::variables;
use crate::front::glsl::report::Checked;
use crate::ir::{Builtin, Extensions, FragCoordLayout, Global, Initializer, Precision, Stage, Storage, Type, Version};

/// A name and its whole type.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub identifier: Identifier,
    pub ty: Type,
    pub precision: Option<Precision>,
}

impl Checker<'_> {
    /// Declares a variable, and returns the assignment that initialises a local one.
    pub fn declare(
        &mut self,
        qualifiers: Qualifiers,
        declarator: Declarator,
        value: Option<Operand>,
    ) -> Checked<Option<Operand>> {
        let Declarator { identifier, ty, precision } = declarator;
        let at = identifier.at;
        self.require_value_type(ty, at)?;
        self.limit_size(ty, at)?;
        if self.text(identifier) == "gl_FragCoord" && ty == Type::vec(4) && value.is_none() && self.scopes.is_global() {
            return self.redeclare_frag_coord(qualifiers, at).map(|()| None);
        }
        let storage = self.storage(qualifiers, at)?;
        if storage == Storage::PerVertex && value.is_none() && self.redeclare_vertex_array(declarator)? {
            return Ok(None);
        }
        self.check_storage_type(storage, ty, at)?;
        let explicit = self.explicit(qualifiers, storage, ty, at)?;
        let value = value.map(|value| self.initial_value(storage, ty, value)).transpose()?;
        let declarator = Declarator { ty: value.map_or(ty, |value| value.ty), ..declarator };
        if self.dialect.is_es() {
            self.require_sized(declarator.ty, at)?;
        }
        let initializer = self.initializer(storage, value, at)?;
        if let (Storage::Const, Some(Initializer::Constant(value))) = (storage, initializer) {
            if self.scopes.is_global() {
                let global = Global::new(self.text(identifier), declarator.ty, storage, at);
                self.shader.globals.push(Global { initializer, ..global });
            }
            return self.bind(identifier, Entity::Constant { value, ty: declarator.ty, precision }).map(|()| None);
        }
        let variable = match self.redeclare(storage, declarator, value.is_some())? {
            Some(variable) => variable,
            None => self.add_variable(storage, declarator)?,
        };
        if let Home::Global(global) = variable.home {
            self.qualify(global, qualifiers.words, at);
            if storage == Storage::PerVertex {
                self.add_vertex_array(global, at)?;
            }
            let global = &mut self.shader.globals[global];
            global.explicit = explicit;
            global.initializer = initializer.or(global.initializer);
            return Ok(None);
        }
        value.map(|value| self.variable(variable, at).and_then(|target| self.store(target, None, value))).transpose()
    }

    fn initializer(&mut self, storage: Storage, value: Option<Operand>, at: Location) -> Checked<Option<Initializer>> {
        let Some(value) = value else {
            let message = "a `const` variable needs an initialiser";
            return if storage == Storage::Const { self.report.fail(at, message) } else { Ok(None) };
        };
        let must_be_constant = storage != Storage::Private || (self.scopes.is_global() && self.dialect.is_es());
        let constant = if must_be_constant { self.constant_expression(value) } else { self.constant(value) };
        let message = "this initialiser must be a constant expression";
        match (constant, storage) {
            (None, Storage::Uniform) => return self.report.fail(value.at, message),
            (None, Storage::Const) if !self.scopes.is_global() && self.dialect.has(Needs::PACK_420) => {}
            (None, _) if must_be_constant => self.report.tolerate(value.at, message),
            _ => {}
        }
        Ok(Some(constant.map_or(Initializer::Runtime(value.expr), Initializer::Constant)))
    }

    /// A `const` gets here only if its value is not known, and is then an ordinary variable that cannot be written.
    fn add_variable(
        &mut self,
        storage: Storage,
        Declarator { identifier, ty, precision }: Declarator,
    ) -> Checked<Variable> {
        let (text, read_only) = (self.text(identifier), storage == Storage::Const);
        let home = if self.scopes.is_global() {
            let storage = if read_only { Storage::Private } else { storage };
            Home::Global(
                self.shader.globals.push(Global { precision, ..Global::new(text, ty, storage, identifier.at) }),
            )
        } else {
            self.add_local(text, ty, precision)
        };
        let variable = Variable { home, read_only };
        self.bind(identifier, Entity::Variable(variable)).map(|()| variable)
    }

    pub(super) fn array_element(&self, ty: Type) -> Type {
        if let Type::Array(array) = ty { self.shader.types[array].element } else { ty }
    }

    fn initial_value(&mut self, storage: Storage, ty: Type, value: Operand) -> Checked<Operand> {
        match storage {
            Storage::Uniform => self.require(Needs::since(Version::V120), "an initialiser for a uniform", value.at),
            Storage::Const | Storage::Private => {}
            _ => return self.report.fail(value.at, "inputs and outputs cannot have initialisers"),
        }
        if matches!(ty, Type::Array(_)) {
            self.require(Needs::V120, "an initialiser for an array", value.at);
        }
        self.require_sized(value.ty, value.at)?;
        match (self.unsized_element(ty), value.ty) {
            (Some(element), Type::Array(array)) if element == self.shader.types[array].element => Ok(value),
            _ => self.coerce(value, ty, "the initialiser"),
        }
    }

    /// The existing variable that this declaration only says more about, if there is one.
    fn redeclare(&mut self, storage: Storage, declarator: Declarator, has_value: bool) -> Checked<Option<Variable>> {
        let Declarator { identifier, ty, .. } = declarator;
        let is_builtin =
            self.scopes.is_global() && variables::variable(self.text(identifier), self.shader.stage).is_some();
        let known = if is_builtin { self.resolve(identifier) } else { self.scopes.find_here(identifier.name) };
        let Some(Entity::Variable(variable @ Variable { home, .. })) = known else { return Ok(None) };
        let known_ty = *self.record(home).ty;
        let known_storage =
            if let Home::Global(global) = home { self.shader.globals[global].storage } else { Storage::Private };
        let builtin = self.builtin_at(home).filter(|_| storage == known_storage);
        builtin.into_iter().for_each(|builtin| self.check_unsettled(builtin, identifier));
        // A colour is redeclared to say how it is interpolated.
        if builtin.and_then(Builtin::color_index).is_some() && ty == known_ty && self.dialect.has(Needs::SHADER4) {
            return Ok(Some(variable));
        }
        let gives_size = matches!(ty, Type::Array(_)) && self.unsized_element(known_ty) == Some(self.array_element(ty));
        if gives_size && storage == known_storage {
            return self.give_size(home, declarator).map(|()| Some(variable));
        }
        // Engines that paste sources together repeat their interface.
        if ty != known_ty || has_value || !(is_builtin || (storage == known_storage && storage != Storage::Private)) {
            return Ok(None);
        }
        self.report.tolerate(identifier.at, format_args!("`{}` is already declared", self.text(identifier)));
        Ok(Some(variable))
    }

    pub(super) fn give_size(&mut self, home: Home, Declarator { identifier, ty, .. }: Declarator) -> Checked {
        let (text, at) = (self.text(identifier), identifier.at);
        let Some((_, Some(length))) = self.shader.types.element(ty) else { return Ok(()) };
        let used = *self.record(home).used_length;
        if length < used {
            return self.report.fail(at, format_args!("`{text}` needs a size of {used} for an earlier index"));
        }
        if let Some(most) = self.most_elements(home).filter(|&most| length > most) {
            return self.report.fail(at, format_args!("`{text}` cannot have more than {most} elements"));
        }
        *self.record(home).ty = ty;
        Ok(())
    }

    fn redeclare_frag_coord(&mut self, qualifiers: Qualifiers, at: Location) -> Checked {
        self.require_stage(Stage::Fragment, "`gl_FragCoord`", at)?;
        self.require(
            Needs::since(Version::V150).or(Extensions::FRAGMENT_COORD_CONVENTIONS),
            "redeclaring `gl_FragCoord`",
            at,
        );
        self.allow_layout(qualifiers.layout, LayoutWord::FRAG_COORD, at)?;
        let layout = FragCoordLayout {
            origin_upper_left: qualifiers.layout.words.contains(LayoutWord::ORIGIN_UPPER_LEFT),
            pixel_center_integer: qualifiers.layout.words.contains(LayoutWord::PIXEL_CENTER_INTEGER),
        };
        match self.shader.frag_coord_layout.replace(layout) {
            Some(earlier) if earlier != layout => self.report.fail(at, "`gl_FragCoord` already has another layout"),
            None if self.shader.builtin(Builtin::FragCoord).is_some_and(|global| global.used) => {
                self.report.fail(at, "`gl_FragCoord` must be redeclared before it is used")
            }
            _ => Ok(()),
        }
    }

    /// `invariant name;`.
    pub fn make_invariant(&mut self, identifier: Identifier) -> Checked {
        let (text, at) = (self.text(identifier), identifier.at);
        if !self.scopes.is_global() {
            return self.report.fail(at, "`invariant` cannot be used inside a function");
        }
        let global = match self.resolve(identifier) {
            None => return self.undeclared(identifier, "variable"),
            Some(Entity::Variable(Variable { home: Home::Global(global), .. })) => Some(global),
            Some(_) => None,
        };
        let passes =
            |storage| matches!(storage, Storage::Varying | Storage::PerVertex | Storage::Input | Storage::Output);
        let Some(global) = global.filter(|&global| passes(self.shader.globals[global].storage)) else {
            return self.report.fail(at, format_args!("`{text}` cannot be invariant: it does not pass between stages"));
        };
        self.set_invariant(global, at);
        if self.shader.globals[global].used {
            self.report.tolerate(at, format_args!("`{text}` must be made invariant before it is used"));
        }
        Ok(())
    }
}
