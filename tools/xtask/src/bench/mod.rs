//! `cargo xtask bench`: one scene program, run in turn on arbvk and on its peers over the same Vulkan driver.

mod implementations;
mod measure;
mod report;
mod shader_cost;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use client::Xvfb;
use implementations::{Driver, Implementation, Peer, Setup};
use measure::Bench;
use regex_lite::Regex;
use shader_cost::Report;

use crate::gpu::Gpu;
use crate::packages::{self, MESA_GL, RUNTIME, X_SERVER};
use crate::workspace;

/// Times typical legacy workloads on arbvk and on Zink. The pictures must agree before a time counts.
#[derive(clap::Args)]
pub struct Args {
    /// Only workloads whose name, such as "sprites/large", matches this regular expression
    pattern: Option<Regex>,
    /// Time the less common features, one to a scene, in place of the typical workloads
    #[arg(long)]
    features: bool,
    /// Time a hundredfold growth in draws, or in live objects, in place of the typical workloads
    #[arg(long, conflicts_with = "features")]
    scaling: bool,
    /// Time scenes of one pair of shaders, and new programs, in their place. With --gpu, add each shader's cost
    #[arg(long, conflicts_with_all = ["features", "scaling"])]
    shading: bool,
    /// Time scenes in the style of OpenGL 3.3 in their place
    #[arg(long, conflicts_with_all = ["features", "scaling", "shading"])]
    modern: bool,
    /// Run on a GPU's real drivers with no GPU, which leaves the CPU cost. Nothing is drawn, so no pictures are compared
    #[arg(long, value_enum, conflicts_with_all = ["driver", "mesa", "null_gpu"])]
    gpu: Option<Gpu>,
    /// What to compare with [default: zink, and with --gpu the GPU's own OpenGL too]
    #[arg(long, value_enum, value_delimiter = ',')]
    peers: Vec<Peer>,
    /// The Vulkan driver, and the Mesa that the peers come from
    #[arg(long, value_enum, default_value = "lavapipe26")]
    driver: Driver,
    /// An installed Mesa 26 to use [default: installed under target/ with micromamba]
    #[arg(long, value_name = "PREFIX")]
    mesa: Option<PathBuf>,
    /// Drop submitted command buffers, leaving the CPU cost that bounds a legacy program on a real GPU
    #[arg(long)]
    null_gpu: bool,
    /// Draw to an EGL pbuffer, with no X server, in place of a GLX window
    #[arg(long)]
    headless: bool,
    /// Times to run each implementation in turn; the median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// How long each run draws for
    #[arg(long, default_value_t = 0.5)]
    seconds: f64,
    /// One short round: enough to compare the pictures, and to see roughly where things stand
    #[arg(long, conflicts_with_all = ["rounds", "seconds"])]
    quick: bool,
    /// Also draw the ratios as an SVG chart
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Use the dev profile, to check the scenes without a release build. The times mean nothing
    #[arg(long)]
    debug: bool,
    /// Build nothing, and time the `arbvk` command, its library and `arbvk-scene` in this directory
    #[arg(long, value_name = "DIRECTORY", conflicts_with = "debug")]
    built: Option<PathBuf>,
}

pub fn run(mut args: Args) -> Result<()> {
    args.headless |= args.gpu.is_some();
    let own_gl = args.gpu.filter(|gpu| gpu.has_own_gl()).map(|_| Peer::Native);
    if args.peers.is_empty() {
        args.peers = [Peer::Zink].into_iter().chain(own_gl).collect();
    }
    let system_gl = if args.driver == Driver::Lavapipe26 { &[] } else { MESA_GL };
    packages::install(&[RUNTIME, if args.headless { &[] } else { X_SERVER }, system_gl])?;
    let on_vulkan = args.peers.iter().all(|&peer| peer == Peer::Zink);
    ensure!(
        on_vulkan || !args.null_gpu,
        "--null-gpu compares only with Zink: the other peers submit nothing to Vulkan"
    );

    let server = (!args.headless).then(Xvfb::start).transpose()?;
    let built = workspace::built_or_build(args.built.as_deref(), !args.debug)?;
    let setup = match args.gpu {
        Some(gpu) => Setup::without_hardware(built, gpu)?,
        None => Setup::new(built, args.driver, args.mesa, server.as_ref())?,
    };
    let peers = args.peers.iter().map(|&peer| Implementation::Peer(peer));
    let (rounds, seconds) = if args.quick { (1, 0.1) } else { (args.rounds, args.seconds) };
    let implementations = [Implementation::Arbvk].into_iter().chain(peers).collect();
    let bench = Bench { setup, implementations, rounds, seconds, null_gpu: args.null_gpu };

    let sets = [
        (args.features, "--features"),
        (args.scaling, "--scaling"),
        (args.shading, "--shading"),
        (args.modern, "--modern"),
    ];
    let mut workloads = bench.workloads(sets.into_iter().find_map(|(is_chosen, flag)| is_chosen.then_some(flag)))?;
    workloads.retain(|name| args.pattern.as_ref().is_none_or(|pattern| pattern.is_match(name)));
    ensure!(!workloads.is_empty(), "no workload matches");

    report::heading(&bench.implementations, "workload", " ms");
    let (mut rows, mut failures) = (Vec::new(), 0);
    for workload in &workloads {
        match bench.measure(workload) {
            Ok(row) => rows.push(report::row(row)),
            Err(error) => {
                eprintln!("{workload}: {error:#}");
                failures += 1;
            }
        }
    }
    report::summary(&bench.implementations, &rows);
    if let Some(gpu) = args.gpu.filter(|_| args.shading) {
        print_shader_costs(&bench, &Report::of(gpu), &workloads)?;
    }
    args.chart.map(|path| report::chart(&path, bench.implementations[1], &rows)).transpose()?;
    ensure!(failures == 0, "{failures} workloads could not be compared");
    Ok(())
}

fn print_shader_costs(bench: &Bench, report: &Report, workloads: &[String]) -> Result<()> {
    println!();
    report::heading(&bench.implementations, report.unit, "");
    for workload in workloads.iter().filter(|workload| !measure::makes_new_programs(workload)) {
        let costs = bench.shader_costs(workload, report)?;
        for (index, stage) in ["vertex", "fragment"].into_iter().enumerate() {
            report::print_line(
                &format!("{workload} {stage}"),
                &Vec::from_iter(costs.iter().map(|cost| cost[index])),
                0,
            );
        }
    }
    Ok(())
}
