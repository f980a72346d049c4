//! The state that draws use, and the commands that a change in it becomes.

pub(super) mod bind;
pub(crate) mod capture;
pub(super) mod draw;
pub(super) mod recent;
pub(crate) mod state;
pub(super) mod texture_sets;
