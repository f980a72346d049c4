//! All that changes or reads images and buffers without the caller's shaders.

pub(crate) mod blit;
mod buffers;
mod clear;
mod copy;
pub(super) mod helper;
mod mipmaps;
pub(crate) mod readback;
mod recolor;
mod stencil;
