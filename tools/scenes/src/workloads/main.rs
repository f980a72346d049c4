//! The benchmark's scene program: ordinary OpenGL through GLX or EGL, on whichever implementation it is given.
//!
//! It prints the renderer when its first frame is finished. At the end it prints the mean frame in milliseconds and the
//! peak memory in megabytes.

mod common;
mod features;
mod fill;
mod immediate;
mod modern;
mod objects;
mod scaling;
mod shading;
mod solids;
mod toolkit;
mod transfers;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use client::api::*;
use client::objects::get_string;
use client::{Format, Pbuffer, Picture, Window};
use common::{FORMAT, Frame, HEIGHT, WIDTH, Workload};
use features::FEATURES;
use modern::MODERN;
use scaling::SCALING;
use shading::SHADING;

const WORKLOADS: &[Workload] = &[
    ("program-arrays", [500, 5000], objects::program_arrays),
    ("lists", [500, 5000], objects::lists),
    ("sprites", [1000, 10_000], immediate::sprites),
    ("program-buffers", [500, 5000], objects::program_buffers),
    ("assembly-programs", [500, 5000], objects::assembly_programs),
    ("nested-lists", [500, 5000], objects::nested_lists),
    ("selection", [200, 2000], objects::selection),
    ("strips", [4000, 40_000], immediate::strips),
    ("client-mesh", [4000, 40_000], transfers::client_mesh),
    ("lightmaps", [300, 3000], transfers::lightmaps),
    ("widgets", [100, 1000], toolkit::widgets),
    ("bitmap-text", [300, 3000], toolkit::bitmap_text),
    ("texture-updates", [30, 300], transfers::texture_updates),
    ("buffer-updates", [200, 2000], transfers::buffer_updates),
    ("uploads", [128, 512], transfers::uploads),
    ("readbacks", [64, 256], transfers::readbacks),
    ("render-to-texture", [4, 40], fill::render_to_texture),
    ("fill-fixed", [4, 32], fill::fixed_function),
    ("fill-glsl", [2, 16], fill::glsl),
    ("compile", [1, 4], fill::compile),
];
const SIZES: [&str; 2] = ["small", "large"];

/// Frames drawn before the picture is taken and the clock starts.
const WARM_UP_FRAMES: u32 = 4;
/// How long a run may take beyond its drawing time.
const SECONDS_TO_SPARE: u32 = 30;

#[derive(Parser)]
struct Args {
    /// A name from --list
    #[arg(required_unless_present = "list")]
    workload: Option<String>,
    #[arg(long)]
    list: bool,
    /// List the scenes of single features in place of the typical workloads
    #[arg(long, requires = "list")]
    features: bool,
    /// List the scenes of few and many draws or objects in their place
    #[arg(long, requires = "list")]
    scaling: bool,
    /// List the scenes of one pair of shaders in their place
    #[arg(long, requires = "list")]
    shading: bool,
    /// List the scenes in the style of OpenGL 3.3 in their place
    #[arg(long, requires = "list")]
    modern: bool,
    /// How long to draw for
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// Draw to an EGL pbuffer in place of a GLX window
    #[arg(long)]
    headless: bool,
    /// Save a frame as this PNG
    #[arg(long)]
    picture: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let sized = |&(name, counts, set_up): &Workload| {
        SIZES.iter().zip(counts).map(move |(size, count)| (format!("{name}/{size}"), count, set_up))
    };
    if args.list {
        let sets = [(args.features, FEATURES), (args.scaling, SCALING), (args.shading, SHADING), (args.modern, MODERN)];
        let listed = sets.into_iter().find_map(|(is_chosen, set)| is_chosen.then_some(set)).unwrap_or(WORKLOADS);
        let is_possible = |(name, ..): &&Workload| !(args.headless && features::needs_glx(name));
        listed.iter().filter(is_possible).flat_map(sized).for_each(|(name, ..)| println!("{name}"));
        return Ok(());
    }
    let mut all =
        [WORKLOADS, FEATURES, features::UNLISTED, SCALING, SHADING, MODERN].into_iter().flatten().flat_map(sized);
    let (name, count, set_up) =
        all.find(|(name, ..)| Some(name) == args.workload.as_ref()).context("no such workload")?;
    // SAFETY: it has no preconditions. The signal ends a run that hangs, as some do on Debian 12's Zink.
    unsafe { libc::alarm(args.seconds as u32 + SECONDS_TO_SPARE + scaling::seconds_to_compile(&name, count)) };
    if args.headless {
        let _pbuffer = Pbuffer::new(FORMAT)?;
        run(&args, set_up(count)?, glFlush)
    } else {
        let accum_bits = if features::accumulates(&name) { 16 } else { 0 };
        let window = Window::new(c"arbvk scene", Format { accum_bits, ..FORMAT })?;
        window.set_swap_interval(0);
        run(&args, set_up(count)?, || window.swap())
    }
}

fn run(args: &Args, mut draw: Frame, present: impl Fn()) -> Result<()> {
    glClearColor(0.1, 0.1, 0.2, 1.0);
    let mut frame = |number| {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw(number);
    };
    for number in 0..WARM_UP_FRAMES {
        frame(number);
        if let Some(path) = args.picture.as_ref().filter(|_| number == WARM_UP_FRAMES - 1) {
            Picture::read(0, 0, WIDTH, HEIGHT).save(path)?;
        }
        present();
        glFinish();
        if number == 0 {
            println!("{}", get_string(GL_RENDERER));
        }
    }

    let (started, mut frames) = (Instant::now(), 0);
    while frames == 0 || started.elapsed().as_secs_f64() < args.seconds {
        frame(WARM_UP_FRAMES + frames);
        present();
        frames += 1;
    }
    glFinish();
    let frame_ms = 1e3 * started.elapsed().as_secs_f64() / f64::from(frames);
    let error = glGetError();
    ensure!(error == GL_NO_ERROR, "GL error {error:#x}");
    println!("{frame_ms} {}", peak_megabytes()?);
    Ok(())
}

fn peak_megabytes() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    Ok(kilobytes.context("Linux reports no peak memory")?.parse::<f64>()? / 1024.0)
}
