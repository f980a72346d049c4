//! Copies one function into another.

use rustc_hash::FxHashMap;

use super::{Address, Builder, Code, Node, Outputs, Pin, Term};
use crate::ir::scalar::Alu;

impl Builder {
    /// Writes a copy of `code` here, folding again whatever has become known. Its outputs are returned, not written.
    ///
    /// `input` gives the value of each input. `lookup` is given each [`Node::Sample`] and [`Node::Size`], whose operands are this
    /// function's and whose sampler is `code`'s, and gives its four components.
    pub fn inline(
        &mut self,
        code: &Code,
        mut input: impl FnMut(&mut Self, Pin) -> Term,
        lookup: impl FnMut(&mut Self, Node) -> [Term; 4],
    ) -> Outputs {
        self.inline_emitting(code, |builder, pin, _| input(builder, pin), lookup, |_, _| ())
    }

    /// As [`Self::inline`], for any stage. `input` is also told which of a primitive's vertices is meant, and `emit` is
    /// given the outputs of each vertex before that is emitted.
    pub fn inline_emitting(
        &mut self,
        code: &Code,
        mut input: impl FnMut(&mut Self, Pin, Option<u8>) -> Term,
        mut lookup: impl FnMut(&mut Self, Node) -> [Term; 4],
        mut emit: impl FnMut(&mut Self, Outputs),
    ) -> Outputs {
        let cells = self.code.cells.len() as u32;
        self.code.traits = code.traits;
        for variable in code.cells.chunk_by(|a, b| a.first == b.first) {
            self.global(variable.iter().map(|cell| (cell.scalar, cell.initial)));
        }
        let moved = |address: Address| Address { cell: address.cell + cells, ..address };
        let mut copies: Vec<Term> = Vec::with_capacity(code.nodes.len());
        let (mut texels, mut outputs) = (FxHashMap::default(), Outputs::new());
        let copy_of = |copies: &[Term], term| if let Term::Node(index) = term { copies[index as usize] } else { term };
        for &original in &code.nodes {
            let mut node = original;
            node.for_each_operand(|term| *term = copy_of(&copies, *term));
            let copy = match node {
                Node::Input(pin) => input(self, pin, None),
                Node::VertexInput(pin, vertex) => input(self, pin, Some(vertex)),
                Node::EmitVertex => {
                    emit(self, std::mem::take(&mut outputs));
                    self.emit_vertex();
                    Term::ZERO
                }
                Node::Op(op, operands, width) => self.at_width(width, |builder| builder.apply(op, &operands)),
                Node::Sample { .. } | Node::Size { .. } => {
                    texels.insert(Term::Node(copies.len() as u32), lookup(self, node));
                    Term::ZERO
                }
                Node::Component(..)
                    if let Node::Component(vector, i) = original
                        && let Some(texel) = texels.get(&vector) =>
                {
                    texel[usize::from(i)]
                }
                Node::Output(pin, value) => {
                    outputs.entry(pin.port).or_default().push(value);
                    Term::ZERO
                }
                Node::Read { table, row, index, scalar } => {
                    let table = self.table(code.tables[table as usize].clone());
                    self.pure(Node::Read { table, row, index, scalar })
                }
                Node::Vector(..) | Node::Component(..) | Node::Fetch { .. } => self.pure(node),
                Node::Load(address) => Term::Node(self.push(Node::Load(moved(address)))),
                Node::Store(address, value) => Term::Node(self.push(Node::Store(moved(address), value))),
                _ => {
                    self.control(node);
                    Term::ZERO
                }
            };
            copies.push(copy);
        }
        outputs
    }

    fn control(&mut self, node: Node) {
        match node {
            Node::If(condition) => self.begin_if(condition),
            Node::EndPrimitive => self.end_primitive(),
            Node::Else => self.begin_else(),
            Node::EndIf => self.end_if(),
            Node::Loop => self.begin_loop(),
            Node::EndLoop => self.end_loop(),
            Node::BreakIf(condition) => self.break_if(condition),
            Node::DiscardIf(condition) => self.discard_if(condition),
            _ => unreachable!("{node:?} is not control flow"),
        }
    }
}
