//! Records: the values that a variant reads, and where it expects them.
//!
//! All records lie in one buffer of `vec4`s. A stage reads up to four [`Block`]s of it, each by a [`Route`](super::Route).

use shaders::layout::BLOCKS;

use super::Slot;

/// The bits of one `vec4`, which may hold floats, integers or booleans (0 or 1).
pub type Vec4Bits = [u32; 4];

/// The blocks of a stage, which group values by how often they change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BlockKind {
    /// Matrices and current attributes: usually new for each object.
    Transform,
    /// Single uniforms, program parameters and environment colours.
    Uniforms,
    /// Large arrays of uniforms or program parameters. An assembly program may mix any values into an array, here
    /// or in `Uniforms`.
    Arrays,
    /// Lighting and all other state.
    State,
}

/// A stage's blocks, indexed by [`BlockKind`]. An empty block's index is never read.
pub type Blocks = [Block; BLOCKS];

/// How many `vec4`s a device can give a shader by each [`Route`](super::Route). With zeros, every block is indexed.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed)]
pub struct RecordLimits {
    /// In push constants, for both stages together.
    pub pushed: u8,
    /// In each uniform buffer.
    pub bound: u16,
}

/// Values that lie one after another in the record buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    /// The contents, in order and with no padding.
    pub values: Vec<Value>,
    /// The total size in `vec4`s.
    pub size: u32,
}

/// Something that a shader reads. Each is one `vec4` of floats unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// Four `vec4`s: the columns of the matrix in that form.
    Matrix(MatrixName, MatrixForm),
    /// One column of that matrix.
    MatrixColumn(MatrixName, MatrixForm, u8),
    /// Three `vec4`s: the columns of the upper 3x3 of the modelview's inverse transpose, in xyz.
    NormalMatrix,
    /// x: the factor of `GL_RESCALE_NORMAL`.
    NormalScale,
    /// The current value of an attribute.
    Current(Slot),
    /// The same, clamped to between 0 and 1.
    Saturated(Slot),
    /// A property of the numbered light, in eye space.
    Light(u8, LightField),
    /// A material property. With colour material enabled, this follows the current colour.
    Material(Face, MaterialField),
    /// rgb: the numbered light's colour times the material's. a: the material colour's alpha.
    LightProduct(u8, Face, LightTerm),
    /// `GL_LIGHT_MODEL_AMBIENT`.
    LightModelAmbient,
    /// rgb: emission plus the material's ambient times the light model's. a: the diffuse alpha.
    SceneColor(Face),
    /// The numbered clip plane in eye space.
    ClipPlane(u8),
    /// The numbered clip plane in clip space: the eye plane, as a row, times the inverse projection.
    ClipSpacePlane(u8),
    /// `GL_EYE_PLANE` of a texture unit and a coordinate (0 to 3 for s, t, r, q).
    EyePlane(u8, u8),
    /// `GL_OBJECT_PLANE` of a texture unit and a coordinate (0 to 3 for s, t, r, q).
    ObjectPlane(u8, u8),
    /// `GL_FOG_COLOR`.
    FogColor,
    /// x: `GL_FOG_INDEX`.
    FogIndex,
    /// x: the low eight bits of `GL_INDEX_WRITEMASK`, as a float.
    IndexMask,
    /// (density, start, end, 1 / (end - start)).
    FogParameters,
    /// What [`Value::fog_factors`] returns.
    FogFactors,
    /// (size, minimum, maximum, fade threshold).
    PointSize,
    /// (constant, linear, quadratic, 1) of `GL_POINT_DISTANCE_ATTENUATION`.
    PointAttenuation,
    /// (near, far, far - near, 1).
    DepthRange,
    /// `GL_TEXTURE_ENV_COLOR` of a unit.
    EnvColor(u8),
    /// `GL_BUMP_ROT_MATRIX_ATI` of a unit, by rows.
    BumpMatrix(u8),
    /// x: the reference value of the alpha test.
    AlphaReference,
    /// Eight `vec4`s of integers: word y is row y of the polygon stipple, and its bit `1 << x` is column x.
    PolygonStipple,
    /// Two integers that turn the device's count of primitives into OpenGL's: what to add, after a shift to the right
    /// by the second. The device counts from each of its own draws, and counts a quad twice.
    PrimitiveNumbering,
    /// (half width, half height, centre x, centre y) of the viewport, in pixels.
    Viewport,
    /// x: the height of the draw framebuffer, in pixels.
    FramebufferHeight,
    /// (factor, units times the smallest depth difference that the depth buffer resolves, least offset, greatest).
    PolygonOffset,
    /// (width, stipple factor, stipple pattern, 0) of lines, all as floats.
    Line,
    /// A property of the texture at this binding.
    Sampler(u8, SamplerField),
    /// `len` entries of the program's uniform storage.
    Uniforms {
        /// The first entry.
        start: u32,
        /// The number of entries.
        len: u32,
    },
    /// `len` `vec4`s of the buffer that one of the program's uniform blocks reads.
    Buffer {
        /// The block's index.
        block: u32,
        /// The first `vec4`, counted from the start of the block.
        start: u32,
        /// The number of `vec4`s.
        len: u32,
    },
    /// `len` environment parameters of this stage's assembly target, or `GL_CON_n_ATI` constants.
    Env {
        /// The first parameter.
        start: u32,
        /// The number of parameters.
        len: u32,
    },
    /// `len` local parameters of this stage's assembly program.
    Local {
        /// The first parameter.
        start: u32,
        /// The number of parameters.
        len: u32,
    },
    /// These bits: a constant in an array that an assembly program indexes.
    Constant(Vec4Bits),
}

impl Value {
    /// The size in `vec4`s.
    pub const fn size(self) -> u32 {
        match self {
            Self::Matrix(..) => 4,
            Self::NormalMatrix => 3,
            Self::PolygonStipple => 8,
            Self::Uniforms { len, .. } | Self::Buffer { len, .. } | Self::Env { len, .. } | Self::Local { len, .. } => {
                len
            }
            _ => 1,
        }
    }

    /// The content of [`Value::FogFactors`], with which each fog equation is a multiply-add or an `exp2`.
    pub fn fog_factors(density: f32, start: f32, end: f32) -> [f32; 4] {
        use std::f32::consts::LOG2_E;
        let scale = if end == start { 1.0 } else { 1.0 / (end - start) };
        [-scale, end * scale, density * LOG2_E, density * LOG2_E.sqrt()]
    }
}

/// What a shader that supplies a texture's border needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SamplerField {
    /// The border colour as sampling should return it. For a comparison: the border's depth, then the results for a
    /// reference that is less, equal and greater. For integers: their low 16 bits, which a float holds exactly.
    BorderColor,
    /// xyz: the size of the base level, without its border. For a buffer: the texels after its last whole row, and the
    /// number of whole rows.
    Size,
    /// (bias, minimum, maximum) of the level of detail, and the number of the last level, counted from the base.
    Levels,
    /// The high 16 bits of a border colour of integers.
    BorderHigh,
}

/// One of OpenGL's matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MatrixName {
    /// The top of the modelview stack.
    ModelView,
    /// The top of the projection stack.
    Projection,
    /// Projection times modelview.
    ModelViewProjection,
    /// The top of a unit's texture stack.
    Texture(u8),
    /// The top of the stack `GL_MATRIXn_ARB`.
    Program(u8),
}

/// What is done to a matrix before a shader sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MatrixForm {
    /// Nothing.
    Plain,
    /// It is inverted.
    Inverse,
    /// It is transposed.
    Transpose,
    /// It is inverted and transposed.
    InverseTranspose,
}

/// A side of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Face {
    /// The front, which points and lines also use.
    Front,
    /// The back.
    Back,
}

/// A property of a light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LightField {
    /// One of its three colours.
    Color(LightTerm),
    /// `GL_POSITION`.
    Position,
    /// xyz: the position's xyz, normalised. Zero stays zero, here and below.
    Direction,
    /// xyz: [`LightField::Direction`] plus (0, 0, 1), normalised. w: 1.
    HalfVector,
    /// xyz: `GL_SPOT_DIRECTION`. w: the cosine of the cutoff.
    SpotDirection,
    /// xyz: `GL_SPOT_DIRECTION`, normalised. w: the cosine of the cutoff.
    UnitSpotDirection,
    /// x: the cutoff in degrees.
    SpotCutoff,
    /// (constant, linear, quadratic, spot exponent).
    Attenuation,
}

/// One of the colours that lights and materials both have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LightTerm {
    /// `GL_AMBIENT`.
    Ambient,
    /// `GL_DIFFUSE`.
    Diffuse,
    /// `GL_SPECULAR`.
    Specular,
}

/// A property of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MaterialField {
    /// One of the colours that reflect light.
    Color(LightTerm),
    /// `GL_EMISSION`.
    Emission,
    /// (shininess, 0, 0, 1).
    Shininess,
    /// xyz: `GL_COLOR_INDEXES`.
    Indexes,
}
