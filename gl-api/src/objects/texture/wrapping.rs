//! Shares a texture's wrap modes between the sampler and the shader. The sampler does all that it can.

use translator::{Border, Filters, SamplerKey, ShaderWrap, TextureTarget};
use vk_backend::{Capabilities, Features, Filter, Quirks, SamplerDesc, Swizzle, Wrap};

use super::level::Definition;
use super::target::Geometry;
use crate::format::{Rgba, swizzled};
use crate::objects::sampler::{SamplerParameters, WrapMode};
use crate::settings;

const LINEAR: Filters = Filters::MAG_LINEAR.union(Filters::MIN_LINEAR);

/// Whether any lookup can read the border.
pub fn reaches_border(target: TextureTarget, parameters: &SamplerParameters, seamless: bool) -> bool {
    let filters = [parameters.mag_filter, parameters.min_filter.within_level()];
    let reaches = |&mode| {
        let mode = in_effect(mode, filters);
        matches!(mode, WrapMode::Clamp | WrapMode::ClampToBorder) || has_border_beyond_mirror(mode)
    };
    parameters.wrap[..target.filtered_axes()].iter().any(reaches) && !(seamless && target == TextureTarget::Cube)
}

fn has_border_beyond_mirror(mode: WrapMode) -> bool {
    matches!(mode, WrapMode::MirrorClamp | WrapMode::MirrorClampToBorder)
}

fn in_effect(mode: WrapMode, filters: [Filter; 2]) -> WrapMode {
    let stops_at_edge = || filters == [Filter::Nearest; 2] || settings::get().clamp_to_edge;
    match mode {
        WrapMode::Clamp if stops_at_edge() => WrapMode::ClampToEdge,
        WrapMode::MirrorClamp if stops_at_edge() => WrapMode::MirrorClampToEdge,
        _ => mode,
    }
}

pub struct Wrapping {
    pub target: TextureTarget,
    pub definition: Definition,
    pub modes: [WrapMode; 3],
    /// Whether the device will honour a linear filter.
    pub can_filter: bool,
}

impl Wrapping {
    fn modes(&self, sampler: &SamplerDesc) -> impl Iterator<Item = WrapMode> + use<> {
        let filters = [sampler.mag_filter, sampler.min_filter];
        self.modes.into_iter().take(self.target.filtered_axes()).map(move |mode| in_effect(mode, filters))
    }

    /// Leaves everything to the shader, and makes `sampler` one that only interpolates.
    pub fn in_sheet(&self, sampler: &mut SamplerDesc) -> SamplerKey {
        let mut key = SamplerKey { border: Border::Texels, filters: filters(sampler), ..SamplerKey::default() };
        key.wrap.iter_mut().zip(self.modes(sampler)).for_each(|(wrap, mode)| *wrap = in_shader(mode));
        let filter = if sampler.mag_filter == Filter::Linear { Filter::Linear } else { sampler.min_filter };
        *sampler = SamplerDesc {
            mag_filter: filter,
            min_filter: filter,
            wrap: [Wrap::ClampToEdge; 3],
            compare: sampler.compare,
            ..SamplerDesc::default()
        };
        key
    }

    /// Sets the wrap modes and the border of `sampler`, and returns what is left for the shader.
    pub fn with_color(
        &self,
        device: &Capabilities,
        color: Rgba,
        swizzle: [Swizzle; 4],
        sampler: &mut SamplerDesc,
    ) -> SamplerKey {
        let reads_depth = self.definition.format.base.has_depth() && sampler.compare.is_none();
        let is_wrong = reads_depth && device.has_quirk(Quirks::WRONG_DEPTH_BORDER);
        let standard = standard_border(color, swizzle);
        let has_color = standard.is_some() || (device.has(Features::CUSTOM_BORDER_COLOR) && !is_wrong);
        let has_color = has_color && !self.definition.format.is_integer();
        // No sampler has a border beyond a mirror.
        let has_color = has_color && !self.modes(sampler).any(has_border_beyond_mirror);
        // `GL_CLAMP` takes half of the border under a linear filter and none under a nearest one.
        let is_linear = self.can_filter && [sampler.min_filter, sampler.mag_filter] == [Filter::Linear; 2];
        let sampler_suffices = has_color && (is_linear || self.modes(sampler).all(|mode| mode != WrapMode::Clamp));
        // A direction always meets a face, so only a linear filter that keeps to that face can leave it.
        let is_cube = self.target == TextureTarget::Cube;
        let leaves_face = is_cube && !sampler.seamless_cube && filters(sampler).intersects(LINEAR);
        // An image with border texels has no use for a border colour.
        let stops_at_edge = (is_cube && !leaves_face) || self.definition.margins != [0; 3];
        let mut key = SamplerKey::default();
        for (axis, mode) in self.modes(sampler).enumerate() {
            sampler.wrap[axis] = match mode {
                WrapMode::Repeat => Wrap::Repeat,
                WrapMode::MirroredRepeat => Wrap::MirroredRepeat,
                _ if has_border_beyond_mirror(mode) && !stops_at_edge => {
                    (key.wrap[axis], key.border, key.filters) = (in_shader(mode), Border::Color, filters(sampler));
                    Wrap::MirrorClampToEdge
                }
                WrapMode::MirrorClamp | WrapMode::MirrorClampToEdge | WrapMode::MirrorClampToBorder => {
                    Wrap::MirrorClampToEdge
                }
                _ if mode == WrapMode::ClampToEdge || stops_at_edge => Wrap::ClampToEdge,
                _ if sampler_suffices => {
                    if mode == WrapMode::Clamp {
                        (key.wrap[axis], key.filters) = (ShaderWrap::Clamp, filters(sampler));
                        key.filters.set(Filters::OWN_GRADIENTS, device.has_quirk(Quirks::UNSKIPPED_BRANCHES));
                    }
                    sampler.border_color = standard.unwrap_or(color);
                    Wrap::ClampToBorder
                }
                _ => {
                    (key.wrap[axis], key.border, key.filters) = (in_shader(mode), Border::Color, filters(sampler));
                    Wrap::ClampToEdge
                }
            };
        }
        // Mali samples faster where all three modes agree. A border would show on an axis that is one texel long.
        if let (used, unused) = sampler.wrap.split_at_mut(self.target.filtered_axes())
            && !used.contains(&Wrap::ClampToBorder)
        {
            unused.fill(used[used.len() - 1]);
        }
        let needs_layers = sampler.wrap.contains(&Wrap::ClampToBorder) || !device.has(Features::NON_SEAMLESS_CUBE);
        if leaves_face && needs_layers && key.border == Border::Sampler {
            key.border = Border::Faces;
        }
        key
    }
}

/// One of the border colours that every device has, if it looks like `color` through the swizzle.
fn standard_border(color: Rgba, swizzle: [Swizzle; 4]) -> Option<Rgba> {
    let seen = |color| swizzled(color, swizzle, [0.0, 1.0]);
    // Vulkan leaves opaque black undefined under any other swizzle.
    let opaque_black = (swizzle == Swizzle::IDENTITY).then_some([0.0, 0.0, 0.0, 1.0]);
    [[0.0; 4], [1.0; 4]].into_iter().chain(opaque_black).find(|&standard| seen(standard) == seen(color))
}

fn in_shader(mode: WrapMode) -> ShaderWrap {
    match mode {
        WrapMode::Repeat => ShaderWrap::Repeat,
        WrapMode::MirroredRepeat => ShaderWrap::MirroredRepeat,
        WrapMode::Clamp => ShaderWrap::Clamp,
        WrapMode::ClampToEdge => ShaderWrap::ClampToEdge,
        WrapMode::ClampToBorder => ShaderWrap::ClampToBorder,
        WrapMode::MirrorClamp => ShaderWrap::MirrorClamp,
        WrapMode::MirrorClampToEdge => ShaderWrap::MirrorClampToEdge,
        WrapMode::MirrorClampToBorder => ShaderWrap::MirrorClampToBorder,
    }
}

fn filters(sampler: &SamplerDesc) -> Filters {
    let flags = [
        (sampler.mag_filter == Filter::Linear, Filters::MAG_LINEAR),
        (sampler.min_filter == Filter::Linear, Filters::MIN_LINEAR),
        (sampler.mip_filter == Some(Filter::Nearest), Filters::MIP_NEAREST),
        (sampler.mip_filter == Some(Filter::Linear), Filters::MIP_LINEAR),
    ];
    flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect()
}
