//! Draws from vertex arrays.

use translator::Slot;

use super::paint::Way;
use super::vertices::{ArrayViews, ElementBuffer, Elements, IndexSlice, Mode, PIECE_VERTICES, Packed};
use super::{Renderer, draw_packed};
use crate::error::Result;
use crate::fallible;
use crate::objects::{Buffer, Watched};
use crate::state::{Progress, State};

impl Renderer {
    #[inline]
    fn resolve_arrays(&mut self, state: &mut State) -> Result<&ArrayViews> {
        self.absorb(state);
        if !self.are_arrays_resolved {
            self.arrays.select(&state.arrays().bound)?;
            self.are_arrays_resolved = true;
        }
        Ok(self.resolved_arrays())
    }

    /// The enabled arrays, for the CPU to read.
    #[inline]
    pub fn arrays(&mut self, state: &mut State) -> Result<&ArrayViews> {
        if self.resolve_arrays(state)?.on_device != 0 {
            self.download_arrays(state)?;
        }
        Ok(self.resolved_arrays())
    }

    #[cold]
    fn download_arrays(&mut self, state: &mut State) -> Result {
        let views = self.resolved_arrays();
        for store in Vec::from_iter(views.among(views.on_device).filter_map(|(_, view)| view.store.clone())) {
            store.on_host(self)?;
        }
        // If another context has yet to flush its write, the host's bytes are still the best that can be had.
        self.resolve_arrays(state)?;
        self.arrays.current_mut().views.on_device = 0;
        Ok(())
    }

    /// Sets the element that arrays which step by instance start with.
    pub fn set_base_instance(&mut self, element: u32) {
        self.arrays.current_mut().views.base_instance = element as usize;
    }

    /// What [`Self::arrays`] last returned.
    #[inline]
    pub fn resolved_arrays(&self) -> &ArrayViews {
        &self.arrays.current().views
    }

    /// The contents of the element buffer, if one is bound. They are valid on the host.
    #[inline]
    pub fn take_indices(&mut self, state: &mut State) -> Result<Option<ElementBuffer>> {
        self.resolve_arrays(state)?;
        let Some(buffer) = &state.arrays().bound.elements else { return Ok(None) };
        match self.arrays.current_mut().indices.take() {
            Some(known) if known.store.is_of(buffer) && known.store.is_unchanged() => Ok(Some(known)),
            known => self.fetch_indices(buffer, known).map(Some),
        }
    }

    fn fetch_indices(&mut self, buffer: &Buffer, known: Option<ElementBuffer>) -> Result<ElementBuffer> {
        let store = match known.filter(|known| known.store.is_of(buffer)) {
            Some(ElementBuffer { mut store, .. }) => store.catch_up(buffer).map(|()| store)?,
            None => Watched::new(buffer)?,
        };
        store.bring_to_host(self)?;
        Ok(ElementBuffer::new(store))
    }

    /// Keeps what [`Self::take_indices`] gave for the next draw.
    #[inline]
    pub fn return_indices(&mut self, indices: Option<ElementBuffer>) {
        self.arrays.current_mut().indices = indices;
    }

    #[inline]
    pub fn draw_arrays(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        self.gl_draws += 1;
        state.use_material_inputs(0);
        let views = self.resolve_arrays(state)?;
        let (count, instances) = match views.cover(elements, instances) {
            true => (elements.len(), instances),
            false => self.clamp_to_arrays(state, mode, elements, instances)?,
        };
        let elements = elements.range(0..mode.usable(count));
        if elements.len() == 0 || instances == 0 || !self.has_vertices(state) {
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

    /// Draws `indices`, which `elements` has. Each that equals `restart` ends a primitive.
    #[inline(never)]
    pub fn draw_restarting(
        &mut self,
        state: &mut State,
        (mode, elements, instances): (Mode, Elements, u32),
        (indices, restart): (IndexSlice, u32),
    ) -> Result {
        if self.is_plain(state)?
            && !self.painter.splits_restarts(state, elements.len())
            && self.painter.draw_restarting(state, self.arrays.current_mut(), (mode, elements, instances), restart)?
        {
            self.gl_draws += 1;
            return Ok(());
        }
        let drawn = indices.runs_between(restart).try_for_each(|run| {
            self.draw_arrays(state, mode, elements.range(run.clone()), instances)?;
            self.painter.pass_primitives(mode, run.len());
            Ok(())
        });
        self.painter.first_primitive = 0;
        drawn
    }

    /// Draws as many vertices as a capture wrote.
    pub fn draw_captured(&mut self, state: &mut State, mode: Mode, captured: &Progress) -> Result {
        let Some(cursor) = captured.cursor.as_ref().filter(|_| captured.is_measured) else {
            return self.draw_arrays(state, mode, elements_of(captured, 0), 1);
        };
        let measured = |renderer: &mut Self| -> Result<Elements> {
            let primitives = renderer.recorder()?.query_result(cursor.written(), true)?;
            Ok(elements_of(captured, primitives.unwrap_or(0) as usize))
        };
        let mut draw = |renderer: &mut Self, state: &mut State| {
            renderer.resolve_arrays(state)?;
            if renderer.painter.draw_captured(state, renderer.arrays.current_mut(), mode, (cursor, captured.stride))? {
                return Ok(());
            }
            let elements = measured(renderer)?;
            let (count, _) = renderer.clamp_to_arrays(state, mode, elements, 1)?;
            let count = mode.usable(count);
            if count == 0 { Ok(()) } else { renderer.draw_resolved(state, mode, elements.range(0..count), 1) }
        };
        if self.is_plain(state)? {
            draw(self, state)
        } else if state.programs().geometry().is_some() {
            // The device counts what this stage emits, so any number of vertices will do here.
            self.intercept(state, (mode, PIECE_VERTICES, 1), &mut draw)
        } else {
            let elements = measured(self)?;
            self.draw_arrays(state, mode, elements, 1)
        }
    }

    /// Resolves the arrays, and tells whether a draw from them makes primitives that are only drawn.
    fn is_plain(&mut self, state: &mut State) -> Result<bool> {
        state.use_material_inputs(0);
        self.resolve_arrays(state)?;
        Ok(self.has_vertices(state) && !state.intercepts_primitives())
    }

    #[inline]
    fn has_vertices(&self, state: &State) -> bool {
        // Programs may take their positions from any attribute.
        let has_position = self.arrays.current().views.supplied & Slot::POSITION.bit() != 0;
        (has_position || state.programs().any_in_use(state.enables())) && *state.condition() != Some(false)
    }

    #[inline(always)]
    fn draw_resolved(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        if self.painter.continue_run(mode, elements, instances) {
            return Ok(());
        }
        let way = loop {
            match self.painter.route_arrays(state, self.arrays.current_mut(), mode, elements, instances)? {
                way if self.arrays.current().views.on_device == 0 || matches!(way, Way::Resident) => break way,
                _ => self.download_arrays(state)?,
            }
        };
        let (painter, set) = (&mut self.painter, self.arrays.current());
        let span = match way {
            Way::Streamed => return painter.stream_in_pieces(state, &set.views, mode, elements),
            Way::Packed => return self.pack_and_draw(state, mode, elements, instances),
            Way::Resident => 0..0,
            Way::Staged(span) => span,
        };
        let is_resident = span.is_empty();
        painter.draw_in_place(state, set, (mode, elements, instances), span)?;
        if is_resident {
            painter.offer_run(state, set, mode);
        }
        Ok(())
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
        let (slots, views) = (self.inputs(state, mode)?, self.resolved_arrays());
        Ok((views.available(elements, slots), views.available_instances(instances, slots)))
    }

    fn pack_and_draw(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        let varying = self.arrays.current().views.supplied | Slot::VERTEX_ID.bit();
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
            self.arrays.current().views.pack(
                slots,
                elements,
                instance,
                &state.current().attributes,
                &mut self.packed,
            )?;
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

/// The vertices of a capture in which the device counted `measured` primitives.
fn elements_of(captured: &Progress, measured: usize) -> Elements<'static> {
    Elements::Range { first: 0, count: (captured.primitives + measured) * captured.primitive.vertices() as usize }
}
