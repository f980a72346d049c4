//! Pieces that wait to be drawn together.

use std::ops::Range;

use glam::Vec4;

use super::overlap::Covered;
use crate::draw::vertices::Packed;

#[derive(Default)]
pub struct Run {
    pub pieces: usize,
    /// The vertices of each piece, as its treatment takes them:
    ///
    /// | Piece | Numbers |
    /// |---|---|
    /// | Listed | Its corners |
    /// | Assembled | Its two ends, a third corner of its polygon, and the provoking vertex |
    /// | Clipped | The four vertices that its ends lie between, the third corner, and the provoking vertex |
    /// | Smoothed | The three vertices that its corners are moved from, and the provoking vertex |
    pub numbers: Vec<u32>,
    /// For each end of a clipped piece, the share of its four vertices.
    pub weights: Vec<[Vec4; 2]>,
    /// For each smoothed piece, where its corners are moved to, and which of `outlines` are its polygon's.
    pub hulls: Vec<([u32; 3], Range<u32>)>,
    pub outlines: Vec<Vec4>,
    /// Where in the pattern each assembled piece starts.
    pub stipple_counters: Vec<f32>,
    /// Empty unless pieces must not overlap.
    pub covered: Covered,
}

impl Run {
    pub fn clear(&mut self) {
        self.pieces = 0;
        self.numbers.clear();
        self.weights.clear();
        self.hulls.clear();
        self.outlines.clear();
        self.stipple_counters.clear();
        self.covered.clear();
    }

    /// Treatments the vertices that the run uses to `take`, renumbers them from 0 in that order, and returns their count.
    pub fn take_vertices(&mut self, all: Packed, mut take: impl FnMut(Packed)) -> u32 {
        let (low, high) = self.numbers.iter().fold((u32::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
        let span = low as usize..high as usize + 1;
        if span.len() <= 2 * self.numbers.len() {
            take(all.range(span));
            self.numbers.iter_mut().for_each(|number| *number -= low);
            return high + 1 - low;
        }
        // Every run of a fan reaches back to its first vertex, so copying their spans would take quadratic time.
        for (new, number) in (0..).zip(&mut self.numbers) {
            let old = std::mem::replace(number, new) as usize;
            take(all.range(old..old + 1));
        }
        self.numbers.len() as u32
    }
}
