//! Transform feedback objects. The code says *capture*, since "feedback" is also a render mode.

use std::ops::Range;
use std::sync::Arc;

use translator::Primitive;
use translator::limits::CAPTURE_BUFFERS;
use vk_backend::CaptureCursor;

use super::{BufferRange, RenderMode, State, Switch};
use crate::error::{Result, ensure};
use crate::objects::{Buffer, DataStore, Executable, Names, ProgramUsage};

const WORD: usize = 4;

/// A context's objects. The bound one is moved out of `others`.
#[derive(Default)]
pub struct Captures {
    pub bound: CaptureObject,
    pub others: Names<CaptureObject>,
    /// The object named 0, while another is bound.
    pub default: CaptureObject,
    /// Whether a `GL_PRIMITIVES_GENERATED` query is active.
    pub counts_generated: bool,
}

#[derive(Default)]
pub struct CaptureObject {
    pub name: u32,
    pub buffers: [BufferRange; CAPTURE_BUFFERS],
    /// From `glBeginTransformFeedback` until its end.
    pub session: Option<Session>,
    /// What the last session to end wrote.
    pub recorded: Option<Progress>,
    /// That of the session before it.
    pub spare_cursor: Option<CaptureCursor>,
}

pub struct Session {
    pub executable: Arc<Executable>,
    /// Keeps the program from being linked again.
    pub _usage: ProgramUsage,
    pub is_paused: bool,
    /// Whether the rules of OpenGL ES 3.0 hold: no indexed draws, and no more than there is room for. Its ban on strips
    /// and loops is not kept: ES 3.2 lifted it, and programs for ES 3.0 draw them.
    pub is_exact: bool,
    pub progress: Progress,
}

#[derive(Clone)]
pub struct Progress {
    pub primitive: Primitive,
    /// The bytes of one vertex in the first buffer.
    pub stride: u32,
    /// Whether a geometry stage makes the primitives, so that only the cursor knows how many have been written.
    pub is_measured: bool,
    /// How many have been written otherwise.
    pub primitives: usize,
    /// Made by the first draw that the device captures, unless there was one to spare.
    pub cursor: Option<CaptureCursor>,
}

/// One buffer of a session.
pub struct CaptureTarget {
    pub store: Arc<DataStore>,
    /// Whole words, within the store.
    pub range: Range<usize>,
    /// The bytes that each primitive takes.
    pub primitive_size: usize,
}

impl CaptureTarget {
    /// Where these of the session's primitives go.
    pub fn bytes_of(&self, primitives: &Range<usize>) -> Range<usize> {
        let at = |primitive| self.range.start + primitive * self.primitive_size;
        at(primitives.start)..at(primitives.end)
    }
}

impl CaptureObject {
    /// The session, unless it is paused.
    #[inline]
    pub fn running(&self) -> Option<&Session> {
        self.session.as_ref().filter(|session| !session.is_paused)
    }

    /// The buffers that `session` writes. One that has been deleted ends the list.
    pub fn targets(&self, session: &Session) -> Result<Vec<CaptureTarget>> {
        let strides = &session.executable.program.capture.strides;
        let bound = self.buffers.iter().map_while(|range| Some((range.buffer.as_deref()?, range.bytes())));
        let target = |((buffer, bytes), &words): ((&Buffer, Range<usize>), &u32)| {
            let store = buffer.store()?;
            let end = bytes.end.min(store.size() / WORD * WORD);
            let primitive_size = words as usize * WORD * session.progress.primitive.vertices() as usize;
            Ok(CaptureTarget { store, range: bytes.start.min(end)..end, primitive_size })
        };
        bound.zip(strides).map(target).collect()
    }
}

impl Captures {
    pub fn get(&self, name: u32) -> Option<&CaptureObject> {
        match name {
            _ if name == self.bound.name => Some(&self.bound),
            0 => Some(&self.default),
            _ => self.others.get(name),
        }
    }

    #[inline]
    pub fn check_not_running(&self) -> Result {
        ensure!(self.bound.running().is_none(), InvalidOperation, "transform feedback is active, and not paused");
        Ok(())
    }

    /// `name` is 0, or has been generated.
    pub fn bind(&mut self, name: u32) -> Result {
        if name != self.bound.name {
            self.others.make_room_for_object()?;
            let new = if name == 0 { Some(std::mem::take(&mut self.default)) } else { self.others.take(name) };
            match std::mem::replace(&mut self.bound, CaptureObject { name, ..new.unwrap_or_default() }) {
                old if old.name == 0 => self.default = old,
                old => self.others.insert(old.name, old),
            }
        }
        Ok(())
    }
}

impl State {
    /// Selection and feedback see primitives even under `GL_RASTERIZER_DISCARD`.
    #[inline]
    pub fn discards_primitives(&self) -> bool {
        self.is_on(Switch::RasterizerDiscard) && *self.render_mode() == RenderMode::Render
    }

    /// Whether primitives are captured, counted or discarded, and not only drawn.
    #[inline]
    pub fn intercepts_primitives(&self) -> bool {
        let captures = self.captures();
        captures.bound.session.is_some() | captures.counts_generated | self.is_on(Switch::RasterizerDiscard)
    }
}
