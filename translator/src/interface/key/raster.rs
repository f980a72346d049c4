//! The parts of a key that apply with any stages.

use crate::interface::Scalar;

/// The state between and after the two stages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct RasterKey {
    /// A bit for each enabled clip plane.
    pub clip_planes: u8,
    /// Clip by discarding fragments, for a device without `shaderClipDistance`.
    pub clip_by_discard: bool,
    /// The near and the far plane are two more clip distances, for a pipeline that clamps depth.
    pub clip_depth_by_distance: bool,
    /// `gl_InstanceIDARB` comes from [`Slot::INSTANCE`](crate::Slot::INSTANCE), where each instance is a draw of its own.
    pub instance_is_input: bool,
    /// `GL_FLAT`.
    pub flat_shading: bool,
    /// Back faces take the back colours: two-sided lighting, or `GL_VERTEX_PROGRAM_TWO_SIDE` with a program.
    pub two_sided: bool,
    /// `GL_CLAMP_VERTEX_COLOR_ARB` resolves to false.
    pub unclamped_vertex_color: bool,
    /// `GL_CLAMP_FRAGMENT_COLOR_ARB` resolves to false.
    pub unclamped_fragment_color: bool,
    /// Some draw buffer is not unsigned normalised, so that writing to it does not clamp.
    pub float_target: bool,
    /// The alpha test.
    pub alpha_test: AlphaTest,
    /// `GL_POLYGON_STIPPLE`, where filled polygons are drawn.
    pub polygon_stipple: bool,
    /// The number of colour attachments after the first. `gl_FragColor` is written to them all.
    pub extra_draw_buffers: u8,
    /// They all take the first colour, as the buffers that one name such as `GL_FRONT_AND_BACK` stands for.
    pub broadcast: bool,
    /// A bit for each of those, and for the first, that has no attachment and is not written.
    pub absent_draw_buffers: u8,
    /// A bit for each draw buffer of signed integers, and for each of unsigned ones.
    pub integer_draw_buffers: [u8; 2],
    /// For a device without `logicOp`: zero, or [`RasterKey::combining`].
    pub logic_op: u8,
    /// Colour-index mode. The red of a primary colour is an index, which must not be clamped, and so is 255 times the
    /// red of a pixel rectangle. Textures, the colour sum and the alpha test do not apply.
    pub is_indexed: bool,
    /// `GL_SAMPLE_ALPHA_TO_ONE`, for a device without `alphaToOne`.
    pub alpha_to_one: bool,
    /// With `alpha_to_one`, the device cannot turn alpha into coverage either. If that is wanted, the number of samples.
    pub coverage_samples: u8,
    /// `GL_DEPTH_CLAMP`, for a device without `depthClamp`: the fragment stage works out its own depth.
    pub clamp_depth: bool,
    /// With `clamp_depth`, the device cannot add the polygon offset either. Add [`Value::PolygonOffset`](crate::Value).
    pub offset_depth: bool,
    /// The range of z in clip space.
    pub depth: ClipDepth,
    /// `GL_CLIP_ORIGIN` is `GL_UPPER_LEFT`.
    pub flips_y: bool,
    /// The target has several layers. Otherwise `gl_Layer` is ignored.
    pub is_layered: bool,
    /// Left at its default unless points are drawn.
    pub points: PointKey,
}

impl RasterKey {
    /// What a draw buffer holds.
    pub(crate) fn draw_buffer_scalar(&self, buffer: u8) -> Scalar {
        match self.integer_draw_buffers.map(|set| set >> buffer & 1) {
            [1, _] => Scalar::Int,
            [_, 1] => Scalar::Uint,
            _ => Scalar::Float,
        }
    }

    /// The `logic_op` that combines eight bits of each channel with [`SamplerUnit::Destination`](crate::SamplerUnit).
    /// Bits 0 to 3 of `truth_table` are the results for source and destination bits of 11, 10, 01 and 00.
    pub const fn combining(truth_table: u8) -> u8 {
        truth_table | 0x10
    }

    /// Added to such a `logic_op`, this keeps the destination's bits outside [`Value::IndexMask`](crate::Value).
    pub const MASKED: u8 = 0x20;

    /// Whether the result of a `logic_op` depends on the destination.
    pub const fn reads_destination(logic_op: u8) -> bool {
        (logic_op ^ logic_op >> 1) & 0b0101 != 0 || logic_op & Self::MASKED != 0
    }
}

/// `GL_CLIP_DEPTH_MODE`, and what is done about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ClipDepth {
    /// From -w to w.
    #[default]
    Signed,
    /// From 0 to w, and mapped to the other range as soon as it is known.
    Converted,
    /// From 0 to w, and given to the device as it is, with all its precision. Not for a key with pieces,
    /// [`RasterKey::clamp_depth`] or [`RasterKey::clip_depth_by_distance`].
    Unsigned,
}

/// The alpha test's function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum AlphaTest {
    /// `GL_ALWAYS`, or the test is disabled.
    #[default]
    Always,
    /// `GL_NEVER`.
    Never,
    /// `GL_LESS`.
    Less,
    /// `GL_EQUAL`.
    Equal,
    /// `GL_LEQUAL`.
    LessEqual,
    /// `GL_GREATER`.
    Greater,
    /// `GL_NOTEQUAL`.
    NotEqual,
    /// `GL_GEQUAL`.
    GreaterEqual,
}

/// How points are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct PointKey {
    /// Whether the primitives are points.
    pub enabled: bool,
    /// `GL_VERTEX_PROGRAM_POINT_SIZE`. Fixed function ignores it.
    pub program_size: bool,
    /// A bit for each unit with `GL_COORD_REPLACE`, while `GL_POINT_SPRITE` is enabled.
    pub coord_replace: u8,
    /// `GL_POINT_SPRITE_COORD_ORIGIN` is `GL_LOWER_LEFT`.
    pub lower_left_origin: bool,
    /// `GL_POINT_SMOOTH`, while sprites and multisampling are off: round, with coverage in alpha.
    pub smooth: bool,
    /// Multisampling is on, so that a point smaller than `GL_POINT_FADE_THRESHOLD_SIZE` fades and does not shrink.
    pub fade: bool,
    /// It is not smooth, a sprite or multisampled, and so covers a whole number of pixels.
    pub aliased: bool,
}

/// Rasterization that Vulkan or the device lacks, built by a vertex stage that fetches its own vertices.
///
/// Vertices lie in the record buffer, each as one `vec4` for each of the variant's `inputs`. The pipeline's only input is a
/// `uvec4` at location 0, the same for all corners of a point or line: the `vec4` indices of the vertices a, b and
/// c and of the provoking vertex. The last also carries the corner's number, shifted by [`PieceKey::CORNER_SHIFT`].
/// With `line_stipple` there is a float at location 1 too: the stipple counter at a.
/// Vulkan's culling must be off, and [`Key::per_vertex_records`](super::Key::per_vertex_records) too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct PieceKey {
    /// What is drawn.
    pub shape: PieceShape,
    /// The shape belongs to a polygon that a, b and c are corners of, in order. They decide its facing and depth
    /// slope. Otherwise c is not read, and the next four fields must be off.
    pub polygon: bool,
    /// `glFrontFace(GL_CW)`.
    pub clockwise_front: bool,
    /// The CPU has clipped the polygon, so that a and b lie between its vertices. The index of a leads to three
    /// `vec4`s: the indices of four vertices, as integers, then their weights in a, and their weights in b.
    pub clipped: bool,
    /// That clipping took in the near and the far plane, so rounding must not carry a corner past them.
    pub within_depth: bool,
    /// Apply [`Value::PolygonOffset`](crate::Value).
    pub offset: bool,
    /// `GL_LINE_STIPPLE`, for either shape of line.
    pub line_stipple: bool,
    /// `GL_LINE_SMOOTH`, for [`PieceShape::LineQuad`]: a true rectangle, with coverage in alpha.
    pub line_smooth: bool,
}

impl PieceKey {
    /// Where the corner's number lies in the input's last word.
    pub const CORNER_SHIFT: u32 = 30;
}

/// What a [`PieceKey`] draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum PieceShape {
    /// No pieces are drawn: vertices are ordinary inputs.
    #[default]
    Off,
    /// The point a, as corner 0 in a point list. [`PointKey::enabled`] must be set.
    Point,
    /// The line from a to b, as corners 0 and 1 in a line list.
    Line,
    /// The point a, as the triangles of corners 0, 1, 2 and 2, 1, 3. [`PointKey::enabled`] must be set.
    PointQuad,
    /// The line from a to b, as the triangles of corners 0, 1, 2 and 2, 1, 3.
    LineQuad,
    /// Part of an antialiased polygon, in a triangle list. Each corner has a vertex a of its own, and moves from it by
    /// half a pixel: right if bit 0 of its number is set and else left, and up or down by bit 1. The `vec4`s from index
    /// b to just before c are the polygon's edges, each as its two ends in the window. The other fields must be off.
    Triangle,
}

/// What a pixel rectangle's image holds.
///
/// With an image the vertex stage is ignored: the position is in clip space, and it, the colours, the texture
/// coordinates and the fog coordinate pass through unchanged. Each fragment fetches the texel at
/// [`Slot::IMAGE_COORD`](crate::Slot::IMAGE_COORD) from the sampler [`SamplerUnit::PixelImage`](crate::SamplerUnit),
/// a 2D float image with nearest filtering and clamping to the edge, before the fragment stage runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum PixelSource {
    /// No image: ordinary primitives are drawn.
    #[default]
    Off,
    /// Fragments are discarded where red is zero.
    Bitmap,
    /// The texel replaces the primary colour.
    Color,
    /// Red replaces the depth.
    Depth,
}
