//! No call raises a floating-point exception in the program: neither a flag that it tests, nor a trap that it has unmasked.

use std::ffi::c_int;

use arbvk_tests::*;

use crate::geometry::{immediate, square};

#[link(name = "m")]
unsafe extern "C" {
    safe fn feclearexcept(exceptions: c_int) -> c_int;
    safe fn fetestexcept(exceptions: c_int) -> c_int;
    safe fn feraiseexcept(exceptions: c_int) -> c_int;
    safe fn feenableexcept(exceptions: c_int) -> c_int;
    safe fn fegetexcept() -> c_int;
}

/// Invalid operation, division by zero, and overflow.
const SERIOUS: c_int = if cfg!(any(target_arch = "x86", target_arch = "x86_64")) { 0b1101 } else { 0b111 };

fn draw_everything() {
    for mode in [GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES, GL_QUADS] {
        immediate(mode, &square(-0.5, -0.5, 1.0));
        immediate(mode, &[[0.0; 2]; 4]);
    }
}

fn with(switches: &[u32], prepare: impl FnOnce()) {
    switches.iter().copied().for_each(glEnable);
    prepare();
    draw_everything();
}

fn flatten(matrix: u32) {
    glMatrixMode(matrix);
    glScalef(0.0, 1.0, 0.0);
}

/// Ordinary calls whose arithmetic, or the driver's, comes upon zeros and infinities.
// SAFETY: each pointer is to as many values as its command reads.
const CASES: &[(&str, fn())] = unsafe {
    &[
        ("plain draws", draw_everything),
        ("a bitmap", || glBitmap(8, 8, 0.0, 0.0, 8.0, 0.0, [0x55; 32].as_ptr())),
        ("a listed bitmap", || glCallList(list(|| glBitmap(8, 8, 0.0, 0.0, 8.0, 0.0, [0x55; 32].as_ptr())))),
        ("pixels", || glDrawPixels(2, 2, GL_RGBA, GL_UNSIGNED_BYTE, [RED; 4].as_ptr().cast())),
        ("no zoom", || {
            glPixelZoom(0.0, 0.0);
            glCopyPixels(0, 0, 4, 4, GL_COLOR);
        }),
        ("smooth stippled lines", || with(&[GL_LINE_SMOOTH, GL_LINE_STIPPLE], || glLineStipple(2, 0x0f0f))),
        ("stippled outlines", || with(&[GL_LINE_STIPPLE], || glPolygonMode(GL_FRONT, GL_LINE))),
        ("a flat projection", || with(&[GL_CLIP_PLANE0], || flatten(GL_PROJECTION))),
        ("a listed plane", || {
            flatten(GL_MODELVIEW);
            glCallList(list(|| glClipPlane(GL_CLIP_PLANE0, [1.0, 0.0, 0.0, 0.0].as_ptr())));
        }),
        ("no axis", || glRotatef(30.0, 0.0, 0.0, 0.0)),
        ("fog with no depth", || {
            glFogi(GL_FOG_MODE, GL_LINEAR as i32);
            with(&[GL_FOG], || glFogf(GL_FOG_END, 0.0));
        }),
        ("an empty viewport", || with(&[GL_LINE_SMOOTH, GL_LINE_STIPPLE], || glViewport(0, 0, 0, 0))),
        ("a texture", || with(&[GL_TEXTURE_2D], || _ = texture_2d(2, 2, &[GREEN; 4], GL_LINEAR))),
        ("selection", || {
            let mut hits = [0; 64];
            glSelectBuffer(64, hits.as_mut_ptr());
            glRenderMode(GL_SELECT);
            with(&[GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE], || glLoadMatrixf([0.0; 16].as_ptr()));
            glRenderMode(GL_RENDER);
        }),
    ]
};

/// Runs each case in a context of its own, and gives `check` its name after it, and again after the swap.
fn run_cases(check: impl Fn(&str)) {
    for (name, case) in CASES {
        let window = Window::new(c"test", Format::new(SIZE, SIZE)).unwrap();
        assert_renderer();
        check("making a window");
        case();
        check(name);
        window.swap();
        glFinish();
        check(name);
        assert_error(GL_NO_ERROR);
    }
}

fn uncached() -> Test {
    Test::new().env("MESA_SHADER_CACHE_DISABLE", "true")
}

#[test]
fn no_call_sets_a_flag() {
    uncached().run_with_server(|| {
        let raisers = std::cell::RefCell::new(Vec::new());
        run_cases(|name| {
            raisers.borrow_mut().extend((fetestexcept(SERIOUS) != 0).then(|| name.to_owned()));
            feclearexcept(SERIOUS);
        });
        assert_eq!(raisers.take(), [""; 0]);
    });
}

#[test]
fn no_call_clears_a_flag() {
    Test::new().run_with_server(|| {
        feraiseexcept(SERIOUS);
        run_cases(|name| assert_eq!(fetestexcept(SERIOUS), SERIOUS, "after {name}"));
    });
}

#[test]
fn no_call_springs_a_trap() {
    uncached().run_with_server(|| {
        feenableexcept(SERIOUS);
        let traps = fegetexcept();
        run_cases(|name| assert_eq!(fegetexcept(), traps, "after {name}"));

        let _window = Window::new(c"test", Format::new(SIZE, SIZE)).unwrap();
        glColor3d(1e300, 0.0, 0.0);
        glScalef(f32::MAX, f32::INFINITY, f32::NAN);
        glScalef(f32::MAX, 0.0, 0.0);
        with(&[GL_LIGHTING], || ());
    });
}
