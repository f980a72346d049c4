//! EGL's configs and surfaces, with their attributes.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use vk_backend::Capabilities;

use super::platform::Platform;
use super::texture::PbufferTexture;
use crate::api::Profile;
use crate::objects::{Drawable, PixelFormat, Preserved};
use crate::winsys::enums::*;
use crate::winsys::x11::Visual;
use crate::winsys::{configs, device};

#[derive(Clone, Copy)]
pub struct Config {
    pub id: i32,
    pub format: PixelFormat,
    surface_types: i32,
    pub visual: Option<Visual>,
}

impl Config {
    pub fn all(platform: &Platform, capabilities: &Capabilities) -> Vec<Self> {
        let (window_types, visuals) = match platform {
            Platform::X11 { connection, screen } => {
                let firsts = connection.visuals(*screen).into_iter().map(|group| group[0]);
                let mut visuals: Vec<_> = firsts.map(Some).collect();
                visuals.dedup_by_key(|visual| visual.map(|visual| visual.depth));
                (EGL_WINDOW_BIT | EGL_PIXMAP_BIT, visuals)
            }
            Platform::Wayland(_) => (EGL_WINDOW_BIT, vec![None]),
            Platform::Headless => (0, vec![None]),
        };
        let surface_types = window_types | EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT;
        // In EGL the surface decides about double buffering, and there are no other colour buffers.
        let is_plain = |format: &PixelFormat| format.double_buffered && format.accum_bits == 0 && !format.is_stereo;
        let mut pairs = Vec::new();
        let usual = configs::pixel_formats(capabilities);
        let deep = configs::rare_formats(capabilities).into_iter().filter(|format| format.depth_bits == 32);
        for formats in [usual, deep.map(|format| PixelFormat { aux_buffers: 0, ..format }).collect()] {
            for &visual in &visuals {
                let suits = |format: &PixelFormat| format.alpha_bits > 0 || !visual.is_some_and(Visual::is_translucent);
                pairs.extend(formats.iter().copied().filter(is_plain).filter(suits).map(|format| (visual, format)));
            }
        }
        (1..).zip(pairs).map(|(id, (visual, format))| Self { id, format, surface_types, visual }).collect()
    }

    pub fn handle(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    pub fn attribute(&self, name: i32) -> Option<i32> {
        let format = self.format;
        Some(match name {
            EGL_CONFIG_ID => self.id,
            EGL_BUFFER_SIZE => 24 + i32::from(format.alpha_bits),
            EGL_RED_SIZE | EGL_GREEN_SIZE | EGL_BLUE_SIZE => 8,
            EGL_ALPHA_SIZE => format.alpha_bits.into(),
            EGL_DEPTH_SIZE => format.depth_bits.into(),
            EGL_STENCIL_SIZE => format.stencil_bits.into(),
            EGL_SAMPLE_BUFFERS => (format.samples > 0).into(),
            EGL_SAMPLES => format.samples.into(),
            EGL_SURFACE_TYPE => self.surface_types,
            // EGL looks for OpenGL ES unless told otherwise, and programs then make desktop contexts on what it finds.
            EGL_RENDERABLE_TYPE => client_apis() | EGL_OPENGL_ES_BIT,
            EGL_CONFORMANT => client_apis(),
            EGL_NATIVE_RENDERABLE => self.visual.is_some().into(),
            EGL_NATIVE_VISUAL_ID => self.visual.map_or(0, |visual| visual.id as i32),
            EGL_NATIVE_VISUAL_TYPE => self.visual.map_or(EGL_NONE, |visual| u8::from(visual.class).into()),
            EGL_MAX_PBUFFER_WIDTH | EGL_MAX_PBUFFER_HEIGHT => device::largest_side(),
            EGL_MAX_PBUFFER_PIXELS => device::largest_side().saturating_pow(2),
            EGL_MAX_SWAP_INTERVAL => Drawable::MAX_SWAP_INTERVAL,
            EGL_COLOR_BUFFER_TYPE => EGL_RGB_BUFFER,
            EGL_CONFIG_CAVEAT | EGL_TRANSPARENT_TYPE => EGL_NONE,
            EGL_LEVEL | EGL_LUMINANCE_SIZE | EGL_ALPHA_MASK_SIZE | EGL_MIN_SWAP_INTERVAL => 0,
            EGL_BIND_TO_TEXTURE_RGB | EGL_BIND_TO_TEXTURE_RGBA => 1,
            EGL_TRANSPARENT_RED_VALUE | EGL_TRANSPARENT_GREEN_VALUE | EGL_TRANSPARENT_BLUE_VALUE => 0,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SurfaceKind {
    /// With its native handle.
    Window(usize),
    Pixmap(usize),
    Pbuffer {
        largest: bool,
    },
}

pub struct Surface {
    pub drawable: Arc<Drawable>,
    pub kind: SurfaceKind,
    pub config_id: i32,
    pub swap_behavior: AtomicI32,
    /// `EGL_PRESENT_OPAQUE_EXT`.
    pub is_opaque: bool,
    pub texture: PbufferTexture,
}

impl Surface {
    pub fn new(drawable: Arc<Drawable>, kind: SurfaceKind, config: &Config) -> Self {
        // EGL never preserves depth and stencil across a swap.
        drawable.preserve(Preserved::Color);
        Self {
            drawable,
            kind,
            config_id: config.id,
            swap_behavior: AtomicI32::new(EGL_BUFFER_PRESERVED),
            is_opaque: false,
            texture: PbufferTexture::default(),
        }
    }

    pub fn attribute(&self, name: i32) -> Option<i32> {
        Some(match name {
            EGL_CONFIG_ID => self.config_id,
            EGL_WIDTH => self.drawable.size()[0] as i32,
            EGL_HEIGHT => self.drawable.size()[1] as i32,
            EGL_LARGEST_PBUFFER => (self.kind == SurfaceKind::Pbuffer { largest: true }).into(),
            EGL_RENDER_BUFFER => render_buffer(&self.drawable),
            EGL_SWAP_BEHAVIOR => self.swap_behavior.load(Ordering::Relaxed),
            EGL_HORIZONTAL_RESOLUTION | EGL_VERTICAL_RESOLUTION | EGL_PIXEL_ASPECT_RATIO => EGL_UNKNOWN,
            EGL_MULTISAMPLE_RESOLVE => EGL_MULTISAMPLE_RESOLVE_DEFAULT,
            EGL_GL_COLORSPACE if self.drawable.format.is_srgb_capable => EGL_GL_COLORSPACE_SRGB,
            EGL_GL_COLORSPACE => EGL_GL_COLORSPACE_LINEAR,
            EGL_VG_ALPHA_FORMAT => EGL_VG_ALPHA_FORMAT_NONPRE,
            EGL_VG_COLORSPACE => EGL_VG_COLORSPACE_sRGB,
            EGL_PRESENT_OPAQUE_EXT => self.is_opaque.into(),
            _ => return self.texture.attribute(name),
        })
    }
}

pub fn render_buffer(drawable: &Drawable) -> i32 {
    if drawable.format.double_buffered { EGL_BACK_BUFFER } else { EGL_SINGLE_BUFFER }
}

/// The kinds of context that every config can have.
fn client_apis() -> i32 {
    let has_es3 = device::capabilities().and_then(|it| Profile::Es.newest(it)).is_some_and(|row| row.version >= [3, 0]);
    EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT | if has_es3 { EGL_OPENGL_ES3_BIT } else { 0 }
}
