//! Functions: prototypes, definitions, their locals and their jumps.

use super::scope::{Entity, Home, Variable};
use super::{Checker, Declarator, Identifier, Operand, Qualifier, Qualifiers};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::functions;
use crate::front::glsl::limit;
use crate::front::glsl::report::Checked;
use crate::ir::{
    Arena, Block, Direction, Function, Global, Handle, Local, Parameter, Precision, Shape, Stage, Statement, Storage,
    Type, Version,
};

/// A parameter as it is written.
#[derive(Clone, Copy, Debug)]
pub struct ParameterDeclaration {
    pub qualifiers: Qualifiers,
    pub ty: Type,
    pub precision: Option<Precision>,
    pub identifier: Option<Identifier>,
    pub at: Location,
}

#[derive(Clone, Copy, Debug)]
pub enum Jump {
    Break,
    Continue,
    Discard,
    Return(Option<Operand>),
}

/// What a function's declaration says besides its types.
pub(super) struct Prototype {
    /// Which of its parameters are `const`.
    read_only: Vec<bool>,
    /// Of its result.
    pub precision: Option<Precision>,
    /// Whether it has been declared apart from its definition.
    stands_alone: bool,
}

/// The function being defined.
pub(super) struct Body {
    function: Handle<Function>,
    pub locals: Arena<Local>,
    /// For each local, as [`Global::used_length`].
    pub used_lengths: Vec<u32>,
    pub precisions: Vec<Option<Precision>>,
    pub callees: Vec<Handle<Function>>,
    /// How many loops enclose the statement being read.
    loops: u32,
    /// Likewise for `switch` statements.
    pub switches: u32,
    has_return: bool,
}

impl Checker<'_> {
    /// Declares a function, or finds its earlier declaration.
    pub fn prototype(
        &mut self,
        qualifiers: Qualifiers,
        head: Declarator,
        declared: &[ParameterDeclaration],
    ) -> Checked<Handle<Function>> {
        let Declarator { identifier, ty: result, precision } = head;
        let (text, at) = (self.text(identifier), identifier.at);
        self.check_function_name(identifier)?;
        self.check_result(qualifiers, result, at)?;
        self.report.within(limit::PARAMETERS, declared.len(), at)?;
        let parameters: Vec<Parameter> =
            declared.iter().map(|declared| self.parameter(declared)).collect::<Checked<_>>()?;
        if text == "main" && (result != Type::Void || !parameters.is_empty()) {
            return self.report.fail(at, "`main` must be declared as `void main()`");
        }
        let overloads = self.overloads.entry(identifier.name).or_default();
        let functions = &mut self.shader.functions;
        let same_types = |known: &Function| known.parameters.iter().map(|p| p.ty).eq(parameters.iter().map(|p| p.ty));
        let read_only: Vec<bool> =
            declared.iter().map(|each| each.qualifiers.words.contains(Qualifier::CONST)).collect();
        let Some(&known) = overloads.iter().find(|&&known| same_types(&functions[known])) else {
            let (locals, callees) = (Arena::default(), Vec::new());
            let function =
                Function { name: text.into(), result, parameters, locals, body: None, callees, location: at };
            let function = functions.push(function);
            overloads.push(function);
            self.prototypes.push(Prototype { read_only, precision, stands_alone: false });
            return self.report.within(limit::OVERLOADS, overloads.len(), at).map(|()| function);
        };
        if functions[known].result != result {
            return self.report.fail(at, format_args!("`{text}` was declared with another result type"));
        }
        let message = format_args!("`{text}` was declared with other qualifiers on its parameters");
        if functions[known].parameters != parameters {
            return self.report.fail(at, message);
        }
        if self.prototypes[known.index()].read_only != read_only {
            self.report.tolerate(at, message);
        }
        if self.prototypes[known.index()].precision != precision {
            self.report.tolerate(at, format_args!("`{text}` was declared with another precision for its result"));
        }
        Ok(known)
    }

    /// Ends a prototype that no body follows. GLSL ES 1.00 allows one of those for each function.
    pub fn declare_without_body(&mut self, function: Handle<Function>, at: Location) {
        let is_repeated = std::mem::replace(&mut self.prototypes[function.index()].stands_alone, true);
        if is_repeated && self.dialect.version == Version::Es100 {
            self.report
                .tolerate(at, format_args!("`{}` already has a prototype", self.shader.functions[function].name));
        }
    }

    fn check_function_name(&mut self, identifier: Identifier) -> Checked {
        let (text, at) = (self.text(identifier), identifier.at);
        self.check_spelling(identifier)?;
        if !self.scopes.is_global() && self.dialect.version != Version::V110 {
            self.report.tolerate(at, "a function cannot be declared inside another");
        }
        if self.dialect.version == Version::Es300
            && functions::overloads(text).iter().any(|it| self.dialect.has(it.needs))
        {
            self.report.tolerate(at, format_args!("`{text}` is a built-in function, which cannot be declared again"));
        }
        match self.scopes.find_here(identifier.name) {
            Some(entity) if self.competes_with_functions(entity) => {
                self.report.fail(at, format_args!("`{text}` is already declared in this scope"))
            }
            _ => Ok(()),
        }
    }

    fn check_result(&mut self, qualifiers: Qualifiers, result: Type, at: Location) -> Checked {
        let message = "a function's result cannot have a qualifier";
        if !qualifiers.only(Qualifier::CONST) {
            return self.report.fail(at, message);
        }
        if qualifiers.words.contains(Qualifier::CONST) {
            self.report.tolerate(at, message);
        }
        if self.shader.types.has_sampler(result) {
            return self.report.fail(at, "a function cannot return a sampler");
        }
        if self.dialect.is_es() && self.shader.types.has_array(result) {
            self.require(Needs::V120, "returning an array", at);
        }
        self.limit_size(result, at)?;
        self.require_sized(result, at)
    }

    fn parameter(
        &mut self,
        &ParameterDeclaration { qualifiers, ty, at, .. }: &ParameterDeclaration,
    ) -> Checked<Parameter> {
        self.require_value_type(ty, at)?;
        self.limit_size(ty, at)?;
        self.require_sized(ty, at)?;
        if !qualifiers.only(Qualifier::CONST | Qualifier::IN | Qualifier::OUT) {
            return self.report.fail(at, "the qualifiers of a parameter are `const`, `in`, `out` and `inout`");
        }
        let direction = match (qualifiers.words.contains(Qualifier::IN), qualifiers.words.contains(Qualifier::OUT)) {
            (_, false) => return Ok(Parameter { ty, direction: Direction::In }),
            (false, true) => Direction::Out,
            (true, true) => Direction::InOut,
        };
        if qualifiers.words.contains(Qualifier::CONST) || self.shader.types.has_sampler(ty) {
            return self.report.fail(at, "a sampler or a `const` parameter cannot be `out` or `inout`");
        }
        if matches!(ty, Type::Array(_)) && self.dialect.version == Version::V110 {
            self.report.tolerate(at, "an `out` or `inout` array needs `#version 120`");
        }
        Ok(Parameter { ty, direction })
    }

    /// Starts a definition, declaring its parameters in the innermost scope.
    pub fn begin_function(&mut self, function: Handle<Function>, parameters: &[ParameterDeclaration], at: Location) {
        let entry = &mut self.shader.functions[function];
        if entry.body.is_some() {
            self.report.error(at, format_args!("`{}` is already defined with these parameters", entry.name));
        }
        entry.location = at;
        let (locals, used_lengths, precisions, callees) = Default::default();
        self.body = Some(Body {
            function,
            locals,
            used_lengths,
            precisions,
            callees,
            loops: 0,
            switches: 0,
            has_return: false,
        });
        for parameter in parameters {
            let home = self.add_local(
                parameter.identifier.map_or("", |name| self.text(name)),
                parameter.ty,
                parameter.precision,
            );
            let variable = Variable { home, read_only: parameter.qualifiers.words.contains(Qualifier::CONST) };
            match parameter.identifier {
                // The body can be checked even if this name is at fault.
                Some(identifier) => drop(self.bind(identifier, Entity::Variable(variable))),
                None => self.report.tolerate(parameter.at, "a parameter of a function's definition needs a name"),
            }
        }
    }

    pub fn end_function(&mut self, block: Block) {
        let Some(Body { function, mut locals, used_lengths, mut callees, has_return, .. }) = self.body.take() else {
            return;
        };
        for (local, used_length) in locals.values_mut().zip(used_lengths) {
            if let Some(element) = self.unsized_element(local.ty) {
                local.ty = self.shader.types.array(element, Some(used_length.max(1)));
            }
        }
        callees.sort_unstable_by_key(|callee| callee.index());
        callees.dedup();
        let function = &mut self.shader.functions[function];
        (function.locals, function.callees, function.body) = (locals, callees, Some(block));
        // After an error the `return` may just have been skipped.
        if function.result != Type::Void && !has_return && self.suspects.is_empty() {
            self.report.tolerate(function.location, format_args!("`{}` has a result but no `return`", function.name));
        }
    }

    pub(super) fn add_local(&mut self, name: &str, ty: Type, precision: Option<Precision>) -> Home {
        let Some(body) = &mut self.body else {
            // Units share globals by name, so the name of a temporary in an initialiser settles its type.
            let name = format!("{} {}", self.shader.types.name(ty), self.shader.globals.len());
            let global = Global { precision, ..Global::new(&name, ty, Storage::Private, Location::default()) };
            return Home::Global(self.shader.globals.push(global));
        };
        body.used_lengths.push(0);
        body.precisions.push(precision);
        Home::Local(body.locals.push(Local { name: name.into(), ty }))
    }

    /// A new variable that the source cannot name.
    pub(super) fn temporary(&mut self, ty: Type, at: Location) -> Checked<Operand> {
        let home = self.add_local("", ty, None);
        self.variable(Variable { home, read_only: false }, at)
    }

    pub fn enter_loop(&mut self) {
        self.body.iter_mut().for_each(|body| body.loops += 1);
    }

    pub fn leave_loop(&mut self) {
        self.body.iter_mut().for_each(|body| body.loops -= 1);
    }

    pub fn jump(&mut self, jump: Jump, at: Location) -> Checked<Statement> {
        let in_loop = self.body.as_ref().is_some_and(|body| body.loops > 0);
        let in_switch = self.body.as_ref().is_some_and(|body| body.switches > 0);
        match jump {
            Jump::Break if in_loop || in_switch => Ok(Statement::Break),
            Jump::Continue if in_loop => Ok(Statement::Continue),
            Jump::Break => self.report.fail(at, "`break` must be inside a loop or a `switch`"),
            Jump::Continue => self.report.fail(at, "`continue` must be inside a loop"),
            Jump::Discard => self.require_stage(Stage::Fragment, "`discard`", at).map(|()| Statement::Discard),
            Jump::Return(value) => Ok(Statement::Return(self.returned(value, at)?.map(|value| value.expr))),
        }
    }

    fn returned(&mut self, value: Option<Operand>, at: Location) -> Checked<Option<Operand>> {
        let result = self.body.as_mut().map_or(Type::Void, |body| {
            body.has_return = true;
            self.shader.functions[body.function].result
        });
        match (value, result) {
            (None, Type::Void) => Ok(None),
            (Some(value), Type::Void) => self.report.fail(value.at, "a `void` function cannot return a value"),
            (None, _) => self.report.fail(at, format_args!("this function must return {}", self.type_name(result))),
            (Some(value), _) if self.dialect.has(Needs::PACK_420) => {
                self.coerce(value, result, "the value returned").map(Some)
            }
            // No version converts here.
            (Some(value), Type::Basic(to)) if let Some(from) = needing_conversion(value.ty, to) => {
                self.report.tolerate(value.at, format_args!("the value returned must be `{to}`, but is `{from}`"));
                self.reshape(value, from, to).map(Some)
            }
            (Some(value), _) => self.coerce(value, result, "the value returned").map(Some),
        }
    }
}

fn needing_conversion(from: Type, to: Shape) -> Option<Shape> {
    from.shape().filter(|_| super::convert::cost(from, Type::Basic(to)).is_some_and(|cost| cost > 0))
}
