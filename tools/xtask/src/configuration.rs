//! The driver and the features that tests run on.

use anyhow::Result;

use crate::gpu::Gpu;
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
}

impl Configuration {
    /// `None` for the default.
    pub fn name(self) -> Option<&'static str> {
        self.gpu.map(|_| "gpu").or(self.baseline.then_some("baseline")).or(self.swiftshader.then_some("swiftshader"))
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
            None if self.swiftshader => vec![(VULKAN_DRIVERS, SWIFTSHADER_MANIFEST.into())],
            None => vec![(VULKAN_DRIVERS, workspace::test_driver()?.into())],
        };
        environment.extend(self.baseline.then(|| ("ARBVK_BASELINE", "1".into())));
        environment.extend(workspace::private_home()?);
        Ok(environment)
    }
}
