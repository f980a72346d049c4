//! The names of objects.

use arbvk_tests::*;

type Generate = unsafe fn(i32, *mut u32);
type Delete = unsafe fn(i32, *const u32);

#[test]
fn freed_names_are_used_again_lowest_first() {
    // SAFETY: each call is given as many names as it is told.
    run(|| unsafe {
        let kinds: [(Generate, Delete); 8] = [
            (glGenTextures, glDeleteTextures),
            (glGenBuffers, glDeleteBuffers),
            (glGenQueries, glDeleteQueries),
            (glGenSamplers, glDeleteSamplers),
            (glGenFramebuffers, glDeleteFramebuffers),
            (glGenRenderbuffers, glDeleteRenderbuffers),
            (glGenVertexArrays, glDeleteVertexArrays),
            (glGenProgramsARB, glDeleteProgramsARB),
        ];
        for (generator, delete) in kinds {
            let mut names = [0; 5];
            generator(5, names.as_mut_ptr());
            delete(2, [4, 2].as_ptr());
            generator(5, names.as_mut_ptr());
            assert_eq!(names, [2, 4, 6, 7, 8]);
        }

        assert_eq!(glGenLists(8), 1);
        glDeleteLists(2, 1);
        glDeleteLists(4, 3);
        assert_eq!([2, 2, 1, 1].map(glGenLists), [4, 9, 2, 6]);

        let (shader, program) = (glCreateShader(GL_VERTEX_SHADER), glCreateProgram());
        glDeleteShader(shader);
        assert_eq!([glCreateProgram(), glCreateProgram()], [shader, program + 1]);
    });
}

#[test]
fn a_name_that_is_used_again_has_nothing_of_its_last_object() {
    // SAFETY: the call deletes one name.
    run(|| unsafe {
        glEnable(GL_TEXTURE_2D);
        let red = texture_2d(1, 1, &[RED], GL_NEAREST);
        draw_quad();
        glDeleteTextures(1, &red);
        assert_eq!(generate(glGenTextures), red);
        glBindTexture(GL_TEXTURE_2D, red);
        draw_quad();
        assert_all(WHITE);
    });
}
