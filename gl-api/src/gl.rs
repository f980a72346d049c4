//! OpenGL's enum values, generated from `gl.xml` and named without the `GL_` prefix.

#![allow(dead_code, non_upper_case_globals)]

include!(concat!(env!("OUT_DIR"), "/enums.rs"));
