//! Reading a device's limits and formats into [`Capabilities`].

use ash::vk;

use super::features::{Offer, Traits};
use super::instance::{Adapter, Instance};
use crate::capabilities::{Capabilities, Features, FormatSupport, FormatUses, Limits};
use crate::format::{Format, ScalarType, VERTEX_TABLE, VertexScalar};
use crate::quirks::Quirks;
use crate::state::{MAX_COLOR_ATTACHMENTS, MAX_COMMON_SAMPLERS, MAX_SAMPLERS, MAX_VERTEX_INPUTS};

/// No more of these is used than nearly every GPU has, so that shaders are the same on all of them.
const MAX_UNIFORM_BYTES: u32 = 64 << 10;
const MAX_PUSH_BYTES: u32 = 256;

pub(super) fn capabilities(
    instance: &Instance,
    adapter: &Adapter,
    Offer { traits, driver, .. }: &Offer,
    features: Features,
    quirks: Quirks,
) -> Capabilities {
    let probe = Probe { instance, adapter, features };
    let formats: Vec<_> = Format::ALL.iter().map(|&format| probe.format(format)).collect();
    let mut features = features;
    if formats[Format::D24S8 as usize].uses.is_empty() {
        features -= Features::DEPTH24;
    }
    Capabilities {
        info: adapter.info.clone(),
        driver: driver.name.clone(),
        features,
        limits: probe.limits(traits, quirks),
        quirks,
        formats,
        vertex_formats: (0..VERTEX_TABLE.len()).map(|scalar| probe.vertex_formats(scalar)).collect(),
    }
}

struct Probe<'a> {
    instance: &'a Instance,
    adapter: &'a Adapter,
    features: Features,
}

impl Probe<'_> {
    fn limits(&self, traits: &Traits, quirks: Quirks) -> Limits {
        let limits = &self.adapter.properties.limits;
        let range = |feature, range| if self.features.contains(feature) { range } else { [1.0; 2] };
        let least = |values: &[u32]| values.iter().copied().min().unwrap_or(0);
        let [viewport_width, viewport_height] = limits.max_viewport_dimensions;
        let records = |bytes: u32| if quirks.contains(Quirks::SLOW_BUFFER_BINDING) { 0 } else { bytes / 16 };
        let bound_records = records(limits.max_uniform_buffer_range.min(MAX_UNIFORM_BYTES));
        let common_samplers = least(&[
            limits.max_per_stage_descriptor_samplers,
            limits.max_per_stage_descriptor_sampled_images,
            MAX_COMMON_SAMPLERS as u32,
        ]);
        let has_all_samplers =
            common_samplers == MAX_COMMON_SAMPLERS as u32 && self.features.contains(Features::GEOMETRY_SHADERS);
        Limits {
            image_size_2d: limits.max_image_dimension2_d,
            image_size_3d: limits.max_image_dimension3_d,
            image_size_cube: limits.max_image_dimension_cube,
            image_layers: limits.max_image_array_layers,
            target_size: least(&[
                limits.max_framebuffer_width,
                limits.max_framebuffer_height,
                viewport_width,
                viewport_height,
            ]),
            color_attachments: least(&[
                limits.max_color_attachments,
                limits.max_fragment_output_attachments,
                // The buffer of records counts as one.
                limits.max_fragment_combined_output_resources.saturating_sub(1),
                MAX_COLOR_ATTACHMENTS as u32,
            ]),
            samplers: if has_all_samplers { MAX_SAMPLERS as u32 } else { common_samplers },
            vertex_attributes: limits.max_vertex_input_attributes.min(MAX_VERTEX_INPUTS as u32),
            vertex_bindings: limits.max_vertex_input_bindings.min(MAX_VERTEX_INPUTS as u32),
            vertex_offset: limits.max_vertex_input_attribute_offset,
            vertex_stride: limits.max_vertex_input_binding_stride,
            vertex_divisor: if self.features.contains(Features::ATTRIBUTE_DIVISOR) { traits.max_divisor } else { 1 },
            varyings: limits.max_vertex_output_components.min(limits.max_fragment_input_components),
            point_size: range(Features::LARGE_POINTS, limits.point_size_range),
            line_width: range(Features::WIDE_LINES, limits.line_width_range),
            anisotropy: range(Features::ANISOTROPY, [1.0, limits.max_sampler_anisotropy])[1],
            lod_bias: limits.max_sampler_lod_bias,
            subpixel_bits: limits.sub_pixel_precision_bits,
            timestamp_bits: self.adapter.timestamp_bits,
            records: limits.max_storage_buffer_range / 16 - bound_records,
            pushed_records: records(limits.max_push_constants_size.min(MAX_PUSH_BYTES)),
            bound_records,
            record_alignment: records(limits.min_uniform_buffer_offset_alignment as u32).max(1),
            viewport_bounds: limits.viewport_bounds_range,
        }
    }

    fn format(&self, format: Format) -> FormatSupport {
        // An sRGB image is also viewed without its curve.
        let uses =
            self.allowed_uses(format) & self.native_uses(format.viewed(true)) & self.native_uses(format.linear());
        if !uses.contains(FormatUses::SAMPLE) {
            return FormatSupport::default();
        }
        let limits = self.adapter.image_limits(self.instance, format, vk::ImageType::TYPE_2D, uses, Default::default());
        limits.map_or_else(FormatSupport::default, |limits| FormatSupport {
            uses,
            sample_counts: if uses.contains(FormatUses::ATTACH) { limits.sample_counts.as_raw() } else { 1 },
        })
    }

    fn native_uses(&self, format: Format) -> FormatUses {
        use vk::FormatFeatureFlags as Flags;
        let flags = self.adapter.format_properties(self.instance, format.to_vk()).optimal_tiling_features;
        let needs = [
            (FormatUses::SAMPLE, Flags::SAMPLED_IMAGE),
            (FormatUses::FILTER, Flags::SAMPLED_IMAGE_FILTER_LINEAR),
            (FormatUses::ATTACH, Flags::COLOR_ATTACHMENT | Flags::DEPTH_STENCIL_ATTACHMENT),
            (FormatUses::BLEND, Flags::COLOR_ATTACHMENT_BLEND),
        ];
        needs.into_iter().filter(|&(_, any_of)| flags.intersects(any_of)).map(|(uses, _)| uses).collect()
    }

    /// What the features in use leave of a format: without `OPTIONAL_FORMATS`, what Vulkan guarantees.
    fn allowed_uses(&self, format: Format) -> FormatUses {
        use Format::*;
        let all_if = |allowed| if allowed { FormatUses::all() } else { FormatUses::empty() };
        let read_only = FormatUses::SAMPLE | FormatUses::FILTER;
        match format {
            _ if format.is_compressed() => {
                let family = match format as usize {
                    place if place >= Astc4x4 as usize => Features::ASTC_FORMATS,
                    place if place >= Etc2Rgb as usize => Features::ETC_FORMATS,
                    _ => Features::BC_FORMATS,
                };
                all_if(self.features.contains(family)) & read_only
            }
            D24 | D24S8 => all_if(self.features.contains(Features::DEPTH24) || self.native_uses(D32FS8).is_empty()),
            _ if format.scalar_type() != ScalarType::Float => FormatUses::SAMPLE | FormatUses::ATTACH,
            _ if self.features.contains(Features::OPTIONAL_FORMATS) => FormatUses::all(),
            R16 | Rg16 | Rgba16 | R16Snorm | Rg16Snorm | Rgba16Snorm => FormatUses::empty(),
            R8Snorm | Rg8Snorm | Rgba8Snorm | B10G11R11F | E5B9G9R9F => read_only,
            R32F | Rg32F | Rgba32F => FormatUses::SAMPLE | FormatUses::ATTACH,
            _ => FormatUses::all(),
        }
    }

    fn vertex_formats(&self, scalar: usize) -> [bool; 4] {
        use VertexScalar::*;
        let (bytes, formats) = VERTEX_TABLE[scalar];
        let scaled = [Uscaled8, Sscaled8, Uscaled16, Sscaled16].iter().any(|&each| each as usize == scalar);
        std::array::from_fn(|index| {
            let optional = scaled || (index + 1 == 3 && bytes < 4);
            let native = || self.adapter.format_properties(self.instance, formats[index]).buffer_features;
            formats[index] != vk::Format::UNDEFINED
                && (!optional || self.features.contains(Features::OPTIONAL_VERTEX_FORMATS))
                && native().contains(vk::FormatFeatureFlags::VERTEX_BUFFER)
        })
    }
}

impl Adapter {
    pub fn format_properties(&self, instance: &Instance, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the adapter belongs to the instance, and every format in the tables is core.
        unsafe { instance.raw.get_physical_device_format_properties(self.raw, format) }
    }

    /// The limits on such an image, or `None` if there can be none.
    pub fn image_limits(
        &self,
        instance: &Instance,
        format: Format,
        kind: vk::ImageType,
        uses: FormatUses,
        flags: vk::ImageCreateFlags,
    ) -> Option<vk::ImageFormatProperties> {
        let (usage, tiling) = (uses.to_vk(format), vk::ImageTiling::OPTIMAL);
        // SAFETY: the adapter belongs to the instance.
        unsafe {
            instance.raw.get_physical_device_image_format_properties(
                self.raw,
                format.to_vk(),
                kind,
                tiling,
                usage,
                flags,
            )
        }
        .ok()
    }
}
