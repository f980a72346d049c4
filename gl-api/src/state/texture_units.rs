//! Which textures and sampler objects each unit has bound.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use translator::TextureTarget;
use translator::limits::TEXTURE_COORDS;

use super::State;
use crate::api::Profile;
use crate::error::{Result, ensure};
use crate::objects::{Definition, Held, SamplerObject, TARGETS, Texture};

/// The images that proxy targets would have accepted, by target and level.
pub type Proxies = FxHashMap<(TextureTarget, u32), Definition>;

/// Cheap to clone, since `glPushAttrib` does: only what a program has bound is stored.
#[derive(Clone)]
pub struct TextureUnits {
    /// `glActiveTexture`.
    pub active: usize,
    /// Up to the last unit that has been bound to.
    units: Vec<Unit>,
    /// The textures named 0.
    defaults: Held<[Arc<Texture>; TARGETS.len()]>,
}

#[derive(Clone, Default)]
struct Unit {
    textures: [Option<TextureBinding>; TARGETS.len()],
    sampler: Option<Arc<SamplerObject>>,
}

#[derive(Clone)]
pub struct TextureBinding {
    texture: Held<Texture>,
    /// The texture's generation when it was bound.
    generation: u64,
}

impl TextureBinding {
    pub fn new(texture: Held<Texture>) -> Self {
        Self { generation: texture.generation(), texture }
    }
}

impl Default for TextureUnits {
    fn default() -> Self {
        Self::new(Profile::Compatibility)
    }
}

impl TextureUnits {
    pub fn new(profile: Profile) -> Self {
        Self {
            active: 0,
            units: Vec::new(),
            defaults: Held::new(Arc::new(TARGETS.map(|target| Texture::new(0, target, profile)))),
        }
    }

    /// The same for another context.
    pub(super) fn apart(mut self) -> Self {
        for binding in self.units.iter_mut().flat_map(|unit| &mut unit.textures).flatten() {
            binding.texture = binding.texture.apart();
        }
        Self { defaults: self.defaults.apart(), ..self }
    }

    fn binding(&self, unit: usize, target: TextureTarget) -> Option<&TextureBinding> {
        self.units.get(unit)?.textures[target as usize].as_ref()
    }

    fn unit_mut(&mut self, unit: usize) -> &mut Unit {
        if unit >= self.units.len() {
            self.units.resize_with(unit + 1, Unit::default);
        }
        &mut self.units[unit]
    }

    pub fn texture(&self, unit: usize, target: TextureTarget) -> &Arc<Texture> {
        self.binding(unit, target).map_or(&self.defaults[target as usize], |binding| binding.texture.shared())
    }

    /// The texture that commands act on.
    pub fn current(&self, target: TextureTarget) -> &Arc<Texture> {
        self.texture(self.active, target)
    }

    /// Whether binding `name` to the active unit would change nothing.
    #[inline]
    pub fn has_current(&self, target: TextureTarget, name: u32) -> bool {
        self.binding(self.active, target).map_or(name == 0, |TextureBinding { texture, generation }| {
            texture.name == name && texture.generation() == *generation
        })
    }

    pub fn bind(&mut self, target: TextureTarget, texture: Option<Held<Texture>>) {
        *self.binding_mut(target) = texture.map(TextureBinding::new);
    }

    /// That of the active unit.
    pub fn binding_mut(&mut self, target: TextureTarget) -> &mut Option<TextureBinding> {
        &mut self.unit_mut(self.active).textures[target as usize]
    }

    /// Binds 0 wherever a texture is bound that `is_deleted`.
    pub fn unbind_textures(&mut self, is_deleted: impl Fn(&Arc<Texture>) -> bool) {
        for binding in self.units.iter_mut().flat_map(|unit| &mut unit.textures) {
            binding.take_if(|binding| is_deleted(binding.texture.shared()));
        }
    }

    /// Every texture that some unit has bound, the default ones included.
    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        let named = self.units.iter().flat_map(|unit| unit.textures.iter().flatten());
        self.defaults.iter().chain(named.map(|binding| binding.texture.shared()))
    }

    pub fn sampler(&self, unit: usize) -> Option<&Arc<SamplerObject>> {
        self.units.get(unit)?.sampler.as_ref()
    }

    pub fn bind_sampler(&mut self, unit: usize, sampler: Option<Arc<SamplerObject>>) {
        self.unit_mut(unit).sampler = sampler;
    }

    pub fn unbind_samplers(&mut self, is_deleted: impl Fn(&Arc<SamplerObject>) -> bool) {
        for unit in &mut self.units {
            unit.sampler.take_if(|sampler| is_deleted(sampler));
        }
    }
}

impl State {
    /// The active texture unit, for a command that needs it to have coordinates.
    pub fn coordinate_unit(&self) -> Result<usize> {
        ensure!(
            self.texture_units.active < TEXTURE_COORDS,
            InvalidOperation,
            "the active texture unit has no coordinates"
        );
        Ok(self.texture_units.active)
    }

    /// `glActiveTexture`, which no draw depends on.
    pub fn select_texture_unit(&mut self, unit: usize) {
        self.texture_units.active = unit;
    }
}
