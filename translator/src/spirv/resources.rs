//! What a stage reads and writes besides its ports and records: textures and variables.

use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, ResourceBinding, Span, Statement,
    Type, TypeInner,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FunctionWriter;
use super::function::{Expr, naga_scalar};
use crate::flat::{Address, Cell, Code, Node};
use crate::interface::{Binding, SamplerBinding, TextureTarget};
use crate::ir::Scalar;

pub fn global(writer: &mut FunctionWriter, space: AddressSpace, binding: Option<Binding>, ty: Handle<Type>) -> Expr {
    let binding = binding.map(|Binding { set, number }| ResourceBinding { group: set, binding: number });
    let memory_decorations = naga::MemoryDecorations::empty();
    let variable = GlobalVariable { name: None, space, binding, ty, init: None, memory_decorations };
    let handle = writer.module.global_variables.append(variable, Span::UNDEFINED);
    writer.expr(Expression::GlobalVariable(handle))
}

/// naga has no combined image samplers, but Vulkan lets an image and a sampler share one's binding.
#[derive(Clone, Copy)]
pub struct Texture {
    pub image: Expr,
    pub sampler: Expr,
}

impl Texture {
    pub fn new(
        writer: &mut FunctionWriter,
        SamplerBinding { target, shadow, .. }: SamplerBinding,
        binding: u8,
    ) -> Self {
        let dim = match target {
            TextureTarget::D3 => ImageDimension::D3,
            TextureTarget::Cube => ImageDimension::Cube,
            _ => ImageDimension::D2,
        };
        let class = match shadow {
            true => ImageClass::Depth { multi: false },
            false => ImageClass::Sampled { kind: naga::ScalarKind::Float, multi: false },
        };
        let types =
            [TypeInner::Image { dim, arrayed: target.is_array(), class }, TypeInner::Sampler { comparison: shadow }];
        let [image, sampler] = types.map(|inner| {
            let ty = writer.ty(inner);
            global(writer, AddressSpace::Handle, Some(Binding::texture(binding.into())), ty)
        });
        Self { image, sampler }
    }
}

/// A variable that is indexed at run time is an array of floats, whatever its cells hold. Any other cell stands alone.
pub struct Variables<'a> {
    code: &'a Code,
    /// The first cell of each variable that is indexed.
    indexed: FxHashSet<u32>,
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
        Self { code, indexed: indexed.collect(), pointers: FxHashMap::default() }
    }

    pub fn load(&mut self, writer: &mut FunctionWriter, cell: u32, index: Option<Expr>) -> Expr {
        let (pointer, disguised) = self.pointer(writer, cell, index);
        let value = writer.load(pointer);
        match disguised {
            Some(Scalar::Int) => writer.bitcast(value, naga::Scalar::I32),
            Some(Scalar::Bool) => writer.expr(Expression::As { expr: value, target: naga::Scalar::BOOL }),
            _ => value,
        }
    }

    pub fn store(&mut self, writer: &mut FunctionWriter, cell: u32, index: Option<Expr>, value: Expr) {
        let (pointer, disguised) = self.pointer(writer, cell, index);
        let value = match disguised {
            Some(Scalar::Int) => writer.bitcast(value, naga::Scalar::F32),
            Some(Scalar::Bool) => writer.expr(Expression::As { expr: value, target: naga::Scalar::F32 }),
            _ => value,
        };
        writer.statement(Statement::Store { pointer, value });
    }

    /// Also returns the cell's type if it is in an array.
    fn pointer(&mut self, writer: &mut FunctionWriter, cell: u32, index: Option<Expr>) -> (Expr, Option<Scalar>) {
        let Cell { scalar, initial, first, .. } = self.code.cells[cell as usize];
        if !self.indexed.contains(&first) {
            let declare = || {
                let (ty, init) = (writer.vector_type(naga_scalar(scalar), 1), writer.literal(scalar, initial));
                writer.variable(ty, Some(init))
            };
            return (*self.pointers.entry(cell).or_insert_with(declare), None);
        }
        let base =
            *self.pointers.entry(first).or_insert_with(|| array(writer, &self.code.cells[self.code.variable(cell)]));
        let pointer = match index.map(|index| writer.displaced(index, cell - first, None)) {
            Some(index) => writer.expr(Expression::Access { base, index }),
            None => writer.component(base, cell - first),
        };
        (pointer, Some(scalar))
    }
}

fn array(writer: &mut FunctionWriter, cells: &[Cell]) -> Expr {
    let ty = writer.float_array_type(cells.len());
    let init = cells.iter().any(|cell| cell.initial != 0).then(|| {
        let bits =
            |cell: &Cell| if cell.scalar == Scalar::Bool { (cell.initial as f32).to_bits() } else { cell.initial };
        let components = cells.iter().map(|cell| writer.literal(Scalar::Float, bits(cell))).collect();
        writer.expr(Expression::Compose { ty, components })
    });
    writer.variable(ty, init)
}
