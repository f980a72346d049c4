//! Draw state as small plain values.
//!
//! Each enum lists its variants in Vulkan's order, so that conversion is a cast. A setting that needs an absent
//! [feature](crate::Features) is ignored.

use ash::vk;
use bytemuck::NoUninit;
use serde::{Deserialize, Serialize};

use crate::format::VertexFormat;

/// The most colour attachments in a target.
pub const MAX_COLOR_ATTACHMENTS: usize = 8;
/// The most samplers in a program.
pub const MAX_SAMPLERS: usize = MAX_COMMON_SAMPLERS + MAX_GEOMETRY_SAMPLERS;
/// Of those, the vertex and the fragment stage may have this many together.
pub(crate) const MAX_COMMON_SAMPLERS: usize = 32;
pub(crate) const MAX_GEOMETRY_SAMPLERS: usize = 16;
/// The most vertex attributes, and the most vertex bindings.
pub const MAX_VERTEX_INPUTS: usize = 32;

/// Declares an enum whose variants need no description; the first is the default.
macro_rules! plain_enums {
    ($($(#[$doc:meta])* $name:ident { $first:ident $(, $variant:ident)* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NoUninit, Serialize, Deserialize)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum $name {
            #[default]
            $first,
            $($variant,)*
        }
    )*};
}

plain_enums! {
    /// How vertices make primitives.
    Topology {
        Points, Lines, LineStrip, Triangles, TriangleStrip, TriangleFan,
        LinesAdjacency, LineStripAdjacency, TrianglesAdjacency, TriangleStripAdjacency,
    }
    /// The type of indices.
    IndexType { U16, U32, U8 }
    /// Which faces are discarded.
    Cull { None, Front, Back, Both }
    /// The winding of front faces, in Vulkan's sense: rows count downwards, so OpenGL's winding is the opposite.
    FrontFace { CounterClockwise, Clockwise }
    /// How triangles are rasterized.
    PolygonMode { Fill, Line, Point }
    /// A test of a new value against a stored one.
    Compare { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always }
    /// What happens to a stencil value.
    StencilOp { Keep, Zero, Replace, IncrementClamp, DecrementClamp, Invert, IncrementWrap, DecrementWrap }
    /// A weight in the blend equation.
    BlendFactor {
        Zero, One, SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor, SrcAlpha, OneMinusSrcAlpha, DstAlpha,
        OneMinusDstAlpha, ConstantColor, OneMinusConstantColor, ConstantAlpha, OneMinusConstantAlpha, SrcAlphaSaturate,
        Src1Color, OneMinusSrc1Color, Src1Alpha, OneMinusSrc1Alpha,
    }
    /// How the weighted source and destination combine.
    BlendOp { Add, Subtract, ReverseSubtract, Min, Max }
    /// A bitwise combination of source and destination.
    LogicOp {
        Clear, And, AndReverse, Copy, AndInverted, NoOp, Xor, Or, Nor, Equivalent, Invert, OrReverse, CopyInverted,
        OrInverted, Nand, Set,
    }
    /// How texels are interpolated.
    Filter { Nearest, Linear }
    /// What lies outside a texture.
    Wrap { Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge }
    /// Where a sampled channel comes from.
    Swizzle { Zero, One, R, G, B, A }
}

impl Swizzle {
    /// Each channel from itself.
    pub const IDENTITY: [Self; 4] = [Self::R, Self::G, Self::B, Self::A];
}

impl IndexType {
    /// Bytes in one index.
    pub const fn size(self) -> u32 {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }
}

/// A rectangle of pixels. `y` counts rows from the first in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// The rectangle of this size at the origin.
    pub const fn of_size([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// `[x0, y0, x1, y1]`, as a [`Blit`](crate::Blit) takes them.
    pub const fn corners(self) -> [i32; 4] {
        [self.x, self.y, self.x.saturating_add_unsigned(self.width), self.y.saturating_add_unsigned(self.height)]
    }

    /// The pixels in both, if any.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let span = |a: i32, a_len: u32, b: i32, b_len: u32| {
            let start = a.max(b);
            let end = (i64::from(a) + i64::from(a_len)).min(i64::from(b) + i64::from(b_len));
            (end > start.into()).then(|| (start, (end - i64::from(start)) as u32))
        };
        let (x, width) = span(self.x, self.width, other.x, other.width)?;
        let (y, height) = span(self.y, self.height, other.y, other.height)?;
        Some(Self { x, y, width, height })
    }
}

/// Where clip space lands. Nothing is flipped: clip y = -1 is row `rect.y`. An empty one draws nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    /// The pixels covered.
    pub rect: Rect,
    /// The depths, from 0 to 1, of the near and the far plane.
    pub depth: [f32; 2],
}

/// An offset added to the depth of triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// In units of the least resolvable difference.
    pub constant: f32,
    /// Times the greatest depth slope.
    pub slope: f32,
    /// The greatest offset if it is positive, the least if it is negative, and no limit if it is zero.
    pub clamp: f32,
}

/// A dash pattern for lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineStipple {
    /// Pixels for each bit, 1 to 256.
    pub factor: u16,
    /// The bits, lowest first.
    pub pattern: u16,
}

impl LineStipple {
    /// No gaps.
    pub const SOLID: Self = Self { factor: 1, pattern: u16::MAX };
}

/// How primitives become fragments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raster {
    /// Which faces are discarded.
    pub cull: Cull,
    /// Which faces are front.
    pub front_face: FrontFace,
    /// For both faces.
    pub polygon_mode: PolygonMode,
    /// Applies to triangles in any polygon mode.
    pub depth_bias: Option<DepthBias>,
    /// Clamp depth instead of clipping at the near and far planes.
    pub depth_clamp: bool,
    /// Clamped to the device's range.
    pub line_width: f32,
    /// Multiply the alpha of lines by their coverage.
    pub line_smooth: bool,
    /// Dash lines.
    pub line_stipple: Option<LineStipple>,
    /// Flat varyings come from a primitive's last vertex instead of its first.
    pub provoking_last: bool,
    /// All of a pixel's samples are covered and shaded as if they lay at its centre.
    pub is_aliased: bool,
    /// The samples that may be written.
    pub sample_mask: u32,
    /// Derive coverage from alpha.
    pub alpha_to_coverage: bool,
    /// Then replace alpha by one.
    pub alpha_to_one: bool,
}

impl Default for Raster {
    fn default() -> Self {
        Self {
            cull: Cull::None,
            front_face: FrontFace::CounterClockwise,
            polygon_mode: PolygonMode::Fill,
            depth_bias: None,
            depth_clamp: false,
            line_width: 1.0,
            line_smooth: false,
            line_stipple: None,
            provoking_last: false,
            is_aliased: false,
            sample_mask: u32::MAX,
            alpha_to_coverage: false,
            alpha_to_one: false,
        }
    }
}

/// The stencil test of one face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StencilFace {
    /// The test of `reference` against the stored value.
    pub compare: Compare,
    /// When the stencil test fails.
    pub fail: StencilOp,
    /// When only the depth test fails.
    pub depth_fail: StencilOp,
    /// When both pass.
    pub pass: StencilOp,
    /// The value tested, and written by [`StencilOp::Replace`].
    pub reference: u8,
    /// The bits tested.
    pub compare_mask: u8,
    /// The bits written.
    pub write_mask: u8,
}

/// The depth and stencil tests. Each is off while the target lacks its aspect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthStencil {
    /// A fragment is dropped where the depth that the target already has lies outside these.
    pub depth_bounds: Option<[f32; 2]>,
    /// `None` neither tests nor writes depth.
    pub depth_test: Option<Compare>,
    /// Whether fragments that pass write their depth.
    pub depth_write: bool,
    /// Front and back.
    pub stencil: Option<[StencilFace; 2]>,
}

/// `op(source * src, destination * dst)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit, Serialize, Deserialize)]
#[repr(C)]
#[allow(missing_docs)]
pub struct BlendEquation {
    pub src: BlendFactor,
    pub dst: BlendFactor,
    pub op: BlendOp,
}

impl Default for BlendEquation {
    fn default() -> Self {
        Self { src: BlendFactor::One, dst: BlendFactor::Zero, op: BlendOp::Add }
    }
}

impl BlendEquation {
    /// Whether it reads the fragment stage's second colour, which only attachment 0 may.
    pub fn is_dual_source(self) -> bool {
        [self.src, self.dst].iter().any(|&factor| factor as u8 >= BlendFactor::Src1Color as u8)
    }
}

/// How fragments are written to the colour attachments.
#[derive(Clone, Copy, Debug)]
pub struct Blend {
    /// Bit `i` blends attachment `i`, if its format can be blended.
    pub enabled: u8,
    /// For each attachment, that of red, green and blue and that of alpha.
    pub equations: [[BlendEquation; 2]; MAX_COLOR_ATTACHMENTS],
    /// For each attachment, the channels written: 1 red, 2 green, 4 blue, 8 alpha.
    pub write_masks: [u8; MAX_COLOR_ATTACHMENTS],
    /// Bit `i` makes blending read attachment `i`'s alpha as 1, whatever it holds.
    pub opaque: u8,
    /// Replaces blending.
    pub logic_op: Option<LogicOp>,
    /// The colour of the `Constant*` factors.
    pub constant: [f32; 4],
}

/// Comparing these takes a tenth as long as comparing field by field.
#[inline]
pub fn equation_bytes(equations: &[[BlendEquation; 2]; MAX_COLOR_ATTACHMENTS]) -> &[u8] {
    bytemuck::cast_slice(equations.as_flattened())
}

impl PartialEq for Blend {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let rest = |&Self { enabled, equations: _, write_masks, opaque, logic_op, constant }| {
            (enabled, write_masks, opaque, logic_op, constant.map(f32::to_bits))
        };
        equation_bytes(&self.equations) == equation_bytes(&other.equations) && rest(self) == rest(other)
    }
}

impl Default for Blend {
    fn default() -> Self {
        Self {
            enabled: 0,
            equations: Default::default(),
            write_masks: [0xf; MAX_COLOR_ATTACHMENTS],
            opaque: 0,
            logic_op: None,
            constant: [0.0; 4],
        }
    }
}

/// One input of the vertex stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct VertexAttribute {
    /// The shader's location.
    pub location: u8,
    /// An index into the bindings.
    pub binding: u8,
    /// What is stored.
    pub format: VertexFormat,
    /// Bytes from the start of a vertex.
    pub offset: u32,
}

/// How one vertex buffer is stepped through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct VertexBinding {
    /// Bytes between vertices; with 0, all read the same value.
    pub stride: u32,
    /// 0 steps with each vertex, `n` with every `n`th instance.
    pub divisor: u32,
}

/// What to clear in the current target. Only the scissor given here applies; draw state does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clear {
    /// For each attachment, its new colour, in the type that its format has.
    pub colors: [Option<crate::format::Color>; MAX_COLOR_ATTACHMENTS],
    /// As [`Blend::write_masks`].
    pub write_masks: [u8; MAX_COLOR_ATTACHMENTS],
    /// The new depth, from 0 to 1.
    pub depth: Option<f32>,
    /// The new stencil value.
    pub stencil: Option<u8>,
    /// The stencil bits written.
    pub stencil_mask: u8,
    /// The pixels written; `None` is all.
    pub scissor: Option<Rect>,
}

impl Default for Clear {
    fn default() -> Self {
        Self {
            colors: [None; MAX_COLOR_ATTACHMENTS],
            write_masks: [0xf; MAX_COLOR_ATTACHMENTS],
            depth: None,
            stencil: None,
            stencil_mask: 0xff,
            scissor: None,
        }
    }
}

/// Converts one of this module's enums to the Vulkan enum that it mirrors.
macro_rules! mirror {
    ($($ours:ident => $theirs:ident),* $(,)?) => {$(
        impl $ours {
            pub(crate) fn to_vk(self) -> vk::$theirs {
                vk::$theirs::from_raw(self as _)
            }
        }
    )*};
}

mirror! {
    Topology => PrimitiveTopology,
    Cull => CullModeFlags,
    FrontFace => FrontFace,
    PolygonMode => PolygonMode,
    Compare => CompareOp,
    StencilOp => StencilOp,
    BlendFactor => BlendFactor,
    BlendOp => BlendOp,
    LogicOp => LogicOp,
    Filter => Filter,
    Wrap => SamplerAddressMode,
}

impl Rect {
    pub(crate) fn to_vk(self) -> vk::Rect2D {
        vk::Rect2D {
            offset: vk::Offset2D { x: self.x, y: self.y },
            extent: vk::Extent2D { width: self.width, height: self.height },
        }
    }

    /// The pixels that also lie in `scissor`, if there is one.
    pub(crate) fn scissored(self, scissor: Option<Self>) -> Option<Self> {
        self.intersect(scissor.unwrap_or(self))
    }
}

/// Clamps to the range that Vulkan allows for depth; NaN becomes 0.
pub(crate) fn unit_range(depth: f32) -> f32 {
    if depth > 0.0 { depth.min(1.0) } else { 0.0 }
}
