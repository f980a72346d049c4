//! Tests of what no program can see, such as rows that it cannot ask for yet. They call the entry points, as a program would.

mod callbacks;
mod integers;
mod rows;

use std::ffi::{CStr, c_char};

use crate::api::{Profile, Row, Version};
use crate::context::{Context, current, registry};
use crate::gl;

/// Calls an entry point: `call!(glEnable(gl::BLEND))`. The caller chooses arguments of the prototype's types.
macro_rules! call {
    ($name:ident($($argument:expr),*)) => { call!($name($($argument),*) -> ()) };
    ($name:ident($($argument:expr),*) -> $result:ty) => {{
        let entry = registry::implementation(stringify!($name)).unwrap().entry;
        // SAFETY: each test passes what the specification requires.
        let entry = unsafe { std::mem::transmute::<*const (), extern "C" fn($(call!(@any $argument)),*) -> $result>(entry) };
        entry($($argument),*)
    }};
    (@any $argument:expr) => { _ };
}
use call;

fn with_context(profile: Profile, version: Version, test: impl FnOnce()) {
    let context = current::Home::new(Context::for_test(Row { profile, version }));
    // SAFETY: the context outlives its time as the current one, and only commands use it.
    unsafe { current::set(Some(&context)) };
    assert!(string(gl::RENDERER).starts_with("arbvk"));
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        test();
        assert_error(gl::NO_ERROR);
    }));
    // SAFETY: there is no context to vouch for.
    unsafe { current::set(None) };
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
}

fn string(name: u32) -> &'static str {
    let pointer = call!(glGetString(name) -> *const c_char);
    // SAFETY: the string is terminated, and never freed.
    unsafe { CStr::from_ptr(pointer) }.to_str().unwrap()
}

#[track_caller]
fn assert_error(expected: u32) {
    assert_eq!(call!(glGetError() -> u32), expected);
}
