//! Transform feedback, on the device and on the host.

use arbvk_tests::*;

use crate::geometry::*;

const DOUBLING: &str = "#version 130
    out vec2 twice;
    flat out int number;
    void main() {
        gl_Position = ftransform();
        gl_FrontColor = gl_Color;
        twice = 2.0 * gl_Vertex.xy;
        number = gl_VertexID;
    }";

/// Runs `body` with the device's transform feedback, if it has any, and without.
fn both_ways(body: fn()) {
    run_from([3, 0], body);
    Test::new().env("ARBVK_BASELINE", "0").env("ARBVK_DISABLE", "transform_feedback").run(body);
}

fn use_doubling(varyings: &[&std::ffi::CStr], separately: bool) -> u32 {
    let program = link_capturing(&[(GL_VERTEX_SHADER, DOUBLING)], varyings, separately).unwrap();
    glUseProgram(program);
    program
}

/// Binds a new buffer of `words` words, each of which is -1.
fn bind_target(index: u32, words: usize) -> u32 {
    let name = buffer(GL_TRANSFORM_FEEDBACK_BUFFER, &vec![-1f32; words], GL_STREAM_READ);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index, name);
    name
}

fn contents<T: Copy + Default, const N: usize>(buffer: u32) -> [T; N] {
    let mut words = [T::default(); N];
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    // SAFETY: the size is the array's own.
    unsafe { glGetBufferSubData(GL_COPY_READ_BUFFER, 0, size_of_val(&words) as isize, words.as_mut_ptr().cast()) };
    words
}

fn capturing(mode: u32, draw: impl FnOnce()) {
    glBeginTransformFeedback(mode);
    draw();
    glEndTransformFeedback();
}

/// The primitives that `draw` generates, and those that it writes.
fn counted(draw: impl FnOnce()) -> [u32; 2] {
    let targets = [GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];
    let queries = targets.map(|target| (target, generate(glGenQueries)));
    queries.iter().for_each(|&(target, query)| glBeginQuery(target, query));
    draw();
    queries.map(|(target, query)| {
        let mut result = 0;
        glEndQuery(target);
        // SAFETY: the result is one number.
        unsafe { glGetQueryObjectuiv(query, GL_QUERY_RESULT, &mut result) };
        result
    })
}

fn use_positions(buffer: u32) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glEnableClientState(GL_VERTEX_ARRAY);
    // SAFETY: the pointer is an offset in the buffer.
    unsafe { glVertexPointer(2, GL_FLOAT, 0, std::ptr::null()) };
}

#[test]
fn vertices_are_captured_however_they_are_supplied_and_are_drawn_too() {
    both_ways(|| {
        use_pixel_coordinates();
        use_doubling(&[c"twice"], false);
        let corners = [[1.0, 1.0], [21.0, 1.0], [1.0, 21.0]];
        let compiled = list(|| immediate(GL_TRIANGLES, &corners));
        use_positions(buffer(GL_ARRAY_BUFFER, &corners, GL_STATIC_DRAW));
        let ways: [&dyn Fn(); 3] =
            [&|| immediate(GL_TRIANGLES, &corners), &|| glCallList(compiled), &|| glDrawArrays(GL_TRIANGLES, 0, 3)];
        for (draw, mode) in ways.into_iter().flat_map(|draw| [(draw, GL_FILL), (draw, GL_LINE)]) {
            let target = bind_target(0, 7);
            clear_to(BLACK);
            glPolygonMode(GL_FRONT_AND_BACK, mode);
            glLineWidth(3.0);
            assert_eq!(counted(|| capturing(GL_TRIANGLES, draw)), [1, 1]);
            assert_eq!(contents::<f32, _>(target), [2.0, 2.0, 42.0, 2.0, 2.0, 42.0, -1.0]);
            assert_ne!(read_pixel(1, 10), BLACK);
        }
    });
}

#[test]
fn strips_become_lists_and_stop_at_the_first_primitive_that_does_not_fit() {
    both_ways(|| {
        use_doubling(&[c"number", c"twice"], true);
        use_positions(buffer(GL_ARRAY_BUFFER, &[[0f32; 2]; 400], GL_STATIC_DRAW));
        let (numbers, _) = (bind_target(0, 100), bind_target(1, 2 * 7));
        assert_eq!(counted(|| capturing(GL_TRIANGLES, || glDrawArrays(GL_TRIANGLE_STRIP, 10, 302))), [300, 2]);
        assert_eq!(contents::<u32, _>(numbers), [10, 11, 12, 12, 11, 13, (-1f32).to_bits()]);
    });
}

#[test]
fn a_vertex_keeps_its_number_wherever_its_array_is() {
    both_ways(|| {
        use_doubling(&[c"number"], false);
        let positions = [[0f32; 2]; 1000];
        for (is_in_buffer, count) in [(false, 3), (false, 900), (true, 3), (true, 900)] {
            use_positions(if is_in_buffer { buffer(GL_ARRAY_BUFFER, &positions, GL_STATIC_DRAW) } else { 0 });
            if !is_in_buffer {
                // SAFETY: the array outlives the draw.
                unsafe { glVertexPointer(2, GL_FLOAT, 0, positions.as_ptr().cast()) };
            }
            let numbers = bind_target(0, 1000);
            capturing(GL_POINTS, || glDrawArrays(GL_POINTS, 70, count));
            assert_eq!(contents::<u32, _>(numbers), [70, 71, 72]);
        }
    });
}

#[test]
fn a_paused_capture_goes_on_where_it_stopped_and_can_be_drawn() {
    both_ways(|| {
        use_pixel_coordinates();
        use_doubling(&[c"twice"], false);
        let object = generate(glGenTransformFeedbacks);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
        let target = bind_target(0, 64);
        clear_to(BLACK);
        glEnable(GL_RASTERIZER_DISCARD);
        capturing(GL_POINTS, || {
            immediate(GL_POINTS, &[[1.25, 1.25]]);
            glPauseTransformFeedback();
            immediate(GL_POINTS, &[[2.25, 2.25]]);
            glFinish();
            glResumeTransformFeedback();
            immediate(GL_POINTS, &[[3.25, 3.25]]);
        });
        glClearColor(1.0, 0.0, 0.0, 1.0);
        glClear(GL_COLOR_BUFFER_BIT);
        glDisable(GL_RASTERIZER_DISCARD);
        glUseProgram(0);
        use_positions(target);
        glDrawTransformFeedback(GL_POINTS, object);
        assert_eq!([1, 2, 3, 4, 6].map(|at| read_pixel(at, at)), [BLACK, WHITE, BLACK, BLACK, WHITE]);
    });
}

#[test]
fn misuse_is_refused() {
    both_ways(|| {
        glBeginTransformFeedback(GL_POINTS);
        assert_error(GL_INVALID_OPERATION);
        let program = use_doubling(&[c"twice"], false);
        let target = bind_target(0, 8);
        let mistakes: [&dyn Fn(); 6] = [
            &|| glDrawArrays(GL_LINES, 0, 2),
            &|| glUseProgram(0),
            &|| glLinkProgram(program),
            &|| glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, target),
            &|| glBeginTransformFeedback(GL_POINTS),
            &glResumeTransformFeedback,
        ];
        capturing(GL_POINTS, || {
            for mistake in mistakes {
                mistake();
                assert_error(GL_INVALID_OPERATION);
            }
        });
        for varyings in [[c"twice", c"twice"], [c"twice", c"absent"]] {
            let log = link_capturing(&[(GL_VERTEX_SHADER, DOUBLING)], &varyings, false).unwrap_err().to_string();
            assert!(log.contains(varyings[1].to_str().unwrap()), "{log}");
        }
    });
}

#[test]
fn what_a_geometry_stage_emits_is_counted_and_is_drawn_without_waiting() {
    run_from([3, 2], || {
        let vertex = "#version 150 compatibility\n void main() { gl_Position = gl_Vertex; }";
        let geometry = "#version 150
            layout(points) in;
            layout(points, max_vertices = 4) out;
            out vec2 place;
            void main() {
                for (int i = 0; i < int(gl_in[0].gl_Position.x); i++) {
                    place = vec2(gl_in[0].gl_Position.y, i) + 0.5;
                    EmitVertex();
                }
            }";
        let stages = [(GL_VERTEX_SHADER, vertex), (GL_GEOMETRY_SHADER, geometry)];
        glUseProgram(link_capturing(&stages, &[c"place"], false).unwrap());
        let (target, draw) = (bind_target(0, 2 * 4), || immediate(GL_POINTS, &[[2.0, 7.0], [0.0, 8.0], [3.0, 9.0]]));
        glEnable(GL_RASTERIZER_DISCARD);
        assert_eq!(counted(draw), [5, 0]);
        assert_eq!(counted(|| capturing(GL_POINTS, draw)), [5, 4]);
        capturing(GL_POINTS, draw);
        glDisable(GL_RASTERIZER_DISCARD);
        glUseProgram(0);
        use_pixel_coordinates();
        use_positions(target);
        clear_to(BLACK);
        assert_eq!(count("waits", || glDrawTransformFeedback(GL_POINTS, 0)), 0);
        assert_eq!(lit_pixels(&Picture::read(0, 0, SIZE, SIZE)), 4);
        assert_eq!(contents::<f32, _>(target), [7.5, 0.5, 7.5, 1.5, 9.5, 0.5, 9.5, 1.5]);
    });
}

#[test]
fn captures_share_a_pass_unless_one_reads_what_another_wrote() {
    both_ways(|| {
        use_doubling(&[c"twice"], false);
        glEnable(GL_RASTERIZER_DISCARD);
        let (source, targets) =
            (buffer(GL_ARRAY_BUFFER, &[1f32; 128], GL_STATIC_DRAW), [0; 4].map(|_| bind_target(0, 128)));
        let double = |from, to| {
            use_positions(from);
            glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, to);
            capturing(GL_POINTS, || glDrawArrays(GL_POINTS, 0, 64));
        };
        let objects = targets.map(|_| generate(glGenTransformFeedbacks));
        let apart = || {
            for (object, target) in objects.into_iter().zip(targets) {
                glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
                double(source, target);
            }
            glFinish();
        };
        assert!(count_again("passes", apart) <= 1);
        (0..6).for_each(|step| double(targets[step % 2], targets[1 - step % 2]));
        // This one must not overtake the read of its target.
        double(targets[0], targets[2]);
        double(source, targets[0]);
        assert_eq!([0, 1, 2, 3].map(|at| contents::<f32, 128>(targets[at])[127]), [2.0, 64.0, 256.0, 2.0]);
    });
}
