//! What stands in for each optional Vulkan feature.

use vk_backend::Features;

/// What happens where `feature` is not used.
pub fn without(feature: Features) -> &'static str {
    match feature {
        Features::POLYGON_MODE
        | Features::CLIP_DISTANCE
        | Features::WIDE_LINES
        | Features::LARGE_POINTS
        | Features::STIPPLED_LINES
        | Features::SMOOTH_LINES
        | Features::DEPTH_CLAMP
        | Features::SIGNED_CLIP_DEPTH
        | Features::ALPHA_TO_ONE
        | Features::NON_SEAMLESS_CUBE
        | Features::CUSTOM_BORDER_COLOR => "emulated in shaders",
        Features::PROVOKING_LAST | Features::INDEX_U8 | Features::TRIANGLE_FANS => "emulated by rewriting indices",
        Features::BC_FORMATS | Features::DEPTH24 | Features::OPTIONAL_FORMATS | Features::OPTIONAL_VERTEX_FORMATS => {
            "emulated with wider formats"
        }
        Features::ETC_FORMATS | Features::ASTC_FORMATS => "decoded on the CPU",
        Features::LOGIC_OP => "emulated in shaders, with a copy of the draw buffer",
        Features::TRANSFORM_FEEDBACK => "vertices are captured on the CPU, and there are no geometry shaders",
        Features::ATTRIBUTE_DIVISOR => "emulated by repeating elements",
        Features::DYNAMIC_STATE
        | Features::DYNAMIC_VERTEX_LAYOUT
        | Features::DYNAMIC_BLEND
        | Features::DYNAMIC_RASTER => "more pipelines are built",
        Features::PIPELINE_LIBRARIES => "a new pipeline is compiled at its first draw",
        Features::DYNAMIC_RENDERING => "each pass needs a framebuffer object",
        Features::MIRROR_CLAMP => "the wrap modes that mirror once are not offered",
        Features::FORMAT_LISTS => "sRGB images may take more bandwidth",
        Features::MAPPED_BUFFERS => "buffers are filled through a staging copy",
        Features::BRESENHAM_LINES => "lines may cover slightly different pixels",
        Features::PRECISE_OCCLUSION => "occlusion queries may count inexactly",
        _ => "what needs it is not offered",
    }
}
