//! One naga expression or statement for each node.

use naga::{Block, EntryPoint, Expression, MathFunction, Module, SampleLevel, ShaderStage, Statement};

use super::blocks::BlockReader;
use super::finish::Variable;
use super::function::Expr;
use super::ports::Ports;
use super::resources::Variables;
use super::textures::Texture;
use super::{FunctionWriter, StageLayout};
use crate::flat::{Address, Code, Level, Node, Term, Width};
use crate::ir::Scalar;
use crate::ir::scalar::Op;

struct Body<'a> {
    code: &'a Code,
    layout: &'a StageLayout,
    writer: FunctionWriter,
    ports: Ports<'a>,
    blocks: BlockReader<'a>,
    textures: Vec<Texture>,
    variables: Variables<'a>,
    /// The value of each node so far.
    values: Vec<Option<Expr>>,
    /// The condition of each open branch, and its first block once that is finished.
    branches: Vec<(Expr, Option<Block>)>,
    /// A variable that says that the fragment is discarded, where it must run on for its neighbours' derivatives.
    discarded: Option<Expr>,
}

/// Also returns the port that each private variable stands for.
pub fn write(code: &Code, layout: &StageLayout) -> (Module, Vec<Variable>) {
    let mut writer = FunctionWriter::default();
    let mut ports = Ports::new(&mut writer, layout, code);
    let blocks = BlockReader::new(&mut writer, &mut ports, layout, code);
    let textures = code.samplers.iter().zip(&layout.textures);
    let textures = textures.map(|(&sampler, &binding)| Texture::new(&mut writer, sampler, binding)).collect();
    let discarded = derivatives_follow_discard(&code.nodes).then(|| {
        let ty = writer.vector_type(Scalar::Bool, 1);
        writer.variable(ty, None)
    });
    let variables = Variables::new(code);
    let (values, branches) = (Vec::with_capacity(code.nodes.len()), Vec::new());
    let mut body = Body { code, layout, writer, ports, blocks, textures, variables, values, branches, discarded };
    for &node in &code.nodes {
        let value = body.node(node);
        body.values.push(value);
    }
    body.finish()
}

fn derivatives_follow_discard(nodes: &[Node]) -> bool {
    let (mut loops, mut discards, mut derivatives_repeat) = (0, false, false);
    nodes.iter().any(|node| {
        let takes_derivatives = matches!(
            node,
            Node::Op(Op::DerivativeX | Op::DerivativeY, ..)
                | Node::Sample { level: Level::Implicit | Level::Bias(_), .. }
        );
        loops += i32::from(*node == Node::Loop) - i32::from(*node == Node::EndLoop);
        discards |= matches!(node, Node::DiscardIf(_));
        derivatives_repeat = loops > 0 && (derivatives_repeat || takes_derivatives);
        discards && (takes_derivatives || derivatives_repeat)
    })
}

impl Body<'_> {
    fn finish(mut self) -> (Module, Vec<Variable>) {
        self.if_discarded(Statement::Kill);
        self.ports.flush(&mut self.writer);
        self.writer.statement(Statement::Return { value: None });
        let FunctionWriter { mut module, function, .. } = self.writer;
        module.entry_points.push(EntryPoint {
            name: "main".into(),
            // This stage may use every operation. The finishing pass declares the true one.
            stage: ShaderStage::Fragment,
            early_depth_test: None,
            workgroup_size: [0; 3],
            workgroup_size_overrides: None,
            function,
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        });
        (module, self.ports.variables)
    }

    fn term(&mut self, term: Term) -> Expr {
        match term {
            Term::Constant(scalar, word) => self.writer.literal(scalar, word),
            Term::Node(index) => self.values[index as usize].expect("operands have values"),
        }
    }

    fn terms(&mut self, terms: &[Term]) -> Vec<Expr> {
        terms.iter().map(|&term| self.term(term)).collect()
    }

    fn node(&mut self, node: Node) -> Option<Expr> {
        Some(match node {
            Node::Input(pin) => self.ports.read(&mut self.writer, pin),
            Node::VertexInput(pin, vertex) => self.ports.read_vertex(&mut self.writer, pin, vertex),
            Node::Output(pin, value) => {
                let value = self.term(value);
                self.ports.write(pin, value);
                return None;
            }
            Node::Op(Op::Add, [a, b, _], _) if let Some(operands) = self.fused(a, b).or(self.fused(b, a)) => {
                let [arg, factor, addend] = operands.map(|term| self.term(term));
                let (arg1, arg2) = (Some(factor), Some(addend));
                self.writer.expr(Expression::Math { fun: MathFunction::Fma, arg, arg1, arg2, arg3: None })
            }
            Node::Op(op, operands, width) => {
                let operands = operands.map(|term| self.term(term));
                let result = self.writer.operation(op, operands);
                if width == Width::Relaxed { self.writer.relaxed(result) } else { result }
            }
            Node::Vector(len, terms) => {
                let components = self.terms(&terms[..len.into()]);
                self.writer.vector(self.code.scalar(terms[0]), components)
            }
            Node::Component(vector, index) => self.component(vector, index),
            Node::Read { table, row, index, scalar } => {
                let index = index.map(|index| self.term(index));
                self.blocks.read(&mut self.writer, table, row, index, scalar)
            }
            Node::Fetch { vertex, slot, scalar } => {
                let vertex = self.term(vertex);
                let place = self.writer.displaced(vertex, self.layout.rank(slot), None);
                self.blocks.fetch(&mut self.writer, place, scalar)
            }
            Node::Sample { sampler, coordinate, reference, level, offset } => {
                self.sample(self.textures[usize::from(sampler)], coordinate, reference, level, offset)
            }
            Node::Size { sampler } => self.textures[usize::from(sampler)].size(&mut self.writer),
            Node::Load(Address { cell, index }) => {
                let index = index.map(|index| self.term(index));
                self.variables.load(&mut self.writer, cell, index)
            }
            _ => {
                self.ports.flush(&mut self.writer);
                self.statement(node);
                return None;
            }
        })
    }

    /// The operands of a multiply-add, if `product` is one.
    ///
    /// A driver may not fuse what leads to an invariant position, which nearly doubles the cost of a matrix product. So
    /// the stages before rasterization do it, by a rule that looks at nothing but the sum itself.
    fn fused(&self, addend: Term, product: Term) -> Option<[Term; 3]> {
        let Term::Node(at) = product else { return None };
        let Node::Op(Op::Multiply, [a, b, _], _) = self.code.nodes[at as usize] else { return None };
        self.layout.stage.precedes_rasterization().then_some([a, b, addend])
    }

    fn component(&mut self, vector: Term, index: u8) -> Expr {
        let whole = self.term(vector);
        if matches!(vector, Term::Node(at) if matches!(self.code.nodes[at as usize], Node::Sample { reference: Some(_), .. }))
        {
            return whole;
        }
        self.writer.component(whole, index.into())
    }

    fn sample(
        &mut self,
        texture: Texture,
        coordinate: Term,
        reference: Option<Term>,
        level: Level,
        offset: [i8; 3],
    ) -> Expr {
        let coordinate = self.term(coordinate);
        let level = match level {
            Level::Implicit => SampleLevel::Auto,
            Level::Exact(Term::ZERO) => SampleLevel::Zero,
            Level::Exact(level) => SampleLevel::Exact(self.term(level)),
            Level::Bias(bias) => SampleLevel::Bias(self.term(bias)),
            Level::Gradient(x, y) => SampleLevel::Gradient { x: self.term(x), y: self.term(y) },
            Level::Texel(level) => {
                let level = self.term(level);
                return texture.fetch(&mut self.writer, coordinate, level);
            }
        };
        let reference = reference.map(|reference| self.term(reference));
        texture.sample(&mut self.writer, coordinate, reference, level, offset)
    }

    fn statement(&mut self, node: Node) {
        match node {
            Node::Store(Address { cell, index }, value) => {
                let (index, value) = (index.map(|index| self.term(index)), self.term(value));
                self.variables.store(&mut self.writer, cell, index, value);
            }
            Node::If(condition) => {
                let condition = self.term(condition);
                self.branches.push((condition, None));
                self.writer.open_block();
            }
            Node::Else => {
                self.branches.last_mut().expect("`Else` follows `If`").1 = Some(self.writer.close_block());
                self.writer.open_block();
            }
            Node::EndIf => {
                let (condition, first) = self.branches.pop().expect("`EndIf` follows `If`");
                let (accept, reject) = match (first, self.writer.close_block()) {
                    (Some(accept), reject) => (accept, reject),
                    (None, accept) => (accept, Block::new()),
                };
                self.writer.statement(Statement::If { condition, accept, reject });
            }
            Node::Loop => {
                self.writer.open_block();
                // The loop may rely on the discard to end.
                self.if_discarded(Statement::Break);
            }
            Node::EndLoop => {
                let body = self.writer.close_block();
                self.writer.statement(Statement::Loop { body, continuing: Block::new(), break_if: None });
            }
            // The finishing pass replaces these two.
            Node::EmitVertex => self.writer.statement(Statement::ControlBarrier(naga::Barrier::WORK_GROUP)),
            Node::EndPrimitive => self.writer.statement(Statement::MemoryBarrier(naga::Barrier::WORK_GROUP)),
            Node::BreakIf(condition) => self.guard(condition, Statement::Break),
            Node::DiscardIf(condition) => {
                let value = self.term(Term::TRUE);
                self.guard(
                    condition,
                    self.discarded.map_or(Statement::Kill, |pointer| Statement::Store { pointer, value }),
                );
            }
            _ => unreachable!("{node:?} has a value"),
        }
    }

    fn guard(&mut self, condition: Term, statement: Statement) {
        let condition = self.term(condition);
        self.writer.guard(condition, statement);
    }

    fn if_discarded(&mut self, statement: Statement) {
        if let Some(flag) = self.discarded {
            let condition = self.writer.load(flag);
            self.writer.guard(condition, statement);
        }
    }
}
