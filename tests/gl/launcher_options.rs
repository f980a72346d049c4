//! The tools around a program: the HUD, ending after some frames or at an error, `arbvk info` and `arbvk profile`.

use std::env;
use std::process::Command;

use arbvk_tests::*;

/// The status, and all that is printed.
fn arbvk(arguments: &[&str], variables: &[(&str, &str)]) -> (i32, String) {
    let mut command = isolated(launcher());
    let output = command.args(arguments).envs(variables.to_vec()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn assert_says((status, text): (i32, String), expected_status: i32, phrases: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(status == expected_status && phrases.iter().all(|phrase| words.contains(phrase)), "{status}: {text}");
}

/// Draws frames without end: the third has green over blue, and the others are red.
fn animate(swap: impl Fn()) {
    for frame in 1.. {
        clear_to(if frame == 3 { BLUE } else { RED });
        glColor3f(0.0, 1.0, 0.0);
        glRectf(-1.0, 0.0, if frame == 3 { 1.0 } else { -1.0 }, 1.0);
        swap();
    }
}

#[test]
fn the_last_frame_is_saved_whichever_way_frames_are_shown() {
    let scratch = Scratch::new();
    let test = |name, format| {
        Test::with_format(format).flags(["--frames=3"]).env("ARBVK_SCREENSHOT", scratch.join(name)).expect_end(0)
    };
    let format = Format::new(SIZE, SIZE);
    test("window", format).run_in_window(|window| animate(|| window.swap()));
    test("multisampled", Format { samples: 4, ..format })
        .flags(["--hud"])
        .run_in_window(|window| animate(|| window.swap()));
    test("single", Format { double_buffered: false, ..format }).run_in_window(|_| animate(glFlush));
    // SAFETY: the handles are the pbuffer's.
    test("pbuffer", format).run_with_pbuffer(|it| animate(|| _ = unsafe { eglSwapBuffers(it.display, it.surface) }));
    for name in ["window", "multisampled", "single", "pbuffer"].into_iter().filter(|_| !is_body_process()) {
        let picture = Picture::load(&scratch.join(name)).unwrap();
        assert_eq!(picture.pixels, [[BLUE; 64 * 32], [GREEN; 64 * 32]].concat(), "{name}");
    }
}

#[test]
fn too_few_frames_or_an_unsaved_screenshot_is_a_failure() {
    assert_says(arbvk(&["run", "--frames=5", "true"], &[]), 1, &["before frame 5"]);
    assert_says(arbvk(&["run", "--frames=5", "sh", "-c", "exit 7"], &[]), 7, &["before frame 5"]);
    let test = Test::new().flags(["--screenshot=/nonexistent/a.png"]).expect_end(1);
    test.expect_output("cannot save /nonexistent/a.png").run_in_window(|window| window.swap());
}

#[test]
fn a_gl_error_fails_the_run_even_if_a_script_hides_the_status() {
    let test = || Test::new().flags(["--fail-on-error"]).through_script(r#""$@"; true"#);
    test().run(|| glLineWidth(1.0));
    test().expect_end(3).expect_output("GL_INVALID_VALUE in glLineWidth").run(|| glLineWidth(-1.0));
    assert_says(arbvk(&["run", "--fail-on-error", "sh", "-c", "kill -TERM $$"], &[]), 128 + 15, &[]);
    assert_says(arbvk(&["run", "--fail-on-error", "no-such-program"], &[]), 127, &["no-such-program"]);
}

#[test]
fn a_run_in_which_nothing_used_arbvk_fails() {
    assert_says(arbvk(&["run", "--fail-on-error", "true"], &[]), 1, &["no process made a context on arbvk"]);
    assert_says(arbvk(&["run", "--fail-on-error", "sh", "-c", "exit 7"], &[]), 7, &["no process"]);
    let under_another = Test::new().flags(["--fail-on-error"]).env("INNER", launcher());
    under_another.through_script(r#""$INNER" run -- "$@""#).run(assert_renderer);
}

const UNCOMPILABLE: &str = "void main() { gl_FragColor = undeclared; }";

/// A program of one fragment shader, compiled and perhaps linked, with no status read. Returns the shader too.
fn build_blindly(source: &str, link: bool) -> (u32, u32) {
    let (shader, program) = (glCreateShader(GL_FRAGMENT_SHADER), glCreateProgram());
    // SAFETY: one string is passed, with its length.
    unsafe { glShaderSource(shader, 1, &source.as_ptr().cast(), &(source.len() as i32)) };
    glCompileShader(shader);
    glAttachShader(program, shader);
    link.then(|| glLinkProgram(program));
    (shader, program)
}

#[test]
fn a_shader_that_fails_unnoticed_fails_the_run() {
    let fails = |reason, body: fn()| {
        Test::new().flags(["--fail-on-error"]).expect_end(3).expect_output(reason).run(|| {
            body();
            // SAFETY: it has no preconditions. No exit handler runs, and the status says that all is well.
            unsafe { libc::_exit(0) }
        });
    };
    fails("undeclared", || _ = build_blindly(UNCOMPILABLE, false));
    fails("did not link", || _ = build_blindly("void lacking(); void main() { lacking(); }", true));
    fails("undeclared", || {
        let (shader, program) = build_blindly(UNCOMPILABLE, false);
        glDeleteProgram(program);
        glDeleteShader(shader);
        assert!(compile(GL_FRAGMENT_SHADER, "void main() { mistake; }").is_err());
    });
    fails("NONSENSE", || load_assembly(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0 NONSENSE; END"));
}

#[test]
fn a_shader_whose_failure_the_program_learns_of_is_its_own_business() {
    Test::new().flags(["--fail-on-error"]).run(|| {
        assert!(compile(GL_FRAGMENT_SHADER, UNCOMPILABLE).is_err());
        let (_, program) = build_blindly(UNCOMPILABLE, true);
        assert_eq!(object_parameter(program, GL_LINK_STATUS), 0);
    });
}

#[test]
fn the_hud_is_on_the_screen_and_in_nothing_that_the_program_reads() {
    for [width, height] in [[320, 240], [50, 40]] {
        Test::with_format(Format::new(width, height)).flags(["--hud"]).run_in_window(|window| {
            glEnable(GL_SCISSOR_TEST);
            glColor3f(0.0, 1.0, 0.0);
            for _ in 0..2 {
                draw_quad();
                window.swap();
                assert_all(GREEN);
            }
            glReadBuffer(GL_FRONT);
            assert_all(GREEN);
            glXWaitX();
            assert_all(GREEN);

            let screen = window.server_picture(window.id);
            let is_text = |pixel: &&Rgba| pixel[..3].iter().all(|&channel| channel > 200);
            assert!(screen.at(0, height - 1) != GREEN && screen.pixels.iter().filter(is_text).count() > 100);
            assert!(width < 200 || screen.at(width - 1, 0) == GREEN);
        });
    }
}

#[test]
fn a_pixmap_gets_no_hud() {
    // SAFETY: the handles are alive.
    Test::new().flags(["--hud"]).run_in_window(|window| unsafe {
        let pixmap = (xlib().XCreatePixmap)(window.display, window.id, SIZE as u32, SIZE as u32, 24);
        glXMakeCurrent(window.display, glXCreateGLXPixmap(window.display, &mut window.visual, pixmap), window.context);
        clear_to(GREEN);
        glXWaitGL();
        assert!(window.server_picture(pixmap).pixels.iter().all(|&pixel| pixel == GREEN));
    });
}

#[test]
fn paths_reach_the_program_absolute_and_as_text() {
    let expected = format!("{}/$(a) b\n", env::current_dir().unwrap().display());
    assert_eq!(arbvk(&["run", "--dump-shaders", "$(a) b", "printenv", "ARBVK_DUMP_SHADERS"], &[]), (0, expected));
}

#[test]
fn a_bad_flag_or_variable_stops_the_launch() {
    assert_says(arbvk(&["run", "--vsync", "of", "true"], &[]), 2, &["the nearest is `off`"]);
    assert_says(arbvk(&["run", "true"], &[("ARBVK_FAIL_ON_EROR", "1")]), 1, &["the nearest is ARBVK_FAIL_ON_ERROR"]);
}

#[test]
fn profile_names_the_origin_of_each_value() {
    let output = arbvk(&["profile", "TopoGun64", "--hud"], &[("ARBVK_SAMPLES", "4")]);
    let rows = [
        r#"always_depth_buffer = "true" # built in: it tests depth"#,
        r#"samples = "4" # ARBVK_SAMPLES"#,
        r#"hud = "true" # --hud"#,
        r#"vsync = "program" # default"#,
    ];
    assert_says(output, 0, &rows);
    assert_says(arbvk(&["profile", "game"], &[("ARBVK_SAMPLES", "many")]), 1, &["`many` is not a whole number"]);
}

#[test]
fn a_profile_file_in_another_encoding_is_named_with_the_remedy() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.join("arbvk")).unwrap();
    std::fs::write(scratch.join("arbvk/profiles.toml"), b"# caf\xE9\nhud = true\n").unwrap();
    let output = arbvk(&["profile", "game"], &[("XDG_CONFIG_HOME", scratch.join("").to_str().unwrap())]);
    assert_says(output, 1, &["profiles.toml: nothing in the file is used; save it as UTF-8"]);
}

#[test]
fn info_describes_a_working_installation() {
    let output = arbvk(&["info", "--disable=wide_lines"], &[]);
    assert_says(output, 0, &["(chosen)", ", Vulkan 1.", ": emulated in shaders", "GL_RENDERER arbvk (", "No problems"]);
}

#[test]
fn info_names_the_remedy_for_a_missing_driver() {
    let output = arbvk(&["info"], &[("VK_ICD_FILENAMES", "/nonexistent"), ("VK_DRIVER_FILES", "/nonexistent")]);
    assert_says(output, 1, &["Problems no Vulkan driver works", "mesa-vulkan-drivers"]);
}

fn read_library(option: &str) -> String {
    let library = launcher().with_file_name("libarbvk_gl.so");
    let output = Command::new("readelf").args(["--wide", option]).arg(library).env("LC_ALL", "C").output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

/// The library is preloaded into every process, where any other symbol could replace one of the program's.
#[test]
fn the_library_exports_only_its_two_entry_points() {
    let table = read_library("--dyn-syms");
    let defined = table.lines().filter(|line| line.contains(" DEFAULT ") || line.contains(" PROTECTED "));
    let exported = defined.filter(|line| !line.contains(" UND ") && !line.contains(" LOCAL "));
    let mut names: Vec<_> = exported.filter_map(|line| line.split_whitespace().last()).collect();
    names.sort();
    assert_eq!(names, ["__egl_Main", "__glx_Main"]);
}

/// Old games bring their own copies of the C++ runtime and the X libraries.
#[test]
fn the_library_needs_only_the_c_runtime() {
    let table = read_library("--dynamic");
    let needed: Vec<_> = table.lines().filter_map(|line| line.split_once("Shared library: [")).collect();
    let runtime = ["libc.so", "libm.so", "libgcc_s.so", "libdl.so", "libpthread.so", "ld-linux"];
    assert!(
        !needed.is_empty() && needed.iter().all(|(_, name)| runtime.iter().any(|it| name.starts_with(it))),
        "{table}"
    );
}
