//! Converts draws from arrays into the stream.

use vk_backend::Topology;

use super::Painter;
use super::streamed::{LONG_VERTICES, append_indices, stream_topology};
use crate::draw::stream::Stream;
use crate::draw::vertices::{ArrayViews, Elements, IndexType, Mode, Order, PIECE_VERTICES, Packed};
use crate::error::Result;
use crate::state::State;

type Shape = (Mode, Topology, Order);

/// All that decides what a draw from unchanged buffers gathers.
#[derive(PartialEq)]
struct Draw {
    slots: u32,
    shape: Shape,
    /// The first element, or the offset of the indices.
    start: usize,
    count: usize,
    /// Their type and the base vertex, if there are indices.
    indexing: Option<(IndexType, i32)>,
}

impl Draw {
    /// `None` if it reads the application's memory, which may have changed.
    #[inline]
    fn new(views: &ArrayViews, slots: u32, shape: Shape, elements: Elements) -> Option<Self> {
        let (start, indexing) = match elements {
            _ if slots == 0 || slots & views.client != 0 => return None,
            Elements::Range { first, .. } => (first as usize, None),
            Elements::Indexed { indices, base_vertex, home } => {
                (home.filter(|(home, _)| !home.store.is_volatile())?.1, Some((indices.ty, base_vertex)))
            }
        };
        Some(Self { slots, shape, start, count: elements.len(), indexing })
    }
}

/// Programs draw one small mesh over and over, with other uniforms or matrices. It is converted once.
#[derive(Default)]
pub(super) struct Repeated {
    /// The last draw, unless the arrays have changed since.
    draw: Option<Draw>,
    /// What it gathers, once it has been repeated.
    gathered: Stream,
}

impl Repeated {
    pub fn forget_arrays(&mut self) {
        self.draw = None;
    }
}

impl Painter {
    /// Like [`Self::stream_arrays`], for a draw of any size.
    #[inline]
    pub fn stream_in_pieces(&mut self, state: &State, views: &ArrayViews, mode: Mode, elements: Elements) -> Result {
        if elements.len() <= PIECE_VERTICES {
            return self.stream_arrays(state, views, mode, elements);
        }
        self.in_pieces(mode, elements.len(), |painter, piece| {
            let piece = elements.range(piece);
            if piece.len() <= LONG_VERTICES {
                return painter.stream_arrays(state, views, mode, piece);
            }
            painter.repeated.forget_arrays();
            painter.stream_long(state, mode, piece.len(), |painter| painter.stream_arrays(state, views, mode, piece))
        })
    }

    /// Draws prepared elements through the stream.
    fn stream_arrays(&mut self, state: &State, views: &ArrayViews, mode: Mode, elements: Elements) -> Result {
        let (shape, inputs) =
            ((mode, stream_topology(state, mode), self.setup.order(state, mode)), self.batch.inputs());
        self.number_primitives(mode)?;
        self.open_stream(state, shape.1, 0)?;
        let (stream, Repeated { draw: last, gathered }) = (&mut self.batch.stream, &mut self.repeated);
        let slots = inputs & views.supplied;
        let draw = Draw::new(views, slots, shape, elements);
        if draw.is_none() || draw != *last {
            (*last, gathered.vertex_count) = (draw, 0);
            return stream.gather(state, views, inputs, shape, elements, &mut self.scratch);
        }
        if gathered.vertex_count == 0 {
            gathered.clear();
            gathered.gather(state, views, slots, shape, elements, &mut self.scratch)?;
        }
        let vertices = Packed { slots, data: &gathered.vertices, count: gathered.vertex_count as usize };
        stream.append_indexed(state, vertices, &gathered.indices, inputs);
        Ok(())
    }
}

impl Stream {
    /// Appends a draw with `slots`, reading only the elements that it uses. `numbers` is room to work in.
    fn gather(
        &mut self,
        state: &State,
        views: &ArrayViews,
        slots: u32,
        shape @ (mode, _, order): Shape,
        elements: Elements,
        numbers: &mut Vec<u32>,
    ) -> Result {
        let (first, count, current) = (self.vertex_count, elements.len(), &state.current().attributes);
        let span = elements.span().filter(|span| span.len() <= count);
        let spanned = span.as_ref().map(|span| Elements::Range { first: span.start as u32, count: span.len() });
        views.pack(slots, spanned.unwrap_or(elements), 0, current, &mut self.vertices)?;
        self.vertex_count += span.as_ref().map_or(count, ExactSizeIterator::len) as u32;
        let (Elements::Indexed { .. }, Some(span)) = (elements, span) else {
            append_indices(shape, count, |i| first + i as u32, &mut self.indices);
            return Ok(());
        };
        let offset = first.wrapping_sub(span.start as u32);
        if mode.is_list() && order != Order::LastToFirst {
            elements.append_to(offset, &mut self.indices);
        } else {
            numbers.clear();
            elements.append_to(offset, numbers);
            append_indices(shape, count, |i| numbers[i], &mut self.indices);
        }
        Ok(())
    }
}
