//! The storage of uniforms and program parameters.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::cast;
use translator::Vec4Bits;

/// Values that any context of a share group may set. They are atomic so that neither setting nor drawing takes a lock;
/// ordering between threads is the application's to arrange.
pub struct SharedVectors(Box<[[AtomicU64; 2]]>);

impl SharedVectors {
    pub fn new(values: &[Vec4Bits]) -> Self {
        Self(values.iter().map(|&vector| cast::<_, [u64; 2]>(vector).map(AtomicU64::new)).collect())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Vec4Bits {
        load(&self.0[index])
    }

    /// Fills `out` with the values from `start` on.
    #[inline]
    pub fn read(&self, start: usize, out: &mut [Vec4Bits]) {
        let stored = &self.0[start..][..out.len()];
        out.iter_mut().zip(stored).for_each(|(out, stored)| *out = load(stored));
    }

    /// Sets some values from `start` on, and returns whether that changed any. Nothing may read their other components.
    #[inline(always)]
    pub fn set<const COUNT: usize, const N: usize>(&self, start: usize, values: [[u32; N]; COUNT]) -> bool {
        let mut difference = 0;
        for (stored, words) in self.0[start..][..COUNT].iter().zip(values) {
            for (half, stored) in stored.iter().enumerate().take(N.div_ceil(2)) {
                let pair: u64 = cast([words[2 * half], words.get(2 * half + 1).copied().unwrap_or(0)]);
                difference |= stored.load(Relaxed) ^ pair;
                stored.store(pair, Relaxed);
            }
        }
        difference != 0
    }
}

#[inline(always)]
fn load([low, high]: &[AtomicU64; 2]) -> Vec4Bits {
    cast([low.load(Relaxed), high.load(Relaxed)])
}
