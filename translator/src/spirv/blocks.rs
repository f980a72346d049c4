//! Reading records, by the route that each block takes.

use std::num::NonZeroU32;

use naga::{AddressSpace, ArraySize, Expression, StorageAccess, StructMember, TypeInner};
use shaders::layout::{BLOCKS, RECORD_BYTES};
use smallvec::SmallVec;

use super::function::Expr;
use super::ports::Ports;
use super::resources::global;
use super::{FunctionWriter, StageLayout};
use crate::flat::{Code, Node, Port};
use crate::interface::{Binding, Route};
use crate::ir::Scalar;

/// The arrays of records that a stage reads. What the code does not read is not declared.
pub struct BlockReader<'a> {
    code: &'a Code,
    layout: &'a StageLayout,
    /// Where each block starts in its array, unless that is a constant.
    starts: [Option<Expr>; BLOCKS],
    pushed: Option<Expr>,
    /// A buffer is declared once for each type that it is read as.
    buffers: SmallVec<[((Binding, Scalar), Expr); 4]>,
}

impl<'a> BlockReader<'a> {
    pub fn new(writer: &mut FunctionWriter, ports: &mut Ports, layout: &'a StageLayout, code: &'a Code) -> Self {
        let mut of_draw = None;
        let starts = std::array::from_fn(|block| match layout.routes[block] {
            Route::Unread => None,
            _ if layout.per_vertex_blocks >> block & 1 == 1 => {
                let start = ports.read(writer, Port::BlockIndices.pin(block));
                Some(writer.bitcast(start, Scalar::Int))
            }
            Route::Indexed => {
                let all = *of_draw.get_or_insert_with(|| {
                    let ty = writer.vector_type(Scalar::Int, BLOCKS);
                    let pushed = global(writer, AddressSpace::Immediate, None, ty);
                    writer.load(pushed)
                });
                Some(writer.component(all, block as u32))
            }
            Route::Pushed { .. } | Route::Bound => None,
        });
        Self { code, layout, starts, pushed: None, buffers: SmallVec::new() }
    }

    /// The record at `row + index` in a table.
    pub fn read(
        &mut self,
        writer: &mut FunctionWriter,
        table: u32,
        row: u32,
        index: Option<Expr>,
        scalar: Scalar,
    ) -> Expr {
        if let Some(member) = self.pushed_member(table, row) {
            let all = self.pushed.unwrap_or_else(|| self.declare_push_constants(writer));
            self.pushed = Some(all);
            let pointer = writer.component(all, member);
            return writer.load(pointer);
        }
        let (layout, (kind, offset)) = (self.layout, self.layout.places[table as usize]);
        let (block, offset) = (kind as usize, offset + row);
        let array = if layout.routes[block] == Route::Bound {
            let len = if self.starts[block].is_some() { layout.window } else { layout.block_sizes[block] };
            self.buffer(writer, Binding::block(layout.stage.half(), block), NonZeroU32::new(len), scalar)
        } else {
            self.buffer(writer, Binding::ALL_RECORDS, None, scalar)
        };
        let place = match (self.starts[block], index) {
            (Some(start), index) => writer.displaced(start, offset, index),
            (None, Some(index)) => writer.displaced(index, offset, None),
            (None, None) => writer.literal(Scalar::Int, offset),
        };
        element(writer, array, place)
    }

    /// The record at `index` in the whole buffer.
    pub fn fetch(&mut self, writer: &mut FunctionWriter, index: Expr, scalar: Scalar) -> Expr {
        let all = self.buffer(writer, Binding::ALL_RECORDS, None, scalar);
        element(writer, all, index)
    }

    /// A uniform buffer of `len` records, or else a storage buffer.
    fn buffer(
        &mut self,
        writer: &mut FunctionWriter,
        binding: Binding,
        len: Option<NonZeroU32>,
        scalar: Scalar,
    ) -> Expr {
        if let Some(&(_, buffer)) = self.buffers.iter().find(|(known, _)| *known == (binding, scalar)) {
            return buffer;
        }
        let (space, size) = match len {
            Some(len) => (AddressSpace::Uniform, ArraySize::Constant(len)),
            None => (AddressSpace::Storage { access: StorageAccess::LOAD }, ArraySize::Dynamic),
        };
        let base = writer.vector_type(scalar, 4);
        let ty = writer.ty(TypeInner::Array { base, size, stride: RECORD_BYTES });
        let buffer = global(writer, space, Some(binding), ty);
        self.buffers.push(((binding, scalar), buffer));
        buffer
    }

    /// Which of the stage's push constants a row of a table is, if its block is pushed.
    fn pushed_member(&self, table: u32, row: u32) -> Option<u32> {
        let (kind, offset) = self.layout.places[table as usize];
        let Route::Pushed { start, .. } = self.layout.routes[kind as usize] else { return None };
        Some(u32::from(start) - self.layout.pushed_range().start + offset + row)
    }

    /// A structure with a member for each record, of the type that it is read as.
    fn declare_push_constants(&self, writer: &mut FunctionWriter) -> Expr {
        let mut scalars = vec![Scalar::Float; self.layout.pushed_range().len()];
        for node in &self.code.nodes {
            if let Node::Read { table, row, scalar: scalar @ (Scalar::Int | Scalar::Uint), .. } = *node
                && let Some(member) = self.pushed_member(table, row)
            {
                scalars[member as usize] = scalar;
            }
        }
        let span = RECORD_BYTES * scalars.len() as u32;
        let member = |(index, scalar): (u32, _)| StructMember {
            name: None,
            ty: writer.vector_type(scalar, 4),
            binding: None,
            offset: RECORD_BYTES * index,
        };
        let members = (0..).zip(scalars).map(member).collect();
        let ty = writer.ty(TypeInner::Struct { members, span });
        global(writer, AddressSpace::Immediate, None, ty)
    }
}

fn element(writer: &mut FunctionWriter, base: Expr, index: Expr) -> Expr {
    let pointer = writer.expr(Expression::Access { base, index });
    writer.load(pointer)
}
