//! Reading records, by the route that each block takes.

use std::num::NonZeroU32;

use naga::{AddressSpace, ArraySize, Expression, StorageAccess, StructMember, TypeInner};

use super::function::Expr;
use super::resources::global;
use super::{FunctionWriter, StageLayout, ports};
use crate::interface::{Binding, BlockKind, Route};
use crate::ir::Scalar;

/// The arrays of `vec4`s that a stage reads. What the code does not read is not declared.
pub struct BlockReader<'a> {
    layout: &'a StageLayout,
    /// Where each block starts in its array, unless that is a constant.
    starts: [Option<Expr>; 4],
    storage: Option<Expr>,
    pushed: Option<Expr>,
    bound: [Option<Expr>; 4],
}

impl<'a> BlockReader<'a> {
    pub fn new(writer: &mut FunctionWriter, layout: &'a StageLayout) -> Self {
        let (mut of_vertex, mut of_draw) = (None, None);
        let starts = std::array::from_fn(|block| {
            let four = match layout.routes[block] {
                Route::Unread => return None,
                _ if layout.per_vertex_blocks >> block & 1 == 1 => *of_vertex.get_or_insert_with(|| {
                    ports::argument(writer, ports::location(layout.inputs.count_ones() as usize), naga::Scalar::U32, 4)
                }),
                Route::Indexed => *of_draw.get_or_insert_with(|| {
                    let ty = writer.vector_type(naga::Scalar::U32, 4);
                    let pushed = global(writer, AddressSpace::Immediate, None, ty);
                    writer.load(pushed)
                }),
                Route::Pushed { .. } | Route::Bound => return None,
            };
            let start = writer.component(four, block as u32);
            Some(writer.bitcast(start, naga::Scalar::I32))
        });
        Self { layout, starts, storage: None, pushed: None, bound: [None; 4] }
    }

    /// The `vec4` at `offset + index` in a block.
    pub fn read(&mut self, writer: &mut FunctionWriter, kind: BlockKind, offset: u32, index: Option<Expr>) -> Expr {
        let (layout, block) = (self.layout, kind as usize);
        let (array, offset) = match layout.routes[block] {
            Route::Pushed { start, .. } => {
                let pushed = layout.pushed_range();
                let all = *self.pushed.get_or_insert_with(|| push_constants(writer, pushed.len() as u32));
                let pointer = writer.component(all, u32::from(start) - pushed.start + offset);
                return writer.load(pointer);
            }
            Route::Bound => {
                let len = if self.starts[block].is_some() { layout.window } else { layout.block_sizes[block] };
                let binding = Binding::block(layout.stage, block);
                let declare = || array(writer, AddressSpace::Uniform, Some(binding), Some(len));
                (*self.bound[block].get_or_insert_with(declare), offset)
            }
            Route::Indexed | Route::Unread => (self.storage(writer), offset),
        };
        let place = match (self.starts[block], index) {
            (Some(start), index) => writer.displaced(start, offset, index),
            (None, Some(index)) => writer.displaced(index, offset, None),
            (None, None) => writer.literal(Scalar::Int, offset),
        };
        element(writer, array, place)
    }

    /// The `vec4` at `index` in the whole record buffer.
    pub fn fetch(&mut self, writer: &mut FunctionWriter, index: Expr) -> Expr {
        let storage = self.storage(writer);
        element(writer, storage, index)
    }

    fn storage(&mut self, writer: &mut FunctionWriter) -> Expr {
        let space = AddressSpace::Storage { access: StorageAccess::LOAD };
        *self.storage.get_or_insert_with(|| array(writer, space, Some(Binding::ALL_RECORDS), None))
    }
}

fn array(writer: &mut FunctionWriter, space: AddressSpace, binding: Option<Binding>, len: Option<u32>) -> Expr {
    let base = writer.vector_type(naga::Scalar::F32, 4);
    let size = len.and_then(NonZeroU32::new).map_or(ArraySize::Dynamic, ArraySize::Constant);
    let ty = writer.ty(TypeInner::Array { base, size, stride: 16 });
    global(writer, space, binding, ty)
}

/// A structure of `len` `vec4`s, since naga allows no array there.
fn push_constants(writer: &mut FunctionWriter, len: u32) -> Expr {
    let ty = writer.vector_type(naga::Scalar::F32, 4);
    let members = (0..len).map(|index| StructMember { name: None, ty, binding: None, offset: 16 * index }).collect();
    let ty = writer.ty(TypeInner::Struct { members, span: 16 * len });
    global(writer, AddressSpace::Immediate, None, ty)
}

fn element(writer: &mut FunctionWriter, base: Expr, index: Expr) -> Expr {
    let pointer = writer.expr(Expression::Access { base, index });
    writer.load(pointer)
}
