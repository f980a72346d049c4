//! Commands that neither draw nor swap are still submitted before they pile up.

use arbvk_tests::*;

/// Asserts that repeating `command` leads to submissions by itself.
#[track_caller]
fn assert_bounded(times: usize, mut command: impl FnMut()) {
    let submits = count("submits", || (0..times).for_each(|_| command()));
    // `count` itself submits once.
    assert!(submits >= 2, "nothing was submitted");
}

#[test]
fn clears_are_bounded() {
    run(|| {
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, 1, 1);
        assert_bounded(250_000, || glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT));
    });
}

#[test]
fn blits_and_copies_are_bounded() {
    run(|| {
        assert_bounded(5000, || glBlitFramebuffer(0, 0, 1, 1, 2, 2, 3, 3, GL_COLOR_BUFFER_BIT, GL_NEAREST));
        texture_2d(1, 1, &[RED], GL_NEAREST);
        assert_bounded(5000, || glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1));
    });
}

#[test]
fn stencil_rectangles_are_bounded() {
    run(|| {
        glWindowPos2i(0, 0);
        // SAFETY: the one byte is the whole rectangle.
        assert_bounded(5000, || unsafe {
            glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, [1u8].as_ptr().cast())
        });
        assert_bounded(3000, || glCopyPixels(2, 2, 1, 1, GL_STENCIL));
    });
}
