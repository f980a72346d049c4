//! OpenGL's enum values, generated from `gl.xml` and named without the `GL_` prefix.

#![allow(dead_code, non_upper_case_globals)]

include!(concat!(env!("OUT_DIR"), "/enums.rs"));

/// The name of an enum value, for messages.
pub fn name_of(value: u32) -> Option<&'static str> {
    NAMES.binary_search_by_key(&value, |(value, _)| *value).ok().map(|index| NAMES[index].1)
}
