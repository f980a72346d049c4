//! Listing, choosing and querying configs and visuals.

use std::ptr;

use super::Attributes;
use super::display::GlxDisplay;
use super::fb_config::{Config, Handle};
use crate::boundary::Out;
use crate::winsys::configs::Rule::{AtLeast, Exact, Ignored, Mask};
use crate::winsys::configs::{Criterion, DONT_CARE, Wish};
use crate::winsys::enums::*;
use crate::winsys::x11::xlib::{Display, VisualInfo};

/// Table 3.4 of GLX 1.4, and what extensions add to it.
const CRITERIA: &[Criterion] = &[
    (GLX_FBCONFIG_ID, DONT_CARE, Exact),
    (GLX_BUFFER_SIZE, 0, AtLeast),
    (GLX_LEVEL, 0, Exact),
    (GLX_DOUBLEBUFFER, DONT_CARE, Exact),
    (GLX_STEREO, 0, Exact),
    (GLX_AUX_BUFFERS, 0, AtLeast),
    (GLX_RED_SIZE, 0, AtLeast),
    (GLX_GREEN_SIZE, 0, AtLeast),
    (GLX_BLUE_SIZE, 0, AtLeast),
    (GLX_ALPHA_SIZE, 0, AtLeast),
    (GLX_DEPTH_SIZE, 0, AtLeast),
    (GLX_STENCIL_SIZE, 0, AtLeast),
    (GLX_ACCUM_RED_SIZE, 0, AtLeast),
    (GLX_ACCUM_GREEN_SIZE, 0, AtLeast),
    (GLX_ACCUM_BLUE_SIZE, 0, AtLeast),
    (GLX_ACCUM_ALPHA_SIZE, 0, AtLeast),
    (GLX_SAMPLE_BUFFERS, 0, AtLeast),
    (GLX_SAMPLES, 0, AtLeast),
    (GLX_RENDER_TYPE, GLX_RGBA_BIT, Mask),
    (GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT, Mask),
    (GLX_X_RENDERABLE, DONT_CARE, Exact),
    (GLX_X_VISUAL_TYPE, DONT_CARE, Exact),
    (GLX_CONFIG_CAVEAT, DONT_CARE, Exact),
    (GLX_TRANSPARENT_TYPE, GLX_NONE, Exact),
    (GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, 0, AtLeast),
    (GLX_BIND_TO_TEXTURE_RGB_EXT, DONT_CARE, AtLeast),
    (GLX_BIND_TO_TEXTURE_RGBA_EXT, DONT_CARE, AtLeast),
    (GLX_BIND_TO_MIPMAP_TEXTURE_EXT, DONT_CARE, AtLeast),
    (GLX_BIND_TO_TEXTURE_TARGETS_EXT, DONT_CARE, Mask),
    (GLX_Y_INVERTED_EXT, DONT_CARE, Exact),
    (GLX_VISUAL_ID, DONT_CARE, Ignored),
];

/// The configs that suit `attributes`, best first. `what` is the program's word for one.
fn choose(
    what: &str,
    display: &GlxDisplay,
    screen: i32,
    attributes: impl Iterator<Item = (i32, i32)>,
) -> Vec<&'static Config> {
    let mut wish = Wish::new(CRITERIA);
    for (name, value) in attributes {
        // Programs pass attributes of extensions that they have not checked for, and other drivers let them.
        if !wish.set(name, value) {
            log::debug!("{} plays no part in choosing {what}", name_of(name));
        }
    }
    let is_meant = wish.get(GLX_RENDER_TYPE) == GLX_COLOR_INDEX_BIT || wish.get(GLX_FBCONFIG_ID) != DONT_CARE;
    let configs = if is_meant { display.all_configs(screen) } else { display.configs(screen) };
    let mut chosen = wish.select(what, configs, GLX_FBCONFIG_ID, Config::attribute);
    let wants_depth = wish.get(GLX_DEPTH_SIZE) > 0;
    // Section 3.3.3's order, less what never differs between our configs. The list already has TrueColor first.
    // That order prefers the deepest depth buffer, but 32 bits are slower and no program that asks for less expects them.
    chosen.sort_by_key(|Config { format, visual, .. }| {
        let depth = (format.depth_bits > 0 && !wants_depth, u8::MAX - format.depth_bits);
        let buffers = (format.alpha_bits, format.double_buffered, format.samples, depth, format.stencil_bits);
        let rarity = (format.is_indexed, format.is_stereo, format.depth_bits == 32, format.aux_buffers);
        (rarity, visual.is_translucent(), buffers, format.accum_bits)
    });
    chosen
}

/// An array for the program to free with `XFree`, or null if it would be empty.
fn handles<'a>(configs: impl ExactSizeIterator<Item = &'a Config>, count: Out<i32>) -> *mut Handle {
    let length = configs.len();
    let mut array: *mut Handle = ptr::null_mut();
    if length > 0 {
        // SAFETY: `calloc` has no preconditions, and `XFree` is `free`.
        array = unsafe { libc::calloc(length, size_of::<Handle>()) }.cast();
    }
    let length = if array.is_null() { 0 } else { length };
    for (index, config) in configs.take(length).enumerate() {
        // SAFETY: the array has room for `length` configs.
        unsafe { array.add(index).write(config.handle()) };
    }
    count.set(length as i32);
    array
}

pub fn get_fb_configs(xlib: Display, screen: i32, count: Out<i32>) -> *mut Handle {
    handles(GlxDisplay::of(xlib).map_or(&[][..], |display| display.configs(screen)).iter(), count)
}

pub fn choose_fb_config(xlib: Display, screen: i32, attributes: Attributes, count: Out<i32>) -> *mut Handle {
    let chosen = GlxDisplay::of(xlib).map(|display| choose("a config", &display, screen, attributes.pairs()));
    handles(chosen.unwrap_or_default().into_iter(), count)
}

pub fn choose_visual(xlib: Display, screen: i32, attributes: Attributes) -> *mut VisualInfo {
    let given = attributes.pairs_with_flags(&[GLX_USE_GL, GLX_RGBA, GLX_DOUBLEBUFFER, GLX_STEREO]);
    let given =
        given.map(|(name, value)| if name == GLX_RGBA { (GLX_RENDER_TYPE, GLX_RGBA_BIT) } else { (name, value) });
    let attributes = [(GLX_RENDER_TYPE, GLX_COLOR_INDEX_BIT), (GLX_DOUBLEBUFFER, 0)].into_iter().chain(given);
    let best =
        GlxDisplay::of(xlib).and_then(|display| choose("a visual", &display, screen, attributes).first().copied());
    best.map_or(ptr::null_mut(), |config| get_visual_from_fb_config(xlib, config.handle()))
}

pub fn get_visual_from_fb_config(xlib: Display, config: Handle) -> *mut VisualInfo {
    let Some((display, config)) = GlxDisplay::of(xlib).zip(Config::find(config)) else { return ptr::null_mut() };
    display.pick(config);
    xlib.visual_info(config.screen, config.visual.id)
}

pub fn get_config(xlib: Display, visual: &VisualInfo, name: i32, value: Out<i32>) -> i32 {
    let Some(display) = GlxDisplay::of(xlib) else { return GLX_NO_EXTENSION };
    match display.config_of_visual(visual.screen, visual.id) {
        Some(config) => answer(config.attribute(name), value),
        None if name == GLX_USE_GL => answer(Some(0), value),
        None => GLX_BAD_VISUAL,
    }
}

pub fn get_fb_config_attrib(_: Display, config: Handle, name: i32, value: Out<i32>) -> i32 {
    answer(Config::find(config).and_then(|config| config.attribute(name)), value)
}

/// Stores an attribute's value if it has one, and returns GLX's status.
pub fn answer(found: Option<i32>, value: Out<i32>) -> i32 {
    found.map(|found| value.set(found)).map_or(GLX_BAD_ATTRIBUTE, |()| 0)
}
