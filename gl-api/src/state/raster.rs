//! How points, lines and polygons become fragments.

use glam::Vec3;
use vk_backend::{LineStipple, PolygonMode, Rect};

use super::Faces;
use crate::boundary::{gl_enum, gl_names};

gl_enum!(pub enum SpriteOrigin, "sprite origin" { UpperLeft = UPPER_LEFT, LowerLeft = LOWER_LEFT });
gl_enum!(pub enum Winding, "winding" { Clockwise = CW, CounterClockwise = CCW });
gl_enum!(#[derive(Default)] pub enum Hint, "hint" { #[default] DontCare = DONT_CARE, Fastest = FASTEST, Nicest = NICEST });
gl_enum!(pub enum HintTarget, "hint target" {
    PerspectiveCorrection = PERSPECTIVE_CORRECTION_HINT,
    PointSmooth = POINT_SMOOTH_HINT,
    LineSmooth = LINE_SMOOTH_HINT,
    PolygonSmooth = POLYGON_SMOOTH_HINT,
    Fog = FOG_HINT,
    GenerateMipmap = GENERATE_MIPMAP_HINT,
    TextureCompression = TEXTURE_COMPRESSION_HINT,
    Derivative = FRAGMENT_SHADER_DERIVATIVE_HINT,
});
gl_names!(PolygonMode, "polygon mode" { Fill = FILL, Line = LINE, Point = POINT });

/// Indexed by [`HintTarget`].
pub type Hints = [Hint; HintTarget::Derivative as usize + 1];

/// The largest point, whatever more the device could do.
pub const MAX_POINT_SIZE: f32 = 255.0;
/// Likewise the widest line.
pub const MAX_LINE_WIDTH: f32 = 255.0;

#[derive(Clone)]
pub struct Point {
    pub size: f32,
    pub min_size: f32,
    pub max_size: f32,
    pub fade_threshold: f32,
    pub attenuation: Vec3,
    pub origin: SpriteOrigin,
    /// A bit for each texture unit.
    pub coord_replace: u8,
}

impl Default for Point {
    fn default() -> Self {
        Self {
            size: 1.0,
            min_size: 0.0,
            max_size: MAX_POINT_SIZE,
            fade_threshold: 1.0,
            attenuation: Vec3::X,
            origin: SpriteOrigin::UpperLeft,
            coord_replace: 0,
        }
    }
}

#[derive(Clone)]
pub struct Line {
    pub width: f32,
    pub stipple: LineStipple,
}

impl Default for Line {
    fn default() -> Self {
        Self { width: 1.0, stipple: LineStipple { factor: 1, pattern: 0xffff } }
    }
}

#[derive(Clone)]
pub struct Polygon {
    pub cull: Faces,
    pub front: Winding,
    /// Front and back.
    pub modes: [PolygonMode; 2],
    pub offset_factor: f32,
    pub offset_units: f32,
    pub offset_clamp: f32,
}

impl Default for Polygon {
    fn default() -> Self {
        Self {
            cull: Faces::Back,
            front: Winding::CounterClockwise,
            modes: [PolygonMode::Fill; 2],
            offset_factor: 0.0,
            offset_units: 0.0,
            offset_clamp: 0.0,
        }
    }
}

/// Word y is row y, and its bit `1 << x` is column x.
#[derive(Clone)]
pub struct PolygonStipple(pub [u32; 32]);

impl Default for PolygonStipple {
    fn default() -> Self {
        Self([u32::MAX; 32])
    }
}

#[derive(Clone)]
pub struct Multisample {
    pub coverage: f32,
    pub invert: bool,
    pub sample_mask: u32,
}

impl Default for Multisample {
    fn default() -> Self {
        Self { coverage: 1.0, invert: false, sample_mask: u32::MAX }
    }
}

#[derive(Clone)]
pub struct Viewport {
    pub rect: Rect,
    pub depth: [f64; 2],
}

impl Default for Viewport {
    fn default() -> Self {
        Self { rect: Rect::default(), depth: [0.0, 1.0] }
    }
}
