//! Transform feedback: draws whose vertices go to buffers, and are not rasterized.
//!
//! Vulkan can change neither the pipeline nor the buffers while it captures, and needs a barrier before it goes on from
//! where it stopped. So captures get passes with no attachment to load or store, and share one only while they use the
//! same program and none touches what another writes.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use shaders::layout::CAPTURE_BUFFERS;

use super::state::Dirty;
use crate::capabilities::Features;
use crate::counters::PassBreak;
use crate::device::Device;
use crate::error::{Error, Result, require};
use crate::recorder::Recorder;
use crate::recorder::query::Query;
use crate::recorder::schedule::capture::{COUNTER_BYTES, Capturing};
use crate::recorder::schedule::command::{Command, LargeCommand};
use crate::resource::buffer::{Hold, WritableBuffer};

/// How far a capture has come in each of its buffers. Only the device knows.
#[derive(Clone)]
pub struct CaptureCursor(Arc<Cursor>);

struct Cursor {
    counters: WritableBuffer,
    /// Until then the counters mean nothing.
    has_moved: AtomicBool,
    written: Query,
}

impl CaptureCursor {
    /// At the start of every buffer. Needs [`Features::TRANSFORM_FEEDBACK`].
    pub fn new(device: &Device) -> Result<Self> {
        if !device.capabilities().has(Features::TRANSFORM_FEEDBACK) {
            return Err(Error::Unsupported("transform feedback"));
        }
        WritableBuffer::new(device, &[0; CAPTURE_BUFFERS * COUNTER_BYTES]).map(Self::at_start)
    }

    /// The same as a new one, for less. No later draw may use a clone of `self`.
    pub fn rewound(self) -> Self {
        Self::at_start(self.0.counters.clone())
    }

    fn at_start(counters: WritableBuffer) -> Self {
        Self(Arc::new(Cursor { counters, has_moved: AtomicBool::new(false), written: Query::of_written() }))
    }

    /// The primitives that [measured](Capture::is_measured) draws have written through it.
    pub fn written(&self) -> &Query {
        &self.0.written
    }
}

impl PartialEq for CaptureCursor {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Where programs that [capture](crate::ResourceLayout::captures) write.
#[derive(Clone, PartialEq)]
pub struct Capture {
    /// One for each buffer that the program writes, from the first. Each range starts at a multiple of 4.
    pub buffers: Vec<(WritableBuffer, Range<usize>)>,
    /// Where in those the next vertex goes.
    pub cursor: CaptureCursor,
    /// Whether the device counts primitives for the active queries. Otherwise the caller may
    /// [do so](Recorder::count_primitives).
    pub is_measured: bool,
    /// False if the buffers are only there to make the device count the primitives that are generated.
    pub is_wanted: bool,
}

impl Capture {
    fn written_buffers(&self) -> impl Iterator<Item = &WritableBuffer> {
        self.buffers.iter().map(|(buffer, _)| buffer).chain([&self.cursor.0.counters])
    }
}

impl Recorder {
    /// Where later draws write, if their program captures.
    pub fn set_capture(&mut self, capture: Capture) {
        if self.state.capture.as_ref() != Some(&capture) {
            self.state.capture = Some(capture);
            self.dirty |= Dirty::CAPTURE;
        }
    }

    /// Draws as many vertices as have gone through `cursor`, each of which took `stride` bytes of the first buffer.
    pub fn draw_captured(&mut self, cursor: &CaptureCursor, stride: u32) -> Result<()> {
        let Cursor { counters, has_moved, .. } = &*cursor.0;
        self.schedule.read_in_draw(counters);
        if has_moved.load(Ordering::Relaxed) && self.prepare()? {
            // The pass may be a new one.
            self.schedule.pass.captured.admits_read(counters.raw());
            self.schedule.counters.draws += 1;
            self.schedule.pass.commands.push(Command::DrawCaptured(counters.raw(), stride));
        }
        Ok(())
    }

    /// Ends the open pass, which captures, unless it can take the changes of state.
    #[cold]
    pub(super) fn settle_capture(&mut self) {
        let is_apart = |capture: &Capture| {
            capture.written_buffers().all(|buffer| self.schedule.pass.captured.admits_write(buffer.raw()))
        };
        let goes_on = (Dirty::TEXTURES | Dirty::VERTICES | Dirty::RECORDS | Dirty::CAPTURE).contains(self.dirty)
            && (!self.dirty.contains(Dirty::CAPTURE) || self.state.capture.as_ref().is_some_and(is_apart));
        if !goes_on {
            self.schedule.end_pass(PassBreak::Capture);
        }
    }

    /// Starts to capture in the open pass, whose pipeline is bound.
    #[cold]
    pub(super) fn begin_capture(&mut self) -> Result<()> {
        let capture = self.state.capture.clone().ok_or(Error::Misuse("no capture is set"))?;
        let fits = |(buffer, range): &(WritableBuffer, Range<usize>)| {
            range.start % 4 == 0 && range.start < range.end && range.end <= buffer.size()
        };
        let is_valid = (1..=CAPTURE_BUFFERS).contains(&capture.buffers.len()) && capture.buffers.iter().all(fits);
        require(is_valid, "a captured range is empty, misaligned or outside its buffer")?;
        let Cursor { counters, has_moved, written } = &*capture.cursor.0;
        let meter = capture.is_measured.then(|| self.meter(capture.is_wanted.then_some(written))).transpose()?;
        for input in self.state.vertex_buffers.iter().chain([&self.state.index_buffer]) {
            self.schedule.pass.captured.admits_read(input.raw);
        }
        for buffer in capture.written_buffers() {
            self.schedule.submission.use_buffer(buffer, Hold::Write);
            self.schedule.pass.captured.note_write(buffer.raw());
        }
        let each = |part: fn(&WritableBuffer, &Range<usize>) -> u64| {
            capture.buffers.iter().map(|(buffer, range)| part(buffer, range)).collect()
        };
        let capturing = Arc::new(Capturing {
            buffers: capture.buffers.iter().map(|(buffer, _)| buffer.raw()).collect(),
            offsets: each(|_, range| range.start as u64),
            sizes: each(|_, range| range.len() as u64),
            counters: counters.raw(),
            resumes: has_moved.swap(true, Ordering::Relaxed),
            meter,
        });
        let pass = &mut self.schedule.pass;
        if let Some(earlier) = pass.capturing.replace(capturing.clone()) {
            pass.commands.push_large(LargeCommand::EndCapture(earlier));
        }
        pass.commands.push_large(LargeCommand::BeginCapture(capturing));
        Ok(())
    }
}
