//! Allocation in proportion to what the application asks for. Failure is `GL_OUT_OF_MEMORY`, where Rust would abort.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use crate::error::{Error, Result};

/// What must be left for the allocations that cannot report failure: boxes, and those of the driver and the application.
const HEADROOM: usize = 8 << 20;
/// The headroom is checked once in so many bytes.
const BYTES_PER_CHECK: usize = 256 << 10;
/// Room to work in is kept up to this size.
pub const KEPT_BYTES: usize = 32 << 20;
/// More than a list's command or an empty object takes, with the allocator's overhead.
pub const SMALL_OBJECT: usize = 1024;

/// Fails unless `bytes` could be allocated now, with the headroom to spare. This is for work that cannot report failure.
pub fn ensure_room(bytes: usize) -> Result {
    if bytes < BYTES_PER_CHECK { keep(bytes) } else { probe(bytes) }
}

fn probe(bytes: usize) -> Result {
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(bytes.saturating_add(HEADROOM))?;
    std::hint::black_box(&probe);
    Ok(())
}

/// Notes that `bytes` more are being kept, and fails if that uses up the headroom.
pub fn keep(bytes: usize) -> Result {
    static UNCHECKED: AtomicUsize = AtomicUsize::new(0);
    // Threads may lose each other's counts, which the headroom allows for.
    let unchecked = UNCHECKED.load(Relaxed).saturating_add(bytes);
    if unchecked >= BYTES_PER_CHECK {
        probe(0)?;
    }
    UNCHECKED.store(if unchecked < BYTES_PER_CHECK { unchecked } else { 0 }, Relaxed);
    Ok(())
}

/// Makes room for `more` items.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result {
    if items.capacity() - items.len() >= more { Ok(()) } else { grow(items, more) }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, more: usize) -> Result {
    let before = items.capacity();
    items.try_reserve(more)?;
    keep((items.capacity() - before) * size_of::<T>())
}

#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result {
    reserve(items, 1).map(|()| items.push(item))
}

pub fn with_capacity<T>(length: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(length)?;
    keep(length * size_of::<T>()).map(|()| items)
}

pub fn copy<T: Clone>(items: &[T]) -> Result<Vec<T>> {
    collect(items.iter().cloned())
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut collected = with_capacity(items.len())?;
    collected.extend(items);
    Ok(collected)
}

/// Stops at the first error among `items`.
pub fn try_collect<T>(mut items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut collected = with_capacity(items.len())?;
    items.try_for_each(|item| item.map(|item| collected.push(item))).map(|()| collected)
}

/// Pages of zeros cost nothing until they are written.
pub fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    let items = bytemuck::try_zeroed_vec(length).map_err(|()| Error::OUT_OF_MEMORY)?;
    keep(length * size_of::<T>()).map(|()| items)
}

/// Empties a vector that is reused from draw to draw, if one of them has made it large.
#[inline]
pub fn release_excess<T>(items: &mut Vec<T>) {
    if items.capacity() * size_of::<T>() > KEPT_BYTES {
        *items = Vec::new();
    }
}
