//! Transform feedback, the queries of primitives, and rasterizer discard.
//!
//! Capturing is a draw of its own, before the one that rasterizes. So it need not agree with anything that is done to
//! rasterize, such as making quads of wide lines, and most programs that capture discard the second draw anyway.
//! Without a geometry stage the host knows how many primitives a draw makes. With one, the device has to count them.

use std::ops::Range;

use translator::{Capture, Primitive};
use vk_backend::{CaptureCursor, Features, WritableBuffer};

use super::Renderer;
use super::paint::Purpose;
use super::vertices::{Class, Mode};
use crate::error::{Result, ensure};
use crate::state::{CaptureTarget, Progress, State};

/// Draws the same primitives each time that it is called.
pub type Draw<'a> = &'a mut dyn FnMut(&mut Renderer, &mut State) -> Result;

fn primitive_of(class: Class) -> Primitive {
    match class {
        Class::Points => Primitive::Point,
        Class::Lines => Primitive::Line,
        Class::Polygons => Primitive::Triangle,
    }
}

impl Renderer {
    /// The slots that capturing reads, if there is any. Fails if `mode` is not what is being captured.
    #[cold]
    pub(super) fn captured_inputs(&mut self, state: &State, mode: Mode) -> Result<Option<u32>> {
        let geometry = state.programs().geometry();
        let purpose = match state.captures().bound.running() {
            Some(session) => {
                let made = geometry.map_or(primitive_of(mode.class()), |layout| layout.output);
                ensure!(made == session.progress.primitive, InvalidOperation, "another type of primitive is captured");
                self.capturing()
            }
            None if geometry.is_some() && state.captures().counts_generated => Purpose::Device(Capture::Count),
            None => return Ok(None),
        };
        self.with_purpose(purpose, |renderer| renderer.inputs(state, mode)).map(Some)
    }

    fn capturing(&self) -> Purpose {
        let is_able = self.painter.setup.features.contains(Features::TRANSFORM_FEEDBACK);
        if is_able { Purpose::Device(Capture::Varyings) } else { Purpose::Host }
    }

    fn with_purpose<R>(&mut self, purpose: Purpose, work: impl FnOnce(&mut Self) -> R) -> R {
        self.painter.purpose = purpose;
        let result = work(self);
        self.painter.purpose = Purpose::Drawing;
        result
    }

    /// Captures and counts `instances` of `count` vertices, and then draws them unless they are discarded.
    #[cold]
    pub(super) fn intercept(&mut self, state: &mut State, shape: (Mode, usize, u32), draw: Draw) -> Result {
        let (mode, count, instances) = shape;
        self.absorb(state);
        self.inputs(state, mode)?;
        let primitives = mode.primitives(count).saturating_mul(instances as usize);
        if primitives == 0 || *state.condition() == Some(false) {
            return Ok(());
        }
        let object = &state.captures().bound;
        let targets = object.running().map(|session| object.targets(session)).transpose()?.unwrap_or_default();
        let needed = object.running().map_or(0, |session| session.executable.program.capture.strides.len());
        let capacity = targets.iter().map(|target| target.range.len() / target.primitive_size).min();
        let capacity = capacity.filter(|_| targets.len() == needed).unwrap_or(0);
        if state.programs().geometry().is_some() {
            if capacity > 0 {
                self.capture_on_device(state, &targets, &(0..capacity), draw)?;
            } else if state.captures().counts_generated {
                self.count_on_device(state, draw)?;
            }
        } else {
            let done = object.running().map_or(0, |session| session.progress.primitives).min(capacity);
            let new = done..done.saturating_add(primitives).min(capacity);
            let may_overflow = object.running().is_none_or(|session| !session.is_exact);
            ensure!(may_overflow || new.len() == primitives, InvalidOperation, "the buffers have no room to capture");
            match self.capturing() {
                _ if new.is_empty() => {}
                Purpose::Host => self.capture_on_host(state, &targets, &new, draw)?,
                _ => self.capture_on_device(state, &targets, &new, draw)?,
            }
            progress(state).into_iter().for_each(|progress| progress.primitives += new.len());
            self.painter.batch.flushed()?.count_primitives(primitives as u64, new.len() as u64);
        }
        if state.discards_primitives() { Ok(()) } else { draw(self, state) }
    }

    /// Counts what a geometry stage emits, where none of it can be captured.
    fn count_on_device(&mut self, state: &mut State, draw: Draw) -> Result {
        let device = self.painter.batch.device();
        let capture = match &self.counting {
            Some(capture) => capture.clone(),
            None => vk_backend::Capture {
                buffers: vec![(WritableBuffer::new(device, &[0; 4])?, 0..4)],
                cursor: CaptureCursor::new(device)?,
                is_measured: true,
                is_wanted: false,
            },
        };
        self.counting = Some(capture.clone());
        self.draw_into(state, (Capture::Count, capture), draw)
    }

    /// The draw may write any of `primitives`.
    fn capture_on_device(
        &mut self,
        state: &mut State,
        targets: &[CaptureTarget],
        primitives: &Range<usize>,
        draw: Draw,
    ) -> Result {
        let Some(progress) = progress(state) else { return Ok(()) };
        let is_measured = progress.is_measured;
        let cursor = match &progress.cursor {
            Some(cursor) => cursor.clone(),
            None => progress.cursor.insert(CaptureCursor::new(self.painter.batch.device())?).clone(),
        };
        let mut buffers = Vec::with_capacity(targets.len());
        for target in targets {
            buffers.push((target.store.lend_to_device(self, target.bytes_of(primitives))?, target.range.clone()));
        }
        self.draw_into(
            state,
            (Capture::Varyings, vk_backend::Capture { buffers, cursor, is_measured, is_wanted: true }),
            draw,
        )
    }

    fn draw_into(&mut self, state: &mut State, (kind, capture): (Capture, vk_backend::Capture), draw: Draw) -> Result {
        self.painter.batch.flushed()?.set_capture(capture);
        self.with_purpose(Purpose::Device(kind), |renderer| draw(renderer, state))?;
        self.painter.batch.flushed().map(drop)
    }

    fn capture_on_host(
        &mut self,
        state: &mut State,
        targets: &[CaptureTarget],
        primitives: &Range<usize>,
        draw: Draw,
    ) -> Result {
        let Some(session) = state.captures().bound.running() else { return Ok(()) };
        let (strides, corners) = (session.executable.program.capture.strides.clone(), session.progress.primitive);
        self.cpu.begin_capture(&strides, primitives.len() * corners.vertices() as usize)?;
        let drawn = self.with_purpose(Purpose::Host, |renderer| draw(renderer, state));
        for (target, words) in targets.iter().zip(self.cpu.end_capture()) {
            target.store.overwrite(self, target.bytes_of(primitives).start, bytemuck::cast_slice(&words))?;
        }
        drawn
    }
}

fn progress(state: &mut State) -> Option<&mut Progress> {
    state.captures_mut().bound.session.as_mut().map(|session| &mut session.progress)
}
