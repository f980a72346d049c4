//! What a stage reads and writes besides its ports, records and textures: variables.

use naga::{AddressSpace, Expression, GlobalVariable, Handle, ResourceBinding, Span, Statement, Type};
use rustc_hash::FxHashMap;

use super::FunctionWriter;
use super::function::Expr;
use crate::flat::{Address, Cell, Code, Node};
use crate::interface::Binding;
use crate::ir::Scalar;

pub fn global(writer: &mut FunctionWriter, space: AddressSpace, binding: Option<Binding>, ty: Handle<Type>) -> Expr {
    let binding = binding.map(|Binding { set, number }| ResourceBinding { group: set, binding: number });
    let memory_decorations = naga::MemoryDecorations::empty();
    let variable = GlobalVariable { name: None, space, binding, ty, init: None, memory_decorations };
    let handle = writer.module.global_variables.append(variable, Span::UNDEFINED);
    writer.expr(Expression::GlobalVariable(handle))
}

/// A variable that is indexed at run time is an array. Any other cell stands alone.
pub struct Variables<'a> {
    code: &'a Code,
    /// The type of each array's elements, by its first cell.
    arrays: FxHashMap<u32, Scalar>,
    /// By cell, or by first cell for an array.
    pointers: FxHashMap<u32, Expr>,
}

impl<'a> Variables<'a> {
    pub fn new(code: &'a Code) -> Self {
        let indexed = code.nodes.iter().filter_map(|node| match *node {
            Node::Load(Address { cell, index }) | Node::Store(Address { cell, index }, _) => {
                index.map(|_| code.cells[cell as usize].first)
            }
            _ => None,
        });
        let mut arrays = FxHashMap::default();
        indexed.for_each(|first| {
            _ = arrays.entry(first).or_insert_with(|| element_type(&code.cells[code.variable(first)]))
        });
        Self { code, arrays, pointers: FxHashMap::default() }
    }

    pub fn load(&mut self, writer: &mut FunctionWriter, cell: u32, index: Option<Expr>) -> Expr {
        let (pointer, stored) = self.pointer(writer, cell, index);
        let value = writer.load(pointer);
        recast(writer, value, stored, self.code.cells[cell as usize].scalar)
    }

    pub fn store(&mut self, writer: &mut FunctionWriter, cell: u32, index: Option<Expr>, value: Expr) {
        let (pointer, stored) = self.pointer(writer, cell, index);
        let value = recast(writer, value, self.code.cells[cell as usize].scalar, stored);
        writer.statement(Statement::Store { pointer, value });
    }

    /// Also returns the type that it points to.
    fn pointer(&mut self, writer: &mut FunctionWriter, cell: u32, index: Option<Expr>) -> (Expr, Scalar) {
        let Cell { scalar, initial, first, .. } = self.code.cells[cell as usize];
        let Some(&element) = self.arrays.get(&first) else {
            let declare = || {
                let (ty, init) = (writer.vector_type(scalar, 1), writer.literal(scalar, initial));
                writer.variable(ty, Some(init))
            };
            return (*self.pointers.entry(cell).or_insert_with(declare), scalar);
        };
        let cells = &self.code.cells[self.code.variable(cell)];
        let base = *self.pointers.entry(first).or_insert_with(|| array(writer, element, cells));
        let pointer = match index.map(|index| writer.displaced(index, cell - first, None)) {
            Some(index) => writer.expr(Expression::Access { base, index }),
            None => writer.component(base, cell - first),
        };
        (pointer, element)
    }
}

/// Booleans, and structures of unlike members, are kept as integers, whose bits no device changes.
fn element_type(cells: &[Cell]) -> Scalar {
    let first = cells[0].scalar;
    if first != Scalar::Bool && cells.iter().all(|cell| cell.scalar == first) { first } else { Scalar::Int }
}

fn recast(writer: &mut FunctionWriter, value: Expr, from: Scalar, to: Scalar) -> Expr {
    match (from, to) {
        _ if from == to => value,
        (Scalar::Bool, _) | (_, Scalar::Bool) => writer.convert(value, to),
        _ => writer.bitcast(value, to),
    }
}

fn array(writer: &mut FunctionWriter, element: Scalar, cells: &[Cell]) -> Expr {
    let ty = writer.array_type(element, cells.len());
    let init = cells.iter().any(|cell| cell.initial != 0).then(|| {
        let components = cells.iter().map(|cell| writer.literal(element, cell.initial)).collect();
        writer.expr(Expression::Compose { ty, components })
    });
    writer.variable(ty, init)
}
