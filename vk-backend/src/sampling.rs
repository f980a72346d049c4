//! Sampler descriptions, and the device's table of the samplers made from them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::capabilities::Features;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::identity::Identity;
use crate::state::{Compare, Filter, Wrap};

/// Samplers that nobody holds are dropped each time that this many more have been made.
const SWEEP_INTERVAL: usize = 32;

const STANDARD_BORDERS: [([f32; 4], vk::BorderColor); 3] = [
    ([0.0; 4], vk::BorderColor::FLOAT_TRANSPARENT_BLACK),
    ([0.0, 0.0, 0.0, 1.0], vk::BorderColor::FLOAT_OPAQUE_BLACK),
    ([1.0; 4], vk::BorderColor::FLOAT_OPAQUE_WHITE),
];

/// How a texture is sampled. Floats compare by their bits, and are clamped to the device's limits.
#[derive(Clone, Copy, Debug)]
pub struct SamplerDesc {
    /// When magnifying. Linear needs [`FormatUses::FILTER`](crate::FormatUses::FILTER).
    pub mag_filter: Filter,
    /// When minifying.
    pub min_filter: Filter,
    /// Between levels; `None` samples the view's base level only.
    pub mip_filter: Option<Filter>,
    /// For each coordinate.
    pub wrap: [Wrap; 3],
    /// What [`Wrap::ClampToBorder`] reads, before the view's swizzle.
    pub border_color: [f32; 4],
    /// The test of a reference against depth texels.
    pub compare: Option<Compare>,
    /// 1 is isotropic.
    pub max_anisotropy: f32,
    /// Added to the level of detail.
    pub lod_bias: f32,
    /// The least level of detail.
    pub min_lod: f32,
    /// The greatest level of detail.
    pub max_lod: f32,
    /// Filter across the edges of a cube.
    pub seamless_cube: bool,
}

impl Default for SamplerDesc {
    /// Nearest, without mipmaps, repeating.
    fn default() -> Self {
        Self {
            mag_filter: Filter::Nearest,
            min_filter: Filter::Nearest,
            mip_filter: None,
            wrap: [Wrap::Repeat; 3],
            border_color: [0.0; 4],
            compare: None,
            max_anisotropy: 1.0,
            lod_bias: 0.0,
            min_lod: 0.0,
            max_lod: vk::LOD_CLAMP_NONE,
            seamless_cube: true,
        }
    }
}

impl SamplerDesc {
    fn bits(&self) -> impl Eq + Hash {
        let floats = [self.border_color, [self.max_anisotropy, self.lod_bias, self.min_lod, self.max_lod]];
        let filters = (self.mag_filter, self.min_filter, self.mip_filter);
        (filters, self.wrap, self.compare, self.seamless_cube, bytemuck::cast::<_, [u32; 8]>(floats))
    }

    /// The same sampling, within the device's features and limits, with unused settings at their defaults.
    fn canonical(&self, gpu: &Gpu) -> Self {
        let limits = &gpu.capabilities.limits;
        // `max` and `min` also replace NaN.
        let clamp = |value: f32, low: f32, high: f32| value.max(low).min(high);
        let top = match self.mip_filter {
            Some(_) => vk::LOD_CLAMP_NONE,
            // With nothing left to choose, lavapipe does not work out the level of detail at all.
            None if self.min_filter == self.mag_filter && self.max_anisotropy <= 1.0 => 0.0,
            // A quarter keeps the choice between the two filters, but never reaches the next level.
            None => 0.25,
        };
        let min_lod = clamp(self.min_lod, 0.0, top);
        let is_missing = |wrap| wrap == Wrap::MirrorClampToEdge && !gpu.has(Features::MIRROR_CLAMP);
        Self {
            wrap: self.wrap.map(|wrap| if is_missing(wrap) { Wrap::MirroredRepeat } else { wrap }),
            mip_filter: self.mip_filter.or(Some(Filter::Nearest)),
            border_color: if self.wrap.contains(&Wrap::ClampToBorder) { self.border_color } else { [0.0; 4] },
            max_anisotropy: clamp(self.max_anisotropy, 1.0, limits.anisotropy),
            lod_bias: clamp(self.lod_bias, -limits.lod_bias, limits.lod_bias),
            min_lod,
            max_lod: clamp(self.max_lod, min_lod, top),
            seamless_cube: self.seamless_cube || !gpu.has(Features::NON_SEAMLESS_CUBE),
            ..*self
        }
    }
}

impl PartialEq for SamplerDesc {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for SamplerDesc {}

impl Hash for SamplerDesc {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().hash(hasher);
    }
}

/// One Vulkan sampler for each description in use, since devices allow as few as 4000.
#[derive(Default)]
pub(crate) struct Samplers(Mutex<Table>);

#[derive(Default)]
struct Table {
    samplers: FxHashMap<SamplerDesc, Arc<SharedSampler>>,
    sweep_at: usize,
}

impl Samplers {
    pub fn get(&self, gpu: &Arc<Gpu>, desc: &SamplerDesc) -> Result<Arc<SharedSampler>> {
        let desc = desc.canonical(gpu);
        let mut table = self.0.lock();
        if let Some(sampler) = table.samplers.get(&desc) {
            return Ok(sampler.clone());
        }
        let most = gpu.adapter.properties.limits.max_sampler_allocation_count as usize;
        if table.samplers.len() >= table.sweep_at.min(most) {
            table.samplers.retain(|_, sampler| Arc::strong_count(sampler) > 1);
            table.sweep_at = table.samplers.len() + SWEEP_INTERVAL;
        }
        if table.samplers.len() >= most {
            return Err(Error::OutOfMemory);
        }
        let sampler = Arc::new(SharedSampler::new(gpu, &desc)?);
        table.samplers.insert(desc, sampler.clone());
        Ok(sampler)
    }
}

pub(crate) struct SharedSampler {
    pub identity: Identity,
    pub raw: Owned<vk::Sampler>,
    custom_border: bool,
}

impl SharedSampler {
    fn new(gpu: &Arc<Gpu>, desc: &SamplerDesc) -> Result<Self> {
        let (nearest_color, nearest_border) = nearest_standard_border(desc.border_color);
        let custom_border = nearest_color != desc.border_color
            && gpu.has(Features::CUSTOM_BORDER_COLOR)
            && gpu.custom_borders.load(Ordering::Relaxed) < gpu.traits.max_custom_borders;
        let mut custom = vk::SamplerCustomBorderColorCreateInfoEXT::default()
            .custom_border_color(vk::ClearColorValue { float32: desc.border_color });
        let mut info = vk::SamplerCreateInfo::default()
            .mag_filter(desc.mag_filter.to_vk())
            .min_filter(desc.min_filter.to_vk())
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(desc.mip_filter.unwrap_or_default() as i32))
            .address_mode_u(desc.wrap[0].to_vk())
            .address_mode_v(desc.wrap[1].to_vk())
            .address_mode_w(desc.wrap[2].to_vk())
            .border_color(nearest_border)
            .compare_enable(desc.compare.is_some())
            .compare_op(desc.compare.unwrap_or_default().to_vk())
            .anisotropy_enable(desc.max_anisotropy > 1.0)
            .max_anisotropy(desc.max_anisotropy)
            .mip_lod_bias(desc.lod_bias)
            .min_lod(desc.min_lod)
            .max_lod(desc.max_lod);
        if custom_border {
            info = info.border_color(vk::BorderColor::FLOAT_CUSTOM_EXT).push_next(&mut custom);
        }
        if !desc.seamless_cube {
            info = info.flags(vk::SamplerCreateFlags::NON_SEAMLESS_CUBE_MAP_EXT);
        }
        // SAFETY: a canonical description keeps to the enabled features and the limits.
        let raw = Owned::new(gpu, unsafe { gpu.raw.create_sampler(&info, None) })?;
        gpu.custom_borders.fetch_add(custom_border.into(), Ordering::Relaxed);
        Ok(Self { identity: Identity::new(gpu), raw, custom_border })
    }
}

impl Drop for SharedSampler {
    fn drop(&mut self) {
        let gpu = self.raw.gpu();
        gpu.custom_borders.fetch_sub(self.custom_border.into(), Ordering::Relaxed);
        gpu.textures_dropped.fetch_add(1, Ordering::Relaxed);
    }
}

fn nearest_standard_border(color: [f32; 4]) -> ([f32; 4], vk::BorderColor) {
    let distance = |standard: [f32; 4]| (0..4).map(|i| (standard[i] - color[i]).powi(2)).sum::<f32>();
    let nearest = STANDARD_BORDERS.into_iter().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
    nearest.unwrap_or(STANDARD_BORDERS[0])
}
