//! Writes flat code, folding constants, sharing equal values and forwarding stores on the way.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::memory::{Knowledge, Mark};
use super::simplify::simplify;
use super::{Address, Cell, Code, Node, Outputs, Pin, Port, Table, Term, Terms, Width};
use crate::interface::{MatrixForm, MatrixName, SamplerBinding, Scalar, Value};
use crate::ir::Word;
use crate::ir::scalar::{Alu, Op};

/// A function being written.
#[derive(Debug)]
pub struct Builder {
    pub(super) code: Code,
    knowledge: Knowledge,
    /// Where each pure node was last written, and in which scope, which may have ended since.
    shared: FxHashMap<Node, (u32, ScopeName)>,
    tables: FxHashMap<Table, u32>,
    scopes: Vec<Scope>,
    /// Inputs that are known to lie between 0 and 1.
    saturated: Vec<Term>,
    open_loops: u32,
    /// Of the operations being written.
    width: Width,
    work: usize,
}

impl Default for Builder {
    fn default() -> Self {
        /// Even the simplest stage has about this many before it is pruned, and growing the tables is slow.
        const NODES: usize = 400;
        let code = Code { nodes: Vec::with_capacity(NODES), ..Code::default() };
        let shared = FxHashMap::with_capacity_and_hasher(NODES, FxBuildHasher);
        let (knowledge, tables, scopes, saturated) = Default::default();
        Self { code, knowledge, shared, tables, scopes, saturated, open_loops: 0, width: Width::Full, work: 0 }
    }
}

/// How many scopes were open, and the node that opened the innermost.
type ScopeName = (u32, u32);

/// An open branch or loop.
#[derive(Debug)]
struct Scope {
    opener: u32,
    mark: Mark,
    /// The cells that the `If` before this `Else` changed.
    changed: Vec<u32>,
}

/// A point that [`Builder::roll_back`] can return to from the same scope.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint(usize, Mark);

impl Alu for Builder {
    type Term = Term;

    fn constant(&mut self, scalar: Scalar, word: Word) -> Term {
        Term::Constant(scalar, word)
    }

    fn apply(&mut self, op: Op, operands: &[Term]) -> Term {
        let operands = padded(operands);
        let width = if self.width == Width::Relaxed && op.is_on_floats() { Width::Relaxed } else { Width::Full };
        simplify(&self.code.nodes, op, operands).unwrap_or_else(|| self.pure(Node::Op(op, operands, width)))
    }
}

fn padded(terms: &[Term]) -> [Term; 3] {
    std::array::from_fn(|i| terms.get(i).copied().unwrap_or(Term::ZERO))
}

/// Values.
impl Builder {
    /// The code so far, with nothing removed.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The function, without what its effects do not need.
    pub fn finish(self) -> Code {
        self.code.prune()
    }

    /// The function as it was written.
    pub fn into_code(self) -> Code {
        self.code
    }

    /// A measure of the time and memory spent so far.
    pub fn work(&self) -> usize {
        self.work
    }

    pub fn add_work(&mut self, amount: usize) {
        self.work += amount;
    }

    /// Gives this width to the operations on floats that `write` adds.
    pub fn at_width<R>(&mut self, width: Width, write: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.width, width);
        let result = write(self);
        self.width = outer;
        result
    }

    /// Appends a node as it is, with no effect on what is known.
    pub(super) fn push(&mut self, node: Node) -> u32 {
        self.work += 1;
        self.code.nodes.push(node);
        self.code.nodes.len() as u32 - 1
    }

    /// The value of a node that depends on its operands alone.
    pub fn pure(&mut self, node: Node) -> Term {
        let (next, scopes) = (self.code.nodes.len() as u32, &self.scopes);
        let here = (next, (scopes.len() as u32, scopes.last().map_or(0, |scope| scope.opener)));
        let last = self.shared.entry(node).or_insert(here);
        let (index, (depth, opener)) = *last;
        if index != next && (depth == 0 || scopes.get(depth as usize - 1).is_some_and(|scope| scope.opener == opener)) {
            return Term::Node(index);
        }
        *last = here;
        Term::Node(self.push(node))
    }

    pub fn input(&mut self, pin: Pin) -> Term {
        self.pure(Node::Input(pin))
    }

    pub fn rename_inputs(&mut self, rename: impl FnMut(Pin) -> Pin) {
        self.code.rename_inputs(rename);
    }

    /// Returns the node that writes it.
    pub fn output(&mut self, port: Port, component: usize, value: Term) -> u32 {
        self.push(Node::Output(Pin { scalar: self.code.scalar(value), ..port.pin(component) }, value))
    }

    pub fn write_outputs(&mut self, outputs: &Outputs) {
        for (&port, values) in outputs {
            values.iter().enumerate().for_each(|(component, &value)| _ = self.output(port, component, value));
        }
    }

    pub fn emit_vertex(&mut self) {
        self.push(Node::EmitVertex);
    }

    pub fn end_primitive(&mut self) {
        self.push(Node::EndPrimitive);
    }

    pub fn vector(&mut self, terms: &[Term]) -> Term {
        self.pure(Node::Vector(terms.len() as u8, padded(terms)))
    }

    /// The terms that [`Builder::vector`] was given.
    pub fn unpack(&self, vector: Term) -> Terms {
        match vector {
            Term::Node(index) if let Node::Vector(len, terms) = self.code.nodes[index as usize] => {
                terms[..len.into()].into()
            }
            _ => unreachable!("lookups are given vectors"),
        }
    }

    /// The first `N` components of a node that yields a vector.
    pub fn components<const N: usize>(&mut self, node: Node) -> [Term; N] {
        let vector = self.pure(node);
        std::array::from_fn(|i| self.pure(Node::Component(vector, i as u8)))
    }

    pub fn table(&mut self, table: Table) -> u32 {
        *self.tables.entry(table).or_insert_with_key(|table| {
            self.code.tables.push(table.clone());
            self.code.tables.len() as u32 - 1
        })
    }

    /// One `vec4` of a value in the record.
    pub fn row(&mut self, value: Value, row: u32) -> [Term; 4] {
        match value {
            Value::Constant(words) => words.map(|word| Term::Constant(Scalar::Float, word)),
            Value::MatrixColumn(name, form, column) => self.row(Value::Matrix(name, form), column.into()),
            // Fog needs one row of the modelview matrix and lighting three, so it is kept as rows, each for itself.
            Value::Matrix(name @ MatrixName::ModelView, MatrixForm::Plain) => std::array::from_fn(|across| {
                self.stored_row(Value::MatrixColumn(name, MatrixForm::Transpose, across as u8), 0, Scalar::Float)
                    [row as usize]
            }),
            _ => self.stored_row(value, row, Scalar::Float),
        }
    }

    /// One row of a value, just as it lies in the record.
    pub fn stored_row(&mut self, value: Value, row: u32, scalar: Scalar) -> [Term; 4] {
        let table = self.table(Table::from_iter([value]));
        self.components(Node::Read { table, row, index: None, scalar })
    }

    /// Every `vec4` of a value in the record.
    pub fn rows(&mut self, value: Value) -> Terms {
        (0..value.size()).flat_map(|row| self.row(value, row)).collect()
    }

    /// A value in the record that is one `vec4`.
    pub fn read(&mut self, value: Value) -> [Term; 4] {
        self.row(value, 0)
    }

    pub fn sampler(&mut self, binding: SamplerBinding) -> u16 {
        let samplers = &mut self.code.samplers;
        self.work += samplers.len();
        let index = samplers.iter().position(|&known| known == binding).unwrap_or_else(|| {
            samplers.push(binding);
            samplers.len() - 1
        });
        index as u16
    }

    pub fn select(&mut self, condition: Term, accept: Term, reject: Term) -> Term {
        self.apply(Op::Select(Scalar::Float), &[condition, accept, reject])
    }

    /// The one of a few terms that `index` names.
    pub fn pick(&mut self, scalar: Scalar, terms: &[Term], index: Term) -> Term {
        (1..).zip(&terms[1..]).fold(terms[0], |chosen, (lane, &term)| {
            let is_lane = self.apply(Op::IntEqual, &[index, Term::int(lane)]);
            self.apply(Op::Select(scalar), &[is_lane, term, chosen])
        })
    }

    pub fn assume_saturated(&mut self, terms: [Term; 4]) {
        self.saturated.extend(terms);
    }

    pub fn saturate(&mut self, term: Term) -> Term {
        match self.code.source(term) {
            _ if self.saturated.contains(&term) => term,
            Some((Value::Current(slot) | Value::Saturated(slot), lane)) => self.read(Value::Saturated(slot))[lane],
            _ => self.apply(Op::Clamp, &[term, Term::ZERO, Term::ONE]),
        }
    }
}

/// Variables.
impl Builder {
    /// A variable that has these contents when the function starts. Returns its cells.
    pub fn global(&mut self, contents: impl IntoIterator<Item = (Scalar, Word)>) -> Range<u32> {
        let first = self.code.cells.len() as u32;
        for (scalar, initial) in contents {
            self.code.cells.push(Cell { scalar, initial, first, len: 0 });
            self.knowledge.add_cell(Some(Term::Constant(scalar, initial)));
        }
        let cells = &mut self.code.cells[first as usize..];
        let len = cells.len() as u32;
        cells.iter_mut().for_each(|cell| cell.len = len);
        self.work += len as usize;
        first..first + len
    }

    /// A variable that is zero whenever execution reaches this point.
    pub fn local(&mut self, scalars: impl IntoIterator<Item = Scalar>) -> Range<u32> {
        let cells = self.global(scalars.into_iter().map(|scalar| (scalar, 0)));
        if self.open_loops > 0 {
            for cell in cells.clone() {
                self.push(Node::Store(cell.into(), Term::Constant(self.code.cells[cell as usize].scalar, 0)));
            }
        }
        cells
    }

    /// The value of a cell, if it takes no load to get it.
    pub fn known(&self, cell: u32) -> Option<Term> {
        self.knowledge.get(cell)
    }

    /// Records that a cell must hold `value` here.
    pub fn assume(&mut self, cell: u32, value: Term) {
        self.knowledge.set(cell, Some(value));
    }

    pub fn forget(&mut self, cells: impl IntoIterator<Item = u32>) {
        for cell in cells {
            self.work += 1;
            self.knowledge.set(cell, None);
        }
    }

    pub fn load(&mut self, address: impl Into<Address>) -> Term {
        let address = address.into();
        if address.index.is_some() {
            return Term::Node(self.push(Node::Load(address)));
        }
        self.known(address.cell).unwrap_or_else(|| {
            let value = Term::Node(self.push(Node::Load(address)));
            self.assume(address.cell, value);
            value
        })
    }

    pub fn load_all(&mut self, cells: Range<u32>) -> Terms {
        cells.map(|cell| self.load(cell)).collect()
    }

    /// A store with an index leaves it to the caller to [`forget`](Self::forget) the variable.
    pub fn store(&mut self, address: impl Into<Address>, value: Term) {
        let address = address.into();
        if address.index.is_none() {
            if self.known(address.cell) == Some(value) {
                return;
            }
            self.assume(address.cell, value);
        }
        self.push(Node::Store(address, value));
    }

    pub fn store_all(&mut self, cells: Range<u32>, values: &[Term]) {
        cells.zip(values).for_each(|(cell, &value)| self.store(cell, value));
    }
}

/// Control flow.
impl Builder {
    fn open(&mut self, node: Node, changed: Vec<u32>) {
        let opener = self.push(node);
        self.scopes.push(Scope { opener, mark: self.knowledge.mark(), changed });
        self.code.depth = self.code.depth.max(self.scopes.len() as u32);
    }

    /// Returns the cells that the scope changed.
    fn close(&mut self) -> Vec<u32> {
        let scope = self.scopes.pop().expect("scopes are balanced");
        let mut changed = self.knowledge.rewind(scope.mark);
        changed.extend(scope.changed);
        changed
    }

    pub fn begin_if(&mut self, condition: Term) {
        self.open(Node::If(condition), Vec::new());
    }

    pub fn begin_else(&mut self) {
        let changed = self.close();
        self.open(Node::Else, changed);
    }

    pub fn end_if(&mut self) {
        let changed = self.close();
        self.forget(changed);
        self.push(Node::EndIf);
    }

    /// The caller must first [`forget`](Self::forget) what one iteration can leave for the next.
    pub fn begin_loop(&mut self) {
        self.open_loops += 1;
        self.open(Node::Loop, Vec::new());
    }

    pub fn end_loop(&mut self) {
        self.open_loops -= 1;
        let changed = self.close();
        self.forget(changed);
        self.push(Node::EndLoop);
    }

    pub fn break_if(&mut self, condition: Term) {
        if condition != Term::FALSE {
            self.push(Node::BreakIf(condition));
        }
    }

    pub fn discard_if(&mut self, condition: Term) {
        if condition != Term::FALSE {
            self.push(Node::DiscardIf(condition));
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.code.nodes.len(), self.knowledge.mark())
    }

    pub fn roll_back(&mut self, Checkpoint(nodes, mark): Checkpoint) {
        self.shared.retain(|_, &mut (index, _)| (index as usize) < nodes);
        self.work += self.shared.len() / 16;
        self.code.nodes.truncate(nodes);
        self.knowledge.rewind(mark);
    }
}
