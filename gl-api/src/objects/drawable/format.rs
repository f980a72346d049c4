//! Which buffers a drawable has, and how they are stored.

use vk_backend::{Capabilities, Format, FormatUses};

use crate::format::{InternalFormat, Storage};
use crate::gl;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorBuffer {
    /// Without stereo, every front and back buffer is a left one.
    Left(Side),
    Right(Side),
    Auxiliary(u8),
}

impl ColorBuffer {
    /// In the order of their places among a framebuffer's colours.
    pub const ALL: [Self; 4 + PixelFormat::MAX_AUX_BUFFERS as usize] = {
        use {ColorBuffer::*, Side::*};
        [Left(Front), Left(Back), Right(Front), Right(Back), Auxiliary(0), Auxiliary(1), Auxiliary(2), Auxiliary(3)]
    };
}

/// Which buffers a drawable has. Red, green and blue always have 8 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    /// With 0, the image's alpha channel holds anything, and must read as 1.
    pub alpha_bits: u8,
    pub depth_bits: u8,
    pub stencil_bits: u8,
    /// Of each channel.
    pub accum_bits: u8,
    /// 0 without multisampling.
    pub samples: u8,
    pub double_buffered: bool,
    /// Whether a pixel is a colour index of 8 bits, which each of its channels then holds.
    pub is_indexed: bool,
    pub is_stereo: bool,
    pub aux_buffers: u8,
    /// Whether `GL_FRAMEBUFFER_SRGB` has an effect.
    pub is_srgb_capable: bool,
}

impl PixelFormat {
    /// The order of X servers and swapchains, so that presenting converts nothing.
    pub const COLOR: Format = Format::Bgra8Either;
    /// As many as OpenGL has names for.
    pub const MAX_AUX_BUFFERS: u8 = 4;

    pub fn has(self, buffer: ColorBuffer) -> bool {
        match buffer {
            ColorBuffer::Left(side) => side == Side::Front || self.double_buffered,
            ColorBuffer::Right(side) => self.is_stereo && self.has(ColorBuffer::Left(side)),
            ColorBuffer::Auxiliary(number) => number < self.aux_buffers,
        }
    }

    pub fn is_drawable(self, capabilities: &Capabilities) -> bool {
        let mut images = [Self::COLOR].into_iter().chain(self.depth_stencil(capabilities));
        images.all(|image| {
            let support = capabilities.format(image);
            support.uses.contains(FormatUses::ATTACH) && support.sample_counts & u32::from(self.samples.max(1)) != 0
        })
    }

    pub fn color_storage(self) -> Storage {
        let names = if self.is_srgb_capable { [gl::SRGB, gl::SRGB_ALPHA] } else { [gl::RGB, gl::RGBA] };
        Storage { internal: InternalFormat::known(names[usize::from(self.alpha_bits > 0)]), device: Self::COLOR }
    }

    pub fn depth_stencil_storage(self, capabilities: &Capabilities) -> Option<Storage> {
        let internal = InternalFormat::known(match (self.depth_bits, self.stencil_bits) {
            (16, 0) => gl::DEPTH_COMPONENT16,
            (32, 0) => gl::DEPTH_COMPONENT32F,
            (32, _) => gl::DEPTH32F_STENCIL8,
            _ => gl::DEPTH_STENCIL,
        });
        Some(Storage { internal, device: self.depth_stencil(capabilities)? })
    }

    pub fn depth_stencil(self, capabilities: &Capabilities) -> Option<Format> {
        match (self.depth_bits, self.stencil_bits) {
            (0, 0) => None,
            (16, 0) => Some(Format::D16),
            (32, 0) => Some(Format::D32F),
            (32, _) => Some(Format::D32FS8),
            _ => Some(capabilities.depth_stencil_format()),
        }
    }
}
