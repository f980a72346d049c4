//! Texture objects. Texels live on the device.
//!
//! | Module | Job |
//! |---|---|
//! | `target`, `parameters` | Plain state, and the rules for it |
//! | `level` | One image, and how texels enter and leave it |
//! | `images`, `chain` | Which device image holds each level |
//! | `buffer` | The image that follows a buffer object |
//! | `palette` | The indices of a paletted texture, and looking up their colours |
//! | `mipmap` | Generating levels |
//! | `host` | The copy that vertex shaders sample when they run on the CPU |
//! | `sheet` | The copy through which border texels are sampled |
//! | `wrapping` | How wrap modes are shared between the sampler and the shader |
//! | `sampled` | The view and sampler that a draw binds, cached here until something changes |

mod buffer;
mod chain;
mod host;
mod images;
mod level;
mod mipmap;
mod palette;
mod parameters;
mod sampled;
mod sheet;
mod target;
mod wrapping;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard};
use translator::{Scalar, TextureReader, TextureTarget};
use vk_backend::{Filter, Recorder};

use super::Ahead;
use super::renderbuffer::Renderbuffer;
use super::sampler::{CompareMode, SamplerParameters};
use super::surface::Surface;
use crate::api::Profile;
use crate::error::{Result, ensure};
use crate::format::{Extent, Pixels, Transfer};
use crate::settings;
pub use buffer::{BufferSource, max_buffer_texels};
use host::HostTexture;
use images::{Forecast, Images};
pub use level::{Definition, Level};
pub use palette::Palette;
pub use parameters::TextureParameters;
pub use sampled::{EnvChannels, Sampled, Sampling};
pub use target::{Geometry, ImageTarget, TARGETS};

#[derive(Debug)]
pub struct Texture {
    pub name: u32,
    pub target: TextureTarget,
    generation: AtomicU64,
    is_deleted: AtomicBool,
    contents: Mutex<Contents>,
}

fn new_generation() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Texture {
    pub fn new(name: u32, target: TextureTarget, profile: Profile) -> Arc<Self> {
        let contents = Contents {
            target,
            parameters: TextureParameters::new(target, profile),
            buffer: None,
            palette: None,
            lodgers: Vec::new(),
            images: Images::new(target),
            immutable_levels: None,
            sampled: None,
            on_host: Weak::new(),
        };
        Arc::new(Self {
            name,
            target,
            generation: AtomicU64::new(new_generation()),
            is_deleted: AtomicBool::new(false),
            contents: Mutex::new(contents),
        })
    }

    /// Changes with each edit, and is never another texture's. So it names the texture as it is now.
    #[inline]
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Relaxed)
    }

    pub fn read(&self) -> impl std::ops::Deref<Target = Contents> {
        self.contents.lock()
    }

    /// Whether the name is gone, though bindings and attachments may keep the texture alive.
    pub fn is_deleted(&self) -> bool {
        self.is_deleted.load(Ordering::Relaxed)
    }

    pub fn delete(&self) {
        // The edit makes other contexts bind the name anew.
        let _contents = self.edit();
        self.is_deleted.store(true, Ordering::Relaxed);
    }

    pub fn edit(&self) -> MutexGuard<'_, Contents> {
        let mut contents = self.contents.lock();
        self.generation.store(new_generation(), Ordering::Relaxed);
        contents.sampled = None;
        contents
    }

    /// The texture as a draw binds it, or nothing if it is incomplete. It may fill images that no draw has yet.
    pub fn sampled(&self, recorder: &mut Ahead, mut sampling: Sampling) -> Result<Option<Arc<Sampled>>> {
        let mut contents = self.contents.lock();
        sampling.sampler.take_if(|_| !self.target.is_filtered());
        // Fixed function and shaders then share the cached result.
        sampling.may_compare &= sampling.sampler.unwrap_or(contents.parameters.sampler).compare_mode == CompareMode::On;
        if let Some((_, sampled)) = contents.sampled.as_ref().filter(|(cached, _)| *cached == sampling) {
            return Ok(sampled.clone());
        }
        let sampled = contents.prepare(recorder.0, &sampling)?.map(Arc::new);
        contents.on_host = Weak::new();
        // A framebuffer changes texels unannounced, which a copy would miss.
        let is_copy = sampled.as_deref().is_some_and(Sampled::is_copy);
        contents.sampled = (!(is_copy && contents.is_rendered())).then(|| (sampling, sampled.clone()));
        Ok(sampled)
    }

    /// Like [`Self::sampled`], for the CPU. It may wait for the device.
    pub fn on_host(&self, recorder: &mut Recorder, sampling: Sampling) -> Result<Option<Arc<dyn TextureReader>>> {
        if self.target == TextureTarget::Buffer {
            self.follow_buffer(recorder)?;
        }
        let Some(sampled) = self.sampled(&mut Ahead::new(recorder), sampling)? else { return Ok(None) };
        let mut contents = self.contents.lock();
        if let Some(copy) = contents.on_host.upgrade().filter(|_| !contents.is_rendered()) {
            return Ok(Some(copy));
        }
        let parameters = sampling.sampler.unwrap_or(contents.parameters.sampler);
        let copy = Arc::new(HostTexture::read(recorder, &contents, &sampled, parameters)?);
        contents.on_host = Arc::downgrade(&copy);
        Ok(Some(copy))
    }

    /// An image as a framebuffer draws into it.
    pub fn surface(&self, recorder: &mut Recorder, level: u32, face: u32) -> Result<Option<Surface>> {
        let mut contents = self.contents.lock();
        // Sampling gathers too, and would move the image from under the framebuffer.
        contents.gather(recorder)?;
        contents.images.rendered_surface(recorder, level, face)
    }

    /// Makes room for stencil in a depth texture's images, for `lodger`. Returns the others that may have theirs here.
    pub(super) fn take_in(&self, lodger: &Arc<Renderbuffer>) -> Vec<Arc<Renderbuffer>> {
        let mut contents = self.edit();
        contents.images.holds_stencil = true;
        contents.lodgers.retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(lodger));
        let others = contents.lodgers.iter().filter_map(Weak::upgrade).collect();
        contents.lodgers.push(Arc::downgrade(lodger));
        others
    }

    /// All the layers, slices or faces of a level, as a framebuffer draws into them.
    pub fn layered_surface(&self, recorder: &mut Recorder, level: u32) -> Result<Option<Surface>> {
        let mut contents = self.contents.lock();
        contents.gather(recorder)?;
        let is_whole = contents.images.gather_faces(recorder, level)?;
        let first = contents.images.rendered_surface(recorder, level, 0)?.filter(|_| is_whole);
        Ok(first.map(|first| Surface { layers: first.image.desc().level_size(first.level)[2], ..first }))
    }
}

/// All that can change in a texture.
#[derive(Debug)]
pub struct Contents {
    target: TextureTarget,
    pub parameters: TextureParameters,
    images: Images,
    /// Where a buffer texture's texels come from.
    pub buffer: Option<BufferSource>,
    pub palette: Option<Arc<Palette>>,
    /// The renderbuffers that may keep their stencil in its images.
    lodgers: Vec<Weak<Renderbuffer>>,
    /// How many levels `glTexStorage` fixed.
    pub immutable_levels: Option<u32>,
    sampled: Option<(Sampling, Option<Arc<Sampled>>)>,
    /// The same in host memory, for as long as something uses it.
    on_host: Weak<HostTexture>,
}

impl Contents {
    pub fn level(&self, level: u32, face: u32) -> Option<&Level> {
        self.images.get(level, face)
    }

    pub fn level_mut(&mut self, level: u32, face: u32) -> Option<&mut Level> {
        self.images.get_mut(level, face)
    }

    /// Whether a framebuffer may be drawing into the texture.
    pub fn is_rendered(&self) -> bool {
        self.images.is_rendered
    }

    pub fn mark_rendered(&mut self) {
        self.images.is_rendered = true;
    }

    /// Replaces an image by one with undefined contents.
    pub fn define(&mut self, recorder: &Recorder, level: u32, face: u32, definition: Definition) -> Result<&mut Level> {
        let parameters = &self.parameters;
        let is_mipmapped = parameters.generate_mipmap || parameters.sampler.min_filter.between_levels().is_some();
        let forecast = match self.immutable_levels {
            Some(levels) => Forecast { base_level: 0, levels },
            None if is_mipmapped && parameters.max_level > parameters.base_level => {
                Forecast { base_level: parameters.base_level, levels: u32::MAX }
            }
            None => Forecast { base_level: parameters.base_level, levels: 1 },
        };
        self.images.define(recorder, (level, face), definition, forecast)
    }

    /// Prepares for an image to be overwritten whole. If the open pass samples it, writing to it would end the pass,
    /// so the texture moves on to a new device image when the level is next defined. Says whether it will.
    pub fn rename_if_busy(&mut self, recorder: &Recorder, level: u32) -> bool {
        level == self.parameters.base_level && self.images.abandon_busy_chain(recorder)
    }

    /// Gives every face `levels` levels for good.
    pub fn define_immutable(&mut self, recorder: &Recorder, levels: u32, base: Definition) -> Result {
        self.immutable_levels = Some(levels);
        self.images.clear();
        let defined = self.define_levels(recorder, 0..levels, 0..self.target.faces(), 0, base);
        if defined.is_err() {
            self.immutable_levels = None;
            self.images.clear();
        }
        defined
    }

    /// Makes `levels` what `base`, at `base_level`, calls for.
    fn define_levels(
        &mut self,
        recorder: &Recorder,
        levels: Range<u32>,
        faces: Range<u32>,
        base_level: u32,
        base: Definition,
    ) -> Result {
        for (level, face) in levels.flat_map(|level| faces.clone().map(move |face| (level, face))) {
            let definition = Definition { size: self.target.shrink(base.size, level - base_level), ..base };
            self.define(recorder, level, face, definition)?;
        }
        Ok(())
    }

    /// The base and maximum levels in force: an immutable texture keeps them to the levels that it has.
    pub fn level_limits(&self) -> (u32, u32) {
        let TextureParameters { base_level, max_level, .. } = self.parameters;
        let Some(levels) = self.immutable_levels else { return (base_level, max_level) };
        let base_level = base_level.min(levels - 1);
        (base_level, max_level.clamp(base_level, levels - 1))
    }

    /// The levels that mipmapping uses (GL 2.1, section 3.8.10), and the definition of the first.
    fn mipmap_levels(&self, face: u32) -> Option<(Range<u32>, Definition)> {
        let (base_level, max_level) = self.level_limits();
        let base = self.images.definition(base_level, face)?;
        let length = if self.target.has_mipmaps() { self.target.chain_length(base.size) } else { 1 };
        Some((base_level..(base_level + length).min(max_level + 1), base))
    }

    /// Brings the base level and those that are consistent with it into one image, and says which they are.
    fn gather(&mut self, recorder: &mut Recorder) -> Result<Range<u32>> {
        let Some((wanted, _)) = self.mipmap_levels(0) else { return Ok(0..0) };
        let levels = self.images.consistent(wanted.start..wanted.end.max(wanted.start + 1));
        self.images.gather(recorder, levels.clone(), 0..self.target.faces())?;
        Ok(levels)
    }

    fn prepare(&mut self, recorder: &mut Recorder, sampling: &Sampling) -> Result<Option<Sampled>> {
        let Some((wanted, definition)) = self.mipmap_levels(0) else { return Ok(None) };
        let present = self.gather(recorder)?;
        let parameters = sampling.sampler.unwrap_or(self.parameters.sampler);
        let is_mipmapped = parameters.min_filter.between_levels().is_some();
        // OpenGL leaves undefined what floats are read from integers, or the reverse, but Vulkan forbids the draw.
        let is_of_kind = definition.format.is_integer() == (sampling.scalar != Scalar::Float);
        let format = definition.format;
        let is_filtered =
            !format.is_integer() && (!format.base.has_depth() || self.parameters.filters_depths(format, &parameters));
        let is_complete = !present.is_empty()
            && (!is_mipmapped || present == wanted)
            && is_of_kind
            && (is_filtered || takes_single_texels(&parameters));
        let home = self.images.get(wanted.start, 0).and_then(|level| level.home.clone());
        let (true, Some(base)) = (is_complete, &home) else { return Ok(None) };
        let levels = if is_mipmapped || sampling.fetches_levels { present } else { present.start..present.start + 1 };
        let has_sheet =
            definition.margins != [0; 3] && wrapping::reaches_border(self.target, &parameters, sampling.seamless);
        let sheet = has_sheet
            .then(|| sheet::assemble(recorder, self.target, &self.images, levels.clone(), parameters.wrap))
            .transpose()?
            .flatten();
        let indices = self.images.get(wanted.start, 0).and_then(|level| level.indices.as_ref());
        let palette_format = indices.map(|indices| indices.base_format());
        let Some(chain) = &mut self.images.chain else { return Ok(None) };
        let size = self.buffer.as_ref().map_or(definition.size, BufferSource::shader_size);
        let source = sampled::Source {
            target: self.target,
            base,
            definition,
            size,
            levels: levels.len() as u32,
            sheet,
            palette_format,
        };
        Sampled::new(recorder.device(), &source, &self.parameters, sampling, chain).map(Some)
    }

    /// Whether the levels that the texture's own filters use are all there.
    pub fn is_complete(&self) -> bool {
        let Some((wanted, _)) = self.mipmap_levels(0) else { return false };
        let count = if self.parameters.sampler.min_filter.between_levels().is_some() { wanted.len() } else { 1 };
        count > 0 && self.images.consistent(wanted.start..wanted.start + count as u32).len() == count
    }

    /// Derives the other levels of every face from the base level.
    pub fn generate_mipmaps(&mut self, recorder: &mut Recorder) -> Result {
        let has_stencil = self.mipmap_levels(0).is_some_and(|(_, base)| base.format.base.has_stencil());
        ensure!(!has_stencil || !settings::get().strict, InvalidOperation, "stencil values cannot be averaged");
        if self.target == TextureTarget::Cube {
            let is_cube_complete = self
                .mipmap_levels(0)
                .is_some_and(|(levels, _)| !self.images.consistent(levels.start..levels.start + 1).is_empty());
            ensure!(is_cube_complete, InvalidOperation, "the cube map's faces differ in size or format");
        }
        (0..self.target.faces()).try_for_each(|face| self.generate_face(recorder, face, None))
    }

    /// Follows a change to an image's texels, which under `GL_GENERATE_MIPMAP` spreads to the levels below.
    pub fn level_changed(&mut self, recorder: &mut Recorder, level: u32, face: u32) -> Result {
        if self.spreads(level) { self.generate_face(recorder, face, None) } else { Ok(()) }
    }

    /// Writes a box of an image, and follows the change.
    pub fn write(
        &mut self,
        recorder: &mut Recorder,
        (level, face): (u32, u32),
        offset: Extent,
        pixels: Pixels<&[u8]>,
        transfer: Transfer,
    ) -> Result {
        let Some(image) = self.images.get_mut(level, face) else { return Ok(()) };
        image.write(recorder, offset, pixels, Some(transfer))?;
        let is_whole = pixels.size() == image.definition.size && !transfer.changes(pixels.layout().content);
        if self.spreads(level) { self.generate_face(recorder, face, is_whole.then_some(pixels)) } else { Ok(()) }
    }

    fn spreads(&self, level: u32) -> bool {
        self.parameters.generate_mipmap && level == self.level_limits().0
    }

    /// `pixels` are those of the base level, if the host has them.
    fn generate_face(&mut self, recorder: &mut Recorder, face: u32, pixels: Option<Pixels<&[u8]>>) -> Result {
        let Some((levels, base)) = self.mipmap_levels(face).filter(|(levels, _)| levels.len() > 1) else {
            return Ok(());
        };
        self.define_levels(recorder, levels.start + 1..levels.end, face..face + 1, levels.start, base)?;
        self.images.gather(recorder, levels.clone(), face..face + 1)?;
        match pixels.filter(|pixels| mipmap::is_quicker_on_host(recorder, base, pixels)) {
            _ if base.format.index_bits().is_some() => palette::generate(&mut self.images, recorder, levels, face),
            Some(pixels) => mipmap::generate_from_bytes(&mut self.images, recorder, levels, face, pixels),
            None => mipmap::generate(&mut self.images, recorder, levels, face),
        }
    }
}

/// A filter that would blend what cannot be blended makes a texture incomplete. Drivers let it through.
fn takes_single_texels(SamplerParameters { mag_filter, min_filter, .. }: &SamplerParameters) -> bool {
    let filters = [*mag_filter, min_filter.within_level(), min_filter.between_levels().unwrap_or_default()];
    filters == [Filter::Nearest; 3] || !settings::get().strict
}
