//! Framebuffer objects: their attachments, and the rules that make them complete.

use std::sync::Arc;

use parking_lot::Mutex;
use translator::TextureTarget;
use translator::limits::DRAW_BUFFERS;
use vk_backend::{Capabilities, Recorder};

use super::render_target::{BufferSelection, Surfaces};
use super::renderbuffer::Renderbuffer;
use super::surface::Surface;
use super::texture::Texture;
use crate::api::Api;
use crate::boundary::gl_enum;
use crate::error::Result;
use crate::format::{BaseFormat, Storage};

gl_enum!(
    /// Why a framebuffer cannot be used. With ARB_ES2_compatibility, draw and read buffers need no attachment.
    pub enum Incomplete, "framebuffer status" {
        Attachment = FRAMEBUFFER_INCOMPLETE_ATTACHMENT,
        MissingAttachment = FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT,
        Dimensions = FRAMEBUFFER_INCOMPLETE_DIMENSIONS,
        Multisample = FRAMEBUFFER_INCOMPLETE_MULTISAMPLE,
        LayerTargets = FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS,
        Unsupported = FRAMEBUFFER_UNSUPPORTED,
        Undefined = FRAMEBUFFER_UNDEFINED,
    }
);

/// `GL_MAX_COLOR_ATTACHMENTS` and `GL_MAX_DRAW_BUFFERS`.
pub fn max_color_attachments(device: &Capabilities) -> usize {
    DRAW_BUFFERS.min(device.limits.color_attachments as usize)
}

#[derive(Debug)]
pub struct Framebuffer {
    pub name: u32,
    pub setup: Mutex<Setup>,
}

impl Framebuffer {
    pub fn new(name: u32, api: &'static Api) -> Arc<Self> {
        let setup = Setup { attachments: Default::default(), selection: BufferSelection::FIRST_ATTACHMENT, api };
        Arc::new(Self { name, setup: Mutex::new(setup) })
    }
}

/// The places in [`Setup::attachments`] that follow the colour attachments.
pub const DEPTH_POINT: usize = DRAW_BUFFERS;
pub const STENCIL_POINT: usize = DRAW_BUFFERS + 1;

#[derive(Debug)]
pub struct Setup {
    pub attachments: [Option<Attached>; DRAW_BUFFERS + 2],
    pub selection: BufferSelection,
    /// Whose rules decide what is complete.
    api: &'static Api,
}

/// An attachment names an image, which may be specified later or again.
#[derive(Clone, Debug)]
pub enum Attached {
    Renderbuffer(Arc<Renderbuffer>),
    /// Without a layer it is layered: drawing reaches all layers, slices or faces.
    Texture {
        texture: Arc<Texture>,
        level: u32,
        face: u32,
        layer: Option<u32>,
    },
}

impl PartialEq for Attached {
    fn eq(&self, other: &Self) -> bool {
        let identity = |attached: &Self| match *attached {
            Self::Renderbuffer(ref renderbuffer) => (Arc::as_ptr(renderbuffer).addr(), (0, 0, None)),
            Self::Texture { ref texture, level, face, layer } => (Arc::as_ptr(texture).addr(), (level, face, layer)),
        };
        identity(self) == identity(other)
    }
}

impl Attached {
    /// Whether the image is known to be kept in a form that can be drawn to.
    pub fn is_rendered(&self) -> bool {
        !matches!(self, Self::Texture { texture, .. } if !texture.read().is_rendered())
    }

    /// The kind of texture, if the attachment is layered.
    pub fn layered_target(&self) -> Option<TextureTarget> {
        if let Self::Texture { texture, layer: None, .. } = self { Some(texture.target) } else { None }
    }

    fn has_fixed_samples(&self) -> bool {
        let Self::Texture { texture, .. } = self else { return true };
        !texture.target.is_multisampled()
            || texture.read().level(0, 0).is_none_or(|image| image.definition.has_fixed_samples)
    }

    fn renderbuffer(&self) -> Option<&Renderbuffer> {
        if let Self::Renderbuffer(renderbuffer) = self { Some(renderbuffer) } else { None }
    }

    /// The image, if it exists and has pixels.
    pub fn surface(&self, recorder: &mut Recorder) -> Result<Option<Surface>> {
        match *self {
            Self::Renderbuffer(ref renderbuffer) => Ok(renderbuffer.surface()),
            Self::Texture { ref texture, level, layer: None, .. } => texture.layered_surface(recorder, level),
            Self::Texture { ref texture, level, face, layer: Some(layer) } => {
                let has_layer = texture.read().level(level, face).is_some_and(|image| layer < image.definition.size[2]);
                Ok(texture.surface(recorder, level, face)?.filter(|_| has_layer).map(|first| first.skip_layers(layer)))
            }
        }
    }
}

/// A framebuffer's images, or why it has none.
pub type Resolved = std::result::Result<Surfaces, Incomplete>;

impl Setup {
    /// The attached images, if they make a complete framebuffer (ARB_framebuffer_object, section 4.4.4).
    pub fn resolve(&self, recorder: &mut Recorder) -> Result<Resolved> {
        let mut images: [Option<Surface>; DRAW_BUFFERS + 2] = Default::default();
        for (point, attached) in self.attachments.iter().enumerate() {
            let Some(attached) = attached else { continue };
            let surface = match attached.renderbuffer() {
                Some(renderbuffer) if point == STENCIL_POINT => renderbuffer.stencil(),
                _ => attached.surface(recorder)?,
            };
            images[point] = surface.filter(|surface| {
                suits(point, surface.storage(), recorder) && surface.format.is_es_renderable(self.api)
            });
            if images[point].is_none() {
                let is_unsupported =
                    point < DRAW_BUFFERS && attached.renderbuffer().is_some_and(Renderbuffer::is_unsupported);
                return Ok(Err(if is_unsupported { Incomplete::Unsupported } else { Incomplete::Attachment }));
            }
        }
        let [colors @ .., depth, stencil] = images;
        let surfaces = Surfaces { colors, depth, stencil, selection: self.selection };
        Ok(self.check_together(&surfaces).map(|()| surfaces))
    }

    /// Like [`Self::resolve`], with depth and stencil in one image, as Vulkan draws to them. Separate renderbuffers
    /// move into a new one, since either may share its present image with a third. A depth texture stays where it is
    /// sampled, and the stencil moves in with it.
    pub fn resolve_for_drawing(&self, recorder: &mut Recorder) -> Result<Resolved> {
        let resolved = self.resolve(recorder)?;
        let Some((depth, stencil)) = resolved.as_ref().ok().and_then(Surfaces::separate_depth_stencil) else {
            return Ok(resolved);
        };
        match &self.attachments[DEPTH_POINT..] {
            [Some(attached @ Attached::Texture { texture, .. }), Some(Attached::Renderbuffer(lodger))] => {
                let (others, home) = (texture.take_in(lodger), attached.surface(recorder)?);
                let place = |surface: Option<Surface>| surface.map(|surface| surface.attachment(false));
                for other in others.iter().filter(|other| place(other.stencil()) == place(home.clone())) {
                    other.move_stencil(recorder, None)?;
                }
                lodger.move_stencil(recorder, home.as_ref())?;
            }
            [first, second @ Some(Attached::Renderbuffer(both))] if first == second => {
                both.move_stencil(recorder, None)?
            }
            _ => {
                let packed = Surface::packed(recorder, depth, stencil)?;
                self.depth_stencil_renderbuffers().for_each(|renderbuffer| renderbuffer.move_to(&packed.image));
            }
        }
        self.resolve(recorder)
    }

    fn depth_stencil_renderbuffers(&self) -> impl Iterator<Item = &Renderbuffer> {
        self.attachments[DEPTH_POINT..].iter().flatten().filter_map(Attached::renderbuffer)
    }

    fn check_together(&self, surfaces: &Surfaces) -> std::result::Result<(), Incomplete> {
        let first = surfaces.all().next().ok_or(Incomplete::MissingAttachment)?;
        if surfaces.all().any(|surface| surface.samples() != first.samples())
            || differ(&self.attachments, Attached::has_fixed_samples)
        {
            return Err(Incomplete::Multisample);
        }
        if differ(&self.attachments, |it| it.layered_target().is_some())
            || differ(&self.attachments[..DEPTH_POINT], Attached::layered_target)
        {
            return Err(Incomplete::LayerTargets);
        }
        let (is_strictly_es, is_version_2) = (self.api.is_strictly_es(), self.api.row.version < [3, 0]);
        if is_strictly_es && is_version_2 && surfaces.all().any(|surface| surface.size() != first.size()) {
            return Err(Incomplete::Dimensions);
        }
        let is_split = self.attachments[DEPTH_POINT..].iter().flatten().count() == 2
            && self.attachments[DEPTH_POINT] != self.attachments[STENCIL_POINT];
        if is_strictly_es && !is_version_2 && is_split {
            return Err(Incomplete::Unsupported);
        }
        // Without integer pixels, no command could use an integer image.
        if !self.api.available.has_integer_pixels() && surfaces.all().any(|surface| surface.format.is_integer()) {
            return Err(Incomplete::Unsupported);
        }
        let can_share_an_image = |(depth, stencil): (&Surface, &Surface)| {
            let is_apart = depth.format.base == BaseFormat::Depth && depth.size() == stencil.size();
            match &self.attachments[DEPTH_POINT..] {
                [_, Some(Attached::Texture { .. })] => false,
                [Some(Attached::Texture { .. }), _] => is_apart,
                [first, second] if first == second => true,
                // Both move, so a packed one would lose its own depths.
                [_, Some(Attached::Renderbuffer(stencil))] => {
                    is_apart && stencil.surface().is_some_and(|it| it.format.base == BaseFormat::Stencil)
                }
                _ => false,
            }
        };
        if surfaces.separate_depth_stencil().is_none_or(can_share_an_image) {
            Ok(())
        } else {
            Err(Incomplete::Unsupported)
        }
    }
}

fn differ<T: PartialEq>(attachments: &[Option<Attached>], property: impl Fn(&Attached) -> T) -> bool {
    let mut values = attachments.iter().flatten().map(property);
    values.next().is_some_and(|first| values.any(|value| value != first))
}

fn suits(point: usize, storage: Storage, recorder: &Recorder) -> bool {
    let base = storage.internal.base;
    match point {
        DEPTH_POINT => base.has_depth(),
        STENCIL_POINT => base.has_stencil(),
        _ if storage.internal.index_bits().is_some() => false,
        _ => base.is_color() && storage.internal.rendered_format(recorder.device().capabilities()).is_some(),
    }
}
