//! Moving texels with conversion: blits and multisample resolves.
//!
//! Each uses a transfer command where one is exact, and a helper draw otherwise.

use ash::vk;
use shaders::passes;

use super::helper::{Fill, Parameters};
use crate::capabilities::FormatUses;
use crate::counters::PassBreak;
use crate::error::{Result, require};
use crate::format::{Aspects, ScalarType};
use crate::recorder::Recorder;
use crate::recorder::drawing::texture_sets::Texture;
use crate::recorder::schedule::hazards::Use;
use crate::resource::image::{Image, ImageDesc, ImageKind, Region};
use crate::resource::target::{Attachment, Target};
use crate::resource::view::{ImageView, Sampler, ViewDesc};
use crate::sampling::SamplerDesc;
use crate::state::{BlendEquation, BlendFactor, BlendOp, Compare, DepthStencil, Filter, Rect, Swizzle, Wrap};

/// A copy between rectangles that may differ in size, format and samples, and may lie in the same image.
#[derive(Clone, Copy, Debug)]
pub struct Blit<'a> {
    /// What is read.
    pub src: &'a Attachment,
    /// `[x0, y0, x1, y1]`. Reversing a pair flips. Pixels whose source lies outside the image are left alone.
    pub src_corners: [i32; 4],
    /// What is written.
    pub dst: &'a Attachment,
    /// Where each of the source's corners lands.
    pub dst_corners: [i32; 4],
    /// Colour, or depth, stencil or both.
    pub aspects: Aspects,
    /// For colour, where the source's format allows.
    pub filter: Filter,
    /// The pixels that may be written.
    pub scissor: Option<Rect>,
    /// Applied to the source's colour.
    pub swizzle: [Swizzle; 4],
}

impl<'a> Blit<'a> {
    /// All of `src` onto all of `dst`, unfiltered.
    pub fn new(src: &'a Attachment, dst: &'a Attachment) -> Self {
        Self {
            src,
            src_corners: src.bounds().corners(),
            dst,
            dst_corners: dst.bounds().corners(),
            aspects: src.image.aspects() & dst.image.aspects(),
            filter: Filter::Nearest,
            scissor: None,
            swizzle: Swizzle::IDENTITY,
        }
    }

    /// The pixels written, and where they come from.
    fn clip(&self) -> Option<(Rect, Mapping)> {
        let axis = |i: usize| {
            let ends = |corners: [i32; 4]| [corners[i], corners[i + 2]].map(f64::from);
            let ([s0, s1], [d0, d1]) = (ends(self.src_corners), ends(self.dst_corners));
            let scale = (s1 - s0) / (d1 - d0);
            let offset = s0 - d0 * scale;
            // The pixels whose centres land inside the source.
            let [a, b] = [0.0, f64::from(self.src.size()[i])].map(|edge| ((edge - offset) / scale - 0.5).ceil());
            let start = a.min(b).max(d0.min(d1)).max(0.0);
            let end = a.max(b).min(d0.max(d1)).min(self.dst.size()[i].into());
            (scale.is_normal() && start < end).then_some((start as i32, (end - start) as u32, scale, offset))
        };
        let ((x, width, x_scale, x_offset), (y, height, y_scale, y_offset)) = (axis(0)?, axis(1)?);
        let rect = Rect { x, y, width, height }.scissored(self.scissor)?;
        Some((rect, Mapping { scale: [x_scale, y_scale], offset: [x_offset, y_offset] }))
    }
}

/// Arithmetic on a colour blit: `dst = src * scale + dst * keep`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mix {
    /// Multiplies the source.
    pub scale: f32,
    /// Multiplies the destination. Unless zero, needs [`FormatUses::BLEND`], and clamps as blending does.
    pub keep: f32,
    /// The channels written: 1 red, 2 green, 4 blue, 8 alpha.
    pub write_mask: u8,
}

impl Default for Mix {
    /// The source as it is.
    fn default() -> Self {
        Self { scale: 1.0, keep: 0.0, write_mask: 0xf }
    }
}

/// A position in the destination, times `scale`, plus `offset`, is a position in the source.
#[derive(Clone, Copy)]
struct Mapping {
    scale: [f64; 2],
    offset: [f64; 2],
}

impl Mapping {
    /// The source of `rect`, if it is neither scaled nor flipped.
    fn shifted(&self, rect: Rect) -> Option<Rect> {
        let [x, y] = self.offset.map(|offset| offset as i32);
        (self.scale == [1.0; 2]).then(|| Rect { x: rect.x + x, y: rect.y + y, ..rect })
    }

    fn parameters(&self) -> Parameters {
        let mapping = [self.scale[0], self.scale[1], self.offset[0], self.offset[1]].map(|value| value as f32);
        Parameters { mapping, ..Parameters::default() }
    }
}

impl Recorder {
    /// Carries out `blit`. Multisampled floats are averaged; integers, depth and stencil take one sample.
    ///
    /// Both images must have one [`ScalarType`]. Integers are clamped to what the destination holds.
    pub fn blit(&mut self, blit: &Blit<'_>) -> Result<()> {
        self.blit_mixed(blit, Mix::default())
    }

    /// Carries out `blit`, with arithmetic on its colour.
    pub fn blit_mixed(&mut self, blit: &Blit<'_>, mix: Mix) -> Result<()> {
        let Blit { src, dst, aspects, .. } = *blit;
        src.check()?;
        dst.check()?;
        require((src.image.aspects() & dst.image.aspects()).contains(aspects), "a blit's images lack its aspects")?;
        let holds_floats = dst.format().scalar_type() == ScalarType::Float;
        require(src.format().scalar_type() == dst.format().scalar_type(), "a blit's images differ in type")?;
        require(holds_floats || (mix.scale, mix.keep) == (1.0, 0.0), "a blit cannot scale integers")?;
        let Some((rect, mapping)) = blit.clip().filter(|_| !aspects.is_empty()) else { return Ok(()) };
        let verbatim = src.format() == dst.format()
            && aspects == dst.image.aspects()
            && (aspects != Aspects::COLOR || (blit.swizzle, mix) == (Swizzle::IDENTITY, Mix::default()));
        if let Some(from) = mapping.shifted(rect).filter(|_| verbatim) {
            let (from, to) = (src.region(from), dst.region(rect));
            if src.samples() == dst.samples() && !dst.format().is_compressed() {
                return self.copy(&src.image, from, &dst.image, to.level, to.offset);
            }
            if aspects == Aspects::COLOR
                && src.samples() > 1
                && dst.samples() == 1
                && src.image.desc().format == dst.image.desc().format
            {
                // A pass can only average.
                let is_in_place = holds_floats && mapping.offset == [0.0; 2] && dst.image.desc().kind != ImageKind::D3;
                if !(is_in_place && self.schedule.pass.resolve(self.schedule.device.workshop(), src, dst, rect)?) {
                    self.resolve(&src.image, &from, &dst.image, &to);
                }
                return Ok(());
            }
        }
        self.draw_blit(blit, mix, rect, &mapping)
    }

    /// A new single-sampled image with `aspects` of `rect` of a multisampled one.
    pub(crate) fn resolved(&mut self, image: &Image, rect: Rect, aspects: Aspects) -> Result<Image> {
        self.resolved_from(&Attachment::new(image), rect, aspects)
    }

    fn resolved_from(&mut self, src: &Attachment, rect: Rect, aspects: Aspects) -> Result<Image> {
        let resolved = Image::new(self.device(), &ImageDesc::d2(src.image.desc().format, [rect.width, rect.height]))?;
        let dst = Attachment { srgb: src.srgb, ..Attachment::new(&resolved) };
        self.blit(&Blit { src_corners: rect.corners(), aspects, ..Blit::new(src, &dst) })?;
        Ok(resolved)
    }

    fn resolve(&mut self, src: &Image, from: &Region, dst: &Image, to: &Region) {
        let uses = Use::both(src, from, dst, to);
        let (from, to) = (src.locate(from, Aspects::COLOR), dst.locate(to, Aspects::COLOR));
        let resolve = [vk::ImageResolve::default()
            .src_subresource(from.subresource)
            .src_offset(from.offset)
            .dst_subresource(to.subresource)
            .dst_offset(to.offset)
            .extent(to.extent)];
        let ([read, written], src, dst) = (uses.each_ref().map(Use::layout), src.raw(), dst.raw());
        let script = self.schedule.transfer(&uses, PassBreak::Copy);
        // SAFETY: the regions were clipped to images of one attachable format, which the submission keeps alive.
        script.record(move |device, commands| unsafe {
            device.cmd_resolve_image(commands, src, read, dst, written, &resolve)
        });
    }

    fn draw_blit(&mut self, blit: &Blit<'_>, mix: Mix, rect: Rect, mapping: &Mapping) -> Result<()> {
        let src = self.sampleable(blit)?;
        let pick = |single, multi| if src.samples() == 1 { single } else { multi };
        let fill = |shader, source| Fill {
            source: Some(source),
            parameters: mapping.parameters(),
            ..Fill::new(Target::of(blit.dst), rect, shader)
        };
        if blit.aspects == Aspects::COLOR {
            let (shader, operand) = match blit.dst.format().scalar_type() {
                ScalarType::Float => (&passes::BLIT_COLOR, [mix.scale.to_bits(); 4]),
                ScalarType::Signed => (&passes::BLIT_SIGNED, blit.dst.format().largest_integers()),
                ScalarType::Unsigned => (&passes::BLIT_UNSIGNED, blit.dst.format().largest_integers()),
            };
            let mut fill = fill(shader, self.texture(&src, Aspects::COLOR, blit.swizzle, blit.filter)?);
            let keep = BlendEquation { src: BlendFactor::One, dst: BlendFactor::ConstantColor, op: BlendOp::Add };
            (fill.blend.enabled, fill.blend.equations[0]) = ((mix.keep != 0.0).into(), [keep; 2]);
            (fill.blend.constant, fill.blend.write_masks[0]) = ([mix.keep; 4], mix.write_mask);
            // Dividing here spares each fragment a query of the size, which on lavapipe costs as much as the lookup.
            let mapping = std::array::from_fn(|at| fill.parameters.mapping[at] / src.size()[at % 2] as f32);
            fill.parameters = Parameters { mapping, operand };
            self.fill(&fill)?;
        }
        // Each sample is copied to its like, or else the first to all.
        let samples = if src.samples() == blit.dst.samples() { src.samples() } else { 1 };
        for sample in 0..samples {
            let sample_mask = if samples == 1 { u32::MAX } else { 1 << sample };
            let parameters = Parameters { operand: [sample; 4], ..mapping.parameters() };
            let fill = |shader, source| Fill { sample_mask, parameters, ..fill(shader, source) };
            if blit.aspects.contains(Aspects::DEPTH) {
                let source = self.texture(&src, Aspects::DEPTH, Swizzle::IDENTITY, Filter::Nearest)?;
                let tests = DepthStencil { depth_test: Some(Compare::Always), depth_write: true, ..Default::default() };
                self.fill(&Fill {
                    tests,
                    ..fill(pick(&passes::BLIT_DEPTH, &passes::BLIT_DEPTH_MULTISAMPLED), source)
                })?;
            }
            if blit.aspects.contains(Aspects::STENCIL) {
                let source = self.texture(&src, Aspects::STENCIL, Swizzle::IDENTITY, Filter::Nearest)?;
                self.fill_stencil(
                    fill(pick(&passes::BLIT_STENCIL, &passes::BLIT_STENCIL_MULTISAMPLED), source),
                    u8::MAX,
                )?;
            }
        }
        Ok(())
    }

    /// The source of `blit`, or a copy of it where a 2D sampler could not read the original.
    fn sampleable(&mut self, &Blit { src, dst, aspects, .. }: &Blit<'_>) -> Result<Attachment> {
        let copy = if src.samples() > 1 && aspects == Aspects::COLOR {
            self.resolved_from(src, src.bounds(), aspects)?
        } else if !src.image.can_sample()
            || src.image.desc().kind == ImageKind::D3
            || (src.image == dst.image && src.level == dst.level)
        {
            self.duplicate(&src.image, &src.region(src.bounds()))?
        } else {
            return Ok(src.clone());
        };
        Ok(Attachment { srgb: src.srgb, ..Attachment::new(&copy) })
    }

    pub(crate) fn texture(
        &self,
        src: &Attachment,
        aspect: Aspects,
        swizzle: [Swizzle; 4],
        filter: Filter,
    ) -> Result<Texture> {
        let desc = ViewDesc { base_level: src.level, levels: 1, swizzle, srgb: src.srgb, ..ViewDesc::default() };
        let filter = self.possible_filter(&src.image, filter);
        let sampler =
            SamplerDesc { mag_filter: filter, min_filter: filter, wrap: [Wrap::ClampToEdge; 3], ..Default::default() };
        Ok((ImageView::of_layer(&src.image, &desc, aspect, src.layer)?, Sampler::new(self.device(), &sampler)?))
    }

    pub(crate) fn possible_filter(&self, image: &Image, wanted: Filter) -> Filter {
        let uses = self.device().capabilities().format(image.desc().format).uses;
        if uses.contains(FormatUses::FILTER) && image.aspects() == Aspects::COLOR { wanted } else { Filter::Nearest }
    }
}
