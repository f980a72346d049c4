//! EGL on Wayland, under a headless Weston.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, fs, thread};

use arbvk_tests::*;
use tempfile::TempDir;
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::{wl_compositor::WlCompositor, wl_registry::WlRegistry, wl_surface::WlSurface};
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, delegate_noop};
use wayland_egl::WlEglSurface;
use wayland_protocols::xdg::shell::client::xdg_surface::{self, XdgSurface};
use wayland_protocols::xdg::shell::client::{xdg_toplevel::XdgToplevel, xdg_wm_base::XdgWmBase};

use crate::displays::INITIALIZATION_FAILED;
use crate::egl::start;
use crate::hardware::{control, on_faulty_gpu};
use crate::windows::{assert_shown, draw_two_bands};

const SOCKET: &str = "weston";
const SCREEN: [i32; 2] = [160, 120];

struct Weston {
    process: Child,
    directory: TempDir,
}

impl Weston {
    fn start() -> Self {
        let directory = tempfile::tempdir().unwrap();
        need_display();
        let process = Command::new("weston")
            .args(["--backend=headless-backend.so", "--use-pixman", "--no-config", "--debug"])
            .args([format!("--socket={SOCKET}"), format!("--width={}", SCREEN[0]), format!("--height={}", SCREEN[1])])
            .env("XDG_RUNTIME_DIR", directory.path())
            .stderr(Stdio::null())
            .spawn()
            .expect("weston is installed");
        let mut weston = Self { process, directory };
        while !weston.directory.path().join(SOCKET).exists() {
            assert!(weston.process.try_wait().unwrap().is_none(), "weston stopped");
            thread::sleep(Duration::from_millis(20));
        }
        weston
    }
}

impl Drop for Weston {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn screenshot() -> Picture {
    let directory = tempfile::tempdir_in(env::var_os("XDG_RUNTIME_DIR").unwrap()).unwrap();
    let mut command = Command::new("weston-screenshooter");
    assert!(command.current_dir(&directory).env("XDG_PICTURES_DIR", directory.path()).status().unwrap().success());
    Picture::load(&fs::read_dir(&directory).unwrap().next().unwrap().unwrap().path()).unwrap()
}

struct Client;
delegate_noop!(Client: WlCompositor);
delegate_noop!(Client: ignore WlSurface);
delegate_noop!(Client: ignore XdgWmBase);
delegate_noop!(Client: ignore XdgToplevel);

impl Dispatch<WlRegistry, GlobalListContents> for Client {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: <WlRegistry as Proxy>::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<XdgSurface, ()> for Client {
    fn event(
        _: &mut Self,
        surface: &XdgSurface,
        event: xdg_surface::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let xdg_surface::Event::Configure { serial } = event {
            surface.ack_configure(serial);
        }
    }
}

/// A compositor shows a surface only once it has a role, and never asks for the next frame of one that it does not show.
fn open_window(connection: &Connection, is_shown: bool) -> WlSurface {
    let (globals, mut queue) = registry_queue_init::<Client>(connection).unwrap();
    let handle = &queue.handle();
    let surface = globals.bind::<WlCompositor, _, _>(handle, 1..=4, ()).unwrap().create_surface(handle, ());
    let shell: XdgWmBase = globals.bind(handle, 1..=1, ()).unwrap();
    if is_shown {
        shell.get_xdg_surface(&surface, handle, ()).get_toplevel(handle, ()).set_fullscreen(None);
    }
    surface.commit();
    // The compositor sends the first configure event when it is next idle.
    for _ in 0..2 {
        queue.roundtrip(&mut Client).unwrap();
    }
    std::mem::forget(queue);
    surface
}

/// What to ask of a window.
#[derive(Clone, Copy, Default)]
struct Wish {
    is_hidden: bool,
    alpha_bits: i32,
    present_opaque: i32,
}

/// Runs `body` with a context current on a window of 40 by 30, and gives it a function that swaps.
fn run_on_weston(test: Test, wish: Wish, body: impl FnOnce(&WlEglSurface, &dyn Fn())) {
    const EGL_PRESENT_OPAQUE_EXT: i32 = 0x31df;
    let weston = (!is_body_process()).then(Weston::start);
    let directory = weston.as_ref().map_or(Path::new(""), |weston| weston.directory.path());
    // SAFETY: the handles are alive, and the attribute list ends in `EGL_NONE`.
    test.env("XDG_RUNTIME_DIR", directory).env("WAYLAND_DISPLAY", SOCKET).run_without_context(|| unsafe {
        let connection = Connection::connect_to_env().unwrap();
        let window = WlEglSurface::new(open_window(&connection, !wish.is_hidden).id(), 40, 30).unwrap();
        let display = eglGetDisplay(connection.backend().display_ptr().cast());
        let (config, context) = start(display, &[EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_ALPHA_SIZE, wish.alpha_bits]);
        let attributes = [EGL_PRESENT_OPAQUE_EXT, wish.present_opaque, EGL_NONE];
        let surface = eglCreateWindowSurface(display, config, window.ptr() as usize, attributes.as_ptr());
        assert_eq!(eglMakeCurrent(display, surface, surface, context), 1);
        assert_renderer();
        body(&window, &|| assert_eq!(eglSwapBuffers(display, surface), 1));

        // Programs destroy these two in either order.
        drop(window);
        eglMakeCurrent(display, null_mut(), null_mut(), null_mut());
        assert_eq!([eglDestroySurface(display, surface), eglTerminate(display)], [1, 1]);
    });
}

fn with_and_without_swapchain() -> [Test; 2] {
    ["1", "0"].map(|swapchain| Test::new().env("ARBVK_SWAPCHAIN", swapchain))
}

fn fill_the_screen(window: &WlEglSurface, swap: &dyn Fn()) {
    assert_eq!(get_integers(GL_VIEWPORT), [0, 0, 40, 30]);
    swap();
    let [width, height] = SCREEN;
    window.resize(width, height, 0, 0);
    glViewport(0, 0, width, height);
    for _ in 0..6 {
        draw_two_bands();
        swap();
    }
    assert_shown(screenshot, RED, GREEN);
}

#[test]
fn a_wayland_window_shows_frames_and_follows_its_size() {
    with_and_without_swapchain().into_iter().for_each(|test| run_on_weston(test, Wish::default(), fill_the_screen));
}

#[test]
fn a_wayland_window_gets_the_gamma() {
    for test in with_and_without_swapchain() {
        run_on_weston(test.flags(["--gamma=2"]), Wish::default(), |window, swap| {
            window.resize(SCREEN[0], SCREEN[1], 0, 0);
            for _ in 0..6 {
                clear_to([16, 64, 255, 255]);
                swap();
            }
            assert_shown(screenshot, [64, 128, 255, 255], [64, 128, 255, 255]);
        });
    }
}

#[test]
fn a_wayland_window_whose_swapchain_is_refused_still_shows_frames() {
    on_faulty_gpu(|test| {
        run_on_weston(test, Wish::default(), |window, swap| {
            control("CREATE_RESULT").store(INITIALIZATION_FAILED, Relaxed);
            fill_the_screen(window, swap);
            assert!(control("SWAPCHAINS_MADE").load(Relaxed) <= 1);
        });
    });
}

#[test]
fn a_hidden_wayland_window_does_not_block_a_swap() {
    for test in with_and_without_swapchain() {
        run_on_weston(test, Wish { is_hidden: true, ..Wish::default() }, |_, swap| {
            for colour in [RED, GREEN].repeat(3) {
                clear_to(colour);
                swap();
                assert_all(colour);
            }
        });
    }
}

#[test]
fn a_wayland_swapchain_never_tears_and_blends_where_the_config_has_alpha() {
    const MAILBOX: i32 = 1;
    const OPAQUE: i32 = 1;
    const PREMULTIPLIED: i32 = 2;
    for (alpha_bits, present_opaque, expected) in [(0, 0, OPAQUE), (8, 0, PREMULTIPLIED), (8, 1, OPAQUE)] {
        on_faulty_gpu(|test| {
            run_on_weston(test, Wish { alpha_bits, present_opaque, ..Wish::default() }, |_, swap| {
                for interval in [0, 1] {
                    // SAFETY: the display is the current one.
                    unsafe { eglSwapInterval(eglGetCurrentDisplay(), interval) };
                    swap();
                }
                let made =
                    ["SWAPCHAINS_MADE", "PRESENT_MODE", "COMPOSITE_ALPHA"].map(|name| control(name).load(Relaxed));
                // SwiftShader's swapchains do not offer to blend.
                let expected = if get_string(GL_RENDERER).contains("SwiftShader") { OPAQUE } else { expected };
                // Some builds of drivers have no Wayland swapchain.
                assert!(made == [1, MAILBOX, expected] || made == [0; 3], "{made:?}");
            });
        });
    }
}

#[test]
fn colour_indices_get_their_colours_on_xwayland() {
    let servers = (!is_body_process()).then(|| {
        let weston = Weston::start();
        let environment =
            [("XDG_RUNTIME_DIR", weston.directory.path().as_os_str()), ("WAYLAND_DISPLAY", SOCKET.as_ref())];
        (client::Xvfb::of_kind("Xwayland", &["-shm"], &environment).unwrap(), weston)
    });
    let display = servers.as_ref().map_or("", |(server, _)| &server.display);
    // SAFETY: the handles are alive, and the colour is a local.
    Test::new().env("DISPLAY", display).run_without_context(|| unsafe {
        let window =
            Window::new(c"test", Format { is_indexed: true, alpha_bits: 0, ..Format::new(SIZE, SIZE) }).unwrap();
        assert_renderer();
        let x = xlib();
        let colormap = (x.XCreateColormap)(window.display, window.id, window.visual.visual, x11::AllocAll);
        let flags = x11::DoRed | x11::DoGreen | x11::DoBlue;
        let mut colour = x11::XColor { pixel: 0x050505, red: 0xffff, green: 0x8080, blue: 0, flags, pad: 0 };
        (x.XStoreColor)(window.display, colormap, &mut colour);
        (x.XSetWindowColormap)(window.display, window.id, colormap);
        glClearIndex(5.0);
        glClear(GL_COLOR_BUFFER_BIT);
        window.swap();
        crate::windows::assert_window(&window, [255, 0x80, 0, 255], [255, 0x80, 0, 255]);
    });
}
