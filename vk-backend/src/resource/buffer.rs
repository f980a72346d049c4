//! Vertices and indices in device memory.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};

use ash::vk;
use parking_lot::Mutex;

use crate::capabilities::Features;
use crate::device::Device;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::buffer::{Purpose, RawBuffer};
use crate::identity::{Identity, resource};

/// Bytes that draws read. They never change, unless they are those of a [`WritableBuffer`] or a [`MappedBuffer`].
#[derive(Clone)]
pub struct Buffer(Arc<BufferInner>);

resource!(Buffer);

/// A buffer that a recorder can update, copy to and read back, in order with its draws.
#[derive(Clone, Debug, PartialEq)]
pub struct WritableBuffer(Buffer);

/// A buffer that the host uses as its own memory. Draws read whatever it holds when the device gets to them.
pub struct MappedBuffer(Buffer);

/// What writing to a buffer now would mean to the work that has not been submitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contention {
    /// Nothing.
    Free,
    /// It would end the open pass.
    OpenPass,
    /// Another recorder has reads of it pending, which would see the write if they were submitted later.
    ReadElsewhere,
    /// Another recorder has a write to it pending, which even a read would miss.
    WrittenElsewhere,
}

struct BufferInner {
    identity: Identity,
    raw: RawBuffer,
    /// Where the host cannot map device memory, the contents wait here for the first submission that needs them.
    contents: Mutex<Option<Arc<RawBuffer>>>,
    submitted: AtomicBool,
    /// Whether the host wrote `raw` itself, and reads it as quickly as its own memory.
    is_readable: bool,
    pending: Pending,
}

/// The submissions that use a buffer and are still being recorded.
#[derive(Default)]
pub(crate) struct Pending {
    /// The id of one of them, or 0. Nearly always there is no other.
    pub claimant: AtomicU64,
    /// How many found it claimed.
    pub sharers: AtomicU32,
    /// How many of them all write it.
    pub writers: AtomicU32,
}

/// That a submission which is being recorded uses a buffer, or that it writes it.
#[derive(Clone, Copy)]
pub(crate) enum Hold {
    Use,
    Write,
}

impl WritableBuffer {
    /// As [`Buffer::new`].
    pub fn new(device: &Device, bytes: &[u8]) -> Result<Self> {
        Buffer::filled(device, bytes, false).map(Self)
    }
}

impl MappedBuffer {
    /// Zeros, or `None` if the device has no memory that is both quick for the host and coherent.
    pub fn new(device: &Device, size: usize) -> Option<Self> {
        let gpu = Some(device.gpu()).filter(|gpu| gpu.has(Features::MAPPED_BUFFERS))?;
        let mut raw =
            RawBuffer::new(gpu, size, Purpose::Mapped).ok().filter(|raw| raw.is_writable() && raw.is_cached())?;
        raw.bytes_mut().fill(0);
        Some(Self(Buffer::of(gpu, raw, None, false)))
    }

    /// Where the host finds it.
    pub fn address(&self) -> NonNull<u8> {
        self.0.0.raw.address()
    }

    /// It, for draws.
    pub fn buffer(&self) -> &Buffer {
        &self.0
    }
}

impl std::ops::Deref for WritableBuffer {
    type Target = Buffer;

    #[inline]
    fn deref(&self) -> &Buffer {
        &self.0
    }
}

impl Buffer {
    /// A copy of `bytes`, which every recorder can use at once.
    pub fn new(device: &Device, bytes: &[u8]) -> Result<Self> {
        Self::filled(device, bytes, true)
    }

    fn filled(device: &Device, bytes: &[u8], is_constant: bool) -> Result<Self> {
        let gpu = device.gpu();
        let mut raw = RawBuffer::new(gpu, bytes.len(), Purpose::Geometry)?;
        let in_place = bytes.is_empty() || (raw.is_writable() && gpu.has(Features::MAPPED_BUFFERS));
        let mut contents = (!in_place).then(|| RawBuffer::new(gpu, bytes.len(), Purpose::Staging)).transpose()?;
        if !bytes.is_empty() {
            contents.as_mut().unwrap_or(&mut raw).bytes_mut().copy_from_slice(bytes);
        }
        let is_readable = is_constant && in_place && raw.is_writable() && raw.is_cached();
        Ok(Self::of(gpu, raw, contents, is_readable))
    }

    fn of(gpu: &Arc<Gpu>, raw: RawBuffer, contents: Option<RawBuffer>, is_readable: bool) -> Self {
        let (contents, submitted) = (Mutex::new(contents.map(Arc::new)), AtomicBool::new(false));
        let (identity, pending) = (Identity::new(gpu), Default::default());
        Self(Arc::new(BufferInner { identity, raw, contents, submitted, is_readable, pending }))
    }

    /// Its length in bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.raw.size()
    }

    /// How much of the process's address space it takes.
    pub fn mapped_size(&self) -> usize {
        if self.0.raw.is_mapped() { self.size() } else { 0 }
    }

    /// Its bytes, aligned to 16, where the host and the device share memory. The caller then needs no copy of its own.
    #[inline]
    pub fn contents(&self) -> Option<&[u8]> {
        // SAFETY: the buffer is mapped and was filled when it was made, and nothing writes to it after that.
        self.0.is_readable.then(|| unsafe { std::slice::from_raw_parts(self.0.raw.address().as_ptr(), self.size()) })
    }

    #[inline]
    pub(crate) fn raw(&self) -> vk::Buffer {
        self.0.raw.raw()
    }

    #[inline]
    pub(crate) fn pending(&self) -> &Pending {
        &self.0.pending
    }

    /// Whether no submission has used it yet.
    #[inline]
    pub(crate) fn is_new(&self) -> bool {
        !self.0.submitted.load(Ordering::Acquire)
    }

    /// What the first submission must copy in, if anything.
    pub(crate) fn pending_contents(&self) -> Option<Arc<RawBuffer>> {
        self.0.contents.lock().clone()
    }

    pub(crate) fn mark_filled(&self) {
        self.0.submitted.store(true, Ordering::Release);
        *self.0.contents.lock() = None;
    }
}
