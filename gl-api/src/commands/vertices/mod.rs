//! The ways to supply vertices: one by one, from arrays and buffers, and from evaluators.

mod arrays;
mod buffer_ranges;
mod buffers;
mod capture;
mod drawing;
mod evaluators;
mod generic_arrays;
mod immediate;
mod packed;
mod raster_position;

pub use arrays::{client_switch_slot, turn_client_state};
