//! Ties prototypes to definitions, and finds recursion.

use rustc_hash::FxHashMap;

use crate::diagnostics::Diagnostics;
use crate::ir::{Direction, Function, Handle, Parameter, Scalar, Shader, Type, Version};

/// The definition of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    pub unit: usize,
    pub function: Handle<Function>,
}

type Definitions = Vec<Vec<Option<Callee>>>;

pub fn defined<'a>(units: &[&'a Shader]) -> impl Iterator<Item = (Callee, &'a Function)> {
    units.iter().enumerate().flat_map(|(unit, shader)| {
        let bodies = shader.functions.iter().filter(|(_, function)| function.body.is_some());
        bodies.map(move |(function, definition)| (Callee { unit, function }, definition))
    })
}

/// For each unit, the definition of each of its functions.
pub fn resolve(units: &[&Shader], strict: bool, diagnostics: &mut Diagnostics) -> Definitions {
    let mut overloads = FxHashMap::<&str, Vec<(Callee, &Function)>>::default();
    if units.len() > 1 {
        defined(units).for_each(|overload| overloads.entry(&overload.1.name).or_default().push(overload));
    }
    let mut define = |here: Callee, function: &Function| {
        let (types, name) = (&units[here.unit].types, &function.name);
        let own = function.body.map(|_| here);
        let is_same_overload = |(there, other): &&(Callee, &Function)| {
            let mut pairs = function.parameters.iter().zip(&other.parameters);
            there.unit != here.unit
                && function.parameters.len() == other.parameters.len()
                && pairs.all(|(a, b)| types.matches(a.ty, &units[there.unit].types, b.ty))
        };
        let candidates = overloads.get(&**name).map_or(&[][..], Vec::as_slice);
        let Some(&(there, other)) = candidates.iter().find(is_same_overload) else {
            let converts = !strict || units[here.unit].version >= Version::V120;
            return own.or_else(|| only_convertible(units, here, candidates).filter(|_| converts));
        };
        let [directions, other_directions] = [function, other].map(|f| f.parameters.iter().map(|p| p.direction));
        if own.is_some() && there.unit < here.unit {
            diagnostics.error(function.location, format!("the function `{name}` is defined in two shaders"));
        } else if !types.matches(function.result, &units[there.unit].types, other.result) {
            diagnostics.error(function.location, format!("`{name}` returns another type where it is defined"));
        } else if directions.ne(other_directions) {
            diagnostics
                .error(function.location, format!("`{name}` has other parameter qualifiers where it is defined"));
        }
        own.or(Some(there))
    };
    let define_unit = |(unit, shader): (usize, &&Shader)| {
        shader.functions.iter().map(|(function, declaration)| define(Callee { unit, function }, declaration)).collect()
    };
    let definitions = units.iter().enumerate().map(define_unit).collect();
    if let Some(function) = find_recursion(units, &definitions) {
        diagnostics
            .error(function.location, format!("the function `{}` calls itself, which GLSL forbids", function.name));
    }
    definitions
}

/// The definition in another unit that a prototype reaches by turning integers into floats, if there is just one.
fn only_convertible(units: &[&Shader], prototype: Callee, candidates: &[(Callee, &Function)]) -> Option<Callee> {
    let (types, declared) = (&units[prototype.unit].types, &units[prototype.unit].functions[prototype.function]);
    let widens = |from: Type, to: Type| {
        from.shape()
            .is_some_and(|from| from.scalar == Scalar::Int && to.shape() == Some(from.with_scalar(Scalar::Float)))
    };
    let mut fitting = candidates.iter().filter(|(there, defined)| {
        let is_same = |here, other| types.matches(here, &units[there.unit].types, other);
        let passes = |(given, taken): (&Parameter, &Parameter)| match given.direction {
            _ if given.direction != taken.direction => false,
            _ if is_same(given.ty, taken.ty) => true,
            Direction::In => widens(given.ty, taken.ty),
            Direction::Out => widens(taken.ty, given.ty),
            Direction::InOut => false,
        };
        there.unit != prototype.unit
            && is_same(declared.result, defined.result)
            && declared.parameters.len() == defined.parameters.len()
            && declared.parameters.iter().zip(&defined.parameters).all(passes)
    });
    fitting.next().filter(|_| fitting.next().is_none()).map(|&(callee, _)| callee)
}

/// A function that is on a cycle of calls.
fn find_recursion<'a>(units: &[&'a Shader], definitions: &Definitions) -> Option<&'a Function> {
    let function = |callee: Callee| &units[callee.unit].functions[callee.function];
    // Present once a function is reached, and true once all that it calls has been searched.
    let mut finished = FxHashMap::<Callee, bool>::default();
    for (root, definition) in defined(units) {
        let mut path = vec![(root, definition.callees.iter())];
        finished.entry(root).or_insert(false);
        while let Some((caller, callees)) = path.last_mut() {
            let Some(next) = callees.find_map(|callee| definitions[caller.unit][callee.index()]) else {
                finished.insert(*caller, true);
                path.pop();
                continue;
            };
            match finished.get(&next) {
                Some(false) => return Some(function(next)),
                Some(true) => {}
                None => {
                    finished.insert(next, false);
                    path.push((next, function(next).callees.iter()));
                }
            }
        }
    }
    None
}
