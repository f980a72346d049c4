//! The instructions on images. A layer stays in the coordinate, where SPIR-V wants it and Vulkan rounds it as OpenGL does.

use naga::{AddressSpace, Expression, ImageClass, ImageDimension, ImageQuery, SampleLevel, TypeInner};

use super::FunctionWriter;
use super::function::{Expr, naga_scalar};
use super::resources::global;
use crate::interface::{Binding, SamplerBinding, TextureTarget};
use crate::ir::Scalar;

/// naga has no combined image samplers, but Vulkan lets an image and a sampler share one's binding.
#[derive(Clone, Copy)]
pub struct Texture {
    image: Expr,
    sampler: Expr,
    target: TextureTarget,
}

impl Texture {
    pub fn new(
        writer: &mut FunctionWriter,
        SamplerBinding { target, shadow, scalar, .. }: SamplerBinding,
        binding: u8,
    ) -> Self {
        let dim = match target {
            TextureTarget::D3 => ImageDimension::D3,
            TextureTarget::Cube => ImageDimension::Cube,
            _ => ImageDimension::D2,
        };
        let class = match shadow {
            true => ImageClass::Depth { multi: false },
            false => ImageClass::Sampled { kind: naga_scalar(scalar).kind, multi: target.is_multisampled() },
        };
        let types =
            [TypeInner::Image { dim, arrayed: target.is_array(), class }, TypeInner::Sampler { comparison: shadow }];
        let [image, sampler] = types.map(|inner| {
            let ty = writer.ty(inner);
            global(writer, AddressSpace::Handle, Some(Binding::texture(binding.into())), ty)
        });
        Self { image, sampler, target }
    }

    pub fn sample(
        self,
        writer: &mut FunctionWriter,
        coordinate: Expr,
        depth_ref: Option<Expr>,
        level: SampleLevel,
        offset: [i8; 3],
    ) -> Expr {
        let offset = (offset != [0; 3]).then(|| {
            let steps = &offset[..self.target.axes().max(2).into()];
            let steps = steps.iter().map(|&step| writer.literal(Scalar::Int, step as u32)).collect();
            writer.vector(Scalar::Int, steps)
        });
        let Self { image, sampler, .. } = self;
        writer.expr(Expression::ImageSample {
            image,
            sampler,
            gather: None,
            coordinate,
            array_index: None,
            offset,
            level,
            depth_ref,
            clamp_to_edge: false,
        })
    }

    /// `index` is a level, or a sample.
    pub fn fetch(self, writer: &mut FunctionWriter, coordinate: Expr, index: Expr) -> Expr {
        let (level, sample) = if self.target.is_multisampled() { (None, Some(index)) } else { (Some(index), None) };
        writer.expr(Expression::ImageLoad { image: self.image, coordinate, array_index: None, sample, level })
    }

    /// The width, the height, and the number of slices or layers.
    pub fn size(self, writer: &mut FunctionWriter) -> Expr {
        let size = writer.expr(Expression::ImageQuery { image: self.image, query: ImageQuery::Size { level: None } });
        let depth = match self.target {
            TextureTarget::D3 => writer.component(size, 2),
            _ if self.target.is_array() => {
                writer.expr(Expression::ImageQuery { image: self.image, query: ImageQuery::NumLayers })
            }
            _ => writer.literal(Scalar::Uint, 1),
        };
        let sides =
            [writer.component(size, 0), writer.component(size, 1), depth].map(|side| writer.bitcast(side, Scalar::Int));
        writer.vector(Scalar::Int, sides.into())
    }
}
