//! Which optional features a device offers, and creating it with just those that are wanted.

use std::ffi::CStr;

use ash::{ext, khr, vk};

use super::instance::{Adapter, Instance};
use crate::capabilities::{DeviceKind, Features};
use crate::error::Result;
use crate::quirks::Driver;

type CoreFlag = fn(&mut vk::PhysicalDeviceFeatures) -> &mut vk::Bool32;

/// Features that are flags of core Vulkan. One that is listed twice needs both.
const CORE: [(Features, CoreFlag); 18] = [
    (Features::LOGIC_OP, |core| &mut core.logic_op),
    (Features::POLYGON_MODE, |core| &mut core.fill_mode_non_solid),
    (Features::CLIP_DISTANCE, |core| &mut core.shader_clip_distance),
    (Features::WIDE_LINES, |core| &mut core.wide_lines),
    (Features::LARGE_POINTS, |core| &mut core.large_points),
    (Features::DEPTH_CLAMP, |core| &mut core.depth_clamp),
    (Features::DEPTH_BOUNDS, |core| &mut core.depth_bounds),
    (Features::BC_FORMATS, |core| &mut core.texture_compression_bc),
    (Features::ETC_FORMATS, |core| &mut core.texture_compression_etc2),
    (Features::ASTC_FORMATS, |core| &mut core.texture_compression_astc_ldr),
    (Features::PRECISE_OCCLUSION, |core| &mut core.occlusion_query_precise),
    (Features::INDEPENDENT_BLEND, |core| &mut core.independent_blend),
    (Features::ANISOTROPY, |core| &mut core.sampler_anisotropy),
    (Features::ALPHA_TO_ONE, |core| &mut core.alpha_to_one),
    (Features::DUAL_SOURCE_BLEND, |core| &mut core.dual_src_blend),
    (Features::DEPTH_BIAS_CLAMP, |core| &mut core.depth_bias_clamp),
    (Features::GEOMETRY_SHADERS, |core| &mut core.geometry_shader),
    (Features::GEOMETRY_SHADERS, |core| &mut core.shader_tessellation_and_geometry_point_size),
];

/// Features that Vulkan has no flag for. Those about formats only allow what the device then reports.
const UNFLAGGED: Features = Features::TRIANGLE_FANS
    .union(Features::DEPTH24)
    .union(Features::OPTIONAL_FORMATS)
    .union(Features::OPTIONAL_VERTEX_FORMATS)
    .union(Features::MAPPED_BUFFERS);

macro_rules! extension_flags {
    ($($field:ident: $flags:ident in $vendor:ident::$extension:ident for $($feature:ident)|+;)*) => {
        /// The feature flags of every extension that may be used.
        #[derive(Default)]
        struct ExtensionFlags {
            $($field: vk::$flags<'static>,)*
        }

        /// Each extension, and the features that want it.
        const EXTENSIONS: &[(&CStr, Features)] = &[
            (khr::image_format_list::NAME, Features::FORMAT_LISTS),
            (khr::sampler_mirror_clamp_to_edge::NAME, Features::MIRROR_CLAMP),
            (ext::sample_locations::NAME, Features::SAMPLE_LOCATIONS),
            (khr::pipeline_library::NAME, Features::PIPELINE_LIBRARIES),
            (khr::create_renderpass2::NAME, Features::DYNAMIC_RENDERING),
            (khr::depth_stencil_resolve::NAME, Features::DYNAMIC_RENDERING),
            $(($vendor::$extension::NAME, Features::empty()$(.union(Features::$feature))+),)*
        ];

        impl ExtensionFlags {
            /// Reads the core flags and those of `extensions`, which stay linked to the result.
            fn read(&mut self, instance: &Instance, adapter: &Adapter, extensions: &[&CStr])
                -> vk::PhysicalDeviceFeatures2<'_>
            {
                let mut chain = vk::PhysicalDeviceFeatures2::default();
                $(if extensions.contains(&$vendor::$extension::NAME) {
                    chain = chain.push_next(&mut self.$field);
                })*
                // SAFETY: the chain holds only structures of extensions that the device has.
                unsafe { instance.raw.get_physical_device_features2(adapter.raw, &mut chain) };
                chain
            }
        }
    };
}

extension_flags! {
    lines: PhysicalDeviceLineRasterizationFeaturesEXT in ext::line_rasterization
        for BRESENHAM_LINES | STIPPLED_LINES | SMOOTH_LINES;
    provoking: PhysicalDeviceProvokingVertexFeaturesEXT in ext::provoking_vertex for PROVOKING_LAST;
    border: PhysicalDeviceCustomBorderColorFeaturesEXT in ext::custom_border_color for CUSTOM_BORDER_COLOR;
    border_swizzle: PhysicalDeviceBorderColorSwizzleFeaturesEXT in ext::border_color_swizzle for CUSTOM_BORDER_COLOR;
    index: PhysicalDeviceIndexTypeUint8FeaturesEXT in ext::index_type_uint8 for INDEX_U8;
    cube: PhysicalDeviceNonSeamlessCubeMapFeaturesEXT in ext::non_seamless_cube_map for NON_SEAMLESS_CUBE;
    divisor: PhysicalDeviceVertexAttributeDivisorFeaturesEXT in ext::vertex_attribute_divisor for ATTRIBUTE_DIVISOR;
    dynamic: PhysicalDeviceExtendedDynamicStateFeaturesEXT in ext::extended_dynamic_state for DYNAMIC_STATE;
    dynamic_2: PhysicalDeviceExtendedDynamicState2FeaturesEXT in ext::extended_dynamic_state2 for DYNAMIC_RASTER;
    dynamic_3: PhysicalDeviceExtendedDynamicState3FeaturesEXT in ext::extended_dynamic_state3
        for DYNAMIC_BLEND | DYNAMIC_RASTER;
    clip: PhysicalDeviceDepthClipControlFeaturesEXT in ext::depth_clip_control for SIGNED_CLIP_DEPTH;
    capture: PhysicalDeviceTransformFeedbackFeaturesEXT in ext::transform_feedback for TRANSFORM_FEEDBACK;
    restart: PhysicalDevicePrimitiveTopologyListRestartFeaturesEXT in ext::primitive_topology_list_restart for LIST_RESTART;
    rendering: PhysicalDeviceDynamicRenderingFeatures in khr::dynamic_rendering for DYNAMIC_RENDERING;
    libraries: PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT in ext::graphics_pipeline_library
        for PIPELINE_LIBRARIES;
    layout: PhysicalDeviceVertexInputDynamicStateFeaturesEXT in ext::vertex_input_dynamic_state for DYNAMIC_VERTEX_LAYOUT;
}

impl ExtensionFlags {
    fn features(&self) -> Features {
        let Self { lines, border, border_swizzle, dynamic_3, .. } = self;
        let smooth_stipple = lines.stippled_smooth_lines | (lines.smooth_lines ^ vk::TRUE);
        let dynamic_blend = dynamic_3.extended_dynamic_state3_color_blend_enable
            & dynamic_3.extended_dynamic_state3_color_blend_equation
            & dynamic_3.extended_dynamic_state3_color_write_mask;
        let stippled_lines = lines.bresenham_lines & lines.stippled_bresenham_lines & smooth_stipple;
        let unless = |flag: vk::Bool32| flag ^ vk::TRUE;
        let dynamic_raster = self.dynamic_2.extended_dynamic_state2
            & dynamic_3.extended_dynamic_state3_polygon_mode
            & dynamic_3.extended_dynamic_state3_depth_clamp_enable
            & (dynamic_3.extended_dynamic_state3_line_rasterization_mode
                | unless(lines.bresenham_lines | lines.smooth_lines))
            & (dynamic_3.extended_dynamic_state3_line_stipple_enable | unless(stippled_lines))
            & (dynamic_3.extended_dynamic_state3_provoking_vertex_mode | unless(self.provoking.provoking_vertex_last));
        // Without the last two, a custom border is undefined through any swizzle.
        let custom_border = border.custom_border_colors
            & border.custom_border_color_without_format
            & border_swizzle.border_color_swizzle
            & border_swizzle.border_color_swizzle_from_image;
        let flags = [
            (Features::BRESENHAM_LINES, lines.bresenham_lines),
            (Features::STIPPLED_LINES, stippled_lines),
            (Features::SMOOTH_LINES, lines.smooth_lines),
            (Features::PROVOKING_LAST, self.provoking.provoking_vertex_last),
            (Features::CUSTOM_BORDER_COLOR, custom_border),
            (Features::INDEX_U8, self.index.index_type_uint8),
            (Features::NON_SEAMLESS_CUBE, self.cube.non_seamless_cube_map),
            (Features::ATTRIBUTE_DIVISOR, self.divisor.vertex_attribute_instance_rate_divisor),
            (Features::DYNAMIC_STATE, self.dynamic.extended_dynamic_state),
            (Features::DYNAMIC_BLEND, dynamic_blend),
            (Features::DYNAMIC_RASTER, dynamic_raster),
            (Features::SIGNED_CLIP_DEPTH, self.clip.depth_clip_control),
            (Features::TRANSFORM_FEEDBACK, self.capture.transform_feedback),
            (Features::LIST_RESTART, self.restart.primitive_topology_list_restart),
            (Features::DYNAMIC_RENDERING, self.rendering.dynamic_rendering),
            (Features::PIPELINE_LIBRARIES, self.libraries.graphics_pipeline_library),
            (Features::DYNAMIC_VERTEX_LAYOUT, self.layout.vertex_input_dynamic_state),
        ];
        flags.into_iter().filter(|&(_, flag)| flag == vk::TRUE).map(|(feature, _)| feature).collect()
    }
}

/// Facts about a device that only the backend needs.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub has_swapchain: bool,
    /// Whether pipelines within one pass may differ in their provoking vertex.
    pub mixes_provoking_vertex: bool,
    pub max_custom_borders: u32,
    pub(super) max_divisor: u32,
}

/// What a device offers.
pub(super) struct Offer {
    pub driver: Driver,
    pub traits: Traits,
    pub features: Features,
    extensions: Vec<&'static CStr>,
}

impl Offer {
    pub fn query(instance: &Instance, adapter: &Adapter) -> Result<Self> {
        // SAFETY: the adapter belongs to the instance.
        let offered = unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw) }?;
        let offers = |name: &CStr| offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(name));
        let extensions: Vec<_> = EXTENSIONS.iter().map(|&(name, _)| name).filter(|name| offers(name)).collect();

        let mut flags = ExtensionFlags::default();
        let mut core = flags.read(instance, adapter, &extensions).features;
        let mut features = UNFLAGGED | flags.features();
        features.extend(CORE.iter().map(|&(feature, _)| feature));
        features -= CORE.iter().filter(|(_, flag)| *flag(&mut core) != vk::TRUE).map(|&(feature, _)| feature).collect();
        features.set(Features::MIRROR_CLAMP, offers(khr::sampler_mirror_clamp_to_edge::NAME));
        features
            .set(Features::SAMPLE_LOCATIONS, offers(ext::sample_locations::NAME) && moves_samples(instance, adapter));
        features.set(Features::FORMAT_LISTS, offers(khr::image_format_list::NAME));
        if features.contains(Features::PIPELINE_LIBRARIES) && !links_quickly(instance, adapter) {
            features -= Features::PIPELINE_LIBRARIES;
        }
        if features.contains(Features::TRANSFORM_FEEDBACK) && !captures_fully(instance, adapter) {
            features -= Features::TRANSFORM_FEEDBACK;
        }
        features.set(Features::TIMESTAMPS, adapter.timestamp_bits > 0);

        let has_swapchain = offers(khr::swapchain::NAME) && instance.has_extension(khr::surface::NAME);
        let driver = read_driver(instance, adapter, offers(khr::driver_properties::NAME));
        Ok(Self { driver, traits: read_traits(instance, adapter, features, has_swapchain), features, extensions })
    }

    /// Enables nothing beyond `features`, so that validation notices any use of one that is switched off.
    pub fn create_device(&self, instance: &Instance, adapter: &Adapter, features: Features) -> Result<ash::Device> {
        let wanted =
            EXTENSIONS.iter().filter(|(name, users)| users.intersects(features) && self.extensions.contains(name));
        let mut extensions: Vec<_> = wanted.map(|&(name, _)| name).collect();
        extensions.extend(self.traits.has_swapchain.then_some(khr::swapchain::NAME));

        let mut flags = ExtensionFlags::default();
        let mut chain = flags.read(instance, adapter, &extensions);
        chain.features = vk::PhysicalDeviceFeatures {
            robust_buffer_access: chain.features.robust_buffer_access,
            full_draw_index_uint32: chain.features.full_draw_index_uint32,
            ..Default::default()
        };
        for (feature, flag) in CORE {
            *flag(&mut chain.features) = features.contains(feature).into();
        }

        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .push_next(&mut chain);
        // SAFETY: only extensions and features that the device reported are enabled.
        Ok(unsafe { instance.raw.create_device(adapter.raw, &info, None) }?)
    }
}

/// All zeros unless `is_known` says that the device has the structure's extension.
fn properties<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(
    instance: &Instance,
    adapter: &Adapter,
    is_known: bool,
) -> T {
    let mut properties = T::default();
    if !is_known {
        return properties;
    }
    let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
    // SAFETY: the device knows the structure.
    unsafe { instance.raw.get_physical_device_properties2(adapter.raw, &mut chain) };
    properties
}

fn links_quickly(instance: &Instance, adapter: &Adapter) -> bool {
    let libraries: vk::PhysicalDeviceGraphicsPipelineLibraryPropertiesEXT = properties(instance, adapter, true);
    libraries.graphics_pipeline_library_fast_linking == vk::TRUE
}

/// Whether samples can move between any two draws, however many a pixel has.
fn moves_samples(instance: &Instance, adapter: &Adapter) -> bool {
    let samples: vk::PhysicalDeviceSampleLocationsPropertiesEXT = properties(instance, adapter, true);
    let counts = adapter.properties.limits.framebuffer_color_sample_counts & !vk::SampleCountFlags::TYPE_1;
    samples.variable_sample_locations == vk::TRUE && samples.sample_location_sample_counts.contains(counts)
}

fn captures_fully(instance: &Instance, adapter: &Adapter) -> bool {
    let capture: vk::PhysicalDeviceTransformFeedbackPropertiesEXT = properties(instance, adapter, true);
    capture.transform_feedback_queries & capture.transform_feedback_draw == vk::TRUE
        && capture.max_transform_feedback_buffers as usize >= shaders::layout::CAPTURE_BUFFERS
}

fn read_driver(instance: &Instance, adapter: &Adapter, says_which: bool) -> Driver {
    let driver: vk::PhysicalDeviceDriverProperties = properties(instance, adapter, says_which);
    let is_software = adapter.info.kind == DeviceKind::Software;
    let version = adapter.properties.driver_version;
    let name = match [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()] {
        [Ok(name), Ok(info)] if says_which => format!("{} {}", name.to_string_lossy(), info.to_string_lossy()),
        _ => format!("{version:#x}"),
    };
    Driver { name, id: driver.driver_id, version, is_software }
}

fn read_traits(instance: &Instance, adapter: &Adapter, features: Features, has_swapchain: bool) -> Traits {
    let provoking: vk::PhysicalDeviceProvokingVertexPropertiesEXT =
        properties(instance, adapter, features.contains(Features::PROVOKING_LAST));
    let border: vk::PhysicalDeviceCustomBorderColorPropertiesEXT =
        properties(instance, adapter, features.contains(Features::CUSTOM_BORDER_COLOR));
    let divisor: vk::PhysicalDeviceVertexAttributeDivisorPropertiesEXT =
        properties(instance, adapter, features.contains(Features::ATTRIBUTE_DIVISOR));
    Traits {
        has_swapchain,
        mixes_provoking_vertex: provoking.provoking_vertex_mode_per_pipeline == vk::TRUE,
        max_custom_borders: border.max_custom_border_color_samplers,
        max_divisor: divisor.max_vertex_attrib_divisor,
    }
}
