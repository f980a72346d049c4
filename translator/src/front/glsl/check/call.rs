//! Calls: choosing among overloads, and passing arguments to the shader's own functions.

use super::convert::{self, Cost};
use super::scope::Entity;
use super::{Checker, Identifier, Operand};
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::library::functions::{self, Operation, Overload};
use crate::front::glsl::report::Checked;
use crate::ir::{self, Direction, ExprKind, Function, Handle, Parameter, Type};

/// The overload that fits a call best.
struct Choice<T> {
    overload: T,
    cost: Cost,
    /// Whether another fits too, by the conversions that GLSL specifies.
    ambiguous: bool,
}

fn choose<T>(candidates: impl Iterator<Item = (T, Option<Cost>)>) -> Option<Choice<T>> {
    let mut specified = 0;
    let fitting = candidates.filter_map(|(overload, cost)| Some((overload, cost?)));
    let counted = fitting.inspect(|&(_, cost)| specified += usize::from(convert::is_specified(cost)));
    let (overload, cost) = counted.min_by_key(|&(_, cost)| cost)?;
    Some(Choice { overload, cost, ambiguous: cost > 0 && specified > 1 })
}

fn call_cost(parameters: impl ExactSizeIterator<Item = Parameter>, arguments: &[Operand]) -> Option<Cost> {
    let pass = |(parameter, argument): (Parameter, &Operand)| match parameter.direction {
        Direction::In => convert::cost(argument.ty, parameter.ty),
        Direction::Out => convert::cost(parameter.ty, argument.ty),
        Direction::InOut => (parameter.ty == argument.ty).then_some(0),
    };
    (parameters.len() == arguments.len()).then(|| parameters.zip(arguments).map(pass).sum())?
}

fn builtin_parameters(overload: &Overload) -> impl ExactSizeIterator<Item = Parameter> {
    let is_out = |index| index == 1 && matches!(overload.operation, Operation::Modf);
    let parameter =
        move |(index, &ty)| Parameter { ty, direction: if is_out(index) { Direction::Out } else { Direction::In } };
    overload.parameters.iter().enumerate().map(parameter)
}

impl Checker<'_> {
    /// `callee(arguments)`, where `callee` is not a type.
    pub fn call(&mut self, callee: Identifier, arguments: &[Operand]) -> Checked<Operand> {
        let (text, at) = (self.text(callee), callee.at);
        if let Some(entity @ (Entity::Variable(_) | Entity::Constant { .. })) = self.scopes.find(callee.name)
            && self.competes_with_functions(entity)
        {
            self.report
                .tolerate(at, format_args!("`{text}` is a variable here, which hides any function of that name"));
        }
        let own = self.overloads.get(&callee.name).map_or(&[][..], Vec::as_slice);
        let cost_of = |function| call_cost(self.shader.functions[function].parameters.iter().copied(), arguments);
        let (hides_builtins, own) =
            (!own.is_empty(), choose(own.iter().map(|&function| (function, cost_of(function)))));
        // The specified reading comes first, and in GLSL 1.10 that has no conversions.
        let is_specified = |cost| cost == 0 || (convert::is_specified(cost) && self.dialect.has(Needs::CONVERSIONS));
        let builtins = match &own {
            Some(choice) if is_specified(choice.cost) => Vec::new(),
            _ => functions::overloads(text),
        };
        let fit = |overload| (overload, call_cost(builtin_parameters(overload), arguments));
        // The functions of other dialects come last, so that they change the meaning of no valid shader.
        let builtin = match choose(builtins.iter().filter(|overload| self.dialect.has(overload.needs)).map(fit)) {
            Some(choice) if convert::is_specified(choice.cost) => Some(choice),
            None if own.is_some() => None,
            _ => choose(builtins.iter().map(fit)),
        };
        match (own, builtin) {
            (Some(own), builtin) if builtin.as_ref().is_none_or(|builtin| own.cost <= builtin.cost) => {
                self.report_ambiguity(&own, callee);
                self.call_function(own.overload, arguments, callee)
            }
            (_, Some(builtin)) => {
                if hides_builtins && !self.dialect.is_es() {
                    self.report.tolerate(at, format_args!("the shader's own `{text}` hides the built-in one"));
                }
                self.report_ambiguity(&builtin, callee);
                self.call_builtin(builtin.overload, arguments, callee)
            }
            _ if hides_builtins || !builtins.is_empty() => self.no_overload(callee, arguments, &builtins),
            _ if let ("mul", &[a, b]) = (text, arguments) => {
                self.require(Needs::CG, "`mul`", at);
                self.binary("*", a, b, at)
            }
            _ => self.undeclared(callee, "function"),
        }
    }

    fn report_ambiguity<T>(&mut self, choice: &Choice<T>, callee: Identifier) {
        if choice.ambiguous {
            let text = self.text(callee);
            self.report.tolerate(callee.at, format_args!("several overloads of `{text}` fit these arguments"));
        }
    }

    fn no_overload<T>(&mut self, callee: Identifier, arguments: &[Operand], builtins: &[Overload]) -> Checked<T> {
        let list = |types: &mut dyn Iterator<Item = Type>| {
            format!("({})", types.map(|ty| self.shader.types.name(ty)).collect::<Vec<_>>().join(", "))
        };
        let known: Vec<String> = match self.overloads.get(&callee.name) {
            Some(own) => {
                let parameters = own.iter().map(|&function| &self.shader.functions[function].parameters);
                parameters.map(|parameters| list(&mut parameters.iter().map(|parameter| parameter.ty))).collect()
            }
            None => {
                let is_here = |overload: &Overload| self.dialect.has(overload.needs);
                let any_is_here = builtins.iter().any(is_here);
                let shown = builtins.iter().filter(|overload| is_here(overload) || !any_is_here);
                shown.map(|overload| list(&mut overload.parameters.iter().copied())).collect()
            }
        };
        let (text, given) = (self.text(callee), list(&mut arguments.iter().map(|argument| argument.ty)));
        self.report
            .fail(callee.at, format_args!("`{text}` cannot be called with {given}; it takes {}", known.join(" or ")))
    }

    pub(super) fn pass(&mut self, argument: Operand, ty: Type, callee: Identifier) -> Checked<Operand> {
        self.coerce(argument, ty, format_args!("this argument of `{}`", self.text(callee)))
    }

    fn call_function(
        &mut self,
        function: Handle<Function>,
        arguments: &[Operand],
        callee: Identifier,
    ) -> Checked<Operand> {
        let (mut passed, mut before, mut write_backs) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &argument) in arguments.iter().enumerate() {
            let Parameter { ty, direction } = self.shader.functions[function].parameters[index];
            if direction == Direction::In {
                passed.push(self.pass(argument, ty, callee)?);
                continue;
            }
            self.write(argument)?;
            if argument.ty == ty {
                passed.push(argument);
                continue;
            }
            // A result that must be converted comes back through a temporary.
            let (place, temporary) = (self.pin(argument, &mut before)?, self.temporary(ty, argument.at)?);
            let converted = self.pass(temporary, argument.ty, callee)?;
            write_backs.push(self.store(place, None, converted)?);
            passed.push(temporary);
        }
        if let Some(body) = &mut self.body {
            body.callees.push(function);
        }
        let result = self.shader.functions[function].result;
        let call = self.node_of(|list| ExprKind::Call(function, list), result, &passed, callee.at)?;
        let call = Operand { precision: self.prototypes[function.index()].precision, ..call };
        let Some(last) = write_backs.last().copied() else { return Ok(call) };
        if result == Type::Void {
            before.push(call);
            before.extend(&write_backs[..write_backs.len() - 1]);
            return Ok(Operand { ty: Type::Void, ..self.after(&before, last)? });
        }
        let value = self.remember(call, &mut before)?;
        before.extend(write_backs);
        self.after(&before, value)
    }

    /// The same place with its indices evaluated beforehand, so that it can be named twice.
    pub(super) fn pin(&mut self, place: Operand, before: &mut Vec<Operand>) -> Checked<Operand> {
        let part = |this: &Self, expr| Operand { expr, ty: this.shader.exprs[expr].ty, ..place };
        let mut pin_base = |this: &mut Self, base| ir::with_stack(1, || this.pin(part(this, base), before));
        match self.shader.exprs[place.expr].kind {
            ExprKind::Index { base, index } => {
                let base = pin_base(self, base)?;
                let index = self.remember(part(self, index), before)?;
                self.node(ExprKind::Index { base: base.expr, index: index.expr }, place.ty, &[base, index], place.at)
            }
            ExprKind::Member { base, member } => {
                let base = pin_base(self, base)?;
                self.node(ExprKind::Member { base: base.expr, member }, place.ty, &[base], place.at)
            }
            ExprKind::Swizzle { base, swizzle } => {
                let base = pin_base(self, base)?;
                self.select(base, swizzle, place.at)
            }
            _ => Ok(place),
        }
    }
}
