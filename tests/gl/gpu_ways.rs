//! The ways that are meant for GPUs: how records reach shaders, what passes load and store, and compiling ahead.
//!
//! A software driver is driven in those ways too here, so that the pixels are checked.

use std::ptr::null;

use arbvk_tests::*;

use crate::geometry::*;

fn as_gpu(format: Format) -> Test {
    Test::with_format(format).env("ARBVK_DISABLE", "software_tuning")
}

fn as_gpu_that_stipples(format: Format) -> Test {
    Test::with_format(format).env("ARBVK_DISABLE", "software_tuning,short_dashes")
}

fn run_as_gpu(body: impl FnOnce()) {
    as_gpu(Format::new(SIZE, SIZE)).run(body);
}

/// Draws each pixel with a matrix of its own, after `prepare` has seen its number.
fn draw_each_pixel(prepare: impl Fn(i32)) {
    for index in 0..SIZE * SIZE {
        prepare(index);
        glLoadIdentity();
        glTranslatef((index % SIZE) as f32, (index / SIZE) as f32, 0.0);
        immediate(GL_QUADS, &square(0.0, 0.0, 1.0));
    }
}

fn shade_of(index: i32) -> Rgba {
    [(index % SIZE * 4) as u8, (index / SIZE * 4) as u8, 0, 255]
}

fn assert_shaded() {
    (0..SIZE * SIZE).step_by(97).for_each(|index| assert_pixel(index % SIZE, index / SIZE, shade_of(index)));
}

#[test]
fn merged_objects_find_their_records_across_several_uniform_buffers() {
    run_as_gpu(|| {
        use_pixel_coordinates();
        let fragment = "uniform vec4 tint; void main() { gl_FragColor = tint; }";
        let tint =
            uniform_location(use_program("void main() { gl_Position = ftransform(); }", fragment).unwrap(), "tint");
        let draw = || {
            draw_each_pixel(|index| {
                let [red, green, blue, alpha] = shade_of(index).map(|channel| f32::from(channel) / 255.0);
                glUniform4f(tint, red, green, blue, alpha);
            });
        };
        draw();
        assert_shaded();
        clear_to(BLACK);
        // Vulkan's least uniform buffer holds a few dozen of these objects, at its coarsest alignment.
        assert!((2..=200).contains(&count("draws", draw)));
        assert_shaded();
    });
}

#[test]
fn a_new_matrix_is_pushed_and_binds_no_buffer() {
    as_gpu(Format::new(SIZE, SIZE)).env("ARBVK_MERGE_DRAWS", "off").run(|| {
        use_pixel_coordinates();
        assert!(count("record_binds", || draw_each_pixel(|index| set_colour(shade_of(index)))) <= 4);
        assert_shaded();
    });
}

#[test]
fn arrays_of_uniforms_are_indexed_by_each_vertex_and_each_fragment() {
    run_as_gpu(|| {
        let vertex = "uniform vec4 corners[4]; void main() { gl_Position = corners[int(gl_Vertex.x)]; }";
        let fragment = "uniform vec4 halves[2]; void main() { gl_FragColor = halves[int(gl_FragCoord.x / 32.0)]; }";
        let program = use_program(vertex, fragment).unwrap();
        let corners = square(-1.0, -1.0, 2.0).map(|[x, y]| [x, y, 0.0, 1.0]);
        // SAFETY: each array has that many vectors.
        unsafe {
            glUniform4fv(uniform_location(program, "corners"), 4, corners.as_ptr().cast());
            glUniform4fv(uniform_location(program, "halves"), 2, [1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0].as_ptr());
        }
        immediate(GL_QUADS, &[0.0, 1.0, 2.0, 3.0].map(|index| [index, 0.0]));
        assert_rect(0, 0, 32, SIZE, RED);
        assert_rect(32, 0, 32, SIZE, GREEN);
    });
}

#[test]
fn the_vertex_stage_samples_what_was_just_drawn() {
    run_as_gpu(|| {
        let (texture, framebuffer) = (texture_2d(1, 1, &[BLACK], GL_NEAREST), generate(glGenFramebuffers));
        let vertex = "uniform sampler2D picture;
            void main() { gl_Position = gl_Vertex; gl_FrontColor = texture2DLod(picture, vec2(0), 0.0); }";
        use_program(vertex, "void main() { gl_FragColor = gl_Color; }").unwrap();
        for colour in [RED, GREEN] {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
            clear_to(colour);
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            draw_quad();
            assert_all(colour);
        }
    });
}

#[test]
fn a_pass_resolves_its_own_samples() {
    as_gpu(Format { samples: 4, ..Format::new(SIZE, SIZE) }).run(|| {
        for colour in [GREEN, BLUE] {
            let draw_and_read = || {
                set_colour(colour);
                draw_quad();
                assert_all(colour);
            };
            assert_eq!(count("resolves_in_pass", draw_and_read), 1);
        }
    });
}

#[test]
fn a_stencil_that_was_never_used_is_not_loaded() {
    run_as_gpu(|| {
        let clear = || glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        assert_eq!(count("loads_saved", clear), 3);
        glEnable(GL_STENCIL_TEST);
        glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
        draw_quad();
        assert_eq!(count("loads_saved", clear), 2);
        glStencilFunc(GL_EQUAL, 1, 0xff);
        draw_quad();
        assert_all(WHITE);
    });
}

#[test]
fn an_egl_swap_stores_only_what_egl_keeps() {
    // SAFETY: the handles are alive.
    as_gpu(Format::new(SIZE, SIZE)).flags(["--swapchain=off"]).run_in_window(|window| unsafe {
        let frames = |swap: &dyn Fn()| {
            let frame = || {
                glClear(GL_DEPTH_BUFFER_BIT);
                crate::windows::draw_two_bands();
                swap();
            };
            (0..5).for_each(|_| frame());
            count("stores_saved", frame)
        };
        assert_eq!(frames(&|| window.swap()), 0);

        glXMakeCurrent(window.display, 0, std::ptr::null_mut());
        let display = eglGetDisplay(window.display.cast());
        let wanted = [EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_SAMPLES, 4];
        let (config, context) = crate::egl::start(display, &wanted);
        let surface = eglCreateWindowSurface(display, config, window.id as usize, null());
        eglMakeCurrent(display, surface, surface, context);
        let swap = || assert_eq!(eglSwapBuffers(display, surface), 1);
        assert_eq!(frames(&swap), 2);
        eglSurfaceAttrib(display, surface, EGL_SWAP_BEHAVIOR, EGL_BUFFER_DESTROYED);
        assert_eq!(frames(&swap), 3);
        crate::windows::assert_window(window, RED, GREEN);
    });
}

const TEXTURED: [&str; 2] = [
    "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; gl_TexCoord[0] = gl_MultiTexCoord0; }",
    "uniform sampler2D picture; void main() { gl_FragColor = gl_Color * texture2D(picture, gl_TexCoord[0].st); }",
];

/// Draws green over the viewport in a way that needs a pipeline of its own.
fn draw_in_new_way(way: usize) {
    set_colour(GREEN);
    match way {
        0 => glEnable(GL_POLYGON_OFFSET_FILL),
        1 => glEnable(GL_BLEND),
        2 => {
            // Many small objects, which are merged when they can be.
            use_pixel_coordinates();
            return draw_each_pixel(drop);
        }
        _ => {
            // A large array, with no colours.
            let corners = square(0.0, 0.0, SIZE as f32).repeat(100);
            glLoadIdentity();
            glEnableClientState(GL_VERTEX_ARRAY);
            // SAFETY: the array has every vertex that is drawn.
            unsafe {
                glVertexPointer(2, GL_FLOAT, 0, corners.as_ptr().cast());
                return glDrawArrays(GL_QUADS, 0, corners.len() as i32);
            }
        }
    }
    draw_quad();
}

#[test]
fn a_program_that_was_linked_earlier_draws_without_compiling() {
    run_as_gpu(|| {
        texture_2d(1, 1, &[WHITE], GL_NEAREST);
        use_program(TEXTURED[0], TEXTURED[1]).unwrap();
        for way in 0..4 {
            clear_to(BLACK);
            let compiles = count("compiles", || draw_in_new_way(way));
            assert_all(GREEN);
            // Without libraries, the first draw is what compiles.
            assert!(
                if device_has("pipeline_libraries") { compiles == 0 } else { way > 0 || compiles == 1 },
                "way {way}"
            );
        }
    });
}

#[test]
fn a_pipeline_that_stays_in_use_is_optimised_in_the_background() {
    run_as_gpu(|| {
        let binds: Vec<_> = (0..5).map(|_| count("unoptimised_binds", draw_quad)).collect();
        assert_eq!(binds, if device_has("pipeline_libraries") { [1, 1, 1, 0, 0] } else { [0; 5] });
        assert_eq!(counter("compiles"), 1);
        assert_all(WHITE);
    });
}

#[test]
fn another_thread_records_what_nobody_waits_for() {
    run_as_gpu(|| {
        let has_spare_core = std::thread::available_parallelism().unwrap().get() > 1;
        let frame = |x: i32, colour| {
            for y in (0..SIZE).cycle().take(1000) {
                glScissor(x, y, SIZE, 1);
                clear_to(colour);
            }
        };
        // Each frame adds to the last, so none may be lost or overtaken.
        let frames = || (0..8).zip([RED, GREEN].into_iter().cycle());
        let flushed = |(x, colour)| {
            frame(x, colour);
            glFlush();
        };
        glEnable(GL_SCISSOR_TEST);
        assert_eq!(count("delegated_submits", || frames().for_each(flushed)), if has_spare_core { 8 } else { 0 });
        frames().for_each(|(x, colour)| assert_rect(x, 0, 1, SIZE, colour));
        assert_eq!(count("delegated_submits", || clear_to(BLUE)), 0);
        let awaited = || {
            frame(0, BLUE);
            glFinish();
        };
        assert_eq!(count("delegated_submits", awaited), 0);
    });
}

#[test]
fn a_long_strip_is_staged_as_it_is_and_needs_no_indices() {
    run_as_gpu(|| {
        use_pixel_coordinates();
        let strip = Vec::from_iter((0..=1024).flat_map(|step| [0.0, 64.0].map(|y| [step as f32 / 16.0, y])));
        let staged = count_again("staged_bytes", || immediate(GL_TRIANGLE_STRIP, &strip));
        assert_all(WHITE);
        // A position and a colour.
        assert!(staged <= 32 * strip.len() as u64, "{staged} bytes");
    });
}

#[test]
fn a_device_that_can_stipple_lines_is_left_to() {
    as_gpu_that_stipples(Format::new(SIZE, SIZE)).run(|| {
        use_pixel_coordinates();
        let draw = || {
            clear_to(BLACK);
            immediate(GL_LINE_STRIP, &[[0.25, 0.5], [12.25, 0.5], [64.25, 0.5]]);
        };
        count_again("variants", draw);
        glEnable(GL_LINE_STIPPLE);
        glLineStipple(1, 0x00ff);
        assert_eq!(count("variants", draw), u64::from(!device_has("stippled_lines")));
        // The pattern runs on along the strip. The ends of dashes are left out, since lavapipe has them wrong.
        for x in (0..SIZE).step_by(16) {
            assert_rect(x + 1, 0, 6, 1, WHITE);
            assert_rect(x + 9, 0, 6, 1, BLACK);
        }
    });
}

#[test]
fn a_stippled_line_is_still_multisampled() {
    as_gpu_that_stipples(Format { samples: 4, ..Format::new(SIZE, SIZE) }).run(|| {
        use_pixel_coordinates();
        glEnable(GL_LINE_STIPPLE);
        for _ in 0..2 {
            clear_to(BLACK);
            // It covers half of each of two rows.
            immediate(GL_LINES, &[[0.0, 8.0], [64.0, 8.0]]);
            assert_rect(8, 7, 48, 2, [128, 128, 128, 255]);
        }
    });
}

#[test]
fn short_frames_of_a_pbuffer_share_a_submission_unless_another_context_could_tell() {
    as_gpu(Format::new(SIZE, SIZE)).run_with_pbuffer(|pbuffer| {
        let has_spare_core = std::thread::available_parallelism().unwrap().get() > 1;
        let frames = |length: usize| {
            for colour in [RED, GREEN].repeat(length / 2) {
                clear_to(colour);
                // SAFETY: both are the pbuffer's own.
                assert_eq!(unsafe { eglSwapBuffers(pbuffer.display, pbuffer.surface) }, 1);
            }
        };
        assert_eq!(count("submits", || frames(8)), if has_spare_core { 1 } else { 8 });
        assert_all(GREEN);
        let drawn = || (0..2000).for_each(|_| (draw_quad(), frames(2)).1);
        assert!(count("submits", drawn) > 1);
        let _other = pbuffer.sharing(Format::new(SIZE, SIZE)).unwrap();
        pbuffer.make_current().unwrap();
        assert_eq!(count("submits", || frames(8)), 8);
    });
}
