//! Reduces state to the backend's fixed-function settings.

use translator::PixelSource;
use vk_backend::{
    Attachment, Blend, BlendEquation, Capabilities, Cull, DepthBias, DepthStencil, Encoding, Features, FrontFace,
    PolygonMode, Quirks, Raster, Rect, StencilFace, Viewport,
};

use super::keys::{applies_to_samples, emulates_alpha_to_one, is_multisampling};
use super::{Technique, Treatment, logic_op};
use crate::draw::vertices::Class;
use crate::error::{Result, ensure};
use crate::objects::DrawTarget;
use crate::state::{self, ClipOrigin, Dirty, Provoking, State, Switch, Winding};

pub const RASTER_SOURCES: Dirty = Dirty::POLYGON
    .union(Dirty::LINE)
    .union(Dirty::TRANSFORM)
    .union(Dirty::LIGHTING)
    .union(Dirty::MULTISAMPLE)
    .union(Dirty::PROGRAM)
    .union(Dirty::FRAMEBUFFER);

pub fn raster(state: &State, treatment: Treatment, target: &DrawTarget, device: &Capabilities) -> Raster {
    let features = device.features;
    let mut raster = Raster {
        depth_clamp: state.is_on(Switch::DepthClamp) || treatment.clips_depth_by_distance(state, features),
        provoking_last: state.lighting().provoking == Provoking::Last && features.contains(Features::PROVOKING_LAST),
        ..Raster::default()
    };
    let multisampling = is_multisampling(state, target);
    raster.is_aliased = target.samples > 1 && !multisampling;
    if multisampling {
        raster.alpha_to_coverage = applies_to_samples(state, target, Switch::SampleAlphaToCoverage)
            && !emulates_alpha_to_one(state, target, features);
        raster.alpha_to_one = applies_to_samples(state, target, Switch::SampleAlphaToOne);
        if state.is_on(Switch::SampleCoverage) {
            let covered = (state.multisample().coverage * target.samples as f32).round() as u32;
            raster.sample_mask =
                u32::MAX.unbounded_shl(covered) ^ if state.multisample().invert { 0 } else { u32::MAX };
        }
        if state.is_on(Switch::SampleMask) {
            raster.sample_mask &= state.multisample().sample_mask;
        }
    }
    // Rows count upwards here and downwards in Vulkan, which reverses the winding.
    raster.front_face = FrontFace::Clockwise;
    if (treatment.shape == Class::Polygons || treatment.is_device_outline()) && treatment.pixels == PixelSource::Off {
        let polygon = state.polygon();
        raster.cull = if treatment.technique == Technique::Device { treatment.cull } else { Cull::None };
        if (polygon.front == Winding::Clockwise) != (state.transform().origin == ClipOrigin::UpperLeft) {
            raster.front_face = FrontFace::CounterClockwise;
        }
        raster.polygon_mode = match treatment.shape {
            Class::Points => PolygonMode::Point,
            Class::Lines => PolygonMode::Line,
            Class::Polygons => PolygonMode::Fill,
        };
        raster.depth_bias = (treatment.is_offset(state) && target.depth_bits > 0).then(|| DepthBias {
            constant: polygon.offset_units * offset_unit(treatment, target, device),
            slope: polygon.offset_factor,
            clamp: polygon.offset_clamp,
        });
    }
    if treatment.shape == Class::Lines && treatment.technique != Technique::AssembledQuads {
        let line = state.line();
        raster.line_smooth = state.is_on(Switch::LineSmooth) && !multisampling;
        raster.line_width = if raster.line_smooth || multisampling { line.width } else { line.width.round().max(1.0) };
        let stipples = state.is_on(Switch::LineStipple) && treatment.technique == Technique::Device;
        raster.line_stipple = stipples.then_some(line.stipple);
    }
    raster
}

/// A unit of polygon offset, in the device's units of depth bias.
///
/// Rounding can swallow one step of a fixed-point buffer, so OpenGL's drivers take two, and programs' decals count on
/// that. For a buffer that the program knows to hold floats, ARB_depth_buffer_float says one.
fn offset_unit(treatment: Treatment, target: &DrawTarget, device: &Capabilities) -> f32 {
    let holds_floats = |depth: &Attachment| depth.image.desc().format.info().encoding == Encoding::Float;
    let quirk = if treatment.is_device_outline() { Quirks::DOUBLED_OUTLINE_BIAS } else { Quirks::DOUBLED_DEPTH_BIAS };
    let device_doubles = device.has_quirk(quirk) && !target.target.depth_stencil.as_ref().is_some_and(holds_floats);
    if device_doubles || target.depth_bits > 24 { 1.0 } else { 2.0 }
}

pub const DEPTH_STENCIL_SOURCES: Dirty = Dirty::DEPTH_STENCIL.union(Dirty::FRAMEBUFFER);

pub fn depth_stencil(state: &State, target: &DrawTarget) -> DepthStencil {
    let depth_test = (state.is_on(Switch::DepthTest) && target.depth_bits > 0).then_some(state.depth().test);
    let face = |face: &state::StencilFace| StencilFace {
        compare: face.test,
        fail: face.fail,
        depth_fail: face.depth_fail,
        pass: face.pass,
        reference: face.reference.clamp(0, 255) as u8,
        compare_mask: face.value_mask as u8,
        write_mask: face.write_mask as u8,
    };
    let [front, back, extension_back] = &state.stencil().faces;
    DepthStencil {
        depth_test,
        depth_bounds: (state.is_on(Switch::DepthBounds) && target.depth_bits > 0).then_some(state.depth().bounds),
        depth_write: depth_test.is_some() && state.depth().write,
        stencil: (state.is_on(Switch::StencilTest) && target.stencil_bits > 0)
            .then(|| [face(front), face(if state.is_on(Switch::StencilTwoSide) { extension_back } else { back })]),
    }
}

pub const BLEND_SOURCES: Dirty = Dirty::BLEND.union(Dirty::FRAMEBUFFER);

/// Fails where GL forbids drawing.
pub fn blend(state: &State, target: &DrawTarget, features: Features) -> Result<Blend> {
    let blend = state.blend();
    let mut output = Blend { write_masks: target.write_masks(state.write_masks()), ..Blend::default() };
    if state.partial_index_mask().is_some() {
        return Ok(output);
    }
    if let Some(equation) = logic_op::blending(state, target, features) {
        return Ok(Blend { enabled: u8::MAX, equations: [[equation; 2]; _], ..output });
    }
    // Indices are never blended.
    if state.logic_op().is_some() || *state.is_indexed() {
        return Ok(Blend { logic_op: state.logic_op(), ..output });
    }
    let attached =
        target.target.colors[..=target.last_color.into()].iter().enumerate().filter(|(_, color)| color.is_some());
    for (slot, _) in attached.clone().take_while(|_| state.is_on(Switch::Blend)) {
        let buffer = if target.broadcast { 0 } else { slot };
        let equations = blend.equations[buffer];
        if state.enables().mask(Switch::Blend) >> buffer & 1 == 0 || equations == [BlendEquation::default(); 2] {
            continue;
        }
        let is_single = || !equations.iter().any(|equation| equation.is_dual_source());
        let is_alone = || features.contains(Features::DUAL_SOURCE_BLEND) && attached.clone().all(|(slot, _)| slot == 0);
        ensure!(is_single() || is_alone(), InvalidOperation, "blending with two sources needs a single draw buffer");
        let factor = |factor| target.blend_factor(slot, factor);
        output.equations[slot] = equations.map(|it| BlendEquation { src: factor(it.src), dst: factor(it.dst), ..it });
        output.enabled |= 1 << slot;
    }
    Ok(if output.enabled == 0 { output } else { Blend { opaque: target.opaque(), constant: blend.constant, ..output } })
}

pub const VIEWPORT_SOURCES: Dirty = Dirty::VIEWPORT.union(Dirty::FRAMEBUFFER);

pub fn viewport(state: &State, treatment: Treatment, target: &DrawTarget) -> (Viewport, Option<Rect>) {
    let viewport = match treatment.pixels {
        PixelSource::Off => Viewport { rect: state.viewport().rect, depth: state.viewport().depth.map(|z| z as f32) },
        _ => Viewport { rect: Rect::of_size(target.size), depth: [0.0, 1.0] },
    };
    (viewport, state.active_scissor())
}
