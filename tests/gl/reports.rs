//! Saying why: the report, the log's slow paths, and the options with which CI judges a run.

use std::time::{Duration, Instant};
use std::{env, fs};

use arbvk_tests::*;

fn read(variable: &str) -> String {
    fs::read_to_string(env::var_os(variable).unwrap()).unwrap()
}

#[test]
fn the_report_has_what_went_wrong_first_and_the_programs_text_stays_text() {
    let scratch = Scratch::new();
    Test::new().flags(["--clamp-to-edge"]).env("ARBVK_REPORT", scratch.join("page")).run(|| {
        glFlush();
        for _ in 0..3 {
            glLineWidth(-1.0);
            assert_error(GL_INVALID_VALUE);
        }
        glPrimitiveRestartIndexNV(1);
        assert!(compile(GL_FRAGMENT_SHADER, "#error \x1b[2J\nvoid main() { undeclared; }").is_err());
        draw_quad();
        assert_all(WHITE);
        glFlush();
    });
    if !is_body_process() {
        let page = fs::read_to_string(scratch.join("page")).unwrap();
        let phrases = [
            "exit status: 0",
            ", driver ",
            "Shaders that failed\n",
            "3x GL_INVALID_VALUE in glLineWidth",
            "1x made a context of OpenGL",
            "clamp_to_edge = \"true\"",
            "GL_NV_primitive_restart",
            "% waiting for the picture",
        ];
        let places = phrases.map(|phrase| page.find(phrase).unwrap_or_else(|| panic!("no {phrase} in {page}")));
        assert!(places.is_sorted() && !page.contains('\x1b'), "{page}");
    }
}

#[test]
fn a_program_that_is_killed_still_gets_its_report() {
    let scratch = Scratch::new();
    let mut command = isolated(launcher());
    command.args(["run", "--report"]).arg(scratch.join("page"));
    let status = command.args(["sh", "-c", "sleep 0.3; kill -TERM $PPID; exec sleep 20"]).status().unwrap();
    let page = fs::read_to_string(scratch.join("page")).unwrap();
    assert!(status.code() == Some(128 + 15) && page.contains("SIGTERM") && page.contains("Contexts: none"), "{page}");
}

#[test]
fn the_log_has_a_slow_path_only_once_it_takes_much_of_the_time() {
    let scratch = Scratch::new();
    Test::new().flags(["--log"]).env("ARBVK_LOG_FILE", scratch.join("log")).run(|| {
        let (noise, format) = (vec![RED; 256 * 256], GL_COMPRESSED_RGB_S3TC_DXT1_EXT as i32);
        // SAFETY: the texels cover either size.
        let compress = |side| unsafe {
            glTexImage2D(GL_TEXTURE_2D, 0, format, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise.as_ptr().cast());
            glFlush();
        };
        let logged = || read("ARBVK_LOG_FILE").matches("of the time goes to compressing textures").count();
        compress(4);
        compress(4);
        std::thread::sleep(Duration::from_millis(1100));
        glFlush();
        assert_eq!(logged(), 0);
        let start = Instant::now();
        while logged() == 0 && start.elapsed() < Duration::from_secs(20) {
            compress(256);
        }
        assert_eq!(logged(), 1);
    });
}

#[test]
fn an_enum_or_a_command_of_an_extension_that_arbvk_lacks_is_named_with_it() {
    let test =
        Test::new().flags(["--log"]).expect_output("GL_REGISTER_COMBINERS_NV, of GL_NV_register_combiners, is not");
    let command = "glGenFencesNV: arbvk does not have this command, which is from GL_NV_fence";
    test.expect_output(command).run(|| {
        glEnable(0x8522);
        assert_error(GL_INVALID_ENUM);
        // SAFETY: the command takes a count and an address, and returns nothing.
        unsafe { std::mem::transmute::<Handle, extern "C" fn(i32, usize)>(proc_address("glGenFencesNV"))(0, 0) };
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn an_error_that_fails_the_run_comes_with_its_frame_and_its_callers() {
    #[inline(never)]
    fn the_culprit() {
        glPointSize(-1.0);
    }
    let test = Test::new().flags(["--fail-on-error", "--allow-errors=GLLINE*,glHint"]).expect_end(3);
    let test = test.expect_output("in frame 2").expect_output("the_culprit").forbid_output("glLineWidth");
    test.forbid_output("arbvk_gl::").run_with_pbuffer(|pbuffer| {
        glLineWidth(-1.0);
        assert_error(GL_INVALID_VALUE);
        // SAFETY: the handles are the pbuffer's.
        unsafe { eglSwapBuffers(pbuffer.display, pbuffer.surface) };
        the_culprit();
    });
}

#[test]
fn the_last_frame_is_compared_with_the_expected_picture() {
    let scratch = Scratch::new();
    let draw = |test: Test, grey: u8| {
        test.run_in_window(|window| {
            clear_to(BLUE);
            glEnable(GL_SCISSOR_TEST);
            glScissor(0, 0, 3, 2);
            clear_to([grey, grey, grey, 255]);
            window.swap();
        });
    };
    let expecting = |test: Test| test.env("ARBVK_EXPECT", scratch.join("a.png"));
    draw(expecting(Test::new()).expect_end(1).expect_output("cannot read"), 100);
    draw(Test::new().env("ARBVK_SCREENSHOT", scratch.join("a.png")).expect_end(0), 100);
    draw(expecting(Test::new()).expect_end(0), 105);
    draw(
        expecting(Test::new()).flags(["--tolerance=9"]).expect_end(4).expect_output("6 pixels are off by more than 9"),
        110,
    );
    let replacing = expecting(Test::new()).env("ARBVK_SCREENSHOT", scratch.join("a.png"));
    draw(replacing.expect_end(4).expect_output("at most by 20"), 120);
    draw(
        expecting(Test::with_format(Format::new(32, SIZE))).expect_end(4).expect_output("32 by 64, and not 64 by 64"),
        100,
    );
    if !is_body_process() {
        let marks = Picture::load(&scratch.join("a.difference.png")).unwrap();
        assert!(marks.at(2, 1) == RED && marks.pixels.iter().filter(|&&pixel| pixel == RED).count() == 6);
    }
}
