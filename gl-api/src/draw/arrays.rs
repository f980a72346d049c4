//! Draws from vertex arrays.

use std::sync::Arc;

use translator::Slot;

use super::paint::Way;
use super::vertices::{ArrayViews, Elements, Mode, Packed};
use super::{Renderer, draw_packed};
use crate::error::Result;
use crate::fallible;
use crate::objects::DataStore;
use crate::state::State;

/// What is known of the arrays until they, or the contents of their buffers, change.
#[derive(Default)]
pub struct Arrays {
    views: ArrayViews,
    are_resolved: bool,
    /// The contents of the element buffer, kept because asking the buffer takes its lock.
    indices: Option<Arc<DataStore>>,
    /// Whether nothing has changed since those were taken.
    keeps_indices: bool,
}

impl Arrays {
    #[inline]
    pub fn forget(&mut self) {
        (self.are_resolved, self.indices, self.keeps_indices) = (false, None, false);
    }
}

impl Renderer {
    #[inline]
    fn resolve_arrays(&mut self, state: &mut State) -> Result<&ArrayViews> {
        self.absorb(state);
        if !self.arrays.are_resolved {
            self.arrays.views.resolve(&state.arrays().bound)?;
            self.arrays.are_resolved = true;
        }
        Ok(&self.arrays.views)
    }

    /// The enabled arrays, for the CPU to read.
    #[inline]
    pub fn arrays(&mut self, state: &mut State) -> Result<&ArrayViews> {
        if self.resolve_arrays(state)?.on_device != 0 {
            self.download_arrays(state)?;
        }
        Ok(&self.arrays.views)
    }

    #[cold]
    fn download_arrays(&mut self, state: &mut State) -> Result {
        let views = &self.arrays.views;
        for store in Vec::from_iter(views.among(views.on_device).filter_map(|(_, view)| view.store.clone())) {
            store.on_host(self)?;
        }
        // If another context has yet to flush its write, the host's bytes are still the best that can be had.
        self.resolve_arrays(state)?;
        self.arrays.views.on_device = 0;
        Ok(())
    }

    /// Sets the element that arrays which step by instance start with.
    pub fn set_base_instance(&mut self, element: u32) {
        self.arrays.views.base_instance = element as usize;
    }

    /// What [`Self::arrays`] last returned.
    pub fn resolved_arrays(&self) -> &ArrayViews {
        &self.arrays.views
    }

    /// The contents of the element buffer, if one is bound. They are valid on the host.
    #[inline]
    pub fn take_indices(&mut self, state: &mut State) -> Result<Option<Arc<DataStore>>> {
        self.absorb(state);
        self.arrays.keeps_indices = true;
        let (None, Some(buffer)) = (&self.arrays.indices, &state.arrays().bound.elements) else {
            return Ok(self.arrays.indices.take());
        };
        let store = buffer.store_to_draw()?;
        if store.is_ahead_on_device() {
            store.on_host(self)?;
        }
        Ok(Some(store))
    }

    /// Keeps what [`Self::take_indices`] gave for the next draw.
    #[inline]
    pub fn return_indices(&mut self, store: Option<Arc<DataStore>>) {
        self.arrays.indices = store.filter(|_| self.arrays.keeps_indices);
    }

    #[inline]
    pub fn draw_arrays(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        self.gl_draws += 1;
        state.use_material_inputs(0);
        let views = self.resolve_arrays(state)?;
        let has_position = views.supplied & Slot::POSITION.bit() != 0;
        let (count, instances) = match views.cover(elements, instances) {
            true => (elements.len(), instances),
            false => self.clamp_to_arrays(state, mode, elements, instances)?,
        };
        let elements = elements.range(0..mode.usable(count));
        // Programs may take their positions from any attribute.
        let has_vertices = has_position || state.programs().any_in_use(state.enables());
        if elements.len() == 0 || instances == 0 || !has_vertices || *state.condition() == Some(false) {
            return self.inputs(state, mode).map(drop);
        }
        if state.intercepts_primitives() {
            return self.intercept(state, (mode, elements.len(), instances), &mut |renderer, state| {
                renderer.resolve_arrays(state)?;
                renderer.draw_resolved(state, mode, elements, instances)
            });
        }
        self.draw_resolved(state, mode, elements, instances)
    }

    #[inline(always)]
    fn draw_resolved(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        let way = loop {
            match self.painter.route_arrays(state, &self.arrays.views, mode, elements, instances)? {
                way if self.arrays.views.on_device == 0 || matches!(way, Way::Resident) => break way,
                _ => self.download_arrays(state)?,
            }
        };
        let (painter, views) = (&mut self.painter, &self.arrays.views);
        let span = match way {
            Way::Streamed => return painter.stream_in_pieces(state, views, mode, elements),
            Way::Packed => return self.pack_and_draw(state, mode, elements, instances),
            Way::Resident => 0..0,
            Way::Staged(span) => span,
        };
        painter.draw_in_place(state, views, (mode, elements, instances), span)
    }

    /// Has `gl_PrimitiveID` count from `first` in the draws that follow: a restart does not reset it.
    pub fn set_first_primitive(&mut self, first: u32) {
        self.painter.first_primitive = first;
    }

    /// How many elements and instances the arrays that a draw reads have, however many it asks for.
    #[inline(never)]
    fn clamp_to_arrays(
        &mut self,
        state: &State,
        mode: Mode,
        elements: Elements,
        instances: u32,
    ) -> Result<(usize, u32)> {
        let (slots, views) = (self.inputs(state, mode)?, &self.arrays.views);
        Ok((views.available(elements, slots), views.available_instances(instances, slots)))
    }

    fn pack_and_draw(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        let varying = self.arrays.views.supplied | Slot::VERTEX_ID.bit();
        let slots = self.inputs(state, mode)? & varying | Slot::POSITION.bit();
        let first_primitive = self.painter.first_primitive;
        let pieces =
            (0..instances).flat_map(|instance| mode.pieces(elements.len()).map(move |piece| (instance, piece)));
        let drawn = { pieces }.try_for_each(|(instance, piece)| {
            if piece.start == 0 {
                self.painter.first_primitive = first_primitive;
            }
            let elements = elements.range(piece);
            self.packed.clear();
            self.arrays.views.pack(slots, elements, instance, &state.current().attributes, &mut self.packed)?;
            let vertices = Packed { slots, data: &self.packed, count: elements.len() };
            self.cpu.set_instance(instance);
            self.painter.set_instance(instance);
            draw_packed(&mut self.painter, &mut self.cpu, state, mode, vertices)
                .map(|()| self.painter.pass_primitives(mode, elements.len()))
        });
        self.painter.first_primitive = first_primitive;
        self.cpu.set_instance(0);
        self.painter.set_instance(0);
        fallible::release_excess(&mut self.packed);
        drawn
    }
}
