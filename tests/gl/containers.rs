//! `arbvk run` around a container, which shows the program the system and what arbvk's variables name.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use arbvk_tests::*;
use tempfile::{TempDir, tempdir_in};

/// As in `docs/usage.md`, but with no `/proc`, and no network or shared memory in common with the X server.
const BUBBLEWRAP: &str = r#"exec bwrap --unshare-all --ro-bind /usr /usr --ro-bind /etc /etc --ro-bind /lib /lib \
    --ro-bind-try /lib64 /lib64 --dev /dev --ro-bind /tmp/.X11-unix /tmp/.X11-unix \
    --ro-bind "$ARBVK_DIRECTORY" "$ARBVK_DIRECTORY" \
    ${ARBVK_OUTCOME_FILE:+--bind "$ARBVK_OUTCOME_FILE" "$ARBVK_OUTCOME_FILE"} "$@""#;

/// An installation and a home, neither of which the program will see.
struct Host {
    hidden: TempDir,
    /// Open to all, so that root's launcher uses it too.
    runtime: TempDir,
    server: Xvfb,
}

impl Host {
    fn new() -> Self {
        let hidden = tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        for name in ["arbvk", "libarbvk_gl.so"] {
            fs::hard_link(launcher().with_file_name(name), hidden.path().join(name)).unwrap();
        }
        Self { hidden, runtime: tempdir_in("/tmp").unwrap(), server: Xvfb::start().unwrap() }
    }

    /// Runs `program` with the `shared` paths writable and nothing else.
    ///
    /// Where the kernel allows no container, as inside Docker, the installation and the home are moved away instead.
    fn run(&self, flags: &[&str], shared: &[&Path], program: &[&str]) -> Output {
        let (hidden, away) = (self.hidden.path(), self.hidden.path().with_extension("away"));
        let mut command = Command::new(hidden.join("arbvk"));
        // The driver that the other tests use may lie outside the system's directories.
        command.env_clear().envs([("PATH", "/usr/bin:/bin"), ("DISPLAY", &self.server.display)]);
        command.env("HOME", hidden).env("XDG_RUNTIME_DIR", self.runtime.path());
        // Mesa would complain that it has no home to keep a cache in.
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        command.args(["run", "--device=software"]).args(flags).args(["--", "sh", "-c"]);
        if can_contain() {
            command.args([BUBBLEWRAP, "sh"]);
            shared.iter().for_each(|path| _ = command.arg("--bind").args([path, path]));
            command.args(["--remount-ro", "/"]);
        } else {
            let script = r#"mv "$HOME" "$0"; "$@"; status=$?; rm -rf "$HOME"; mv "$0" "$HOME"; exit $status"#;
            command.arg(script).arg(away);
        }
        command.args(program).output().unwrap()
    }
}

fn can_contain() -> bool {
    let trial = Command::new("bwrap").args(["--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "true"]).output();
    trial.expect("install bubblewrap").status.success()
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Bubblewrap takes an empty path for the root, so a slip in the command would show everything.
#[test]
fn the_container_of_these_tests_hides_the_installation() {
    let host = Host::new();
    for flags in [&[][..], &["--report=/dev/null"]] {
        printed(host.run(flags, &[], &["test", "!", "-e", host.hidden.path().to_str().unwrap()]));
    }
}

#[test]
fn glx_and_egl_draw_in_a_container_and_the_launcher_hears_of_it() {
    let (host, shared) = (Host::new(), Scratch::new());
    for program in ["glxgears", "es2gears_x11"] {
        let [picture, report] = ["png", "txt"].map(|ending| shared.join(program).with_extension(ending));
        let flags = ["--frames=5", "--screenshot", picture.to_str().unwrap(), "--report", report.to_str().unwrap()];
        printed(host.run(&flags, &[&shared.join("")], &[program]));
        let pixels = Picture::load(&picture).unwrap().pixels;
        let red_gear = pixels.iter().filter(|pixel| pixel[0] > 64 && pixel[1] < 64).count();
        assert!(matches!(100 * red_gear / pixels.len(), 15..=30), "{program}: {red_gear}");
        let report = fs::read_to_string(report).unwrap();
        assert!(report.contains(&format!("Processes\n  {program}\n")), "{report}");
    }
}

#[test]
fn profiles_follow_a_program_into_a_container_with_their_paths() {
    let (host, shared) = (Host::new(), Scratch::new());
    let (file, log) = (host.hidden.path().join(".config/arbvk/profiles.toml"), shared.join("log"));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let profile = "[[profile]]\nprograms = ['glxinfo']\ngl_vendor = 'Contained'\nreplace_shaders = 'mended'\n";
    fs::write(&file, profile).unwrap();
    let flags = ["--log", "--log-file", log.to_str().unwrap()];
    let strings = printed(host.run(&flags, &[&shared.join("")], &["glxinfo", "-B"]));
    assert!(strings.contains("vendor string: Contained") && strings.contains("renderer string: arbvk"), "{strings}");
    let line = format!("replace_shaders = {:?} ({}:4)", file.with_file_name("mended"), file.display());
    assert!(fs::read_to_string(&log).unwrap().contains(&line), "{:?}", fs::read_to_string(&log));

    fs::remove_file(&file).unwrap();
    assert!(printed(host.run(&[], &[], &["glxinfo", "-B"])).contains("OpenGL vendor string: arbvk"));
}

#[test]
fn a_new_directory_for_shaders_can_be_shared_with_a_container() {
    let (host, scratch) = (Host::new(), Scratch::new());
    let shaders = scratch.join("new/shaders");
    printed(host.run(&["--frames=1", "--dump-shaders", shaders.to_str().unwrap()], &[&shaders], &["es2gears_x11"]));
    assert_eq!(fs::read_dir(shaders).unwrap().count(), 2);
}

#[test]
fn a_screenshot_that_stays_in_the_container_is_not_taken_for_an_old_one() {
    let (host, scratch) = (Host::new(), Scratch::new());
    let picture = scratch.join("frame.png");
    fs::write(&picture, "from an earlier run").unwrap();
    let elsewhere = ["env", "ARBVK_SCREENSHOT=/dev/null", "glxgears"];
    let output = host.run(&["--screenshot", picture.to_str().unwrap()], &[], &elsewhere);
    assert!(String::from_utf8_lossy(&output.stderr).contains("frame.png is not new"), "{output:?}");
}
