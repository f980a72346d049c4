//! State that changes without a new pipeline, as plain data, and its replay into Vulkan.

use std::sync::Arc;

use arrayvec::ArrayVec;
use ash::vk;

use crate::capabilities::Features;
use crate::gpu::Gpu;
use crate::pipeline::key::{BlendKey, DepthTest, Facing, RasterRules};
use crate::pipeline::vertex_layout::VertexLayout;
use crate::state::{DepthBias, LineStipple, MAX_COLOR_ATTACHMENTS, MAX_VERTEX_INPUTS, StencilFace, Topology};

const FACES: [vk::StencilFaceFlags; 2] = [vk::StencilFaceFlags::FRONT, vk::StencilFaceFlags::BACK];

pub(crate) enum Dynamic {
    Viewport([f32; 4], [f32; 2]),
    Scissor(vk::Rect2D),
    LineWidth(f32),
    LineStipple(LineStipple),
    DepthBias(DepthBias),
    BlendConstant([f32; 4]),
    StencilValues([StencilFace; 2]),
    Topology(Topology),
    Rules(RasterRules),
    Facing(Facing),
    DepthTest(DepthTest),
    DepthBounds(Option<[f32; 2]>),
    StencilTest(Option<[StencilFace; 2]>),
    Blend(BlendKey),
    VertexLayout(Arc<VertexLayout>),
}

impl Dynamic {
    /// # Safety
    /// `raw` is recording, and the device has the feature that makes this state dynamic.
    pub unsafe fn replay(&self, gpu: &Gpu, raw: vk::CommandBuffer) {
        let (device, dynamic) = (&*gpu.raw, &gpu.extensions.dynamic_state);
        // SAFETY: the caller's promise.
        unsafe {
            match *self {
                Self::Viewport([x, y, width, height], [min_depth, max_depth]) => {
                    device.cmd_set_viewport(raw, 0, &[vk::Viewport { x, y, width, height, min_depth, max_depth }]);
                }
                Self::Scissor(rect) => device.cmd_set_scissor(raw, 0, &[rect]),
                Self::LineWidth(width) => device.cmd_set_line_width(raw, width),
                Self::LineStipple(LineStipple { factor, pattern }) => {
                    (gpu.extensions.lines.fp().cmd_set_line_stipple_ext)(raw, factor.clamp(1, 256).into(), pattern);
                }
                Self::DepthBias(DepthBias { constant, slope, clamp }) => {
                    let clamp = if gpu.has(Features::DEPTH_BIAS_CLAMP) { clamp } else { 0.0 };
                    device.cmd_set_depth_bias(raw, constant, clamp, slope);
                }
                Self::BlendConstant(ref color) => device.cmd_set_blend_constants(raw, color),
                Self::StencilValues(faces) => {
                    for (side, face) in FACES.into_iter().zip(faces) {
                        device.cmd_set_stencil_reference(raw, side, face.reference.into());
                        device.cmd_set_stencil_compare_mask(raw, side, face.compare_mask.into());
                        device.cmd_set_stencil_write_mask(raw, side, face.write_mask.into());
                    }
                }
                Self::Topology(topology) => dynamic.cmd_set_primitive_topology(raw, topology.to_vk()),
                Self::Rules(rules) => set_rules(gpu, raw, rules),
                Self::Facing(facing) => {
                    dynamic.cmd_set_cull_mode(raw, facing.cull.to_vk());
                    dynamic.cmd_set_front_face(raw, facing.front_face.to_vk());
                }
                Self::DepthTest(test) => {
                    dynamic.cmd_set_depth_test_enable(raw, test.compare.is_some());
                    dynamic.cmd_set_depth_compare_op(raw, test.compare.unwrap_or_default().to_vk());
                    dynamic.cmd_set_depth_write_enable(raw, test.write);
                }
                Self::DepthBounds(bounds) => {
                    let [least, greatest] = bounds.unwrap_or([0.0, 1.0]);
                    device.cmd_set_depth_bounds(raw, least, greatest);
                    if gpu.has(Features::DYNAMIC_STATE) {
                        dynamic.cmd_set_depth_bounds_test_enable(raw, bounds.is_some());
                    }
                }
                Self::StencilTest(faces) => {
                    dynamic.cmd_set_stencil_test_enable(raw, faces.is_some());
                    for (side, face) in FACES.into_iter().zip(faces.unwrap_or_default()) {
                        let [fail, pass, depth_fail] = [face.fail, face.pass, face.depth_fail].map(|op| op.to_vk());
                        dynamic.cmd_set_stencil_op(raw, side, fail, pass, depth_fail, face.compare.to_vk());
                    }
                }
                Self::Blend(ref blend) => set_blend(gpu, raw, blend),
                Self::VertexLayout(ref layout) => set_vertex_layout(gpu, raw, layout),
            }
        }
    }
}

/// # Safety
/// As for [`Dynamic::replay`].
unsafe fn set_rules(gpu: &Gpu, raw: vk::CommandBuffer, rules: RasterRules) {
    let dynamic = &gpu.extensions.dynamic_state_3;
    // SAFETY: the caller's promise, and each rule is set only with its own feature.
    unsafe {
        gpu.extensions.dynamic_state_2.cmd_set_depth_bias_enable(raw, rules.depth_bias);
        dynamic.cmd_set_polygon_mode(raw, rules.polygon_mode.to_vk());
        dynamic.cmd_set_depth_clamp_enable(raw, rules.depth_clamp);
        if gpu.capabilities.features.intersects(Features::LINE_MODES) {
            dynamic.cmd_set_line_rasterization_mode(raw, rules.line_mode.to_vk());
        }
        if gpu.has(Features::STIPPLED_LINES) {
            dynamic.cmd_set_line_stipple_enable(raw, rules.line_stipple);
        }
        if gpu.has(Features::PROVOKING_LAST) {
            dynamic
                .cmd_set_provoking_vertex_mode(raw, vk::ProvokingVertexModeEXT::from_raw(rules.provoking_last.into()));
        }
    }
}

/// # Safety
/// As for [`Dynamic::replay`].
unsafe fn set_blend(gpu: &Gpu, raw: vk::CommandBuffer, blend: &BlendKey) {
    type PerSlot<T> = ArrayVec<T, MAX_COLOR_ATTACHMENTS>;
    let mut slots: PerSlot<_> = blend.attachments().collect();
    // The state must be set even for a target without colour.
    if slots.is_empty() {
        slots.push(Default::default());
    }
    let equation = |slot: &vk::PipelineColorBlendAttachmentState| vk::ColorBlendEquationEXT {
        src_color_blend_factor: slot.src_color_blend_factor,
        dst_color_blend_factor: slot.dst_color_blend_factor,
        color_blend_op: slot.color_blend_op,
        src_alpha_blend_factor: slot.src_alpha_blend_factor,
        dst_alpha_blend_factor: slot.dst_alpha_blend_factor,
        alpha_blend_op: slot.alpha_blend_op,
    };
    let enables: PerSlot<_> = slots.iter().map(|slot| slot.blend_enable).collect();
    let equations: PerSlot<_> = slots.iter().map(equation).collect();
    let masks: PerSlot<_> = slots.iter().map(|slot| slot.color_write_mask).collect();
    let dynamic = &gpu.extensions.dynamic_state_3;
    // SAFETY: the caller's promise.
    unsafe {
        dynamic.cmd_set_color_blend_enable(raw, 0, &enables);
        dynamic.cmd_set_color_blend_equation(raw, 0, &equations);
        dynamic.cmd_set_color_write_mask(raw, 0, &masks);
    }
}

/// # Safety
/// As for [`Dynamic::replay`].
unsafe fn set_vertex_layout(gpu: &Gpu, raw: vk::CommandBuffer, layout: &VertexLayout) {
    let bindings =
        layout.vk_bindings().map(|(vk::VertexInputBindingDescription { binding, stride, input_rate }, divisor)| {
            vk::VertexInputBindingDescription2EXT { binding, stride, input_rate, divisor, ..Default::default() }
        });
    let attributes =
        layout.vk_attributes().map(|vk::VertexInputAttributeDescription { location, binding, format, offset }| {
            vk::VertexInputAttributeDescription2EXT { location, binding, format, offset, ..Default::default() }
        });
    let bindings: ArrayVec<_, MAX_VERTEX_INPUTS> = bindings.collect();
    let attributes: ArrayVec<_, MAX_VERTEX_INPUTS> = attributes.collect();
    // SAFETY: the caller's promise, and a layout is within the device's limits.
    unsafe { gpu.extensions.dynamic_vertex_layout.cmd_set_vertex_input(raw, &bindings, &attributes) }
}
