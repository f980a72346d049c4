//! Canonical draw state: settings that cannot affect a draw, or that the device lacks, take one fixed value.

use std::sync::Arc;

use ash::vk;
use serde::{Deserialize, Serialize};
use shaders::Primitive;

use super::render_pass::TargetFormats;
use super::vertex_layout::VertexLayout;
use crate::capabilities::{Capabilities, Features, FormatUses};
use crate::format::Aspects;
use crate::state::{
    Blend, BlendEquation, BlendFactor, Compare, Cull, DepthStencil, FrontFace, LogicOp, MAX_COLOR_ATTACHMENTS,
    PolygonMode, Raster, StencilFace, Topology, equation_bytes,
};

/// Everything that tells one of a program's pipelines from another. A part that is `None` is dynamic state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PipelineKey {
    pub formats: TargetFormats,
    /// The same for all of a program's pipelines.
    pub written_colors: u8,
    pub raster: RasterKey,
    pub rules: Option<RasterRules>,
    pub logic_op: Option<LogicOp>,
    pub facing: Option<Facing>,
    pub tests: Option<Tests>,
    pub blend: Option<BlendKey>,
    pub vertex_layout: Option<Arc<VertexLayout>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum LineMode {
    #[default]
    Native,
    Bresenham,
    Smooth,
}

impl LineMode {
    pub fn to_vk(self) -> vk::LineRasterizationModeEXT {
        match self {
            Self::Native => vk::LineRasterizationModeEXT::DEFAULT,
            Self::Bresenham => vk::LineRasterizationModeEXT::BRESENHAM,
            Self::Smooth => vk::LineRasterizationModeEXT::RECTANGULAR_SMOOTH,
        }
    }
}

/// The rules by which primitives become fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RasterRules {
    pub polygon_mode: PolygonMode,
    pub depth_bias: bool,
    pub depth_clamp: bool,
    pub line_mode: LineMode,
    pub line_stipple: bool,
    pub provoking_last: bool,
}

/// The part of rasterization that is never dynamic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RasterKey {
    /// With dynamic state, any topology of the same class may be drawn.
    pub topology: Topology,
    pub restart: bool,
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
    pub centres_samples: bool,
    pub sample_mask: u32,
}

impl RasterKey {
    pub fn new(
        features: Features,
        raster: &Raster,
        topology: Topology,
        restart: bool,
        emits: Option<Primitive>,
        samples: u8,
    ) -> (Self, RasterRules) {
        let has = |feature| features.contains(feature);
        let (class, drawn) = match topology {
            Topology::Points => (Topology::Points, Primitive::Point),
            Topology::Lines | Topology::LineStrip => (Topology::Lines, Primitive::Line),
            Topology::Triangles | Topology::TriangleStrip | Topology::TriangleFan => {
                (Topology::Triangles, Primitive::Triangle)
            }
            Topology::LinesAdjacency | Topology::LineStripAdjacency => (Topology::LinesAdjacency, Primitive::Line),
            Topology::TrianglesAdjacency | Topology::TriangleStripAdjacency => {
                (Topology::TrianglesAdjacency, Primitive::Triangle)
            }
        };
        let rasterized = emits.unwrap_or(drawn);
        let restart = restart && (topology != class || has(Features::LIST_RESTART));
        let triangles = rasterized == Primitive::Triangle;
        let polygon_mode =
            if triangles && has(Features::POLYGON_MODE) { raster.polygon_mode } else { PolygonMode::Fill };
        let lines = rasterized == Primitive::Line || polygon_mode == PolygonMode::Line;
        let line_stipple = lines && raster.line_stipple.is_some() && has(Features::STIPPLED_LINES);
        let is_aliased = samples == 1 || raster.is_aliased;
        let line_mode = match () {
            () if lines && is_aliased && raster.line_smooth && has(Features::SMOOTH_LINES) => LineMode::Smooth,
            () if line_stipple || (lines && is_aliased && has(Features::BRESENHAM_LINES)) => LineMode::Bresenham,
            () => LineMode::Native,
        };
        // Vulkan allows neither alpha operation with the other line modes.
        let alpha_operations = samples > 1 && line_mode == LineMode::Native;
        let rules = RasterRules {
            polygon_mode,
            depth_bias: triangles && raster.depth_bias.is_some(),
            depth_clamp: raster.depth_clamp && has(Features::DEPTH_CLAMP),
            line_mode,
            line_stipple,
            provoking_last: raster.provoking_last && has(Features::PROVOKING_LAST),
        };
        let key = Self {
            topology: if has(Features::DYNAMIC_STATE) && !restart { class } else { topology },
            restart,
            alpha_to_coverage: alpha_operations && raster.alpha_to_coverage,
            alpha_to_one: alpha_operations && raster.alpha_to_one && has(Features::ALPHA_TO_ONE),
            centres_samples: samples > 1 && raster.is_aliased && has(Features::SAMPLE_LOCATIONS),
            sample_mask: raster.sample_mask | u32::MAX.checked_shl(samples.into()).unwrap_or(0),
        };
        (key, rules)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Facing {
    pub cull: Cull,
    pub front_face: FrontFace,
}

/// The depth and stencil tests, less the stencil values, which are always dynamic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Tests {
    pub depth: DepthTest,
    /// Whether the depth bounds test is on. The bounds are always dynamic.
    #[serde(default)]
    pub is_bounded: bool,
    pub stencil: Option<[StencilFace; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct DepthTest {
    pub compare: Option<Compare>,
    pub write: bool,
}

impl Tests {
    pub fn new(state: &DepthStencil, formats: &TargetFormats, can_bound: bool) -> Self {
        let compare = state.depth_test.filter(|_| formats.has(Aspects::DEPTH));
        let without_values = |face| StencilFace { reference: 0, compare_mask: 0, write_mask: 0, ..face };
        Self {
            depth: DepthTest { compare, write: compare.is_some() && state.depth_write },
            is_bounded: state.depth_bounds.is_some() && can_bound && formats.has(Aspects::DEPTH),
            stencil: state.stencil.filter(|_| formats.has(Aspects::STENCIL)).map(|faces| faces.map(without_values)),
        }
    }
}

/// Blending and write masks.
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub(crate) struct BlendKey {
    slots: u8,
    enabled: u8,
    equations: [[BlendEquation; 2]; MAX_COLOR_ATTACHMENTS],
    write_masks: [u8; MAX_COLOR_ATTACHMENTS],
}

impl PartialEq for BlendKey {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl std::hash::Hash for BlendKey {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.parts().hash(hasher);
    }
}

impl BlendKey {
    #[inline]
    fn parts(&self) -> (u8, u8, [u8; MAX_COLOR_ATTACHMENTS], &[u8]) {
        (self.slots, self.enabled, self.write_masks, equation_bytes(&self.equations))
    }

    /// Attachments outside `written` are masked off, since Vulkan would give them undefined values.
    pub fn new(capabilities: &Capabilities, blend: &Blend, formats: &TargetFormats, written: u8) -> Self {
        let slots = formats.color_slots();
        let (mut present, mut blendable) = (0u8, 0u8);
        let mut key = Self { slots: slots as u8, ..Self::default() };
        for (slot, format) in formats.colors[..slots].iter().enumerate() {
            let Some(format) = *format else { continue };
            present |= 1 << slot;
            blendable |= u8::from(capabilities.format(format).uses.contains(FormatUses::BLEND)) << slot;
            key.write_masks[slot] = blend.write_masks[slot] & full_mask_if(written, slot);
        }
        let overridden = blend.logic_op.is_some() && capabilities.has(Features::LOGIC_OP);
        key.enabled = if overridden { 0 } else { blend.enabled & blendable };
        // SwiftShader writes nothing where the factors would keep the destination, even if they are not in use.
        for slot in (0..slots).filter(|slot| key.enabled >> slot & 1 == 1) {
            let [color, alpha] = blend.equations[slot];
            let may_be_dual = slot == 0 && capabilities.has(Features::DUAL_SOURCE_BLEND);
            if may_be_dual || !(color.is_dual_source() || alpha.is_dual_source()) {
                let factor = |factor| if blend.opaque >> slot & 1 == 1 { when_opaque(factor) } else { factor };
                key.equations[slot] =
                    [BlendEquation { src: factor(color.src), dst: factor(color.dst), ..color }, alpha];
            }
        }
        if slots > 1 && !capabilities.has(Features::INDEPENDENT_BLEND) {
            let first = if present & written == 0 { present } else { present & written }.trailing_zeros() as usize;
            let is_enabled = blendable == present && key.enabled >> first & 1 == 1;
            let (mask, equations) = (key.write_masks[first], key.equations[first]);
            key.write_masks[..slots].fill(mask);
            key.equations[..slots].fill(if is_enabled { equations } else { Default::default() });
            key.enabled = if is_enabled { u8::MAX } else { 0 };
        }
        key
    }

    pub fn attachments(&self) -> impl Iterator<Item = vk::PipelineColorBlendAttachmentState> {
        (0..self.slots).map(move |slot| {
            let [color, alpha] = self.equations[usize::from(slot)];
            vk::PipelineColorBlendAttachmentState {
                blend_enable: (self.enabled >> slot & 1).into(),
                src_color_blend_factor: color.src.to_vk(),
                dst_color_blend_factor: color.dst.to_vk(),
                color_blend_op: color.op.to_vk(),
                src_alpha_blend_factor: alpha.src.to_vk(),
                dst_alpha_blend_factor: alpha.dst.to_vk(),
                alpha_blend_op: alpha.op.to_vk(),
                color_write_mask: vk::ColorComponentFlags::from_raw(self.write_masks[usize::from(slot)].into()),
            }
        })
    }
}

/// The mask of all four channels if `slot` is among those `written`.
pub(super) fn full_mask_if(written: u8, slot: usize) -> u8 {
    (written >> slot & 1) * 0xf
}

/// What a colour factor comes to where the destination's alpha is 1.
fn when_opaque(factor: BlendFactor) -> BlendFactor {
    match factor {
        BlendFactor::DstAlpha => BlendFactor::One,
        BlendFactor::OneMinusDstAlpha | BlendFactor::SrcAlphaSaturate => BlendFactor::Zero,
        _ => factor,
    }
}
