//! The state that `glTexParameter` sets.

use translator::TextureTarget;
use vk_backend::{Filter, Swizzle};

use crate::api::Profile;
use crate::boundary::{GlEnum, Normalized, Setting, Value, gl_names};
use crate::error::{Error, Result, ensure};
use crate::format::{BaseFormat, InternalFormat, Storage, swizzled};
use crate::gl;
use crate::objects::sampler::{CompareMode, MinFilter, SamplerParameters, WrapMode};

gl_names!(Swizzle, "swizzle" { R = RED, G = GREEN, B = BLUE, A = ALPHA, Zero = ZERO, One = ONE });

const DEPTH_MODES: [BaseFormat; 4] = [BaseFormat::Luminance, BaseFormat::Intensity, BaseFormat::Alpha, BaseFormat::Red];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureParameters {
    pub sampler: SamplerParameters,
    pub base_level: u32,
    pub max_level: u32,
    pub generate_mipmap: bool,
    /// The format that a depth texture appears to have.
    pub depth_mode: BaseFormat,
    pub swizzle: [Swizzle; 4],
    pub priority: f32,
    profile: Profile,
}

impl TextureParameters {
    pub fn new(target: TextureTarget, profile: Profile) -> Self {
        let mut sampler = SamplerParameters::default();
        if !target.has_mipmaps() {
            (sampler.min_filter, sampler.wrap) = (MinFilter::Linear, [WrapMode::ClampToEdge; 3]);
        }
        if !target.is_filtered() {
            (sampler.min_filter, sampler.mag_filter) = (MinFilter::Nearest, Filter::Nearest);
        }
        Self {
            sampler,
            base_level: 0,
            max_level: 1000,
            generate_mipmap: false,
            depth_mode: if profile == Profile::Compatibility { BaseFormat::Luminance } else { BaseFormat::Red },
            swizzle: Swizzle::IDENTITY,
            priority: 1.0,
            profile,
        }
    }

    /// These parameters with one changed.
    pub fn with(mut self, target: TextureTarget, setting: Setting) -> Result<Self> {
        let level = || u32::try_from(setting.int()).map_err(|_| Error::invalid_value("the level is negative"));
        match setting.name {
            gl::TEXTURE_BASE_LEVEL => self.base_level = level()?,
            gl::TEXTURE_MAX_LEVEL => self.max_level = level()?,
            gl::GENERATE_MIPMAP => self.generate_mipmap = setting.bool(),
            gl::TEXTURE_PRIORITY => self.priority = setting.float().clamp(0.0, 1.0),
            gl::DEPTH_TEXTURE_MODE => {
                let name = setting.int() as u32;
                let mode = DEPTH_MODES.into_iter().find(|mode| mode.name() == name);
                self.depth_mode = mode.ok_or(Error::invalid_enum("depth texture mode", name))?;
            }
            gl::TEXTURE_SWIZZLE_R..=gl::TEXTURE_SWIZZLE_A => {
                self.swizzle[(setting.name - gl::TEXTURE_SWIZZLE_R) as usize] = setting.to_enum()?;
            }
            gl::TEXTURE_SWIZZLE_RGBA => {
                for (swizzle, name) in self.swizzle.iter_mut().zip(setting.vector()) {
                    *swizzle = Swizzle::from_gl(name as i32 as u32)?;
                }
            }
            _ if !target.is_filtered() => return Err(setting.unknown()),
            _ => self.sampler.set(setting)?,
        }
        ensure!(target.has_mipmaps() || self.base_level == 0, InvalidOperation, "such a texture has only level 0");
        if target == TextureTarget::Rectangle {
            self.check_for_rectangle()?;
        }
        Ok(self)
    }

    /// The device channels that a shader sees as red, green, blue and alpha.
    pub fn swizzle_of(&self, storage: Storage) -> [Swizzle; 4] {
        // OES_depth_texture, whose formats have no size, gives luminance.
        let is_luminance = self.profile == Profile::Es && !storage.internal.sized;
        let depth_mode = if is_luminance { BaseFormat::Luminance } else { self.depth_mode };
        swizzled(storage.sampled_swizzle(depth_mode), self.swizzle, [Swizzle::Zero, Swizzle::One])
    }

    /// Whether the format of depths may be sampled with these filters. ES 3.0 blends only the results of comparisons.
    pub(super) fn filters_depths(&self, format: &InternalFormat, sampler: &SamplerParameters) -> bool {
        self.profile != Profile::Es || !format.sized || sampler.compare_mode == CompareMode::On
    }

    fn check_for_rectangle(&self) -> Result {
        let clamps = |wrap| matches!(wrap, WrapMode::Clamp | WrapMode::ClampToEdge | WrapMode::ClampToBorder);
        ensure!(self.sampler.wrap.into_iter().all(clamps), InvalidEnum, "a rectangle texture cannot repeat or mirror");
        ensure!(self.sampler.min_filter.between_levels().is_none(), InvalidEnum, "a rectangle texture has no mipmaps");
        Ok(())
    }

    pub fn get(&self, name: u32) -> Result<Value> {
        Ok(match name {
            gl::GENERATE_MIPMAP => self.generate_mipmap.into(),
            gl::TEXTURE_PRIORITY => Normalized(self.priority).into(),
            gl::TEXTURE_RESIDENT => true.into(),
            gl::DEPTH_TEXTURE_MODE => self.depth_mode.name().into(),
            gl::TEXTURE_SWIZZLE_R..=gl::TEXTURE_SWIZZLE_A => {
                self.swizzle[(name - gl::TEXTURE_SWIZZLE_R) as usize].into()
            }
            gl::TEXTURE_SWIZZLE_RGBA => self.swizzle.map(Swizzle::to_gl).into(),
            _ => self.sampler.get(name)?,
        })
    }
}
