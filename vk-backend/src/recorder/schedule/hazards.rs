//! Which levels of which images have been read and written, and so which commands conflict.

use std::ops::Range;

use ash::vk;
use rustc_hash::FxHashMap;

use crate::format::Aspects;
use crate::gpu::roles::Role;
use crate::resource::image::{Image, ImageKind, Region};
use crate::resource::target::Attachment;
use crate::state::Rect;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    /// A write of every texel and aspect, which does not need the old contents.
    Overwrite,
}

/// One command's use of an image.
pub(crate) struct Use<'a> {
    pub image: &'a Image,
    /// A bit mask.
    pub levels: u32,
    pub layers: Range<u32>,
    pub access: Access,
    pub role: Role,
}

impl<'a> Use<'a> {
    pub fn read(image: &'a Image, region: &Region) -> Self {
        Self {
            image,
            levels: 1 << region.level,
            layers: image.layers(region),
            access: Access::Read,
            role: Role::Source,
        }
    }

    pub fn sampled(image: &'a Image, levels: u32) -> Self {
        Self { image, levels, layers: 0..image.desc().layers(), access: Access::Read, role: Role::Sampled }
    }

    /// A write of `aspects` of every texel in `region`.
    pub fn write(image: &'a Image, region: &Region, aspects: Aspects) -> Self {
        let axes = if image.desc().kind == ImageKind::D3 { 3 } else { 2 };
        let whole = aspects == image.aspects() && region.size[..axes] == image.desc().level_size(region.level)[..axes];
        let access = if whole { Access::Overwrite } else { Access::Write };
        Self { access, role: Role::Destination, ..Self::read(image, region) }
    }

    /// Drawing to `area`, of which the aspects `replaced` do not depend on what was there.
    pub fn attached(attachment: &'a Attachment, area: Rect, replaced: Aspects) -> Self {
        Self { role: Role::Attached, ..Self::write(&attachment.image, &attachment.region(area), replaced) }
    }

    /// The read and the write of a transfer from one region to another.
    pub fn both(src: &'a Image, from: &Region, dst: &'a Image, to: &Region) -> [Self; 2] {
        let uses = [Self::read(src, from), Self::write(dst, to, dst.aspects())];
        let shares_level = src == dst && from.level == to.level;
        if shares_level { uses.map(|used| Self { role: Role::SourceAndDestination, ..used }) } else { uses }
    }

    pub fn layout(&self) -> vk::ImageLayout {
        self.image.layout(self.role)
    }

    fn masks(&self) -> Masks {
        Masks { used: self.levels, written: if self.access == Access::Read { 0 } else { self.levels } }
    }
}

/// Bit masks of levels.
#[derive(Clone, Copy, Default)]
struct Masks {
    used: u32,
    written: u32,
}

/// The uses of images by commands that no barrier separates.
#[derive(Default)]
pub(crate) struct Uses {
    masks: FxHashMap<u64, Masks>,
    /// The images that are attached, or that are sampled and do not rest that way.
    restless: Vec<Image>,
}

impl Uses {
    pub fn contains(&self, image: &Image) -> bool {
        self.masks.contains_key(&image.id())
    }

    /// Whether all the levels of `new` are written already.
    pub fn writes(&self, new: &Use<'_>) -> bool {
        self.masks.get(&new.image.id()).is_some_and(|old| old.written & new.levels == new.levels)
    }

    pub fn conflicts(&self, new: &Use<'_>) -> bool {
        self.conflicts_with(new.image.id(), new.masks())
    }

    pub fn conflicts_with_any(&self, new: &Self) -> bool {
        !self.masks.is_empty() && new.masks.iter().any(|(&image, &masks)| self.conflicts_with(image, masks))
    }

    fn conflicts_with(&self, image: u64, new: Masks) -> bool {
        self.masks.get(&image).is_some_and(|old| old.written & new.used != 0 || old.used & new.written != 0)
    }

    /// The images that a pass cannot use in their resting role alone, each with its written levels.
    pub fn restless(&self) -> impl Iterator<Item = (&Image, u32)> {
        self.restless.iter().map(|image| (image, self.masks[&image.id()].written))
    }

    /// Each image's id, with its levels that are only read.
    pub fn read_levels(&self) -> impl Iterator<Item = (u64, u32)> {
        self.masks.iter().map(|(&image, masks)| (image, masks.used & !masks.written))
    }

    pub fn add(&mut self, new: &Use<'_>) {
        let is_restless =
            new.role == Role::Attached || (new.role == Role::Sampled && new.image.resting_role() != new.role);
        if is_restless && !self.restless.contains(new.image) {
            self.restless.push(new.image.clone());
        }
        self.merge(new.image.id(), new.masks());
    }

    pub fn add_all(&mut self, new: &Self) {
        new.masks.iter().for_each(|(&image, &masks)| self.merge(image, masks));
    }

    fn merge(&mut self, image: u64, new: Masks) {
        let old = self.masks.entry(image).or_default();
        old.used |= new.used;
        old.written |= new.written;
    }

    pub fn clear(&mut self) {
        self.masks.clear();
        self.restless.clear();
    }
}
