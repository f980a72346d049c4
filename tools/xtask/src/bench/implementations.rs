//! Finds or installs each OpenGL, and sets up a process to run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use client::Xvfb;
use serde_json::json;

use crate::gpu::{Drivers, Gpu};
use crate::workspace::{self, Environment, VULKAN_DRIVERS};

const MESA_VERSION: &str = "26.2.3";
const EGL_VENDORS: &str = "__EGL_VENDOR_LIBRARY_FILENAMES";
const MESA_EGL_VENDOR: &str = "share/glvnd/egl_vendor.d/50_mesa.json";
const NULL_GPU_LAYER: &str = "VK_LAYER_ARBVK_null_gpu";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Peer {
    /// Mesa's OpenGL on Vulkan
    Zink,
    /// Mesa's software OpenGL, with no Vulkan in between
    Llvmpipe,
    /// Whatever OpenGL the system has, such as a GPU vendor's own
    Native,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Driver {
    /// Lavapipe and the peers from Mesa 26
    Lavapipe26,
    /// The system's lavapipe, with the system's Mesa
    Lavapipe,
    /// The system's GPU, with the system's Mesa
    Gpu,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Implementation {
    Arbvk,
    Peer(Peer),
}

impl Implementation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Arbvk => "arbvk",
            Self::Peer(Peer::Zink) => "zink",
            Self::Peer(Peer::Llvmpipe) => "llvmpipe",
            Self::Peer(Peer::Native) => "native",
        }
    }

    /// libglvnd falls back to another vendor without a word, so every run is checked.
    pub fn is_renderer(self, renderer: &str) -> bool {
        match self {
            Self::Peer(Peer::Native) => !renderer.contains("arbvk") && !renderer.starts_with("zink"),
            _ => renderer.starts_with(self.name()),
        }
    }
}

pub struct Setup {
    built: PathBuf,
    /// Where Mesa is installed.
    mesa: PathBuf,
    driver: Driver,
    /// What every implementation runs with.
    environment: Environment,
    pub has_display: bool,
    /// Whether the driver makes pictures.
    pub draws: bool,
    /// For pictures and the layer's manifest.
    pub scratch: PathBuf,
}

impl Setup {
    pub fn new(built: PathBuf, driver: Driver, mesa_26: Option<PathBuf>, server: Option<&Xvfb>) -> Result<Self> {
        let scratch = workspace::target()?.join("bench");
        fs::create_dir_all(&scratch)?;
        write_layer_manifest(&scratch, &built)?;
        let mut environment = Vec::from_iter(server.map(|server| ("DISPLAY", (&server.display).into())));
        environment.extend(workspace::private_home()?);
        let mut mesa = PathBuf::from("/usr");
        if driver == Driver::Lavapipe26 {
            mesa = mesa_26.map_or_else(|| install_mesa(&scratch), |prefix| Ok(std::path::absolute(prefix)?))?;
            // It needs a newer C++ runtime and libxcb than older systems have, and the first copy loaded wins.
            environment.push(("LD_LIBRARY_PATH", mesa.join("lib").into()));
        }
        if driver != Driver::Gpu {
            environment.push((VULKAN_DRIVERS, workspace::lavapipe_in(&mesa)?.into()));
        }
        Ok(Self { built, mesa, driver, environment, has_display: server.is_some(), draws: true, scratch })
    }

    /// On `gpu`'s drivers, with the peers from the same Mesa.
    pub fn without_hardware(built: PathBuf, gpu: Gpu) -> Result<Self> {
        let mut setup = Self::new(built, Driver::Gpu, None, None)?;
        let Drivers { prefix, environment } = gpu.enter()?;
        setup.environment.extend(environment);
        setup.environment.push((EGL_VENDORS, prefix.join(MESA_EGL_VENDOR).into()));
        Ok(Self { mesa: prefix, draws: false, ..setup })
    }

    pub fn scene_program(&self) -> PathBuf {
        self.built.join("arbvk-scene")
    }

    /// The scene program, without arguments.
    pub fn command(&self, implementation: Implementation, null_gpu: bool) -> Command {
        let mut command = match implementation {
            Implementation::Arbvk => workspace::on_arbvk(&self.built, &self.scene_program()),
            Implementation::Peer(_) => Command::new(self.scene_program()),
        };
        command.envs(self.environment.iter().cloned()).env_remove("VK_DRIVER_FILES");
        if let Implementation::Peer(peer @ (Peer::Zink | Peer::Llvmpipe)) = implementation {
            command.env("__GLX_VENDOR_LIBRARY_NAME", "mesa").env("GALLIUM_DRIVER", implementation.name());
            command.env(EGL_VENDORS, self.mesa.join(MESA_EGL_VENDOR));
            if peer == Peer::Zink {
                command.env("MESA_LOADER_DRIVER_OVERRIDE", "zink").env("LIBGL_KOPPER_DRI2", "1");
            }
            if peer == Peer::Llvmpipe || self.driver != Driver::Gpu {
                command.env("LIBGL_ALWAYS_SOFTWARE", "1");
            }
        }
        if null_gpu {
            command.env("VK_LAYER_PATH", &self.scratch).env("VK_INSTANCE_LAYERS", NULL_GPU_LAYER);
        }
        command
    }
}

fn install_mesa(scratch: &Path) -> Result<PathBuf> {
    let prefix = scratch.join(format!("mesa-{MESA_VERSION}"));
    if workspace::lavapipe_in(&prefix).is_err() {
        crate::packages::install_from_conda(&format!("mesalib={MESA_VERSION}"), &prefix, true)
            .context("install micromamba, name a Mesa 26 with --mesa, or use the system's with --driver lavapipe")?;
    }
    Ok(prefix)
}

fn write_layer_manifest(directory: &Path, built: &Path) -> Result<()> {
    let manifest = json!({
        "file_format_version": "1.1.0",
        "layer": {
            "name": NULL_GPU_LAYER,
            "type": "GLOBAL",
            "library_path": built.join("libarbvk_null_gpu.so"),
            "api_version": "1.4.0",
            "implementation_version": "1",
            "description": "Drops submitted command buffers",
            "functions": { "vkGetInstanceProcAddr": "instance_proc_address", "vkGetDeviceProcAddr": "device_proc_address" },
        },
    });
    Ok(fs::write(directory.join("null_gpu.json"), manifest.to_string())?)
}
