//! Nested scopes of variables, structure names and default precisions.

use crate::front::glsl::token::Name;
use crate::ir::{Constant, Global, Handle, Local, Precision, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Global(Handle<Global>),
    Local(Handle<Local>),
}

/// A variable that has storage.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub home: Home,
    /// Whether it is declared `const`.
    pub read_only: bool,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub enum Entity {
    Variable(Variable),
    /// A member of a uniform block that has no instance name.
    Member(Variable),
    Constant {
        value: Constant,
        ty: Type,
        precision: Option<Precision>,
    },
    Struct(Type),
}

#[derive(Clone, Copy)]
struct Binding {
    entity: Entity,
    level: usize,
}

/// The innermost meaning of each name, with what to restore as scopes close.
pub struct Scopes {
    bindings: Vec<Option<Binding>>,
    hidden: Vec<(Name, Option<Binding>)>,
    /// The `precision` statements in force, each with the level of its scope.
    precisions: Vec<(Type, Precision, usize)>,
    /// One for each open scope but the global one.
    marks: Vec<Mark>,
}

struct Mark {
    /// How long `hidden` was when the scope opened.
    hidden: usize,
    /// Whether this is the body of a function or loop, which strictly is one scope with its head.
    is_body: bool,
}

impl Scopes {
    pub fn new(names: usize) -> Self {
        Self { bindings: vec![None; names], hidden: Vec::new(), precisions: Vec::new(), marks: Vec::new() }
    }

    pub fn is_global(&self) -> bool {
        self.marks.is_empty()
    }

    pub fn open(&mut self, is_body: bool) {
        self.marks.push(Mark { hidden: self.hidden.len(), is_body });
    }

    pub fn close(&mut self) {
        let mark = self.marks.pop().map_or(0, |mark| mark.hidden);
        for (name, binding) in self.hidden.drain(mark..).rev() {
            self.bindings[name.index()] = binding;
        }
        while self.precisions.pop_if(|&mut (.., level)| level > self.marks.len()).is_some() {}
    }

    pub fn set_precision(&mut self, ty: Type, precision: Precision) {
        self.precisions.retain(|&(other, _, level)| (other, level) != (ty, self.marks.len()));
        self.precisions.push((ty, precision, self.marks.len()));
    }

    pub fn precision(&self, ty: Type) -> Option<Precision> {
        self.precisions.iter().rfind(|statement| statement.0 == ty).map(|statement| statement.1)
    }

    pub fn find(&self, name: Name) -> Option<Entity> {
        self.bindings[name.index()].map(|binding| binding.entity)
    }

    /// The meaning that the innermost scope itself gives `name`.
    pub fn find_here(&self, name: Name) -> Option<Entity> {
        self.find_at(name, 0)
    }

    /// Whether the innermost scope is a body whose head declares `name`.
    pub fn is_in_head(&self, name: Name) -> bool {
        self.marks.last().is_some_and(|mark| mark.is_body) && self.find_at(name, 1).is_some()
    }

    fn find_at(&self, name: Name, outwards: usize) -> Option<Entity> {
        let binding = self.bindings[name.index()].filter(|binding| binding.level + outwards == self.marks.len());
        binding.map(|binding| binding.entity)
    }

    pub fn bind(&mut self, name: Name, entity: Entity) {
        let previous = self.bindings[name.index()].replace(Binding { entity, level: self.marks.len() });
        self.hidden.push((name, previous));
    }

    /// Gives a global meaning to a name that has none.
    pub fn bind_globally(&mut self, name: Name, entity: Entity) {
        self.bindings[name.index()] = Some(Binding { entity, level: 0 });
    }
}
