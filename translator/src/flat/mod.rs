//! Flat code: one function of scalar operations in a single list, with structured control flow marked inline.
//!
//! Calls are inlined and vectors split before code gets here. That makes folding, sharing, removing dead code and
//! packing varyings exact to the component, and lets every pass be a loop. Drivers split vectors in any case.
//! This folder calls only `ir` and `interface`.

mod builder;
mod inline;
mod memory;
mod port;
mod prune;
mod simplify;
mod table;

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

pub use builder::Builder;
pub use port::{CapturePlace, Interpolation, Outputs, Pin, Port};
pub use table::{Table, block_kind};

use crate::interface::{GeometryLayout, SamplerBinding, Scalar, Slot, Value};
use crate::ir::Word;
use crate::ir::expand::Components;
use crate::ir::scalar::Op;

/// One stage's function.
#[derive(Clone, Debug, Default, Hash)]
pub struct Code {
    /// In order of execution. A value may be used until the `If`, `Else` or `Loop` around it ends.
    pub nodes: Vec<Node>,
    pub cells: Vec<Cell>,
    pub tables: Vec<Table>,
    pub samplers: Vec<SamplerBinding>,
    /// The deepest nesting of control flow.
    pub depth: u32,
    pub traits: Traits,
}

/// What a stage declares about its inputs and outputs as a whole.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Traits {
    /// Whether the shader wants some varying to be the same in every program that computes it alike.
    pub has_invariant_varyings: bool,
    /// How the primary and the secondary colour are interpolated, unless the shade model decides.
    pub colors: [Option<Interpolation>; 2],
    pub geometry: Option<GeometryLayout>,
    /// Whether it is of GLSL 1.30 or later, whose depth comparisons give one float.
    pub has_scalar_comparisons: bool,
}

impl Code {
    /// Every use of an input.
    pub fn inputs(&self) -> impl Iterator<Item = Pin> {
        self.nodes
            .iter()
            .filter_map(|node| if let Node::Input(pin) | Node::VertexInput(pin, _) = node { Some(*pin) } else { None })
    }

    /// The locations that the inputs of one vertex fill, if those of one type are packed together.
    pub fn input_locations(&self) -> usize {
        let is_counted = |pin: &Pin| pin.port != Port::PrimitiveId;
        let pins = BTreeSet::from_iter(self.inputs().filter(is_counted).map(|pin| (pin.scalar, pin)));
        Vec::from_iter(pins).chunk_by(|a, b| a.0 == b.0).map(|alike| alike.len().div_ceil(4)).sum()
    }

    /// Every write of an output.
    pub fn outputs(&self) -> impl Iterator<Item = Pin> {
        self.nodes.iter().filter_map(|node| if let Node::Output(pin, _) = node { Some(*pin) } else { None })
    }

    pub fn rename_inputs(&mut self, mut rename: impl FnMut(Pin) -> Pin) {
        for node in &mut self.nodes {
            if let Node::Input(pin) | Node::VertexInput(pin, _) = node {
                *pin = rename(*pin);
            }
        }
    }

    /// Every use of an attribute, whether it is an input or fetched, with its type.
    pub fn attributes(&self) -> impl Iterator<Item = (Slot, Scalar)> {
        self.nodes.iter().filter_map(|node| match *node {
            Node::Input(Pin { port: Port::Attribute(slot), scalar, .. }) | Node::Fetch { slot, scalar, .. } => {
                Some((slot, scalar))
            }
            _ => None,
        })
    }

    /// The set of the slots of [`Self::attributes`].
    pub fn slots(&self) -> u32 {
        self.attributes().fold(0, |set, (slot, _)| set | slot.bit())
    }

    /// The value of one `vec4` and the lane of it, if `term` is nothing but such a float.
    pub fn source(&self, term: Term) -> Option<(Value, usize)> {
        let Term::Node(at) = term else { return None };
        let Node::Component(Term::Node(read), lane) = self.nodes[at as usize] else { return None };
        let Node::Read { table, row: 0, index: None, scalar: Scalar::Float } = self.nodes[read as usize] else {
            return None;
        };
        let &[value] = self.tables[table as usize].values() else { return None };
        Some((value, lane.into()))
    }

    /// The type of a scalar, or of a vector's components.
    pub fn scalar(&self, term: Term) -> Scalar {
        let node = match term {
            Term::Constant(scalar, _) => return scalar,
            Term::Node(at) => self.nodes[at as usize],
        };
        match node {
            Node::Input(Pin { scalar, .. }) | Node::Read { scalar, .. } | Node::Fetch { scalar, .. } => scalar,
            Node::VertexInput(pin, _) => pin.scalar,
            Node::Op(op, ..) => op.result(),
            Node::Component(vector, _) => self.scalar(vector),
            Node::Sample { sampler, .. } => self.samplers[usize::from(sampler)].scalar,
            Node::Vector(_, [first, ..]) => self.scalar(first),
            Node::Size { .. } => Scalar::Int,
            Node::Load(Address { cell, .. }) => self.cells[cell as usize].scalar,
            _ => unreachable!("{node:?} has no value"),
        }
    }

    /// Whether the value of a port is made of floats.
    pub fn are_floats(&self, terms: &[Term]) -> bool {
        terms.first().is_none_or(|&term| self.scalar(term) == Scalar::Float)
    }

    /// The cells of the variable that `cell` belongs to.
    pub fn variable(&self, cell: u32) -> std::ops::Range<usize> {
        let Cell { first, len, .. } = self.cells[cell as usize];
        first as usize..(first + len) as usize
    }
}

/// A scalar operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Constant(Scalar, Word),
    /// The result of the node at this index.
    Node(u32),
}

/// The scalars of a value of any type.
pub type Terms = Components<Term>;

impl Term {
    pub const ZERO: Self = Self::float(0.0);
    pub const ONE: Self = Self::float(1.0);
    pub const TRUE: Self = Self::bool(true);
    pub const FALSE: Self = Self::bool(false);

    pub const fn float(value: f32) -> Self {
        Self::Constant(Scalar::Float, value.to_bits())
    }

    pub const fn int(value: u32) -> Self {
        Self::Constant(Scalar::Int, value)
    }

    pub const fn uint(value: u32) -> Self {
        Self::Constant(Scalar::Uint, value)
    }

    pub const fn bool(value: bool) -> Self {
        Self::Constant(Scalar::Bool, value as Word)
    }

    pub const fn known(self) -> Option<Word> {
        match self {
            Self::Constant(_, word) => Some(word),
            Self::Node(_) => None,
        }
    }
}

/// One scalar of a variable.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Cell {
    pub scalar: Scalar,
    pub initial: Word,
    /// The variable's first cell.
    pub first: u32,
    /// The variable's number of cells.
    pub len: u32,
}

/// A cell, or with `index` the one that many further on in the same variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub cell: u32,
    pub index: Option<Term>,
}

impl From<u32> for Address {
    fn from(cell: u32) -> Self {
        Self { cell, index: None }
    }
}

/// How a lookup chooses its level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Implicit,
    Bias(Term),
    Exact(Term),
    /// Two [`Node::Vector`]s.
    Gradient(Term, Term),
    /// The coordinate is of integers, and names one texel of this level, or this sample of one.
    Texel(Term),
}

/// How many bits an operation on floats needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Full,
    /// The device may use 16, as for `mediump`.
    Relaxed,
}

/// A link hashes every node twice, so the usual width adds nothing to it. The other adds a byte that starts no node.
impl Hash for Width {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if *self == Self::Relaxed {
            state.write_u8(u8::MAX);
        }
    }
}

/// One step of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Input(Pin),
    /// An input of a geometry stage, from the primitive's vertex with this number.
    VertexInput(Pin, u8),
    /// Operands that the operation does not have are zero.
    Op(Op, [Term; 3], Width),
    /// The first so many of these scalars, as the operand of a lookup.
    Vector(u8, [Term; 3]),
    /// A component of a `Read`, `Fetch`, `Sample` or `Size`.
    Component(Term, u8),
    /// The four scalars at `row + index` in a table of the record. A row is always read as the same type.
    Read {
        table: u32,
        row: u32,
        index: Option<Term>,
        scalar: Scalar,
    },
    /// An attribute of the vertex that starts at this index of the record buffer.
    Fetch {
        vertex: Term,
        slot: Slot,
        scalar: Scalar,
    },
    /// A texture lookup. With a reference, every component is the result of the comparison.
    Sample {
        sampler: u16,
        coordinate: Term,
        reference: Option<Term>,
        level: Level,
        /// In texels.
        offset: [i8; 3],
    },
    /// The size of a texture's base level along each axis, and then the number of its layers.
    Size {
        sampler: u16,
    },
    Load(Address),
    Store(Address, Term),
    If(Term),
    Else,
    EndIf,
    Loop,
    EndLoop,
    BreakIf(Term),
    DiscardIf(Term),
    /// Writes one scalar of a port. A port is written whole, with no control flow between its scalars.
    Output(Pin, Term),
    /// Makes a vertex of the outputs that were written just before it.
    EmitVertex,
    EndPrimitive,
}

impl Node {
    /// Whether it does something that is seen outside the function, so that it stays although nothing uses it.
    pub fn is_effect(&self) -> bool {
        matches!(self, Self::Output(..) | Self::DiscardIf(_) | Self::EmitVertex | Self::EndPrimitive)
    }

    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Term)) {
        match self {
            Self::Op(_, terms, _) | Self::Vector(_, terms) => terms.iter_mut().for_each(visit),
            Self::Component(term, ..) | Self::Fetch { vertex: term, .. } => visit(term),
            Self::If(term) | Self::BreakIf(term) | Self::DiscardIf(term) | Self::Output(_, term) => visit(term),
            Self::Read { index, .. } | Self::Load(Address { index, .. }) => index.iter_mut().for_each(visit),
            Self::Store(Address { index, .. }, value) => index.iter_mut().chain([value]).for_each(visit),
            Self::Sample { coordinate, reference, level, .. } => {
                reference.iter_mut().chain([coordinate]).for_each(&mut visit);
                match level {
                    Level::Implicit => {}
                    Level::Bias(term) | Level::Exact(term) | Level::Texel(term) => visit(term),
                    Level::Gradient(x, y) => [x, y].into_iter().for_each(visit),
                }
            }
            Self::Input(_) | Self::Size { .. } | Self::Else | Self::EndIf | Self::Loop | Self::EndLoop => {}
            Self::VertexInput(..) | Self::EmitVertex | Self::EndPrimitive => {}
        }
    }
}
