//! Real GPUs' drivers with no GPU: Mesa's drm-shim stands in for the kernel.
//!
//! The drivers report their true limits, formats and memory types, compile every pipeline to machine code and record real
//! command buffers. Nothing executes, so pictures and query results mean nothing, and there is no swapchain.

mod install;
mod overlay;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use install::{SHIM_GAPS, libraries_in};

use crate::workspace::{Environment, VULKAN_DRIVERS};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Gpu {
    /// AMD Radeon RX 6800
    Radv,
    /// NVIDIA GeForce RTX 30
    Nvk,
    /// Qualcomm Adreno 630
    Turnip,
    /// Apple M1
    Apple,
}

/// A process that has the drivers in place of the system's libraries. So have all that it starts.
pub struct Drivers {
    /// Their `/usr`.
    pub prefix: PathBuf,
    /// What selects the GPU.
    pub environment: Environment,
}

impl Gpu {
    /// The names of the Vulkan driver and of the kernel's, and the variable that tells the shim which chip to be.
    fn parts(self) -> (&'static str, &'static str, Option<(&'static str, &'static str)>) {
        match self {
            Self::Radv => ("radeon", "amdgpu", Some(("AMDGPU_GPU_ID", "navi21"))),
            Self::Nvk => ("nouveau", "nouveau", Some(("NOUVEAU_CHIPSET", "172"))),
            Self::Turnip => ("freedreno", "freedreno", Some(("FD_GPU_ID", "630"))),
            Self::Apple => ("asahi", "asahi", None),
        }
    }

    /// On these chips, Mesa's OpenGL is Zink.
    pub fn has_own_gl(self) -> bool {
        self != Self::Nvk
    }

    /// Installs the drivers, and lays them over this process's view of the system.
    ///
    /// Build everything first: what is linked afterwards would need their C library. No other thread may be running.
    pub fn enter(self) -> Result<Drivers> {
        let (vulkan, kernel, chip) = self.parts();
        let mut drivers = Drivers::enter(vulkan)?;
        drivers.environment.push(("LD_PRELOAD", format!("{SHIM_GAPS}:lib{kernel}_noop_drm_shim.so").into()));
        drivers.environment.extend(chip.map(|(variable, chip)| (variable, OsString::from(chip))));
        Ok(drivers)
    }
}

impl Drivers {
    /// The lavapipe that comes with them, under the same rules as [`Gpu::enter`].
    pub fn lavapipe() -> Result<Self> {
        Self::enter("lvp")
    }

    fn enter(vulkan: &str) -> Result<Self> {
        let prefix = install::drivers()?;
        overlay::lay_over(&libraries_in(&prefix), &libraries_in("/usr".as_ref()))?;
        let manifest = prefix.join(format!("share/vulkan/icd.d/{vulkan}_icd.json"));
        let environment = vec![
            (VULKAN_DRIVERS, manifest.clone().into()),
            ("VK_DRIVER_FILES", manifest.into()),
            ("VK_ADD_LAYER_PATH", prefix.join("share/vulkan/explicit_layer.d").into()),
            // Mesa's layer for choosing a device would look for a display.
            ("NODEVICE_SELECT", "1".into()),
        ];
        Ok(Self { prefix, environment })
    }
}
