//! Flat code as steps on numbered registers, with what is the same for all vertices set apart.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::flat::{Address, Code, Level, Node, Pin, Port, Term};
use crate::interface::{BlockKind, Slot};
use crate::ir::Word;
use crate::ir::scalar::Op;

/// Holds one scalar in each lane. A vector takes four in a row. A step's operands have lower numbers than its result.
pub type Register = u32;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Op {
        op: Op,
        operands: [Register; 3],
        out: Register,
    },
    /// `a * b + c`, rounded twice like the two operations that it stands for.
    MultiplyAdd {
        operands: [Register; 3],
        out: Register,
    },
    Input {
        slot: Slot,
        component: u8,
        out: Register,
    },
    Instance {
        out: Register,
    },
    /// The vector at `row`, or that many further on as `index` says, in a block of values.
    Read {
        block: u8,
        row: u32,
        index: Option<Register>,
        out: Register,
    },
    Size {
        sampler: u16,
        out: Register,
    },
    /// One of [`Steps::lookups`].
    Sample {
        lookup: u32,
        out: Register,
    },
    Load {
        cell: u32,
        index: Option<Register>,
        out: Register,
    },
    Store {
        cell: u32,
        index: Option<Register>,
        value: Register,
    },
    /// Without lanes to run, it goes on at `skip`: its `Else` or its end.
    If {
        condition: Register,
        skip: u32,
    },
    Else {
        skip: u32,
    },
    EndIf,
    Loop,
    /// `skip` is the end of the innermost block that it is in.
    BreakIf {
        condition: Register,
        skip: u32,
    },
    EndLoop {
        first: u32,
    },
}

#[derive(Debug)]
pub struct Lookup {
    pub sampler: u16,
    pub coordinate: [Register; 3],
    pub reference: Option<Register>,
    pub detail: Detail,
    pub offset: [i8; 3],
}

#[derive(Debug)]
pub enum Detail {
    Exact(Register),
    Gradients([[Register; 3]; 2]),
    Texel(Register),
}

#[derive(Debug, Default)]
pub struct Steps {
    /// The steps that depend on values alone. They run only when those have changed.
    pub uniform: Vec<Step>,
    pub varying: Vec<Step>,
    pub lookups: Vec<Lookup>,
    pub constants: FxHashMap<Word, Register>,
    /// What each cell starts as.
    pub cells: Vec<Word>,
    /// For each register, whether it is the same for all vertices.
    is_uniform: Vec<bool>,
    /// For each node so far, its first register.
    homes: Vec<Register>,
    outputs: BTreeMap<Port, Vec<Register>>,
}

impl Steps {
    /// `places` has each table's block and offset.
    pub fn new(code: &Code, places: &[(BlockKind, u32)]) -> Self {
        let mut steps = Self { cells: code.cells.iter().map(|cell| cell.initial).collect(), ..Self::default() };
        let is_fused = fused_products(code);
        for (index, &node) in code.nodes.iter().enumerate() {
            let home = match product_in(node, code, |product| is_fused[product]) {
                Some((_, terms)) => {
                    let operands = terms.map(|term| steps.register(term));
                    steps.emit(steps.are_uniform(&operands), 1, |out| Step::MultiplyAdd { operands, out })
                }
                None if is_fused[index] => Register::MAX,
                None => steps.add(node, code, places),
            };
            steps.homes.push(home);
        }
        link_jumps(&mut steps.varying);
        steps
    }

    pub fn registers(&self) -> usize {
        self.is_uniform.len()
    }

    pub fn output(&self, port: Port) -> Option<&[Register]> {
        self.outputs.get(&port).map(Vec::as_slice)
    }

    pub fn constants(&mut self, values: [f32; 4]) -> [Register; 4] {
        values.map(|value| self.register(Term::float(value)))
    }

    fn register(&mut self, term: Term) -> Register {
        match term {
            Term::Node(index) => self.homes[index as usize],
            Term::Constant(_, word) => *self.constants.entry(word).or_insert_with(|| {
                self.is_uniform.push(true);
                self.is_uniform.len() as Register - 1
            }),
        }
    }

    fn are_uniform(&self, registers: &[Register]) -> bool {
        registers.iter().all(|&register| self.is_uniform[register as usize])
    }

    /// Adds a step whose result takes `size` new registers, and returns the first.
    fn emit(&mut self, is_uniform: bool, size: usize, step: impl FnOnce(Register) -> Step) -> Register {
        let out = self.registers() as Register;
        self.is_uniform.resize(self.registers() + size, is_uniform);
        if is_uniform { &mut self.uniform } else { &mut self.varying }.push(step(out));
        out
    }

    /// Adds a step that has no result.
    fn act(&mut self, step: Step) -> Register {
        self.emit(false, 0, |_| step)
    }

    fn add(&mut self, node: Node, code: &Code, places: &[(BlockKind, u32)]) -> Register {
        match node {
            Node::Op(op, terms, _) => {
                let operands = terms.map(|term| self.register(term));
                self.emit(self.are_uniform(&operands), 1, |out| Step::Op { op, operands, out })
            }
            Node::Input(Pin { port: Port::Attribute(slot), component, .. }) => {
                self.emit(false, 1, |out| Step::Input { slot, component: component as u8, out })
            }
            Node::Input(Pin { port: Port::InstanceId, .. }) => self.emit(false, 1, |out| Step::Instance { out }),
            Node::Component(vector, component) => self.register(vector) + Register::from(component),
            Node::Read { table, row, index, .. } => {
                let ((block, offset), index) = (places[table as usize], index.map(|term| self.register(term)));
                let read = |out| Step::Read { block: block as u8, row: offset + row, index, out };
                self.emit(self.are_uniform(index.as_slice()), 4, read)
            }
            Node::Size { sampler } => self.emit(false, 4, |out| Step::Size { sampler, out }),
            Node::Sample { sampler, coordinate, reference, level, offset } => {
                let detail = match level {
                    Level::Implicit => Detail::Exact(self.register(Term::ZERO)),
                    Level::Exact(detail) | Level::Bias(detail) => Detail::Exact(self.register(detail)),
                    Level::Texel(level) => Detail::Texel(self.register(level)),
                    Level::Gradient(x, y) => Detail::Gradients([x, y].map(|gradient| self.vector(gradient, code))),
                };
                let (coordinate, reference) = (self.vector(coordinate, code), reference.map(|it| self.register(it)));
                let lookup = self.lookups.len() as u32;
                self.lookups.push(Lookup { sampler, coordinate, reference, detail, offset });
                self.emit(false, 4, |out| Step::Sample { lookup, out })
            }
            Node::Load(Address { cell, index }) => {
                let index = index.map(|term| self.register(term));
                self.emit(false, 1, |out| Step::Load { cell, index, out })
            }
            Node::Store(Address { cell, index }, value) => {
                let (index, value) = (index.map(|term| self.register(term)), self.register(value));
                self.act(Step::Store { cell, index, value })
            }
            Node::If(term) | Node::BreakIf(term) => {
                let (condition, skip) = (self.register(term), 0);
                self.act(if let Node::If(_) = node {
                    Step::If { condition, skip }
                } else {
                    Step::BreakIf { condition, skip }
                })
            }
            // A vertex stage writes each output once, at its end.
            Node::Output(pin, value) => {
                let register = self.register(value);
                self.outputs.entry(pin.port).or_default().push(register);
                register
            }
            Node::Else => self.act(Step::Else { skip: 0 }),
            Node::EndIf => self.act(Step::EndIf),
            Node::Loop => self.act(Step::Loop),
            Node::EndLoop => self.act(Step::EndLoop { first: 0 }),
            // A lookup takes its vectors apart itself, and the rest belong to other stages.
            Node::Vector(..) | Node::Input(_) | Node::Fetch { .. } | Node::DiscardIf(_) => self.register(Term::ZERO),
            Node::VertexInput(..) | Node::EmitVertex | Node::EndPrimitive => self.register(Term::ZERO),
        }
    }

    /// The components of a lookup's operand.
    fn vector(&mut self, term: Term, code: &Code) -> [Register; 3] {
        let terms = match term {
            Term::Node(index) if let Node::Vector(_, terms) = code.nodes[index as usize] => terms,
            _ => [term; 3],
        };
        terms.map(|term| self.register(term))
    }
}

/// If `node` adds a product that `qualifies`: that product's index, and its factors with what is added to it.
fn product_in(node: Node, code: &Code, qualifies: impl Fn(usize) -> bool) -> Option<(usize, [Term; 3])> {
    let Node::Op(Op::Add, [x, y, _], _) = node else { return None };
    [(y, x), (x, y)].into_iter().find_map(|(product, addend)| {
        let Term::Node(index) = product else { return None };
        let Node::Op(Op::Multiply, [a, b, _], _) = code.nodes[index as usize] else { return None };
        qualifies(index as usize).then_some((index as usize, [a, b, addend]))
    })
}

/// For each node, whether it is a product that only one sum uses, and is done with it. Most of a vertex stage is such pairs.
fn fused_products(code: &Code) -> Vec<bool> {
    let (mut uses, mut is_fused) = (vec![0u32; code.nodes.len()], vec![false; code.nodes.len()]);
    let mut count = |term: Term| {
        if let Term::Node(index) = term {
            uses[index as usize] += 1;
        }
    };
    code.nodes.iter().copied().for_each(|mut node| node.for_each_operand(|term| count(*term)));
    for (product, _) in code.nodes.iter().filter_map(|&node| product_in(node, code, |product| uses[product] == 1)) {
        is_fused[product] = true;
    }
    is_fused
}

/// Tells each step of control flow where it may jump to.
fn link_jumps(steps: &mut [Step]) {
    // For each open block: the step that opened it, and then its breaks.
    let mut blocks: Vec<Vec<usize>> = Vec::new();
    for at in 0..steps.len() {
        if let Step::Else { .. } | Step::EndIf | Step::EndLoop { .. } = steps[at] {
            for jumper in blocks.pop().unwrap_or_default() {
                match &mut steps[jumper] {
                    Step::If { skip, .. } | Step::Else { skip } | Step::BreakIf { skip, .. } => *skip = at as u32,
                    _ => steps[at] = Step::EndLoop { first: jumper as u32 + 1 },
                }
            }
        }
        match (steps[at], blocks.last_mut()) {
            (Step::If { .. } | Step::Else { .. } | Step::Loop, _) => blocks.push(vec![at]),
            (Step::BreakIf { .. }, Some(block)) => block.push(at),
            _ => {}
        }
    }
}
