//! Which framebuffers are drawn to and read from.

use std::sync::Arc;

use vk_backend::Recorder;

use crate::boundary::gl_enum;
use crate::error::{Code, Error, Result};
use crate::gl;
use crate::objects::{
    Attached, BufferSelection, ColorBuffer, DrawTarget, Drawable, Framebuffer, Incomplete, PixelFormat, Renderbuffer,
    Resolved, Surface, Surfaces,
};

gl_enum!(pub enum FramebufferTarget, "framebuffer target" {
    Both = FRAMEBUFFER,
    Draw = DRAW_FRAMEBUFFER,
    Read = READ_FRAMEBUFFER,
});

#[derive(Default)]
pub struct Framebuffers {
    /// The default framebuffer for drawing, if the context has one.
    pub drawable: Option<Arc<Drawable>>,
    /// The default framebuffer for reading.
    pub readable: Option<Arc<Drawable>>,
    pub draw_object: Option<Arc<Framebuffer>>,
    pub read_object: Option<Arc<Framebuffer>>,
    pub renderbuffer: Option<Arc<Renderbuffer>>,
    /// The default framebuffer's draw and read buffers, once the program has chosen any.
    default_selection: Option<BufferSelection>,
    /// As in OpenGL ES, where `GL_BACK` also names the only buffer of a drawable that has just one.
    pub is_always_back: bool,
    /// Whether drawables take colours unconverted, whatever `GL_FRAMEBUFFER_SRGB` says.
    pub has_linear_drawables: bool,
}

impl Framebuffers {
    /// The bound framebuffer object. Here and below, `GL_FRAMEBUFFER` means the one for drawing.
    pub fn object(&self, target: FramebufferTarget) -> Option<&Arc<Framebuffer>> {
        if target == FramebufferTarget::Read { &self.read_object } else { &self.draw_object }.as_ref()
    }

    /// The default framebuffer, while no object is bound in its place.
    pub fn default_in_use(&self, target: FramebufferTarget) -> Option<&Arc<Drawable>> {
        let drawable = if target == FramebufferTarget::Read { &self.readable } else { &self.drawable };
        drawable.as_ref().filter(|_| self.object(target).is_none())
    }

    /// A drawable's format, as this context sees it.
    pub fn format_of(&self, drawable: &Drawable) -> PixelFormat {
        PixelFormat {
            is_srgb_capable: drawable.format.is_srgb_capable && !self.has_linear_drawables,
            ..drawable.format
        }
    }

    pub fn selection(&self, target: FramebufferTarget) -> BufferSelection {
        let initial = || match self.default_in_use(target) {
            Some(drawable) if drawable.format.double_buffered || self.is_always_back => BufferSelection::only(gl::BACK),
            Some(_) => BufferSelection::only(gl::FRONT),
            None => BufferSelection::only(gl::NONE),
        };
        match self.object(target) {
            Some(object) => object.setup.lock().selection,
            None => self.default_selection.unwrap_or_else(initial),
        }
    }

    pub fn select(&mut self, target: FramebufferTarget, change: impl FnOnce(&mut BufferSelection)) {
        let mut selection = self.selection(target);
        change(&mut selection);
        match self.object(target) {
            Some(object) => object.setup.lock().selection = selection,
            None => self.default_selection = Some(selection),
        }
    }

    /// Removes an object that is being deleted from the bound framebuffers. Others keep it alive.
    pub fn detach(&mut self, is_deleted: impl Fn(&Attached) -> bool) {
        for object in self.draw_object.iter().chain(&self.read_object) {
            for attachment in &mut object.setup.lock().attachments {
                attachment.take_if(|attached| is_deleted(attached));
            }
        }
    }

    /// A framebuffer's images, or why it has none. May flush `recorder`.
    pub fn resolve(&self, recorder: &mut Recorder, target: FramebufferTarget) -> Result<Resolved> {
        match (self.object(target), self.default_in_use(target)) {
            (Some(object), _) if target == FramebufferTarget::Read => object.setup.lock().resolve(recorder),
            (Some(object), _) => object.setup.lock().resolve_for_drawing(recorder),
            (None, Some(drawable)) => self.default_surfaces(recorder, drawable, target).map(Ok),
            (None, None) => Ok(Err(Incomplete::Undefined)),
        }
    }

    /// Fails if the framebuffer is incomplete.
    pub fn surfaces(&self, recorder: &mut Recorder, target: FramebufferTarget) -> Result<Surfaces> {
        let incomplete = Error::new(Code::InvalidFramebufferOperation, "the framebuffer is incomplete");
        self.resolve(recorder, target)?.map_err(|_| incomplete)
    }

    /// Where drawing goes. Fails if the draw framebuffer is incomplete.
    pub fn draw_target(&self, recorder: &mut Recorder, srgb: bool) -> Result<DrawTarget> {
        Ok(self.surfaces(recorder, FramebufferTarget::Draw)?.draw_target(srgb))
    }

    /// Only the selected colour buffers are asked for, since the others may never be needed.
    fn default_surfaces(
        &self,
        recorder: &mut Recorder,
        drawable: &Drawable,
        target: FramebufferTarget,
    ) -> Result<Surfaces> {
        let format @ PixelFormat { depth_bits, stencil_bits, double_buffered, .. } = self.format_of(drawable);
        let mut selection = self.selection(target);
        if self.is_always_back && !double_buffered {
            let backs = [&mut selection.draw[0], &mut selection.read].into_iter().filter(|name| **name == gl::BACK);
            backs.for_each(|name| *name = gl::FRONT);
        }
        let mut surfaces = Surfaces { colors: Default::default(), depth: None, stencil: None, selection };
        let draws = target != FramebufferTarget::Read;
        if draws {
            drawable.begin_drawing();
        }
        let draws_right =
            draws && format.is_stereo && drawable.has_right_eye(recorder, selection.tells_eyes_apart())?;
        for (place, buffer) in ColorBuffer::ALL.into_iter().enumerate().filter(|&(_, buffer)| format.has(buffer)) {
            let image = match buffer {
                _ if !draws && selection.reads_from(place) => drawable.color(recorder, buffer)?,
                ColorBuffer::Right(_) if !draws_right => continue,
                _ if draws && selection.draws_to(place) => drawable.color_to_draw(recorder, buffer)?,
                _ => continue,
            };
            surfaces.colors[place] = Some(Surface::new(&image, format.color_storage().internal));
        }
        if let Some((image, storage)) =
            drawable.depth_stencil(recorder)?.zip(format.depth_stencil_storage(recorder.device().capabilities()))
        {
            let surface = Surface::new(&image, storage.internal);
            surfaces.depth = (depth_bits > 0).then(|| surface.clone());
            surfaces.stencil = (stencil_bits > 0).then_some(surface);
        }
        Ok(surfaces)
    }
}
