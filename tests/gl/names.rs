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

#[test]
fn a_name_that_another_context_gives_to_a_new_object_stands_for_that() {
    Test::new().run_with_pbuffer(|first| {
        let make = |colour: Rgba| {
            let shown = list(|| glColor4ub(colour[0], colour[1], colour[2], 255));
            [texture_2d(1, 1, &[colour], GL_NEAREST), buffer(GL_ARRAY_BUFFER, &[colour], GL_STATIC_DRAW), shown]
        };
        let names @ [texture, stored, shown] = make(RED);
        let check = |colour| {
            glCallList(shown);
            draw_quad();
            assert_all(colour);
            glColor3f(1.0, 1.0, 1.0);
            glEnable(GL_TEXTURE_2D);
            glBindTexture(GL_TEXTURE_2D, texture);
            clear_to(BLACK);
            draw_quad();
            assert_all(colour);
            glDisable(GL_TEXTURE_2D);
            let mut read = BLACK;
            glBindBuffer(GL_ARRAY_BUFFER, stored);
            // SAFETY: both hold four bytes.
            unsafe { glGetBufferSubData(GL_ARRAY_BUFFER, 0, 4, read.as_mut_ptr().cast()) };
            assert_eq!(read, colour);
        };
        check(RED);
        // The first context stays current, and so is not told by being bound again.
        let replace = || {
            let _other = first.sharing(Format::new(SIZE, SIZE)).unwrap();
            // SAFETY: each call deletes one name.
            unsafe { (glDeleteTextures(1, &texture), glDeleteBuffers(1, &stored), glDeleteLists(shown, 1)) };
            assert_eq!(make(GREEN), names);
            glFinish();
        };
        std::thread::scope(|scope| scope.spawn(replace).join().unwrap());
        check(GREEN);
    });
}
