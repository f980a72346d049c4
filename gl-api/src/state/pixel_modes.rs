//! What happens to pixels on their way between client memory and images.

use super::{Clamping, ImagingModes, State};
use crate::error::{Error, Result};
use crate::format::{PixelStore, Transfer, TransferModes};
use crate::gl;

/// Client state, which `glPushClientAttrib` saves.
#[derive(Clone, Copy, Default)]
pub struct PixelStores {
    pub pack: PixelStore,
    pub unpack: PixelStore,
}

#[derive(Clone)]
pub struct PixelModes {
    pub transfer: TransferModes,
    pub imaging: ImagingModes,
    pub zoom: [f32; 2],
}

impl Default for PixelModes {
    fn default() -> Self {
        Self { transfer: TransferModes::default(), imaging: ImagingModes::default(), zoom: [1.0; 2] }
    }
}

#[derive(Clone, Copy)]
pub struct ClampReadColor(pub Clamping);

impl Default for ClampReadColor {
    fn default() -> Self {
        Self(Clamping::FixedOnly)
    }
}

impl State {
    pub fn pixel_transfer(&self) -> Transfer<'_> {
        Transfer { modes: &self.pixel_modes.transfer, maps: &self.pixel_maps, passes_colors: self.is_imaging() }
    }
}

impl super::State {
    /// `glClampColor`. Colours in records are clamped or not to match, so it dirties them all.
    pub fn set_clamping(&mut self, target: u32, clamping: Clamping) -> Result {
        match target {
            gl::CLAMP_VERTEX_COLOR => self.lighting_mut().clamp_vertex_color = clamping,
            gl::CLAMP_FRAGMENT_COLOR => self.alpha_mut().clamp_fragment_color = clamping,
            gl::CLAMP_READ_COLOR => *self.clamp_read_color_mut() = ClampReadColor(clamping),
            _ => return Err(Error::invalid_enum("clamping target", target)),
        }
        self.dirty = super::Dirty::all();
        Ok(())
    }
}
