//! EXT_direct_state_access.

use arbvk_tests::*;

use crate::images::*;

fn fill_named(texture: u32, color: Rgba) {
    glTextureParameteriEXT(texture, GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST as i32);
    // SAFETY: there is the one texel.
    unsafe { glTextureImage2DEXT(texture, GL_TEXTURE_2D, 0, 4, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&color)) };
}

#[test]
fn a_named_texture_changes_and_the_bound_one_does_not() {
    run(|| {
        let bound = texture_2d(1, 1, &[RED], GL_NEAREST);
        fill_named(9, GREEN);
        draw_texture();
        assert_all(RED);
        fill_named(bound, YELLOW);
        draw_texture();
        assert_all(YELLOW);
        glBindMultiTextureEXT(GL_TEXTURE1, GL_TEXTURE_2D, 9);
        glEnableIndexedEXT(GL_TEXTURE_2D, 1);
        draw_texture();
        assert_all(GREEN);
        assert_eq!([GL_ACTIVE_TEXTURE, GL_TEXTURE_BINDING_2D].map(get_integer), [GL_TEXTURE0 as i32, bound as i32]);
        glTextureParameteriEXT(9, GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_NEAREST as i32);
        assert_error(GL_INVALID_OPERATION);
    });
}

#[test]
fn a_list_names_its_objects_when_it_is_called() {
    run(|| {
        texture_2d(1, 1, &[RED], GL_NEAREST);
        let commands = list(|| {
            fill_named(9, GREEN);
            glMatrixTranslatefEXT(GL_TEXTURE1, 3.0, 0.0, 0.0);
            glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE as i32);
        });
        assert_eq!(glIsTexture(9), GL_FALSE);
        glCallList(commands);
        assert_eq!(texels(GL_TEXTURE_2D, 0), [RED]);
        glBindTexture(GL_TEXTURE_2D, 9);
        glColor3f(1.0, 0.0, 0.0);
        draw_texture();
        assert_all(GREEN);
        let mut matrix = [0.0; 16];
        // SAFETY: there is room for a matrix.
        unsafe { glGetFloatIndexedvEXT(GL_TEXTURE_MATRIX, 1, matrix.as_mut_ptr()) };
        assert_eq!((matrix[12], get_integer(GL_MATRIX_MODE)), (3.0, GL_MODELVIEW as i32));
    });
}

#[test]
fn a_draw_is_set_up_without_binding_anything() {
    run(|| {
        let program = link(&[(GL_FRAGMENT_SHADER, "uniform vec4 tint; void main() { gl_FragColor = tint; }")]).unwrap();
        let (array, corners) = (generate(glGenVertexArrays), [-1.0f32, -1.0, 3.0, -1.0, -1.0, 3.0]);
        glProgramUniform4fEXT(program, uniform_location(program, "tint"), 0.0, 0.0, 1.0, 1.0);
        // SAFETY: the size is the array's.
        unsafe { glNamedBufferDataEXT(5, size_of_val(&corners) as isize, pointer(&corners), GL_STATIC_DRAW) };
        glVertexArrayVertexOffsetEXT(array, 5, 2, GL_FLOAT, 0, 0);
        glEnableVertexArrayEXT(array, GL_VERTEX_ARRAY);
        glNamedRenderbufferStorageEXT(6, GL_RGBA8, SIZE, SIZE);
        glNamedFramebufferRenderbufferEXT(7, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 6);
        assert_eq!(glCheckNamedFramebufferStatusEXT(7, GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
        let bindings = [GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_ARRAY_BUFFER_BINDING, GL_FRAMEBUFFER_BINDING];
        assert_eq!(bindings.map(get_integer), [0; 4]);

        glUseProgram(program);
        glBindVertexArray(array);
        glBindFramebuffer(GL_FRAMEBUFFER, 7);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        assert_all(BLUE);
    });
}

#[test]
fn naming_a_matrix_does_not_keep_draws_apart() {
    run(|| {
        let draws = count("draws", || {
            for _ in 0..50 {
                glMatrixRotatefEXT(GL_MODELVIEW, 1.0, 0.0, 0.0, 1.0);
                draw_quad();
            }
        });
        assert_eq!(draws, 1);
    });
}
