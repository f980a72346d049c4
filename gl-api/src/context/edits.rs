//! Changes to objects that the state only refers to. Each marks what it dirties, so that no command has to remember.

use std::ops::Range;
use std::sync::Arc;

use translator::TextureTarget;
use vk_backend::Recorder;

use super::Context;
use crate::boundary::Setting;
use crate::error::{Error, Result, ensure};
use crate::format::Transfer;
use crate::objects::{
    Allocation, Attached, Contents, Definition, Level, Palette, Renderbuffer, SamplerObject, Surface, Texture,
    TextureParameters,
};
use crate::state::{Dirty, FramebufferTarget};

impl Context {
    /// Changes the images of the active unit's texture, after every draw so far.
    pub fn edit_images(
        &mut self,
        target: TextureTarget,
        change: impl FnOnce(&mut Contents, &mut Recorder, Transfer) -> Result,
    ) -> Result {
        self.edit_texture(&self.state.texture_units().current(target).clone(), change)
    }

    /// The same for any texture.
    pub fn edit_texture(
        &mut self,
        texture: &Texture,
        change: impl FnOnce(&mut Contents, &mut Recorder, Transfer) -> Result,
    ) -> Result {
        let mut contents = texture.edit();
        let changed = self.renderer.upload(|recorder| change(&mut contents, recorder, self.state.pixel_transfer()));
        let dirty = dirtied_by(&contents);
        drop(contents);
        self.changed_shared(dirty);
        changed
    }

    /// Replaces the first image of a texture by one from the window system, which `fill` writes. With
    /// `mipmaps`, the other levels follow from it.
    pub fn bind_image(
        &mut self,
        texture: &Texture,
        definition: Definition,
        mipmaps: bool,
        fill: impl FnOnce(&mut Level, &mut Recorder) -> Result,
    ) -> Result {
        self.edit_texture(texture, |contents, recorder, _| {
            ensure!(contents.immutable_levels.is_none(), InvalidOperation, "the texture is immutable");
            contents.rename_if_busy(recorder, 0);
            fill(contents.define(recorder, 0, 0, definition)?, recorder)?;
            if mipmaps { contents.generate_mipmaps(recorder) } else { contents.level_changed(recorder, 0, 0) }
        })
    }

    /// Sets one parameter of the active unit's texture.
    #[inline]
    pub fn set_texture_parameter(&mut self, target: TextureTarget, setting: Setting) -> Result {
        let texture = self.state.texture_units().current(target);
        let parameters = texture.read().parameters.with(target, setting)?;
        self.stacks.server.iter_mut().for_each(|frame| frame.remember(texture));
        self.changed_shared(set_parameters(texture, parameters));
        Ok(())
    }

    /// Gives the active unit's texture a palette. Its colours follow when a draw needs them.
    pub fn set_palette(&mut self, target: TextureTarget, palette: Option<Arc<Palette>>) {
        self.state.texture_units().current(target).edit().palette = palette;
        self.changed_shared(Dirty::TEXTURES);
    }

    pub fn restore_texture_parameters(&mut self, texture: &Texture, parameters: TextureParameters) {
        self.changed_shared(set_parameters(texture, parameters));
    }

    pub fn set_sampler_parameter(&mut self, sampler: &SamplerObject, setting: Setting) -> Result {
        sampler.parameters.lock().set(setting)?;
        self.changed_shared(Dirty::TEXTURES);
        Ok(())
    }

    pub fn set_renderbuffer_storage(&mut self, renderbuffer: &Renderbuffer, allocation: Allocation) {
        *renderbuffer.allocation.lock() = Some(allocation);
        self.state.invalidate(Dirty::FRAMEBUFFER);
    }

    /// A renderbuffer's image with all its contents, though the stencil may have been in a depth texture's.
    pub fn whole_renderbuffer(&mut self, renderbuffer: &Renderbuffer) -> Result<Option<Surface>> {
        if renderbuffer.is_lodged() {
            renderbuffer.move_stencil(self.recorder()?, None)?;
            self.changed_shared(Dirty::FRAMEBUFFER);
        }
        Ok(renderbuffer.surface())
    }

    /// Sets some attachments of a bound framebuffer object.
    pub fn set_attachments(
        &mut self,
        target: FramebufferTarget,
        points: Range<usize>,
        image: Option<Attached>,
    ) -> Result {
        let object = self.state.framebuffers_mut().object(target);
        let object = object.ok_or(Error::invalid_operation("no framebuffer object is bound"))?;
        object.setup.lock().attachments[points].fill(image.clone());
        if let Some(Attached::Texture { texture, .. }) = image.filter(|image| !image.is_rendered()) {
            texture.edit().mark_rendered();
            self.state.invalidate(Dirty::TEXTURES);
        }
        Ok(())
    }

    /// Runs something of the window system's, which may replace the drawable's images.
    pub fn edit_drawable<R>(&mut self, action: impl FnOnce(&mut Recorder) -> vk_backend::Result<R>) -> Result<R> {
        self.state.invalidate(Dirty::FRAMEBUFFER);
        self.reviewed(|cx| Ok(action(cx.recorder()?)?))
    }

    /// Marks what a change to a shared object has dirtied, here and in every other context of the group.
    #[inline]
    fn changed_shared(&mut self, dirty: Dirty) {
        self.state.invalidate(dirty);
        self.renderer.sibling.announce(dirty);
    }
}

/// Returns what the change has dirtied: nothing for the many programs that set the same values before every draw.
fn set_parameters(texture: &Texture, parameters: TextureParameters) -> Dirty {
    if texture.read().parameters == parameters {
        return Dirty::empty();
    }
    let mut contents = texture.edit();
    contents.parameters = parameters;
    dirtied_by(&contents)
}

/// What must be looked at again after a texture has changed.
fn dirtied_by(contents: &Contents) -> Dirty {
    if contents.is_rendered() { Dirty::TEXTURES | Dirty::FRAMEBUFFER } else { Dirty::TEXTURES }
}
