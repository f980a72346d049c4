//! The plain data that passes between an OpenGL implementation and the translator.
//!
//! A [`Key`] goes in and a [`Signature`] comes out. Nothing here calls the rest of the crate.

mod key;
mod program;
mod record;
mod slot;
mod variant;

pub use key::*;
pub use program::*;
pub use record::*;
pub use shaders::layout::{Binding, ResourceLayout, Route};
pub use shaders::{Half, PerHalf, PerStage, Primitive, Stage};
pub use slot::*;
pub use variant::*;

/// The resources that shaders may use, which an implementation reports through `glGet`.
pub mod limits {
    /// `GL_MAX_LIGHTS`.
    pub const LIGHTS: usize = 8;
    /// `GL_MAX_CLIP_PLANES`, which is also `GL_MAX_CLIP_DISTANCES`.
    pub const CLIP_PLANES: usize = 8;
    /// `GL_MAX_TEXTURE_UNITS` and `GL_MAX_TEXTURE_COORDS`.
    pub const TEXTURE_COORDS: usize = 8;
    /// `GL_MAX_TEXTURE_IMAGE_UNITS` and `GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS`.
    pub const STAGE_SAMPLERS: usize = 16;
    /// `GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS`.
    pub const COMBINED_SAMPLERS: usize = 48;
    /// The points that uniform blocks can be bound to.
    pub const UNIFORM_BUFFER_BINDINGS: usize = 72;
    /// `GL_MIN_PROGRAM_TEXEL_OFFSET` to `GL_MAX_PROGRAM_TEXEL_OFFSET`.
    pub const TEXEL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;
    /// `GL_MAX_VERTEX_UNIFORM_BLOCKS`, and the same for the other stages.
    pub const STAGE_UNIFORM_BLOCKS: usize = 16;
    /// `GL_MAX_UNIFORM_BLOCK_SIZE`.
    pub const UNIFORM_BLOCK_BYTES: usize = 1 << 16;
    pub use shaders::layout::CAPTURE_BUFFERS;
    /// `GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS`.
    pub const CAPTURED_INTERLEAVED: usize = 64;
    /// `GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS`.
    pub const CAPTURED_SEPARATE: usize = CAPTURED_INTERLEAVED / CAPTURE_BUFFERS;
    /// `GL_MAX_VERTEX_ATTRIBS`.
    pub const VERTEX_ATTRIBUTES: usize = 16;
    /// `GL_MAX_DRAW_BUFFERS`.
    pub const DRAW_BUFFERS: usize = 8;
    /// `GL_MAX_VARYING_FLOATS`.
    pub const VARYING_FLOATS: usize = 64;
    /// `GL_MAX_VERTEX_UNIFORM_COMPONENTS` and `GL_MAX_FRAGMENT_UNIFORM_COMPONENTS`.
    pub const UNIFORM_COMPONENTS: usize = 16384;

    /// The locations at which every device gives a geometry stage its inputs.
    pub(crate) const GEOMETRY_LOCATIONS: usize = 16;
    /// `GL_MAX_GEOMETRY_OUTPUT_VERTICES`, which every device has.
    pub const GEOMETRY_VERTICES: usize = 256;
    /// `GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS`, likewise.
    pub const GEOMETRY_TOTAL_OUTPUTS: usize = 1024;

    /// The limits that a device may lower. The default lowers none.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct DeviceLimits {
        /// The floats that the device passes between the stages, the built-in ones included.
        pub varyings: usize,
        /// Up to [`COMBINED_SAMPLERS`].
        pub samplers: usize,
        /// Up to [`DRAW_BUFFERS`].
        pub draw_buffers: usize,
        /// Whether blending can take a second colour.
        pub has_second_source: bool,
    }

    impl DeviceLimits {
        /// What is left beside the position, the point size and the clip distances, in whole vectors.
        pub fn room_for_varyings(&self) -> usize {
            self.varyings.saturating_sub(4 + 4 + CLIP_PLANES.next_multiple_of(4)) / 4 * 4
        }

        /// The components that one vertex gives the next stage, its position included, as GLSL 1.50 counts them.
        pub fn vertex_components(&self) -> usize {
            self.varyings.min(128)
        }

        /// Up to [`VARYING_FLOATS`].
        pub fn varying_floats(&self) -> usize {
            self.room_for_varyings().min(VARYING_FLOATS)
        }
    }

    impl Default for DeviceLimits {
        fn default() -> Self {
            Self {
                varyings: usize::MAX,
                samplers: COMBINED_SAMPLERS,
                draw_buffers: DRAW_BUFFERS,
                has_second_source: true,
            }
        }
    }
}
