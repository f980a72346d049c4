//! What a device can do, as plain data.

use ash::vk;

pub use crate::features::Features;
use crate::format::{Aspects, Format, VertexFormat};
use crate::quirks::Quirks;

bitflags::bitflags! {
    /// What a format can be used for, besides uploads, copies and readback.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FormatUses: u8 {
        /// Images can be made and sampled.
        const SAMPLE = 1;
        /// Linear filtering.
        const FILTER = 2;
        /// As a colour or depth-stencil attachment, and so as the destination of blits and mipmap generation.
        const ATTACH = 4;
        /// Blending.
        const BLEND = 8;
    }
}

impl FormatUses {
    /// The usage of an image that allows all of these.
    pub(crate) fn to_vk(self, format: Format) -> vk::ImageUsageFlags {
        use vk::ImageUsageFlags as Usage;
        let attachment = match format.aspects() {
            _ if !self.contains(Self::ATTACH) => Usage::empty(),
            Aspects::COLOR => Usage::COLOR_ATTACHMENT,
            _ => Usage::DEPTH_STENCIL_ATTACHMENT,
        };
        Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::SAMPLED | attachment
    }
}

/// A device's support for one format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FormatSupport {
    /// Empty if images of this format cannot be made.
    pub uses: FormatUses,
    /// The bitwise or of the possible sample counts: 5 means 1 and 4.
    pub sample_counts: u32,
}

/// The kind of a device, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceKind {
    /// A GPU with its own memory.
    Discrete,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A virtual GPU, or one that does not say.
    Other,
    /// A rasterizer on the CPU.
    Software,
}

/// Which device this is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    /// The driver's name for it.
    pub name: String,
    /// Hardware or software.
    pub kind: DeviceKind,
    /// The PCI or Khronos vendor.
    pub vendor_id: u32,
    /// The vendor's number for it.
    pub device_id: u32,
    /// Major, minor and patch version of Vulkan.
    pub api_version: [u32; 3],
    /// Bytes in the largest device-local heap.
    pub memory_size: u64,
}

/// Numeric limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The side of a 2D image.
    pub image_size_2d: u32,
    /// The side of a 3D image.
    pub image_size_3d: u32,
    /// The side of a cube image.
    pub image_size_cube: u32,
    /// Layers in an array image.
    pub image_layers: u32,
    /// The side of a target, and of a viewport.
    pub target_size: u32,
    /// Colour attachments; at most [`MAX_COLOR_ATTACHMENTS`](crate::MAX_COLOR_ATTACHMENTS).
    pub color_attachments: u32,
    /// Samplers in a program; at most [`MAX_SAMPLERS`](crate::MAX_SAMPLERS).
    pub samplers: u32,
    /// Vertex attributes; at most [`MAX_VERTEX_INPUTS`](crate::MAX_VERTEX_INPUTS).
    pub vertex_attributes: u32,
    /// Vertex bindings; at most [`MAX_VERTEX_INPUTS`](crate::MAX_VERTEX_INPUTS).
    pub vertex_bindings: u32,
    /// An attribute's offset within a vertex.
    pub vertex_offset: u32,
    /// A binding's stride.
    pub vertex_stride: u32,
    /// A binding's divisor; 1 without the feature.
    pub vertex_divisor: u32,
    /// Scalars passed from the vertex stage to the fragment stage, the built-in ones included.
    pub varyings: u32,
    /// The least and greatest point size.
    pub point_size: [f32; 2],
    /// The least and greatest line width.
    pub line_width: [f32; 2],
    /// Anisotropy; 1 without the feature.
    pub anisotropy: f32,
    /// The magnitude of a level-of-detail bias.
    pub lod_bias: f32,
    /// Bits of precision within a pixel.
    pub subpixel_bits: u32,
    /// Significant bits of a timestamp.
    pub timestamp_bits: u32,
    /// Records addressable within one epoch.
    pub records: u32,
    /// Those that push constants hold for [`Route::Pushed`](crate::Route::Pushed); 0 where indices are quicker.
    pub pushed_records: u32,
    /// Those that a uniform buffer shows for [`Route::Bound`](crate::Route::Bound); 0 in the same case.
    pub bound_records: u32,
    /// What such a buffer's first record must be a multiple of.
    pub record_alignment: u32,
    /// The least and greatest coordinate of a viewport's edges. Viewports are clamped to it.
    pub viewport_bounds: [f32; 2],
}

/// Everything that callers may ask about a device. Features switched off by option are absent throughout.
#[derive(Clone, Debug)]
pub struct Capabilities {
    /// Name, kind and memory.
    pub info: DeviceInfo,
    /// The optional features in use.
    pub features: Features,
    /// Numeric limits.
    pub limits: Limits,
    /// The driver's name and version, as it gives them.
    pub driver: String,
    /// The ways in which the driver is wrong or slow.
    pub quirks: Quirks,
    pub(crate) formats: Vec<FormatSupport>,
    pub(crate) vertex_formats: Vec<[bool; 4]>,
}

impl Capabilities {
    /// Whether all of `features` are present.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Whether the driver has `quirk`.
    #[inline]
    pub fn has_quirk(&self, quirk: Quirks) -> bool {
        self.quirks.contains(quirk)
    }

    /// What `format` can be used for.
    #[inline]
    pub fn format(&self, format: Format) -> FormatSupport {
        self.formats[format as usize]
    }

    /// Whether the device can fetch vertex attributes of `format`.
    #[inline]
    pub fn fetches(&self, format: VertexFormat) -> bool {
        self.vertex_formats[format.scalar as usize].get(usize::from(format.count).wrapping_sub(1)) == Some(&true)
    }

    /// The best attachable format with both depth and stencil. Every device has one.
    pub fn depth_stencil_format(&self) -> Format {
        if self.format(Format::D24S8).uses.contains(FormatUses::ATTACH) { Format::D24S8 } else { Format::D32FS8 }
    }
}
