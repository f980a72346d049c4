//! Buffer textures.
//!
//! A buffer's bytes may be on the host alone, and Vulkan's texel buffers have no luminance or alpha. So the texels are
//! kept in an ordinary 2D image, row after row, and the rows that have changed are copied before a draw samples them.

use std::ops::Range;
use std::sync::Arc;

use translator::TextureTarget;
use vk_backend::{Limits, Recorder};

use super::level::Definition;
use super::target::Geometry;
use super::{Contents, Texture};
use crate::error::Result;
use crate::format::{Extent, InternalFormat, Layout, Pixels};
use crate::objects::{Buffer, Follower};

const ROW: usize = TextureTarget::BUFFER_ROW as usize;

/// `GL_MAX_TEXTURE_BUFFER_SIZE`.
pub fn max_buffer_texels(limits: &Limits) -> usize {
    ROW * TextureTarget::Buffer.max_side(limits) as usize
}

/// What `glTexBuffer` or `glTexBufferRange` attached.
pub struct BufferSource {
    pub buffer: Option<Arc<Buffer>>,
    pub format: &'static InternalFormat,
    /// In bytes. Without one it is the whole buffer, however that is resized.
    range: Option<Range<usize>>,
    layout: Layout,
    follower: Follower,
    /// How many texels the image holds.
    length: usize,
}

impl std::fmt::Debug for BufferSource {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?} of buffer {}", self.range, Buffer::name_of(&self.buffer))
    }
}

impl BufferSource {
    /// None if a buffer texture cannot have the format.
    pub fn new(
        buffer: Option<Arc<Buffer>>,
        format: &'static InternalFormat,
        range: Option<Range<usize>>,
    ) -> Option<Self> {
        Some(Self { buffer, format, range, layout: format.buffer_layout()?, follower: Follower::default(), length: 0 })
    }

    /// The bytes that were asked for, which may reach beyond the buffer.
    pub fn range(&self) -> Range<usize> {
        self.buffer.as_ref().map_or(0..0, |buffer| self.range.clone().unwrap_or(0..buffer.size()))
    }

    pub fn texels(&self, limits: &Limits) -> usize {
        let (range, size) = (self.range(), self.buffer.as_ref().map_or(0, |buffer| buffer.size()));
        ((range.start..range.end.min(size)).len() / self.layout.pixel_bytes()).min(max_buffer_texels(limits))
    }

    /// As [`SamplerField::Size`](translator::SamplerField).
    pub(super) fn shader_size(&self) -> Extent {
        [self.length % ROW, self.length / ROW, 0].map(|count| count as u32)
    }
}

impl Texture {
    /// Whether [`Self::follow_buffer`] has anything to do.
    pub fn lags_buffer(&self) -> bool {
        self.read().buffer.as_ref().is_some_and(|source| source.follower.lags())
    }

    /// Brings the image of a buffer texture up to date. It waits if the device is writing the buffer.
    pub fn follow_buffer(&self, recorder: &mut Recorder) -> Result {
        if !self.lags_buffer() {
            return Ok(());
        }
        let contents = &mut *self.edit();
        let Some(mut source) = contents.buffer.take() else { return Ok(()) };
        let followed = follow(contents, recorder, &mut source);
        contents.buffer = Some(source);
        followed
    }
}

fn follow(contents: &mut Contents, recorder: &mut Recorder, source: &mut BufferSource) -> Result {
    let length = source.texels(&recorder.device().capabilities().limits);
    let definition = Definition::new(source.format, [length.min(ROW), length.div_ceil(ROW), 1].map(|side| side as u32));
    let Some(buffer) = &source.buffer else { return contents.define(recorder, 0, 0, definition).map(drop) };
    let (store, first, layout) = (buffer.store_to_draw()?, source.range().start, source.layout);
    let is_resized = std::mem::replace(&mut source.length, length) != length;
    store.follow(recorder, &source.follower, |recorder, bytes, changed| {
        let texel_at = |byte: usize| (byte.saturating_sub(first) / layout.pixel_bytes()).min(length);
        let texels =
            |range: &Range<usize>| texel_at(range.start)..texel_at(range.end.saturating_add(layout.pixel_bytes() - 1));
        let mut stale: Vec<_> = changed.iter().map(texels).collect();
        // Copying half as much again costs less than ending a pass.
        let is_most = 2 * stale.iter().map(ExactSizeIterator::len).sum::<usize>() >= length;
        if is_resized || is_most {
            contents.rename_if_busy(recorder, 0);
            contents.define(recorder, 0, 0, definition)?;
            stale = Vec::from_iter(Some(0..length));
        }
        let Some(level) = contents.level_mut(0, 0) else { return Ok(()) };
        stale.into_iter().flat_map(boxes).try_for_each(|texels| {
            let bytes = &bytes[first..][texels.start * layout.pixel_bytes()..texels.end * layout.pixel_bytes()];
            let offset = [texels.start % ROW, texels.start / ROW, 0].map(|at| at as u32);
            let size = [texels.len().min(ROW), texels.len().div_ceil(ROW), 1].map(|side| side as u32);
            level.write(recorder, offset, Pixels::tight(bytes, layout, size), None)
        })
    })
}

/// Splits a run of texels into the end of one row, whole rows, and the start of another.
fn boxes(Range { start, end }: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let rows_start = start.next_multiple_of(ROW).min(end);
    let rows_end = (end - end % ROW).max(rows_start);
    [start..rows_start, rows_start..rows_end, rows_end..end].into_iter().filter(|run| !run.is_empty())
}
