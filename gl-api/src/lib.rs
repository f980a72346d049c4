//! OpenGL 3.3, GLX and EGL as a libglvnd vendor library, drawn through Vulkan.
//!
//! Each layer calls only those below it:
//!
//! | Module | Owns |
//! |---|---|
//! | `winsys` | GLX and EGL: the library's only exports |
//! | `commands` | One function for each GL command, declared with [`arbvk_macros::command`] |
//! | `context` | A context's parts, dispatch and display lists |
//! | `draw` | The way from state and vertices to Vulkan draws |
//! | `state` | GL state as plain data, and what has changed in it |
//! | `objects` | Buffers, textures, programs and framebuffers |
//! | `frames` | The HUD, gamma, the frame limit and screenshots |
//! | `format` | Pixel formats and conversion |
//! | `boundary` | C arguments to Rust types, and back |
//! | `api` | The profile, version and extensions of a context, and what programs are told about them |
//! | `gl`, `names`, `error`, `fallible`, `refusal`, `exit`, `slow`, `report`, `fork`, `logging`, `settings` | Vocabulary |

mod api;
mod boundary;
mod commands;
mod context;
mod draw;
mod error;
mod exit;
mod fallible;
mod fork;
mod format;
mod frames;
mod gl;
mod logging;
mod names;
mod objects;
mod refusal;
mod report;
mod settings;
mod slow;
mod state;
mod winsys;
