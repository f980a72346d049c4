//! The harness for tests that use the built library as an application does.
//!
//! Each test body runs in a process of its own under `arbvk run`, with the Khronos validation layer on. It fails if it
//! panics, crashes or hangs, if the renderer is not arbvk, if it leaves a GL error unread, or on any validation message.
//!
//! ```no_run
//! use arbvk_tests::*;
//!
//! run(|| {
//!     glClearColor(0.0, 1.0, 0.0, 1.0);
//!     glClear(GL_COLOR_BUFFER_BIT);
//!     assert_all(GREEN);
//! });
//! ```
//!
//! The tests use the library as last built, so run them with `cargo xtask test`. To check a test itself,
//! `cargo xtask test --llvmpipe` runs its body on Mesa instead.

mod blind;
mod checks;
mod process;
mod scratch;

pub use blind::{Xvfb, is_blind, need_display};
pub use checks::*;
pub use client::api::*;
pub use client::objects::*;
pub use client::{Format, Pbuffer, Picture, Window, x11, xlib};
pub use process::{Test, assert_renderer, endurance, is_body_process, isolated, launcher, run, run_es, run_from};
pub use scratch::Scratch;

/// The width and height of the framebuffer, unless a test asks for another.
pub const SIZE: i32 = 64;
