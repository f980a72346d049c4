//! Current attributes, the raster position, and what acts on vertices besides matrices and lights.

use glam::Vec4;
use translator::limits::{CLIP_PLANES, TEXTURE_COORDS};
use translator::{FogMode, FogSource, Slot};

use super::State;
use crate::boundary::{gl_enum, gl_names};

gl_enum!(#[derive(Default)] pub enum RenderMode, "render mode" {
    #[default]
    Render = RENDER,
    Select = SELECT,
    Feedback = FEEDBACK,
});
gl_enum!(pub enum FogCoordinate, "fog coordinate source" { Depth = FRAGMENT_DEPTH, Attribute = FOG_COORD });
gl_names!(FogMode, "fog mode" { Linear = LINEAR, Exp = EXP, Exp2 = EXP2 } unnamed Off);
gl_names!(FogSource, "fog distance mode" {
    EyePlaneAbsolute = EYE_PLANE_ABSOLUTE_NV,
    EyePlane = EYE_PLANE,
    EyeRadial = EYE_RADIAL_NV,
} unnamed Coordinate);

/// What the program has never used so far, and shaders can leave out. These only ever grow, so that no program
/// switches between variants on their account.
#[derive(Default)]
pub struct History {
    /// The [`PLAIN_SLOTS`] that have had a value which is not [plain](is_plain).
    pub unusual_slots: u32,
    pub specular_material: bool,
}

pub const COLOR_SLOTS: u32 = Slot::COLOR.bit() | Slot::SECONDARY_COLOR.bit();
/// Those whose values are nearly always plain: the colours and the texture coordinates.
pub const PLAIN_SLOTS: u32 = COLOR_SLOTS | 0xff << Slot::tex_coord(0).index();

/// Whether a colour needs no clamping, or a texture coordinate only two components.
#[inline(always)]
pub fn is_plain(slot: Slot, value: Vec4) -> bool {
    if slot.bit() & COLOR_SLOTS != 0 {
        (value.cmpge(Vec4::ZERO) & value.cmple(Vec4::ONE)).all()
    } else {
        value.z == 0.0 && value.w == 1.0
    }
}

/// A value for every attribute slot.
pub type Attributes = [[f32; 4]; Slot::COUNT];

#[derive(Clone)]
#[repr(align(16))]
pub struct Current {
    pub attributes: Attributes,
}

impl Default for Current {
    fn default() -> Self {
        let mut attributes = [[0.0, 0.0, 0.0, 1.0]; Slot::COUNT];
        attributes[Slot::NORMAL.index()][2] = 1.0;
        attributes[Slot::COLOR.index()] = [1.0; 4];
        attributes[Slot::EDGE_FLAG.index()][0] = 1.0;
        attributes[Slot::INDEX.index()][0] = 1.0;
        Self { attributes }
    }
}

#[derive(Clone)]
pub struct RasterPosition {
    pub valid: bool,
    /// Window x, y and z, and clip w.
    pub window: Vec4,
    /// The fog coordinate.
    pub distance: f32,
    pub color: [f32; 4],
    pub secondary_color: [f32; 4],
    pub index: f32,
    pub tex_coords: [[f32; 4]; TEXTURE_COORDS],
}

impl Default for RasterPosition {
    fn default() -> Self {
        Self {
            valid: true,
            window: Vec4::W,
            distance: 0.0,
            color: [1.0; 4],
            secondary_color: Vec4::W.into(),
            index: 1.0,
            tex_coords: [Vec4::W.into(); TEXTURE_COORDS],
        }
    }
}

#[derive(Clone, Default)]
pub struct Transform {
    /// In eye space.
    pub clip_planes: [Vec4; CLIP_PLANES],
    pub origin: ClipOrigin,
    pub depth: DepthMode,
}

gl_enum!(#[derive(Default)] pub enum ClipOrigin, "clip origin" { #[default] LowerLeft = LOWER_LEFT, UpperLeft = UPPER_LEFT });

gl_enum!(#[derive(Default)] pub enum DepthMode, "clip depth mode" { #[default] NegativeOneToOne = NEGATIVE_ONE_TO_ONE, ZeroToOne = ZERO_TO_ONE });

impl Transform {
    /// What y in clip space is multiplied by on its way to the window.
    pub fn y_direction(&self) -> f32 {
        if self.origin == ClipOrigin::UpperLeft { -1.0 } else { 1.0 }
    }
}

#[derive(Clone)]
pub struct Fog {
    /// Never [`FogMode::Off`].
    pub mode: FogMode,
    pub color: Vec4,
    pub density: f32,
    pub start: f32,
    pub end: f32,
    pub index: f32,
    pub coordinate_source: FogCoordinate,
    /// Never [`FogSource::Coordinate`].
    pub distance_mode: FogSource,
}

impl Default for Fog {
    fn default() -> Self {
        Self {
            mode: FogMode::Exp,
            color: Vec4::ZERO,
            density: 1.0,
            start: 0.0,
            end: 1.0,
            index: 0.0,
            coordinate_source: FogCoordinate::Depth,
            distance_mode: FogSource::EyePlaneAbsolute,
        }
    }
}

impl State {
    #[inline(always)]
    pub fn set_attribute(&mut self, slot: Slot, value: Vec4) {
        if slot.bit() & PLAIN_SLOTS != 0 && !is_plain(slot, value) {
            self.note_unusual(slot.bit());
        }
        value.write_to_slice(&mut self.current_mut().attributes[slot.index()]);
    }

    #[inline]
    pub fn note_unusual(&mut self, slots: u32) {
        if slots & PLAIN_SLOTS & !self.history.unusual_slots != 0 {
            self.history_mut().unusual_slots |= slots;
        }
    }
}
