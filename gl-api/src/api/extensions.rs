//! The one table of extensions, and which of them a context advertises.

use vk_backend::{Capabilities, Features, Format, FormatUses};

use super::catalog::{self, Additions};
use super::{Row, Version};
use crate::settings;

pub struct Extension {
    /// When the specification was published.
    pub year: u16,
    pub name: &'static str,
    pub additions: Additions,
    /// The first version that comes with it. An older one, which a user may have asked for, stays as it was.
    pub from: Version,
    /// Whether a device can support it.
    available: fn(&Capabilities) -> bool,
}

/// Rows are a year and names, the version that they come with, and a condition where not every device will do. Add a
/// name only once it works.
macro_rules! extensions {
    ($($year:literal: $($name:ident)+ $(, from $from:tt)? $(, if $condition:expr)?;)*) => {
        const ROWS: &[(u16, &[(&str, Additions)], Version, fn(&Capabilities) -> bool)] = &[$((
            $year,
            &[$((stringify!($name), catalog::extensions::$name)),+],
            extensions!(@or [1, 0], $($from)?),
            extensions!(@or |_| true, $($condition)?),
        ),)*];
    };
    (@or $default:expr,) => { $default };
    (@or $default:expr, $given:expr) => { $given };
}

extensions! {
    // Vertices, fixed function and fragment operations.
    1995: GL_EXT_blend_color GL_EXT_blend_minmax GL_EXT_blend_subtract GL_EXT_vertex_array;
    1996: GL_EXT_compiled_vertex_array GL_IBM_rasterpos_clip;
    1997: GL_EXT_draw_range_elements GL_EXT_point_parameters GL_EXT_rescale_normal GL_EXT_separate_specular_color;
    1998: GL_SGIS_multitexture GL_ARB_multitexture GL_IBM_multimode_draw_arrays;
    1999: GL_ARB_transpose_matrix GL_ARB_multisample GL_ARB_texture_env_add GL_EXT_texture_env_add;
    1999: GL_EXT_blend_func_separate GL_INGR_blend_func_separate GL_NV_blend_square GL_NV_light_max_exponent;
    1999: GL_EXT_fog_coord GL_EXT_secondary_color GL_EXT_multi_draw_arrays GL_SUN_multi_draw_arrays;
    1999: GL_EXT_texture_lod_bias GL_NV_texgen_reflection GL_NV_texture_env_combine4;
    2000: GL_EXT_texture_env_combine GL_EXT_texture_env_dot3 GL_MESA_window_pos GL_ARB_point_parameters;
    2001: GL_ARB_texture_env_combine GL_ARB_texture_env_crossbar GL_ARB_texture_env_dot3 GL_ARB_window_pos;
    2001: GL_EXT_stencil_two_side GL_NV_fog_distance GL_ATI_envmap_bumpmap;
    2001: GL_NV_depth_clamp;
    2002: GL_EXT_stencil_wrap GL_ATI_texture_env_combine3 GL_NV_primitive_restart;
    2002: GL_APPLE_vertex_array_object;
    2002: GL_EXT_depth_bounds_test, if |device| device.has(Features::DEPTH_BOUNDS);
    2006: GL_APPLE_flush_buffer_range;
    2008: GL_EXT_direct_state_access;
    2003: GL_ARB_point_sprite GL_ARB_vertex_buffer_object GL_ATI_blend_equation_separate GL_EXT_blend_equation_separate;
    2006: GL_ATI_separate_stencil GL_EXT_draw_instanced;
    2006: GL_EXT_draw_buffers2, if |device| device.has(Features::INDEPENDENT_BLEND);
    2008: GL_ARB_vertex_array_object GL_ARB_map_buffer_range GL_ARB_copy_buffer GL_ARB_half_float_vertex;
    2008: GL_ARB_draw_instanced GL_ARB_vertex_array_bgra GL_EXT_vertex_array_bgra;
    2008: GL_ARB_instanced_arrays;
    2009: GL_ARB_depth_clamp;
    2009: GL_ARB_draw_elements_base_vertex GL_ARB_provoking_vertex GL_EXT_provoking_vertex;
    2010: GL_ARB_debug_output;
    2011: GL_ARB_map_buffer_alignment;
    2012: GL_KHR_debug;
    2007: GL_NV_conditional_render, from [3, 0];
    2008: GL_EXT_transform_feedback, from [3, 0];
    2010: GL_ARB_transform_feedback2, from [3, 0];
    2009: GL_ARB_compatibility, from [3, 1];
    2009: GL_ARB_draw_buffers_blend, from [3, 0];
    2010: GL_ARB_vertex_type_2_10_10_10_rev, from [3, 0];
    2011: GL_ARB_base_instance, from [3, 0];
    2013: GL_ARB_buffer_storage GL_ARB_query_buffer_object, from [3, 0];
    2014: GL_ARB_clip_control, from [3, 0];
    2014: GL_EXT_polygon_offset_clamp, from [3, 0], if |device| device.has(Features::DEPTH_BIAS_CLAMP);
    2017: GL_ARB_polygon_offset_clamp, from [3, 0], if |device| device.has(Features::DEPTH_BIAS_CLAMP);

    // Textures, pixels and framebuffers.
    1995: GL_EXT_abgr GL_EXT_texture GL_EXT_subtexture GL_EXT_copy_texture GL_EXT_texture_object;
    1995: GL_EXT_paletted_texture;
    1996: GL_EXT_texture3D;
    1997: GL_EXT_shared_texture_palette;
    1997: GL_EXT_bgra GL_EXT_packed_pixels GL_EXT_texture_edge_clamp;
    1997: GL_SGIS_generate_mipmap GL_SGIS_texture_lod GL_SGIS_texture_edge_clamp GL_SGIS_texture_border_clamp;
    1998: GL_IBM_texture_mirrored_repeat GL_ARB_imaging;
    1999: GL_ARB_texture_cube_map GL_EXT_texture_cube_map GL_S3_s3tc;
    1999: GL_EXT_texture_filter_anisotropic, if |device| device.has(Features::ANISOTROPY);
    2000: GL_ARB_texture_compression GL_ARB_texture_border_clamp GL_EXT_texture_compression_s3tc;
    2000: GL_NV_texture_rectangle GL_NV_packed_depth_stencil;
    2001: GL_ARB_texture_mirrored_repeat GL_ARB_depth_texture GL_ARB_shadow;
    2002: GL_EXT_shadow_funcs GL_ARB_draw_buffers GL_ATI_draw_buffers;
    2003: GL_ARB_texture_non_power_of_two GL_EXT_texture_rectangle;
    2004: GL_ARB_texture_rectangle GL_ARB_pixel_buffer_object GL_EXT_pixel_buffer_object;
    2004: GL_EXT_texture_sRGB GL_EXT_texture_compression_dxt1;
    2005: GL_EXT_framebuffer_object GL_EXT_framebuffer_blit GL_EXT_framebuffer_multisample GL_EXT_packed_depth_stencil;
    2008: GL_ARB_framebuffer_object;
    2002: GL_ATI_texture_float;
    2004: GL_EXT_texture_mirror_clamp, if |device| device.has(Features::MIRROR_CLAMP);
    2004: GL_ARB_texture_float GL_ARB_half_float_pixel GL_ARB_color_buffer_float GL_ATI_texture_compression_3dc;
    2004: GL_EXT_packed_float GL_EXT_texture_shared_exponent;
    2006: GL_EXT_texture_array GL_EXT_texture_compression_latc GL_EXT_texture_compression_rgtc GL_EXT_framebuffer_sRGB;
    2008: GL_ARB_texture_rg GL_ARB_texture_compression_rgtc GL_ARB_framebuffer_sRGB GL_EXT_texture_swizzle;
    2008: GL_ARB_depth_buffer_float, if |device| device.format(Format::D32FS8).uses.contains(FormatUses::ATTACH);
    2009: GL_ARB_seamless_cube_map GL_ARB_sampler_objects;
    2010: GL_ARB_texture_swizzle GL_EXT_texture_sRGB_decode;
    2011: GL_ARB_texture_storage;
    2002: GL_ATI_texture_mirror_once, from [3, 0], if |device| device.has(Features::MIRROR_CLAMP);
    2006: GL_EXT_texture_integer, from [3, 0];
    2008: GL_ARB_texture_buffer_object, from [3, 0];
    2009: GL_EXT_texture_snorm GL_ARB_texture_multisample GL_NV_texture_barrier, from [3, 0];
    2010: GL_ARB_texture_rgb10_a2ui GL_ARB_robustness, from [3, 0];
    2011: GL_ARB_internalformat_query GL_EXT_framebuffer_multisample_blit_scaled, from [3, 0];
    2012: GL_ARB_copy_image GL_ARB_invalidate_subdata GL_ARB_texture_storage_multisample, from [3, 0];
    2012: GL_ARB_texture_buffer_range GL_ARB_ES3_compatibility, from [3, 0];
    2012: GL_KHR_texture_compression_astc_ldr, from [3, 0];
    2013: GL_ARB_clear_texture, from [3, 0];
    2013: GL_ARB_texture_mirror_clamp_to_edge, from [3, 0], if |device| device.has(Features::MIRROR_CLAMP);
    2014: GL_ARB_texture_barrier, from [3, 0];
    2017: GL_ARB_texture_filter_anisotropic, from [3, 0], if |device| device.limits.anisotropy >= 16.0;

    // Shaders.
    2003: GL_ARB_shader_objects GL_ARB_vertex_shader GL_ARB_fragment_shader GL_ARB_shading_language_100;
    2006: GL_ARB_shader_texture_lod;
    2009: GL_ARB_fragment_coord_conventions;
    2010: GL_ARB_ES2_compatibility;
    2010: GL_ARB_get_program_binary, from [3, 0];
    2006: GL_EXT_geometry_shader4, from [3, 2];
    2008: GL_ARB_geometry_shader4, from [3, 2];
    // Vulkan gives fragments `gl_PrimitiveID` only with geometry shaders.
    2006: GL_EXT_gpu_shader4, from [3, 0], if |device| device.has(Features::GEOMETRY_SHADERS);
    2009: GL_ARB_uniform_buffer_object GL_ARB_explicit_attrib_location GL_ARB_shader_bit_encoding, from [3, 0];
    2009: GL_ARB_blend_func_extended, from [3, 0], if |device| device.has(vk_backend::Features::DUAL_SOURCE_BLEND);
    2011: GL_ARB_shading_language_packing GL_ARB_shading_language_420pack, from [3, 0];

    // Assembly programs.
    2001: GL_ATI_fragment_shader;
    2002: GL_ARB_vertex_program GL_ARB_fragment_program;
    2003: GL_ARB_fragment_program_shadow;
    2004: GL_NV_vertex_program2_option GL_NV_fragment_program_option GL_NV_vertex_program3 GL_NV_fragment_program2;
    2006: GL_EXT_gpu_program_parameters;

    // Queries and fences.
    2003: GL_ARB_occlusion_query;
    2009: GL_ATI_meminfo GL_NVX_gpu_memory_info;
    2005: GL_EXT_timer_query, if |device| device.has(Features::TIMESTAMPS);
    2009: GL_ARB_sync GL_ARB_occlusion_query2;
    2010: GL_ARB_timer_query, if |device| device.has(Features::TIMESTAMPS);

    // OpenGL ES alone.
    2005: GL_OES_element_index_uint GL_OES_mapbuffer GL_OES_vertex_half_float GL_OES_standard_derivatives;
    2005: GL_OES_depth24 GL_OES_rgb8_rgba8 GL_OES_fbo_render_mipmap GL_OES_texture_npot GL_OES_texture_3D;
    2005: GL_OES_texture_float GL_OES_texture_half_float GL_OES_texture_half_float_linear;
    2005: GL_OES_compressed_ETC1_RGB8_texture GL_EXT_texture_format_BGRA8888;
    2005: GL_OES_texture_float_linear, if |device| device.format(Format::Rgba32F).uses.contains(FormatUses::FILTER);
    2006: GL_OES_depth_texture;
    2007: GL_OES_packed_depth_stencil;
    2009: GL_EXT_discard_framebuffer GL_EXT_read_format_bgra;
    2010: GL_OES_EGL_sync;
    2010: GL_OES_vertex_array_object GL_NV_fbo_color_attachments GL_EXT_frag_depth GL_EXT_shader_texture_lod;
    2011: GL_EXT_unpack_subimage GL_EXT_texture_rg GL_EXT_sRGB GL_EXT_color_buffer_half_float;
    2012: GL_OES_surfaceless_context GL_OES_depth_texture_cube_map GL_EXT_map_buffer_range GL_EXT_draw_buffers;
    2013: GL_EXT_instanced_arrays GL_EXT_sRGB_write_control;
    2008: GL_OES_get_program_binary, from [3, 0];
    2013: GL_EXT_color_buffer_float, from [3, 0];
    2014: GL_OES_texture_border_clamp GL_EXT_texture_border_clamp, from [3, 0];
    2014: GL_OES_draw_elements_base_vertex GL_EXT_draw_elements_base_vertex, from [3, 0];
    2015: GL_EXT_float_blend, from [3, 0], if |device| device.format(Format::Rgba32F).uses.contains(FormatUses::BLEND);
    2016: GL_EXT_texture_compression_s3tc_srgb, from [3, 0];
}

/// Those of a profile that the device supports and the user has not hidden. The oldest come first, since old programs
/// copy only the start of the string.
pub fn advertised(Row { profile, version }: Row, device: &Capabilities) -> Vec<Extension> {
    for name in settings::get().hide_extensions.iter().filter(|name| !name.ends_with('*')) {
        if !all().any(|extension| settings::stands_for(name, extension.name)) {
            let known = all().map(|extension| extension.name);
            settings::report_unknown("hide_extensions", name, "an extension that arbvk has", known);
        }
    }
    let mut extensions: Vec<_> = all()
        .filter(|it| it.additions[profile as usize].is_some() && it.from <= version)
        .filter(|it| (it.available)(device) && !is_hidden(it.name))
        .collect();
    extensions.sort_by_key(|extension| extension.year);
    extensions
}

pub fn all() -> impl Iterator<Item = Extension> {
    ROWS.iter().flat_map(|&(year, names, from, available)| {
        names.iter().map(move |&(name, additions)| Extension { year, name, additions, from, available })
    })
}

pub(super) fn is_hidden(extension: &str) -> bool {
    settings::get().hide_extensions.iter().any(|pattern| settings::stands_for(pattern, extension))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::{env, fs};

    use super::all;
    use crate::api::Profile;

    /// Old programs copy the string into a buffer of this size. Those that come with OpenGL 3 give way if need be.
    #[test]
    fn the_string_fits_in_4096_bytes() {
        let old = all().filter(|it| it.from < [3, 0] && it.additions[Profile::Compatibility as usize].is_some());
        assert!(old.map(|extension| extension.name.len() + 1).sum::<usize>() < 4096);
    }

    /// `UPDATE_DOCS=1 cargo test -p arbvk-gl` writes the table again.
    #[test]
    fn the_docs_list_every_extension() {
        let mut years = BTreeMap::<_, Vec<_>>::new();
        all().for_each(|extension| years.entry(extension.year).or_default().push(&extension.name["GL_".len()..]));
        let rows: String = years.iter().map(|(year, names)| format!("| {year} | {} |\n", names.join(", "))).collect();

        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/support.md");
        let page = fs::read_to_string(path).unwrap();
        let (before, _) = page.split_once("| Year | Extensions |\n").unwrap();
        let fresh = format!("{before}| Year | Extensions |\n|---|---|\n{rows}");
        if env::var_os("UPDATE_DOCS").is_some() {
            return fs::write(path, fresh).unwrap();
        }
        assert!(page == fresh, "docs/support.md is stale");
    }
}
