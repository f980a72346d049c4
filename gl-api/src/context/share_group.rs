//! The objects that contexts have in common.

use std::sync::Arc;

use parking_lot::Mutex;
use vk_backend::Fence;

use super::lists::List;
use crate::draw::Siblings;
use crate::objects::{
    AssemblyProgram, AtiShader, Buffer, Framebuffer, GlslObjects, Names, Renderbuffer, SamplerObject, SharedNames,
    Texture,
};

#[derive(Default)]
pub struct ShareGroup {
    pub contexts: Arc<Siblings>,
    pub buffers: SharedNames<Buffer>,
    pub textures: SharedNames<Texture>,
    pub samplers: Mutex<Names<Arc<SamplerObject>>>,
    pub renderbuffers: Mutex<Names<Arc<Renderbuffer>>>,
    /// Shared, as EXT_framebuffer_object has it.
    pub framebuffers: Mutex<Names<Arc<Framebuffer>>>,
    pub glsl: Mutex<GlslObjects>,
    pub assembly_programs: Mutex<Names<Arc<AssemblyProgram>>>,
    pub ati_shaders: Mutex<Names<Arc<AtiShader>>>,
    pub syncs: Mutex<Names<Fence>>,
    pub lists: SharedNames<List>,
}
