//! The driver and the features that tests run on.

use anyhow::Result;

use crate::gpu::{Drivers, Gpu};
use crate::workspace::{self, Environment, VULKAN_DRIVERS};

/// Debian ships SwiftShader only as a part of Chromium.
const SWIFTSHADER_PACKAGES: &[&str] = &["chromium-common"];
const SWIFTSHADER_MANIFEST: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

/// By default lavapipe, with every feature that it has.
#[derive(clap::Args, Clone, Copy)]
pub struct Configuration {
    /// Use none of Vulkan's optional features, so that the fallbacks are tested
    #[arg(long)]
    baseline: bool,
    /// Run on SwiftShader, a driver that has nothing in common with lavapipe
    #[arg(long, conflicts_with_all = ["baseline", "gpu"])]
    swiftshader: bool,
    /// Run on a GPU's real driver with no GPU. Nothing is drawn, so pixels and query results are not checked
    #[arg(long, value_enum)]
    gpu: Option<Gpu>,
    /// Drive a current lavapipe in all the ways that are meant for GPUs, so that their pixels are checked
    #[arg(long, conflicts_with_all = ["swiftshader", "gpu"])]
    as_gpu: bool,
}

impl Configuration {
    /// `None` for the default.
    pub fn name(self) -> Option<&'static str> {
        let all = [
            (self.gpu.is_some(), "gpu"),
            (self.baseline, "baseline"),
            (self.swiftshader, "swiftshader"),
            (self.as_gpu, "as-gpu"),
        ];
        all.into_iter().find_map(|(is_chosen, name)| is_chosen.then_some(name))
    }

    /// Whether nothing is drawn, and there is no display.
    pub fn is_blind(self) -> bool {
        self.gpu.is_some()
    }

    pub fn packages(self) -> &'static [&'static str] {
        if self.swiftshader { SWIFTSHADER_PACKAGES } else { &[] }
    }

    /// Returns the variables that select it. See [`Gpu::enter`] for when this may be called.
    pub fn enter(self) -> Result<Environment> {
        let mut environment = match self.gpu {
            Some(gpu) => gpu.enter()?.environment,
            None if self.as_gpu => Drivers::lavapipe()?.environment,
            None if self.swiftshader => vec![(VULKAN_DRIVERS, SWIFTSHADER_MANIFEST.into())],
            None => vec![(VULKAN_DRIVERS, workspace::test_driver()?.into())],
        };
        environment.extend(self.baseline.then(|| ("ARBVK_BASELINE", "1".into())));
        environment.extend(self.as_gpu.then(|| ("ARBVK_DISABLE", "software_tuning".into())));
        // Its shortcut for simple shaders mixes up push constants, which only the ways meant for GPUs give to fragments.
        environment.extend(self.as_gpu.then(|| ("LP_PERF", "no_rast_linear".into())));
        environment.extend(workspace::private_home()?);
        Ok(environment)
    }
}
