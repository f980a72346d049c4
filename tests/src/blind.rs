//! What is left out on a driver that draws nothing and has no display: `cargo xtask test --gpu`.
//!
//! Crashes, hangs, validation messages, GL errors, state and counters are checked as ever. Three things cannot be:
//!
//! - [`crate::assert_rect`] and its like read the pixels, and compare nothing.
//! - A test that judges pixels or a query's result by itself fails there. Its body is then *cut short*, which is known by
//!   what it last asked GL for.
//! - A test that starts a display server is *not run*.
//!
//! xtask names each test of the last two kinds, and counts neither as passed.

use std::cell::Cell;
use std::env;
use std::ops::Deref;
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The commands whose answers the device makes.
const DRAWN_ANSWERS: [&str; 6] = [
    "glReadPixels",
    "glReadnPixels",
    "glEndTransformFeedback",
    "glGetTexImage",
    "glGetCompressedTexImage",
    "glGetQueryObject",
];
/// These give the device's answers only from a buffer that it has packed pixels or captured vertices into.
const BUFFER_ANSWERS: [&str; 2] = ["glGetBufferSubData", "glMapBuffer"];
/// Commands whose answers hold on any driver.
const SOUND_ANSWERS: [&str; 3] = ["glGetError", "glGetIntegerv", "glGetFloatv"];

static HAS_READ: AtomicBool = AtomicBool::new(false);
static LAST_ANSWER_WAS_DRAWN: AtomicBool = AtomicBool::new(false);
/// Whether the first thread to fail did so on such an answer. Others may have had sound ones since.
static FAILED_ON_DRAWN: OnceLock<bool> = OnceLock::new();

thread_local! {
    static OWN_LAST_WAS_DRAWN: Cell<bool> = const { Cell::new(false) };
}

pub fn is_blind() -> bool {
    env::var_os("ARBVK_TEST_BLIND").is_some()
}

/// Runs a test's body. If it fails on an answer that means nothing here, says so and carries on.
pub(crate) fn run_body(body: impl FnOnce()) {
    if !is_blind() {
        return body();
    }
    client::api::observe(|command| {
        let is_among = |names: &[&str]| names.iter().any(|name| command.starts_with(name));
        if is_among(&DRAWN_ANSWERS) || (is_among(&BUFFER_ANSWERS) && HAS_READ.load(Relaxed)) {
            HAS_READ.store(true, Relaxed);
            note_answer(true);
        } else if SOUND_ANSWERS.contains(&command) {
            note_sound_answer();
        }
    });
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |failure| {
        FAILED_ON_DRAWN.get_or_init(|| OWN_LAST_WAS_DRAWN.get());
        print(failure);
    }));
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Err(_) if LAST_ANSWER_WAS_DRAWN.load(Relaxed) || FAILED_ON_DRAWN.get() == Some(&true) => {
            println!("this test was cut short")
        }
        outcome => outcome.unwrap_or_else(|failure| panic::resume_unwind(failure)),
    }
}

/// A failure from here on is a true one.
pub(crate) fn note_sound_answer() {
    note_answer(false);
}

fn note_answer(is_drawn: bool) {
    LAST_ANSWER_WAS_DRAWN.store(is_drawn, Relaxed);
    OWN_LAST_WAS_DRAWN.set(is_drawn);
}

/// Ends the test if there can be no display. Call it before starting a server.
pub fn need_display() {
    assert!(!is_blind(), "this test needs a display");
}

/// A [`client::Xvfb`], for a driver that has a display.
pub struct Xvfb(client::Xvfb);

impl Xvfb {
    pub fn start() -> anyhow::Result<Self> {
        need_display();
        client::Xvfb::start().map(Self)
    }

    pub fn with_arguments(arguments: &[&str]) -> anyhow::Result<Self> {
        need_display();
        client::Xvfb::with_arguments(arguments).map(Self)
    }
}

impl Deref for Xvfb {
    type Target = client::Xvfb;

    fn deref(&self) -> &client::Xvfb {
        &self.0
    }
}
