//! The commands of a pass as plain data, and their replay into Vulkan.

use std::sync::Arc;

use ash::vk;
use shaders::Stage;
use shaders::layout::{RECORD_BYTES, RECORD_SET, TEXTURE_SET, pushed_indices};

use super::capture::Capturing;
use super::dynamic::Dynamic;
use crate::gpu::commands::CommandBuffer;
use crate::pipeline::layouts::Layouts;

/// One query of a pool.
pub(crate) type Slot = (vk::QueryPool, u32);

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
        words: usize,
    },
    /// Binds the records, with the next so many of the list's words as offsets.
    Records(vk::DescriptorSet, usize),
    /// Binds the next so many of the list's vertex buffers.
    VertexBuffers(usize),
    IndexBuffer(vk::Buffer, vk::IndexType),
    Pipeline(vk::Pipeline),
    Textures(vk::PipelineLayout, vk::DescriptorSet),
    State(Dynamic),
    Clear(Box<(vk::ClearAttachment, vk::ClearRect)>),
    BeginQuery(Slot, vk::QueryControlFlags),
    EndQuery(Slot),
    BeginCapture(Arc<Capturing>),
    EndCapture(Arc<Capturing>),
    Timestamp(Slot),
}

/// The commands of a submission's passes.
#[derive(Default)]
pub(crate) struct CommandList {
    commands: Vec<Command>,
    /// How many of them belong to passes that have ended.
    finished: usize,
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

    /// What is pushed from now on belongs to the next pass.
    pub fn finish_pass(&mut self) {
        self.finished = self.commands.len();
    }

    #[inline]
    pub fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn set(&mut self, state: Dynamic) {
        self.push(Command::State(state));
    }

    #[inline]
    pub fn bind_vertex_buffers(&mut self, buffers: impl ExactSizeIterator<Item = (vk::Buffer, u64)>) {
        self.push(Command::VertexBuffers(buffers.len()));
        for (buffer, offset) in buffers {
            self.vertex_buffers.push(buffer);
            self.vertex_offsets.push(offset);
        }
    }

    pub fn bind_records(&mut self, set: vk::DescriptorSet, offsets: &[u32]) {
        self.push(Command::Records(set, offsets.len()));
        self.words.extend_from_slice(offsets);
    }

    /// Pushes `records` to the `vec4` at `start`, in one command with those just before them.
    #[inline]
    pub fn push_records(&mut self, start: u8, records: &[[u32; 4]]) {
        let (start, new) = (u32::from(start) * 16, records.as_flattened());
        match self.commands[self.finished..].last_mut() {
            Some(Command::Constants { offset, words }) if *offset + 4 * *words as u32 == start => *words += new.len(),
            _ => self.push(Command::Constants { offset: start, words: new.len() }),
        }
        self.words.extend_from_slice(new);
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.commands.clear();
        self.vertex_buffers.clear();
        self.vertex_offsets.clear();
        self.finished = 0;
    }

    pub fn reader(&self) -> Reader<'_> {
        let Self { commands, vertex_buffers, vertex_offsets, words, .. } = self;
        Reader { commands, vertex_buffers, vertex_offsets, words }
    }
}

/// The part of a list that has yet to be replayed.
pub(crate) struct Reader<'a> {
    commands: &'a [Command],
    vertex_buffers: &'a [vk::Buffer],
    vertex_offsets: &'a [u64],
    words: &'a [u32],
}

fn take<'a, T>(rest: &mut &'a [T], count: usize) -> &'a [T] {
    rest.split_off(..count).unwrap_or_default()
}

impl Reader<'_> {
    /// # Safety
    /// `buffer` is within the render pass that the next `count` commands were made for, and all their handles are live.
    pub unsafe fn replay(&mut self, count: usize, buffer: &mut CommandBuffer, layouts: &Layouts) {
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
                    Command::State(ref state) => state.replay(gpu, raw),
                    Command::Clear(ref clear) => device.cmd_clear_attachments(raw, &[clear.0], &[clear.1]),
                    Command::BeginQuery((pool, index), flags) => device.cmd_begin_query(raw, pool, index, flags),
                    Command::EndQuery((pool, index)) => device.cmd_end_query(raw, pool, index),
                    Command::DrawCaptured(counter, stride) => {
                        (gpu.extensions.capture.fp().cmd_draw_indirect_byte_count_ext)(
                            raw, 1, 0, counter, 0, 0, stride,
                        );
                    }
                    Command::BeginCapture(ref capturing) => capturing.begin(gpu, raw),
                    Command::EndCapture(ref capturing) => capturing.end(gpu, raw),
                    Command::Timestamp((pool, index)) => {
                        device.cmd_write_timestamp(raw, vk::PipelineStageFlags::BOTTOM_OF_PIPE, pool, index);
                    }
                }
            }
        }
    }
}
