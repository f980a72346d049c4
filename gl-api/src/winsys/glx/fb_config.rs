//! GLX's configs: each pixel format on each kind of visual.

use std::ptr;

use parking_lot::Mutex;
use x11rb::protocol::xproto::VisualClass;

use crate::objects::PixelFormat;
use crate::winsys::enums::*;
use crate::winsys::x11::{Connection, Visual};
use crate::winsys::{configs, device};

/// A `GLXFBConfig` is the address of one of these.
#[derive(PartialEq)]
pub struct Config {
    pub id: i32,
    pub screen: usize,
    pub format: PixelFormat,
    pub visual: Visual,
}

pub type Handle = usize;

/// Programs take a config from one connection and use it on another, so no list is ever freed. Equal ones are shared.
static LISTS: Mutex<Vec<&'static [Config]>> = Mutex::new(Vec::new());

pub fn of_screen(connection: &Connection, screen: usize) -> &'static [Config] {
    let [usual, rare, indexed] = [configs::pixel_formats, configs::rare_formats, configs::indexed_formats]
        .map(|formats| device::capabilities().map(formats).unwrap_or_default());
    let (groups, mut list) = (connection.visuals(screen), Vec::new());
    // A visual of its own for each format, as far as they go, lets GLX 1.2 tell the formats apart.
    let mut add = |formats: &[PixelFormat], visuals: &[Visual], taken: usize| {
        let suitable = formats.iter().filter(|format| format.alpha_bits > 0 || !visuals[0].is_translucent());
        for (&format, &visual) in suitable.zip(visuals.iter().cycle().skip(taken)) {
            list.push(Config { id: list.len() as i32 + 1, screen, format, visual });
        }
    };
    groups.iter().for_each(|visuals| add(&usual, visuals, 0));
    groups.iter().take(1).for_each(|visuals| add(&rare, visuals, usual.len()));
    // A server of 24 bits has no PseudoColor. DirectColor has a colormap too, with a table for each byte of a pixel.
    let (pseudo, is_direct) = (connection.pseudo_color_visuals(screen), |it: &&Vec<Visual>| {
        (it[0].depth, it[0].class) == (24, VisualClass::DIRECT_COLOR)
    });
    match groups.iter().find(is_direct) {
        _ if !pseudo.is_empty() => add(&indexed, &pseudo, 0),
        Some(visuals) => add(&indexed, visuals, usual.len()),
        None => {}
    }
    let mut lists = LISTS.lock();
    lists.iter().copied().find(|known| **known == list).unwrap_or_else(|| {
        lists.push(list.leak());
        lists[lists.len() - 1]
    })
}

impl Config {
    pub fn find(handle: Handle) -> Option<&'static Self> {
        let within = |list: &'static [Self]| list.get(handle.checked_sub(list.as_ptr().addr())? / size_of::<Self>());
        LISTS.lock().iter().copied().find_map(within).filter(|config| config.handle() == handle)
    }

    pub fn handle(&self) -> Handle {
        ptr::from_ref(self).addr()
    }

    pub fn attribute(&self, name: i32) -> Option<i32> {
        let format = self.format;
        Some(match name {
            GLX_BUFFER_SIZE if format.is_indexed => 8,
            GLX_RENDER_TYPE if format.is_indexed => GLX_COLOR_INDEX_BIT,
            GLX_RGBA | GLX_RED_SIZE | GLX_GREEN_SIZE | GLX_BLUE_SIZE | GLX_BIND_TO_TEXTURE_RGB_EXT
                if format.is_indexed =>
            {
                0
            }
            GLX_X_VISUAL_TYPE if self.visual.class == VisualClass::PSEUDO_COLOR => GLX_PSEUDO_COLOR,
            GLX_FBCONFIG_ID => self.id,
            GLX_SCREEN => self.screen as i32,
            GLX_VISUAL_ID => self.visual.id as i32,
            GLX_X_VISUAL_TYPE if self.visual.class == VisualClass::TRUE_COLOR => GLX_TRUE_COLOR,
            GLX_X_VISUAL_TYPE => GLX_DIRECT_COLOR,
            GLX_BUFFER_SIZE => 24 + i32::from(format.alpha_bits),
            GLX_RED_SIZE | GLX_GREEN_SIZE | GLX_BLUE_SIZE => 8,
            GLX_ALPHA_SIZE => format.alpha_bits.into(),
            GLX_DEPTH_SIZE => format.depth_bits.into(),
            GLX_STENCIL_SIZE => format.stencil_bits.into(),
            GLX_ACCUM_RED_SIZE | GLX_ACCUM_GREEN_SIZE | GLX_ACCUM_BLUE_SIZE | GLX_ACCUM_ALPHA_SIZE => {
                format.accum_bits.into()
            }
            GLX_DOUBLEBUFFER => format.double_buffered.into(),
            GLX_SAMPLE_BUFFERS => (format.samples > 0).into(),
            GLX_SAMPLES => format.samples.into(),
            GLX_RENDER_TYPE => GLX_RGBA_BIT,
            GLX_DRAWABLE_TYPE => GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT,
            GLX_MAX_PBUFFER_WIDTH | GLX_MAX_PBUFFER_HEIGHT => device::largest_side(),
            GLX_MAX_PBUFFER_PIXELS => device::largest_side().saturating_pow(2),
            GLX_CONFIG_CAVEAT | GLX_TRANSPARENT_TYPE => GLX_NONE,
            GLX_USE_GL | GLX_RGBA | GLX_X_RENDERABLE => 1,
            GLX_STEREO => format.is_stereo.into(),
            GLX_AUX_BUFFERS => format.aux_buffers.into(),
            GLX_BIND_TO_TEXTURE_RGB_EXT | GLX_BIND_TO_MIPMAP_TEXTURE_EXT | GLX_Y_INVERTED_EXT => 1,
            GLX_BIND_TO_TEXTURE_RGBA_EXT => (format.alpha_bits > 0).into(),
            GLX_BIND_TO_TEXTURE_TARGETS_EXT => GLX_TEXTURE_2D_BIT_EXT | GLX_TEXTURE_RECTANGLE_BIT_EXT,
            GLX_LEVEL | GLX_OPTIMAL_PBUFFER_WIDTH_SGIX | GLX_OPTIMAL_PBUFFER_HEIGHT_SGIX => 0,
            GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB => format.is_srgb_capable.into(),
            GLX_TRANSPARENT_INDEX_VALUE..=GLX_TRANSPARENT_ALPHA_VALUE => 0,
            _ => return None,
        })
    }
}
