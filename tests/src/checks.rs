//! Assertions on pixels, errors, state and counters.

use std::ffi::{CString, c_char};

use client::Picture;
use client::api::*;

use crate::blind;

pub type Rgba = [u8; 4];

pub const CLEAR: Rgba = [0, 0, 0, 0];
pub const BLACK: Rgba = [0, 0, 0, 255];
pub const WHITE: Rgba = [255, 255, 255, 255];
pub const RED: Rgba = [255, 0, 0, 255];
pub const GREEN: Rgba = [0, 255, 0, 255];
pub const BLUE: Rgba = [0, 0, 255, 255];
pub const YELLOW: Rgba = [255, 255, 0, 255];

/// How far a channel may be from its expected value: implementations round differently.
const TOLERANCE: u8 = 2;

/// Clears the colour buffer, and leaves `colour` as the clear colour.
pub fn clear_to(colour: Rgba) {
    let [red, green, blue, alpha] = colour.map(|channel| f32::from(channel) / 255.0);
    glClearColor(red, green, blue, alpha);
    glClear(GL_COLOR_BUFFER_BIT);
}

/// Draws a quad over the whole viewport, given identity matrices, with texture coordinates from 0 to 1.
pub fn draw_quad() {
    glBegin(GL_QUADS);
    for (s, t) in [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)] {
        glTexCoord2f(s, t);
        glVertex2f(2.0 * s - 1.0, 2.0 * t - 1.0);
    }
    glEnd();
}

pub fn read_pixel(x: i32, y: i32) -> Rgba {
    Picture::read(x, y, 1, 1).at(0, 0)
}

#[track_caller]
pub fn assert_pixel(x: i32, y: i32, expected: Rgba) {
    assert_rect(x, y, 1, 1, expected);
}

#[track_caller]
pub fn assert_rect(x: i32, y: i32, width: i32, height: i32, expected: Rgba) {
    let Picture { pixels, .. } = Picture::read(x, y, width, height);
    if blind::is_blind() {
        return blind::note_sound_answer();
    }
    for (index, found) in (0..).zip(pixels) {
        let close = found.iter().zip(expected).all(|(channel, wanted)| channel.abs_diff(wanted) <= TOLERANCE);
        assert!(close, "pixel ({}, {}) is {found:?}, not {expected:?}", x + index % width, y + index / width);
    }
}

/// Asserts on every pixel of the viewport.
#[track_caller]
pub fn assert_all(expected: Rgba) {
    let [x, y, width, height] = get_integers(GL_VIEWPORT);
    assert!(width > 0 && height > 0, "the viewport is empty");
    assert_rect(x, y, width, height, expected);
}

/// Asserts on the pending GL error, and so clears it.
#[track_caller]
pub fn assert_error(expected: u32) {
    let found = glGetError();
    assert!(found == expected, "the GL error is {found:#06x}, not {expected:#06x}");
}

/// More values than any query returns.
const LONGEST_QUERY: usize = 256;

fn get<T: Copy + Default, const N: usize>(query: unsafe fn(u32, *mut T), name: u32) -> [T; N] {
    let mut values = [T::default(); LONGEST_QUERY];
    // SAFETY: there is room for the longest answer.
    unsafe { query(name, values.as_mut_ptr()) };
    std::array::from_fn(|index| values[index])
}

pub fn get_integers<const N: usize>(name: u32) -> [i32; N] {
    get(glGetIntegerv, name)
}

pub fn get_floats<const N: usize>(name: u32) -> [f32; N] {
    get(glGetFloatv, name)
}

pub fn get_integer(name: u32) -> i32 {
    get_integers::<1>(name)[0]
}

/// Whether the context has at least this OpenGL version. A device that lacks a feature has an older one.
pub fn has_version(version: [u8; 2]) -> bool {
    let own = client::objects::get_string(GL_VERSION);
    let own = own.trim_start_matches("OpenGL ES ").as_bytes();
    [own[0] - b'0', own[2] - b'0'] >= version
}

/// Whether the extension string has this name.
pub fn advertises(extension: &str) -> bool {
    client::objects::get_string(GL_EXTENSIONS).split(' ').any(|name| name == extension)
}

pub fn get_float(name: u32) -> f32 {
    get_floats::<1>(name)[0]
}

/// One of arbvk's statistics, such as "draws", "passes", "waits", "allocations" or "pipelines".
pub fn counter(name: &str) -> u64 {
    type GetCounter = unsafe extern "C" fn(*const c_char) -> u64;
    blind::note_sound_answer();
    let name = CString::new(name).expect("names hold no NUL");
    // SAFETY: this is the function's signature, libglvnd never returns null for it, and the name is a C string.
    unsafe { std::mem::transmute::<Handle, GetCounter>(proc_address("glGetCounterARBVK"))(name.as_ptr()) }
}

/// Whether the optional feature or the driver quirk of this name is in force.
pub fn device_has(name: &str) -> bool {
    counter(name) == 1
}

/// How much the statistic `name` grows through `work`, with everything before and within it flushed, and with
/// whatever was being compiled in the background finished.
pub fn count(name: &str, work: impl FnOnce()) -> u64 {
    glFlush();
    while counter("compiler_backlog") > 0 {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let before = counter(name);
    work();
    glFlush();
    counter(name) - before
}

/// As [`count`] for the second time that `work` is done, by when whatever it needs has been compiled.
pub fn count_again(name: &str, work: impl Fn()) -> u64 {
    work();
    count(name, work)
}
