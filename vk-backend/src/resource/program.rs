//! A program's shaders, and the pipelines built from them.

use std::sync::{Arc, OnceLock};

use arrayvec::ArrayVec;
use ash::vk;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use shaders::layout::{ResourceLayout, Route, TextureCounts};

use crate::capabilities::Features;
use crate::counters::Counters;
use crate::device::Device;
use crate::error::{Error, Result, require};
use crate::gpu::owned::Owned;
use crate::identity::{Identity, resource};
use crate::pipeline::key::PipelineKey;
use crate::pipeline::layouts::BOUND_BLOCKS;
use crate::pipeline::libraries::{HalfLibrary, Linked};
use crate::pipeline::shaders::Shaders;
use crate::pipeline::workers::Urgency;
use crate::state::{MAX_COMMON_SAMPLERS, MAX_GEOMETRY_SAMPLERS};

/// A linked pipeline is worth compiling again as a whole once this many submissions have used it.
const SUBMISSIONS_BEFORE_OPTIMISING: u32 = 3;

/// The shaders of all stages. Its pipelines are built as draws need them, and are dropped with it.
#[derive(Clone)]
pub struct Program(Arc<ProgramInner>);

resource!(Program);

struct ProgramInner {
    identity: Identity,
    shaders: Arc<Shaders>,
    /// The routes that are not [`Route::Unread`], each with its place among the blocks of both halves.
    read_blocks: ArrayVec<(u8, Route), BOUND_BLOCKS>,
    /// With [`Features::PIPELINE_LIBRARIES`].
    halves: Option<[Arc<HalfLibrary>; 2]>,
    pipelines: Mutex<FxHashMap<PipelineKey, Pipeline>>,
}

enum Pipeline {
    Whole(Owned<vk::Pipeline>),
    /// It serves until the whole one has been built in the background, and pending work may use it after that.
    Linked {
        linked: Linked,
        whole: Arc<OnceLock<Owned<vk::Pipeline>>>,
        submissions: u32,
        last_submission: u64,
    },
}

/// A pipeline, which lives as long as its program.
pub(crate) enum Best {
    ForGood(vk::Pipeline),
    /// A better one will be built.
    ForNow(vk::Pipeline),
}

impl Program {
    /// Compiles nothing yet.
    ///
    /// # Safety
    /// The modules are valid for Vulkan 1.1 with the device's features and their layout, and are drawn only with
    /// vertex layouts and textures of the types that they declare.
    pub unsafe fn new(device: &Device, shaders: &Arc<Shaders>) -> Result<Self> {
        let (gpu, layout) = (device.gpu(), &shaders.layout);
        let limits = &gpu.capabilities.limits;
        let TextureCounts { common, geometry } = layout.texture_counts();
        if layout.textures > limits.samplers as usize
            || common > MAX_COMMON_SAMPLERS
            || geometry > MAX_GEOMETRY_SAMPLERS
        {
            return Err(Error::Unsupported("so many samplers"));
        }
        if (layout.emits.is_some() || layout.counts_primitives) && !gpu.has(Features::GEOMETRY_SHADERS) {
            return Err(Error::Unsupported("geometry shaders and primitives' numbers"));
        }
        let is_offered = |route: &Route| match *route {
            Route::Unread | Route::Indexed => true,
            Route::Pushed { start, len } => u32::from(start) + u32::from(len) <= limits.pushed_records,
            Route::Bound => limits.bound_records > 0,
        };
        let routes = layout.routes.as_flattened();
        require(routes.iter().all(is_offered), "a route is beyond the device's limits")?;
        let has_halves = gpu.has(Features::PIPELINE_LIBRARIES) && !layout.captures;
        Ok(Self(Arc::new(ProgramInner {
            identity: Identity::new(gpu),
            shaders: shaders.clone(),
            read_blocks: (0..).zip(routes.iter().copied()).filter(|&(_, route)| route != Route::Unread).collect(),
            halves: has_halves.then(|| device.workshop().libraries.halves(shaders)),
            pipelines: Mutex::default(),
        })))
    }

    /// Starts compiling it on other threads, where the device can do that before it knows the state of a draw.
    pub fn prepare(&self, device: &Device) {
        // A draw that cannot wait starts on the first half, so the other comes first here.
        for half in self.0.halves.iter().flatten().rev().filter(|half| half.order()) {
            let half = Arc::downgrade(half);
            device.workers().order(Urgency::Soon, move |workshop| {
                half.upgrade().inspect(|half| half.compile_if_idle(workshop));
            });
        }
    }

    /// Whether a draw in any state can go ahead without a compiler. Never true where [`prepare`](Self::prepare) does
    /// nothing.
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.0.halves.as_ref().is_some_and(|halves| halves.iter().all(|half| half.is_ready()))
    }

    #[inline]
    pub(crate) fn layout(&self) -> &ResourceLayout {
        &self.0.shaders.layout
    }

    #[inline]
    pub(crate) fn read_blocks(&self) -> &[(u8, Route)] {
        &self.0.read_blocks
    }

    /// The best pipeline that there is for `key`, for use in `submission`.
    pub(crate) fn pipeline(
        &self,
        device: &Device,
        key: &PipelineKey,
        submission: u64,
        counters: &mut Counters,
    ) -> Result<Best> {
        if let Some(pipeline) = self.0.pipelines.lock().get_mut(key) {
            return Ok(self.best(pipeline, device, key, submission, counters));
        }
        // Built without the lock, so that other threads draw on with the pipelines that exist.
        let (compiles, start) = (counters.compiles, std::time::Instant::now());
        let new = self.build(device, key, counters)?;
        counters.pipelines_used += 1;
        if counters.compiles > compiles {
            counters.time_compiling += start.elapsed();
        }
        Ok(self.best(self.0.pipelines.lock().entry(key.clone()).or_insert(new), device, key, submission, counters))
    }

    fn build(&self, device: &Device, key: &PipelineKey, counters: &mut Counters) -> Result<Pipeline> {
        if let Some(pipeline) = device.supplier().claim(&self.0.shaders, key) {
            return Ok(Pipeline::Whole(pipeline));
        }
        counters.pipelines_built += 1;
        counters.compiles += u64::from(!self.is_ready());
        let Some(halves) = &self.0.halves else {
            return device.workshop().build(&self.0.shaders, key).map(Pipeline::Whole);
        };
        self.prepare(device);
        Ok(Pipeline::Linked {
            linked: device.workshop().link(halves, key)?,
            whole: Arc::default(),
            submissions: 0,
            last_submission: 0,
        })
    }

    #[inline]
    fn best(
        &self,
        pipeline: &mut Pipeline,
        device: &Device,
        key: &PipelineKey,
        submission: u64,
        counters: &mut Counters,
    ) -> Best {
        match pipeline {
            Pipeline::Whole(whole) => Best::ForGood(whole.raw()),
            Pipeline::Linked { whole, .. } if let Some(whole) = whole.get() => Best::ForGood(whole.raw()),
            Pipeline::Linked { linked, whole, submissions, last_submission } => {
                counters.unoptimised_binds += 1;
                if std::mem::replace(last_submission, submission) != submission {
                    *submissions = submissions.saturating_add(1);
                    if *submissions == SUBMISSIONS_BEFORE_OPTIMISING {
                        self.optimise(device, key, whole);
                    }
                }
                Best::ForNow(linked.pipeline.raw())
            }
        }
    }

    fn optimise(&self, device: &Device, key: &PipelineKey, slot: &Arc<OnceLock<Owned<vk::Pipeline>>>) {
        let (shaders, key, slot) = (self.0.shaders.clone(), key.clone(), Arc::downgrade(slot));
        device.workers().order(Urgency::Eventually, move |workshop| {
            if let Some(slot) = slot.upgrade()
                && let Ok(whole) = workshop.build(&shaders, &key)
            {
                slot.get_or_init(|| whole);
            }
        });
    }
}
