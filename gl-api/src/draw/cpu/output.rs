//! The application's buffer for selection or feedback.

use crate::boundary::Out;

pub struct Output<T> {
    buffer: Option<Out<T>>,
    pub size: usize,
    /// Counts on past the end, to tell of overflow.
    written: usize,
}

// SAFETY: the buffer is only written during GL commands, on whichever thread has the context current.
unsafe impl<T> Send for Output<T> {}

impl<T> Default for Output<T> {
    fn default() -> Self {
        Self { buffer: None, size: 0, written: 0 }
    }
}

impl<T: Copy> Output<T> {
    pub fn new(buffer: Out<T>, size: usize) -> Self {
        Self { buffer: Some(buffer), size, written: 0 }
    }

    pub fn is_set(&self) -> bool {
        self.buffer.is_some()
    }

    pub fn address(&self) -> usize {
        self.buffer.as_ref().map_or(0, Out::address)
    }

    #[inline(always)]
    pub fn write(&mut self, values: &[T]) {
        let (start, end) = (self.written, self.written.saturating_add(values.len()));
        match &self.buffer {
            Some(buffer) if end <= self.size => buffer.fill_from(start, values.iter().copied()),
            Some(buffer) => buffer.fill_from(start, values.iter().copied().take(self.size.saturating_sub(start))),
            None => {}
        }
        self.written = end;
    }

    /// Starts again, and returns how many values were written, unless they did not fit.
    pub fn rewind(&mut self) -> Option<usize> {
        Some(std::mem::take(&mut self.written)).filter(|&written| written <= self.size)
    }
}
