//! The objects that recorders share: images, their views, samplers, buffers and programs.
//!
//! Each is a cheap handle that any thread may clone or drop at any time; submitted work keeps what it uses alive.
//! Calls `device`, `pipeline` and `gpu`.

pub(crate) mod buffer;
pub(crate) mod image;
mod image_desc;
pub(crate) mod program;
pub(crate) mod target;
pub(crate) mod view;
