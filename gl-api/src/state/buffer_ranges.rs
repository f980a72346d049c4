//! The numbered binding points of buffers.

use std::ops::Range;
use std::sync::Arc;

use translator::Vec4Bits;
use translator::limits::UNIFORM_BUFFER_BINDINGS;

use super::State;
use crate::objects::Buffer;

/// `GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT`. Blocks are copied, so any would do, but programs pad their structures to it.
pub const UNIFORM_BUFFER_ALIGNMENT: usize = 16;

#[derive(Clone, Default)]
pub struct BufferRange {
    pub buffer: Option<Arc<Buffer>>,
    pub offset: usize,
    /// Zero for the whole buffer, whatever size that comes to have.
    pub size: usize,
}

impl BufferRange {
    /// The bytes that it names. The buffer may have fewer.
    #[inline]
    pub fn bytes(&self) -> Range<usize> {
        self.offset..if self.size == 0 { usize::MAX } else { self.offset.saturating_add(self.size) }
    }

    pub fn is_of(&self, buffer: &Arc<Buffer>) -> bool {
        self.buffer.as_ref().is_some_and(|it| Arc::ptr_eq(it, buffer))
    }
}

pub struct UniformBuffers(pub [BufferRange; UNIFORM_BUFFER_BINDINGS]);

impl Default for UniformBuffers {
    fn default() -> Self {
        Self(std::array::from_fn(|_| BufferRange::default()))
    }
}

impl State {
    /// Fills `out` from the uniform buffer at `binding`, starting `first_row` vectors into its range.
    ///
    /// What the buffer lacks reads as zero. Programs bind too short a range and get away with it, so its end is no limit.
    #[inline]
    pub fn read_uniform_buffer(&self, binding: usize, first_row: usize, out: &mut [Vec4Bits]) {
        let (range, out) = (&self.uniform_buffers().0[binding], bytemuck::cast_slice_mut(out));
        match &range.buffer {
            Some(buffer) => {
                let start = range.offset.saturating_add(first_row * size_of::<Vec4Bits>());
                if buffer.read_for_block(start, out).is_volatile {
                    self.has_read_volatile.set(true);
                }
            }
            None => out.fill(0),
        }
    }
}
