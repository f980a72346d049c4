//! The open batch: the stream, the variant that it is for, and the recorder that it ends up in.

use std::sync::Arc;

use vk_backend::{Device, Fence, Recorder, Topology};

use super::stream::Stream;
use super::variants::Variant;
use crate::error::Result;
use crate::objects::Ahead;

pub struct Batch {
    pub stream: Stream,
    /// The `merge_draws` setting.
    pub merges: bool,
    /// Whether state that Vulkan must be told of has changed, since routing last asked.
    pub is_interrupted: bool,
    recorder: Recorder,
    /// Takes every input from the vertices.
    variant: Option<Arc<Variant>>,
}

impl Batch {
    pub fn new(device: &Device) -> Result<Self> {
        let merges = crate::settings::get().merge_draws;
        Ok(Self {
            stream: Stream::default(),
            merges,
            is_interrupted: false,
            recorder: Recorder::new(device)?,
            variant: None,
        })
    }

    pub fn device(&self) -> &Device {
        self.recorder.device()
    }

    #[inline]
    pub fn variant(&self) -> Option<&Arc<Variant>> {
        self.variant.as_ref()
    }

    /// The slots that packed vertices must have to join the stream.
    #[inline]
    pub fn inputs(&self) -> u32 {
        self.variant.as_ref().map_or(0, |variant| variant.inputs)
    }

    pub fn set_variant(&mut self, variant: Arc<Variant>) -> Result {
        self.interrupted()?;
        self.variant = Some(variant);
        Ok(())
    }

    /// The recorder, after the batch has ended.
    #[inline]
    pub fn flushed(&mut self) -> Result<&mut Recorder> {
        if !self.stream.is_empty() {
            self.flush()?;
        }
        Ok(&mut self.recorder)
    }

    /// As [`Self::flushed`], for a change of state.
    #[inline]
    pub fn interrupted(&mut self) -> Result<&mut Recorder> {
        self.is_interrupted = true;
        self.flushed()
    }

    /// As [`Self::flushed`], after submitting if much is pending. Every command that records anything comes through
    /// here first, which bounds the memory of a program that never swaps.
    #[inline]
    pub fn bounded(&mut self) -> Result<&mut Recorder> {
        self.flushed()?.flush_if_heavy()?;
        Ok(&mut self.recorder)
    }

    /// The recorder, while the batch stays open.
    #[inline]
    pub fn ahead(&mut self) -> Ahead<'_> {
        Ahead::new(&mut self.recorder)
    }

    /// The same, with the variant.
    #[inline]
    pub fn parts(&mut self) -> Option<(&Arc<Variant>, Ahead<'_>)> {
        Some((self.variant.as_ref()?, Ahead::new(&mut self.recorder)))
    }

    /// A fence that follows every draw so far, and leaves the batch open. No submission can overtake the batch.
    pub fn next_fence(&mut self) -> Fence {
        self.recorder.next_fence()
    }

    /// As [`Recorder::last_draw`].
    pub fn last_draw(&self) -> Option<u64> {
        self.recorder.last_draw()
    }

    /// As [`Recorder::lengthen_draw`].
    #[inline]
    pub fn lengthen(&mut self, draw: u64, elements: u32) -> bool {
        self.stream.is_empty() && self.recorder.lengthen_draw(draw, elements)
    }

    pub fn withholds(&self, fence: &Fence) -> bool {
        self.recorder.withholds(fence)
    }

    fn flush(&mut self) -> Result {
        let recorded = self.variant.as_ref().map_or(Ok(()), |variant| self.stream.record(&mut self.recorder, variant));
        self.stream.clear();
        recorded
    }

    /// Makes room for a draw that needs `records` vectors of records. Afterwards the epoch holds until it is recorded.
    #[inline]
    pub fn make_room(&mut self, records: usize) -> Result {
        if self.recorder.is_heavy() || self.recorder.record_room() < records {
            let recorder = self.bounded()?;
            if recorder.record_room() < records {
                recorder.renew_records(records)?;
            }
        }
        Ok(())
    }

    /// Ends the batch if a draw of this topology cannot join it. Fails if the draw could not be recorded.
    #[inline]
    pub fn continue_with(&mut self, topology: Topology) -> Result {
        if !self.merges || self.stream.topology != topology || self.stream.is_full() {
            self.flushed()?;
            self.stream.topology = topology;
        }
        // What the device cannot draw is refused now, and not by whichever command ends the batch.
        match &self.variant {
            Some(variant) if self.stream.is_empty() => Stream::check(variant, self.recorder.device()),
            _ => Ok(()),
        }
    }
}
