//! The programs that an installation must run. Those in `tests/installed` check their own pixels.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use client::Picture;

use super::installed::{Installed, Reach};
use crate::cross::Architecture;
use crate::packages;
use crate::workspace::{self, output, succeed};

const WINE: &str = "/usr/lib/wine/wine";
const WINE_SERVER: &str = "/usr/lib/wine/wineserver";

pub fn run_glxgears(installed: &Installed) -> Result<()> {
    let glxgears = format!("/usr/bin/glxgears.{}", installed.architecture.directory());
    let flags = ["--fail-on-error", "--frames=3", "--screenshot=gears.png"];
    let printed = output(installed.on_arbvk(Reach::Everything, &flags)?.args([&glxgears, "-info"]))?;
    ensure!(printed.lines().any(|line| line.starts_with("GL_RENDERER") && line.contains("arbvk")), "not on arbvk");
    let Picture { pixels, .. } = Picture::load(&installed.home.join("gears.png"))?;
    let has_gear = |channel: usize| pixels.iter().filter(|pixel| pixel[channel] > 128).count() > pixels.len() / 100;
    ensure!((0..3).all(has_gear), "the picture lacks the red, green or blue gear");
    Ok(())
}

/// Runs the 32-bit Linux programs.
pub fn run_on_linux(installed: &Installed) -> Result<()> {
    const FLAGS: &str = "-mpreferred-stack-boundary=2 -fno-omit-frame-pointer -idirafter /usr/include \
        -L/usr/lib/i386-linux-gnu -Wl,-rpath-link,/usr/lib/i386-linux-gnu -l:libEGL.so.1 -l:libGL.so.1";
    packages::install(&[&["libegl-dev", "libgl-dev"]])?;
    for name in ["old_caller", "big_game"] {
        let program = compile(installed, &Architecture::I686.tool("gcc"), name, "", FLAGS)?;
        let mut command = installed.on_arbvk(Reach::Everything, &["--fail-on-error"])?;
        // Each of lavapipe's threads has a stack, and it starts two for each core.
        succeed(command.arg(program).env("LP_NUM_THREADS", "2")).context(name)?;
    }
    Ok(())
}

/// Runs the 32-bit Windows programs.
pub fn run_in_wine(installed: &Installed) -> Result<()> {
    const FLAGS: &str = "-Wl,--large-address-aware -lgdi32 -lopengl32 -ld3d9 -lddraw";
    // Wine needs RandR for a display mode of 8 bits.
    packages::install(&[&["wine32:i386", "libxrandr2:i386", "gcc-mingw-w64-i686-win32"]])?;
    for name in ["wgl", "direct3d9", "directdraw", "big_game"] {
        let program = compile(installed, "i686-w64-mingw32-gcc", name, ".exe", FLAGS)?;
        // Wine makes GL errors on purpose, to learn what there is.
        let mut command = installed.on_arbvk(Reach::Installation, &["--report=report.txt"])?;
        // Without these two, it does not offer to fetch Mono and Gecko.
        command.envs([("WINEDLLOVERRIDES", "mscoree,mshtml="), ("WINEDEBUG", "fixme-all")]);
        let ran = succeed(command.args(["timeout", "600", WINE, &program]));
        succeed(installed.as_user(Reach::Everything)?.args([WINE_SERVER, "--wait"]))?;
        let report = fs::read_to_string(installed.home.join("report.txt"))?;
        ran.with_context(|| format!("{name}.exe fails:\n{report}"))?;
        // Direct3D hides the renderer's name. These lines show that the process had contexts of arbvk's.
        let is_listed = report.contains(&format!("Processes\n  {program}\n"));
        ensure!(is_listed && report.contains("made a context"), "{name}.exe is not on arbvk:\n{report}");
        println!("{name}.exe draws what it should");
    }
    Ok(())
}

/// Returns its path from the home directory.
fn compile(installed: &Installed, compiler: &str, name: &str, suffix: &str, flags: &str) -> Result<String> {
    let (source, program) = (workspace::root().join(format!("tests/installed/{name}.c")), format!("./{name}{suffix}"));
    let mut command = Command::new(compiler);
    command.args(["-Wall", "-Werror", "-o", &program]).arg(source).args(flags.split_whitespace());
    succeed(command.current_dir(&installed.home)).map(|()| program)
}
