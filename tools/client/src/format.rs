/// What to ask of the default framebuffer. Colour is always 8 bits a channel.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub width: i32,
    pub height: i32,
    pub alpha_bits: i32,
    pub depth_bits: i32,
    pub stencil_bits: i32,
    pub samples: i32,
    /// Windows only: EGL has no accumulation buffers.
    pub accum_bits: i32,
    /// Windows only: a pbuffer has just a back buffer.
    pub double_buffered: bool,
    /// Windows only, as is the next.
    pub is_stereo: bool,
    pub aux_buffers: i32,
    /// Windows only: colour-index mode, which has no alpha.
    pub is_indexed: bool,
    /// Pbuffers only: whether the context is of OpenGL ES, 2.0 or newer.
    pub is_es: bool,
}

impl Format {
    /// RGBA with depth and stencil.
    pub const fn new(width: i32, height: i32) -> Self {
        Self {
            width,
            height,
            alpha_bits: 8,
            depth_bits: 24,
            stencil_bits: 8,
            samples: 0,
            accum_bits: 0,
            double_buffered: true,
            is_stereo: false,
            aux_buffers: 0,
            is_indexed: false,
            is_es: false,
        }
    }
}
