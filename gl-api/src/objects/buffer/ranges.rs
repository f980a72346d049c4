//! A set of bytes, kept as ranges.

use std::ops::Range;

/// Ranges that ascend and do not touch. It is exact, since a byte between two may be newer on the other side.
#[derive(Default)]
pub struct Ranges {
    all: Vec<Range<usize>>,
    bytes: usize,
}

impl Ranges {
    pub fn as_slice(&self) -> &[Range<usize>] {
        &self.all
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// How many bytes it has.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.bytes = 0;
    }

    pub fn insert(&mut self, new: Range<usize>) {
        if new.is_empty() {
            return;
        }
        let first = self.all.partition_point(|range| range.end < new.start);
        let end = self.all.partition_point(|range| range.start <= new.end);
        let touched = &self.all[first..end];
        let joined = touched.iter().fold(new, |joined, old| joined.start.min(old.start)..joined.end.max(old.end));
        self.bytes += joined.len() - touched.iter().map(ExactSizeIterator::len).sum::<usize>();
        self.all.splice(first..end, [joined]);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_holds_just_the_bytes_that_were_inserted(inserted in prop::collection::vec((0..100usize, 0..12usize), 0..20)) {
            let (mut ranges, mut expected) = (Ranges::default(), std::collections::BTreeSet::new());
            for (start, len) in inserted {
                ranges.insert(start..start + len);
                expected.extend(start..start + len);
            }
            prop_assert_eq!(ranges.bytes(), expected.len());
            prop_assert!(ranges.as_slice().iter().cloned().flatten().eq(expected));
            prop_assert!(ranges.as_slice().windows(2).all(|pair| pair[0].end < pair[1].start));
        }
    }
}
