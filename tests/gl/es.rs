//! OpenGL ES: its contexts, and the rules in which it differs from desktop OpenGL.

use arbvk_tests::*;

#[test]
fn a_context_of_es_has_its_own_strings_and_commands() {
    run_es([2, 0], || {
        assert!(is_es() && has_version([2, 0]));
        assert!(get_string(GL_SHADING_LANGUAGE_VERSION).starts_with("OpenGL ES GLSL ES "));
        glBegin(GL_TRIANGLES);
        assert_error(GL_INVALID_OPERATION);
        let vertex = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }";
        use_program(vertex, "void main() { gl_FragColor = vec4(1); }").unwrap();
        clear_to(GREEN);
        assert_all(GREEN);
    });
}
