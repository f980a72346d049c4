//! The driver's pipeline cache, kept in a file between runs.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use ash::vk;

use super::cache_file::CacheFile;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;

/// A cache that outgrows this is deleted, and fills again with what is still in use.
const MAX_BYTES: usize = 64 << 20;
/// A cache holds its shaders in memory for good, so it takes no more after this many pipelines and parts of them.
const MAX_ADDITIONS: u32 = 4096;
/// Drivers that cache nothing still return a header of this size.
const DRIVER_HEADER_BYTES: usize = size_of::<vk::PipelineCacheHeaderVersionOne>();

pub(crate) struct DiskCache {
    raw: Owned<vk::PipelineCache>,
    file: Option<CacheFile>,
    grown: AtomicBool,
    additions: AtomicU32,
}

impl DiskCache {
    pub fn open(gpu: &Arc<Gpu>, dir: Option<&Path>) -> Result<Self> {
        let file = dir.map(|dir| CacheFile::new(gpu, dir, "pipelines", &[], MAX_BYTES));
        let data = file.as_ref().and_then(CacheFile::read).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&data);
        // SAFETY: the checksum shows that the data is empty or came from this driver.
        let raw = Owned::new(gpu, unsafe { gpu.raw.create_pipeline_cache(&info, None) })?;
        Ok(Self { raw, file, grown: AtomicBool::new(false), additions: AtomicU32::new(0) })
    }

    /// Runs `create` with the cache to use, which is null if there is no file to keep it in, or if it is full.
    pub fn adding<R>(&self, create: impl FnOnce(vk::PipelineCache) -> R) -> R {
        let counted = |count| (count < MAX_ADDITIONS).then_some(count + 1);
        if self.file.is_none() || self.additions.fetch_update(Ordering::Relaxed, Ordering::Relaxed, counted).is_err() {
            return create(vk::PipelineCache::null());
        }
        let created = create(self.raw.raw());
        self.grown.store(true, Ordering::Relaxed);
        created
    }

    /// Writes the file, if a pipeline was built since the last time.
    pub fn save(&self) {
        let Some(file) = self.file.as_ref().filter(|_| self.grown.swap(false, Ordering::Relaxed)) else { return };
        // SAFETY: the cache is live, and Vulkan synchronizes it internally.
        let data = unsafe { self.raw.gpu().raw.get_pipeline_cache_data(self.raw.raw()) }.unwrap_or_default();
        if data.len() > DRIVER_HEADER_BYTES {
            file.write(&data);
        }
    }
}
