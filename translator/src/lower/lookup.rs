//! Texture lookups and sizes, as OpenGL defines them. A variant turns them into Vulkan's.

use super::globals::FIXED_UNIT;
use super::{Lowered, Lowerer};
use crate::flat::{Builder, Level, Node, Term, Terms};
use crate::interface::{SamplerBinding, SamplerUnit};
use crate::ir::scalar::{Alu, Op};
use crate::ir::{self, Sampler, Scalar, Type};

impl Lowerer<'_, '_> {
    pub(super) fn look_up(&mut self, sample: ir::Sample, result: Type) -> Lowered<Terms> {
        let Type::Sampler(ty) = self.unit().exprs[sample.sampler].ty else { unreachable!("lookups take samplers") };
        let name = self.value(sample.sampler)?[0];
        let (mut terms, mut offset) = (self.value(sample.coordinate)?, sample.offset);
        let level = match sample.level {
            ir::Level::Size => {
                return self.read_sampler(name, ty, result, |builder, sampler| size(builder, sampler, ty, terms[0]));
            }
            ir::Level::Implicit if self.unit().stage != ir::Stage::Fragment => Level::Exact(Term::ZERO),
            ir::Level::Implicit => Level::Implicit,
            ir::Level::Bias(bias) => Level::Bias(self.value(bias)?[0]),
            ir::Level::Exact(level) => Level::Exact(self.value(level)?[0]),
            ir::Level::Gradient(x, y) => {
                let (x, y) = (self.value(x)?, self.value(y)?);
                Level::Gradient(self.builder.vector(&x), self.builder.vector(&y))
            }
            ir::Level::Texel(level) => {
                for (term, step) in terms.iter_mut().zip(std::mem::take(&mut offset)).filter(|&(_, step)| step != 0) {
                    *term = self.builder.apply(Op::IntAdd, &[*term, Term::int(step as u32)]);
                }
                Level::Texel(self.value(level)?[0])
            }
        };
        if sample.projective {
            let scale = self.builder.apply(Op::Divide, &[Term::ONE, terms[terms.len() - 1]]);
            terms.iter_mut().for_each(|term| *term = self.builder.apply(Op::Multiply, &[*term, scale]));
        }
        let coordinate = self.builder.vector(&terms[..usize::from(ty.dimension.coordinates())]);
        let reference = ty.shadow.then(|| terms[usize::from(ty.reference_component())]);
        let length = self.unit().types.components(result) as usize;
        self.read_sampler(name, ty, result, |builder, sampler| {
            builder.components::<4>(Node::Sample { sampler, coordinate, reference, level, offset })[..length].into()
        })
    }

    /// What `read` gives for the sampler with this name.
    fn read_sampler(
        &mut self,
        name: Term,
        ty: Sampler,
        result: Type,
        read: impl Fn(&mut Builder, u16) -> Terms,
    ) -> Lowered<Terms> {
        let read_named = |builder: &mut Builder, name: u32| {
            let unit = name.checked_sub(FIXED_UNIT).map_or(SamplerUnit::Uniform(name), |n| SamplerUnit::Fixed(n as u8));
            let sampler =
                builder.sampler(SamplerBinding { target: ty.dimension, shadow: ty.shadow, scalar: ty.scalar, unit });
            read(builder, sampler)
        };
        if let Some(name) = name.known() {
            return Ok(read_named(self.builder, name));
        }
        // Vulkan cannot index separate bindings, so each sampler that the name can be gets its own lookup.
        let result = self.variable(result)?;
        let candidates = self.indexed_samplers.iter().filter(|&&(_, other)| other == ty).map(|&(name, _)| name);
        for candidate in Vec::from_iter(candidates) {
            self.spend(0)?;
            let chosen = self.builder.apply(Op::IntEqual, &[name, Term::int(candidate)]);
            self.builder.begin_if(chosen);
            let value = read_named(self.builder, candidate);
            self.builder.store_all(result.clone(), &value);
            self.builder.end_if();
        }
        Ok(self.builder.load_all(result))
    }
}

/// `textureSize`. A texture that does not use its mipmaps is bound without them, so the base level is measured.
fn size(builder: &mut Builder, sampler: u16, ty: Sampler, level: Term) -> Terms {
    let mut sizes: Terms = builder.components::<3>(Node::Size { sampler })[..ty.sizes().into()].into();
    if level != Term::int(0) && ty.dimension.has_mipmaps() {
        for side in sizes.iter_mut().take(ty.dimension.axes().into()) {
            let halved = builder.apply(Op::IntShiftRight, &[*side, level]);
            let is_gone = builder.apply(Op::IntEqual, &[halved, Term::int(0)]);
            *side = builder.apply(Op::Select(Scalar::Int), &[is_gone, Term::int(1), halved]);
        }
    }
    sizes
}
