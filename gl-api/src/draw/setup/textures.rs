//! Finds the textures that a draw samples.

use std::sync::Arc;

use arrayvec::ArrayVec;
use translator::limits::{COMBINED_SAMPLERS, TEXTURE_COORDS};
use translator::{
    Key, PerStage, SamplerBinding, SamplerKey, SamplerUnit, Scalar, Slot, Stage, StageCode, TextureTarget, UnitKey,
};
use vk_backend::{
    Device, Format, Image, ImageDesc, ImageKind, ImageView, Sampler, SamplerDesc, Swizzle, ViewDesc, Wrap,
};

use super::combiners;
use crate::draw::batch::Batch;
use crate::error::Result;
use crate::objects::{self, EnvChannels, Geometry, Sampled, Sampling, sample_counts};
use crate::state::{Dirty, State, Switch};

/// The framebuffer counts because a texture with a border is sampled from a copy, which drawing to it outdates.
pub const SOURCES: Dirty = Dirty::TEXTURES.union(Dirty::TEX_ENV).union(Dirty::PROGRAM).union(Dirty::FRAMEBUFFER);

/// Fixed function's switches, strongest first.
const TARGETS: [(Switch, TextureTarget); 5] = [
    (Switch::TextureCube, TextureTarget::Cube),
    (Switch::Texture3d, TextureTarget::D3),
    (Switch::TextureRectangle, TextureTarget::Rectangle),
    (Switch::Texture2d, TextureTarget::D2),
    (Switch::Texture1d, TextureTarget::D1),
];

struct Found {
    unit: usize,
    /// These two are as the variant binds it.
    target: TextureTarget,
    scalar: Scalar,
    /// The texture's generation, and how it is sampled.
    asked: (u64, Sampling),
    /// `None` if it is incomplete.
    sampled: Option<Arc<Sampled>>,
}

pub struct Textures {
    found: Vec<Found>,
    /// How many of them the search at hand has got to. The rest are from the last search.
    searched: usize,
    /// The image of the pixel rectangle being drawn.
    pub pixel_image: Option<ImageView>,
    /// What emulated logic operations read.
    pub destination: Option<ImageView>,
    /// Opaque black by target and type of scalar, made when first needed.
    incomplete: [[Option<ImageView>; 4]; objects::TARGETS.len()],
    /// Whether a buffer texture's buffer is mapped, so that every draw must look at it again.
    pub is_volatile: bool,
    nearest: Sampler,
    /// The ids of the views and samplers that the recorder has.
    bound: ArrayVec<[u64; 2], COMBINED_SAMPLERS>,
}

impl Textures {
    pub fn new(device: &Device) -> Result<Self> {
        let nearest = Sampler::new(device, &SamplerDesc { wrap: [Wrap::ClampToEdge; 3], ..SamplerDesc::default() })?;
        Ok(Self {
            found: Vec::new(),
            searched: 0,
            pixel_image: None,
            destination: None,
            incomplete: Default::default(),
            is_volatile: false,
            nearest,
            bound: ArrayVec::new(),
        })
    }

    /// Looks up what the stages may sample, and fills in the parts of `key` that depend on it.
    pub fn find(
        &mut self,
        state: &State,
        batch: &mut Batch,
        stages: PerStage<Option<&StageCode>>,
        key: &mut Key,
    ) -> Result {
        (self.searched, self.is_volatile) = (0, false);
        key.fragment.units = Default::default();
        key.samplers = PerStage::default();
        // Stages that read one unit share its view.
        let fetches_levels = stages.values().flatten().any(|stage| stage.fetches_levels());
        for (stage, code) in stages {
            match code {
                Some(code) if !code.follows_fixed_units() => {
                    self.find_for_program(state, batch, code, fetches_levels, &mut key.samplers[stage])?;
                }
                _ if stage == Stage::Fragment => self.find_for_units(state, batch, key)?,
                _ => {}
            }
        }
        self.found.truncate(self.searched);
        Ok(())
    }

    fn find_for_program(
        &mut self,
        state: &State,
        batch: &mut Batch,
        stage: &StageCode,
        fetches_levels: bool,
        keys: &mut [SamplerKey],
    ) -> Result {
        for (binding, key) in stage.samplers().iter().zip(keys) {
            let Some(unit) = unit_of(state, binding) else { continue };
            let texture = state.texture_units().texture(unit, binding.target);
            if binding.target == TextureTarget::Buffer && texture.lags_buffer() {
                texture.follow_buffer(batch.flushed()?)?;
                self.is_volatile |= texture.lags_buffer();
            }
            let sampling = Sampling { fetches_levels, ..sampling(state, unit, binding.shadow, binding.scalar) };
            if let Some(sampled) = self.look_up(state, batch, unit, binding.target, sampling)? {
                *key = sampled.key;
            }
        }
        Ok(())
    }

    fn find_for_units(&mut self, state: &State, batch: &mut Batch, key: &mut Key) -> Result {
        let enabled = TARGETS.iter().fold(0, |units, (switch, _)| units | state.enables().mask(*switch));
        let mut bump_maps = 0;
        for unit in (0..TEXTURE_COORDS).take_while(|unit| enabled >> unit != 0) {
            let is_on = |(switch, _): &&(Switch, _)| state.enables().mask(*switch) >> unit & 1 != 0;
            let Some(&(_, target)) = TARGETS.iter().find(is_on) else { continue };
            if let Some(sampled) =
                self.look_up(state, batch, unit, target, sampling(state, unit, true, Scalar::Float))?
            {
                let [rgb, alpha] = combiners::lower(&state.tex_env()[unit], sampled.channels);
                key.fragment.units[unit] = UnitKey { enabled: true, target, rgb, alpha };
                key.samplers[Stage::Fragment][unit] = sampled.key;
                bump_maps |= u32::from(sampled.channels == EnvChannels::Offsets) << unit;
            }
        }
        Slot::each(bump_maps).for_each(|unit| combiners::blacken(&mut key.fragment.units, unit.index()));
        Ok(())
    }

    fn look_up(
        &mut self,
        state: &State,
        batch: &mut Batch,
        unit: usize,
        target: TextureTarget,
        sampling: Sampling,
    ) -> Result<Option<&Sampled>> {
        let texture = state.texture_units().texture(unit, target);
        let (place, asked) = (self.searched, (texture.generation(), sampling));
        self.searched += 1;
        // A copy or a palette can fall behind with no edit of the texture.
        let may_lag = |sampled: &Arc<Sampled>| sampled.is_copy() || sampled.is_paletted;
        let holds =
            |last: &Found| last.unit == unit && last.asked == asked && !last.sampled.as_ref().is_none_or(may_lag);
        if !self.found.get(place).is_some_and(holds) {
            let mut sampled = texture.sampled(&mut batch.ahead(), sampling)?;
            if sampled.as_ref().is_some_and(|it| it.is_paletted) && texture.lags_palette(state.overriding_palette()) {
                texture.follow_palette(batch.flushed()?, state.overriding_palette())?;
                sampled = texture.sampled(&mut batch.ahead(), sampling)?;
            }
            let key = sampled.as_ref().map(|sampled| sampled.key).unwrap_or_default();
            let (target, scalar) = (key.bound_target(target), key.bound_scalar(sampling.scalar));
            let new = Found { unit, target, scalar, asked, sampled };
            match self.found.get_mut(place) {
                Some(last) => *last = new,
                None => self.found.push(new),
            }
        }
        Ok(self.found[place].sampled.as_deref())
    }

    pub fn sampled(&self, state: &State, binding: &SamplerBinding) -> Option<&Sampled> {
        let unit = unit_of(state, binding)?;
        let at_unit = self
            .found
            .iter()
            .filter(|found| (found.unit, found.target, found.scalar) == (unit, binding.target, binding.scalar));
        at_unit
            .filter_map(|found| found.sampled.as_deref())
            .find(|sampled| (sampled.key.compare != 0) == binding.shadow)
    }

    /// Gives the recorder the textures of the batch's variant, unless it has them.
    pub fn bind(&mut self, state: &State, batch: &mut Batch) -> Result {
        let Some(bindings) = batch.variant().map(|variant| &variant.samplers) else { return Ok(()) };
        for binding in bindings {
            let (target, scalar) = (binding.target as usize, binding.scalar as usize);
            if self.incomplete[target][scalar].is_none() && self.sampled(state, binding).is_none() {
                self.incomplete[target][scalar] = Some(opaque_black(batch.device(), binding)?);
            }
        }
        let texture = |binding: &SamplerBinding| match self.sampled(state, binding) {
            Some(sampled) => Some((&sampled.view, &sampled.sampler)),
            None if binding.unit == SamplerUnit::PixelImage => Some((self.pixel_image.as_ref()?, &self.nearest)),
            None if binding.unit == SamplerUnit::Destination => Some((self.destination.as_ref()?, &self.nearest)),
            None => Some((self.incomplete[binding.target as usize][binding.scalar as usize].as_ref()?, &self.nearest)),
        };
        let textures: ArrayVec<_, COMBINED_SAMPLERS> = bindings.iter().filter_map(texture).collect();
        let ids = || textures.iter().map(|(view, sampler)| [view.id(), sampler.id()]);
        if !ids().eq(self.bound.iter().copied()) {
            batch.interrupted()?.set_textures(&textures);
            let ids = ids().collect();
            drop(textures);
            self.bound = ids;
        }
        Ok(())
    }
}

pub fn sampling(state: &State, unit: usize, may_compare: bool, scalar: Scalar) -> Sampling {
    Sampling {
        sampler: state.texture_units().sampler(unit).map(|sampler| *sampler.parameters.lock()),
        lod_bias: state.tex_env()[unit].lod_bias,
        seamless: state.is_on(Switch::SeamlessCube),
        may_compare,
        fetches_levels: false,
        scalar,
    }
}

pub fn unit_of(state: &State, binding: &SamplerBinding) -> Option<usize> {
    match binding.unit {
        SamplerUnit::Fixed(unit) => Some(unit.into()),
        SamplerUnit::Uniform(entry) => {
            let mut value = [[0; 4]];
            state.programs().read_uniforms(entry as usize, &mut value);
            Some(value[0][0] as usize).filter(|&unit| unit < COMBINED_SAMPLERS)
        }
        SamplerUnit::PixelImage | SamplerUnit::Destination => None,
    }
}

/// What a shader reads from an incomplete texture.
fn opaque_black(device: &Device, binding: &SamplerBinding) -> Result<ImageView> {
    let format = match binding.scalar {
        Scalar::Int => Format::Rgba8I,
        Scalar::Uint => Format::Rgba8U,
        _ => Format::Rgba8,
    };
    let kind = binding.target.image_kind();
    let samples = sample_counts(device.capabilities(), format).next().filter(|_| binding.target.is_multisampled());
    let size = [1, 1, if kind == ImageKind::Cube { 6 } else { 1 }];
    let image =
        Image::new(device, &ImageDesc { kind, size, samples: samples.unwrap_or(1), ..ImageDesc::d2(format, [1, 1]) })?;
    let swizzle = [Swizzle::Zero, Swizzle::Zero, Swizzle::Zero, Swizzle::One];
    Ok(ImageView::new(&image, &ViewDesc { swizzle, ..ViewDesc::default() })?)
}
