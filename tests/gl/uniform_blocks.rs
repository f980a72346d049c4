//! Drawing with uniform blocks.

use arbvk_tests::*;

const VERTEX: &str = "#version 150 compatibility
    uniform Object { vec2 place; uint unused; vec4 tint; };
    void main() { gl_Position = vec4(gl_Vertex.xy / 8.0 + place, 0, 1); }";
const FRAGMENT: &str = "#version 150 compatibility
    uniform Object { vec2 place; uint unused; vec4 tint; };
    out vec4 colour;
    void main() { colour = tint; }";

/// 64 objects that tile the framebuffer: the left half red, and the right half green.
fn objects() -> Vec<[f32; 8]> {
    let object = |index: u8| {
        let ([x, y], green) =
            ([index % 8, index / 8].map(|step| f32::from(step) / 4.0 - 0.875), f32::from(index % 8 / 4));
        [x, y, 0.0, 0.0, 1.0 - green, green, 0.0, 1.0]
    };
    (0..64).map(object).collect()
}

#[test]
fn objects_with_a_block_each_become_one_draw() {
    run_from([3, 3], || {
        use_program(VERTEX, FRAGMENT).unwrap();
        let name = buffer(GL_UNIFORM_BUFFER, &objects(), GL_DYNAMIC_DRAW);
        let by_range = || {
            for index in 0..64 {
                glBindBufferRange(GL_UNIFORM_BUFFER, 0, name, 32 * index, 32);
                draw_quad();
            }
        };
        let rewritten = || {
            glBindBufferBase(GL_UNIFORM_BUFFER, 0, name);
            for object in objects() {
                // SAFETY: the size is the array's own.
                unsafe { glBufferSubData(GL_UNIFORM_BUFFER, 0, 32, object.as_ptr().cast()) };
                draw_quad();
            }
        };
        for draw in [&by_range as &dyn Fn(), &rewritten] {
            clear_to(BLACK);
            assert!(count_again("draws", draw) <= 2);
            assert_rect(0, 0, 32, 64, RED);
            assert_rect(32, 0, 32, 64, GREEN);
        }
    });
}

#[test]
fn a_block_follows_its_binding_point() {
    run_from([3, 3], || {
        let program = link(&[(GL_FRAGMENT_SHADER, FRAGMENT)]).unwrap();
        glUseProgramObjectARB(program);
        glBindBufferRange(GL_UNIFORM_BUFFER, 5, buffer(GL_UNIFORM_BUFFER, &objects(), GL_STATIC_DRAW), 4 * 32, 32);
        draw_quad();
        assert_all([0; 4]);
        glUniformBlockBinding(program, 0, 5);
        draw_quad();
        assert_all(GREEN);
        glUniformBlockBinding(program, 1, 5);
        assert_error(GL_INVALID_VALUE);
    });
}
