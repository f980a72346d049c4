//! The newest OpenGL that a device can be given whole.

use std::ffi::CStr;

use vk_backend::{Capabilities, Features, Format, FormatUses, MAX_COLOR_ATTACHMENTS};

use super::Version;

type Need = (fn(&Capabilities) -> bool, &'static CStr);

/// Each version at which a device may stop, and what it needs to go further.
const STEPS: [(Version, &[Need]); 3] = [
    (
        [2, 1],
        &[
            (|device| device.has(Features::INDEPENDENT_BLEND), c"OpenGL 3.0 needs independent_blend"),
            (
                |device| device.limits.color_attachments as usize == MAX_COLOR_ATTACHMENTS,
                c"OpenGL 3.0 needs eight colour attachments",
            ),
            (
                |device| device.format(Format::D32FS8).uses.contains(FormatUses::ATTACH),
                c"OpenGL 3.0 needs a float depth buffer with stencil",
            ),
            (|device| device.limits.samplers >= 32, c"OpenGL 3.0 needs 16 samplers in each stage"),
        ],
    ),
    (
        [3, 1],
        &[
            (|device| device.has(Features::GEOMETRY_SHADERS), c"OpenGL 3.2 needs geometry_shaders"),
            (|device| device.has(Features::TRANSFORM_FEEDBACK), c"OpenGL 3.2 needs transform_feedback"),
        ],
    ),
    (
        [3, 2],
        &[
            (|device| device.has(Features::DUAL_SOURCE_BLEND), c"OpenGL 3.3 needs dual_source_blend"),
            (|device| device.has(Features::TIMESTAMPS), c"OpenGL 3.3 needs timestamps"),
        ],
    ),
];

/// The version at which `device` stops, and why, unless it can have the newest.
pub fn of(device: &Capabilities) -> Option<(Version, &'static CStr)> {
    STEPS.into_iter().find_map(|(version, needs)| Some((version, needs.iter().find(|(is_met, _)| !is_met(device))?.1)))
}
