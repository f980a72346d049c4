//! One submission, and everything that must live until it has finished.

use std::sync::Arc;

use super::buffers::BufferUses;
use super::command::CommandList;
use super::hazards::{Access, Use};
use super::prologue::{FirstUse, Prologue};
use super::scribe::{Handover, Scribe, Sheets, Urgency, Work};
use super::script::Script;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::queue::Fence;
use crate::gpu::roles::{Role, Scope};
use crate::identity::{KeepAlive, Resource, unique_id};
use crate::resource::buffer::{Buffer, Hold};

/// Roughly the bytes that an object costs the host and the driver.
const OBJECT_WEIGHT: usize = 256;

pub(crate) struct Submission {
    pub id: u64,
    pub script: Script,
    pub fence: Fence,
    /// Roughly the bytes that submitting it would, in time, set free. Zero if there is nothing to submit.
    pub weight: usize,
    pub buffers: BufferUses,
    prologue: Prologue,
    sheets: Sheets,
    kept: Vec<KeepAlive>,
}

impl Submission {
    /// `spare` comes from a finished submission.
    pub fn begin(gpu: &Arc<Gpu>, spare: Option<Sheets>) -> Result<Self> {
        let sheets = spare.map_or_else(|| Sheets::new(gpu), Ok)?;
        let (id, (prologue, kept)) = (unique_id(), Default::default());
        let (fence, buffers) = (Fence::new(gpu)?, BufferUses::new(id));
        Ok(Self { id, script: Script::default(), fence, weight: 0, buffers, prologue, sheets, kept })
    }

    /// Lets go of everything but the command buffers. The fence must have passed.
    pub fn retire(self) -> Sheets {
        self.sheets.clear();
        self.sheets
    }

    pub fn keep_alive(&mut self, object: KeepAlive) {
        self.kept.push(object);
    }

    /// Keeps `resource` alive, and tells whether the submission had not done so yet.
    #[inline]
    pub fn keep(&mut self, resource: &impl Resource) -> bool {
        let first = !resource.identity().is_kept_by(self.id);
        if first {
            resource.identity().mark_kept_by(self.id, self.fence.gpu());
            self.kept.push(resource.keep_alive());
            self.weight += OBJECT_WEIGHT;
        }
        first
    }

    #[inline]
    pub fn use_buffer(&mut self, buffer: &Buffer, hold: Hold) {
        if !self.buffers.contains(buffer) {
            self.add_buffer(buffer);
        }
        if matches!(hold, Hold::Write) {
            self.buffers.note_write(buffer);
        }
    }

    fn add_buffer(&mut self, buffer: &Buffer) {
        buffer.identity().assert_made_by(self.fence.gpu());
        self.buffers.add(buffer);
        self.weight += OBJECT_WEIGHT;
        if buffer.is_new() {
            self.weight += buffer.size();
            self.prologue.new_buffers.push(buffer.clone());
        }
    }

    pub fn use_image(&mut self, used: &Use<'_>) {
        let Use { image, layers, access, .. } = used;
        let first = self.keep(*image);
        if matches!(used.role, Role::Destination | Role::SourceAndDestination) {
            image.note_stencil_values();
        }
        let levels = image.undefined(used.levels);
        if levels == 0 {
            return;
        }
        if first {
            let bytes = usize::try_from(image.desc().bytes(levels)).unwrap_or(usize::MAX);
            self.weight += bytes.min(1 << 26);
        }
        self.weight += size_of::<FirstUse>();
        let needs_zeros = *access != Access::Overwrite;
        self.prologue.first_uses.push(FirstUse {
            image: (*image).clone(),
            levels,
            layers: layers.clone(),
            needs_zeros,
        });
    }

    /// Hands the submission to the queue with the `commands` of its passes, after which its fence passes whatever happens.
    pub fn submit(&mut self, scribe: &Scribe, commands: &mut CommandList, urgency: Urgency) -> Handover {
        self.buffers.before_pass(&mut self.script);
        self.script.barrier(Scope::TRANSFER_WRITES, Scope::HOST_READS);
        let (script, prologue) = (std::mem::take(&mut self.script), std::mem::take(&mut self.prologue));
        let work = Work { prologue, script, commands, kept: &mut self.kept, fence: self.fence.clone() };
        let handover = scribe.choose(&work, urgency);
        scribe.submit(&self.sheets, work, handover);
        self.buffers.release();
        handover
    }
}
