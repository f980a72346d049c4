//! What a scene's shaders cost, by the report that the GPU's own compiler prints for each shader that it makes.

use std::process::Command;

use anyhow::{Context, Result};
use regex_lite::Regex;

use crate::gpu::Gpu;
use crate::jobs;

const TIME_LIMIT_SECONDS: u32 = 120;

/// How to make a GPU's compilers print, and how to read them. Its Vulkan and OpenGL drivers share most of theirs.
pub struct Report {
    pub unit: &'static str,
    switches: &'static [(&'static str, &'static str)],
    /// What the OpenGL driver needs in their place. To it, the shaders of fixed function are internal ones.
    native_switches: &'static [(&'static str, &'static str)],
    /// Each has a group `cost`, and a group `stage` that starts with a V for the vertex stage.
    patterns: &'static [&'static str],
}

impl Report {
    pub fn of(gpu: Gpu) -> Self {
        match gpu {
            Gpu::Radv => Self {
                unit: "bytes of code",
                // It reports on whole pipelines only. Culling code is left out, since each driver adds it by its own rule.
                switches: &[("RADV_DEBUG", "shaders,shaderstats,nogpl,noeso,nonggc")],
                native_switches: &[("AMD_DEBUG", "vs,ps,stats,nonggc")],
                patterns: &[
                    r"(?<stage>Vertex|Pixel) Shader.*:\n\*\*\* SHADER STATS(?:.*\n){1,8}?Code size: (?<cost>\d+)",
                    r"Shader Stats: .* Code Size: (?<cost>\d+) .*\((?<stage>VS|PS),",
                ],
            },
            Gpu::Nvk => Self {
                unit: "static cycles",
                switches: &[("NAK_DEBUG", "print")],
                native_switches: &[],
                patterns: &[r"Stage: (?<stage>vertex|fragment)\n(?:.*\n){0,4}?Static cycle count: (?<cost>\d+)"],
            },
            Gpu::Turnip => Self {
                unit: "instructions",
                switches: &[("IR3_SHADER_DEBUG", "disasm")],
                native_switches: &[("IR3_SHADER_DEBUG", "disasm,internal")],
                patterns: &[r"; (?<stage>VERT|FRAG) prog [\d/]+: (?<cost>\d+) instr"],
            },
            Gpu::Apple => Self {
                unit: "instructions",
                switches: &[("AGX_MESA_DEBUG", "shaderdb")],
                native_switches: &[("AGX_MESA_DEBUG", "shaderdb,internal")],
                patterns: &[r"(?<stage>VS|FS) shader: (?<cost>\d+) instrs"],
            },
        }
    }

    /// Runs a scene, whose caches must be off. Returns the costs of its dearest vertex and fragment shaders.
    pub fn dearest(&self, mut scene: Command, is_native: bool) -> Result<[f64; 2]> {
        scene.envs(if is_native { self.native_switches } else { self.switches }.iter().copied());
        self.read(&jobs::run(scene, TIME_LIMIT_SECONDS)?.output).context("the compiler did not report on both stages")
    }

    fn read(&self, printed: &str) -> Option<[f64; 2]> {
        let mut dearest = [None; 2];
        for pattern in self.patterns {
            for shader in Regex::new(pattern).expect("the patterns are valid").captures_iter(printed) {
                let stage = &mut dearest[usize::from(!shader["stage"].starts_with(['V', 'v']))];
                *stage = shader["cost"].parse::<u32>().ok().max(*stage);
            }
        }
        Some([dearest[0]?, dearest[1]?].map(f64::from))
    }
}

#[test]
fn the_dearest_shader_of_each_stage_counts() {
    let printed = "; VERT prog 1/1: 40 instr\n; BVERT prog 1/2: 99 instr\n; VERT prog 2/1: 3 instr\n";
    assert_eq!(Report::of(Gpu::Turnip).read(printed), None);
    assert_eq!(Report::of(Gpu::Turnip).read(&format!("{printed}; FRAG prog 3/1: 9 instr")), Some([40.0, 9.0]));
}
