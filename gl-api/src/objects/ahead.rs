//! Recording while draws are still waiting to be recorded.

use vk_backend::Recorder;

/// The recorder, for work that goes ahead of the open batch.
///
/// The batch refers to records by their index in this epoch, and expects its images and the recorder's state to stay as
/// they are. So nothing that takes an `Ahead` submits, sets state, or changes texels that a draw has been given.
pub struct Ahead<'a>(pub(super) &'a mut Recorder);

impl<'a> Ahead<'a> {
    #[inline]
    pub fn new(recorder: &'a mut Recorder) -> Self {
        Self(recorder)
    }

    #[inline]
    pub fn record_epoch(&self) -> u64 {
        self.0.record_epoch()
    }

    /// See [`Recorder::alloc_block`].
    #[inline]
    pub fn alloc_block(&mut self, vec4s: usize) -> (u32, &mut [[u32; 4]]) {
        self.0.alloc_block(vec4s)
    }

    /// See [`Recorder::alloc_records`].
    pub fn alloc_records(self, vec4s: usize) -> (u32, &'a mut [[u32; 4]]) {
        self.0.alloc_records(vec4s)
    }
}
