//! The switches of `glEnable`.

use translator::limits::TEXTURE_COORDS;

use super::Dirty;
use crate::gl;

/// Declares each switch: its GL name, how many consecutive names it spans, what it dirties and the attribute groups
/// that save it besides `GL_ENABLE_BIT`.
macro_rules! switches {
    ($($switch:ident = $name:ident $([$span:literal])?, $($dirty:ident)|*, $($group:ident)|*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Switch {
            $($switch,)*
        }

        const ROWS: &[Row] = &[$(Row {
            dirty: Dirty::empty()$(.union(Dirty::$dirty))*,
            groups: gl::ENABLE_BIT $(| gl::$group)*,
        },)*];

        impl Switch {
            /// The switch that `name` belongs to, and the name's place in its span.
            pub fn find(name: u32) -> Option<(Self, u32)> {
                match name {
                    $(gl::$name => return Some((Self::$switch, 0)),)*
                    _ => {}
                }
                $($(if (gl::$name..gl::$name + $span).contains(&name) {
                    return Some((Self::$switch, name - gl::$name));
                })?)*
                None
            }
        }
    };
}

switches! {
    AlphaTest = ALPHA_TEST, ALPHA_TEST, COLOR_BUFFER_BIT;
    AtiFragmentShader = FRAGMENT_SHADER_ATI, PROGRAM, ;
    AutoNormal = AUTO_NORMAL, , EVAL_BIT;
    Blend = BLEND, BLEND, COLOR_BUFFER_BIT;
    ClipPlane = CLIP_PLANE0[8], TRANSFORM, TRANSFORM_BIT;
    ColorLogicOp = COLOR_LOGIC_OP, BLEND, COLOR_BUFFER_BIT;
    ColorMaterial = COLOR_MATERIAL, LIGHTING | MATERIAL, LIGHTING_BIT;
    ColorSum = COLOR_SUM, FOG, FOG_BIT;
    ColorTable = COLOR_TABLE[3], , PIXEL_MODE_BIT;
    Convolution = CONVOLUTION_1D[3], , PIXEL_MODE_BIT;
    CullFace = CULL_FACE, POLYGON, POLYGON_BIT;
    DepthBounds = DEPTH_BOUNDS_TEST_EXT, DEPTH_STENCIL, DEPTH_BUFFER_BIT;
    DepthClamp = DEPTH_CLAMP, TRANSFORM, TRANSFORM_BIT;
    DepthTest = DEPTH_TEST, DEPTH_STENCIL, DEPTH_BUFFER_BIT;
    Dither = DITHER, , COLOR_BUFFER_BIT;
    Fog = FOG, FOG, FOG_BIT;
    FragmentProgram = FRAGMENT_PROGRAM_ARB, PROGRAM, ;
    FramebufferSrgb = FRAMEBUFFER_SRGB, FRAMEBUFFER, COLOR_BUFFER_BIT;
    Histogram = HISTOGRAM, , PIXEL_MODE_BIT;
    IndexLogicOp = INDEX_LOGIC_OP, BLEND, COLOR_BUFFER_BIT;
    Light = LIGHT0[8], LIGHTING, LIGHTING_BIT;
    Lighting = LIGHTING, LIGHTING, LIGHTING_BIT;
    LineSmooth = LINE_SMOOTH, LINE, LINE_BIT;
    LineStipple = LINE_STIPPLE, LINE, LINE_BIT;
    Map1 = MAP1_COLOR_4[9], , EVAL_BIT;
    Map2 = MAP2_COLOR_4[9], , EVAL_BIT;
    Minmax = MINMAX, , PIXEL_MODE_BIT;
    Multisample = MULTISAMPLE, MULTISAMPLE, MULTISAMPLE_BIT;
    Normalize = NORMALIZE, TRANSFORM, TRANSFORM_BIT;
    PointSmooth = POINT_SMOOTH, POINT, POINT_BIT;
    PointSprite = POINT_SPRITE, POINT, POINT_BIT;
    PolygonOffsetFill = POLYGON_OFFSET_FILL, POLYGON, POLYGON_BIT;
    PolygonOffsetLine = POLYGON_OFFSET_LINE, POLYGON, POLYGON_BIT;
    PolygonOffsetPoint = POLYGON_OFFSET_POINT, POLYGON, POLYGON_BIT;
    PolygonSmooth = POLYGON_SMOOTH, POLYGON, POLYGON_BIT;
    PolygonStipple = POLYGON_STIPPLE, POLYGON, POLYGON_BIT;
    ProgramPointSize = VERTEX_PROGRAM_POINT_SIZE, POINT, ;
    ProgramTwoSide = VERTEX_PROGRAM_TWO_SIDE, LIGHTING, ;
    RasterizerDiscard = RASTERIZER_DISCARD, , ;
    RescaleNormal = RESCALE_NORMAL, TRANSFORM, TRANSFORM_BIT;
    SampleAlphaToCoverage = SAMPLE_ALPHA_TO_COVERAGE, MULTISAMPLE, MULTISAMPLE_BIT;
    SampleAlphaToOne = SAMPLE_ALPHA_TO_ONE, MULTISAMPLE, MULTISAMPLE_BIT;
    SampleCoverage = SAMPLE_COVERAGE, MULTISAMPLE, MULTISAMPLE_BIT;
    SampleMask = SAMPLE_MASK, MULTISAMPLE, ;
    ScissorTest = SCISSOR_TEST, VIEWPORT, SCISSOR_BIT;
    SeamlessCube = TEXTURE_CUBE_MAP_SEAMLESS, TEXTURES, ;
    SharedPalette = SHARED_TEXTURE_PALETTE_EXT, TEXTURES, TEXTURE_BIT;
    StencilTest = STENCIL_TEST, DEPTH_STENCIL, STENCIL_BUFFER_BIT;
    StencilTwoSide = STENCIL_TEST_TWO_SIDE_EXT, DEPTH_STENCIL, STENCIL_BUFFER_BIT;
    Texture1d = TEXTURE_1D, TEXTURES, TEXTURE_BIT;
    Texture2d = TEXTURE_2D, TEXTURES, TEXTURE_BIT;
    Texture3d = TEXTURE_3D, TEXTURES, TEXTURE_BIT;
    TextureCube = TEXTURE_CUBE_MAP, TEXTURES, TEXTURE_BIT;
    TextureRectangle = TEXTURE_RECTANGLE, TEXTURES, TEXTURE_BIT;
    TexGenS = TEXTURE_GEN_S, TEX_GEN, TEXTURE_BIT;
    TexGenT = TEXTURE_GEN_T, TEX_GEN, TEXTURE_BIT;
    TexGenR = TEXTURE_GEN_R, TEX_GEN, TEXTURE_BIT;
    TexGenQ = TEXTURE_GEN_Q, TEX_GEN, TEXTURE_BIT;
    UnclippedRasterPosition = RASTER_POSITION_UNCLIPPED_IBM, , TRANSFORM_BIT;
    VertexProgram = VERTEX_PROGRAM_ARB, PROGRAM, ;
}

struct Row {
    dirty: Dirty,
    groups: u32,
}

impl Switch {
    pub const TEX_GEN: [Self; 4] = [Self::TexGenS, Self::TexGenT, Self::TexGenR, Self::TexGenQ];

    /// Whether each texture unit has its own.
    pub fn is_per_unit(self) -> bool {
        ROWS[self as usize].groups & gl::TEXTURE_BIT != 0 && self != Self::SharedPalette
    }

    /// The bits that `glEnable` sets, given the name's place in the span and the active texture unit.
    pub fn bits(self, place: u32, unit: usize) -> Option<u16> {
        match self {
            Self::Blend => Some(0xff),
            _ if self.is_per_unit() => (unit < TEXTURE_COORDS).then(|| 1 << unit),
            _ => Some(1 << place),
        }
    }

    pub(super) fn dirties(self) -> Dirty {
        ROWS[self as usize].dirty
    }
}

/// Each switch as a mask, with a bit for every light, plane, map, texture unit or draw buffer that it covers.
#[derive(Clone, Copy)]
pub struct Enables([u16; ROWS.len()]);

impl Default for Enables {
    fn default() -> Self {
        let mut enables = Self([0; ROWS.len()]);
        enables.set(Switch::Dither, 1);
        enables.set(Switch::Multisample, 1);
        enables
    }
}

impl Enables {
    pub fn mask(&self, switch: Switch) -> u16 {
        self.0[switch as usize]
    }

    pub(super) fn set(&mut self, switch: Switch, mask: u16) {
        self.0[switch as usize] = mask;
    }

    /// Takes back the switches of some attribute groups, and says what that changed.
    pub(super) fn restore(&mut self, saved: &Self, groups: u32) -> Dirty {
        let mut dirty = Dirty::empty();
        for ((mask, saved), row) in self.0.iter_mut().zip(saved.0).zip(ROWS) {
            if row.groups & groups != 0 && *mask != saved {
                *mask = saved;
                dirty |= row.dirty;
            }
        }
        dirty
    }
}
