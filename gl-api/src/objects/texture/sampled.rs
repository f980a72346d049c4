//! Turns a complete texture and its parameters into what a draw binds.

use translator::{Border, DepthChannel, Filters, SamplerField, SamplerKey, Scalar, TextureTarget};
use vk_backend::{
    Capabilities, Compare, Device, Filter, FormatUses, Image, ImageView, Sampler, SamplerDesc, ScalarType, Swizzle,
    ViewDesc,
};

use super::chain::Chain;
use super::level::Definition;
use super::parameters::TextureParameters;
use super::wrapping::Wrapping;
use crate::error::Result;
use crate::format::{BaseFormat, Extent, InternalFormat, Rgba, Storage, swizzled};
use crate::objects::sampler::{CompareMode, SamplerParameters, SrgbMode};
use crate::objects::surface::Surface;
use crate::settings;

/// The state outside a texture that decides how it is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// The parameters of the unit's sampler object.
    pub sampler: Option<SamplerParameters>,
    /// The unit's bias, which adds to the texture's.
    pub lod_bias: f32,
    pub seamless: bool,
    /// Whether a depth texture's compare mode may apply.
    pub may_compare: bool,
    /// Whether the shader may fetch from levels that the filter does not use.
    pub fetches_levels: bool,
    /// What the shader expects of a texel.
    pub scalar: Scalar,
}

/// A complete texture, as drawing sees it.
#[derive(Debug)]
pub struct Sampled {
    pub view: ImageView,
    pub sampler: Sampler,
    /// What the shader must do itself. Its `compare` is set exactly when `sampler` compares.
    pub key: SamplerKey,
    pub channels: EnvChannels,
    pub is_paletted: bool,
    /// By [`SamplerField`].
    values: [[f32; 4]; 4],
}

/// What a texture's base format gives the texture environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvChannels {
    Alpha,
    /// Luminance, red, red-green or RGB.
    Color,
    /// Luminance with alpha, or RGBA.
    ColorAndAlpha,
    Intensity,
    /// Those of a bump map, which are no colour.
    Offsets,
}

/// The levels to sample.
pub(super) struct Source<'a> {
    pub target: TextureTarget,
    pub base: &'a Surface,
    pub definition: Definition,
    /// As [`SamplerField::Size`].
    pub size: Extent,
    pub levels: u32,
    /// Those levels with their border texels, if any can be reached.
    pub sheet: Option<Image>,
    pub palette_format: Option<BaseFormat>,
}

impl Sampled {
    pub(super) fn new(
        device: &Device,
        source: &Source,
        texture: &TextureParameters,
        sampling: &Sampling,
        chain: &mut Chain,
    ) -> Result<Self> {
        let parameters = sampling.sampler.as_ref().unwrap_or(&texture.sampler);
        let (format, storage) = (source.definition.format, source.base.storage());
        let swizzle = texture.swizzle_of(storage);
        let border = storage.arrange(parameters.border_color().map(|value| limit_to(format, value)));

        let mut sampler = filtering(device.capabilities(), source, parameters, sampling);
        if format.is_integer() {
            make_nearest(&mut sampler);
        }
        let srgb = parameters.srgb == SrgbMode::Decode;
        let mut view =
            ViewDesc { base_level: source.base.level, levels: source.levels, swizzle, srgb, ..ViewDesc::default() };
        let (mut compare, mut seen_border) = (0, swizzled(border, swizzle, [0.0, 1.0]));
        if sampling.may_compare && format.base.has_depth() && parameters.compare_mode == CompareMode::On {
            let channels = swizzled([DepthChannel::Result; 4], swizzle, [DepthChannel::Zero, DepthChannel::One]);
            (compare, seen_border) = (SamplerKey::comparing(channels), compared_border(border[0], parameters.compare));
            (sampler.compare, view.swizzle) = (Some(parameters.compare), Swizzle::IDENTITY);
        }
        let mut high_border = [0.0; 4];
        if format.is_integer() {
            [seen_border, high_border] = integer_border(storage, parameters.border, swizzle);
        }
        let ([width, height, depth], last_level) = (source.size.map(|side| side as f32), source.levels - 1);
        let levels = [sampler.lod_bias, sampler.min_lod, sampler.max_lod, last_level as f32];

        let can_filter = compare != 0 || device.capabilities().format(storage.device).uses.contains(FormatUses::FILTER);
        let wrapping =
            Wrapping { target: source.target, definition: source.definition, modes: parameters.wrap, can_filter };
        let (mut key, view) = match &source.sheet {
            Some(sheet) => {
                (wrapping.in_sheet(&mut sampler), ImageView::new(sheet, &ViewDesc { base_level: 0, ..view })?)
            }
            None => {
                let key = wrapping.with_color(device.capabilities(), border, view.swizzle, &mut sampler);
                view.faces_as_layers = key.bound_target(source.target) != source.target;
                (key, chain.view(&view)?)
            }
        };
        if !can_filter {
            make_nearest(&mut sampler);
        }
        let is_signed = format.scalar_type() == ScalarType::Signed;
        key.filters.set(Filters::OTHER_SIGN, is_signed != (sampling.scalar == Scalar::Int));
        key.filters.set(Filters::FLOAT_DEPTH, compare != 0 && format.is_float());
        Ok(Self {
            view,
            sampler: Sampler::new(device, &sampler)?,
            key: SamplerKey { compare, ..key },
            channels: match source.palette_format {
                Some(base) => env_channels(base),
                None if format.is_bump_map() => EnvChannels::Offsets,
                None => env_channels(if format.base.has_depth() { texture.depth_mode } else { format.base }),
            },
            is_paletted: source.palette_format.is_some(),
            values: [seen_border, [width, height, depth, 0.0], levels, high_border],
        })
    }

    /// Whether the view is of a copy of the texels.
    pub fn is_copy(&self) -> bool {
        self.key.border == Border::Texels
    }

    pub fn value(&self, field: SamplerField) -> [f32; 4] {
        self.values[field as usize]
    }
}

fn make_nearest(sampler: &mut SamplerDesc) {
    (sampler.min_filter, sampler.mag_filter) = (Filter::Nearest, Filter::Nearest);
    sampler.mip_filter = sampler.mip_filter.and(Some(Filter::Nearest));
}

/// [`SamplerField::BorderColor`] for a comparison.
fn compared_border(depth: f32, compare: Compare) -> [f32; 4] {
    use Compare::*;
    let results = [
        matches!(compare, Less | LessOrEqual | NotEqual | Always),
        matches!(compare, Equal | LessOrEqual | GreaterOrEqual | Always),
        matches!(compare, Greater | GreaterOrEqual | NotEqual | Always),
    ];
    let [less, equal, greater] = results.map(f32::from);
    [depth, less, equal, greater]
}

fn env_channels(base: BaseFormat) -> EnvChannels {
    match base {
        BaseFormat::Alpha => EnvChannels::Alpha,
        BaseFormat::Intensity => EnvChannels::Intensity,
        BaseFormat::LuminanceAlpha | BaseFormat::Rgba => EnvChannels::ColorAndAlpha,
        _ => EnvChannels::Color,
    }
}

/// Clamps a component of the border colour to what the format can hold.
fn limit_to(format: &InternalFormat, value: f32) -> f32 {
    match format {
        _ if format.clamps() => value.clamp(0.0, 1.0),
        _ if format.is_signed_fixed() => value.clamp(-1.0, 1.0),
        _ => value,
    }
}

/// [`SamplerField::BorderColor`] and [`SamplerField::BorderHigh`] for integers, clamped to what the format can hold.
fn integer_border(storage: Storage, border: [u32; 4], swizzle: [Swizzle; 4]) -> [Rgba; 2] {
    let (border, widths) = (storage.arrange(border), storage.device.info().color_bits);
    let limited = std::array::from_fn(|at| match (storage.device.scalar_type(), 32 - u32::from(widths[at].max(1))) {
        (ScalarType::Signed, spare) => (border[at] as i32).clamp(i32::MIN >> spare, i32::MAX >> spare) as u32,
        (_, spare) => border[at].min(u32::MAX >> spare),
    });
    [0, 16].map(|shift| swizzled(limited, swizzle, [0, 1]).map(|bits| f32::from((bits >> shift) as u16)))
}

fn filtering(
    device: &Capabilities,
    source: &Source,
    parameters: &SamplerParameters,
    sampling: &Sampling,
) -> SamplerDesc {
    let bias_limit = device.limits.lod_bias;
    // Anisotropy makes a nearest filter linear on some Vulkan drivers, Intel's among them. OpenGL's keep it nearest.
    let is_linear = [parameters.min_filter.within_level(), parameters.mag_filter] == [Filter::Linear; 2]
        && !source.definition.format.is_integer();
    let most = if is_linear { device.limits.anisotropy } else { 1.0 };
    // A texture without mipmaps may be a table, which a forced anisotropy would blur.
    let forced = parameters.min_filter.between_levels().and(settings::get().anisotropy).map(|it| it.0 as f32);
    SamplerDesc {
        mag_filter: parameters.mag_filter,
        min_filter: parameters.min_filter.within_level(),
        mip_filter: parameters.min_filter.between_levels(),
        max_anisotropy: forced.unwrap_or(parameters.max_anisotropy).min(most),
        lod_bias: (parameters.lod_bias + sampling.lod_bias).max(-bias_limit).min(bias_limit),
        // Below zero every level of detail magnifies alike.
        min_lod: parameters.min_lod.min(parameters.max_lod).max(0.0),
        max_lod: parameters.max_lod.max(parameters.min_lod).max(0.0),
        seamless_cube: sampling.seamless || source.target != TextureTarget::Cube,
        ..SamplerDesc::default()
    }
}
