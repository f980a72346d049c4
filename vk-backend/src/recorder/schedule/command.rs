//! The commands of a pass as plain data, and their replay into Vulkan.

use std::sync::Arc;

use ash::vk;
use shaders::Stage;
use shaders::layout::{RECORD_BYTES, RECORD_SET, TEXTURE_SET, pushed_indices};

use super::capture::Capturing;
use super::dynamic::Dynamic;
use crate::gpu::Gpu;
use crate::gpu::commands::CommandBuffer;
use crate::pipeline::layouts::Layouts;

/// One query of a pool.
pub(crate) type Slot = (vk::QueryPool, u32);

/// Small and plain, since a frame has tens of thousands that may have to cross to another core.
#[derive(Clone, Copy)]
pub(crate) enum Command {
    Draw {
        first: u32,
        count: u32,
        instances: u32,
    },
    DrawIndexed {
        first: u32,
        count: u32,
        base_vertex: i32,
        instances: u32,
    },
    /// Draws as many vertices of this size as the counter at the start of the buffer has counted bytes.
    DrawCaptured(vk::Buffer, u32),
    /// Pushes where a stage's blocks of records are.
    Indices(Stage, [u32; 4]),
    /// Pushes the next so many of the list's words, to that byte.
    Constants {
        offset: u32,
        words: u32,
    },
    /// Binds the records, with the next so many of the list's words as offsets.
    Records(vk::DescriptorSet, u32),
    /// Binds the next so many of the list's vertex buffers.
    VertexBuffers(u32),
    IndexBuffer(vk::Buffer, vk::IndexType),
    Pipeline(vk::Pipeline),
    Textures(vk::PipelineLayout, vk::DescriptorSet),
    BeginQuery(Slot, vk::QueryControlFlags),
    EndQuery(Slot),
    Timestamp(Slot),
    /// The list's next large command.
    Large,
}

const _: () = assert!(size_of::<Command>() <= 24);

pub(crate) enum LargeCommand {
    State(Dynamic),
    Clear(vk::ClearAttachment, vk::ClearRect),
    BeginCapture(Arc<Capturing>),
    EndCapture(Arc<Capturing>),
}

/// The commands of a submission's passes.
#[derive(Default)]
pub(crate) struct CommandList {
    commands: Vec<Command>,
    /// How many of them belong to passes that have ended.
    finished: usize,
    large: Vec<LargeCommand>,
    vertex_buffers: Vec<vk::Buffer>,
    vertex_offsets: Vec<u64>,
    words: Vec<u32>,
}

impl CommandList {
    /// How many the open pass has.
    #[inline]
    pub fn len(&self) -> usize {
        self.commands.len() - self.finished
    }

    /// How many all the passes have.
    pub fn total(&self) -> usize {
        self.commands.len()
    }

    /// What is pushed from now on belongs to the next pass.
    pub fn finish_pass(&mut self) {
        self.finished = self.commands.len();
    }

    #[inline]
    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// The open pass's last.
    pub fn last(&self) -> Option<&Command> {
        self.commands[self.finished..].last()
    }

    #[inline]
    pub fn last_mut(&mut self) -> Option<&mut Command> {
        self.commands[self.finished..].last_mut()
    }

    pub fn push_large(&mut self, command: LargeCommand) {
        self.push(Command::Large);
        self.large.push(command);
    }

    pub fn set(&mut self, state: Dynamic) {
        self.push_large(LargeCommand::State(state));
    }

    #[inline]
    pub fn bind_vertex_buffers(&mut self, buffers: impl ExactSizeIterator<Item = (vk::Buffer, u64)>) {
        self.push(Command::VertexBuffers(buffers.len() as u32));
        for (buffer, offset) in buffers {
            self.vertex_buffers.push(buffer);
            self.vertex_offsets.push(offset);
        }
    }

    #[inline]
    pub fn bind_records(&mut self, set: vk::DescriptorSet, offsets: &[u32]) {
        self.push(Command::Records(set, offsets.len() as u32));
        self.words.extend_from_slice(offsets);
    }

    /// Pushes `records` to the `vec4` at `start`, in one command with those just before them.
    #[inline]
    pub fn push_records(&mut self, start: u8, records: &[[u32; 4]]) {
        let (start, new) = (u32::from(start) * 16, records.as_flattened());
        match self.last_mut() {
            Some(Command::Constants { offset, words }) if *offset + 4 * *words == start => *words += new.len() as u32,
            _ => self.push(Command::Constants { offset: start, words: new.len() as u32 }),
        }
        self.words.extend_from_slice(new);
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.commands.clear();
        self.large.clear();
        self.vertex_buffers.clear();
        self.vertex_offsets.clear();
        self.finished = 0;
    }

    /// Moves all to `other`, which is empty. Each keeps its own memory, which so stays in the cache of the core that fills it.
    pub fn move_to(&mut self, other: &mut Self) {
        other.commands.append(&mut self.commands);
        other.large.append(&mut self.large);
        other.vertex_buffers.append(&mut self.vertex_buffers);
        other.vertex_offsets.append(&mut self.vertex_offsets);
        other.words.append(&mut self.words);
        other.finished = std::mem::take(&mut self.finished);
    }

    pub fn reader(&self) -> Reader<'_> {
        let Self { commands, large, vertex_buffers, vertex_offsets, words, .. } = self;
        Reader { commands, large, vertex_buffers, vertex_offsets, words }
    }
}

/// The part of a list that has yet to be replayed.
pub(crate) struct Reader<'a> {
    commands: &'a [Command],
    large: &'a [LargeCommand],
    vertex_buffers: &'a [vk::Buffer],
    vertex_offsets: &'a [u64],
    words: &'a [u32],
}

fn take<'a, T>(rest: &mut &'a [T], count: u32) -> &'a [T] {
    rest.split_off(..count as usize).unwrap_or_default()
}

impl Reader<'_> {
    /// # Safety
    /// `buffer` is within the render pass that the next `count` commands were made for, and all their handles are live.
    pub unsafe fn replay(&mut self, count: u32, buffer: &mut CommandBuffer, layouts: &Layouts) {
        const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;
        let (gpu, raw) = (&**buffer.gpu(), buffer.raw());
        let (device, layout) = (&*gpu.raw, layouts.untextured.raw());
        let mut next_words = |count| take(&mut self.words, count);
        for command in take(&mut self.commands, count) {
            // SAFETY: the caller's promise; binding checked each command's arguments when it was made.
            unsafe {
                match *command {
                    Command::Draw { first, count, instances } => device.cmd_draw(raw, count, instances, first, 0),
                    Command::DrawIndexed { first, count, base_vertex, instances } => {
                        device.cmd_draw_indexed(raw, count, instances, first, base_vertex, 0);
                    }
                    Command::Indices(stage, ref indices) => {
                        let (stages, offset) = (layouts.push_stages[stage], pushed_indices(stage) * RECORD_BYTES);
                        device.cmd_push_constants(raw, layout, stages, offset, bytemuck::bytes_of(indices));
                    }
                    Command::Constants { offset, words } => {
                        let (stages, bytes) =
                            (layouts.push_stages[Stage::Vertex], bytemuck::cast_slice(next_words(words)));
                        device.cmd_push_constants(raw, layout, stages, offset, bytes);
                    }
                    Command::Records(set, offsets) => {
                        device.cmd_bind_descriptor_sets(raw, GRAPHICS, layout, RECORD_SET, &[set], next_words(offsets));
                    }
                    Command::VertexBuffers(count) => {
                        let (buffers, offsets) =
                            (take(&mut self.vertex_buffers, count), take(&mut self.vertex_offsets, count));
                        device.cmd_bind_vertex_buffers(raw, 0, buffers, offsets);
                    }
                    Command::IndexBuffer(buffer, kind) => device.cmd_bind_index_buffer(raw, buffer, 0, kind),
                    Command::Pipeline(pipeline) => device.cmd_bind_pipeline(raw, GRAPHICS, pipeline),
                    Command::Textures(layout, set) => {
                        device.cmd_bind_descriptor_sets(raw, GRAPHICS, layout, TEXTURE_SET, &[set], &[]);
                    }
                    Command::BeginQuery((pool, index), flags) => device.cmd_begin_query(raw, pool, index, flags),
                    Command::EndQuery((pool, index)) => device.cmd_end_query(raw, pool, index),
                    Command::DrawCaptured(counter, stride) => {
                        (gpu.extensions.capture.fp().cmd_draw_indirect_byte_count_ext)(
                            raw, 1, 0, counter, 0, 0, stride,
                        );
                    }
                    Command::Large => take(&mut self.large, 1).iter().for_each(|command| command.replay(gpu, raw)),
                    Command::Timestamp((pool, index)) => {
                        device.cmd_write_timestamp(raw, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, index);
                    }
                }
            }
        }
    }
}

impl LargeCommand {
    /// # Safety
    /// As for [`Reader::replay`].
    unsafe fn replay(&self, gpu: &Gpu, raw: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe {
            match *self {
                Self::State(ref state) => state.replay(gpu, raw),
                Self::Clear(attachment, rect) => gpu.raw.cmd_clear_attachments(raw, &[attachment], &[rect]),
                Self::BeginCapture(ref capturing) => capturing.begin(gpu, raw),
                Self::EndCapture(ref capturing) => capturing.end(gpu, raw),
            }
        }
    }
}
