//! Reaching shared objects from one context without a lock, and without an atomic count.
//!
//! A program binds a buffer, a texture or a list for nearly every draw. Taking the share group's lock and counting a
//! reference would cost a fifth of such a draw. So a context remembers what each name stood for, and counts its own
//! references in plain memory. Its memory holds for as long as no name has lost its object.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::Names;

/// One context's reference to a shared object. Neither it nor a clone may pass to another context: see [`Self::apart`].
#[expect(clippy::redundant_allocation, reason = "the outer count is the cheap one")]
pub struct Held<T>(Rc<Arc<T>>);

impl<T> Held<T> {
    pub fn new(shared: Arc<T>) -> Self {
        Self(Rc::new(shared))
    }

    #[inline]
    pub fn shared(&self) -> &Arc<T> {
        &self.0
    }

    /// A reference for another context.
    pub fn apart(&self) -> Self {
        Self::new(self.shared().clone())
    }
}

impl<T> Clone for Held<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Held<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// Whether they are the same object.
impl<T> PartialEq for Held<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A share group's names of one kind.
pub struct SharedNames<T> {
    names: Mutex<Names<Arc<T>>>,
    /// [`Names::losses`] when the lock was last let go. The application orders a deletion before another thread's use.
    losses: AtomicUsize,
}

impl<T> Default for SharedNames<T> {
    fn default() -> Self {
        Self { names: Mutex::default(), losses: AtomicUsize::new(0) }
    }
}

impl<T> SharedNames<T> {
    pub fn lock(&self) -> LockedNames<'_, T> {
        LockedNames { names: self.names.lock(), losses: &self.losses }
    }
}

pub struct LockedNames<'a, T> {
    names: MutexGuard<'a, Names<Arc<T>>>,
    losses: &'a AtomicUsize,
}

impl<T> Deref for LockedNames<'_, T> {
    type Target = Names<Arc<T>>;

    fn deref(&self) -> &Self::Target {
        &self.names
    }
}

impl<T> DerefMut for LockedNames<'_, T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.names
    }
}

impl<T> Drop for LockedNames<'_, T> {
    fn drop(&mut self) {
        self.losses.store(self.names.losses(), Relaxed);
    }
}

/// What one context remembers of some [`SharedNames`].
pub struct KnownNames<T> {
    objects: FxHashMap<u32, Held<T>>,
    losses: usize,
}

impl<T> Default for KnownNames<T> {
    fn default() -> Self {
        Self { objects: FxHashMap::default(), losses: 0 }
    }
}

impl<T> KnownNames<T> {
    #[inline]
    pub fn get(&self, shared: &SharedNames<T>, name: u32) -> Option<&Held<T>> {
        if self.losses == shared.losses.load(Relaxed) { self.objects.get(&name) } else { None }
    }

    /// Takes the object that `name` has among `names`, and with `remembers` finds it by [`Self::get`] from now on.
    pub fn learn(&mut self, names: &LockedNames<T>, name: u32, remembers: bool) -> Option<Held<T>> {
        self.follow(names.losses());
        let held = Held::new(names.get(name)?.clone());
        if remembers && self.objects.try_reserve(1).is_ok() {
            self.objects.insert(name, held.clone());
        }
        Some(held)
    }

    /// Runs `change`, which may delete or replace the object of `name`, and keeps what it knows of the others.
    pub fn change<R>(
        &mut self,
        shared: &SharedNames<T>,
        name: u32,
        change: impl FnOnce(&mut LockedNames<T>) -> R,
    ) -> R {
        let mut names = shared.lock();
        self.follow(names.losses());
        self.objects.remove(&name);
        let result = change(&mut names);
        self.losses = names.losses();
        result
    }

    /// Lets go of the objects, if any may have been deleted.
    pub fn release_deleted(&mut self, shared: &SharedNames<T>) {
        self.follow(shared.losses.load(Relaxed));
    }

    fn follow(&mut self, losses: usize) {
        if self.losses != losses {
            *self = Self { losses, ..Self::default() };
        }
    }
}

#[test]
fn a_name_is_forgotten_when_another_context_changes_it() {
    let (shared, [mut own, mut other]) = (SharedNames::default(), [(); 2].map(|()| KnownNames::default()));
    for name in [1, 2] {
        shared.lock().insert(name, Arc::new(name));
        own.learn(&shared.lock(), name, true);
    }
    let found = |known: &KnownNames<u32>| [1, 2].map(|name| known.get(&shared, name).map(|held| **held));
    own.change(&shared, 1, |names| names.remove(1));
    assert_eq!(found(&own), [None, Some(2)]);

    let replaced = Arc::downgrade(shared.lock().get(2).unwrap());
    other.change(&shared, 2, |names| names.insert(2, Arc::new(7)));
    assert_eq!(found(&own), [None, None]);
    own.release_deleted(&shared);
    assert_eq!(replaced.strong_count(), 0);
}
