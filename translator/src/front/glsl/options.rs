//! What the caller of a compile chooses.

use crate::interface::limits::DeviceLimits;
use crate::ir::{Extensions, Version};

/// How to compile and link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// Accept exactly the specified language, rather than what the drivers of the day accepted.
    pub strict: bool,
    /// The extensions that a shader may ask for.
    pub extensions: Extensions,
    /// Extensions that add nothing to the language. A lenient compile lets a shader ask for them.
    pub api_extensions: Vec<&'static str>,
    /// The version of source that has no `#version`, unless the newest is of ES.
    pub default_version: Version,
    /// The newest version that a shader may ask for. GLSL ES 1.00 comes with every other, and 3.00 with 1.30.
    pub newest_version: Version,
    /// Whether a shader may ask for the compatibility profile.
    pub compatibility: bool,
    /// Link generic attributes to the conventional ones that they overlap: see [`Slot::aliased`](crate::Slot::aliased).
    pub aliased_attributes: bool,
    /// What the device leaves of the limits.
    pub limits: DeviceLimits,
    /// Any number for the shader being compiled, by which a link's diagnostics tell it from the others.
    pub unit: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            strict: false,
            extensions: Extensions::all(),
            api_extensions: Vec::new(),
            default_version: Version::V110,
            newest_version: Version::V330,
            compatibility: true,
            aliased_attributes: false,
            limits: DeviceLimits::default(),
            unit: 0,
        }
    }
}
