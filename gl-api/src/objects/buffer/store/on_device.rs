//! A data store as the device reads and writes it.

use std::ops::Range;

use vk_backend::{Recorder, WritableBuffer};

use super::{BufferUser, DataStore, Residency};
use crate::error::Result;

/// A shorter copy is quicker on the host, whose bytes then stay valid.
const MIN_DEVICE_COPY: usize = 64 << 10;

impl DataStore {
    /// Copies `range` of `source` to `offset`. Both lie within their stores, and do not overlap.
    pub fn copy_from(&self, user: &mut impl BufferUser, source: &Self, range: Range<usize>, offset: usize) -> Result {
        let written = offset..offset + range.len();
        if (range.len() >= MIN_DEVICE_COPY || source.is_ahead_on_device()) && !range.is_empty() {
            let recorder = user.recorder()?;
            let is_worth_it = |store: &Self| {
                let state = store.state.lock();
                !state.is_mapped && state.residency.is_exclusive(recorder)
            };
            if is_worth_it(source) && is_worth_it(self) {
                let from = source.with_residency(|residency, host| residency.valid_copy(recorder, host).cloned())?;
                return self
                    .write_on_device(user, written, |recorder, to| recorder.copy_buffer(&from, range, to, offset));
            }
        }
        // Holding two stores' locks at once could deadlock with a copy the other way.
        for start in (0..range.len()).step_by(MIN_DEVICE_COPY) {
            let piece = source.on_host(user)?[range.clone()][start..range.len().min(start + MIN_DEVICE_COPY)].to_vec();
            self.overwrite(user, offset + start, &piece)?;
        }
        Ok(())
    }

    /// The device's copy, for a draw that is about to write some or all of `range`.
    pub fn lend_to_device(&self, user: &mut impl BufferUser, range: Range<usize>) -> Result<WritableBuffer> {
        if self.is_volatile() {
            self.note_written(user, range.clone());
        }
        self.write_on_device(user, range, |_, copy| Ok(copy.clone()))
    }

    fn write_on_device<R>(
        &self,
        user: &mut impl BufferUser,
        range: Range<usize>,
        write: impl FnOnce(&mut Recorder, &WritableBuffer) -> vk_backend::Result<R>,
    ) -> Result<R> {
        let mut locked = self.lock();
        locked.receive()?;
        locked.alert(user);
        locked.alert_followers(user, range.clone());
        let (host, state) = locked.parts();
        let written = state.residency.write_on_device(user.recorder()?, host, range, write);
        locked.note_validity();
        written
    }

    fn with_residency<R>(&self, work: impl FnOnce(&mut Residency, &[u8]) -> Result<R>) -> Result<R> {
        let mut locked = self.lock();
        locked.receive()?;
        // SAFETY: the lock is held, and nothing below writes.
        work(&mut locked.state.residency, unsafe { self.bytes_unlocked() })
    }

    /// The device's copy, if it is valid or it is time to make it so. Otherwise the draw stages `needed` bytes.
    pub fn device_copy(&self, recorder: &mut Recorder, needed: usize) -> Result<Option<vk_backend::Buffer>> {
        if self.is_host_only() {
            return Ok(None);
        }
        if self.is_volatile() {
            self.lock().state.is_lent = true;
            return Ok(self.memory.on_device().cloned());
        }
        self.with_residency(|residency, host| {
            Ok(residency.for_draw(recorder, host, needed)?.map(|copy| (**copy).clone()))
        })
    }
}
