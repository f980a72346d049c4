//! Debian's own programs, run live and judged by their pictures.

use arbvk_tests::*;

/// Runs a program on a display of its own, and returns what it printed. Any GL error fails it.
fn run_program(flags: &[&str], program: &[&str]) -> String {
    let server = Xvfb::start().unwrap();
    let mut command = isolated(launcher());
    command.args(["run", "--fail-on-error"]).args(flags).arg("--").args(program);
    let output = command.env("DISPLAY", &server.display).env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The fifth frame. Only arbvk can save it, so no other GL has drawn it.
fn picture_of(program: &[&str]) -> Picture {
    let scratch = Scratch::new();
    let path = scratch.join("frame.png");
    run_program(&["--frames=5", "--screenshot", path.to_str().unwrap()], program);
    Picture::load(&path).unwrap()
}

/// The percentage of the picture in which exactly the channels of `hue` are bright.
fn share_of(picture: &Picture, hue: Rgba) -> usize {
    let has_hue = |pixel: &&Rgba| (0..3).all(|channel| (pixel[channel] > 64) == (hue[channel] > 0));
    100 * picture.pixels.iter().filter(has_hue).count() / picture.pixels.len()
}

#[test]
fn glxgears_and_es2gears_show_three_lit_gears() {
    for program in ["glxgears", "es2gears_x11"] {
        let picture = picture_of(&[program]);
        let shares = [RED, GREEN, BLUE, BLACK].map(|hue| share_of(&picture, hue));
        assert!(matches!(shares, [15..=30, 3..=12, 3..=12, 50..=75]), "{program}: {shares:?}");
    }
}

#[test]
fn xscreensavers_boing_shows_its_ball_and_grid_through_egl() {
    let picture = picture_of(&["/usr/libexec/xscreensaver/boing", "-window", "-geometry", "320x240", "-no-scanlines"]);
    let shares = [RED, [255, 0, 255, 255], WHITE].map(|hue| share_of(&picture, hue));
    assert!(matches!(shares, [2..=15, 3..=35, 45..=95]), "{shares:?}");
}

#[test]
fn glmark2_finds_its_own_scenes_right() {
    let scenes = [
        "build",
        "texture:texture-filter=mipmap",
        "shading:shading=phong",
        "bump:bump-render=normals",
        "desktop:effect=shadow",
    ];
    let arguments: Vec<_> =
        ["glmark2", "--validate"].into_iter().chain(scenes.iter().flat_map(|scene| ["-b", scene])).collect();
    let report = run_program(&[], &arguments);
    assert!(report.contains("arbvk") && report.matches("Validation: Success").count() == scenes.len(), "{report}");
}
