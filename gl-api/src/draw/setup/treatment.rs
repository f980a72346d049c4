//! Chooses how a kind of primitive is rasterized, given the state and what the device can do.

use arrayvec::ArrayVec;
use glam::Vec4;
use translator::limits::CLIP_PLANES;
use translator::{Capture, PixelSource};
use vk_backend::{Cull, Features, PolygonMode};

use super::logic_op;
use crate::draw::vertices::{Class, turns_clockwise};
use crate::state::{Faces, ShadeModel, State, Switch, Winding};

/// One way of rasterizing. Polygons whose faces have different modes take two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Treatment {
    /// What the application draws.
    pub source: Class,
    /// What appears.
    pub shape: Class,
    pub technique: Technique,
    /// Which polygons this treatment leaves out. The CPU does that, unless the technique is the device's.
    pub cull: Cull,
    /// The CPU has clipped the pieces, whose ends now lie between vertices.
    pub is_clipped: bool,
    pub pixels: PixelSource,
    pub capture: Capture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    /// The device draws the primitives as they are, in its own polygon mode if need be.
    Device,
    /// The CPU lists the points, lines or triangles that appear, and the device draws those.
    Listed,
    /// The vertex stage fetches a primitive's vertices itself, and makes a point or a line of them.
    Assembled,
    /// Likewise, but it makes a quad.
    AssembledQuads,
    /// Likewise, but it makes triangles that cover every pixel which a smooth polygon touches.
    Smoothed,
}

const DEVICE_OUTLINES: Features = Features::POLYGON_MODE.union(Features::CLIP_DISTANCE).union(Features::DEPTH_CLAMP);

pub type Treatments = ArrayVec<Treatment, 2>;

impl Treatment {
    pub const fn pixels(pixels: PixelSource) -> Self {
        Self { pixels, ..Self::device(Class::Polygons, Cull::None) }
    }

    pub const fn capturing(class: Class, capture: Capture) -> Self {
        Self { capture, ..Self::device(class, Cull::None) }
    }

    pub(super) const fn device(class: Class, cull: Cull) -> Self {
        let (technique, pixels) = (Technique::Device, PixelSource::Off);
        Self { source: class, shape: class, technique, cull, is_clipped: false, pixels, capture: Capture::Off }
    }

    /// The treatment for the same outline where a plane cuts it.
    pub fn clipped(self) -> Self {
        let technique = if self.is_assembled() { self.technique } else { Technique::Assembled };
        Self { technique, is_clipped: true, ..self }
    }

    /// The same treatment with its filled polygons antialiased.
    pub fn smoothed(self) -> Self {
        if self.shape == Class::Polygons { Self { technique: Technique::Smoothed, ..self } } else { self }
    }

    /// Whether the device's own polygon mode makes the outlines.
    pub fn is_device_outline(self) -> bool {
        self.technique == Technique::Device && self.shape != self.source
    }

    /// Devices leave out the edge where the near or the far plane cuts an outline, and draw it for a clip distance. So
    /// those two planes are turned off and become clip distances, if the user's planes leave room.
    pub fn clips_depth_by_distance(self, state: &State, features: Features) -> bool {
        self.is_device_outline()
            && features.contains(DEVICE_OUTLINES)
            && !state.is_on(Switch::DepthClamp)
            && state.enables().mask(Switch::ClipPlane).count_ones() as usize + 2 <= CLIP_PLANES
    }

    pub fn is_assembled(self) -> bool {
        matches!(self.technique, Technique::Assembled | Technique::AssembledQuads)
    }

    /// Whether polygon offset applies.
    pub fn is_offset(self, state: &State) -> bool {
        self.source == Class::Polygons && self.pixels == PixelSource::Off && state.is_on(offset_switch(self.shape))
    }

    /// The treatment that draws `class`, or those of the front and of the back. `bare_triangles` promises that every edge of
    /// every triangle is to be drawn.
    #[inline]
    pub fn choose(state: &State, features: Features, class: Class, bare_triangles: bool) -> Treatments {
        let mut treatments = Treatments::new();
        let cull = culled(state);
        let takes_turns = logic_op::may_read_destination(state, features);
        let unchanged = if takes_turns { Technique::Listed } else { Technique::Device };
        if class != Class::Polygons {
            let technique = emulation(state, features, class, !takes_turns).unwrap_or(unchanged);
            treatments.push(Self { technique, ..Self::device(class, Cull::None) });
        } else if state.polygon().modes == [PolygonMode::Fill; 2] {
            treatments.push(Self { technique: unchanged, ..Self::device(class, cull) });
        } else {
            let [front, back] = state.polygon().modes;
            let treatment = |mode, whole| Self::in_mode(state, features, mode, cull, whole);
            let alone = |mode| treatment(mode, !takes_turns && (bare_triangles || mode == PolygonMode::Fill));
            match cull {
                Cull::Front => treatments.push(alone(back)),
                // Only the CPU can keep the two faces in order.
                Cull::None if front != back => treatments.extend([treatment(front, false), treatment(back, false)]),
                _ => treatments.push(alone(front)),
            }
        }
        treatments
    }

    /// The treatment for a program that sees primitives. All is left to the device, which has one mode for both faces.
    #[cold]
    pub fn undivided(state: &State, features: Features, drawn: Class) -> Self {
        let class = state.programs().geometry().map_or(drawn, |layout| layout.output.into());
        if class != Class::Polygons {
            return Self::device(class, Cull::None);
        }
        let cull = culled(state);
        let shape = match state.polygon().modes[usize::from(cull == Cull::Front)] {
            PolygonMode::Line if features.contains(Features::POLYGON_MODE) => Class::Lines,
            PolygonMode::Point if features.contains(Features::POLYGON_MODE) => Class::Points,
            _ => Class::Polygons,
        };
        Self { shape, ..Self::device(class, cull) }
    }

    /// `whole` says that the device may have the primitives as they are.
    fn in_mode(state: &State, features: Features, mode: PolygonMode, cull: Cull, whole: bool) -> Self {
        let filled = Self::device(Class::Polygons, cull);
        let shape = match mode {
            PolygonMode::Fill if whole => return filled,
            PolygonMode::Fill => return Self { technique: Technique::Listed, ..filled },
            PolygonMode::Line => Class::Lines,
            PolygonMode::Point => Class::Points,
        };
        let whole = whole && shape == Class::Lines && features.contains(DEVICE_OUTLINES);
        let needs_polygon = state.is_on(offset_switch(shape))
            || state.lighting().shade_model == ShadeModel::Flat
            || state.lighting().two_side
            || state.programs().any_in_use(state.enables());
        let technique = match emulation(state, features, shape, whole) {
            Some(technique) => technique,
            None if whole => Technique::Device,
            None if needs_polygon => Technique::Assembled,
            None => Technique::Listed,
        };
        Self { shape, technique, ..filled }
    }
}

fn offset_switch(shape: Class) -> Switch {
    match shape {
        Class::Points => Switch::PolygonOffsetPoint,
        Class::Lines => Switch::PolygonOffsetLine,
        Class::Polygons => Switch::PolygonOffsetFill,
    }
}

#[inline]
pub fn culled(state: &State) -> Cull {
    match state.polygon().cull {
        _ if !state.is_on(Switch::CullFace) => Cull::None,
        Faces::Front => Cull::Front,
        Faces::Back => Cull::Back,
        Faces::Both => Cull::Both,
    }
}

/// Whether a polygon with these corners in clip space shows its back. Some may lie behind the eye.
pub fn faces_back(state: &State, corners: impl Iterator<Item = Vec4>) -> bool {
    turns_clockwise(corners) != (state.polygon().front == Winding::Clockwise)
}

/// What stands in for the device, if it cannot draw these points or lines. `whole` is as for [`Treatment::in_mode`].
fn emulation(state: &State, features: Features, shape: Class, whole: bool) -> Option<Technique> {
    let lacks = |feature| !features.contains(feature);
    if shape == Class::Points {
        return lacks(Features::LARGE_POINTS).then_some(Technique::AssembledQuads);
    }
    let stippled = state.is_on(Switch::LineStipple);
    // The dashes of a smooth line have smooth ends, which only coverage of our own can give them. Nor can the
    // device put coverage into a colour index.
    if (state.line().width >= 1.5 && lacks(Features::WIDE_LINES))
        || (state.is_on(Switch::LineSmooth) && (stippled || *state.is_indexed() || lacks(Features::SMOOTH_LINES)))
    {
        return Some(Technique::AssembledQuads);
    }
    let device_stipples = whole && !lacks(Features::STIPPLED_LINES);
    // A stipple shows which end of a line gets a pixel, and only Bresenham lines follow OpenGL there.
    let technique = if lacks(Features::BRESENHAM_LINES) { Technique::AssembledQuads } else { Technique::Assembled };
    (stippled && !device_stipples).then_some(technique)
}
