//! EGL on Wayland, under a headless Weston.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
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

use crate::egl::start;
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

fn open_window(connection: &Connection) -> WlSurface {
    let (globals, mut queue) = registry_queue_init::<Client>(connection).unwrap();
    let handle = &queue.handle();
    let surface = globals.bind::<WlCompositor, _, _>(handle, 1..=4, ()).unwrap().create_surface(handle, ());
    let shell: XdgWmBase = globals.bind(handle, 1..=1, ()).unwrap();
    shell.get_xdg_surface(&surface, handle, ()).get_toplevel(handle, ()).set_fullscreen(None);
    surface.commit();
    // The compositor sends the first configure event when it is next idle.
    for _ in 0..2 {
        queue.roundtrip(&mut Client).unwrap();
    }
    std::mem::forget(queue);
    surface
}

#[test]
fn a_wayland_window_shows_frames_and_follows_its_size() {
    show_frames(Test::new());
}

#[test]
fn a_wayland_window_works_without_a_swapchain() {
    show_frames(Test::new().env("ARBVK_SWAPCHAIN", "0"));
}

fn show_frames(test: Test) {
    let weston = (!is_body_process()).then(Weston::start);
    let directory = weston.as_ref().map_or(Path::new(""), |weston| weston.directory.path());
    // SAFETY: the handles are alive, and the attribute lists are empty.
    test.env("XDG_RUNTIME_DIR", directory).env("WAYLAND_DISPLAY", SOCKET).run_without_context(|| unsafe {
        let connection = Connection::connect_to_env().unwrap();
        let window = WlEglSurface::new(open_window(&connection).id(), 40, 30).unwrap();
        let display = eglGetDisplay(connection.backend().display_ptr().cast());
        let (config, context) = start(display, &[EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT]);
        let surface = eglCreateWindowSurface(display, config, window.ptr() as usize, null());
        assert_eq!(eglMakeCurrent(display, surface, surface, context), 1);
        assert_renderer();
        assert_eq!(get_integers(GL_VIEWPORT), [0, 0, 40, 30]);
        assert_eq!(eglSwapBuffers(display, surface), 1);

        let [width, height] = SCREEN;
        window.resize(width, height, 0, 0);
        glViewport(0, 0, width, height);
        for _ in 0..6 {
            draw_two_bands();
            assert_eq!(eglSwapBuffers(display, surface), 1);
        }
        assert_shown(screenshot, RED, GREEN);

        // Programs destroy these two in either order.
        drop(window);
        eglMakeCurrent(display, null_mut(), null_mut(), null_mut());
        assert_eq!([eglDestroySurface(display, surface), eglTerminate(display)], [1, 1]);
    });
}
