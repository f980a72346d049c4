//! What all shared handles have in common: an id, and being kept alive by the work that uses them.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::gpu::Gpu;

/// A number that is unique in the process, and never zero.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

pub(crate) struct Identity {
    pub id: u64,
    /// The submission that last took a reference, so that it need not take another.
    kept_by: AtomicU64,
    gpu: Arc<Gpu>,
}

impl Identity {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        Self { id: unique_id(), kept_by: AtomicU64::new(0), gpu: gpu.clone() }
    }

    #[inline]
    pub fn is_kept_by(&self, submission: u64) -> bool {
        self.kept_by.load(Ordering::Relaxed) == submission
    }

    pub fn mark_kept_by(&self, submission: u64, gpu: &Arc<Gpu>) {
        self.assert_made_by(gpu);
        self.kept_by.store(submission, Ordering::Relaxed);
    }

    #[inline]
    pub fn assert_made_by(&self, gpu: &Arc<Gpu>) {
        assert!(Arc::ptr_eq(&self.gpu, gpu), "an object was used with a device that did not make it");
    }
}

/// A reference that only keeps something alive.
pub(crate) type KeepAlive = Arc<dyn Any + Send + Sync>;

/// A shared handle that submitted work can use.
pub(crate) trait Resource {
    fn identity(&self) -> &Identity;
    fn keep_alive(&self) -> KeepAlive;
}

/// Makes a [`Resource`] of a newtype over an `Arc` of something with an `identity` field.
macro_rules! resource {
    ($handle:ident) => {
        impl $handle {
            /// A number that is unique in the process, and never reused.
            #[inline]
            pub fn id(&self) -> u64 {
                self.0.identity.id
            }
        }

        impl $crate::identity::Resource for $handle {
            #[inline]
            fn identity(&self) -> &$crate::identity::Identity {
                &self.0.identity
            }

            fn keep_alive(&self) -> $crate::identity::KeepAlive {
                self.0.clone()
            }
        }

        impl PartialEq for $handle {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                std::sync::Arc::ptr_eq(&self.0, &other.0)
            }
        }

        impl Eq for $handle {}

        impl std::fmt::Debug for $handle {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.debug_tuple(stringify!($handle)).field(&self.id()).finish()
            }
        }
    };
}

pub(crate) use resource;
