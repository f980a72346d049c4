//! Buffer objects.
//!
//! A buffer is ordinary memory with a cached copy on the device. So mapping and updating never wait, small draws can
//! join the stream, and a buffer that keeps changing is simply staged at each draw like a client array.

use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use vk_backend::Device;

use crate::boundary::gl_enum;
use crate::error::{Error, Result, ensure};
use crate::{fallible, gl, settings};

gl_enum!(pub enum Usage, "buffer usage" {
    StreamDraw = STREAM_DRAW,
    StreamRead = STREAM_READ,
    StreamCopy = STREAM_COPY,
    StaticDraw = STATIC_DRAW,
    StaticRead = STATIC_READ,
    StaticCopy = STATIC_COPY,
    DynamicDraw = DYNAMIC_DRAW,
    DynamicRead = DYNAMIC_READ,
    DynamicCopy = DYNAMIC_COPY,
});

/// `GL_MIN_MAP_BUFFER_ALIGNMENT`.
pub const MAP_ALIGNMENT: usize = 64;

pub struct Buffer {
    pub name: u32,
    inner: Mutex<Inner>,
}

struct Inner {
    storage: Arc<Storage>,
    usage: Usage,
    mapping: Option<Mapping>,
    /// Writes that wait for the device, oldest first.
    arrivals: Vec<(Range<usize>, Arrival)>,
}

/// Waits for data from the device, and puts it into a range of a buffer.
pub type Arrival = Box<dyn FnOnce(&mut [u8]) -> Result + Send>;

impl Inner {
    /// Each arrival holds a copy of its data, so a buffer that is never looked at must not gather them for ever.
    const MAX_ARRIVALS: usize = 4;

    #[inline]
    fn receive(&mut self) -> Result {
        if self.arrivals.is_empty() {
            return Ok(());
        }
        self.arrivals.drain(..).try_for_each(|(range, arrival)| self.storage.write(range, arrival)?)
    }

    fn end_mapping(&mut self) -> Option<Mapping> {
        let mapping = self.mapping.take()?;
        if self.storage.is_volatile.swap(false, Relaxed) {
            self.storage.changed();
        }
        Some(mapping)
    }
}

#[derive(Clone)]
pub struct Mapping {
    pub range: Range<usize>,
    /// The bits of `glMapBufferRange`.
    pub access: u32,
}

impl Buffer {
    pub fn new(name: u32) -> Self {
        let storage = Arc::new(Storage::empty());
        Self {
            name,
            inner: Mutex::new(Inner { storage, usage: Usage::StaticDraw, mapping: None, arrivals: Vec::new() }),
        }
    }

    /// The name at a binding point, or 0.
    pub fn name_of(binding: &Option<Arc<Self>>) -> u32 {
        binding.as_ref().map_or(0, |buffer| buffer.name)
    }

    pub fn size(&self) -> usize {
        self.inner.lock().storage.size
    }

    pub fn usage(&self) -> Usage {
        self.inner.lock().usage
    }

    pub fn mapping(&self) -> Option<Mapping> {
        self.inner.lock().mapping.clone()
    }

    /// The address that mapping returned, or null.
    pub fn mapped_address(&self) -> *mut u8 {
        let inner = self.inner.lock();
        let start = inner.mapping.as_ref().map(|mapping| mapping.range.start);
        start.map_or(std::ptr::null_mut(), |start| inner.storage.start().wrapping_add(start))
    }

    /// The contents, for a command to use. Fails while the buffer is mapped.
    pub fn storage(&self) -> Result<Arc<Storage>> {
        self.contents(true)
    }

    /// The contents, for a draw. Programs forget to unmap a buffer, since Mesa draws all the same.
    pub fn storage_to_draw(&self) -> Result<Arc<Storage>> {
        self.contents(settings::get().strict)
    }

    fn contents(&self, refuses_mapped: bool) -> Result<Arc<Storage>> {
        let mut inner = self.inner.lock();
        ensure!(inner.mapping.is_none() || !refuses_mapped, InvalidOperation, "the buffer is mapped");
        inner.receive()?;
        Ok(inner.storage.clone())
    }

    /// Has a range written when the contents are next needed. The caller must mark its arrays dirty.
    pub fn write_later(&self, range: Range<usize>, arrival: Arrival) -> Result {
        let mut inner = self.inner.lock();
        ensure!(inner.mapping.is_none(), InvalidOperation, "the buffer is mapped");
        if inner.arrivals.len() == Inner::MAX_ARRIVALS {
            inner.receive()?;
        }
        inner.arrivals.push((range, arrival));
        Ok(())
    }

    /// Gives the buffer a new size and, if `data` is given, new contents.
    pub fn specify(&self, size: usize, data: Option<&[u8]>, usage: Usage) -> Result {
        let mut inner = self.inner.lock();
        inner.arrivals.clear();
        // Programs that stream respecify the same size at every draw. Draws have copied what they needed of it.
        if inner.storage.size != size {
            let settled = inner.storage.size == 0 && usage == Usage::StaticDraw;
            inner.storage = Arc::new(Storage::new(size, settled)?);
        }
        if let Some(data) = data {
            inner.storage.write(0..size, |bytes| bytes.copy_from_slice(data))?;
        }
        inner.usage = usage;
        inner.end_mapping();
        Ok(())
    }

    /// Returns the address of the range.
    pub fn map(&self, mapping: Mapping) -> Result<*mut u8> {
        let mut inner = self.inner.lock();
        ensure!(inner.mapping.is_none(), InvalidOperation, "the buffer is already mapped");
        inner.receive()?;
        inner.storage.is_volatile.store(mapping.access & gl::MAP_WRITE_BIT != 0, Relaxed);
        Ok(inner.storage.start().wrapping_add(inner.mapping.insert(mapping).range.start))
    }

    pub fn unmap(&self) -> Result {
        self.inner.lock().end_mapping().map(drop).ok_or(Error::invalid_operation("the buffer is not mapped"))
    }
}

/// A buffer's bytes. The application may write them through a mapping, and GL leaves it to the application to keep
/// threads from reading and writing them at once.
pub struct Storage {
    /// Has `MAP_ALIGNMENT` bytes to spare.
    allocation: NonNull<[u8]>,
    size: usize,
    /// Whether anything has drawn from it since it changed, so that a run of updates skips the lock.
    drawn: AtomicBool,
    /// Whether it is mapped for writing.
    is_volatile: AtomicBool,
    residency: Mutex<Residency>,
}

// SAFETY: the allocation is plain bytes that only this value owns.
unsafe impl Send for Storage {}
// SAFETY: see the type's description.
unsafe impl Sync for Storage {}

#[derive(Default)]
struct Residency {
    copy: Option<vk_backend::Buffer>,
    /// Bytes staged since the contents changed.
    staged: usize,
    /// Declared static, and not changed since it was first drawn from.
    settled: bool,
}

impl Storage {
    /// A device copy is made once staging has cost this many times its size.
    const STAGINGS_PER_COPY: usize = 4;
    /// What any staged draw costs, in bytes' worth of copying.
    const STAGING_OVERHEAD: usize = 512;
    /// What making a device copy costs beyond its bytes.
    const COPY_OVERHEAD: usize = 8192;

    fn empty() -> Self {
        Self::from_bytes(vec![0; MAP_ALIGNMENT].into(), false)
    }

    fn new(size: usize, settled: bool) -> Result<Self> {
        Ok(Self::from_bytes(fallible::zeroed(size.saturating_add(MAP_ALIGNMENT))?.into(), settled))
    }

    fn from_bytes(bytes: Box<[u8]>, settled: bool) -> Self {
        Self {
            size: bytes.len() - MAP_ALIGNMENT,
            allocation: NonNull::from(Box::leak(bytes)),
            drawn: AtomicBool::new(false),
            is_volatile: AtomicBool::new(false),
            residency: Mutex::new(Residency { settled, ..Residency::default() }),
        }
    }

    fn start(&self) -> *mut u8 {
        self.allocation.as_ptr().cast::<u8>().map_addr(|address| address.next_multiple_of(MAP_ALIGNMENT))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the aligned range lies within the allocation, which is initialised.
        unsafe { std::slice::from_raw_parts(self.start(), self.size) }
    }

    /// Lets `fill` change a range. The caller must not hold those bytes through [`Self::bytes`], and must mark its
    /// arrays dirty.
    pub fn write<R>(&self, range: Range<usize>, fill: impl FnOnce(&mut [u8]) -> R) -> Result<R> {
        ensure!(
            range.start <= range.end && range.end <= self.size,
            InvalidOperation,
            "the range is outside the buffer"
        );
        // SAFETY: the range was checked, and nothing else borrows it.
        let filled = fill(unsafe { std::slice::from_raw_parts_mut(self.start().add(range.start), range.len()) });
        self.changed();
        Ok(filled)
    }

    /// Whether the application may change the bytes at any time, as it may those of a client array.
    #[inline]
    pub fn is_volatile(&self) -> bool {
        self.is_volatile.load(Relaxed)
    }

    fn changed(&self) {
        if self.drawn.load(Relaxed) {
            self.drawn.store(false, Relaxed);
            *self.residency.lock() = Residency::default();
        }
    }

    /// The device's copy, if there is one or it is time to make one. Otherwise the caller stages `needed` bytes.
    pub fn device_copy(&self, device: &Device, needed: usize) -> Result<Option<vk_backend::Buffer>> {
        if self.is_volatile() {
            return Ok(None);
        }
        self.drawn.store(true, Relaxed);
        let mut residency = self.residency.lock();
        if residency.copy.is_none() && self.size > 0 {
            if residency.settled || residency.staged / Self::STAGINGS_PER_COPY > self.size + Self::COPY_OVERHEAD {
                residency.copy = Some(vk_backend::Buffer::new(device, self.bytes())?);
            }
            residency.staged = residency.staged.saturating_add(needed + Self::STAGING_OVERHEAD);
        }
        Ok(residency.copy.clone())
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        // SAFETY: `from_bytes` leaked this box.
        drop(unsafe { Box::from_raw(self.allocation.as_ptr()) });
    }
}
