//! What contexts bind, share and draw to. None of it knows a context's state.
//!
//! | Module | Holds |
//! |---|---|
//! | `names`, `unused_names` | The names of one kind of object in a share group |
//! | `held` | What each context remembers of those names, and its cheap references to the objects |
//! | `buffer`, `program`, `assembly`, `query`, `texture`, `sampler` | Those objects |
//! | `vectors` | The values of their uniforms and parameters |
//! | `framebuffer`, `renderbuffer` | Framebuffer objects, and what makes them complete |
//! | `drawable`, `accumulator` | The default framebuffer, which also presents frames, and its accumulation buffer |
//! | `render_target` | Either kind of framebuffer, as commands see it |
//! | `surface` | One image of any of these, and the ways that pixels enter and leave it |
//! | `atlas` | The images that bitmaps and small pixel rectangles are drawn from |
//! | `ahead` | What these may record while draws are still waiting |
//!
//! Calls `format`, `frames`, `settings`, `boundary`, `translator` and `vk_backend`.

mod accumulator;
mod ahead;
mod assembly;
mod atlas;
mod buffer;
mod drawable;
mod framebuffer;
mod held;
mod names;
mod program;
mod query;
mod render_target;
mod renderbuffer;
mod sampler;
mod surface;
mod texture;
mod unused_names;
mod vectors;

pub use accumulator::*;
pub use ahead::Ahead;
pub use assembly::{AssemblyProgram, AtiShader, Loaded};
pub use atlas::*;
pub use buffer::*;
pub use drawable::*;
pub use framebuffer::*;
pub use held::{Held, KnownNames, SharedNames};
pub use names::Names;
pub use program::*;
pub use query::*;
pub use render_target::*;
pub use renderbuffer::*;
pub use sampler::*;
pub use surface::*;
pub use texture::*;
pub use vectors::SharedVectors;
