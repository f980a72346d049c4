//! What `glPushAttrib` and `glPushClientAttrib` keep.

use std::sync::Arc;

use translator::limits::DRAW_BUFFERS;

use crate::objects::{Texture, TextureParameters};
use crate::state::{Arrays, PixelStores, Saved, TransferBuffers};

/// The depth of both stacks.
pub const ATTRIBUTE_STACK_DEPTH: usize = 32;

#[derive(Default)]
pub struct AttributeStacks {
    /// Boxed, since a frame is too large to move.
    pub server: Vec<Box<ServerFrame>>,
    /// Frames that have been popped and emptied.
    pub spare: Vec<Box<ServerFrame>>,
    pub client: Vec<ClientFrame>,
    /// Whether vertex array objects are bound by Apple's command, with which popping brings a deleted one back.
    pub revives_vertex_arrays: bool,
}

#[derive(Default)]
pub struct ServerFrame {
    pub state: Saved,
    /// The parameters that the textures which `state` binds had, for those that have been changed since.
    pub textures: Vec<(Arc<Texture>, TextureParameters)>,
    pub draw_buffers: Option<[u32; DRAW_BUFFERS]>,
    pub read_buffer: Option<u32>,
}

impl ServerFrame {
    /// Is told before the parameters of `texture` change. Saving them all at each push would cost ten times as much.
    pub fn remember(&mut self, texture: &Arc<Texture>) {
        let is_it = |other| Arc::ptr_eq(other, texture);
        let is_saved = self.state.texture_units().is_some_and(|units| units.textures().any(is_it));
        if is_saved && !self.textures.iter().any(|(other, _)| Arc::ptr_eq(other, texture)) {
            self.textures.push((texture.clone(), texture.read().parameters));
        }
    }
}

pub struct ClientFrame {
    pub arrays: Option<Arrays>,
    pub pixel_stores: Option<(PixelStores, TransferBuffers)>,
}
