//! Appends a variant's blocks to the record ring, each only when its sources have changed.

use std::sync::Arc;

use crate::draw::setup::Setup;
use crate::draw::stream::RecordIndices;
use crate::draw::values::{Numbering, Values};
use crate::draw::variants::Variant;
use crate::objects::Ahead;
use crate::state::{Dirty, State};

#[derive(Default)]
pub struct BlockWriter {
    /// What has changed since the blocks were written.
    pub stale: Dirty,
    numbering: Numbering,
    indices: RecordIndices,
    /// Whose blocks `indices` finds, and in which epoch.
    written_for: Option<Arc<Variant>>,
    epoch: u64,
}

impl BlockWriter {
    pub fn set_numbering(&mut self, numbering: Numbering) {
        if std::mem::replace(&mut self.numbering, numbering) != numbering {
            self.stale |= Numbering::SOURCE;
        }
    }

    /// Brings the blocks up to date. The recorder must have room for them all.
    #[inline]
    pub fn update(
        &mut self,
        state: &State,
        setup: &Setup,
        variant: &Arc<Variant>,
        mut recorder: Ahead,
    ) -> &RecordIndices {
        let kept = self.epoch == recorder.record_epoch()
            && self.written_for.as_ref().is_some_and(|it| Arc::ptr_eq(it, variant));
        if !kept {
            (self.written_for, self.epoch, self.indices) =
                (Some(variant.clone()), recorder.record_epoch(), RecordIndices::default());
        }
        if !kept || self.stale.intersects(variant.plan.sources) {
            let sampler = |binding: usize, field| {
                setup.textures.sampled(state, &variant.samplers[binding]).map_or([0.0; 4], |it| it.value(field))
            };
            let values = Values { state, target: &setup.target, numbering: self.numbering, sampler: &sampler };
            for planned in variant.plan.blocks.iter().filter(|it| !kept || it.sources.intersects(self.stale)) {
                let (index, out) = recorder.alloc_block(planned.block.size as usize);
                values.write((planned.stage, planned.reader), &planned.block, out);
                self.indices[planned.stage.half()][planned.place] = index;
            }
        }
        self.stale = Dirty::empty();
        &self.indices
    }
}
