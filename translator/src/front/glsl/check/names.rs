//! Resolves names, bringing built-ins into the unit on first use.

use super::scope::{Entity, Home, Variable};
use super::{Checker, Identifier, Operand};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::variables;
use crate::front::glsl::library::words::{self, Class};
use crate::front::glsl::report::{Checked, Reported};
use crate::front::glsl::token::Name;
use crate::ir::{ExprKind, Global, Precision, Stage, Type, Word};

impl Checker<'_> {
    pub fn open_scope(&mut self) {
        self.scopes.open(false);
    }

    pub fn open_body_scope(&mut self) {
        self.scopes.open(true);
    }

    pub fn close_scope(&mut self) {
        self.scopes.close();
    }

    pub fn suspect(&mut self, name: Name) {
        self.suspects.insert(name);
    }

    /// Whether the shader has given `name` a meaning of its own, which then beats any lenient one.
    pub fn is_declared(&self, name: Name) -> bool {
        self.scopes.find(name).is_some() || self.overloads.contains_key(&name)
    }

    /// The type that an identifier names: a structure, or a type of another dialect.
    pub fn type_named(&mut self, name: Name) -> Option<(Type, Needs)> {
        let text = &self.names[name];
        match self.scopes.find(name) {
            Some(Entity::Struct(ty)) => Some((ty, Needs::NOTHING)),
            _ if self.is_declared(name) => None,
            _ if let Some(ty) = variables::structure(text, &mut self.shader.types) => {
                Some((ty, if text == "gl_DepthRangeParameters" { Needs::NOTHING } else { Needs::LEGACY }))
            }
            _ => words::type_named(text),
        }
    }

    pub(super) fn resolve(&mut self, identifier: Identifier) -> Option<Entity> {
        self.scopes.find(identifier.name).or_else(|| {
            let entity = self.instantiate(identifier)?;
            self.scopes.bind_globally(identifier.name, entity);
            Some(entity)
        })
    }

    fn instantiate(&mut self, identifier: Identifier) -> Option<Entity> {
        let (text, at) = (self.text(identifier), identifier.at);
        if let Some((value, needs)) = variables::constant(text, &self.options.limits) {
            self.require(needs, format_args!("`{text}`"), at);
            return Some(Entity::Constant {
                value: self.shader.words.push([value as Word]),
                ty: Type::INT,
                precision: None,
            });
        }
        if (text, self.shader.stage) == ("gl_in", Stage::Geometry) {
            return self.implicit_vertices(at).ok();
        }
        let Some((builtin, storage)) = variables::variable(text, self.shader.stage) else {
            return self.instantiate_vertex_array(identifier);
        };
        self.check_unsettled(builtin, identifier);
        self.require(variables::needs(builtin, text), format_args!("`{text}`"), at);
        // `gl_InstanceID` and `gl_FragDepth` have more names than one.
        let known = self.shader.globals.iter().find(|(_, global)| global.stands_for(builtin));
        let global = known.map(|(handle, _)| handle).unwrap_or_else(|| {
            let ty = variables::type_of(builtin, &mut self.shader.types);
            let precision = self.builtin_precision(builtin);
            self.shader.globals.push(Global { builtin: Some(builtin), precision, ..Global::new(text, ty, storage, at) })
        });
        Some(Entity::Variable(Variable { home: Home::Global(global), read_only: false }))
    }

    /// A name used as a value.
    pub fn named_value(&mut self, identifier: Identifier) -> Checked<Operand> {
        let (text, at) = (self.text(identifier), identifier.at);
        match self.resolve(identifier) {
            Some(Entity::Constant { value, ty, precision }) => {
                Ok(Operand { precision, ..self.node(ExprKind::Constant(value), ty, &[], at)? })
            }
            Some(Entity::Variable(variable)) => self.variable(variable, at),
            Some(Entity::Member(block)) => self.variable(block, at).and_then(|block| self.field(block, identifier)),
            Some(Entity::Struct(_)) => self.report.fail(at, format_args!("`{text}` is a type, not a value")),
            None if self.overloads.contains_key(&identifier.name) => {
                self.report.fail(at, format_args!("`{text}` is a function, not a value"))
            }
            None => self.undeclared(identifier, "variable"),
        }
    }

    pub(super) fn variable(&mut self, variable: Variable, at: Location) -> Checked<Operand> {
        let kind = match variable.home {
            Home::Global(global) => {
                self.shader.globals[global].used = true;
                ExprKind::Global(global)
            }
            Home::Local(local) => ExprKind::Local(local),
        };
        let Record { ty: &mut ty, precision, .. } = self.record(variable.home);
        Ok(Operand { root: Some(variable), precision, ..self.node(kind, ty, &[], at)? })
    }

    /// Fails because no `what` has this name.
    pub fn undeclared<T>(&mut self, identifier: Identifier, what: &str) -> Checked<T> {
        let (text, at) = (self.text(identifier), identifier.at);
        if !self.suspects.insert(identifier.name) {
            return Err(Reported);
        }
        let has_it = |&stage: &Stage| variables::variable(text, stage).is_some();
        if let Some(other_stage) = Stage::ALL.into_iter().find(has_it).filter(|_| !has_it(&self.shader.stage)) {
            self.require_stage(other_stage, format_args!("`{text}`"), at)?;
        }
        match words::classify(text, &self.dialect) {
            Class::Reserved => self.report.fail(at, format_args!("`{text}` is a reserved word with no meaning")),
            _ => self.report.fail(at, format_args!("there is no {what} named `{text}`")),
        }
    }

    /// Checks that a declaration may use this name at all.
    pub(super) fn check_spelling(&mut self, identifier: Identifier) -> Checked {
        let (text, at) = (self.text(identifier), identifier.at);
        if !text.starts_with("gl_") {
            return Ok(());
        }
        if self.is_builtin(text) {
            return self.report.fail(at, format_args!("`{text}` is built in, and cannot be declared like this"));
        }
        self.report.tolerate(at, format_args!("`{text}` starts with `gl_`, which is reserved"));
        Ok(())
    }

    fn is_builtin(&mut self, text: &str) -> bool {
        variables::variable(text, self.shader.stage).is_some()
            || variables::constant(text, &self.options.limits).is_some()
            || variables::structure(text, &mut self.shader.types).is_some()
    }

    /// Whether `entity` and a function cannot share a name. GLSL 1.10 keeps functions apart from variables.
    pub(super) fn competes_with_functions(&self, entity: Entity) -> bool {
        matches!(entity, Entity::Struct(_)) || self.dialect.has(Needs::V120_OR_ES)
    }

    /// Gives a name its meaning in the innermost scope.
    pub(super) fn bind(&mut self, identifier: Identifier, entity: Entity) -> Checked {
        let (text, at) = (self.text(identifier), identifier.at);
        self.check_spelling(identifier)?;
        let is_function = self.scopes.is_global() && self.overloads.contains_key(&identifier.name);
        if self.scopes.find_here(identifier.name).is_some() || (is_function && self.competes_with_functions(entity)) {
            return self.report.fail(at, format_args!("`{text}` is already declared in this scope"));
        }
        if self.scopes.is_in_head(identifier.name) {
            self.report.tolerate(at, format_args!("`{text}` is already declared in the head of this block"));
        }
        self.scopes.bind(identifier.name, entity);
        Ok(())
    }

    /// The parts of a variable's entry that globals and locals share.
    pub(super) fn record(&mut self, home: Home) -> Record<'_> {
        match (home, &mut self.body) {
            (Home::Global(global), _) => {
                let Global { name, ty, used_length, precision, .. } = &mut self.shader.globals[global];
                Record { name, ty, used_length, precision: *precision }
            }
            (Home::Local(local), Some(body)) => {
                let (entry, used_length) = (&mut body.locals[local], &mut body.used_lengths[local.index()]);
                Record { name: &entry.name, ty: &mut entry.ty, used_length, precision: body.precisions[local.index()] }
            }
            (Home::Local(_), None) => unreachable!("locals are in scope only within their function"),
        }
    }
}

pub(super) struct Record<'a> {
    pub name: &'a str,
    pub ty: &'a mut Type,
    pub used_length: &'a mut u32,
    pub precision: Option<Precision>,
}
