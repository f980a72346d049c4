//! Where a texture's images live.
//!
//! GL specifies levels one at a time, in any order and of any size, while Vulkan samples one image that holds them
//! all. So the first level to arrive allocates a chain with room for the levels that should follow. A level that does
//! not fit starts a new chain, and the others stay where they are until the texture is next used; then
//! [`Images::gather`] copies them over.

use std::ops::Range;

use translator::TextureTarget;
use vk_backend::{Capabilities, Format, Image, ImageDesc, ImageKind, Recorder};

use super::chain::{Chain, Spares};
use super::level::{Definition, Level};
use super::palette::Indices;
use super::target::Geometry;
use crate::error::Result;
use crate::format::{BaseFormat, Extent, InternalFormat};
use crate::objects::surface::Surface;

/// What the texture's parameters say about the levels to expect.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub base_level: u32,
    /// The most levels from the base on that are likely to be specified.
    pub levels: u32,
}

#[derive(Debug)]
pub struct Images {
    target: TextureTarget,
    /// By level, then face.
    levels: Vec<Option<Level>>,
    /// Holds every level that has been [gathered](Self::gather).
    pub chain: Option<Chain>,
    spares: Spares,
    /// Set for good by the first attachment to a framebuffer, which may need a wider device format.
    pub is_rendered: bool,
    /// Set for good once a depth texture is drawn to beside a stencil renderbuffer, for which it must have room.
    pub holds_stencil: bool,
}

impl Images {
    pub fn new(target: TextureTarget) -> Self {
        Self {
            target,
            levels: Vec::new(),
            chain: None,
            spares: Spares::default(),
            is_rendered: target.is_multisampled(),
            holds_stencil: false,
        }
    }

    pub fn clear(&mut self) {
        *self = Self { is_rendered: self.is_rendered, ..Self::new(self.target) };
    }

    /// Makes the next level to be defined start a new chain, if the open pass uses the present one.
    pub fn abandon_busy_chain(&mut self, recorder: &Recorder) -> bool {
        self.chain.take_if(|chain| recorder.is_busy(&chain.image)).map(|chain| self.spares.put(chain)).is_some()
    }

    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.levels.iter().flatten()
    }

    pub fn levels_mut(&mut self) -> impl Iterator<Item = &mut Level> {
        self.levels.iter_mut().flatten()
    }

    fn index(&self, level: u32, face: u32) -> usize {
        (level as usize).saturating_mul(self.target.faces() as usize).saturating_add(face as usize)
    }

    pub fn get(&self, level: u32, face: u32) -> Option<&Level> {
        self.levels.get(self.index(level, face))?.as_ref()
    }

    pub fn get_mut(&mut self, level: u32, face: u32) -> Option<&mut Level> {
        let index = self.index(level, face);
        self.levels.get_mut(index)?.as_mut()
    }

    /// The definition of an image that has texels.
    pub fn definition(&self, level: u32, face: u32) -> Option<Definition> {
        self.get(level, face).map(|level| level.definition).filter(|definition| !definition.is_empty())
    }

    /// Replaces an image by one with undefined contents.
    pub fn define(
        &mut self,
        recorder: &Recorder,
        (level, face): (u32, u32),
        definition: Definition,
        forecast: Forecast,
    ) -> Result<&mut Level> {
        let mut new = Level { definition, home: None, frame: None, blocks: Vec::new(), indices: None };
        if !definition.is_empty() {
            let home = self.find_home(recorder, (level, face), definition, forecast)?;
            if let Some(compression) =
                definition.format.compression().filter(|_| !home.storage().device.is_compressed())
            {
                let length = compression.image_bytes(definition.size) as usize;
                new.blocks.try_reserve_exact(length)?;
                new.blocks.resize(length, 0);
            }
            if definition.margins != [0; 3] {
                new.frame = Some(self.lone_surface(recorder, definition.format, definition.size_with_border())?);
            }
            (new.home, new.indices) = (Some(home), Indices::new(recorder, definition)?.map(Box::new));
        } else if level == forecast.base_level {
            (self.chain, self.spares) = Default::default();
        }
        let index = self.index(level, face);
        self.levels.resize_with(self.levels.len().max(index + 1), || None);
        Ok(self.levels[index].insert(new))
    }

    fn find_home(
        &mut self,
        recorder: &Recorder,
        (level, face): (u32, u32),
        definition: Definition,
        forecast: Forecast,
    ) -> Result<Surface> {
        if let Some(home) = self.place_in_chain(recorder, (level, face), definition) {
            return Ok(home);
        }
        let limit = self.target.max_side(&recorder.device().capabilities().limits);
        let (first_level, size) = self.guess_first_level(level, definition, forecast.base_level, limit);
        let levels = if level < first_level.saturating_add(forecast.levels) { forecast.levels } else { u32::MAX };
        self.start_chain(recorder, first_level, Definition { size, ..definition }, levels)?;
        Ok(self.place_in_chain(recorder, (level, face), definition).expect("the chain was made for this level"))
    }

    /// The number and size of the largest level of the chain that `level` seems to belong to.
    fn guess_first_level(&self, level: u32, definition: Definition, base_level: u32, limit: u32) -> (u32, Extent) {
        let own = (level, definition.size);
        let Some(below) = level.checked_sub(base_level) else { return own };
        if let Some(base) = self.definition(base_level, 0) {
            return if below > 0 && self.follows(base, below, definition) { (base_level, base.size) } else { own };
        }
        let mut size = definition.size;
        for side in &mut size[..self.target.filtered_axes()] {
            // A side of one may have stopped shrinking at any level.
            if *side == 1 || *side > limit.unbounded_shr(below) {
                return own;
            }
            *side <<= below;
        }
        (base_level, size)
    }

    /// Whether `definition` is right for the level that lies `below` levels under `base`.
    fn follows(&self, base: Definition, below: u32, definition: Definition) -> bool {
        below < self.target.chain_length(base.size)
            && definition.size == self.target.shrink(base.size, below)
            && definition.margins == base.margins
            && definition.format.matches(base.format)
    }

    fn device_format(&self, format: &InternalFormat, device: &Capabilities) -> Format {
        if self.holds_stencil && format.base == BaseFormat::Depth {
            return format.with_stencil().sampled_format(device);
        }
        self.is_rendered
            .then(|| format.rendered_format(device))
            .flatten()
            .unwrap_or_else(|| format.sampled_format(device))
    }

    fn start_chain(&mut self, recorder: &Recorder, first_level: u32, first: Definition, most_levels: u32) -> Result {
        let [width, height, depth] = first.size;
        let description = ImageDesc {
            kind: self.target.image_kind(),
            format: self.device_format(first.format, recorder.device().capabilities()),
            size: [width, height, depth * self.target.faces()],
            levels: self.target.chain_length(first.size).min(if self.target.has_mipmaps() { most_levels } else { 1 }),
            samples: first.samples.max(1).into(),
        };
        let is_vacant =
            |image: &Image| self.levels.iter().flatten().flat_map(|level| &level.home).all(|home| home.image != *image);
        self.chain = Some(self.spares.take(recorder, &description, first_level, is_vacant)?);
        Ok(())
    }

    fn lone_surface(&self, recorder: &Recorder, format: &'static InternalFormat, size: Extent) -> Result<Surface> {
        let description = ImageDesc {
            kind: if self.target == TextureTarget::D3 { ImageKind::D3 } else { ImageKind::D2Array },
            format: self.device_format(format, recorder.device().capabilities()),
            size,
            levels: 1,
            samples: 1,
        };
        Ok(Surface::new(&Image::new(recorder.device(), &description)?, format))
    }

    fn place_in_chain(
        &self,
        recorder: &Recorder,
        (level, face): (u32, u32),
        definition: Definition,
    ) -> Option<Surface> {
        let Chain { image, first_level, .. } = self.chain.as_ref()?;
        let level = level.checked_sub(*first_level).filter(|&level| level < image.desc().levels)?;
        let [width, height, depth] = definition.size;
        let fits = image.desc().level_size(level) == [width, height, depth * self.target.faces()]
            && image.desc().samples == u32::from(definition.samples.max(1))
            && image.desc().format == self.device_format(definition.format, recorder.device().capabilities());
        fits.then(|| Surface { level, layer: face, ..Surface::new(image, definition.format) })
    }

    /// The levels from the start of `levels` on that are, in every face, what the first calls for.
    pub fn consistent(&self, levels: Range<u32>) -> Range<u32> {
        let start = levels.start;
        let Some(base) = self.definition(start, 0) else { return start..start };
        let is_right =
            |level, face| self.definition(level, face).is_some_and(|own| self.follows(base, level - start, own));
        let count = levels.take_while(|&level| (0..self.target.faces()).all(|face| is_right(level, face))).count();
        start..start + count as u32
    }

    /// Brings [consistent](Self::consistent) levels into one device image.
    pub fn gather(&mut self, recorder: &mut Recorder, levels: Range<u32>, faces: Range<u32>) -> Result {
        let Some(base) = self.definition(levels.start, faces.start).filter(|_| !levels.is_empty()) else {
            return Ok(());
        };
        let has_room = |level| {
            self.definition(level, faces.start).and_then(|own| self.place_in_chain(recorder, (level, 0), own)).is_some()
        };
        if !levels.clone().all(has_room) {
            self.start_chain(recorder, levels.start, base, if levels.len() == 1 { 1 } else { u32::MAX })?;
        }
        for (level, face) in levels.flat_map(|level| faces.clone().map(move |face| (level, face))) {
            let place = self.definition(level, face).and_then(|own| self.place_in_chain(recorder, (level, face), own));
            if let (Some(place), Some(image)) = (place, self.get_mut(level, face)) {
                relocate(recorder, image, place)?;
            }
        }
        Ok(())
    }

    /// Brings the faces of one level into one device image, unless they differ in size or format.
    pub fn gather_faces(&mut self, recorder: &mut Recorder, level: u32) -> Result<bool> {
        let (levels, faces) = (self.consistent(level..level + 1), 0..self.target.faces());
        let image = |face| self.get(level, face).and_then(Level::surface).map(|home| &home.image);
        if faces.clone().any(|face| image(face) != image(0)) {
            self.gather(recorder, levels.clone(), faces)?;
        }
        Ok(!levels.is_empty())
    }

    /// An image as a framebuffer attachment.
    pub fn rendered_surface(&mut self, recorder: &mut Recorder, level: u32, face: u32) -> Result<Option<Surface>> {
        let Some(Level { definition, home: Some(home), .. }) = self.get(level, face) else { return Ok(None) };
        if home.storage().device == self.device_format(definition.format, recorder.device().capabilities()) {
            return Ok(Some(home.clone()));
        }
        let widened = self.lone_surface(recorder, definition.format, definition.size)?;
        if let Some(image) = self.get_mut(level, face) {
            relocate(recorder, image, widened.clone())?;
        }
        Ok(Some(widened))
    }
}

fn relocate(recorder: &mut Recorder, level: &mut Level, place: Surface) -> Result {
    let Some(home) = level.home.as_ref().filter(|home| **home != place) else { return Ok(()) };
    home.copy_box(recorder, [0; 3], level.definition.size, &place, [0; 3])?;
    level.home = Some(place);
    Ok(())
}
