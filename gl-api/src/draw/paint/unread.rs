//! Draws whose primitives only the device counts: those with restarts, and those of captured vertices.
//!
//! Each says whether it could draw. Otherwise the host must work out the primitives, and draw them in the usual ways.

use vk_backend::{CaptureCursor, Features, Recorder};

use super::direct::bind_indices;
use super::{ArraySet, Painter};
use crate::draw::vertices::{Elements, IndexSlice, IndexType, Mode};
use crate::error::Result;
use crate::fallible;
use crate::state::State;

impl Painter {
    /// Binds everything for a draw of about `count` vertices, if the device can make it by itself.
    fn open_unread(
        &mut self,
        state: &State,
        set: &mut ArraySet,
        (mode, count, instances): (Mode, usize, u32),
    ) -> Result<Option<&mut Recorder>> {
        if !self.prepare_for_device(state, &set.views, mode)? {
            return Ok(None);
        }
        let (Some(variant), Some(topology)) = (self.batch.variant(), self.topology(state, mode)) else {
            return Ok(None);
        };
        let inputs = (variant.inputs & set.views.supplied, variant.input_types);
        if !self.lay_out(set, inputs, count)? {
            return Ok(None);
        }
        let recorder = self.bind_in_place(state, set, (mode, instances), &(0..0))?;
        recorder.set_topology(topology);
        Ok(Some(recorder))
    }

    /// Draws indexed `elements`, among which the index `restart` ends a primitive.
    pub fn draw_restarting(
        &mut self,
        state: &State,
        set: &mut ArraySet,
        (mode, elements, instances): (Mode, Elements, u32),
        restart: u32,
    ) -> Result<bool> {
        let Elements::Indexed { indices, base_vertex, home } = elements else { return Ok(false) };
        let features = self.setup.features;
        if mode.is_separate() && !features.contains(Features::LIST_RESTART) {
            return Ok(false);
        }
        let Some(recorder) = self.open_unread(state, set, (mode, elements.len(), instances))? else {
            return Ok(false);
        };
        let is_native =
            restart == indices.ty.greatest() && (indices.ty != IndexType::U8 || features.contains(Features::INDEX_U8));
        let first = if is_native {
            bind_indices(recorder, indices, home)?
        } else {
            let mut widened = fallible::with_capacity(indices.len())?;
            indices.append_to(0, &mut widened);
            widened.iter_mut().filter(|index| **index == restart).for_each(|index| *index = u32::MAX);
            bind_indices(recorder, IndexSlice { ty: IndexType::U32, bytes: bytemuck::cast_slice(&widened) }, None)?
        };
        recorder.set_primitive_restart(true);
        recorder.draw_indexed(first..first + indices.len() as u32, base_vertex, instances)?;
        Ok(true)
    }

    /// Draws as many vertices as have gone through `cursor`, each of which took `stride` bytes.
    pub fn draw_captured(
        &mut self,
        state: &State,
        set: &mut ArraySet,
        mode: Mode,
        (cursor, stride): (&CaptureCursor, u32),
    ) -> Result<bool> {
        /// Enough to make any buffer worth a copy on the device.
        const MANY: usize = 1 << 24;
        let Some(recorder) = self.open_unread(state, set, (mode, MANY, 1))? else { return Ok(false) };
        recorder.draw_captured(cursor, stride)?;
        Ok(true)
    }
}
