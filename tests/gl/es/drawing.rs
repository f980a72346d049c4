//! Vertices, points, blending and transform feedback.

use super::*;

#[test]
fn a_point_has_the_size_that_its_shader_gives() {
    run_es([2, 0], || {
        use_fragment("void main() { gl_FragColor = vec4(step(0.5, gl_PointCoord), 0, 1); }");
        glVertexAttrib2f(CORNER, 0.5, 0.5);
        glDrawArrays(GL_POINTS, 0, 1);
        assert_rect(28, 28, 4, 4, GREEN);
        assert_rect(32, 32, 4, 4, RED);
        assert_pixel(36, 32, CLEAR);
    });
}

#[test]
fn vertices_may_be_fixed_point_or_half_floats() {
    run_es([2, 0], || {
        use_fragment("void main() { gl_FragColor = vec4(1); }");
        glEnableVertexAttribArray(CORNER);
        let (fixed, halves) = ([0, 0, 2 << 16, 0, 0, 2 << 16], [0u16, 0, 0x4000, 0, 0, 0x4000]);
        for (kind, pointer) in [(GL_FIXED, fixed.as_ptr().cast()), (GL_HALF_FLOAT_OES, halves.as_ptr().cast())] {
            clear_to(CLEAR);
            // SAFETY: the arrays have three vertices, and outlive the draw.
            unsafe { glVertexAttribPointer(CORNER, 2, kind, GL_FALSE, 0, pointer) };
            glDrawArrays(GL_TRIANGLES, 0, 3);
            assert_all(WHITE);
        }
    });
}

#[test]
fn a_signed_word_can_hold_zero_in_strict_mode_too() {
    run_strictly([3, 0], || {
        let vertex = "attribute vec4 word; void main() { gl_Position = word + vec4(0, 0, 0, 1); gl_PointSize = 2.0 + 30.0 * word.w; }";
        let word = attribute_location(use_program(vertex, HALF_RED).unwrap(), "word") as u32;
        glEnableVertexAttribArray(word);
        // SAFETY: the array is static, and has one vertex.
        unsafe { glVertexAttribPointer(word, 4, GL_INT_2_10_10_10_REV, GL_TRUE, 0, [0u32].as_ptr().cast()) };
        glDrawArrays(GL_POINTS, 0, 1);
        assert_pixel(32, 32, [128, 0, 0, 255]);
        assert_pixel(34, 32, CLEAR);
    });
}

#[test]
fn a_discarded_depth_buffer_is_neither_loaded_nor_stored() {
    run_es([2, 0], || {
        use_fragment(HALF_RED);
        // SAFETY: there is one name.
        let discard = || unsafe { glDiscardFramebufferEXT(GL_FRAMEBUFFER, 1, &GL_DEPTH_EXT) };
        let frame = || {
            discard();
            fill_viewport();
            discard();
        };
        assert_eq!([count("loads_saved", frame), count("stores_saved", frame)], [1, 1]);
    });
}

#[test]
fn strict_mode_captures_neither_indexed_draws_nor_more_than_fits() {
    run_strictly([3, 0], || {
        let vertex = "#version 300 es\nout float id; void main() { id = float(gl_VertexID); gl_PointSize = 1.0; }";
        let sources = [(GL_VERTEX_SHADER, vertex), (GL_FRAGMENT_SHADER, "#version 300 es\nvoid main() {}")];
        glUseProgram(link_capturing(&sources, &[c"id"], false).unwrap());
        let captured = buffer(GL_TRANSFORM_FEEDBACK_BUFFER, &[-1f32; 2], GL_STATIC_DRAW);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
        glBeginTransformFeedback(GL_POINTS);
        // SAFETY: there is one index.
        unsafe { glDrawElements(GL_POINTS, 1, GL_UNSIGNED_BYTE, [0u8].as_ptr().cast()) };
        assert_error(GL_INVALID_OPERATION);
        glDrawArrays(GL_POINTS, 0, 3);
        assert_error(GL_INVALID_OPERATION);
        glDrawArrays(GL_POINTS, 5, 2);
        glEndTransformFeedback();
        let mapped = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 8, GL_MAP_READ_BIT);
        // SAFETY: eight bytes are mapped.
        assert_eq!(unsafe { *mapped.cast::<[f32; 2]>() }, [5.0, 6.0]);
    });
}

#[test]
fn strict_mode_refuses_what_only_the_desktop_has() {
    run_strictly([3, 0], || {
        glBlendFunc(GL_ONE, GL_SRC_ALPHA_SATURATE);
        assert_error(GL_NO_ERROR);
        glEnable(GL_TEXTURE_2D);
        assert_error(GL_INVALID_ENUM);
        glClear(GL_ACCUM_BUFFER_BIT);
        assert_error(GL_INVALID_VALUE);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, 9);
        assert_error(GL_INVALID_OPERATION);
        glBindVertexArray(generate(glGenVertexArrays));
        // SAFETY: nothing is drawn.
        unsafe { glVertexAttribPointer(0, 1, GL_BYTE, GL_FALSE, 0, c"".as_ptr().cast()) };
        assert_error(GL_INVALID_OPERATION);
    });
}
