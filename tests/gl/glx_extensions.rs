//! The GLX extensions of compositors, and those that GLX 1.3 grew from.

use std::ffi::c_ulong;
use std::ptr::{null, null_mut};

use arbvk_tests::*;

use crate::glx::{GLX_BAD_DRAWABLE, attribute, choose, first_glx_error, x_error};
use crate::windows::{assert_shown, assert_window, draw_two_bands, on_every_route};

fn query(window: &Window, drawable: c_ulong, name: i32) -> i32 {
    let mut value = u32::MAX;
    // SAFETY: the result goes to a local.
    unsafe { glXQueryDrawable(window.display, drawable, name, &mut value) };
    value as i32
}

/// Has X fill the upper and the lower half of a pixmap of [`SIZE`].
fn fill_halves(window: &Window, pixmap: c_ulong, pixels: [c_ulong; 2]) {
    let x = xlib();
    // SAFETY: the handles are alive.
    unsafe {
        let pen = (x.XCreateGC)(window.display, pixmap, 0, null_mut());
        for (y, pixel) in [0, SIZE / 2].into_iter().zip(pixels) {
            (x.XSetForeground)(window.display, pen, pixel);
            (x.XFillRectangle)(window.display, pixmap, pen, 0, y, SIZE as u32, SIZE as u32 / 2);
        }
    }
}

/// An X pixmap, and a GLX pixmap of it for textures of this format and target.
fn texture_pixmap(window: &Window, depth: u32, format: i32, target: i32) -> [c_ulong; 2] {
    let config = choose(window, &[GLX_DRAWABLE_TYPE, GLX_PIXMAP_BIT, GLX_BIND_TO_TEXTURE_RGBA_EXT, 1])[0];
    assert_eq!(attribute(window, config, GLX_Y_INVERTED_EXT), 1);
    let wanted = [GLX_TEXTURE_FORMAT_EXT, format, GLX_TEXTURE_TARGET_EXT, target, 0];
    // SAFETY: the handles are alive, and the list ends in 0.
    unsafe {
        let pixmap = (xlib().XCreatePixmap)(window.display, window.id, SIZE as u32, SIZE as u32, depth);
        [pixmap, glXCreatePixmap(window.display, config, pixmap, wanted.as_ptr())]
    }
}

/// Binds the pixmap, and draws it with its first row at the bottom.
fn draw_pixmap(window: &Window, pixmap: c_ulong, target: u32) {
    // SAFETY: the handles are alive.
    unsafe {
        glXBindTexImageEXT(window.display, pixmap, GLX_FRONT_LEFT_EXT, null());
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST as i32);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST as i32);
        glEnable(target);
        draw_quad();
        glDisable(target);
        glXReleaseTexImageEXT(window.display, pixmap, GLX_FRONT_LEFT_EXT);
    }
}

#[track_caller]
fn assert_halves(bottom: Rgba, top: Rgba) {
    assert_rect(0, 0, SIZE, SIZE / 2, bottom);
    assert_rect(0, SIZE / 2, SIZE, SIZE / 2, top);
}

#[test]
fn a_bound_pixmap_has_what_x_drew_with_its_top_row_first() {
    for shared in ["1", "0"] {
        Test::new().env("ARBVK_SHARED_FRAMES", shared).run_in_window(|window| {
            let (rgb, rgba) = (GLX_TEXTURE_FORMAT_RGB_EXT, GLX_TEXTURE_FORMAT_RGBA_EXT);
            for (depth, format, alpha) in [(24, rgb, 255), (24, rgba, 255), (32, rgb, 255), (32, rgba, 0x80)] {
                let [pixmap, bound] = texture_pixmap(window, depth, format, GLX_TEXTURE_2D_EXT);
                assert_eq!(query(window, bound, GLX_TEXTURE_FORMAT_EXT), format);
                for (pixel, [red, green, blue]) in [(0x80ff4000, [255, 0x40, 0]), (0x80002060, [0, 0x20, 0x60])] {
                    fill_halves(window, pixmap, [pixel, 0xff00ff00]);
                    // Pixel transfer is for the program's own pixels.
                    glPixelTransferf(GL_RED_SCALE, 0.0);
                    draw_pixmap(window, bound, GL_TEXTURE_2D);
                    glPixelTransferf(GL_RED_SCALE, 1.0);
                    assert_halves([red, green, blue, alpha], GREEN);
                }
            }
        });
    }
}

#[test]
fn a_pixmap_that_is_bound_only_once_is_followed_from_frame_to_frame() {
    // SAFETY: the handles are alive.
    Test::new().run_in_window(|window| unsafe {
        let [pixmap, bound] = texture_pixmap(window, 24, GLX_TEXTURE_FORMAT_RGB_EXT, GLX_TEXTURE_2D_EXT);
        texture_2d(1, 1, &[WHITE], GL_NEAREST);
        glEnable(GL_TEXTURE_2D);
        glXBindTexImageEXT(window.display, bound, GLX_FRONT_LEFT_EXT, null());
        for (pixel, colour) in [(0xff0000, RED), (0x0000ff, BLUE)] {
            fill_halves(window, pixmap, [pixel, 0x00ff00]);
            query(window, window.id, GLX_BACK_BUFFER_AGE_EXT);
            draw_quad();
            assert_halves(colour, GREEN);
            window.swap();
        }
    });
}

#[test]
fn a_pixmap_that_gl_drew_can_be_a_rectangle_texture() {
    // SAFETY: the handles are alive.
    Test::new().run_in_window(|window| unsafe {
        let [_, bound] = texture_pixmap(window, 24, GLX_TEXTURE_FORMAT_RGB_EXT, GLX_TEXTURE_RECTANGLE_EXT);
        glXMakeCurrent(window.display, bound, window.context);
        draw_two_bands();
        glXMakeCurrent(window.display, window.id, window.context);
        glColor3f(1.0, 1.0, 1.0);
        glMatrixMode(GL_TEXTURE);
        glScalef(SIZE as f32, SIZE as f32, 1.0);
        draw_pixmap(window, bound, GL_TEXTURE_RECTANGLE);
        assert_halves(GREEN, RED);

        let [_, plain] = texture_pixmap(window, 24, GLX_TEXTURE_FORMAT_NONE_EXT, GLX_TEXTURE_2D_EXT);
        let error = |pixmap, buffer| x_error(window, || glXBindTexImageEXT(window.display, pixmap, buffer, null()));
        assert_eq!(error(plain, GLX_FRONT_LEFT_EXT), x11::BadMatch.into());
        assert_eq!(error(bound, GLX_AUX0_EXT), x11::BadValue.into());
    });
}

#[test]
fn the_back_buffer_is_one_frame_old_unless_it_is_new() {
    Test::new().run_in_window(|window| {
        let age = |window: &Window| query(window, window.id, GLX_BACK_BUFFER_AGE_EXT);
        assert_eq!(age(window), 0);
        clear_to(GREEN);
        window.swap();
        assert_eq!(age(window), 1);
        assert_all(GREEN);
        window.swap();
        window.resize(90, 70);
        assert_eq!(age(window), 0);
        let [_, other] = texture_pixmap(window, 24, GLX_TEXTURE_FORMAT_NONE_EXT, GLX_TEXTURE_2D_EXT);
        let error = x_error(window, || _ = query(window, other, GLX_BACK_BUFFER_AGE_EXT));
        assert_eq!(error, first_glx_error(window) + GLX_BAD_DRAWABLE);
    });
}

#[test]
fn copying_a_sub_buffer_shows_only_that_part() {
    for test in on_every_route(|| Test::with_format(Format::new(400, 400))) {
        // SAFETY: the handles are alive.
        test.run_in_window(|window| unsafe {
            clear_to(RED);
            window.swap();
            // A small part and a large one, which take different ways. Each reaches past the window.
            for (corner, colour) in [(390, GREEN), (10, BLUE)] {
                clear_to(colour);
                glXCopySubBufferMESA(window.display, window.id, corner, corner + 1, 500, 500);
                assert_window(window, RED, colour);
                let picture = window.server_picture(window.id);
                let near = [(0, 1), (-1, 1), (0, 0)].map(|(x, y)| picture.at(corner + x, corner + y));
                assert_eq!(near, [colour, RED, RED]);
            }
            assert_all(BLUE);
            glReadBuffer(GL_FRONT);
            assert_pixel(9, 11, RED);
            assert_pixel(10, 11, BLUE);
        });
    }
}

#[test]
fn waiting_for_video_sync_ends_at_a_later_count_with_that_remainder() {
    // SAFETY: the handles are alive, and the results go to locals.
    Test::new().run_in_window(|window| unsafe {
        let pbuffer = glXCreatePbuffer(window.display, choose(window, &[])[0], null());
        for drawable in [window.id, pbuffer] {
            glXMakeCurrent(window.display, drawable, window.context);
            let (mut before, mut after) = (0, 0);
            assert_eq!(glXGetVideoSyncSGI(&mut before), 0);
            assert_eq!(glXWaitVideoSyncSGI(1, 0, &mut after), 0);
            assert!(after > before);
            // A busy server's timer may fire late, and it then reports the count of that moment.
            let is_on_time = |_| glXWaitVideoSyncSGI(5, 3, &mut after) == 0 && after % 5 == 3;
            assert!((0..20).any(is_on_time));
        }
        assert_eq!([glXWaitVideoSyncSGI(0, 0, &mut 0), glXWaitVideoSyncSGI(2, -1, &mut 0)], [GLX_BAD_VALUE; 2]);
    });
}

#[test]
fn sgix_pbuffers_and_pixmaps_are_drawn_to_and_read_from() {
    // SAFETY: the lists end in 0, the handles are alive, and the results go to locals.
    Test::new().run_in_window(|window| unsafe {
        let (display, side) = (window.display, SIZE as u32);
        let mut wanted = [GLX_DRAWABLE_TYPE_SGIX, GLX_PBUFFER_BIT_SGIX, GLX_DOUBLEBUFFER, 0, 0];
        let config = *glXChooseFBConfigSGIX(display, 0, wanted.as_mut_ptr(), &mut 0);
        assert_eq!(glXGetFBConfigFromVisualSGIX(display, glXGetVisualFromFBConfigSGIX(display, config)), config);
        let context = glXCreateContextWithConfigSGIX(display, config, GLX_RGBA_TYPE_SGIX, null_mut(), 1);
        let pbuffer =
            glXCreateGLXPbufferSGIX(display, config, side, side + 1, [GLX_PRESERVED_CONTENTS, 1, 0].as_mut_ptr());
        let (mut height, mut mask) = (0, 0);
        glXQueryGLXPbufferSGIX(display, pbuffer, GLX_HEIGHT_SGIX, &mut height);
        glXSelectEventSGIX(display, pbuffer, GLX_BUFFER_CLOBBER_MASK_SGIX as c_ulong);
        glXGetSelectedEventSGIX(display, pbuffer, &mut mask);
        assert_eq!((height, mask), (side + 1, GLX_BUFFER_CLOBBER_MASK_SGIX as c_ulong));
        glXMakeCurrent(display, pbuffer, context);
        assert_renderer();
        clear_to(BLUE);

        let pixmap = (xlib().XCreatePixmap)(display, window.id, side, side, 24);
        let target = glXCreateGLXPixmapWithConfigSGIX(display, config, pixmap);
        assert_eq!(glXMakeCurrentReadSGI(display, target, pbuffer, context), 1);
        assert_eq!([glXGetCurrentDrawable(), glXGetCurrentReadDrawableSGI()], [target, pbuffer]);
        glWindowPos2i(0, 0);
        glCopyPixels(0, 0, SIZE, SIZE, GL_COLOR);
        glXMakeCurrent(display, window.id, window.context);
        glXDestroyGLXPbufferSGIX(display, pbuffer);
        assert_shown(|| window.server_picture(pixmap), BLUE, BLUE);
    });
}
