//! Tells buffer textures which bytes have changed since they last looked.

use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::ranges::Ranges;

const EVERYTHING: Range<usize> = 0..usize::MAX;
/// Beyond this many ranges all bytes count as changed, which keeps the cost of noting one small.
const MAX_RANGES: usize = 256;

/// The bytes that one texture has not seen. It has seen none of a data store that it does not follow yet.
pub struct Follower(Arc<Mutex<Ranges>>);

impl Default for Follower {
    fn default() -> Self {
        let unseen = Self(Arc::default());
        unseen.miss_everything();
        unseen
    }
}

impl Follower {
    pub fn lags(&self) -> bool {
        !self.0.lock().is_empty()
    }

    pub(super) fn miss_everything(&self) {
        self.0.lock().insert(EVERYTHING);
    }
}

/// Those of one data store.
#[derive(Default)]
pub(super) struct Followers(Vec<Weak<Mutex<Ranges>>>);

impl Followers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cold]
    pub fn note(&mut self, changed: Range<usize>) {
        self.0.retain(|follower| follower.strong_count() > 0);
        for follower in self.0.iter().filter_map(Weak::upgrade) {
            let mut unseen = follower.lock();
            let is_scattered = unseen.as_slice().len() >= MAX_RANGES;
            unseen.insert(if is_scattered { EVERYTHING } else { changed.clone() });
        }
    }

    /// What `follower` has not seen, which from now on it has.
    pub fn catch_up(&mut self, follower: &Follower) -> Ranges {
        let link = Arc::downgrade(&follower.0);
        if !self.0.iter().any(|known| known.ptr_eq(&link)) {
            self.0.retain(|follower| follower.strong_count() > 0);
            self.0.push(link);
            follower.miss_everything();
        }
        std::mem::take(&mut follower.0.lock())
    }
}
