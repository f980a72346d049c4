//! Shader source for fixed function and the helper passes, and what the translator and the backend must agree on: the
//! stages, and where a shader finds its resources.

pub mod layout;
pub mod passes;
mod primitive;
mod stage;

pub use primitive::Primitive;
pub use stage::{Half, PerHalf, PerStage, Stage};

/// The GLSL 1.20 functions that fixed function is put together from. Each file may call those before it.
pub const FIXED_FUNCTION: [&str; 8] = [
    include_str!("../fixed/transform.glsl"),
    include_str!("../fixed/lighting.glsl"),
    include_str!("../fixed/texenv.glsl"),
    include_str!("../fixed/sampling.glsl"),
    include_str!("../fixed/fog.glsl"),
    include_str!("../fixed/index.glsl"),
    include_str!("../fixed/raster.glsl"),
    include_str!("../fixed/pieces.glsl"),
];
