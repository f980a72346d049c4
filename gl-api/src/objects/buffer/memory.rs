//! Where a data store's bytes are: on the heap, or where the device can read them too.

use std::ptr::NonNull;

use vk_backend::{Device, MappedBuffer};

use crate::error::Result;
use crate::fallible;

/// `GL_MIN_MAP_BUFFER_ALIGNMENT`.
pub const MAP_ALIGNMENT: usize = 64;

/// Initialised bytes that never move, and that Rust holds no reference to.
pub struct Memory {
    address: NonNull<u8>,
    size: usize,
    owner: Owner,
}

enum Owner {
    /// A leaked box, with [`MAP_ALIGNMENT`] bytes to spare.
    Heap(NonNull<[u8]>),
    Device(MappedBuffer),
}

// SAFETY: they are plain bytes that only this value owns.
unsafe impl Send for Memory {}
// SAFETY: it gives out nothing but their address.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn empty() -> Self {
        Self::boxed(vec![0; MAP_ALIGNMENT].into())
    }

    pub fn on_heap(size: usize) -> Result<Self> {
        Ok(Self::boxed(fallible::zeroed(size.saturating_add(MAP_ALIGNMENT))?.into()))
    }

    /// On the heap all the same, if the device has no suitable memory.
    pub fn shared(device: &Device, size: usize) -> Result<Self> {
        let Some(buffer) = MappedBuffer::new(device, size).filter(|it| it.address().addr().get() % MAP_ALIGNMENT == 0)
        else {
            return Self::on_heap(size);
        };
        Ok(Self { address: buffer.address(), size, owner: Owner::Device(buffer) })
    }

    fn boxed(bytes: Box<[u8]>) -> Self {
        let bytes = Box::leak(bytes);
        let (size, start) = (bytes.len() - MAP_ALIGNMENT, bytes.as_ptr().align_offset(MAP_ALIGNMENT));
        let all = NonNull::from(bytes);
        // SAFETY: `start` is less than what the box has to spare.
        Self { address: unsafe { all.cast::<u8>().add(start) }, size, owner: Owner::Heap(all) }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn address(&self) -> *mut u8 {
        self.address.as_ptr()
    }

    /// The same bytes, as the device sees them.
    pub fn on_device(&self) -> Option<&vk_backend::Buffer> {
        if let Owner::Device(buffer) = &self.owner { Some(buffer.buffer()) } else { None }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Owner::Heap(all) = self.owner {
            // SAFETY: `boxed` leaked this box.
            drop(unsafe { Box::from_raw(all.as_ptr()) });
        }
    }
}
