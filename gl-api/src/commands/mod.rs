//! The GL commands, one file to a topic. `#[command]` registers each, so nothing here is called from outside.
//! Calls everything but `winsys`.

mod attribute_stack;
mod control;
mod debug;
pub mod direct;
mod fixed;
mod fragment_ops;
mod framebuffers;
mod get;
mod lists;
mod pixels;
mod programs;
mod queries;
mod rasterization;
mod render_modes;
mod robustness;
mod syncs;
#[cfg(test)]
mod tests;
mod textures;
mod vertices;

/// What nearly every file of commands needs.
mod prelude {
    pub use arbvk_macros::command;

    pub use crate::boundary::*;
    pub use crate::context::Context;
    pub(crate) use crate::error::ensure;
    pub use crate::error::{Code, Error, Result};
    pub use crate::state::Switch;
    pub(crate) use crate::{fallible, gl};
}
