//! The two halves of a texture: a view of an image, and a sampler.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;

use super::image::{Image, ImageKind, subresources};
use crate::device::Device;
use crate::error::{Result, require};
use crate::format::Aspects;
use crate::gpu::owned::Owned;
use crate::identity::{Identity, resource};
use crate::sampling::{SamplerDesc, SharedSampler};
use crate::state::Swizzle;

/// How shaders see an image. Of a depth-stencil image they see depth, as red.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewDesc {
    /// The first level.
    pub base_level: u32,
    /// How many levels; clamped to those that exist.
    pub levels: u32,
    /// The source of red, green, blue and alpha.
    pub swizzle: [Swizzle; 4],
    /// Whether to decode, if the image's format is sRGB.
    pub srgb: bool,
    /// Whether to see a cube as an array of six layers.
    pub faces_as_layers: bool,
}

impl Default for ViewDesc {
    /// The whole image, as its format says.
    fn default() -> Self {
        Self { base_level: 0, levels: u32::MAX, swizzle: Swizzle::IDENTITY, srgb: true, faces_as_layers: false }
    }
}

/// An image as shaders see it.
#[derive(Clone)]
pub struct ImageView(Arc<ViewInner>);

resource!(ImageView);

struct ViewInner {
    identity: Identity,
    raw: Owned<vk::ImageView>,
    image: Image,
    desc: ViewDesc,
}

impl ImageView {
    /// A view of the same kind as `image`. Each call makes a Vulkan object, so keep the result.
    pub fn new(image: &Image, desc: &ViewDesc) -> Result<Self> {
        let kind = match image.desc().kind {
            ImageKind::D2 => vk::ImageViewType::TYPE_2D,
            ImageKind::D2Array => vk::ImageViewType::TYPE_2D_ARRAY,
            ImageKind::D3 => vk::ImageViewType::TYPE_3D,
            ImageKind::Cube if desc.faces_as_layers => vk::ImageViewType::TYPE_2D_ARRAY,
            ImageKind::Cube => vk::ImageViewType::CUBE,
        };
        Self::create(image, desc, kind, image.aspects() - Aspects::STENCIL, 0..image.desc().layers())
    }

    /// A 2D view of one aspect of one layer, which must exist. Not for volumes.
    pub(crate) fn of_layer(image: &Image, desc: &ViewDesc, aspect: Aspects, layer: u32) -> Result<Self> {
        Self::create(image, desc, vk::ImageViewType::TYPE_2D, aspect, layer..layer + 1)
    }

    fn create(
        image: &Image,
        desc: &ViewDesc,
        kind: vk::ImageViewType,
        aspect: Aspects,
        layers: Range<u32>,
    ) -> Result<Self> {
        let desc = ViewDesc { levels: desc.levels.min(image.desc().levels.saturating_sub(desc.base_level)), ..*desc };
        require(desc.levels > 0, "a view has no level")?;
        require(image.can_sample(), "the image was made only to be drawn to")?;
        let range = subresources(aspect, desc.base_level..desc.base_level + desc.levels, layers);
        // Vulkan's values follow `IDENTITY`, in the same order.
        let [r, g, b, a] = desc.swizzle.map(|swizzle| vk::ComponentSwizzle::from_raw(swizzle as i32 + 1));
        let info = image.view_info(kind, desc.srgb, range).components(vk::ComponentMapping { r, g, b, a });
        let gpu = image.gpu();
        // SAFETY: the range lies within the image, whose flags allow this kind of view and either format.
        let raw = Owned::new(gpu, unsafe { gpu.raw.create_image_view(&info, None) })?;
        Ok(Self(Arc::new(ViewInner { identity: Identity::new(gpu), raw, image: image.clone(), desc })))
    }

    /// The image that it shows.
    #[inline]
    pub fn image(&self) -> &Image {
        &self.0.image
    }

    pub(crate) fn desc(&self) -> &ViewDesc {
        &self.0.desc
    }

    /// Its levels, as a bit mask.
    #[inline]
    pub(crate) fn levels(&self) -> u32 {
        (u32::MAX >> (32 - self.0.desc.levels)) << self.0.desc.base_level
    }

    pub(crate) fn raw(&self) -> vk::ImageView {
        self.0.raw.raw()
    }
}

impl Drop for ViewInner {
    fn drop(&mut self) {
        self.raw.gpu().textures_dropped.fetch_add(1, Ordering::Relaxed);
    }
}

/// A way of sampling.
#[derive(Clone)]
pub struct Sampler(Arc<SharedSampler>);

resource!(Sampler);

impl Sampler {
    /// Descriptions that sample alike share one sampler. Finding it takes a lock, so keep the result.
    pub fn new(device: &Device, desc: &SamplerDesc) -> Result<Self> {
        device.samplers().get(device.gpu(), desc).map(Self)
    }

    pub(crate) fn raw(&self) -> vk::Sampler {
        self.0.raw.raw()
    }
}
