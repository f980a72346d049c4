//! What the language provides: its words, types, variables and functions, each found by name.

pub mod functions;
pub mod textures;
pub mod variables;
pub mod words;
