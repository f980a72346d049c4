//! Shaders that failed, for `fail_on_error`. That is no GL error, and is a fault only if the program never asks.

use std::hash::{BuildHasher, RandomState};

use profiles::outcome::Event;

use crate::report::Topic;
use crate::{exit, logging, settings};

/// The failures that the status of a shader or program object would tell of, and has not yet.
#[derive(Clone, Default)]
pub struct Refusals(Vec<u64>);

impl Refusals {
    /// Logs a failure to compile or link.
    pub fn of(message: &str) -> Self {
        logging::tell(Topic::Shader, message);
        if !settings::get().fail_on_error {
            return Self::default();
        }
        // Every process under the launcher draws from the same numbers, and a forked one has its parent's seed.
        let number = RandomState::new().hash_one(std::process::id());
        if let Err(error) = Event::Refused(number, message).record() {
            log::error!("cannot report to `arbvk run` ({error}) that {message}");
            exit::with_status(Event::GlError.status());
        }
        Self(vec![number])
    }

    /// Adds the failures that led to this one.
    pub fn add(&mut self, causes: &Self) {
        self.0.extend(&causes.0);
    }

    /// Notes that the program has asked for the status.
    pub fn check(&mut self) {
        self.0.drain(..).for_each(|number| exit::report(Event::Checked(number)));
    }
}
