//! The ways to supply vertices: one by one, from arrays and buffers, and from evaluators.

mod apple;
mod arrays;
mod buffer_ranges;
pub(super) mod buffers;
mod capture;
mod drawing;
mod evaluators;
pub(super) mod generic_arrays;
mod immediate;
mod packed;
mod raster_position;
pub(super) mod sgis_multitexture;

pub use apple::bind_any_vertex_array;
pub use arrays::{client_switch_slot, turn_client_state};
