//! Vertices and primitives in the application's terms, and their conversion. Knows nothing of batches or shaders.

mod adjacency;
mod elements;
mod fetch;
mod packed;
mod primitives;
mod trimmed;
mod types;

pub use elements::{Elements, IndexSlice, IndexType};
pub use fetch::{ArrayView, ArrayViews, unpack_word};
pub use packed::{Packed, Vec4};
pub use primitives::{Class, Mode, Order, PIECE_VERTICES, turns_clockwise};
pub use trimmed::{PADDING, Trimmed};
pub use types::InputTypes;
