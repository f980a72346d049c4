//! The shape and format of an image, and parts of it, as plain data.

use ash::vk;

use crate::error::{Result, require};
use crate::format::{Aspects, Format};

/// The most levels that an image can have: one for each bit of a mask.
pub(crate) const MAX_LEVELS: usize = u32::BITS as usize;

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageKind {
    /// One 2D picture.
    D2,
    /// Layers of 2D pictures.
    D2Array,
    /// A volume.
    D3,
    /// Six square faces: +X, -X, +Y, -Y, +Z, -Z.
    Cube,
}

/// What an image holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDesc {
    /// Its shape.
    pub kind: ImageKind,
    /// Its texels.
    pub format: Format,
    /// Width, height, and the number of slices, layers or faces.
    pub size: [u32; 3],
    /// Mipmap levels.
    pub levels: u32,
    /// Samples in a texel. With more than one, the image is 2D or an array, and has one level.
    pub samples: u32,
}

impl ImageDesc {
    /// A 2D image of one level and one sample.
    pub const fn d2(format: Format, [width, height]: [u32; 2]) -> Self {
        Self { kind: ImageKind::D2, format, size: [width, height, 1], levels: 1, samples: 1 }
    }

    /// The size of a level. Only a volume shrinks in the third dimension.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|side| side.checked_shr(level).unwrap_or(0).max(1));
        [width, height, if self.kind == ImageKind::D3 { depth } else { self.size[2] }]
    }

    /// Array layers in Vulkan's sense: a volume has one.
    pub(crate) fn layers(&self) -> u32 {
        if self.kind == ImageKind::D3 { 1 } else { self.size[2] }
    }

    pub(super) fn extent(&self) -> vk::Extent3D {
        let [width, height, depth] = self.size;
        vk::Extent3D { width, height, depth: depth / self.layers() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let [width, height, depth] = self.size;
        require(!self.size.contains(&0), "an image has no texels")?;
        let shaped = match self.kind {
            ImageKind::D2 => depth == 1,
            ImageKind::Cube => width == height && depth == 6,
            ImageKind::D2Array | ImageKind::D3 => true,
        };
        require(shaped, "an image's size does not suit its kind")?;
        let longest = width.max(height).max(self.extent().depth);
        require((1..=longest.ilog2() + 1).contains(&self.levels), "an image has too few or too many levels")?;
        let is_flat = matches!(self.kind, ImageKind::D2 | ImageKind::D2Array);
        let multisampled = self.samples.is_power_of_two() && is_flat && self.levels == 1;
        require(self.samples == 1 || multisampled, "such an image cannot have that many samples")
    }

    pub(super) fn fits(&self, limits: &vk::ImageFormatProperties) -> bool {
        let (extent, most) = (self.extent(), limits.max_extent);
        (extent.width <= most.width && extent.height <= most.height && extent.depth <= most.depth)
            && self.layers() <= limits.max_array_layers
            && self.levels <= limits.max_mip_levels
            && self.samples & limits.sample_counts.as_raw() != 0
    }

    /// Roughly the bytes that the levels in the bit mask `levels` occupy.
    pub(crate) fn bytes(&self, levels: u32) -> u64 {
        let levels = (0..self.levels).filter(|level| levels >> level & 1 == 1);
        let bytes = levels.map(|level| self.format.transfer_size(Aspects::COLOR, self.level_size(level)));
        bytes.fold(0, u64::saturating_add).saturating_mul(self.samples.into())
    }
}

/// A box within one level. The third coordinate counts slices, layers or faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The mipmap level.
    pub level: u32,
    /// The first texel. In a compressed image, at a block's corner.
    pub offset: [u32; 3],
    /// In a compressed image, whole blocks or up to the level's edge.
    pub size: [u32; 3],
}
