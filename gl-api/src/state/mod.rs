//! A context's state as plain data, in the groups that the attribute stacks save.
//!
//! A group is read with `state.fog()` and changed with `state.fog_mut()`, which also marks it dirty for the next draw.
//! What state only refers to has editors too: `values` for uniforms and parameters, and the context's for shared objects.
//! Changing state never flushes: draws capture what they need when they are issued.
//! Calls `objects`, `format` and `boundary`.

mod arrays;
mod assembly;
mod buffer_ranges;
mod capture;
mod dirty;
mod enables;
mod evaluators;
mod fragment;
mod framebuffers;
mod imaging;
mod lighting;
mod matrices;
mod pixel_modes;
mod programs;
mod raster;
mod texture_units;
mod texturing;
mod values;
mod vertex;

pub use arrays::*;
pub use assembly::*;
pub use buffer_ranges::*;
pub use capture::*;
pub use dirty::Dirty;
pub use enables::{Enables, Switch};
pub use evaluators::*;
pub use fragment::*;
pub use framebuffers::*;
use glam::Vec4;
pub use imaging::*;
pub use lighting::*;
pub use matrices::*;
pub use pixel_modes::*;
pub use programs::*;
pub use raster::*;
pub use texture_units::*;
pub use texturing::*;
use translator::limits::TEXTURE_COORDS;
pub use values::*;
pub use vertex::*;
use vk_backend::Rect;

use crate::api::{Profile, Row};
use crate::format::PixelMaps;
use crate::gl;

/// Declares the groups: `reader, editor: type, what editing dirties, the attribute bit that saves it`.
macro_rules! groups {
    (
        server { $($field:ident, $editor:ident: $ty:ty, $($dirty:ident)|*, $bit:ident;)* }
        other { $($other:ident, $other_editor:ident: $other_ty:ty, $($other_dirty:ident)|*;)* }
    ) => {
        #[derive(Default)]
        pub struct State {
            dirty: Dirty,
            /// Those who have read a uniform buffer that the application can change without a call.
            volatile_readers: std::cell::Cell<crate::objects::Readers>,
            enables: Enables,
            matrices: Matrices,
            arrays: Arrays,
            $($field: $ty,)*
            $($other: $other_ty,)*
        }

        /// What `glPushAttrib` saved of [`State`]. It takes several kilobytes, and so is filled and emptied in place.
        #[derive(Default)]
        pub struct Saved {
            bits: u32,
            enables: Enables,
            $($field: Option<$ty>,)*
        }

        impl State {
            $(groups!(@accessors $field, $editor, $ty, $($dirty)*);)*
            $(groups!(@accessors $other, $other_editor, $other_ty, $($other_dirty)*);)*

            /// `saved` is empty.
            pub fn save(&mut self, bits: u32, saved: &mut Saved) {
                self.commit_color_material();
                (saved.bits, saved.enables) = (bits, self.enables);
                $(if bits & gl::$bit != 0 {
                    saved.$field = Some(self.$field.clone());
                })*
            }

            /// Leaves `saved` empty.
            pub fn restore(&mut self, saved: &mut Saved) {
                self.commit_color_material();
                self.dirty |= self.enables.restore(&saved.enables, saved.bits);
                $(if let Some(group) = &saved.$field {
                    self.$editor().clone_from(group);
                    saved.$field = None;
                })*
            }
        }
    };
    (@accessors $field:ident, $editor:ident, $ty:ty, $($dirty:ident)*) => {
        #[inline]
        pub fn $field(&self) -> &$ty {
            &self.$field
        }

        #[inline]
        pub fn $editor(&mut self) -> &mut $ty {
            $(self.dirty |= Dirty::$dirty;)*
            &mut self.$field
        }
    };
}

groups! {
    server {
        current, current_mut: Current, CURRENT, CURRENT_BIT;
        raster_position, raster_position_mut: RasterPosition, , CURRENT_BIT;
        transform, transform_mut: Transform, TRANSFORM, TRANSFORM_BIT;
        matrix_mode, matrix_mode_mut: MatrixMode, , TRANSFORM_BIT;
        lighting, lighting_mut: Lighting, LIGHTING, LIGHTING_BIT;
        stored_materials, materials_mut: [Material; 2], MATERIAL, LIGHTING_BIT;
        fog, fog_mut: Fog, FOG, FOG_BIT;
        tex_gen, tex_gen_mut: [Generation; TEXTURE_COORDS], TEX_GEN, TEXTURE_BIT;
        tex_env, tex_env_mut: PerUnit<TexEnv>, TEX_ENV, TEXTURE_BIT;
        env_colors, env_colors_mut: PerUnit<Vec4>, ENV_COLOR, TEXTURE_BIT;
        bump_matrices, bump_matrices_mut: [glam::Mat2; TEXTURE_COORDS], ENV_COLOR, TEXTURE_BIT;
        point, point_mut: Point, POINT, POINT_BIT;
        line, line_mut: Line, LINE, LINE_BIT;
        polygon, polygon_mut: Polygon, POLYGON, POLYGON_BIT;
        polygon_stipple, polygon_stipple_mut: PolygonStipple, POLYGON, POLYGON_STIPPLE_BIT;
        multisample, multisample_mut: Multisample, MULTISAMPLE, MULTISAMPLE_BIT;
        viewport, viewport_mut: Viewport, VIEWPORT, VIEWPORT_BIT;
        scissor, scissor_mut: Rect, VIEWPORT, SCISSOR_BIT;
        alpha, alpha_mut: Alpha, ALPHA_TEST, COLOR_BUFFER_BIT;
        blend, blend_mut: Blend, BLEND, COLOR_BUFFER_BIT;
        clear_color, clear_color_mut: ClearColor, , COLOR_BUFFER_BIT;
        depth, depth_mut: Depth, DEPTH_STENCIL, DEPTH_BUFFER_BIT;
        stencil, stencil_mut: Stencil, DEPTH_STENCIL, STENCIL_BUFFER_BIT;
        hints, hints_mut: Hints, , HINT_BIT;
        list_base, list_base_mut: u32, , LIST_BIT;
        grids, grids_mut: Grids, , EVAL_BIT;

        texture_units, texture_units_mut: TextureUnits, TEXTURES, TEXTURE_BIT;
        pixel_modes, pixel_modes_mut: PixelModes, , PIXEL_MODE_BIT;
        clamp_read_color, clamp_read_color_mut: ClampReadColor, , COLOR_BUFFER_BIT;
        clear_accum, clear_accum_mut: [f32; 4], , ACCUM_BUFFER_BIT;
    }
    other {
        history, history_mut: History, TEX_GEN | LIGHTING;
        material_inputs, material_inputs_mut: u32, LIGHTING;
        is_indexed, is_indexed_mut: bool, ;
        render_mode, render_mode_mut: RenderMode, ;
        condition, condition_mut: Option<bool>, ;
        maps, maps_mut: Maps, ;
        transfer_buffers, transfer_buffers_mut: TransferBuffers, ;
        uniform_buffers, uniform_buffers_mut: UniformBuffers, UNIFORMS | FRAGMENT_UNIFORMS | UNIFORM_ARRAYS;
        captures, captures_mut: Captures, ;

        framebuffers, framebuffers_mut: Framebuffers, FRAMEBUFFER;
        pixel_stores, pixel_stores_mut: PixelStores, ;
        pixel_maps, pixel_maps_mut: PixelMaps, ;
        imaging, imaging_mut: Box<Imaging>, ;
        proxies, proxies_mut: Proxies, ;

        programs, programs_mut: Programs, PROGRAM;
    }
}

impl Saved {
    /// Makes it fit for another context.
    pub fn set_apart(&mut self) {
        self.texture_units = self.texture_units.take().map(TextureUnits::apart);
    }

    pub fn texture_units(&self) -> Option<&TextureUnits> {
        self.texture_units.as_ref()
    }
}

impl State {
    /// The state that a context starts with. What other profiles always do is a switch that they have no name for.
    pub fn new(Row { profile, version }: Row) -> Self {
        let mut state = Self { texture_units: TextureUnits::new(profile), ..Self::default() };
        let is_es = profile == Profile::Es;
        state.enables.set(Switch::PointSprite, (profile != Profile::Compatibility).into());
        state.enables.set(Switch::ProgramPointSize, is_es.into());
        state.enables.set(Switch::FramebufferSrgb, is_es.into());
        state.enables.set(Switch::SeamlessCube, (is_es && version >= [3, 0]).into());
        state.framebuffers.is_always_back = is_es;
        state.alpha.keeps_negative_colors = profile != Profile::Compatibility;
        state
    }

    pub fn enables(&self) -> &Enables {
        &self.enables
    }

    /// Whether any bit of a switch is on.
    #[inline]
    pub fn is_on(&self, switch: Switch) -> bool {
        self.enables.mask(switch) != 0
    }

    /// Turns some bits of a switch on or off.
    #[inline]
    pub fn turn(&mut self, switch: Switch, bits: u16, on: bool) {
        let old = self.enables.mask(switch);
        let new = if on { old | bits } else { old & !bits };
        if new != old {
            if switch == Switch::ColorMaterial {
                self.commit_color_material();
            }
            self.enables.set(switch, new);
            self.dirty |= switch.dirties();
        }
    }

    /// Whether commands make fragments, as they do not in selection, in feedback, or when told to discard them.
    #[inline]
    pub fn is_rendering(&self) -> bool {
        self.render_mode == RenderMode::Render
            && self.condition != Some(false)
            && !self.is_on(Switch::RasterizerDiscard)
    }
}
