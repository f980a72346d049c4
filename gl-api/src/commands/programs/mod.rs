//! Shaders and programs: ARB_shader_objects and its OpenGL 2.0 form, and the assembly languages.

pub(super) mod assembly;
mod ati;
mod binaries;
mod blocks;
mod capture;
mod geometry;
mod locations;
mod objects;
mod queries;
mod source;
mod uniforms;

pub use binaries::PROGRAM_BINARY_FORMAT;
