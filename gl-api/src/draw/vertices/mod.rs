//! Vertices and primitives in the application's terms, and their conversion. Knows nothing of batches or shaders.

mod adjacency;
mod elements;
mod fetch;
mod packed;
mod primitives;
mod trimmed;
mod types;
mod views;

pub use elements::{ElementBuffer, Elements, IndexSlice, IndexType};
pub use fetch::{ArrayView, unpack_word};
pub use packed::{Packed, Vec4};
pub use primitives::{Class, Mode, Order, PIECE_VERTICES, turns_clockwise};
pub use trimmed::{PADDING, Trimmed};
pub use types::InputTypes;
pub use views::{ArrayViews, Changes, Motion};
