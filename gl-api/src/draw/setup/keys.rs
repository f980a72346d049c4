//! Reduces state to the parts of a variant's key. State that a draw does not use is left out.

use glam::{Mat4, Vec3};
use translator::{
    AlphaTest, ClipDepth, ColorMaterial, FixedVertexKey, FogMode, FogSource, LightingKey, MaterialSlots, Normals,
    PieceKey, PieceShape, PixelSource, PointKey, RasterKey, Slot, TexGen,
};
use vk_backend::{Compare, Features};

use super::{Technique, Treatment};
use crate::draw::vertices::Class;
use crate::objects::DrawTarget;
use crate::state::{
    ClipOrigin, ColorControl, DepthMode, Dirty, FogCoordinate, Light, PLAIN_SLOTS, ShadeModel, SpriteOrigin, State,
    Switch, Winding,
};

pub const FIXED_VERTEX_SOURCES: Dirty = Dirty::LIGHTING
    .union(Dirty::TRANSFORM)
    .union(Dirty::TEX_GEN)
    .union(Dirty::TEXTURE_MATRIX)
    .union(Dirty::FOG)
    .union(Dirty::POINT)
    .union(Dirty::PROGRAM);

/// [`FixedVertexKey::texture_matrices`].
pub fn texture_matrices(state: &State) -> u8 {
    mask(state.matrices().texture.iter().map(|stack| stack.top != Mat4::IDENTITY))
}

pub fn fixed_vertex(state: &State, texture_matrices: u8) -> FixedVertexKey {
    let mut key = FixedVertexKey {
        lighting: lighting(state),
        normals: match () {
            _ if state.is_on(Switch::Normalize) => Normals::Normalize,
            _ if state.is_on(Switch::RescaleNormal) => Normals::Rescale,
            _ => Normals::Unchanged,
        },
        texture_matrices,
        fog_source: match state.fog().coordinate_source {
            FogCoordinate::Attribute => FogSource::Coordinate,
            FogCoordinate::Depth => state.fog().distance_mode,
        },
        point_attenuation: state.point().attenuation != Vec3::X,
        ..FixedVertexKey::default()
    };
    let mut needs_normal = key.lighting.enabled;
    for (coordinate, switch) in Switch::TEX_GEN.into_iter().enumerate() {
        for unit in Slot::each(state.enables().mask(switch).into()).map(Slot::index) {
            let mode = state.tex_gen()[unit].modes[coordinate];
            key.tex_gen[unit][coordinate] = mode;
            needs_normal |= matches!(mode, TexGen::SphereMap | TexGen::ReflectionMap | TexGen::NormalMap);
        }
    }
    if !needs_normal {
        key.normals = Normals::Unchanged;
    }
    key
}

fn mask(bits: impl Iterator<Item = bool>) -> u8 {
    bits.enumerate().fold(0, |mask, (index, bit)| mask | u8::from(bit) << index)
}

fn lighting(state: &State) -> LightingKey {
    if !state.is_on(Switch::Lighting) {
        return LightingKey::default();
    }
    let (lighting, lights) = (state.lighting(), state.enables().mask(Switch::Light) as u8);
    let those = |test: fn(&Light) -> bool| {
        Slot::each(lights.into()).map(Slot::index).map(|index| u8::from(test(&lighting.lights[index])) << index).sum()
    };
    let mut color_material = [ColorMaterial::Off; 2];
    if state.is_on(Switch::ColorMaterial) {
        color_material[lighting.color_material_faces.indices()].fill(lighting.color_material);
    }
    LightingKey {
        enabled: true,
        lights,
        positional: those(|light| light.position.w != 0.0),
        spot: those(|light| light.spot_cutoff != 180.0),
        attenuated: those(|light| light.position.w != 0.0 && light.attenuation != Vec3::X),
        color_material,
        material_inputs: MaterialSlots::new(*state.material_inputs()),
        local_viewer: lighting.local_viewer,
        separate_specular: lighting.color_control == ColorControl::Separate,
        matte: !state.history().specular_material,
    }
}

/// The colours and the texture coordinates that have only ever been plain.
pub fn plain_inputs(state: &State) -> u32 {
    PLAIN_SLOTS & !state.history().unusual_slots
}

pub fn fog_mode(state: &State) -> FogMode {
    if state.is_on(Switch::Fog) { state.fog().mode } else { FogMode::Off }
}

/// Lighting adds the secondary colour whatever `GL_COLOR_SUM` says, unless a vertex program is active (OpenGL 2.1,
/// section 3.9).
pub fn color_sum(state: &State, treatment: Treatment, has_vertex_program: bool) -> bool {
    if has_vertex_program || !state.is_on(Switch::Lighting) {
        return state.is_on(Switch::ColorSum);
    }
    // Lighting to a single colour leaves the secondary one black, but the raster position may have been set otherwise.
    treatment.pixels != PixelSource::Off || state.lighting().color_control == ColorControl::Separate
}

pub const RASTER_SOURCES: Dirty = Dirty::LIGHTING
    .union(Dirty::TRANSFORM)
    .union(Dirty::ALPHA_TEST)
    .union(Dirty::POINT)
    .union(Dirty::LINE)
    .union(Dirty::POLYGON)
    .union(Dirty::MULTISAMPLE)
    .union(Dirty::FRAMEBUFFER)
    .union(Dirty::PROGRAM);

/// The part of the raster key that shapes the vertex stage's results.
pub fn vertex_outputs(state: &State, fixed_vertex: bool, float_target: bool) -> RasterKey {
    RasterKey {
        clip_planes: state.enables().mask(Switch::ClipPlane) as u8,
        depth: if state.transform().depth == DepthMode::ZeroToOne { ClipDepth::Converted } else { ClipDepth::Signed },
        two_sided: if fixed_vertex {
            state.is_on(Switch::Lighting) && state.lighting().two_side
        } else {
            state.is_on(Switch::ProgramTwoSide)
        },
        unclamped_vertex_color: *state.is_indexed() || !state.lighting().clamp_vertex_color.applies(float_target),
        is_indexed: *state.is_indexed(),
        ..RasterKey::default()
    }
}

pub fn raster(
    state: &State,
    treatment: Treatment,
    target: &DrawTarget,
    fixed_vertex: bool,
    features: Features,
) -> RasterKey {
    let float_target = target.float_color;
    let keeps_sign = target.signed_color && state.alpha().keeps_negative_colors;
    let alpha_to_one = emulates_alpha_to_one(state, target, features);
    let to_coverage = applies_to_samples(state, target, Switch::SampleAlphaToCoverage);
    let common = RasterKey {
        alpha_to_one,
        coverage_samples: if alpha_to_one && to_coverage { target.samples as u8 } else { 0 },
        unclamped_fragment_color: !state.alpha().clamp_fragment_color.applies(float_target || keeps_sign),
        float_target: float_target || target.signed_color,
        alpha_test: alpha_test(state),
        extra_draw_buffers: target.last_color,
        broadcast: target.broadcast,
        is_indexed: *state.is_indexed(),
        integer_draw_buffers: target.integer_colors,
        // The device takes coverage from the first colour, attached or not.
        absent_draw_buffers: target.absent_colors & !u8::from(to_coverage && !alpha_to_one),
        ..RasterKey::default()
    };
    if treatment.pixels != PixelSource::Off {
        return RasterKey { unclamped_vertex_color: true, ..common };
    }
    let vertex = vertex_outputs(state, fixed_vertex, float_target);
    let clip_planes = if treatment.is_clipped { 0 } else { vertex.clip_planes };
    let clamp_depth = state.is_on(Switch::DepthClamp) && !features.contains(Features::DEPTH_CLAMP);
    let clip_depth_by_distance = treatment.clips_depth_by_distance(state, features);
    // All that is emulated works in the usual clip space.
    let keeps_depth =
        matches!(treatment.technique, Technique::Device | Technique::Listed) && !clamp_depth && !clip_depth_by_distance;
    RasterKey {
        clamp_depth,
        offset_depth: clamp_depth && !treatment.is_assembled() && treatment.is_offset(state),
        clip_planes,
        clip_depth_by_distance,
        depth: if keeps_depth && vertex.depth == ClipDepth::Converted { ClipDepth::Unsigned } else { vertex.depth },
        flips_y: state.transform().origin == ClipOrigin::UpperLeft,
        is_layered: target.is_layered,
        instance_is_input: !fixed_vertex && treatment.technique != Technique::Device,
        clip_by_discard: clip_planes != 0 && !features.contains(Features::CLIP_DISTANCE),
        unclamped_vertex_color: vertex.unclamped_vertex_color,
        two_sided: vertex.two_sided && treatment.source == Class::Polygons,
        flat_shading: state.lighting().shade_model == ShadeModel::Flat,
        polygon_stipple: treatment.shape == Class::Polygons && state.is_on(Switch::PolygonStipple),
        points: if treatment.shape == Class::Points {
            points(state, target, fixed_vertex)
        } else {
            PointKey::default()
        },
        ..common
    }
}

fn alpha_test(state: &State) -> AlphaTest {
    match state.alpha().test {
        _ if !state.is_on(Switch::AlphaTest) => AlphaTest::Always,
        Compare::Never => AlphaTest::Never,
        Compare::Less => AlphaTest::Less,
        Compare::Equal => AlphaTest::Equal,
        Compare::LessOrEqual => AlphaTest::LessEqual,
        Compare::Greater => AlphaTest::Greater,
        Compare::NotEqual => AlphaTest::NotEqual,
        Compare::GreaterOrEqual => AlphaTest::GreaterEqual,
        Compare::Always => AlphaTest::Always,
    }
}

pub fn is_multisampling(state: &State, target: &DrawTarget) -> bool {
    target.samples > 1 && state.is_on(Switch::Multisample)
}

pub fn emulates_alpha_to_one(state: &State, target: &DrawTarget, features: Features) -> bool {
    applies_to_samples(state, target, Switch::SampleAlphaToOne) && !features.contains(Features::ALPHA_TO_ONE)
}

/// Whether one of the switches that tie alpha to coverage is in force.
pub fn applies_to_samples(state: &State, target: &DrawTarget, switch: Switch) -> bool {
    state.is_on(switch) && is_multisampling(state, target) && !target.starts_with_integers()
}

fn points(state: &State, target: &DrawTarget, fixed_vertex: bool) -> PointKey {
    let sprites = state.is_on(Switch::PointSprite);
    PointKey {
        enabled: true,
        program_size: !fixed_vertex && state.is_on(Switch::ProgramPointSize),
        coord_replace: if sprites { state.point().coord_replace } else { 0 },
        lower_left_origin: state.point().origin == SpriteOrigin::LowerLeft,
        smooth: state.is_on(Switch::PointSmooth) && !sprites && !is_multisampling(state, target),
        fade: is_multisampling(state, target),
        aliased: !state.is_on(Switch::PointSmooth) && !sprites && !is_multisampling(state, target),
    }
}

pub fn piece(state: &State, treatment: Treatment, target: &DrawTarget) -> PieceKey {
    let lines = treatment.shape == Class::Lines;
    let shape = match (treatment.technique, lines) {
        (Technique::Device | Technique::Listed, _) => return PieceKey::default(),
        (Technique::Smoothed, _) => return PieceKey { shape: PieceShape::Triangle, ..PieceKey::default() },
        (Technique::Assembled, false) => PieceShape::Point,
        (Technique::Assembled, true) => PieceShape::Line,
        (Technique::AssembledQuads, false) => PieceShape::PointQuad,
        (Technique::AssembledQuads, true) => PieceShape::LineQuad,
    };
    let polygon = treatment.source == Class::Polygons;
    PieceKey {
        shape,
        polygon,
        clockwise_front: polygon && state.polygon().front == Winding::Clockwise,
        clipped: treatment.is_clipped,
        within_depth: treatment.is_clipped && !state.is_on(Switch::DepthClamp),
        offset: treatment.is_offset(state),
        line_stipple: lines && state.is_on(Switch::LineStipple),
        line_smooth: shape == PieceShape::LineQuad
            && state.is_on(Switch::LineSmooth)
            && !is_multisampling(state, target),
    }
}
