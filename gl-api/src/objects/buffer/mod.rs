//! Buffer objects.
//!
//! | Module | Owns |
//! |---|---|
//! | here | The object: its usage, its mapping, and which data store it has |
//! | `store` | The bytes, and who may touch them |
//! | `memory` | Where they are |
//! | `residency` | The copy on the device, and when it is made, updated or replaced |
//! | `watched` | How draws find a store, and its changes, without a lock |
//! | `retired` | How much memory caches of stores may be holding |
//! | `followers` | What buffer textures have yet to see |
//! | `ranges` | Sets of bytes |

mod followers;
mod memory;
mod ranges;
mod residency;
mod retired;
mod store;
mod watched;

use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use followers::Follower;
pub use memory::MAP_ALIGNMENT;
use memory::Memory;
use parking_lot::Mutex;
pub use retired::retired_bytes;
pub use store::{BufferUser, DataStore, Readers};
pub use watched::{KnownStore, Watched};

use crate::boundary::gl_enum;
use crate::error::{Error, Result, ensure};
use crate::{gl, settings};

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

/// The flags of a store that the program writes while draws read it.
const WRITTEN_IN_PLACE: u32 = gl::MAP_PERSISTENT_BIT | gl::MAP_WRITE_BIT;

pub struct Buffer {
    pub name: u32,
    is_deleted: AtomicBool,
    /// The parameters of APPLE_flush_buffer_range. The first only lets a write skip a wait, which none has anyway.
    pub is_serialized: AtomicBool,
    pub flushes_on_unmap: AtomicBool,
    inner: Mutex<Inner>,
}

struct Inner {
    store: Arc<DataStore>,
    usage: Usage,
    /// The flags of `glBufferStorage`, once that has fixed its size.
    fixed_flags: Option<u32>,
    mapping: Option<Mapping>,
    /// Whether the program has named the parts of the mapping that it wrote.
    is_flushed: bool,
}

#[derive(Clone)]
pub struct Mapping {
    pub range: Range<usize>,
    /// The bits of `glMapBufferRange`.
    pub access: u32,
}

impl Inner {
    fn flags(&self) -> u32 {
        self.fixed_flags.unwrap_or(gl::MAP_READ_BIT | gl::MAP_WRITE_BIT | gl::DYNAMIC_STORAGE_BIT)
    }

    fn check_unmapped(&self) -> Result {
        let is_usable = self.mapping.as_ref().is_none_or(|mapping| mapping.access & gl::MAP_PERSISTENT_BIT != 0);
        ensure!(is_usable, InvalidOperation, "the buffer is mapped");
        Ok(())
    }

    fn end_mapping(&mut self, user: &mut impl BufferUser) -> Option<Mapping> {
        let mapping = self.mapping.take()?;
        let is_written = mapping.access & gl::MAP_WRITE_BIT != 0 && !std::mem::take(&mut self.is_flushed);
        self.store.unmap(user, if is_written { mapping.range.clone() } else { 0..0 });
        Some(mapping)
    }
}

/// Tells those who know a store that its buffer no longer has it.
fn retire(store: &DataStore) {
    if store.owner.swap(0, Relaxed) != 0 {
        store.advance_version();
        retired::add(store.size());
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        retire(&self.inner.get_mut().store);
    }
}

impl Buffer {
    pub fn new(name: u32) -> Self {
        let store = Arc::new(DataStore::new(Memory::empty(), false));
        Self {
            name,
            is_deleted: AtomicBool::new(false),
            is_serialized: AtomicBool::new(true),
            flushes_on_unmap: AtomicBool::new(true),
            inner: Mutex::new(Inner {
                store,
                usage: Usage::StaticDraw,
                fixed_flags: None,
                mapping: None,
                is_flushed: false,
            }),
        }
    }

    /// Whether its name may now be another buffer's. Other contexts' bindings keep it alive.
    #[inline]
    pub fn is_deleted(&self) -> bool {
        self.is_deleted.load(Relaxed)
    }

    pub fn delete(&self, user: &mut impl BufferUser) {
        self.is_deleted.store(true, Relaxed);
        self.inner.lock().end_mapping(user);
    }

    /// The name at a binding point, or 0.
    pub fn name_of(binding: &Option<impl Deref<Target = Self>>) -> u32 {
        binding.as_ref().map_or(0, |buffer| buffer.name)
    }

    pub fn size(&self) -> usize {
        self.inner.lock().store.size()
    }

    pub fn usage(&self) -> Usage {
        self.inner.lock().usage
    }

    pub fn is_immutable(&self) -> bool {
        self.inner.lock().fixed_flags.is_some()
    }

    /// `GL_BUFFER_STORAGE_FLAGS`.
    pub fn flags(&self) -> u32 {
        self.inner.lock().flags()
    }

    pub fn mapping(&self) -> Option<Mapping> {
        self.inner.lock().mapping.clone()
    }

    /// The address that mapping returned, or null.
    pub fn mapped_address(&self) -> *mut u8 {
        let inner = self.inner.lock();
        let start = inner.mapping.as_ref().map(|mapping| mapping.range.start);
        start.map_or(std::ptr::null_mut(), |start| inner.store.address().wrapping_add(start))
    }

    /// The contents, for a command to use. Fails while the buffer is mapped.
    pub fn store(&self) -> Result<Arc<DataStore>> {
        self.contents(true)
    }

    /// The contents, for draws. Programs forget to unmap a buffer, since Mesa draws all the same.
    pub fn store_to_draw(&self) -> Result<Arc<DataStore>> {
        let store = self.contents(settings::get().strict)?;
        store.watch(Readers::ARRAYS)?;
        Ok(store)
    }

    fn contents(&self, refuses_mapped: bool) -> Result<Arc<DataStore>> {
        let inner = self.inner.lock();
        refuses_mapped.then(|| inner.check_unmapped()).transpose()?;
        Ok(inner.store.clone())
    }

    /// `glBufferSubData`, once its arguments are known not to be negative.
    #[inline]
    pub fn update(&self, user: &mut impl BufferUser, range: Range<usize>, data: Option<&[u8]>) -> Result {
        let inner = self.inner.lock();
        ensure!(range.end <= inner.store.size(), InvalidValue, "the range goes past the end");
        inner.check_unmapped()?;
        ensure!(inner.flags() & gl::DYNAMIC_STORAGE_BIT != 0, InvalidOperation, "the buffer's storage is not dynamic");
        data.map_or(Ok(()), |data| inner.store.overwrite(user, range.start, data))
    }

    /// Gives the buffer a new size and, if `data` is given, new contents. With `fixed_flags` that is the last time.
    pub fn specify(
        &self,
        user: &mut impl BufferUser,
        size: usize,
        data: Option<&[u8]>,
        (usage, fixed_flags): (Usage, Option<u32>),
    ) -> Result {
        let mut inner = self.inner.lock();
        ensure!(inner.fixed_flags.is_none(), InvalidOperation, "the buffer is immutable");
        // Programs that stream respecify the same size at every draw. Draws have copied what they needed of it.
        let is_settled = inner.store.size() == 0 && (usage == Usage::StaticDraw || fixed_flags == Some(0));
        let resized = match fixed_flags {
            Some(flags) if flags & WRITTEN_IN_PLACE == WRITTEN_IN_PLACE => {
                Some(Memory::shared(user.recorder()?.device(), size)?)
            }
            _ => (inner.store.size() != size).then(|| Memory::on_heap(size)).transpose()?,
        };
        inner.end_mapping(user);
        // Another context must not hear of the change, and then find that the old store is still the buffer's.
        resized.iter().for_each(|_| retire(&inner.store));
        inner.store.discard(user);
        if let Some(resized) = resized {
            inner.store = Arc::new(DataStore::new(resized, is_settled));
        }
        (inner.usage, inner.fixed_flags) = (usage, fixed_flags);
        data.map_or(Ok(()), |data| inner.store.overwrite(user, 0, data))
    }

    /// Returns the address of the range, which lies in the buffer.
    pub fn map(&self, user: &mut impl BufferUser, mapping: Mapping) -> Result<*mut u8> {
        let mut inner = self.inner.lock();
        ensure!(inner.mapping.is_none(), InvalidOperation, "the buffer is already mapped");
        let needed =
            mapping.access & (gl::MAP_READ_BIT | gl::MAP_WRITE_BIT | gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT);
        ensure!(needed & !inner.flags() == 0, InvalidOperation, "the buffer's storage does not allow that access");
        if mapping.access & gl::MAP_INVALIDATE_BUFFER_BIT != 0 {
            inner.store.discard(user);
        }
        inner.store.map(
            user,
            mapping.access & gl::MAP_WRITE_BIT != 0,
            mapping.access & gl::MAP_UNSYNCHRONIZED_BIT == 0,
        )?;
        Ok(inner.store.address().wrapping_add(inner.mapping.insert(mapping).range.start))
    }

    /// Notes that the program has written `range`, which lies in the mapping and counts from its start.
    pub fn flush_mapped(&self, user: &mut impl BufferUser, range: Range<usize>) {
        let mut inner = self.inner.lock();
        let Some(start) = inner.mapping.as_ref().map(|mapping| mapping.range.start) else { return };
        inner.store.note_written(user, start + range.start..start + range.end);
        inner.is_flushed = true;
    }

    /// Makes `range` undefined, which lies in the buffer.
    pub fn invalidate(&self, user: &mut impl BufferUser, range: Range<usize>) -> Result {
        let inner = self.inner.lock();
        let is_apart =
            inner.mapping.as_ref().is_none_or(|it| it.range.end <= range.start || range.end <= it.range.start);
        (!is_apart).then(|| inner.check_unmapped()).transpose()?;
        if range.len() == inner.store.size() {
            inner.store.discard(user);
        }
        Ok(())
    }

    pub fn unmap(&self, user: &mut impl BufferUser) -> Result {
        self.inner.lock().end_mapping(user).map(drop).ok_or(Error::invalid_operation("the buffer is not mapped"))
    }
}
