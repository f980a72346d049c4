//! One submission, and everything that must live until it has finished.

use std::sync::Arc;

use ash::vk;

use super::buffers::BufferUses;
use super::hazards::{Access, Use};
use super::prologue::{FirstUse, Prologue};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::queue::{Fence, Queue};
use crate::gpu::roles::{Role, Scope};
use crate::identity::{KeepAlive, Resource, unique_id};
use crate::resource::buffer::{Buffer, Hold};

/// Roughly the bytes that an object costs the host and the driver.
const OBJECT_WEIGHT: usize = 256;

pub(crate) struct Submission {
    pub id: u64,
    pub commands: CommandBuffer,
    pub fence: Fence,
    /// Roughly the bytes that submitting it would, in time, set free. Zero if there is nothing to submit.
    pub weight: usize,
    pub buffers: BufferUses,
    prologue: Prologue,
    prologue_commands: CommandBuffer,
    kept: Vec<KeepAlive>,
}

/// The command buffers of a finished submission.
pub(crate) struct Spare([CommandBuffer; 2]);

impl Submission {
    pub fn begin(gpu: &Arc<Gpu>, spare: Option<Spare>) -> Result<Self> {
        let Spare([prologue_commands, mut commands]) = match spare {
            Some(spare) => spare,
            None => Spare([CommandBuffer::new(gpu)?, CommandBuffer::new(gpu)?]),
        };
        commands.begin()?;
        let (id, (prologue, kept)) = (unique_id(), Default::default());
        Ok(Self {
            id,
            commands,
            fence: Fence::new(gpu)?,
            weight: 0,
            buffers: BufferUses::new(id),
            prologue,
            prologue_commands,
            kept,
        })
    }

    /// Lets go of everything but the command buffers. The fence must have passed.
    pub fn retire(self) -> Spare {
        Spare([self.prologue_commands, self.commands])
    }

    pub fn keep_alive(&mut self, object: KeepAlive) {
        self.kept.push(object);
    }

    /// Keeps `resource` alive, and tells whether the submission had not done so yet.
    #[inline]
    pub fn keep(&mut self, resource: &impl Resource) -> bool {
        let first = !resource.identity().is_kept_by(self.id);
        if first {
            resource.identity().mark_kept_by(self.id, self.commands.gpu());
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
        buffer.identity().assert_made_by(self.commands.gpu());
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

    /// Hands the submission to the queue. If the driver had no memory to record it, its work is dropped, and later submissions
    /// find every image at rest as usual. The fence passes either way.
    pub fn submit(&mut self, queue: &Queue) -> Result<()> {
        self.buffers.before_pass(&mut self.commands);
        self.commands.barrier(Scope::TRANSFER_WRITES, Scope::HOST_READS);
        let mut outcome = self.commands.end();
        let mut line = queue.join();
        let prologue = std::mem::take(&mut self.prologue);
        let first = usize::from(prologue.is_empty());
        if outcome.is_ok() && !prologue.is_empty() {
            outcome = prologue.write(&mut self.prologue_commands, &mut self.kept);
        }
        let (fence, buffers) = (self.fence.clone(), [self.prologue_commands.raw(), self.commands.raw()]);
        let recorded = if outcome.is_ok() { first..buffers.len() } else { 0..0 };
        line.run(move || {
            // SAFETY: the buffers have ended, and the submission lives until its fence passes.
            unsafe { fence.submit(vk::SubmitInfo::default().command_buffers(&buffers[recorded])) }
        });
        self.buffers.release();
        outcome
    }
}
