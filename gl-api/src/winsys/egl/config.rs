//! Listing, choosing and querying EGL configs.

use super::Attributes;
use super::display::{Handle, Session, answer, list};
use super::error::{Error, Result};
use super::objects::Config;
use crate::boundary::Out;
use crate::winsys::configs::Rule::{AtLeast, Exact, Ignored, Mask};
use crate::winsys::configs::{Criterion, DONT_CARE, Wish};
use crate::winsys::enums::*;
use crate::winsys::refusals;
use crate::winsys::x11::Visual;

/// Table 3.4 of EGL 1.5.
const CRITERIA: &[Criterion] = &[
    (EGL_CONFIG_ID, DONT_CARE, Exact),
    (EGL_BUFFER_SIZE, 0, AtLeast),
    (EGL_RED_SIZE, 0, AtLeast),
    (EGL_GREEN_SIZE, 0, AtLeast),
    (EGL_BLUE_SIZE, 0, AtLeast),
    (EGL_LUMINANCE_SIZE, 0, AtLeast),
    (EGL_ALPHA_SIZE, 0, AtLeast),
    (EGL_ALPHA_MASK_SIZE, 0, AtLeast),
    (EGL_BIND_TO_TEXTURE_RGB, DONT_CARE, Exact),
    (EGL_BIND_TO_TEXTURE_RGBA, DONT_CARE, Exact),
    (EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER, Exact),
    (EGL_CONFIG_CAVEAT, DONT_CARE, Exact),
    (EGL_CONFORMANT, 0, Mask),
    (EGL_DEPTH_SIZE, 0, AtLeast),
    (EGL_LEVEL, 0, Exact),
    (EGL_MAX_SWAP_INTERVAL, DONT_CARE, Exact),
    (EGL_MIN_SWAP_INTERVAL, DONT_CARE, Exact),
    (EGL_NATIVE_RENDERABLE, DONT_CARE, Exact),
    (EGL_NATIVE_VISUAL_TYPE, DONT_CARE, Exact),
    (EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT, Mask),
    (EGL_SAMPLE_BUFFERS, 0, AtLeast),
    (EGL_SAMPLES, 0, AtLeast),
    (EGL_STENCIL_SIZE, 0, AtLeast),
    (EGL_SURFACE_TYPE, EGL_WINDOW_BIT, Mask),
    (EGL_TRANSPARENT_TYPE, EGL_NONE, Exact),
    (EGL_TRANSPARENT_RED_VALUE, DONT_CARE, Ignored),
    (EGL_TRANSPARENT_GREEN_VALUE, DONT_CARE, Ignored),
    (EGL_TRANSPARENT_BLUE_VALUE, DONT_CARE, Ignored),
    // Every config can draw to a pixmap of any depth.
    (EGL_MATCH_NATIVE_PIXMAP, EGL_NONE, Ignored),
    (EGL_MAX_PBUFFER_WIDTH, DONT_CARE, Ignored),
    (EGL_MAX_PBUFFER_HEIGHT, DONT_CARE, Ignored),
    (EGL_MAX_PBUFFER_PIXELS, DONT_CARE, Ignored),
    (EGL_NATIVE_VISUAL_ID, DONT_CARE, Ignored),
];

pub fn get_configs(display: Handle, array: Out<Handle>, room: i32, count: Out<i32>) -> Result {
    list(&Vec::from_iter(Session::of(display)?.configs.iter().map(Config::handle)), array, room, count)
}

pub fn choose_config(
    display: Handle,
    attributes: Attributes,
    array: Out<Handle>,
    room: i32,
    count: Out<i32>,
) -> Result {
    let session = Session::of(display)?;
    let mut wish = Wish::new(CRITERIA);
    for (name, value) in attributes.pairs() {
        if !wish.set(name, value) {
            refusals::report("a config", format_args!("{} is not an attribute to choose by", name_of(name)));
            return Err(Error(EGL_BAD_ATTRIBUTE));
        }
    }
    let mut chosen = wish.select("a config", &session.configs, EGL_CONFIG_ID, Config::attribute);
    // Section 3.4.1.2's order, less what never differs between our configs.
    chosen.sort_by_key(|Config { format, visual, .. }| {
        let buffers = (format.alpha_bits, format.samples, format.depth_bits, format.stencil_bits);
        (buffers, visual.is_some_and(Visual::is_translucent))
    });
    list(&Vec::from_iter(chosen.into_iter().map(Config::handle)), array, room, count)
}

pub fn get_config_attrib(display: Handle, config: Handle, name: i32, value: Out<i32>) -> Result {
    answer(Session::of(display)?.config(config)?.attribute(name), value)
}
