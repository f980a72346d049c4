//! Uniform blocks. Each becomes one global, of a structure type that the source cannot name.

use std::sync::Arc;

use super::scope::{Entity, Home, Variable};
use super::{BlockDeclaration, Checker, Layout, LayoutWord, Qualifier};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::limit;
use crate::front::glsl::report::Checked;
use crate::interface::limits::UNIFORM_BUFFER_BINDINGS;
use crate::ir::std140::{self, BlockLayout, BlockPacking, Field};
use crate::ir::{Explicit, Extensions, Global, Storage, Version};

const ARRANGEMENT: LayoutWord = LayoutWord::PACKING.union(LayoutWord::MATRIX_ORDER);

/// What a unit's uniform blocks so far leave for the next.
#[derive(Default)]
pub(super) struct UniformBlocks {
    /// From `layout(...) uniform;`.
    default: Layout,
    count: usize,
    name_bytes: usize,
}

/// `outer`, with what `inner` says of packing and of matrices in place of its own.
fn refine(mut outer: Layout, inner: Layout) -> Layout {
    (inner.words & ARRANGEMENT).iter().for_each(|word| outer.add(word));
    outer
}

impl Checker<'_> {
    /// `layout(...) uniform;`.
    pub(super) fn default_block_layout(&mut self, layout: Layout, at: Location) -> Checked {
        self.allow_layout(layout, ARRANGEMENT, at)?;
        self.uniform_blocks.default = refine(self.uniform_blocks.default, layout);
        Ok(())
    }

    pub(super) fn uniform_block(&mut self, block: &BlockDeclaration) -> Checked {
        let (text, at, binding) = (self.text(block.name), block.name.at, block.qualifiers.layout.binding);
        self.require(Needs::V140.or(Extensions::UNIFORM_BUFFER_OBJECT), "a uniform block", at);
        self.allow_layout(block.qualifiers.layout, ARRANGEMENT | LayoutWord::BINDING, at)?;
        self.check_spelling(block.name)?;
        self.block_names.push(block.name);
        self.uniform_blocks.count += 1;
        self.report.within(limit::BLOCKS, self.uniform_blocks.count, at)?;
        let name = format!("uniform {text}");
        if self.shader.globals.values().any(|global| *global.name == name) {
            return self.report.fail(at, format_args!("there is already a uniform block `{text}`"));
        }
        let members: Vec<_> = block.members.iter().map(|&(_, member)| member).collect();
        let mut ty = self.aggregate(text, &members, at)?;
        let layout = self.lay_out(block)?;
        if let Some(size) = block.array {
            ty = self.array_of(ty, size, at)?;
            self.require_sized(ty, at)?;
        }
        self.check_binding(binding, ty, UNIFORM_BUFFER_BINDINGS, at)?;
        let explicit = Explicit { binding, ..Explicit::default() };
        let global = Global { explicit, block: Some(Arc::new(layout)), ..Global::new(&name, ty, Storage::Block, at) };
        let variable = Variable { home: Home::Global(self.shader.globals.push(global)), read_only: false };
        let Some(instance) = block.instance else {
            return members.iter().try_for_each(|member| self.bind(member.identifier, Entity::Member(variable)));
        };
        self.require(Needs::since(Version::V150).and_es(Version::Es300), "a name after a block", instance.at);
        self.bind(instance, Entity::Variable(variable))
    }

    fn lay_out(&mut self, block: &BlockDeclaration) -> Checked<BlockLayout> {
        let (name, layout) = (self.text(block.name), refine(self.uniform_blocks.default, block.qualifiers.layout));
        let (mut fields, mut end) = (Vec::new(), 0);
        for &(qualifiers, member) in &block.members {
            let (text, at) = (self.text(member.identifier), member.identifier.at);
            self.allow_layout(qualifiers.layout, LayoutWord::MATRIX_ORDER, at)?;
            if !(Qualifier::UNIFORM | Qualifier::PRECISION).contains(qualifiers.words) {
                return self.report.fail(at, "a member of a uniform block cannot have these qualifiers");
            }
            if self.shader.types.has_sampler(member.ty) {
                return self.report.fail(at, "a sampler cannot be in a block");
            }
            let full_name = if block.instance.is_some() { format!("{name}.{text}") } else { text.into() };
            let is_row_major = refine(layout, qualifiers.layout).words.contains(LayoutWord::ROW_MAJOR);
            std140::place(&self.shader.types, (full_name, member.ty), is_row_major, &mut end, &mut |field: Field| {
                self.uniform_blocks.name_bytes += field.name.len();
                fields.push(field);
                self.report.within(limit::BLOCK_NAMES, self.uniform_blocks.name_bytes, at)
            })?;
        }
        let packing = match layout.words & LayoutWord::PACKING {
            LayoutWord::STD140 => BlockPacking::Std140,
            LayoutWord::PACKED => BlockPacking::Packed,
            _ => BlockPacking::Shared,
        };
        Ok(BlockLayout { name: name.into(), fields, size: end.next_multiple_of(std140::ROW), packing })
    }

    /// Whether `home` is a uniform block, or an array of them.
    pub(super) fn is_uniform_block(&self, home: Home) -> bool {
        matches!(home, Home::Global(global) if self.shader.globals[global].storage == Storage::Block)
    }
}
