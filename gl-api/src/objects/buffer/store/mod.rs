//! A buffer's bytes.
//!
//! They are ordinary memory, with a copy on the device once that pays. So mapping and updating never wait for a draw,
//! and small draws can join the stream. Commands reach the bytes under a lock. Only draws read them without it, as they
//! read a client array, and the application through a mapping.
//!
//! A store that is made to stay mapped is the exception. The application then waits for draws itself, so the device is
//! lent the very bytes, until a command writes to them.

mod on_device;

use std::ops::{Deref, Range};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use parking_lot::{Mutex, MutexGuard};
use vk_backend::Recorder;

use super::followers::{Follower, Followers};
use super::memory::Memory;
use super::residency::Residency;
use crate::error::{Result, ensure};

/// Each arrival holds a copy of its data, so a buffer that is never looked at must not gather them for ever.
const MAX_ARRIVALS: usize = 4;

/// The context on whose behalf a buffer is used. Whatever changes a buffer takes one, so none can leave draws unaware.
pub trait BufferUser {
    /// The recorder, with every draw so far in it.
    fn recorder(&mut self) -> Result<&mut Recorder>;
    /// Has every context of the share group look again at what `readers` took from buffers.
    fn forget(&mut self, readers: Readers);
}

bitflags::bitflags! {
    /// The ways in which draws read buffers. Each is also a kind of dirt in a context's state.
    #[derive(Clone, Copy, Default)]
    pub struct Readers: u32 {
        const UNIFORMS = 1 << 6;
        const UNIFORM_ARRAYS = 1 << 7;
        const TEXTURES = 1 << 23;
        const ARRAYS = 1 << 26;
        const FRAGMENT_UNIFORMS = 1 << 27;
    }
}

/// Waits for pixels from the device, and puts them into a range of a buffer.
pub type Arrival = Box<dyn FnOnce(&mut [u8]) -> Result + Send>;

pub struct DataStore {
    memory: Memory,
    /// Whether the device may read `memory` while that is mapped.
    is_lendable: AtomicBool,
    /// Whether it is mapped for writing.
    is_volatile: AtomicBool,
    /// Whether the device has written what the host has not seen.
    is_ahead_on_device: AtomicBool,
    /// The [`Readers`] who, in some context, may have derived something from the contents as they are. Set under the lock.
    readers: AtomicU32,
    /// Counts the changes that readers have been told of.
    version: AtomicUsize,
    /// The address of the buffer that has it, once a draw has asked and until the buffer gives it up.
    pub(super) owner: AtomicUsize,
    /// Holding this lock is what borrows the bytes.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    residency: Residency,
    followers: Followers,
    /// Writes that wait for the device, oldest first.
    arrivals: Vec<(Range<usize>, Arrival)>,
    /// The application may then look at any time, so nothing is left for later.
    is_mapped: bool,
    /// Whether draws have been given the memory itself.
    is_lent: bool,
}

/// The bytes on the host, which nothing else reads or writes meanwhile.
pub struct HostBytes<'a> {
    store: &'a DataStore,
    state: MutexGuard<'a, State>,
}

impl Deref for HostBytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the lock is held, and writing needs `self` mutably.
        unsafe { self.store.bytes_unlocked() }
    }
}

impl HostBytes<'_> {
    /// A range to change.
    pub fn range_mut(&mut self, user: &mut impl BufferUser, range: Range<usize>) -> Result<&mut [u8]> {
        let fits = range.start <= range.end && range.end <= self.store.size();
        ensure!(fits, InvalidOperation, "the range is outside the buffer");
        self.reclaim(user)?;
        self.note_written(user, range.clone());
        Ok(&mut self.parts().0[range])
    }

    /// Waits for the draws that read the memory itself. From then on draws copy it, so that this happens only once.
    #[inline]
    fn reclaim(&mut self, user: &mut impl BufferUser) -> Result {
        if self.state.is_lent {
            let recorder = user.recorder()?;
            // A new fence follows the work of other contexts too.
            recorder.next_fence();
            recorder.finish()?;
            self.store.is_lendable.store(false, Relaxed);
            self.state.is_lent = false;
            self.alert(user);
        }
        Ok(())
    }

    fn parts(&mut self) -> (&mut [u8], &mut State) {
        // SAFETY: the aligned range lies in the allocation, which is initialised, and the lock is held.
        (unsafe { std::slice::from_raw_parts_mut(self.store.address(), self.store.size()) }, &mut self.state)
    }

    /// Another context that hears of it looks again only once it has the lock, and so sees the whole change.
    #[inline]
    fn alert(&mut self, user: &mut impl BufferUser) {
        let readers = self.store.readers();
        if !readers.is_empty() {
            self.store.readers.store(0, Relaxed);
            self.store.advance_version();
            user.forget(readers);
        }
    }

    #[inline]
    fn add_readers(&mut self, readers: Readers) {
        self.store.readers.store((self.store.readers() | readers).bits(), Relaxed);
    }

    #[inline]
    fn note_written(&mut self, user: &mut impl BufferUser, range: Range<usize>) {
        self.alert_followers(user, range.clone());
        self.state.residency.note_host_write(range);
        self.alert(user);
    }

    #[inline]
    fn alert_followers(&mut self, user: &mut impl BufferUser, changed: Range<usize>) {
        if !self.state.followers.is_empty() {
            self.state.followers.note(changed);
            user.forget(Readers::TEXTURES);
        }
    }

    #[inline]
    fn receive(&mut self) -> Result {
        if self.state.arrivals.is_empty() {
            return Ok(());
        }
        let (bytes, State { arrivals, residency, .. }) = self.parts();
        arrivals.drain(..).try_for_each(|(range, arrival)| {
            residency.note_host_write(range.clone());
            arrival(&mut bytes[range])
        })
    }

    fn note_validity(&self) {
        self.store.is_ahead_on_device.store(!self.state.residency.is_host_valid(), Relaxed);
    }
}

impl DataStore {
    pub(super) fn new(memory: Memory, is_settled: bool) -> Self {
        let state = Mutex::new(State { residency: Residency::new(is_settled), ..State::default() });
        let [is_volatile, is_ahead_on_device] = Default::default();
        Self {
            is_lendable: AtomicBool::new(memory.on_device().is_some()),
            memory,
            is_volatile,
            is_ahead_on_device,
            readers: AtomicU32::new(0),
            version: AtomicUsize::new(0),
            owner: AtomicUsize::new(0),
            state,
        }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.memory.size()
    }

    /// Where the bytes are, for as long as it lives.
    #[inline]
    pub fn address(&self) -> *mut u8 {
        self.memory.address()
    }

    /// Whether the application may change the bytes at any time, as it may those of a client array.
    #[inline]
    pub fn is_volatile(&self) -> bool {
        self.is_volatile.load(Relaxed)
    }

    /// Whether every draw must copy what it needs.
    #[inline]
    pub fn is_host_only(&self) -> bool {
        self.is_volatile() && (!self.is_lendable.load(Relaxed) || self.is_ahead_on_device())
    }

    /// Whether only the device can draw from it, until it has been [read](Self::on_host).
    #[inline]
    pub fn is_ahead_on_device(&self) -> bool {
        self.is_ahead_on_device.load(Relaxed)
    }

    /// The bytes, without the cost of the lock.
    ///
    /// # Safety
    /// Nothing may write them while the slice lives. OpenGL leaves it to the application to keep its other threads from
    /// changing a buffer that a draw is reading.
    #[inline]
    pub unsafe fn bytes_unlocked(&self) -> &[u8] {
        // SAFETY: the aligned range lies within the allocation, which is initialised, and the caller's promise.
        unsafe { std::slice::from_raw_parts(self.address(), self.size()) }
    }

    /// Ranges that are newer on the device hold anything.
    #[inline]
    fn lock(&self) -> HostBytes<'_> {
        HostBytes { store: self, state: self.state.lock() }
    }

    /// The bytes, after waiting for any that the device is writing.
    pub fn on_host(&self, user: &mut impl BufferUser) -> Result<HostBytes<'_>> {
        let mut locked = self.lock();
        locked.receive()?;
        if self.is_ahead_on_device() {
            let (bytes, state) = locked.parts();
            state.residency.download(user.recorder()?, bytes)?;
            locked.note_validity();
            locked.alert(user);
        }
        Ok(locked)
    }

    /// Waits for whatever the device is writing to it.
    #[inline]
    pub fn bring_to_host(&self, user: &mut impl BufferUser) -> Result {
        if self.is_ahead_on_device() { self.on_host(user).map(drop) } else { Ok(()) }
    }

    /// Replaces some bytes, which needs none of the others.
    #[inline]
    pub fn overwrite(&self, user: &mut impl BufferUser, offset: usize, data: &[u8]) -> Result {
        let mut locked = self.lock();
        locked.receive()?;
        locked.range_mut(user, offset..offset.saturating_add(data.len()))?.copy_from_slice(data);
        Ok(())
    }

    /// Has a range written when the contents are next needed. `arrival` may leave some of it as it is.
    pub fn write_later(&self, user: &mut impl BufferUser, range: Range<usize>, arrival: Arrival) -> Result {
        let mut locked = if self.is_ahead_on_device() { self.on_host(user)? } else { self.lock() };
        locked.reclaim(user)?;
        if locked.state.arrivals.len() == MAX_ARRIVALS {
            locked.receive()?;
        }
        locked.alert_followers(user, range.clone());
        locked.state.arrivals.push((range, arrival));
        locked.alert(user);
        if locked.state.is_mapped { locked.receive() } else { Ok(()) }
    }

    /// Gives `update` the bytes, and the ranges of them that `follower` has not seen. Waits for the device's writes.
    pub fn follow(
        &self,
        recorder: &mut Recorder,
        follower: &Follower,
        update: impl FnOnce(&mut Recorder, &[u8], &[Range<usize>]) -> Result,
    ) -> Result {
        let mut locked = self.lock();
        locked.receive()?;
        if self.is_ahead_on_device() {
            let (bytes, state) = locked.parts();
            state.residency.download(recorder, bytes)?;
            locked.note_validity();
        }
        if self.is_volatile() {
            follower.miss_everything();
        }
        let unseen = locked.state.followers.catch_up(follower);
        let updated = update(recorder, &locked, unseen.as_slice());
        if updated.is_err() || self.is_volatile() {
            follower.miss_everything();
        }
        updated
    }

    /// Notes that draws are going to read it.
    #[inline]
    pub fn watch(&self, readers: Readers) -> Result {
        // Whatever leaves something to receive forgets the readers.
        if self.readers().contains(readers) {
            return Ok(());
        }
        let mut locked = self.lock();
        locked.add_readers(readers);
        locked.receive()
    }

    #[inline]
    fn readers(&self) -> Readers {
        Readers::from_bits_retain(self.readers.load(Relaxed))
    }

    /// Stays the same for as long as what was derived after [watching](Self::watch) it holds.
    #[inline]
    pub(super) fn version(&self) -> usize {
        self.version.load(Acquire)
    }

    /// Two callers at once may count as one, which still leaves it changed.
    #[inline]
    pub(super) fn advance_version(&self) {
        self.version.store(self.version.load(Relaxed).wrapping_add(1), Release);
    }

    /// Makes the contents undefined.
    pub(super) fn discard(&self, user: &mut impl BufferUser) {
        let mut locked = self.lock();
        locked.state.arrivals.clear();
        locked.state.residency.discard();
        locked.alert_followers(user, 0..usize::MAX);
        locked.note_validity();
        locked.alert(user);
    }

    pub(super) fn map(&self, user: &mut impl BufferUser, for_writing: bool, is_synchronized: bool) -> Result {
        let mut locked = self.on_host(user)?;
        if for_writing && is_synchronized {
            locked.reclaim(user)?;
        }
        self.is_volatile.store(for_writing, Relaxed);
        locked.alert_followers(user, 0..usize::from(for_writing));
        locked.state.is_mapped = true;
        locked.alert(user);
        Ok(())
    }

    pub(super) fn note_written(&self, user: &mut impl BufferUser, range: Range<usize>) {
        self.lock().note_written(user, range);
    }

    pub(super) fn unmap(&self, user: &mut impl BufferUser, written: Range<usize>) {
        self.is_volatile.store(false, Relaxed);
        let mut locked = self.lock();
        locked.state.is_mapped = false;
        locked.note_written(user, written);
    }
}
