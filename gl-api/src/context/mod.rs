//! A GL context: its parts, and the way from an entry point to a command that acts on them.
//! Calls `draw`, `frames`, `state` and `objects`. The commands themselves are in `commands`.

mod attribute_stack;
pub mod current;
pub mod debug;
pub mod dispatch;
mod edits;
mod errors;
mod lists;
mod lookups;
pub mod registry;
mod review;
mod share_group;
mod vertex_calls;

use std::sync::Arc;

pub use attribute_stack::{ATTRIBUTE_STACK_DEPTH, ClientFrame};
pub use lists::{Compiler, LIST_NESTING};
pub use lookups::Unbound;
pub use share_group::ShareGroup;
use translator::limits::COMBINED_SAMPLERS;
pub use vertex_calls::VertexCall;
use vk_backend::{Counters, Device, Recorder, Rect};

use crate::api::{Api, Row};
use crate::draw::Renderer;
use crate::error::{Code, Error, Result, ensure};
use crate::gl;
use crate::objects::{Drawable, PixelImages, Queries, shader_limits};
use crate::settings::{self, Settings};
use crate::state::{Dirty, FramebufferTarget, Saved, State, VertexArrayObjects};

/// What a program asked of a context besides its version and profile.
#[derive(Clone, Copy, Default)]
pub struct ContextFlags {
    pub is_debug: bool,
    pub is_forward_compatible: bool,
    /// Every context keeps its accesses within their buffers, so this changes only what is reported.
    pub is_robust: bool,
    pub is_lost_on_reset: bool,
    /// Colour-index mode, in place of RGBA.
    pub is_indexed: bool,
    /// OpenGL ES converts to sRGB wherever it can, and in GLX every drawable can, asked or not.
    pub has_linear_drawables: bool,
}

impl ContextFlags {
    /// `GL_CONTEXT_FLAGS`.
    pub fn bits(self) -> u32 {
        let bit = |is_set, bit| if is_set { bit } else { 0 };
        bit(self.is_debug, gl::CONTEXT_FLAG_DEBUG_BIT)
            | bit(self.is_forward_compatible, gl::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT)
            | bit(self.is_robust, gl::CONTEXT_FLAG_ROBUST_ACCESS_BIT)
    }
}

pub struct Context {
    pub flags: ContextFlags,
    pub api: &'static Api,
    pub state: State,
    pub renderer: Renderer,
    /// `Some` between `glNewList` and `glEndList`.
    pub compiler: Option<Box<Compiler>>,
    list_depth: u32,
    pub stacks: attribute_stack::AttributeStacks,
    pub vertex_arrays: VertexArrayObjects,
    pub pixel_images: PixelImages,
    pub queries: Queries,
    pub errors: errors::Errors,
    pub shared: Arc<ShareGroup>,
    known: lookups::Known,
    pub device: Device,
    pub settings: &'static Settings,
    /// How many texture units commands accept. Only strict mode stops at the number that is reported.
    pub texture_units: usize,
    reviewed_counters: Counters,
    has_had_drawable: bool,
}

impl Context {
    pub fn new(device: &Device, row: Row, shared: Arc<ShareGroup>) -> Result<Box<Self>> {
        crate::exit::report(profiles::outcome::Event::Context);
        Ok(Box::new(Self {
            api: Api::of(row, device.capabilities()),
            state: State::new(row),
            renderer: Renderer::new(device, &shared.contexts)?,
            flags: ContextFlags::default(),
            compiler: None,
            list_depth: 0,
            stacks: Default::default(),
            vertex_arrays: VertexArrayObjects::default(),
            pixel_images: PixelImages::default(),
            queries: Queries::default(),
            errors: errors::Errors::default(),
            shared,
            known: lookups::Known::default(),
            device: device.clone(),
            settings: settings::get(),
            texture_units: if settings::get().strict {
                shader_limits(device.capabilities()).samplers
            } else {
                COMBINED_SAMPLERS
            },
            reviewed_counters: Counters::default(),
            has_had_drawable: false,
        }))
    }

    /// One on a device of its own. It may be of a row that programs cannot ask for.
    #[cfg(test)]
    pub fn for_test(row: Row) -> Box<Self> {
        Self::new(&Device::new(&Default::default()).unwrap(), row, Default::default()).unwrap()
    }

    /// Sets the default framebuffers, as making the context current does.
    pub fn attach(&mut self, draw: Option<Arc<Drawable>>, read: Option<Arc<Drawable>>) {
        if let Some(drawable) = draw.as_ref().filter(|_| !self.has_had_drawable) {
            let whole = Rect::of_size(drawable.size());
            (self.state.viewport_mut().rect, *self.state.scissor_mut()) = (whole, whole);
            self.has_had_drawable = true;
        }
        let framebuffers = self.state.framebuffers_mut();
        (framebuffers.drawable, framebuffers.readable) = (draw, read);
        // Other contexts may have changed shared objects meanwhile.
        self.state.invalidate(Dirty::all());
        self.renderer.sibling.move_here();
        if !self.renderer.sibling.is_alone() {
            // They may delete what this one remembers while it is not current.
            self.known = lookups::Known::default();
        }
    }

    /// Fails if the core profile's rule holds, that a name must be generated before it is bound, and it has not been.
    #[inline]
    pub fn check_generated(&self, is_generated: impl FnOnce() -> bool) -> Result {
        ensure!(
            self.binding_rule() == Unbound::Created || is_generated(),
            InvalidOperation,
            "the name was never generated"
        );
        Ok(())
    }

    /// Carries on after a command has panicked. The panic hook has printed the cause.
    #[cold]
    fn recover(&mut self, command: &'static str) {
        crate::logging::warn_once(command, "failed through a fault in arbvk, and was skipped");
        self.errors.raise(command, Error::new(Code::OutOfMemory, "arbvk has a fault"));
        self.renderer.discard_batch();
        self.list_depth = 0;
        self.state.invalidate(Dirty::all());
    }

    /// Takes on the sizes of windows that have been resized, after a change of viewport.
    pub fn follow_windows(&mut self) {
        let (framebuffers, viewport) = (self.state.framebuffers(), self.state.viewport().rect);
        // A viewport that would fill a window of another size may answer a resize that another connection told of.
        let ask = framebuffers.default_in_use(FramebufferTarget::Draw).is_some_and(|drawable| {
            [viewport.x, viewport.y] == [0, 0] && [viewport.width, viewport.height] != drawable.size()
        });
        let drawables = [&framebuffers.drawable, &framebuffers.readable].into_iter().flatten();
        if drawables.filter(|drawable| drawable.follow_window(ask)).count() > 0 {
            self.state.invalidate(Dirty::FRAMEBUFFER);
        }
    }

    /// The recorder, with every draw so far in it. Its draw state belongs to the renderer: to clear, use
    /// [`Renderer::target`].
    pub fn recorder(&mut self) -> Result<&mut Recorder> {
        self.renderer.recorder()
    }

    /// Submits all commands so far, and shows what they drew to a front buffer.
    pub fn flush(&mut self) -> Result {
        self.flush_by(Recorder::flush)
    }

    fn flush_by(&mut self, submit: fn(&mut Recorder) -> vk_backend::Result<()>) -> Result {
        self.reviewed(|cx| {
            let recorder = cx.renderer.recorder()?;
            if let Some(drawable) = &cx.state.framebuffers().drawable {
                drawable.show_front(recorder)?;
            }
            Ok(submit(recorder)?)
        })?;
        self.state.invalidate(Dirty::FRAMEBUFFER);
        Ok(())
    }

    /// Flushes, and waits for the results, and until the window system has the frames so far.
    pub fn finish(&mut self) -> Result {
        self.flush_by(Recorder::submit)?;
        let recorder = self.renderer.recorder()?;
        recorder.finish()?;
        Ok(self.state.framebuffers().drawable.as_ref().map_or(Ok(()), |drawable| drawable.wait_shown(recorder))?)
    }

    /// Takes the state of some attribute groups from another context, for `glXCopyContext`.
    pub fn copy_from(&mut self, source: &mut Self, groups: u32) {
        let mut saved = Saved::default();
        source.state.save(groups, &mut saved);
        saved.set_apart();
        self.state.restore(&mut saved);
        self.state.note_unusual(source.state.history().unusual_slots);
        self.state.note_specular_material();
    }
}
