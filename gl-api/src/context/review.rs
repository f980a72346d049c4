//! Looks back over a context's work at each flush and swap: for slow paths, and for the HUD's figures.

use vk_backend::{Counters, PassBreak};

use super::Context;
use super::debug::{Kind, Message, Severity, Source};
use crate::error::Result;
use crate::frames::{self, Work};
use crate::slow::{self, SlowPath};

/// Frames in which building pipelines counts as start-up.
const START_UP_FRAMES: u64 = 2;

const SLOW_BREAKS: [(PassBreak, SlowPath); 4] = [
    (PassBreak::Upload, SlowPath::UploadInPass),
    (PassBreak::Copy, SlowPath::CopyInPass),
    (PassBreak::Feedback, SlowPath::Feedback),
    (PassBreak::ProvokingVertex, SlowPath::ProvokingVertex),
];

impl Context {
    /// Runs `action`, whose work is arbvk's own, after reporting on the program's since the last time.
    pub fn reviewed<R>(&mut self, action: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let counters = self.recorder()?.counters();
        review(&self.reviewed_counters, &counters, self.renderer.take_gl_draws());
        self.send_slow_paths();
        self.release_deleted();
        let result = action(self);
        self.reviewed_counters = self.recorder()?.counters();
        result
    }

    fn send_slow_paths(&mut self) {
        let debug = &mut self.errors.debug;
        for (id, text) in debug.enabled.then(slow::take_unsent).into_iter().flatten() {
            let text = text.into();
            debug.send(Message { source: Source::Api, kind: Kind::Performance, id, severity: Severity::Medium, text });
        }
    }
}

fn review(before: &Counters, now: &Counters, gl_draws: u64) {
    frames::add_work(Work {
        gl_draws,
        vulkan_draws: now.draws - before.draws,
        pipelines: now.pipelines_used - before.pipelines_used,
        compiles: now.compiles - before.compiles,
    });
    if frames::shown() >= START_UP_FRAMES {
        SlowPath::LatePipeline.charge(now.time_compiling - before.time_compiling);
    }
    SlowPath::Wait.charge(now.time_waiting - before.time_waiting);
    for (reason, path) in SLOW_BREAKS {
        path.charge(slow::PASS_BREAK * (now.pass_breaks(reason) - before.pass_breaks(reason)) as u32);
    }
    slow::review(false);
}
