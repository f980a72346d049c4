//! Pipelines from parts, so that a draw need not wait for a compiler.
//!
//! With [`Features::PIPELINE_LIBRARIES`](crate::Features::PIPELINE_LIBRARIES), each [`Half`] is compiled alone, knowing
//! nothing of the state that it will be drawn with. That can start on another thread as soon as its code exists. A draw
//! then only links the two halves to the parts that describe vertex input and colour output, which takes microseconds.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use ash::vk;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use shaders::Half;

use super::Workshop;
use super::build::Parts;
use super::key::{PipelineKey, RasterKey};
use super::shaders::{Shaders, library_part};
use crate::error::Result;
use crate::gpu::owned::Owned;

/// The parts without shaders are forgotten when there are this many.
const MAX_INTERFACES: usize = 1024;

type Library = Arc<Owned<vk::Pipeline>>;

/// One half of a program, shared by all the programs that have its code.
pub(crate) struct HalfLibrary {
    shaders: Arc<Shaders>,
    half: Half,
    /// Locked while it is being compiled.
    library: Mutex<Option<Library>>,
    is_ready: AtomicBool,
    is_ordered: AtomicBool,
}

impl HalfLibrary {
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Acquire)
    }

    /// True just once, for whoever is to have it compiled.
    pub fn order(&self) -> bool {
        !self.is_ordered.swap(true, Ordering::Relaxed)
    }

    /// Compiles it, unless that is done or another thread is at it. A failure is left for [`Self::get`] to meet.
    pub fn compile_if_idle(&self, workshop: &Workshop) {
        if let Some(mut library) = self.library.try_lock() {
            let _ = self.compile(&mut library, workshop);
        }
    }

    fn get(&self, workshop: &Workshop) -> Result<Library> {
        self.compile(&mut self.library.lock(), workshop)
    }

    fn compile(&self, library: &mut Option<Library>, workshop: &Workshop) -> Result<Library> {
        if let Some(library) = library {
            return Ok(library.clone());
        }
        // All the state that these two parts have is dynamic.
        let compiled =
            Arc::new(workshop.build_parts(&self.shaders, &PipelineKey::default(), Some(library_part(self.half)))?);
        self.is_ready.store(true, Ordering::Release);
        Ok(library.insert(compiled).clone())
    }
}

/// A pipeline that was linked from parts, which must outlive it.
pub(crate) struct Linked {
    pub pipeline: Owned<vk::Pipeline>,
    _parts: [Library; 4],
}

#[derive(Default)]
pub(crate) struct Libraries {
    /// By digest.
    halves: Mutex<FxHashMap<u128, Weak<HalfLibrary>>>,
    /// By which part it is, and a key in which all that does not concern it is at its default.
    interfaces: Mutex<FxHashMap<(Parts, PipelineKey), Library>>,
}

impl Libraries {
    /// The libraries of both halves, which may not have been compiled yet.
    pub fn halves(&self, shaders: &Arc<Shaders>) -> [Arc<HalfLibrary>; 2] {
        let mut known = self.halves.lock();
        if known.len() + 2 > known.capacity() {
            known.retain(|_, half| half.strong_count() > 0);
            let live = known.len();
            known.reserve(live);
        }
        Half::ALL.map(|half| {
            let slot = known.entry(shaders.digests[half as usize]).or_default();
            slot.upgrade().unwrap_or_else(|| {
                let (library, is_ready, is_ordered) = Default::default();
                let new = Arc::new(HalfLibrary { shaders: shaders.clone(), half, library, is_ready, is_ordered });
                *slot = Arc::downgrade(&new);
                new
            })
        })
    }
}

impl Workshop {
    /// Compiles whichever of `halves` no other thread has begun, and waits for the rest.
    pub fn link(&self, halves: &[Arc<HalfLibrary>; 2], key: &PipelineKey) -> Result<Linked> {
        halves.iter().for_each(|half| half.compile_if_idle(self));
        let (shaders, RasterKey { topology, restart, .. }) = (&halves[1].shaders, key.raster);
        let input = PipelineKey {
            raster: RasterKey { topology, restart, ..RasterKey::default() },
            vertex_layout: key.vertex_layout.clone(),
            ..PipelineKey::default()
        };
        let raster = RasterKey { topology: Default::default(), restart: false, ..key.raster };
        let output = PipelineKey { raster, vertex_layout: None, ..key.clone() };
        let parts = [
            self.interface(shaders, Parts::VERTEX_INPUT_INTERFACE, input)?,
            halves[0].get(self)?,
            halves[1].get(self)?,
            self.interface(shaders, Parts::FRAGMENT_OUTPUT_INTERFACE, output)?,
        ];
        let raw = parts.each_ref().map(|part| part.raw());
        let mut libraries = vk::PipelineLibraryCreateInfoKHR::default().libraries(&raw);
        let layout = self.layouts.pipeline(shaders.layout.texture_counts())?;
        let info = vk::GraphicsPipelineCreateInfo::default().layout(layout).push_next(&mut libraries);
        // SAFETY: the parts are one of each kind, and both halves were compiled for this layout.
        let pipeline = unsafe { self.create(&info, vk::PipelineCache::null()) }?;
        Ok(Linked { pipeline, _parts: parts })
    }

    fn interface(&self, shaders: &Shaders, part: Parts, key: PipelineKey) -> Result<Library> {
        let (mut known, name) = (self.libraries.interfaces.lock(), (part, key));
        if let Some(library) = known.get(&name) {
            return Ok(library.clone());
        }
        if known.len() == MAX_INTERFACES {
            known.clear();
        }
        let library = Arc::new(self.build_parts(shaders, &name.1, Some(part))?);
        known.insert(name, library.clone());
        Ok(library)
    }
}
