//! What a real GPU does and a software driver does not: low limits, memory of its own, and failing.
//!
//! A layer from `tools/null-gpu` makes the driver pose as such a GPU.

use std::fs;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::ptr::null;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

use arbvk_tests::*;

use crate::geometry::{immediate, square};

const OUT_OF_DEVICE_MEMORY: i32 = -2;
const DEVICE_LOST: i32 = -4;

fn layer() -> PathBuf {
    launcher().with_file_name("libarbvk_null_gpu.so")
}

/// One of the numbers that steer the layer.
pub fn control(name: &str) -> &'static AtomicI32 {
    // SAFETY: the library exports the name as such a number, and is never unloaded.
    unsafe {
        &**ManuallyDrop::new(libloading::Library::new(layer()).unwrap())
            .get::<*const AtomicI32>(name.as_bytes())
            .unwrap()
    }
}

pub fn on_faulty_gpu(run: impl FnOnce(Test)) {
    with_faulty_layer(false, run);
}

fn with_faulty_layer(is_above_validation: bool, run: impl FnOnce(Test)) {
    let scratch = Scratch::new();
    let manifest = format!(
        r#"{{"file_format_version": "1.1.0", "layer": {{
            "name": "VK_LAYER_ARBVK_faulty_gpu", "type": "GLOBAL", "library_path": {:?}, "description": "A faulty GPU",
            "api_version": "1.3.0", "implementation_version": "1", "functions": {{
                "vkGetInstanceProcAddr": "faulty_instance_proc_address",
                "vkGetDeviceProcAddr": "faulty_device_proc_address"}}}}}}"#,
        layer()
    );
    if !is_body_process() {
        fs::create_dir_all(scratch.join("vulkan/explicit_layer.d")).unwrap();
        fs::write(scratch.join("vulkan/explicit_layer.d/faulty_gpu.json"), manifest).unwrap();
    }
    // Older loaders order layers as they find their manifests.
    let system = std::env::var_os("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share".into());
    let mut directories = [system, scratch.join("").into()];
    let mut layers = ["VK_LAYER_KHRONOS_validation", "VK_LAYER_ARBVK_faulty_gpu"];
    if is_above_validation {
        directories.reverse();
        layers.reverse();
    }
    run(Test::new().env("XDG_DATA_DIRS", directories.join(":".as_ref())).env("VK_INSTANCE_LAYERS", layers.join(":")));
}

#[test]
fn buffers_and_textures_reach_memory_that_the_host_cannot_map() {
    on_faulty_gpu(|test| {
        test.run(|| {
            let corners = square(-1.0, -1.0, 2.0).repeat(100);
            buffer(GL_ARRAY_BUFFER, &corners, GL_STATIC_DRAW);
            // SAFETY: the buffer holds every vertex that is drawn.
            unsafe { glVertexPointer(2, GL_FLOAT, 0, null()) };
            glEnableClientState(GL_VERTEX_ARRAY);
            glEnable(GL_TEXTURE_2D);
            // A buffer moves to the device once it has been drawn from a few times.
            for colour in [RED, GREEN, BLUE].repeat(4) {
                texture_2d(1, 1, &[colour], GL_NEAREST);
                glDrawArrays(GL_QUADS, 0, corners.len() as i32);
                assert_all(colour);
            }
        });
    });
}

/// A program that passes this many vectors, and perhaps the colour, and shows their sum.
fn link_varyings(vectors: i32, colour: &str) -> Result<u32, String> {
    let each = |line: &str| (0..vectors).map(|index| line.replace('#', &index.to_string())).collect::<String>();
    let declarations = each("varying vec4 v#;");
    let writes = each("v# = gl_Color * (gl_Vertex.w + #.0) * vec4(#, 1, 2, 3) * gl_Normal.x;");
    let vertex = format!(
        "{declarations} void main() {{ gl_Position = gl_ClipVertex = gl_Vertex; {writes}
            gl_FrontColor = gl_Color; gl_BackColor = gl_Color * 0.5; }}"
    );
    let fragment = format!("{declarations} void main() {{ gl_FragColor = {colour} {}; }}", each("+ v#"));
    use_program(&vertex, &fragment).map_err(|log| log.to_string())
}

#[test]
fn varyings_work_up_to_the_stated_limit_and_are_refused_past_it() {
    on_faulty_gpu(|test| {
        test.run(|| {
            let vectors = get_integer(GL_MAX_VARYING_FLOATS) / 4;
            assert_eq!(vectors, 12);
            (GL_CLIP_PLANE0..=GL_CLIP_PLANE5).for_each(glEnable);
            link_varyings(vectors, "vec4(gl_MaxVaryingFloats == 48)").unwrap();
            glPointSize(2.0 * SIZE as f32);
            immediate(GL_POINTS, &[[0.0; 2]]);
            assert_pixel(SIZE / 2, SIZE / 2, WHITE);
            for (vectors, colour) in [(vectors + 1, "vec4(1)"), (vectors, "gl_Color")] {
                let log = link_varyings(vectors, colour).unwrap_err();
                assert!(log.contains("52 varying floats, and the limit is 48"), "{log}");
            }
        });
    });
}

#[test]
fn a_small_draw_that_the_device_cannot_do_raises_its_own_error() {
    on_faulty_gpu(|test| {
        test.run(|| {
            let vertex = "varying vec4 many[10]; void main() {
                gl_Position = gl_ClipVertex = gl_Vertex;
                for (int i = 0; i < 10; i++) many[i] = sin(gl_Vertex * float(i + 2));
                gl_FrontColor = cos(gl_Vertex); gl_BackColor = exp(gl_Vertex);
                gl_FrontSecondaryColor = tan(gl_Vertex); gl_BackSecondaryColor = exp2(gl_Vertex); }";
            let fragment = "varying vec4 many[10]; void main() {
                gl_FragColor = gl_Color + gl_SecondaryColor;
                for (int i = 0; i < 10; i++) gl_FragColor += many[i]; }";
            use_program(vertex, fragment).unwrap();
            // The back's colours and the clip distances are more than the device can pass on.
            glEnable(GL_VERTEX_PROGRAM_TWO_SIDE);
            (GL_CLIP_PLANE0..=GL_CLIP_PLANE5).for_each(glEnable);
            for _ in 0..2 {
                draw_quad();
                assert_error(GL_INVALID_OPERATION);
            }
            clear_to(GREEN);
            assert_error(GL_NO_ERROR);
            assert_all(GREEN);
        });
    });
}

#[test]
fn samplers_and_draw_buffers_keep_to_the_devices_limits() {
    on_faulty_gpu(|test| {
        test.run(|| {
            assert_eq!([GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, GL_MAX_DRAW_BUFFERS].map(get_integer), [16, 3]);
            let stage = |name: &str, count, result: &str| {
                let sum: String = (0..count).map(|index| format!("+ texture2D({name}[{index}], vec2(0))")).collect();
                format!("uniform sampler2D {name}[{count}]; void main() {{ {result} {sum}; }}")
            };
            let vertex = stage("heights", 1, "gl_Position = gl_Vertex - vec4(0, 0, 0, 1)");
            use_program(&vertex, &stage("images", 15, "gl_FragColor = vec4(gl_MaxDrawBuffers == 3)")).unwrap();
            draw_quad();
            assert_all(WHITE);
            let log = use_program(&vertex, &stage("images", 16, "gl_FragColor =")).unwrap_err().to_string();
            assert!(log.contains("17 samplers"), "{log}");
        });
    });
}

#[test]
fn drawing_goes_on_after_the_device_runs_out_of_memory() {
    on_faulty_gpu(|test| {
        test.run(|| {
            glEnable(GL_TEXTURE_2D);
            let small = texture_2d(1, 1, &[GREEN], GL_NEAREST);
            control("ALLOCATE_RESULT").store(OUT_OF_DEVICE_MEMORY, Relaxed);
            texture_2d(2048, 2048, &vec![RED; 2048 * 2048], GL_NEAREST);
            draw_quad();
            assert_error(GL_OUT_OF_MEMORY);
            control("ALLOCATE_RESULT").store(0, Relaxed);
            glBindTexture(GL_TEXTURE_2D, small);
            draw_quad();
            assert_all(GREEN);
        });
    });
}

#[test]
fn drawing_goes_on_after_a_pass_or_a_batch_finds_no_memory() {
    for disabled in ["", "dynamic_rendering"] {
        on_faulty_gpu(|test| {
            test.env("ARBVK_DISABLE", disabled).run(|| {
                for (name, colour) in [("ATTACH_RESULT", RED), ("RECORD_RESULT", GREEN)] {
                    control(name).store(OUT_OF_DEVICE_MEMORY, Relaxed);
                    clear_to(BLUE);
                    glFlush();
                    assert_error(GL_OUT_OF_MEMORY);
                    control(name).store(0, Relaxed);
                    clear_to(colour);
                    assert_all(colour);
                }
            });
        });
    }
}

#[test]
fn another_threads_failure_to_record_is_reported_once() {
    on_faulty_gpu(|test| {
        test.env("ARBVK_DISABLE", "software_tuning").run(|| {
            clear_to(BLUE);
            glFinish();
            control("RECORD_RESULT").store(OUT_OF_DEVICE_MEMORY, Relaxed);
            glEnable(GL_SCISSOR_TEST);
            glScissor(0, 0, 1, 1);
            (0..1000).for_each(|_| clear_to(RED));
            glFlush();
            glFinish();
            assert_error(GL_OUT_OF_MEMORY);
            assert_all(BLUE);
            clear_to(GREEN);
            assert_pixel(0, 0, GREEN);
        });
    });
}

#[test]
fn a_submission_that_finds_no_memory_is_tried_again_on_an_idle_device() {
    // The validation layer takes a refused submission for one that was made.
    with_faulty_layer(true, |test| {
        test.run(|| {
            control("REFUSE_RESULT").store(OUT_OF_DEVICE_MEMORY, Relaxed);
            clear_to(GREEN);
            assert_all(GREEN);
        });
    });
}

#[test]
fn a_new_compressed_texture_needs_no_memory_once_it_is_drawn() {
    on_faulty_gpu(|test| {
        test.run(|| {
            texture_2d(1, 1, &[RED], GL_NEAREST);
            let format = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT as i32;
            // SAFETY: no texels are read.
            unsafe { glTexImage2D(GL_TEXTURE_2D, 0, format, 4096, 4096, 0, GL_RGBA, GL_UNSIGNED_BYTE, null()) };
            clear_to(BLUE);
            assert_all(BLUE);
            glEnable(GL_TEXTURE_2D);
            draw_quad();
            counter("draws");
            control("ALLOCATE_RESULT").store(OUT_OF_DEVICE_MEMORY, Relaxed);
            assert_all(CLEAR);
        });
    });
}

#[test]
fn a_lost_device_is_logged_and_no_call_waits_for_it() {
    on_faulty_gpu(|test| {
        test.expect_output("can no longer draw: the Vulkan device was lost").run_in_window(|window| {
            window.swap();
            control("SUBMIT_RESULT").store(DEVICE_LOST, Relaxed);
            for _ in 0..10 {
                let query = generate(glGenQueries);
                glBeginQuery(GL_SAMPLES_PASSED, query);
                draw_quad();
                glEndQuery(GL_SAMPLES_PASSED);
                let mut is_available = 0;
                // SAFETY: the query writes one number, and the sync object is the one just made.
                unsafe {
                    glClientWaitSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), 0, u64::MAX);
                    glGetQueryObjectiv(query, GL_QUERY_RESULT_AVAILABLE, &mut is_available);
                }
                // Programs poll this without ever looking for errors.
                assert_eq!(is_available, 1);
                read_pixel(0, 0);
                window.swap();
                glFinish();
                assert_error(GL_OUT_OF_MEMORY);
            }
        });
    });
}

#[test]
fn a_device_with_only_vulkan_1_0_is_named() {
    on_faulty_gpu(|test| {
        test.expect_output("is passed over: its driver has only Vulkan 1.0").run_without_context(|| {
            control("API_VERSION").store(1 << 22, Relaxed);
            assert!(Pbuffer::new(Format::new(SIZE, SIZE)).is_err());
        });
    });
}
