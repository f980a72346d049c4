//! A buffer's data store as a reader last saw it.
//!
//! Asking a buffer for its store takes a lock and a reference, which together cost as much as the rest of a small draw.
//! So a reader keeps the store, and asks that whether it is still the buffer's and still the same.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Buffer, DataStore, Readers};
use crate::error::Result;
use crate::settings;

/// The store that a buffer had.
#[derive(Clone)]
pub struct KnownStore(Arc<DataStore>);

impl KnownStore {
    pub fn new(buffer: &Buffer) -> Self {
        let inner = buffer.inner.lock();
        inner.store.owner.store(std::ptr::from_ref(buffer).addr(), Relaxed);
        Self(inner.store.clone())
    }

    #[inline]
    pub fn is_of(&self, buffer: &Buffer) -> bool {
        self.owner.load(Relaxed) == std::ptr::from_ref(buffer).addr()
    }
}

impl Deref for KnownStore {
    type Target = DataStore;

    #[inline]
    fn deref(&self) -> &DataStore {
        &self.0
    }
}

/// A store that vertices or indices are drawn from.
#[derive(Clone)]
pub struct Watched {
    store: KnownStore,
    version: usize,
}

impl Watched {
    pub fn new(buffer: &Buffer) -> Result<Self> {
        let mut watched = Self { store: KnownStore::new(buffer), version: 0 };
        watched.catch_up(buffer).map(|()| watched)
    }

    #[inline]
    pub fn is_of(&self, buffer: &Buffer) -> bool {
        self.store.is_of(buffer)
    }

    /// Whether its contents and its mapping are as they were, and its buffer still has it.
    #[inline]
    pub fn is_unchanged(&self) -> bool {
        self.version == self.store.version()
    }

    /// Takes the store of `buffer`, which it [is](Self::is_of), as it is now.
    #[inline]
    pub fn catch_up(&mut self, buffer: &Buffer) -> Result {
        let version = self.store.version();
        self.store.watch(Readers::ARRAYS)?;
        // Programs forget to unmap a buffer, since Mesa draws all the same.
        if settings::get().strict {
            buffer.inner.lock().check_unmapped()?;
        }
        self.version = version;
        Ok(())
    }
}

impl Deref for Watched {
    type Target = DataStore;

    #[inline]
    fn deref(&self) -> &DataStore {
        &self.store
    }
}
