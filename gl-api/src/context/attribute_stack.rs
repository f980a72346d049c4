//! What `glPushAttrib` and `glPushClientAttrib` keep.

use std::sync::Arc;

use translator::limits::DRAW_BUFFERS;

use crate::objects::{Texture, TextureParameters};
use crate::state::{Arrays, PixelStores, Saved, TransferBuffers};

/// The depth of both stacks.
pub const ATTRIBUTE_STACK_DEPTH: usize = 32;

#[derive(Default)]
pub struct AttributeStacks {
    pub server: Vec<ServerFrame>,
    pub client: Vec<ClientFrame>,
    /// Whether vertex array objects are bound by Apple's command, with which popping brings a deleted one back.
    pub revives_vertex_arrays: bool,
}

pub struct ServerFrame {
    pub state: Saved,
    /// Empty without `GL_TEXTURE_BIT`.
    pub textures: Vec<(Arc<Texture>, TextureParameters)>,
    pub draw_buffers: Option<[u32; DRAW_BUFFERS]>,
    pub read_buffer: Option<u32>,
}

pub struct ClientFrame {
    pub arrays: Option<Arrays>,
    pub pixel_stores: Option<(PixelStores, TransferBuffers)>,
}
