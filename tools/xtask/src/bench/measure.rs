//! Compares one workload's pictures, then its times.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use client::Picture;

use super::implementations::{Implementation, Peer, Setup};
use super::shader_cost::Report;

/// Implementations may round colours differently, and break ties at edges differently.
const COLOR_TOLERANCE: u8 = 8;
/// As a fraction of the pixels drawn, so that a sparse picture is checked as closely as a full one.
const DIFFERING_PIXELS_ALLOWED: f64 = 0.01;

/// Turn off every cache of compiled shaders on disk.
const NO_CACHES: [(&str, &str); 2] = [("MESA_SHADER_CACHE_DISABLE", "true"), ("ARBVK_CACHE_DIR", "")];

pub fn makes_new_programs(workload: &str) -> bool {
    workload.starts_with("new-programs")
}

pub struct Bench {
    pub setup: Setup,
    /// arbvk first.
    pub implementations: Vec<Implementation>,
    pub rounds: u32,
    pub seconds: f64,
    pub null_gpu: bool,
}

/// What one run of the scene program shows.
#[derive(Clone, Copy)]
pub struct Sample {
    /// From starting the process until its first frame is finished.
    pub start_ms: f64,
    pub frame_ms: f64,
    pub peak_megabytes: f64,
}

/// A workload's medians, one for each implementation.
pub struct Row {
    pub workload: String,
    pub samples: Vec<Sample>,
}

impl Bench {
    /// `set` is the scene program's flag for a set other than the typical workloads.
    pub fn workloads(&self, set: Option<&str>) -> Result<Vec<String>> {
        let flags = [Some("--list"), set, (!self.setup.has_display).then_some("--headless")];
        let listed = Command::new(self.setup.scene_program()).args(flags.into_iter().flatten()).output()?;
        Ok(String::from_utf8(listed.stdout)?.lines().map(Into::into).collect())
    }

    pub fn measure(&self, workload: &str) -> Result<Row> {
        // Either way fills each implementation's disk cache, so that all are timed warm.
        if self.setup.draws {
            self.compare_pictures(workload)?;
        } else {
            self.implementations.iter().try_for_each(|&it| self.run(it, self.one_frame(it, workload)).map(drop))?;
        }
        let mut samples = vec![Vec::new(); self.implementations.len()];
        for _ in 0..self.rounds {
            for (&implementation, samples) in self.implementations.iter().zip(&mut samples) {
                let mut command = self.setup.command(implementation, self.null_gpu);
                command.arg(workload).arg(format!("--seconds={}", self.seconds));
                command.envs(NO_CACHES.into_iter().filter(|_| makes_new_programs(workload)));
                samples.push(self.run(implementation, command)?);
            }
        }
        Ok(Row { workload: workload.into(), samples: samples.iter().map(|samples| medians(samples)).collect() })
    }

    /// The costs of the vertex and the fragment shader, on each implementation.
    pub fn shader_costs(&self, workload: &str, report: &Report) -> Result<Vec<[f64; 2]>> {
        let costs = |&implementation: &Implementation| {
            let mut command = self.one_frame(implementation, workload);
            command.arg("--headless").envs(NO_CACHES);
            report
                .dearest(command, implementation == Implementation::Peer(Peer::Native))
                .with_context(|| format!("{workload} on {}", implementation.name()))
        };
        self.implementations.iter().map(costs).collect()
    }

    fn one_frame(&self, implementation: Implementation, workload: &str) -> Command {
        let mut command = self.setup.command(implementation, false);
        command.args([workload, "--seconds=0"]);
        command
    }

    fn compare_pictures(&self, workload: &str) -> Result<()> {
        let draw = |implementation: Implementation| {
            let path = self.setup.scratch.join(format!("{}-{}.png", workload.replace('/', "-"), implementation.name()));
            let mut command = self.one_frame(implementation, workload);
            command.arg("--picture").arg(&path);
            self.run(implementation, command)?;
            anyhow::Ok((Picture::load(&path)?, path))
        };
        let (ours, our_path) = draw(Implementation::Arbvk)?;
        let drawn = drawn_fraction(&ours);
        ensure!(drawn > 0.0, "{} is blank", our_path.display());
        for &peer in &self.implementations[1..] {
            let (theirs, their_path) = draw(peer)?;
            let difference = ours.difference(&theirs, COLOR_TOLERANCE) / drawn;
            let (ours, theirs, percent) = (our_path.display(), their_path.display(), 100.0 * difference);
            ensure!(
                difference <= DIFFERING_PIXELS_ALLOWED,
                "{percent:.1}% of drawn pixels differ between {ours} and {theirs}"
            );
        }
        Ok(())
    }

    /// The program prints its renderer when its first frame is finished, and its figures at the end.
    fn run(&self, implementation: Implementation, mut command: Command) -> Result<Sample> {
        let name = implementation.name();
        command.args((!self.setup.has_display).then_some("--headless")).stdout(Stdio::piped());
        let started = Instant::now();
        // The stand-in kernel remarks on every call that it does not know.
        let mut child = command.stderr(if self.setup.draws { Stdio::inherit() } else { Stdio::null() }).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().expect("piped above")).lines().map_while(Result::ok);
        let renderer = lines.next().unwrap_or_default();
        let start_ms = 1e3 * started.elapsed().as_secs_f64();
        let figures = lines.last().unwrap_or_default();
        let status = child.wait()?;
        // Zink crashes at exit on RADV's stand-in kernel. A peer's figures count if it got as far as printing them.
        let is_done = status.success() || (implementation != Implementation::Arbvk && !figures.is_empty());
        ensure!(is_done, "the scene failed or hung on {name} ({status})");
        ensure!(implementation.is_renderer(&renderer), "asked for {name}, but the renderer is {renderer}");
        let (frame_ms, peak_megabytes) = figures.split_once(' ').context("the scene printed no figures")?;
        Ok(Sample { start_ms, frame_ms: frame_ms.parse()?, peak_megabytes: peak_megabytes.parse()? })
    }
}

/// The fraction of pixels that are not of the commonest colour.
fn drawn_fraction(picture: &Picture) -> f64 {
    let mut pixels = picture.pixels.clone();
    pixels.sort_unstable();
    let background = pixels.chunk_by(PartialEq::eq).map(<[_]>::len).max().unwrap_or(0);
    1.0 - background as f64 / pixels.len() as f64
}

fn medians(samples: &[Sample]) -> Sample {
    let median = |figure: fn(&Sample) -> f64| {
        let mut values: Vec<_> = samples.iter().map(figure).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
    };
    Sample {
        start_ms: median(|sample| sample.start_ms),
        frame_ms: median(|sample| sample.frame_ms),
        peak_megabytes: median(|sample| sample.peak_megabytes),
    }
}
