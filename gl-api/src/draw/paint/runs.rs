//! Joins draws that each go on where the last one ended.
//!
//! A program walks through one buffer, a wall or a panel at a time, and changes nothing in between. Each draw then only
//! makes the device's last one longer.

use translator::Observed;

use super::{ArraySet, Painter, Purpose};
use crate::draw::vertices::{Elements, IndexType, Mode};
use crate::state::State;

/// Small draws leave the stream once so many have followed one another. Leaving costs the stream its merging.
const LONG_RUN: u8 = 16;

/// A place in the arrays or in the element buffer, and how elements are taken from there.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    mode: Mode,
    position: usize,
    /// With the base vertex.
    indexing: Option<(IndexType, i32)>,
}

/// The draws since anything last changed, as far as each began where the one before ended.
#[derive(Default)]
pub(super) struct Run {
    end: Option<Place>,
    length: u8,
    /// Whether the device has been found to lack the arrays.
    pub is_off_device: bool,
    /// The device's draw that ends at `end`.
    last_draw: Option<u64>,
}

impl Run {
    /// Whether its next draw should be made in place, however small.
    #[inline]
    pub fn is_long(&self) -> bool {
        self.length >= LONG_RUN && !self.is_off_device
    }
}

/// Where a draw starts and ends, if one that follows could join it.
#[inline]
fn places(mode: Mode, elements: Elements, instances: u32) -> Option<[Place; 2]> {
    let (position, length, indexing) = match elements {
        _ if instances != 1 || !matches!(mode, Mode::Points | Mode::Lines | Mode::Triangles) => return None,
        Elements::Range { first, count } => (first as usize, count, None),
        Elements::Indexed { indices, base_vertex, home } => {
            (home?.1, indices.bytes.len(), Some((indices.ty, base_vertex)))
        }
    };
    Some([position, position.wrapping_add(length)].map(|position| Place { mode, position, indexing }))
}

impl Painter {
    /// Notes a draw from arrays, and makes it if that takes no more than lengthening the last.
    #[inline]
    pub fn continue_run(&mut self, mode: Mode, elements: Elements, instances: u32) -> bool {
        let (run, places) = (&mut self.run, places(mode, elements, instances));
        if places.is_none_or(|[start, _]| run.end != Some(start)) || self.purpose != Purpose::Drawing {
            *run = Run { end: places.map(|[_, end]| end), ..Run::default() };
            return false;
        }
        (run.end, run.length) = (places.map(|[_, end]| end), run.length.saturating_add(1));
        let is_made = run
            .last_draw
            .is_some_and(|draw| self.setup.is_settled() && self.batch.lengthen(draw, elements.len() as u32));
        run.last_draw.take_if(|_| !is_made);
        is_made
    }

    /// Lets the next draw of a run join the one that has just been made from the device's own buffers.
    #[inline]
    pub fn offer_run(&mut self, state: &State, set: &ArraySet, mode: Mode) {
        if self.run.length > 0
            && set.views.instanced == 0
            && self.topology(state, mode).is_some()
            && !self.setup.observes.contains(Observed::PRIMITIVE_ID)
        {
            self.run.last_draw = self.batch.last_draw();
        }
    }
}
