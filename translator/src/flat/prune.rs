//! Removes the nodes, variables, tables and samplers that no effect depends on.

use smallvec::{SmallVec, smallvec};

use super::{Address, Cell, Code, Node, Pin, Term};

const NONE: u32 = u32::MAX;

impl Code {
    pub fn prune(self) -> Self {
        self.redirect_outputs(|pin| smallvec![pin])
    }

    /// Writes each output to its `destinations` in place of its own pin, and prunes. An output with none is dropped.
    pub fn redirect_outputs(self, destinations: impl Fn(Pin) -> SmallVec<[Pin; 2]>) -> Self {
        let is_dropped = |node: &Node| matches!(*node, Node::Output(pin, _) if destinations(pin).is_empty());
        let live = Liveness::of(&self, |node| node.is_effect() && !is_dropped(node));
        let mut pruned = Code { depth: self.depth, traits: self.traits, ..Code::default() };
        pruned.nodes.reserve_exact(live.iter().filter(|&&is_live| is_live).count());
        let mut nodes = vec![NONE; self.nodes.len()];
        let mut variables = vec![NONE; self.cells.len()];
        let mut tables = vec![NONE; self.tables.len()];
        let mut samplers = vec![NONE; self.samplers.len()];
        let renumber = |nodes: &[u32], term: &mut Term| {
            if let Term::Node(index) = term {
                *index = nodes[*index as usize];
            }
        };
        for (index, mut node) in self.nodes.iter().copied().enumerate().filter(|&(index, _)| live[index]) {
            node.for_each_operand(|term| renumber(&nodes, term));
            match &mut node {
                &mut Node::Output(pin, value) => {
                    pruned.nodes.extend(destinations(pin).into_iter().map(|pin| Node::Output(pin, value)));
                    continue;
                }
                Node::Read { table, .. } => {
                    *table = keep(&self.tables, *table as usize, &mut tables, &mut pruned.tables)
                }
                Node::Sample { sampler, .. } | Node::Size { sampler } => {
                    *sampler = keep(&self.samplers, usize::from(*sampler), &mut samplers, &mut pruned.samplers) as u16;
                }
                Node::Load(address) | Node::Store(address, _) => {
                    let old = self.variable(address.cell);
                    if variables[old.start] == NONE {
                        let first = pruned.cells.len() as u32;
                        variables[old.start] = first;
                        pruned.cells.extend(self.cells[old.clone()].iter().map(|&cell| Cell { first, ..cell }));
                    }
                    address.cell = address.cell - old.start as u32 + variables[old.start];
                }
                _ => {}
            }
            nodes[index] = pruned.nodes.len() as u32;
            pruned.nodes.push(node);
        }
        pruned
    }
}

/// Copies `items[index]` to `kept` unless it is there already, and returns its place there.
fn keep<T: Clone>(items: &[T], index: usize, places: &mut [u32], kept: &mut Vec<T>) -> u32 {
    if places[index] == NONE {
        places[index] = kept.len() as u32;
        kept.push(items[index].clone());
    }
    places[index]
}

struct Liveness<'a> {
    code: &'a Code,
    live: Vec<bool>,
    pending: Vec<u32>,
    /// For each node, the `If` or `Loop` around it.
    parent: Vec<u32>,
    /// For each node, the last one that can run before it: itself, or the end of the outermost loop around it.
    horizon: Vec<u32>,
    /// Links the nodes of a list. The list of an `If` or `Loop` holds its breaks and its other markers.
    next: Vec<u32>,
    /// For each cell, the list of stores to it that are not yet known to be live, in order.
    direct_stores: Vec<u32>,
    /// Likewise for stores with an index, at the first cell of each variable.
    indexed_stores: Vec<u32>,
}

impl<'a> Liveness<'a> {
    fn of(code: &'a Code, is_needed: impl Fn(&Node) -> bool) -> Vec<bool> {
        let mut liveness = Self::new(code);
        liveness.link_stores();
        liveness.link_control_flow();
        (0..).zip(&code.nodes).filter(|(_, node)| is_needed(node)).for_each(|(index, _)| liveness.need(index));
        while let Some(index) = liveness.pending.pop() {
            liveness.visit(index as usize);
        }
        liveness.live
    }

    fn new(code: &'a Code) -> Self {
        let (nodes, cells) = (code.nodes.len(), code.cells.len());
        Self {
            code,
            live: vec![false; nodes],
            pending: Vec::new(),
            parent: vec![NONE; nodes],
            horizon: (0..nodes as u32).collect(),
            next: vec![NONE; nodes],
            direct_stores: vec![NONE; cells],
            indexed_stores: vec![NONE; cells],
        }
    }

    fn link_stores(&mut self) {
        for (index, node) in self.code.nodes.iter().enumerate().rev() {
            let list = match *node {
                Node::Store(Address { cell, index: None }, _) => &mut self.direct_stores[cell as usize],
                Node::Store(Address { cell, .. }, _) => &mut self.indexed_stores[self.code.variable(cell).start],
                _ => continue,
            };
            self.next[index] = std::mem::replace(list, index as u32);
        }
    }

    fn link_control_flow(&mut self) {
        let (mut open, mut loops) = (Vec::<u32>::new(), Vec::<u32>::new());
        for (index, node) in self.code.nodes.iter().enumerate() {
            self.parent[index] = open.last().copied().unwrap_or(NONE);
            let owner = match node {
                Node::Else => open.last().copied(),
                Node::EndIf => open.pop(),
                Node::EndLoop => open.pop().and(loops.pop()),
                Node::BreakIf(_) => loops.last().copied(),
                _ => None,
            };
            if let Some(owner) = owner {
                self.next[index] = std::mem::replace(&mut self.next[owner as usize], index as u32);
            }
            match (node, owner) {
                (Node::If(_), _) => open.push(index as u32),
                (Node::Loop, _) => [&mut open, &mut loops].into_iter().for_each(|stack| stack.push(index as u32)),
                (Node::EndLoop, Some(start)) if loops.is_empty() => {
                    self.horizon[start as usize..index].fill(index as u32)
                }
                _ => {}
            }
        }
    }

    fn need(&mut self, index: u32) {
        if index != NONE && !std::mem::replace(&mut self.live[index as usize], true) {
            self.pending.push(index);
        }
    }

    fn need_term(&mut self, term: Term) {
        if let Term::Node(index) = term {
            self.need(index);
        }
    }

    /// Needs the nodes of a list that come before `end`, and returns the rest of it.
    fn need_list(&mut self, mut head: u32, end: u32) -> u32 {
        while head < end {
            self.need(head);
            head = self.next[head as usize];
        }
        head
    }

    fn visit(&mut self, index: usize) {
        let mut node = self.code.nodes[index];
        node.for_each_operand(|term| self.need_term(*term));
        self.need(self.parent[index]);
        match node {
            Node::If(_) | Node::Loop => {
                self.need_list(self.next[index], NONE);
            }
            Node::Load(address) => {
                let (variable, end) = (self.code.variable(address.cell), self.horizon[index]);
                self.indexed_stores[variable.start] = self.need_list(self.indexed_stores[variable.start], end);
                let first = address.cell as usize;
                for cell in first..if address.index.is_some() { variable.end } else { first + 1 } {
                    self.direct_stores[cell] = self.need_list(self.direct_stores[cell], end);
                }
            }
            _ => {}
        }
    }
}
