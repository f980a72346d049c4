//! Transform feedback for devices that have none.

use translator::{LANES, Wanted};
use vk_backend::host::with_quiet_floats;

use super::{Cpu, Drawing};
use crate::draw::vertices::{Mode, Order, Packed};
use crate::error::Result;
use crate::fallible;
use crate::slow::SlowPath;
use crate::state::State;

#[derive(Default)]
pub struct Captured {
    /// For each buffer, the words that a vertex takes there, and those so far.
    buffers: Vec<(usize, Vec<u32>)>,
    /// How many more vertices fit.
    room: usize,
}

impl Cpu {
    /// Starts to collect up to `vertices` for buffers with these `strides`.
    pub fn begin_capture(&mut self, strides: &[u32], vertices: usize) -> Result {
        fallible::ensure_room(vertices.saturating_mul(strides.iter().sum::<u32>() as usize * size_of::<u32>()))?;
        let buffers = strides.iter().map(|&words| (words as usize, Vec::with_capacity(words as usize * vertices)));
        self.captured = Captured { buffers: buffers.collect(), room: vertices };
        Ok(())
    }

    /// The words for each buffer.
    pub fn end_capture(&mut self) -> Vec<Vec<u32>> {
        std::mem::take(&mut self.captured).buffers.into_iter().map(|(_, words)| words).collect()
    }

    /// Makes ready to capture, and returns the slots that are read.
    pub fn prepare_capture(&mut self, state: &State, drawing: Drawing) -> Result<u32> {
        self.flush();
        self.rules.1 = None;
        Ok(self.processor.prepare(state, drawing, Wanted::Captured)?.inputs())
    }

    pub fn capture(
        &mut self,
        state: &State,
        drawing: Drawing,
        (mode, order): (Mode, Order),
        vertices: Packed,
    ) -> Result {
        let _timer = SlowPath::CpuVertices.timed();
        self.prepare_capture(state, drawing)?;
        let (Some(stage), Captured { buffers, room }) = (self.processor.prepared(), &mut self.captured) else {
            return Ok(());
        };
        let width: usize = buffers.iter().map(|(words, _)| words).sum();
        fallible::ensure_room(vertices.count.saturating_mul((width + 3) * size_of::<u32>()))?;
        let (mut results, mut list, source) = (Vec::new(), Vec::new(), vertices.into());
        mode.append_list(vertices.count, order, |vertex| vertex as u32, &mut list);
        list.truncate(*room);
        *room -= list.len();
        let needed = list.iter().max().map_or(0, |&last| last as usize + 1);
        with_quiet_floats(|| {
            for first in (0..needed).step_by(LANES) {
                stage.capture_group(&source, first, &state.current().attributes, &mut results);
            }
        });
        for vertex in list {
            let mut words = &results[vertex as usize * width..];
            buffers.iter_mut().for_each(|(count, out)| out.extend(words.split_off(..*count).unwrap_or_default()));
        }
        Ok(())
    }
}
