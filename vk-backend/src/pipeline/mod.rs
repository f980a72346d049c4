//! From draw state to Vulkan pipelines: canonical keys, the objects that all pipelines share, building, and
//! what is kept for the next run.
//!
//! Calls `gpu`.

mod build;
mod cache_file;
mod disk_cache;
mod journal;
pub(crate) mod key;
pub(crate) mod layouts;
pub(crate) mod libraries;
pub(crate) mod render_pass;
pub(crate) mod set_supply;
pub(crate) mod shaders;
pub(crate) mod supplier;
pub(crate) mod vertex_layout;
pub(crate) mod workers;

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::error::Result;
use crate::gpu::Gpu;
use disk_cache::DiskCache;
use layouts::Layouts;
use libraries::Libraries;
use render_pass::RenderPasses;
use set_supply::SetSupply;

/// What all of a device's pipelines share.
pub(crate) struct Workshop {
    pub gpu: Arc<Gpu>,
    pub texture_sets: Mutex<SetSupply>,
    pub layouts: Layouts,
    pub render_passes: RenderPasses,
    pub libraries: Libraries,
    cache: DiskCache,
}

impl Workshop {
    pub fn new(gpu: &Arc<Gpu>, cache_dir: Option<&Path>) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            texture_sets: Mutex::default(),
            layouts: Layouts::new(gpu)?,
            render_passes: RenderPasses::new(gpu),
            libraries: Libraries::default(),
            cache: DiskCache::open(gpu, cache_dir)?,
        })
    }
}
