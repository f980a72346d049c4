//! The pipelines that a program has used, in order, written down for its next run.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::cache_file::CacheFile;
use super::key::PipelineKey;
use super::shaders::Shaders;
use crate::gpu::Gpu;

/// Programs share this many files by the hash of their names, which bounds the directory.
const FILES: u64 = 64;
/// A journal takes no more once it holds about this much: some hundreds of programs.
const MAX_BYTES: usize = 4 << 20;
/// Roughly what a key takes in the file.
const KEY_BYTES: usize = 1024;

/// Which pipeline: its source's digest, and its key.
pub(super) type Name = (u128, PipelineKey);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Entries {
    pub sources: FxHashMap<u128, Arc<Shaders>>,
    pub pipelines: Vec<Name>,
}

#[derive(Default)]
struct Draft {
    entries: Entries,
    seen: FxHashSet<Name>,
    bytes: usize,
}

pub(super) struct Journal {
    file: CacheFile,
    /// The pipelines that the file holds.
    saved: Mutex<Vec<Name>>,
    draft: Mutex<Draft>,
}

impl Journal {
    /// An empty journal for `program`, and what its last run left.
    pub fn open(gpu: &Gpu, dir: &Path, program: &str) -> (Self, Entries) {
        // Keys and shaders are valid only with the features and quirks that they were made for.
        let (features, quirks) = (gpu.capabilities.features.bits(), gpu.capabilities.quirks.bits());
        let purpose = format!("{} {features} {quirks} {program}", env!("CARGO_PKG_VERSION"));
        let name = format!("used-{:02}", xxh3_64(program.as_bytes()) % FILES);
        let file = CacheFile::new(gpu, dir, &name, purpose.as_bytes(), 2 * MAX_BYTES);
        let last: Entries = file.read().and_then(|data| rmp_serde::from_slice(&data).ok()).unwrap_or_default();
        (Self { file, saved: Mutex::new(last.pipelines.clone()), draft: Mutex::default() }, last)
    }

    pub fn note(&self, source: &Arc<Shaders>, name: &Name) {
        let Draft { entries, seen, bytes } = &mut *self.draft.lock();
        let grown = *bytes + KEY_BYTES + if entries.sources.contains_key(&name.0) { 0 } else { source.bytes() };
        if grown <= MAX_BYTES && seen.insert(name.clone()) {
            *bytes = grown;
            entries.sources.insert(name.0, source.clone());
            entries.pipelines.push(name.clone());
        }
    }

    /// Writes the file, unless it already begins with all that there is to say.
    pub fn save(&self) {
        let mut saved = self.saved.lock();
        let entries = self.draft.lock().entries.clone();
        // Fields go by name, so that a build with other keys cannot misread them.
        if !saved.starts_with(&entries.pipelines)
            && let Ok(data) = rmp_serde::to_vec_named(&entries)
        {
            self.file.write(&data);
            *saved = entries.pipelines;
        }
    }
}
