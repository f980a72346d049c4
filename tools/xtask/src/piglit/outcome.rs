//! Reads a test's result from how its process ended, and from what it printed.

use crate::jobs::Finished;

const VALIDATION_MESSAGES: [&str; 3] = ["Validation Error", "Validation Warning", "SYNC-HAZARD"];
/// What arbvk prints when it carries on after a fault of its own.
const BREAKDOWNS: [&str; 2] = [" panicked at ", " can no longer draw: "];
/// What piglit prints for a GL error that it did not want.
pub const GL_ERROR: &str = "Unexpected GL error";
/// How the validation layer marks what is only advice.
pub const ADVICE: &str = "BestPractices-";

/// A test that draws has ended in good order, on a driver that draws nothing.
pub const RAN: &str = "ran";

pub struct Outcome {
    /// Piglit's own word, [`RAN`], or a fault: "crash", "timeout" or "invalid-vulkan".
    pub result: String,
    pub output: String,
}

impl Outcome {
    /// `is_blind` says that the test's checks on pixels mean nothing.
    pub fn of(finished: Finished, is_blind: bool) -> Self {
        let Finished { status, output } = &finished;
        let reported =
            output.lines().rev().find_map(|line| line.split_once(r#"PIGLIT: {"result": ""#)?.1.split('"').next());
        let result = match (fault(&finished), reported) {
            (Some(fault), _) => fault,
            (_, Some("pass" | "fail" | "warn")) if is_blind && !output.contains(GL_ERROR) => RAN,
            (_, None) => "fail",
            (_, Some("pass")) if !status.success() => "fail",
            (_, Some(result)) => result,
        };
        Self { result: result.into(), output: finished.output }
    }

    /// Whether this is how a race shows, so that no second try may excuse it.
    pub fn is_fault(&self) -> bool {
        ["crash", "timeout", "invalid-vulkan"].contains(&&*self.result)
    }
}

pub fn fault(finished: &Finished) -> Option<&'static str> {
    let Finished { status, output } = finished;
    let mut complaints = output.lines().filter(|line| !line.contains(ADVICE));
    if finished.timed_out() {
        Some("timeout")
    } else if status.code().is_none() || BREAKDOWNS.iter().any(|message| output.contains(message)) {
        Some("crash")
    } else {
        complaints.any(|line| VALIDATION_MESSAGES.iter().any(|it| line.contains(it))).then_some("invalid-vulkan")
    }
}

#[test]
fn a_fault_counts_whatever_the_test_reports() {
    use std::os::unix::process::ExitStatusExt;
    let result = |status, printed: &str, reported, is_blind| {
        let output = format!("{printed}\nPIGLIT: {{\"result\": \"{reported}\" }}\n");
        Outcome::of(Finished { status: ExitStatusExt::from_raw(status), output }, is_blind).result
    };
    for is_blind in [false, true] {
        assert_eq!(result(libc::SIGSEGV, "", "pass", is_blind), "crash");
        assert_eq!(result(libc::SIGALRM, "", "pass", is_blind), "timeout");
        assert_eq!(result(0, "thread 'main' panicked at a.rs:1:1:", "pass", is_blind), "crash");
        assert_eq!(result(0, "Validation Error: [ VUID-1 ]", "pass", is_blind), "invalid-vulkan");
        assert_eq!(result(1 << 8, "Unexpected GL error: GL_OUT_OF_MEMORY", "fail", is_blind), "fail");
    }
    assert_eq!(result(0, "Validation Warning: [ BestPractices-Arm ]", "pass", false), "pass");
    assert_eq!(result(1 << 8, "Probe color at (0,0)", "fail", true), RAN);
}
