//! The tests and operations that fragments go through, and the values that buffers are cleared to.

use vk_backend::{BlendEquation, BlendFactor, BlendOp, Compare, LogicOp, MAX_COLOR_ATTACHMENTS, Rect, StencilOp};

use super::{Clamping, State, Switch};
use crate::boundary::{Value, gl_names};
use crate::gl;

gl_names!(Compare, "comparison" {
    Never = NEVER,
    Less = LESS,
    Equal = EQUAL,
    LessOrEqual = LEQUAL,
    Greater = GREATER,
    NotEqual = NOTEQUAL,
    GreaterOrEqual = GEQUAL,
    Always = ALWAYS,
});

gl_names!(StencilOp, "stencil operation" {
    Keep = KEEP,
    Zero = ZERO,
    Replace = REPLACE,
    IncrementClamp = INCR,
    DecrementClamp = DECR,
    Invert = INVERT,
    IncrementWrap = INCR_WRAP,
    DecrementWrap = DECR_WRAP,
});

gl_names!(BlendFactor, "blend factor" {
    Zero = ZERO,
    One = ONE,
    SrcColor = SRC_COLOR,
    OneMinusSrcColor = ONE_MINUS_SRC_COLOR,
    DstColor = DST_COLOR,
    OneMinusDstColor = ONE_MINUS_DST_COLOR,
    SrcAlpha = SRC_ALPHA,
    OneMinusSrcAlpha = ONE_MINUS_SRC_ALPHA,
    DstAlpha = DST_ALPHA,
    OneMinusDstAlpha = ONE_MINUS_DST_ALPHA,
    ConstantColor = CONSTANT_COLOR,
    OneMinusConstantColor = ONE_MINUS_CONSTANT_COLOR,
    ConstantAlpha = CONSTANT_ALPHA,
    OneMinusConstantAlpha = ONE_MINUS_CONSTANT_ALPHA,
    SrcAlphaSaturate = SRC_ALPHA_SATURATE,
    Src1Color = SRC1_COLOR,
    OneMinusSrc1Color = ONE_MINUS_SRC1_COLOR,
    Src1Alpha = SRC1_ALPHA,
    OneMinusSrc1Alpha = ONE_MINUS_SRC1_ALPHA,
});

gl_names!(BlendOp, "blend equation" {
    Add = FUNC_ADD,
    Subtract = FUNC_SUBTRACT,
    ReverseSubtract = FUNC_REVERSE_SUBTRACT,
    Min = MIN,
    Max = MAX,
});

gl_names!(LogicOp, "logic operation" {
    Clear = CLEAR,
    And = AND,
    AndReverse = AND_REVERSE,
    Copy = COPY,
    AndInverted = AND_INVERTED,
    NoOp = NOOP,
    Xor = XOR,
    Or = OR,
    Nor = NOR,
    Equivalent = EQUIV,
    Invert = INVERT,
    OrReverse = OR_REVERSE,
    CopyInverted = COPY_INVERTED,
    OrInverted = OR_INVERTED,
    Nand = NAND,
    Set = SET,
});

#[derive(Clone)]
pub struct Alpha {
    pub test: Compare,
    pub reference: f32,
    pub clamp_fragment_color: Clamping,
    /// Only the compatibility profile clamps to 0 what it draws to signed fixed point.
    pub keeps_negative_colors: bool,
}

impl Default for Alpha {
    fn default() -> Self {
        Self {
            test: Compare::Always,
            reference: 0.0,
            clamp_fragment_color: Clamping::FixedOnly,
            keeps_negative_colors: false,
        }
    }
}

#[derive(Clone)]
pub struct Blend {
    /// For each draw buffer, that of red, green and blue and that of alpha.
    pub equations: [[BlendEquation; 2]; MAX_COLOR_ATTACHMENTS],
    pub constant: [f32; 4],
    pub logic_op: LogicOp,
    /// For each draw buffer: 1 red, 2 green, 4 blue, 8 alpha.
    pub write_masks: [u8; MAX_COLOR_ATTACHMENTS],
    pub index_mask: u32,
}

impl Blend {
    /// What `glGet` says of a draw buffer.
    pub fn value(&self, name: u32, draw_buffer: usize) -> Option<Value> {
        let [color, alpha] = self.equations[draw_buffer];
        Some(match name {
            gl::BLEND_SRC | gl::BLEND_SRC_RGB => color.src.into(),
            gl::BLEND_DST | gl::BLEND_DST_RGB => color.dst.into(),
            gl::BLEND_SRC_ALPHA => alpha.src.into(),
            gl::BLEND_DST_ALPHA => alpha.dst.into(),
            gl::BLEND_EQUATION_RGB => color.op.into(),
            gl::BLEND_EQUATION_ALPHA => alpha.op.into(),
            gl::COLOR_WRITEMASK => self.channels(draw_buffer).into(),
            _ => return None,
        })
    }

    /// Whether red, green, blue and alpha are written to a draw buffer.
    pub fn channels(&self, draw_buffer: usize) -> [bool; 4] {
        std::array::from_fn(|channel| self.write_masks[draw_buffer] >> channel & 1 != 0)
    }
}

impl Default for Blend {
    fn default() -> Self {
        Self {
            equations: Default::default(),
            constant: [0.0; 4],
            logic_op: LogicOp::Copy,
            write_masks: [0xf; MAX_COLOR_ATTACHMENTS],
            index_mask: u32::MAX,
        }
    }
}

#[derive(Clone, Default)]
pub struct ClearColor {
    /// Not clamped.
    pub color: [f32; 4],
    /// The bits that EXT_texture_integer's commands gave for buffers of integers.
    pub integers: Option<[u32; 4]>,
    pub index: f32,
}

#[derive(Clone)]
pub struct Depth {
    pub test: Compare,
    pub write: bool,
    pub clear: f64,
    pub bounds: [f32; 2],
}

impl Default for Depth {
    fn default() -> Self {
        Self { test: Compare::Less, write: true, clear: 1.0, bounds: [0.0, 1.0] }
    }
}

#[derive(Clone, Copy)]
pub struct StencilFace {
    pub test: Compare,
    pub reference: i32,
    pub value_mask: u32,
    pub write_mask: u32,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
    pub pass: StencilOp,
}

impl Default for StencilFace {
    fn default() -> Self {
        Self {
            test: Compare::Always,
            reference: 0,
            value_mask: u32::MAX,
            write_mask: u32::MAX,
            fail: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
            pass: StencilOp::Keep,
        }
    }
}

#[derive(Clone, Default)]
pub struct Stencil {
    /// The front, the back of OpenGL 2.0, and the back of `EXT_stencil_two_side`.
    pub faces: [StencilFace; 3],
    /// `glActiveStencilFaceEXT(GL_BACK)`.
    pub back_is_active: bool,
    pub clear: i32,
}

impl State {
    /// The scissor rectangle, while the test is on.
    pub fn active_scissor(&self) -> Option<Rect> {
        self.is_on(Switch::ScissorTest).then_some(self.scissor)
    }

    /// What the scissor test leaves of a framebuffer of `size`, if anything.
    pub fn scissored(&self, size: [u32; 2]) -> Option<Rect> {
        let whole = Rect::of_size(size);
        whole.intersect(self.active_scissor().unwrap_or(whole))
    }

    /// Whether the colours of a pixel rectangle reach the draw buffers as they are, within the scissor.
    pub fn writes_colors_unchanged(&self) -> bool {
        use Switch::*;
        const FRAGMENT_WORK: [Switch; 15] = [
            Texture1d,
            Texture2d,
            Texture3d,
            TextureCube,
            TextureRectangle,
            Lighting,
            ColorSum,
            Fog,
            AlphaTest,
            StencilTest,
            DepthBounds,
            DepthTest,
            Blend,
            ColorLogicOp,
            FramebufferSrgb,
        ];
        !FRAGMENT_WORK.into_iter().any(|switch| self.is_on(switch))
            && !self.programs.any_in_use(&self.enables)
            && self.blend.write_masks[0] == 0xf
    }

    /// The logic operation in force. Each of the two colour modes has its own switch.
    #[inline]
    pub fn logic_op(&self) -> Option<LogicOp> {
        self.is_on(if self.is_indexed { Switch::IndexLogicOp } else { Switch::ColorLogicOp })
            .then_some(self.blend.logic_op)
    }

    /// The bits of a colour index that are written, if they are some but not all.
    #[inline]
    pub fn partial_index_mask(&self) -> Option<u8> {
        Some(self.blend.index_mask as u8).filter(|&mask| self.is_indexed && mask != 0 && mask != u8::MAX)
    }

    /// The channels that are written to each draw buffer.
    pub fn write_masks(&self) -> [u8; MAX_COLOR_ATTACHMENTS] {
        match self.is_indexed {
            true => [if self.blend.index_mask as u8 == 0 { 0 } else { 0xf }; _],
            false => self.blend.write_masks,
        }
    }
}
