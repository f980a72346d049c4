//! Images, and which parts of them hold defined contents.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use ash::vk;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub(crate) use super::image_desc::MAX_LEVELS;
pub use super::image_desc::{ImageDesc, ImageKind, Region};
use crate::capabilities::{Features, FormatUses};
use crate::device::Device;
use crate::error::{Error, Result, require};
use crate::format::{Aspects, Format};
use crate::gpu::Gpu;
use crate::gpu::buffer::RawBuffer;
use crate::gpu::memory::Memory;
use crate::gpu::owned::Owned;
use crate::gpu::roles::{Role, Transitions};
use crate::identity::{Identity, resource};

/// Texels in device memory. They read as zero until written.
#[derive(Clone)]
pub struct Image(Arc<ImageInner>);

resource!(Image);

type ViewKey = (u32, Range<u32>, bool);

struct ImageInner {
    identity: Identity,
    desc: ImageDesc,
    resting_role: Role,
    /// A compressed image cannot be cleared, so zeros are copied in from here.
    zeros: Option<Arc<RawBuffer>>,
    has_stencil_values: AtomicBool,
    /// By level, layers and whether sRGB is converted.
    attachment_views: Mutex<FxHashMap<ViewKey, Owned<vk::ImageView>>>,
    /// For each layer, the levels that some submission has given contents. `None` until the first submission.
    defined: Mutex<Option<Vec<u32>>>,
    /// The levels that are defined in every layer.
    defined_levels: AtomicU32,
    raw: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    /// An image that allows every use that its format supports, and is quickest to sample.
    pub fn new(device: &Device, desc: &ImageDesc) -> Result<Self> {
        Self::resting_as(device, desc, Role::Sampled)
    }

    /// An image that is quickest to draw to. If it is multisampled or not a colour there can be no view of it, which
    /// lets the device keep it compressed. Its format needs [`FormatUses::ATTACH`].
    pub fn for_drawing(device: &Device, desc: &ImageDesc) -> Result<Self> {
        let can_attach = device.capabilities().format(desc.format).uses.contains(FormatUses::ATTACH);
        require(can_attach, "that format cannot be drawn to")?;
        Self::resting_as(device, desc, Role::Attached)
    }

    fn resting_as(device: &Device, desc: &ImageDesc, resting_role: Role) -> Result<Self> {
        desc.check()?;
        let raw = create(device.gpu(), desc, can_sample(desc, resting_role))?;
        Ok(Self(Arc::new(ImageInner {
            identity: Identity::new(device.gpu()),
            desc: *desc,
            resting_role,
            zeros: desc.format.is_compressed().then(|| device.zeros()).transpose()?,
            has_stencil_values: AtomicBool::new(false),
            attachment_views: Mutex::default(),
            defined: Mutex::default(),
            defined_levels: AtomicU32::new(0),
            _memory: Memory::for_image(&raw)?,
            raw,
        })))
    }

    /// What it holds.
    #[inline]
    pub fn desc(&self) -> &ImageDesc {
        &self.0.desc
    }

    /// The whole of a level.
    pub fn region(&self, level: u32) -> Region {
        Region { level, offset: [0; 3], size: self.desc().level_size(level) }
    }

    #[inline]
    pub(crate) fn raw(&self) -> vk::Image {
        self.0.raw.raw()
    }

    pub(crate) fn gpu(&self) -> &Arc<Gpu> {
        self.0.raw.gpu()
    }

    pub(crate) fn aspects(&self) -> Aspects {
        self.desc().format.aspects()
    }

    /// The role that it has between submissions.
    #[inline]
    pub(crate) fn resting_role(&self) -> Role {
        self.0.resting_role
    }

    pub(crate) fn can_sample(&self) -> bool {
        can_sample(self.desc(), self.resting_role())
    }

    pub(crate) fn layout(&self, role: Role) -> vk::ImageLayout {
        role.layout(self.gpu(), self.aspects())
    }

    /// Adds a change of role for some of its levels and layers.
    pub(crate) fn transition(&self, all: &mut Transitions, levels: Range<u32>, layers: Range<u32>, roles: [Role; 2]) {
        all.add(self.gpu(), self.raw(), self.aspects(), subresources(self.aspects(), levels, layers), roles);
    }

    pub(crate) fn zeros(&self) -> Option<&RawBuffer> {
        self.0.zeros.as_deref()
    }

    /// Whether anything but zero may have been written to its stencil.
    pub(crate) fn has_stencil_values(&self) -> bool {
        self.0.has_stencil_values.load(Ordering::Relaxed)
    }

    pub(crate) fn note_stencil_values(&self) {
        self.0.has_stencil_values.store(true, Ordering::Relaxed);
    }

    /// Checks that `region` lies within the image, on block boundaries.
    pub(crate) fn check(&self, region: &Region) -> Result<()> {
        let (desc, block) = (self.desc(), self.desc().format.info().block);
        let level_size = desc.level_size(region.level);
        let fits = |axis: usize| {
            let (start, edge) = (region.offset[axis], level_size[axis]);
            let aligned = |at: u32| axis == 2 || at.is_multiple_of(block[axis].into()) || at == edge;
            start.checked_add(region.size[axis]).is_some_and(|end| end <= edge && aligned(start) && aligned(end))
        };
        require(region.level < desc.levels && (0..3).all(fits), "a region lies outside its image or splits a block")
    }

    /// The array layers that `region` touches.
    pub(crate) fn layers(&self, region: &Region) -> Range<u32> {
        if self.desc().kind == ImageKind::D3 { 0..1 } else { region.offset[2]..region.offset[2] + region.size[2] }
    }

    /// `region` in Vulkan's terms, which tell slices from layers.
    pub(crate) fn locate(&self, region: &Region, aspects: Aspects) -> Location {
        let layers = self.layers(region);
        let ([x, y, z], [width, height, depth]) = (region.offset.map(|at| at as i32), region.size);
        let (z, depth) = if self.desc().kind == ImageKind::D3 { (z, depth) } else { (0, 1) };
        Location {
            subresource: vk::ImageSubresourceLayers {
                aspect_mask: aspects.to_vk(),
                mip_level: region.level,
                base_array_layer: layers.start,
                layer_count: layers.len() as u32,
            },
            offset: vk::Offset3D { x, y, z },
            extent: vk::Extent3D { width, height, depth },
        }
    }

    /// A view for a framebuffer, which lives as long as the image.
    pub(crate) fn attachment_view(&self, level: u32, layers: Range<u32>, srgb: bool) -> Result<vk::ImageView> {
        Ok(match self.0.attachment_views.lock().entry((level, layers.clone(), srgb)) {
            Entry::Occupied(entry) => entry.get().raw(),
            Entry::Vacant(entry) => {
                let kind =
                    if layers.len() == 1 { vk::ImageViewType::TYPE_2D } else { vk::ImageViewType::TYPE_2D_ARRAY };
                let range = subresources(self.aspects(), level..level + 1, layers);
                let info = self.view_info(kind, srgb, range);
                // SAFETY: the target was checked against the image, whose flags allow 2D views of either format.
                entry.insert(Owned::new(self.gpu(), unsafe { self.gpu().raw.create_image_view(&info, None) })?).raw()
            }
        })
    }

    pub(crate) fn view_info(
        &self,
        kind: vk::ImageViewType,
        srgb: bool,
        range: vk::ImageSubresourceRange,
    ) -> vk::ImageViewCreateInfo<'static> {
        let format = self.desc().format.viewed(srgb).to_vk();
        vk::ImageViewCreateInfo::default().image(self.raw()).view_type(kind).format(format).subresource_range(range)
    }

    /// Those of the bit mask `levels` that no submission has yet defined in every layer.
    #[inline]
    pub(crate) fn undefined(&self, levels: u32) -> u32 {
        levels & !self.0.defined_levels.load(Ordering::Acquire)
    }

    /// For each layer, the levels that some submission has given contents. `None` if none has used the image.
    pub(crate) fn defined(&self) -> Option<Vec<u32>> {
        self.0.defined.lock().clone()
    }

    pub(crate) fn set_defined(&self, by_layer: Vec<u32>) {
        let everywhere = by_layer.iter().fold(u32::MAX, |all, layer| all & layer);
        *self.0.defined.lock() = Some(by_layer);
        self.0.defined_levels.store(everywhere, Ordering::Release);
    }
}

fn can_sample(desc: &ImageDesc, resting_role: Role) -> bool {
    resting_role == Role::Sampled || (desc.samples == 1 && desc.format.aspects() == Aspects::COLOR)
}

/// A region as Vulkan's copy commands take it.
pub(crate) struct Location {
    pub subresource: vk::ImageSubresourceLayers,
    pub offset: vk::Offset3D,
    pub extent: vk::Extent3D,
}

impl Location {
    /// A copy to or from tightly packed bytes at `buffer_offset`.
    pub fn packed_at(&self, buffer_offset: usize) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default()
            .buffer_offset(buffer_offset as u64)
            .image_subresource(self.subresource)
            .image_offset(self.offset)
            .image_extent(self.extent)
    }

    pub fn corners(&self) -> [vk::Offset3D; 2] {
        let (vk::Offset3D { x, y, z }, vk::Extent3D { width, height, depth }) = (self.offset, self.extent);
        [self.offset, vk::Offset3D { x: x + width as i32, y: y + height as i32, z: z + depth as i32 }]
    }
}

pub(crate) fn subresources(aspects: Aspects, levels: Range<u32>, layers: Range<u32>) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange {
        aspect_mask: aspects.to_vk(),
        base_mip_level: levels.start,
        level_count: levels.len() as u32,
        base_array_layer: layers.start,
        layer_count: layers.len() as u32,
    }
}

fn create(gpu: &Arc<Gpu>, desc: &ImageDesc, is_sampled: bool) -> Result<Owned<vk::Image>> {
    use vk::ImageCreateFlags as Flags;
    let uses = gpu.capabilities.format(desc.format).uses;
    let (kind, mut flags) = match desc.kind {
        ImageKind::D2 | ImageKind::D2Array => (vk::ImageType::TYPE_2D, Flags::empty()),
        ImageKind::Cube => (vk::ImageType::TYPE_2D, Flags::CUBE_COMPATIBLE),
        ImageKind::D3 if uses.contains(FormatUses::ATTACH) => (vk::ImageType::TYPE_3D, Flags::TYPE_2D_ARRAY_COMPATIBLE),
        ImageKind::D3 => (vk::ImageType::TYPE_3D, Flags::empty()),
    };
    if desc.format != desc.format.linear() {
        flags |= Flags::MUTABLE_FORMAT;
    }
    if desc.samples > 1 && desc.format.info().depth_bits > 0 && gpu.has(Features::SAMPLE_LOCATIONS) {
        flags |= Flags::SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_EXT;
    }
    let limits = gpu.adapter.image_limits(&gpu.instance, desc.format, kind, uses, flags).filter(|_| !uses.is_empty());
    let limits = limits.filter(|limits| desc.fits(limits)).ok_or(Error::Unsupported("such an image"))?;
    if desc.bytes(u32::MAX) > limits.max_resource_size.min(gpu.capabilities.info.memory_size) {
        return Err(Error::OutOfMemory);
    }
    let unwanted = if is_sampled { vk::ImageUsageFlags::empty() } else { vk::ImageUsageFlags::SAMPLED };
    let mut info = vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(kind)
        .format(desc.format.to_vk())
        .extent(desc.extent())
        .mip_levels(desc.levels)
        .array_layers(desc.layers())
        .samples(vk::SampleCountFlags::from_raw(desc.samples))
        .usage(uses.to_vk(desc.format) & !unwanted);
    // A driver that cannot tell which formats the views will have turns compression off.
    let formats = [desc.format.viewed(true), desc.format.linear()].map(Format::to_vk);
    let mut formats = vk::ImageFormatListCreateInfo::default().view_formats(&formats);
    if flags.contains(Flags::MUTABLE_FORMAT) && gpu.has(Features::FORMAT_LISTS) {
        info = info.push_next(&mut formats);
    }
    // SAFETY: the description is well formed, and within the limits that the device gave for it.
    Owned::new(gpu, unsafe { gpu.raw.create_image(&info, None) })
}
