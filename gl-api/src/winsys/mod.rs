//! GLX and EGL, as libglvnd's vendor: the library's only exports.
//!
//! `glx` and `egl` turn handles, attribute lists and errors into calls on what they share:
//!
//! | Module | Owns |
//! |---|---|
//! | `contexts` | Live contexts, and which one each thread has current |
//! | `configs`, `request` | The pixel formats and GL versions on offer, and matching them to what is asked |
//! | `refusals` | Telling the user why a program got none |
//! | `x11`, `wayland`, `present` | Showing a drawable, and following its size |
//! | `device` | The process's Vulkan device |
//! | `abi`, `calls` | C functions, their pointer arguments, and what happens around each |
//!
//! It calls `context` and `objects::drawable`, and the leaves such as `settings` and `logging`. Nothing calls it but libglvnd.

mod abi;
mod calls;
mod configs;
mod contexts;
mod device;
mod egl;
mod glx;
mod present;
mod refusals;
mod request;
mod wayland;
mod x11;

/// The constants of GLX and EGL, from Khronos's registries.
#[allow(dead_code, non_upper_case_globals, reason = "generated")]
mod enums {
    include!(concat!(env!("OUT_DIR"), "/winsys_enums.rs"));

    // EGL_EXT_platform_xcb and EGL_EXT_present_opaque are newer than our copy of the registry.
    pub const EGL_PLATFORM_XCB_EXT: i32 = 0x31dc;
    pub const EGL_PLATFORM_XCB_SCREEN_EXT: i32 = 0x31de;
    pub const EGL_PRESENT_OPAQUE_EXT: i32 = 0x31df;

    /// An attribute's name, or else its number.
    pub fn name_of(attribute: i32) -> String {
        let found = NAMES.binary_search_by_key(&attribute, |&(value, _)| value);
        found.map_or_else(|_| format!("{attribute:#x}"), |index| NAMES[index].1.to_owned())
    }
}
