//! Runs a test's body in a child process: the test binary again, told to run that one test.

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs, thread};

use client::api::*;
use client::objects::get_string;
use client::{Format, Pbuffer, Window, private_home};

use crate::{SIZE, Xvfb, assert_error, blind};

/// Set in the child, to the number of the body that it is to run: one test may have several.
const BODY: &str = "ARBVK_TEST_BODY";
/// Set by the user, to run on Mesa's llvmpipe.
const ON_LLVMPIPE: &str = "ARBVK_TEST_LLVMPIPE";
/// Set by `cargo xtask` to what runs the programs of another processor.
const EMULATOR: &str = "ARBVK_TEST_EMULATOR";
const FINISHED: &str = "the test body ran to its end";
const VALIDATION_MESSAGES: [&str; 3] = ["Validation Error", "Validation Warning", "SYNC-HAZARD"];
/// Only a hang reaches this, however busy the machine.
const TIME_LIMIT: Duration = Duration::from_mins(10);

/// Runs `body` with a context current on a pbuffer of [`SIZE`] with RGBA, depth and stencil.
pub fn run(body: impl FnOnce()) {
    Test::new().run(body);
}

/// As [`run`], for a test that needs the device's optional features, and so ignores `--baseline`. A device that has
/// too few of them for `version` must refuse the newest shaders instead.
pub fn run_from(version: [u8; 2], body: impl FnOnce()) {
    Test::new().env("ARBVK_BASELINE", "0").run(|| match crate::has_version(version) {
        true => body(),
        false => assert!(crate::compile(crate::GL_VERTEX_SHADER, "#version 330\nvoid main() {}").is_err()),
    });
}

/// As [`run`], in OpenGL ES. A test of ES 3.0 ignores `--baseline`, as with [`run_from`].
pub fn run_es(version: [u8; 2], body: impl FnOnce()) {
    Test::es(version).run(body);
}

/// A command for `program` that the developer's own profiles and caches do not reach.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.envs(private_home(&built().with_file_name("home")).expect("the target directory is writable"));
    command
}

/// Where the programs under test are.
fn built() -> PathBuf {
    let test_binary = env::current_exe().expect("the test binary has a path");
    test_binary.ancestors().nth(2).expect("tests are in target/PROFILE/deps").into()
}

/// The built `arbvk` command. Start it with [`isolated`].
pub fn launcher() -> PathBuf {
    let path = built().join("arbvk");
    assert!(path.exists(), "{} is missing: run `cargo xtask test`, which builds it", path.display());
    path
}

/// A test that needs more than [`run`] gives.
#[must_use]
pub struct Test {
    format: Format,
    environment: Vec<(OsString, OsString)>,
    expected_output: Vec<&'static str>,
    forbidden_output: Vec<&'static str>,
    expected_end: Option<i32>,
    flags: Vec<&'static str>,
    launcher: Option<PathBuf>,
    script: Option<&'static str>,
    server_arguments: &'static [&'static str],
    time_limit: Duration,
}

impl Default for Test {
    fn default() -> Self {
        Self::new()
    }
}

impl Test {
    pub fn new() -> Self {
        Self::with_format(Format::new(SIZE, SIZE))
    }

    /// A test in OpenGL ES, of at least `version`.
    pub fn es(version: [u8; 2]) -> Self {
        let test = Self::with_format(Format { is_es: true, ..Format::new(SIZE, SIZE) });
        if version >= [3, 0] { test.env("ARBVK_BASELINE", "0") } else { test }
    }

    pub fn with_format(format: Format) -> Self {
        Self {
            format,
            environment: Vec::new(),
            expected_output: Vec::new(),
            forbidden_output: Vec::new(),
            expected_end: None,
            flags: Vec::new(),
            launcher: None,
            script: None,
            server_arguments: &["-screen", "0", "640x480x24"],
            time_limit: TIME_LIMIT,
        }
    }

    /// Sets an environment variable for the body.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    /// Runs the body on Mesa's llvmpipe, for a second opinion.
    pub fn on_llvmpipe(self) -> Self {
        self.env(ON_LLVMPIPE, "1")
    }

    /// Requires `text` in what the body's process prints.
    pub fn expect_output(mut self, text: &'static str) -> Self {
        self.expected_output.push(text);
        self
    }

    /// Requires `text` not to be in what the body's process prints.
    pub fn forbid_output(mut self, text: &'static str) -> Self {
        self.forbidden_output.push(text);
        self
    }

    /// Requires arbvk to end the body early, and `arbvk run` to exit with `status`.
    pub fn expect_end(self, status: i32) -> Self {
        Self { expected_end: Some(status), ..self }
    }

    /// Gives these to `arbvk run`.
    pub fn flags(mut self, flags: impl IntoIterator<Item = &'static str>) -> Self {
        self.flags.extend(flags);
        self
    }

    /// Starts the X server of [`Self::run_in_window`] with these arguments.
    pub fn on_server(self, server_arguments: &'static [&'static str]) -> Self {
        Self { server_arguments, ..self }
    }

    /// Lets the body take this much longer before it counts as hung.
    pub fn longer_by(self, time: Duration) -> Self {
        Self { time_limit: self.time_limit + time, ..self }
    }

    /// Uses a copy of `arbvk` in place of the built one.
    pub fn launched_by(self, launcher: PathBuf) -> Self {
        Self { launcher: Some(launcher), ..self }
    }

    /// Starts the body's process from a shell script, which gets the command as its arguments.
    pub fn through_script(self, script: &'static str) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Runs `body` with a context current on an EGL pbuffer.
    pub fn run(self, body: impl FnOnce()) {
        self.run_with_pbuffer(|_| body());
    }

    pub fn run_with_pbuffer(self, body: impl FnOnce(&Pbuffer)) {
        let format = self.format;
        self.run_without_context(|| {
            let pbuffer = Pbuffer::new(format).unwrap();
            checked(|| body(&pbuffer));
        });
    }

    /// Runs `body` with a context current on a GLX window, on an X server of its own.
    pub fn run_in_window(self, body: impl FnOnce(&mut Window)) {
        let format = self.format;
        self.run_with_server(|| {
            let mut window = Window::new(c"test", format).unwrap();
            checked(|| body(&mut window));
        });
    }

    /// Runs `body` with an X server of its own and nothing set up. It should call [`crate::assert_renderer`].
    pub fn run_with_server(mut self, body: impl FnOnce()) {
        let server = (!is_body_process()).then(|| Xvfb::with_arguments(self.server_arguments).unwrap());
        self.environment.extend(server.iter().map(|server| ("DISPLAY".into(), server.display.clone().into())));
        self.run_without_context(body);
    }

    /// Runs `body` with no display server and nothing set up. It should call [`crate::assert_renderer`].
    pub fn run_without_context(self, body: impl FnOnce()) {
        thread_local!(static BODIES_SEEN: Cell<u32> = const { Cell::new(0) });
        let number = BODIES_SEEN.replace(BODIES_SEEN.get() + 1).to_string();
        match env::var(BODY) {
            Ok(chosen) if chosen == number => run_here(self.time_limit, body),
            Ok(_) => {}
            Err(_) => self.run_in_child(&number),
        }
    }

    fn run_in_child(self, number: &str) {
        let test_name = thread::current().name().expect("libtest names each thread after its test").to_owned();
        let on_llvmpipe = on_llvmpipe() || self.environment.iter().any(|(name, _)| name == ON_LLVMPIPE);
        let mut command = gl_command(self.launcher.unwrap_or_else(launcher), &self.flags, on_llvmpipe);
        command.args(self.script.iter().flat_map(|script| ["sh", "-c", script, "sh"]));
        command.args(env::var_os(EMULATOR)).arg(env::current_exe().expect("the test binary has a path"));
        command.args(["--exact", &test_name, "--nocapture"]).env(BODY, number);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").envs(self.environment);
        let output = command.output().expect("the test binary starts");
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        println!("{text}");
        let expected = (self.expected_end.or(Some(0)), self.expected_end.is_none());
        assert!(
            (output.status.code(), text.contains(FINISHED)) == expected,
            "the test's process failed: {}",
            output.status
        );
        assert!(!VALIDATION_MESSAGES.iter().any(|message| text.contains(message)), "Vulkan was used wrongly");
        for expected in self.expected_output {
            assert!(text.contains(expected), "the output lacks {expected:?}");
        }
        for forbidden in self.forbidden_output {
            assert!(!text.contains(forbidden), "the output has {forbidden:?}");
        }
    }
}

/// How long a test of endurance is to go on, if the user has asked for more than its short form.
pub fn endurance() -> Option<Duration> {
    let minutes = env::var("ARBVK_TEST_MINUTES").ok()?;
    Some(Duration::from_mins(minutes.parse().expect("ARBVK_TEST_MINUTES is a whole number")))
}

/// Whether this process is the child. What a test does outside its body is done in both.
pub fn is_body_process() -> bool {
    env::var_os(BODY).is_some()
}

fn on_llvmpipe() -> bool {
    env::var_os(ON_LLVMPIPE).is_some()
}

/// A command that runs its arguments on the GL under test.
fn gl_command(launcher: PathBuf, flags: &[&str], on_llvmpipe: bool) -> Command {
    if on_llvmpipe {
        let mut command = isolated("env");
        command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("GALLIUM_DRIVER", "llvmpipe");
        return command;
    }
    let emulator = env::var_os(EMULATOR);
    let mut command = isolated(emulator.as_deref().unwrap_or(launcher.as_os_str()));
    command.args(emulator.map(|_| launcher));
    command.arg("run").args(flags).arg("--").env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    command.env("VK_LAYER_SETTINGS_PATH", env!("CARGO_MANIFEST_DIR"));
    // All tests are one program, and would build each other's pipelines.
    command.env("ARBVK_CACHE_DIR", "");
    command
}

fn run_here(time_limit: Duration, body: impl FnOnce()) -> ! {
    thread::spawn(move || {
        thread::sleep(time_limit);
        eprintln!("the test hung");
        process::abort();
    });
    blind::run_body(body);
    println!("{FINISHED}");
    process::exit(0)
}

fn checked(body: impl FnOnce()) {
    assert_renderer();
    body();
    assert_error(GL_NO_ERROR);
}

/// Asserts that the current context is arbvk's, with the validation layer under it.
pub fn assert_renderer() {
    let renderer = get_string(GL_RENDERER);
    if on_llvmpipe() {
        assert!(renderer.starts_with("llvmpipe"), "the renderer is {renderer}");
        return;
    }
    assert!(renderer.contains("arbvk"), "the renderer is {renderer}");
    let libraries = fs::read_to_string("/proc/self/maps").expect("Linux lists what is mapped");
    assert!(libraries.contains("khronos_validation"), "install the Khronos validation layer");
}
