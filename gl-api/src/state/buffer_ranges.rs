//! The numbered binding points of buffers.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use translator::Vec4Bits;
use translator::limits::UNIFORM_BUFFER_BINDINGS;

use super::State;
use crate::error::Result;
use crate::objects::{Buffer, BufferUser, DataStore, Held, KnownStore, Readers};

/// `GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT`. Blocks are copied, so any would do, but programs pad their structures to it.
pub const UNIFORM_BUFFER_ALIGNMENT: usize = 16;

#[derive(Clone, Default)]
pub struct BufferRange {
    pub buffer: Option<Held<Buffer>>,
    pub offset: usize,
    /// Zero for the whole buffer, whatever size that comes to have.
    pub size: usize,
    known: RefCell<Option<KnownStore>>,
}

impl BufferRange {
    pub fn new(buffer: Option<Held<Buffer>>, offset: usize, size: usize) -> Self {
        Self { buffer, offset, size, known: RefCell::default() }
    }

    #[inline]
    fn with_store<R>(&self, work: impl FnOnce(&DataStore) -> R) -> Option<R> {
        let (buffer, mut known) = (self.buffer.as_ref()?, self.known.borrow_mut());
        known.take_if(|store| !store.is_of(buffer));
        Some(work(known.get_or_insert_with(|| KnownStore::new(buffer))))
    }

    /// Waits for whatever the device is writing to its buffer.
    #[inline]
    pub fn bring_to_host(&self, user: &mut impl BufferUser) -> Result {
        self.with_store(|store| store.bring_to_host(user)).unwrap_or(Ok(()))
    }

    /// The bytes that it names. The buffer may have fewer.
    #[inline]
    pub fn bytes(&self) -> Range<usize> {
        self.offset..if self.size == 0 { usize::MAX } else { self.offset.saturating_add(self.size) }
    }

    pub fn is_of(&self, buffer: &Arc<Buffer>) -> bool {
        self.buffer.as_ref().is_some_and(|it| Arc::ptr_eq(it.shared(), buffer))
    }
}

pub struct UniformBuffers {
    pub ranges: [BufferRange; UNIFORM_BUFFER_BINDINGS],
    /// Who has read each since it was bound. A new range for each object then does not copy the scene's lights again.
    readers: [Cell<Readers>; UNIFORM_BUFFER_BINDINGS],
}

impl Default for UniformBuffers {
    fn default() -> Self {
        Self {
            ranges: std::array::from_fn(|_| BufferRange::default()),
            readers: std::array::from_fn(|_| Cell::default()),
        }
    }
}

impl State {
    /// The editor of one binding point.
    #[inline]
    pub fn uniform_buffer_mut(&mut self, binding: usize) -> &mut BufferRange {
        self.dirty |= self.uniform_buffers.readers[binding].take().into();
        &mut self.uniform_buffers.ranges[binding]
    }

    /// Fills `out` from the uniform buffer at `binding`, starting `first_row` vectors into its range.
    ///
    /// What the buffer lacks reads as zero. Programs bind too short a range and get away with it, so its end is no limit.
    #[inline]
    pub fn read_uniform_buffer(&self, reader: Readers, binding: usize, first_row: usize, out: &mut [Vec4Bits]) {
        let (range, out) = (&self.uniform_buffers.ranges[binding], bytemuck::cast_slice_mut(out));
        self.uniform_buffers.readers[binding].update(|readers| readers | reader);
        let start = range.offset.saturating_add(first_row * size_of::<Vec4Bits>());
        let copied = range.with_store(|store| {
            // This fails only with a lost device, which the draw will report.
            let _ = store.watch(reader);
            if store.is_volatile() {
                self.volatile_readers.update(|readers| readers | reader);
            }
            // SAFETY: this is a draw, and the store was brought to the host when it was bound or last written.
            let bytes = unsafe { store.bytes_unlocked() }.get(start..).unwrap_or_default();
            let present = bytes.len().min(out.len());
            out[..present].copy_from_slice(&bytes[..present]);
            present
        });
        let absent: &mut [u8] = &mut out[copied.unwrap_or(0)..];
        if !absent.is_empty() {
            absent.fill(0);
        }
    }
}
