//! Each setting's effect, as a program sees it. `launcher_options` has those that end the program or draw over it.

use std::time::{Duration, Instant};
use std::{env, fs};

use arbvk_tests::*;

fn extensions() -> Vec<String> {
    get_string(GL_EXTENSIONS).split_whitespace().map(String::from).collect()
}

fn has(extension: &str) -> bool {
    extensions().iter().any(|name| name == extension)
}

/// Runs `body` without the flag and with it, and tells it which.
fn without_and_with(flag: &'static str, body: impl Fn(bool)) {
    Test::new().run(|| body(false));
    Test::new().flags([flag]).run(|| body(true));
}

#[test]
fn the_identity_strings_can_be_replaced() {
    let flags = ["--gl-vendor=ATI Technologies, Inc.", "--gl-renderer=Radeon $(9800) on arbvk", "--gl-version=1.5.3"];
    Test::new().flags(flags).run(|| {
        let expected = ["ATI Technologies, Inc.", "Radeon $(9800) on arbvk", "1.5.3"];
        assert_eq!([GL_VENDOR, GL_RENDERER, GL_VERSION].map(get_string), expected);
    });
}

#[test]
fn a_hidden_extension_leaves_the_string_and_the_shading_language() {
    without_and_with("--hide-extensions=gl_arb_texture_rectangle,GL_NV_*", |hidden| {
        assert_eq!(["GL_ARB_texture_rectangle", "GL_NV_blend_square"].map(has), [!hidden; 2]);
        assert!(has("GL_EXT_texture_rectangle"));
        let source = "#extension GL_ARB_texture_rectangle : require\nvoid main() {}";
        assert_eq!(compile(GL_FRAGMENT_SHADER, source).is_err(), hidden);
    });
}

#[test]
fn a_hidden_extension_still_works_unless_strict() {
    for strict in [false, true] {
        let hidden = "--hide-extensions=GL_ARB_sampler_objects,GL_ARB_depth_clamp,GL_NV_*,GL_S3_s3tc";
        Test::new().flags([hidden, "--max-gl-version=2.1"]).env("ARBVK_STRICT", if strict { "1" } else { "0" }).run(
            || {
                let expect = |error| assert_eq!(glGetError(), if strict { error } else { GL_NO_ERROR });
                glBindSampler(0, 0);
                expect(GL_INVALID_OPERATION);
                let mut binding = -1;
                // SAFETY: the answer is one integer.
                unsafe { glGetIntegerv(GL_SAMPLER_BINDING, &mut binding) };
                expect(GL_INVALID_ENUM);
                assert_eq!(binding, if strict { -1 } else { 0 });
                glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE4_NV as i32);
                expect(GL_INVALID_ENUM);
                // SAFETY: a null pointer gives no pixels.
                unsafe {
                    glTexImage2D(
                        GL_TEXTURE_2D,
                        0,
                        GL_RGB_S3TC as i32,
                        4,
                        4,
                        0,
                        GL_RGB,
                        GL_UNSIGNED_BYTE,
                        std::ptr::null(),
                    )
                };
                expect(GL_INVALID_VALUE);

                glNewList(1, GL_COMPILE);
                glEnable(GL_DEPTH_CLAMP);
                glEndList();
                assert_eq!(glGetError(), GL_NO_ERROR);
                glCallList(1);
                expect(GL_INVALID_ENUM);

                // OpenGL 2.1 has what NV_blend_square added.
                glBlendFunc(GL_SRC_COLOR, GL_DST_COLOR);
            },
        );
    }
}

#[test]
fn strict_refuses_an_extension_that_the_device_lacks() {
    for strict in [false, true] {
        Test::new().flags(["--disable=anisotropy"]).env("ARBVK_STRICT", if strict { "1" } else { "0" }).run(|| {
            assert!(!has("GL_EXT_texture_filter_anisotropic"));
            glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 1.0);
            assert_eq!(glGetError(), if strict { GL_INVALID_ENUM } else { GL_NO_ERROR });
        });
    }
}

#[test]
fn a_mistyped_extension_or_feature_gets_the_nearest_name() {
    Test::new()
        .flags(["--hide-extensions=GL_ARB_multitextur", "--disable=wide_line"])
        .expect_output("ARBVK_HIDE_EXTENSIONS: `GL_ARB_multitextur` is not an extension that arbvk has")
        .expect_output("the nearest is `GL_ARB_multitexture`")
        .expect_output("the nearest is `WIDE_LINES`")
        .run(|| assert!(has("GL_ARB_multitexture")));
}

#[test]
fn the_extension_string_can_stop_at_a_year() {
    without_and_with("--extension-max-year=1998", |capped| {
        assert_eq!(["GL_ARB_multitexture", "GL_ARB_texture_env_add"].map(has), [true, !capped]);
    });
}

#[test]
fn the_extension_string_can_fit_a_buffer() {
    Test::new().flags(["--extension-max-length=256"]).run(|| {
        let string = get_string(GL_EXTENSIONS);
        assert!((220..256).contains(&string.len()) && string.ends_with(' ') && has("GL_EXT_blend_color"), "{string}");
    });
}

#[test]
fn strict_refuses_what_old_drivers_took() {
    without_and_with("--strict", |strict| {
        assert_eq!(compile(GL_FRAGMENT_SHADER, "void main() { float x = 1; }").is_err(), strict);
    });
}

#[test]
fn source_without_a_version_gets_the_chosen_one() {
    without_and_with("--glsl-version=120", |chosen| {
        let shader = "void main() { gl_FragColor = vec4(__VERSION__ == 110, __VERSION__ == 120, 0, 1); }";
        for (directive, is_120) in [("", chosen), ("#version 110\n", false)] {
            glUseProgramObjectARB(link(&[(GL_FRAGMENT_SHADER, &format!("{directive}{shader}"))]).unwrap());
            draw_quad();
            assert_all(if is_120 { GREEN } else { RED });
        }
    });
}

#[test]
fn clamp_can_stop_at_the_edge() {
    without_and_with("--clamp-to-edge", |to_edge| {
        texture_2d(1, 1, &[WHITE], GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP as i32);
        glEnable(GL_TEXTURE_2D);
        draw_quad();
        assert_pixel(0, SIZE / 2, if to_edge { WHITE } else { [129; 4] });
    });
}

#[test]
fn an_aliased_generic_attribute_feeds_fixed_function() {
    without_and_with("--alias-attributes", |aliased| {
        glColor3f(1.0, 0.0, 0.0);
        glVertexAttrib4f(3, 0.0, 1.0, 0.0, 1.0);
        draw_quad();
        assert_all(if aliased { GREEN } else { RED });

        let corners: [[f32; 2]; 3] = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
        let [named, generic] = [[YELLOW; 3], [BLUE; 3]];
        // SAFETY: each array has the three elements that are drawn.
        unsafe {
            glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast());
            glColorPointer(4, GL_UNSIGNED_BYTE, 0, named.as_ptr().cast());
            glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, 1, 0, generic.as_ptr().cast());
            [GL_VERTEX_ARRAY, GL_COLOR_ARRAY].into_iter().for_each(glEnableClientState);
            glEnableVertexAttribArray(3);
            glDrawArrays(GL_TRIANGLES, 0, 3);
            assert_all(if aliased { BLUE } else { YELLOW });
            glDisableVertexAttribArray(3);
            glDrawArrays(GL_TRIANGLES, 0, 3);
            assert_all(YELLOW);
        }
    });
}

#[test]
fn a_named_attribute_feeds_the_generic_one_that_it_aliases() {
    without_and_with("--alias-attributes", |aliased| {
        load_vertex_program("!!ARBvp1.0 MOV result.position, vertex.position; MOV result.color, vertex.attrib[3]; END");
        glColor3f(0.0, 1.0, 0.0);
        draw_quad();
        assert_all(if aliased { GREEN } else { BLACK });

        let source = "attribute vec4 a, b, c, d;
            void main() { gl_Position = gl_Vertex; gl_FrontColor = a + b + c + d * gl_Color * gl_Normal.z; }";
        let program = link(&[(GL_VERTEX_SHADER, source)]).unwrap();
        let locations = ["a", "b", "c", "d"].map(|name| attribute_location(program, name));
        assert_eq!(locations, if aliased { [1, 4, 5, 6] } else { [1, 2, 3, 4] });
        // SAFETY: the name is a C string.
        unsafe { glBindAttribLocation(program, 3, c"d".as_ptr()) };
        glLinkProgram(program);
        glUseProgram(program);
        glColor3f(0.0, 0.0, 1.0);
        draw_quad();
        assert_all(if aliased { BLUE } else { BLACK });
    });
}

fn load_vertex_program(source: &str) {
    load_assembly(GL_VERTEX_PROGRAM_ARB, source);
    glEnable(GL_VERTEX_PROGRAM_ARB);
}

#[test]
fn a_program_that_asks_for_no_depth_buffer_can_get_one() {
    for always in [false, true] {
        let format = Format { depth_bits: 0, stencil_bits: 0, ..Format::new(SIZE, SIZE) };
        Test::with_format(format).flags(always.then_some("--always-depth-buffer")).run_in_window(|_| {
            glEnable(GL_DEPTH_TEST);
            glClear(GL_DEPTH_BUFFER_BIT);
            for (green, distance) in [(1.0, 0.0), (0.0, 0.5)] {
                glColor3f(1.0 - green, green, 0.0);
                glTranslatef(0.0, 0.0, distance);
                draw_quad();
            }
            assert_all(if always { GREEN } else { RED });
        });
    }
}

#[test]
fn vsync_overrides_the_programs_swap_interval() {
    for (flag, expected) in [("--vsync=program", [1, 0, 1]), ("--vsync=off", [0; 3]), ("--vsync=on", [1; 3])] {
        Test::new().flags([flag]).run_in_window(|window| {
            let interval = |asked: Option<i32>| {
                asked.inspect(|&asked| window.set_swap_interval(asked));
                window.swap();
                let mut interval = 9;
                // SAFETY: the handles are the window's, and the answer is one integer.
                unsafe { glXQueryDrawable(window.display, window.id, GLX_SWAP_INTERVAL_EXT, &mut interval) };
                interval
            };
            assert_eq!([None, Some(0), Some(1)].map(interval), expected);
        });
    }
}

#[test]
fn swaps_come_no_faster_than_the_frame_limit() {
    Test::new().flags(["--frame-limit=4", "--vsync=off"]).run_in_window(|window| {
        window.swap();
        let start = Instant::now();
        (0..5).for_each(|_| window.swap());
        assert!(start.elapsed() >= Duration::from_secs(1));
    });
}

#[test]
fn forced_anisotropy_keeps_a_squeezed_texture_sharp() {
    without_and_with("--anisotropy=16", |forced| {
        let stripes: Vec<_> = (0..64 * 64).map(|index| if index % 8 < 4 { WHITE } else { BLACK }).collect();
        texture_2d(64, 64, &stripes, GL_LINEAR);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR as i32);
        glEnable(GL_TEXTURE_2D);
        glViewport(0, 0, 64, 8);
        draw_quad();
        let contrast = read_pixel(17, 4)[0].abs_diff(read_pixel(21, 4)[0]);
        assert!(
            if forced && has("GL_EXT_texture_filter_anisotropic") { contrast > 128 } else { contrast < 8 },
            "{contrast}"
        );
    });
}

#[test]
fn windows_get_the_chosen_samples() {
    for (flag, asked, expected) in [("--samples=4", 0, 4), ("--samples=1", 4, 0)] {
        Test::with_format(Format { samples: asked, ..Format::new(SIZE, SIZE) }).flags([flag]).run_in_window(|window| {
            assert_eq!(get_integer(GL_SAMPLES), expected);
            clear_to(BLACK);
            glTranslatef(1.0 + 1.0 / SIZE as f32, 0.0, 0.0);
            draw_quad();
            assert_eq!((100..156).contains(&read_pixel(SIZE / 2, 1)[0]), expected > 0);
            window.swap();
        });
    }
}

#[test]
fn a_device_that_is_not_there_gives_no_gl() {
    Test::new().flags(["--device=Voodoo"]).expect_output("no Vulkan device matches 'voodoo'").run_without_context(
        || {
            assert!(Pbuffer::new(Format::new(1, 1)).is_err());
        },
    );
}

#[test]
fn features_that_are_turned_off_take_their_extensions_with_them() {
    for (flag, expected) in [("--baseline=off", true), ("--baseline", false), ("--disable=independent_blend", false)] {
        let test = Test::new().env("ARBVK_BASELINE", "0").flags([flag]);
        test.run(|| assert_eq!(has("GL_EXT_draw_buffers2"), expected));
    }
}

#[test]
fn merging_can_be_turned_off() {
    without_and_with("--merge-draws=off", |apart| {
        assert_eq!(count("draws", || (0..10).for_each(|_| draw_quad())), if apart { 10 } else { 1 });
    });
}

#[test]
fn validate_loads_the_validation_layer() {
    Test::new().env("VK_INSTANCE_LAYERS", "").flags(["--validate"]).run(assert_renderer);
}

#[test]
fn the_log_has_the_settings_and_each_error_once() {
    let scratch = Scratch::new();
    Test::new().flags(["--log", "--clamp-to-edge"]).env("ARBVK_LOG_FILE", scratch.join("log")).run(|| {
        for _ in 0..3 {
            glLineWidth(-1.0);
            assert_error(GL_INVALID_VALUE);
        }
        let log = fs::read_to_string(env::var_os("ARBVK_LOG_FILE").unwrap()).unwrap();
        for line in ["clamp_to_edge = \"true\"", "GL_INVALID_VALUE in glLineWidth"] {
            assert_eq!(log.matches(line).count(), 1, "{log}");
        }
    });
}

#[test]
fn a_dumped_shader_can_be_edited_and_put_back() {
    const RED_GLSL: &str = "void main() { gl_FragColor = vec4(1, 0, 0, 1); }";
    const RED_ASSEMBLY: &str = "!!ARBvp1.0 MOV result.position, vertex.position; MOV result.color, {1, 0, 0, 1}; END";
    let draw_both = |expected| {
        load_vertex_program(RED_ASSEMBLY);
        draw_quad();
        assert_all(expected);
        glColor3f(0.0, 0.0, 1.0);
        glDisable(GL_VERTEX_PROGRAM_ARB);
        glUseProgramObjectARB(link(&[(GL_FRAGMENT_SHADER, RED_GLSL)]).unwrap());
        draw_quad();
        assert_all(expected);
    };
    let scratch = Scratch::new();
    let shaders = scratch.join("my shaders");
    Test::new().env("ARBVK_DUMP_SHADERS", &shaders).run(|| draw_both(RED));
    if !is_body_process() {
        // Users keep files under these names, so the hash may never change.
        for (name, source) in [("a848fbe12161527d.frag", RED_GLSL), ("4a37cafbb74b5401.vp", RED_ASSEMBLY)] {
            assert_eq!(fs::read_to_string(shaders.join(name)).unwrap(), source);
            fs::write(shaders.join(name), source.replace("1, 0, 0", "0, 1, 0")).unwrap();
        }
    }
    Test::new().env("ARBVK_DUMP_SHADERS", &shaders).env("ARBVK_REPLACE_SHADERS", &shaders).run(|| draw_both(GREEN));
}

/// Gives the process the name that Wine gives a Windows program.
const AS_WINE: &str = r#"exec bash -c 'exec -a "C:\\Program Files\\Call of Duty\\codsp.EXE" "$@"' bash "$@""#;

#[test]
fn a_built_in_profile_finds_its_program_under_wine() {
    Test::new().through_script(AS_WINE).run(|| {
        assert_eq!(["GL_ARB_vertex_buffer_object", "GL_EXT_framebuffer_object"].map(has), [true, false]);
    });
}

#[test]
fn a_profile_finds_the_script_that_an_interpreter_runs() {
    // To the test binary, the script's name is one more filter.
    let as_python = r#"exec bash -c 'exec -a python3.11 "$0" -q games/EoCApp "$@"' "$@""#;
    Test::new().through_script(as_python).run(|| assert_eq!(get_string(GL_VENDOR), "ATI Technologies, Inc."));
}

#[test]
fn the_users_file_lies_over_built_in_profiles_and_under_variables() {
    let scratch = Scratch::new();
    let executable = env::current_exe().unwrap();
    let name = executable.file_name().unwrap().display();
    let file = format!(
        "gl_vendor = 'file'\ngl_version = 'file'\ngl_vendr = 'slip'\n\
         [[profile]]\nprograms = ['{name}']\nextension_max_year = 2005\n\
         [[profile]]\nprograms = ['other']\ngl_vendor = 'other'"
    );
    if !is_body_process() {
        let path = scratch.join("arbvk/profiles.toml");
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(path, file).unwrap();
    }
    let test =
        Test::new().through_script(AS_WINE).env("XDG_CONFIG_HOME", scratch.join("")).env("ARBVK_GL_VERSION", "2");
    test.expect_output("profiles.toml:3: `gl_vendr` is not a setting; the nearest is `gl_vendor`").run(|| {
        assert_eq!([GL_VENDOR, GL_VERSION].map(get_string), ["file", "2"]);
        assert_eq!(["GL_EXT_framebuffer_object", "GL_KHR_debug"].map(has), [true, false]);
    });
}
