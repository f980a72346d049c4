//! Lets a context notice what others in its share group have changed.
//!
//! OpenGL promises that only once the other has flushed and this one has bound the object again. Programs leave out both,
//! since Mesa needs neither. So a context that changes a buffer or a texture tells its siblings what to look at again.
//!
//! An upload would also wait in its context's recorder, where no other thread can reach it. So while a sibling may be
//! on another thread, uploads go to a recorder of the whole group, and whichever context next uses the device submits it.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use parking_lot::Mutex;
use vk_backend::{Device, Recorder};

use crate::error::Result;
use crate::state::Dirty;

/// In [`Inbox::news`], beside the dirty bits: the group's recorder has work.
const UPLOADS: u32 = 1 << 31;
const _: () = assert!(Dirty::all().bits() & UPLOADS == 0);

/// The contexts of a share group.
#[derive(Default)]
pub struct Siblings {
    inboxes: Mutex<Vec<Arc<Inbox>>>,
    /// How many there are, so that a context on its own takes no lock.
    count: AtomicUsize,
    /// A texture's lock is taken before this one.
    uploads: Mutex<Option<Recorder>>,
}

struct Inbox {
    news: AtomicU32,
    /// Where the context was last current, or 0.
    thread: AtomicUsize,
}

/// One context's place among them.
pub struct Sibling {
    all: Arc<Siblings>,
    inbox: Arc<Inbox>,
}

impl Sibling {
    pub fn join(all: &Arc<Siblings>) -> Self {
        let inbox = Arc::new(Inbox { news: AtomicU32::new(UPLOADS), thread: AtomicUsize::new(0) });
        all.inboxes.lock().push(inbox.clone());
        all.count.fetch_add(1, Relaxed);
        Self { all: all.clone(), inbox }
    }

    /// Notes that the context is current on this thread.
    pub fn move_here(&self) {
        // SAFETY: no precondition.
        self.inbox.thread.store(unsafe { libc::pthread_self() } as usize, Relaxed);
    }

    #[inline]
    pub fn is_alone(&self) -> bool {
        self.all.count.load(Relaxed) == 1
    }

    /// Tells the others of a change, once it is complete.
    #[inline]
    pub fn announce(&self, dirty: Dirty) {
        if !self.is_alone() && !dirty.is_empty() {
            for other in self.all.inboxes.lock().iter().filter(|other| !Arc::ptr_eq(other, &self.inbox)) {
                other.news.fetch_or(dirty.bits(), Release);
            }
        }
    }

    /// What the others have changed since the last call. Their uploads are submitted.
    #[inline]
    pub fn take_news(&self) -> Dirty {
        if self.inbox.news.load(Relaxed) == 0 { Dirty::empty() } else { self.read_news() }
    }

    #[cold]
    fn read_news(&self) -> Dirty {
        let dirty = Dirty::from_bits_truncate(self.inbox.news.fetch_and(UPLOADS, Acquire));
        // After a failure the uploads still wait, and the next command that needs the recorder raises it.
        let _ = self.submit_uploads();
        dirty
    }

    /// Puts the group's uploads ahead of all that this context records from now on.
    #[inline]
    pub fn submit_uploads(&self) -> Result {
        if self.inbox.news.load(Relaxed) & UPLOADS != 0 {
            let mut uploads = self.all.uploads.lock();
            uploads.as_mut().map_or(Ok(()), Recorder::flush)?;
            self.inbox.news.fetch_and(!UPLOADS, Relaxed);
        }
        Ok(())
    }

    /// Whether another context may draw before this one has flushed. One that takes over this thread flushes it.
    pub fn has_concurrent_others(&self) -> bool {
        let here = self.inbox.thread.load(Relaxed);
        !self.is_alone() && self.all.inboxes.lock().iter().any(|other| other.thread.load(Relaxed) != here)
    }

    /// Runs `upload` with the group's recorder. The context's own work must have been submitted.
    pub fn upload(&self, device: &Device, upload: impl FnOnce(&mut Recorder) -> Result) -> Result {
        let mut uploads = self.all.uploads.lock();
        let recorder = match &mut *uploads {
            Some(recorder) => recorder,
            none => none.insert(Recorder::new(device)?),
        };
        recorder.flush_if_heavy()?;
        let uploaded = upload(recorder);
        self.all.inboxes.lock().iter().for_each(|inbox| _ = inbox.news.fetch_or(UPLOADS, Release));
        uploaded
    }
}

impl Drop for Sibling {
    fn drop(&mut self) {
        self.all.inboxes.lock().retain(|other| !Arc::ptr_eq(other, &self.inbox));
        self.all.count.fetch_sub(1, Relaxed);
    }
}
