//! Counts the bytes that buffers have let go of. Whoever caches a store or its copy on the device may be all that keeps
//! those alive, and can tell from this when it pays to look.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static BYTES: AtomicUsize = AtomicUsize::new(0);

pub(super) fn add(bytes: usize) {
    BYTES.fetch_add(bytes, Relaxed);
}

/// In the whole process. The count wraps.
#[inline]
pub fn retired_bytes() -> usize {
    BYTES.load(Relaxed)
}
