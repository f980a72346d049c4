//! The arithmetic that `glPixelTransfer` and `glPixelMap` apply to pixels on their way (GL 2.1, section 3.6.5).

use super::imaging::ScaleAndBias;
use super::{Content, Rgba};
use crate::gl;

/// `GL_MAX_PIXEL_MAP_TABLE`.
pub const MAX_MAP_LENGTH: usize = 1 << 16;

/// The state that `glPixelTransfer` sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransferModes {
    pub map_color: bool,
    pub map_stencil: bool,
    pub index_shift: i32,
    pub index_offset: i32,
    pub scale: Rgba,
    pub bias: Rgba,
    pub(super) depth_scale: f32,
    pub(super) depth_bias: f32,
    pub after_convolution: ScaleAndBias,
    pub after_matrix: ScaleAndBias,
}

impl Default for TransferModes {
    fn default() -> Self {
        Self {
            map_color: false,
            map_stencil: false,
            index_shift: 0,
            index_offset: 0,
            scale: [1.0; 4],
            bias: [0.0; 4],
            depth_scale: 1.0,
            depth_bias: 0.0,
            after_convolution: ScaleAndBias::default(),
            after_matrix: ScaleAndBias::default(),
        }
    }
}

impl TransferModes {
    /// The scale or bias of this name.
    pub fn factor_mut(&mut self, name: u32) -> Option<&mut f32> {
        Some(match name {
            gl::RED_SCALE => &mut self.scale[0],
            gl::GREEN_SCALE => &mut self.scale[1],
            gl::BLUE_SCALE => &mut self.scale[2],
            gl::ALPHA_SCALE => &mut self.scale[3],
            gl::DEPTH_SCALE => &mut self.depth_scale,
            gl::RED_BIAS => &mut self.bias[0],
            gl::GREEN_BIAS => &mut self.bias[1],
            gl::BLUE_BIAS => &mut self.bias[2],
            gl::ALPHA_BIAS => &mut self.bias[3],
            gl::DEPTH_BIAS => &mut self.depth_bias,
            gl::POST_CONVOLUTION_RED_SCALE..=gl::POST_CONVOLUTION_ALPHA_BIAS => {
                &mut self.after_convolution.0.as_flattened_mut()[(name - gl::POST_CONVOLUTION_RED_SCALE) as usize]
            }
            gl::POST_COLOR_MATRIX_RED_SCALE..=gl::POST_COLOR_MATRIX_ALPHA_BIAS => {
                &mut self.after_matrix.0.as_flattened_mut()[(name - gl::POST_COLOR_MATRIX_RED_SCALE) as usize]
            }
            _ => return None,
        })
    }
}

/// The tables that `glPixelMap` sets, in the order of their enums. None is empty, and the lengths of those that an
/// index selects from are powers of two.
#[derive(Clone, Debug)]
pub struct PixelMaps(pub [Vec<f32>; 10]);

impl PixelMaps {
    const INDEX_TO_INDEX: usize = 0;
    const STENCIL_TO_STENCIL: usize = 1;
    /// The first of the four maps from an index to a colour component.
    pub const INDEX_TO_COLOR: usize = 2;
    /// The first of the four maps from a colour component to itself.
    pub const COLOR_TO_COLOR: usize = 6;

    fn by_index(&self, map: usize, index: u32) -> f32 {
        let table = &self.0[map];
        table[index as usize & (table.len() - 1)]
    }

    fn by_component(&self, map: usize, value: f32) -> f32 {
        let table = &self.0[map];
        table[(value.clamp(0.0, 1.0) * (table.len() - 1) as f32 + 0.5) as usize]
    }
}

impl Default for PixelMaps {
    fn default() -> Self {
        Self(std::array::from_fn(|_| vec![0.0]))
    }
}

/// The transfer modes and maps in force.
#[derive(Clone, Copy, Debug)]
pub struct Transfer<'a> {
    pub modes: &'a TransferModes,
    pub maps: &'a PixelMaps,
    /// Colours have been transferred already, on their way through the imaging subset.
    pub passes_colors: bool,
}

impl Transfer<'_> {
    /// Whether the values of such pixels would be altered.
    pub fn changes(&self, content: Content) -> bool {
        let modes = self.modes;
        let depths = modes.depth_scale != 1.0 || modes.depth_bias != 0.0;
        let stencils = modes.map_stencil || modes.index_shift != 0 || modes.index_offset != 0;
        match content {
            Content::Color(_) if self.passes_colors => false,
            Content::Color(_) => modes.map_color || modes.scale != [1.0; 4] || modes.bias != [0.0; 4],
            Content::Integer(_) => false,
            Content::ColorIndex => true,
            Content::Depth => depths,
            Content::Stencil => stencils,
            Content::DepthStencil => depths || stencils,
        }
    }

    pub(super) fn color(&self, color: Rgba) -> Rgba {
        if self.passes_colors {
            return color;
        }
        std::array::from_fn(|index| {
            let value = color[index] * self.modes.scale[index] + self.modes.bias[index];
            if self.modes.map_color { self.maps.by_component(PixelMaps::COLOR_TO_COLOR + index, value) } else { value }
        })
    }

    pub(super) fn color_of_index(&self, index: u32) -> Rgba {
        let index = self.shifted(index);
        std::array::from_fn(|component| self.maps.by_index(PixelMaps::INDEX_TO_COLOR + component, index))
    }

    /// A colour index that stays one.
    pub fn index(&self, index: u32) -> u32 {
        let index = self.shifted(index);
        if self.modes.map_color { self.maps.by_index(PixelMaps::INDEX_TO_INDEX, index).round() as u32 } else { index }
    }

    pub(super) fn depth(&self, depth: f64) -> f64 {
        depth * f64::from(self.modes.depth_scale) + f64::from(self.modes.depth_bias)
    }

    pub(super) fn stencil(&self, index: u32) -> u32 {
        let index = self.shifted(index);
        if self.modes.map_stencil { self.maps.by_index(PixelMaps::STENCIL_TO_STENCIL, index) as u32 } else { index }
    }

    fn shifted(&self, index: u32) -> u32 {
        let distance = self.modes.index_shift.unsigned_abs();
        let shifted =
            if self.modes.index_shift < 0 { index.unbounded_shr(distance) } else { index.unbounded_shl(distance) };
        shifted.wrapping_add_signed(self.modes.index_offset)
    }
}
